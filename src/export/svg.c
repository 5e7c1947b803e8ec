/* A screen as SVG. */
#include <inttypes.h>

#include "tiles.h"

#define FIGURE_CELL_PIXELS 9

/* Paths count in eighths of a column, from the top left of a cell at `x`, `y`. */
enum { CELL_WIDTH = 8, CELL_HEIGHT = 16 };

/* Blocks, lines and braille as shapes, since fonts draw them with seams or lack them. */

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

/* Its glyph is 0 if there is none. */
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

/* As strokes without length, for round caps. */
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

static void svg_add_character(Text *out, uint32_t code) {
    const bool is_forbidden = character_is_control(code) || code == 0xfffe || code == 0xffff;
    const char *const entity = code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;";
    if (code == '<' || code == '>' || code == '&') {
        text_add(out, entity);
    } else {
        text_add_character(out, is_forbidden ? '?' : code);
    }
}

void svg_add_text(Text *out, const char *text) {
    while (*text) {
        svg_add_character(out, utf8_next(&text));
    }
}

/* At this size the usual monospace fonts advance by one unit. The others are spaced out to it. */
void svg_begin(Text *out, int cols, int rows, Theme theme) {
    const int width = cols + 2;
    const int height = 2 * rows + 2;
    text_format(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                "viewBox=\"-1 -1 %d %d\" role=\"img\" xml:space=\"preserve\" "
                "font-family=\"'DejaVu Sans Mono',Menlo,Consolas,monospace\" font-size=\"1.66\" "
                "text-anchor=\"middle\" text-rendering=\"geometricPrecision\">\n<title>",
                width * FIGURE_CELL_PIXELS, height * FIGURE_CELL_PIXELS, width, height);
    svg_add_text(out, theme.title);
    text_format(out,
                "</title>\n<style>text{white-space:pre;font-variant-ligatures:none;"
                "unicode-bidi:bidi-override}.b{font-weight:bold}.r{shape-rendering:crispEdges}"
                ".d{stroke-width:3;stroke-linecap:round}</style>\n"
                "<rect x=\"-1\" y=\"-1\" width=\"%d\" height=\"%d\" rx=\".6\" fill=\"#%06" PRIx32
                "\"/>\n",
                width, height, theme_paper(theme));
}

void svg_end(Text *out) {
    text_add(out, "</svg>\n");
}

/* Cells as SVG. Every character is tied to its column, so that any font stays in line. */

/* From TILE_FRAME to the units of paths. */
#define PATH_FRAME "transform=\"matrix(.125 0 0 .125 -.5 -1.5)\""

/* In the order of painting. */
typedef enum { STROKE_BACK, STROKE_BLOCK, STROKE_DOTS, STROKE_RUN, STROKE_LETTER } StrokeKind;

/* Neighbouring cells of a row that are painted alike. */
typedef struct {
    StrokeKind kind;
    uint32_t color;
    bool is_bold;
    int row, col, cols;
} Stroke;

typedef ARRAY_OF(Stroke) Strokes;

static uint32_t back_color(Style style, Theme theme) {
    return style.back == PALETTE_DEFAULT ? theme_paper(theme) : theme_color(theme, style.back);
}

static uint32_t color_behind(Style style, Theme theme) {
    return style.is_reversed ? theme_color(theme, style.front) : back_color(style, theme);
}

static uint32_t color_in_front(Style style, Theme theme) {
    return style.is_reversed ? back_color(style, theme) : theme_color(theme, style.front);
}

static void find_backs(Strokes *strokes, const Layer *layer, int row, Theme theme) {
    const Tile *const tiles = row_of(layer, row);
    for (int col = 0, cols = 0; col < layer->cols; col += cols) {
        const uint32_t color = color_behind(tiles[col].style, theme);
        cols = 1;
        while (col + cols < layer->cols && color_behind(tiles[col + cols].style, theme) == color) {
            cols++;
        }
        if (color != theme_paper(theme)) {
            ARRAY_PUSH(*strokes, (Stroke){STROKE_BACK, color, false, row, col, cols});
        }
    }
}

/* Letters of one style and width, with single spaces between them. */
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

static void find_fronts(Strokes *strokes, const Layer *layer, int row, Theme theme, int least_run) {
    const Tile *const tiles = row_of(layer, row);
    for (int col = 0; col < layer->cols; col++) {
        const Tile tile = tiles[col];
        Stroke stroke = {STROKE_RUN, color_in_front(tile.style, theme), false, row, col, 1};
        if (tile.glyph <= ' ') {
            continue;
        }
        if (is_shape(tile.glyph)) {
            stroke.kind = is_braille(tile.glyph) ? STROKE_DOTS : STROKE_BLOCK;
        } else {
            const int length = run_length(&tiles[col], layer->cols - col);
            const bool is_run = length >= least_run || tile.glyph > '~';
            stroke.kind = is_run ? STROKE_RUN : STROKE_LETTER;
            stroke.cols = is_run ? length : 1;
            stroke.is_bold = tile.style.is_bold;
        }
        ARRAY_PUSH(*strokes, stroke);
        col += stroke.cols - 1;
    }
}

static bool share_a_group(const Stroke *a, const Stroke *b) {
    return a->kind == b->kind && (a->kind != STROKE_LETTER || a->is_bold == b->is_bold);
}

static int compare_paint(const Stroke *a, const Stroke *b) {
    return a->kind != b->kind         ? ORDER_OF(a->kind, b->kind)
           : a->is_bold != b->is_bold ? ORDER_OF(a->is_bold, b->is_bold)
                                      : ORDER_OF(a->color, b->color);
}

