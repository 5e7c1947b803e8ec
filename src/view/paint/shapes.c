/* Decides how to draw a shape from its size on the screen. Every shape that is too small for its
 * outline becomes a disc or a bar. All sizes are in columns. */
#include <string.h>

#include "shapes.h"
#include "ticklab/base/trig.h"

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
} Painter;

/* In ASCII, a narrower bar is drawn entirely with the character that shows its slope. */
#define PLANK_HALF_WIDTH 1.3

static bool raster_has_shades(const Raster *raster) {
    return raster->glyphs == GLYPHS_BLOCKS && raster->depth == DEPTH_SHADES;
}

/* The sizes at which a shape changes its look. The smallest discs are letters or bullets. */
#define SPECK_RADIUS 0.33
#define BEAD_RADIUS 0.62
#define LETTER_RADIUS 0.85
#define BRACKETS_RADIUS 1.3
#define ONE_ROW_RADIUS 1.9
#define FEW_ROWS_RADIUS 3.4
#define SHORTEST_BAR 1.7
#define BEVEL_FROM_HALF_WIDTH 1.2
#define BEVEL_FROM_RADIUS 2.2

static Sizes sizes_for(const Raster *raster, Role role) {
    static const Sizes by_glyphs[GLYPHS_COUNT] = {
        [GLYPHS_ASCII] = {0.15, 0.55, 0},
        [GLYPHS_BLOCKS] = {0.2, 0.65, 0},
        [GLYPHS_BRAILLE] = {0.22, 0.26, 0},
    };
    const Sizes sizes =
        raster_has_shades(raster) ? (Sizes){0.03, 0.2, 0.6} : by_glyphs[raster->glyphs];
    return role >= ROLE_FIXED ? (Sizes){0, sizes.least_half, 0} : sizes;
}

static Paint scenery_paint(const Raster *raster, Color color, Role role) {
    /* Blocks fill all of a cell, and so need a fainter shade than dots do. */
    const bool is_solid = raster->glyphs == GLYPHS_BLOCKS;
    const Shade shade = role == ROLE_DECOR ? (is_solid ? SHADE_FAINT : SHADE_HALF)
                                           : (is_solid ? SHADE_HALF : SHADE_FULL);
    return (Paint){UINT32_MAX, tint_of(color == COLOR_PLAIN ? COLOR_HUE_INK : color, shade),
                   TEXTURE_GROUND, ':'};
}

void scenery_fill(const Raster *raster, Outline outline, Color color) {
    const Paint paint = scenery_paint(raster, color, ROLE_SCENERY);
    raster_fill(raster, outline, &paint);
}

static Paint paint_for(const Raster *raster, Appearance appearance, bool is_round) {
    static const char fills[] = "#@8%&$W";
    const bool is_fixed = appearance.role == ROLE_FIXED;
    if (appearance.role >= ROLE_SCENERY) {
        return scenery_paint(raster, appearance.color, appearance.role);
    }
    return (Paint){is_fixed ? 0 : appearance.number + 1,
                   (Tint)(appearance.color == COLOR_PLAIN ? COLOR_HUE_INK : appearance.color),
                   is_round   ? TEXTURE_ROUND
                   : is_fixed ? TEXTURE_FIXED
                              : TEXTURE_FLAT,
                   fills[is_fixed ? 0 : appearance.number % (sizeof fills - 1)]};
}

/* A scene may ask for a character such as 'o' just to get a dot of some size in ASCII. Blocks and
 * braille draw a real disc instead. Returns its radius, or 0 for any other character. */
static double blob_radius(uint32_t glyph) {
    static const char blobs[] = ".+*oO@#";
    static const double radii[] = {0.3, 0.5, 0.55, 0.7, 0.8, 1.3, 1.3};
    const char *const found = glyph > 0 && glyph <= '~' ? strchr(blobs, (int)glyph) : NULL;
    return found ? radii[found - blobs] : 0;
}

