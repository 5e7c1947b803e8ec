/* Compares a run with a saved trace, frame log or draw log. */
#ifndef TICKLAB_MEASURE_COMPARE_H
#define TICKLAB_MEASURE_COMPARE_H

#include "ticklab/measure/row.h"
#include "ticklab/scene/scene.h"

typedef struct Comparison Comparison;

typedef struct {
    Tolerance within; /* a percentage is relative to the file's value */
    int64_t every;    /* the spacing of the file's ticks, if it has too few rows to show that */
} CompareOptions;

/* Opens a saved log, and tells its kind from its header. The columns may be in any order, and some
 * may be missing. Reports and returns NULL if the file is bad. `source`, `scene` and `diagnostics`
 * must outlive the comparison. */
Comparison *comparison_open(const Source *source, const Scene *scene, CompareOptions options,
                            Diagnostics *diagnostics);
void comparison_destroy(Comparison *comparison);
LogKind comparison_kind(const Comparison *comparison);
bool comparison_has_variables(const Comparison *comparison);
/* Gives the layout in which --update rewrites the file: its own header, columns, separator and
 * spacing of ticks. If a trace lacks only the variables, they are added and `*is_wider` is set.
 * Reports and returns false if rewriting would lose a column or a comment. */
bool comparison_layout(Comparison *comparison, LogLayout *layout, bool *is_wider);

/* Give it every row of that kind, for every tick or frame, in the order of the run. */
void comparison_add_row(Comparison *comparison, const LogRow *row);
/* Says where a lane stopped. Its rows do not show that if it had no moving body by then. */
void comparison_end_lane(Comparison *comparison, int lane, int64_t ticks, int64_t frames);

typedef struct {
    const char *file;
    bool agrees;
    bool is_longer;             /* the file goes on after the run's end */
    size_t rows[MAX_LANES];     /* that were compared */
    const char *const *columns; /* their names, which last as long as the comparison */
    int column_count;
} Agreement;

/* Call this after the last row. It reports the first difference. The file may leave out ticks or
 * frames, but must end where the run does. */
Agreement comparison_finish(Comparison *comparison, Diagnostics *diagnostics);
/* Adds how much was compared, such as "12 rows of x, y", for one lane or EVERY_LANE. */
void agreement_write_extent(Text *out, const Agreement *agreement, int lane);

#endif
