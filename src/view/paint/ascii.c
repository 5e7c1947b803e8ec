/* A cell shows the body that covers most of it. How much that is, and on which side, picks the
 * character:   _.aa._
 *             d######b
 *             Y######P
 *              `"**"'       */
#include "glyphs.h"

/* Of a cell's 64 samples. */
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
    AMID
} Side;

/* By the side that the body is on: up to LIGHT, MEDIUM, HEAVY and FULL. A # stands for its fill. */
static const char EDGES[][5] = {
    [BELOW] = "._a#",        [BELOW_RIGHT] = "..dd", [RIGHT] = "  ((",
    [ABOVE_RIGHT] = "'\"YY", [ABOVE] = "'\"*#",      [ABOVE_LEFT] = "'\"PP",
    [LEFT] = "  ))",         [BELOW_LEFT] = "..bb",  [AMID] = "-=##",
};

#define LOWER_HALF UINT64_C(0xffffffff00000000)
#define RIGHT_HALF UINT64_C(0xf0f0f0f0f0f0f0f0)
#define TOP_EDGE UINT64_C(0xff)
#define BOTTOM_EDGE (TOP_EDGE << 56)

static Side side_of(Mask mask, int count) {
    const int down = 2 * mask_count(mask & LOWER_HALF) - count;
    const int right = 2 * mask_count(mask & RIGHT_HALF) - count;
    if (abs(down) + abs(right) < int_min(count, SAMPLES * SAMPLES - count) / 3) {
        return AMID;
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

static bool lacks(const Cover *neighbour, Paint paint) {
    const int layer = cover_main_layer(neighbour);
    return neighbour->paints[layer].owner != paint.owner ||
           mask_count(neighbour->masks[layer]) <= NOTHING;
}

static bool lies_under_its_like(const Cover *above, Paint paint) {
    const int layer = cover_main_layer(above);
    return above->paints[layer].owner != paint.owner && above->paints[layer].fill == paint.fill &&
           mask_count(above->masks[layer]) > HEAVY;
}

/* Brackets close each row of a body, so that it stays apart from those beside it without colour. */
static char inside(Paint paint, Surroundings around) {
    const bool is_first = around.left && lacks(around.left, paint);
    const bool is_last = around.right && lacks(around.right, paint);
    if (paint.grain == GRAIN_FIXED) {
        return paint.fill;
    }
    if (is_first != is_last) {
        return is_first ? '(' : ')';
    }
    return (char)(around.above && lies_under_its_like(around.above, paint) ? 'a' : paint.fill);
}

static char of_body(Mask mask, Paint paint, Surroundings around) {
    const int count = mask_count(mask);
    const Side side = side_of(mask, count);
    char glyph = EDGES[side][(count > LIGHT) + (count > MEDIUM) + (count > HEAVY)];
    if (count >= FULL || glyph == '#') {
        glyph = inside(paint, around);
    } else if (side == AMID && (mask & TOP_EDGE) && (mask & BOTTOM_EDGE)) {
        glyph = '|';
    }
    const bool is_squared = paint.grain != GRAIN_ROUND && (glyph == '(' || glyph == ')');
    return (char)(!is_squared ? glyph : glyph == '(' ? '[' : ']');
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
    for (int i = 0; i < LAYERS && cover->paints[best].grain == GRAIN_GROUND; i++) {
        const uint8_t grain = cover->paints[i].grain;
        best =
            grain != GRAIN_GROUND && grain != GRAIN_SPECK && mask_count(cover->masks[i]) > LIGHT / 2
                ? i
                : best;
    }
    return best;
}

Cell glyph_in_ascii(const Cover *cover, Surroundings around) {
    const int layer = layer_to_show(cover);
    const Paint paint = cover->paints[layer];
    const Mask mask = cover->masks[layer];
    char glyph = ' ';
    if (paint.grain == GRAIN_SPECK) {
        glyph = cover_is_crowded(cover) ? 'o' : ' ';
    } else if (paint.grain == GRAIN_PLANK) {
        glyph = of_plank(mask, paint.fill);
    } else if (mask_count(mask) > NOTHING) {
        glyph = (char)(paint.grain == GRAIN_GROUND ? of_ground(mask, paint.fill)
                                                   : of_body(mask, paint, around));
    }
    return cell_of((uint32_t)glyph,
                   (Ink){paint.color, paint.grain == GRAIN_GROUND ? 0 : STYLE_BOLD});
}
