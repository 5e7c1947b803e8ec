/* Places a body's shape on the screen, and hands it to a painter as a disc, a bar or a polygon.
 * A polygon that is too small for its outline becomes a bar or a few letters. It also adds the spot
 * or the spokes that show how a body turns. All sizes are in columns. */
#include "shapes.h"

#include "line_art.h"

/* The spot or the spokes that show how a body turns. */
#define SPOT_FROM_RADIUS 1.9
#define SPOT_SHARE 0.24 /* a fraction of the body's radius, like SPOT_OFFSET */
#define SPOT_OFFSET 0.5
#define SPOT_ANGLE 130.0 /* before the body turns, the spot looks like a highlight */
#define OUTLINED_SPOT_FROM_RADIUS 2.75
#define SPOKES_FROM_RADIUS 5.0
#define HUBCAP_FROM_RADIUS 3.0
#define INSIDE_TYRE_SHARE 0.62
#define HUB_SHARE 0.22
#define SPOKE_HALF_WIDTH 0.25

#define UPRIGHT_SINE 0.1
#define TILTED_PRODUCT 0.35 /* of an angle's sine and cosine, at about 22 degrees */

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

/* The half width and half height, in cells, of an upright box. */
static Vec2 upright_half(const Shape *shape, const Placement *placement) {
    const bool is_on_its_side = fabs(placement->turn.sin) > fabs(placement->turn.cos);
    const Vec2 half = is_on_its_side ? (Vec2){shape->half.y, shape->half.x} : shape->half;
    return (Vec2){half.x * placement->scale, half.y * placement->scale / 2};
}

/* Snaps the edges of a static box to cell boundaries, so that it has no ragged border in ASCII. */
static void fill_whole_cells(const Painter *painter, Vec2 centre, Vec2 half) {
    const Vec2 high = {round(centre.x + half.x), round(centre.y + half.y)};
    const Vec2 low = {min_of(round(centre.x - half.x), high.x - 1),
                      min_of(round(centre.y - half.y), high.y - 1)};
    const Vec2 corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    painter_fill(painter, (Outline){corners, COUNT_OF(corners), 0});
}

/* Whether a cross that turns with the body looks more like an x than a +. */
static bool is_tilted(const Placement *placement) {
    return fabs(placement->turn.sin * placement->turn.cos) > TILTED_PRODUCT;
}

static bool is_upright_box(const Shape *shape, const Placement *placement) {
    return shape->kind == SHAPE_BOX &&
           min_of(fabs(placement->turn.sin), fabs(placement->turn.cos)) < UPRIGHT_SINE;
}

static void paint_corners(const Painter *painter, const Shape *shape, const Placement *placement,
                          double half) {
    Vec2 corners[MAX_POLYGON_POINTS];
    const Outline outline = {corners, shape_corners(shape, corners), 0};
    const double gap = painter->sizes.gap / placement->scale;
    for (int i = 0; i < outline.count; i++) {
        const Vec2 pull = {clamp(corners[i].x, -gap, gap), clamp(corners[i].y, -gap, gap)};
        corners[i] = place(placement, vec_sub(corners[i], pull));
    }
    if (painter->draws_outlines) {
        line_art_polygon(painter->raster, &painter->brush, outline);
    } else {
        painter_fill_bevelled(painter, outline, placement->centre, half);
    }
}

/* What stands for a polygon that is too small for an outline in ASCII. */
static const char *letters_for(double length, const Placement *placement) {
    return length < 0.8 ? "." : length < 1.5 ? "#" : is_tilted(placement) ? "<>" : "[]";
}

/* The cases are, in order: a static box in whole cells, a few letters, a bar, an upright outline,
 * and the true shape. Returns the radius of the circle that the body's spot must stay within. */
static double draw_polygon(const Painter *painter, const Shape *shape, const Placement *placement) {
    const Extent extent = narrowest_extent(shape);
    const double half = extent.half * placement->scale;
    const double length = (extent.high - extent.low) * placement->scale;
    const bool is_upright = is_upright_box(shape, placement);
    const bool is_ascii = painter->raster->glyphs == GLYPHS_ASCII && !painter->brush.glyph;
    const bool is_plank = painter->draws_outlines && half < PLANK_HALF_WIDTH && length > 6 * half;
    if (is_ascii && painter->role >= ROLE_FIXED && half >= 0.5 && is_upright) {
        fill_whole_cells(painter, placement->centre, upright_half(shape, placement));
    } else if (painter->draws_outlines && length < (is_upright ? 2.6 : 3.2)) {
        painter_write(painter, placement->centre, letters_for(length, placement));
    } else if (half < painter->sizes.least_half + painter->sizes.gap || length < 1.5 || is_plank) {
        const Vec2 middle = vec_scale(vec_perp(extent.along), extent.middle);
        painter_bar(painter, place(placement, vec_add_scaled(middle, extent.along, extent.low)),
                    place(placement, vec_add_scaled(middle, extent.along, extent.high)),
                    length < 1.5 ? 0 : half - painter->sizes.gap, false);
    } else if (painter->draws_outlines && is_upright) {
        /* A brick that leans a little would get ragged edges. */
        const Rotation turn = {round(placement->turn.cos), round(placement->turn.sin)};
        paint_corners(painter, shape, &(Placement){placement->centre, turn, placement->scale},
                      half);
    } else {
        paint_corners(painter, shape, placement, half);
    }
    /* An outline shows by itself how a polygon turns. */
    return painter->draws_outlines ? 0 : shape->kind == SHAPE_BOX ? half : half * 2 / 3;
}

