/* A run on a terminal. Each pass of its main loop reads the clock, takes input, advances the sim,
 * draws and sleeps. "The link" is the connection to the terminal, which may be slow. */
#include "session.h"

/* Drawing. */

static void fit_terminal(Live *live) {
    const TerminalTraits traits = terminal_traits(live->screen.terminal);
    viewer_resize(live->viewer, traits.cols, traits.rows);
}

/* Draws the screen into `live->canvas`. */
static void draw_screen(Live *live, bool with_instruments) {
    Display display = screen_display(&live->screen, with_instruments);
    display.clock = live->last_pass - live->epoch;
    viewer_draw(live->viewer, &display, &live->canvas);
}

/* Draws a frame and sends it to the terminal. Returns false without drawing if no frame is due or
 * the link is busy. */
static bool present(Live *live, RealTime now) {
    if (!screen_is_ready(&live->screen, now, sim_is_idle(live->run.sim))) {
        return false;
    }
    const bool with_instruments = screen_wants_instruments(&live->screen, now);
    draw_screen(live, with_instruments);
    terminal_present(live->screen.terminal, &live->canvas);
    if (now - live->opened >= figures_next_due(&live->figures)) {
        live->is_ending = !figures_add(&live->figures, &live->canvas, now - live->opened);
    }
    logs_mark_presented(&live->run.logs);
    draw_timer_note_draw(&live->screen.timer, now, with_instruments);
    return true;
}

/* The scene goes on running while the user types a picture's file name. So the picture is taken as
 * soon as its key is pressed, before the viewer opens the prompt. */
static void take_picture_if_asked(Live *live, const InputEvent *event) {
    if (event->kind == INPUT_KEY && action_for_key(event->key) == ACTION_SAVE_PICTURE &&
        !viewer_is_asking(live->viewer)) {
        draw_screen(live, true);
        text_clear(&live->picture);
        export_svg(&live->picture, &live->canvas,
                   figures_theme(&live->app->options, scene_caption(live->run.scene)));
    }
}

/* The main loop. */

/* The longest that a pass may keep the keys and the screen waiting. A frame that takes longer
 * continues in the next pass. */
#define PASS_BUDGET (40 * MILLISECOND)

static void handle_event(Live *live, const InputEvent *event, RealTime now) {
    draw_timer_note_input(&live->screen.timer, now);
    if (event->kind == INPUT_END) {
        live->is_ending = true;
    } else if (event->kind == INPUT_RESIZE || event->kind == INPUT_RESUME) {
        fit_terminal(live);
    } else if (event->kind == INPUT_KEY_RELEASE || event->kind == INPUT_ALL_RELEASED) {
        viewer_handle(live->viewer, event, now - live->epoch);
    } else {
        live->last_key = now;
        live->has_had_keys = true;
        take_picture_if_asked(live, event);
        viewer_handle(live->viewer, event, now - live->epoch);
    }
}

/* The clock is read before the events. If the process was suspended before that reading, the resume
 * event is then sure to be seen too.
 *
 * Reading stops at a key that makes a request, such as opening a scene, since the later keys are
 * meant for the new scene. It also stops at the pass's budget, so that a burst of slow keys, such
 * as rewinds, is spread over several passes. */
static void read_clock_and_input(Live *live) {
    RealTime now = clock_now();
    InputEvent event;
    while (!viewer_has_request(live->viewer) &&
           terminal_next_event(live->screen.terminal, &event)) {
        if (event.kind == INPUT_RESUME) {
            /* The scene's clock goes on from its last reading, as if no time had passed. */
            now = live->last_key = clock_now();
            live->epoch += now - live->last_pass;
            live->opened += now - live->last_pass;
            live->last_pass = now;
        }
        handle_event(live, &event, now);
        if (clock_now() - now >= PASS_BUDGET) {
            break;
        }
    }
    live->last_pass = now;
}

static bool must_yield(Live *live) {
    return viewer_has_request(live->viewer) || !run_logs_are_ok(&live->run) ||
           clock_now() - live->last_pass >= PASS_BUDGET;
}

/* Advances the sim to that time. Returns false if it had to stop early, to let the pass end. */
static bool advance(Live *live, RealTime clock) {
    for (SimNews news; (news = sim_advance(live->run.sim, clock)).kind != LANE_WAITS;) {
        viewer_observe(live->viewer, news);
        if (news.kind == LANE_CUED) {
            draw_timer_note_input(&live->screen.timer, live->last_pass);
        }
        if (news.kind == LANE_BLOCKED) {
            live->target = live->last_pass - live->epoch;
        }
        if (news.kind == LANE_BLOCKED || must_yield(live)) {
            return false;
        }
    }
    return true;
}

