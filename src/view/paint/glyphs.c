/* Chooses the character that best shows a cell's coverage: in ASCII, in blocks or in braille. */
#include "brush.h"
#include "cover.h"

/* Whether the cell is inside a pile: several bodies together cover at least half of it. */
static bool cover_is_crowded(const Cover *cover) {
    Mask bodies = 0;
    int count = 0;
    for (int i = 0; i < LAYERS; i++) {
        const bool is_body = cover->masks[i] != 0 && cover->paints[i].texture != TEXTURE_GROUND &&
                             cover->paints[i].texture != TEXTURE_PLANK;
        bodies |= is_body ? cover->masks[i] : 0;
        count += is_body;
    }
    return count > 1 && mask_count(bodies) >= ALL_SAMPLES / 2;
}

/* ASCII, for what is not drawn as an outline. A cell shows the shape that covers most of it. The
 * character depends on how much of the cell is covered, and on which side: see EDGES. */

/* Thresholds of coverage, out of a cell's 64 samples. */
enum { NOTHING = 5, LIGHT = 14, PLANK = 20, MEDIUM = 27, HEAVY = 40, FULL = 57 };

typedef enum {
    BELOW,
    BELOW_RIGHT,
    RIGHT,
    ABOVE_RIGHT,
    ABOVE,
    ABOVE_LEFT,
    LEFT,
    BELOW_LEFT,
    CENTRE
} Side;

/* The character for a body's edge, by the side of the cell that the body is on. The four are for
 * coverage up to LIGHT, MEDIUM, HEAVY and FULL. */
static const char EDGES[][5] = {
    [BELOW] = "._a#",        [BELOW_RIGHT] = "..dd", [RIGHT] = "  [[",
    [ABOVE_RIGHT] = "'\"YY", [ABOVE] = "'\"*#",      [ABOVE_LEFT] = "'\"PP",
    [LEFT] = "  ]]",         [BELOW_LEFT] = "..bb",  [CENTRE] = "-=##",
};

#define LOWER_HALF UINT64_C(0xffffffff00000000)
#define RIGHT_HALF UINT64_C(0xf0f0f0f0f0f0f0f0)
#define TOP_EDGE UINT64_C(0xff)
#define BOTTOM_EDGE (TOP_EDGE << 56)

static Side side_of(Mask mask, int count) {
    const int down = 2 * mask_count(mask & LOWER_HALF) - count;
    const int right = 2 * mask_count(mask & RIGHT_HALF) - count;
    if (abs(down) + abs(right) < int_min(count, ALL_SAMPLES - count) / 3) {
        return CENTRE;
    }
    if (2 * abs(down) > 5 * abs(right)) {
        return down > 0 ? BELOW : ABOVE;
    }
    if (2 * abs(right) > 5 * abs(down)) {
        return right > 0 ? RIGHT : LEFT;
    }
    return down > 0 ? (right > 0 ? BELOW_RIGHT : BELOW_LEFT)
                    : (right > 0 ? ABOVE_RIGHT : ABOVE_LEFT);
}

static char of_solid(Mask mask) {
    const int count = mask_count(mask);
    const Side side = side_of(mask, count);
    if (count >= FULL) {
        return '#';
    }
    const char edge = EDGES[side][(count > LIGHT) + (count > MEDIUM) + (count > HEAVY)];
    return (char)(side == CENTRE && edge != '#' && mask & TOP_EDGE && mask & BOTTOM_EDGE ? '|'
                                                                                         : edge);
}

static bool lies_low(Mask mask) {
    return 2 * mask_count(mask & LOWER_HALF) > mask_count(mask);
}

static char of_plank(Mask mask, char fill) {
    const int count = mask_count(mask);
    if (count > PLANK) {
        return fill;
    }
    return (char)(fill != '=' || count <= LIGHT ? ' ' : lies_low(mask) ? '_' : '"');
}

