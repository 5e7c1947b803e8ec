#include "shapes.h"

#include "ticklab/base/trig.h"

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
    } else if (raster_has_shades(raster)) {
        raster_fill(raster, spot, gloss);
    } else {
        raster_cut(raster, spot);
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
