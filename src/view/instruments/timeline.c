/* Draws the instruments that show a lane's frames: the timeline, alpha and input lag. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "view/parts.h"

/* The number of a frame's ticks, followed by "c" if the frame dropped time or "!" if it ran extra
 * ticks to catch up. This runs for every column of every frame, so the two usual labels avoid
 * printf. */
static NumberText tick_count_label(const FrameSample *frame) {
    NumberText label = {{frame->steps > 0 ? '1' : '.'}};
    if (frame->steps > 1 || (frame->steps > 0 && (frame->dropped || frame->races))) {
        snprintf(label.text, sizeof label.text, "%" PRId64 "%s", frame->steps,
                 frame->races     ? "!"
                 : frame->dropped ? "c"
                                  : "");
    }
    return label;
}

/* A frame that hit the cap gets a calm colour, because the cap is the remedy and not the problem.
 * No tick and one tick share a colour: the row scrolls in every frame, and a change of colour in
 * each column would cost ten times the bytes. */
static Ink tick_count_ink(const FrameSample *frame) {
    return frame->races       ? INK_ALARM
           : frame->dropped   ? INK_KEY
           : frame->steps > 1 ? INK_NOTICE
                              : INK_GAUGE;
}

/* The timeline of a machine with a display or a frame limiter. Each column is a fixed fraction of
 * the refresh period, so that work, waiting and refreshes can be told apart within a frame. */

enum { COLUMNS_A_PERIOD = 6, COLS_FOR_NET_LEGEND = 58, COLS_FOR_BARE_COUNT = 4 };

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

/* Marks each refresh: / for a torn picture, ^ for a new one, and x for the old one again. */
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

/* Writes the frame's number of ticks in its last columns that have no mark for a refresh. */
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

static int64_t paced_columns(const LoopDef *def, const FrameSample *frame) {
    const Span period = has_display(def) ? display_period(def) : span_period(def->limit);
    const double length = real_seconds(frame->end - frame->timing.began);
    return int64_max(1, llrint(length * (COLUMNS_A_PERIOD / span_seconds(period))));
}

static void draw_paced_timeline(const Screen *screen, const Lane *lane, Pen frames, Pen ticks) {
    const LoopDef *const def = &lane->loop.def;
    int64_t end = frames.end;
    size_t age = 0;
    for (const FrameSample *frame = NULL;
         end > frames.col && (frame = recent_frame(screen, lane, age++));) {
        const int64_t count = paced_columns(def, frame);
        const Strip strip = {frame, end - count, count};
        draw_work(&frames, strip);
        if (has_display(def)) {
            draw_refreshes(&ticks, strip, lane);
        }
        draw_steps(&ticks, strip);
        end -= count;
    }
}

/* The usual timeline, and alpha. Both scroll with the frames, with the newest on the right. */

/* A frame takes one column, and a long one more, in proportion. */
#define TIME_PER_COLUMN (SECOND / 40)

static void draw_frame_length(Pen pen, const FrameSample *frame) {
    const Ink ink = frame->hitch ? INK_NOTICE : INK_WORK;
    char label[48];
    if (pen_room(&pen) > 1 && snprintf(label, sizeof label, "%s%.0fms", frame->hitch ? "H" : "",
                                       real_seconds(frame->length) * 1000) < pen_room(&pen)) {
        pen_write_right(&pen, ink, "|");
        pen_write_right(&pen, ink, label);
    } else {
        pen_write_right(&pen, ink, frame->hitch ? "H" : "|");
    }
    pen_fill_to(&pen, INK_FAINT, '-', pen.end);
}

/* A count of several characters gets spaces that separate it from its neighbours. */
static int64_t frame_columns(const FrameSample *frame, int label_width, bool next_is_narrow) {
    return int64_max(frame->length / TIME_PER_COLUMN,
                     label_width > 1 ? label_width + 1 + next_is_narrow : 1);
}

/* Draws one frame at the right end of the two rows, and returns how many columns it took. */
static int draw_frame(Pen frames, Pen ticks, const FrameSample *frame, bool next_is_narrow) {
    const NumberText label = tick_count_label(frame);
    const int width = (int)strlen(label.text);
    const int columns =
        (int)int64_min(frame_columns(frame, width, next_is_narrow), pen_room(&frames));
    frames.col = ticks.col = frames.end - columns;
    ticks.end = frames.end - (next_is_narrow && columns > width + 1);
    draw_frame_length(frames, frame);
    pen_write_right(&ticks, tick_count_ink(frame), label.text);
    if (frame->dropped) {
        pen_write_right(&ticks, INK_KEY, " time dropped: ");
    }
    return columns;
}

