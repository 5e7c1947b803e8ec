/* A sweep runs one scene many times with different values. Each swept key is a setting or a
 * variable with a list of values, and a point is one combination of those values. */
#ifndef TICKLAB_SWEEP_SWEEP_H
#define TICKLAB_SWEEP_SWEEP_H

#include "ticklab/scene/key.h"
#include "ticklab/sim/sim.h"
#include "ticklab/sim/summary.h"
#include "ticklab/view/chart.h"

enum { MAX_SWEEP_POINTS = 10000 };

/* Before a swept name, this tells the setting from a variable of the same name. */
#define SETTING_PREFIX "setting."

/* The keys and the points, in grid.c. */

typedef struct {
    const char *name;
    const char *typed_name; /* a setting's name has several spellings */
    bool is_setting;        /* or else a variable */
    bool has_prefix;        /* it was typed as var.NAME or setting.NAME */
    SettingId setting;
    ARRAY_OF(const char *) values;
    /* For `frames`, one for each value; else NULL. The caller reads the file of each value that is
     * @FILE into its pattern. */
    Pattern *captures;
    Place place; /* of its `sweep` line; no file for an option */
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
    const Pattern *capture; /* NULL unless its frames are one */
} SweepPoint;

/* Reads KEY=VALUES. It reports each mistake, and returns false. */
bool sweep_add_key(Sweep *sweep, const char *text, Diagnostics *diagnostics);
/* Adds the keys of the scene's `sweep` lines. The command line overrides the scene, so it leaves
 * out a key that is swept already, or that is among the `given` settings. */
bool sweep_add_scene_keys(Sweep *sweep, const Scene *scene, SettingSet given,
                          Diagnostics *diagnostics);
void sweep_free(Sweep *sweep);

size_t sweep_point_count(const Sweep *sweep);
/* How far apart two points' indices are if they differ by one step in that key. The last key
 * changes fastest. */
size_t sweep_stride(const Sweep *sweep, int key);
SweepPoint sweep_point(const Sweep *sweep, size_t index);
/* The length of its longest capture, or 0. */
RealTime sweep_longest_capture(const Sweep *sweep);
/* Writes it as "frames=30 hz=10". */
void sweep_write_point(Text *out, const SweepPoint *point);
/* A point's settings are applied before the scene is parsed, and its variables afterwards. `arena`
 * must outlive the scene. */
void sweep_set_options(const SweepPoint *point, SceneExtras *extras, Arena *arena);
/* Reads a number, or a word such as on or off. Reports and returns false if it is neither. */
bool sweep_read_variable(const SweptKey *key, const char *text, double *out,
                         Diagnostics *diagnostics);
void sweep_set_variables(const SweepPoint *point, Scene *scene);

/* What messages call the place where the key was given. */
static inline const char *swept_key_source(const SweptKey *key) {
    return key->place.file ? "sweep" : "--sweep";
}

/* fit.c. Reports and returns false if a swept key is unknown in this scene, or if the scene or a
 * press of --keys would override its values. */
bool sweep_fits_scene(const Sweep *sweep, const Scene *scene, const TimedPresses *presses,
                      Diagnostics *diagnostics);

/* What --agree compares at every tick, in states.c.
 *
 * A state is what one lane holds at one tick. Each point writes its states to a temporary file, and
 * when its run ends they are compared with the first point's. Without a tolerance, states are
 * matched tick by tick, and only a digest (a hash) of each is kept. With a tolerance they are
 * matched by game time, and hold the scene's readouts, or the bodies and variables if it has no
 * readouts. */

typedef struct StateLog StateLog;

/* Where a lane first differs from the first point's. */
typedef struct {
    bool is_found;
    int64_t position; /* the ticks or nanoseconds run so far, or STATE_AT_END */
    int64_t tick;
    char what[2 * NAME_MAX_BYTES]; /* empty if only the digests are known to differ */
    NumberText first, own;         /* the value at the first point, and at this one */
} Mismatch;

#define STATE_AT_END INT64_MAX

/* A percentage in `within` is relative to the first point's value. */
StateLog *state_log_create(const Sweep *sweep, const Scene *scene, Tolerance within);
/* NULL is allowed. */
void state_log_destroy(StateLog *log);
/* Call this before each run. `is_first` is true for the first point. */
void state_log_begin(StateLog *log, bool is_first);
/* Call this at tick 0 and after each tick. Returns false once the run need not go on. */
bool state_log_sample(StateLog *log, const Lane *lane);
/* Call this after a run that reached its end. Reports and returns false if the temporary file could
 * not be written. */
bool state_log_end(StateLog *log, const Sim *sim, Diagnostics *diagnostics);
Mismatch state_log_mismatch(const StateLog *log, int lane);
/* Prepares to run the first point and a differing one again. Those runs keep only the state at
 * `position`, but in full, so that the lane's mismatch can name the value that differs. */
void state_log_examine(StateLog *log, int lane, int64_t position);

typedef enum {
    POINT_NOT_RUN,
    POINT_PASSED,
    POINT_FAILED, /* a check failed, or the world blew up */
    POINT_BROKEN, /* it could not be run to its end, and has no summaries */
} PointState;

typedef struct {
    PointState state;
    Summary lanes[MAX_LANES];
    Mismatch mismatches[MAX_LANES]; /* under --agree */
} PointResult;

typedef struct {
    const Sweep *sweep;
    const Scene *scene; /* as it is written, without the swept values */
    const PointResult *points;
} SweepResults;

/* Whether any point has a match or a sync test. */
bool sweep_has_match(const SweepResults *results);

static inline bool point_has_summaries(const PointResult *point) {
    return point->state == POINT_PASSED || point->state == POINT_FAILED;
}

/* The results as a table for people and as CSV, in tables.c. */
void sweep_write_table(Text *out, const SweepResults *results);
void sweep_write_csv(Text *out, const SweepResults *results);

/* One chart for each readout, or one of the energy if there is none. Free their arena. */
Charts sweep_charts(const SweepResults *results);

/* The verdict of --agree, in agree.c. */

/* This allows for rounding, so that 1.1 is within 0.1 of 1. A tolerance of 0 allows for none. */
static inline bool is_too_far_above(double high, double low, double within) {
    return high - low > within + (within > 0 ? DBL_EPSILON * max_of(fabs(high), fabs(low)) : 0);
}

/* The point whose lane is the first to differ from the first point's, or 0 if none does. */
size_t sweep_first_mismatch(const SweepResults *results, int lane);
/* A sentence that explains the answer, and the point that it names if they do not agree. */
typedef struct {
    Text reason;
    size_t point;
} Explanation;
/* Whether a lane is the same at every point: at every tick, and with a tolerance also in its final
 * readouts. Either way, it adds to the explanation. */
bool sweep_agrees(const SweepResults *results, int lane, Tolerance within, Explanation *why);

#endif
