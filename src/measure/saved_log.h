/* A trace, frame log or draw log that is read back from a file. A row's counter is its tick or
 * frame number.
 *
 * The file is first read through once, to find its errors and its order. If a lane's rows are in
 * order, they are then streamed: read again one tick at a time, as the run goes on. Otherwise they
 * are all held in memory. */
#ifndef MEASURE_SAVED_LOG_H
#define MEASURE_SAVED_LOG_H

#include "ticklab/measure/row.h"
#include "ticklab/scene/scene.h"
#include "ticklab/text/csv.h"

typedef struct {
    int column;
    int32_t variable;
} VariableColumn;

/* What the file's header says. Each `int` is a column's index in the file, or CSV_NO_COLUMN. */
typedef struct {
    LogKind kind;
    int lane, counter, body;
    int values[LOG_MAX_VALUES];   /* those that are compared, in the order of the format */
    ARRAY_OF(LogColumn) meanings; /* what each column of the file holds */
    ARRAY_OF(VariableColumn) variables;
    ARRAY_OF(int) unknown; /* columns that this kind of log does not have */
    const char *lacking; /* the name of a column of the log that the file does not have, or NULL */
    ARRAY_OF(int32_t) missing_variables; /* empty unless the file has all of the other columns */
} Columns;

typedef struct {
    LogRow row;            /* its counter is 0 and its body NULL if the file has no such column */
    size_t first_variable; /* where its own start in the lane's `variables`, in column order */
    uint32_t line;
    bool matched; /* with a row of the run */
} SavedRow;

typedef struct {
    size_t row_count;
    bool is_streamed;
    SavedRow last;  /* the one with the highest counter, without its body */
    int64_t stride; /* the greatest common divisor of the counters below that one */

    Csv csv;
    bool has_next; /* `csv` is at the lane's next row */
    /* The rows in memory: one tick's if the lane is streamed, and otherwise all. A file without a
     * counter is read one row at a time. They stay in the file's order while the run asks for them
     * in that order, and are otherwise sorted by counter, body and line. */
    ARRAY_OF(SavedRow) rows;
    Text names; /* the bodies' names that `rows` point to */
    ARRAY_OF(double) variables;
    bool is_sorted;
    size_t turn; /* the next row, while they are not sorted */
} SavedLane;

typedef struct {
    const Scene *scene;
    Columns columns;
    int ignored_column;    /* an unknown one that holds something, or CSV_NO_COLUMN */
    uint32_t comment_line; /* the line of a comment among the rows, or 0 */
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
