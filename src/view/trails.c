/* Where bodies have been drawn: trails, and the strobe. */
#include "parts.h"

#define DEFAULT_TRAIL_SECONDS 3.0
#define STROBE_SECONDS 2.0

static Vec2 cell_of_point(const Screen *screen, const Lane *lane, const TrailPoint *point) {
    return world_cell(screen, lane, (Vec2){(double)point->x, (double)point->y});
}

static void draw_trails(const Screen *screen, const Lane *lane) {
    const double now = span_seconds(lane->state.time.elapsed);
    const double least = view_shows(screen->view, INSTRUMENT_TRAILS) ? DEFAULT_TRAIL_SECONDS : 0;
    const double longest = max_of(least, telemetry_of(screen, lane)->longest_trail);
    Brush brush = world_brush(screen, lane, INK_FAINT);
    const TrailPoint *point = NULL;
    for (size_t age = 0; (point = telemetry_trail_point(telemetry_of(screen, lane), age)) &&
                         now - point->game_time < longest;
         age++) {
        const Body *const body = lane_find_body(lane, point->body);
        if (body && now - point->game_time < max_of(least, (double)body->look.trail)) {
            const Color color = world_body_color(screen, lane, body);
            const bool is_old =
                2 * (now - point->game_time) > max_of(least, (double)body->look.trail);
            brush.ink = (Ink){tint_of(color, is_old ? SHADE_SOFT : SHADE_FULL), 0};
            brush_dot(&brush, cell_of_point(screen, lane, point));
        }
    }
}

static uint32_t strobe_glyph(int frames) {
    return frames == 1 ? '|' : frames <= 9 ? (uint32_t)('0' + frames) : '#';
}

static void join_marks(const Screen *screen, const Lane *lane, const TrailPoint *older,
                       const TrailPoint *newer) {
    Brush brush = world_brush(screen, lane, INK_RULE);
    brush.glyph = '-';
    const Vec2 from = cell_of_point(screen, lane, older);
    const Vec2 to = cell_of_point(screen, lane, newer);
    if (hypotf(newer->x - older->x, newer->y - older->y) <= newer->longest_step) {
        brush_line(&brush, from, to);
    }
}

/* A bar for each frame of the selected body. Frames that drew it in one and the same place show as
 * their number, so a still picture tells stutter from slow, even motion. A line under the bars
 * joins them, so that at any scale a gap means a jump. */
static void draw_strobe(const Screen *screen, const Lane *lane, bool lines) {
    const Body *const body = lane_selected_body(lane);
    const double now = span_seconds(lane->state.time.elapsed);
    const Brush brush = world_brush(screen, lane, INK_NOTICE);
    const TrailPoint *newer = NULL;
    const TrailPoint *point = NULL;
    int frames = 0;
    for (size_t age = 0; body && (point = telemetry_trail_point(telemetry_of(screen, lane), age)) &&
                         now - point->game_time < STROBE_SECONDS;
         age++) {
        if (!body_name_equal(point->body.name, body->name)) {
            continue;
        }
        frames = newer && newer->x == point->x && newer->y == point->y ? frames + 1 : 1;
        if (!lines) {
            brush_put(&brush, cell_of_point(screen, lane, point), strobe_glyph(frames));
        } else if (newer && frames == 1) {
            join_marks(screen, lane, point, newer);
        }
        newer = point;
    }
}

void trails_draw(const Screen *screen, const Lane *lane) {
    draw_trails(screen, lane);
    if (view_shows(screen->view, INSTRUMENT_STROBE)) {
        draw_strobe(screen, lane, true);
        draw_strobe(screen, lane, false);
    }
}
