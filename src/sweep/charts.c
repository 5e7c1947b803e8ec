/* Makes charts of a sweep's results. One swept key is the x axis, and there is a line for each lane
 * and each combination of the other keys. */
#include <string.h>

#include "ticklab/sweep/sweep.h"

/* Up to MOST_OWN_TICKS swept values label the x axis themselves. With more, round numbers do. */
enum { MOST_OWN_TICKS = 12, THE_ENERGY = -1, THE_PACE = -2 };
/* Values that span less than this factor never get a logarithmic axis. */
#define LEAST_LOG_SPREAD 8.0

/* One value of the key on the x axis. */
typedef struct {
    double size;  /* in seconds, if it is a duration */
    size_t index; /* among the key's values, as they were typed */
} XValue;

/* The key on the x axis. If its values are not all numbers of one kind, they are evenly spaced. */
typedef struct {
    int key;
    XValue *values; /* sorted by size */
    size_t count;
    bool is_numeric, is_logarithmic;
    const char *unit; /* of the first value that is not 0 */
} XAxis;

static double seconds_in(const char *unit) {
    return duration_unit(unit) > 0 ? real_seconds(duration_unit(unit)) : 1;
}

static int compare_x_values(const void *left, const void *right) {
    const XValue *const a = left;
    const XValue *const b = right;
    return a->size != b->size ? ORDER_OF(a->size, b->size) : ORDER_OF(a->index, b->index);
}

static bool read_size(XAxis *across, const char *text, double *size) {
    Decimal number;
    if (!decimal_scan(&text, &number) || strpbrk(text, "0123456789")) {
        return false;
    }
    *size = number.value * seconds_in(text);
    if (*size == 0) {
        return true;
    }
    across->unit = across->unit ? across->unit : text;
    return text_same_word(text, across->unit) ||
           (duration_unit(text) > 0 && duration_unit(across->unit) > 0);
}

/* Whether the middle value is nearer the middle of a logarithmic axis than of a linear one. */
static bool looks_geometric(const XAxis *across) {
    const double low = across->values[0].size;
    const double high = across->values[across->count - 1].size;
    const double middle =
        (across->values[across->count / 2].size + across->values[(across->count - 1) / 2].size) / 2;
    return low > 0 && high >= LEAST_LOG_SPREAD * low &&
           fabs(log(middle / low) / log(high / low) - 0.5) <
               fabs((middle - low) / (high - low) - 0.5);
}

static XAxis x_axis_for(const Sweep *sweep, int key, Arena *arena) {
    const size_t count = sweep->keys[key].values.count;
    XAxis across = {key, arena_alloc(arena, count, sizeof(XValue)), count, .is_numeric = true};
    for (size_t i = 0; i < count; i++) {
        across.values[i].index = i;
        across.is_numeric =
            across.is_numeric &&
            read_size(&across, sweep->keys[key].values.items[i], &across.values[i].size);
    }
    for (size_t i = 0; i < count && !across.is_numeric; i++) {
        across.values[i].size = (double)i;
    }
    across.unit = across.unit ? across.unit : "";
    qsort(across.values, count, sizeof(XValue), compare_x_values);
    across.is_logarithmic = across.is_numeric && looks_geometric(&across);
    return across;
}

/* The first key that has several numbers, or else the first. */
static XAxis choose_x_axis(const Sweep *sweep, Arena *arena) {
    for (int key = 0; key < sweep->key_count; key++) {
        const XAxis across = x_axis_for(sweep, key, arena);
        if (across.is_numeric && across.count > 1) {
            return across;
        }
    }
    return x_axis_for(sweep, 0, arena);
}

/* The position along the axis, from 0 to 1. */
static double place_of(const XAxis *across, double size) {
    const double low = across->values[0].size;
    const double high = across->values[across->count - 1].size;
    const double place =
        across->is_logarithmic ? log(size / low) / log(high / low) : (size - low) / (high - low);
    return isfinite(place) ? clamp(place, 0, 1) : 0.5;
}

static PlaceAxis place_axis(const Sweep *sweep, const XAxis *across, Arena *arena) {
    const SweptKey *const key = &sweep->keys[across->key];
    double *const places = arena_alloc(arena, across->count, sizeof *places);
    for (size_t i = 0; i < across->count; i++) {
        places[i] = place_of(across, across->values[i].size);
    }
    Text label = {0};
    text_format(&label, "%s%s", key->name, across->is_logarithmic ? ", log scale" : "");
    PlaceAxis axis = {text_keep(arena, &label), places, .count = across->count};
    const double spread = across->values[across->count - 1].size - across->values[0].size;
    if (across->is_numeric && !across->is_logarithmic && across->count > MOST_OWN_TICKS &&
        isnormal(spread)) {
        const double unit = seconds_in(across->unit);
        place_axis_add_round_ticks(
            &axis,
            (Range){across->values[0].size / unit, across->values[across->count - 1].size / unit},
            across->unit, arena);
        return axis;
    }
    for (size_t i = 0; i < across->count; i += 1 + (across->count - 1) / MAX_CHART_TICKS) {
        axis.ticks[axis.tick_count++] =
            (ChartTick){places[i], key->values.items[across->values[i].index]};
    }
    return axis;
}

