/* Draws a line chart in cells. It also has the vertical axis, which the plot uses too. */
#include <stdio.h>
#include <string.h>

#include "view/parts.h"

/* The vertical axis. */

/* Values that span more than this factor get a logarithmic axis. */
#define LOG_SCALE_SPREAD 300.0
/* Larger values are drawn as this, so that their differences stay finite. */
#define LARGEST_VALUE 1e100

double axis_round_step(double least) {
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* Chooses the spacing of labels that wastes the least room. Because the steps are round numbers,
 * the labels stay the same while a curve changes a little. */
static void choose_scale(ValueAxis *axis, double low, double high) {
    const int gaps = axis->rows - 1;
    double least_span = HUGE_VAL;
    for (int rows = gaps > 5 ? 2 : 1; rows <= int_min(gaps, 5); rows++) {
        /* In steps: values may use the end rows' outer halves. */
        const double overhang = 0.45 / rows;
        const double needed = (high - low) * rows / (gaps + 1);
        double step = axis_round_step(axis->logarithmic ? max_of(1, needed) : needed);
        while (floor(low / step + overhang) + (double)gaps / rows + overhang < high / step) {
            step = axis_round_step(1.1 * step);
        }
        if (step * gaps / rows < least_span) {
            least_span = step * gaps / rows;
            axis->low = floor(low / step + overhang) * step;
            axis->step = step;
            axis->step_rows = rows;
        }
    }
}

static double clamp_value(double value) {
    return clamp(value, -LARGEST_VALUE, LARGEST_VALUE);
}

ValueAxis axis_fit(Range values, int rows, AxisStyle style) {
    const double low = values.low > values.high ? 0 : clamp_value(values.low);
    const double high = values.low > values.high ? 1 : clamp_value(values.high);
    ValueAxis axis = {rows, style.may_be_logarithmic && low > 0 && high > low * LOG_SCALE_SPREAD,
                      .step = 1, .step_rows = 1};
    const double least_span = max_of(style.least_spread * fabs(high), style.least_span);
    const double padding = max_of(0, least_span - (high - low)) / 2;
    if (axis.logarithmic) {
        choose_scale(&axis, log10(low), log10(high));
    } else {
        choose_scale(&axis, low - padding, high + padding);
    }
    return axis;
}

double axis_height(const ValueAxis *axis, double value) {
    const double height = axis->logarithmic ? log10(clamp_value(value)) : clamp_value(value);
    return (height - axis->low) / axis->step * axis->step_rows;
}

/* Formats a number with the shortest exponent: 1.2e7, not 1.2e+07. */
static NumberText with_digits(double value, int digits) {
    NumberText number;
    snprintf(number.text, sizeof number.text, "%.*g", digits, value);
    char *const exponent = strchr(number.text, 'e');
    if (exponent) {
        snprintf(exponent, sizeof "e-308", "e%d",
                 (int)clamp((double)strtol(exponent + 1, NULL, 10), -308, 308));
    }
    return number;
}

NumberText axis_label(const ValueAxis *axis, int row) {
    const double height = axis->low + axis->step * row / axis->step_rows;
    const double value = axis->logarithmic                  ? pow(10, height)
                         : fabs(height) < 1e-9 * axis->step ? 0
                                                            : height;
    NumberText label = {""};
    for (int digits = AXIS_COLS - 2; row % axis->step_rows == 0 && digits > 0; digits--) {
        label = with_digits(value, digits);
        if (strlen(label.text) < AXIS_COLS) {
            break;
        }
    }
    return label;
}

AxisGlyphs axis_glyphs(Glyphs glyphs) {
    return glyphs == GLYPHS_ASCII ? (AxisGlyphs){'|', '+', '+', '-', '+'}
                                  : (AxisGlyphs){0x2502, 0x2524, 0x2514, 0x2500, 0x252c};
}

void axis_draw(const ValueAxis *axis, Canvas *canvas, Rect area, Glyphs glyphs) {
    const Rect rect = {area.col - AXIS_COLS, area.row, AXIS_COLS, area.rows};
    for (int up = 0; up < rect.rows; up++) {
        Pen pen = pen_at(canvas, rect, rect.rows - 1 - up);
        const NumberText label = axis_label(axis, up);
        canvas_put(canvas, rect, --pen.end, pen.row,
                   label.text[0] ? axis_glyphs(glyphs).y_tick : axis_glyphs(glyphs).y_line,
                   INK_FAINT);
        pen.end -= text_width(label.text) < pen_room(&pen);
        pen_write_right(&pen, INK_PLAIN, label.text);
    }
}

Vec2 axis_point(const ValueAxis *axis, Rect area, double place, double value) {
    return (Vec2){area.col + place * (area.cols - 0.01),
                  area.row + area.rows - 0.5 - axis_height(axis, value)};
}

/* The chart. */

#define LEAST_SPREAD 1e-3
#define LEAST_SPAN 1e-100
enum { MARGIN_COLS = 6, ROUND_TICKS = 8, SHARED_POINT = '*', LONE_POINT = 'o' };

/* A chart that is being drawn. `area` is where its lines go. */
typedef struct {
    const Chart *chart;
    Canvas *canvas;
    Glyphs glyphs;
    Rect area;
    ValueAxis values;
} Drawing;

void place_axis_add_round_ticks(PlaceAxis *axis, Range values, const char *unit, Arena *arena) {
    const double length = values.high - values.low;
    const double step = axis_round_step(length / ROUND_TICKS);
    for (int i = 0; i <= ROUND_TICKS; i++) {
        const double value = (ceil(values.low / step - 1e-9) + i) * step;
        if (value <= values.high + 1e-9 * step) {
            Text label = {0};
            text_format(&label, "%.10g%s", value + 0.0, unit);
            axis->ticks[axis->tick_count++] =
                (ChartTick){clamp((value - values.low) / length, 0, 1), text_keep(arena, &label)};
        }
    }
}

ValueAxis chart_value_axis(const Chart *chart, int rows) {
    Range range = EMPTY_RANGE;
    for (int series = 0; series < chart->series_count; series++) {
        for (size_t i = 0; i < chart->across.count; i++) {
            range = range_widened(range, chart->series[series].values[i]);
        }
    }
    const AxisStyle style = {LEAST_SPREAD, range.low == 0 && range.high == 0 ? 1 : LEAST_SPAN,
                             !chart->is_linear};
    const ValueAxis alone = axis_fit(range, rows, style);
    return chart_draws_truth(chart, &alone)
               ? axis_fit(range_widened(range, chart->truth), rows, style)
               : alone;
}

bool chart_draws_truth(const Chart *chart, const ValueAxis *axis) {
    return chart->truth_label && (chart->truth > 0 || !axis->logarithmic);
}

Color chart_series_color(int series) {
    static const Color more[MAX_SERIES - MAX_LANES] = {COLOR_HUE_ORANGE, COLOR_HUE_BLUE,
                                                       COLOR_HUE_RED, COLOR_HUE_GREY};
    return series < MAX_LANES ? tint_color(ink_for_lane(series).color) : more[series - MAX_LANES];
}

static Brush brush_for(const Drawing *drawing, int series, uint8_t style) {
    return (Brush){drawing->canvas,
                   drawing->area,
                   {(Tint)chart_series_color(series), style},
                   drawing->glyphs != GLYPHS_ASCII,
                   0};
}

static uint32_t mark_of(const Chart *chart, int series) {
    return chart->series_count > 1 ? (uint32_t)('1' + series) : LONE_POINT;
}

/* The result's y is NaN if the series has a gap there. */
static Vec2 point_of(const Drawing *drawing, int series, size_t index) {
    const double value = drawing->chart->series[series].values[index];
    const Vec2 point =
        axis_point(&drawing->values, drawing->area, drawing->chart->across.places[index], value);
    /* Avoid the top of the cell, where a level line would be drawn in the row above its points. */
    return (Vec2){point.x, isnan(value) ? value : max_of(point.y, floor(point.y) + 0.15)};
}

static void draw_line(const Drawing *drawing, int series) {
    const Brush brush = brush_for(drawing, series, 0);
    for (size_t i = 1; i < drawing->chart->across.count; i++) {
        const Vec2 from = point_of(drawing, series, i - 1);
        const Vec2 to = point_of(drawing, series, i);
        if (!isnan(from.y) && !isnan(to.y)) {
            brush_line(&brush, from, to);
        }
    }
}

/* Where points are close together, only some are marked, so that the line shows. */
static bool is_marked(const Drawing *drawing, int series, size_t index) {
    const size_t count = drawing->chart->across.count;
    const size_t every = 1 + 3 * count / (size_t)drawing->area.cols;
    const double *const values = drawing->chart->series[series].values;
    const bool is_end =
        index == 0 || index + 1 == count || isnan(values[index - 1]) || isnan(values[index + 1]);
    return is_end || index % every == 0;
}

/* Returns whether any point fell on a point of another series. */
static bool draw_points(const Drawing *drawing, int series) {
    const Brush brush = brush_for(drawing, series, STYLE_BOLD);
    const uint32_t mark = mark_of(drawing->chart, series);
    bool any_shared = false;
    for (size_t i = 0; i < drawing->chart->across.count; i++) {
        const Vec2 at = point_of(drawing, series, i);
        if (rect_holds(drawing->area, at) && is_marked(drawing, series, i)) {
            const Cell *const cell = canvas_cell(drawing->canvas, (int)at.x, (int)at.y);
            const bool is_shared = cell->style == STYLE_BOLD && cell->glyph != mark;
            brush_put(&brush, at, is_shared ? SHARED_POINT : mark);
            any_shared = any_shared || is_shared;
        }
    }
    return any_shared;
}

static void draw_truth(const Drawing *drawing) {
    const Rect area = drawing->area;
    const Vec2 at = axis_point(&drawing->values, area, 0, drawing->chart->truth);
    Pen pen =
        pen_at(drawing->canvas, (Rect){area.col, area.row, area.cols + MARGIN_COLS, area.rows},
               (int)at.y - area.row);
    pen_fill_to(&pen, INK_FAINT, '=', area.col + area.cols);
    pen_write(&pen, INK_PLAIN, drawing->chart->is_reference ? " ref" : " true");
}

static void draw_place_axis(const Drawing *drawing) {
    const PlaceAxis *const across = &drawing->chart->across;
    const AxisGlyphs glyphs = axis_glyphs(drawing->glyphs);
    const Rect area = drawing->area;
    const Rect below = {area.col - 1, area.row + area.rows, area.cols + MARGIN_COLS, 3};
    Pen rule = pen_at(drawing->canvas, below, 0);
    Pen labels = pen_at(drawing->canvas, below, 1);
    pen_put(&rule, INK_FAINT, glyphs.corner);
    for (const ChartTick *tick = across->ticks; tick < across->ticks + across->tick_count; tick++) {
        const int col = (int)axis_point(&drawing->values, area, tick->place, 1).x;
        const int width = text_width(tick->label);
        const int start = int_min(int_max(below.col, col - (width - 1) / 2), labels.end - width);
        if (start >= labels.col && col >= rule.col) {
            pen_fill_to(&rule, INK_FAINT, glyphs.x_line, col);
            pen_put(&rule, INK_FAINT, glyphs.x_tick);
            labels.col = start;
            pen_format(&labels, INK_PLAIN, "%s ", tick->label);
        }
    }
    pen_fill_to(&rule, INK_FAINT, glyphs.x_line, area.col + area.cols);
    Pen name = pen_at(drawing->canvas, below, 2);
    name.col += int_max(0, (area.cols - text_width(across->label)) / 2);
    pen_write(&name, INK_PLAIN, across->label);
}

/* Adds an entry to the legend, on the next row if this one has no room. */
static void add_key(Pen *pen, Ink ink, uint32_t mark, const char *label) {
    if (pen->col > AXIS_COLS && text_width(label) + 2 > pen_room(pen)) {
        *pen = (Pen){pen->canvas, AXIS_COLS, pen->row + 1, pen->end};
    }
    pen_put(pen, ink, mark);
    pen_format(pen, INK_PLAIN, " %s   ", label);
}

/* Returns the row below the legend. */
static int draw_legend(const Drawing *drawing, int row, bool has_shared_points) {
    const Chart *const chart = drawing->chart;
    Pen pen = {drawing->canvas, AXIS_COLS, row, drawing->canvas->cols};
    for (int i = 0; i < chart->series_count && chart->series[i].label[0]; i++) {
        add_key(&pen, brush_for(drawing, i, STYLE_BOLD).ink, mark_of(chart, i),
                chart->series[i].label);
    }
    if (has_shared_points) {
        add_key(&pen, INK_STRONG, SHARED_POINT, "several");
    }
    if (chart->truth_label) {
        add_key(&pen, INK_FAINT, '=', chart->truth_label);
    }
    if (chart->remark) {
        add_key(&pen, INK_PLAIN, '+', chart->remark);
    }
    return pen.row + (pen.col > AXIS_COLS);
}

void chart_draw(const Chart *chart, Glyphs glyphs, int cols, int rows, Canvas *canvas) {
    enum { TITLE_ROWS = 1, AXIS_ROWS = 3, MOST_LEGEND_ROWS = MAX_SERIES + 3 };
    cols = int_max(cols, VIEW_MIN_COLS);
    rows = int_max(rows, 3);
    *canvas = (Canvas){0};
    canvas_resize(canvas, cols, TITLE_ROWS + rows + AXIS_ROWS + MOST_LEGEND_ROWS);
    const Drawing drawing = {chart,
                             canvas,
                             glyphs,
                             {AXIS_COLS, TITLE_ROWS, cols - AXIS_COLS - MARGIN_COLS, rows},
                             chart_value_axis(chart, rows)};
    Pen title = {canvas, 0, 0, cols};
    pen_write(&title, INK_STRONG, chart->title);
    pen_write(&title, INK_PLAIN, drawing.values.logarithmic ? ", log scale" : "");
    axis_draw(&drawing.values, canvas, drawing.area, glyphs);
    draw_place_axis(&drawing);
    if (chart_draws_truth(chart, &drawing.values)) {
        draw_truth(&drawing);
    }
    for (int i = chart->series_count - 1; i >= 0; i--) {
        draw_line(&drawing, i);
    }
    bool has_shared_points = false;
    for (int i = chart->series_count - 1; i >= 0; i--) {
        has_shared_points = draw_points(&drawing, i) || has_shared_points;
    }
    canvas->rows = draw_legend(&drawing, TITLE_ROWS + rows + AXIS_ROWS, has_shared_points);
    canvas_clear_split_wide(canvas);
}
