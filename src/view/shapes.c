/* Each shape at each size: one character placed within its cell, a few, or a whole outline. */
#include "shapes.h"

#include <string.h>

#include "ticklab/base/trig.h"

/* Radii in columns, below which a circle is drawn as that. */
#define SPECK_RADIUS 0.33
#define BEAD_RADIUS 0.62
#define LETTER_RADIUS 0.85
#define ONE_ROW_RADIUS 1.75
#define FEW_ROWS_RADIUS 2.9
#define SPOKE_RADIUS 2.6
#define BRAILLE_DOT_RADIUS 0.4
#define BRAILLE_BLOCK_RADIUS 0.75
/* Corners are pulled in by this, so that an edge on a cell boundary stays in the body's cell. */
#define INSET 0.2

static double depth_in_cell(Vec2 at) {
    return at.y - floor(at.y);
}

static void put_centred(const Brush *brush, Vec2 centre, const char *glyphs) {
    const size_t length = strlen(glyphs);
    for (size_t i = 0; i < length; i++) {
        const Vec2 at = {centre.x + (double)i - (double)(length - 1) / 2, centre.y};
        brush_put(brush, at, (uint32_t)glyphs[i]);
    }
}

static void draw_small_circle(const Brush *brush, Vec2 centre, double radius) {
    const double depth = depth_in_cell(centre);
    if (radius < SPECK_RADIUS) {
        put_centred(brush, centre, depth < 0.33 ? "'" : depth < 0.67 ? "*" : ".");
    } else if (radius < BEAD_RADIUS) {
        put_centred(brush, centre, depth < 0.3 ? "*" : "o");
    } else if (radius < LETTER_RADIUS) {
        put_centred(brush, centre, "O");
    } else if (radius < (LETTER_RADIUS + ONE_ROW_RADIUS) / 2) {
        put_centred(brush, centre, "()");
    } else {
        put_centred(brush, centre, depth < 0.33 ? "(\")" : depth < 0.67 ? "(O)" : "(_)");
    }
}

static void draw_braille_block(const Brush *brush, Vec2 centre) {
    static const Vec2 dots[] = {{-0.25, -0.125}, {0.25, -0.125}, {-0.25, 0.125}, {0.25, 0.125}};
    for (size_t i = 0; i < COUNT_OF(dots); i++) {
        brush_dot(brush, vec_add(centre, dots[i]));
    }
}

/* A circle that has never turned needs no mark to show its angle. */
static void draw_spoke(const Brush *brush, Vec2 centre, double radius, double angle) {
    if (radius < SPOKE_RADIUS || angle == 0 || brush->glyph) {
        return;
    }
    const Rotation turn = rotation_from_degrees(angle);
    const Vec2 rim = {turn.cos * radius, -turn.sin * radius / 2};
    if (brush->braille || radius > 2 * SPOKE_RADIUS) {
        brush_line(brush, centre, vec_add_scaled(centre, rim, 0.7));
    } else {
        brush_put(brush, vec_add_scaled(centre, rim, 0.4), '*');
    }
}

static void draw_circle(const Brush *brush, Vec2 centre, double radius, double angle,
                        uint32_t fill) {
    if (brush->glyph) {
        brush_fill_circle(brush, centre, radius, brush->glyph);
        brush_put(brush, centre, brush->glyph);
    } else if (brush->braille && radius < BRAILLE_DOT_RADIUS) {
        brush_dot(brush, centre);
    } else if (brush->braille && radius < BRAILLE_BLOCK_RADIUS) {
        draw_braille_block(brush, centre);
    } else if (!brush->braille && radius < ONE_ROW_RADIUS) {
        draw_small_circle(brush, centre, radius);
    } else {
        /* Centred on a cell or between two, its sides mirror each other. A small one needs that
         * both ways to look round. */
        centre.x = brush->braille ? centre.x : round(2 * centre.x) / 2;
        centre.y = brush->braille || radius > FEW_ROWS_RADIUS ? centre.y : round(2 * centre.y) / 2;
        if (fill) {
            brush_fill_circle(brush, centre, radius - 0.5, fill);
        }
        draw_spoke(brush, centre, radius, angle);
        /* Pulled in a little, so that bodies which touch do not draw over each other. */
        brush_arc(brush, centre, radius - (brush->braille ? 0.1 : 0.3), (Vec2){0, 0});
    }
}

