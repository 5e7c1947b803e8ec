/* Runs on a simulated clock: time jumps from key to key, and then to the end. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "run.h"

#define PROGRESS_AFTER SECOND
#define PROGRESS_EVERY (250 * MILLISECOND)
#define LONGEST_RUN (END_OF_TIME / 2)

typedef struct {
    Run run;
    Ui *ui;
    bool has_quit;
    int restarts;           /* by the scene, since the last key */
    RealTime next_progress; /* END_OF_TIME where nobody would see it */
    int progress_width;
} Headless;

static void erase_progress(Headless *headless) {
    if (headless->progress_width > 0) {
        fprintf(stderr, "\r%*s\r", headless->progress_width, "");
        headless->progress_width = 0;
    }
}

static void show_progress(Headless *headless) {
    const Options *const options = &headless->run.app->options;
    const Lane *const lane = &headless->run.sim->lanes[0];
    const double by_ticks =
        options->ticks > 0 ? (double)lane->state.tick / (double)options->ticks : 0;
    const double by_time =
        options->seconds > 0 ? (double)lane->machine.last_end / (double)options->seconds : 0;
    erase_progress(headless);
    headless->progress_width = fprintf(stderr, "running: tick %" PRId64 ", %.1f s of game time",
                                       lane->state.tick, span_seconds(lane->state.time.elapsed));
    if (max_of(by_ticks, by_time) > 0) {
        headless->progress_width +=
            fprintf(stderr, ", %.0f%%", floor(100 * max_of(by_ticks, by_time)));
    }
    headless->next_progress = clock_now() + PROGRESS_EVERY;
}

static bool may_go_on(Headless *headless) {
    if (ui_has_request(headless->ui) && ui_take_request(headless->ui).kind == REQUEST_QUIT) {
        headless->has_quit = true;
    }
    return !headless->has_quit && signals_ending() == 0 && run_outputs_are_sound(&headless->run);
}

static SimNews advance(Headless *headless, RealTime until) {
    const SimNews news = ui_advance(headless->ui, until);
    ui_update(headless->ui, headless->run.sim->now);
    if (headless->next_progress != END_OF_TIME && clock_now() >= headless->next_progress) {
        show_progress(headless);
    }
    return news;
}

/* Returns false if the run ends before the last of them. */
static bool press_keys(Headless *headless) {
    Run *const run = &headless->run;
    for (const TimedPress *press = NULL; (press = run_due_press(run, END_OF_TIME));) {
        if (!may_go_on(headless) || sim_is_over(run->sim)) {
            return false;
        }
        /* The frame that ends at this very time is the one that samples the key. */
        if (advance(headless, press->time - 1).kind == LANE_WAITS && !sim_is_over(run->sim)) {
            ui_act(headless->ui, press->action, press->time);
            run->next_press++;
        }
    }
    return true;
}

/* Once no key is left: why the run cannot reach its end, or NULL while it still may. */
static const char *reason_for_no_end(Headless *headless, SimNews news) {
    const Sim *const sim = headless->run.sim;
    if (sim->options.stop_time != NO_LIMIT || news.kind == LANE_TICKED ||
        news.kind == LANE_BLOCKED) {
        return NULL;
    }
    if (news.kind == LANE_WAITS) {
        return sim_is_over(sim) ? NULL : "it would take over 70 years of real time";
    }
    if (news.kind == LANE_CUED) {
        const Command *const command = &news.cue->command;
        headless->restarts += command->kind == COMMAND_PRESS && command->action == ACTION_RESTART;
        return headless->restarts > 1 ? "the scene restarts itself before the end" : NULL;
    }
    const bool ends_by_real_time =
        sim->options.stop_tick == NO_LIMIT &&
        agenda_awaits_real_time(&sim->measures[news.lane->index].checks.agenda);
    const bool is_stuck = news.lane->phase == LANE_RUNNING && sim_is_still(sim) &&
                          !ends_by_real_time && !sim_has_done_enough(sim, news.lane);
    return is_stuck ? "it is paused and nothing resumes it" : NULL;
}

static void run_to_the_end(Headless *headless) {
    Sim *const sim = headless->run.sim;
    int64_t tick = 0;
    for (bool goes_on = press_keys(headless); goes_on && may_go_on(headless);) {
        const SimNews news = advance(headless, LONGEST_RUN);
        const char *const reason = reason_for_no_end(headless, news);
        tick = news.kind == LANE_DREW ? news.lane->state.tick : tick;
        if (reason) {
            diagnostics_error(&sim->reports, (Place){.file = sim->scene->file},
                              "the run would never end: at tick %" PRId64
                              " %s; give --seconds to end it by real time",
                              tick, reason);
            headless->run.has_failed = true;
        }
        goes_on = news.kind != LANE_WAITS;
    }
}

static void print_screen(Headless *headless) {
    const Sim *const sim = headless->run.sim;
    Canvas canvas = {0};
    ui_draw(headless->ui, &(Display){.clock = sim->now, .unicode = true}, &canvas);
    canvas_to_text(&canvas, &headless->run.app->report.out);
    canvas_free(&canvas);
}

static void rescue(void *context) {
    run_rescue(&((Headless *)context)->run);
}

static void run_scene(App *app, Scene *scene, int listing) {
    const Options *const options = &app->options;
    const bool has_screen = options->screen[0] > 0;
    const bool shares_terminal = options_take_stdout(options) && isatty(STDOUT_FILENO);
    Headless headless = {
        .ui = app_create_ui(app, 0),
        .next_progress =
            isatty(STDERR_FILENO) && !shares_terminal ? clock_now() + PROGRESS_AFTER : END_OF_TIME,
    };
    memory_on_failure(rescue, &headless);
    if (run_prepare(&headless.run, app, scene, true)) {
        signals_catch_endings();
        run_start(&headless.run);
        ui_resize(headless.ui, has_screen ? (int)options->screen[0] : USUAL_COLS,
                  has_screen ? (int)options->screen[1] : USUAL_ROWS);
        ui_attach(headless.ui, headless.run.sim, listing);
        run_to_the_end(&headless);
        erase_progress(&headless);
        if (has_screen && !headless.run.has_failed) {
            print_screen(&headless);
        }
    }
    memory_on_failure(NULL, NULL);
    run_close(&headless.run);
    ui_destroy(headless.ui);
}

void headless_main(App *app) {
    const Options *const options = &app->options;
    Catalog *const catalog = &app->catalog;
    for (size_t i = 0; i < options->scenes.count; i++) {
        catalog_add_given(catalog, options->scenes.items[i]);
    }
    if (options->scenes.count == 0 && options->tour) {
        catalog_add_builtins(catalog);
    } else if (options->scenes.count == 0) {
        catalog_add_given(catalog, HEADLESS_SCENE);
        catalog->origins.items[0].is_builtin = true;
    }
    for (size_t i = 0; i < catalog->origins.count && signals_ending() == 0; i++) {
        SceneOrigin *const origin = &catalog->origins.items[i];
        origin->takes_options = true;
        Scene *const scene = app_load_scene(app, origin, &app->report.messages);
        if (scene) {
            run_scene(app, scene, (int)i);
        } else {
            report_bad_scene(&app->report, origin->name);
        }
        report_flush(&app->report);
    }
}
