/* Creates and draws a viewer, and passes on what reaches it: the sim's news and the terminal's
 * events. */
#include <stdlib.h>

#include "state.h"

Viewer *viewer_create(const ViewerOptions *options) {
    Viewer *const viewer = memory_alloc(1, sizeof *viewer);
    viewer->options = *options;
    viewer->view.glyphs = options->glyphs;
    viewer->unicode = true;
    viewer->tour = (Tour){options->tour_count > 0, .last_lesson = -1, .last_in_gallery = -1};
    return viewer;
}

void viewer_destroy(Viewer *viewer) {
    view_free(&viewer->view);
    text_free(&viewer->panel.title);
    text_free(&viewer->panel.typed);
    text_free(&viewer->message);
    arena_free(&viewer->menu.texts);
    text_free(&viewer->prompt.path);
    text_free(&viewer->prompt.line);
    FREE_ALL(viewer->menu.items.items, viewer->menu.entry_ids.items, viewer);
}

/* Shows more instruments if there is room, unless the user has switched one of those off. */
static void use_spare_rows(Viewer *viewer) {
    if (viewer->sim && (viewer->view.shown & viewer->spare_shown) == viewer->spare_shown) {
        viewer->view.shown &= ~viewer->spare_shown;
        viewer->spare_shown =
            view_spare_instruments(&viewer->view, viewer->sim, viewer->cols, viewer->rows);
        viewer->view.shown |= viewer->spare_shown;
    }
}

void viewer_attach(Viewer *viewer, Controller *controller, int listing) {
    const Sim *const sim = controller_sim(controller);
    const Glyphs glyphs = viewer->view.glyphs;
    view_free(&viewer->view);
    viewer->view = view_create(sim);
    viewer->view.glyphs = glyphs;
    viewer->view.toolbox = toolbox_create();
    viewer->controller = controller;
    viewer->sim = sim;
    viewer->listing = listing;
    viewer->clock = 0;
    viewer->panel.is_open = false;
    viewer->events_seen = 0;
    viewer->mouse_lane = 0;
    viewer->drag = DRAG_NONE;
    viewer->gesture = (Gesture){0};
    keyboard_forget(viewer);
    viewer->menu.kind = MENU_NONE;
    viewer->prompt.kind = PROMPT_NONE;
    viewer->spare_shown = 0;
    use_spare_rows(viewer);
    viewer_clear_message(viewer);
    tour_begin_scene(viewer);
    if (viewer->opens_at_end && sim_has_lecturer(sim)) {
        controller_finish_lesson(controller);
    }
    viewer->opens_at_end = false;
}

void viewer_relist(Viewer *viewer, const Listing *listings, int count, int listing) {
    viewer->options.listings = listings;
    viewer->options.listing_count = count;
    viewer->listing = listing;
}

View *viewer_view(Viewer *viewer) {
    return &viewer->view;
}

void viewer_resize(Viewer *viewer, int cols, int rows) {
    viewer->cols = cols;
    viewer->rows = rows;
    use_spare_rows(viewer);
}

static void see_events(Viewer *viewer) {
    for (; viewer->events_seen < viewer->sim->event_count; viewer->events_seen++) {
        viewer->view.event_clocks[viewer->events_seen % EVENTS_KEPT] = viewer->clock;
    }
}

static void follow_jumps(Viewer *viewer) {
    for (int i = 0; i < viewer->sim->lane_count && viewer->view.tracks; i++) {
        tracks_follow(&viewer->view.tracks[i], viewer->sim, &viewer->sim->lanes[i]);
    }
}

/* Carries out a cue that is for the viewer. Each lane reports a cue for all lanes, so only the
 * first lane's counts. While the user is building, cues are ignored. */
static void take_cue(Viewer *viewer, const Lane *lane, const Cue *cue) {
    if ((cue->lane == EVERY_LANE && lane->index > 0) || viewer->sim->construction.is_on) {
        return;
    }
    if (cue->command.kind == COMMAND_CAMERA) {
        viewer->view.has_camera = false;
        return;
    }
    const Action action = cue->command.action;
    const ActionInfo *const info = action_info(action);
    const bool only_shows =
        info->group == ACTION_GROUP_INSTRUMENTS || info->group == ACTION_GROUP_VIEW;
    if (info->flags & ACTION_SHOWS_SELECTION) {
        instruments_show_selection(viewer);
    } else if (!action_is_jump(action) && (only_shows || !viewer->options.is_follower)) {
        actions_do(viewer, action);
    }
}

void viewer_observe(Viewer *viewer, SimNews news) {
    follow_jumps(viewer);
    if (news.kind == LANE_CUED) {
        take_cue(viewer, news.lane, news.cue);
    } else if (news.kind == LANE_DREW && viewer->view.tracks) {
        tracks_add_frame(&viewer->view.tracks[news.lane->index], viewer->sim, news.lane,
                         viewer->view.shown);
    }
}

