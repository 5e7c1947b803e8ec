/* A dot for each eighth of a cell that is half covered. The ground has only every other one. */
#include "brush.h"
#include "glyphs.h"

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
        if (cover->masks[i] && cover->paints[i].grain != GRAIN_GROUND) {
            solid |= cover->masks[i];
            paint = paint.grain == GRAIN_GROUND && dots_of(solid) ? cover->paints[i] : paint;
        }
    }
    const Mask ground = cover_mask(cover) & ~solid;
    const uint32_t dots = dots_of(solid) | (ground ? dots_of(ground) & checkered : 0);
    return dots ? cell_of(BRAILLE_BLANK | dots, (Ink){paint.color, STYLE_BOLD})
                : cell_of(' ', INK_PLAIN);
}