static char of_ground(Mask mask, char fill) {
    const int count = mask_count(mask);
    return (char)(count > HEAVY || (count > MEDIUM && !lies_low(mask)) ? fill
                  : lies_low(mask)                                     ? '.'
                                                                       : ' ');
}

/* Even a little of a body matters more than the ground behind it. */
static int layer_to_show(const Cover *cover) {
    int best = cover_main_layer(cover);
    for (int i = 0; i < LAYERS && cover->paints[best].texture == TEXTURE_GROUND; i++) {
        const uint8_t texture = cover->paints[i].texture;
        best = (texture == TEXTURE_SOLID || texture == TEXTURE_PLANK) &&
                       mask_count(cover->masks[i]) > LIGHT / 2
                   ? i
                   : best;
    }
    return best;
}

Cell glyph_in_ascii(const Cover *cover) {
    const int layer = layer_to_show(cover);
    const Paint paint = cover->paints[layer];
    const Mask mask = cover->masks[layer];
    char glyph = ' ';
    if (paint.texture == TEXTURE_SPECK) {
        glyph = cover_is_crowded(cover) ? 'o' : ' ';
    } else if (paint.texture == TEXTURE_PLANK) {
        glyph = of_plank(mask, paint.fill);
    } else if (paint.texture != TEXTURE_HOLLOW && mask_count(mask) > NOTHING) {
        glyph =
            (char)(paint.texture == TEXTURE_GROUND ? of_ground(mask, paint.fill) : of_solid(mask));
    }
    if (glyph == ' ' && (paint.texture != TEXTURE_HOLLOW || mask_count(mask) <= MEDIUM)) {
        return cell_of(' ', INK_PLAIN);
    }
    return cell_of((uint32_t)glyph,
                   (Ink){paint.color, paint.texture == TEXTURE_GROUND ? 0 : STYLE_BOLD});
}

/* Blocks. A block character cuts a cell into two parts, each of one colour. We choose the cut that
 * leaves the parts most nearly uniform. Each part then gets its most common colour, faded towards
 * the background if the part is only partly covered. */

enum { CUTS = 19, MEDIUM_SHADE = 0x2592 };

/* The possible cuts. `glyph` draws one part, which has `size` samples. `opposite` draws the other
 * part, or is 0 if Unicode has no such character. */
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

/* How many of a mask's samples are inside the glyph's part of each cut, and in all. */
typedef struct {
    uint8_t in[CUTS];
    int all;
} CutCounts;

