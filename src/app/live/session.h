/* The state of a run on a terminal. live.c has its main loop, and requests.c opens and saves its
 * files. */
#ifndef APP_LIVE_SESSION_H
#define APP_LIVE_SESSION_H

#include "app/class/server.h"
#include "app/class/votes_file.h"
#include "app/files.h"
#include "screen.h"

typedef struct {
    App *app;
    LiveScreen screen;
    Viewer *viewer;
    Run run;
    int listing; /* the open scene's index in the catalog */
    Watch watch;
    Text on_disk;       /* the open file as it was last read or saved here */
    bool has_later_run; /* a run was saved into the open file after it was opened */
    Canvas canvas;
    Figures figures;
    Text picture;      /* the screen as SVG, from when the save-picture key was last pressed */
    RealTime opened;   /* the clip's start on the real clock, moved on by each suspension */
    Listener listener; /* these three are for --host */
    Server *server;
    VotesFile votes;
    RealTime epoch;               /* the real clock's reading when the scene's clock was 0 */
    RealTime last_pass, last_key; /* on the real clock */
    RealTime target; /* the time on the scene's clock that the sim is working towards */
    bool is_behind;  /* the last pass did not reach `target` */
    bool is_ending;
    bool has_quit, has_had_keys; /* the user quit; the user pressed a key */
} Live;

/* Writes what has been built and not saved to NAME.partial, and says so in the report. */
void live_rescue_work(Live *live);

/* Starts the prepared run, and shows it. */
void live_begin_run(Live *live, int listing);
/* Does what the viewer has asked for: quit, open, split or save. */
void live_serve(Live *live, Request request);
/* Loads the scene again if its file has changed. */
void live_follow_file(Live *live, RealTime now);

#endif
