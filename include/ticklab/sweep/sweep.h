/* One scene at each point of a grid of values, and what is made of the results. */
#ifndef TICKLAB_SWEEP_SWEEP_H
#define TICKLAB_SWEEP_SWEEP_H

#include "ticklab/scene/key.h"
#include "ticklab/sim/sim.h"
#include "ticklab/sim/summary.h"
#include "ticklab/view/chart.h"

enum { MAX_SWEPT_KEYS = 4, MAX_SWEEP_POINTS = 10000 };

/* Before a swept name, this tells the setting from a variable of the same name. */
#define SETTING_PREFIX "setting."

/* grid.c */

typedef struct {
    const char *name;
    bool is_setting; /* or else a variable */
    bool has_prefix; /* it was typed as var.NAME or setting.NAME */
    SettingId setting;
    ARRAY_OF(const char *) values;
} SweptKey;

/* All zeros has no keys, and so one point. */
typedef struct {
    Arena arena;
    SweptKey keys[MAX_SWEPT_KEYS];
    int key_count;
} Sweep;

typedef struct {
    const Sweep *sweep;
    const char *values[MAX_SWEPT_KEYS];
} SweepPoint;

/* Reads KEY=VALUES. It reports each mistake, and returns false. */
bool sweep_add_key(Sweep *sweep, const char *text, Diagnostics *diagnostics);
void sweep_free(Sweep *sweep);

size_t sweep_point_count(const Sweep *sweep);
/* From one value of that key to its next. The last key changes fastest. */
size_t sweep_stride(const Sweep *sweep, int key);
SweepPoint sweep_point(const Sweep *sweep, size_t index);
/* As "frames=30 hz=10". */
void sweep_write_point(Text *out, const SweepPoint *point);
/* Before the scene is read, and after. `arena` must outlive the scene. */
void sweep_set_options(const SweepPoint *point, SceneExtras *extras, Arena *arena);
void sweep_set_variables(const SweepPoint *point, Scene *scene);

/* Likewise for a key that would not hold in this scene, under these --keys. */
bool sweep_fits_scene(const Sweep *sweep, const Scene *scene, const TimedPresses *presses,
                      Diagnostics *diagnostics);

/* states.c: what --agree compares at every tick.
 *
 * Each point's states go to a temporary file, which is compared with the first point's when its run
 * ends. Without a tolerance, states are matched tick by tick and only a digest of each is kept.
 * With one they are matched by game time, and hold the readouts, or without any the bodies and
 * variables. */

typedef struct StateLog StateLog;

/* Where a lane first differs from the first point's. */
typedef struct {
    bool is_found;
    int64_t position; /* orders them: the ticks or nanoseconds run so far, or STATE_AT_END */
    int64_t tick;
    char what[2 * NAME_MAX_BYTES]; /* empty if only the digests are known to differ */
    NumberText first, own;
} Mismatch;

#define STATE_AT_END INT64_MAX

/* `within` is below 0 for no tolerance. */
StateLog *state_log_create(const Sweep *sweep, const Scene *scene, double within);
/* NULL is allowed. */
void state_log_destroy(StateLog *log);
/* Before each run. */
void state_log_begin(StateLog *log, bool is_first);
/* At tick 0 and after each tick. Returns false once the rest of the run is of no interest. */
bool state_log_sample(StateLog *log, const Lane *lane);
/* After a run that came to its end. Reports and returns false if the file failed. */
bool state_log_end(StateLog *log, const Sim *sim, Diagnostics *diagnostics);
Mismatch state_log_mismatch(const StateLog *log, int lane);
/* Makes the next two runs, the first point's and the other's, look only at that moment, so that the
 * lane's mismatch then names the value. */
void state_log_examine(StateLog *log, int lane, int64_t position);

typedef enum {
    POINT_NOT_RUN,
    POINT_HELD,
    POINT_FAILED, /* a check did, or the world blew up */
    POINT_BROKEN, /* it could not be run to its end, and has no summaries */
} PointState;

typedef struct {
    PointState state;
    Summary lanes[MAX_LANES];
    Mismatch mismatches[MAX_LANES]; /* under --agree */
} PointResult;

typedef struct {
    const Sweep *sweep;
    const Scene *scene; /* without the sweep */
    const PointResult *points;
} SweepResults;

static inline bool point_has_summaries(const PointResult *point) {
    return point->state == POINT_HELD || point->state == POINT_FAILED;
}

/* tables.c */
void sweep_write_table(Text *out, const SweepResults *results);
void sweep_write_csv(Text *out, const SweepResults *results);

/* charts.c: one for each readout, or else of the energy. Release their arena. */
Charts sweep_charts(const SweepResults *results);

/* agree.c */

/* As typed, 1.1 is within 0.1 of 1. A tolerance of 0 asks for the very same number. */
static inline bool is_too_far_above(double high, double low, double within) {
    return high - low > within + (within > 0 ? DBL_EPSILON * max_of(fabs(high), fabs(low)) : 0);
}

/* The point whose lane is the first to differ from the first point's, or 0 if none does. */
size_t sweep_first_mismatch(const SweepResults *results, int lane);
/* Whether a lane is alike at every point: at every tick, and with a tolerance in its final readouts
 * too. Adds the reason for either answer. */
bool sweep_agrees(const SweepResults *results, int lane, double within, Text *reason);

#endif
