/* Creates and frees a sim, and makes its jumps in time: restarts, rewinds and undo. */
#include <stdlib.h>

#include "internal.h"

/* What a new sim and a restarted one have in common, once the lanes are at tick 0. */
static void begin_run(Sim *sim) {
    Construction *const construction = &sim->construction;
    construction->has_added = construction->would_lose = false;
    construction->parts_added = 0;
    /* A restart asks the question again, unless the user is trying other settings on the answer. */
    if (sim->lesson.step > 0 && sim->interference != RUN_CHANGED) {
        sim->lesson = (LessonProgress){0};
    }
    sim->lesson.was_interrupted = false;
    const bool has_lecturer = sim_has_lecturer(sim);
    matches_start(sim);
    sim->playback =
        (Playback){sim->playback.slipped, sim->now,
                   .held = has_lecturer ? sim->lesson.step >= 0 && !sim->lesson.is_trying
                                        : sim->playback.held};
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        lane->loop.paused = lane->loop.paused && !has_lecturer;
        if (sim->options.observed) {
            telemetry_start(sim->monitors[i].telemetry, lane);
        }
    }
}

void jump_to_start(Sim *sim) {
    const bool as_written = sim_is_as_written(sim);
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (lane->phase != LANE_FINISHED) {
            lane_restart(lane, sim->now);
            measure_start(sim, lane);
        }
    }
    if (as_written && sim->interference == RUN_CHANGED) {
        sim->interference = RUN_PAUSED_OR_REWOUND;
    }
    sim->restarts++;
    begin_run(sim);
}

/* Moves the other lanes to the leader's game time, but only in the direction of the jump. */
static void bring_others_along(Sim *sim, const Lane *leader, bool is_forward) {
    for (int i = 0; i < sim->lane_count; i++) {
        const int order =
            span_compare(leader->state.time.elapsed, sim->lanes[i].state.time.elapsed);
        if (is_forward ? order > 0 : order < 0) {
            lane_seek(&sim->lanes[i], leader->state.time);
        }
        lane_pause_at_tick(&sim->lanes[i]);
    }
}

static void rewind_lanes(Sim *sim, Lane *leader, Action action) {
    const int64_t before = leader->state.tick;
    if (action == ACTION_BACK) {
        lane_seek_tick(leader, before - 1);
    } else {
        /* At least a tick, since one may be longer than a second. */
        const Span stride = span_max(leader->loop.dt, span_from_ns(SECOND));
        const Span time = leader->state.time.elapsed;
        lane_seek(leader, (GameTime){action == ACTION_SCRUB_BACK ? span_sub(time, stride)
                                                                 : span_add(time, stride)});
    }
    bring_others_along(sim, leader, action == ACTION_SCRUB_FORWARD);
    if (leader->state.tick == before) {
        sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "%s",
                       action == ACTION_SCRUB_FORWARD ? "this is the newest tick"
                                                      : "no earlier tick is kept");
    }
}

/* Each peer keeps its own player's changes, and only the last of them all is to be undone. */
static bool has_last_change(const Sim *sim, int target, const Lane *lane) {
    const int64_t own = lane_tick_to_undo(lane);
    for (const Lane *peer = sim->lanes; peer < sim->lanes + sim->lane_count; peer++) {
        if (is_target_lane(target, peer) &&
            seat_has_member(&sim->seats[lane->index], peer->index)) {
            const int64_t other = lane_tick_to_undo(peer);
            if (other > own || (other == own && peer > lane)) {
                return false;
            }
        }
    }
    return is_target_lane(target, lane);
}

static void undo(Sim *sim, int target) {
    unsigned undoing = 0;
    for (int i = 0; i < sim->lane_count; i++) {
        undoing |= (unsigned)has_last_change(sim, target, &sim->lanes[i]) << i;
    }
    /* No lane takes the key if those that it is for have finished. */
    const Lane *const leader = &sim->lanes[undoing != 0 ? __builtin_ctz(undoing) : 0];
    const int64_t before = leader->state.tick;
    bool undone = false;
    for (int i = 0; i < sim->lane_count; i++) {
        undone = (undoing >> i & 1 && lane_undo(&sim->lanes[i])) || undone;
    }
    if (leader->state.tick != before) {
        bring_others_along(sim, leader, false);
    }
    sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "%s",
                   undone ? "undone" : "nothing to undo in the history that is kept");
}

