/* One quantity against real time, as a line for each lane. */
#include "ticklab/scene/write.h"
#include "view/parts.h"

#define WINDOW (10 * SECOND)
#define LEAST_SPREAD 0.02
#define LEAST_SPAN 1e-3
enum { LABEL_COLS = 3 };

/* One lane's line. */
typedef struct {
    const Telemetry *telemetry;
    const Tracks *tracks;
} Curve;

/* A point of a curve. */
typedef struct {
    RealTime time;
    double value; /* NaN leaves a gap, as for a body that is gone */
} Sample;

typedef struct {
    Rect area;
    RealTime start;
    double unit; /* shown values for each of the quantity's own */
    ValueAxis values;
} Axes;

static Curve curve_of(const Screen *screen, int lane) {
    return (Curve){telemetry_of(screen, &screen->sim->lanes[lane]), tracks_of(screen, lane)};
}

static RealTime newest_time(const Screen *screen) {
    RealTime newest = 0;
    for (int i = 0; i < screen->sim->lane_count; i++) {
        const FrameSample *const frame = telemetry_frame(curve_of(screen, i).telemetry, 0);
        newest = frame && frame->active_time > newest ? frame->active_time : newest;
    }
    return newest;
}

/* The sample of the frame that is so many before the newest. Returns false past the left edge. */
static bool sample_at(const Axes *axes, Curve curve, size_t age, Sample *sample) {
    const FrameSample *const frame = telemetry_frame(curve.telemetry, age);
    if (!frame || frame->active_time < axes->start) {
        return false;
    }
    *sample = (Sample){frame->active_time, tracks_plotted(curve.tracks, frame) * axes->unit};
    return true;
}

static Range range_of_values(const Axes *axes, const Screen *screen) {
    Range range = {HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < screen->sim->lane_count; i++) {
        Sample sample;
        for (size_t age = 0; sample_at(axes, curve_of(screen, i), age, &sample); age++) {
            range.low = fmin(range.low, sample.value);
            range.high = fmax(range.high, sample.value);
        }
    }
    return range;
}

static Vec2 point_of(const Axes *axes, Sample sample) {
    const double place = (double)(sample.time - axes->start) / (double)WINDOW;
    return axis_point(&axes->values, axes->area, place, sample.value);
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
static void mark_columns(const Brush *brush, const Axes *axes, Curve curve) {
    double marked = HUGE_VAL;
    Sample sample;
    for (size_t age = 0; sample_at(axes, curve, age, &sample); age++) {
        const Vec2 at = point_of(axes, sample);
        if (isfinite(sample.value) && at.x < marked) {
            marked = floor(at.x);
            brush_line(brush, (Vec2){marked, at.y}, (Vec2){marked + 1, at.y});
        }
    }
}

static void draw_curve(const Brush *brush, const Axes *axes, Curve curve) {
    if (!brush->dots) {
        mark_columns(brush, axes, curve);
    }
    Sample newer = {0, (double)NAN};
    Sample sample;
    for (size_t age = 0; sample_at(axes, curve, age, &sample); age++) {
        if (isfinite(sample.value) && isfinite(newer.value)) {
            brush_line(brush, point_of(axes, sample), point_of(axes, newer));
        }
        newer = sample;
    }
}

static void draw_curves(const Screen *screen, const Axes *axes) {
    const int count = screen->sim->lane_count;
    for (int i = count - 1; i >= 0; i--) {
        const Brush brush = brush_for(screen, axes, i);
        draw_curve(&brush, axes, curve_of(screen, i));
    }
    for (int i = 0; i < count && count > 1; i++) {
        Sample newest;
        if (sample_at(axes, curve_of(screen, i), 0, &newest) && isfinite(newest.value)) {
            label_curve(screen, brush_for(screen, axes, i), point_of(axes, newest), i);
        }
    }
}

static void draw_time_axis(const Screen *screen, const Axes *axes) {
    const Rect rect = screen->layout->plot;
    const AxisGlyphs rules = axis_glyphs(screen->glyphs);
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

/* In a pause no frame is added, but the plot may have been opened, or the world rewound. */
static double present_value(const Screen *screen, const Lane *lane, const FrameSample *newest) {
    Gauge gauge = {.probe = screen->view->plot};
    const bool is_read_anew = sim_is_paused(screen->sim, lane) && !probe_is_per_frame(gauge.probe);
    return is_read_anew && gauge_sample(&gauge, lane, true)
               ? gauge.value
               : tracks_plotted(tracks_of(screen, lane->index), newest);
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
    pen_write(&pen, INK_PLAIN, axes->values.logarithmic ? ", log scale;  now" : ";  now");
    for (int i = 0; i < sim->lane_count; i++) {
        const FrameSample *const frame = telemetry_frame(curve_of(screen, i).telemetry, 0);
        if (frame && sim->lane_count > 1) {
            pen_format(&pen, ink_for_lane(i), "  %d:", i + 1);
        }
        if (frame) {
            const double value = present_value(screen, &sim->lanes[i], frame);
            pen_format(&pen, INK_PLAIN, " %s", number_rounded(value * axes->unit, 2).text);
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
    };
    const Range range = range_of_values(&axes, screen);
    const bool of_body = quantity_info(screen->view->plot.quantity)->of_body;
    axes.values = axis_fit(range, axes.area.rows, (AxisStyle){LEAST_SPREAD, LEAST_SPAN, !of_body});
    draw_caption(screen, &axes);
    axis_draw(&axes.values, screen->canvas, axes.area, screen->glyphs);
    draw_time_axis(screen, &axes);
    draw_curves(screen, &axes);
    if (range.low > range.high && sim_is_paused(screen->sim, focused_lane(screen))) {
        Pen pen = pen_at(screen->canvas, axes.area, 0);
        pen_write(&pen, INK_FAINT, " The line starts when time goes on.");
    }
}