static Painter painter_for(const Raster *raster, Appearance appearance, bool is_round) {
    const bool in_ascii = raster->glyphs == GLYPHS_ASCII;
    const double blob = in_ascii ? 0 : blob_radius(appearance.glyph);
    const Ink ink = {
        tint_of(appearance.color, appearance.role == ROLE_DECOR ? SHADE_HALF : SHADE_FULL),
        appearance.role >= ROLE_SCENERY || raster->glyphs == GLYPHS_BLOCKS ? 0 : STYLE_BOLD};
    return (Painter){
        raster,
        {raster->canvas, raster->clip, ink, !in_ascii, blob > 0 ? 0 : appearance.glyph},
        paint_for(raster, appearance, is_round),
        sizes_for(raster, appearance.role),
        appearance.role,
        .point_radius = blob > 0   ? blob
                        : in_ascii ? SPECK_RADIUS
                                   : BEAD_RADIUS,
        .cuts_hole = appearance.role == ROLE_DECOR && appearance.color == COLOR_PLAIN,
    };
}

static void fill(const Painter *painter, Outline outline) {
    if (painter->brush.glyph) {
        raster_stamp(painter->raster, outline, painter->brush.glyph, painter->brush.ink);
    } else {
        raster_fill(painter->raster, outline, painter->cuts_hole ? NULL : &painter->paint);
    }
}

/* Fills an outline, with a bevel if it is large enough. `half_width` is the least distance from its
 * centre to its edge. The bevel is the whole outline in shadow, under a copy that is shrunk by half
 * the bevel and moved up and left by as much. */
static void painter_fill(const Painter *painter, Outline outline, Vec2 centre, double half_width) {
    const double least = outline.count == 1 ? BEVEL_FROM_RADIUS : BEVEL_FROM_HALF_WIDTH;
    if (painter->sizes.bevel == 0 || half_width < least || painter->brush.glyph) {
        /* With no room for a bevel, make every other body a little darker instead. */
        Painter plain = *painter;
        const bool is_darker = painter->sizes.bevel > 0 && painter->paint.owner % 2 == 0;
        plain.paint.color =
            is_darker ? tint_of(tint_color(plain.paint.color), SHADE_SOFT) : plain.paint.color;
        fill(&plain, outline);
        return;
    }
    const double inset = min_of(painter->sizes.bevel, half_width / 4) / 2;
    const Vec2 shift = {-inset, -inset / 2};
    Vec2 corners[MAX_POLYGON_POINTS];
    for (int i = 0; i < outline.count; i++) {
        const Vec2 out = vec_sub(outline.corners[i], centre);
        const Vec2 pull = {clamp(out.x, -inset, inset), clamp(out.y, -inset / 2, inset / 2)};
        corners[i] = vec_add(vec_sub(outline.corners[i], pull), shift);
    }
    Paint rim = painter->paint;
    rim.color = tint_of(tint_color(rim.color), SHADE_SHADOW);
    raster_fill(painter->raster, outline, &rim);
    fill(painter, (Outline){corners, outline.count, max_of(0, outline.radius - inset)});
}

static void painter_write(const Painter *painter, Vec2 centre, const char *letters) {
    const size_t length = strlen(letters);
    for (size_t i = 0; i < length; i++) {
        const Vec2 at = {centre.x + (double)i - (double)(length - 1) / 2, centre.y};
        brush_put(&painter->brush, at, (uint32_t)letters[i]);
    }
}

/* Adds the samples of a body that is drawn as one glyph, so that a pile of them has no holes. The
 * smallest bodies do not need it: in a pile, nearly every cell has one. */
static void fill_gaps(const Painter *painter, Vec2 centre, double radius) {
    if (radius >= (painter->raster->glyphs == GLYPHS_ASCII ? LETTER_RADIUS : BEAD_RADIUS)) {
        Paint speck = painter->paint;
        speck.texture = TEXTURE_SPECK;
        raster_fill(painter->raster, (Outline){&centre, 1, radius}, &speck);
    }
}

