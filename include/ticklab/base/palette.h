/* Named colours and their shades, and which of a terminal's 256 colours shows each of them. */
#ifndef TICKLAB_BASE_PALETTE_H
#define TICKLAB_BASE_PALETTE_H

#include <stdint.h>

typedef enum {
    COLOR_PLAIN, /* the terminal's default text colour, or its default background */
    COLOR_HUE_RED,
    COLOR_HUE_ORANGE,
    COLOR_HUE_YELLOW,
    COLOR_HUE_GREEN,
    COLOR_HUE_CYAN,
    COLOR_HUE_BLUE,
    COLOR_HUE_MAGENTA,
    COLOR_HUE_GREY,
    COLOR_HUE_INK, /* like the default text colour, but it has shades and can be a background */
    COLOR_COUNT
} Color;

/* SOFT, HALF and FAINT are each a quarter nearer to the background than the shade before. GLOSS is
 * lighter than FULL and SHADOW is darker, on any background. */
typedef enum {
    SHADE_FULL,
    SHADE_SOFT,
    SHADE_HALF,
    SHADE_FAINT,
    SHADE_GLOSS,
    SHADE_SHADOW,
    SHADE_COUNT
} Shade;

/* A Color and a Shade packed in one byte. A Color that is used as a Tint has SHADE_FULL. */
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

enum { PALETTE_DEFAULT = -1, PALETTE_BLACK = 16, PALETTE_SIZE = 256 };

/* Returns the tint's number among the 256 colours, or PALETTE_DEFAULT for COLOR_PLAIN. On an
 * unknown background it ignores the shade, and picks a colour that suits dark and light. */
int palette_number(Tint tint, Background background);
/* Returns the 0xRRGGBB that xterm shows for a number from PALETTE_BLACK up. */
uint32_t palette_rgb(int number);

#endif
