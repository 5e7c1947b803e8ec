/* What covers one cell: 8 by 8 samples, in a few layers of paint. */
#ifndef VIEW_PAINT_COVER_H
#define VIEW_PAINT_COVER_H

#include "ticklab/base/cell.h"

enum { SAMPLES = 8, ALL_SAMPLES = SAMPLES * SAMPLES, LAYERS = 3 };
enum { SMALL_BULLET = 0x2022, BULLET = 0x25cf };

/* Bit x of byte y is the sample x from the left and y from the top. */
typedef uint64_t Mask;

typedef enum {
    GRAIN_FLAT,
    GRAIN_ROUND,
    GRAIN_FIXED,  /* flat, and with no mark where it meets more of its kind */
    GRAIN_PLANK,  /* in ASCII it is all made of its fill, which shows its slope */
    GRAIN_SPECK,  /* it has a glyph of its own, and its cover only fills gaps in a pile */
    GRAIN_GROUND, /* a faint fill, whose parts join up */
} Grain;

typedef struct {
    uint32_t owner; /* what is painted for one owner, in one colour, joins up */
    Tint color;
    uint8_t grain;
    char fill; /* its inside, in ASCII */
} Paint;

typedef struct Cover {
    Mask masks[LAYERS]; /* they do not overlap, and may be empty */
    Paint paints[LAYERS];
    bool row_is_used; /* in a pane's first column, so that empty rows need not be read */
} Cover;

/* Samples in each nibble, in each byte, and in all. */
static inline Mask mask_count_nibbles(Mask mask) {
    mask -= mask >> 1 & UINT64_C(0x5555555555555555);
    return (mask & UINT64_C(0x3333333333333333)) + (mask >> 2 & UINT64_C(0x3333333333333333));
}

static inline Mask mask_count_rows(Mask mask) {
    const Mask nibbles = mask_count_nibbles(mask);
    return (nibbles + (nibbles >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
}

#define EVERY_ROW UINT64_C(0x0101010101010101)

static inline int mask_count(Mask mask) {
    return (int)(mask_count_rows(mask) * EVERY_ROW >> 56);
}

static inline Mask cover_mask(const Cover *cover) {
    return cover->masks[0] | cover->masks[1] | cover->masks[2];
}

/* The layer that covers the most. */
static inline int cover_main_layer(const Cover *cover) {
    int best = 0;
    for (int i = 1; i < LAYERS; i++) {
        best = cover->masks[i] && mask_count(cover->masks[i]) > mask_count(cover->masks[best])
                   ? i
                   : best;
    }
    return best;
}

/* The character that best shows what covers a cell, in each of the three looks. */

/* One colour for all, since the bodies' own would make a tartan. */
#define BEHIND_A_PILE tint_of(COLOR_HUE_GREY, SHADE_FAINT)

/* Each is NULL at the edge of the picture. */
typedef struct {
    const Cover *left, *right, *above;
} Surroundings;

Cell glyph_in_ascii(const Cover *cover, Surroundings around);
Cell glyph_in_blocks(const Cover *cover, Depth depth);
Cell glyph_in_braille(const Cover *cover);

#endif
