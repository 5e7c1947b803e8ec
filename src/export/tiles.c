#include "tiles.h"

enum { FIRST_OF_CUBE = 16, FIRST_GREY = 232 };

Tile tile_of(Cell cell, Background background, bool has_color) {
    Tile tile = {cell.glyph, PLAIN_STYLE};
    Style *const style = &tile.style;
    style->is_bold = cell.style & STYLE_BOLD;
    style->is_reversed = cell.style & STYLE_REVERSE;
    if (has_color) {
        style->front = (int16_t)palette_number(cell.color, background);
        style->back = (int16_t)palette_number(cell.back, background);
    }
    /* No font leaves seams in a space. */
    if (cell.glyph == GLYPH_FULL_BLOCK) {
        const bool is_plain = style->front == PALETTE_DEFAULT;
        tile = (Tile){' ', {PALETTE_DEFAULT, style->front, false, is_plain}};
    } else if (cell.glyph == ' ' && !style->is_reversed) {
        *style = (Style){PALETTE_DEFAULT, style->back, false, false};
    }
    return tile;
}

uint32_t theme_paper(Theme theme) {
    return theme.is_light ? 0xffffff : 0x111111;
}

/* xterm's: a cube of six levels, and then 24 greys. The palette uses none of the first 16. */
uint32_t theme_color(Theme theme, int number) {
    static const uint32_t levels[6] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    if (number == PALETTE_DEFAULT) {
        number = palette_number(COLOR_HUE_INK, theme_background(theme));
    }
    if (number >= FIRST_GREY) {
        return (uint32_t)(8 + 10 * (number - FIRST_GREY)) * 0x010101;
    }
    const int cube = number - FIRST_OF_CUBE;
    return levels[cube / 36] << 16 | levels[cube / 6 % 6] << 8 | levels[cube % 6];
}

Layer layer_of(const Canvas *canvas, Theme theme) {
    const size_t count = (size_t)canvas->cols * (size_t)canvas->rows;
    const Layer layer = {memory_alloc(count, sizeof(Tile)), canvas->cols, canvas->rows};
    for (size_t i = 0; i < count; i++) {
        layer.tiles[i] = tile_of(canvas->cells[i], theme_background(theme), theme.has_color);
    }
    return layer;
}
