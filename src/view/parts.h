/* The parts of the screen, and where each goes. A part draws on blank cells inside its rectangle.
 * One that is not shown has no rows. */
#ifndef VIEW_PARTS_H
#define VIEW_PARTS_H

#include "ticklab/scene/scene.h"
#include "ticklab/view/chart.h"
#include "view/paint/brush.h"
#include "view/paint/canvas.h"
#include "view/paint/raster.h"

/* layout.c */

typedef struct {
    Rect header, readouts, code, timeline, alpha, lag;
    Viewport viewport;
    bool big_readout;
    bool readouts_in_header;
} Pane;

typedef struct {
    Rect title, notes, stage, plot, log, status, tools, keys;
    Pane panes[MAX_LANES]; /* when overlaid, they share one rectangle for the world */
    bool overlaid;
} Layout;

enum { BIG_DIGIT_ROWS = 5 };

/* `pictures` has one for each lane. */
Layout layout_screen(const View *view, const Sim *sim, const Picture *pictures, int cols, int rows);
/* How that part of the screen shows the picture. */
Viewport layout_viewport(const View *view, const Sim *sim, const Picture *picture, Rect rect);
int layout_tool_rows(const View *view, const Sim *sim, int cols);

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

/* world/bodies.c */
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

/* Where the lane's world is on the screen. */
static inline Rect pane_of(const Screen *screen, const Lane *lane) {
    return screen->layout->panes[lane->index].viewport.rect;
}

void trails_draw(const Screen *screen, const Picture *picture);
/* A world to show in place of the lane's, to be destroyed; or NULL. */
World *pending_world(const Sim *sim, const Lane *lane);
void pending_draw(const Screen *screen, const Picture *picture);
void marks_draw(const Screen *screen, const Picture *picture);
void header_draw(const Screen *screen, const Lane *lane);
void readouts_draw(const Screen *screen, const Lane *lane);
void readout_write(Pen *pen, const Screen *screen, const Lane *lane, int index);
void timeline_draw(const Screen *screen, const Lane *lane);

void lag_draw_legs(const Screen *screen, const Lane *lane);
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

void help_draw(const Screen *screen);
void menu_draw(const Screen *screen);

/* status.c: a bar of `width` cells in brackets, filled to `share`. */
void pen_draw_bar(Pen *pen, const Screen *screen, int width, double share);

/* messages.c */

/* Of the tallest note, so that the picture keeps its size. */
int notes_rows(const Scene *scene, int cols);
/* The latest whose time has come in the first lane, as far as a lesson has told them. */
void notes_draw(Canvas *canvas, Rect rect, const View *view, const Sim *sim);

/* listing.c */

enum { LEAST_CODE_COLS = 24 };

/* The columns that it takes without wrapping a rule, and the rows that it takes in `cols`. */
int listing_cols(const Lane *lane);
int listing_rows(const Lane *lane, int cols);
/* Where the room is short, it keeps to the rules that differ between the lanes. */
void listing_draw(Canvas *canvas, Rect rect, const Lane *lane, CodeRoom room);

/* chart.c */

enum { AXIS_COLS = 9 };

typedef struct {
    uint32_t upright, tick, corner, level, mark;
} AxisGlyphs;

AxisGlyphs axis_glyphs(Glyphs glyphs);
/* In the AXIS_COLS columns to the left of `area`. */
void axis_draw(const ValueAxis *axis, Canvas *canvas, Rect area, Glyphs glyphs);
/* The cell coordinates of a value, at a place from 0 to 1 across `area`. */
Vec2 axis_point(const ValueAxis *axis, Rect area, double place, double value);

#endif