void timeline_draw(const Screen *screen, const Lane *lane, Rect rect) {
    Pen frames = pen_at(screen->canvas, rect, 0);
    Pen ticks = pen_at(screen->canvas, rect, 1);
    if (screen->layout.overlaid) {
        pen_format(&frames, ink_for_lane(lane->index), " %d", lane->index + 1);
        ticks.col = frames.col;
    }
    pen_write(&frames, INK_FAINT, " frames ");
    pen_write(&ticks, INK_FAINT, " ticks  ");
    if (is_paced(&lane->loop.def)) {
        draw_paced_timeline(screen, lane, frames, ticks);
        return;
    }
    size_t age = 0;
    int columns = 0;
    for (const FrameSample *frame = NULL;
         pen_room(&frames) > 0 && (frame = recent_frame(screen, lane, age++));) {
        columns = draw_frame(frames, ticks, frame, columns == 1);
        frames.end -= columns;
    }
}

/* A peer's row of the timeline. Its frames line up with those of the rows above, if they show. */

typedef struct {
    char mark;
    int64_t count;
    const char *singular, *plural;
    Ink ink;
} NetCount;

/* Where there is little room, the later counts lose their words. */
static void write_net_counts(Pen pen, const Lane *lane, int64_t predicted) {
    const NetCount counts[] = {{'?', predicted, "predicted", "predicted", INK_KEY},
                               {'R', lane->totals.rollbacks, "rollback", "rollbacks", INK_NOTICE},
                               {'S', lane->totals.stalls, "stall", "stalls",
                                lane->totals.stalls > 0 ? INK_ALARM : INK_FAINT}};
    const size_t last = COUNT_OF(counts) - 1;
    pen_write(&pen, INK_GAUGE, pen_room(&pen) >= COLS_FOR_NET_LEGEND ? " = confirmed," : "");
    for (size_t i = lane->loop.def.net.mode == NET_ROLLBACK ? 0 : last; i <= last; i++) {
        const NetCount *const count = &counts[i];
        const char *const comma = i < last ? "," : "";
        char text[64];
        snprintf(text, sizeof text, " %c %" PRId64 " %s%s", count->mark, count->count,
                 count->count == 1 ? count->singular : count->plural, comma);
        if (text_width(text) > pen_room(&pen) - (int)(last - i) * COLS_FOR_BARE_COUNT) {
            snprintf(text, sizeof text, " %c %" PRId64 "%s", count->mark, count->count, comma);
        }
        pen_write_whole(&pen, count->ink, text);
    }
}

/* Where frames share a column, the later of these is shown. */
typedef enum { MARK_CONFIRMED, MARK_PREDICTED, MARK_STALL, MARK_ROLLBACK } NetMark;

static NetMark net_mark(const FrameSample *frame, int64_t confirmed, bool is_last_column) {
    return frame->repeated_steps > 0 && is_last_column ? MARK_ROLLBACK
           : frame->is_stalled                         ? MARK_STALL
           : frame->tick > confirmed                   ? MARK_PREDICTED
                                                       : MARK_CONFIRMED;
}

static void put_net_mark(const Pen *pen, NetMark mark) {
    const Ink inks[] = {INK_GAUGE, INK_KEY, INK_ALARM, ink_reversed(INK_NOTICE)};
    *canvas_cell(pen->canvas, pen->end, pen->row) = cell_of((uint32_t) "=?SR"[mark], inks[mark]);
}

/* Without the rows above, a column is 1/60 s, so that fast frames do not rush the marks past. A
 * frame that ends on a boundary must not flicker between two columns. */
static int64_t column_at(RealTime time) {
    return (int64_t)(real_seconds(time + MILLISECOND) * 60);
}

static int64_t net_columns(const Screen *screen, const Lane *lane, const FrameSample *frame,
                           bool next_is_narrow) {
    if (screen->layout.panes[lane->index].timeline.rows == 0) {
        return column_at(frame->active_time) - column_at(frame->active_time - frame->length);
    }
    return is_paced(&lane->loop.def)
               ? paced_columns(&lane->loop.def, frame)
               : frame_columns(frame, (int)strlen(tick_count_label(frame).text), next_is_narrow);
}

void net_ticks_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const Seat *const seat = &screen->sim->seats[lane->index];
    if (!seat_has_peers(seat)) {
        return;
    }
    const Prediction prediction = seat_prediction(seat);
    Pen pen = pen_at(screen->canvas, rect, 0);
    pen_write(&pen, INK_FAINT,
              screen->layout.panes[lane->index].timeline.rows > 0 ? " net    " : " net ");
    size_t age = 0;
    int64_t columns = 0;
    NetMark mark = MARK_CONFIRMED;
    for (const FrameSample *frame = NULL;
         pen_room(&pen) > 0 && (frame = recent_frame(screen, lane, age++));) {
        const NetMark own = net_mark(frame, prediction.confirmed, true);
        mark = own > mark ? own : mark;
        columns = net_columns(screen, lane, frame, columns == 1);
        for (int64_t i = 0; i < columns && pen_room(&pen) > 0; i++) {
            pen.end--;
            put_net_mark(&pen, i == 0 ? mark : net_mark(frame, prediction.confirmed, false));
        }
        mark = columns > 0 ? MARK_CONFIRMED : mark;
    }
    write_net_counts(pen_at(screen->canvas, rect, 1), lane, prediction.predicted);
}

