#include "draw_timer.h"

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
DrawTimer draw_timer_start(double max_fps, RealTime now) {
    const RealTime draw_period = isinf(max_fps) ? 0 : (RealTime)((double)SECOND / max_fps);
    const RealTime pass_period = draw_period / (draw_period / LONGEST_PASS + 1);
    return (DrawTimer){.pass_period = pass_period,
                       .draw_period = draw_period,
                       .next_pass = now,
                       .next_draw = now,
                       .lively_until = now + LIVELY_FOR,
                       .window_start = now};
}

void draw_timer_note_input(DrawTimer *timer, RealTime now) {
    timer->lively_until = now + LIVELY_FOR;
    /* Even under a very low --max-fps, a key is answered at once. */
    timer->next_draw = int64_min(timer->next_draw, now + LIVELY_FOR / 2);
}

/* Lively until one draw has been made after that time, however late the link lets it be. */
static bool is_lively(const DrawTimer *timer) {
    return timer->last_full_draw < timer->lively_until;
}

bool draw_timer_wants_draw(const DrawTimer *timer, RealTime now, bool still) {
    if (still && !is_lively(timer) && now - timer->last_draw < STILL_DRAW_PERIOD) {
        return false;
    }
    return now + timer->pass_period / 2 >= timer->next_draw;
}

bool draw_timer_wants_instruments(const DrawTimer *timer, RealTime now, bool low_bandwidth) {
    return !low_bandwidth || is_lively(timer) ||
           now - timer->last_full_draw >= LOW_BANDWIDTH_INSTRUMENT_PERIOD;
}

/* The next beat of a period; after falling behind it starts afresh, and does not hurry. */
static RealTime next_beat(RealTime beat, RealTime period, RealTime now) {
    return beat + period > now ? beat + period : now + period;
}

void draw_timer_note_draw(DrawTimer *timer, RealTime now, bool with_instruments) {
    timer->next_draw =
        next_beat(timer->next_draw, timer->draw_period, now + timer->pass_period / 2);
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
        timer->next_pass = next_beat(
            timer->next_pass, still && !is_lively(timer) ? LONGEST_PASS : timer->pass_period, now);
    }
    return timer->next_pass;
}

RealTime throttle_rest(Throttle *throttle, RealTime now, RealTime used) {
    const RealTime debt = throttle->debt + (used - throttle->last_used) -
                          (now - throttle->last_now) / THROTTLE_SHARE_DIVISOR;
    *throttle = (Throttle){now, used, int64_max(debt, -THROTTLE_CREDIT)};
    return debt > 0 ? debt * THROTTLE_SHARE_DIVISOR : 0;
}
