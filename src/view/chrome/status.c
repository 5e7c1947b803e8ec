/* Draws the status: two lines of numbers about the focused lane's loop. */
#include <inttypes.h>
#include <stdio.h>

#include "view/parts.h"

enum { ACCUMULATOR_COLS = 10, SPINS_A_SECOND = 5, HEAVY_RULE = 0x2501 };
#define SLOW_SPEED_SHARE 0.9

void pen_draw_bar(Pen *pen, const Screen *screen, int width, double share) {
    const bool in_ascii = screen->glyphs == GLYPHS_ASCII;
    const int start = pen->col + 1;
    pen_put(pen, INK_FAINT, '[');
    pen_fill_to(pen, INK_GAUGE, in_ascii ? '#' : HEAVY_RULE,
                start + (int)(clamp_below_one(share) * width + 0.5));
    pen_fill_to(pen, INK_RULE, in_ascii ? '.' : line_glyph(screen), start + width);
    pen_put(pen, INK_FAINT, ']');
}

/* Pads the value to `width`, so that a changing number does not move the fields after it. */
static void write_field(Pen *pen, const char *label, Ink ink, int width, const char *value) {
    pen_format(pen, INK_FAINT, " %s ", label);
    pen_format(pen, ink, "%-*s", width, value);
}

static NumberText with_unit(double value, int decimals, char unit) {
    NumberText text;
    snprintf(text.text, sizeof text.text, "%.30s%c", number_rounded(value, decimals).text, unit);
    return text;
}

static NumberText rate_text(double rate) {
    return number_rounded(rate, rate > 0 && rate < 9.95);
}

static void draw_times(Pen pen, const Screen *screen, const Lane *lane) {
    const Display *const display = &screen->view->display;
    const Rates rates = screen->sim->playback.held
                            ? (Rates){0}
                            : telemetry_rates(sim_telemetry(screen->sim, lane), lane);
    const double asked = ratio_value(lane->loop.def.timescale);
    const bool is_moving = !sim_is_paused(screen->sim, lane) && lane->totals.frames > 0;
    const bool is_slow = is_moving && rates.speed < asked * SLOW_SPEED_SHARE;
    write_field(&pen, "game time", INK_STRONG, 7,
                with_unit(span_seconds(lane->state.time.elapsed), 2, 's').text);
    write_field(&pen, "real time", INK_STRONG, 6,
                with_unit(real_seconds(display->clock), 1, 's').text);
    pen_put(&pen, INK_KEY, (uint32_t) "|/-\\"[display->clock / (SECOND / SPINS_A_SECOND) % 4]);
    write_field(&pen, " frames/s", INK_STRONG, 4, rate_text(rates.frames).text);
    write_field(&pen, "ticks/s", INK_STRONG, 4, rate_text(rates.ticks).text);
    write_field(&pen, "speed", is_slow ? INK_NOTICE : INK_STRONG, 0,
                with_unit(rates.speed, 2, 'x').text);
}

/* Each figure is left out until it is known, or if it does not fit. */
static void draw_connection(Pen *pen, const Display *display) {
    char text[64];
    snprintf(text, sizeof text, " ping %" PRId64 "ms ",
             (display->round_trip + MILLISECOND / 2) / MILLISECOND);
    pen_write_right(pen, INK_FAINT, display->round_trip > 0 ? text : "");
    snprintf(text, sizeof text, " sent %s frames/s ", rate_text(display->presented_rate).text);
    pen_write_right(pen, INK_FAINT, display->presented_rate > 0 ? text : "");
}

/* The timescale is shown only if it is not 1, and the time lost only if there is any. */
static void draw_accumulator(Pen pen, const Screen *screen, const Lane *lane) {
    const Frame *const frame = &lane->loop.frame;
    const Ratio timescale = lane->loop.def.timescale;
    const Span dropped = lane->totals.dropped;
    char text[64];
    pen_write(&pen, INK_FAINT, " next tick ");
    pen_draw_bar(&pen, screen, ACCUMULATOR_COLS, frame->alpha);
    snprintf(text, sizeof text, "%s%s", number_rounded((double)frame->steps, 0).text,
             frame->capped ? " (limit)" : "");
    write_field(&pen, " ticks this frame", frame->capped ? INK_NOTICE : INK_STRONG, 2, text);
    if (timescale.num != timescale.den) {
        snprintf(text, sizeof text, " timescale %.3gx ", ratio_value(timescale));
        pen_write_whole(&pen, INK_NOTICE, text);
    }
    if (span_is_positive(dropped) && !lane->loop.stepper->is_external) {
        snprintf(text, sizeof text, " time lost %s",
                 with_unit(span_seconds(dropped), dropped.ns < 10 * SECOND ? 2 : 1, 's').text);
        pen_write_whole(&pen, INK_NOTICE, text);
    }
    if (screen->view->display.is_live) {
        draw_connection(&pen, &screen->view->display);
    }
}

void status_draw(const Screen *screen) {
    const Rect rect = screen->layout.status;
    const Lane *const lane = focused_lane(screen);
    Pen pen = pen_at(screen->canvas, rect, 0);
    if (screen->sim->lane_count > 1) {
        pen_format(&pen, ink_reversed(ink_for_lane(lane->index)), " %d)", lane->index + 1);
    }
    draw_times(pen, screen, lane);
    draw_accumulator(pen_at(screen->canvas, rect, 1), screen, lane);
}