static void draw_letters(const Painter *painter, Vec2 centre, double radius) {
    static const char *const by_depth[] = {"'", "*", ".", "."};
    const char wide[] = {'(', painter->paint.fill, ')', '\0'};
    fill_gaps(painter, centre, radius);
    painter_write(painter, centre,
                  radius < SPECK_RADIUS      ? by_depth[(int)(3 * (centre.y - floor(centre.y)))]
                  : radius < BEAD_RADIUS     ? "o"
                  : radius < LETTER_RADIUS   ? "O"
                  : radius < BRACKETS_RADIUS ? "()"
                                             : wide);
}

static void painter_disc(const Painter *painter, Vec2 centre, double radius) {
    const Glyphs glyphs =
        painter->brush.glyph || painter->cuts_hole ? GLYPHS_COUNT : painter->raster->glyphs;
    if (glyphs == GLYPHS_ASCII && radius < ONE_ROW_RADIUS) {
        draw_letters(painter, centre, radius);
    } else if (glyphs == GLYPHS_BLOCKS && radius < LETTER_RADIUS) {
        fill_gaps(painter, centre, radius);
        brush_put(&painter->brush, centre, radius < SPECK_RADIUS ? SMALL_BULLET : BULLET);
    } else if (glyphs == GLYPHS_BRAILLE && radius < BEAD_RADIUS) {
        brush_dot(&painter->brush, centre);
    } else {
        if (glyphs == GLYPHS_ASCII) {
            /* A disc is symmetrical only if it is centred on a cell or between two. A small one
             * needs that vertically too, to look round. */
            centre.x = round(2 * centre.x) / 2;
            centre.y = radius < FEW_ROWS_RADIUS ? round(2 * centre.y) / 2 : centre.y;
        }
        radius = max_of(radius - painter->sizes.gap, min_of(radius, LETTER_RADIUS));
        painter_fill(painter, (Outline){&centre, 1, radius}, centre, radius);
    }
}

static char glyph_along(Vec2 cells) {
    const double slope = fabs(2 * cells.y / cells.x);
    return (char)(slope < 0.6 ? '=' : slope > 4 ? '|' : cells.x * cells.y > 0 ? '\\' : '/');
}

/* Whether a bar is drawn as a line. In ASCII a moving plank is filled, to look like a body. */
static bool is_a_stroke(const Painter *painter, double half) {
    const bool is_plank =
        painter->raster->glyphs == GLYPHS_ASCII && painter->paint.texture == TEXTURE_FLAT;
    const bool is_solid = is_plank || raster_has_shades(painter->raster);
    return half < painter->sizes.least_half && (!is_solid || painter->brush.glyph);
}

static void painter_bar(const Painter *painter, Vec2 from, Vec2 to, double half,
                        bool has_round_ends) {
    const Vec2 along = vec_sub(to, from);
    const double length = vec_length((Vec2){along.x, 2 * along.y});
    if (length < SHORTEST_BAR) {
        painter_disc(painter, vec_lerp(from, to, 0.5), max_of(0, half) + length / 2);
        return;
    }
    if (is_a_stroke(painter, half)) {
        brush_dot(&painter->brush, vec_lerp(from, to, 0.5));
        brush_line(&painter->brush, from, to);
        return;
    }
    half = max_of(half - painter->sizes.gap / 2, painter->sizes.least_half);
    const Vec2 side = {-2 * along.y * half / length, along.x * half / length / 2};
    const Vec2 corners[] = {vec_add(from, side), vec_add(to, side), vec_sub(to, side),
                            vec_sub(from, side)};
    Painter bar = *painter;
    if (half < PLANK_HALF_WIDTH && painter->role < ROLE_SCENERY && length > 4 * half) {
        bar.paint.texture = TEXTURE_PLANK;
        bar.paint.fill = glyph_along(along);
    }
    fill(&bar, (Outline){corners, 4, 0});
    if (has_round_ends) {
        fill(&bar, (Outline){&from, 1, half});
        fill(&bar, (Outline){&to, 1, half});
    }
}

/* The spot that shows how a body turns. */
#define SPOT_FROM_RADIUS 1.9
#define SPOT_SHARE 0.24 /* a fraction of the body's radius, like SPOT_OFFSET */
#define SPOT_OFFSET 0.5
#define SPOT_ANGLE 130.0 /* before the body turns, the spot looks like a highlight */
#define UPRIGHT_SINE 0.04

