#include "rhythm.h"

#include <math.h>

/* A little over 60 a second, so that late wake-ups do not bring it below. */
#define LONGEST_PASS (16 * MILLISECOND)
#define STILL_DRAW_PERIOD (200 * MILLISECOND)
#define THIN_INSTRUMENT_PERIOD (500 * MILLISECOND)
#define LIVELY_FOR (150 * MILLISECOND)
/* Starting a scene may use this much at full speed. */
#define THROTTLE_CREDIT (100 * MILLISECOND)
enum { THROTTLE_SHARE_DIVISOR = 4 };

/* A whole number of passes goes to each draw, which keeps the drawn frames even. */
Rhythm rhythm_start(double max_fps, RealTime now) {
    const RealTime draw_period = isinf(max_fps) ? 0 : (RealTime)((double)SECOND / max_fps);
    const RealTime pass_period = draw_period / (draw_period / LONGEST_PASS + 1);
    return (Rhythm){.pass_period = pass_period,
                    .draw_period = draw_period,
                    .next_pass = now,
                    .next_draw = now,
                    .lively_until = now + LIVELY_FOR,
                    .window_start = now};
}

void rhythm_note_input(Rhythm *rhythm, RealTime now) {
    rhythm->lively_until = now + LIVELY_FOR;
    /* Even under a very low --max-fps, a key is answered at once. */
    if (rhythm->next_draw > now + LIVELY_FOR / 2) {
        rhythm->next_draw = now + LIVELY_FOR / 2;
    }
}

/* Lively until one draw has been made after that time, however late the link lets it be. */
static bool is_lively(const Rhythm *rhythm) {
    return rhythm->last_full_draw < rhythm->lively_until;
}

bool rhythm_wants_draw(const Rhythm *rhythm, RealTime now, bool still) {
    if (still && !is_lively(rhythm) && now - rhythm->last_draw < STILL_DRAW_PERIOD) {
        return false;
    }
    return now + rhythm->pass_period / 2 >= rhythm->next_draw;
}

bool rhythm_wants_instruments(const Rhythm *rhythm, RealTime now, bool thin) {
    return !thin || is_lively(rhythm) || now - rhythm->last_full_draw >= THIN_INSTRUMENT_PERIOD;
}

/* The next beat of a period; after falling behind it starts afresh, and does not hurry. */
static RealTime next_beat(RealTime beat, RealTime period, RealTime now) {
    return beat + period > now ? beat + period : now + period;
}

void rhythm_note_draw(Rhythm *rhythm, RealTime now, bool with_instruments) {
    rhythm->next_draw =
        next_beat(rhythm->next_draw, rhythm->draw_period, now + rhythm->pass_period / 2);
    rhythm->last_draw = now;
    rhythm->last_full_draw = with_instruments ? now : rhythm->last_full_draw;
    rhythm->window_draws++;
    if (now - rhythm->window_start >= SECOND) {
        rhythm->draw_rate = rhythm->window_draws / real_seconds(now - rhythm->window_start);
        rhythm->window_start = now;
        rhythm->window_draws = 0;
    }
}

RealTime rhythm_next_pass(Rhythm *rhythm, RealTime now, bool still) {
    if (now >= rhythm->next_pass) {
        rhythm->next_pass =
            next_beat(rhythm->next_pass,
                      still && !is_lively(rhythm) ? LONGEST_PASS : rhythm->pass_period, now);
    }
    return rhythm->next_pass;
}

RealTime throttle_rest(Throttle *throttle, RealTime now, RealTime used) {
    const RealTime debt = throttle->debt + (used - throttle->last_used) -
                          (now - throttle->last_now) / THROTTLE_SHARE_DIVISOR;
    *throttle = (Throttle){now, used, debt > -THROTTLE_CREDIT ? debt : -THROTTLE_CREDIT};
    return debt > 0 ? debt * THROTTLE_SHARE_DIVISOR : 0;
}
