/* Draws a sim into an array of cells without changing it, and tells what is under the mouse. */
#ifndef TICKLAB_VIEW_VIEW_H
#define TICKLAB_VIEW_VIEW_H

#include "ticklab/base/cell.h"
#include "ticklab/view/tracks.h"

enum { VIEW_MIN_COLS = 30, VIEW_MIN_ROWS = 8 };

typedef struct {
    int col, row, cols, rows;
} Rect;

/* How a pane shows the world. A cell is twice as tall as it is wide. */
typedef struct {
    Rect rect;
    Vec2 origin;  /* the cell coordinates of the world's 0,0; rows count downwards */
    double scale; /* columns per metre */
} Viewport;

typedef struct {
    const char *label;
    const char *detail; /* NULL makes it a heading, which cannot be chosen */
    const char *mark;   /* such as "[x]", or "" */
    /* If this is not NULL, it follows the label, and only the current item's detail shows. */
    const char *name;
} MenuItem;

typedef struct {
    const char *title, *footer;
    const MenuItem *items;
    int count, current;
    /* If true, the menu takes only the top of the screen, so that the user sees the effect of a
     * choice. Otherwise it fills the screen with columns. */
    bool leaves_picture;
} Menu;

typedef struct {
    const char *name;
    int digit;        /* its key while building; tools that share a key form a "family" */
    const char *help; /* at most 26 characters */
} ToolLabel;

typedef ARRAY_OF(BodyRef) BodyRefs;

/* The cursor and the current tool. */
typedef struct {
    bool is_open;
    ToolLabel (*label_of)(int tool);
    int count, current;
    const char *hint;
    Vec2 cursor;
    bool has_anchor; /* a line from here to the cursor is being drawn */
    Vec2 anchor;
    bool shows_rectangle; /* with the anchor and the cursor as its corners */
    BodyRefs selection;   /* the bodies that the select tool has marked, sorted by name */
    Vec2 corners[MAX_POLYGON_POINTS]; /* of a polygon that is being drawn */
    int corner_count;
} Toolbox;

/* The panel that edits the keys of a body, a link or the world, in a corner of the picture. */
typedef struct {
    const char *title;
    Property rows[MOST_PROPERTIES + 1]; /* the last may choose which parts a change applies to */
    const char *remark, *footer;        /* the lines below the rows; either may be NULL */
    int count, current;
    const char *typed; /* NULL unless a value is being typed */
    bool is_on_left;
} Panel;

typedef enum {
    PANEL_OUTSIDE,
    PANEL_TITLE,
    PANEL_ROW,
    PANEL_LESS,
    PANEL_MORE,
    PANEL_FOOTER
} PanelSpot;

typedef enum { GLYPHS_ASCII, GLYPHS_BLOCKS, GLYPHS_BRAILLE, GLYPHS_COUNT } Glyphs;

/* Which code is shown, in the order of the key that changes it. */
typedef enum {
    CODE_RULES_BESIDE,
    CODE_LOOP,
    CODE_RULES_LARGE,
    CODE_HIDDEN,
    CODE_SHOWN_COUNT
} CodeShown;

/* What the program knows of its screen. */
typedef struct {
    RealTime clock; /* real time since the scene was opened, including pauses */
    bool is_live;   /* false: a headless run's last frame */
    bool unicode;
    Depth depth;
    bool low_bandwidth;
    double presented_rate; /* frames a second */
    RealTime round_trip;   /* 0: unknown */
    bool keep_instruments; /* to save bytes: leave all but the panes as the canvas has them */
} Display;

/* A host shares its run with followers, who watch it and vote. */
typedef enum { ROLE_ALONE, ROLE_HOST, ROLE_FOLLOWER } ViewerRole;

typedef struct {
    int correct, total;
} Score;

/* What one viewer may know of the votes on a lesson's question. */
typedef struct {
    bool is_open, is_closed; /* neither, if there is no question yet */
    int choice;              /* its own vote: a lane's number, from 1; or 0 */
    /* These two are all zeros before the verdict. Bit n is set if a vote for lane n is correct. */
    unsigned answer;
    int counts[MAX_LANES];
    Score score; /* over all lessons so far */
} Votes;

static inline bool choice_is_among(int choice, unsigned lanes) {
    return lanes >> (choice - 1) & 1;
}

