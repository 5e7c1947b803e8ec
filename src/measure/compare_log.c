#include "compare_log.h"

#include <stdlib.h>
#include <string.h>

#include "ticklab/text/csv.h"

typedef struct {
    SavedLog *log;
    const Scene *scene;
    Csv csv;
    int lane_column, counter_column, body_column, value_columns[LOG_MAX_VALUES];
} LogReader;

static bool format_has(const LogFormat *format, const char *heading) {
    for (int i = 0; i < format->value_count; i++) {
        if (csv_heading_is(heading, format->values[i])) {
            return true;
        }
    }
    return csv_heading_is(heading, format->counter) || csv_heading_is(heading, "lane") ||
           (format->has_body && csv_heading_is(heading, "body"));
}

static bool is_wanted(const char *heading) {
    LogKind kind = 0;
    while (kind < LOG_KIND_COUNT && !format_has(log_format(kind), heading)) {
        kind++;
    }
    return kind < LOG_KIND_COUNT;
}

/* The first kind that has the most of the file's columns. */
static LogKind kind_of(const Csv *csv) {
    LogKind best = 0;
    int best_count = 0;
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        int count = 0;
        for (int column = 0; column < csv_column_count(csv); column++) {
            count += format_has(log_format(kind), csv_heading(csv, column));
        }
        if (count > best_count) {
            best = kind;
            best_count = count;
        }
    }
    return best;
}

static void warn_of_unknown_columns(const LogReader *reader) {
    const Csv *const csv = &reader->csv;
    const LogFormat *const format = log_format(reader->log->kind);
    const Place place = {.file = reader->log->file, .line = csv->header_line};
    for (int column = 0; column < csv_column_count(csv); column++) {
        Advice advice = {.word = csv_heading(csv, column)};
        if (!*advice.word || format_has(format, advice.word)) {
            continue;
        }
        advice_offer(&advice, format->counter);
        for (int i = 0; i < format->value_count; i++) {
            advice_offer(&advice, format->values[i]);
        }
        diagnostics_warning(csv->diagnostics, place,
                            "a %s has no column '%.60s', so it is not compared%s%s", format->title,
                            advice.word, advice.best ? "; " : "", advice_text(&advice, ""));
    }
}

static void find_columns(LogReader *reader) {
    SavedLog *const log = reader->log;
    Csv *const csv = &reader->csv;
    const LogFormat *const format = log_format(log->kind);
    reader->lane_column = csv_column(csv, "lane");
    reader->counter_column = csv_column(csv, format->counter);
    reader->body_column = format->has_body ? csv_column(csv, "body") : CSV_NO_COLUMN;
    log->has_counter = reader->counter_column != CSV_NO_COLUMN;
    log->has_body = reader->body_column != CSV_NO_COLUMN;
    for (int i = 0; i < format->value_count; i++) {
        const int column = csv_column(csv, format->values[i]);
        /* Whether a frame reached a terminal is up to the link, not to the loop. */
        if (column != CSV_NO_COLUMN && strcmp(format->values[i], "presented") != 0) {
            reader->value_columns[log->compared_count] = column;
            log->compared[log->compared_count++] = i;
        }
    }
}

static bool read_header(LogReader *reader) {
    Csv *const csv = &reader->csv;
    if (csv->failed) {
        return false;
    }
    if (csv->header_line == 0) {
        return csv_error(csv, "there is no header that names a log's columns, such as "
                              "tick,body,x,y or frame,steps,alpha");
    }
    reader->log->kind = kind_of(csv);
    find_columns(reader);
    warn_of_unknown_columns(reader);
    if (reader->log->compared_count == 0) {
        const LogFormat *const format = log_format(reader->log->kind);
        return csv_error(csv, "there is no column to compare, such as a %s's %s or %s",
                         format->title, format->values[1], format->values[2]);
    }
    if (reader->lane_column == CSV_NO_COLUMN && reader->scene->lane_count > 1) {
        return csv_error(csv,
                         "there is no column 'lane', but the run has %d lanes; add it, or run "
                         "one lane with --lane",
                         reader->scene->lane_count);
    }
    return !csv->failed;
}

/* Without the apostrophe that keeps a spreadsheet from running it as a formula. */
static const char *unguarded(const char *cell) {
    return cell + (*cell == '\'');
}

