/* A clip as SVG: groups of cells, each of which SMIL shows for a stretch of time.
 *
 * Screens are merged in pairs, the pairs in pairs, and so on, like the digits of a binary counter.
 * What two halves share goes on to the next round, and the rest of each is written. So a cell that
 * stays is written only a few times, and there are at most two groups for each screen. */
#ifndef EXPORT_ANIMATION_H
#define EXPORT_ANIMATION_H

#include "tiles.h"

/* What all of some screens in a row have in common. */
typedef struct {
    Layer layer;
    RealTime begin, end;
    int64_t screens;
} Shot;

typedef struct {
    Theme theme;
    int cols, rows;
    ARRAY_OF(Shot) open; /* each has more screens than the next */
} Animation;

Animation animation_begin(Text *out, const Layer *first, Theme theme);
/* Takes the screen's tiles over. */
void animation_add(Animation *animation, Layer screen, RealTime begin, RealTime end, Text *out);
void animation_end(Animation *animation, RealTime time, Text *out);

#endif
