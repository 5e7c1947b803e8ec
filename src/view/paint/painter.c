#include "painter.h"

#include <string.h>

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

Paint scenery_paint(const Raster *raster, Color color, Role role) {
    /* Blocks fill all of a cell, and so need a fainter shade than dots do. */
    const bool is_solid = raster->glyphs == GLYPHS_BLOCKS;
    const Shade shade = role == ROLE_DECOR ? (is_solid ? SHADE_FAINT : SHADE_HALF)
                                           : (is_solid ? SHADE_HALF : SHADE_FULL);
    return (Paint){UINT32_MAX, tint_of(color == COLOR_PLAIN ? COLOR_HUE_INK : color, shade),
                   GRAIN_GROUND, ':'};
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

Painter painter_for(const Raster *raster, Finish finish, bool is_round) {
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
    } else if (painter->cuts) {
        raster_cut(painter->raster, outline);
    } else {
        raster_fill(painter->raster, outline, painter->paint);
    }
}

/* The face is the same outline, drawn in by half the bevel and moved up and left by as much. */
void painter_fill(const Painter *painter, Outline outline, Vec2 centre, double half_width) {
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
    raster_fill(painter->raster, outline, rim);
    fill(painter, (Outline){corners, outline.count, max_of(0, outline.radius - inset)});
}

void painter_write(const Painter *painter, Vec2 centre, const char *letters) {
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
        raster_fill(painter->raster, (Outline){&centre, 1, radius}, speck);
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

void painter_disc(const Painter *painter, Vec2 centre, double radius) {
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
