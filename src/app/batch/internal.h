/* What the parts of a headless run share. `listing` is a scene's index in the catalog. */
#ifndef APP_BATCH_INTERNAL_H
#define APP_BATCH_INTERNAL_H

#include "app/run.h"

/* headless.c */

/* Callbacks through which a caller observes a run. */
typedef struct {
    void *context;
    /* Called for each lane at tick 0, and after each of its ticks and frames. It returns false to
     * end the run. */
    bool (*follow)(void *context, const Sim *sim, SimNews news);
    /* Called if the run has reached its end. Reports and returns false to make it an error. */
    bool (*finish)(void *context, const Sim *sim);
} RunWatcher;

/* Runs the scene to its end without a terminal, reports on it and frees it. `watcher` may be NULL.
 * Returns true if its `finish` was called, and succeeded. */
bool headless_run(App *app, Scene *scene, int listing, const RunWatcher *watcher);

/* sweeping.c */

/* The point that changes nothing. */
extern const SweepPoint AS_WRITTEN;

/* Loads the scene again, with the point's values. Reports and returns NULL if it cannot. */
Scene *batch_load_point(App *app, int listing, const SweepPoint *point);
/* Runs each point of the options' sweep, and reports on them. `within` is the tolerance of
 * --agree. Returns the first point at which a check failed, or AS_WRITTEN. */
SweepPoint batch_sweep(App *app, int listing, const Scene *scene, Tolerance within);

/* shrink.c: runs the point again, and if it fails, writes the file of --shrink. */
void batch_shrink(App *app, int listing, const SweepPoint *point);

/* charts.c */

void charts_print(Report *report, const Charts *charts);
void charts_write_svg(Report *report, const Charts *charts, const char *title);

#endif
