/* What the files that draw the screen share: its layout, and a function to draw each part.
 *
 * A part draws on blank cells inside its own rectangle. The rectangle of a hidden part has no rows.
 * The "stage" is the area that the lanes share, and a "pane" is one lane's part of the stage. */
#ifndef VIEW_PARTS_H
#define VIEW_PARTS_H

#include "ticklab/sim/lesson.h"
#include "ticklab/view/chart.h"
#include "view/paint/brush.h"
#include "view/paint/raster.h"

typedef struct {
    Rect header, readouts, large_number, code, timeline, net_ticks, alpha, lag;
    Rect wires;        /* the gap before the next pane, if that is a peer of this one */
    Viewport viewport; /* where the world is drawn */
    bool readouts_in_header;
} Pane;

typedef struct {
    Rect title, notes, stage, loops, plot, log, status, tools, keys;
    Pane panes[MAX_LANES];
    int loop_columns;     /* how many lanes' loops `loops` has room for */
    bool has_brief_notes; /* they give way to the loops */
    bool overlaid;        /* all lanes draw their worlds in the same rectangle */
} Layout;

/* Everything that a part reads, and the canvas that it draws on. */
typedef struct {
    const View *view;
    const Sim *sim;
    Layout layout;
    Canvas *canvas;
    Glyphs glyphs;
    /* Without vsync, a simulated display shows bands of several pictures, one below the other. */
    Band bands[MAX_LANES][PICTURES_KEPT];
    int band_counts[MAX_LANES];
    Picture pictures[MAX_LANES]; /* the picture of each lane's top band */
    Raster rasters[MAX_LANES];
} Screen;

static inline const Lane *focused_lane(const Screen *screen) {
    return &screen->sim->lanes[lesson_lane_for(screen->sim, screen->view->focus)];
}

/* An age of 0 is the lane's newest frame. Returns NULL past the oldest that is kept. */
static inline const FrameSample *recent_frame(const Screen *screen, const Lane *lane, size_t age) {
    return telemetry_frame(sim_telemetry(screen->sim, lane), age);
}

static inline uint32_t line_glyph(const Screen *screen) {
    return screen->glyphs == GLYPHS_ASCII ? '-' : 0x2500;
}

/* Where the lane's world is on the screen. */
static inline Rect world_rect(const Screen *screen, const Lane *lane) {
    return screen->layout.panes[lane->index].viewport.rect;
}

/* layout.c */

enum { LEAST_CODE_COLS = 24, WIRE_ROWS = 2, WIRE_COLS = 9 };

static inline bool view_shows_loops(const View *view, const Sim *sim) {
    return view->code == CODE_LOOP || lesson_only_lane(sim) != EVERY_LANE;
}

/* The one lane that has a pane, or else EVERY_LANE. */
static inline int view_only_lane(const View *view, const Sim *sim) {
    return view->shows_focus_alone ? lesson_lane_for(sim, view->focus) : lesson_only_lane(sim);
}

/* `pictures` has one for each lane. */
Layout layout_screen(const View *view, const Sim *sim, const Picture *pictures, int cols, int rows);
/* Fits the picture's world into `rect`, with the camera's zoom and position. */
Viewport layout_viewport(const View *view, const Sim *sim, const Picture *picture, Rect rect);
int layout_tool_rows(const View *view, const Sim *sim, int cols);

/* Draws a line down the left of the rectangle, unless that is the edge of the screen. */
static inline void divider_draw(const Screen *screen, Rect rect) {
    const Rect all = {0, 0, screen->canvas->cols, screen->canvas->rows};
    for (int row = rect.row; row < rect.row + rect.rows; row++) {
        canvas_put(screen->canvas, all, rect.col - 1, row,
                   screen->glyphs == GLYPHS_ASCII ? ':' : 0x2502, INK_RULE);
    }
}

/* world/ */

void panes_draw(const Screen *screen);
/* A copy of a paused lane's world with its pending commands applied, or NULL if it would look the
 * same. The caller destroys it. */
World *pending_world(const Sim *sim, const Lane *lane);

/* instruments/ */

void readouts_draw(const Screen *screen, const Lane *lane, Rect rect);
/* The first readout, in large digits. */
void large_number_draw(const Screen *screen, const Lane *lane, Rect rect);
void readout_write(Pen *pen, const Screen *screen, const Lane *lane, int index);
void timeline_draw(const Screen *screen, const Lane *lane, Rect rect);
/* A peer's row of the timeline: its confirmed and predicted ticks, its rollbacks and its stalls. */
void net_ticks_draw(const Screen *screen, const Lane *lane, Rect rect);
void wires_draw(const Screen *screen, const Lane *lane, Rect rect);
void alpha_draw(const Screen *screen, const Lane *lane, Rect rect);
void lag_stages_draw(const Screen *screen, const Lane *lane, Rect rect);
void inspector_draw(const Screen *screen, const Picture *picture);
void plot_draw(const Screen *screen);

