/* Writes the verdicts on a game's values: as a table, in words, as JSON and as charts. */
#include "ticklab/game/game.h"
#include "ticklab/text/json.h"
#include "ticklab/text/layout.h"

enum { CHART_POINTS = 1201 };
/* On a chart, runs are visibly apart if they differ by this share of the value's range. */
#define VISIBLE_SPREAD 0.02
/* A chart shows at least this many seconds before and after that. */
#define LEAST_MARGIN 0.3

static const char *const VERDICTS[] = {
    [VALUE_SAME] = "same", [VALUE_DEPENDS] = "depends", [VALUE_UNREPEATABLE] = "unrepeatable"};

static NumberText short_number(double number) {
    NumberText text = {"none"};
    if (isfinite(number)) {
        snprintf(text.text, sizeof text.text, "%.6g", number + 0.0);
    }
    return text;
}

static double number_at(const Play *play, const double *numbers, double time) {
    return numbers[play_frame_at(play, time)];
}

static double last_number(const Play *play, const double *numbers) {
    size_t frame = play->script.count - 1;
    while (frame > 0 && isnan(numbers[frame])) {
        frame--;
    }
    return numbers[frame];
}

/* How far apart the runs are, at one frame of the reference. */
static double spread_at(const Plays *plays, const GameValue *value, size_t frame) {
    Range range = {value->repeated[frame], value->repeated[frame]};
    for (size_t i = 0; i < plays->count; i++) {
        const double number =
            number_at(&plays->machines[i], value->numbers[i], play_time(plays->repeat, frame));
        range = range_widened(range, number);
    }
    return range.high - range.low;
}

/* The second at which the runs are furthest apart. */
static double widest_moment(const Plays *plays, const GameValue *value) {
    double moment = value->first;
    double widest = 0;
    for (size_t frame = 0; frame < plays->repeat->script.count; frame++) {
        const double spread = spread_at(plays, value, frame);
        if (play_time(plays->repeat, frame) >= value->first && spread > widest) {
            widest = spread;
            moment = play_time(plays->repeat, frame);
        }
    }
    return moment;
}

static void add_heading(Table *table, const Plays *plays) {
    table_add_left(table, "value");
    table_add_left(table, "verdict");
    table_add(table, "first differs");
    table_add(table, "largest at");
    for (size_t i = 0; i < plays->count; i++) {
        table_add(table, "%s", plays->machines[i].label);
    }
    table_end_row(table, "");
}

static void add_row(Table *table, const Plays *plays, const GameValue *value) {
    table_add_left(table, value->name);
    table_add_left(table, VERDICTS[value->verdict]);
    const bool is_same = value->verdict == VALUE_SAME;
    const double moment = is_same ? 0 : widest_moment(plays, value);
    table_add(table, is_same ? "-" : "%.2f s", value->first);
    table_add(table, is_same ? "end" : "%.2f s", moment);
    for (size_t i = 0; i < plays->count; i++) {
        const Play *const play = &plays->machines[i];
        table_add(table, "%s",
                  short_number(is_same ? last_number(play, value->numbers[i])
                                       : number_at(play, value->numbers[i], moment))
                      .text);
    }
    table_end_row(table, game_value_is_constant(value) ? "constant" : "");
}

void game_write_table(Text *out, const Judgement *judgement) {
    Table table = {0};
    for (int pass = 0; pass < 2; pass++, table.out = out) {
        add_heading(&table, &judgement->plays);
        for (size_t i = 0; i < judgement->values.count; i++) {
            add_row(&table, &judgement->plays, &judgement->values.items[i]);
        }
    }
    table_free(&table);
}

/* Writes the text as a paragraph, and empties it. */
static void add_detail(Text *out, const char *label, Text *text) {
    layout_add_paragraph(out, "", label, text_string(text));
    text_free(text);
}

static void explain_unrepeatable(Text *out, const Plays *plays, const GameValue *value) {
    Text text = {0};
    text_format(out, "%s is unrepeatable: two runs at %d fps differ\n", value->name, REFERENCE_FPS);
    text_format(
        &text, "at %.3f s it is %s in one run, and %s in the other", value->first,
        short_number(number_at(plays->repeat, value->numbers[plays->reference], value->first)).text,
        short_number(number_at(plays->repeat, value->repeated, value->first)).text);
    add_detail(out, "differs", &text);
    layout_add_paragraph(out, "", "look for",
                         "random numbers without a fixed seed, the real clock, threads, or a file "
                         "that an earlier run wrote");
}

void game_write_details(Text *out, const Judgement *judgement, const GameValue *value) {
    const Plays *const plays = &judgement->plays;
    if (value->verdict == VALUE_UNREPEATABLE) {
        explain_unrepeatable(out, plays, value);
        return;
    }
    Text numbers = {0};
    Text ranges = {0};
    text_format(out, "%s depends on the frame rate\n", value->name);
    text_format(&numbers, "at %.3f s, when it is ", value->first);
    for (size_t i = 0; i < plays->count; i++) {
        const Play *const play = &plays->machines[i];
        const Range range = curve_range(play, value->numbers[i]);
        const char *const comma = i > 0 ? ", " : "";
        text_format(&numbers, "%s%s at %s", comma,
                    short_number(number_at(play, value->numbers[i], value->first)).text,
                    play->label);
        text_format(&ranges, range.low < range.high ? "%s%s to %s" : "%s%s", comma,
                    short_number(range.low).text, short_number(range.high).text);
        text_format(&ranges, " at %s", play->label);
    }
    add_detail(out, "differs", &numbers);
    add_detail(out, "range", &ranges);
    const Diagnosis *const diagnosis = value->diagnosis;
    if (diagnosis) {
        layout_add_paragraph(out, "", "pattern", diagnosis->pattern);
        layout_add_paragraph(out, "", "look for", diagnosis->cause);
        layout_add_paragraph(out, "", "fix", diagnosis->fix);
        layout_add_label(out, "", "lesson");
        text_format(out, "ticklab %s\n", diagnosis->lesson);
    } else {
        layout_add_paragraph(
            out, "", "look for",
            "no pattern is clear. Common causes are a position or dt that is rounded in each "
            "frame, an accumulator that is cleared, a lerp without dt, and a press that no step or "
            "two steps see; ticklab-lessons(7) lists more by their symptoms");
    }
}

