/* One quantity against real time, with the lanes overlaid. */
#include <stdio.h>

#include "parts.h"
#include "ticklab/scene/write.h"

#define WINDOW (10 * SECOND)
/* Values that span more than this factor get a logarithmic axis. */
#define LOG_SCALE_SPREAD 300.0
enum { AXIS_COLS = 10 };

typedef struct {
    Rect area;
    RealTime start;
    double low, high;
    double unit; /* shown values for each of the quantity's own */
    bool logarithmic;
} Axes;

static RealTime newest_time(const Screen *screen) {
    RealTime newest = 0;
    for (int i = 0; i < screen->sim->lane_count; i++) {
        const FrameSample *const frame = telemetry_frame(screen->view->telemetry[i], 0);
        newest = frame && frame->active_time > newest ? frame->active_time : newest;
    }
    return newest;
}

static const FrameSample *frame_in_window(const Axes *axes, const Telemetry *telemetry,
                                          size_t age) {
    const FrameSample *const frame = telemetry_frame(telemetry, age);
    return frame && frame->active_time >= axes->start ? frame : NULL;
}

static void find_range(Axes *axes, const Screen *screen) {
    axes->low = HUGE_VAL;
    axes->high = -HUGE_VAL;
    for (int i = 0; i < screen->sim->lane_count; i++) {
        const FrameSample *frame = NULL;
        for (size_t age = 0; (frame = frame_in_window(axes, screen->view->telemetry[i], age));
             age++) {
            if (isfinite(frame->plotted)) {
                axes->low = min_of(axes->low, frame->plotted * axes->unit);
                axes->high = max_of(axes->high, frame->plotted * axes->unit);
            }
        }
    }
    if (axes->low > axes->high) {
        axes->low = axes->high = 0;
    }
    axes->logarithmic = axes->low > 0 && axes->high > axes->low * LOG_SCALE_SPREAD &&
                        !quantity_info(screen->view->plot.quantity)->of_body;
    /* Rounding noise on a constant must not fill the plot. */
    const double least_range = max_of(0.02 * fabs(axes->high), 1e-3);
    const double padding = max_of(0, least_range - (axes->high - axes->low)) / 2;
    axes->low -= padding;
    axes->high += padding;
    if (!axes->logarithmic) {
        /* Round ends read better, and hold still while the curve wanders. */
        const double unit = pow(10, floor(log10(axes->high - axes->low))) / 2;
        axes->low = floor(axes->low / unit) * unit;
        axes->high = ceil(axes->high / unit) * unit;
    }
}

static Vec2 cell_of(const Axes *axes, const FrameSample *frame) {
    const double value = frame->plotted * axes->unit;
    const double up = axes->logarithmic ? log(value / axes->low) / log(axes->high / axes->low)
                                        : (value - axes->low) / (axes->high - axes->low);
    const double across = (double)(frame->active_time - axes->start) / (double)WINDOW;
    return (Vec2){axes->area.col + across * (axes->area.cols - 0.01),
                  axes->area.row + 0.15 + (1 - up) * (axes->area.rows - 0.3)};
}

static void draw_curve(const Screen *screen, const Axes *axes, const Lane *lane) {
    const bool several = screen->sim->lane_count > 1;
    Brush brush = world_brush(screen, lane, several ? ink_for_lane(lane->index) : INK_GAUGE);
    brush.clip = axes->area;
    brush.glyph = several ? (uint32_t)('1' + lane->index) : 0;
    const FrameSample *newer = NULL;
    const FrameSample *frame = NULL;
    for (size_t age = 0; (frame = frame_in_window(axes, telemetry_of(screen, lane), age)) &&
                         isfinite(frame->plotted);
         age++) {
        if (newer) {
            brush_line(&brush, cell_of(axes, frame), cell_of(axes, newer));
        } else {
            brush_dot(&brush, cell_of(axes, frame));
        }
        newer = frame;
    }
}

static void draw_value_axis(const Screen *screen, const Axes *axes) {
    const Rect rect = {screen->layout->plot.col, axes->area.row, AXIS_COLS, axes->area.rows};
    for (int row = 0; row < rect.rows; row++) {
        Pen pen = pen_at(screen->canvas, rect, row);
        const double up = 1 - (double)row / (rect.rows - 1);
        const double value = axes->logarithmic ? axes->low * pow(axes->high / axes->low, up)
                                               : axes->low + (axes->high - axes->low) * up;
        const bool labelled =
            row == 0 || row == rect.rows - 1 || (row % 3 == 0 && row < rect.rows - 2);
        char label[32];
        snprintf(label, sizeof label,
                 fabs(value) < 1e3   ? "%.4g"
                 : fabs(value) < 1e7 ? "%.0f"
                                     : "%.3g",
                 fabs(value) < 1e-4 ? 0 : value);
        pen_write_right(&pen, INK_FAINT, labelled ? "+" : "|");
        pen_write_right(&pen, INK_PLAIN, labelled ? label : "");
    }
}

static void draw_time_axis(const Screen *screen, const Axes *axes) {
    const Rect rect = screen->layout->plot;
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    pen_write(&pen, INK_FAINT, " real s  +");
    for (RealTime mark = (axes->start / (2 * SECOND) + 1) * 2 * SECOND; mark < axes->start + WINDOW;
         mark += 2 * SECOND) {
        pen_fill_to(&pen, INK_FAINT, '-',
                    axes->area.col + (int)((mark - axes->start) * axes->area.cols / WINDOW));
        pen_format(&pen, INK_PLAIN, "%.0f", real_seconds(mark));
    }
    pen_fill_to(&pen, INK_FAINT, '-', pen.end);
}

static void draw_caption(const Screen *screen, const Axes *axes) {
    const Sim *const sim = screen->sim;
    const bool is_frame_time = screen->view->plot.quantity == QUANTITY_DELTA;
    const char *const unit =
        is_frame_time ? "ms" : quantity_info(screen->view->plot.quantity)->unit;
    Text name = {0};
    scene_write_probe(&name, sim->scene->names, screen->view->plot);
    Pen pen = pen_at(screen->canvas, screen->layout->plot, 0);
    pen_format(&pen, INK_STRONG, " %s%s%s", is_frame_time ? "frame time" : text_string(&name),
               unit[0] ? " in " : "", unit);
    pen_write(&pen, INK_PLAIN, axes->logarithmic ? ", log scale" : "");
    for (int i = 0; i < sim->lane_count; i++) {
        const FrameSample *const frame = telemetry_frame(screen->view->telemetry[i], 0);
        if (frame && sim->lane_count > 1) {
            pen_format(&pen, ink_for_lane(i), "  %d:", i + 1);
        }
        if (frame) {
            pen_format(&pen, INK_PLAIN, " %s", number_rounded(frame->plotted * axes->unit, 2).text);
        }
    }
    text_free(&name);
}

void plot_draw(const Screen *screen) {
    const Rect rect = screen->layout->plot;
    if (rect.rows == 0) {
        return;
    }
    const RealTime newest = newest_time(screen);
    Axes axes = {
        .area = {rect.col + AXIS_COLS, rect.row + 1, rect.cols - AXIS_COLS, rect.rows - 2},
        .start = newest > WINDOW ? newest - WINDOW : 0,
        .unit = screen->view->plot.quantity == QUANTITY_DELTA ? 1000 : 1,
    };
    find_range(&axes, screen);
    draw_caption(screen, &axes);
    draw_value_axis(screen, &axes);
    draw_time_axis(screen, &axes);
    for (int i = screen->sim->lane_count - 1; i >= 0; i--) {
        draw_curve(screen, &axes, &screen->sim->lanes[i]);
    }
}