/* Runs stay in the order of reading, so that they can be searched and copied. */
static int compare_strokes(const void *left, const void *right) {
    const Stroke *const a = left;
    const Stroke *const b = right;
    const int order = a->kind == STROKE_RUN && b->kind == STROKE_RUN ? 0 : compare_paint(a, b);
    return order != 0 ? order : a->row != b->row ? ORDER_OF(a->row, b->row) : a->col - b->col;
}

static void add_path(Text *out, const Layer *layer, const Stroke *strokes, size_t count) {
    text_format(out, "<path %s=\"#%06" PRIx32 "\" d=\"",
                strokes->kind == STROKE_DOTS ? "stroke" : "fill", strokes->color);
    for (const Stroke *stroke = strokes; stroke < strokes + count; stroke++) {
        const uint32_t glyph = row_of(layer, stroke->row)[stroke->col].glyph;
        const int x = stroke->col * CELL_WIDTH;
        const int y = stroke->row * CELL_HEIGHT;
        if (stroke->kind == STROKE_BACK) {
            path_add_rect(out, x, y, stroke->cols * CELL_WIDTH, CELL_HEIGHT);
        } else if (stroke->kind == STROKE_BLOCK) {
            path_add_block(out, x, y, glyph);
        } else {
            path_add_dots(out, x, y, glyph);
        }
    }
    text_add(out, "\"/>");
}

static void begin_text(Text *out, const Stroke *stroke) {
    const bool is_bold = stroke->is_bold && stroke->kind == STROKE_RUN;
    text_format(out, "<text%s fill=\"#%06" PRIx32 "\"", is_bold ? " class=\"b\"" : "",
                stroke->color);
}

static void add_run(Text *out, const Layer *layer, const Stroke *run) {
    const Tile *const tiles = &row_of(layer, run->row)[run->col];
    begin_text(out, run);
    text_format(out, " x=\"%g\" y=\"%d\"", run->col + (run->cols - 1) / 2.0, 2 * run->row);
    if (run->cols > character_width(tiles->glyph)) {
        text_format(out, " textLength=\"%d\"", run->cols);
    }
    text_add(out, ">");
    for (int i = 0; i < run->cols; i += character_width(tiles[i].glyph) == 2 ? 2 : 1) {
        svg_add_character(out, tiles[i].glyph);
    }
    text_add(out, "</text>\n");
}

/* Those past the end of the list of rows stay on the last. */
static void add_letters(Text *out, const Layer *layer, const Stroke *letters, size_t count) {
    begin_text(out, letters);
    for (size_t i = 0; i < count; i++) {
        text_format(out, i == 0 ? " x=\"%d" : " %d", letters[i].col);
    }
    for (size_t i = 0; i == 0 || letters[i - 1].row != letters[count - 1].row; i++) {
        text_format(out, i == 0 ? "\" y=\"%d" : " %d", 2 * letters[i].row);
    }
    text_add(out, "\">");
    for (size_t i = 0; i < count; i++) {
        svg_add_character(out, row_of(layer, letters[i].row)[letters[i].col].glyph);
    }
    text_add(out, "</text>");
}

/* Returns how many of the strokes went into it. */
static size_t add_element(Text *out, const Layer *layer, const Stroke *first, size_t most) {
    size_t alike = 1;
    while (first->kind != STROKE_RUN && alike < most && compare_paint(first, first + alike) == 0) {
        alike++;
    }
    if (first->kind == STROKE_RUN) {
        add_run(out, layer, first);
    } else if (first->kind == STROKE_LETTER) {
        add_letters(out, layer, first, alike);
    } else {
        add_path(out, layer, first, alike);
    }
    return alike;
}

/* What the strokes of a group have in common; or NULL, where no group is needed. */
static const char *group_attributes(const Stroke *stroke) {
    return stroke->kind == STROKE_DOTS                        ? PATH_FRAME " class=\"d\""
           : stroke->kind < STROKE_DOTS                       ? PATH_FRAME " class=\"r\""
           : stroke->kind == STROKE_LETTER && stroke->is_bold ? "class=\"b\""
                                                              : NULL;
}

void svg_add_layer(Text *out, const Layer *layer, Theme theme, int least_run) {
    Strokes strokes = {0};
    for (int row = 0; row < layer->rows; row++) {
        find_backs(&strokes, layer, row, theme);
        find_fronts(&strokes, layer, row, theme, least_run);
    }
    ARRAY_SORT(strokes, compare_strokes);
    for (size_t i = 0; i < strokes.count;) {
        const Stroke *const first = &strokes.items[i];
        const char *const attributes = group_attributes(first);
        if (attributes) {
            text_format(out, "<g %s>", attributes);
        }
        while (i < strokes.count && share_a_group(first, &strokes.items[i])) {
            i += add_element(out, layer, &strokes.items[i], strokes.count - i);
        }
        text_add(out, attributes ? "</g>" : "");
    }
    free(strokes.items);
}

void export_svg(Text *out, const Canvas *canvas, Theme theme) {
    const Layer layer = layer_of(canvas, theme);
    svg_begin(out, canvas->cols, canvas->rows, theme);
    text_add(out, "<g " TILE_FRAME ">\n");
    svg_add_layer(out, &layer, theme, 1);
    text_add(out, "</g>\n");
    svg_end(out);
    free(layer.tiles);
}
