/* Colours by name, and which of a terminal's 256 each is on a given background. */
#ifndef TICKLAB_BASE_PALETTE_H
#define TICKLAB_BASE_PALETTE_H

#include <stdint.h>

typedef enum {
    COLOR_PLAIN, /* the terminal's own text colour, or behind a glyph its background */
    COLOR_HUE_RED,
    COLOR_HUE_ORANGE,
    COLOR_HUE_YELLOW,
    COLOR_HUE_GREEN,
    COLOR_HUE_CYAN,
    COLOR_HUE_BLUE,
    COLOR_HUE_MAGENTA,
    COLOR_HUE_GREY,
    COLOR_HUE_INK, /* like the text colour, but it has shades and can be behind a glyph */
    COLOR_COUNT
} Color;

/* From the full hue, each of the next three is a quarter nearer the background. The last two are
 * lighter and darker than it, on any background. */
typedef enum {
    SHADE_FULL,
    SHADE_SOFT,
    SHADE_HALF,
    SHADE_FAINT,
    SHADE_GLOSS,
    SHADE_SHADOW,
    SHADE_COUNT
} Shade;

/* A Color in a Shade. A plain Color is its own full shade. */
typedef uint8_t Tint;
enum { TINT_COUNT = COLOR_COUNT * SHADE_COUNT };

static inline Tint tint_of(Color color, Shade shade) {
    return (Tint)(color + COLOR_COUNT * shade);
}

static inline Color tint_color(Tint tint) {
    return (Color)(tint % COLOR_COUNT);
}

static inline Shade tint_shade(Tint tint) {
    return (Shade)(tint / COLOR_COUNT);
}

typedef enum { BACKGROUND_UNKNOWN, BACKGROUND_DARK, BACKGROUND_LIGHT } Background;

enum { PALETTE_DEFAULT = -1, PALETTE_BLACK = 16 };

/* PALETTE_DEFAULT for COLOR_PLAIN. On an unknown background there are no shades, and the hues can
 * be read on either. */
int palette_number(Tint tint, Background background);

#endif
