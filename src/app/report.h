/* How runs came out: for people, as JSON or as TAP, with failures on standard error. */
#ifndef APP_REPORT_H
#define APP_REPORT_H

#include "app/cli/options.h"
#include "files.h"
#include "ticklab/measure/compare.h"
#include "ticklab/sim/sim.h"
#include "ticklab/sweep/sweep.h"

typedef enum { STATUS_HELD, STATUS_FAILED, STATUS_BAD_INPUT } Status;

/* Text gathers here, because a live run can print only once the screen is given back. */
typedef struct {
    const Options *options;
    Text out;                         /* the summary, or what takes its place */
    Diagnostics messages;             /* for standard error */
    Status status;                    /* the worst so far */
    const SweepPoint *point;          /* that is being run, or NULL */
    size_t tap_points;                /* so far printed. Those in `out` get their numbers then */
    bool in_worker;                   /* it is a worker's, and the pool's process prints it */
    ARRAY_OF(Replacement) held_files; /* see outputs.h */
} Report;

void report_raise(Report *report, Status status);
/* Does nothing without --tap. `skipped_because` may be NULL. */
void report_tap_point(Report *report, bool ok, const char *name, const char *what,
                      const char *skipped_because);
/* A scene that could not be run, or not to its end. The cause is in `messages` already. */
void report_bad_scene(Report *report, const char *name);
/* A finished run. Unless it is `judged`, it was only watched: checks that it did not reach, or that
 * the user's play upset, do not count. `comparison` may be NULL. */
void report_run(Report *report, const Sim *sim, Comparison *comparison, bool judged);
/* A run whose process died. */
void report_death(Report *report, const char *name, const char *cause);
void report_end(Report *report, bool was_interrupted);

/* Adds `lane "LABEL": `, if there are several. */
void report_add_lane_name(Text *out, const Scene *scene, int lane);
/* Prints what has gathered. */
void report_flush(Report *report);

#endif
