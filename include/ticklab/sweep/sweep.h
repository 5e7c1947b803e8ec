/* One scene at each point of a grid of values, and what is made of the results. */
#ifndef TICKLAB_SWEEP_SWEEP_H
#define TICKLAB_SWEEP_SWEEP_H

#include "ticklab/sim/summary.h"
#include "ticklab/view/chart.h"

enum { MAX_SWEPT_KEYS = 4, MAX_SWEEP_POINTS = 10000 };

/* grid.c */

typedef struct {
    const char *name;
    bool is_setting; /* or else a variable */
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
SettingSet sweep_settings(const Sweep *sweep);
bool sweep_has_variables(const Sweep *sweep);
size_t sweep_point_count(const Sweep *sweep);
/* From one value of that key to its next. The last key changes fastest. */
size_t sweep_stride(const Sweep *sweep, int key);
SweepPoint sweep_point(const Sweep *sweep, size_t index);
/* As "frames=30 hz=10". */
void sweep_write_point(Text *out, const SweepPoint *point);
/* A value of a key that is no setting. Reports and returns false. */
bool sweep_read_variable(const SweptKey *key, const char *text, double *out,
                         Diagnostics *diagnostics);
/* Before the scene is read, and after. `arena` must outlive the scene. */
void sweep_set_options(const SweepPoint *point, SceneExtras *extras, Arena *arena);
void sweep_set_variables(const SweepPoint *point, Scene *scene);

/* fit.c: likewise for what is wrong in this scene. */
bool sweep_fits_scene(const Sweep *sweep, const Scene *scene, Diagnostics *diagnostics);

typedef enum {
    POINT_NOT_RUN,
    POINT_HELD,
    POINT_FAILED, /* a check did, or the world blew up */
    POINT_BROKEN, /* it could not be run to its end, and has no summaries */
} PointState;

typedef struct {
    PointState state;
    Summary lanes[MAX_LANES];
} PointResult;

typedef struct {
    const Sweep *sweep;
    const Scene *scene; /* without the sweep */
    const PointResult *points;
} SweepResults;

static inline bool point_has_summaries(const PointResult *point) {
    return point->state == POINT_HELD || point->state == POINT_FAILED;
}

/* table.c and csv.c */
void sweep_write_table(Text *out, const SweepResults *results);
void sweep_write_csv(Text *out, const SweepResults *results);

/* charts.c: one for each readout, or else of the energy. Release their arena. */
Charts sweep_charts(const SweepResults *results);

/* agree.c: whether a lane ends alike at every point: by its hash if `within` is below 0, and else
 * by its readouts. Adds the reason for either answer. */
bool sweep_agrees(const SweepResults *results, int lane, double within, Text *reason);

#endif