void game_write_json(Text *out, const Judgement *judgement, const GameValue *value) {
    const Plays *const plays = &judgement->plays;
    text_add(out, "{");
    json_add_string(out, "value", value->name);
    json_add_string(out, "verdict", VERDICTS[value->verdict]);
    json_add_number(out, "first", value->first);
    json_add_string(out, "mistake", value->diagnosis ? value->diagnosis->name : NULL);
    json_add_string(out, "lesson", value->diagnosis ? value->diagnosis->lesson : NULL);
    text_add(out, "\"machines\":[");
    for (size_t i = 0; i < plays->count; i++) {
        const Play *const play = &plays->machines[i];
        const Range range = curve_range(play, value->numbers[i]);
        text_add(out, i > 0 ? ",{" : "{");
        json_add_string(out, "machine", play->label);
        json_add_number(out, "at_first",
                        isnan(value->first) ? value->first
                                            : number_at(play, value->numbers[i], value->first));
        json_add_number(out, "last", last_number(play, value->numbers[i]));
        json_add_number(out, "min", range.low);
        json_add_number(out, "max", range.high);
        json_end_object(out);
    }
    text_add(out, "]}\n");
}

/* Charts. */

/* The seconds that a chart shows. One jump in a long run would be too narrow to read, so this is
 * the time in which the runs are visibly apart, and half as much on each side. */
static Range chart_window(const Plays *plays, const GameValue *value) {
    const size_t last = plays->repeat->script.count - 1;
    const double length = play_time(plays->repeat, last);
    if (value->verdict == VALUE_SAME) {
        return (Range){0, length};
    }
    size_t end = last;
    while (end > 0 && !(spread_at(plays, value, end) >
                        VISIBLE_SPREAD * (value->range.high - value->range.low))) {
        end--;
    }
    const double until = fmax(value->first, play_time(plays->repeat, end));
    const double margin = fmax(LEAST_MARGIN, (until - value->first) / 2);
    return (Range){fmax(0, value->first - margin), fmin(length, until + margin)};
}

static PlaceAxis time_axis(Range window, Arena *arena) {
    double *const places = arena_alloc(arena, CHART_POINTS, sizeof *places);
    for (int i = 0; i < CHART_POINTS; i++) {
        places[i] = (double)i / (CHART_POINTS - 1);
    }
    PlaceAxis axis = {"real time in s", places, .count = CHART_POINTS};
    place_axis_add_round_ticks(&axis, window, "", arena);
    return axis;
}

/* The curve at the chart's points, with straight lines between its frames. */
static void add_series(Chart *chart, Range window, const Play *play, const double *numbers,
                       Arena *arena) {
    double *const values = arena_alloc(arena, CHART_POINTS, sizeof *values);
    for (int i = 0; i < CHART_POINTS; i++) {
        const double time = window.low + chart->across.places[i] * (window.high - window.low);
        const size_t frame = play_frame_at(play, time);
        values[i] = numbers[frame];
        if (frame + 1 < play->script.count && !isnan(numbers[frame + 1])) {
            const double share =
                (time - play_time(play, frame)) / play_frame_length(play, frame + 1);
            values[i] += share * numbers[frame + 1] - share * numbers[frame];
        }
    }
    chart->series[chart->series_count++] = (Series){play->label, values};
}

/* With too many machines, it keeps the reference and the one that differs first. */
static void add_all_series(Chart *chart, const Plays *plays, const GameValue *value, Arena *arena) {
    const Range window = chart_window(plays, value);
    chart->across = time_axis(window, arena);
    int room = MAX_SERIES - 2;
    for (size_t i = 0; i < plays->count; i++) {
        const bool is_needed = i == plays->reference || i == value->parted;
        if (is_needed || (value->verdict != VALUE_UNREPEATABLE && room-- > 0)) {
            add_series(chart, window, &plays->machines[i], value->numbers[i], arena);
        }
    }
    if (value->verdict == VALUE_UNREPEATABLE) {
        add_series(chart, window, plays->repeat, value->repeated, arena);
    } else if (room < 0) {
        chart->remark = "other machines are left out";
    }
}

Charts game_charts(const Judgement *judgement, int most) {
    const GameValue *const values = judgement->values.items;
    const GameValue *const end = values + judgement->values.count;
    bool any_differs = false;
    bool any_changes = false;
    for (const GameValue *value = values; value < end; value++) {
        any_differs = any_differs || value->verdict != VALUE_SAME;
        any_changes = any_changes || !game_value_is_constant(value);
    }
    Charts charts = {0};
    charts.items = arena_alloc(&charts.arena, (size_t)most, sizeof(Chart));
    for (const GameValue *value = values; value < end && charts.count < most; value++) {
        if (any_differs ? value->verdict != VALUE_SAME
                        : !any_changes || !game_value_is_constant(value)) {
            Text title = {0};
            text_format(&title, "%s: %s", value->name, VERDICTS[value->verdict]);
            Chart *const chart = &charts.items[charts.count++];
            *chart = (Chart){text_keep(&charts.arena, &title), .is_linear = true};
            add_all_series(chart, &judgement->plays, value, &charts.arena);
        }
    }
    return charts;
}