static void draw_particle(const Brush *brush, Vec2 centre) {
    draw_circle(brush, centre, brush->braille ? BRAILLE_DOT_RADIUS : SPECK_RADIUS, 0, 0);
}

static void draw_edges(const Brush *brush, const Vec2 *corners, int count, bool flat_ones) {
    for (int i = 0; i < count; i++) {
        const Vec2 a = corners[i];
        const Vec2 b = corners[(i + 1) % count];
        if ((fabs(a.y - b.y) < fabs(a.x - b.x) / 2) == flat_ones) {
            brush_line(brush, a, b);
        }
    }
}

typedef struct {
    Vec2 low, high;
} Bounds;

static Bounds bounds_of(const Vec2 *corners, int count) {
    Bounds bounds = {corners[0], corners[0]};
    for (int i = 1; i < count; i++) {
        bounds.low = (Vec2){min_of(bounds.low.x, corners[i].x), min_of(bounds.low.y, corners[i].y)};
        bounds.high =
            (Vec2){max_of(bounds.high.x, corners[i].x), max_of(bounds.high.y, corners[i].y)};
    }
    return bounds;
}

/* A box that lies in one row reads best as brackets: [] or [__]. */
static void draw_brick(const Brush *brush, Vec2 centre, double width) {
    const double half = (round(width) - 1) / 2;
    Brush inside = *brush;
    inside.glyph = '_';
    brush_line(&inside, (Vec2){centre.x - half, centre.y}, (Vec2){centre.x + half, centre.y});
    brush_put(brush, (Vec2){centre.x - half, centre.y}, '[');
    brush_put(brush, (Vec2){centre.x + half, centre.y}, ']');
}

/* Underscores lie on the boundaries between rows, so that boxes in a stack share their edges. */
static void draw_crate(const Brush *brush, Bounds bounds, uint32_t fill) {
    const Vec2 low = {round(bounds.low.x - INSET) + 0.5, round(bounds.low.y - INSET / 2) + 0.5};
    const Vec2 high = {round(bounds.high.x + INSET) - 0.5, round(bounds.high.y + INSET / 2) - 0.5};
    const Vec2 corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    Brush edge = *brush;
    if (fill) {
        brush_fill_polygon(brush, corners, 4, fill);
    }
    edge.glyph = '_';
    brush_line(&edge, corners[3], corners[2]);
    edge.glyph = '|';
    brush_line(&edge, corners[0], corners[3]);
    brush_line(&edge, corners[1], corners[2]);
    edge.glyph = '_';
    edge.yields = true;
    brush_line(&edge, (Vec2){low.x, low.y - 1}, (Vec2){high.x, low.y - 1});
}

static bool is_upright(const Vec2 *corners, int count, double most_tilt) {
    const Vec2 side = vec_sub(corners[1], corners[0]);
    const double across = fabs(side.x);
    const double up = fabs(2 * side.y);
    return count == 4 && min_of(across, up) < most_tilt * max_of(across, up) &&
           fabs(corners[0].x + corners[2].x - corners[1].x - corners[3].x) < 1e-6;
}

