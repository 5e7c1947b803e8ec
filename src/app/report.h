/* The outcome of the runs: summaries as text, JSON or TAP, error messages, and the exit status. */
#ifndef APP_REPORT_H
#define APP_REPORT_H

#include "app/cli/options.h"
#include "files.h"
#include "ticklab/measure/compare.h"
#include "ticklab/sim/sim.h"
#include "ticklab/sweep/sweep.h"

/* The exit statuses 0, 1 and 2. */
typedef enum { STATUS_OK, STATUS_FAILED, STATUS_BAD_INPUT } Status;

/* One result of --junit: a scene or one of its points, a game's value, or a marked loop. */
typedef struct {
    Text name;    /* of the scene or the command */
    Text part;    /* the point or the value; may be empty */
    Text details; /* the messages, if it failed */
    Status status;
    RealTime length; /* on the real clock */
} TestCase;

/* Text is collected here and printed later, because a live run can print only after it has restored
 * the terminal. */
typedef struct {
    const Options *options;
    Text out;                /* the summary, or what takes its place */
    Diagnostics messages;    /* for standard error */
    Status status;           /* the worst so far */
    const SweepPoint *point; /* the sweep's point that is being run, or NULL */
    size_t tap_points;       /* how many TAP results have been printed and numbered */
    bool is_held; /* nothing is printed yet, as in a worker process, whose parent prints it */
    ARRAY_OF(TestCase) cases;            /* only with --junit */
    ARRAY_OF(Replacement) pending_files; /* see outputs.h */
} Report;

/* Sets the exit status, unless it is worse already. */
void report_raise(Report *report, Status status);
/* The state of the report when a part of the work, such as one scene, began. With it, that part's
 * status and messages can be separated from the rest. */
typedef struct {
    Status status;
    size_t out, messages; /* their lengths */
    RealTime clock;
} ReportMark;

/* Between these two calls, `status` is the part's own. The mark's lengths are valid only until the
 * report is next flushed. */
ReportMark report_begin_part(Report *report);
Status report_end_part(Report *report, ReportMark mark);
/* Ends a part that is one test case. `part` may be empty. */
Status report_end_case(Report *report, ReportMark mark, const char *name, const char *part);
/* Adds a case, if --junit is given. */
void report_add_case(Report *report, const char *name, const char *part, Status status,
                     const char *details, RealTime length);
/* These two carry a worker's report to its parent, which adds it to its own. */
void report_pack(const Report *report, Text *out);
void report_unpack(Report *report, const char **packed);
void report_free(Report *report);

/* Adds one TAP result, if --tap is given. `skipped_because` may be NULL. */
void report_tap_point(Report *report, bool ok, const char *name, const char *what,
                      const char *skipped_because);
/* Reports a scene that could not be run, or not to its end. The caller has put the cause in
 * `messages`. */
void report_bad_scene(Report *report, const char *name);
/* Reports a finished run. `judged` is true for a run from a script, in which every check must pass.
 * If someone only watched it, a check does not count when the run ended before it, or when the user
 * changed the run. `comparison` may be NULL. */
void report_run(Report *report, const Sim *sim, Comparison *comparison, bool judged);
/* Reports a run whose worker process died. */
void report_death(Report *report, const char *name, const char *cause);
/* Adds TAP's last line. */
void report_end(Report *report, bool was_interrupted);

/* Adds `lane "LABEL": ` if the scene has several lanes. */
void report_add_lane_name(Text *out, const Scene *scene, int lane);
/* Prints the text that has been collected, and empties it, unless it is held. */
void report_flush(Report *report);

#endif
