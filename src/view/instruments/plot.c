/* Draws the plot: one quantity against real time, with a line for each lane. */
#include "ticklab/scene/write.h"
#include "view/parts.h"

#define WINDOW (10 * SECOND)
#define LEAST_SPREAD 0.02
#define LEAST_SPAN 1e-3
enum { LABEL_COLS = 3 };

/* A point of a curve. */
typedef struct {
    RealTime time;
    double value; /* NaN leaves a gap, as for a body that is gone */
} Sample;

typedef struct {
    const Screen *screen;
    Rect area;      /* where the curves go */
    RealTime start; /* the time at its left edge */
    double unit;    /* values are multiplied by this, to show seconds as milliseconds */
    ValueAxis values;
} Plot;

static RealTime newest_time(const Screen *screen) {
    RealTime newest = 0;
    for (int i = 0; i < screen->sim->lane_count; i++) {
        const FrameSample *const frame = recent_frame(screen, &screen->sim->lanes[i], 0);
        newest = frame && frame->active_time > newest ? frame->active_time : newest;
    }
    return newest;
}

/* An age of 0 is the lane's newest frame. Returns false past the left edge. */
static bool sample_at(const Plot *plot, int lane, size_t age, Sample *sample) {
    const Screen *const screen = plot->screen;
    const FrameSample *const frame = recent_frame(screen, &screen->sim->lanes[lane], age);
    if (!frame || frame->active_time < plot->start) {
        return false;
    }
    const double value = tracks_plotted(&screen->view->tracks[lane], frame);
    *sample = (Sample){frame->active_time, value * plot->unit};
    return true;
}

static Range range_of_values(const Plot *plot) {
    Range range = EMPTY_RANGE;
    for (int lane = 0; lane < plot->screen->sim->lane_count; lane++) {
        Sample sample;
        for (size_t age = 0; sample_at(plot, lane, age, &sample); age++) {
            range = range_widened(range, sample.value);
        }
    }
    return range;
}

static Vec2 point_of(const Plot *plot, Sample sample) {
    const double place = (double)(sample.time - plot->start) / (double)WINDOW;
    return axis_point(&plot->values, plot->area, place, sample.value);
}

static Brush brush_for(const Plot *plot, int lane) {
    const Screen *const screen = plot->screen;
    const Ink ink = screen->sim->lane_count > 1 ? ink_for_lane(lane) : INK_GAUGE;
    return (Brush){screen->canvas, plot->area, ink, screen->glyphs != GLYPHS_ASCII, 0};
}

/* Puts the lane's number after the end of its curve, to the right of any number already there. */
static void label_curve(const Plot *plot, int lane, Vec2 end) {
    Brush brush = brush_for(plot, lane);
    brush.clip.cols += LABEL_COLS;
    brush.ink.style = STYLE_BOLD | STYLE_REVERSE;
    do {
        end.x++;
    } while (rect_holds(brush.clip, end) &&
             canvas_cell(brush.canvas, (int)end.x, (int)end.y)->style & STYLE_REVERSE);
    brush_put(&brush, end, (uint32_t)('1' + lane));
}

/* In ASCII, the line between two frames may be too short to leave a character. This makes sure that
 * each column has one. */
static void mark_columns(const Brush *brush, const Plot *plot, int lane) {
    double marked = HUGE_VAL;
    Sample sample;
    for (size_t age = 0; sample_at(plot, lane, age, &sample); age++) {
        const Vec2 at = point_of(plot, sample);
        if (isfinite(sample.value) && at.x < marked) {
            marked = floor(at.x);
            brush_line(brush, (Vec2){marked, at.y}, (Vec2){marked + 1, at.y});
        }
    }
}

static void draw_curve(const Plot *plot, int lane) {
    const Brush brush = brush_for(plot, lane);
    if (!brush.dots) {
        mark_columns(&brush, plot, lane);
    }
    Sample newer = {0, (double)NAN};
    Sample sample;
    for (size_t age = 0; sample_at(plot, lane, age, &sample); age++) {
        if (isfinite(sample.value) && isfinite(newer.value)) {
            brush_line(&brush, point_of(plot, sample), point_of(plot, newer));
        }
        newer = sample;
    }
}

