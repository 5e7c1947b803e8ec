#include "compare_columns.h"

#include <stdlib.h>
#include <string.h>

/* The first kind that has the most of the file's columns. */
static LogKind kind_of(const Csv *csv) {
    LogKind best = 0;
    int best_count = 0;
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        int count = 0;
        for (int column = 0; column < csv_column_count(csv); column++) {
            count += log_column_headed(kind, csv_heading(csv, column)).role != COLUMN_OTHER;
        }
        if (count > best_count) {
            best = kind;
            best_count = count;
        }
    }
    return best;
}

static int find_needed(Columns *columns, Csv *csv, const char *name) {
    const int column = csv_column(csv, name);
    columns->lacking = column == CSV_NO_COLUMN && !columns->lacking ? name : columns->lacking;
    return column;
}

static void locate_own(Columns *columns, Csv *csv) {
    const LogFormat *const format = log_format(columns->kind);
    for (int turn = 1; turn <= LOG_MAX_VALUES; turn++) {
        const int i = turn % LOG_MAX_VALUES; /* The time is the least likely to be missed. */
        /* Whether a frame reached a terminal is up to the link, not to the loop. */
        const bool counts = i < format->value_count && strcmp(format->values[i], "presented") != 0;
        columns->values[i] = counts ? find_needed(columns, csv, format->values[i]) : CSV_NO_COLUMN;
    }
    columns->lane = csv_column(csv, "lane");
    columns->counter = find_needed(columns, csv, format->counter);
    columns->body = format->has_body ? find_needed(columns, csv, "body") : CSV_NO_COLUMN;
}

static void locate_others(Columns *columns, Csv *csv, const Scene *scene) {
    const size_t count = columns->kind == LOG_TRACE ? scene->logic.variables.count : 0;
    bool *const is_there = memory_alloc(count, sizeof *is_there);
    for (int column = 0; column < csv_column_count(csv); column++) {
        const char *const heading = csv_heading(csv, column);
        const int32_t variable = count > 0 ? log_variable_headed(scene, heading) : -1;
        if (variable >= 0) {
            ARRAY_PUSH(columns->variables, (VariableColumn){column, variable});
            is_there[variable] = true;
        } else if (log_column_headed(columns->kind, heading).role == COLUMN_OTHER) {
            ARRAY_PUSH(columns->unknown, column);
        }
    }
    for (size_t i = 0; i < count && !columns->lacking; i++) {
        if (!is_there[i]) {
            ARRAY_PUSH(columns->missing_variables, (int32_t)i);
        }
    }
    if (columns->missing_variables.count > 0) {
        columns->lacking = scene_variable_name(scene, (size_t)columns->missing_variables.items[0]);
    }
    free(is_there);
}

static bool has_any_value(const Columns *columns) {
    bool has = columns->variables.count > 0;
    for (int i = 0; i < LOG_MAX_VALUES; i++) {
        has = has || columns->values[i] != CSV_NO_COLUMN;
    }
    return has;
}

bool columns_find(Columns *columns, Csv *csv, const Scene *scene) {
    if (csv->header_line == 0) {
        return !csv->failed && csv_error(csv, "there is no header that names a log's columns, such "
                                              "as tick,body,x,y or frame,steps,alpha");
    }
    columns->kind = kind_of(csv);
    locate_own(columns, csv);
    locate_others(columns, csv, scene);
    const LogFormat *const format = log_format(columns->kind);
    if (!csv->failed && !has_any_value(columns) && columns->unknown.count > 0) {
        columns_may_ignore(columns, csv, columns->unknown.items[0]);
    }
    if (!csv->failed && !has_any_value(columns)) {
        csv_error(csv, "there is no column to compare, such as a %s's %s or %s", format->title,
                  format->values[1], format->values[2]);
    }
    if (!csv->failed && columns->lane == CSV_NO_COLUMN && scene->lane_count > 1) {
        csv_error(csv,
                  "there is no column 'lane', but the run has %d lanes; add it, or run one lane "
                  "with --lane",
                  scene->lane_count);
    }
    return !csv->failed;
}

void columns_free(Columns *columns) {
    FREE_ALL(columns->variables.items, columns->unknown.items, columns->missing_variables.items);
}

int columns_filled_unknown(const Columns *columns, const Csv *csv) {
    for (size_t i = 0; i < columns->unknown.count; i++) {
        if (*csv_text(csv, columns->unknown.items[i])) {
            return columns->unknown.items[i];
        }
    }
    return CSV_NO_COLUMN;
}

bool columns_may_ignore(const Columns *columns, Csv *csv, int column) {
    if (!columns->lacking) {
        return true;
    }
    const char *const heading = csv_heading(csv, column);
    const char *const title = log_format(columns->kind)->title;
    Text problem = {0};
    if (*heading) {
        text_format(&problem, "a %s has no column '%.60s'", title, heading);
    } else {
        text_format(&problem, "column %d has values but no heading", column + 1);
    }
    csv->row_line = csv->header_line;
    csv_error(csv,
              "%s, so it cannot be compared; name it after one that the file lacks, such as '%s', "
              "or take it out",
              text_string(&problem), columns->lacking);
    text_free(&problem);
    return false;
}

LogLayout columns_layout(const Columns *columns, const Csv *csv) {
    LogLayout layout = {.kind = columns->kind,
                        .line_ending = "\n",
                        .separator = csv->separator,
                        .decimal_mark = '.',
                        .every = 1};
    size_t next = 0; /* the variables are listed in the order of their columns */
    for (int column = 0; column < csv_column_count(csv); column++) {
        LogColumn meaning = log_column_headed(columns->kind, csv_heading(csv, column));
        if (next < columns->variables.count && columns->variables.items[next].column == column) {
            meaning = (LogColumn){COLUMN_VARIABLE, columns->variables.items[next++].variable};
        }
        ARRAY_PUSH(layout.columns, meaning);
    }
    return layout;
}
