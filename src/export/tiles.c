/* Turns cells into tiles, and writes tiles as text with ANSI escape sequences. */
#include "tiles.h"

/* Cells that look the same give equal tiles. */
static Tile tile_of(Cell cell, Background background, bool has_color) {
    Tile tile = {cell.glyph, PLAIN_STYLE};
    Style *const style = &tile.style;
    style->is_bold = cell.style & STYLE_BOLD;
    style->is_reversed = cell.style & STYLE_REVERSE;
    if (has_color) {
        style->front = (int16_t)palette_number(cell.color, background);
        style->back = (int16_t)palette_number(cell.back, background);
    }
    /* Use a coloured space for a full block, because fonts may leave gaps between blocks. */
    if (cell.glyph == GLYPH_FULL_BLOCK) {
        const bool is_plain = style->front == PALETTE_DEFAULT;
        tile = (Tile){' ', {PALETTE_DEFAULT, style->front, false, is_plain}};
    } else if (cell.glyph == ' ' && !style->is_reversed) {
        *style = (Style){PALETTE_DEFAULT, style->back, false, false};
    }
    return tile;
}

uint32_t theme_background_rgb(Theme theme) {
    return theme.is_light ? 0xffffff : 0x111111;
}

uint32_t theme_color(Theme theme, int number) {
    return palette_rgb(number == PALETTE_DEFAULT
                           ? palette_number(COLOR_HUE_INK, theme_background(theme))
                           : number);
}

TileGrid grid_of(const Canvas *canvas, Theme theme) {
    const size_t count = (size_t)canvas->cols * (size_t)canvas->rows;
    const TileGrid grid = {memory_alloc(count, sizeof(Tile)), canvas->cols, canvas->rows};
    for (size_t i = 0; i < count; i++) {
        grid.tiles[i] = tile_of(canvas->cells[i], theme_background(theme), theme.has_color);
    }
    return grid;
}

/* Styles as ECMA-48 escape sequences. An exported file uses these whatever TERM says. */

static void add_code(Text *out, size_t start, int code) {
    text_format(out, "%s%d", out->length == start ? "\x1b[" : ";", code);
}

/* `base` is 30 for the foreground and 40 for the background. */
static void add_color(Text *out, size_t start, int base, int number) {
    add_code(out, start, base + (number == PALETTE_DEFAULT ? 9 : 8));
    if (number != PALETTE_DEFAULT) {
        text_format(out, ";5;%d", number);
    }
}

static void change_style(Text *out, Style from, Style to) {
    const size_t start = out->length;
    if (from.is_bold != to.is_bold) {
        add_code(out, start, to.is_bold ? 1 : 22);
    }
    if (from.is_reversed != to.is_reversed) {
        add_code(out, start, to.is_reversed ? 7 : 27);
    }
    if (from.front != to.front) {
        add_color(out, start, 30, to.front);
    }
    if (from.back != to.back) {
        add_color(out, start, 40, to.back);
    }
    text_add(out, out->length > start ? "m" : "");
}

void ansi_add_tile(Text *out, Style *present, Tile tile) {
    Style wanted = tile.style;
    if (tile.glyph == ' ' && !wanted.is_reversed) {
        wanted.front = present->front;
        wanted.is_bold = present->is_bold;
    }
    if (tile.glyph != GLYPH_COVERED) {
        change_style(out, *present, wanted);
        text_add_character(out, tile.glyph);
        *present = wanted;
    }
}

void export_ansi(Text *out, const Canvas *canvas) {
    for (int row = 0; row < canvas->rows; row++) {
        const Cell *const cells = canvas_cell(canvas, 0, row);
        const int length = canvas_row_length(canvas, row);
        Style style = PLAIN_STYLE;
        for (int col = 0; col < length; col++) {
            ansi_add_tile(out, &style, tile_of(cells[col], BACKGROUND_UNKNOWN, true));
        }
        change_style(out, style, PLAIN_STYLE);
        text_add(out, "\n");
    }
}
