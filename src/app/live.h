/* A run that someone watches: its state, shared by the files that drive it. */
#ifndef APP_LIVE_H
#define APP_LIVE_H

#include "draw_schedule.h"
#include "run.h"
#include "ticklab/term/terminal.h"
#include "watch.h"

typedef struct {
    App *app;
    Terminal *terminal;
    Ui *ui;
    Run run;
    int listing;
    Watch watch;
    Canvas canvas;
    DrawSchedule schedule;
    Throttle throttle;
    RealTime epoch;                             /* the machine's clock when the scene's was 0 */
    RealTime last_pass, last_service, last_key; /* on the machine's clock */
    bool is_ending;
} Live;

/* live.c */
SimHooks live_hooks(Live *live);

/* live_scenes.c */
/* Starts the prepared run, and shows it. */
void live_begin_run(Live *live, int listing);
void live_serve(Live *live, Request request);
/* Loads the scene again if its file has changed. */
void live_follow_file(Live *live, RealTime now);

#endif
