#include "listing.h"
#include "notes.h"
#include "parts.h"

View view_for(const Scene *scene) {
    return (View){.focus = EVERY_LANE,
                  .zoom = scene->camera.zoom,
                  .plot = scene->view.plot,
                  .shown = scene->view.shown,
                  .layout = scene->view.layout,
                  .notes = true};
}

static void draw_too_small(Canvas *canvas) {
    const Rect all = {0, 0, canvas->cols, canvas->rows};
    Text note = {0};
    text_format(&note, "too small: ticklab needs %dx%d; q quits", VIEW_MIN_COLS, VIEW_MIN_ROWS);
    canvas_fill(canvas, all, ' ', INK_PLAIN);
    canvas_write_wrapped(canvas, all, 0, INK_PLAIN, text_string(&note));
    text_free(&note);
}

static void draw_divider(const Screen *screen, int col, int first_row, int end_row) {
    for (int row = first_row; row < end_row; row++) {
        canvas_put(screen->canvas, screen->layout->stage, col, row,
                   screen->glyphs == GLYPHS_ASCII ? ':' : 0x2502, INK_RULE);
    }
}

static void draw_code(const Screen *screen, const Lane *lane) {
    const Rect rect = screen->layout->panes[lane->index].code;
    draw_divider(screen, rect.col - 1, rect.row, rect.row + rect.rows);
    listing_draw(screen->canvas, rect, lane);
}

static void draw_instruments(const Screen *screen) {
    title_draw(screen);
    const Rect notes = screen->layout->notes;
    if (screen->view->caption) {
        canvas_write_wrapped(screen->canvas, (Rect){1, notes.row, notes.cols - 2, notes.rows}, 0,
                             INK_STRONG, screen->view->caption);
    } else {
        notes_draw(screen->canvas, notes, &screen->sim->lanes[0]);
    }
    for (int i = 0; i < screen->sim->lane_count; i++) {
        const Lane *const lane = &screen->sim->lanes[i];
        const Pane *const pane = &screen->layout->panes[i];
        draw_divider(screen, pane->header.col - 1, pane->header.row,
                     pane->alpha.row + pane->alpha.rows);
        header_draw(screen, lane);
        readouts_draw(screen, lane);
        draw_code(screen, lane);
        timeline_draw(screen, lane);
        alpha_draw(screen, lane);
    }
    plot_draw(screen);
    log_draw(screen);
    status_draw(screen);
    toolbar_draw(screen);
    keybar_draw(screen);
}

typedef void Layer(const Screen *screen, const Lane *lane);

static void paint_scenery(const Screen *screen, const Lane *lane) {
    world_paint_bodies(screen, lane, true);
}

static void paint_bodies(const Screen *screen, const Lane *lane) {
    world_paint_bodies(screen, lane, false);
}

/* Layer by layer across the lanes, because overlaid ones share their cells. */
static void draw_layers(const Screen *screen, Layer *const *layers) {
    for (; *layers; layers++) {
        for (int i = 0; i < screen->sim->lane_count; i++) {
            (*layers)(screen, &screen->sim->lanes[i]);
        }
    }
}

static void draw_worlds(const Screen *screen) {
    static Layer *const solids[] = {backdrop_draw, paint_scenery, faces_paint,   trails_draw,
                                    links_draw,    paint_bodies,  pending_paint, NULL};
    static Layer *const in_front[] = {pivots_draw, world_label_bodies, pending_draw,
                                      marks_draw,  inspector_draw,     NULL};
    const int panes = screen->layout->overlaid ? 1 : screen->sim->lane_count;
    for (int i = 0; i < panes; i++) {
        canvas_fill(screen->canvas, screen->rasters[i].clip, ' ', INK_PLAIN);
    }
    draw_layers(screen, solids);
    for (int i = 0; i < panes; i++) {
        raster_resolve(&screen->rasters[i]);
    }
    draw_layers(screen, in_front);
}

void view_draw(const View *view, const Sim *sim, Canvas *canvas) {
    if (canvas->cols < VIEW_MIN_COLS || canvas->rows < VIEW_MIN_ROWS) {
        draw_too_small(canvas);
        return;
    }
    const Layout layout =
        layout_screen(view, sim->lanes, sim->lane_count, canvas->cols, canvas->rows);
    Screen screen = {view, sim, &layout, .canvas = canvas, .glyphs = view_glyphs(view)};
    canvas->needs_shades = screen.glyphs == GLYPHS_BLOCKS;
    for (int i = 0; i < sim->lane_count; i++) {
        screen.pictures[i] = lane_picture(&sim->lanes[i]);
        screen.rasters[i] =
            (Raster){canvas, layout.panes[i].viewport.rect, screen.glyphs, view->display.depth};
    }
    if (!view->display.keep_instruments) {
        canvas_fill(canvas, (Rect){0, 0, canvas->cols, canvas->rows}, ' ', INK_PLAIN);
        draw_instruments(&screen);
    }
    draw_worlds(&screen);
    messages_draw(&screen);
    help_draw(&screen);
    menu_draw(&screen);
    canvas_mend_wide(canvas);
}
