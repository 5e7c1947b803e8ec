/* Makes a lane's `expect` lines as their times come, and says how they came out. */
#ifndef TICKLAB_MEASURE_CHECKS_H
#define TICKLAB_MEASURE_CHECKS_H

#include "ticklab/measure/gauge.h"
#include "ticklab/scene/value.h"

/* What the command line says about checks. All zeros makes every one. */
typedef struct {
    bool ignores_own;          /* those in the scene's file */
    bool ignores_stale_hashes; /* of another physics revision, or of a lane that is gone */
    bool renews_hashes;        /* one that differs passes, since its line will be rewritten */
} CheckPolicy;

typedef enum {
    VERDICT_UNREACHED, /* it counts as failed once the run is over */
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_SKIPPED, /* it fails the run, unless it has an excuse */
} Verdict;

typedef struct {
    const Check *check;
    Verdict verdict;
    const char *excuse; /* the option that asked to skip it, or NULL */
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
    CheckPolicy policy;
    ARRAY_OF(Trial) trials; /* the lane's own checks, in the order of the file */
    Agenda agenda;
    Windows windows;
    Indices awaiting_frame; /* due at a tick, but about what its frame does */
    Indices failures;       /* that have not been taken */
} Checks;

/* The lane must outlive them. */
void checks_init(Checks *checks, const Lane *lane, CheckPolicy policy);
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

/* verdicts.c */

/* Whether it fails a run that is over. */
bool check_result_fails(const CheckResult *result);
CheckCounts checks_tally(const Checks *checks);
/* Whether a check asked for the lane's blow-up. */
bool checks_expect_blow_up(const Checks *checks);
/* Of one that failed or was not made: adds what was wanted and what was found, in one line. */
void checks_explain(Text *out, const Lane *lane, const CheckResult *result);

#endif
