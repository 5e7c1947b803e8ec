#include "internal.h"

/* Before anything is measured, what was measured in a future that is gone has to go too. */
static Measures *up_to_date(Sim *sim, const Lane *lane) {
    Measures *const measures = &sim->measures[lane->index];
    if (measures->branches != lane->branches) {
        measures->branches = lane->branches;
        measures->omissions.count = COUNT_BEFORE(measures->omissions, lane->last_branch.tick + 1);
        measurements_follow_branch(&measures->measurements);
    }
    return measures;
}

void measure_start(Sim *sim, const Lane *lane) {
    Measures *const measures = &sim->measures[lane->index];
    measures->branches = lane->branches;
    measurements_start(&measures->measurements);
    events_tell_failures(sim, lane);
    if (sim->options.logs) {
        logs_after_tick(sim->options.logs, lane);
    }
}

static void measure_tick(Sim *sim, const Lane *lane) {
    if (sim->options.logs) {
        logs_after_tick(sim->options.logs, lane);
    }
    measurements_after_tick(&up_to_date(sim, lane)->measurements);
    events_tell_failures(sim, lane);
    events_after_tick(sim, lane);
}

static void measure_frame(Sim *sim, const Lane *lane) {
    events_after_frame(sim, lane);
    if (sim->options.logs) {
        logs_after_frame(sim->options.logs, lane);
    }
    measurements_after_frame(&up_to_date(sim, lane)->measurements);
    events_tell_failures(sim, lane);
}

SimNews measure_advance(Sim *sim, Lane *lane) {
    SimNews news = {.lane = lane};
    news.kind = lane_advance(lane, &news.cue);
    if (news.kind == LANE_TICKED) {
        measure_tick(sim, lane);
    } else if (news.kind == LANE_DREW) {
        measure_frame(sim, lane);
    } else {
        up_to_date(sim, lane);
    }
    events_note_missed(sim, lane);
    ending_follow(&sim->measures[lane->index].ending, lane, news.kind);
    return news;
}

void measure_end_frame(Sim *sim, Lane *lane) {
    if (lane->stage == STAGE_TICKING) {
        lane_end_ticks(lane, TICKS_CUT);
        measure_advance(sim, lane);
    }
}

void measure_move(Sim *sim, const Lane *lane) {
    if (sim->options.observed) {
        telemetry_after_rewind(sim->measures[lane->index].telemetry, lane);
    }
    measurements_follow_rewind(&up_to_date(sim, lane)->measurements);
    events_tell_failures(sim, lane);
}

void measure_finish(Sim *sim, Lane *lane) {
    if (lane->phase == LANE_FINISHED) {
        return;
    }
    measure_end_frame(sim, lane);
    lane_finish_frames(lane);
    lane->phase = LANE_FINISHED;
    measurements_finish(&up_to_date(sim, lane)->measurements);
    events_tell_failures(sim, lane);
    if (sim->options.logs) {
        logs_finish(sim->options.logs, lane);
    }
    events_finish(sim, lane);
}
