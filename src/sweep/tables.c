/* Writes a sweep's results as CSV and as an aligned table for people. */
#include "ticklab/sweep/sweep.h"
#include "ticklab/text/csv.h"
#include "ticklab/text/decimal.h"
#include "ticklab/text/layout.h"

bool sweep_has_match(const SweepResults *results) {
    bool has = false;
    for (size_t i = 0; i < sweep_point_count(results->sweep) && !has; i++) {
        has = point_has_summaries(&results->points[i]) && results->points[i].lanes[0].has_match;
    }
    return has;
}

/* The results as CSV, with a row for each point and lane. */

static const char *const LAST_COLUMNS[] = {"blown_up", "hash", "status"};

typedef struct {
    Arena arena;
    ARRAY_OF(const char *) names;
} Header;

static bool has_name(const Header *header, const char *name) {
    bool found = false;
    for (size_t i = 0; i < header->names.count; i++) {
        found = found || names_compare(header->names.items[i], name) == 0;
    }
    return found;
}

/* Scripts find columns by name, so a repeated name gets a number, as in "ticks (2)". */
static void add_name(Header *header, const char *wanted) {
    Text name = {0};
    text_add(&name, wanted);
    for (int copy = 2; has_name(header, text_string(&name)); copy++) {
        text_clear(&name);
        text_format(&name, "%s (%d)", wanted, copy);
    }
    ARRAY_PUSH(header->names, text_keep(&header->arena, &name));
}

static void add_header(Text *out, const SweepResults *results) {
    Header header = {0};
    for (int i = 0; i < results->sweep->key_count; i++) {
        add_name(&header, results->sweep->keys[i].name);
    }
    add_name(&header, "lane");
    for (int i = 0; i < results->scene->readout_count; i++) {
        add_name(&header, results->scene->readouts[i].key);
    }
    for (SummaryNumber number = 0; number < SUMMARY_NUMBER_COUNT; number++) {
        add_name(&header, summary_number_name(number));
    }
    for (size_t i = 0; i < COUNT_OF(LAST_COLUMNS); i++) {
        add_name(&header, LAST_COLUMNS[i]);
    }
    for (size_t i = 0; i < header.names.count; i++) {
        csv_add_text(out, header.names.items[i]);
        text_add(out, i + 1 < header.names.count ? "," : "\n");
    }
    arena_free(&header.arena);
    free(header.names.items);
}

/* A negative number must not get the apostrophe that keeps text from being a formula. */
static void add_value(Text *out, const char *value) {
    const char *rest = value;
    Decimal number;
    if (decimal_scan(&rest, &number) && number.den == 1 && *rest == '\0') {
        text_add(out, value);
    } else {
        csv_add_text(out, value);
    }
    text_add(out, ",");
}

static void add_number(Text *out, double value) {
    text_format(out, ",%s", isfinite(value) ? number_exact(value).text : "");
}

static void add_summary_cells(Text *out, const Scene *scene, const Summary *summary) {
    for (int i = 0; i < scene->readout_count; i++) {
        if (readout_is_hash(&scene->readouts[i]) && isfinite(summary->readouts[i])) {
            text_format(out, ",%s", summary->readout_texts[i].text);
        } else {
            add_number(out, summary->readouts[i]);
        }
    }
    for (SummaryNumber number = 0; number < SUMMARY_NUMBER_COUNT; number++) {
        add_number(out, summary->numbers[number]);
    }
    text_format(out, ",%d,%s", summary->blown_up, summary->hash.text);
}

static void add_row(Text *out, const SweepResults *results, size_t index, int lane) {
    const SweepPoint point = sweep_point(results->sweep, index);
    const PointResult *const result = &results->points[index];
    const Scene *const scene = results->scene;
    for (int i = 0; i < results->sweep->key_count; i++) {
        add_value(out, point.values[i]);
    }
    csv_add_text(out, scene->lanes[lane].label);
    if (point_has_summaries(result)) {
        add_summary_cells(out, scene, &result->lanes[lane]);
    } else {
        const int cells =
            scene->readout_count + SUMMARY_NUMBER_COUNT + (int)COUNT_OF(LAST_COLUMNS) - 1;
        for (int i = 0; i < cells; i++) {
            text_add(out, ",");
        }
    }
    text_format(out, ",%d\n", (int)(result->state - POINT_PASSED));
}

void sweep_write_csv(Text *out, const SweepResults *results) {
    add_header(out, results);
    for (size_t i = 0; i < sweep_point_count(results->sweep); i++) {
        for (int lane = 0; lane < results->scene->lane_count; lane++) {
            if (results->points[i].state != POINT_NOT_RUN) {
                add_row(out, results, i, lane);
            }
        }
    }
}

/* The results as a table for people: lane by lane, with a row for each point. */

enum { SHOWN_HASH_DIGITS = 8 };

typedef struct {
    const SweepResults *results;
    Table cells;
    bool has_match, has_failed_check;
} SweepTable;