/* Paints a small disc on a body: in a lighter shade, or as a hole where there are no shades. */
static void paint_highlight(const Painter *painter, Outline outline) {
    Paint gloss = painter->paint;
    gloss.color = tint_of(tint_color(gloss.color), SHADE_GLOSS);
    raster_fill(painter->raster, outline, raster_has_shades(painter->raster) ? &gloss : NULL);
}

/* The point that is `cols` from the body's centre, in a direction that turns with the body. */
static Vec2 place_at_angle(const Placement *placement, double degrees, double cols) {
    const Rotation towards = rotation_from_degrees(degrees);
    return place(placement, vec_scale((Vec2){towards.cos, towards.sin}, cols / placement->scale));
}

static void draw_spot(const Painter *painter, const Placement *placement, double radius) {
    const Vec2 centre = place_at_angle(placement, SPOT_ANGLE, SPOT_OFFSET * radius);
    if (!painter->draws_outlines) {
        paint_highlight(painter, (Outline){&centre, 1, max_of(0.55, SPOT_SHARE * radius)});
    } else if (radius >= OUTLINED_SPOT_FROM_RADIUS) {
        /* It must stay off the outline, which takes whole cells. */
        brush_put(&painter->brush,
                  place_at_angle(placement, SPOT_ANGLE, min_of(SPOT_OFFSET * radius, radius - 2.3)),
                  'o');
    }
}

static void draw_hub_in_ascii(const Painter *painter, const Placement *placement, double radius) {
    const bool has_spokes = radius >= SPOKES_FROM_RADIUS;
    for (int degrees = 0; degrees < 180 && has_spokes; degrees += 90) {
        brush_line(&painter->brush, place_at_angle(placement, degrees, radius - 2),
                   place_at_angle(placement, degrees + 180, radius - 2));
    }
    painter_write(painter, placement->centre,
                  radius >= HUBCAP_FROM_RADIUS && !has_spokes ? "( )" : "");
    painter_write(painter, placement->centre, is_tilted(placement) ? "x" : "+");
}

/* Paints a dark disc inside the tyre, and in that a bar and a hub. More spokes would be a blur. */
static void paint_spokes(const Painter *painter, const Placement *placement, double radius) {
    const double reach = INSIDE_TYRE_SHARE * radius;
    Paint inside = painter->paint;
    inside.color = tint_of(tint_color(inside.color), SHADE_FAINT);
    raster_fill(painter->raster, (Outline){&placement->centre, 1, reach},
                raster_has_shades(painter->raster) ? &inside : NULL);
    painter_bar(painter, place_at_angle(placement, 0, reach), place_at_angle(placement, 180, reach),
                SPOKE_HALF_WIDTH, false);
    painter_fill(painter, (Outline){&placement->centre, 1, HUB_SHARE * radius});
}

/* What is drawn for a shape stays within this distance of the shape. */
#define OVERHANG 5.0

bool shape_may_show(const Viewport *viewport, const Shape *shape, Vec2 pos) {
    const Rect clip = viewport->rect;
    const Vec2 centre = viewport_to_cell(viewport, pos);
    double reach = shape->radius + fabs(shape->half.x) + fabs(shape->half.y);
    for (int i = 0; i < shape->point_count; i++) {
        reach = max_of(reach, fabs(shape->points[i].x) + fabs(shape->points[i].y));
    }
    const double cols = reach * viewport->scale + OVERHANG;
    return fabs(centre.x - (clip.col + clip.cols / 2.0)) < clip.cols / 2.0 + cols &&
           fabs(centre.y - (clip.row + clip.rows / 2.0)) < (clip.rows + cols) / 2;
}

void shape_paint(const Raster *raster, const Viewport *viewport, const Shape *shape, Pose pose,
                 Appearance appearance) {
    const Painter painter = painter_for(raster, appearance, shape->kind);
    double radius = shape->radius * viewport->scale;
    const bool shows_angle = shape->kind != SHAPE_CIRCLE || radius >= SPOT_FROM_RADIUS;
    Placement placement = {viewport_to_cell(viewport, pose.pos),
                           rotation_to_draw(shows_angle ? pose.angle : 0), viewport->scale};
    if (painter.has_corners) {
        radius = draw_polygon(&painter, shape, &placement);
    } else if (shape->kind == SHAPE_SEGMENT) {
        painter_bar(&painter, place(&placement, vec_scale(shape->half, -1)),
                    place(&placement, shape->half), radius, true);
    } else {
        placement.centre =
            painter_disc(&painter, placement.centre,
                         shape->kind == SHAPE_CIRCLE ? radius : painter.point_radius);
    }
    if (painter.brush.glyph) {
        brush_put(&painter.brush, placement.centre, painter.brush.glyph);
    } else if (appearance.role == ROLE_MOVING && radius >= SPOT_FROM_RADIUS) {
        draw_spot(&painter, &placement, radius);
    } else if (appearance.role == ROLE_WHEEL) {
        (painter.draws_outlines ? draw_hub_in_ascii : paint_spokes)(&painter, &placement, radius);
    }
}