static void draw_polygon(const Brush *brush, Vec2 centre, const Vec2 *corners, int count,
                         uint32_t fill) {
    const Bounds bounds = bounds_of(corners, count);
    const Vec2 size = vec_sub(bounds.high, bounds.low);
    const bool in_ascii = !brush->braille && !brush->glyph;
    if (size.x < 0.8 && size.y < 0.4 && !brush->glyph) {
        brush_dot(brush, centre);
    } else if (in_ascii && size.x < 1.5 && size.y < 1.2) {
        brush_put(brush, centre, '#');
    } else if (in_ascii && size.y < 1.4 && size.y > 0.55 && is_upright(corners, count, 0.15)) {
        draw_brick(brush, centre, size.x);
    } else if (in_ascii && brush->steady && size.x > 2 && size.y >= 1.4 &&
               is_upright(corners, count, 0.03)) {
        draw_crate(brush, bounds, fill);
    } else if (in_ascii && size.x < 3 && size.y < 1.5) {
        put_centred(brush, centre, "<>");
    } else {
        if (fill || brush->glyph) {
            brush_fill_polygon(brush, corners, count, brush->glyph ? brush->glyph : fill);
        }
        draw_edges(brush, corners, count, true);
        draw_edges(brush, corners, count, false);
        if (brush->glyph) {
            brush_put(brush, centre, brush->glyph);
        }
    }
}

static void draw_capsule(const Brush *brush, Vec2 from, Vec2 to, double radius, uint32_t fill) {
    const Vec2 along = vec_sub(to, from);
    const double length = vec_length((Vec2){along.x, 2 * along.y});
    if (length < 1.5) {
        draw_circle(brush, vec_lerp(from, to, 0.5), radius + length / 2, 0, fill);
    } else if (radius < (brush->braille ? BRAILLE_DOT_RADIUS : LETTER_RADIUS)) {
        brush_line(brush, from, to);
    } else {
        const Vec2 side = {-2 * along.y * radius / length, along.x * radius / length / 2};
        const Vec2 corners[] = {vec_add(from, side), vec_add(to, side), vec_sub(to, side),
                                vec_sub(from, side)};
        if (fill || brush->glyph) {
            brush_fill_polygon(brush, corners, 4, brush->glyph ? brush->glyph : fill);
        }
        brush_line(brush, corners[0], corners[1]);
        brush_line(brush, corners[2], corners[3]);
        brush_arc(brush, to, radius, along);
        brush_arc(brush, from, radius, vec_scale(along, -1));
    }
}

static int place_corners(const Viewport *viewport, const Shape *shape, Pose pose, Vec2 *corners) {
    const int count = shape_corners(shape, corners);
    const Rotation turn = rotation_from_degrees(pose.angle);
    const double inset = shape->kind == SHAPE_SEGMENT ? 0 : INSET / viewport->scale;
    for (int i = 0; i < count; i++) {
        const Vec2 corner = corners[i];
        const Vec2 pulled = {corner.x - clamp(corner.x, -inset, inset),
                             corner.y - clamp(corner.y, -inset, inset)};
        corners[i] = viewport_to_cell(viewport, vec_add(pose.pos, vec_rotate(pulled, turn)));
    }
    return count;
}

void shape_draw(const Brush *brush, const Viewport *viewport, const Shape *shape, Pose pose,
                uint32_t fill) {
    const Vec2 centre = viewport_to_cell(viewport, pose.pos);
    const double radius = shape->radius * viewport->scale;
    if (shape->kind == SHAPE_PARTICLE) {
        draw_particle(brush, centre);
    } else if (shape->kind == SHAPE_CIRCLE) {
        draw_circle(brush, centre, radius, pose.angle, fill);
    } else {
        Vec2 corners[MAX_POLYGON_POINTS];
        const int count = place_corners(viewport, shape, pose, corners);
        /* A small outline can slip between the middles of all cells, and leave no mark. */
        if (vec_distance(corners[0], centre) < (brush->braille ? 0.5 : 1.5)) {
            brush_dot(brush, centre);
        }
        if (shape->kind == SHAPE_SEGMENT) {
            draw_capsule(brush, corners[0], corners[1], radius, fill);
        } else {
            draw_polygon(brush, centre, corners, count, fill);
        }
    }
}
