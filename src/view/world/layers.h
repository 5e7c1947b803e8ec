/* The layers of a lane's picture, from back to front, and the helpers that they share. */
#ifndef VIEW_WORLD_LAYERS_H
#define VIEW_WORLD_LAYERS_H

#include "view/parts.h"

void backdrop_draw(const Screen *screen, const Picture *picture);
void static_bodies_draw(const Screen *screen, const Picture *picture);
void trails_draw(const Screen *screen, const Picture *picture);
void finish_lines_draw(const Screen *screen, const Picture *picture);
/* Where bodies had been drawn before a recent rollback moved them. */
void ghosts_draw(const Screen *screen, const Picture *picture);
void links_draw(const Screen *screen, const Picture *picture);
/* Also draws static particles, which their own links would otherwise hide. */
void moving_bodies_draw(const Screen *screen, const Picture *picture);
/* Draws their ends again, so that a body which stops on one does not hide all of it. */
void finish_ends_draw(const Screen *screen, const Picture *picture);
void pivots_draw(const Screen *screen, const Picture *picture);
/* Draws an X on each pinned body and, in overlaid lanes, the lane's number on each moving one. */
void body_labels_draw(const Screen *screen, const Picture *picture);
void pending_draw(const Screen *screen, const Picture *picture);
void marks_draw(const Screen *screen, const Picture *picture);

/* Fills the faces of cloths and soft bodies. Returns how many faces border each link, up to
 * INSIDE_SKIN, or NULL if it has drawn none. The caller frees that. */
enum { INSIDE_SKIN = 2 };
uint8_t *skin_draw(const Screen *screen, const Picture *picture);

/* A link's "heat" is its load on a scale from 0 to 1. If any link can break, 1 is each link's own
 * strength. Otherwise it is the greatest force so far. */
typedef struct {
    double greatest; /* 0: loads are not shown */
    bool has_breakable;
} LoadScale;

LoadScale load_scale(const Screen *screen, const Picture *picture);
double load_heat(const Screen *screen, const Picture *picture, LoadScale scale, int32_t link);
Ink ink_for_heat(double heat);
void load_legend_draw(const Screen *screen, const Picture *picture);

/* The circle that turns on this link, if it is drawn as a wheel; otherwise NULL. */
const Body *wheel_on(const Screen *screen, const Picture *picture, Link link);
Color world_body_color(const Screen *screen, const Picture *picture, const Body *body);

static inline const Viewport *viewport_of(const Screen *screen, const Picture *picture) {
    return &screen->layout.panes[picture->lane].viewport;
}

static inline Brush world_brush(const Screen *screen, const Picture *picture, Ink ink) {
    return (Brush){screen->canvas, viewport_of(screen, picture)->rect, ink,
                   screen->glyphs != GLYPHS_ASCII, 0};
}

/* The cell coordinates of a point of the world. */
static inline Vec2 world_cell(const Screen *screen, const Picture *picture, Vec2 point) {
    return viewport_to_cell(viewport_of(screen, picture), point);
}

/* The cell coordinates at which the body's centre is drawn. */
static inline Vec2 body_cell(const Screen *screen, const Picture *picture, const Body *body) {
    return world_cell(screen, picture, picture_pose(picture, body).pos);
}

/* The character that the scene gives a body, or 0 if it has none that this terminal can show. */
static inline uint32_t glyph_of(const Screen *screen, Look look) {
    return look.glyph > '~' && !screen->view->display.unicode ? 0 : look.glyph;
}

#endif