static void draw_alpha_history(const Screen *screen, Pen pen, const Lane *lane) {
    static const char levels[] = "_.-'\"";
    size_t age = 0;
    for (const FrameSample *frame = NULL;
         pen_room(&pen) > 0 && (frame = recent_frame(screen, lane, age++));) {
        const double alpha = clamp_below_one(frame->alpha);
        const uint32_t glyph = screen->glyphs == GLYPHS_ASCII
                                   ? (uint32_t)levels[(int)(alpha * (sizeof levels - 1))]
                                   : GLYPH_LOWER_EIGHTH + (uint32_t)(alpha * 7);
        *canvas_cell(screen->canvas, --pen.end, pen.row) =
            cell_of(glyph, (Ink){tint_of(COLOR_HUE_GREEN, SHADE_SOFT), 0});
    }
}

void alpha_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const Loop *const loop = &lane->loop;
    Pen pen = pen_at(screen->canvas, rect, 0);
    if (loop->def.step != STEP_FIXED) {
        pen_write(&pen, INK_FAINT, " alpha: this loop has no accumulator");
        return;
    }
    char owed[96];
    snprintf(owed, sizeof owed, " curr %7s of %s ms ",
             number_rounded(span_seconds(span_add(loop->accumulator, loop->debt)) * 1000, 1).text,
             number_rounded(span_seconds(loop->dt) * 1000, 1).text);
    pen_write(&pen, INK_FAINT, " prev ");
    pen_write_right(&pen, INK_PLAIN, loop->stepper->is_external ? " curr " : owed);
    pen_draw_bar(&pen, screen, pen_room(&pen) - 2, loop->frame.alpha);
    pen = pen_at(screen->canvas, rect, 1);
    pen_write(&pen, INK_FAINT, " alpha ");
    const double alpha = loop->frame.alpha;
    pen_format(&pen, alpha < 0 || alpha > 1 ? INK_ALARM : INK_STRONG, "%s ",
               number_rounded(floor(alpha * 100) / 100, 2).text);
    draw_alpha_history(screen, pen, lane);
}

/* The instrument for input lag: the last press's stages, as numbers and as one bar. */

/* The bar has the same scale in every lane, so that the lanes can be compared. */
#define LAG_PER_COLUMN (5 * MILLISECOND)

static const struct {
    const char *name;
    Color color;
} STAGES[LAG_STAGES] = {
    [LAG_FRAME] = {"frame", COLOR_HUE_BLUE},
    [LAG_TICK] = {"tick", COLOR_HUE_GREEN},
    [LAG_INTERP] = {"interp", COLOR_HUE_ORANGE},
    [LAG_DISPLAY] = {"display", COLOR_HUE_MAGENTA},
};

enum { COLS_FOR_NAMES = 60 };

void lag_stages_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const RealTime *const stages = lane->lag.result;
    Pen pen = pen_at(screen->canvas, rect, 0);
    pen_write(&pen, INK_FAINT, " lag ");
    if (!lane->lag.has_result) {
        pen_write(&pen, INK_FAINT, "shows after a press of an arrow key");
        return;
    }
    pen_format(&pen, INK_STRONG, "%3s ms",
               number_rounded(lane_value(lane, QUANTITY_LAG) * 1000, 0).text);
    for (LagStage stage = 0; stage < LAG_STAGES; stage++) {
        pen_format(&pen, (Ink){(Tint)STAGES[stage].color, 0}, " %.*s %-2s",
                   rect.cols < COLS_FOR_NAMES ? 1 : 9, STAGES[stage].name,
                   number_rounded(real_seconds(stages[stage]) * 1000, 0).text);
    }
    pen_put(&pen, INK_PLAIN, ' ');
    const int start = pen.col;
    RealTime sum = LAG_PER_COLUMN / 2;
    for (LagStage stage = 0; stage < LAG_STAGES; stage++) {
        sum += stages[stage];
        pen_fill_to(&pen, (Ink){(Tint)STAGES[stage].color, STYLE_REVERSE},
                    (uint32_t)STAGES[stage].name[0],
                    start + (int)int64_min(sum / LAG_PER_COLUMN, rect.cols));
    }
}
