/* Making, restarting, copying and releasing a lane. */
#include <stdlib.h>

#include "input.h"
#include "step.h"
#include "tape.h"

static bool is_taken_by(const Cue *cue, int lane) {
    return cue->lane != EVERY_LANE ? cue->lane == lane : lane == 0 || !ends_frame(&cue->command);
}

static void start_machine(Lane *lane, RealTime now) {
    machine_start(&lane->machine, &lane->chosen.loop, lane->options.has_real_clock,
                  lane->chosen.world.seed, now);
}

void lane_init(Lane *lane, const Scene *scene, int index, const LaneOptions *options) {
    *lane = (Lane){
        .scene = scene,
        .index = index,
        .label = scene->lanes[index].label,
        .options = *options,
        .history.budget = options->history_bytes,
        .loop = {.external = options->stepper, .paused = options->start_paused},
        .chosen = scene_lane_settings(scene, index),
    };
    for (size_t i = 0; i < scene->cues.count; i++) {
        if (is_taken_by(&scene->cues.items[i], index)) {
            agenda_add(&lane->cues, &scene->cues.items[i].when, i);
        }
    }
    agenda_sort(&lane->cues);
    for (size_t i = 0; i < scene->logic.rules.count; i++) {
        const Rule *const rule = &scene->logic.rules.items[i];
        lane->has_rules[rule->callback] |= is_for_lane(rule->lane, index);
    }
    start_machine(lane, 0);
    lane_restart(lane, 0);
}

static World *build_world(const Scene *scene, const WorldDef *def) {
    World *const world = world_create(def);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        world_add_body(world, &scene->bodies.items[i]);
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        world_add_link(world, &scene->links.items[i]);
    }
    for (size_t i = 0; i < scene->emitters.count; i++) {
        world_add_emitter(world, &scene->emitters.items[i]);
    }
    for (size_t i = 0; i < scene->logic.variables.count; i++) {
        world_add_variable(world, scene->logic.variables.items[i]);
    }
    if (scene->logic.asks_touching) {
        world_note_blows(world);
    }
    world_begin_tick(world); /* Before the first tick, prev equals curr. */
    return world;
}

/* Watched live, a simulated machine begins afresh, so that a lesson comes out the same again. The
 * real clock goes on, and so do headless frames, which --keys and the logs count on. */
static void restart_clock(Lane *lane, RealTime now) {
    Machine *const machine = &lane->machine;
    const LoopDef *const def = &lane->chosen.loop;
    if (machine->has_real_clock) {
        start_machine(lane, now);
    }
    loop_start(&lane->loop, def, machine_clocks(machine, def, machine->last_end));
    lane->origin = machine->last_end;
}

void lane_restart(Lane *lane, RealTime now) {
    World *const world = build_world(lane->scene, &lane->chosen.world);
    if (lane->options.max_contacts > 0) {
        world_limit_contacts(world, lane->options.max_contacts);
    }
    world_destroy(lane->state.world);
    const Vec2 gravity = lane->chosen.world.gravity;
    lane->state =
        (LaneState){.world = world,
                    .controls.selected = lane->scene->view.select,
                    .last_gravity = vec_is_zero(gravity) ? world_def_default().gravity : gravity};
    lane->phase = LANE_RUNNING;
    lane->stage = STAGE_PLANNED;
    lane->blend = lane->drawn_alpha = 0;
    lane->shows_tick = false;
    lane->cuts++;
    lane->camera = lane->scene->camera;
    lane->energy_start = world_energy(world).total;
    lane->started_with = lane->chosen;
    lane->overloaded =
        lane->overloaded && span_compare(lane->chosen.loop.step_cost, lane->usual_step_cost) != 0;
    lane->has_choice = lane->has_lost_stepper = lane->has_played_tape = false;
    const Resume *const resume = &lane_def(lane)->resume;
    lane->resume_tick = resume->is_given ? resume->tick : NO_RESUME;
    lane->lag = (Lag){0};
    lane->totals = (LaneTotals){0};
    lane->arrows.count = lane->frame_buttons = 0;
    restart_clock(lane, now);
    journal_free(&lane->journal);
    history_forget_after(&lane->history, -1);
    agenda_restart(&lane->cues);
    input_keep_controls(lane);
    tape_fill(lane);
    tape_offer_frame(lane);
    lane_keep_tick(lane);
}

/* Applies X to each array that a lane owns, other than its journal. */
/* clang-format off */
#define EACH_ARRAY(X)                                                                   \
    X(history.snapshots) X(cues.by_tick.list) X(cues.by_game.list) X(cues.by_real.list) \
    X(inbox) X(arrows) X(waiting_cues) X(missed)
/* clang-format on */

void lane_copy(Lane *copy, const Lane *lane) {
    *copy = *lane;
#define UNSHARE(array) ARRAY_UNSHARE(copy->array);
    EACH_ARRAY(UNSHARE)
    copy->journal = journal_copy(&lane->journal);
    copy->state.world = world_copy(lane->state.world);
    for (size_t i = 0; i < lane->history.snapshots.count; i++) {
        copy->history.snapshots.items[i].world = world_copy(lane->history.snapshots.items[i].world);
    }
}

void lane_free(Lane *lane) {
    world_destroy(lane->state.world);
    history_forget_after(&lane->history, -1);
    journal_free(&lane->journal);
#define RELEASE(array) free(lane->array.items);
    EACH_ARRAY(RELEASE)
}
