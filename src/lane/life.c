#include <stdlib.h>

#include "cues.h"
#include "input.h"
#include "measure/checking.h"
#include "measure/logging.h"
#include "sim/events.h"
#include "sim/observe.h"
#include "sim/running.h"
#include "ticklab/lane/history.h"

static void start_machine(Lane *lane) {
    const Sim *const sim = lane->sim;
    const Settings *const settings = &lane->input->chosen;
    machine_start(&lane->machine, &settings->loop, sim->options.has_real_clock,
                  settings->world.seed, sim->now);
}

void lane_init(Lane *lane, Sim *sim, int index) {
    *lane = (Lane){
        .sim = sim,
        .index = index,
        .label = sim->scene->lanes[index].label,
        .input = memory_alloc(1, sizeof(LaneInput)),
        .script = script_create(sim->scene, index),
        .journal = memory_alloc(1, sizeof(Journal)),
        .history = history_create(sim->options.history_bytes / (size_t)sim->lane_count),
        .checks = checks_create(sim->scene, index),
        .telemetry = sim->options.observed ? telemetry_create() : NULL,
    };
    lane->input->chosen = scene_lane_settings(sim->scene, index);
    lane->input->usual_gravity = world_def_default().gravity;
    lane->loop.paused = sim->options.start_paused && !sim->held;
    start_machine(lane);
}

void lane_free(Lane *lane) {
    world_destroy(lane->state.world);
    free(lane->input->inbox.items);
    free(lane->input->pushes.items);
    free(lane->input);
    script_destroy(lane->script);
    journal_free(lane->journal);
    free(lane->journal);
    history_destroy(lane->history);
    checks_destroy(lane->checks);
    free(lane->telemetry);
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
    world_begin_tick(world); /* Before the first tick, prev equals curr. */
    return world;
}

/* Watched live, a simulated machine begins afresh, so that a lesson comes out the same again. The
 * real clock goes on, and so do headless frames, which --keys and the logs count on. */
static void restart_clock(Lane *lane) {
    Machine *const machine = &lane->machine;
    const LoopDef *const def = &lane->input->chosen.loop;
    if (machine->has_real_clock) {
        start_machine(lane);
    }
    const bool paused = lane->loop.paused;
    loop_init(&lane->loop, def, machine_clocks(machine, def, machine->last_end));
    lane->loop.paused = paused;
    lane->origin = machine->last_end;
    /* That frame's end was rounded up. Without the difference, the ticks would come a hair later
     * than frames of the same rate, and stutter. */
    const Span rounding = span_sub(span_from_ns(machine->last_end), machine->nominal_end);
    lane->loop.accumulator = rounding.ns == 0 ? rounding : (Span){0};
}

void lane_start(Lane *lane) {
    LaneInput *const input = lane->input;
    World *const world = build_world(lane->sim->scene, &input->chosen.world);
    if (lane->state.world) {
        world_destroy(lane->state.world);
    }
    lane->state = (LaneState){.world = world};
    lane->phase = LANE_RUNNING;
    lane->blend = lane->drawn_alpha = 0;
    lane->energy_start = world_energy(world).total;
    restart_clock(lane);
    input->started_with = input->chosen;
    lane->overloaded =
        lane->overloaded && span_compare(input->chosen.loop.step_cost, input->usual_step_cost) != 0;
    input->pushes.count = 0;
    journal_free(lane->journal);
    history_clear(lane->history);
    agenda_restart(&lane->script->cues);
    telemetry_start(lane);
    checks_start(lane);
    logs_after_tick(lane);
    lane_reach_new_tick(lane);
}

void lane_finish(Lane *lane) {
    if (lane->phase != LANE_FINISHED) {
        lane->phase = LANE_FINISHED;
        checks_finish(lane);
        logs_finish(lane);
        events_report_end(lane);
    }
}