/* A polygon's extent in its narrowest direction, from one edge to the corner farthest from it. */
typedef struct {
    Vec2 along;          /* that edge's direction */
    double low, high;    /* the polygon's extent along it */
    double middle, half; /* the centre and half the width across it */
} Extent;

static Extent narrowest_extent(const Shape *shape) {
    if (shape->kind == SHAPE_BOX) {
        const double longer = max_of(shape->half.x, shape->half.y);
        const Vec2 along = shape->half.x > shape->half.y ? (Vec2){1, 0} : (Vec2){0, 1};
        return (Extent){along, -longer, longer, 0, min_of(shape->half.x, shape->half.y)};
    }
    const Vec2 *const corners = shape->points;
    const int count = shape->point_count;
    Extent best = {.half = HUGE_VAL};
    for (int i = 0; i < count; i++) {
        const Vec2 edge = vec_sub(corners[(i + 1) % count], corners[i]);
        Extent extent = {vec_scale(edge, 1 / vec_length(edge)), HUGE_VAL, -HUGE_VAL, 0, 0};
        for (int j = 0; j < count; j++) {
            extent.low = min_of(extent.low, vec_dot(corners[j], extent.along));
            extent.high = max_of(extent.high, vec_dot(corners[j], extent.along));
            extent.half =
                max_of(extent.half, vec_cross(extent.along, vec_sub(corners[j], corners[i])) / 2);
        }
        extent.middle = vec_cross(extent.along, corners[i]) + extent.half;
        best = extent.half < best.half ? extent : best;
    }
    return best;
}

typedef struct {
    Vec2 centre;
    Rotation turn;
    double scale;
} Placement;

static Vec2 place(const Placement *placement, Vec2 local) {
    const Vec2 turned = vec_rotate(local, placement->turn);
    return (Vec2){placement->centre.x + turned.x * placement->scale,
                  placement->centre.y - turned.y * placement->scale / 2};
}

/* Snaps the edges of an upright box to cell boundaries, so that a stack looks neat in ASCII. */
static void fit_to_cells(Vec2 *corners, const Placement *placement, Vec2 half, double gap) {
    const Vec2 turned = vec_rotate(half, placement->turn);
    const Vec2 reach = {fabs(turned.x) * placement->scale, fabs(turned.y) * placement->scale / 2};
    const Vec2 high = {round(placement->centre.x + reach.x) - gap,
                       round(placement->centre.y + reach.y)};
    const Vec2 low = {min_of(round(placement->centre.x - reach.x), high.x - 1) + gap,
                      min_of(round(placement->centre.y - reach.y), high.y - 1)};
    corners[0] = low;
    corners[1] = (Vec2){high.x, low.y};
    corners[2] = high;
    corners[3] = (Vec2){low.x, high.y};
}

static bool is_upright_box(const Shape *shape, const Placement *placement) {
    return shape->kind == SHAPE_BOX &&
           min_of(fabs(placement->turn.sin), fabs(placement->turn.cos)) < UPRIGHT_SINE;
}

static void fill_polygon(const Painter *painter, const Shape *shape, const Placement *placement,
                         double half, bool may_be_fitted) {
    Vec2 corners[MAX_POLYGON_POINTS];
    const int count = shape_corners(shape, corners);
    const double gap = painter->sizes.gap / placement->scale;
    if (may_be_fitted && is_upright_box(shape, placement)) {
        fit_to_cells(corners, placement, shape->half, painter->sizes.gap);
    } else {
        for (int i = 0; i < count; i++) {
            const Vec2 pull = {clamp(corners[i].x, -gap, gap), clamp(corners[i].y, -gap, gap)};
            corners[i] = place(placement, vec_sub(corners[i], pull));
        }
    }
    painter_fill(painter, (Outline){corners, count, 0}, placement->centre, half);
}