void end_running_frames(Sim *sim) {
    debugger_stop(&sim->debugger);
    for (int i = 0; i < sim->lane_count; i++) {
        measure_end_frame(sim, &sim->lanes[i]);
        lane_sample_input(&sim->lanes[i], false); /* What was typed first acts first. */
    }
    matches_settle(sim);
}

void jump_to_paused_start(Sim *sim) {
    end_running_frames(sim);
    sim->interference = RUN_CHANGED;
    for (int i = 0; i < sim->lane_count; i++) {
        settings_apply(&sim->lanes[i].chosen,
                       &(SettingChanges){EDITED_SETTINGS, sim->scene->settings});
    }
    jump_to_start(sim);
    for (int i = 0; i < sim->lane_count; i++) {
        sim->lanes[i].loop.paused = !sim->playback.held;
        sim->lanes[i].resume_tick = NO_RESUME;
    }
    matches_start(sim);
}

/* The lanes' own pause takes over from the whole sim's. */
static void end_rewind(Sim *sim, const Lane *leader) {
    matches_follow_jump(sim);
    for (int i = 0; i < sim->lane_count; i++) {
        measure_jump(sim, &sim->lanes[i]);
    }
    sim->playback.held = sim->playback.held && !leader->loop.paused;
}

void jump_to_tick(Sim *sim, Lane *leader, int64_t tick) {
    end_running_frames(sim);
    lane_seek_tick(leader, int64_max(tick, lane_oldest_tick(leader)));
    bring_others_along(sim, leader, false);
    end_rewind(sim, leader);
}

void jump_lanes(Sim *sim, int target, Action action) {
    end_running_frames(sim);
    if (action == ACTION_RESTART) {
        jump_to_start(sim);
        sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "restarted");
        return;
    }
    if (action == ACTION_UNDO) {
        undo(sim, target);
    } else {
        rewind_lanes(sim, &sim->lanes[first_target_lane(target)], action);
    }
    end_rewind(sim, &sim->lanes[first_target_lane(target)]);
}

/* Creating and freeing a sim. */

static const Stepper *start_guest(Sim *sim) {
    sim->guest = guest_create(sim->options.guest_command);
    if (names_count(sim->scene->logic.guest_names) > 0) {
        guest_expect_values(sim->guest);
    }
    sim->guest_stepper = guest_stepper(sim->guest);
    return &sim->guest_stepper;
}

Sim *sim_create(Scene *scene, const SimOptions *options) {
    Sim *const sim = memory_alloc(1, sizeof *sim);
    sim->scene = scene;
    sim->options = *options;
    sim->lane_count = scene->lane_count;
    sim->construction.editor = editor_create(scene, options->editor_bytes);
    sim->construction.last_gravity = world_def_default().gravity;
    LaneOptions of_lane = options->lanes;
    of_lane.gauges_links = options->observed;
    of_lane.history_bytes /= (size_t)sim->lane_count;
    sim->is_recording = scene_is_recording(scene);
    if (options->logs) {
        logs_write_headers(options->logs);
    }
    for (int i = 0; i < sim->lane_count; i++) {
        of_lane.stepper = scene->lanes[i].is_guest ? start_guest(sim) : NULL;
        lane_init(&sim->lanes[i], scene, i, &of_lane);
        measurements_init(&sim->monitors[i].measurements, &sim->lanes[i], options->checks,
                          options->observed);
        sim->monitors[i].ending = ending_plan(&sim->lanes[i], &options->request);
        sim->monitors[i].telemetry = options->observed ? memory_alloc(1, sizeof(Telemetry)) : NULL;
        measure_start(sim, &sim->lanes[i]);
    }
    sim->lesson_plan = lesson_plan(scene);
    sim->lesson.step = sim_has_lecturer(sim) ? sim->lesson_plan.first_step : 0;
    begin_run(sim);
    return sim;
}

void sim_destroy(Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        measurements_free(&sim->monitors[i].measurements);
        free(sim->monitors[i].omissions.items);
        telemetry_destroy(sim->monitors[i].telemetry);
        session_free(&sim->seats[i].session);
        lane_free(&sim->lanes[i]);
    }
    editor_destroy(sim->construction.editor);
    free(sim->construction.pending.items);
    guest_destroy(sim->guest);
    diagnostics_free(&sim->reports);
    free(sim);
}

void sim_abandon(Sim *sim) {
    sim->abandoned = true;
    for (int i = 0; i < sim->lane_count; i++) {
        history_clear(&sim->lanes[i].history);
    }
}
