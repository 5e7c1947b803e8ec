#include "compare_log.h"

#include <stdlib.h>
#include <string.h>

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

static int lane_of_row(const SavedLog *log, Csv *csv) {
    const Scene *const scene = log->scene;
    const char *const cell = csv_text(csv, log->columns.lane);
    if (log->columns.lane == CSV_NO_COLUMN) {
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
    csv_error(csv, "lane: the run has no lane labelled '%.60s'", unguarded(cell));
    return 0;
}

static int64_t counter_of_row(const SavedLog *log, Csv *csv) {
    int64_t counter = 0;
    if (log->columns.counter != CSV_NO_COLUMN && !csv->failed) {
        csv_count(csv, log->columns.counter, &counter);
    }
    return counter;
}

/* All but its body. */
static SavedRow read_row(const SavedLog *log, Csv *csv, int lane) {
    SavedRow saved = {{.lane = lane, .counter = counter_of_row(log, csv)}, .line = csv->row_line};
    for (int i = 0; i < LOG_MAX_VALUES && !csv->failed; i++) {
        if (log->columns.values[i] != CSV_NO_COLUMN) {
            csv_number(csv, log->columns.values[i], &saved.row.values[i]);
        }
    }
    return saved;
}

static void survey_row(SavedLane *lane, const SavedRow *saved) {
    const int64_t counter = saved->row.counter;
    const int64_t highest = lane->last.row.counter;
    lane->row_count++;
    lane->is_streamed = lane->is_streamed && counter >= highest;
    if (counter != highest) {
        lane->stride = (int64_t)common_divisor(int64_min(counter, highest), lane->stride);
    }
    if (counter >= highest) {
        lane->last = *saved;
    }
}

static bool survey(SavedLog *log, Csv *csv) {
    bool has_rows = false;
    while (csv_next_row(csv)) {
        const int lane = lane_of_row(log, csv);
        const SavedRow saved = read_row(log, csv, lane);
        survey_row(&log->lanes[lane], &saved);
        has_rows = true;
    }
    return !csv->failed &&
           (has_rows ||
            csv_error(csv, "there are no rows under the header, so nothing to compare"));
}

static void find_next_row(SavedLog *log, int index) {
    SavedLane *const lane = &log->lanes[index];
    do {
        lane->has_next = csv_next_row(&lane->csv);
    } while (lane->has_next && lane_of_row(log, &lane->csv) != index);
}

bool saved_log_open(SavedLog *log, const Source *source, const Scene *scene,
                    Diagnostics *diagnostics) {
    *log = (SavedLog){.scene = scene};
    for (int i = 0; i < scene->lane_count; i++) {
        log->lanes[i].is_streamed = true;
    }
    Csv csv;
    csv_open(&csv, source, columns_want, diagnostics);
    const bool good = columns_find(&log->columns, &csv, scene->lane_count) && survey(log, &csv);
    csv_close(&csv);
    for (int i = 0; i < scene->lane_count && good; i++) {
        csv_open(&log->lanes[i].csv, source, columns_want, diagnostics);
        find_next_row(log, i);
        saved_log_advance(log, i);
    }
    return good;
}

void saved_log_close(SavedLog *log) {
    for (int i = 0; i < MAX_LANES; i++) {
        csv_close(&log->lanes[i].csv);
        text_free(&log->lanes[i].names);
        free(log->lanes[i].rows.items);
    }
}

static bool belongs_with_rows(const SavedLog *log, SavedLane *lane) {
    return lane->rows.count == 0 || !lane->is_streamed ||
           (log->columns.counter != CSV_NO_COLUMN &&
            counter_of_row(log, &lane->csv) == lane->rows.items[0].row.counter);
}

bool saved_log_advance(SavedLog *log, int index) {
    SavedLane *const lane = &log->lanes[index];
    if (!lane->has_next) {
        return false;
    }
    lane->rows.count = lane->names.length = lane->turn = 0;
    lane->is_sorted = false;
    for (; lane->has_next && belongs_with_rows(log, lane); find_next_row(log, index)) {
        const char *const body = unguarded(csv_text(&lane->csv, log->columns.body));
        text_add_bytes(&lane->names, body, strlen(body) + 1);
        ARRAY_PUSH(lane->rows, read_row(log, &lane->csv, index));
    }
    const char *name = lane->names.bytes;
    for (size_t i = 0; i < lane->rows.count && log->columns.body != CSV_NO_COLUMN; i++) {
        lane->rows.items[i].row.body = name;
        name += strlen(name) + 1;
    }
    return true;
}

/* By counter and then by body, unless either body is NULL. */
static int order_of(const LogRow *row, int64_t counter, const char *body) {
    if (row->counter != counter) {
        return ORDER_OF(row->counter, counter);
    }
    return row->body && body ? names_compare(row->body, body) : 0;
}

static int compare_rows(const void *left, const void *right) {
    const SavedRow *const a = left;
    const SavedRow *const b = right;
    const int order = order_of(&a->row, b->row.counter, b->row.body);
    return order != 0 ? order : ORDER_OF(a->line, b->line);
}

static SavedRow *search(const SavedLane *lane, int64_t counter, const char *body) {
    SavedRow *const rows = lane->rows.items;
    size_t low = 0;
    for (size_t high = lane->rows.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const int order = order_of(&rows[middle].row, counter, body);
        /* Equal rows are matched in turn, so those that are used up come first. */
        if (order < 0 || (order == 0 && body && rows[middle].matched)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < lane->rows.count && order_of(&rows[low].row, counter, body) == 0 ? &rows[low]
                                                                                  : NULL;
}

SavedRow *saved_lane_find(SavedLane *lane, int64_t counter, const char *body) {
    if (!lane->is_sorted && body && lane->turn < lane->rows.count &&
        order_of(&lane->rows.items[lane->turn].row, counter, body) == 0) {
        return &lane->rows.items[lane->turn++];
    }
    if (!lane->is_sorted) {
        ARRAY_SORT(lane->rows, compare_rows);
        lane->is_sorted = true;
    }
    return search(lane, counter, body);
}
