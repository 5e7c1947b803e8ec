/* Whether each swept value would really be in force in a scene. */
#include "ticklab/sweep/sweep.h"

static bool report_unknown(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    Advice advice = {.word = key->name};
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        advice_offer(&advice, setting_info(id)->name);
    }
    for (size_t i = 0; i < scene->logic.variables.count; i++) {
        advice_offer(&advice, scene_variable_name(scene, i));
    }
    return diagnostics_error(diagnostics, (Place){.file = scene->file},
                             "--sweep: '%.60s' is no setting, world key or var of this scene; %s",
                             key->name, advice_text(&advice, "--help lists the settings"));
}

static bool variable_fits(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    bool good =
        scene_find_variable(scene, key->name) >= 0 || report_unknown(key, scene, diagnostics);
    for (size_t i = 0; i < key->values.count && good; i++) {
        good = sweep_read_variable(key, key->values.items[i], &(double){0}, diagnostics);
    }
    return good;
}

/* A row that says frames=30 has run at 30, whatever its lane's label says. */
static void warn_of_replaced_keys(const SweptKey *key, const Scene *scene,
                                  Diagnostics *diagnostics) {
    for (int lane = 0; lane < scene->lane_count; lane++) {
        if (scene->lanes[lane].changes.given & SETTING_BIT(key->setting)) {
            diagnostics_warning(diagnostics, (Place){.file = scene->file},
                                "--sweep replaces the %s of lane \"%s\" too", key->name,
                                scene->lanes[lane].label);
        }
    }
}

static bool is_unambiguous(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    return key->has_prefix || scene_find_variable(scene, key->name) < 0 ||
           diagnostics_error(
               diagnostics, (Place){.file = scene->file},
               "--sweep: %s is both a setting and a var of this scene; write " VARIABLE_PREFIX
               "%s or " SETTING_PREFIX "%s",
               key->name, key->name, key->name);
}

static bool stays_in_force(const SweptKey *key, const Scene *scene, const TimedPresses *presses,
                           Diagnostics *diagnostics) {
    const SettingSet swept = SETTING_BIT(key->setting);
    for (size_t i = 0; i < scene->cues.count; i++) {
        const Command *const command = &scene->cues.items[i].command;
        if (command_settings(command) & swept) {
            return diagnostics_error(
                diagnostics, (Place){scene->file, .line = command->line},
                "--sweep: this line changes %s, so the swept values would not hold; "
                "take it out, or sweep another key",
                key->name);
        }
    }
    for (size_t i = 0; i < presses->count; i++) {
        const Action action = presses->items[i].action;
        if (command_settings(&(Command){COMMAND_PRESS, .action = action}) & swept) {
            return diagnostics_error(
                diagnostics, NO_PLACE,
                "--sweep: the key '%s' in --keys changes %s, so the swept values would not hold",
                action_info(action)->name, key->name);
        }
    }
    return true;
}

/* A recording has its scatters laid out. It may also hold the steps and the frames of its run. */
static bool is_not_recorded(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    SettingSet recorded = scene_is_recording(scene) ? SETTING_BIT(SETTING_SEED) : 0;
    for (int lane = 0; lane < scene->lane_count; lane++) {
        const Journal *const run = &scene->lanes[lane].recorded;
        recorded |= run->steps.count + run->tape.count + run->frames.count > 0 ? LOOP_SETTINGS : 0;
    }
    return !(recorded & SETTING_BIT(key->setting)) ||
           diagnostics_error(diagnostics, (Place){.file = scene->file},
                             "--sweep: this recording repeats its own run, whatever %s is; sweep "
                             "the scene that it was made from",
                             key->name);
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
