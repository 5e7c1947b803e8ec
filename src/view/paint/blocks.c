/* A block character cuts a cell in two parts, each of one colour. Of the cuts that there are, the
 * one is taken that leaves the parts most nearly uniform. A part then has the colour that is
 * commonest in it, and the less of it is covered, the nearer that is shaded to the background. */
#include "glyphs.h"

enum { CUTS = 19, ALL_SAMPLES = SAMPLES * SAMPLES, MEDIUM_SHADE = 0x2592 };

/* The part that the glyph draws. The opposite glyph, if Unicode has it, draws the other. */
static const struct {
    uint16_t glyph, opposite;
    uint8_t size;
} BLOCKS[CUTS] = {
    /* From below, in eighths. */
    {0x2581, 0, 8},
    {0x2582, 0, 16},
    {0x2583, 0, 24},
    {0x2584, 0x2580, 32},
    {0x2585, 0, 40},
    {0x2586, 0, 48},
    {0x2587, 0x2594, 56},
    /* From the left. */
    {0x258f, 0, 8},
    {0x258e, 0, 16},
    {0x258d, 0, 24},
    {0x258c, 0x2590, 32},
    {0x258b, 0, 40},
    {0x258a, 0, 48},
    {0x2589, 0x2595, 56},
    /* The quadrants: upper left, upper right, lower left, lower right, and the first and last. */
    {0x2598, 0x259f, 16},
    {0x259d, 0x2599, 16},
    {0x2596, 0x259c, 16},
    {0x2597, 0x259b, 16},
    {0x259a, 0x259e, 32},
};

typedef struct {
    uint8_t in[CUTS];
    int all;
} Counts;

static Counts counts_of(Mask mask) {
    Counts counts;
    const Mask from_top = mask_count_rows(mask) * EVERY_ROW;
    counts.all = (int)(from_top >> 56);
    int from_left = 0;
    for (int i = 0; i < SAMPLES - 1; i++) {
        counts.in[i] = (uint8_t)(counts.all - (uint8_t)(from_top >> (SAMPLES - 2 - i) * SAMPLES));
        from_left += (int)((mask >> i & EVERY_ROW) * EVERY_ROW >> 56);
        counts.in[SAMPLES - 1 + i] = (uint8_t)from_left;
    }
    const int lower = counts.in[3];
    const int left = counts.in[SAMPLES + 2];
    const int upper_left = mask_count(mask & UINT64_C(0x0f0f0f0f));
    uint8_t *const quadrants = &counts.in[2 * (SAMPLES - 1)];
    quadrants[0] = (uint8_t)upper_left;
    quadrants[1] = (uint8_t)(counts.all - lower - upper_left);
    quadrants[2] = (uint8_t)(left - upper_left);
    quadrants[3] = (uint8_t)(lower - quadrants[2]);
    quadrants[4] = (uint8_t)(quadrants[0] + quadrants[3]);
    return counts;
}

/* The last is the background. */
typedef struct {
    Counts counts[LAYERS + 1];
    Tint colors[LAYERS];
    int count;
} Census;

/* With fewer colours a cell has one body's colour, so the others count as that. */
static Census census_of(const Cover *cover, Depth depth) {
    Census census = {.count = 0};
    for (int i = 0; i < LAYERS && depth == DEPTH_SHADES; i++) {
        if (cover->masks[i]) {
            census.colors[census.count] = cover->paints[i].color;
            census.counts[census.count++] = counts_of(cover->masks[i]);
        }
    }
    if (depth != DEPTH_SHADES) {
        census.colors[census.count] = cover->paints[cover_main_layer(cover)].color;
        census.counts[census.count++] = counts_of(cover_mask(cover));
    }
    census.counts[census.count] = counts_of(~cover_mask(cover));
    return census;
}