void viewer_act(Viewer *viewer, Action action, RealTime clock) {
    viewer->clock = clock;
    actions_do(viewer, action);
    see_events(viewer);
}

void viewer_press(Viewer *viewer, const TimedPress *press) {
    if (press->stroke == STROKE_TAP) {
        viewer_act(viewer, press->action, press->time);
    } else {
        viewer->clock = press->time;
        keyboard_stroke(viewer, press->action, press->stroke);
    }
}

bool viewer_has_buttons(const Viewer *viewer) {
    return sim_buttons_in_use(viewer->sim) != 0;
}

/* The second player's keys are the cursor's, so they play only while the tools are put away, and
 * only if the scene has a use for them. */
static Action action_of_key(const Viewer *viewer, uint32_t key) {
    const Action second = second_button_for_key(key);
    const bool plays = second != ACTION_NONE && !viewer->view.toolbox.is_open &&
                       sim_has_second_player(viewer->sim);
    return plays ? second : action_for_key(key);
}

static void handle_key(Viewer *viewer, const InputEvent *event) {
    if (building_handle_key(viewer, event->key)) {
        return;
    }
    const Action action = action_of_key(viewer, event->key);
    const bool only_closes_help =
        action == ACTION_NONE || action == ACTION_CANCEL || action == ACTION_USE;
    if ((viewer->view.help_page > 0 && only_closes_help) ||
        keyboard_press(viewer, action, event->will_release)) {
        viewer->view.help_page = 0;
    } else if (action != ACTION_NONE) {
        viewer_act(viewer, action, viewer->clock);
    }
}

static void click_key(Viewer *viewer, int col) {
    const Action action = view_key_at(&viewer->view, viewer->sim, viewer->cols, col);
    if (action != ACTION_NONE) {
        viewer_act(viewer, action, viewer->clock);
    }
}

static void route_event(Viewer *viewer, const InputEvent *event) {
    if (viewer->prompt.kind != PROMPT_NONE) {
        if (event->kind == INPUT_KEY) {
            prompts_handle(viewer, event->key);
        }
    } else if (viewer->menu.kind != MENU_NONE && menus_handle(viewer, event)) {
        return;
    } else if (event->kind == INPUT_KEY) {
        handle_key(viewer, event);
    } else if (viewer->view.help_page > 0) {
        viewer->view.help_page = event->kind == INPUT_MOUSE_PRESS ? 0 : viewer->view.help_page;
    } else if (event->kind == INPUT_MOUSE_PRESS && event->row == viewer->rows - 1) {
        click_key(viewer, event->col);
    } else if (!panel_handle_mouse(viewer, event)) {
        cursor_handle_mouse(viewer, event);
    }
}

void viewer_handle(Viewer *viewer, const InputEvent *event, RealTime clock) {
    viewer->clock = clock;
    /* A key must come up even if a menu or a prompt has opened since it went down. */
    if (event->kind == INPUT_KEY_RELEASE) {
        keyboard_release(viewer, action_for_key(event->key));
        keyboard_release(viewer, second_button_for_key(event->key));
        return;
    }
    if (event->kind == INPUT_ALL_RELEASED) {
        keyboard_release_all(viewer);
        return;
    }
    viewer->tour.running = false;
    /* A drag continues even if a menu has opened since it began, or its tool would never be
     * released. */
    if (event->kind == INPUT_MOUSE_DRAG || event->kind == INPUT_MOUSE_RELEASE) {
        cursor_handle_mouse(viewer, event);
    } else {
        route_event(viewer, event);
    }
}

void viewer_update(Viewer *viewer, RealTime clock) {
    viewer->clock = clock;
    if (clock >= viewer->message_ends) {
        viewer_clear_message(viewer);
    }
    see_events(viewer);
    keyboard_update(viewer);
    tools_update(viewer);
    tour_update(viewer);
}

bool viewer_has_request(const Viewer *viewer) {
    return viewer->request.kind != REQUEST_NONE;
}

Request viewer_take_request(Viewer *viewer) {
    const Request request = viewer->request;
    viewer->request.kind = REQUEST_NONE;
    return request;
}

void viewer_draw(Viewer *viewer, const Display *display, Canvas *canvas) {
    View *const view = &viewer->view;
    viewer->unicode = display->unicode;
    see_events(viewer);
    follow_jumps(viewer);
    menus_refresh(viewer);
    view->display = *display;
    view->menu = viewer->menu.kind != MENU_NONE ? &viewer->menu.menu : NULL;
    view->panel = panel_refresh(viewer);
    view->prompt = prompts_line(viewer);
    view->message = viewer->message.length > 0 ? text_string(&viewer->message) : NULL;
    view->caption = tour_caption(viewer);
    view->badge = viewer->tour.running ? " TOUR: a key takes over " : NULL;
    canvas_resize(canvas, viewer->cols, viewer->rows);
    view_draw(view, viewer->sim, canvas);
}
