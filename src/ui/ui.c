/* Sends each event and action to the part of the interface that it is for. */
#include <stdlib.h>

#include "state.h"

#define MESSAGE_SHOWN_FOR (4 * SECOND)

Ui *ui_create(const UiOptions *options) {
    Ui *const ui = memory_alloc(1, sizeof *ui);
    ui->options = *options;
    ui->view.braille = options->braille;
    ui->unicode = true;
    ui->tour.running = options->tour_count > 0;
    return ui;
}

void ui_destroy(Ui *ui) {
    text_free(&ui->message);
    text_free(&ui->prompt.path);
    text_free(&ui->prompt.line);
    free(ui->menu.items.items);
    free(ui->menu.meanings.items);
    free(ui);
}

static void tell_sim_what_is_shown(Ui *ui) {
    ui->sim->all_trails = view_shows(&ui->view, INSTRUMENT_TRAILS);
    ui->sim->plotting = view_shows(&ui->view, INSTRUMENT_PLOT);
}

void ui_attach(Ui *ui, Sim *sim, int listing) {
    const ViewDef *const def = &sim->scene->view;
    ui->sim = sim;
    ui->listing = listing;
    ui->clock = 0;
    ui->view = (View){
        .shown = def->shown, .layout = def->layout, .braille = ui->view.braille, .notes = true};
    ui->unsaved = false;
    ui->commands_built = ui->mouse_lane = 0;
    ui->gesture = (Gesture){0};
    ui->menu.kind = MENU_NONE;
    ui->prompt.kind = PROMPT_NONE;
    ui_say_nothing(ui);
    tell_sim_what_is_shown(ui);
    tour_begin_scene(ui);
}

void ui_resize(Ui *ui, int cols, int rows) {
    ui->cols = cols;
    ui->rows = rows;
}

void ui_say(Ui *ui, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&ui->message);
    text_vformat(&ui->message, format, arguments);
    va_end(arguments);
    ui->message_ends = ui->clock + MESSAGE_SHOWN_FOR;
}

void ui_say_until_mended(Ui *ui, const char *text) {
    ui_say(ui, "%s", text);
    ui->message_ends = END_OF_TIME;
}

void ui_say_nothing(Ui *ui) {
    text_clear(&ui->message);
}

bool ui_is_paused(const Ui *ui) {
    return ui->sim->held || sim_focused_lane(ui->sim)->loop.paused;
}

void ui_go_ahead(Ui *ui, Action action, Request request) {
    ui->unsaved = false;
    if (action == ACTION_RESTART) {
        tools_cancel(ui);
        ui->commands_built = 0;
        sim_press(ui->sim, action, ui->clock);
    } else {
        ui->request = request;
    }
}

void ui_leave(Ui *ui, Action action, Request request) {
    if (ui_has_unsaved_work(ui)) {
        prompts_ask_discard(ui, action, request);
    } else {
        ui_go_ahead(ui, action, request);
    }
}

static void open_neighbour(Ui *ui, Action action) {
    const int count = ui->options.listing_count;
    if (count > 0) {
        const int step = action == ACTION_NEXT ? 1 : count - 1;
        ui_leave(ui, action,
                 (Request){.kind = REQUEST_OPEN, .listing = (ui->listing + step) % count});
    }
}

static bool act_on_program(Ui *ui, Action action) {
    switch (action) {
    case ACTION_HELP:
        ui->view.help_page =
            ui->view.help_page < view_help_pages(ui->cols, ui->rows) ? ui->view.help_page + 1 : 0;
        return true;
    case ACTION_SCENES:
    case ACTION_FAULTS:
        menus_open(ui, action == ACTION_SCENES ? MENU_SCENES : MENU_FAULTS);
        return true;
    case ACTION_NEXT:
    case ACTION_PREVIOUS:
        open_neighbour(ui, action);
        return true;
    case ACTION_SAVE:
    case ACTION_SAVE_RECORDING:
        prompts_ask_path(ui, action == ACTION_SAVE ? REQUEST_SAVE_WORLD : REQUEST_SAVE_RECORDING);
        return true;
    case ACTION_RESTART:
    case ACTION_QUIT:
        ui_leave(ui, action, (Request){.kind = REQUEST_QUIT});
        return true;
    default:
        return false;
    }
}

void ui_act(Ui *ui, Action action, RealTime clock) {
    ui->clock = clock;
    if (action != ACTION_HELP) {
        ui->view.help_page = 0;
    }
    if (ui->options.kiosk && (action_info(action)->flags & ACTION_TOUCHES_FILE)) {
        ui_say(ui, "This is a kiosk: it does not save files.");
    } else if (!act_on_program(ui, action) && !viewing_act(ui, action) && !cursor_act(ui, action)) {
        sim_press(ui->sim, action, clock);
    }
    tell_sim_what_is_shown(ui);
}

static void handle_key(Ui *ui, uint32_t key) {
    const Action action = action_for_key(key);
    const bool only_closes_help =
        action == ACTION_NONE || action == ACTION_CANCEL || action == ACTION_USE;
    if (ui->view.help_page > 0 && only_closes_help) {
        ui->view.help_page = 0;
    } else if (action != ACTION_NONE) {
        ui_act(ui, action, ui->clock);
    }
}

void ui_handle(Ui *ui, const InputEvent *event, RealTime clock) {
    ui->clock = clock;
    ui->tour.running = false;
    if (ui->prompt.kind != PROMPT_NONE) {
        if (event->kind == INPUT_KEY) {
            prompts_handle(ui, event->key);
        }
    } else if (ui->menu.kind != MENU_NONE && menus_handle(ui, event)) {
        return;
    } else if (event->kind == INPUT_KEY) {
        handle_key(ui, event->key);
    } else if (ui->view.help_page > 0) {
        ui->view.help_page = 0;
    } else {
        cursor_handle_mouse(ui, event);
    }
}

void ui_update(Ui *ui, RealTime clock) {
    ui->clock = clock;
    if (clock >= ui->message_ends) {
        ui_say_nothing(ui);
    }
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

void ui_note_saved(Ui *ui) {
    ui->unsaved = false;
}

/* Where nothing can be saved, there is nothing to ask. */
bool ui_has_unsaved_work(const Ui *ui) {
    return ui->unsaved && !ui->options.kiosk && ui->sim->options.has_real_clock;
}

void ui_draw(Ui *ui, const Display *display, Canvas *canvas) {
    View *const view = &ui->view;
    ui->unicode = display->unicode;
    menus_refresh(ui);
    view->display = *display;
    view->menu = ui->menu.kind != MENU_NONE ? &ui->menu.menu : NULL;
    view->prompt = prompts_line(ui);
    view->message = ui->message.length > 0 ? text_string(&ui->message) : NULL;
    view->badge = ui->tour.running ? " TOUR: a key takes over " : NULL;
    canvas_resize(canvas, ui->cols, ui->rows);
    view_draw(view, ui->sim, canvas);
}
