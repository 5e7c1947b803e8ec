/* The tables that map each colour and shade to one of a terminal's 256 colours. */
#include "ticklab/base/palette.h"

/* These are not computed, because the nearest of the 256 colours to a blend with the background is
 * often grey or of another hue. */
/* clang-format off */
static const uint8_t ON_DARK[COLOR_COUNT][SHADE_COUNT] = {
    [COLOR_HUE_RED] =     {203, 167, 124,  52, 217, 124},
    [COLOR_HUE_ORANGE] =  {208, 166, 130,  94, 223, 130},
    [COLOR_HUE_YELLOW] =  {220, 178, 136,  58, 230, 136},
    [COLOR_HUE_GREEN] =   { 77,  34,  28,  22, 157,  28},
    [COLOR_HUE_CYAN] =    { 44,  37,  30,  23, 159,  30},
    [COLOR_HUE_BLUE] =    { 75,  32,  25,  17, 189,  25},
    [COLOR_HUE_MAGENTA] = {177, 134,  91,  53, 225,  91},
    [COLOR_HUE_GREY] =    {248, 244, 240, 236, 253, 240},
    [COLOR_HUE_INK] =     {254, 250, 244, 238, 231, 244},
};

static const uint8_t ON_LIGHT[COLOR_COUNT][SHADE_COUNT] = {
    [COLOR_HUE_RED] =     {160, 203, 210, 224, 217,  88},
    [COLOR_HUE_ORANGE] =  {166, 208, 215, 223, 223, 130},
    [COLOR_HUE_YELLOW] =  {136, 178, 186, 230, 222,  94},
    [COLOR_HUE_GREEN] =   { 28,  71, 114, 194, 157,  22},
    [COLOR_HUE_CYAN] =    { 30,  37, 116, 195, 159,  23},
    [COLOR_HUE_BLUE] =    { 26,  33, 111, 189, 153,  19},
    [COLOR_HUE_MAGENTA] = {127, 170, 176, 225, 219,  53},
    [COLOR_HUE_GREY] =    {241, 245, 249, 253, 252, 237},
    [COLOR_HUE_INK] =     {235, 240, 246, 252, 248,  16},
};
/* clang-format on */

static const uint8_t ON_EITHER[COLOR_COUNT] = {
    [COLOR_HUE_RED] = 196,     [COLOR_HUE_ORANGE] = 202, [COLOR_HUE_YELLOW] = 172,
    [COLOR_HUE_GREEN] = 34,    [COLOR_HUE_CYAN] = 37,    [COLOR_HUE_BLUE] = 33,
    [COLOR_HUE_MAGENTA] = 170, [COLOR_HUE_GREY] = 245,
};

int palette_number(Tint tint, Background background) {
    const Color color = tint_color(tint);
    const int number = background == BACKGROUND_DARK    ? ON_DARK[color][tint_shade(tint)]
                       : background == BACKGROUND_LIGHT ? ON_LIGHT[color][tint_shade(tint)]
                                                        : ON_EITHER[color];
    return number != 0 ? number : PALETTE_DEFAULT;
}

/* After its 16 basic colours, which we do not use, xterm has a 6x6x6 cube and 24 greys. */
uint32_t palette_rgb(int number) {
    enum { FIRST_GREY = 232 };
    static const uint32_t levels[6] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    if (number >= FIRST_GREY) {
        return (uint32_t)(8 + 10 * (number - FIRST_GREY)) * 0x010101;
    }
    const int cube = number - PALETTE_BLACK;
    return levels[cube / 36] << 16 | levels[cube / 6 % 6] << 8 | levels[cube % 6];
}
