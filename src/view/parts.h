/* The parts of the screen, a file each. A part draws on blank cells inside its rectangle. */
#ifndef VIEW_PARTS_H
#define VIEW_PARTS_H

#include "layout.h"
#include "view/paint/brush.h"
#include "view/paint/raster.h"

/* What every part reads, and what it draws on. */
typedef struct {
    const View *view;
    const Sim *sim;
    const Layout *layout;
    Canvas *canvas;
    Glyphs glyphs;
    Band bands[MAX_LANES][PICTURES_KEPT];
    int band_counts[MAX_LANES];
    Picture pictures[MAX_LANES]; /* what each lane's display shows at the top of its pane */
    Raster rasters[MAX_LANES];
} Screen;

static inline const Lane *focused_lane(const Screen *screen) {
    return &screen->sim->lanes[sim_leader(screen->view->focus)];
}

static inline const Tracks *tracks_of(const Screen *screen, int lane) {
    return &screen->view->tracks[lane];
}

static inline const Telemetry *telemetry_of(const Screen *screen, const Lane *lane) {
    return sim_telemetry(screen->sim, lane);
}

void panes_draw(const Screen *screen);

/* world.c */
Brush world_brush(const Screen *screen, const Picture *picture, Ink ink);
Color world_body_color(const Screen *screen, const Picture *picture, const Body *body);
/* The static ones, or the others. A point goes with those, so that its links do not hide it. */
void world_paint_bodies(const Screen *screen, const Picture *picture, bool fixed);
/* In overlaid lanes, each body's lane; and pins. */
void world_label_bodies(const Screen *screen, const Picture *picture);

void backdrop_draw(const Screen *screen, const Picture *picture);
void faces_paint(const Screen *screen, const Picture *picture);
/* links.c: the links themselves lie behind the bodies, and their pivots in front. */
void links_draw(const Screen *screen, const Picture *picture);
void pivots_draw(const Screen *screen, const Picture *picture);

static inline const Viewport *viewport_of(const Screen *screen, const Picture *picture) {
    return &screen->layout->panes[picture->lane].viewport;
}

static inline Vec2 world_cell(const Screen *screen, const Picture *picture, Vec2 point) {
    return viewport_to_cell(viewport_of(screen, picture), point);
}

/* Where the picture has the body's centre. */
static inline Vec2 body_cell(const Screen *screen, const Picture *picture, const Body *body) {
    return world_cell(screen, picture, picture_pose(picture, body).pos);
}

static inline uint32_t glyph_of(const Screen *screen, Look look) {
    return look.glyph > '~' && !screen->view->display.unicode ? 0 : look.glyph;
}

static inline uint32_t level_rule(const Screen *screen) {
    return screen->glyphs == GLYPHS_ASCII ? '-' : 0x2500;
}

/* `direction` has y up. */
static inline uint32_t arrow_along(Vec2 direction) {
    if (fabs(direction.x) > fabs(direction.y)) {
        return direction.x > 0 ? '>' : '<';
    }
    return direction.y > 0 ? '^' : 'v';
}

/* Where the lane's world is on the screen. */
static inline Rect pane_of(const Screen *screen, const Lane *lane) {
    return screen->layout->panes[lane->index].viewport.rect;
}

void trails_draw(const Screen *screen, const Picture *picture);
/* pending.c: a world to show in place of the lane's, to be destroyed; or NULL. */
World *pending_world(const Sim *sim, const Lane *lane);
void pending_draw(const Screen *screen, const Picture *picture);
void marks_draw(const Screen *screen, const Picture *picture);
void header_draw(const Screen *screen, const Lane *lane);
void readouts_draw(const Screen *screen, const Lane *lane);
void readout_write(Pen *pen, const Screen *screen, const Lane *lane, int index);
void timeline_draw(const Screen *screen, const Lane *lane);

/* tick_count.c: with "c" if the frame gave time up, and "!" if it raced to make time up. */
NumberText tick_count_label(const FrameSample *frame);
Ink tick_count_ink(const FrameSample *frame);

/* loop_words.c: these fill an empty text. An engine's settings are in its own words. */
void describe_loop(Text *out, int cols, const Lane *lane);
void describe_engine(Text *out, int cols, const LoopDef *def);

void lag_draw_legs(const Screen *screen, const Lane *lane);
/* pacing.c: in the timeline's two rows, for a machine with a display or a limiter. */
void pacing_draw(const Screen *screen, const Lane *lane, Pen frames, Pen ticks);
void alpha_draw(const Screen *screen, const Lane *lane);
void inspector_draw(const Screen *screen, const Picture *picture);
void plot_draw(const Screen *screen);
void title_draw(const Screen *screen);
void status_draw(const Screen *screen);

/* messages.c */
void log_draw(const Screen *screen);
void messages_draw(const Screen *screen);

void keybar_draw(const Screen *screen);
void toolbar_draw(const Screen *screen);
void panel_draw(const Screen *screen);

/* In a list that runs down one column after another, as those of the next two do. */
typedef struct {
    int column, row;
} FlowPosition;

void help_draw(const Screen *screen);
void menu_draw(const Screen *screen);

/* status.c: a bar of `width` cells in brackets, filled to `share`. */
void pen_draw_bar(Pen *pen, const Screen *screen, int width, double share);

#endif
