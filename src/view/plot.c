/* One quantity against real time, as a line for each lane. */
#include <stdio.h>

#include "parts.h"
#include "ticklab/scene/write.h"

#define WINDOW (10 * SECOND)
/* Values that span more than this factor get a logarithmic axis. */
#define LOG_SCALE_SPREAD 300.0
enum { AXIS_COLS = 9, LABEL_COLS = 3 };

/* On a logarithmic axis, heights are the values' logarithms. */
typedef struct {
    Rect area;
    RealTime start;
    double unit; /* shown values for each of the quantity's own */
    bool logarithmic;
    double low;    /* the height at the middle of the lowest row */
    double step;   /* from one label to the next */
    int step_rows; /* likewise */
} Axes;

typedef struct {
    uint32_t upright, tick, corner, level, mark;
} Rules;

static Rules rules_for(const Screen *screen) {
    return screen->glyphs == GLYPHS_ASCII ? (Rules){'|', '+', '+', '-', '+'}
                                          : (Rules){0x2502, 0x2524, 0x2514, 0x2500, 0x252c};
}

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
    return frame && frame->active_time >= axes->start && isfinite(frame->plotted) ? frame : NULL;
}

/* The least of 1, 2 and 5 times a power of ten that is not below `least`. */
static double round_step(double least) {
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* Round labels on whole rows, with the spacing that wastes the least room. They hold still while
 * the curve wanders, too. */
static void choose_scale(Axes *axes, double low, double high) {
    const int gaps = axes->area.rows - 1;
    double least_span = HUGE_VAL;
    for (int rows = gaps > 5 ? 2 : 1; rows <= int_min(gaps, 5); rows++) {
        const double overhang = 0.45 / rows; /* steps, into the outer halves of the end rows */
        const double needed = (high - low) * rows / (gaps + 1);
        double step = round_step(axes->logarithmic ? max_of(1, needed) : needed);
        while (floor(low / step + overhang) + (double)gaps / rows + overhang < high / step) {
            step = round_step(1.1 * step);
        }
        if (step * gaps / rows < least_span) {
            least_span = step * gaps / rows;
            axes->low = floor(low / step + overhang) * step;
            axes->step = step;
            axes->step_rows = rows;
        }
    }
}

static void find_range(Axes *axes, const Screen *screen) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int i = 0; i < screen->sim->lane_count; i++) {
        const FrameSample *frame = NULL;
        for (size_t age = 0; (frame = frame_in_window(axes, screen->view->telemetry[i], age));
             age++) {
            low = min_of(low, frame->plotted * axes->unit);
            high = max_of(high, frame->plotted * axes->unit);
        }
    }
    if (low > high) {
        low = 0;
        high = 1;
    }
    axes->logarithmic = low > 0 && high > low * LOG_SCALE_SPREAD &&
                        !quantity_info(screen->view->plot.quantity)->of_body;
    /* Rounding noise on a constant must not fill the plot. */
    const double padding = max_of(0, max_of(0.02 * fabs(high), 1e-3) - (high - low)) / 2;
    if (axes->logarithmic) {
        choose_scale(axes, log10(low), log10(high));
    } else {
        choose_scale(axes, low - padding, high + padding);
    }
}

static Vec2 point_of(const Axes *axes, const FrameSample *frame) {
    const double value = frame->plotted * axes->unit;
    const double steps = ((axes->logarithmic ? log10(value) : value) - axes->low) / axes->step;
    const double across = (double)(frame->active_time - axes->start) / (double)WINDOW;
    return (Vec2){axes->area.col + across * (axes->area.cols - 0.01),
                  axes->area.row + axes->area.rows - 0.5 - steps * axes->step_rows};
}

/* Its lane's number stands at the end, moved aside for the lanes before it that end there too. */
static void label_curve(const Screen *screen, Brush brush, Vec2 end, int lane) {
    brush.clip.cols += LABEL_COLS;
    brush.ink.style = STYLE_BOLD | STYLE_REVERSE;
    do {
        end.x++;
    } while (rect_holds(brush.clip, end) &&
             canvas_cell(screen->canvas, (int)end.x, (int)end.y)->style & STYLE_REVERSE);
    brush_put(&brush, end, (uint32_t)('1' + lane));
}

