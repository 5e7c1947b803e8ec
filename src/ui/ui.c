/* A viewer's life, and where news and the terminal's events come in. */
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

void ui_destroy(Ui *ui) {
    view_free(&ui->view);
    text_free(&ui->panel.title);
    text_free(&ui->panel.typed);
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
        ui->spare_shown = view_spare_instruments(&ui->view, ui->sim, ui->cols, ui->rows);
        ui->view.shown |= ui->spare_shown;
    }
}

void ui_attach(Ui *ui, Controller *controller, int listing) {
    const Sim *const sim = controller_sim(controller);
    const Glyphs glyphs = ui->view.glyphs;
    view_free(&ui->view);
    ui->view = view_create(sim);
    ui->view.glyphs = glyphs;
    ui->view.toolbox = toolbox_create();
    ui->controller = controller;
    ui->sim = sim;
    ui->listing = listing;
    ui->clock = 0;
    ui->panel.is_open = false;
    ui->events_seen = 0;
    ui->mouse_lane = 0;
    ui->drag = DRAG_NONE;
    ui->gesture = (Gesture){0};
    ui->menu.kind = MENU_NONE;
    ui->prompt.kind = PROMPT_NONE;
    ui->spare_shown = 0;
    use_spare_rows(ui);
    ui_say_nothing(ui);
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

static void follow_moves(Ui *ui) {
    for (int i = 0; i < ui->sim->lane_count && ui->view.tracks; i++) {
        tracks_follow(&ui->view.tracks[i], ui->sim, &ui->sim->lanes[i]);
    }
}

/* An `at` line that concerns the viewer. One for all lanes is taken once, from the first. While
 * someone builds, the tools are theirs, and the scene's keys are ignored. */
static void take_cue(Ui *ui, const Lane *lane, const Cue *cue) {
    if ((cue->lane == EVERY_LANE && lane->index > 0) || ui->sim->construction.is_on) {
        return;
    }
    if (cue->command.kind == COMMAND_CAMERA) {
        ui->view.has_camera = false;
        return;
    }
    const Action action = cue->command.action;
    const ActionInfo *const info = action_info(action);
    const bool only_shows =
        info->group == ACTION_GROUP_INSTRUMENTS || info->group == ACTION_GROUP_VIEW;
    if (info->flags & ACTION_SHOWS_SELECTION) {
        instruments_show_selection(ui);
    } else if (!action_is_move(action) && (only_shows || !ui->options.is_follower)) {
        actions_do(ui, action);
    }
}

void ui_observe(Ui *ui, SimNews news) {
    follow_moves(ui);
    if (news.kind == LANE_CUED) {
        take_cue(ui, news.lane, news.cue);
    } else if (news.kind == LANE_DREW && ui->view.tracks) {
        tracks_add_frame(&ui->view.tracks[news.lane->index], ui->sim, news.lane, ui->view.shown);
    }
}

void ui_act(Ui *ui, Action action, RealTime clock) {
    ui->clock = clock;
    actions_do(ui, action);
    see_events(ui);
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
    const Action action = view_key_at(&ui->view, ui->sim, ui->cols, col);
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

void ui_draw(Ui *ui, const Display *display, Canvas *canvas) {
    View *const view = &ui->view;
    ui->unicode = display->unicode;
    see_events(ui);
    follow_moves(ui);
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
