/* Writes charts as SVG, with real lines instead of character cells. */
#include <inttypes.h>

#include "ticklab/text/xml.h"
#include "tiles.h"

enum { LEFT = 9, RIGHT = 3, TITLE_HEIGHT = 4, AXIS_HEIGHT = 6, AXIS_ROWS = 15, KEY_WIDTH = 5 };
enum { LEAST_COLS = 60, LEAST_ROWS = 12, MOST_MARKED_POINTS = 40 };

/* One chart that is being written. Its curves go between LEFT and these three edges. */
typedef struct {
    Text *out;
    const Chart *chart;
    Theme theme;
    ValueAxis values;
    double top, bottom, right;
} Sheet;

static uint32_t color_of(const Sheet *sheet, Color color, Shade shade) {
    const bool is_kept = sheet->theme.has_color || color == COLOR_HUE_GREY;
    return theme_color(sheet->theme, palette_number(tint_of(is_kept ? color : COLOR_HUE_INK, shade),
                                                    theme_background(sheet->theme)));
}

static void add_label(const Sheet *sheet, Vec2 at, const char *attributes, const char *text) {
    text_format(sheet->out, "<text x=\"%.2f\" y=\"%.2f\" fill=\"#%06" PRIx32 "\"%s>", at.x,
                at.y + 0.55, color_of(sheet, COLOR_HUE_INK, SHADE_FULL), attributes);
    xml_add_text(sheet->out, text);
    text_add(sheet->out, "</text>\n");
}

static void add_axis_line(const Sheet *sheet, Vec2 from, Vec2 to, Shade shade,
                          const char *attributes) {
    text_format(sheet->out,
                "<path d=\"M%.2f %.2fL%.2f %.2f\" stroke=\"#%06" PRIx32
                "\" stroke-width=\".12\"%s/>\n",
                from.x, from.y, to.x, to.y, color_of(sheet, COLOR_HUE_GREY, shade), attributes);
}

static void add_truth_line(const Sheet *sheet, Vec2 from, double right) {
    add_axis_line(sheet, from, (Vec2){right, from.y}, SHADE_FULL, " stroke-dasharray=\".7 .4\"");
}

static double x_of(const Sheet *sheet, double place) {
    return LEFT + 1 + place * (sheet->right - LEFT - 2);
}

static double y_of_row(const Sheet *sheet, double row) {
    return sheet->bottom - (row + 0.5) / AXIS_ROWS * (sheet->bottom - sheet->top);
}

static void add_value_axis(const Sheet *sheet) {
    for (int row = 0; row < AXIS_ROWS; row += sheet->values.step_rows) {
        const double y = y_of_row(sheet, row);
        add_axis_line(sheet, (Vec2){LEFT, y}, (Vec2){sheet->right, y}, SHADE_FAINT, "");
        add_label(sheet, (Vec2){LEFT - 0.7, y}, " text-anchor=\"end\"",
                  axis_label(&sheet->values, row).text);
    }
}

static void add_place_axis(const Sheet *sheet) {
    const PlaceAxis *const across = &sheet->chart->across;
    const double y = sheet->bottom;
    double taken = 0;
    add_axis_line(sheet, (Vec2){LEFT, y}, (Vec2){sheet->right, y}, SHADE_SOFT, "");
    for (const ChartTick *tick = across->ticks; tick < across->ticks + across->tick_count; tick++) {
        const double x = x_of(sheet, tick->place);
        const double half = text_width(tick->label) / 2.0;
        const double middle = min_of(x, sheet->right + RIGHT - half);
        if (middle - half >= taken) {
            add_axis_line(sheet, (Vec2){x, y}, (Vec2){x, y + 0.6}, SHADE_SOFT, "");
            add_label(sheet, (Vec2){middle, y + 1.8}, "", tick->label);
            taken = middle + half + 1;
        }
    }
    add_label(sheet, (Vec2){x_of(sheet, 0.5), y + 4}, "", across->label);
}

/* Each series has its own dashes, so that it shows without colour or on top of another. */
static void begin_line(const Sheet *sheet, int series) {
    static const char *const dashes[MAX_SERIES] = {
        "none", "1.6 .8", ".3 .6", "1.6 .6 .3 .6", "3 .8", ".8 .8", ".3 1.2", "2.4 .6 .3 .6 .3 .6"};
    text_format(sheet->out,
                "<path fill=\"none\" stroke=\"#%06" PRIx32 "\" stroke-width=\".26\" "
                "stroke-linejoin=\"round\" stroke-dasharray=\"%s\" d=\"",
                color_of(sheet, chart_series_color(series), SHADE_FULL), dashes[series]);
}

static Vec2 point_of(const Sheet *sheet, const double *values, size_t index) {
    return (Vec2){x_of(sheet, sheet->chart->across.places[index]),
                  y_of_row(sheet, axis_height(&sheet->values, values[index]))};
}

