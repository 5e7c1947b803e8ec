/* Makes a lane's `expect` lines as their times come, and says how they came out. */
#ifndef TICKLAB_MEASURE_CHECKS_H
#define TICKLAB_MEASURE_CHECKS_H

#include "ticklab/measure/gauge.h"
#include "ticklab/scene/value.h"

typedef enum {
    VERDICT_UNREACHED, /* it counts as failed once the run is over */
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_SKIPPED, /* a hash from another physics revision, or a check whose lane is gone */
} Verdict;

typedef struct {
    const Check *check;
    Verdict verdict;
    int64_t tick;
    bool has_value;    /* false: its body was not there, or it is undefined */
    bool is_undefined; /* its expression was not finite, at the tick `undefined_at` */
    int64_t undefined_at;
    double value;
    uint64_t hash;
} CheckResult;

typedef struct {
    size_t passed, failed, unreached, skipped;
} CheckCounts;

/* The latest of some times, of each kind. It has come when all of them have. */
typedef struct {
    When tick, game, real;
} Deadline;

typedef struct {
    CheckResult result;
    size_t window;
    int64_t held_since; /* the tick at which an `always` check first held; else INT64_MAX */
} Trial;

typedef ARRAY_OF(size_t) Indices;

typedef struct {
    Gauge gauge;
    const When *from;
    /* A rate needs the frame before its first. This other window, if any, has been keeping that. */
    size_t feeder;
    Indices standing; /* its `always` trials whose `from` has come */
    size_t tested;    /* how many of them hold for any value in `safe`, and for the last sample */
    Range safe;
    double last_value;
    int users; /* trials that are not judged yet */
} Window;

typedef struct {
    ARRAY_OF(Window) list;
    Agenda openings;
    Agenda joinings; /* of the `always` trials */
    Indices open;
} Windows;

typedef struct {
    const Lane *lane;
    ARRAY_OF(Trial) trials; /* the lane's own checks, in the order of the file */
    Agenda agenda;
    Windows windows;
    /* For the scene and each file of checks, where a run with only that would end; and last, for
     * all together. NULL if the checks do not set the end. */
    Deadline *deadlines;
    Indices awaiting_frame; /* due at a tick, but about what its frame does */
    Indices failures;       /* that have not been taken */
} Checks;

/* The lane must outlive them. With `set_the_end`, the run is to stop at checks_end_is_reached. */
void checks_init(Checks *checks, const Lane *lane, bool set_the_end);
void checks_free(Checks *checks);
/* At tick 0. After a restart, the verdicts that were reached stand. */
void checks_start(Checks *checks);
/* What was measured and judged after the lane's last branch is forgotten, and judged again. */
void checks_follow_branch(Checks *checks);
/* The lane may now stand before the `from` of an `always` check, which need not hold there. */
void checks_follow_rewind(Checks *checks);
void checks_after_tick(Checks *checks);
void checks_after_frame(Checks *checks);
void checks_finish(Checks *checks);
/* Gives each failure once, and then NULL. */
const CheckResult *checks_take_failure(Checks *checks);
bool checks_end_is_reached(const Checks *checks);

/* verdicts.c */
CheckCounts checks_tally(const Checks *checks);
/* Whether a check asked for the lane's blow-up. */
bool checks_expect_blow_up(const Checks *checks);
/* Of one that failed or was not reached: adds what was wanted and what was found, in one line. */
void checks_explain(Text *out, const Lane *lane, const CheckResult *result);

#endif