static CutCounts count_cuts(Mask mask) {
    CutCounts counts;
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

/* The counts for each layer of a cell, followed by those for its background. */
typedef struct {
    CutCounts counts[LAYERS + 1];
    Tint colors[LAYERS];
    int count;
} LayerCounts;

/* Without shades, a cell can show only one body's colour, so all layers count as the main one. */
static LayerCounts count_layers(const Cover *cover, Depth depth) {
    LayerCounts layers = {.count = 0};
    for (int i = 0; i < LAYERS && depth == DEPTH_SHADES; i++) {
        if (cover->masks[i]) {
            layers.colors[layers.count] = cover->paints[i].color;
            layers.counts[layers.count++] = count_cuts(cover->masks[i]);
        }
    }
    if (depth != DEPTH_SHADES) {
        layers.colors[layers.count] = cover->paints[cover_main_layer(cover)].color;
        layers.counts[layers.count++] = count_cuts(cover_mask(cover));
    }
    layers.counts[layers.count] = count_cuts(~cover_mask(cover));
    return layers;
}

/* The greater this is, the less is the squared error of painting each part in its mean colour. */
static float uniformity(const LayerCounts *layers, int cut) {
    int inside = 0;
    int outside = 0;
    for (int i = 0; i <= layers->count; i++) {
        const int in = layers->counts[i].in[cut];
        const int out = layers->counts[i].all - in;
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

/* The colour of one of the two parts of a cut. COLOR_PLAIN means the background. */
static Tint color_of_part(const LayerCounts *layers, int cut, bool inside, Depth depth) {
    const int size = inside ? BLOCKS[cut].size : ALL_SAMPLES - BLOCKS[cut].size;
    int covered = 0;
    int most = 0;
    Tint color = COLOR_PLAIN;
    for (int i = 0; i < layers->count; i++) {
        const CutCounts *const counts = &layers->counts[i];
        const int here = inside ? counts->in[cut] : counts->all - counts->in[cut];
        covered += here;
        color = here > most ? layers->colors[i] : color;
        most = int_max(most, here);
    }
    if (depth != DEPTH_SHADES) {
        return 2 * covered > size ? color : COLOR_PLAIN;
    }
    const int percent = 100 * covered / size;
    return percent < 18 ? COLOR_PLAIN
                        : faded(color, (percent < 86) + (percent < 64) + (percent < 38));
}

/* Without colour we also avoid reverse video, because the screen may be printed as plain text. */
static bool can_draw(const LayerCounts *layers, int cut, Depth depth) {
    return depth != DEPTH_MONO || BLOCKS[cut].opposite != 0 ||
           color_of_part(layers, cut, false, depth) == COLOR_PLAIN;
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
    if (paint.texture == TEXTURE_SPECK) {
        return cover_is_crowded(cover) ? (Cell){BULLET, paint.color, 0, BEHIND_A_PILE}
                                       : cell_of(' ', INK_PLAIN);
    }
    if (depth != DEPTH_SHADES && paint.texture == TEXTURE_GROUND &&
        mask_count(cover_mask(cover)) > ALL_SAMPLES * 3 / 4) {
        /* A pattern stands in for its shade. */
        return (Cell){MEDIUM_SHADE, paint.color, 0, COLOR_PLAIN};
    }
    for (int i = 0; i < LAYERS; i++) {
        if (cover->masks[i] == ~(Mask)0) {
            return (Cell){GLYPH_FULL_BLOCK, cover->paints[i].color, 0, COLOR_PLAIN};
        }
    }
    const LayerCounts layers = count_layers(cover, depth);
    int best = 0;
    float best_uniformity = 0;
    for (int cut = 0; cut < CUTS; cut++) {
        const float found = uniformity(&layers, cut);
        if (found > best_uniformity && can_draw(&layers, cut, depth)) {
            best = cut;
            best_uniformity = found;
        }
    }
    return cell_for(best, color_of_part(&layers, best, true, depth),
                    color_of_part(&layers, best, false, depth));
}

/* Braille. Each eighth of a cell gets a dot if it is half covered. Scenery gets every other dot. */

enum { SAMPLES_A_DOT = 8 };

static uint32_t dots_of(Mask mask) {
    const Mask nibbles = mask_count_nibbles(mask);
    const Mask pairs = nibbles + (nibbles >> SAMPLES);
    uint32_t dots = 0;
    for (int down = 0; down < 4; down++) {
        for (int across = 0; across < 2; across++) {
            const Mask covered = pairs >> (16 * down + 4 * across) & 0xf;
            dots |= 2 * covered >= SAMPLES_A_DOT ? braille_dot(across, down) : 0;
        }
    }
    return dots;
}

Cell glyph_in_braille(const Cover *cover) {
    const uint32_t checkered =
        braille_dot(0, 0) | braille_dot(1, 1) | braille_dot(0, 2) | braille_dot(1, 3);
    Mask solid = 0;
    Paint paint = cover->paints[cover_main_layer(cover)];
    for (int i = 0; i < LAYERS; i++) {
        if (cover->masks[i] && cover->paints[i].texture != TEXTURE_GROUND) {
            solid |= cover->masks[i];
            paint = paint.texture == TEXTURE_GROUND && dots_of(solid) ? cover->paints[i] : paint;
        }
    }
    const Mask ground = cover_mask(cover) & ~solid;
    const uint32_t dots = dots_of(solid) | (ground ? dots_of(ground) & checkered : 0);
    return dots ? cell_of(GLYPH_BRAILLE_BLANK | dots, (Ink){paint.color, STYLE_BOLD})
                : cell_of(' ', INK_PLAIN);
}
