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
    COLUMN_OTHER, /* a column that this kind of log does not have */
} ColumnRole;

typedef struct {
    ColumnRole role;
    int32_t index; /* of the value or the variable */
} LogColumn;

/* Which of a log's columns a file has, and how it is formatted. Free it with log_layout_free. */
typedef struct {
    LogKind kind;
    ARRAY_OF(LogColumn) columns;
    Text header; /* all lines above the rows, without the last one's ending */
    const char *line_ending;
    char separator, decimal_mark;
    int64_t every; /* a trace has the ticks that are multiples of this, and the last */
} LogLayout;

/* The layout that --trace, --frame-log and --draw-log write. */
LogLayout log_layout(LogKind kind, const Scene *scene, int64_t every);
/* Adds a column for a variable, with its heading. */
void log_layout_add_variable(LogLayout *layout, const Scene *scene, int32_t variable);
void log_layout_free(LogLayout *layout);

/* The column of a log of that kind that has this heading, other than a variable's. */
LogColumn log_column_headed(LogKind kind, const char *heading);
/* Whether any kind of log has it. */
bool log_has_heading(const char *heading);
/* The variable whose column has this heading, or -1. A variable's heading is its name, with "var."
 * in front if a log has a column of that name itself, such as `y`. */
int32_t log_variable_headed(const Scene *scene, const char *heading);

#endif
