#include "moves.h"

#include "lane/input.h"
#include "observe.h"
#include "running.h"
#include "ticklab/lane/history.h"

bool requests_take(Sim *sim, Action action) {
    if (action != ACTION_RESTART && action != ACTION_BACK && action != ACTION_SCRUB_BACK &&
        action != ACTION_SCRUB_FORWARD && action != ACTION_UNDO) {
        return false;
    }
    ARRAY_PUSH(sim->requests, action);
    return true;
}

void requests_take_scripted(Sim *sim, Action action) {
    sim->scripted_restarts += action == ACTION_RESTART;
    if (!requests_take(sim, action)) {
        ARRAY_PUSH(sim->passed_on, action);
    }
}

static void restart(Sim *sim) {
    sim->held = sim_holds_on_pause(sim);
    sim->has_stopped = false;
    sim->as_written = true;
    sim->selected = sim->scene->view.select; /* It may have been a body that the user made. */
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (lane->phase != LANE_FINISHED) {
            lane->loop.paused = lane->loop.paused && !sim->held;
            lane_start(lane);
        }
        const Settings written = scene_lane_settings(sim->scene, i);
        sim->as_written =
            sim->as_written && settings_differing(&written, &lane->input->chosen) == 0;
    }
    sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "restarted");
}

static void settle_after_rewind(Lane *lane) {
    lane->loop.paused = true;
    loop_forget_time(&lane->loop);
    lane->blend = 1;
    lane->drawn_alpha = 0;
    lane->input->pushes.count = 0;
    telemetry_after_rewind(lane);
}

/* The other lanes follow the leader's game time. */
static void bring_others_along(Sim *sim, const Lane *leader) {
    sim->held = false;
    for (int i = 0; i < sim->lane_count; i++) {
        if (i != leader->index) {
            history_seek(&sim->lanes[i], leader->state.time);
        }
        settle_after_rewind(&sim->lanes[i]);
    }
}

static void rewind_lanes(Sim *sim, Action action) {
    Lane *const leader = &sim->lanes[sim_focused_lane(sim)->index];
    const int64_t before = leader->state.tick;
    if (action == ACTION_BACK) {
        history_seek_tick(leader, before - 1);
    } else {
        /* At least a tick, since one may be longer than a second. */
        const Span second = span_from_ns(SECOND);
        const Span stride = span_compare(leader->loop.dt, second) > 0 ? leader->loop.dt : second;
        const Span time = leader->state.time.elapsed;
        history_seek(leader, (GameTime){action == ACTION_SCRUB_BACK ? span_sub(time, stride)
                                                                    : span_add(time, stride)});
    }
    bring_others_along(sim, leader);
    if (leader->state.tick == before) {
        sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "%s",
                       action == ACTION_SCRUB_FORWARD ? "this is the newest tick"
                                                      : "no earlier tick is kept");
    }
}

/* The index of the entry that began the user's last gesture, or SIZE_MAX. */
static size_t last_gesture(const Lane *lane) {
    const Journal *const journal = lane->journal;
    const int64_t newest = lane->state.tick - (lane_ticks_behind(lane) > 0);
    for (size_t i = journal_first_at(journal, newest + 1); i-- > 0;) {
        if (journal->entries.items[i].kind == ENTRY_WORLD &&
            journal->entries.items[i].source == FROM_USER) {
            return i;
        }
    }
    return SIZE_MAX;
}

static bool undo_in_lane(Lane *lane) {
    if (lane->input->pushes.count > 0) {
        lane->input->pushes.count--;
        return true;
    }
    const size_t gesture = last_gesture(lane);
    if (gesture == SIZE_MAX ||
        !history_seek_tick(lane, lane->journal->entries.items[gesture].tick)) {
        return false;
    }
    history_branch(lane, gesture);
    return true;
}

static void undo(Sim *sim) {
    const Lane *const leader = sim_focused_lane(sim);
    const int64_t before = leader->state.tick;
    bool undone = false;
    for (int i = 0; i < sim->lane_count; i++) {
        if (sim->focus == EVERY_LANE || sim->focus == i) {
            undone = undo_in_lane(&sim->lanes[i]) || undone;
        }
    }
    if (leader->state.tick != before) {
        bring_others_along(sim, leader);
    }
    sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "%s",
                   undone ? "undone" : "nothing to undo in the history that is kept");
}

static void pass_on(Sim *sim) {
    for (size_t i = 0; i < sim->passed_on.count && sim->options.hooks.press; i++) {
        sim->options.hooks.press(sim->options.hooks.context, sim->passed_on.items[i]);
    }
    sim->passed_on.count = 0;
}

void requests_serve(Sim *sim) {
    pass_on(sim);
    /* A restart may ask for the next one, which then waits for a frame. */
    const size_t count = sim->requests.count;
    for (int i = 0; i < sim->lane_count && count > 0; i++) {
        input_sample(&sim->lanes[i]); /* What was typed first acts first. */
    }
    for (size_t i = 0; i < count; i++) {
        const Action action = sim->requests.items[i];
        if (action == ACTION_RESTART) {
            restart(sim);
        } else if (action == ACTION_UNDO) {
            undo(sim);
        } else {
            rewind_lanes(sim, action);
        }
    }
    sim->requests.count -= count;
    for (size_t i = 0; i < sim->requests.count; i++) {
        sim->requests.items[i] = sim->requests.items[count + i];
    }
}
