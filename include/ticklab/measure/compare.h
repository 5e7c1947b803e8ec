/* Compares a run with a saved trace, frame log or draw log. */
#ifndef TICKLAB_MEASURE_COMPARE_H
#define TICKLAB_MEASURE_COMPARE_H

#include "ticklab/measure/row.h"
#include "ticklab/scene/scene.h"

typedef struct Comparison Comparison;

typedef struct {
    double within;
    int64_t every; /* how far apart the file's ticks are, where it has too few to show that */
} Leniency;

/* Tells the kind of log from its columns, which go by name and may be a subset. Reports and returns
 * NULL if the file is bad. The first, second and last argument must outlive the comparison. */
Comparison *comparison_open(const Source *source, const Scene *scene, Leniency leniency,
                            Diagnostics *diagnostics);
void comparison_destroy(Comparison *comparison);
LogKind comparison_kind(const Comparison *comparison);
bool comparison_has_variables(const Comparison *comparison);
/* For writing the file again in its own form: its header, columns, separator and spacing. A trace
 * that lacks only variables gets their columns, which sets `*is_wider`. Reports and returns false
 * if the file has a column that would be lost. */
bool comparison_layout(Comparison *comparison, LogLayout *layout, bool *is_wider);

/* Give it every row of that kind, for every tick or frame, in the order of the run. */
void comparison_add_row(Comparison *comparison, const LogRow *row);
/* Says where a lane stopped, which its rows do not show once all its moving bodies are gone. */
void comparison_end_lane(Comparison *comparison, int lane, int64_t ticks, int64_t frames);

typedef struct {
    const char *file;
    bool agrees;
    bool is_longer;             /* the file goes on after the run's end */
    size_t rows[MAX_LANES];     /* that were compared */
    const char *const *columns; /* their names, which last as long as the comparison */
    int column_count;
} Agreement;

/* After the last row. It reports the first difference. The file may leave out ticks or frames, but
 * it ends where the run does. */
Agreement comparison_finish(Comparison *comparison, Diagnostics *diagnostics);
/* Adds such as "12 rows of x, y", for one lane or EVERY_LANE. */
void agreement_write_extent(Text *out, const Agreement *agreement, int lane);

#endif
