/* Creates, restarts and frees a lane. */
#include "internal.h"

static bool is_taken_by(const Cue *cue, int lane) {
    return cue->lane != EVERY_LANE ? cue->lane == lane : lane == 0 || !ends_frame(&cue->command);
}

void lane_start_machine(Lane *lane, RealTime now) {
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
            schedule_add(&lane->cues, &scene->cues.items[i].when, i);
        }
    }
    schedule_sort(&lane->cues);
    lane->options.max_rule_work = options->max_rule_work > 0 ? options->max_rule_work : MAX_WORK;
    lane_start_machine(lane, 0);
    lane_restart(lane, 0);
}

static World *build_world(const Lane *lane) {
    const Scene *const scene = lane->scene;
    World *const world = world_create(&lane->chosen.world);
    if (lane->options.gauges_links) {
        world_gauge_links(world);
    }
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
        world_keep_hit_events(world);
    }
    if (scene->logic.uses_random) {
        world_hash_random(world);
    }
    world_begin_tick(world); /* Before the first tick, prev equals curr. */
    return world;
}

/* On a terminal, a simulated machine starts again, so that a lesson gives the same numbers each
 * time. The real clock keeps counting, and so do headless frames, since --keys and the logs use
 * their times. */
static void restart_clock(Lane *lane, RealTime now) {
    Machine *const machine = &lane->machine;
    const LoopDef *const def = &lane->chosen.loop;
    if (machine->has_real_clock) {
        lane_start_machine(lane, now);
    }
    loop_start(&lane->loop, def, machine_clocks(machine, def, machine->last_end));
    lane->origin = machine->last_end;
}

/* An edit may have changed the scene's rules. */
static void find_rules(Lane *lane) {
    const Logic *const logic = &lane->scene->logic;
    memset(lane->has_rules, 0, sizeof lane->has_rules);
    for (const Rule *rule = logic->rules.items;
         rule && rule < logic->rules.items + logic->rules.count; rule++) {
        lane->has_rules[rule->callback] |= is_for_lane(rule->lane, lane->index);
    }
}

void lane_restart(Lane *lane, RealTime now) {
    find_rules(lane);
    World *const world = build_world(lane);
    if (lane->options.max_contacts > 0) {
        world_limit_contacts(world, lane->options.max_contacts);
    }
    world_destroy(lane->state.world);
    const Vec2 gravity = lane->chosen.world.gravity;
    lane->state =
        (LaneState){.world = world,
                    .settings.selected = lane->scene->view.select,
                    .last_gravity = vec_is_zero(gravity) ? world_def_default().gravity : gravity};
    lane->phase = LANE_RUNNING;
    lane->stage = STAGE_PLANNED;
    lane->blend = lane->drawn_alpha = 0;
    lane->shows_tick = false;
    lane->jumps++;
    lane->world_version++;
    lane->camera = lane->scene->camera;
    lane->energy_start = world_energy(world).total;
    lane->started_with = lane->chosen;
    lane->overloaded =
        lane->overloaded && span_compare(lane->chosen.loop.step_cost, lane->usual_step_cost) != 0;
    lane->has_new_selection = lane->has_lost_stepper = lane->has_played_tape = false;
    lane->has_lost_match = false;
    const Resume *const resume = &lane_def(lane)->resume;
    lane->resume_tick = resume->is_given ? resume->tick : NO_RESUME;
    lane->lag = (Lag){0};
    lane->totals = (LaneTotals){0};
    lane->pushes.count = lane->button_cues.count = lane->missed.count = 0;
    lane->rejoins_tape = false;
    lane->buttons = (ButtonBoard){.by_user = lane->buttons.by_user};
    const int64_t delay = lane->chosen.loop.net.input_delay;
    lane_set_players(lane, &(Players){delay > 0, .delays = {delay, delay, delay, delay}});
    peer_reset(&lane->peer);
    lane->peer.desync_tick = NEVER;
    restart_clock(lane, now);
    journal_free(&lane->journal);
    history_clear(&lane->history);
    schedule_restart(&lane->cues);
    lane_keep_settings(lane);
    tape_fill(lane);
    tape_offer_frame(lane);
    lane_keep_tick(lane);
}

void lane_free(Lane *lane) {
    world_destroy(lane->state.world);
    journal_free(&lane->journal);
    history_clear(&lane->history);
    peer_free(&lane->peer);
    schedule_free(&lane->cues);
    FREE_ALL(lane->inbox.items, lane->pushes.items, lane->waiting_cues.items,
             lane->button_cues.items, lane->missed.items);
}