/* Returns the radius of the circle that the body's spot must stay within. */
static double draw_polygon(const Painter *painter, const Shape *shape, const Placement *placement,
                           bool is_steady) {
    const Extent extent = narrowest_extent(shape);
    const double half = extent.half * placement->scale;
    const double length = (extent.high - extent.low) * placement->scale;
    const bool is_ascii = painter->raster->glyphs == GLYPHS_ASCII && !painter->brush.glyph;
    const bool is_lettered = is_ascii && painter->role < ROLE_FIXED;
    const bool is_plank = is_lettered && half < PLANK_HALF_WIDTH && length > 6 * half;
    if (is_ascii && painter->role == ROLE_FIXED && half >= 0.5 &&
        is_upright_box(shape, placement)) {
        fill_polygon(painter, shape, placement, half, true);
    } else if (is_lettered && length < 2.6) {
        painter_write(painter, placement->centre, length < 0.8 ? "." : length < 1.5 ? "#" : "[]");
    } else if (half < painter->sizes.least_half + painter->sizes.gap || length < 1.5 || is_plank) {
        const Vec2 middle = vec_scale(vec_perp(extent.along), extent.middle);
        painter_bar(painter, place(placement, vec_add_scaled(middle, extent.along, extent.low)),
                    place(placement, vec_add_scaled(middle, extent.along, extent.high)),
                    length < 1.5 ? 0 : half - painter->sizes.gap, false);
    } else {
        fill_polygon(painter, shape, placement, half, is_lettered && is_steady);
    }
    /* In ASCII a spot takes a whole cell, and would be most of a small box. */
    return shape->kind == SHAPE_BOX && !is_lettered ? half : half * 2 / 3;
}

static void draw_spot(const Painter *painter, const Placement *placement, double radius) {
    const Raster *const raster = painter->raster;
    const Rotation towards = rotation_from_degrees(SPOT_ANGLE);
    const Vec2 centre = place(placement, vec_scale((Vec2){towards.cos, towards.sin},
                                                   SPOT_OFFSET * radius / placement->scale));
    const Outline spot = {&centre, 1, max_of(0.55, SPOT_SHARE * radius)};
    Paint gloss = painter->paint;
    gloss.color = tint_of(tint_color(gloss.color), SHADE_GLOSS);
    if (raster->glyphs == GLYPHS_ASCII) {
        raster_stamp(raster, (Outline){&centre, 1, spot.radius - 0.3}, 'o', INK_STRONG);
        brush_put(&(Brush){raster->canvas, raster->clip, INK_STRONG, false, 0}, centre, 'o');
    } else {
        raster_fill(raster, spot, raster_has_shades(raster) ? &gloss : NULL);
    }
}

void shape_paint(const Raster *raster, const Viewport *viewport, const Shape *shape, Pose pose,
                 Appearance appearance) {
    const bool is_flat = shape->kind == SHAPE_BOX || shape->kind == SHAPE_POLYGON;
    const Painter painter = painter_for(raster, appearance, !is_flat);
    double radius = shape->radius * viewport->scale;
    const bool shows_angle = shape->kind != SHAPE_CIRCLE || radius >= SPOT_FROM_RADIUS;
    const Placement placement = {viewport_to_cell(viewport, pose.pos),
                                 shows_angle ? rotation_from_degrees(pose.angle) : (Rotation){1, 0},
                                 viewport->scale};
    if (is_flat) {
        radius = draw_polygon(&painter, shape, &placement, appearance.is_steady);
    } else if (shape->kind == SHAPE_SEGMENT) {
        painter_bar(&painter, place(&placement, vec_scale(shape->half, -1)),
                    place(&placement, shape->half), radius, true);
    } else {
        painter_disc(&painter, placement.centre,
                     shape->kind == SHAPE_CIRCLE ? radius : painter.point_radius);
    }
    if (painter.brush.glyph) {
        brush_put(&painter.brush, placement.centre, painter.brush.glyph);
    } else if (appearance.role == ROLE_MOVING && radius >= SPOT_FROM_RADIUS) {
        draw_spot(&painter, &placement, radius);
    }
}
