/* Decides when a live run wakes up, draws and sleeps. A pass is one round of the app's main loop,
 * which may or may not draw. This is only arithmetic: the caller reads the clock. */
#ifndef APP_LIVE_DRAW_TIMER_H
#define APP_LIVE_DRAW_TIMER_H

#include "ticklab/base/time.h"

/* A "still" screen changes only in its clock, and is drawn this often. */
#define STILL_DRAW_PERIOD (200 * MILLISECOND)

typedef struct {
    RealTime pass_period, draw_period; /* 0: as often as possible */
    RealTime next_pass, next_draw;
    RealTime last_draw, last_full_draw; /* a full draw includes the instruments */
    RealTime input_until;  /* until then, just after input, even a paused screen is fully drawn */
    RealTime window_start; /* of the second in which `window_draws` are being counted */
    int window_draws;
    double draw_rate; /* draws per second, in the last such window */
} DrawTimer;

/* `max_fps` may be infinite. */
DrawTimer draw_timer_start(double max_fps, RealTime now);
void draw_timer_note_input(DrawTimer *timer, RealTime now);
bool draw_timer_wants_draw(const DrawTimer *timer, RealTime now, bool still);
/* On a `low_bandwidth` link the instruments are drawn less often than the picture. */
bool draw_timer_wants_instruments(const DrawTimer *timer, RealTime now, bool low_bandwidth);
void draw_timer_note_draw(DrawTimer *timer, RealTime now, bool with_instruments);
/* When the pass after the one at `now` is due. */
RealTime draw_timer_next_pass(DrawTimer *timer, RealTime now, bool still);

/* Limits a kiosk's process to a quarter of one processor. */
typedef struct {
    RealTime last_now, last_used;
    RealTime debt; /* processor time used beyond its share */
} Throttle;

/* Given the processor time used so far, returns how long to sleep. */
RealTime throttle_rest(Throttle *throttle, RealTime now, RealTime used);

#endif
