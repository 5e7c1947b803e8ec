/* Questions about a scene and its commands, and the few changes made to a scene after reading. */
#include "ticklab/scene/scene.h"

void scene_destroy(Scene *scene) {
    if (!scene) {
        return;
    }
    for (int lane = 0; lane < MAX_LANES; lane++) {
        journal_free(&scene->lanes[lane].recorded);
    }
    arena_free(&scene->arena);
    names_destroy(scene->names);
    names_destroy(scene->group_names);
    names_destroy(scene->logic.variable_names);
    names_destroy(scene->logic.function_names);
    names_destroy(scene->logic.link_names);
    names_destroy(scene->logic.motor_names);
    names_destroy(scene->logic.crowd_names);
    names_destroy(scene->logic.guest_names);
    FREE_ALL(scene->logic.variables.items, scene->logic.rules.items, scene->logic.functions.items,
             scene->logic.crowds.items, scene->logic.unsaved.items);
    FREE_ALL(scene->bodies.items, scene->decor.items, scene->links.items, scene->emitters.items,
             scene->cues.items, scene->checks.items, scene->notes.items, scene->lesson.intros.items,
             scene->mentions.items, scene);
}

void scene_keep_source(Scene *scene, const Source *source) {
    scene->source =
        (Source){scene->file, arena_string(&scene->arena, source->bytes, source->length),
                 source->length, NULL};
}

bool scene_is_of_other_physics(const Scene *scene) {
    return scene->physics != 0 && scene->physics != PHYSICS_REVISION;
}

bool scene_is_recording(const Scene *scene) {
    bool has_first_hash = false;
    for (size_t i = 0; i < scene->checks.count && !has_first_hash; i++) {
        const Check *const check = &scene->checks.items[i];
        has_first_hash = check->part == 0 && check->probe.quantity == QUANTITY_HASH &&
                         check->when.kind == WHEN_TICK && check->when.tick == 0;
    }
    return scene->states_format && scene->physics != 0 && has_first_hash;
}

Settings scene_lane_settings(const Scene *scene, int lane) {
    Settings settings = scene->settings;
    if (scene->lanes[lane].frames.count > 0) {
        settings.loop.frames = scene->lanes[lane].frames;
    }
    const SettingChanges *const own = &scene->lanes[lane].changes;
    settings_apply(&settings, &scene->options);
    settings_apply(&settings, own);
    /* An option overrides the preset of a lane's engine, but not the lane's own keys. */
    settings_apply(&settings,
                   &(SettingChanges){scene->options.given & PRESET_SETTINGS & ~own->given,
                                     scene->options.values});
    return settings;
}

unsigned lanes_in_match(const Settings *settings, int lane_count, int lane) {
    const NetMode mode = loop_net_mode(&settings[lane].loop);
    unsigned lanes = 0;
    for (int i = 0; i < lane_count && mode != NET_OFF; i++) {
        lanes |= (unsigned)(loop_net_mode(&settings[i].loop) == mode) << i;
    }
    return lanes;
}

/* A rollback runs ticks again without their `at` lines, so each line must keep its tick. One in
 * game time would not, if a wrong guess could change the length of the steps. */
const Cue *scene_cue_moved_by_rollback(const Scene *scene, const LoopDef *loop, int lane) {
    const bool may_move =
        loop_net_mode(loop) == NET_ROLLBACK && scene->logic.sets_timescale && loop_scales_dt(loop);
    for (size_t i = 0; i < scene->cues.count && may_move; i++) {
        const Cue *const cue = &scene->cues.items[i];
        if (cue->when.kind == WHEN_GAME && is_for_lane(cue->lane, lane)) {
            return cue;
        }
    }
    return NULL;
}

static int compare_indices(const void *left, const void *right) {
    return ORDER_OF(*(const size_t *)left, *(const size_t *)right);
}

bool scene_variable_is_unsaved(const Scene *scene, size_t index) {
    const Logic *const logic = &scene->logic;
    return logic->unsaved.count > 0 && bsearch(&index, logic->unsaved.items, logic->unsaved.count,
                                               sizeof index, compare_indices);
}

