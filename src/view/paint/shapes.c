/* Decides how to draw a shape from its size on the screen. Every shape that is too small for its
 * outline becomes a disc or a bar. All sizes are in columns. */
#include <string.h>

#include "line_art.h"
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
    bool draws_outlines; /* in place of filled shapes */
    bool is_flat;        /* a box or a polygon */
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
#define ONE_ROW_RADIUS 2.25
#define LEAST_FIXED_HALF_WIDTH 0.26
#define SHORTEST_BAR 1.7
#define BEVEL_FROM_HALF_WIDTH 1.2
#define BEVEL_FROM_RADIUS 2.2

static Sizes sizes_for(const Raster *raster, Role role) {
    static const Sizes by_glyphs[GLYPHS_COUNT] = {
        [GLYPHS_ASCII] = {0, 0.6, 0},
        [GLYPHS_BLOCKS] = {0.2, 0.65, 0},
        [GLYPHS_BRAILLE] = {0.22, 0.26, 0},
    };
    const Sizes sizes =
        raster_has_shades(raster) ? (Sizes){0.03, 0.2, 0.6} : by_glyphs[raster->glyphs];
    return role >= ROLE_FIXED ? (Sizes){0, max_of(sizes.least_half, LEAST_FIXED_HALF_WIDTH), 0}
                              : sizes;
}

static Paint scenery_paint(const Raster *raster, Color color, Role role) {
    /* Blocks fill all of a cell, and so need a fainter shade than dots do. */
    const bool is_solid = raster->glyphs == GLYPHS_BLOCKS;
    const Shade shade = role == ROLE_DECOR ? (is_solid ? SHADE_FAINT : SHADE_SOFT)
                                           : (is_solid ? SHADE_HALF : SHADE_FULL);
    return (Paint){UINT32_MAX, tint_of(color == COLOR_PLAIN ? COLOR_HUE_INK : color, shade),
                   TEXTURE_GROUND, ':'};
}

void scenery_fill(const Raster *raster, Outline outline, Color color) {
    const Paint paint = scenery_paint(raster, color, ROLE_SCENERY);
    raster_fill(raster, outline, &paint);
}

static Paint paint_for(const Raster *raster, Appearance appearance) {
    const bool is_fixed = appearance.role == ROLE_FIXED;
    if (appearance.role >= ROLE_SCENERY) {
        return scenery_paint(raster, appearance.color, appearance.role);
    }
    return (Paint){is_fixed ? 0 : appearance.number + 1,
                   (Tint)(appearance.color == COLOR_PLAIN ? COLOR_HUE_INK : appearance.color),
                   TEXTURE_SOLID, '#'};
}

/* A scene may ask for a character such as 'o' just to get a dot of some size in ASCII. Blocks and
 * braille draw a real disc instead. Returns its radius, or 0 for any other character. */
static double blob_radius(uint32_t glyph) {
    static const char blobs[] = ".+*oO@#";
    static const double radii[] = {0.3, 0.5, 0.55, 0.7, 0.8, 1.3, 1.3};
    const char *const found = glyph > 0 && glyph <= '~' ? strchr(blobs, (int)glyph) : NULL;
    return found ? radii[found - blobs] : 0;
}

