/* The timeline of a machine with a display or a limiter. Its columns are equal times, a few to a
 * period, so that work, waiting and refreshes can be told apart within a frame. */
#include <string.h>

#include "view/parts.h"

enum { COLUMNS_A_PERIOD = 6 };

#define INK_WORK ((Ink){COLOR_HUE_BLUE, 0})

/* One frame's columns. `first` may lie beyond the left edge. */
typedef struct {
    const FrameSample *frame;
    int64_t first, count;
} Strip;

static int64_t column_of(Strip strip, RealTime time) {
    const RealTime began = strip.frame->timing.began;
    const double share = (double)(time - began) / (double)int64_max(1, strip.frame->end - began);
    return strip.first +
           int64_min(strip.count - 1, (int64_t)ceil(share * (double)strip.count - 1e-3) - 1);
}

static void put(const Pen *row, int64_t col, uint32_t glyph, Ink ink) {
    if (col >= row->col && col < row->end) {
        *canvas_cell(row->canvas, (int)col, row->row) = cell_of(glyph, ink);
    }
}

static void draw_work(const Pen *row, Strip strip) {
    const int64_t ready = column_of(strip, strip.frame->timing.ready);
    const int64_t last = strip.first + strip.count - 1;
    for (int64_t col = int64_max(strip.first, row->col); col < last; col++) {
        put(row, col, col <= ready ? '=' : '.', col <= ready ? INK_WORK : INK_FAINT);
    }
    put(row, last, strip.frame->hitch ? 'H' : '|', strip.frame->hitch ? INK_NOTICE : INK_WORK);
}

/* A refresh has a torn picture if a frame has ended since the last, a new one if one ends on it,
 * and else the old one again. */
static void draw_refreshes(const Pen *row, Strip strip, const Lane *lane) {
    const LoopDef *const def = &lane->loop.def;
    const Timing timing = strip.frame->timing;
    if (def->vsync == VSYNC_VRR) {
        put(row, column_of(strip, timing.flipped), '^', INK_PLAIN);
        return;
    }
    const Span period = display_period(def);
    const Span from = span_max(span_from_ns(timing.began), span_sub(span_from_ns(strip.frame->end),
                                                                    span_times(period, row->end)));
    for (Span at = machine_refresh_after(&lane->machine, def, span_add(from, span_from_ns(1)));
         span_ceil(at) <= strip.frame->end; at = span_add(at, period)) {
        const bool is_new = span_ceil(at) == timing.flipped;
        const bool is_torn =
            def->vsync == VSYNC_OFF && span_ceil(span_sub(at, period)) < timing.began;
        put(row, column_of(strip, span_ceil(at)),
            is_torn  ? '/'
            : is_new ? '^'
                     : 'x',
            is_torn  ? INK_NOTICE
            : is_new ? INK_PLAIN
                     : INK_ALARM);
    }
}

/* In the last columns that no refresh has taken. */
static void draw_steps(const Pen *row, Strip strip) {
    const FrameSample *const frame = strip.frame;
    const NumberText label = frame->steps > 0 ? tick_count_label(frame) : (NumberText){"0"};
    const Ink ink = frame->steps > 0 ? tick_count_ink(frame) : INK_NOTICE;
    size_t length = strlen(label.text);
    for (int64_t col = strip.first + strip.count - 1;
         length > 0 && col >= int64_max(strip.first, row->col); col--) {
        if (canvas_cell(row->canvas, (int)col, row->row)->glyph == ' ') {
            put(row, col, (uint32_t)label.text[--length], ink);
        }
    }
}

void pacing_draw(const Screen *screen, const Lane *lane, Pen frames, Pen ticks) {
    const LoopDef *const def = &lane->loop.def;
    const Span period = has_display(def) ? display_period(def) : span_period(def->limit);
    const double columns_a_second = COLUMNS_A_PERIOD / span_seconds(period);
    int64_t end = frames.end;
    size_t age = 0;
    for (const FrameSample *frame = NULL;
         end > frames.col && (frame = telemetry_frame(telemetry_of(screen, lane), age++));) {
        const double length = real_seconds(frame->end - frame->timing.began);
        const int64_t count = int64_max(1, llrint(length * columns_a_second));
        const Strip strip = {frame, end - count, count};
        draw_work(&frames, strip);
        if (has_display(def)) {
            draw_refreshes(&ticks, strip, lane);
        }
        draw_steps(&ticks, strip);
        end -= count;
    }
}
