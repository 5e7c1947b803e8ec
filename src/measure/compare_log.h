/* A trace, frame log or draw log that has been read back from a file. */
#ifndef MEASURE_COMPARE_LOG_H
#define MEASURE_COMPARE_LOG_H

#include "ticklab/measure/row.h"
#include "ticklab/scene/scene.h"

typedef struct {
    int64_t counter;  /* 0 if the file has no such column */
    const char *body; /* likewise NULL */
    size_t values;    /* where the row's values start */
    uint32_t line;
    bool matched; /* with a row of the run */
} SavedRow;

/* By counter, then body, then line; without a counter, by line alone. */
typedef ARRAY_OF(SavedRow) SavedRows;

typedef struct {
    Arena arena;
    const char *file;
    LogKind kind;
    bool has_counter, has_body;
    int compared[LOG_MAX_VALUES]; /* which of the format's values each row has */
    int compared_count;
    SavedRows lanes[MAX_LANES];
    ARRAY_OF(double) values;
} SavedLog;

/* Reports and returns false if the file is bad. Free the log either way. */
bool saved_log_read(SavedLog *log, const Source *source, const Scene *scene,
                    Diagnostics *diagnostics);
void saved_log_free(SavedLog *log);
/* The row's value in the column of that name, or NULL if the file has no such column. */
const double *saved_value(const SavedLog *log, const SavedRow *row, const char *name);
/* Orders by counter and then by body, unless either body is NULL. */
int saved_row_compare(const SavedRow *a, const SavedRow *b);

#endif
