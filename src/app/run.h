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
    bool has_outputs; /* the command line's logs, comparison and recording are this run's */
    bool has_failed;  /* it could not be brought to its end */
    bool is_finished;
    size_t next_press;
} Run;

/* Reads the files that options name for every scene. Reports and returns false. */
bool app_read_inputs(App *app);
/* Reports and returns NULL. */
Scene *app_load_scene(App *app, SceneOrigin *origin, Diagnostics *diagnostics);
Viewer *app_create_viewer(const App *app, int tour_count);

/* Takes the scene over. With `has_outputs` it opens them, and if it cannot, it reports that and
 * returns false. Call run_close either way. */
bool run_prepare(Run *run, App *app, Scene *scene, bool has_outputs);
void run_start(Run *run);
/* Attaches it to the viewer. The sandbox opens with the tools out. */
void run_show(Run *run, Viewer *viewer, int listing);
/* The one of --keys at `next_press`, if its time is at or before `clock`. Keys wait until a saved
 * moment has been reached. */
const TimedPress *run_due_press(const Run *run, RealTime clock);
/* Returns false once an output has failed. */
bool run_outputs_are_sound(Run *run);
/* Whether it had no end, or passed a limit. */
bool run_was_cut_short(const Run *run);
/* False if it was refused at its start, which leaves no file behind. */
bool run_has_results(const Run *run);
/* Ends the sim, and takes note of keys that were never pressed. It may be called again. */
void run_finish(Run *run);
/* Ends the sim, completes the outputs and reports. */
void run_close(Run *run);
/* Releases it without a report. */
void run_discard(Run *run);
/* When memory has run out: makes the logs and the recording whole, as far as can be. */
void run_rescue(Run *run);

/* headless.c: takes the scene over, runs it to its end and reports. If it got there, and
 * `summaries` is not NULL, it fills in one for each lane and returns true. `states` may be NULL. */
bool headless_run(App *app, Scene *scene, int listing, StateLog *states, Summary *summaries);

/* Answers --help, --version, --completion, --list and --print. Returns false if none is given. */
bool describe_program(App *app);

/* batch/batch.c, live/live.c and batch/grading.c */
void batch_main(App *app);
void live_main(App *app);
void marking_main(App *app);

#endif
