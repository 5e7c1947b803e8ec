/* A measurement takes one quantity of a lane over a window of time, and gives one value: the last,
 * or a summary such as the highest. A `readout` line shows that value. An `expect` line, which is
 * called a check, compares it with the value that is wanted. */
#ifndef TICKLAB_MEASURE_MEASUREMENTS_H
#define TICKLAB_MEASURE_MEASUREMENTS_H

#include "ticklab/measure/gauge.h"

/* What the command line says about checks. All zeros makes every one. */
typedef struct {
    bool ignores_own;          /* those in the scene's file */
    bool ignores_stale_hashes; /* of another physics revision, or of a lane that is gone */
    bool renews_hashes;        /* one that differs passes, since its line will be rewritten */
} CheckPolicy;

typedef enum {
    VERDICT_UNREACHED, /* its window has not ended. A check counts as failed once the run is over */
    VERDICT_PASSED,    /* for a readout: its value is final */
    VERDICT_FAILED,
    VERDICT_SKIPPED, /* it fails the run, unless it has an excuse */
} Verdict;

typedef struct {
    const Probe *probe;
    const When *from, *until; /* its window; `until` may also be `always`, `end` or `tape` */
    const Check *check;       /* NULL for a readout */
    size_t sampler;           /* its index, if the quantity must be sampled all along */

    Verdict verdict;
    const char *excuse; /* the option that asked to skip it, or NULL */
    int64_t tick;       /* at which the value was taken */
    int64_t held_since; /* the tick at which an `always` check first held; else INT64_MAX */
    bool is_stale;      /* the user has changed something since the value became final */
    bool has_value;     /* false: its body was not there, or it is undefined */
    bool is_undefined;  /* its expression was not finite, at the tick `undefined_at` */
    int64_t undefined_at;
    double value;
    uint64_t hash;
} Measurement;

typedef ARRAY_OF(size_t) Indices;

/* A gauge that is read after every tick or frame. Checks of the same thing share one, which
 * keeps many checks cheap. */
typedef struct {
    Gauge gauge;
    const When *from;
    /* A rate needs the frame before its first. This other sampler, if any, has been keeping that.
     */
    size_t feeder;
    Indices standing; /* its `always` checks whose `from` has come */
    size_t tested;    /* how many of them hold for any value in `safe`, and for the last sample */
    Range safe;
    double last_value;
    int users; /* measurements whose window has not ended */
} Sampler;

typedef struct {
    ARRAY_OF(Sampler) list;
    Schedule starts;        /* of the samplers */
    Schedule always_starts; /* of the `always` checks */
    Indices running;
} Samplers;

typedef struct {
    const Lane *lane;
    CheckPolicy policy;
    ARRAY_OF(Measurement)
    list; /* the lane's checks in the order of the file, and then the readouts */
    size_t check_count;
    Schedule ends; /* of their windows */
    Samplers samplers;
    Indices awaiting_frame; /* due at a tick, but about what its frame does */
    Indices failures;       /* that have not been taken */
} Measurements;

/* measurements.c. The lane must outlive them. Some quantities cost as much as a step, so a readout
 * has a value before its window ends only if the lane `is_shown`. */
void measurements_init(Measurements *all, const Lane *lane, CheckPolicy policy, bool is_shown);
void measurements_free(Measurements *all);

/* At tick 0. After a restart the readouts begin again, but the verdicts that were reached stand. */
void measurements_start(Measurements *all);
/* What was measured after the lane's last branch is forgotten, and measured again. */
void measurements_follow_branch(Measurements *all);
void measurements_follow_rewind(Measurements *all);
void measurements_after_tick(Measurements *all);
void measurements_after_frame(Measurements *all);
void measurements_finish(Measurements *all);
/* The user has changed something, so the readouts that are final no longer describe this run. */
void measurements_outdate(Measurements *all);

/* Whether a check's tick has come, and it needs the rest of that tick's frame. */
bool checks_await_frame(const Measurements *all);
/* Gives each failed check once, and then NULL. */
const Measurement *checks_take_failure(Measurements *all);
/* That readout, with its value at the lane's present tick. */
Measurement readout_now(const Measurements *all, int index);

/* results.c */

typedef struct {
    size_t passed, failed, unreached, skipped;
} CheckCounts;

/* Whether it fails a run that is over. */
bool check_fails(const Measurement *result);
CheckCounts checks_tally(const Measurements *all);
/* Whether a check asked for the lane's blow-up. */
bool checks_expect_blow_up(const Measurements *all);
/* Of one that failed or was not made: adds what was wanted and what was found, in one line. */
void check_explain(Text *out, const Lane *lane, const Measurement *result);
/* NaN if it has none. */
double readout_value(const Measurements *all, int index);
/* For people: rounded, a hash as its digits, and "-" for none. */
NumberText readout_text(const Measurements *all, int index);

#endif
