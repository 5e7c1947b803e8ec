#include "axes.h"

#include <stdio.h>
#include <string.h>

/* Values that span more than this factor get a logarithmic axis. */
#define LOG_SCALE_SPREAD 300.0
/* Larger values are drawn as this, so that their differences stay finite. */
#define LARGEST_VALUE 1e100

double axis_round_step(double least) {
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* Takes the spacing that wastes the least room. The labels hold still while a curve wanders, too.
 */
static void choose_scale(ValueAxis *axis, double low, double high) {
    const int gaps = axis->rows - 1;
    double least_span = HUGE_VAL;
    for (int rows = gaps > 5 ? 2 : 1; rows <= int_min(gaps, 5); rows++) {
        const double overhang = 0.45 / rows; /* steps, into the outer halves of the end rows */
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

static double within_reach(double value) {
    return clamp(value, -LARGEST_VALUE, LARGEST_VALUE);
}

ValueAxis axis_fit(Range values, int rows, AxisStyle style) {
    const double low = values.low > values.high ? 0 : within_reach(values.low);
    const double high = values.low > values.high ? 1 : within_reach(values.high);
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
    const double height = axis->logarithmic ? log10(within_reach(value)) : within_reach(value);
    return (height - axis->low) / axis->step * axis->step_rows;
}

/* With the exponent as short as it can be: 1.2e7. */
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
                   label.text[0] ? axis_glyphs(glyphs).tick : axis_glyphs(glyphs).upright,
                   INK_FAINT);
        pen.end -= text_width(label.text) < pen_room(&pen);
        pen_write_right(&pen, INK_PLAIN, label.text);
    }
}

Vec2 axis_point(const ValueAxis *axis, Rect area, double place, double value) {
    return (Vec2){area.col + place * (area.cols - 0.01),
                  area.row + area.rows - 0.5 - axis_height(axis, value)};
}
