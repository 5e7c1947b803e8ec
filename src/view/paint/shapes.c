#include <string.h>

#include "shapes.h"
#include "ticklab/base/trig.h"

typedef struct {
    double gap;        /* taken off every side, so that bodies which touch stay apart */
    double least_half; /* of a bar's width */
    double bevel;      /* a darker rim below and on the right, which does the same for one colour */
} Sizes;

typedef struct {
    const Raster *raster;
    Brush brush;
    Paint paint;
    Sizes sizes;
    Role role;
    double point_radius; /* of a particle */
    bool cuts;
} Painter;

/* In ASCII, a bar that is narrower is drawn all in the character of its slope. */
#define PLANK_HALF_WIDTH 1.3

static bool raster_has_shades(const Raster *raster) {
    return raster->glyphs == GLYPHS_BLOCKS && raster->depth == DEPTH_SHADES;
}

/* Below these radii, a disc is one of the letters, or in blocks one of the bullets. */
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
                   GRAIN_GROUND, ':'};
}

void scenery_fill(const Raster *raster, Outline outline, Color color) {
    const Paint paint = scenery_paint(raster, color, ROLE_SCENERY);
    raster_fill(raster, outline, &paint);
}

static Paint paint_for(const Raster *raster, Finish finish, bool is_round) {
    static const char fills[] = "#@8%&$W";
    const bool is_fixed = finish.role == ROLE_FIXED;
    if (finish.role >= ROLE_SCENERY) {
        return scenery_paint(raster, finish.color, finish.role);
    }
    return (Paint){is_fixed ? 0 : finish.number + 1,
                   (Tint)(finish.color == COLOR_PLAIN ? COLOR_HUE_INK : finish.color),
                   is_round   ? GRAIN_ROUND
                   : is_fixed ? GRAIN_FIXED
                              : GRAIN_FLAT,
                   fills[is_fixed ? 0 : finish.number % (sizeof fills - 1)]};
}

/* Some characters are only ASCII's way to a blob, which the other looks can draw. Else 0. */
static double blob_radius(uint32_t glyph) {
    static const char blobs[] = ".+*oO@#";
    static const double radii[] = {0.3, 0.5, 0.55, 0.7, 0.8, 1.3, 1.3};
    const char *const found = glyph > 0 && glyph <= '~' ? strchr(blobs, (int)glyph) : NULL;
    return found ? radii[found - blobs] : 0;
}

static Painter painter_for(const Raster *raster, Finish finish, bool is_round) {
    const bool in_ascii = raster->glyphs == GLYPHS_ASCII;
    const double blob = in_ascii ? 0 : blob_radius(finish.glyph);
    const Ink ink = {tint_of(finish.color, finish.role == ROLE_DECOR ? SHADE_HALF : SHADE_FULL),
                     finish.role >= ROLE_SCENERY || raster->glyphs == GLYPHS_BLOCKS ? 0
                                                                                    : STYLE_BOLD};
    return (Painter){
        raster,
        {raster->canvas, raster->clip, ink, !in_ascii, blob > 0 ? 0 : finish.glyph},
        paint_for(raster, finish, is_round),
        sizes_for(raster, finish.role),
        finish.role,
        .point_radius = blob > 0   ? blob
                        : in_ascii ? SPECK_RADIUS
                                   : BEAD_RADIUS,
        .cuts = finish.role == ROLE_DECOR && finish.color == COLOR_PLAIN,
    };
}

static void fill(const Painter *painter, Outline outline) {
    if (painter->brush.glyph) {
        raster_stamp(painter->raster, outline, painter->brush.glyph, painter->brush.ink);
    } else {
        raster_fill(painter->raster, outline, painter->cuts ? NULL : &painter->paint);
    }
}

/* `half_width` is the least from its centre to its edge. The face is the same outline, drawn in by
 * half the bevel and moved up and left by as much. */
