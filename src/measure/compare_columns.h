/* What a saved log's header says: its kind, and where each column is. */
#ifndef MEASURE_COMPARE_COLUMNS_H
#define MEASURE_COMPARE_COLUMNS_H

#include "ticklab/measure/row.h"
#include "ticklab/text/csv.h"

/* Each is a column of the file, or CSV_NO_COLUMN. */
typedef struct {
    LogKind kind;
    int lane, counter, body;
    int values[LOG_MAX_VALUES]; /* those that are compared, in the order of the format */
} Columns;

CsvWanted columns_want;
/* Reports and returns false if the comparison would be less than the file's author meant. */
bool columns_find(Columns *columns, Csv *csv, int lane_count);

#endif