/* The squared error of painting each part in its mean is least where this is greatest. */
static float purity(const Census *census, int cut) {
    int inside = 0;
    int outside = 0;
    for (int i = 0; i <= census->count; i++) {
        const int in = census->counts[i].in[cut];
        const int out = census->counts[i].all - in;
        inside += in * in;
        outside += out * out;
    }
    const int size = BLOCKS[cut].size;
    return (float)inside / (float)size + (float)outside / (float)(ALL_SAMPLES - size);
}

static Tint faded(Tint tint, int steps) {
    const Shade shade = tint_shade(tint);
    const int from = shade == SHADE_GLOSS    ? SHADE_FULL
                     : shade == SHADE_SHADOW ? SHADE_SOFT
                                             : (int)shade;
    return steps == 0 ? tint : tint_of(tint_color(tint), (Shade)int_min(from + steps, SHADE_FAINT));
}

/* COLOR_PLAIN for the background. */
static Tint color_of_part(const Census *census, int cut, bool inside, Depth depth) {
    const int size = inside ? BLOCKS[cut].size : ALL_SAMPLES - BLOCKS[cut].size;
    int covered = 0;
    int most = 0;
    Tint color = COLOR_PLAIN;
    for (int i = 0; i < census->count; i++) {
        const Counts *const counts = &census->counts[i];
        const int here = inside ? counts->in[cut] : counts->all - counts->in[cut];
        covered += here;
        color = here > most ? census->colors[i] : color;
        most = int_max(most, here);
    }
    if (depth != DEPTH_SHADES) {
        return 2 * covered > size ? color : COLOR_PLAIN;
    }
    const int percent = 100 * covered / size;
    return percent < 18 ? COLOR_PLAIN
                        : faded(color, (percent < 86) + (percent < 64) + (percent < 38));
}

/* Without colour there is no reverse either, since a screen may be printed as text. */
static bool can_draw(const Census *census, int cut, Depth depth) {
    return depth != DEPTH_MONO || BLOCKS[cut].opposite != 0 ||
           color_of_part(census, cut, false, depth) == COLOR_PLAIN;
}

static Cell cell_for(int cut, Tint inside, Tint outside) {
    if (inside == outside) {
        return (Cell){inside == COLOR_PLAIN ? ' ' : GLYPH_FULL_BLOCK, inside, 0, COLOR_PLAIN};
    }
    if (inside != COLOR_PLAIN) {
        return (Cell){BLOCKS[cut].glyph, inside, 0, outside};
    }
    return BLOCKS[cut].opposite ? (Cell){BLOCKS[cut].opposite, outside, 0, COLOR_PLAIN}
                                : (Cell){BLOCKS[cut].glyph, outside, STYLE_REVERSE, COLOR_PLAIN};
}

Cell glyph_in_blocks(const Cover *cover, Depth depth) {
    const Paint paint = cover->paints[cover_main_layer(cover)];
    if (paint.grain == GRAIN_SPECK) {
        return cover_is_crowded(cover) ? (Cell){BULLET, paint.color, 0, BEHIND_A_PILE}
                                       : cell_of(' ', INK_PLAIN);
    }
    if (depth != DEPTH_SHADES && paint.grain == GRAIN_GROUND &&
        mask_count(cover_mask(cover)) > ALL_SAMPLES * 3 / 4) {
        /* A pattern stands in for its shade. */
        return (Cell){MEDIUM_SHADE, paint.color, 0, COLOR_PLAIN};
    }
    for (int i = 0; i < LAYERS; i++) {
        if (cover->masks[i] == ~(Mask)0) {
            return (Cell){GLYPH_FULL_BLOCK, cover->paints[i].color, 0, COLOR_PLAIN};
        }
    }
    const Census census = census_of(cover, depth);
    int best = 0;
    float best_purity = 0;
    for (int cut = 0; cut < CUTS; cut++) {
        const float found = purity(&census, cut);
        if (found > best_purity && can_draw(&census, cut, depth)) {
            best = cut;
            best_purity = found;
        }
    }
    return cell_for(best, color_of_part(&census, best, true, depth),
                    color_of_part(&census, best, false, depth));
}