static void draw_curves(const Plot *plot) {
    const int count = plot->screen->sim->lane_count;
    for (int lane = count - 1; lane >= 0; lane--) {
        draw_curve(plot, lane);
    }
    for (int lane = 0; lane < count && count > 1; lane++) {
        Sample newest;
        if (sample_at(plot, lane, 0, &newest) && isfinite(newest.value)) {
            label_curve(plot, lane, point_of(plot, newest));
        }
    }
}

static void draw_time_axis(const Screen *screen, const Plot *plot) {
    const Rect rect = screen->layout.plot;
    const AxisGlyphs glyphs = axis_glyphs(screen->glyphs);
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    pen_write(&pen, INK_FAINT, " real s ");
    pen_put(&pen, INK_FAINT, glyphs.corner);
    for (RealTime mark = (plot->start / (2 * SECOND) + 1) * 2 * SECOND; mark < plot->start + WINDOW;
         mark += 2 * SECOND) {
        pen_fill_to(&pen, INK_FAINT, glyphs.x_line,
                    plot->area.col + (int)((mark - plot->start) * plot->area.cols / WINDOW));
        pen_put(&pen, INK_FAINT, glyphs.x_tick);
        pen_format(&pen, INK_PLAIN, "%.0f", real_seconds(mark));
    }
    pen_fill_to(&pen, INK_FAINT, glyphs.x_line, pen.end - LABEL_COLS);
}

/* The value for the caption. A pause adds no frames, but the user may have opened the plot or
 * rewound since the last one, so then it is measured again. */
static double present_value(const Screen *screen, const Lane *lane, const FrameSample *newest) {
    Gauge gauge = {.probe = screen->view->plot};
    const bool is_read_anew = sim_is_paused(screen->sim, lane) && !probe_is_per_frame(gauge.probe);
    return is_read_anew && gauge_sample(&gauge, lane, true)
               ? gauge.value
               : tracks_plotted(&screen->view->tracks[lane->index], newest);
}

static void draw_caption(const Screen *screen, const Plot *plot) {
    const Sim *const sim = screen->sim;
    const bool is_frame_time = screen->view->plot.quantity == QUANTITY_DELTA;
    const char *const unit =
        is_frame_time ? "ms" : quantity_info(screen->view->plot.quantity)->unit;
    Text name = {0};
    scene_write_probe(&name, sim->scene->names, screen->view->plot);
    Pen pen = pen_at(screen->canvas, screen->layout.plot, 0);
    pen_format(&pen, INK_STRONG, " %s%s%s", is_frame_time ? "frame time" : text_string(&name),
               unit[0] ? " in " : "", unit);
    pen_write(&pen, INK_PLAIN, plot->values.logarithmic ? ", log scale;  now" : ";  now");
    for (int i = 0; i < sim->lane_count; i++) {
        const FrameSample *const frame = recent_frame(screen, &sim->lanes[i], 0);
        if (frame && sim->lane_count > 1) {
            pen_format(&pen, ink_for_lane(i), "  %d:", i + 1);
        }
        if (frame) {
            const double value = present_value(screen, &sim->lanes[i], frame);
            pen_format(&pen, INK_PLAIN, " %s", number_rounded(value * plot->unit, 2).text);
        }
    }
    text_free(&name);
}

void plot_draw(const Screen *screen) {
    const Rect rect = screen->layout.plot;
    if (rect.rows == 0) {
        return;
    }
    const RealTime newest = newest_time(screen);
    Plot plot = {
        .screen = screen,
        .area = {rect.col + AXIS_COLS, rect.row + 1, rect.cols - AXIS_COLS - LABEL_COLS,
                 rect.rows - 2},
        .start = newest > WINDOW ? newest - WINDOW : 0,
        .unit = screen->view->plot.quantity == QUANTITY_DELTA ? 1000 : 1,
    };
    const Range range = range_of_values(&plot);
    const bool of_body = quantity_info(screen->view->plot.quantity)->of_body;
    plot.values = axis_fit(range, plot.area.rows, (AxisStyle){LEAST_SPREAD, LEAST_SPAN, !of_body});
    draw_caption(screen, &plot);
    axis_draw(&plot.values, screen->canvas, plot.area, screen->glyphs);
    draw_time_axis(screen, &plot);
    draw_curves(&plot);
    if (range.low > range.high && sim_is_paused(screen->sim, focused_lane(screen))) {
        Pen pen = pen_at(screen->canvas, plot.area, 0);
        pen_write(&pen, INK_FAINT, " The line starts when time goes on.");
    }
}
