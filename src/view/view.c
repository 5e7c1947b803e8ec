#include "listing.h"
#include "notes.h"
#include "parts.h"

View view_for(const Scene *scene) {
    return (View){.focus = EVERY_LANE,
                  .zoom = scene->camera.zoom,
                  .plot = scene->view.plot,
                  .shown = scene->view.shown,
                  .layout = scene->view.layout,
                  .code = scene->view.hides_code ? CODE_HIDDEN : CODE_BESIDE,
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
    listing_draw(screen->canvas, rect, lane, screen->view->code);
}

static void draw_instruments(const Screen *screen) {
    title_draw(screen);
    const Rect notes = screen->layout->notes;
    if (screen->view->caption) {
        canvas_write_wrapped(screen->canvas, (Rect){1, notes.row, notes.cols - 2, notes.rows}, 0,
                             INK_STRONG, screen->view->caption);
    } else {
        notes_draw(screen->canvas, notes, screen->view, &screen->sim->lanes[0]);
    }
    for (int i = 0; i < screen->sim->lane_count; i++) {
        const Lane *const lane = &screen->sim->lanes[i];
        const Pane *const pane = &screen->layout->panes[i];
        draw_divider(screen, pane->header.col - 1, pane->header.row,
                     pane->lag.row + pane->lag.rows);
        header_draw(screen, &screen->shown[i]);
        readouts_draw(screen, lane);
        draw_code(screen, lane);
        timeline_draw(screen, lane);
        alpha_draw(screen, lane);
        lag_draw_legs(screen, lane);
    }
    plot_draw(screen);
    log_draw(screen);
    status_draw(screen);
    toolbar_draw(screen);
    keybar_draw(screen);
}

/* Returns a world that it has made for that, or NULL. */
static World *choose_shown(Screen *screen, const Lane *lane) {
    const int i = lane->index;
    World *const pending = pending_world(screen->view, lane);
    screen->band_counts[i] = scanout_bands(&screen->view->telemetry[i]->scanout, lane,
                                           screen->sim->now, screen->bands[i]);
    screen->shown[i] = still_as_lane(screen->bands[i][0].still, lane);
    screen->shown[i].state.world = pending ? pending : screen->shown[i].state.world;
    return pending;
}

void view_draw(const View *view, const Sim *sim, Canvas *canvas) {
    if (canvas->cols < VIEW_MIN_COLS || canvas->rows < VIEW_MIN_ROWS) {
        draw_too_small(canvas);
        return;
    }
    Screen screen = {view, sim, .canvas = canvas, .glyphs = view_glyphs(view)};
    World *pending[MAX_LANES] = {0};
    for (int i = 0; i < sim->lane_count; i++) {
        pending[i] = choose_shown(&screen, &sim->lanes[i]);
    }
    const Layout layout =
        layout_screen(view, screen.shown, sim->lane_count, canvas->cols, canvas->rows);
    screen.layout = &layout;
    canvas->needs_shades = screen.glyphs == GLYPHS_BLOCKS;
    for (int i = 0; i < sim->lane_count; i++) {
        screen.pictures[i] = lane_picture(&screen.shown[i]);
        screen.rasters[i] =
            (Raster){canvas, layout.panes[i].viewport.rect, screen.glyphs, view->display.depth};
    }
    if (!view->display.keep_instruments) {
        canvas_fill(canvas, (Rect){0, 0, canvas->cols, canvas->rows}, ' ', INK_PLAIN);
        draw_instruments(&screen);
    }
    panes_draw(&screen);
    panel_draw(&screen);
    messages_draw(&screen);
    help_draw(&screen);
    menu_draw(&screen);
    canvas_mend_wide(canvas);
    for (int i = 0; i < sim->lane_count; i++) {
        world_destroy(pending[i]);
    }
}
