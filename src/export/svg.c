/* Writes a screen as SVG. */
#include <inttypes.h>

#include "ticklab/text/xml.h"
#include "tiles.h"

#define CELL_PIXELS 9

/* The size of a cell in the units of paths. Below, `x` and `y` are a cell's top left corner. */
enum { CELL_WIDTH = 8, CELL_HEIGHT = 16 };

/* Blocks, box-drawing lines and braille are drawn as paths, because fonts may lack them or leave
 * gaps between them. */

enum { LEFT_EIGHTH = 0x258f };

typedef struct {
    uint8_t x, y, width, height;
} BlockPart;

typedef struct {
    uint32_t glyph;
    BlockPart parts[2];
} Block;

static const Block BLOCKS[] = {
    {0x2500, {{0, 7, 8, 1}}},
    {0x2501, {{0, 7, 8, 3}}},
    {0x2502, {{3, 0, 1, 16}}},
    {0x2514, {{3, 0, 1, 8}, {3, 7, 5, 1}}},
    {0x2524, {{3, 0, 1, 16}, {0, 7, 4, 1}}},
    {0x252c, {{0, 7, 8, 1}, {3, 7, 1, 9}}},
    {0x2580, {{0, 0, 8, 8}}},
    {0x2590, {{4, 0, 4, 16}}},
    {0x2594, {{0, 0, 8, 2}}},
    {0x2595, {{7, 0, 1, 16}}},
    {0x2596, {{0, 8, 4, 8}}},
    {0x2597, {{4, 8, 4, 8}}},
    {0x2598, {{0, 0, 4, 8}}},
    {0x2599, {{0, 0, 4, 8}, {0, 8, 8, 8}}},
    {0x259a, {{0, 0, 4, 8}, {4, 8, 4, 8}}},
    {0x259b, {{0, 0, 8, 8}, {0, 8, 4, 8}}},
    {0x259c, {{0, 0, 8, 8}, {4, 8, 4, 8}}},
    {0x259d, {{4, 0, 4, 8}}},
    {0x259e, {{4, 0, 4, 8}, {0, 8, 4, 8}}},
    {0x259f, {{4, 0, 4, 8}, {0, 8, 8, 8}}},
};

/* The result's glyph is 0 if the character is not a block or a line. */
static Block block_for(uint32_t glyph) {
    if (glyph >= GLYPH_LOWER_EIGHTH && glyph <= GLYPH_FULL_BLOCK) {
        const uint8_t height = (uint8_t)(2 * (glyph - GLYPH_LOWER_EIGHTH + 1));
        return (Block){glyph, {{0, (uint8_t)(CELL_HEIGHT - height), CELL_WIDTH, height}}};
    }
    if (glyph > GLYPH_FULL_BLOCK && glyph <= LEFT_EIGHTH) {
        return (Block){glyph, {{0, 0, (uint8_t)(LEFT_EIGHTH - glyph + 1), CELL_HEIGHT}}};
    }
    for (size_t i = 0; i < COUNT_OF(BLOCKS) && glyph >= BLOCKS[i].glyph; i++) {
        if (BLOCKS[i].glyph == glyph) {
            return BLOCKS[i];
        }
    }
    return (Block){0};
}

static bool is_shape(uint32_t glyph) {
    return is_braille(glyph) || block_for(glyph).glyph != 0;
}

static void path_add_rect(Text *path, int x, int y, int width, int height) {
    text_format(path, "M%d %dh%dv%dh%dz", x, y, width, height, -width);
}

static void path_add_block(Text *path, int x, int y, uint32_t glyph) {
    const Block block = block_for(glyph);
    for (size_t i = 0; i < COUNT_OF(block.parts) && block.parts[i].width > 0; i++) {
        const BlockPart part = block.parts[i];
        path_add_rect(path, x + part.x, y + part.y, part.width, part.height);
    }
}

/* Draws each braille dot as a line of no length, which its round caps turn into a disc. */
static void path_add_dots(Text *path, int x, int y, uint32_t glyph) {
    static const struct {
        int8_t x, y;
    } dots[8] = {{2, 2}, {2, 6}, {2, 10}, {6, 2}, {6, 6}, {6, 10}, {2, 14}, {6, 14}};
    int before = -1;
    for (int bit = 0; bit < 8; bit++) {
        if (glyph >> bit & 1 && before < 0) {
            text_format(path, "M%d %dz", x + dots[bit].x, y + dots[bit].y);
        } else if (glyph >> bit & 1) {
            text_format(path, "m%d %dz", dots[bit].x - dots[before].x,
                        dots[bit].y - dots[before].y);
        }
        before = glyph >> bit & 1 ? bit : before;
    }
}

/* What all SVG files share. A cell is one unit wide and two high. */

