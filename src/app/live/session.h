/* A run that someone watches: its state, shared by the files that drive it. */
#ifndef APP_LIVE_SESSION_H
#define APP_LIVE_SESSION_H

#include "app/run.h"
#include "app/watch.h"
#include "draw_schedule.h"
#include "ticklab/term/terminal.h"

typedef struct {
    App *app;
    Terminal *terminal;
    Ui *ui;
    Run run;
    int listing;
    Watch watch;
    Text on_disk;       /* the open file as it was last read or saved here */
    bool has_later_run; /* that is a recording, which has more than the scene that is open */
    Canvas canvas;
    Figures figures;
    Text picture;    /* as SVG, from when its key was last pressed */
    RealTime opened; /* on the machine's clock, without suspensions: the clip's 0 */
    DrawSchedule schedule;
    Throttle throttle;
    RealTime epoch;               /* the machine's clock when the scene's was 0 */
    RealTime last_pass, last_key; /* on the machine's clock */
    RealTime target;              /* on the scene's clock: what the sim is catching up with */
    bool is_behind;               /* the last pass did not get there */
    bool is_ending;
    bool has_quit, has_had_keys; /* both by the user */
} Live;

/* live.c */
void live_run_pass(Live *live);

/* live_screen.c */
void live_fit_terminal(Live *live);
/* Into `canvas`. */
void live_draw(Live *live, bool with_instruments);
/* Skips a frame that is not due, or that the link cannot take, and then returns false. */
bool live_present(Live *live, RealTime now);
/* Before the interface sees the event: if it is the key that saves a picture, this takes one, since
 * the scene runs on while the file's name is typed. */
void live_keep_picture_for(Live *live, const InputEvent *event);

/* saving.c */

void live_save(Live *live, const Request *request);
/* Writes what has been built and not saved to NAME.partial, and says so in the report. */
void live_rescue_work(Live *live);
/* Tells of such a file beside the scene that has just been opened. */
void live_mention_rescued_work(Live *live);

static inline SceneOrigin *live_origin(const Live *live, int listing) {
    return &live->app->catalog.origins.items[listing];
}

/* requests.c */
/* Starts the prepared run, and shows it. */
void live_begin_run(Live *live, int listing);
void live_serve(Live *live, Request request);
/* Loads the scene again if its file has changed. */
void live_follow_file(Live *live, RealTime now);

#endif
