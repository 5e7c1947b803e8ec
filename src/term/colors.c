#include "colors.h"

#include <curses.h>

static const short OF_EIGHT[COLOR_COUNT] = {
    [COLOR_PLAIN] = PALETTE_DEFAULT,    [COLOR_HUE_RED] = COLOR_RED,
    [COLOR_HUE_ORANGE] = COLOR_YELLOW,  [COLOR_HUE_YELLOW] = COLOR_YELLOW,
    [COLOR_HUE_GREEN] = COLOR_GREEN,    [COLOR_HUE_CYAN] = COLOR_CYAN,
    [COLOR_HUE_BLUE] = COLOR_BLUE,      [COLOR_HUE_MAGENTA] = COLOR_MAGENTA,
    [COLOR_HUE_GREY] = PALETTE_DEFAULT, [COLOR_HUE_INK] = PALETTE_DEFAULT,
};

void colors_start(Colors *colors, bool wanted) {
    if (wanted && has_colors() && start_color() == OK && COLORS >= 8 &&
        use_default_colors() == OK) {
        colors->depth =
            COLORS == 256 && COLOR_PAIRS > TINT_COUNT * TINT_COUNT ? DEPTH_SHADES : DEPTH_HUES;
    }
}

bool colors_choose(Colors *colors, Background background, bool needs_shades) {
    const bool paints = needs_shades && background == BACKGROUND_UNKNOWN;
    background = paints ? BACKGROUND_DARK : background;
    if (colors->depth != DEPTH_SHADES ||
        (background == colors->background && paints == colors->paints_background)) {
        return false;
    }
    *colors = (Colors){DEPTH_SHADES, background, paints, .pair_count = 0};
    reset_color_pairs(); /* Curses leaks a pair that is defined a second time. */
    assume_default_colors(paints ? palette_number(COLOR_HUE_INK, background) : PALETTE_DEFAULT,
                          paints ? PALETTE_BLACK : PALETTE_DEFAULT);
    return true;
}

static short make_pair(Colors *colors, Tint color, Tint back) {
    int front = OF_EIGHT[tint_color(color)];
    int behind = PALETTE_DEFAULT;
    if (colors->depth == DEPTH_SHADES) {
        const bool paints = colors->paints_background;
        front = palette_number(paints && color == COLOR_PLAIN ? COLOR_HUE_INK : color,
                               colors->background);
        behind = paints && back == COLOR_PLAIN ? PALETTE_BLACK
                                               : palette_number(back, colors->background);
    }
    init_pair(++colors->pair_count, (short)front, (short)behind);
    return colors->pair_count;
}

short colors_pair(Colors *colors, Cell cell) {
    const bool has_shades = colors->background != BACKGROUND_UNKNOWN;
    const Tint color = has_shades ? cell.color : (Tint)tint_color(cell.color);
    const Tint back = has_shades ? cell.back : COLOR_PLAIN;
    if (colors->depth == DEPTH_MONO || (color == COLOR_PLAIN && back == COLOR_PLAIN)) {
        return 0;
    }
    short *const pair = &colors->pairs[color][back];
    if (*pair == 0) {
        *pair = make_pair(colors, color, back);
    }
    return *pair;
}

bool colors_need_bold(const Colors *colors, Cell cell) {
    return colors->depth == DEPTH_HUES && tint_color(cell.color) == COLOR_HUE_BLUE;
}
