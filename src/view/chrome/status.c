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

static NumberText count_text(int64_t count) {
    return number_rounded((double)count, 0);
}

static void draw_times(Pen pen, const Screen *screen, const Lane *lane) {
    const Display *const display = &screen->view->display;
    const Rates rates = screen->sim->playback.held
                            ? (Rates){0}
                            : telemetry_rates(sim_telemetry(screen->sim, lane), lane);
    const double asked = ratio_value(lane->loop.def.timescale);
    const bool is_moving = !sim_is_paused(screen->sim, lane) && lane->totals.frames > 0;
    const bool is_slow = is_moving && rates.speed < asked * SLOW_SPEED_SHARE;
    write_field(&pen, "game", INK_STRONG, 7,
                with_unit(span_seconds(lane->state.time.elapsed), 2, 's').text);
    write_field(&pen, "real", INK_STRONG, 6, with_unit(real_seconds(display->clock), 1, 's').text);
    pen_put(&pen, INK_KEY, (uint32_t) "|/-\\"[display->clock / (SECOND / SPINS_A_SECOND) % 4]);
    write_field(&pen, " fps", INK_STRONG, 4, rate_text(rates.frames).text);
    write_field(&pen, "ticks/s", INK_STRONG, 4, rate_text(rates.ticks).text);
    pen_write(&pen, INK_FAINT, " speed ");
    pen_format(&pen, is_slow ? INK_NOTICE : INK_STRONG, "%sx", number_rounded(rates.speed, 2).text);
    pen_write(&pen, INK_FAINT, " of ");
    pen_format(&pen, asked == 1 ? INK_STRONG : INK_NOTICE, "%.3gx", asked);
    pen_write(&pen, INK_FAINT, pen_room(&pen) >= 6 ? " asked" : "");
}

static void draw_link_stats(Pen *pen, const Display *display) {
    char text[96];
    int length =
        snprintf(text, sizeof text, "shown %s/s ", rate_text(display->presented_rate).text);
    if (display->round_trip > 0) {
        snprintf(text + length, sizeof text - (size_t)length, "rtt %" PRId64 "ms ",
                 (display->round_trip + MILLISECOND / 2) / MILLISECOND);
    }
    const int end = pen->end;
    pen_write_right(pen, INK_FAINT, text);
    if (pen->end == end) {
        text[length] = '\0';
        pen_write_right(pen, INK_FAINT, text);
    }
}

static void draw_accumulator(Pen pen, const Screen *screen, const Lane *lane) {
    const Display *const display = &screen->view->display;
    const Frame *const frame = &lane->loop.frame;
    const LaneTotals *const totals = &lane->totals;
    const Ink overload = totals->cap_hits > 0 ? INK_NOTICE : INK_STRONG;
    const int64_t cap = loop_cap(&lane->loop.def);
    const bool is_external = lane->loop.stepper->is_external;
    char ticks[72];
    snprintf(ticks, sizeof ticks, "%s/%s", count_text(frame->steps).text,
             is_external        ? "?"
             : cap == INT64_MAX ? "-"
                                : count_text(cap).text);
    pen_write(&pen, INK_FAINT, " acc ");
    pen_draw_bar(&pen, screen, ACCUMULATOR_COLS, frame->alpha);
    write_field(&pen, "ticks", frame->capped ? INK_NOTICE : INK_STRONG, 4, ticks);
    const NumberText dropped =
        with_unit(span_seconds(totals->dropped), totals->dropped.ns < 10 * SECOND ? 2 : 1, 's');
    write_field(&pen, "cap hits", overload, 2,
                is_external ? "?" : count_text(totals->cap_hits).text);
    write_field(&pen, "dropped", overload, 5, is_external ? "?" : dropped.text);
    if (display->is_live) {
        pen_put(&pen, INK_PLAIN, ' ');
        draw_link_stats(&pen, display);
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