/* How one viewer wants the sim drawn. The sim never reads any of it. */
typedef struct {
    Display display;
    ViewerRole role;
    Votes votes;
    bool is_unnamed;        /* it is a follower that has given no name */
    int focus;              /* the lane that input goes to, or EVERY_LANE */
    bool shows_focus_alone; /* the other lanes are hidden */
    bool has_camera;        /* the user has panned or zoomed, so `camera` replaces each lane's */
    CameraDef camera;
    bool has_own_camera; /* a follower's is otherwise its host's */
    Probe plot;
    Tracks *tracks;                     /* one for each lane, if the sim is `observed` */
    RealTime event_clocks[EVENTS_KEPT]; /* `display.clock` at each event, by its number */
    uint32_t shown;                     /* bit n stands for Instrument n */
    LaneLayout layout;
    Glyphs glyphs; /* what the user chose; view_glyphs gives what is used */
    bool notes;
    CodeShown code;
    int code_page; /* from 0, of a large listing that does not fit */
    Toolbox toolbox;
    int help_page;    /* from 1; 0: none */
    const Menu *menu; /* may be NULL, like the next five */
    const Panel *panel;
    const char *prompt;  /* replaces the key bar */
    const char *message; /* lines over the top of the picture */
    const char *caption; /* replaces the scene's notes */
    const char *badge;   /* a word in the title bar */
} View;

/* The extra instruments that a tall screen has room for. Bit n stands for Instrument n. */
uint32_t view_spare_instruments(const View *view, const Sim *sim, int cols, int rows);
/* Creates the view that the scene asks for. Release it with view_free. A follower's has no tracks,
 * and must borrow some to be drawn. */
View view_create(const Sim *sim, ViewerRole role);
void view_free(View *view);

/* The glyphs to draw with. Blocks need colour, which takes too many bytes for a slow link. */
static inline Glyphs view_glyphs(const View *view) {
    const bool too_costly = view->glyphs == GLYPHS_BLOCKS && view->display.low_bandwidth;
    return view->display.unicode && !too_costly ? view->glyphs : GLYPHS_ASCII;
}

static inline bool view_shows(const View *view, Instrument instrument) {
    return view->shown >> instrument & 1;
}

static inline const CameraDef *view_camera(const View *view, const Lane *lane) {
    return view->has_camera ? &view->camera : &lane->camera;
}

/* The lane's last frame, through this view's camera. */
static inline Picture view_picture(const View *view, const Lane *lane) {
    Picture picture = lane_picture(lane);
    picture_aim(&picture, view_camera(view, lane));
    return picture;
}

/* Resizes and clears the canvas. If it already has that size, its cells are kept. */
void canvas_resize(Canvas *canvas, int cols, int rows);
void canvas_free(Canvas *canvas);
/* Adds the rows as lines of UTF-8, without trailing spaces. */
void canvas_to_text(const Canvas *canvas, Text *out);

void view_draw(const View *view, const Sim *sim, Canvas *canvas);
/* Writes lines of text over the top of a canvas. */
void view_draw_notice(Canvas *canvas, const char *text);
/* Where view_draw would put the world of a lane, on a screen of that size. */
Viewport view_viewport(const View *view, const Sim *sim, int lane, int cols, int rows);
/* How many pages the longest listing of rules takes, at its present size. */
int view_code_pages(const View *view, const Sim *sim, int cols, int rows);
int view_help_pages(const View *view, const Sim *sim, int cols, int rows);
/* The item that a menu shows at a cell of the screen, or -1. */
int view_menu_item_at(const Menu *menu, int cols, int rows, int col, int row);
/* The item to the left (-1) or right (1) of the current one, or the current one if none is. */
int view_menu_item_beside(const Menu *menu, int cols, int rows, int direction);
/* The key that the bottom line shows at a column, for the focused lane; or ACTION_NONE. */
Action view_key_at(const View *view, const Sim *sim, int cols, int col);
/* The tool whose name is at a cell of the screen, or -1. */
int view_tool_at(const View *view, const Sim *sim, int cols, int rows, int col, int row);
/* The part of the panel that is at a cell. If that is in one of its rows, it also sets `*row`. */
PanelSpot view_panel_at(const Panel *panel, Rect pane, Vec2 cell, int *row);

static inline Vec2 viewport_to_cell(const Viewport *viewport, Vec2 world) {
    return (Vec2){viewport->origin.x + world.x * viewport->scale,
                  viewport->origin.y - world.y * viewport->scale / 2};
}

static inline Vec2 viewport_to_world(const Viewport *viewport, Vec2 cell) {
    return (Vec2){(cell.x - viewport->origin.x) / viewport->scale,
                  (viewport->origin.y - cell.y) * 2 / viewport->scale};
}

static inline bool rect_holds(Rect rect, Vec2 at) {
    return at.x >= rect.col && at.x < rect.col + rect.cols && at.y >= rect.row &&
           at.y < rect.row + rect.rows;
}

#endif