static Brush brush_for(const Screen *screen, const Axes *axes, int lane) {
    const Ink ink = screen->sim->lane_count > 1 ? ink_for_lane(lane) : INK_GAUGE;
    return (Brush){screen->canvas, axes->area, ink, screen->glyphs != GLYPHS_ASCII, 0};
}

/* A stretch between two frames may be too short to leave a character, so each column gets one. */
static void mark_columns(const Brush *brush, const Axes *axes, const Telemetry *telemetry) {
    double marked = HUGE_VAL;
    const FrameSample *frame = NULL;
    for (size_t age = 0; (frame = frame_in_window(axes, telemetry, age)); age++) {
        const Vec2 at = point_of(axes, frame);
        if (at.x < marked) {
            marked = floor(at.x);
            brush_line(brush, (Vec2){marked, at.y}, (Vec2){marked + 1, at.y});
        }
    }
}

static void draw_curve(const Brush *brush, const Axes *axes, const Telemetry *telemetry) {
    if (!brush->dots) {
        mark_columns(brush, axes, telemetry);
    }
    const FrameSample *newer = frame_in_window(axes, telemetry, 0);
    const FrameSample *frame = NULL;
    for (size_t age = 1; newer && (frame = frame_in_window(axes, telemetry, age)); age++) {
        brush_line(brush, point_of(axes, frame), point_of(axes, newer));
        newer = frame;
    }
}

static void draw_curves(const Screen *screen, const Axes *axes) {
    const int count = screen->sim->lane_count;
    for (int i = count - 1; i >= 0; i--) {
        const Brush brush = brush_for(screen, axes, i);
        draw_curve(&brush, axes, screen->view->telemetry[i]);
    }
    for (int i = 0; i < count && count > 1; i++) {
        const FrameSample *const newest = frame_in_window(axes, screen->view->telemetry[i], 0);
        if (newest) {
            label_curve(screen, brush_for(screen, axes, i), point_of(axes, newest), i);
        }
    }
}

static void draw_value_axis(const Screen *screen, const Axes *axes) {
    const Rect rect = {screen->layout->plot.col, axes->area.row, AXIS_COLS, axes->area.rows};
    for (int up = 0; up < rect.rows; up++) {
        Pen pen = pen_at(screen->canvas, rect, rect.rows - 1 - up);
        const bool labelled = up % axes->step_rows == 0;
        const double height = axes->low + axes->step * up / axes->step_rows;
        const double value = axes->logarithmic ? pow(10, height) : height;
        char label[32];
        snprintf(label, sizeof label, fabs(value) < 1e6 ? "%.6g " : "%.2g ",
                 fabs(value) < 1e-9 * axes->step ? 0 : value);
        canvas_put(screen->canvas, rect, --pen.end, pen.row,
                   labelled ? rules_for(screen).tick : rules_for(screen).upright, INK_FAINT);
        pen_write_right(&pen, INK_PLAIN, labelled ? label : "");
    }
}

static void draw_time_axis(const Screen *screen, const Axes *axes) {
    const Rect rect = screen->layout->plot;
    const Rules rules = rules_for(screen);
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    pen_write(&pen, INK_FAINT, " real s ");
    pen_put(&pen, INK_FAINT, rules.corner);
    for (RealTime mark = (axes->start / (2 * SECOND) + 1) * 2 * SECOND; mark < axes->start + WINDOW;
         mark += 2 * SECOND) {
        pen_fill_to(&pen, INK_FAINT, rules.level,
                    axes->area.col + (int)((mark - axes->start) * axes->area.cols / WINDOW));
        pen_put(&pen, INK_FAINT, rules.mark);
        pen_format(&pen, INK_PLAIN, "%.0f", real_seconds(mark));
    }
    pen_fill_to(&pen, INK_FAINT, rules.level, pen.end - LABEL_COLS);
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
    pen_write(&pen, INK_PLAIN, axes->logarithmic ? ", log scale;  now" : ";  now");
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
        .area = {rect.col + AXIS_COLS, rect.row + 1, rect.cols - AXIS_COLS - LABEL_COLS,
                 rect.rows - 2},
        .start = newest > WINDOW ? newest - WINDOW : 0,
        .unit = screen->view->plot.quantity == QUANTITY_DELTA ? 1000 : 1,
        .step_rows = 1,
    };
    find_range(&axes, screen);
    draw_caption(screen, &axes);
    draw_value_axis(screen, &axes);
    draw_time_axis(screen, &axes);
    draw_curves(screen, &axes);
}
