/* One row of a trace, a frame log or a draw log: what is written to CSV and what is compared. */
#ifndef TICKLAB_MEASURE_ROW_H
#define TICKLAB_MEASURE_ROW_H

#include "ticklab/scene/scene.h"

typedef enum { LOG_TRACE, LOG_FRAMES, LOG_DRAWN, LOG_KIND_COUNT } LogKind;

enum { LOG_MAX_VALUES = 8 };

/* The columns are: `lane` if there are several, `counter`, the first value, `body` if `has_body`,
 * the other values, and in a trace the scene's variables. */
typedef struct {
    const char *title;   /* "trace", "frame log", "draw log" */
    const char *counter; /* "tick" or "frame" */
    bool has_body;
    int value_count;
    const char *values[LOG_MAX_VALUES];
} LogFormat;

const LogFormat *log_format(LogKind kind);

typedef struct {
    int lane;
    int64_t counter;
    /* NULL in a frame log. It is empty in the one row of a tick that has variables and no moving
     * body, whose values other than the time are NaN. */
    const char *body;
    double values[LOG_MAX_VALUES];
    const double *variables; /* in a trace: all of the scene's */
} LogRow;

typedef enum {
    COLUMN_LANE,
    COLUMN_COUNTER,
    COLUMN_BODY,
    COLUMN_VALUE,
    COLUMN_VARIABLE,
    COLUMN_OTHER, /* it is none of the log's */
} ColumnRole;

typedef struct {
    ColumnRole role;
    int32_t index; /* of the value or the variable */
} LogColumn;

/* What a file has of a log, and how it writes that. Release it with log_layout_free. */
typedef struct {
    LogKind kind;
    ARRAY_OF(LogColumn) columns;
    Text header; /* all lines above the rows, without the last one's ending */
    const char *line_ending;
    char separator, decimal_mark;
    int64_t every; /* a trace has every such tick, and the last */
} LogLayout;

/* As --trace and the others write it. */
LogLayout log_layout(LogKind kind, const Scene *scene, int64_t every);
/* Adds a column for a variable, with its heading. */
void log_layout_add_variable(LogLayout *layout, const Scene *scene, int32_t variable);
void log_layout_free(LogLayout *layout);

/* The column of a log of that kind that has this heading, other than a variable's. */
LogColumn log_column_headed(LogKind kind, const char *heading);
/* Whether any kind of log has it. */
bool log_has_heading(const char *heading);
/* The variable whose column has this heading, or -1. That is its name; or if a log has such a
 * column of its own, as with `y`, its name after "var.". */
int32_t log_variable_headed(const Scene *scene, const char *heading);

#endif
