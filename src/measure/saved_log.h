/* A trace, frame log or draw log that is read back from a file. */
#ifndef MEASURE_SAVED_LOG_H
#define MEASURE_SAVED_LOG_H

#include "ticklab/measure/row.h"
#include "ticklab/scene/scene.h"
#include "ticklab/text/csv.h"

/* What a saved log's header says: its kind, and where each column is. */

typedef struct {
    int column;
    int32_t variable;
} VariableColumn;

/* Each `int` is a column of the file, or CSV_NO_COLUMN. */
typedef struct {
    LogKind kind;
    int lane, counter, body;
    int values[LOG_MAX_VALUES];   /* those that are compared, in the order of the format */
    ARRAY_OF(LogColumn) meanings; /* what each column of the file holds */
    ARRAY_OF(VariableColumn) variables;
    ARRAY_OF(int) unknown;
    const char *lacking; /* the name of a column of the log that the file does not have, or NULL */
    ARRAY_OF(int32_t) missing_variables; /* empty unless the file has all of the other columns */
} Columns;

/* A trace, frame log or draw log that is read back from a file.
 *
 * The file is read through once, to find its mistakes and its order. A lane whose rows are in order
 * is then read again a tick at a time, as the run goes on. Any other is held whole. */

typedef struct {
    LogRow row;            /* its counter is 0 and its body NULL if the file has no such column */
    size_t first_variable; /* among its lane's; the others follow, in the order of their columns */
    uint32_t line;
    bool matched; /* with a row of the run */
} SavedRow;

typedef struct {
    size_t row_count;
    bool is_streamed;
    SavedRow last;  /* the one with the highest counter, without its body */
    int64_t stride; /* the greatest common divisor of the counters below that one */

    Csv csv;
    bool has_next; /* `csv` stands on the lane's next row */
    /* One tick's rows, or all, or without a counter just one. They are in the order of the file for
     * as long as that is the run's, and then by counter, body and line. */
    ARRAY_OF(SavedRow) rows;
    Text names;
    ARRAY_OF(double) variables;
    bool is_sorted;
    size_t turn;
} SavedLane;

typedef struct {
    const Scene *scene;
    Columns columns;
    int ignored_column;    /* an unknown one that holds something, or CSV_NO_COLUMN */
    uint32_t comment_line; /* of one among the rows, or 0 */
    bool has_decimal_commas;
    SavedLane lanes[MAX_LANES];
} SavedLog;

/* Reports and returns false if the file is bad. Close the log either way. */
bool saved_log_open(SavedLog *log, const Source *source, const Scene *scene,
                    Diagnostics *diagnostics);
void saved_log_close(SavedLog *log);
/* See comparison_layout, which adds the spacing. */
bool saved_log_layout(const SavedLog *log, LogLayout *layout);
/* Replaces a lane's `rows` with the next ones. Returns false, and keeps them, if there are none. */
bool saved_log_advance(SavedLog *log, int lane);
/* The first of `rows` that has this counter and body and is not matched, or NULL. With a NULL body,
 * the first with this counter, matched or not. */
SavedRow *saved_lane_find(SavedLane *lane, int64_t counter, const char *body);

#endif
