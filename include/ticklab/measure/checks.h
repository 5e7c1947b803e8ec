/* How a scene's `expect` lines came out in a lane. */
#ifndef TICKLAB_MEASURE_CHECKS_H
#define TICKLAB_MEASURE_CHECKS_H

#include "ticklab/lane/lane.h"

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

/* The lane's own checks, in the order of the file. */
size_t checks_count(const Lane *lane);
const CheckResult *checks_result(const Lane *lane, size_t index);
CheckCounts checks_tally(const Lane *lane);
/* Whether a check asked for the lane's blow-up. */
bool checks_expect_blow_up(const Lane *lane);
/* Adds what was wanted and what was found, in one line. */
void checks_explain(Text *out, const Lane *lane, const CheckResult *result);

#endif
