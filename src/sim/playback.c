/* How the real clock becomes the sim's time: it may slip, and in a lesson it may be held.
 *
 * A lane's pause is part of its loop, and its machine goes on making frames. That would change a
 * lesson's numbers, and let a match's packets arrive, so there the pause key withholds time from
 * the whole sim instead. */
#include "internal.h"
#include "ticklab/sim/lesson.h"

/* A simulated machine never skips a frame. If this computer falls further behind than this, the
 * sim's time slips instead. */
#define LONGEST_BACKLOG (250 * MILLISECOND)
/* A lane whose next frame is further off than this samples its input early, to show it at once. */
#define NOTICEABLE_WAIT (40 * MILLISECOND)
#define HELD_FRAME_LENGTH (SECOND / 60)
/* A lesson may never reach its evidence, as when its lanes are paused. */
#define LONGEST_HURRY (60 * SECOND)
/* Without a lecturer, each step of a lesson's answer is shown for this long. */
#define UNATTENDED_STEP (4 * SECOND)

void playback_hold(Sim *sim, bool held) {
    sim->playback.until = sim->playback.held ? sim->playback.until : sim->now;
    sim->playback.held = held;
}

/* Only simulated machines can hurry. On the real clock, all of the skipped time would become one
 * long frame. */
void playback_hurry(Sim *sim) {
    bool can_hurry = sim_has_lecturer(sim) && !lesson_has_evidence(sim);
    for (int i = 0; i < sim->lane_count; i++) {
        can_hurry = can_hurry && sim->lanes[i].machine.is_simulated;
    }
    if (can_hurry) {
        playback_hold(sim, false);
        sim->playback.hurries_until = sim->now + LONGEST_HURRY;
    }
}

/* The fault skip-pause only shows in a lane's own pause, so a lesson with it is never held. */
static bool can_hold(const Sim *sim, int target) {
    for (int i = 0; i < sim->lane_count; i++) {
        const Loop *const loop = &sim->lanes[i].loop;
        if (loop->paused || has_fault(loop->def.faults, FAULT_SKIP_PAUSE)) {
            return false;
        }
    }
    return (sim_has_lecturer(sim) || (sim_has_network(sim) && sim->options.lanes.has_real_clock)) &&
           target == EVERY_LANE;
}

bool playback_press(Sim *sim, int target, Action action) {
    const bool is_single_step = action == ACTION_TICK || action == ACTION_FRAME;
    if ((action != ACTION_PAUSE && !is_single_step) ||
        !(sim->playback.held || can_hold(sim, target))) {
        return false;
    }
    sim->lesson.was_interrupted |= sim->playback.has_stopped;
    playback_hold(sim, is_single_step || !sim->playback.held);
    sim->playback.stepped_lane = first_target_lane(target);
    sim->playback.ticks_asked += action == ACTION_TICK;
    sim->playback.frames_asked += action == ACTION_FRAME;
    return true;
}

/* Counts the frame that has just run, and lets the next one run if more are asked for. */
static bool take_single_step(Sim *sim) {
    Playback *const playback = &sim->playback;
    const Lane *const lane = &sim->lanes[playback->stepped_lane];
    if (playback->is_stepping && playback->frames_asked > 0) {
        playback->frames_asked--;
    } else if (playback->is_stepping && lane->loop.frame.steps > 0) {
        playback->ticks_asked--;
    }
    playback->is_stepping = playback->ticks_asked + playback->frames_asked > 0 &&
                            sim->playback.held && lane->phase == LANE_RUNNING &&
                            !lane->loop.paused && !debugger_holds(&sim->debugger, lane);
    if (playback->is_stepping) {
        playback->until = sim_frame_end(lane, sim->now + HELD_FRAME_LENGTH);
    } else {
        playback->ticks_asked = playback->frames_asked = 0;
    }
    return playback->is_stepping;
}

static void follow_clock(Playback *playback, const Sim *sim, RealTime clock) {
    for (int i = 0; i < sim->lane_count; i++) {
        const Lane *const lane = &sim->lanes[i];
        if (lane->phase == LANE_RUNNING && lane->machine.is_simulated) {
            playback->slipped =
                int64_max(playback->slipped, clock - lane->machine.next_end - LONGEST_BACKLOG);
        }
    }
    playback->until = clock - playback->slipped;
}

/* Holds a lesson at its `stop` time. Other lanes' frames that end at the same time still run. A run
 * with a stated length is not held, since it must end without a key. */