/* At this font size, the usual monospace fonts advance by one unit. Others are stretched to fit. */
void svg_begin(Text *out, int cols, int rows, Theme theme) {
    const int width = cols + 2;
    const int height = 2 * rows + 2;
    text_format(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                "viewBox=\"-1 -1 %d %d\" role=\"img\" xml:space=\"preserve\" "
                "font-family=\"'DejaVu Sans Mono',Menlo,Consolas,monospace\" font-size=\"1.66\" "
                "text-anchor=\"middle\" text-rendering=\"geometricPrecision\">\n<title>",
                width * CELL_PIXELS, height * CELL_PIXELS, width, height);
    xml_add_text(out, theme.title);
    text_format(out,
                "</title>\n<style>text{white-space:pre;font-variant-ligatures:none;"
                "unicode-bidi:bidi-override}.b{font-weight:bold}.r{shape-rendering:crispEdges}"
                ".d{stroke-width:3;stroke-linecap:round}</style>\n"
                "<rect x=\"-1\" y=\"-1\" width=\"%d\" height=\"%d\" rx=\".6\" fill=\"#%06" PRIx32
                "\"/>\n",
                width, height, theme_background_rgb(theme));
}

void svg_end(Text *out) {
    text_add(out, "</svg>\n");
}

/* Cells as SVG. Every character is tied to its column, so that any font stays in line. */

/* Converts from the coordinates of TILE_TRANSFORM to those of paths. */
#define PATH_TRANSFORM "transform=\"matrix(.125 0 0 .125 -.5 -1.5)\""

/* These are in the order in which they are painted. */
typedef enum { PIECE_BACKGROUND, PIECE_BLOCK, PIECE_DOTS, PIECE_RUN, PIECE_LETTER } PieceKind;

/* Neighbouring cells of a row that are painted alike. */
typedef struct {
    PieceKind kind;
    uint32_t color;
    bool is_bold;
    int row, col, cols;
} Piece;

typedef ARRAY_OF(Piece) Pieces;

static uint32_t back_color(Style style, Theme theme) {
    return style.back == PALETTE_DEFAULT ? theme_background_rgb(theme)
                                         : theme_color(theme, style.back);
}

static uint32_t color_behind(Style style, Theme theme) {
    return style.is_reversed ? theme_color(theme, style.front) : back_color(style, theme);
}

static uint32_t color_in_front(Style style, Theme theme) {
    return style.is_reversed ? back_color(style, theme) : theme_color(theme, style.front);
}

static void find_backgrounds(Pieces *pieces, const TileGrid *grid, int row, Theme theme) {
    const Tile *const tiles = row_of(grid, row);
    for (int col = 0, cols = 0; col < grid->cols; col += cols) {
        const uint32_t color = color_behind(tiles[col].style, theme);
        cols = 1;
        while (col + cols < grid->cols && color_behind(tiles[col + cols].style, theme) == color) {
            cols++;
        }
        if (color != theme_background_rgb(theme)) {
            ARRAY_PUSH(*pieces, (Piece){PIECE_BACKGROUND, color, false, row, col, cols});
        }
    }
}

/* Counts the cells of a run: letters of one style and width, with at most single spaces between. */
static int run_length(const Tile *tiles, int room) {
    const int width = character_width(tiles[0].glyph) == 2 ? 2 : 1;
    int length = width;
    for (;;) {
        const int next = length + (width == 1 && length < room && tiles[length].glyph == ' ');
        if (next >= room || tiles[next].glyph <= ' ' || is_shape(tiles[next].glyph) ||
            character_width(tiles[next].glyph) != width ||
            !same_style(tiles[next].style, tiles[0].style)) {
            return length;
        }
        length = next + width;
    }
}

static void find_foregrounds(Pieces *pieces, const TileGrid *grid, int row, Theme theme,
                             int least_run) {
    const Tile *const tiles = row_of(grid, row);
    for (int col = 0; col < grid->cols; col++) {
        const Tile tile = tiles[col];
        Piece piece = {PIECE_RUN, color_in_front(tile.style, theme), false, row, col, 1};
        if (tile.glyph <= ' ') {
            continue;
        }
        if (is_shape(tile.glyph)) {
            piece.kind = is_braille(tile.glyph) ? PIECE_DOTS : PIECE_BLOCK;
        } else {
            const int length = run_length(&tiles[col], grid->cols - col);
            const bool is_run = length >= least_run || tile.glyph > '~';
            piece.kind = is_run ? PIECE_RUN : PIECE_LETTER;
            piece.cols = is_run ? length : 1;
            piece.is_bold = tile.style.is_bold;
        }
        ARRAY_PUSH(*pieces, piece);
        col += piece.cols - 1;
    }
}

static bool share_a_group(const Piece *a, const Piece *b) {
    return a->kind == b->kind && (a->kind != PIECE_LETTER || a->is_bold == b->is_bold);
}

static int compare_paint(const Piece *a, const Piece *b) {
    return a->kind != b->kind         ? ORDER_OF(a->kind, b->kind)
           : a->is_bold != b->is_bold ? ORDER_OF(a->is_bold, b->is_bold)
                                      : ORDER_OF(a->color, b->color);
}

/* Sorts pieces so that similar ones can share an element. Runs of text stay in reading order, so
 * that they can be searched and copied. */
static int compare_pieces(const void *left, const void *right) {
    const Piece *const a = left;
    const Piece *const b = right;
    const int order = a->kind == PIECE_RUN && b->kind == PIECE_RUN ? 0 : compare_paint(a, b);
    return order != 0 ? order : a->row != b->row ? ORDER_OF(a->row, b->row) : a->col - b->col;
}

