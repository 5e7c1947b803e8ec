/* Holds a run against a saved trace, frame log or draw log. */
#ifndef TICKLAB_MEASURE_COMPARE_H
#define TICKLAB_MEASURE_COMPARE_H

#include "ticklab/measure/row.h"
#include "ticklab/scene/scene.h"

typedef struct Comparison Comparison;

/* Tells the kind of log from its columns, which go by name and may be a subset. `scene`, for its
 * lanes' labels, must outlive the comparison; `source` need not. Reports and returns NULL if the
 * file is bad. */
Comparison *comparison_open(const Source *source, const Scene *scene, double within,
                            Diagnostics *diagnostics);
void comparison_destroy(Comparison *comparison);
LogKind comparison_kind(const Comparison *comparison);

/* Give it every row of that kind, for every tick or frame, in the order of the run. */
void comparison_add_row(Comparison *comparison, const LogRow *row);
/* Says where a lane stopped, which its rows do not show once all its moving bodies are gone. */
void comparison_end_lane(Comparison *comparison, int lane, int64_t ticks, int64_t frames);
/* After the last row: returns true if the two agree, and else reports the first difference. The
 * file may leave out ticks or frames, but it ends where the run does. */
bool comparison_finish(Comparison *comparison, Diagnostics *diagnostics);

#endif
