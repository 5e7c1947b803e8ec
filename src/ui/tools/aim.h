/* Where the cursor is in the world, in round numbers. Sizes come in columns, to suit any zoom. */
#ifndef UI_TOOLS_AIM_H
#define UI_TOOLS_AIM_H

#include "ui/state.h"

/* The one that the cursor is in. */
const Lane *aim_lane(const Viewer *viewer);
/* Metres for some columns. */
double aim_span(const Viewer *viewer, double columns);
/* Rounded to a power of ten well below `precision`, so that saved scenes are easy to read. */
double tidy(double value, double precision);
double aim_tidy(const Viewer *viewer, double metres);
Vec2 aim_tidy_point(const Viewer *viewer, Vec2 point);
double aim_tidy_span(const Viewer *viewer, double columns);
/* A power of ten that is too small to be seen. */
double aim_grain(const Viewer *viewer);
/* The nearest point of a grid of about a column. */
Vec2 aim_on_grid(const Viewer *viewer, Vec2 point);
Vec2 aim_cursor(const Viewer *viewer);
Vec2 aim_anchor(const Viewer *viewer);
bool aim_was_dragged(const Viewer *viewer);
Pick aim_pick(const Viewer *viewer, BodyName except);
/* At the start. Its index is -1 if nothing is there. */
Part aim_part(const Viewer *viewer);
/* Whether the cursor is near the body's centre or a corner; and then which. */
bool aim_snaps(const Viewer *viewer, const Pick *pick, Vec2 *local);
/* Such a point, in the world. */
Vec2 aim_place(const Viewer *viewer, const Pick *pick, Vec2 local);
/* The cursor in a body's own frame, or in the world if nothing was picked. */
Vec2 aim_point_on(const Viewer *viewer, const Pick *pick);

static inline bool is_something(const Pick *pick) {
    return pick->body.name.stem != 0;
}

#endif
