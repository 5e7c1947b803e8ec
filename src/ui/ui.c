/* The interface's life, and the doors that time and events come in by. */
#include <stdlib.h>

#include "state.h"

Ui *ui_create(const UiOptions *options) {
    Ui *const ui = memory_alloc(1, sizeof *ui);
    ui->options = *options;
    ui->view.glyphs = options->glyphs;
    ui->unicode = true;
    ui->tour = (Tour){options->tour_count > 0, .last_lesson = -1, .last_in_gallery = -1};
    return ui;
}

static void free_telemetry(View *view) {
    for (int i = 0; i < MAX_LANES; i++) {
        telemetry_destroy(view->telemetry[i]);
    }
}

void ui_destroy(Ui *ui) {
    free_telemetry(&ui->view);
    builder_free(&ui->builder);
    text_free(&ui->message);
    arena_free(&ui->menu.texts);
    text_free(&ui->prompt.path);
    text_free(&ui->prompt.line);
    FREE_ALL(ui->menu.items.items, ui->menu.meanings.items, ui);
}

/* Whatever has been switched by a key stays as it is. */
static void use_spare_rows(Ui *ui) {
    if (ui->sim && (ui->view.shown & ui->spare_shown) == ui->spare_shown) {
        ui->view.shown &= ~ui->spare_shown;
        ui->spare_shown = view_spare_instruments(&ui->view, ui->sim->lanes, ui->sim->lane_count,
                                                 ui->cols, ui->rows);
        ui->view.shown |= ui->spare_shown;
    }
}

void ui_attach(Ui *ui, Sim *sim, int listing) {
    const Glyphs glyphs = ui->view.glyphs;
    free_telemetry(&ui->view);
    ui->view = view_for(sim->scene);
    ui->view.glyphs = glyphs;
    ui->view.toolbox = toolbox_create();
    for (int i = 0; i < sim->lane_count && sim->options.observed; i++) {
        ui->view.telemetry[i] = memory_alloc(1, sizeof(Telemetry));
        telemetry_replot(ui->view.telemetry[i], ui->view.plot);
    }
    ui->sim = sim;
    ui->listing = listing;
    ui->clock = ui->playback.slipped = 0;
    ui->events_seen = 0;
    ui->mouse_lane = 0;
    ui->drag = DRAG_NONE;
    ui->gesture = (Gesture){0};
    ui->menu.kind = MENU_NONE;
    ui->prompt.kind = PROMPT_NONE;
    ui->spare_shown = 0;
    use_spare_rows(ui);
    ui_say_nothing(ui);
    builder_attach(ui);
    control_follow_move(ui, ACTION_RESTART);
    tour_begin_scene(ui);
}

void ui_relist(Ui *ui, const Listing *listings, int count, int listing) {
    ui->options.listings = listings;
    ui->options.listing_count = count;
    ui->listing = listing;
}

View *ui_view(Ui *ui) {
    return &ui->view;
}

void ui_resize(Ui *ui, int cols, int rows) {
    ui->cols = cols;
    ui->rows = rows;
    use_spare_rows(ui);
}

static void see_events(Ui *ui) {
    for (; ui->events_seen < ui->sim->event_count; ui->events_seen++) {
        ui->view.event_clocks[ui->events_seen % EVENTS_KEPT] = ui->clock;
    }
}

static void note_building(Ui *ui) {
    ui->view.building = builder_is_at_start(ui) ? BUILDING_AT_START
                        : ui->builder.is_on     ? BUILDING_RUNS
                                                : BUILDING_OFF;
}

SimNews ui_advance(Ui *ui, RealTime clock) {
    const View *const view = &ui->view;
    const SimNews news = playback_advance(ui, clock);
    if (news.kind == LANE_CUED) {
        cues_take(ui, news.lane, news.cue);
    } else if (news.kind == LANE_DREW && ui->sim->options.observed) {
        telemetry_after_frame(view->telemetry[news.lane->index], news.lane,
                              view_shows(view, INSTRUMENT_TRAILS),
                              view_shows(view, INSTRUMENT_PLOT));
    }
    note_building(ui);
    return news;
}

