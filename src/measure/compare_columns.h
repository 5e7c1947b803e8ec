/* What a saved log's header says: its kind, and where each column is. */
#ifndef MEASURE_COMPARE_COLUMNS_H
#define MEASURE_COMPARE_COLUMNS_H

#include "ticklab/measure/row.h"
#include "ticklab/text/csv.h"

typedef struct {
    int column;
    int32_t variable;
} VariableColumn;

/* Each `int` is a column of the file, or CSV_NO_COLUMN. */
typedef struct {
    LogKind kind;
    int lane, counter, body;
    int values[LOG_MAX_VALUES]; /* those that are compared, in the order of the format */
    ARRAY_OF(VariableColumn) variables;
    ARRAY_OF(int) unknown;
    const char *lacking; /* the name of a column of the log that the file does not have, or NULL */
    ARRAY_OF(int32_t) missing_variables; /* empty unless the file has all of the other columns */
} Columns;

/* Reports and returns false if nothing could be compared. Call columns_free either way. */
bool columns_find(Columns *columns, Csv *csv, const Scene *scene);
void columns_free(Columns *columns);
/* The first unknown column that has anything in the present row, or CSV_NO_COLUMN. */
int columns_filled_unknown(const Columns *columns, const Csv *csv);
/* For such a column: reports and returns false if it may be meant as one that the file lacks. */
bool columns_may_ignore(const Columns *columns, Csv *csv, int column);
/* What a row of the file holds, column by column. It has no header, and every tick. */
LogLayout columns_layout(const Columns *columns, const Csv *csv);

#endif