static void painter_fill(const Painter *painter, Outline outline, Vec2 centre, double half_width) {
    const double least = outline.count == 1 ? BEVEL_FROM_RADIUS : BEVEL_FROM_HALF_WIDTH;
    if (painter->sizes.bevel == 0 || half_width < least || painter->brush.glyph) {
        /* With no room for a bevel, every other one is a little darker. */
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

/* Smaller ones lie so close in a pile that nearly each cell gets one anyway. */
static void fill_gaps(const Painter *painter, Vec2 centre, double radius) {
    if (radius >= (painter->raster->glyphs == GLYPHS_ASCII ? LETTER_RADIUS : BEAD_RADIUS)) {
        Paint speck = painter->paint;
        speck.grain = GRAIN_SPECK;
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
        painter->brush.glyph || painter->cuts ? GLYPHS_COUNT : painter->raster->glyphs;
    if (glyphs == GLYPHS_ASCII && radius < ONE_ROW_RADIUS) {
        draw_letters(painter, centre, radius);
    } else if (glyphs == GLYPHS_BLOCKS && radius < LETTER_RADIUS) {
        fill_gaps(painter, centre, radius);
        brush_put(&painter->brush, centre, radius < SPECK_RADIUS ? SMALL_BULLET : BULLET);
    } else if (glyphs == GLYPHS_BRAILLE && radius < BEAD_RADIUS) {
        brush_dot(&painter->brush, centre);
    } else {
        if (glyphs == GLYPHS_ASCII) {
            /* Centred on a cell or between two, its sides mirror each other. A small one needs that
             * both ways to look round. */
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

/* What is fixed may be a mere stroke, but a plank that moves has to look like a body. */
static bool is_a_stroke(const Painter *painter, double half) {
    const bool is_plank =
        painter->raster->glyphs == GLYPHS_ASCII && painter->paint.grain == GRAIN_FLAT;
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
        bar.paint.grain = GRAIN_PLANK;
        bar.paint.fill = glyph_along(along);
    }
    fill(&bar, (Outline){corners, 4, 0});
    if (has_round_ends) {
        fill(&bar, (Outline){&from, 1, half});
        fill(&bar, (Outline){&to, 1, half});
    }
}

/* Sizes are in columns. */
#define SPOT_FROM_RADIUS 1.9
#define SPOT_SHARE 0.24 /* of the body's radius, like its offset */
#define SPOT_OFFSET 0.5
#define SPOT_ANGLE 130.0 /* at rest it is where a gloss would be */
#define UPRIGHT_SINE 0.04

/* The way across a polygon that is shortest: from one of its edges to the farthest corner. */
typedef struct {
    Vec2 along;       /* that edge's direction */
    double low, high; /* the polygon's extent along it */
    double middle, half;
} Girth;

static Girth girth_of(const Shape *shape) {
    if (shape->kind == SHAPE_BOX) {
        const double longer = max_of(shape->half.x, shape->half.y);
        const Vec2 along = shape->half.x > shape->half.y ? (Vec2){1, 0} : (Vec2){0, 1};
        return (Girth){along, -longer, longer, 0, min_of(shape->half.x, shape->half.y)};
    }
    const Vec2 *const corners = shape->points;
    const int count = shape->point_count;
    Girth best = {.half = HUGE_VAL};
    for (int i = 0; i < count; i++) {
        const Vec2 edge = vec_sub(corners[(i + 1) % count], corners[i]);
        Girth girth = {vec_scale(edge, 1 / vec_length(edge)), HUGE_VAL, -HUGE_VAL, 0, 0};
        for (int j = 0; j < count; j++) {
            girth.low = min_of(girth.low, vec_dot(corners[j], girth.along));
            girth.high = max_of(girth.high, vec_dot(corners[j], girth.along));
            girth.half =
                max_of(girth.half, vec_cross(girth.along, vec_sub(corners[j], corners[i])) / 2);
        }
        girth.middle = vec_cross(girth.along, corners[i]) + girth.half;
        best = girth.half < best.half ? girth : best;
    }
    return best;
}

typedef struct {
    Vec2 centre;
    Rotation turn;
    double scale;
} Placing;

static Vec2 place(const Placing *placing, Vec2 local) {
    const Vec2 turned = vec_rotate(local, placing->turn);
    return (Vec2){placing->centre.x + turned.x * placing->scale,
                  placing->centre.y - turned.y * placing->scale / 2};
}

/* An upright box at rest has its edges on the cells', so that a stack of them is neat in ASCII. */
static void fit_to_cells(Vec2 *corners, const Placing *placing, Vec2 half, double gap) {
    const Vec2 turned = vec_rotate(half, placing->turn);
    const Vec2 reach = {fabs(turned.x) * placing->scale, fabs(turned.y) * placing->scale / 2};
    const Vec2 high = {round(placing->centre.x + reach.x) - gap,
                       round(placing->centre.y + reach.y)};
    const Vec2 low = {min_of(round(placing->centre.x - reach.x), high.x - 1) + gap,
                      min_of(round(placing->centre.y - reach.y), high.y - 1)};
    corners[0] = low;
    corners[1] = (Vec2){high.x, low.y};
    corners[2] = high;
    corners[3] = (Vec2){low.x, high.y};
}

static bool is_upright_box(const Shape *shape, const Placing *placing) {
    return shape->kind == SHAPE_BOX &&
           min_of(fabs(placing->turn.sin), fabs(placing->turn.cos)) < UPRIGHT_SINE;
}

static void fill_polygon(const Painter *painter, const Shape *shape, const Placing *placing,
                         double half, bool may_be_fitted) {
    Vec2 corners[MAX_POLYGON_POINTS];
    const int count = shape_corners(shape, corners);
    const double gap = painter->sizes.gap / placing->scale;
    if (may_be_fitted && is_upright_box(shape, placing)) {
        fit_to_cells(corners, placing, shape->half, painter->sizes.gap);
    } else {
        for (int i = 0; i < count; i++) {
            const Vec2 pull = {clamp(corners[i].x, -gap, gap), clamp(corners[i].y, -gap, gap)};
            corners[i] = place(placing, vec_sub(corners[i], pull));
        }
    }
    painter_fill(painter, (Outline){corners, count, 0}, placing->centre, half);
}

/* Returns the radius of a circle about its centre that it has room for. */
static double draw_polygon(const Painter *painter, const Shape *shape, const Placing *placing,
                           bool is_steady) {
    const Girth girth = girth_of(shape);
    const double half = girth.half * placing->scale;
    const double length = (girth.high - girth.low) * placing->scale;
    const bool is_ascii = painter->raster->glyphs == GLYPHS_ASCII && !painter->brush.glyph;
    const bool is_lettered = is_ascii && painter->role < ROLE_FIXED;
    const bool is_plank = is_lettered && half < PLANK_HALF_WIDTH && length > 6 * half;
    if (is_ascii && painter->role == ROLE_FIXED && half >= 0.5 && is_upright_box(shape, placing)) {
        fill_polygon(painter, shape, placing, half, true);
    } else if (is_lettered && length < 2.6) {
        painter_write(painter, placing->centre, length < 0.8 ? "." : length < 1.5 ? "#" : "[]");
    } else if (half < painter->sizes.least_half + painter->sizes.gap || length < 1.5 || is_plank) {
        const Vec2 middle = vec_scale(vec_perp(girth.along), girth.middle);
        painter_bar(painter, place(placing, vec_add_scaled(middle, girth.along, girth.low)),
                    place(placing, vec_add_scaled(middle, girth.along, girth.high)),
                    length < 1.5 ? 0 : half - painter->sizes.gap, false);
    } else {
        fill_polygon(painter, shape, placing, half, is_lettered && is_steady);
    }
    /* In ASCII a spot takes a whole cell, and would be most of a small box. */
    return shape->kind == SHAPE_BOX && !is_lettered ? half : half * 2 / 3;
}

static void draw_spot(const Painter *painter, const Placing *placing, double radius) {
    const Raster *const raster = painter->raster;
    const Rotation towards = rotation_from_degrees(SPOT_ANGLE);
    const Vec2 centre = place(placing, vec_scale((Vec2){towards.cos, towards.sin},
                                                 SPOT_OFFSET * radius / placing->scale));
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
                 Finish finish) {
    const bool is_flat = shape->kind == SHAPE_BOX || shape->kind == SHAPE_POLYGON;
    const Painter painter = painter_for(raster, finish, !is_flat);
    double radius = shape->radius * viewport->scale;
    const bool shows_angle = shape->kind != SHAPE_CIRCLE || radius >= SPOT_FROM_RADIUS;
    const Placing placing = {viewport_to_cell(viewport, pose.pos),
                             shows_angle ? rotation_from_degrees(pose.angle) : (Rotation){1, 0},
                             viewport->scale};
    if (is_flat) {
        radius = draw_polygon(&painter, shape, &placing, finish.is_steady);
    } else if (shape->kind == SHAPE_SEGMENT) {
        painter_bar(&painter, place(&placing, vec_scale(shape->half, -1)),
                    place(&placing, shape->half), radius, true);
    } else {
        painter_disc(&painter, placing.centre,
                     shape->kind == SHAPE_CIRCLE ? radius : painter.point_radius);
    }
    if (painter.brush.glyph) {
        brush_put(&painter.brush, placing.centre, painter.brush.glyph);
    } else if (finish.role == ROLE_MOVING && radius >= SPOT_FROM_RADIUS) {
        draw_spot(&painter, &placing, radius);
    }
}
