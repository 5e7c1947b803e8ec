/* Where bodies have been drawn: trails, and the strobe. */
#include "view/parts.h"

#define DEFAULT_TRAIL_SECONDS 3.0
#define STROBE_SECONDS 2.0

static Vec2 cell_of_point(const Screen *screen, const Picture *picture, const TrailPoint *point) {
    return world_cell(screen, picture, (Vec2){(double)point->x, (double)point->y});
}

static void draw_trails(const Screen *screen, const Picture *picture) {
    const double now = span_seconds(picture->time.elapsed);
    const double least = view_shows(screen->view, INSTRUMENT_TRAILS) ? DEFAULT_TRAIL_SECONDS : 0;
    const double longest = max_of(least, tracks_of(screen, picture->lane)->longest_trail);
    Brush brush = world_brush(screen, picture, INK_FAINT);
    const TrailPoint *point = NULL;
    for (size_t age = 0; (point = tracks_trail_point(tracks_of(screen, picture->lane), age)) &&
                         now - point->game_time < longest;
         age++) {
        const Body *const body = picture_find_body(picture, point->body);
        if (body && now - point->game_time < max_of(least, (double)body->look.trail)) {
            const Color color = world_body_color(screen, picture, body);
            const bool is_old =
                2 * (now - point->game_time) > max_of(least, (double)body->look.trail);
            brush.ink = (Ink){tint_of(color, is_old ? SHADE_SOFT : SHADE_FULL), 0};
            brush_dot(&brush, cell_of_point(screen, picture, point));
        }
    }
}

static uint32_t strobe_glyph(int frames) {
    return frames == 1 ? '|' : frames <= 9 ? (uint32_t)('0' + frames) : '#';
}

static void join_marks(const Screen *screen, const Picture *picture, const TrailPoint *older,
                       const TrailPoint *newer) {
    Brush brush = world_brush(screen, picture, INK_RULE);
    brush.glyph = '-';
    const Vec2 from = cell_of_point(screen, picture, older);
    const Vec2 to = cell_of_point(screen, picture, newer);
    if (hypotf(newer->x - older->x, newer->y - older->y) <= newer->longest_step) {
        brush_line(&brush, from, to);
    }
}

/* A bar for each frame of the selected body. Frames that drew it in one and the same place show as
 * their number, so a still picture tells stutter from slow, even motion. A line under the bars
 * joins them, so that at any scale a gap means a jump. */
static void draw_strobe(const Screen *screen, const Picture *picture, bool lines) {
    const Body *const body = picture_selected_body(picture);
    const double now = span_seconds(picture->time.elapsed);
    const Brush brush = world_brush(screen, picture, INK_NOTICE);
    const TrailPoint *newer = NULL;
    const TrailPoint *point = NULL;
    int frames = 0;
    for (size_t age = 0;
         body && (point = tracks_trail_point(tracks_of(screen, picture->lane), age)) &&
         now - point->game_time < STROBE_SECONDS;
         age++) {
        if (!body_name_equal(point->body.name, body->name)) {
            continue;
        }
        frames = newer && newer->x == point->x && newer->y == point->y ? frames + 1 : 1;
        if (!lines) {
            brush_put(&brush, cell_of_point(screen, picture, point), strobe_glyph(frames));
        } else if (newer && frames == 1) {
            join_marks(screen, picture, point, newer);
        }
        newer = point;
    }
}

void trails_draw(const Screen *screen, const Picture *picture) {
    draw_trails(screen, picture);
    if (view_shows(screen->view, INSTRUMENT_STROBE)) {
        draw_strobe(screen, picture, true);
        draw_strobe(screen, picture, false);
    }
}
