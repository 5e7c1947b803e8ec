/* Colours as the escape sequences of ECMA-48, which a recording must hold whatever TERM says. */
#include "tiles.h"

static void add_code(Text *out, size_t start, int code) {
    text_format(out, "%s%d", out->length == start ? "\x1b[" : ";", code);
}

/* `base` is 30 for the front and 40 for the back. */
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

void figure_write_ansi(Text *out, const Canvas *canvas) {
    for (int row = 0; row < canvas->rows; row++) {
        const Cell *const cells = &canvas->cells[(ptrdiff_t)row * canvas->cols];
        Style style = PLAIN_STYLE;
        int length = canvas->cols;
        while (length > 0 && cells[length - 1].glyph == ' ') {
            length--;
        }
        for (int col = 0; col < length; col++) {
            ansi_add_tile(out, &style, tile_of(cells[col], BACKGROUND_UNKNOWN, true));
        }
        change_style(out, style, PLAIN_STYLE);
        text_add(out, "\n");
    }
}