/* Presses the --keys that are due, and advances the sim to `clock`. Returns false if it had to stop
 * early.
 *
 * On a simulated machine, the frames that end before a key's time must not see that key, so they
 * run first. The target time does not move until it is reached. Otherwise a slow lane on the real
 * clock would leave no time for the other lanes. */
static bool catch_up(Live *live, RealTime clock) {
    Run *const run = &live->run;
    const bool is_simulated = run->sim->lanes[0].machine.is_simulated;
    live->target = live->is_behind ? live->target : clock;
    const TimedPress *press = NULL;
    while (run->has_outputs && (press = run_due_press(run, is_simulated ? live->target : clock))) {
        if (is_simulated && !advance(live, int64_max(0, press->time - 1))) {
            return false;
        }
        run->next_press++;
        viewer_press(live->viewer, press);
        draw_timer_note_input(&live->screen.timer, live->last_pass);
        if (must_yield(live)) {
            return false;
        }
    }
    return advance(live, live->target);
}

/* Whatever the host's own screen would be redrawn for, the viewers' screens are too. */
static void serve_class(Live *live, RealTime now) {
    const bool is_still = sim_is_idle(live->run.sim) && now >= live->screen.timer.input_until;
    server_serve(live->server, now, now - live->epoch, is_still);
    if (!votes_file_update(&live->votes, viewer_poll(live->viewer), &live->app->report)) {
        viewer_say(live->viewer, "The votes could not be written to %s.", live->votes.path);
    }
}

static void check_idle_time(Live *live, RealTime now) {
    const Options *const options = &live->app->options;
    if (now - live->last_key < options->idle || viewer_is_touring(live->viewer)) {
        return;
    }
    if (options->tour) {
        live_rescue_work(live);
        viewer_resume_tour(live->viewer);
    } else {
        screen_report_idle(live->app);
        live->is_ending = true;
    }
}

static void sleep_until_next_pass(Live *live, bool has_presented) {
    const RealTime now = clock_now();
    const RealTime due = sim_next_due(live->run.sim);
    RealTime deadline =
        draw_timer_next_pass(&live->screen.timer, live->last_pass, sim_is_idle(live->run.sim));
    if (live->screen.timer.pass_period == 0 && !has_presented && deadline < now + BUSY_LINK_SLEEP) {
        deadline = now + BUSY_LINK_SLEEP;
    }
    terminal_wait(live->screen.terminal,
                  due < deadline - live->epoch ? due + live->epoch : deadline, NO_DESCRIPTOR);
}

static void run_pass(Live *live) {
    terminal_want_releases(live->screen.terminal, viewer_has_buttons(live->viewer));
    read_clock_and_input(live);
    const RealTime now = live->last_pass;
    const RealTime clock = now - live->epoch;
    viewer_update(live->viewer, clock);
    if (!live->is_ending && !viewer_has_request(live->viewer)) {
        live->is_behind = !catch_up(live, clock);
    }
    check_idle_time(live, now);
    live->is_ending = live->is_ending || sim_is_over(live->run.sim) || !run_logs_are_ok(&live->run);
    if (viewer_has_request(live->viewer)) {
        live_serve(live, viewer_take_request(live->viewer));
    } else if (!live->is_ending) {
        live_follow_file(live, now);
        const bool has_presented = present(live, now);
        if (live->server) {
            serve_class(live, now);
        }
        screen_throttle(&live->screen);
        if (!live->is_behind) {
            sleep_until_next_pass(live, has_presented);
        }
    }
}

/* Starting and ending. */

enum { KIOSK_COLS = 200, KIOSK_ROWS = 60, MOST_COLS = 1000, MOST_ROWS = 500 };

static void rescue(void *context) {
    Live *const live = context;
    terminal_close(live->screen.terminal);
    figures_abandon(&live->figures);
    run_rescue(&live->run);
}

/* Returns the index of the first scene to open. A single built-in scene keeps its place among the
 * other built-in ones, so that the `next` key continues from there. */
static int fill_catalog(App *app) {
    const Strings *const given = &app->options.scenes;
    const bool is_lone_builtin =
        given->count == 0 || (given->count == 1 && origin_names_builtin(given->items[0]));
    for (size_t i = 0; i < given->count && !is_lone_builtin; i++) {
        catalog_add_given(&app->catalog, given->items[i]);
    }
    catalog_add_builtins(&app->catalog);
    const int first = is_lone_builtin
                          ? catalog_find_builtin(&app->catalog,
                                                 given->count > 0 ? given->items[0] : OPENING_SCENE)
                          : 0;
    app->catalog.origins.items[first].takes_options = true;
    return first;
}

