/* What the cursor points at in the world, in round numbers. Tools give their sizes in columns of
 * the screen, so that they suit any zoom. */
#ifndef UI_TOOLS_AIM_H
#define UI_TOOLS_AIM_H

#include "ui/state.h"

/* The lane that the cursor is in. */
const Lane *aim_lane(const Viewer *viewer);
/* The width of that many columns, in metres. */
double aim_metres(const Viewer *viewer, double columns);
/* Rounds to a power of ten well below `precision`, so that saved scenes are easy to read. */
double round_to_precision(double value, double precision);
/* These two round to well below a column's width. */
double aim_round(const Viewer *viewer, double metres);
Vec2 aim_round_point(const Viewer *viewer, Vec2 point);
double aim_metres_on_grid(const Viewer *viewer, double columns);
/* A power of ten that is too small to be seen. */
double aim_precision(const Viewer *viewer);
/* The nearest point of a grid of about a column. */
Vec2 aim_on_grid(const Viewer *viewer, Vec2 point);
/* The cursor, and where its gesture began, on that grid. */
Vec2 aim_cursor(const Viewer *viewer);
Vec2 aim_anchor(const Viewer *viewer);
bool aim_was_dragged(const Viewer *viewer);
/* The body at or near the cursor, other than `except`. */
Pick aim_pick(const Viewer *viewer, BodyName except);
/* If no body is at the cursor, moves it to the nearest corner of one within that many columns. */
void aim_at_near_corner(Viewer *viewer, double columns);
/* That body, other than the one on which the gesture began. */
Pick aim_other_body(const Viewer *viewer);
/* The body or link at the cursor, for an edit. Its index is -1 if nothing is there. */
Part aim_part(const Viewer *viewer);
/* Whether the cursor is near the body's centre or a corner. If so, sets `*local` to that point. */
bool aim_snaps(const Viewer *viewer, const Pick *pick, Vec2 *local);
/* Where a point in the body's own frame lies in the world. */
Vec2 aim_place(const Viewer *viewer, const Pick *pick, Vec2 local);
/* The cursor in a body's own frame, or in the world if nothing was picked. */
Vec2 aim_point_on(const Viewer *viewer, const Pick *pick);

static inline bool has_body(const Pick *pick) {
    return pick->body.name.stem != 0;
}

#endif
