/* Makes a lane's `expect` lines as their times come, and says how they came out. */
#ifndef TICKLAB_MEASURE_CHECKS_H
#define TICKLAB_MEASURE_CHECKS_H

#include "ticklab/lane/lane.h"

typedef struct Checks Checks;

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

/* The lane must outlive them. */
Checks *checks_create(const Lane *lane);
void checks_destroy(Checks *checks);
/* At tick 0. After a restart, the verdicts that were reached stand. */
void checks_start(Checks *checks);
/* What was measured and judged after the lane's last branch is forgotten, and judged again. */
void checks_follow_branch(Checks *checks);
void checks_after_tick(Checks *checks);
void checks_after_frame(Checks *checks);
void checks_finish(Checks *checks);
/* Gives each failure once, and then NULL. */
const CheckResult *checks_take_failure(Checks *checks);

/* A headless run without a limit of its own ends after the last timed check: the lane's own, or if
 * it has none, any lane's. */
bool checks_set_an_end(const Checks *checks);
bool checks_end_is_reached(const Checks *checks);
/* Whether that end is a real time, which comes even to a paused lane. */
bool checks_await_real_time(const Checks *checks);

/* The lane's own checks, in the order of the file. */
size_t checks_count(const Checks *checks);
const CheckResult *checks_result(const Checks *checks, size_t index);

/* verdicts.c */
CheckCounts checks_tally(const Checks *checks);
/* Whether a check asked for the lane's blow-up. */
bool checks_expect_blow_up(const Checks *checks);
/* Adds what was wanted and what was found, in one line. */
void checks_explain(Text *out, const Lane *lane, const CheckResult *result);

#endif