void ui_act(Ui *ui, Action action, RealTime clock) {
    ui->clock = clock;
    actions_do(ui, action);
    see_events(ui);
    note_building(ui);
}

static void handle_key(Ui *ui, uint32_t key) {
    if (building_handle_key(ui, key)) {
        return;
    }
    const Action action = action_for_key(key);
    const bool only_closes_help =
        action == ACTION_NONE || action == ACTION_CANCEL || action == ACTION_USE;
    if (ui->view.help_page > 0 && only_closes_help) {
        ui->view.help_page = 0;
    } else if (action != ACTION_NONE) {
        ui_act(ui, action, ui->clock);
    }
}

static void click_key(Ui *ui, int col) {
    const Action action = view_key_at(&ui->view, focused_lane(ui), ui->cols, col);
    if (action != ACTION_NONE) {
        ui_act(ui, action, ui->clock);
    }
}

static void give_to_topmost(Ui *ui, const InputEvent *event) {
    if (ui->prompt.kind != PROMPT_NONE) {
        if (event->kind == INPUT_KEY) {
            prompts_handle(ui, event->key);
        }
    } else if (ui->menu.kind != MENU_NONE && menus_handle(ui, event)) {
        return;
    } else if (event->kind == INPUT_KEY) {
        handle_key(ui, event->key);
    } else if (ui->view.help_page > 0) {
        ui->view.help_page = event->kind == INPUT_MOUSE_PRESS ? 0 : ui->view.help_page;
    } else if (event->kind == INPUT_MOUSE_PRESS && event->row == ui->rows - 1) {
        click_key(ui, event->col);
    } else if (!panel_handle_mouse(ui, event)) {
        cursor_handle_mouse(ui, event);
    }
}

void ui_handle(Ui *ui, const InputEvent *event, RealTime clock) {
    ui->clock = clock;
    ui->tour.running = false;
    /* A drag goes on behind whatever has opened since it began, or its tool would stay down. */
    if (event->kind == INPUT_MOUSE_DRAG || event->kind == INPUT_MOUSE_RELEASE) {
        cursor_handle_mouse(ui, event);
    } else {
        give_to_topmost(ui, event);
    }
    note_building(ui);
}

void ui_update(Ui *ui, RealTime clock) {
    ui->clock = clock;
    if (clock >= ui->message_ends) {
        ui_say_nothing(ui);
    }
    see_events(ui);
    tools_update(ui);
    tour_update(ui);
}

bool ui_has_request(const Ui *ui) {
    return ui->request.kind != REQUEST_NONE;
}

Request ui_take_request(Ui *ui) {
    const Request request = ui->request;
    ui->request.kind = REQUEST_NONE;
    return request;
}

void ui_note_saved(Ui *ui, RequestKind kind) {
    if (kind != REQUEST_SAVE_PICTURE) {
        ui->unsaved = false;
        builder_note_saved(&ui->builder, kind != REQUEST_SAVE_MOMENT);
    }
}

void ui_draw(Ui *ui, const Display *display, Canvas *canvas) {
    View *const view = &ui->view;
    ui->unicode = display->unicode;
    see_events(ui);
    menus_refresh(ui);
    view->display = *display;
    view->menu = ui->menu.kind != MENU_NONE ? &ui->menu.menu : NULL;
    view->panel = panel_refresh(ui);
    view->prompt = prompts_line(ui);
    view->message = ui->message.length > 0 ? text_string(&ui->message) : NULL;
    view->caption = tour_caption(ui);
    view->badge = ui->tour.running ? " TOUR: a key takes over " : NULL;
    canvas_resize(canvas, ui->cols, ui->rows);
    view_draw(view, ui->sim, canvas);
}
