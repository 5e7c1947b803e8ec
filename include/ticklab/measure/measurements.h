/* A measurement takes one quantity of a lane over a window of time, and gives one value: the last,
 * or a summary such as the highest. A `readout` line shows that value. An `expect` line, which is
 * called a check, compares it with the value that is wanted. */
#ifndef TICKLAB_MEASURE_MEASUREMENTS_H
#define TICKLAB_MEASURE_MEASUREMENTS_H

#include "ticklab/measure/gauge.h"

/* What the command line says about checks. All zeros runs every check. */
typedef struct {
    bool ignores_own;          /* skip the checks in the scene's own file */
    bool ignores_stale_hashes; /* skip hashes from another engine, or of a replaced lane */
    bool renews_hashes;        /* a hash that differs passes, since --update will rewrite it */
} CheckPolicy;

typedef enum {
    VERDICT_UNREACHED, /* its window has not ended. A check counts as failed once the run is over */
    VERDICT_PASSED,    /* for a readout: its value is final */
    VERDICT_FAILED,
    VERDICT_SKIPPED, /* it fails the run, unless an option asked to skip it */
} Verdict;

typedef struct {
    const Probe *probe;
    const When *from, *until; /* its window; `until` may also be `always`, `end` or `tape` */
    const Check *check;       /* NULL for a readout */
    size_t sampler;           /* its sampler's index, if the quantity must be sampled all along */

    Verdict verdict;
    const char *excuse; /* the option that asked to skip it, or NULL */
    int64_t tick;       /* at which the value was taken */
    int64_t held_since; /* the tick at which an `always` check first held; else NEVER */
    bool is_stale;      /* the user has changed something since the value became final */
    bool has_value;     /* false: its body was not there, or it is undefined */
    bool is_undefined;  /* its expression was not finite, at the tick `undefined_at` */
    int64_t undefined_at;
    double value;
    uint64_t hash;
} Measurement;

typedef ARRAY_OF(size_t) Indices;

/* A gauge that is sampled after every tick or frame. Checks of the same quantity share one, so that
 * many checks cost little more than one. */
typedef struct {
    Gauge gauge;
    const When *from;
    /* A drawn speed or spin needs the pose from the frame before its window. This is the index of
     * another sampler that runs from the start to provide it, if one is needed. */
    size_t pose_source;
    Indices always_checks; /* its `always` checks whose `from` has come */
    size_t tested; /* the first this many hold for the last sample and for any value in `safe` */
    Range safe;
    double last_value;
    int users; /* measurements whose window has not ended */
} Sampler;

/* A peer of a match draws predicted ticks, and only later knows which are final. A quantity of the
 * frames follows the first, and any other the second, so each kind has schedules of its own. */
typedef enum { OF_FINAL_TICKS, OF_FRAMES, BASIS_COUNT } Basis;

typedef struct {
    ARRAY_OF(Sampler) list;
    Schedule starts[BASIS_COUNT];        /* of the samplers */
    Schedule always_starts[BASIS_COUNT]; /* of the `always` checks */
    Indices running;
} Samplers;

typedef struct {
    const Lane *lane;
    CheckPolicy policy;
    /* The lane's checks in the order of the file, and then the readouts. */
    ARRAY_OF(Measurement) list;
    size_t check_count;
    Schedule ends[BASIS_COUNT]; /* of their windows */
    Samplers samplers;
    Indices awaiting_frame; /* their tick has come, but they measure the frame that it is in */
    Indices failures;       /* those that checks_take_failure has not returned yet */
} Measurements;

/* The lane must outlive the measurements. Some quantities cost as much as a step, so a readout has
 * a value before its window ends only if the lane `is_shown`. */
void measurements_init(Measurements *all, const Lane *lane, CheckPolicy policy, bool is_shown);
void measurements_free(Measurements *all);

/* Call this at tick 0. After a restart the readouts begin again, but the checks keep their
 * verdicts. */
void measurements_start(Measurements *all);
/* Call this when a rewound run takes a new course. What was measured after that tick is forgotten,
 * and measured again. */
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

/* Counting and describing the results, in results.c. */

typedef struct {
    size_t passed, failed, unreached, skipped;
} CheckCounts;

/* Whether it fails a run that is over. */
bool check_fails(const Measurement *result);
CheckCounts checks_tally(const Measurements *all);
/* Whether a check asked for the lane's blow-up, or for its desync. */
bool checks_expect_blow_up(const Measurements *all);
bool checks_expect_desync(const Measurements *all);
/* For a check that failed or was not made, adds what was wanted and what was found, in one line. */
void check_explain(Text *out, const Lane *lane, const Measurement *result);
/* A readout's value, or NaN if it has none. */
double readout_value(const Measurements *all, int index);
/* For people: rounded, a hash as its digits, and "-" for none. */
NumberText readout_text(const Measurements *all, int index);

#endif