/* The columns that a lane's rules need so that none wraps, and their rows at a given width. */
int rules_listing_cols(const Lane *lane);
int rules_listing_rows(const Lane *lane, int cols);
int rules_listing_pages(const Lane *lane, Rect rect);
/* If the rules do not all fit, it shows only those that differ between the lanes. */
void rules_listing_draw(const Screen *screen, const Lane *lane, Rect rect);

enum { FIX_INDENT = 4 };

/* One line of a fix, of a loop or of rules. `sign` is + for a line that the fix adds, - for one
 * that it removes, or a space. */
static inline void fix_write_line(RowWriter *writer, char sign, int depth, const char *text) {
    const Ink ink = sign == '+' ? INK_CODE : sign == '-' ? INK_ALARM : INK_FAINT;
    Pen pen = next_row(writer);
    pen_fill_to(&pen, INK_PLAIN, ' ', pen.col + FIX_INDENT);
    pen_format(&pen, sign == ' ' ? ink : ink_reversed(ink), " %c ", sign);
    pen_format(&pen, ink, " %*s%s", depth * FIX_INDENT, "", text);
}

bool rules_differ(const Scene *scene, int lane, int other);
/* Writes the lane's rules that some other lane lacks. */
void rules_write_differing(RowWriter *writer, const Scene *scene, int lane);
/* Writes, with fix_write_line, the rules that only one of the two lanes runs. */
void rules_write_fix(RowWriter *writer, const Scene *scene, int wrong, int right);

/* The room that the listings of the loops need. */
typedef struct {
    int count;                   /* that fit side by side in the given columns, but at least 1 */
    int least_cols, wanted_cols; /* of one listing */
    int rows;
} LoopListingSize;

LoopListingSize loop_listing_size(const View *view, const Sim *sim, int cols);
void loop_listing_draw(const Screen *screen);

enum { AXIS_COLS = 9 };

typedef struct {
    uint32_t y_line, y_tick, corner, x_line, x_tick;
} AxisGlyphs;

AxisGlyphs axis_glyphs(Glyphs glyphs);
/* Draws in the AXIS_COLS columns to the left of `area`. */
void axis_draw(const ValueAxis *axis, Canvas *canvas, Rect area, Glyphs glyphs);
/* The cell coordinates of a value. `place` goes from 0 to 1 across `area`. */
Vec2 axis_point(const ValueAxis *axis, Rect area, double place, double value);

/* chrome/ */

void title_draw(const Screen *screen);
void header_draw(const Screen *screen, const Lane *lane, Rect rect);
void status_draw(const Screen *screen);
void keybar_draw(const Screen *screen);
void toolbar_draw(const Screen *screen);
void panel_draw(const Screen *screen);
/* The part of `rect` that is beside the panel, or all of it if there is no room. */
Rect panel_leaves(const Screen *screen, Rect rect);
void help_draw(const Screen *screen);
void menu_draw(const Screen *screen);
void log_draw(const Screen *screen);
void messages_draw(const Screen *screen);
/* Draws the view's caption, or else a lesson's present step, or the latest note whose time has
 * come. */
void notes_draw(const Screen *screen);
/* Unless they are brief, this is room for the tallest note, so that the picture keeps its size. */
int notes_rows(const View *view, const Sim *sim, int cols, bool is_brief);
/* Whether the notes are at the last step of a lesson, which shows the fix. */
bool notes_show_fix(const View *view, const Sim *sim);
/* The divergence that the screen shows now, of that lane or of any; or NULL. */
const Divergence *divergence_on_show(const Sim *sim, const Lane *lane);
const Divergence *first_divergence_on_show(const Sim *sim);
/* Draws over the title and the notes. Returns false if there is no room, or nothing to say so. */
bool verdict_draw_large(const Screen *screen);
/* The verdict and the votes in ordinary text. */
void verdict_write(RowWriter *writer, const View *view, const Sim *sim);
/* JUDGED_NOT while the verdict is hidden, or no longer applies. */
LaneJudgement judgement_on_show(const Sim *sim, const Lane *lane);
Ink ink_for_judgement(LaneJudgement judgement);
/* Writes the difference between the code of a lesson's wrong and right lanes. Returns the rows that
 * it takes, which are none if there is no difference. With no canvas it only counts. */
int fix_write(Canvas *canvas, Rect rect, int first_row, const Scene *scene);
bool fix_exists(const Scene *scene);
/* A progress bar of `width` cells between brackets. `share` of it is filled. */
void pen_draw_bar(Pen *pen, const Screen *screen, int width, double share);

#endif
