/* One row of a trace, a frame log or a draw log: what is written to CSV and what is compared. */
#ifndef TICKLAB_MEASURE_ROW_H
#define TICKLAB_MEASURE_ROW_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { LOG_TRACE, LOG_FRAMES, LOG_DRAWN, LOG_KIND_COUNT } LogKind;

enum { LOG_MAX_VALUES = 8 };

/* The columns are: `lane` if there are several, `counter`, the first value, `body` if `has_body`,
 * and the other values. */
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
    const char *body; /* NULL in a frame log */
    double values[LOG_MAX_VALUES];
} LogRow;

#endif
