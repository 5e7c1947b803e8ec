/* asciicast v2: a line of JSON about the terminal, and then one for each piece of its output. */
#ifndef EXPORT_CAST_H
#define EXPORT_CAST_H

#include "tiles.h"

typedef struct {
    Style style;
    int col, row; /* of the cursor */
} Cast;

Cast cast_begin(Text *out, const Layer *first, Theme theme);
/* `before` has no tiles for the first. */
void cast_add(Cast *cast, const Layer *before, const Layer *screen, RealTime time, Text *out);
void cast_end(RealTime time, Text *out);

#endif