static Painter painter_for(const Raster *raster, Appearance appearance, ShapeKind kind) {
    const bool in_ascii = raster->glyphs == GLYPHS_ASCII;
    const double blob = in_ascii ? 0 : blob_radius(appearance.glyph);
    const Ink ink = {
        tint_of(appearance.color, appearance.role == ROLE_DECOR ? SHADE_HALF : SHADE_FULL),
        appearance.role >= ROLE_SCENERY || raster->glyphs == GLYPHS_BLOCKS ? 0 : STYLE_BOLD};
    return (Painter){
        raster,
        {raster->canvas, raster->clip, ink, !in_ascii, blob > 0 ? 0 : appearance.glyph},
        paint_for(raster, appearance),
        sizes_for(raster, appearance.role),
        appearance.role,
        .point_radius = blob > 0   ? blob
                        : in_ascii ? SPECK_RADIUS
                                   : BEAD_RADIUS,
        .cuts_hole = appearance.role == ROLE_DECOR && appearance.color == COLOR_PLAIN,
        .draws_outlines = in_ascii && !appearance.glyph &&
                          (appearance.role < ROLE_FIXED ||
                           (appearance.role == ROLE_FIXED && kind == SHAPE_POLYGON)),
        .is_flat = kind == SHAPE_BOX || kind == SHAPE_POLYGON,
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
    fill_gaps(painter, centre, radius);
    painter_write(painter, centre,
                  radius < SPECK_RADIUS    ? by_depth[(int)(3 * (centre.y - floor(centre.y)))]
                  : radius < BEAD_RADIUS   ? "o"
                  : radius < LETTER_RADIUS ? "O"
                                           : "()");
}

/* Returns the centre of the disc as it was drawn. */
static Vec2 painter_disc(const Painter *painter, Vec2 centre, double radius) {
    const Glyphs glyphs =
        painter->brush.glyph || painter->cuts_hole ? GLYPHS_COUNT : painter->raster->glyphs;
    if (glyphs == GLYPHS_ASCII && radius < BRACKETS_RADIUS) {
        draw_letters(painter, centre, radius);
    } else if (glyphs == GLYPHS_ASCII) {
        /* A wheel needs a middle column for its hub. */
        radius = painter->role == ROLE_WHEEL ? floor(radius) + 0.5 : radius;
        fill_gaps(painter, centre, radius < ONE_ROW_RADIUS ? radius : 0);
        centre = line_art_disc(painter->raster, &painter->brush, centre, radius);
    } else if (glyphs == GLYPHS_BLOCKS && radius < LETTER_RADIUS) {
        fill_gaps(painter, centre, radius);
        brush_put(&painter->brush, centre, radius < SPECK_RADIUS ? SMALL_BULLET : BULLET);
    } else if (glyphs == GLYPHS_BRAILLE && radius < BEAD_RADIUS) {
        brush_dot(&painter->brush, centre);
    } else {
        radius = max_of(radius - painter->sizes.gap, min_of(radius, LETTER_RADIUS));
        painter_fill(painter, (Outline){&centre, 1, radius}, centre, radius);
    }
    return centre;
}

static char glyph_along(Vec2 cells) {
    const double slope = fabs(2 * cells.y / cells.x);
    return (char)(slope < 0.6 ? '=' : slope > 4 ? '|' : cells.x * cells.y > 0 ? '\\' : '/');
}

/* Whether a bar is drawn as a line. In ASCII a moving plank is filled, to look like a body. */
static bool is_a_stroke(const Painter *painter, double half) {
    const bool is_plank = painter->draws_outlines && painter->is_flat;
    const bool is_solid = is_plank || raster_has_shades(painter->raster);
    return half < painter->sizes.least_half && (!is_solid || painter->brush.glyph);
}

/* `side` goes from the capsule's axis to its edge. */
static void outline_capsule(const Painter *painter, Vec2 from, Vec2 to, Vec2 side) {
    enum { END_CORNERS = 6 };
    const Vec2 ahead = {2 * side.y, -side.x / 2};
    Vec2 corners[2 * END_CORNERS];
    for (int i = 0; i < END_CORNERS; i++) {
        const Rotation turn = rotation_from_degrees(180.0 * i / (END_CORNERS - 1));
        const Vec2 out = vec_add_scaled(vec_scale(side, turn.cos), ahead, turn.sin);
        corners[i] = vec_add(to, out);
        corners[END_CORNERS + i] = vec_sub(from, out);
    }
    line_art_polygon(painter->raster, &painter->brush, (Outline){corners, COUNT_OF(corners), 0});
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
    if (painter->draws_outlines && half >= PLANK_HALF_WIDTH) {
        outline_capsule(painter, from, to, side);
        return;
    }
    Painter bar = *painter;
    if (half < PLANK_HALF_WIDTH && painter->role == ROLE_SCENERY) {
        /* The faint shade of scenery suits a large area. A ramp would vanish in it. */
        bar.paint.color = (Tint)tint_color(bar.paint.color);
    }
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
    fill(painter, (Outline){corners, COUNT_OF(corners), 0});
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
        painter_fill(painter, outline, placement->centre, half);
    }
}

/* Returns the radius of the circle that the body's spot must stay within. */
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
        painter_write(painter, placement->centre,
                      length < 0.8           ? "."
                      : length < 1.5         ? "#"
                      : is_tilted(placement) ? "<>"
                                             : "[]");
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
    fill(painter, (Outline){&placement->centre, 1, HUB_SHARE * radius});
}

void shape_paint(const Raster *raster, const Viewport *viewport, const Shape *shape, Pose pose,
                 Appearance appearance) {
    const Painter painter = painter_for(raster, appearance, shape->kind);
    double radius = shape->radius * viewport->scale;
    const bool shows_angle = shape->kind != SHAPE_CIRCLE || radius >= SPOT_FROM_RADIUS;
    Placement placement = {viewport_to_cell(viewport, pose.pos),
                           shows_angle ? rotation_from_degrees(pose.angle) : (Rotation){1, 0},
                           viewport->scale};
    if (painter.is_flat) {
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
