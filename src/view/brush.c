/* An edge gets one mark a column where it is flat and one a row where it is steep, which keeps it
 * thin and unbroken. In ASCII, a flat mark shows its height in the cell and a steep one its slope.
 * Braille does the same on a grid of 2 by 4 dots a cell. */
#include "brush.h"

enum { BRAILLE_BLANK = 0x2800, BRAILLE_DOTS = 0xff };

/* In rows a column. A slash has slope 1. */
#define STEEP_SLOPE 0.72
#define UPRIGHT_SLOPE 2.4
/* Up to this radius, a bracket follows a circle's side better than a bar. */
#define BRACKET_RADIUS 5.5

/* The centres of the marks that lie between two coordinates and within the clip. */
typedef struct {
    double first, step;
    int count;
} Stops;

static Stops stops_between(double a, double b, int clip_first, int clip_count, int per_cell) {
    const double low = max_of(min_of(a, b), clip_first) * per_cell;
    const double high = min_of(max_of(a, b), clip_first + clip_count) * per_cell;
    const double first = ceil(low - 0.5);
    const double count = low <= high ? floor(high - 0.5) - first + 1 : 0;
    return (Stops){(first + 0.5) / per_cell, 1.0 / per_cell, (int)count};
}

static Stops columns_between(const Brush *brush, double a, double b, bool fine) {
    return stops_between(a, b, brush->clip.col, brush->clip.cols, fine ? 2 : 1);
}

static Stops rows_between(const Brush *brush, double a, double b, bool fine) {
    return stops_between(a, b, brush->clip.row, brush->clip.rows, fine ? 4 : 1);
}

static bool uses_dots(const Brush *brush) {
    return brush->braille && brush->glyph == 0;
}

static Cell *cell_at(const Brush *brush, Vec2 at) {
    return rect_holds(brush->clip, at) ? canvas_cell(brush->canvas, (int)at.x, (int)at.y) : NULL;
}

static bool is_firm(uint32_t glyph) {
    return glyph == '(' || glyph == ')' || glyph == '/' || glyph == '\\' || glyph == '|' ||
           glyph == '=' || glyph == '[' || glyph == ']';
}

void brush_put(const Brush *brush, Vec2 at, uint32_t glyph) {
    Cell *const cell = cell_at(brush, at);
    if (cell && !(brush->yields && is_firm(cell->glyph))) {
        *cell = (Cell){glyph, brush->ink.color, brush->ink.style};
    }
}

