/* A painter has the colours and sizes for one body, and paints the discs, bars and polygons that
 * shapes.c makes of it. Positions are in cell coordinates, and sizes in columns, as in brush.h. */
#ifndef VIEW_PAINT_PAINTER_H
#define VIEW_PAINT_PAINTER_H

#include "brush.h"
#include "raster.h"

/* In order from the boldest to the faintest, which the code relies on. */
typedef enum {
    ROLE_MOVING,
    ROLE_WHEEL,    /* it has spokes in place of the spot */
    ROLE_UNMARKED, /* it moves, but has no spot */
    ROLE_FIXED,    /* static; no edges are drawn between such bodies */
    ROLE_SCENERY,  /* static and faint */
    ROLE_DECOR,    /* fainter still; in COLOR_PLAIN, it cuts a hole */
} Role;

typedef struct {
    Color color;
    uint32_t number; /* tells it from its neighbours */
    uint32_t glyph;  /* if not 0, it is drawn with this character */
    Role role;
} Appearance;

typedef struct {
    double gap;        /* taken off every side, so that bodies that touch look separate */
    double least_half; /* half the width of the thinnest bar that is filled */
    double bevel;      /* a darker rim at the lower right, which separates bodies of one colour */
} Sizes;

typedef struct {
    const Raster *raster;
    Brush brush;
    Paint paint;
    Sizes sizes;
    Role role;
    double point_radius; /* of a particle */
    bool cuts_hole;
    bool draws_outlines; /* in place of filled shapes */
    bool has_corners;    /* a box or a polygon */
} Painter;

/* In ASCII, a narrower bar is drawn entirely with the character that shows its slope. */
#define PLANK_HALF_WIDTH 1.3

static inline bool raster_has_shades(const Raster *raster) {
    return raster->glyphs == GLYPHS_BLOCKS && raster->depth == DEPTH_SHADES;
}

/* Fills the outline with the faint paint of ROLE_SCENERY. */
void scenery_fill(const Raster *raster, Outline outline, Color color);

Painter painter_for(const Raster *raster, Appearance appearance, ShapeKind kind);

void painter_fill(const Painter *painter, Outline outline);
/* Fills an outline, with a bevel if it is large enough. `half_width` is the least distance from its
 * centre to its edge. */
void painter_fill_bevelled(const Painter *painter, Outline outline, Vec2 centre, double half_width);
/* The letters must be ASCII. */
void painter_write(const Painter *painter, Vec2 centre, const char *letters);
/* Returns the centre of the disc as it was drawn. */
Vec2 painter_disc(const Painter *painter, Vec2 centre, double radius);
/* `half` is half the bar's width. */
void painter_bar(const Painter *painter, Vec2 from, Vec2 to, double half, bool has_round_ends);

#endif
