/* Makes a lane's `expect` lines as their times come, and says how they came out. */
#ifndef TICKLAB_MEASURE_CHECKS_H
#define TICKLAB_MEASURE_CHECKS_H

#include "ticklab/measure/gauge.h"

typedef enum {
    VERDICT_UNREACHED, /* it counts as failed once the run is over */
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_SKIPPED, /* a hash from another physics revision */
} Verdict;

typedef struct {
    const Check *check;
    Verdict verdict;
    int64_t tick;
    bool has_value; /* false: its body was not there */
    double value;
    uint64_t hash;
} CheckResult;

typedef struct {
    size_t passed, failed, unreached, skipped;
} CheckCounts;

typedef struct {
    CheckResult result;
    Gauge gauge;
    int64_t held_since; /* the tick at which an `always` check first held; else INT64_MAX */
} Trial;

typedef ARRAY_OF(size_t) TrialList;

typedef struct {
    const Lane *lane;
    ARRAY_OF(Trial) trials; /* the lane's own checks, in the order of the file */
    Agenda agenda;
    /* A headless run without a limit of its own ends after the last timed check: the lane's own,
     * or if it has none, any lane's. */
    bool sets_an_end;
    TrialList watched;        /* sampled after every tick or frame */
    TrialList awaiting_frame; /* due at a tick, but about what its frame does */
    TrialList failures;       /* that have not been taken */
} Checks;

/* The lane must outlive them. */
void checks_init(Checks *checks, const Lane *lane);
void checks_free(Checks *checks);
/* At tick 0. After a restart, the verdicts that were reached stand. */
void checks_start(Checks *checks);
/* What was measured and judged after the lane's last branch is forgotten, and judged again. */
void checks_follow_branch(Checks *checks);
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
/* Adds what was wanted and what was found, in one line. */
void checks_explain(Text *out, const Lane *lane, const CheckResult *result);

#endif