static void add_series(const Sheet *sheet, int series) {
    const double *const values = sheet->chart->series[series].values;
    const size_t count = sheet->chart->across.count;
    begin_line(sheet, series);
    for (size_t i = 0; i < count; i++) {
        const Vec2 at = point_of(sheet, values, i);
        if (!isnan(values[i])) {
            text_format(sheet->out, "%c%.2f %.2f", i == 0 || isnan(values[i - 1]) ? 'M' : 'L', at.x,
                        at.y);
        }
    }
    text_add(sheet->out, "\"/>\n");
    for (size_t i = 0; i < count; i++) {
        const Vec2 at = point_of(sheet, values, i);
        const bool is_alone =
            (i == 0 || isnan(values[i - 1])) && (i + 1 == count || isnan(values[i + 1]));
        if (!isnan(values[i]) && (count <= MOST_MARKED_POINTS || is_alone)) {
            text_format(sheet->out,
                        "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\" fill=\"#%06" PRIx32 "\"/>\n",
                        at.x, at.y, 0.45 - 0.2 * series / sheet->chart->series_count,
                        color_of(sheet, chart_series_color(series), SHADE_FULL));
        }
    }
}

/* Writes a label of the legend at `*next` and advances that. Returns where its sample line goes. */
static Vec2 add_key(const Sheet *sheet, Vec2 *next, const char *label) {
    if (next->x > LEFT && next->x + KEY_WIDTH + text_width(label) > sheet->right + RIGHT) {
        *next = (Vec2){LEFT, next->y + 2};
    }
    const Vec2 at = *next;
    add_label(sheet, (Vec2){at.x + KEY_WIDTH, at.y}, " text-anchor=\"start\"", label);
    next->x += KEY_WIDTH + text_width(label) + 3;
    return at;
}

/* Returns the y of the legend's lower edge. */
static double add_legend(const Sheet *sheet) {
    const Chart *const chart = sheet->chart;
    Vec2 next = {LEFT, sheet->bottom + AXIS_HEIGHT + 1};
    for (int i = 0; i < chart->series_count && chart->series[i].label[0]; i++) {
        const Vec2 at = add_key(sheet, &next, chart->series[i].label);
        begin_line(sheet, i);
        text_format(sheet->out, "M%.2f %.2fh%d\"/>\n", at.x, at.y, KEY_WIDTH - 1);
    }
    if (chart->truth_label) {
        const Vec2 at = add_key(sheet, &next, chart->truth_label);
        add_truth_line(sheet, at, at.x + KEY_WIDTH - 1);
    }
    if (chart->remark) {
        add_key(sheet, &next, chart->remark);
    }
    return next.y + (next.x > LEFT ? 1 : -1);
}

static double add_chart(const Sheet *sheet) {
    const Chart *const chart = sheet->chart;
    Text title = {0};
    text_format(&title, "%s%s", chart->title, sheet->values.logarithmic ? ", log scale" : "");
    add_label(sheet, (Vec2){1, sheet->top - TITLE_HEIGHT + 1.5},
              " class=\"b\" text-anchor=\"start\"", text_string(&title));
    text_free(&title);
    add_value_axis(sheet);
    add_place_axis(sheet);
    if (chart_draws_truth(chart, &sheet->values)) {
        const double y = y_of_row(sheet, axis_height(&sheet->values, chart->truth));
        add_truth_line(sheet, (Vec2){LEFT, y}, sheet->right);
    }
    for (int i = 0; i < chart->series_count; i++) {
        add_series(sheet, i);
    }
    return add_legend(sheet);
}

/* The width that the legend needs. All charts of a sweep have the same legend. */
static int least_cols(const Chart *chart) {
    int cols = LEAST_COLS;
    for (int i = 0; i < chart->series_count; i++) {
        cols = int_max(cols, LEFT + KEY_WIDTH + text_width(chart->series[i].label));
    }
    return cols;
}

void export_charts(Text *out, const Charts *charts, int cols, int rows, Theme theme) {
    cols = int_max(cols, least_cols(charts->items));
    rows = int_max(rows, LEAST_ROWS);
    Text body = {0};
    double edge = 0;
    for (const Chart *chart = charts->items; chart < charts->items + charts->count; chart++) {
        edge = add_chart(&(Sheet){&body, chart, theme, chart_value_axis(chart, AXIS_ROWS),
                                  edge + TITLE_HEIGHT, edge + 2 * rows - AXIS_HEIGHT - 2,
                                  cols - RIGHT});
    }
    svg_begin(out, cols, (int)ceil(edge / 2), theme);
    text_add(out, text_string(&body));
    svg_end(out);
    text_free(&body);
}
