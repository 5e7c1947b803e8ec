/* Two instruments that scroll with the frames, the newest on the right: the timeline and alpha. */
#include <stdio.h>
#include <string.h>

#include "view/parts.h"

/* A frame takes one column, and a long one more, in proportion. */
#define TIME_PER_COLUMN (SECOND / 40)
enum { LOWEST_BLOCK = 0x2581 };

static void draw_frame_length(Pen pen, const FrameSample *frame) {
    const Ink ink = frame->hitch ? INK_NOTICE : (Ink){COLOR_HUE_BLUE, 0};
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

/* Draws at the right ends of the two rows, and returns how many columns it took. The count of a
 * frame of several columns is parted from its neighbours' by spaces. */
static int draw_frame(Pen frames, Pen ticks, const FrameSample *frame, bool next_is_narrow) {
    const NumberText label = tick_count_label(frame);
    const int width = (int)strlen(label.text);
    const int64_t wanted =
        int64_max(frame->length / TIME_PER_COLUMN, width > 1 ? width + 1 + next_is_narrow : 1);
    const int columns = (int)int64_min(wanted, pen_room(&frames));
    frames.col = ticks.col = frames.end - columns;
    ticks.end = frames.end - (next_is_narrow && columns > width + 1);
    draw_frame_length(frames, frame);
    pen_write_right(&ticks, tick_count_ink(frame), label.text);
    if (frame->dropped) {
        pen_write_right(&ticks, INK_KEY, " time dropped: ");
    }
    return columns;
}

void timeline_draw(const Screen *screen, const Lane *lane) {
    const Rect rect = screen->layout->panes[lane->index].timeline;
    if (rect.rows == 0) {
        return;
    }
    Pen frames = pen_at(screen->canvas, rect, 0);
    Pen ticks = pen_at(screen->canvas, rect, 1);
    if (screen->layout->overlaid) {
        pen_format(&frames, ink_for_lane(lane->index), " %d", lane->index + 1);
        ticks.col = frames.col;
    }
    pen_write(&frames, INK_FAINT, " frames ");
    pen_write(&ticks, INK_FAINT, " ticks  ");
    if (is_paced(&lane->loop.def)) {
        pacing_draw(screen, lane, frames, ticks);
        return;
    }
    size_t age = 0;
    int columns = 0;
    for (const FrameSample *frame = NULL;
         pen_room(&frames) > 0 && (frame = telemetry_frame(telemetry_of(screen, lane), age++));) {
        columns = draw_frame(frames, ticks, frame, columns == 1);
        frames.end -= columns;
    }
}

static void draw_alpha_history(const Screen *screen, Pen pen, const Lane *lane) {
    static const char levels[] = "_.-'\"";
    size_t age = 0;
    for (const FrameSample *frame = NULL;
         pen_room(&pen) > 0 && (frame = telemetry_frame(telemetry_of(screen, lane), age++));) {
        const double alpha = share_within_one(frame->alpha);
        const uint32_t glyph = screen->glyphs == GLYPHS_ASCII
                                   ? (uint32_t)levels[(int)(alpha * (sizeof levels - 1))]
                                   : LOWEST_BLOCK + (uint32_t)(alpha * 7);
        *canvas_cell(screen->canvas, --pen.end, pen.row) =
            cell_of(glyph, (Ink){tint_of(COLOR_HUE_GREEN, SHADE_SOFT), 0});
    }
}

void alpha_draw(const Screen *screen, const Lane *lane) {
    const Rect rect = screen->layout->panes[lane->index].alpha;
    if (rect.rows == 0) {
        return;
    }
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
    pen_write_right(&pen, INK_PLAIN, loop->stepper->is_foreign ? " curr " : owed);
    pen_draw_bar(&pen, screen, pen_room(&pen) - 2, loop->frame.alpha);
    pen = pen_at(screen->canvas, rect, 1);
    pen_write(&pen, INK_FAINT, " alpha ");
    const double alpha = loop->frame.alpha;
    pen_format(&pen, alpha < 0 || alpha > 1 ? INK_ALARM : INK_STRONG, "%s ",
               number_rounded(floor(alpha * 100) / 100, 2).text);
    draw_alpha_history(screen, pen, lane);
}