static int tour_length(const App *app) {
    const Catalog *const catalog = &app->catalog;
    if (!app->options.tour) {
        return 0;
    }
    return catalog->given_count > 0 ? catalog->given_count : (int)catalog->listings.count;
}

static void show_terminal_notices(Live *live) {
    Text notices = {0};
    screen_add_notices(&live->screen, &notices);
    if (notices.length > 0) {
        viewer_say(live->viewer, "%s", text_string(&notices));
    }
    text_free(&notices);
}

static void end_class_and_tell_score(Live *live) {
    Report *const report = &live->app->report;
    Text score = {0};
    if (live->server) {
        server_destroy(live->server);
        votes_file_finish(&live->votes, viewer_poll(live->viewer), report);
    }
    viewer_add_score(live->viewer, &score);
    if (score.length > 0) {
        text_format(&report->messages.text, "ticklab: %s\n", text_string(&score));
    }
    text_free(&score);
}

static void run_main_loop(Live *live, int first) {
    live->viewer = app_create_viewer(live->app, tour_length(live->app));
    live->opened = live->last_key = clock_now();
    fit_terminal(live);
    live_begin_run(live, first);
    show_terminal_notices(live);
    live->server = live->app->options.host ? server_create(live->viewer, &live->listener) : NULL;
    while (!live->is_ending) {
        run_pass(live);
    }
    end_class_and_tell_score(live);
    if (live->app->options.svg || live->app->options.clip) {
        draw_screen(live, true);
    }
    /* A user who quits has agreed to lose unsaved work. What --keys built can be built again. */
    if (!live->has_quit && (live->has_had_keys || !sim_is_over(live->run.sim))) {
        live_rescue_work(live);
    }
    viewer_destroy(live->viewer);
}

/* A kiosk must read no file once it is open, so all its scenes are read and checked now. Reports
 * and returns NULL if any is bad. */
static Scene *load_first_scene(App *app, int first) {
    SceneOrigin *const origins = app->catalog.origins.items;
    Diagnostics *const messages = &app->report.messages;
    const int preloaded = app->options.kiosk ? app->catalog.given_count : 0;
    for (int i = 0; i < preloaded; i++) {
        origins[i].is_read_once = true;
    }
    Scene *const scene = app_load_scene(app, &origins[first], messages);
    for (int i = first + 1; i < preloaded; i++) {
        scene_destroy(app_load_scene(app, &origins[i], messages));
    }
    if (messages->errors > 0) {
        scene_destroy(scene);
        return NULL;
    }
    return scene;
}

/* Reports and returns false if either cannot be opened. */
static bool open_socket_and_screen(Live *live) {
    App *const app = live->app;
    const Options *const options = &app->options;
    if (options->host && !listener_open(&live->listener, options->host, &app->report.messages)) {
        return false;
    }
    const bool has_screen = screen_open(&live->screen, app, options->kiosk ? KIOSK_COLS : MOST_COLS,
                                        options->kiosk ? KIOSK_ROWS : MOST_ROWS);
    if (!has_screen && options->host) {
        listener_close(&live->listener);
    }
    return has_screen;
}

void live_main(App *app) {
    Live live = {.app = app, .votes.path = app->options.votes};
    const int first = fill_catalog(app);
    Scene *const scene = load_first_scene(app, first);
    if (!scene || !open_socket_and_screen(&live)) {
        report_bad_scene(&app->report, app->catalog.origins.items[first].name);
        scene_destroy(scene);
        return;
    }
    memory_on_failure(rescue, &live);
    live.run.has_failed = !run_prepare(&live.run, app, scene, true) ||
                          !figures_open(&live.figures, &app->options, scene, &app->report.messages);
    if (!live.run.has_failed) {
        run_main_loop(&live, first);
    }
    memory_on_failure(NULL, NULL);
    if (app->options.host) {
        listener_close(&live.listener);
    }
    terminal_close(live.screen.terminal);
    figures_close(&live.figures, live.canvas.cells ? &live.canvas : NULL,
                  live.last_pass - live.opened, &app->report);
    canvas_free(&live.canvas);
    text_free(&live.picture);
    text_free(&live.on_disk);
    run_close(&live.run);
}
