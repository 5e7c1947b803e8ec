/* A terminal and the timing of its frames, for a run of one's own or a viewer of a host's. */
#ifndef APP_LIVE_SCREEN_H
#define APP_LIVE_SCREEN_H

#include "app/run.h"
#include "draw_timer.h"
#include "ticklab/term/terminal.h"

/* Even without a limit on frames, a loop sleeps this long while the link has no room for one. */
#define BUSY_LINK_SLEEP MILLISECOND

typedef struct {
    const Options *options;
    Terminal *terminal;
    DrawTimer timer;
    Throttle throttle;
} LiveScreen;

/* It uses at most that much of the terminal. Reports and returns false if there is none. To finish,
 * close `terminal`. */
bool screen_open(LiveScreen *screen, App *app, int max_cols, int max_rows);
/* Adds lines for the user about what the terminal lacks, if there are any. */
void screen_add_notices(const LiveScreen *screen, Text *out);

/* Whether a frame is due, and the link has room for it. */
bool screen_is_ready(const LiveScreen *screen, RealTime now, bool is_still);
bool screen_wants_instruments(const LiveScreen *screen, RealTime now);
/* The caller sets its `clock`. */
Display screen_display(const LiveScreen *screen, bool with_instruments);

/* A kiosk sleeps here for as long as it has been over its share of the processor. */
void screen_throttle(LiveScreen *screen);
/* Says that the program ends because of --idle. */
void screen_report_idle(App *app);

#endif
