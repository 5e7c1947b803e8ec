/* A cell's colours as one of curses' pairs, which are made as they are first needed. */
#ifndef TERM_COLORS_H
#define TERM_COLORS_H

#include "ticklab/base/cell.h"

typedef struct {
    Depth depth;
    Background background;
    bool paints_background;
    short pairs[TINT_COUNT][TINT_COUNT]; /* by colour and back; 0 while there is none */
    short pair_count;
} Colors;

/* After curses has started. Unless they are `wanted`, there are none. */
void colors_start(Colors *colors, bool wanted);
/* Returns true if that changes what any tint is, so that the pairs on the screen are out of date.
 */
bool colors_choose(Colors *colors, Background background, bool needs_shades);
short colors_pair(Colors *colors, Cell cell);
/* Of the eight colours, blue is too dark on black unless it is bold. */
bool colors_need_bold(const Colors *colors, Cell cell);

#endif