void scene_add_twin(Scene *scene) {
    LaneDef *const twin = &scene->lanes[scene->lane_count++];
    *twin = scene->lanes[0];
    twin->recorded = journal_copy(&twin->recorded);
    for (size_t i = 0; i < scene->cues.count; i++) {
        scene->cues.items[i].lane = EVERY_LANE;
    }
    for (size_t i = 0; i < scene->logic.rules.count; i++) {
        scene->logic.rules.items[i].lane = EVERY_LANE;
    }
    for (size_t i = 0; i < scene->logic.functions.count; i++) {
        scene->logic.functions.items[i].lanes |= scene->logic.functions.items[i].lanes << 1;
    }
    for (size_t i = 0; i < scene->checks.count; i++) {
        Check *const check = &scene->checks.items[i];
        check->lane = check->lane == LANE_GONE ? LANE_GONE : EVERY_LANE;
    }
}

int32_t scene_find_variable(const Scene *scene, const char *name) {
    return (int32_t)names_find(scene->logic.variable_names, name) - 1;
}

const char *scene_variable_name(const Scene *scene, size_t index) {
    return names_entry(scene->logic.variable_names, (uint32_t)index + 1)->text;
}

const char *scene_group(Scene *scene, const char *name) {
    return name ? names_entry(scene->group_names, names_intern(scene->group_names, name))->text
                : NULL;
}

bool command_names_body(CommandKind kind) {
    return kind == COMMAND_TELEPORT || kind == COMMAND_PUSH || kind == COMMAND_REMOVE ||
           kind == COMMAND_PIN || kind == COMMAND_UNPIN || kind == COMMAND_GRAB ||
           kind == COMMAND_SELECT;
}

SettingSet command_settings(const Command *command) {
    static const SettingSet of_keys[ACTION_COUNT] = {
        [ACTION_FASTER] = SETTING_BIT(SETTING_TIMESCALE),
        [ACTION_SLOWER] = SETTING_BIT(SETTING_TIMESCALE),
        [ACTION_NORMAL] = SETTING_BIT(SETTING_TIMESCALE),
        [ACTION_OVERLOAD] = SETTING_BIT(SETTING_STEP_COST),
        [ACTION_INTERP] = SETTING_BIT(SETTING_INTERP),
        [ACTION_CAP] = SETTING_BIT(SETTING_MAX_STEPS),
        [ACTION_HZ_DOWN] = SETTING_BIT(SETTING_HZ),
        [ACTION_HZ_UP] = SETTING_BIT(SETTING_HZ),
        [ACTION_LATENCY_DOWN] = SETTING_BIT(SETTING_LATENCY),
        [ACTION_LATENCY_UP] = SETTING_BIT(SETTING_LATENCY),
        [ACTION_LOSS_DOWN] = SETTING_BIT(SETTING_LOSS),
        [ACTION_LOSS_UP] = SETTING_BIT(SETTING_LOSS),
        [ACTION_NETCODE] = SETTING_BIT(SETTING_NET),
        [ACTION_GRAVITY] = SETTING_BIT(SETTING_GRAVITY),
        [ACTION_GRAVITY_TURN] = SETTING_BIT(SETTING_GRAVITY),
    };
    const SettingSet given = command->kind == COMMAND_SET     ? command->set.given
                             : command->kind == COMMAND_PRESS ? of_keys[command->action]
                                                              : 0;
    return given | (given & SETTING_BIT(SETTING_ENGINE) ? PRESET_SETTINGS : 0);
}

bool command_changes_world(const Command *command) {
    if (command->kind == COMMAND_SET || command->kind == COMMAND_PRESS) {
        return command_settings(command) & WORLD_SETTINGS;
    }
    return command->kind != COMMAND_CAMERA && command->kind != COMMAND_SELECT &&
           command->kind != COMMAND_HOLD && command->kind != COMMAND_LET_GO;
}

/* Peers could not agree on these by themselves: each reaches a real time at another tick, and what
 * a key does to the world depends on the world, which each may have predicted differently. */
bool cue_is_players_input(const Cue *cue) {
    const Command *const command = &cue->command;
    switch (command->kind) {
    case COMMAND_HOLD:
    case COMMAND_LET_GO:
    case COMMAND_BUTTON:
        return true;
    case COMMAND_PRESS:
        return action_is_button(command->action) || command->action == ACTION_DELETE ||
               command_changes_world(command);
    default:
        return command_changes_only_world(command) &&
               (command->is_players || cue->when.kind == WHEN_REAL);
    }
}
