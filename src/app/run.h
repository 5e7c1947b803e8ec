/* One scene's run, from its file to its report. Headless and live runs share all of this. */
#ifndef APP_RUN_H
#define APP_RUN_H

#include "catalog.h"
#include "outputs.h"
#include "report.h"
#include "ticklab/term/signals.h"
#include "update.h"

/* What all runs of the program share. */
typedef struct {
    Options options;
    Report report;
    Catalog catalog;
    SceneExtras extras;
    ARRAY_OF(Source) expect_sources;
    Update update;
} App;

typedef struct {
    App *app;
    Scene *scene;
    Sim *sim;
    Controller *controller; /* for the keyboard and --keys */
    Logs logs;
    Replacement log_files[LOG_KIND_COUNT];
    InputFile compared;
    bool is_asked_for; /* the command line asked for this run, so its keys and checks count */
    bool has_outputs;  /* the command line's logs, comparison and recording are this run's */
    bool has_failed;   /* an error stopped the run before its end */
    bool is_finished;
    size_t next_press; /* the index of the next key of --keys */
} Run;

/* Reads the captures and the --expect files of the command line, which apply to every scene.
 * Reports an error and returns false if one cannot be read. */
bool app_read_inputs(App *app);
/* Likewise for the sweep's captures that have not been read yet. */
bool app_read_swept_captures(App *app);
/* Reports the scene's errors and returns NULL if it has any. */
Scene *app_load_scene(App *app, SceneOrigin *origin, Diagnostics *diagnostics);
Viewer *app_create_viewer(const App *app, int tour_count);

/* The run becomes the scene's owner. If it `is_asked_for` and is no point of a sweep, this opens
 * the command line's output files; if that fails, it reports the error and returns false. Call
 * run_close either way. */
bool run_prepare(Run *run, App *app, Scene *scene, bool is_asked_for);
void run_start(Run *run);
/* Attaches the run to the viewer. `listing` is the scene's index in the catalog. The sandbox starts
 * in building mode. */
void run_show(Run *run, Viewer *viewer, int listing);
/* The next key of --keys if it is due by `clock`, or else NULL. No key is due while the sim is
 * still replaying up to a saved moment. */
const TimedPress *run_due_press(const Run *run, RealTime clock);
/* Returns false, and reports the error once, if writing a log has failed. */
bool run_logs_are_ok(Run *run);
/* Whether the run was stopped by an error, such as having no end or exceeding a limit. */
bool run_was_cut_short(const Run *run);
/* False if the run failed before it got going. Such a run writes no files. */
bool run_has_results(const Run *run);
/* Ends the sim. A key of --keys that was never pressed is a failure. Later calls do nothing. */
void run_finish(Run *run);
/* Ends the sim, completes the outputs and reports. */
void run_close(Run *run);
/* Frees the run without reporting on it. */
void run_discard(Run *run);
/* Called when memory has run out: finishes the logs and the recording as far as possible. */
void run_rescue(Run *run);

/* Answers --help, --version, --completion, --list or --print. */
void describe_main(App *app);
void print_loop_main(App *app);

/* The kinds of run: headless, on a terminal, --join, --mark and --game. */
void batch_main(App *app);
void live_main(App *app);
void join_main(App *app);
void marking_main(App *app);
void game_main(App *app);

#endif