static void add_heading(SweepTable *table) {
    const Sweep *const sweep = table->results->sweep;
    const Scene *const scene = table->results->scene;
    for (int i = 0; i < sweep->key_count; i++) {
        table_add(&table->cells, "%s", sweep->keys[i].name);
    }
    for (int i = 0; i < scene->readout_count; i++) {
        const char *const unit = readout_unit(&scene->readouts[i]);
        table_add(&table->cells, *unit ? "%s (%s)" : "%s", scene->readouts[i].key, unit);
    }
    if (scene->readout_count == 0) {
        table_add(&table->cells, table->has_match ? "pace" : "energy (J)");
    }
    table_add(&table->cells, "ticks");
    table_add(&table->cells, table->has_match ? "stalls" : "game (s)");
    table_add(&table->cells, table->has_match ? "rollbacks" : "dropped (s)");
    table_add(&table->cells, "hash");
    table_end_row(&table->cells, "");
}

static void add_summary(SweepTable *table, const Summary *summary) {
    const int readout_count = table->results->scene->readout_count;
    const double *const numbers = summary->numbers;
    for (int i = 0; i < readout_count; i++) {
        table_add(&table->cells, "%s", summary->readout_texts[i].text);
    }
    if (readout_count == 0) {
        table_add(
            &table->cells, "%s",
            number_rounded(table->has_match ? summary->pace : numbers[SUMMARY_ENERGY], 3).text);
    }
    table_add(&table->cells, "%.0f", numbers[SUMMARY_TICKS]);
    if (table->has_match) {
        table_add(&table->cells, "%.0f", numbers[SUMMARY_STALLS]);
        table_add(&table->cells, "%.0f", numbers[SUMMARY_ROLLBACKS]);
    } else {
        table_add(&table->cells, "%s", number_rounded(numbers[SUMMARY_GAME_TIME], 3).text);
        table_add(&table->cells, "%s", number_rounded(numbers[SUMMARY_DROPPED], 3).text);
    }
    table_add(&table->cells, "%.*s", SHOWN_HASH_DIGITS, summary->hash.text);
    const bool has_failed = !summary->blown_up && numbers[SUMMARY_FAILED] > 0;
    table->has_failed_check = table->has_failed_check || has_failed;
    table_end_row(&table->cells, summary->blown_up                        ? "blown up"
                                 : isfinite(numbers[SUMMARY_DESYNC_TICK]) ? "desync"
                                 : has_failed                             ? "check failed"
                                                                          : "");
}

static void add_point(SweepTable *table, size_t index, int lane) {
    const SweepPoint point = sweep_point(table->results->sweep, index);
    const PointResult *const result = &table->results->points[index];
    for (int i = 0; i < point.sweep->key_count; i++) {
        table_add(&table->cells, "%s", point.values[i]);
    }
    if (point_has_summaries(result)) {
        add_summary(table, &result->lanes[lane]);
    } else {
        table_end_row(&table->cells, "could not be run to its end");
    }
}

static bool has_truth_of_kind(const Readout *readout, bool is_reference) {
    return readout->has_truth && readout->is_reference == is_reference;
}

/* Adds a row with the readouts' true values, or with their reference values, if any has one. */
static void add_truths(SweepTable *table, bool is_reference) {
    const Scene *const scene = table->results->scene;
    int past = scene->readout_count;
    while (past > 0 && !has_truth_of_kind(&scene->readouts[past - 1], is_reference)) {
        past--;
    }
    if (past == 0) {
        return;
    }
    for (int keys = table->results->sweep->key_count; keys > 0; keys--) {
        table_add(&table->cells, "%s",
                  keys == 1 ? readout_truth_word(&scene->readouts[past - 1]) : "");
    }
    for (const Readout *readout = scene->readouts; readout < scene->readouts + past; readout++) {
        table_add(&table->cells, "%s",
                  has_truth_of_kind(readout, is_reference)
                      ? number_rounded(readout->truth, readout->decimals).text
                      : "");
    }
    table_end_row(&table->cells, "");
}

static void add_lane(SweepTable *table, int lane) {
    const SweepResults *const results = table->results;
    const char *const label = results->scene->lanes[lane].label;
    if (table->cells.out) {
        text_add(table->cells.out, lane > 0 ? "\n" : "");
        text_add_printable(table->cells.out, results->scene->file);
        text_format(table->cells.out, *label ? ", lane \"%s\"\n" : "%s\n", label);
    }
    add_heading(table);
    for (size_t i = 0; i < sweep_point_count(results->sweep); i++) {
        if (results->points[i].state != POINT_NOT_RUN) {
            add_point(table, i, lane);
        }
    }
    add_truths(table, false);
    add_truths(table, true);
}

void sweep_write_table(Text *out, const SweepResults *results) {
    SweepTable table = {.results = results, .has_match = sweep_has_match(results)};
    for (int pass = 0; pass < 2; pass++, table.cells.out = out) {
        for (int lane = 0; lane < results->scene->lane_count; lane++) {
            add_lane(&table, lane);
        }
    }
    if (table.has_failed_check) {
        text_add(out, "\ncheck failed: each expect line is checked at every point, even one that\n"
                      "was written for the scene's own settings. --no-checks ignores them.\n");
    }
    table_free(&table.cells);
}