/* What all charts of a sweep share. */
typedef struct {
    const SweepResults *results;
    XAxis across;
    Arena *arena;
} Plan;

static const char *series_label(const Plan *plan, size_t first_point, int lane) {
    const SweepPoint point = sweep_point(plan->results->sweep, first_point);
    Text label = {0};
    text_add(&label, plan->results->scene->lanes[lane].label);
    for (int key = 0; key < point.sweep->key_count; key++) {
        if (key != plan->across.key) {
            text_format(&label, "%s%s=%s", label.length > 0 ? ", " : "",
                        point.sweep->keys[key].name, point.values[key]);
        }
    }
    return text_keep(plan->arena, &label);
}

static Series series_for(const Plan *plan, size_t first_point, int lane, int readout) {
    const size_t stride = sweep_stride(plan->results->sweep, plan->across.key);
    double *const values = arena_alloc(plan->arena, plan->across.count, sizeof *values);
    for (size_t i = 0; i < plan->across.count; i++) {
        const PointResult *const point =
            &plan->results->points[first_point + plan->across.values[i].index * stride];
        const Summary *const summary = &point->lanes[lane];
        const double value = readout == THE_ENERGY ? summary->numbers[SUMMARY_ENERGY]
                             : readout == THE_PACE ? summary->pace
                                                   : summary->readouts[readout];
        const bool is_valid = point_has_summaries(point) && !summary->blown_up && isfinite(value);
        values[i] = is_valid ? value : (double)NAN;
    }
    return (Series){series_label(plan, first_point, lane), values};
}

/* A note on the points and lines that the chart leaves out, or NULL if there are none. */
static const char *remark_on(const Chart *chart, size_t lines, Arena *arena) {
    size_t gaps = 0;
    for (size_t i = 0; i < (size_t)chart->series_count * chart->across.count; i++) {
        gaps += isnan(chart->series[i / chart->across.count].values[i % chart->across.count]) != 0;
    }
    Text remark = {0};
    if (gaps > 0) {
        text_format(&remark, "%zu blown up or without a value%s", gaps,
                    lines > MAX_SERIES ? "; " : "");
    }
    if (lines > MAX_SERIES) {
        text_format(&remark, "%zu more lines are left out", lines - MAX_SERIES);
    }
    return remark.length > 0 ? text_keep(arena, &remark) : NULL;
}

static void add_all_series(Chart *chart, const Plan *plan, int readout) {
    const Sweep *const sweep = plan->results->sweep;
    const size_t lanes = (size_t)plan->results->scene->lane_count;
    const size_t stride = sweep_stride(sweep, plan->across.key);
    const size_t lines = sweep_point_count(sweep) / plan->across.count * lanes;
    for (size_t line = 0; line < lines && line < MAX_SERIES; line++) {
        const size_t other = line / lanes; /* counts the combinations of the other keys */
        const size_t first_point = other / stride * stride * plan->across.count + other % stride;
        chart->series[chart->series_count++] =
            series_for(plan, first_point, (int)(line % lanes), readout);
    }
    chart->remark = remark_on(chart, lines, plan->arena);
}

/* A scene's true value may not hold once the world itself is changed. */
static bool changes_the_world(const Sweep *sweep) {
    bool changes = false;
    for (const SweptKey *key = sweep->keys; key < sweep->keys + sweep->key_count; key++) {
        changes = changes || !key->is_setting || !(SETTING_BIT(key->setting) & LANE_SETTINGS);
    }
    return changes;
}

static void describe_readout(Chart *chart, const Plan *plan, const Readout *readout) {
    const char *const unit = readout_unit(readout);
    Text text = {0};
    text_format(&text, "%s%s%s", readout->key, *unit ? " in " : "", unit);
    chart->title = text_keep(plan->arena, &text);
    if (readout->has_truth) {
        text_format(&text, "%s %s%s", readout_truth_word(readout),
                    number_rounded(readout->truth, readout->decimals).text,
                    changes_the_world(plan->results->sweep) ? ", of the scene as written" : "");
        chart->truth_label = text_keep(plan->arena, &text);
        chart->truth = readout->truth;
        chart->is_reference = readout->is_reference;
    }
}

Charts sweep_charts(const SweepResults *results) {
    Charts charts = {0};
    charts.items = arena_alloc(&charts.arena, MAX_READOUTS, sizeof(Chart));
    const Plan plan = {results, choose_x_axis(results->sweep, &charts.arena), &charts.arena};
    const bool has_match = sweep_has_match(results);
    const Chart blank = {.title = has_match ? "pace in game seconds for each real second"
                                            : "energy at the end in J",
                         .across = place_axis(results->sweep, &plan.across, &charts.arena)};
    for (int i = 0; i < results->scene->readout_count; i++) {
        if (!readout_is_hash(&results->scene->readouts[i])) {
            Chart *const chart = &charts.items[charts.count++];
            *chart = blank;
            describe_readout(chart, &plan, &results->scene->readouts[i]);
            add_all_series(chart, &plan, i);
        }
    }
    if (charts.count == 0) {
        charts.items[charts.count++] = blank;
        add_all_series(charts.items, &plan, has_match ? THE_PACE : THE_ENERGY);
    }
    return charts;
}
