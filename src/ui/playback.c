/* How the viewer's clock becomes the sim's time: it may slip, and in a lesson it may be held.
 *
 * A lane's pause is part of its loop, and its machine goes on making frames. That would change a
 * lesson's numbers, so there the pause key withholds time from the whole sim instead. */
#include "state.h"
#include "ticklab/view/lesson.h"

/* Simulated machines skip no frame. When the real one cannot keep up, their time slips instead. */
#define LONGEST_BACKLOG (250 * MILLISECOND)
/* A lane whose next frame is further off than this samples its input early, to show it at once. */
#define NOTICEABLE_WAIT (40 * MILLISECOND)
#define HELD_FRAME_LENGTH (SECOND / 60)

static bool is_watched_lesson(const Sim *sim) {
    return sim->scene->lesson.number > 0 && sim->options.lanes.has_real_clock;
}

static void hold(Ui *ui, bool held) {
    ui->playback.until = ui->view.held ? ui->playback.until : ui->sim->now;
    ui->view.held = held;
}

void playback_start(Ui *ui) {
    ui->playback = (Playback){.slipped = ui->playback.slipped, .until = ui->sim->now};
    ui->view.held = ui->view.is_led = is_watched_lesson(ui->sim);
    /* A restart with other settings follows the answer's "Try", which should stay in view. */
    ui->view.steps_told = ui->sim->handling == HANDS_CHANGED ? ui->view.steps_told : 0;
    for (int i = 0; i < ui->sim->lane_count && ui->view.held; i++) {
        ui->sim->lanes[i].loop.paused = false;
    }
}

/* A fault in the pause itself can only be shown by a real one. */
static bool can_hold(const Ui *ui) {
    for (int i = 0; i < ui->sim->lane_count; i++) {
        const Loop *const loop = &ui->sim->lanes[i].loop;
        if (loop->paused || has_fault(loop->def.faults, FAULT_SKIP_PAUSE)) {
            return false;
        }
    }
    return is_watched_lesson(ui->sim) && ui->view.focus == EVERY_LANE;
}

bool playback_press(Ui *ui, Action action) {
    const bool is_single_step = action == ACTION_TICK || action == ACTION_FRAME;
    if ((action != ACTION_PAUSE && !is_single_step) || !(ui->view.held || can_hold(ui))) {
        return false;
    }
    hold(ui, is_single_step || !ui->view.held);
    ui->playback.ticks_asked += action == ACTION_TICK;
    ui->playback.frames_asked += action == ACTION_FRAME;
    return true;
}

/* On the question it starts the run, so that one key leads through a whole lesson. */
bool playback_lead(Ui *ui) {
    const int left = lesson_steps_left(&ui->view, ui->sim->scene);
    if (left + ui->view.steps_told == 0 || ui->view.toolbox.is_out) {
        return false;
    }
    if (!view_has_seen(&ui->view, &ui->sim->lanes[0])) {
        hold(ui, false);
    } else if (left > 0) {
        ui->view.steps_told++;
        ui->view.notes = true;
    } else {
        ui_say(ui, "That is all of it. n goes on to the next.");
    }
    return true;
}

/* Counts the frame that has just run, and lets the next one run if more are asked for. */
static bool take_single_step(Ui *ui) {
    Playback *const playback = &ui->playback;
    const Lane *const lane = focused_lane(ui);
    if (playback->is_stepping && playback->frames_asked > 0) {
        playback->frames_asked--;
    } else if (playback->is_stepping && lane->loop.frame.steps > 0) {
        playback->ticks_asked--;
    }
    playback->is_stepping = playback->ticks_asked + playback->frames_asked > 0 && ui->view.held &&
                            lane->phase == LANE_RUNNING && !lane->loop.paused;
    if (playback->is_stepping) {
        playback->until = sim_frame_end(lane, ui->sim->now + HELD_FRAME_LENGTH);
    } else {
        playback->ticks_asked = playback->frames_asked = 0;
    }
    return playback->is_stepping;
}

static void follow_clock(Playback *playback, const Sim *sim, RealTime clock) {
    for (int i = 0; i < sim->lane_count; i++) {
        const Lane *const lane = &sim->lanes[i];
        if (lane->phase == LANE_RUNNING && machine_is_simulated(&lane->machine)) {
            playback->slipped =
                int64_max(playback->slipped, clock - lane->machine.next_end - LONGEST_BACKLOG);
        }
    }
    playback->until = clock - playback->slipped;
}

/* The frames that end together with this one still run. A run that was given an end must get there
 * without a key. */
static void stop_on_evidence(Ui *ui) {
    const Sim *const sim = ui->sim;
    const When stop = sim->scene->view.stop;
    if (stop.kind != WHEN_UNTIMED && !ui->playback.has_stopped && is_watched_lesson(sim) &&
        !sim->measures[0].ending.is_stated && lane_has_reached(&sim->lanes[0], stop)) {
        ui->playback.has_stopped = true;
        hold(ui, true);
    }
}

static void wait_for_time(Ui *ui, RealTime clock) {
    Sim *const sim = ui->sim;
    const bool held = ui->view.held;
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

SimNews playback_advance(Ui *ui, RealTime clock) {
    Playback *const playback = &ui->playback;
    if (!ui->sim->options.lanes.has_real_clock) {
        return sim_advance(ui->sim, clock);
    }
    if (!ui->view.held) {
        follow_clock(playback, ui->sim, clock);
    }
    SimNews news = sim_advance(ui->sim, playback->until);
    while (news.kind == LANE_WAITS && take_single_step(ui)) {
        news = sim_advance(ui->sim, playback->until);
    }
    if (news.kind == LANE_WAITS) {
        wait_for_time(ui, clock);
    } else if (news.kind == LANE_BLOCKED && news.lane->state.tick == 0) {
        /* The time that a program takes to start is no part of the run. */
        playback->slipped = int64_max(playback->slipped, clock - ui->sim->now);
    } else {
        stop_on_evidence(ui);
    }
    playback->slipped = ui->view.held ? clock - ui->sim->now : playback->slipped;
    return news;
}

RealTime ui_next_due(const Ui *ui) {
    const Sim *const sim = ui->sim;
    RealTime due = END_OF_TIME;
    for (int i = 0; i < sim->lane_count && !ui->view.held; i++) {
        const Machine *const machine = &sim->lanes[i].machine;
        const bool waits = machine_is_simulated(machine) || machine->next_end > sim->now + 1;
        if (sim->lanes[i].phase == LANE_RUNNING && waits &&
            machine->next_end < due - ui->playback.slipped) {
            due = machine->next_end + ui->playback.slipped;
        }
    }
    return due;
}

bool ui_is_still(const Ui *ui) {
    return ui->view.held || sim_is_still(ui->sim);
}
