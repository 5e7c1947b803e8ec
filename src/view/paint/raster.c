/* Scan-converts polygons and discs into each cell's samples, and then resolves those to glyphs. */
#include "raster.h"

#include <string.h>

#include "brush.h"
#include "cover.h"

/* A shape that covers this many of a cell's samples erases a stroke in that cell. */
enum { HIDES_A_STROKE = 28, HIDES_IN_BLOCKS = 8 };

/* The samples from `first` up to `past`, counted from the clip's left or top edge. */
typedef struct {
    int first, past;
} SampleRange;

static Cover *cover_at(const Raster *raster, int col, int row) {
    const size_t width = (size_t)raster->canvas->cols;
    return &raster->canvas->covers[(size_t)(raster->clip.row + row) * width +
                                   (size_t)(raster->clip.col + col)];
}

/* The rows of samples that the outline reaches. There are none if it reaches no column of samples,
 * because it lies beside the clip or is too narrow. */
static SampleRange rows_of(const Raster *raster, Outline outline) {
    const Rect clip = raster->clip;
    const Vec2 half = {outline.radius, outline.radius / 2};
    Vec2 low = vec_sub(outline.corners[0], half);
    Vec2 high = vec_add(outline.corners[0], half);
    for (int i = 1; i < outline.count; i++) {
        low = (Vec2){min_of(low.x, outline.corners[i].x), min_of(low.y, outline.corners[i].y)};
        high = (Vec2){max_of(high.x, outline.corners[i].x), max_of(high.y, outline.corners[i].y)};
    }
    if (!raster_has_columns(raster, low.x, high.x)) {
        return (SampleRange){0, 0};
    }
    return (SampleRange){samples_before(low.y - clip.row, clip.rows),
                         samples_before(high.y - clip.row, clip.rows)};
}

static SampleRange columns_at(const Raster *raster, Outline outline, int sample_row) {
    const double y = raster->clip.row + (sample_row + 0.5) / SAMPLES;
    double left = HUGE_VAL;
    double right = -HUGE_VAL;
    if (outline.count == 1) {
        const double up = 2 * (y - outline.corners[0].y);
        const double half = sqrt(max_of(0, outline.radius * outline.radius - up * up));
        left = outline.corners[0].x - half;
        right = outline.corners[0].x + half;
    }
    for (int i = 0, before = outline.count - 1; i < outline.count; before = i++) {
        const Vec2 a = outline.corners[before];
        const Vec2 b = outline.corners[i];
        if ((a.y <= y) != (b.y <= y)) {
            const double x = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
            left = min_of(left, x);
            right = max_of(right, x);
        }
    }
    return (SampleRange){samples_before(left - raster->clip.col, raster->clip.cols),
                         samples_before(right - raster->clip.col, raster->clip.cols)};
}

static bool joins(Paint a, Paint b) {
    return a.owner == b.owner && a.color == b.color;
}

/* Frees the smallest layer by giving its samples to another, and returns its index. A cell shows
 * only two colours, so little is lost. */
static int make_room(Cover *cover) {
    int least = 0;
    for (int i = 1; i < LAYERS; i++) {
        least = mask_count(cover->masks[i]) < mask_count(cover->masks[least]) ? i : least;
    }
    cover->masks[(least + 1) % LAYERS] |= cover->masks[least];
    cover->masks[least] = 0;
    return least;
}

/* Paints the samples in `mask`, or erases them if `paint` is NULL. */
static void cover_with(Cover *cover, Mask mask, const Paint *paint) {
    if (paint && mask == ~(Mask)0) {
        *cover = (Cover){{mask}, {*paint}, cover->row_is_used};
        return;
    }
    int layer = -1;
    for (int i = LAYERS - 1; i >= 0; i--) {
        cover->masks[i] &= ~mask;
        layer = cover->masks[i] == 0 ? i : layer;
    }
    for (int i = 0; i < LAYERS && paint; i++) {
        layer = cover->masks[i] && joins(cover->paints[i], *paint) ? i : layer;
    }
    if (paint) {
        layer = layer >= 0 ? layer : make_room(cover);
        cover->masks[layer] |= mask;
        cover->paints[layer] = *paint;
    }
}

/* The samples of the cell in column `col` that a run covers, as the bits of one row. */
static Mask bits_of(SampleRange run, int col) {
    const int first = int_max(run.first - col * SAMPLES, 0);
    const int past = int_min(run.past - col * SAMPLES, SAMPLES);
    return first < past ? (UINT64_C(1) << past) - (UINT64_C(1) << first) : 0;
}

static void paint_cell(const Raster *raster, int col, int row, Mask mask, const Paint *paint) {
    if (mask == 0) {
        return;
    }
    cover_with(cover_at(raster, col, row), mask, paint);
    Cell *const cell = canvas_cell(raster->canvas, raster->clip.col + col, raster->clip.row + row);
    if (cell->glyph != ' ' && paint && paint->texture != TEXTURE_SPECK &&
        mask_count(mask) >= (raster->glyphs == GLYPHS_BLOCKS ? HIDES_IN_BLOCKS : HIDES_A_STROKE)) {
        *cell = cell_of(' ', INK_PLAIN);
    }
}

/* Whether the outline's sides are straight all through that row of cells. */
static bool is_straight_in(const Raster *raster, Outline outline, int row) {
    const double middle = raster->clip.row + row + 0.5;
    bool is_straight = outline.count > 1;
    for (int i = 0; i < outline.count && is_straight; i++) {
        is_straight = fabs(outline.corners[i].y - middle) >= 0.5;
    }
    return is_straight;
}

