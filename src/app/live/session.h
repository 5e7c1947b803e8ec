/* A run that someone watches: its state, shared by the files that drive it. */
#ifndef APP_LIVE_SESSION_H
#define APP_LIVE_SESSION_H

#include "app/files.h"
#include "app/run.h"
#include "draw_timer.h"
#include "ticklab/term/terminal.h"

typedef struct {
    App *app;
    Terminal *terminal;
    Viewer *viewer;
    Run run;
    int listing;
    Watch watch;
    Text on_disk;       /* the open file as it was last read or saved here */
    bool has_later_run; /* that is a recording, which has more than the scene that is open */
    Canvas canvas;
    Figures figures;
    Text picture;    /* as SVG, from when its key was last pressed */
    RealTime opened; /* on the machine's clock, without suspensions: the clip's 0 */
    DrawTimer timer;
    Throttle throttle;
    RealTime epoch;               /* the machine's clock when the scene's was 0 */
    RealTime last_pass, last_key; /* on the machine's clock */
    RealTime target;              /* on the scene's clock: what the sim is catching up with */
    bool is_behind;               /* the last pass did not get there */
    bool is_ending;
    bool has_quit, has_had_keys; /* both by the user */
} Live;

/* requests.c */

/* Writes what has been built and not saved to NAME.partial, and says so in the report. */
void live_rescue_work(Live *live);

/* Starts the prepared run, and shows it. */
void live_begin_run(Live *live, int listing);
void live_serve(Live *live, Request request);
/* Loads the scene again if its file has changed. */
void live_follow_file(Live *live, RealTime now);

#endif
