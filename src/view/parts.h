/* The parts of the screen, a file each. A part draws on blank cells inside its rectangle. */
#ifndef VIEW_PARTS_H
#define VIEW_PARTS_H

#include "brush.h"
#include "layout.h"

/* What every part reads, and what it draws on. */
typedef struct {
    const View *view;
    const Sim *sim;
    const Layout *layout;
    Canvas *canvas;
    Picture pictures[MAX_LANES];
} Screen;

static inline const Lane *focused_lane(const Screen *screen) {
    return &screen->sim->lanes[sim_leader(screen->view->focus)];
}

static inline const Picture *picture_of(const Screen *screen, const Lane *lane) {
    return &screen->pictures[lane->index];
}

static inline const Telemetry *telemetry_of(const Screen *screen, const Lane *lane) {
    return screen->view->telemetry[lane->index];
}

/* world.c */
Brush world_brush(const Screen *screen, const Lane *lane, Ink ink);
Ink world_body_ink(const Screen *screen, const Lane *lane, const Body *body);
void world_draw_backdrop(const Screen *screen, const Lane *lane);
void world_draw_scenery(const Screen *screen, const Lane *lane);
void world_draw_bodies(const Screen *screen, const Lane *lane);

static inline Vec2 world_cell(const Screen *screen, const Lane *lane, Vec2 point) {
    return viewport_to_cell(&screen->layout->panes[lane->index].viewport, point);
}

/* `direction` has y up. */
static inline uint32_t arrow_along(Vec2 direction) {
    if (fabs(direction.x) > fabs(direction.y)) {
        return direction.x > 0 ? '>' : '<';
    }
    return direction.y > 0 ? '^' : 'v';
}

void trails_draw(const Screen *screen, const Lane *lane);
void pending_draw(const Screen *screen, const Lane *lane);
void marks_draw(const Screen *screen, const Lane *lane);
void header_draw(const Screen *screen, const Lane *lane);
void readouts_draw(const Screen *screen, const Lane *lane);
void readout_write(Pen *pen, const Screen *screen, const Lane *lane, int index);
void timeline_draw(const Screen *screen, const Lane *lane);
void alpha_draw(const Screen *screen, const Lane *lane);
void inspector_draw(const Screen *screen, const Lane *lane);
void plot_draw(const Screen *screen);
void title_draw(const Screen *screen);
void status_draw(const Screen *screen);

/* messages.c */
void log_draw(const Screen *screen);
void messages_draw(const Screen *screen);

/* keybar.c */
void keybar_draw(const Screen *screen);
void toolbar_draw(const Screen *screen);

void help_draw(const Screen *screen);
void menu_draw(const Screen *screen);

/* status.c: a bar of `width` cells in brackets, filled to `share`. */
void pen_draw_bar(Pen *pen, int width, double share);

#endif