/* A shortcut for a row of cells in which the outline's sides are upright, so that all rows of
 * samples are alike. Returns false, and paints nothing, if they are not. */
static bool paint_upright_row(const Raster *raster, Outline outline, int row, const Paint *paint) {
    if (!is_straight_in(raster, outline, row)) {
        return false;
    }
    const SampleRange top = columns_at(raster, outline, row * SAMPLES);
    const SampleRange bottom = columns_at(raster, outline, (row + 1) * SAMPLES - 1);
    const bool is_upright = top.first == bottom.first && top.past == bottom.past;
    for (int col = top.first / SAMPLES; is_upright && col * SAMPLES < top.past; col++) {
        paint_cell(raster, col, row, bits_of(top, col) * EVERY_ROW, paint);
    }
    return is_upright;
}

/* Paints one row of cells. `rows` are the rows of samples in it that the outline reaches. */
static void paint_row(const Raster *raster, Outline outline, SampleRange rows, const Paint *paint) {
    const int row = rows.first / SAMPLES;
    const int count = rows.past - rows.first;
    const bool is_whole = count == SAMPLES;
    cover_at(raster, 0, row)->row_is_used = true;
    if (is_whole && paint_upright_row(raster, outline, row, paint)) {
        return;
    }
    SampleRange runs[SAMPLES];
    SampleRange any = {INT32_MAX, 0};
    SampleRange all = {0, is_whole ? INT32_MAX : 0};
    for (int y = 0; y < count; y++) {
        const SampleRange run = runs[y] = columns_at(raster, outline, rows.first + y);
        any = (SampleRange){int_min(any.first, run.first), int_max(any.past, run.past)};
        all = (SampleRange){int_max(all.first, run.first), int_min(all.past, run.past)};
    }
    for (int col = any.first / SAMPLES; col * SAMPLES < any.past; col++) {
        const bool is_inside = col * SAMPLES >= all.first && (col + 1) * SAMPLES <= all.past;
        Mask mask = is_inside ? ~(Mask)0 : 0;
        for (int y = 0; y < count && !is_inside; y++) {
            mask |= bits_of(runs[y], col) << y * SAMPLES;
        }
        paint_cell(raster, col, row, mask << rows.first % SAMPLES * SAMPLES, paint);
    }
}

void raster_fill(const Raster *raster, Outline outline, const Paint *paint) {
    const SampleRange rows = rows_of(raster, outline);
    for (int first = rows.first, past = 0; first < rows.past; first = past) {
        past = int_min(rows.past, (first / SAMPLES + 1) * SAMPLES);
        paint_row(raster, outline, (SampleRange){first, past}, paint);
    }
}

void raster_stamp(const Raster *raster, Outline outline, uint32_t glyph, Ink ink) {
    const SampleRange rows = rows_of(raster, outline);
    const int middle = SAMPLES / 2;
    for (int row = (rows.first + middle - 1) / SAMPLES; row * SAMPLES + middle < rows.past; row++) {
        const SampleRange run = columns_at(raster, outline, row * SAMPLES + middle);
        for (int col = (run.first + middle - 1) / SAMPLES; col * SAMPLES + middle < run.past;
             col++) {
            *canvas_cell(raster->canvas, raster->clip.col + col, raster->clip.row + row) =
                cell_of(glyph, ink);
        }
    }
}

static Cell glyph_for(const Raster *raster, int col, int row) {
    const Cover *const cover = cover_at(raster, col, row);
    if (raster->glyphs == GLYPHS_ASCII) {
        return glyph_in_ascii(cover);
    }
    return raster->glyphs == GLYPHS_BLOCKS ? glyph_in_blocks(cover, raster->depth)
                                           : glyph_in_braille(cover);
}

/* Combines a cell that holds a stroke with the glyph of the shapes behind it. */
static void put_behind(Cell *stroke, Cell solid, const Cover *cover) {
    if (is_braille(stroke->glyph) && is_braille(solid.glyph)) {
        *stroke = (Cell){stroke->glyph | solid.glyph, solid.color, solid.style, COLOR_PLAIN};
    } else if (solid.glyph == BULLET) {
        stroke->back = BEHIND_A_PILE;
    } else if (solid.glyph > '~' && !is_braille(solid.glyph) &&
               mask_count(cover_mask(cover)) > ALL_SAMPLES / 2) {
        stroke->back = cover->paints[cover_main_layer(cover)].color;
    }
}

static void resolve_row(const Raster *raster, int row) {
    const Cover *const covers = cover_at(raster, 0, row);
    Cell *const cells = canvas_cell(raster->canvas, raster->clip.col, raster->clip.row + row);
    for (int col = 0; col < raster->clip.cols; col++) {
        if (cover_mask(&covers[col]) == 0) {
            continue;
        }
        if (cells[col].glyph == ' ') {
            cells[col] = glyph_for(raster, col, row);
        } else if (raster->glyphs != GLYPHS_ASCII) {
            put_behind(&cells[col], glyph_for(raster, col, row), &covers[col]);
        }
    }
}

void raster_resolve(const Raster *raster) {
    for (int row = 0; row < raster->clip.rows; row++) {
        if (raster->clip.cols > 0 && cover_at(raster, 0, row)->row_is_used) {
            resolve_row(raster, row);
            memset(cover_at(raster, 0, row), 0, (size_t)raster->clip.cols * sizeof(Cover));
        }
    }
}
