/* The character that best shows what covers a cell, in each of the three looks. */
#ifndef VIEW_PAINT_GLYPHS_H
#define VIEW_PAINT_GLYPHS_H

#include "cover.h"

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
