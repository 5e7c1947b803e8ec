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
    viewer->voter = options->role == ROLE_ALONE ? poll_arrive(&viewer->poll) : NULL;
    return viewer;
}

static void remove_follower(Viewer *follower) {
    Viewer *const host = follower->host;
    if (follower->controller) {
        viewer_say(host, "%s has left, so player %d is yours again.",
                   text_string(&follower->voter->name), class_player_of(follower) + 1);
    }
    class_take_buttons_back(follower);
    poll_leave(&host->poll, follower->voter);
    const bool is_listed = host->menu.kind == MENU_VIEWERS;
    /* The host's choice in that list must stay on the same viewer. */
    for (int i = 0; is_listed && i < host->menu.menu.current; i++) {
        host->menu.menu.current -= host->followers.items[i] == follower;
    }
    ARRAY_KEEP_IF(host->followers, i, host->followers.items[i] != follower);
    if (is_listed) {
        menus_refresh(host);
    }
}

void viewer_destroy(Viewer *viewer) {
    if (viewer->host) {
        remove_follower(viewer);
    }
    class_drop_tracks(viewer, true);
    poll_free(&viewer->poll);
    view_free(&viewer->view);
    text_free(&viewer->badge);
    text_free(&viewer->panel.title);
    text_free(&viewer->panel.remark);
    text_free(&viewer->panel.typed);
    text_free(&viewer->menu.filter);
    text_free(&viewer->message);
    arena_free(&viewer->menu.texts);
    text_free(&viewer->prompt.path);
    text_free(&viewer->prompt.line);
    FREE_ALL(viewer->menu.items.items, viewer->menu.entry_ids.items, viewer->followers.items,
             viewer->shared_tracks.items, viewer);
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

/* Forgets all about the scene before. */
static void begin_scene(Viewer *viewer, const Sim *sim) {
    const Glyphs glyphs = viewer->view.glyphs;
    view_free(&viewer->view);
    viewer->view = view_create(sim, viewer->options.role);
    viewer->view.glyphs = glyphs;
    viewer->view.toolbox = toolbox_create();
    viewer->sim = sim;
    viewer->clock = 0;
    viewer->panel.is_open = false;
    viewer->events_seen = 0;
    viewer->mouse_lane = 0;
    viewer->drag = DRAG_NONE;
    viewer->gesture = (Gesture){0};
    keyboard_forget(viewer);
    viewer->menu.kind = MENU_NONE;
    viewer->prompt.kind = viewer->prompt.kind == PROMPT_NAME ? PROMPT_NAME : PROMPT_NONE;
    viewer->spare_shown = 0;
    viewer->followed = class_presentation(viewer);
    use_spare_rows(viewer);
    viewer_clear_message(viewer);
}

Viewer *viewer_add_follower(Viewer *host, Glyphs glyphs, const char *name) {
    Viewer *const follower = viewer_create(&(ViewerOptions){
        .opening = -1, .sandbox = -1, .glyphs = glyphs, .kiosk = true, .role = ROLE_FOLLOWER});
    follower->host = host;
    follower->voter = poll_arrive(&host->poll);
    poll_name(&host->poll, follower->voter, name);
    ARRAY_PUSH(host->followers, follower);
    begin_scene(follower, host->sim);
    return follower;
}

/* The old sim is gone, so the buttons are dropped and not taken back. */
static void take_followers_along(Viewer *host) {
    class_drop_tracks(host, true);
    for (size_t i = 0; i < host->followers.count; i++) {
        Viewer *const follower = host->followers.items[i];
        free(follower->controller);
        follower->controller = NULL;
        begin_scene(follower, host->sim);
    }
    if (host->poll.has_question && lesson_answer(host->sim->scene) == 0) {
        viewer_say(host,
                   "These votes get no score: the `lesson` line needs asks=right or asks=wrong.");
    }
}

void viewer_attach(Viewer *viewer, Controller *controller, int listing) {
    const Sim *const sim = controller_sim(controller);
    viewer->controller = controller;
    viewer->listing = listing;
    begin_scene(viewer, sim);
    tour_begin_scene(viewer);
    if (viewer->opens_at_end && sim_has_lecturer(sim)) {
        controller_finish_lesson(controller);
    }
    viewer->opens_at_end = false;
    poll_open_scene(&viewer->poll, sim);
    if (viewer->options.role == ROLE_HOST) {
        take_followers_along(viewer);
    }
}

void viewer_relist(Viewer *viewer, const Listing *listings, int count, int listing) {
    viewer->options.listings = listings;
    viewer->options.listing_count = count;
    viewer->listing = listing;
    if (viewer->menu.kind == MENU_SCENES) {
        menus_choose_likeliest(viewer);
    }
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

/* `frame_of` is the lane that has just finished a frame, or NULL. */
static void update_tracks(const Sim *sim, Tracks *tracks, uint32_t shown, const Lane *frame_of) {
    for (int i = 0; i < sim->lane_count; i++) {
        tracks_follow(&tracks[i], sim, &sim->lanes[i]);
    }
    if (frame_of) {
        tracks_add_frame(&tracks[frame_of->index], sim, frame_of, shown);
    }
}

static void update_all_tracks(Viewer *viewer, const Lane *frame_of) {
    if (viewer->view.tracks) {
        update_tracks(viewer->sim, viewer->view.tracks, viewer->view.shown, frame_of);
    }
    for (size_t i = 0; i < viewer->shared_tracks.count; i++) {
        const SharedTracks *const shared = &viewer->shared_tracks.items[i];
        update_tracks(viewer->sim, shared->lanes, shared->wanted.shown, frame_of);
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
    if (action_info(action)->flags & ACTION_SHOWS_SELECTION) {
        instruments_show_selection(viewer);
    } else if (!action_is_jump(action)) {
        actions_do(viewer, action);
    }
}

void viewer_observe(Viewer *viewer, SimNews news) {
    update_all_tracks(viewer, news.kind == LANE_DREW ? news.lane : NULL);
    if (news.kind == LANE_CUED) {
        take_cue(viewer, news.lane, news.cue);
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
        if (!keyboard_stroke(viewer, press->action, press->stroke)) {
            actions_do(viewer, press->action);
        }
    }
}

bool viewer_has_buttons(const Viewer *viewer) {
    return viewer->controller && sim_buttons_in_use(viewer->sim) != 0;
}

/* The second player's keys are the cursor's, so they play only while the tools are put away, and
 * only if the scene has a use for them. A follower has at most one player, and so one set. */
static Action action_of_key(const Viewer *viewer, uint32_t key) {
    const Action second = second_button_for_key(key);
    const bool plays = second != ACTION_NONE && !viewer->view.toolbox.is_open &&
                       sim_has_second_player(viewer->sim);
    const Action vote = votes_action_for_key(viewer, key);
    return vote != ACTION_NONE ? vote
           : !plays            ? action_for_key(key)
           : viewer->host      ? first_button_of(second)
                               : second;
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
        const Action second = second_button_for_key(event->key);
        keyboard_release(viewer, viewer->host ? first_button_of(second) : second);
        return;
    }
    if (event->kind == INPUT_ALL_RELEASED) {
        keyboard_release_all(viewer);
        return;
    }
    viewer->tour.running = false;
    viewer->panel.is_up_to_date = false;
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
    poll_follow(&viewer->poll, viewer->sim);
    class_drop_tracks(viewer, false);
    if (viewer->host) {
        class_follow_host(viewer);
    }
}

bool viewer_has_request(const Viewer *viewer) {
    return viewer->request.kind != REQUEST_NONE;
}

Request viewer_take_request(Viewer *viewer) {
    const Request request = viewer->request;
    viewer->request.kind = REQUEST_NONE;
    return request;
}

static const char *badge_of(Viewer *viewer) {
    text_clear(&viewer->badge);
    if (viewer->tour.running) {
        text_add(&viewer->badge, " TOUR: a key takes over ");
    } else {
        class_add_badge(viewer, &viewer->badge);
    }
    return viewer->badge.length > 0 ? text_string(&viewer->badge) : NULL;
}

void viewer_draw(Viewer *viewer, const Display *display, Canvas *canvas) {
    View *const view = &viewer->view;
    Viewer *const host = leader_of(viewer);
    viewer->unicode = display->unicode;
    see_events(host);
    update_all_tracks(host, NULL);
    poll_follow(&host->poll, viewer->sim);
    menus_refresh(viewer);
    view->display = *display;
    view->menu = viewer->menu.kind != MENU_NONE ? &viewer->menu.menu : NULL;
    view->panel = panel_to_draw(viewer);
    view->prompt = prompts_line(viewer);
    view->message = viewer->message.length > 0 ? text_string(&viewer->message) : NULL;
    view->caption = tour_caption(host);
    view->badge = badge_of(viewer);
    view->votes = poll_votes_for(&host->poll, viewer->voter, viewer->sim);
    view->is_unnamed = viewer->host && !viewer->voter->is_named;
    View drawn = *view;
    if (viewer->host) {
        drawn.tracks = class_tracks_for(viewer);
        memcpy(drawn.event_clocks, host->view.event_clocks, sizeof drawn.event_clocks);
    }
    canvas_resize(canvas, viewer->cols, viewer->rows);
    view_draw(&drawn, viewer->sim, canvas);
}
