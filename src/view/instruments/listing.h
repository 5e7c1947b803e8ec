/* The code that a lane runs, and its variables as they stand. */
#ifndef VIEW_INSTRUMENTS_LISTING_H
#define VIEW_INSTRUMENTS_LISTING_H

#include "view/paint/canvas.h"

enum { LEAST_CODE_COLS = 24 };

/* The columns that it takes without wrapping a rule, and the rows that it takes in `cols`. */
int listing_cols(const Lane *lane);
int listing_rows(const Lane *lane, int cols);
/* Where the room is short, it keeps to the rules that differ between the lanes. */
void listing_draw(Canvas *canvas, Rect rect, const Lane *lane, CodeRoom room);

#endif