static void add_path(Text *out, const TileGrid *grid, const Piece *pieces, size_t count) {
    text_format(out, "<path %s=\"#%06" PRIx32 "\" d=\"",
                pieces->kind == PIECE_DOTS ? "stroke" : "fill", pieces->color);
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        const uint32_t glyph = row_of(grid, piece->row)[piece->col].glyph;
        const int x = piece->col * CELL_WIDTH;
        const int y = piece->row * CELL_HEIGHT;
        if (piece->kind == PIECE_BACKGROUND) {
            path_add_rect(out, x, y, piece->cols * CELL_WIDTH, CELL_HEIGHT);
        } else if (piece->kind == PIECE_BLOCK) {
            path_add_block(out, x, y, glyph);
        } else {
            path_add_dots(out, x, y, glyph);
        }
    }
    text_add(out, "\"/>");
}

static void begin_text(Text *out, const Piece *piece) {
    const bool is_bold = piece->is_bold && piece->kind == PIECE_RUN;
    text_format(out, "<text%s fill=\"#%06" PRIx32 "\"", is_bold ? " class=\"b\"" : "",
                piece->color);
}

static void add_run(Text *out, const TileGrid *grid, const Piece *run) {
    const Tile *const tiles = &row_of(grid, run->row)[run->col];
    begin_text(out, run);
    text_format(out, " x=\"%g\" y=\"%d\"", run->col + (run->cols - 1) / 2.0, 2 * run->row);
    if (run->cols > character_width(tiles->glyph)) {
        text_format(out, " textLength=\"%d\"", run->cols);
    }
    text_add(out, ">");
    for (int i = 0; i < run->cols; i += character_width(tiles[i].glyph) == 2 ? 2 : 1) {
        xml_add_character(out, tiles[i].glyph);
    }
    text_add(out, "</text>\n");
}

/* Writes one element with a position for each letter. The list of y values may stop early, because
 * SVG keeps the last one for the remaining letters. */
static void add_letters(Text *out, const TileGrid *grid, const Piece *letters, size_t count) {
    begin_text(out, letters);
    for (size_t i = 0; i < count; i++) {
        text_format(out, i == 0 ? " x=\"%d" : " %d", letters[i].col);
    }
    for (size_t i = 0; i == 0 || letters[i - 1].row != letters[count - 1].row; i++) {
        text_format(out, i == 0 ? "\" y=\"%d" : " %d", 2 * letters[i].row);
    }
    text_add(out, "\">");
    for (size_t i = 0; i < count; i++) {
        xml_add_character(out, row_of(grid, letters[i].row)[letters[i].col].glyph);
    }
    text_add(out, "</text>");
}

/* Writes one element for `first` and the similar pieces after it, and returns how many it used. */
static size_t add_element(Text *out, const TileGrid *grid, const Piece *first, size_t most) {
    size_t alike = 1;
    while (first->kind != PIECE_RUN && alike < most && compare_paint(first, first + alike) == 0) {
        alike++;
    }
    if (first->kind == PIECE_RUN) {
        add_run(out, grid, first);
    } else if (first->kind == PIECE_LETTER) {
        add_letters(out, grid, first, alike);
    } else {
        add_path(out, grid, first, alike);
    }
    return alike;
}

/* The attributes of the group that a piece belongs in, or NULL if it needs no group. */
static const char *group_attributes(const Piece *piece) {
    return piece->kind == PIECE_DOTS                       ? PATH_TRANSFORM " class=\"d\""
           : piece->kind < PIECE_DOTS                      ? PATH_TRANSFORM " class=\"r\""
           : piece->kind == PIECE_LETTER && piece->is_bold ? "class=\"b\""
                                                           : NULL;
}

void svg_add_grid(Text *out, const TileGrid *grid, Theme theme, int least_run) {
    Pieces pieces = {0};
    for (int row = 0; row < grid->rows; row++) {
        find_backgrounds(&pieces, grid, row, theme);
        find_foregrounds(&pieces, grid, row, theme, least_run);
    }
    ARRAY_SORT(pieces, compare_pieces);
    for (size_t i = 0; i < pieces.count;) {
        const Piece *const first = &pieces.items[i];
        const char *const attributes = group_attributes(first);
        if (attributes) {
            text_format(out, "<g %s>", attributes);
        }
        while (i < pieces.count && share_a_group(first, &pieces.items[i])) {
            i += add_element(out, grid, &pieces.items[i], pieces.count - i);
        }
        text_add(out, attributes ? "</g>" : "");
    }
    free(pieces.items);
}

void export_svg(Text *out, const Canvas *canvas, Theme theme) {
    const TileGrid grid = grid_of(canvas, theme);
    svg_begin(out, canvas->cols, canvas->rows, theme);
    text_add(out, "<g " TILE_TRANSFORM ">\n");
    svg_add_grid(out, &grid, theme, 1);
    text_add(out, "</g>\n");
    svg_end(out);
    free(grid.tiles);
}
