/* Works out how long a run must last, from its options, its checks, its readouts and its
 * frames. */
#include "ticklab/sim/ending.h"

enum { USUAL_TICKS = 600 };

/* Makes the run last at least until then. Returns false if `when` is not a time, such as `end`. */
static bool extend_to(Ending *ending, When when) {
    When *const latest = when.kind == WHEN_TICK   ? &ending->tick
                         : when.kind == WHEN_GAME ? &ending->game
                         : when.kind == WHEN_REAL ? &ending->real
                                                  : NULL;
    if (latest && when_compare(&when, latest) > 0) {
        *latest = when;
    }
    return latest != NULL;
}

static bool has_own_checks(const Lane *lane) {
    bool has = false;
    for (size_t i = 0; i < lane->scene->checks.count && !has; i++) {
        has = is_for_lane(lane->scene->checks.items[i].lane, lane->index);
    }
    return has;
}

/* Makes the run long enough for the lane's checks, or for those of the other lanes if it has none.
 * A recording that blew up has an `end` check for that, but still ends at its last hash. */
static void cover_checks(Ending *ending, const Lane *lane) {
    const Scene *const scene = lane->scene;
    const bool has_own = has_own_checks(lane);
    const bool is_recording = scene_is_recording(scene);
    bool has_timed = false;
    for (size_t i = 0; i < scene->checks.count; i++) {
        const Check *const check = &scene->checks.items[i];
        if (has_own ? !is_for_lane(check->lane, lane->index) : check->lane == LANE_GONE) {
            continue;
        }
        has_timed |= extend_to(ending, check->when.kind == WHEN_ALWAYS ? check->from : check->when);
        ending->lasts_past_actions |= check_is_open_ended(check) &&
                                      !(is_recording && check->probe.quantity == QUANTITY_BLOWN_UP);
        if (check->when.kind == WHEN_END) {
            extend_to(ending, check->from);
        }
    }
    ending->least_ticks = ending->lasts_past_actions || !has_timed ? USUAL_TICKS : 0;
}

/* A readout that is cut short would be printed beside a true value that is for a later time. */
static void cover_readouts(Ending *ending, const Scene *scene) {
    for (int i = 0; i < scene->readout_count && !scene_is_recording(scene); i++) {
        extend_to(ending, scene->readouts[i].until);
    }
}

/* A capture is played whole. An open-ended check also sees each item of a typed pattern, whose last
 * item is often a long filler such as 60x100000. */
static void cover_frames(Ending *ending, const Lane *lane, bool has_capture) {
    const Pattern frames = lane->chosen.loop.frames;
    const bool is_capture =
        has_capture && frames.items == lane->scene->options.values.loop.frames.items;
    for (size_t i = 0; i < frames.count && (is_capture || ending->lasts_past_actions); i++) {
        const int64_t more = is_capture || i + 1 < frames.count ? frames.items[i].repeat : 1;
        ending->frames += int64_min(more, END_OF_TIME - ending->frames);
    }
}

/* Runs that are compared must end at the same tick, so all go just past the longest capture. */
static void cover_longest_capture(Ending *ending, const Lane *lane, RealTime length) {
    if (length > 0) {
        const Span played = span_scale(span_from_ns(int64_min(length, LONGEST_DURATION)),
                                       lane->chosen.loop.timescale);
        extend_to(ending, (When){WHEN_GAME, .time = span_add(played, lane->loop.dt)});
    }
}

Ending ending_plan(const Lane *lane, const RunRequest *request) {
    const When length = lane_def(lane)->length;
    Ending ending = {.is_stated = true, .last_key = NO_LIMIT};
    if (request->stop_tick != NO_LIMIT) {
        ending.tick = (When){WHEN_TICK, .tick = request->stop_tick};
    } else if (request->stop_time != NO_LIMIT || lane->options.has_real_clock) {
        ending.is_stated = request->stop_time != NO_LIMIT;
        ending.is_endless = true;
    } else if (!extend_to(&ending, length)) {
        ending =
            (Ending){.last_key = request->last_key, .lasts_past_actions = request->is_compared};
        cover_checks(&ending, lane);
        cover_readouts(&ending, lane->scene);
        cover_frames(&ending, lane, request->has_capture);
        cover_longest_capture(&ending, lane, request->longest_capture);
    }
    ending.has_frames = ending.frames == 0 && ending.last_key == NO_LIMIT;
    ending.has_real_time = ending.real.kind == WHEN_UNTIMED;
    return ending;
}

void ending_follow(Ending *ending, const Lane *lane, LaneNews news) {
    const bool awaits_key = !ending->has_frames && ending->last_key != NO_LIMIT &&
                            lane->machine.last_end - lane->machine.last_length <= ending->last_key;
    if (ending->lasts_past_actions && (awaits_key || !schedule_is_done(&lane->cues))) {
        ending->last_action = lane_instant(lane);
        ending->acts_by = lane->state.tick + players_longest_delay(&lane->players);
    } else if (news == LANE_TICKED && lane->state.tick <= ending->acts_by) {
        ending->last_action = lane_instant(lane);
    }
    if (news == LANE_DREW) {
        ending->has_frames =
            lane->frame_number >= ending->frames && lane->machine.last_end >= ending->last_key;
        ending->has_real_time = lane_has_reached(lane, ending->real);
    }
}

bool ending_is_covered(const Ending *ending, const Lane *lane) {
    return !ending->is_endless && ending->has_frames && ending->has_real_time &&
           lane_has_reached(lane, ending->tick) && lane_has_reached(lane, ending->game);
}

/* It counts game time, so that the last tick does not depend on the frames. */
static bool is_a_second_past_actions(const Ending *ending, const Lane *lane) {
    const Instant now = lane_instant(lane);
    const Instant last = ending->last_action;
    const RealTime passed =
        lane->loop.paused ? now.real - last.real : span_sub(now.game.elapsed, last.game.elapsed).ns;
    return !ending->lasts_past_actions || passed >= SECOND;
}

bool ending_is_reached(const Ending *ending, const Lane *lane) {
    return lane->state.tick >= ending->least_ticks && ending_is_covered(ending, lane) &&
           is_a_second_past_actions(ending, lane);
}

bool ending_awaits_frames(const Ending *ending, const Lane *lane) {
    return !ending->has_frames || !ending->has_real_time ||
           (lane->loop.paused && schedule_is_done(&lane->cues) &&
            !is_a_second_past_actions(ending, lane));
}
