/* The columns of each kind of log, and their headings. */
#include "ticklab/measure/row.h"

#include <stdlib.h>

#include "ticklab/text/csv.h"

const LogFormat *log_format(LogKind kind) {
    static const LogFormat formats[LOG_KIND_COUNT] = {
        [LOG_TRACE] = {"trace", "tick", true, 7, {"time", "x", "y", "vx", "vy", "angle", "spin"}},
        [LOG_FRAMES] = {"frame log",
                        "frame",
                        false,
                        8,
                        {"real", "delta", "steps", "tick", "alpha", "dropped", "presented",
                         "shown"}},
        [LOG_DRAWN] =
            {"draw log", "frame", true, 6, {"real", "x", "y", "angle", "camera_x", "camera_y"}},
    };
    return &formats[kind];
}

LogColumn log_column_headed(LogKind kind, const char *heading) {
    const LogFormat *const format = log_format(kind);
    for (int32_t i = 0; i < format->value_count; i++) {
        if (csv_heading_is(heading, format->values[i])) {
            return (LogColumn){COLUMN_VALUE, i};
        }
    }
    return (LogColumn){csv_heading_is(heading, format->counter)              ? COLUMN_COUNTER
                       : csv_heading_is(heading, "lane")                     ? COLUMN_LANE
                       : format->has_body && csv_heading_is(heading, "body") ? COLUMN_BODY
                                                                             : COLUMN_OTHER,
                       0};
}

bool log_has_heading(const char *heading) {
    LogKind kind = 0;
    while (kind < LOG_KIND_COUNT && log_column_headed(kind, heading).role == COLUMN_OTHER) {
        kind++;
    }
    return kind < LOG_KIND_COUNT;
}

int32_t log_variable_headed(const Scene *scene, const char *heading) {
    const char *const name = text_after_prefix(heading, VARIABLE_PREFIX);
    const bool is_logs_own = name == heading && log_has_heading(heading);
    return scene->logic.variables.count == 0 || is_logs_own ? -1 : scene_find_variable(scene, name);
}

static void add_column(LogLayout *layout, LogColumn column, const char *heading) {
    text_add_bytes(&layout->header, &layout->separator, layout->columns.count > 0);
    text_add(&layout->header, heading);
    ARRAY_PUSH(layout->columns, column);
}

void log_layout_add_variable(LogLayout *layout, const Scene *scene, int32_t variable) {
    const char *const name = scene_variable_name(scene, (size_t)variable);
    add_column(layout, (LogColumn){COLUMN_VARIABLE, variable},
               log_has_heading(name) ? VARIABLE_PREFIX : "");
    text_add(&layout->header, name);
}

LogLayout log_layout(LogKind kind, const Scene *scene, int64_t every) {
    const LogFormat *const format = log_format(kind);
    LogLayout layout = {
        .kind = kind, .line_ending = "\n", .separator = ',', .decimal_mark = '.', .every = every};
    if (scene->lane_count > 1) {
        add_column(&layout, (LogColumn){COLUMN_LANE, 0}, "lane");
    }
    add_column(&layout, (LogColumn){COLUMN_COUNTER, 0}, format->counter);
    for (int32_t i = 0; i < format->value_count; i++) {
        add_column(&layout, (LogColumn){COLUMN_VALUE, i}, format->values[i]);
        if (i == 0 && format->has_body) {
            add_column(&layout, (LogColumn){COLUMN_BODY, 0}, "body");
        }
    }
    for (size_t i = 0; kind == LOG_TRACE && i < scene->logic.variables.count; i++) {
        log_layout_add_variable(&layout, scene, (int32_t)i);
    }
    return layout;
}

void log_layout_free(LogLayout *layout) {
    free(layout->columns.items);
    text_free(&layout->header);
}
