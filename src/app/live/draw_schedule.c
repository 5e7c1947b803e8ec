#include "draw_schedule.h"

#include <math.h>

/* A little over 60 a second, so that late wake-ups do not bring it below. */
#define LONGEST_PASS (16 * MILLISECOND)
#define STILL_DRAW_PERIOD (200 * MILLISECOND)
#define LOW_BANDWIDTH_INSTRUMENT_PERIOD (500 * MILLISECOND)
#define LIVELY_FOR (150 * MILLISECOND)
/* Starting a scene may use this much at full speed. */
#define THROTTLE_CREDIT (100 * MILLISECOND)
enum { THROTTLE_SHARE_DIVISOR = 4 };

/* A whole number of passes goes to each draw, which keeps the drawn frames even. */
DrawSchedule schedule_start(double max_fps, RealTime now) {
    const RealTime draw_period = isinf(max_fps) ? 0 : (RealTime)((double)SECOND / max_fps);
    const RealTime pass_period = draw_period / (draw_period / LONGEST_PASS + 1);
    return (DrawSchedule){.pass_period = pass_period,
                          .draw_period = draw_period,
                          .next_pass = now,
                          .next_draw = now,
                          .lively_until = now + LIVELY_FOR,
                          .window_start = now};
}

void schedule_note_input(DrawSchedule *schedule, RealTime now) {
    schedule->lively_until = now + LIVELY_FOR;
    /* Even under a very low --max-fps, a key is answered at once. */
    schedule->next_draw = int64_min(schedule->next_draw, now + LIVELY_FOR / 2);
}

/* Lively until one draw has been made after that time, however late the link lets it be. */
static bool is_lively(const DrawSchedule *schedule) {
    return schedule->last_full_draw < schedule->lively_until;
}

bool schedule_wants_draw(const DrawSchedule *schedule, RealTime now, bool still) {
    if (still && !is_lively(schedule) && now - schedule->last_draw < STILL_DRAW_PERIOD) {
        return false;
    }
    return now + schedule->pass_period / 2 >= schedule->next_draw;
}

bool schedule_wants_instruments(const DrawSchedule *schedule, RealTime now, bool low_bandwidth) {
    return !low_bandwidth || is_lively(schedule) ||
           now - schedule->last_full_draw >= LOW_BANDWIDTH_INSTRUMENT_PERIOD;
}

/* The next beat of a period; after falling behind it starts afresh, and does not hurry. */
static RealTime next_beat(RealTime beat, RealTime period, RealTime now) {
    return beat + period > now ? beat + period : now + period;
}

void schedule_note_draw(DrawSchedule *schedule, RealTime now, bool with_instruments) {
    schedule->next_draw =
        next_beat(schedule->next_draw, schedule->draw_period, now + schedule->pass_period / 2);
    schedule->last_draw = now;
    schedule->last_full_draw = with_instruments ? now : schedule->last_full_draw;
    schedule->window_draws++;
    if (now - schedule->window_start >= SECOND) {
        schedule->draw_rate = schedule->window_draws / real_seconds(now - schedule->window_start);
        schedule->window_start = now;
        schedule->window_draws = 0;
    }
}

RealTime schedule_next_pass(DrawSchedule *schedule, RealTime now, bool still) {
    if (now >= schedule->next_pass) {
        schedule->next_pass =
            next_beat(schedule->next_pass,
                      still && !is_lively(schedule) ? LONGEST_PASS : schedule->pass_period, now);
    }
    return schedule->next_pass;
}

RealTime throttle_rest(Throttle *throttle, RealTime now, RealTime used) {
    const RealTime debt = throttle->debt + (used - throttle->last_used) -
                          (now - throttle->last_now) / THROTTLE_SHARE_DIVISOR;
    *throttle = (Throttle){now, used, int64_max(debt, -THROTTLE_CREDIT)};
    return debt > 0 ? debt * THROTTLE_SHARE_DIVISOR : 0;
}
