/* Draws outlines in ASCII. Small discs have set forms, so that equal ones look alike wherever they
 * are. A polygon is drawn row by row, which always gives a closed figure. */
#include "line_art.h"

#include <string.h>

enum { NARROWEST_FORM = 3, WIDEST_ONE_ROW_FORM = 4, MOST_FORM_ROWS = 5 };

/* The forms of discs, by width from NARROWEST_FORM up. */
/* clang-format off */
static const char *const DISCS[][MOST_FORM_ROWS + 1] = {
    {"(@)"},
    {"(__)"},
    {" .-. ",
     "(   )",
     " '-' "},
    {" .--. ",
     "(    )",
     " '--' "},
    {" .-\"-. ",
     "(     )",
     " '-_-' "},
    {" .-\"\"-. ",
     "/      \\",
     "\\      /",
     " '-..-' "},
    {" .-\"\"\"-. ",
     "/       \\",
     "\\       /",
     " '-...-' "},
    {"  .-\"\"-.  ",
     " /      \\ ",
     "|        |",
     " \\      / ",
     "  '-..-'  "},
    {"  .-\"\"\"-.  ",
     " /       \\ ",
     "|         |",
     " \\       / ",
     "  '-...-'  "},
};
/* clang-format on */

static void clear_inside(const Raster *raster, Outline outline) {
    raster_fill(raster, outline, &(Paint){UINT32_MAX - 1, COLOR_HUE_INK, TEXTURE_HOLLOW, ' '});
}

/* The first of `count` cells that are centred on `middle`. */
static double first_cell(double middle, double count) {
    return floor(middle - count / 2 + 0.5);
}

/* Nothing in ASCII lies along the very top of a cell, so a top edge is made of underscores in the
 * row above. They give way to whatever is there, such as a body that rests on this one. */
static void draw_underscores(const Brush *brush, double left, double right, double row) {
    const Rect clip = brush->clip;
    const int past = (int)clamp(right, clip.col, clip.col + clip.cols);
    for (int col = (int)clamp(left, clip.col, past); col < past; col++) {
        const Vec2 at = {col, row};
        if (brush_finds_blank(brush, at)) {
            brush_put(brush, at, '_');
        }
    }
}

static Vec2 draw_form(const Raster *raster, const Brush *brush, Vec2 centre, size_t width) {
    const char *const *const form = DISCS[width - NARROWEST_FORM];
    size_t height = 0;
    while (form[height]) {
        height++;
    }
    /* A form of one row shows the lower part of its disc, where it touches the ground. */
    const Vec2 corner = {first_cell(centre.x, (double)width),
                         first_cell(centre.y + (height == 1 ? 0.25 : 0), (double)height)};
    centre = vec_add(corner, (Vec2){(double)width / 2, (double)height / 2});
    if (width == WIDEST_ONE_ROW_FORM) {
        draw_underscores(brush, corner.x + 1, corner.x + (double)width - 1, corner.y - 1);
    } else if (height > 1) {
        clear_inside(raster, (Outline){&centre, 1, (double)width / 2 - 0.5});
    }
    for (size_t row = 0; row < height; row++) {
        const size_t margin = strspn(form[row], " ");
        for (size_t col = margin; col < width - margin; col++) {
            brush_put(brush, vec_add(corner, (Vec2){(double)col, (double)row}),
                      (uint32_t)form[row][col]);
        }
    }
    return centre;
}

Vec2 line_art_disc(const Raster *raster, const Brush *brush, Vec2 centre, double radius) {
    const double width = max_of(NARROWEST_FORM, round(2 * radius));
    const size_t widest_form = NARROWEST_FORM + COUNT_OF(DISCS) - 1;
    if (width <= (double)widest_form) {
        return draw_form(raster, brush, centre, (size_t)width);
    }
    centre.x = first_cell(centre.x, width) + width / 2;
    clear_inside(raster, (Outline){&centre, 1, radius});
    brush_circle(brush, centre, width / 2 - 0.25);
    return centre;
}

/* A size that does not depend on where in a cell a shape lies. It is mostly rounded down, so that
 * bodies that touch seldom overlap. */
static double whole_cells(double size, double least) {
    return max_of(least, floor(size + 0.35));
}

