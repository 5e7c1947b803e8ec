/* Checks that each swept value would really take effect in a scene. */
#include "ticklab/sweep/sweep.h"

/* The key's own line if the scene has one, and otherwise the scene. */
static Place place_of(const SweptKey *key, const Scene *scene) {
    return (Place){scene->file, .line = key->place.line};
}

static bool report_unknown(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    const int setting = key->has_prefix ? -1 : key_find(&SETTING_KEYS, ALL_KEYS, key->name);
    if (setting >= 0) {
        return diagnostics_error(diagnostics, place_of(key, scene),
                                 "%s: %s cannot be a plain number; give it as in %s=%s",
                                 swept_key_source(key), key->name, key->name,
                                 setting == SETTING_NET    ? "rollback"
                                 : setting == SETTING_LOSS ? "20%"
                                                           : "100ms");
    }
    Advice advice = {.word = key->name};
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        advice_offer(&advice, setting_info(id)->name);
    }
    for (size_t i = 0; i < scene->logic.variables.count; i++) {
        advice_offer(&advice, scene_variable_name(scene, i));
    }
    return diagnostics_error(diagnostics, place_of(key, scene),
                             "%s: '%.60s' is no setting, world key or var of this scene; %s",
                             swept_key_source(key), key->name,
                             advice_text(&advice, "--help lists the settings"));
}

static bool variable_fits(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    bool good =
        scene_find_variable(scene, key->name) >= 0 || report_unknown(key, scene, diagnostics);
    for (size_t i = 0; i < key->values.count && good; i++) {
        good = sweep_read_variable(key, key->values.items[i], &(double){0}, diagnostics);
    }
    return good;
}

/* A swept setting overrides a lane's own, so that a row with frames=30 really ran at 30. The lane's
 * label may then mislead, which deserves a warning. */
static void warn_of_replaced_keys(const SweptKey *key, const Scene *scene,
                                  Diagnostics *diagnostics) {
    for (int lane = 0; lane < scene->lane_count; lane++) {
        const SettingChanges *const own = &scene->lanes[lane].changes;
        if (own->given & ~settings_kept_in_sweeps(own) & SETTING_BIT(key->setting)) {
            diagnostics_warning(diagnostics, place_of(key, scene),
                                "%s replaces the %s of lane \"%s\" too", swept_key_source(key),
                                key->name, scene->lanes[lane].label);
        }
    }
}

static bool is_unambiguous(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    return key->has_prefix || scene_find_variable(scene, key->typed_name) < 0 ||
           diagnostics_error(
               diagnostics, place_of(key, scene),
               "%s: %s is both a setting and a var of this scene; write " VARIABLE_PREFIX
               "%s or " SETTING_PREFIX "%s",
               swept_key_source(key), key->typed_name, key->typed_name, key->name);
}

static bool stays_in_force(const SweptKey *key, const Scene *scene, const TimedPresses *presses,
                           Diagnostics *diagnostics) {
    const SettingSet swept = SETTING_BIT(key->setting);
    if (key->setting == SETTING_TIMESCALE && scene->logic.sets_timescale) {
        return diagnostics_error(diagnostics, place_of(key, scene),
                                 "%s: a rule sets timescale, so the swept values would not "
                                 "hold; sweep a var that the rule uses",
                                 swept_key_source(key));
    }
    for (size_t i = 0; i < scene->cues.count; i++) {
        const Command *const command = &scene->cues.items[i].command;
        if (command_settings(command) & swept) {
            return diagnostics_error(
                diagnostics, (Place){scene->file, .line = command->line},
                "%s: this line changes %s, so the swept values would not hold; "
                "take it out, or sweep another key",
                swept_key_source(key), key->name);
        }
    }
    for (size_t i = 0; i < presses->count; i++) {
        const Action action = presses->items[i].action;
        if (command_settings(&(Command){COMMAND_PRESS, .action = action}) & swept) {
            return diagnostics_error(
                diagnostics, NO_PLACE,
                "%s: the key '%s' in --keys changes %s, so the swept values would not hold",
                swept_key_source(key), action_info(action)->name, key->name);
        }
    }
    return true;
}

/* In a recording the scattered bodies are already placed, so the seed has no effect. If it also
 * holds the steps and frames of its run, the loop's settings have none either. */
static bool is_not_recorded(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    SettingSet recorded = scene_is_recording(scene) ? SETTING_BIT(SETTING_SEED) : 0;
    for (int lane = 0; lane < scene->lane_count; lane++) {
        const Journal *const run = &scene->lanes[lane].recorded;
        recorded |= run->steps.count + run->tape.count + run->frames.count > 0
                        ? LOOP_SETTINGS & ~NET_SETTINGS
                        : 0;
    }
    return !(recorded & SETTING_BIT(key->setting)) ||
           diagnostics_error(diagnostics, place_of(key, scene),
                             "%s: this recording repeats its own run, whatever %s is; sweep "
                             "the scene that it was made from",
                             swept_key_source(key), key->name);
}

bool sweep_fits_scene(const Sweep *sweep, const Scene *scene, const TimedPresses *presses,
                      Diagnostics *diagnostics) {
    bool good = true;
    for (const SweptKey *key = sweep->keys; key < sweep->keys + sweep->key_count; key++) {
        if (key->is_setting) {
            warn_of_replaced_keys(key, scene, diagnostics);
            good = is_unambiguous(key, scene, diagnostics) &&
                   is_not_recorded(key, scene, diagnostics) &&
                   stays_in_force(key, scene, presses, diagnostics) && good;
        } else {
            good = variable_fits(key, scene, diagnostics) && good;
        }
    }
    return good;
}
