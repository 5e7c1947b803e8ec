/* How a run with a terminal begins and ends. */
#include "session.h"

enum { KIOSK_COLS = 200, KIOSK_ROWS = 60, MOST_COLS = 1000, MOST_ROWS = 500 };

static void rescue(void *context) {
    Live *const live = context;
    terminal_close(live->terminal);
    figures_abandon(&live->figures);
    run_rescue(&live->run);
}

/* Returns the listing to start with. A lone built-in scene keeps its place among the others, so
 * that `next` goes on from there. */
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

static Terminal *open_terminal(App *app) {
    const Options *const options = &app->options;
    return terminal_open(
        &(TerminalOptions){
            .clock = clock_now,
            .color = !options->no_color,
            .background = options->background,
            .stdout_taken = options_take_stdout(options),
            .kiosk = options->kiosk,
            .max_cols = options->kiosk ? KIOSK_COLS : MOST_COLS,
            .max_rows = options->kiosk ? KIOSK_ROWS : MOST_ROWS,
        },
        &app->report.messages);
}

static void greet(Live *live) {
    const TerminalTraits traits = terminal_traits(live->terminal);
    if (live->app->options.glyphs != GLYPHS_ASCII && !traits.unicode) {
        ui_say(live->ui,
               "%s%sDrawn in ASCII: blocks and braille need a UTF-8 locale, such as LANG=C.UTF-8.",
               traits.notice ? traits.notice : "", traits.notice ? "\n" : "");
    } else if (traits.notice) {
        ui_say(live->ui, "%s", traits.notice);
    }
}

static void watch_until_the_end(Live *live, int first) {
    live->ui = app_create_ui(live->app, tour_length(live->app));
    live->opened = live->last_key = clock_now();
    live->schedule = schedule_start(live->app->options.max_fps, live->last_key);
    live_fit_terminal(live);
    live_begin_run(live, first);
    greet(live);
    while (!live->is_ending) {
        live_run_pass(live);
    }
    if (live->app->options.svg || live->app->options.clip) {
        live_draw(live, true);
    }
    /* To quit, the user has agreed to drop it. What only --keys built can be built again. */
    if (!live->has_quit && (live->has_had_keys || !sim_is_over(live->run.sim))) {
        live_rescue_work(live);
    }
    ui_destroy(live->ui);
}

/* No key of a kiosk reads a file, so all its own scenes are read, and checked, before it opens.
 * Reports and returns NULL. */
static Scene *load_first_scene(App *app, int first) {
    SceneOrigin *const origins = app->catalog.origins.items;
    Diagnostics *const messages = &app->report.messages;
    const int stocked = app->options.kiosk ? app->catalog.given_count : 0;
    for (int i = 0; i < stocked; i++) {
        origins[i].is_read_once = true;
    }
    Scene *const scene = app_load_scene(app, &origins[first], messages);
    for (int i = first + 1; i < stocked; i++) {
        scene_destroy(app_load_scene(app, &origins[i], messages));
    }
    if (messages->errors > 0) {
        scene_destroy(scene);
        return NULL;
    }
    return scene;
}

void live_main(App *app) {
    Live live = {.app = app};
    const int first = fill_catalog(app);
    Scene *const scene = load_first_scene(app, first);
    live.terminal = scene ? open_terminal(app) : NULL;
    if (!live.terminal) {
        report_bad_scene(&app->report, app->catalog.origins.items[first].name);
        scene_destroy(scene);
        return;
    }
    memory_on_failure(rescue, &live);
    live.run.has_failed = !run_prepare(&live.run, app, scene, true) ||
                          !figures_open(&live.figures, &app->options, scene, &app->report.messages);
    if (!live.run.has_failed) {
        watch_until_the_end(&live, first);
    }
    memory_on_failure(NULL, NULL);
    terminal_close(live.terminal);
    figures_close(&live.figures, live.canvas.cells ? &live.canvas : NULL,
                  live.last_pass - live.opened, &app->report);
    canvas_free(&live.canvas);
    text_free(&live.picture);
    text_free(&live.on_disk);
    run_close(&live.run);
}
