/* Draws each lane's world in its pane, layer by layer. If the lane's display shows a torn picture,
 * it draws each band of that separately. */
#include <string.h>

#include "layers.h"

typedef void Layer(const Screen *screen, const Picture *picture);

/* Draws a layer in every lane before the next layer, because overlaid lanes share their cells. */
static void draw_layers(const Screen *screen, Layer *const *layers, int first, int end) {
    for (; *layers; layers++) {
        for (int i = first; i < end; i++) {
            (*layers)(screen, &screen->pictures[i]);
        }
    }
}

static void draw_worlds(const Screen *screen, int first, int end) {
    static Layer *const solids[] = {
        backdrop_draw, static_bodies_draw, trails_draw,        finish_lines_draw,
        ghosts_draw,   links_draw,         moving_bodies_draw, NULL};
    static Layer *const in_front[] = {finish_ends_draw, pivots_draw, body_labels_draw, pending_draw,
                                      load_legend_draw, marks_draw,  inspector_draw,   NULL};
    const int end_of_panes = screen->layout.overlaid ? 1 : end;
    for (int i = first; i < end_of_panes; i++) {
        canvas_fill(screen->canvas, screen->rasters[i].clip, ' ', INK_PLAIN);
    }
    draw_layers(screen, solids, first, end);
    for (int i = first; i < end_of_panes; i++) {
        raster_resolve(&screen->rasters[i]);
    }
    draw_layers(screen, in_front, first, end);
}

/* Draws the band's whole picture on `spare`, and copies the rows from the tear downwards. */
static void draw_band(const Screen *screen, int index, Band band, Canvas *spare) {
    const Rect rect = screen->rasters[index].clip;
    Screen other = *screen;
    other.pictures[index] = band.picture;
    other.layout.panes[index].viewport =
        layout_viewport(screen->view, screen->sim, &band.picture, rect);
    other.canvas = other.rasters[index].canvas = spare;
    canvas_resize(spare, screen->canvas->cols, screen->canvas->rows);
    draw_worlds(&other, index, index + 1);
    const int tear = rect.row + (int)lround(band.top * rect.rows);
    for (int row = tear; row < rect.row + rect.rows; row++) {
        memcpy(canvas_cell(screen->canvas, rect.col, row), canvas_cell(spare, rect.col, row),
               (size_t)rect.cols * sizeof(Cell));
    }
    Pen pen = pen_at(screen->canvas, rect, tear - rect.row);
    pen_write_right(&pen, INK_NOTICE, tear > rect.row ? "<tear" : "");
}

void panes_draw(const Screen *screen) {
    const Sim *const sim = screen->sim;
    draw_worlds(screen, 0, sim->lane_count);
    Canvas spare = {0};
    for (int i = 0; i < sim->lane_count && !screen->layout.overlaid; i++) {
        for (int band = 1; band < screen->band_counts[i]; band++) {
            draw_band(screen, i, screen->bands[i][band], &spare);
        }
    }
    canvas_free(&spare);
}
