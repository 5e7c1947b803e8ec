/* Chooses how a disc or a bar looks, from its size on the screen and the kind of glyphs. */
#include "painter.h"

#include <string.h>

#include "line_art.h"
#include "ticklab/base/trig.h"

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

Painter painter_for(const Raster *raster, Appearance appearance, ShapeKind kind) {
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
        .has_corners = kind == SHAPE_BOX || kind == SHAPE_POLYGON,
    };
}

void painter_fill(const Painter *painter, Outline outline) {
    if (painter->brush.glyph) {
        raster_stamp(painter->raster, outline, painter->brush.glyph, painter->brush.ink);
    } else {
        raster_fill(painter->raster, outline, painter->cuts_hole ? NULL : &painter->paint);
    }
}

/* The bevel is the whole outline in shadow, under a copy that is shrunk by half the bevel and moved
 * up and left by as much. */
void painter_fill_bevelled(const Painter *painter, Outline outline, Vec2 centre,
                           double half_width) {
    const double least = outline.count == 1 ? BEVEL_FROM_RADIUS : BEVEL_FROM_HALF_WIDTH;
    if (painter->sizes.bevel == 0 || half_width < least || painter->brush.glyph) {
        /* With no room for a bevel, make every other body a little darker instead. */
        Painter plain = *painter;
        const bool is_darker = painter->sizes.bevel > 0 && painter->paint.owner % 2 == 0;
        plain.paint.color =
            is_darker ? tint_of(tint_color(plain.paint.color), SHADE_SOFT) : plain.paint.color;
        painter_fill(&plain, outline);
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
    painter_fill(painter, (Outline){corners, outline.count, max_of(0, outline.radius - inset)});
}

void painter_write(const Painter *painter, Vec2 centre, const char *letters) {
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
    const double depth = 3 * (centre.y - floor(centre.y)); /* in thirds of the cell, from its top */
    fill_gaps(painter, centre, radius);
    painter_write(painter, centre,
                  radius < SPECK_RADIUS    ? (depth < 1   ? "'"
                                              : depth < 2 ? "*"
                                                          : ".")
                  : radius < BEAD_RADIUS   ? "o"
                  : radius < LETTER_RADIUS ? "O"
                                           : "()");
}

Vec2 painter_disc(const Painter *painter, Vec2 centre, double radius) {
    /* A hole, or a disc with a character of its own, is filled at any size: the last case. */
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
        painter_fill_bevelled(painter, (Outline){&centre, 1, radius}, centre, radius);
    }
    return centre;
}

/* The character that shows a direction, which is given in cells. */
static char glyph_along(Vec2 cells) {
    const double slope = fabs(2 * cells.y / cells.x);
    return (char)(slope < 0.6 ? '=' : slope > 4 ? '|' : cells.x * cells.y > 0 ? '\\' : '/');
}

/* Whether a bar is drawn as a line. In ASCII a thin moving box is filled, to look like a body. */
static bool is_a_stroke(const Painter *painter, double half) {
    const bool is_plank = painter->draws_outlines && painter->has_corners;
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

void painter_bar(const Painter *painter, Vec2 from, Vec2 to, double half, bool has_round_ends) {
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
    painter_fill(&bar, (Outline){corners, 4, 0});
    if (has_round_ends) {
        painter_fill(&bar, (Outline){&from, 1, half});
        painter_fill(&bar, (Outline){&to, 1, half});
    }
}
