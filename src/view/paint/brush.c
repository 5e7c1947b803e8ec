/* Draws lines. A flat line gets one mark in each column and a steep line one in each row, which
 * keeps it thin and unbroken. In ASCII, a flat line's character shows its height within the cell,
 * and a steep line's shows its slope. Braille does the same on a grid of 2 by 4 dots in each
 * cell. */
#include "brush.h"

/* Slopes are in rows per column. A slash has slope 1. */
#define STEEP_SLOPE 0.72
#define STEEP_SLOPE_OF_DOTS 0.5
#define UPRIGHT_SLOPE 2.4
/* The sides of a circle count as steep over this share of its height. */
#define STEEP_SHARE_OF_CIRCLE 0.7

/* The centres of the cells or dots, along one axis, that lie between two coordinates and inside the
 * clip. */
typedef struct {
    double first, step;
    int count;
} Positions;

static Positions positions_between(double a, double b, int clip_first, int clip_count,
                                   int per_cell) {
    const double low = max_of(min_of(a, b), clip_first) * per_cell;
    const double high = min_of(max_of(a, b), clip_first + clip_count) * per_cell;
    const double first = ceil(low - 0.5);
    const double count = low <= high ? floor(high - 0.5) - first + 1 : 0;
    return (Positions){(first + 0.5) / per_cell, 1.0 / per_cell, (int)count};
}

static bool uses_dots(const Brush *brush) {
    return brush->dots && brush->glyph == 0;
}

static Cell *cell_at(const Brush *brush, Vec2 at) {
    return rect_holds(brush->clip, at) ? canvas_cell(brush->canvas, (int)at.x, (int)at.y) : NULL;
}

/* The colour that fills most of a cell. A block character may have two. */
static Tint color_behind(Cell cell) {
    /* One bit for each of the 32 block characters, set if it inks at least half of its cell. */
    const uint32_t half_or_more = UINT32_C(0xde011ff1);
    const uint32_t index = cell.glyph - GLYPH_FIRST_BLOCK;
    const bool is_reversed = cell.style & STYLE_REVERSE;
    return index < BLOCK_GLYPHS && (half_or_more >> index & 1) != is_reversed ? cell.color
                                                                              : cell.back;
}

void brush_put(const Brush *brush, Vec2 at, uint32_t glyph) {
    Cell *const cell = cell_at(brush, at);
    if (cell) {
        const Tint back = brush->ink.style & STYLE_REVERSE ? COLOR_PLAIN : color_behind(*cell);
        *cell = (Cell){glyph, brush->ink.color, brush->ink.style, back};
    }
}

bool brush_finds_blank(const Brush *brush, Vec2 at) {
    const Cell *const cell = cell_at(brush, at);
    return !cell || (cell->glyph == ' ' && cell->color == COLOR_PLAIN);
}

static void add_braille_dot(const Brush *brush, Vec2 at) {
    const Cell *const cell = cell_at(brush, at);
    if (cell) {
        brush_put(brush, at,
                  (is_braille(cell->glyph) ? cell->glyph : GLYPH_BRAILLE_BLANK) |
                      braille_dot((int)(at.x * 2) % 2, (int)(at.y * 4) % 4));
    }
}

static void mark(const Brush *brush, Vec2 at, char ascii) {
    if (uses_dots(brush)) {
        add_braille_dot(brush, at);
    } else {
        brush_put(brush, at, brush->glyph ? brush->glyph : (uint32_t)ascii);
    }
}

void brush_dot(const Brush *brush, Vec2 at) {
    mark(brush, at, at.y - floor(at.y) < 0.45 ? '\'' : '.');
}

/* Nothing in ASCII lies along the very top of a cell, but an underscore in the row above does. */
static void mark_flat(const Brush *brush, Vec2 at, double slope) {
    const double depth = at.y - floor(at.y);
    const bool level = fabs(slope) < 0.2;
    if (level && depth < 0.12 && !brush->dots && !brush->glyph) {
        mark(brush, (Vec2){at.x, at.y - 1}, '_');
    } else if (fabs(slope) > 0.42) {
        mark(brush, at, depth < 0.5 ? '\'' : '.');
    } else if (depth < 0.36) {
        mark(brush, at, level ? '"' : '\'');
    } else if (depth < 0.64) {
        mark(brush, at, '-');
    } else {
        mark(brush, at, depth > (level ? 0.76 : 0.9) ? '_' : '.');
    }
}

