#include <stdlib.h>

#include "ticklab/scene/write.h"
#include "ticklab/sim/save.h"

/* A length that the ends' places give anyway is left out: it is seldom a round number. */
static LinkDef describe_link(const World *world, int32_t index) {
    const Link link = world_link(world, index);
    LinkDef def = world_describe_link(world, index);
    if (!link_is_fitting(link.kind) &&
        link.length == vec_distance(world_place_of_end(world, link.a, link.point_a),
                                    world_place_of_end(world, link.b, link.point_b))) {
        def.length = LENGTH_AS_PLACED;
    }
    return def;
}

static void describe_world(Scene *scene, const World *world) {
    scene->settings.world = *world_def(world);
    scene->physics = PHYSICS_REVISION;
    for (BodyIndex i = 0; i < world_body_count(world); i++) {
        ARRAY_PUSH(scene->bodies, world_describe_body(world, i));
    }
    for (int32_t i = 0; i < world_link_count(world); i++) {
        ARRAY_PUSH(scene->links, describe_link(world, i));
    }
    for (int32_t i = 0; i < world_emitter_count(world); i++) {
        ARRAY_PUSH(scene->emitters, world_describe_emitter(world, i));
    }
}

/* The variables as they stand, and the lane's own rules. */
static Logic logic_to_keep(const Lane *lane) {
    const Logic *const whole = &lane->scene->logic;
    Logic logic = *whole;
    logic.variables.items = world_variables(lane->state.world);
    ARRAY_FORGET(logic.rules);
    for (size_t i = 0; i < whole->rules.count; i++) {
        if (is_for_lane(whole->rules.items[i].lane, lane->index)) {
            ARRAY_PUSH(logic.rules, whole->rules.items[i]);
        }
    }
    return logic;
}

/* The settings that shape the result are kept. A passing overload or slow motion is not. */
static LoopDef loop_to_keep(const Lane *lane, const LoopDef *def) {
    Settings settings = lane->scene->settings;
    const bool has_engine = settings.loop.engine != ENGINE_NONE || def->engine != ENGINE_NONE;
    const SettingSet kept =
        REWOUND_SETTINGS | (has_engine ? SETTING_BIT(SETTING_ENGINE) | PRESET_SETTINGS : 0);
    settings_apply(&settings, &(SettingChanges){kept, {.loop = *def}});
    return settings.loop;
}

void sim_write_world(FILE *out, const Lane *lane, double zoom) {
    World *const world = lane_world_with_pending(lane);
    Scene scene = {
        .names = lane->scene->names,
        .title = lane->scene->title,
        .about = "",
        .settings.loop = loop_to_keep(lane, &lane->loop.def),
        .lanes = {{.label = ""}},
        .lane_count = 1,
        .camera = lane->camera,
        .view.plot.quantity = QUANTITY_ENERGY,
        .logic = logic_to_keep(lane),
    };
    if (scene.camera.follow.name.stem != 0 && world_find(world, scene.camera.follow) == NO_BODY) {
        scene.camera.follow = NO_BODY_REF;
    }
    scene.camera.zoom = zoom;
    scene.decor = lane->scene->decor;
    describe_world(&scene, world);
    scene_write(out, &scene);
    FREE_ALL(scene.bodies.items, scene.links.items, scene.emitters.items, scene.logic.rules.items);
    world_destroy(world);
}

/* What a recording knows of its own run no longer holds. */
static void forget_recorded(Scene *scene) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->checks.count; i++) {
        const Check check = scene->checks.items[i];
        scene->checks.items[kept] = check;
        kept += check.probe.quantity != QUANTITY_HASH && check.part == 0 && check.lane != LANE_GONE;
    }
    scene->checks.count = kept;
    scene->steps.count = 0;
    for (int i = 0; i < scene->lane_count; i++) {
        scene->lanes[i].tape = (Tape){0};
        scene->lanes[i].answers = (Answers){0};
    }
}

void sim_write_start(FILE *out, const Sim *sim) {
    const Lane *const lane = &sim->lanes[0];
    Scene scene = *sim->scene;
    scene.physics = PHYSICS_REVISION;
    if (scene.lane_count == 1 && scene.lanes[0].changes.given == 0) {
        scene.settings = (Settings){loop_to_keep(lane, &lane->chosen.loop), lane->chosen.world};
    }
    scene.about = "";
    ARRAY_UNSHARE(scene.checks);
    forget_recorded(&scene);
    scene_write(out, &scene);
    free(scene.checks.items);
}
