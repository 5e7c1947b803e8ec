/* Draws a whole screen: chooses each lane's picture, lays the screen out, and draws every part. */
#include "parts.h"

View view_create(const Sim *sim, ViewerRole role) {
    const ViewDef *const wanted = &sim->scene->view;
    View view = {.role = role,
                 .focus = EVERY_LANE,
                 .plot = wanted->plot,
                 .shown = wanted->shown,
                 .layout = wanted->layout,
                 .code = wanted->hides_code ? CODE_HIDDEN : CODE_RULES_BESIDE,
                 .notes = true};
    if (sim->options.observed && role != ROLE_FOLLOWER) {
        view.tracks = memory_alloc((size_t)sim->lane_count, sizeof *view.tracks);
        for (int i = 0; i < sim->lane_count; i++) {
            tracks_replot(&view.tracks[i], view.plot);
        }
    }
    return view;
}

void view_free(View *view) {
    free(view->toolbox.selection.items);
    free(view->tracks);
}

static void draw_too_small(Canvas *canvas) {
    const Rect all = {0, 0, canvas->cols, canvas->rows};
    Text note = {0};
    text_format(&note, "too small: ticklab needs %dx%d; q quits", VIEW_MIN_COLS, VIEW_MIN_ROWS);
    canvas_fill(canvas, all, ' ', INK_PLAIN);
    canvas_write_wrapped(canvas, all, 0, INK_PLAIN, text_string(&note));
    text_free(&note);
}

static void draw_lane_instruments(const Screen *screen, const Lane *lane) {
    const Pane *const pane = &screen->layout.panes[lane->index];
    const struct {
        void (*draw)(const Screen *screen, const Lane *lane, Rect rect);
        Rect rect;
    } parts[] = {
        {header_draw, pane->header},
        {readouts_draw, pane->readouts},
        {large_number_draw, pane->large_number},
        {rules_listing_draw, pane->code},
        {timeline_draw, pane->timeline},
        {net_ticks_draw, pane->net_ticks},
        {wires_draw, pane->wires},
        {alpha_draw, pane->alpha},
        {lag_stages_draw, pane->lag},
    };
    divider_draw(screen, (Rect){pane->header.col, pane->header.row, 0,
                                pane->lag.row + pane->lag.rows - pane->header.row});
    divider_draw(screen, pane->code);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].rect.rows > 0 && parts[i].rect.cols > 0) {
            parts[i].draw(screen, lane, parts[i].rect);
        }
    }
}

static void draw_instruments(const Screen *screen) {
    title_draw(screen);
    notes_draw(screen);
    for (int i = 0; i < screen->sim->lane_count; i++) {
        draw_lane_instruments(screen, &screen->sim->lanes[i]);
    }
    loop_listing_draw(screen);
    plot_draw(screen);
    log_draw(screen);
    status_draw(screen);
    toolbar_draw(screen);
    keybar_draw(screen);
}

/* While the debugger is in a frame, the picture follows its lines and not the display. */
static Band debugger_band(const Debugger *debugger, const Lane *lane) {
    Band band = {0, lane_picture(lane)};
    if (debugger->shows_curr) {
        band.picture.blend = 1;
        band.picture.extrapolates = false;
    }
    return band;
}

/* Finds the pictures that the lane's display shows, and aims them with the viewer's camera. If it
 * made a copy of the world to show pending commands, it returns that for the caller to destroy. */
static World *choose_pictures(Screen *screen, const Lane *lane) {
    const int index = lane->index;
    Band *const bands = screen->bands[index];
    World *const pending = pending_world(screen->sim, lane);
    screen->band_counts[index] =
        scanout_bands(&sim_telemetry(screen->sim, lane)->scanout, lane, screen->sim->now, bands);
    if (debugger_is_at_line(&screen->sim->debugger, lane)) {
        bands[0] = debugger_band(&screen->sim->debugger, lane);
        screen->band_counts[index] = 1;
    }
    bands[0].picture.world = pending ? pending : bands[0].picture.world;
    for (int i = 0; i < screen->band_counts[index]; i++) {
        bands[i].picture.selected = lane_selection(lane);
        bands[i].picture.time = lane->state.time;
        picture_aim(&bands[i].picture, view_camera(screen->view, lane));
    }
    screen->pictures[index] = bands[0].picture;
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
        pending[i] = choose_pictures(&screen, &sim->lanes[i]);
    }
    screen.layout = layout_screen(view, sim, screen.pictures, canvas->cols, canvas->rows);
    canvas->needs_shades = screen.glyphs == GLYPHS_BLOCKS;
    for (int i = 0; i < sim->lane_count; i++) {
        screen.rasters[i] = (Raster){canvas, world_rect(&screen, &sim->lanes[i]), screen.glyphs,
                                     view->display.depth};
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
    canvas_clear_split_wide(canvas);
    for (int i = 0; i < sim->lane_count; i++) {
        world_destroy(pending[i]);
    }
}
