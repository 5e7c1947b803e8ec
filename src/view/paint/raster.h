/* Solids, sampled 8 by 8 times in each cell. What covers a cell is kept until all is painted, and
 * only then becomes a glyph, so ASCII, blocks and braille all come from the same shapes.
 *
 * Strokes go straight to the canvas. They stay in front of what was painted before them, and a
 * later solid wipes out those that it covers. Coordinates are a brush's. */
#ifndef VIEW_PAINT_RASTER_H
#define VIEW_PAINT_RASTER_H

#include "canvas.h"
#include "cover.h"

typedef struct {
    Canvas *canvas;
    Rect clip;
    Glyphs glyphs;
    Depth depth;
} Raster;

/* A convex polygon, or with one corner a disc whose radius is in columns. */
typedef struct {
    const Vec2 *corners;
    int count;
    double radius;
} Outline;

/* With NULL for `paint`, it cuts a hole in what has been painted. */
void raster_fill(const Raster *raster, Outline outline, const Paint *paint);
/* Puts that glyph in each cell whose middle is inside. */
void raster_stamp(const Raster *raster, Outline outline, uint32_t glyph, Ink ink);
/* Turns it into glyphs, and leaves no cover. */
void raster_resolve(const Raster *raster);

#endif