/* One row of a polygon: its first cell and the one after its last, and the characters there. */
typedef struct {
    double left, right;
    char left_glyph, right_glyph;
} RowSpan;

/* An edge that moves less than this many columns in a row is drawn as upright. */
#define UPRIGHT_RUN 0.4

static RowSpan span_at(Outline outline, double y) {
    RowSpan span = {HUGE_VAL, -HUGE_VAL, '|', '|'};
    for (int i = 0, before = outline.count - 1; i < outline.count; before = i++) {
        const Vec2 a = outline.corners[before];
        const Vec2 b = outline.corners[i];
        if ((a.y <= y) != (b.y <= y)) {
            const double run = (b.x - a.x) / (b.y - a.y);
            const double x = a.x + (y - a.y) * run;
            const char glyph = (char)(fabs(run) < UPRIGHT_RUN ? '|' : run > 0 ? '\\' : '/');
            span = x < span.left ? (RowSpan){x, span.right, glyph, span.right_glyph} : span;
            span = x > span.right ? (RowSpan){span.left, x, span.left_glyph, glyph} : span;
        }
    }
    const double width = whole_cells(span.right - span.left, 2);
    span.left = first_cell((span.left + span.right) / 2, width);
    span.right = span.left + width;
    return span;
}

/* The polygon's true extent in y, and the whole rows that it is stretched or squeezed to. */
typedef struct {
    double low, high;
    double first, count;
} Rows;

static Rows rows_of(Outline outline) {
    Rows rows = {HUGE_VAL, -HUGE_VAL, 0, 0};
    for (int i = 0; i < outline.count; i++) {
        rows.low = min_of(rows.low, outline.corners[i].y);
        rows.high = max_of(rows.high, outline.corners[i].y);
    }
    rows.count = whole_cells(rows.high - rows.low, 1);
    rows.first = round(rows.high) - rows.count;
    return rows;
}

/* Outside the polygon's rows, the span is empty. */
static RowSpan span_of_row(Outline outline, Rows rows, double row) {
    const double share = (row + 0.5 - rows.first) / rows.count;
    return share > 0 && share < 1 ? span_at(outline, rows.low + share * (rows.high - rows.low))
                                  : (RowSpan){HUGE_VAL, HUGE_VAL, ' ', ' '};
}

/* Draws one row, given the spans of the row above, of this row and of the row below. Underscores
 * close the figure wherever this row sticks out beyond one of those neighbours. */
static void draw_row(const Raster *raster, const Brush *brush, double row, const RowSpan spans[3]) {
    const RowSpan above = spans[0];
    const RowSpan span = spans[1];
    const RowSpan below = spans[2];
    const Vec2 cells[] = {
        {span.left, row}, {span.right, row}, {span.right, row + 1}, {span.left, row + 1}};
    clear_inside(raster, (Outline){cells, COUNT_OF(cells), 0});
    draw_underscores(brush, span.left + 1, min_of(span.right - 1, above.left), row - 1);
    draw_underscores(brush, max_of(span.left + 1, above.right), span.right - 1, row - 1);
    draw_underscores(brush, span.left, min_of(span.right, below.left), row);
    draw_underscores(brush, max_of(span.left, below.right), span.right, row);
    const bool is_alone = above.left_glyph == ' ' && below.left_glyph == ' ';
    brush_put(brush, (Vec2){span.left, row},
              (uint32_t)(is_alone && span.left_glyph == '|' ? '[' : span.left_glyph));
    brush_put(brush, (Vec2){span.right - 1, row},
              (uint32_t)(is_alone && span.right_glyph == '|' ? ']' : span.right_glyph));
}

void line_art_polygon(const Raster *raster, const Brush *brush, Outline outline) {
    const Rect clip = brush->clip;
    const Rows rows = rows_of(outline);
    const int past = (int)clamp(rows.first + rows.count, clip.row, clip.row + clip.rows + 1);
    for (int row = (int)clamp(rows.first, clip.row, past); row < past; row++) {
        const RowSpan spans[] = {span_of_row(outline, rows, row - 1),
                                 span_of_row(outline, rows, row),
                                 span_of_row(outline, rows, row + 1)};
        draw_row(raster, brush, row, spans);
    }
}
