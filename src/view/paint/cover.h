/* The coverage of one cell: which of its 8 by 8 sample points are inside a shape. A cell keeps up
 * to three layers, each with a mask of samples and the paint of the shape that covers them. */
#ifndef VIEW_PAINT_COVER_H
#define VIEW_PAINT_COVER_H

#include "ticklab/base/cell.h"

enum { SAMPLES = 8, ALL_SAMPLES = SAMPLES * SAMPLES, LAYERS = 3 };
enum { SMALL_BULLET = 0x2022, BULLET = 0x25cf };

/* One bit for each sample. Bit x of byte y is column x from the left, in row y from the top. */
typedef uint64_t Mask;

/* The kind of shape that a paint belongs to. It affects which glyphs are chosen. */
typedef enum {
    TEXTURE_SOLID,
    TEXTURE_HOLLOW, /* the inside of an outline in ASCII: blank, but it hides what is behind */
    TEXTURE_PLANK,  /* a thin bar, which in ASCII is drawn with the character of its slope */
    TEXTURE_SPECK,  /* a tiny body that is drawn as one glyph; its samples only fill a pile */
    TEXTURE_GROUND, /* scenery: a faint fill, with no edges between its parts */
} Texture;

typedef struct {
    uint32_t owner; /* samples with the same owner and colour merge into one layer */
    Tint color;
    uint8_t texture;
    char fill; /* the character for its inside, in ASCII */
} Paint;

typedef struct Cover {
    Mask masks[LAYERS]; /* they do not overlap, and may be empty */
    Paint paints[LAYERS];
    bool row_is_used; /* set only in a pane's first column, so that empty rows can be skipped */
} Cover;

/* These three count the set bits in each nibble, in each byte, and in the whole mask. */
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

/* The background of a pile of tiny bodies. Their own colours would make a distracting patchwork. */
#define BEHIND_A_PILE tint_of(COLOR_HUE_GREY, SHADE_FAINT)

/* These choose the cell that best shows a coverage. They are in glyphs.c. */
Cell glyph_in_ascii(const Cover *cover);
Cell glyph_in_blocks(const Cover *cover, Depth depth);
Cell glyph_in_braille(const Cover *cover);

#endif
