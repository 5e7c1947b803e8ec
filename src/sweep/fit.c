/* Whether a sweep means anything in a scene, and where it means less than it seems to. */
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
static void warn_of_lost_keys(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    const Place place = {.file = scene->file};
    for (int lane = 0; lane < scene->lane_count; lane++) {
        if (scene->lanes[lane].changes.given & SETTING_BIT(key->setting)) {
            diagnostics_warning(diagnostics, place, "--sweep replaces the %s of lane \"%s\" too",
                                key->name, scene->lanes[lane].label);
        }
    }
    if (scene_find_variable(scene, key->name) >= 0) {
        diagnostics_warning(diagnostics, place,
                            "--sweep changes the setting %s, and not the var of that name",
                            key->name);
    }
}

static bool is_at_once(When when) {
    return when.kind == WHEN_TICK ? when.tick == 0 : !span_is_positive(when.time);
}

/* An engine brings its own rate, cap and so on. */
static bool replaces(const Command *command, SettingId setting) {
    const SettingSet given = command->kind == COMMAND_SET ? command->set.given : 0;
    const SettingSet implied = given & SETTING_BIT(SETTING_ENGINE) ? PRESET_SETTINGS : 0;
    return (given | implied) & SETTING_BIT(setting);
}

/* A value that the scene replaces at once would be in the table, and never in force. */
static bool outlasts_the_start(const SweptKey *key, const Scene *scene, Diagnostics *diagnostics) {
    const Cue *setter = NULL;
    for (size_t i = 0; i < scene->cues.count; i++) {
        const Cue *const cue = &scene->cues.items[i];
        if (replaces(&cue->command, key->setting) && (!setter || is_at_once(cue->when))) {
            setter = cue;
        }
    }
    const Place place = {.file = scene->file, .line = setter ? setter->command.line : 0};
    if (setter && is_at_once(setter->when)) {
        return diagnostics_error(
            diagnostics, place,
            "--sweep: this line sets %s as the run starts, so no swept value would count",
            key->name);
    }
    if (setter) {
        diagnostics_warning(diagnostics, place,
                            "--sweep: from this line on, %s is the same at every point", key->name);
    }
    return true;
}

static void warn_of_recording(const Sweep *sweep, const Scene *scene, Diagnostics *diagnostics) {
    bool is_recorded = scene->steps.count > 0;
    for (int lane = 0; lane < scene->lane_count; lane++) {
        is_recorded = is_recorded || scene->lanes[lane].tape.count > 0 ||
                      scene->lanes[lane].answers.count > 0;
    }
    if (is_recorded && sweep_settings(sweep) & LOOP_SETTINGS) {
        diagnostics_warning(diagnostics, (Place){.file = scene->file},
                            "--sweep: a recording repeats its own steps and frames, whatever the "
                            "loop; to try the loop, sweep the scene that it was made from");
    }
}

bool sweep_fits_scene(const Sweep *sweep, const Scene *scene, Diagnostics *diagnostics) {
    bool good = true;
    warn_of_recording(sweep, scene, diagnostics);
    for (const SweptKey *key = sweep->keys; key < sweep->keys + sweep->key_count; key++) {
        if (key->is_setting) {
            warn_of_lost_keys(key, scene, diagnostics);
            good = outlasts_the_start(key, scene, diagnostics) && good;
        } else {
            good = variable_fits(key, scene, diagnostics) && good;
        }
    }
    return good;
}
