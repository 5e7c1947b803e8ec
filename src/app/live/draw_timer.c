/* The timing of a live run's passes and draws, and the kiosk's limit on processor time. */
#include "draw_timer.h"

#include <math.h>

/* A little over 60 passes a second, so that late wake-ups do not bring the rate below 60. */
#define LONGEST_PASS (16 * MILLISECOND)
#define LOW_BANDWIDTH_INSTRUMENT_PERIOD (500 * MILLISECOND)
#define INPUT_IS_RECENT_FOR (150 * MILLISECOND)
/* Unused processor time is saved up to this much, so that a scene can start at full speed. */
#define THROTTLE_CREDIT (100 * MILLISECOND)
enum { THROTTLE_SHARE_DIVISOR = 4 };

/* The draw period is a whole number of passes, so that draws are evenly spaced. */
DrawTimer draw_timer_start(double max_fps, RealTime now) {
    const RealTime draw_period = isinf(max_fps) ? 0 : (RealTime)((double)SECOND / max_fps);
    const RealTime pass_period = draw_period / (draw_period / LONGEST_PASS + 1);
    return (DrawTimer){.pass_period = pass_period,
                       .draw_period = draw_period,
                       .next_pass = now,
                       .next_draw = now,
                       .input_until = now + INPUT_IS_RECENT_FOR,
                       .window_start = now};
}

void draw_timer_note_input(DrawTimer *timer, RealTime now) {
    timer->input_until = now + INPUT_IS_RECENT_FOR;
    /* Even under a very low --max-fps, a key is answered at once. */
    timer->next_draw = int64_min(timer->next_draw, now + INPUT_IS_RECENT_FOR / 2);
}

/* Stays true until a full draw has been made after `input_until`, however late a slow link makes
 * that draw. */
static bool has_recent_input(const DrawTimer *timer) {
    return timer->last_full_draw < timer->input_until;
}

bool draw_timer_wants_draw(const DrawTimer *timer, RealTime now, bool still) {
    if (still && !has_recent_input(timer) && now - timer->last_draw < STILL_DRAW_PERIOD) {
        return false;
    }
    return now + timer->pass_period / 2 >= timer->next_draw;
}

bool draw_timer_wants_instruments(const DrawTimer *timer, RealTime now, bool low_bandwidth) {
    return !low_bandwidth || has_recent_input(timer) ||
           now - timer->last_full_draw >= LOW_BANDWIDTH_INSTRUMENT_PERIOD;
}

/* The time one period after `last`. If that has passed, it counts from now and does not try to
 * catch up. */
static RealTime next_due(RealTime last, RealTime period, RealTime now) {
    return last + period > now ? last + period : now + period;
}

void draw_timer_note_draw(DrawTimer *timer, RealTime now, bool with_instruments) {
    timer->next_draw = next_due(timer->next_draw, timer->draw_period, now + timer->pass_period / 2);
    timer->last_draw = now;
    timer->last_full_draw = with_instruments ? now : timer->last_full_draw;
    timer->window_draws++;
    if (now - timer->window_start >= SECOND) {
        timer->draw_rate = timer->window_draws / real_seconds(now - timer->window_start);
        timer->window_start = now;
        timer->window_draws = 0;
    }
}

RealTime draw_timer_next_pass(DrawTimer *timer, RealTime now, bool still) {
    if (now >= timer->next_pass) {
        timer->next_pass =
            next_due(timer->next_pass,
                     still && !has_recent_input(timer) ? LONGEST_PASS : timer->pass_period, now);
    }
    return timer->next_pass;
}

RealTime throttle_rest(Throttle *throttle, RealTime now, RealTime used) {
    const RealTime debt = throttle->debt + (used - throttle->last_used) -
                          (now - throttle->last_now) / THROTTLE_SHARE_DIVISOR;
    *throttle = (Throttle){now, used, int64_max(debt, -THROTTLE_CREDIT)};
    return debt > 0 ? debt * THROTTLE_SHARE_DIVISOR : 0;
}
