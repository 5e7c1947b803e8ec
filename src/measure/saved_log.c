/* Reads a saved log: works out what its columns are, checks its rows, and gives them out as the
 * comparison asks for them. */
#include <stdlib.h>
#include <string.h>

#include "saved_log.h"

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

/* Finds a column, and remembers the first one that the file lacks. */
static int find_needed(Columns *columns, Csv *csv, const char *name) {
    const int column = csv_column(csv, name);
    columns->lacking = column == CSV_NO_COLUMN && !columns->lacking ? name : columns->lacking;
    return column;
}

static void find_standard_columns(Columns *columns, Csv *csv) {
    const LogFormat *const format = log_format(columns->kind);
    for (int turn = 1; turn <= LOG_MAX_VALUES; turn++) {
        /* The time, at index 0, comes last, so that a message suggests other columns first. */
        const int i = turn % LOG_MAX_VALUES;
        /* `presented` is not compared, since it depends on the connection to the terminal. */
        const bool counts = i < format->value_count && strcmp(format->values[i], "presented") != 0;
        columns->values[i] = counts ? find_needed(columns, csv, format->values[i]) : CSV_NO_COLUMN;
    }
    columns->lane = csv_column(csv, "lane");
    columns->counter = find_needed(columns, csv, format->counter);
    columns->body = format->has_body ? find_needed(columns, csv, "body") : CSV_NO_COLUMN;
}

