/* Moves the debugger from line to line, and keeps the lane in step with it. */
#include "internal.h"

#define LONGEST_STEPPED_FRAME (150 * MILLISECOND)

static bool stops_at(const Debugger *debugger, LineRole role) {
    return debugger->lines & LINE_BIT(role);
}

/* The first line from `role` on, or LINE_ROLE_COUNT. */
static LineRole line_from(const Debugger *debugger, LineRole role) {
    while (role < LINE_ROLE_COUNT && !stops_at(debugger, role)) {
        role++;
    }
    return role;
}

/* LINE_ROLE_COUNT after the frame's last line. */
static LineRole next_line(const Debugger *debugger) {
    const LineRole line = debugger->line;
    const bool is_capped = debugger->loop.frame.capped;
    if (!debugger->has_step && (line == LINE_CAP || (line == LINE_WHILE && !is_capped))) {
        return line_from(debugger, LAST_TICK_LINE + 1);
    }
    const LineRole next = line_from(debugger, line + 1);
    return debugger->listing.lines[line].is_indented && next > LAST_TICK_LINE ? LINE_WHILE : next;
}

/* A condition shows whether it held. The clock leaves out the pause between two stepped frames, as
 * delta does. */
static LineValue value_of(const Debugger *debugger, LineRole role) {
    const Frame *const frame = &debugger->loop.frame;
    if (role == LINE_WHILE || role == LINE_CAP || role == LINE_EARLY_PAUSE ||
        role == LINE_LATE_PAUSE) {
        const bool holds = role == LINE_WHILE ? debugger->has_step || frame->capped
                                              : role == LINE_CAP && frame->capped;
        return (LineValue){"", holds, VALUE_TRUTH};
    }
    LineValue value = line_value(&debugger->listing, role, &debugger->loop, debugger->step);
    if (role == LINE_CLOCK && debugger->follows_frame) {
        value.value = debugger->last_clock + real_seconds(frame->delta);
    }
    return value;
}

static void run_line(Debugger *debugger, LineRole role) {
    Loop *const loop = &debugger->loop;
    const bool asks_for_step = role == (stops_at(debugger, LINE_WHILE) ? LINE_WHILE : LINE_STEP);
    if (asks_for_step) {
        debugger->has_step = loop_next_step(loop, &debugger->step);
    } else if (role == LINE_ALPHA) {
        loop_end_frame(loop);
    }
    debugger->line = role;
    debugger->values[role] = value_of(debugger, role);
    if (role == LINE_STEP && debugger->has_step) {
        debugger->state = DEBUGGER_AWAITS_TICK;
    } else if (role == LINE_DRAW) {
        debugger->state = DEBUGGER_AWAITS_DRAW;
    }
}

/* Presses that reach beyond the frame's last line are dropped. */
static void run_asked_lines(Debugger *debugger) {
    while (debugger->lines_asked > 0 &&
           (debugger->state == DEBUGGER_HOLDS_LANE || debugger->state == DEBUGGER_AFTER_DRAW)) {
        const LineRole next = next_line(debugger);
        debugger->lines_asked--;
        if (next < LINE_ROLE_COUNT) {
            run_line(debugger, next);
        }
    }
}

bool debugger_take_press(Debugger *debugger, const Lane *lane) {
    if (debugger->state == DEBUGGER_OFF || debugger->lane != lane->index ||
        (debugger->state == DEBUGGER_AFTER_DRAW && next_line(debugger) == LINE_ROLE_COUNT)) {
        return false;
    }
    debugger->lines_asked++;
    run_asked_lines(debugger);
    return true;
}

/* A frame on the real clock may last under a millisecond, and hundreds of lines would then pass
 * between two ticks. So the frame is made to last three quarters of a tick. Then most frames run
 * one tick, and some run none. */
void debugger_await_frame(Debugger *debugger, Lane *lane, bool follows_frame) {
    const LoopDef *const def = &lane->loop.def;
    const Span length = span_scale(loop_real_time_of(def, lane->loop.dt), (Ratio){3, 4});
    if (lane_has_listing(lane) && lane->phase == LANE_RUNNING) {
        machine_lengthen_next(&lane->machine, def,
                              span_min(length, span_from_ns(LONGEST_STEPPED_FRAME)));
        *debugger = (Debugger){DEBUGGER_AWAITS_FRAME, lane->index, .lines_asked = 1,
                               .follows_frame = follows_frame,
                               .last_clock = debugger->values[LINE_CLOCK].value};
    }
}

bool debugger_stop(Debugger *debugger) {
    const bool was_in_frame = debugger_has_line(debugger) && debugger->state != DEBUGGER_AFTER_DRAW;
    debugger->state = DEBUGGER_OFF;
    return was_in_frame;
}

void debugger_begin_frame(Sim *sim, const Lane *lane) {
    Debugger *const debugger = &sim->debugger;
    if (debugger->state != DEBUGGER_AWAITS_FRAME || debugger->lane != lane->index ||
        !lane->loop.frame.is_played) {
        return;
    }
    SceneListings listings;
    listings_of_lanes(&listings, sim->lanes, sim->lane_count);
    debugger->listing = listings.lanes[lane->index];
    debugger->lines = listings.shown & listing_lines(&debugger->listing) & ~SETUP_LINES;
    debugger->loop = lane->loop;
    debugger->state = lane_has_listing(lane) ? DEBUGGER_HOLDS_LANE : DEBUGGER_OFF;
    sim->monitors[lane->index].is_frame_held = lane_has_listing(lane);
    run_asked_lines(debugger);
}

/* The tick may have changed the loop, as a rule that sets the timescale does, so it is copied
 * again. If something ends the frame before its step, the debugger goes straight to the draw. */
void debugger_follow(Debugger *debugger, const Lane *lane, LaneNews news) {
    if (debugger->lane != lane->index ||
        (debugger->state != DEBUGGER_AWAITS_TICK && debugger->state != DEBUGGER_AWAITS_DRAW)) {
        return;
    }
    if (news == LANE_TICKED && debugger->state == DEBUGGER_AWAITS_TICK) {
        debugger->loop = lane->loop;
        debugger->state = lane->phase == LANE_RUNNING ? DEBUGGER_HOLDS_LANE : DEBUGGER_AWAITS_DRAW;
        debugger->shows_curr = true;
    } else if (news == LANE_DREW) {
        debugger->line = LINE_DRAW;
        debugger->state = DEBUGGER_AFTER_DRAW;
        debugger->shows_curr = false;
    }
    run_asked_lines(debugger);
}