static void pause_at_scene_stop(Sim *sim) {
    const When stop = sim->scene->view.stop;
    if (stop.kind != WHEN_UNTIMED && !sim->playback.has_stopped && sim_has_lecturer(sim) &&
        !sim->monitors[0].ending.is_stated && lesson_stage(sim) != LESSON_INTRO &&
        lane_has_reached(lesson_timekeeper(sim), stop)) {
        sim->playback.has_stopped = true;
        playback_hold(sim, true);
    }
}

static void wait_for_time(Sim *sim, RealTime clock) {
    const bool held = sim->playback.held;
    /* A held lesson's own time stands still, but a limit in real seconds still ends the run. */
    const RealTime stop_time = sim->options.request.stop_time;
    if (held && stop_time != NO_LIMIT && clock >= stop_time) {
        sim_finish(sim);
    }
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (held || lane->phase == LANE_HALTED ||
            lane->machine.next_end - sim->now > NOTICEABLE_WAIT) {
            lane_sample_input(lane, held);
        }
    }
}

static SimNews follow_real_clock(Sim *sim, RealTime clock) {
    Playback *const playback = &sim->playback;
    const bool hurries = playback->hurries_until > 0 && !playback->held;
    if (hurries) {
        playback->until = playback->hurries_until;
    } else if (!playback->held) {
        follow_clock(playback, sim, clock);
    }
    SimNews news = advance_lanes(sim, playback->until);
    while (news.kind == LANE_WAITS && take_single_step(sim)) {
        news = advance_lanes(sim, playback->until);
    }
    if (news.kind == LANE_WAITS) {
        wait_for_time(sim, clock);
    } else if (news.kind == LANE_BLOCKED && news.lane->state.tick == 0) {
        /* The time that a program takes to start is no part of the run. */
        playback->slipped = int64_max(playback->slipped, clock - sim->now);
    } else {
        pause_at_scene_stop(sim);
    }
    if (!hurries || news.kind == LANE_WAITS || lesson_has_evidence(sim)) {
        playback->hurries_until = 0;
    }
    playback->slipped = playback->held || hurries ? clock - sim->now : playback->slipped;
    return news;
}

/* A scene that restarts or rewinds itself must not take away what someone has built in it. */
static void jump_for_scene(Sim *sim, Action action) {
    if ((sim->construction.has_added || sim->construction.is_on) &&
        sim->options.lanes.has_real_clock) {
        sim_note_event(sim, EVERY_LANE, EVENT_NOTICE,
                       "the scene's own %s is left out, to keep what you built",
                       action_info(action)->name);
    } else {
        jump_lanes(sim, EVERY_LANE, action);
    }
}

static void turn_lesson_by_time(Sim *sim) {
    LessonProgress *const progress = &sim->lesson;
    if (!progress->is_led && sim->now >= progress->next_step_at && lesson_has_evidence(sim)) {
        progress->step++;
        progress->next_step_at = sim->now + UNATTENDED_STEP;
    }
}

/* That a replay has parted from its recording is known only some ticks later, when a hash fails. So
 * this goes back to the tick at which it did. */
static void show_divergence(Sim *sim, int index) {
    LaneMonitor *const monitor = &sim->monitors[index];
    monitor->must_show_divergence = false;
    if (monitor->divergence.is_certain) {
        jump_to_tick(sim, &sim->lanes[index], monitor->divergence.tick);
    }
}

SimNews sim_advance(Sim *sim, RealTime clock) {
    const SimNews news = sim->options.lanes.has_real_clock ? follow_real_clock(sim, clock)
                                                           : advance_lanes(sim, clock);
    if (news.kind == LANE_DREW && lesson_steps_left(sim) > 0 && !sim_has_lecturer(sim)) {
        turn_lesson_by_time(sim);
    }
    if (news.kind == LANE_DREW && sim->options.observed) {
        telemetry_after_frame(sim->monitors[news.lane->index].telemetry, news.lane);
    } else if (news.kind == LANE_CUED && news.cue->command.kind == COMMAND_PRESS &&
               action_is_jump(news.cue->command.action)) {
        jump_for_scene(sim, news.cue->command.action);
    }
    if (news.kind == LANE_DREW && sim->monitors[news.lane->index].must_show_divergence) {
        show_divergence(sim, news.lane->index);
    }
    return news;
}

RealTime sim_next_due(const Sim *sim) {
    RealTime due = END_OF_TIME;
    for (int i = 0; i < sim->lane_count && !sim->playback.held; i++) {
        const Machine *const machine = &sim->lanes[i].machine;
        const bool waits = machine->is_simulated || machine->next_end > sim->now + 1;
        if (sim->lanes[i].phase == LANE_RUNNING && waits &&
            !debugger_holds(&sim->debugger, &sim->lanes[i]) &&
            machine->next_end < due - sim->playback.slipped) {
            due = machine->next_end + sim->playback.slipped;
        }
    }
    return due;
}