static void find_other_columns(Columns *columns, Csv *csv, const Scene *scene) {
    const size_t count = columns->kind == LOG_TRACE ? scene->logic.variables.count : 0;
    bool *const is_there = memory_alloc(count, sizeof *is_there);
    for (int column = 0; column < csv_column_count(csv); column++) {
        const char *const heading = csv_heading(csv, column);
        const int32_t variable = count > 0 ? log_variable_headed(scene, heading) : -1;
        const LogColumn meaning = variable >= 0 ? (LogColumn){COLUMN_VARIABLE, variable}
                                                : log_column_headed(columns->kind, heading);
        ARRAY_PUSH(columns->meanings, meaning);
        if (variable >= 0) {
            ARRAY_PUSH(columns->variables, (VariableColumn){column, variable});
            is_there[variable] = true;
        } else if (meaning.role == COLUMN_OTHER) {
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

/* An unknown column is ignored only if the file has all of the log's own. Otherwise it may be a
 * misspelling of a missing one, and this reports it. */
static void check_unknown_column(const Columns *columns, Csv *csv, int column) {
    if (!columns->lacking) {
        return;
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
}

/* Reports and returns false if the file has nothing that could be compared. */
static bool find_columns(Columns *columns, Csv *csv, const Scene *scene) {
    if (csv->header_line == 0) {
        return !csv->failed && csv_error(csv, "there is no header that names a log's columns, such "
                                              "as tick,body,x,y or frame,steps,alpha");
    }
    columns->kind = kind_of(csv);
    find_standard_columns(columns, csv);
    find_other_columns(columns, csv, scene);
    const LogFormat *const format = log_format(columns->kind);
    if (!csv->failed && !has_any_value(columns) && columns->unknown.count > 0) {
        check_unknown_column(columns, csv, columns->unknown.items[0]);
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

/* Without the apostrophe that keeps a spreadsheet from running it as a formula. */
static const char *without_apostrophe(const char *cell) {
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
        if (strcmp(without_apostrophe(cell), scene->lanes[lane].label) == 0) {
            return lane;
        }
    }
    for (int lane = 0; lane < scene->lane_count; lane++) {
        const char *const label = scene->lanes[lane].label;
        if (is_label(without_apostrophe(cell), label) || is_label(cell, label)) {
            return lane;
        }
    }
    csv_error(csv, "lane: the run has no lane labelled '%.60s'", without_apostrophe(cell));
    return 0;
}

static int64_t counter_of_row(const SavedLog *log, Csv *csv) {
    int64_t counter = 0;
    if (log->columns.counter != CSV_NO_COLUMN && !csv->failed) {
        csv_count(csv, log->columns.counter, &counter);
    }
    return counter;
}

/* Only a row without a body may leave a body's values empty. */
static bool has_value(const Columns *columns, const Csv *csv, int column) {
    return column != CSV_NO_COLUMN && (columns->variables.count == 0 ||
                                       *csv_text(csv, columns->body) || *csv_text(csv, column));
}

/* Reports the first cell of the present row that should hold a number and does not. */
static void check_row(const Columns *columns, Csv *csv) {
    for (int i = 0; i < LOG_MAX_VALUES && !csv->failed; i++) {
        if (has_value(columns, csv, columns->values[i])) {
            csv_check_number(csv, columns->values[i]);
        }
    }
    for (size_t i = 0; i < columns->variables.count && !csv->failed; i++) {
        csv_check_number(csv, columns->variables.items[i].column);
    }
}

/* Reads all of the present row except its body's name. */
static SavedRow read_row(SavedLog *log, Csv *csv, int index) {
    const Columns *const columns = &log->columns;
    SavedLane *const lane = &log->lanes[index];
    SavedRow saved = {{.lane = index, .counter = counter_of_row(log, csv)},
                      lane->variables.count,
                      .line = csv->row_line};
    for (int i = 0; i < LOG_MAX_VALUES && !csv->failed; i++) {
        saved.row.values[i] = (double)NAN;
        if (has_value(columns, csv, columns->values[i])) {
            csv_number(csv, columns->values[i], &saved.row.values[i]);
        }
    }
    for (size_t i = 0; i < columns->variables.count; i++) {
        double value = 0;
        if (!csv->failed) {
            csv_number(csv, columns->variables.items[i].column, &value);
        }
        ARRAY_PUSH(lane->variables, value);
    }
    return saved;
}

/* Notes decimal commas, for writing the file again, and anything in an unknown column. */
static void scan_format(SavedLog *log, Csv *csv) {
    for (int i = 0; i < LOG_MAX_VALUES && csv->separator != ','; i++) {
        log->has_decimal_commas |= strchr(csv_text(csv, log->columns.values[i]), ',') != NULL;
    }
    for (size_t i = 0; i < log->columns.unknown.count && !csv->failed; i++) {
        const int column = log->columns.unknown.items[i];
        if (log->ignored_column == CSV_NO_COLUMN && *csv_text(csv, column)) {
            log->ignored_column = column;
            check_unknown_column(&log->columns, csv, column);
        }
    }
}

static void scan_row(SavedLane *lane, int64_t counter) {
    const int64_t highest = lane->last.row.counter;
    lane->row_count++;
    lane->is_streamed = lane->is_streamed && counter >= highest;
    if (counter != highest) {
        lane->stride = (int64_t)common_divisor(int64_min(counter, highest), lane->stride);
    }
}

/* The first reading of the whole file. It converts the numbers only of each lane's last row. */
static bool scan_file(SavedLog *log, Csv *csv) {
    LinePosition last_rows[MAX_LANES] = {0};
    bool has_rows = false;
    for (LinePosition before = csv->lines.next; csv_next_row(csv); before = csv->lines.next) {
        const int index = lane_of_row(log, csv);
        const int64_t counter = counter_of_row(log, csv);
        SavedLane *const lane = &log->lanes[index];
        check_row(&log->columns, csv);
        scan_row(lane, counter);
        scan_format(log, csv);
        if (counter >= lane->last.row.counter) {
            lane->last.row.counter = counter;
            last_rows[index] = before;
        }
        has_rows = true;
    }
    log->comment_line = csv->comment_line;
    for (int index = 0; index < MAX_LANES; index++) {
        csv->lines.next = last_rows[index];
        if (log->lanes[index].row_count > 0 && csv_next_row(csv)) {
            log->lanes[index].last = read_row(log, csv, index);
            log->lanes[index].variables.count = 0;
        }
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
    *log = (SavedLog){.scene = scene, .ignored_column = CSV_NO_COLUMN};
    for (int i = 0; i < scene->lane_count; i++) {
        log->lanes[i].is_streamed = true;
    }
    Csv csv;
    csv_open(&csv, source, (CsvWanted){log_has_heading, NULL}, diagnostics);
    const bool good = find_columns(&log->columns, &csv, scene) && scan_file(log, &csv);
    csv_close(&csv);
    for (int i = 0; i < scene->lane_count && good; i++) {
        csv_open(&log->lanes[i].csv, source, (CsvWanted){log_has_heading, NULL}, diagnostics);
        find_next_row(log, i);
        saved_log_advance(log, i);
    }
    return good;
}

void saved_log_close(SavedLog *log) {
    for (int i = 0; i < MAX_LANES; i++) {
        csv_close(&log->lanes[i].csv);
        text_free(&log->lanes[i].names);
        FREE_ALL(log->lanes[i].rows.items, log->lanes[i].variables.items);
    }
    FREE_ALL(log->columns.meanings.items, log->columns.variables.items, log->columns.unknown.items,
             log->columns.missing_variables.items);
}

bool saved_log_layout(const SavedLog *log, LogLayout *layout) {
    const Csv *const csv = &log->lanes[0].csv;
    *layout = (LogLayout){.kind = log->columns.kind,
                          .line_ending = "\n",
                          .separator = csv->separator,
                          .decimal_mark = log->has_decimal_commas ? ',' : '.'};
    ARRAY_ASSIGN(layout->columns, log->columns.meanings.items, log->columns.meanings.count);
    Lines lines = lines_open(csv->lines.source);
    Text line = {0};
    lines.longest = csv->lines.longest;
    text_add(&layout->header, lines.next.offset > 0 ? "\xef\xbb\xbf" : ""); /* a byte order mark */
    while (lines.next.number < csv->header_line && lines_next(&lines, &line) == LINE_READ) {
        layout->line_ending = lines.ending;
        text_format(&layout->header, "%s%s", text_string(&line),
                    lines.next.number < csv->header_line ? lines.ending : "");
    }
    text_free(&line);
    lines_close(&lines);
    for (size_t i = 0; i < log->columns.missing_variables.count; i++) {
        log_layout_add_variable(layout, log->scene, log->columns.missing_variables.items[i]);
    }
    if (log->comment_line != 0) {
        return diagnostics_error(
            csv->diagnostics, (Place){csv->lines.source.name, .line = log->comment_line},
            "--update would lose this comment; move it above the header first");
    }
    return log->ignored_column == CSV_NO_COLUMN ||
           diagnostics_error(csv->diagnostics,
                             (Place){csv->lines.source.name, .line = csv->header_line},
                             "--update would lose what is in the column '%.60s', which is none of "
                             "the run's; take it out first",
                             csv_heading(csv, log->ignored_column));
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
    lane->rows.count = lane->variables.count = lane->names.length = lane->turn = 0;
    lane->is_sorted = false;
    for (; lane->has_next && belongs_with_rows(log, lane); find_next_row(log, index)) {
        const char *const body = without_apostrophe(csv_text(&lane->csv, log->columns.body));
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

/* Orders by counter, and then by body unless either body is NULL. */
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
