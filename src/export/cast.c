#include "cast.h"

#include <inttypes.h>

#include "ticklab/text/json.h"

/* Writing so many cells again takes fewer bytes than moving the cursor past them. */
enum { SHORT_GAP = 8 };

static void add_event(Text *out, RealTime time, const char *kind, const char *data) {
    text_format(out, "[%.3f,\"%s\",", real_seconds(time), kind);
    json_add_quoted(out, data);
    text_add(out, "]\n");
}

/* A theme must have a palette, though no cell uses these eight. */
Cast cast_begin(Text *out, const Layer *first, Theme theme) {
    text_add(out, "{");
    json_add_count(out, "version", 2);
    json_add_count(out, "width", first->cols);
    json_add_count(out, "height", first->rows);
    json_add_string(out, "title", theme.title);
    text_format(out,
                "\"env\":{\"TERM\":\"xterm-256color\"},\"theme\":{\"fg\":\"#%06" PRIx32
                "\",\"bg\":\"#%06" PRIx32 "\",\"palette\":\"#000000:#cd0000:#00cd00:#cdcd00:"
                "#0000ee:#cd00cd:#00cdcd:#e5e5e5\"}}\n",
                theme_color(theme, PALETTE_DEFAULT), theme_paper(theme));
    return (Cast){PLAIN_STYLE, 0, 0};
}

static bool can_write_gap(const Cast *cast, const Tile *tiles, int col) {
    bool can = col - cast->col <= SHORT_GAP;
    for (int i = cast->col; can && i < col; i++) {
        const bool is_blank = tiles[i].glyph == ' ' && !cast->style.is_reversed &&
                              !tiles[i].style.is_reversed &&
                              tiles[i].style.back == cast->style.back;
        can = is_blank || (tiles[i].glyph > ' ' && tiles[i].glyph <= '~' &&
                           same_style(tiles[i].style, cast->style));
    }
    return can;
}

static void move_cursor(Cast *cast, const Tile *tiles, int col, int row, Text *data) {
    if (row != cast->row || col < cast->col) {
        text_format(data, "\x1b[%d;%dH", row + 1, col + 1);
    } else if (can_write_gap(cast, tiles, col)) {
        for (int i = cast->col; i < col; i++) {
            text_add_character(data, tiles[i].glyph);
        }
    } else {
        text_format(data, "\x1b[%dG", col + 1);
    }
    cast->col = col;
    cast->row = row;
}

static void update_row(Cast *cast, const Tile *before, const Layer *screen, int row, Text *data) {
    const Tile *const tiles = row_of(screen, row);
    for (int col = 0; col < screen->cols; col++) {
        if (tiles[col].glyph != GLYPH_COVERED &&
            !same_tile(tiles[col], before ? before[col] : BLANK_TILE)) {
            move_cursor(cast, tiles, col, row, data);
            ansi_add_tile(data, &cast->style, tiles[col]);
            cast->col += character_width(tiles[col].glyph);
        }
    }
}

void cast_add(Cast *cast, const Layer *before, const Layer *screen, RealTime time, Text *out) {
    const bool is_afresh = !same_size(before, screen);
    Text data = {0};
    if (is_afresh && before->tiles) {
        text_format(&data, "%dx%d", screen->cols, screen->rows);
        add_event(out, time, "r", text_string(&data));
        text_clear(&data);
    }
    if (is_afresh) {
        text_add(&data, "\x1b[m\x1b[?25l\x1b[H\x1b[2J");
        *cast = (Cast){PLAIN_STYLE, 0, 0};
    }
    for (int row = 0; row < screen->rows; row++) {
        update_row(cast, is_afresh ? NULL : row_of(before, row), screen, row, &data);
    }
    add_event(out, time, "o", text_string(&data));
    text_free(&data);
}

/* The cursor comes back on the last row, for the prompt of whoever played it. */
void cast_end(RealTime time, Text *out) {
    add_event(out, time, "o", "\x1b[m\x1b[?25h\x1b[9999;9999H");
}