static void add_braille_dot(const Brush *brush, Vec2 at) {
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const Cell *const cell = cell_at(brush, at);
    if (cell) {
        const bool has_dots = (cell->glyph & ~(uint32_t)BRAILLE_DOTS) == BRAILLE_BLANK;
        brush_put(brush, at,
                  (has_dots ? cell->glyph : BRAILLE_BLANK) |
                      bits[(int)(at.y * 4) % 4][(int)(at.x * 2) % 2]);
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
    if (level && depth < 0.12 && !brush->braille && !brush->glyph) {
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

/* `run` is the inverse of the slope, so that an upright edge is no special case. */
static void mark_steep(const Brush *brush, Vec2 at, double run, char upright) {
    if (fabs(run) * UPRIGHT_SLOPE < 1) {
        mark(brush, at, upright);
    } else {
        mark(brush, at, run > 0 ? '\\' : '/');
    }
}

static double steep_from(const Brush *brush) {
    return uses_dots(brush) ? 0.5 : STEEP_SLOPE;
}

void brush_line(const Brush *brush, Vec2 from, Vec2 to) {
    const Vec2 along = vec_sub(to, from);
    if (fabs(along.y) > steep_from(brush) * fabs(along.x)) {
        const double run = along.x / along.y;
        const Stops rows = rows_between(brush, from.y, to.y, uses_dots(brush));
        for (int i = 0; i < rows.count; i++) {
            const double y = rows.first + i * rows.step;
            mark_steep(brush, (Vec2){from.x + (y - from.y) * run, y}, run, '|');
        }
    } else if (along.x != 0) {
        const double slope = along.y / along.x;
        const Stops columns = columns_between(brush, from.x, to.x, uses_dots(brush));
        for (int i = 0; i < columns.count; i++) {
            const double x = columns.first + i * columns.step;
            mark_flat(brush, (Vec2){x, from.y + (x - from.x) * slope}, slope);
        }
    }
}

static double other_leg(double radius, double leg) {
    return sqrt(max_of(0, radius * radius - leg * leg));
}

/* The ends of a cap bend towards the sides, or a small circle would look square. */
static void mark_cap(const Brush *brush, Vec2 at, Vec2 from_centre, bool is_end) {
    const double depth = at.y - floor(at.y);
    if (is_end && depth > 0.3 && depth < 0.7) {
        mark(brush, at, from_centre.y < 0 ? '.' : '\'');
    } else {
        mark_flat(brush, at, from_centre.x / (4 * from_centre.y));
    }
}

void brush_arc(const Brush *brush, Vec2 centre, double radius, Vec2 facing) {
    /* The offsets from the centre, in columns, at which the outline turns from flat to steep. */
    const double true_slope = 2 * steep_from(brush);
    const double turn_y = radius / sqrt(1 + true_slope * true_slope);
    const double turn_x = turn_y * true_slope;
    const bool fine = uses_dots(brush);
    /* In a pile, caps share cells with the neighbours' sides, which say more about a shape. */
    Brush for_caps = *brush;
    for_caps.yields = !fine;
    const double overlap = fine ? 0.2 : 0.3;
    const Stops columns =
        columns_between(brush, centre.x - turn_x - overlap, centre.x + turn_x + overlap, fine);
    const Stops rows = rows_between(brush, centre.y - turn_y / 2 - overlap / 2,
                                    centre.y + turn_y / 2 + overlap / 2, fine);
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 0; i < columns.count; i++) {
            const double x = columns.first + i * columns.step - centre.x;
            const Vec2 out = {x, side * other_leg(radius, x) / 2};
            if (out.x * facing.x + 4 * out.y * facing.y >= 0) {
                mark_cap(&for_caps, vec_add(centre, out), out,
                         radius < BRACKET_RADIUS && fabs(x) > radius / 3);
            }
        }
    }
    for (int side = -1; side <= 1; side += 2) {
        const char upright = (char)(radius > BRACKET_RADIUS ? '|' : side < 0 ? '(' : ')');
        for (int i = 0; i < rows.count; i++) {
            const double y = rows.first + i * rows.step - centre.y;
            const Vec2 out = {side * other_leg(radius, 2 * y), y};
            if (out.x * facing.x + 4 * out.y * facing.y >= 0) {
                mark_steep(brush, vec_add(centre, out), -4 * y / out.x, upright);
            }
        }
    }
}

static void fill_row(const Brush *brush, double y, double left, double right, uint32_t glyph) {
    const Stops columns = columns_between(brush, left, right, false);
    for (int i = 0; i < columns.count; i++) {
        brush_put(brush, (Vec2){columns.first + i, y}, glyph);
    }
}

void brush_fill_circle(const Brush *brush, Vec2 centre, double radius, uint32_t glyph) {
    const Stops rows = rows_between(brush, centre.y - radius / 2, centre.y + radius / 2, false);
    for (int i = 0; i < rows.count; i++) {
        const double y = rows.first + i;
        const double half = other_leg(radius, 2 * (y - centre.y));
        fill_row(brush, y, centre.x - half, centre.x + half, glyph);
    }
}

void brush_fill_polygon(const Brush *brush, const Vec2 *corners, int count, uint32_t glyph) {
    double top = HUGE_VAL;
    double bottom = -HUGE_VAL;
    for (int i = 0; i < count; i++) {
        top = min_of(top, corners[i].y);
        bottom = max_of(bottom, corners[i].y);
    }
    const Stops rows = rows_between(brush, top, bottom, false);
    for (int row = 0; row < rows.count; row++) {
        const double y = rows.first + row;
        double left = HUGE_VAL;
        double right = -HUGE_VAL;
        for (int i = 0; i < count; i++) {
            const Vec2 a = corners[i];
            const Vec2 b = corners[(i + 1) % count];
            if ((a.y <= y) != (b.y <= y)) {
                const double x = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
                left = min_of(left, x);
                right = max_of(right, x);
            }
        }
        if (left <= right) {
            fill_row(brush, y, left, right, glyph);
        }
    }
}
