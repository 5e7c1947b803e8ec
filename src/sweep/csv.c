/* The results as CSV, with a row for each point and lane. */
#include "ticklab/text/csv.h"
#include "ticklab/sweep/sweep.h"
#include "ticklab/text/decimal.h"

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

/* Columns are read by name, so one that comes again gets a number. */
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

static void add_summary(Text *out, const Scene *scene, const Summary *summary) {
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
        add_summary(out, scene, &result->lanes[lane]);
    } else {
        const int cells =
            scene->readout_count + SUMMARY_NUMBER_COUNT + (int)COUNT_OF(LAST_COLUMNS) - 1;
        for (int i = 0; i < cells; i++) {
            text_add(out, ",");
        }
    }
    text_format(out, ",%d\n", (int)(result->state - POINT_HELD));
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