/* Narrows a part of a line to where one of its coordinates is inside the clip. */
static Range part_within(Range part, double from, double to, int clip_first, int clip_count) {
    if (from == to) {
        return from >= clip_first && from < clip_first + clip_count ? part : (Range){1, 0};
    }
    const double a = (clip_first - from) / (to - from);
    const double b = (clip_first + clip_count - from) / (to - from);
    return (Range){max_of(part.low, min_of(a, b)), min_of(part.high, max_of(a, b))};
}

Range brush_visible_part(const Brush *brush, Vec2 from, Vec2 to) {
    const Rect clip = brush->clip;
    const Range across = part_within((Range){0, 1}, from.x, to.x, clip.col, clip.cols);
    return part_within(across, from.y, to.y, clip.row, clip.rows);
}

/* `run` is in columns per row. */
static char steep_glyph(double run) {
    return (char)(fabs(run) * UPRIGHT_SLOPE < 1 ? '|' : run > 0 ? '\\' : '/');
}

void brush_line(const Brush *brush, Vec2 from, Vec2 to) {
    const Rect clip = brush->clip;
    const bool dots = uses_dots(brush);
    const Vec2 along = vec_sub(to, from);
    if (fabs(along.y) > (dots ? STEEP_SLOPE_OF_DOTS : STEEP_SLOPE) * fabs(along.x)) {
        const double run = along.x / along.y; /* the inverse of the slope, which may be infinite */
        const char glyph = steep_glyph(run);
        const Positions rows = positions_between(from.y, to.y, clip.row, clip.rows, dots ? 4 : 1);
        for (int i = 0; i < rows.count; i++) {
            const double y = rows.first + i * rows.step;
            mark(brush, (Vec2){from.x + (y - from.y) * run, y}, glyph);
        }
    } else if (along.x != 0) {
        const double slope = along.y / along.x;
        const Positions columns =
            positions_between(from.x, to.x, clip.col, clip.cols, dots ? 2 : 1);
        for (int i = 0; i < columns.count; i++) {
            const double x = columns.first + i * columns.step;
            mark_flat(brush, (Vec2){x, from.y + (x - from.x) * slope}, slope);
        }
    }
}

/* Half the length of a circle's chord that is `aside` from its centre. All are in columns. */
static double half_chord(double radius, double aside) {
    return sqrt(max_of(0, radius * radius - aside * aside));
}

/* Draws a circle's top if `side` is -1, or its bottom if it is 1. Its steep left and right sides
 * are drawn separately and end at the height `last_y`, so this fills the columns between them. */
static void draw_cap(const Brush *brush, Vec2 centre, double radius, double side, double last_y) {
    const int per_cell = uses_dots(brush) ? 2 : 1;
    const double half = half_chord(radius, 2 * (last_y - centre.y));
    const double left = floor((centre.x - half) * per_cell + 1) / per_cell;
    const double right = floor((centre.x + half) * per_cell) / per_cell;
    const Positions columns =
        positions_between(left, max_of(left, right), brush->clip.col, brush->clip.cols, per_cell);
    for (int i = 0; i < columns.count; i++) {
        const double x = columns.first + i * columns.step;
        const double height = half_chord(radius, x - centre.x);
        mark_flat(brush, (Vec2){x, centre.y + side * height / 2}, (x - centre.x) / (2 * height));
    }
}

void brush_circle(const Brush *brush, Vec2 centre, double radius) {
    const int per_cell = uses_dots(brush) ? 4 : 1;
    const double top = centre.y - STEEP_SHARE_OF_CIRCLE * radius / 2;
    const double bottom = centre.y + STEEP_SHARE_OF_CIRCLE * radius / 2;
    draw_cap(brush, centre, radius, -1, (ceil(top * per_cell - 0.5) + 0.5) / per_cell);
    draw_cap(brush, centre, radius, 1, (floor(bottom * per_cell - 0.5) + 0.5) / per_cell);
    const Positions rows =
        positions_between(top, bottom, brush->clip.row, brush->clip.rows, per_cell);
    for (int i = 0; i < rows.count; i++) {
        const double y = rows.first + i * rows.step;
        const double half = half_chord(radius, 2 * (y - centre.y));
        const double run = 4 * (y - centre.y) / half; /* of the left side */
        mark(brush, (Vec2){centre.x - half, y}, steep_glyph(run));
        mark(brush, (Vec2){centre.x + half, y}, steep_glyph(-run));
    }
}
