/* Where each part of the screen goes. A part that is not shown has no rows. */
#ifndef VIEW_LAYOUT_H
#define VIEW_LAYOUT_H

#include "view/paint/canvas.h"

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

#endif