/* A spreadsheet may have taken the apostrophe off, and the spaces around the label. */
static bool is_label(const char *cell, const char *label) {
    label += strspn(label, " ");
    Text trimmed = {0};
    size_t length = strlen(label);
    while (length > 0 && label[length - 1] == ' ') {
        length--;
    }
    text_add_bytes(&trimmed, label, length);
    const bool same = names_compare(cell, trimmed.bytes) == 0;
    text_free(&trimmed);
    return same;
}

static int lane_of_row(LogReader *reader) {
    const Scene *const scene = reader->scene;
    const char *const cell = csv_text(&reader->csv, reader->lane_column);
    if (reader->lane_column == CSV_NO_COLUMN) {
        return 0;
    }
    for (int lane = 0; lane < scene->lane_count; lane++) {
        if (strcmp(unguarded(cell), scene->lanes[lane].label) == 0) {
            return lane;
        }
    }
    for (int lane = 0; lane < scene->lane_count; lane++) {
        const char *const label = scene->lanes[lane].label;
        if (is_label(unguarded(cell), label) || is_label(cell, label)) {
            return lane;
        }
    }
    csv_error(&reader->csv, "lane: the run has no lane labelled '%.60s'", unguarded(cell));
    return 0;
}

static void read_row(LogReader *reader) {
    SavedLog *const log = reader->log;
    Csv *const csv = &reader->csv;
    const int lane = lane_of_row(reader);
    SavedRow row = {.values = log->values.count, .line = csv->row_line};
    if (log->has_counter && !csv->failed) {
        csv_count(csv, reader->counter_column, &row.counter);
    }
    if (log->has_body) {
        const char *const body = unguarded(csv_text(csv, reader->body_column));
        row.body = arena_string(&log->arena, body, strlen(body));
    }
    for (int i = 0; i < log->compared_count && !csv->failed; i++) {
        double value = 0;
        csv_number(csv, reader->value_columns[i], &value);
        ARRAY_PUSH(log->values, value);
    }
    ARRAY_PUSH(log->lanes[lane], row);
}

int saved_row_compare(const SavedRow *a, const SavedRow *b) {
    if (a->counter != b->counter) {
        return ORDER_OF(a->counter, b->counter);
    }
    return a->body && b->body ? names_compare(a->body, b->body) : 0;
}

static int compare_rows(const void *left, const void *right) {
    const SavedRow *const a = left;
    const SavedRow *const b = right;
    const int order = saved_row_compare(a, b);
    return order != 0 ? order : ORDER_OF(a->line, b->line);
}

static void finish_lanes(LogReader *reader) {
    SavedLog *const log = reader->log;
    if (log->values.count == 0) {
        csv_error(&reader->csv, "there are no rows under the header, so nothing to compare");
        return;
    }
    for (int lane = 0; lane < reader->scene->lane_count; lane++) {
        SavedRows *const rows = &log->lanes[lane];
        if (rows->count == 0) {
            diagnostics_warning(reader->csv.diagnostics, (Place){.file = log->file},
                                "there is no row for the lane '%.60s', so it is not compared",
                                reader->scene->lanes[lane].label);
        } else if (log->has_counter) {
            ARRAY_SORT(*rows, compare_rows);
        }
    }
}

bool saved_log_read(SavedLog *log, const Source *source, const Scene *scene,
                    Diagnostics *diagnostics) {
    *log = (SavedLog){0};
    log->file = arena_string(&log->arena, source->name, strlen(source->name));
    LogReader reader = {.log = log, .scene = scene};
    csv_open(&reader.csv, source, is_wanted, diagnostics);
    if (read_header(&reader)) {
        while (csv_next_row(&reader.csv)) {
            read_row(&reader);
        }
    }
    if (!reader.csv.failed) {
        finish_lanes(&reader);
    }
    csv_close(&reader.csv);
    return !reader.csv.failed;
}

void saved_log_free(SavedLog *log) {
    arena_free(&log->arena);
    for (int lane = 0; lane < MAX_LANES; lane++) {
        free(log->lanes[lane].items);
    }
    free(log->values.items);
}

const double *saved_value(const SavedLog *log, const SavedRow *row, const char *name) {
    for (int i = 0; i < log->compared_count; i++) {
        if (strcmp(log_format(log->kind)->values[log->compared[i]], name) == 0) {
            return &log->values.items[row->values + (size_t)i];
        }
    }
    return NULL;
}
