/* Rasterises filled shapes, with 8 by 8 samples in each cell. The samples are collected until every
 * shape is painted, and only then turned into glyphs. So ASCII, blocks and braille all come from
 * the same shapes. Positions are in cell coordinates, as in brush.h.
 *
 * A brush's strokes go straight to the canvas. They stay in front of shapes that were painted
 * before them, and are erased by a later shape that covers them. */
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

/* A convex polygon or, if it has only one corner, a disc whose radius is in columns. */
typedef struct {
    const Vec2 *corners;
    int count;
    double radius;
} Outline;

/* How many samples of a row or a column lie before a place `cells` from the clip's edge. */
static inline int samples_before(double cells, int most_cells) {
    return (int)(clamp(cells, 0, most_cells) * SAMPLES + 0.5);
}

/* Whether a column of samples lies between these two x. If none does, nothing there can show. */
static inline bool raster_has_columns(const Raster *raster, double left, double right) {
    const Rect clip = raster->clip;
    return samples_before(left - clip.col, clip.cols) < samples_before(right - clip.col, clip.cols);
}

/* If `paint` is NULL, it cuts a hole in what has been painted. */
void raster_fill(const Raster *raster, Outline outline, const Paint *paint);
/* Puts that glyph in each cell whose middle is inside. */
void raster_stamp(const Raster *raster, Outline outline, uint32_t glyph, Ink ink);
/* Turns all samples into glyphs, and clears them for the next picture. */
void raster_resolve(const Raster *raster);

#endif
