/* Runs one scene without a terminal. The clock is simulated: it jumps to each key of --keys, and
 * then to the end. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "internal.h"
#include "jobs.h"

#define LONGEST_RUN (END_OF_TIME / 2)
#define LONGEST_FREEZE (600 * SECOND)
enum { MOST_EMPTY_FRAMES = 2000000 };

/* Consecutive frames that gave a lane's loop no time. */
typedef struct {
    int64_t count;
    RealTime since;
} EmptyFrames;

typedef struct {
    Run run;
    Viewer *viewer;
    const RunWatcher *watcher; /* may be NULL */
    bool has_quit;
    int restarts; /* how often the scene restarted itself after the last key */
    EmptyFrames empty_frames[MAX_LANES];
    Progress progress;
    Figures figures;
    Canvas canvas;
} Headless;

static void show_progress(Headless *headless) {
    const Options *const options = &headless->run.app->options;
    const Lane *const lane = &headless->run.sim->lanes[0];
    const double by_ticks =
        options->ticks > 0 ? (double)lane->state.tick / (double)options->ticks : 0;
    const double by_time =
        options->seconds > 0 ? (double)lane->machine.last_end / (double)options->seconds : 0;
    const double percent = floor(100 * max_of(by_ticks, by_time));
    const bool is_known = options->ticks > 0 || options->seconds > 0;
    progress_show(&headless->progress,
                  is_known ? "running: tick %" PRId64 ", %.1f s of game time, %.0f%%"
                           : "running: tick %" PRId64 ", %.1f s of game time",
                  lane->state.tick, span_seconds(lane->state.time.elapsed), percent);
}

static const Canvas *draw(Headless *headless, Depth depth) {
    viewer_draw(headless->viewer,
                &(Display){.clock = headless->run.sim->now, .unicode = true, .depth = depth},
                &headless->canvas);
    return &headless->canvas;
}

static const Canvas *draw_figure(Headless *headless) {
    return draw(headless, headless->run.app->options.no_color ? DEPTH_MONO : DEPTH_SHADES);
}

/* A scene that asks to open another scene ends here, as if it had quit. */
static bool may_go_on(Headless *headless) {
    headless->has_quit = headless->has_quit || viewer_has_request(headless->viewer);
    return !headless->has_quit && signals_ending() == 0 && run_logs_are_ok(&headless->run);
}

static void tell_watcher(Headless *headless, LaneNews kind, const Lane *lane) {
    const RunWatcher *const watcher = headless->watcher;
    if (watcher &&
        !watcher->follow(watcher->context, headless->run.sim, (SimNews){kind, lane, NULL})) {
        headless->has_quit = true;
    }
}

static void watch_tick(void *context, const Lane *lane) {
    tell_watcher(context, LANE_TICKED, lane);
}

/* Advances the sim by one call, but never past the time of the clip's next screen. Stopping for a
 * screen does not update the viewer, so that --clip cannot change the run. */
static SimNews advance(Headless *headless, RealTime until) {
    const RealTime due = figures_next_due(&headless->figures);
    SimNews news = sim_advance(headless->run.sim, int64_min(until, due));
    viewer_observe(headless->viewer, news);
    if (news.kind == LANE_DREW) {
        tell_watcher(headless, news.kind, news.lane);
    }
    if (news.kind == LANE_WAITS && due < until && !sim_is_over(headless->run.sim)) {
        headless->has_quit = !figures_add(&headless->figures, draw_figure(headless), due);
        news.kind = LANE_BLOCKED;
    } else {
        viewer_update(headless->viewer, headless->run.sim->now);
    }
    if (progress_is_due(&headless->progress)) {
        show_progress(headless);
    }
    return news;
}

/* Runs up to each key of --keys and presses it. Returns false if the run ends first. */
static bool press_keys(Headless *headless) {
    Run *const run = &headless->run;
    for (const TimedPress *press = NULL; (press = run_due_press(run, END_OF_TIME));) {
        if (!may_go_on(headless) || sim_is_over(run->sim)) {
            return false;
        }
        /* The frame that ends at this very time is the one that samples the key. */
        if (advance(headless, press->time - 1).kind == LANE_WAITS && !sim_is_over(run->sim)) {
            viewer_press(headless->viewer, press);
            run->next_press++;
        }
    }
    return true;
}

/* A loop that reads every frame as 0 runs no tick by itself, so the ticks that a recording has for
 * it were single steps. Presses that key again, or returns false past the recording's end. */
static bool repeat_single_step(Headless *headless, const Lane *lane) {
    const LaneDef *const def = lane_def(lane);
    const int64_t end = def->resume.is_given ? def->resume.tick : def->length.tick;
    if (!headless->run.sim->is_recording || lane->state.tick >= end) {
        return false;
    }
    controller_press(headless->run.controller, lane->index, ACTION_TICK, headless->run.sim->now);
    return true;
}

/* Frame rules still run in a freeze, so it could take hours to reach the limit on frames. A
 * recording is played through a freeze of any length. */
static bool is_freeze_too_long(const Sim *sim, const Lane *lane, const EmptyFrames *empty) {
    return empty->count > 0 && sim->now - empty->since > LONGEST_FREEZE && !sim->is_recording &&
           !schedule_awaits_real_time(&lane->cues);
}

static const char IS_PAUSED[] = "it is paused and nothing resumes it";

/* The sim has no frame left to run. */
static const char *reason_for_waiting(const Sim *sim) {
    return sim_is_over(sim)   ? NULL
           : sim_is_idle(sim) ? IS_PAUSED
                              : "it would take over 70 years of real time";
}

/* Called after the last key. Returns why the run can never end, or NULL while it still may. */
static const char *reason_for_no_end(Headless *headless, SimNews news) {
    const Sim *const sim = headless->run.sim;
    if (sim->options.request.stop_time != NO_LIMIT || news.kind == LANE_TICKED ||
        news.kind == LANE_BLOCKED) {
        return NULL;
    }
    if (news.kind == LANE_WAITS) {
        return reason_for_waiting(sim);
    }
    const Ending *const ending = &sim->monitors[news.lane->index].ending;
    if (news.kind == LANE_CUED) {
        headless->restarts +=
            ending->has_frames && command_presses(&news.cue->command, ACTION_RESTART);
        return headless->restarts > 1 ? "the scene restarts itself before the end" : NULL;
    }
    const bool ends_by_real_time = ending_awaits_frames(ending, news.lane);
    const bool is_frozen =
        news.lane->loop.def.timescale.num == 0 && news.lane->loop.frame.steps == 0;
    EmptyFrames *const empty = &headless->empty_frames[news.lane->index];
    if (empty->count > MOST_EMPTY_FRAMES ||
        (is_frozen && is_freeze_too_long(sim, news.lane, empty))) {
        const bool can_end =
            sim_has_done_enough(sim, news.lane) || repeat_single_step(headless, news.lane);
        return can_end     ? NULL
               : is_frozen ? "a rule has set timescale to 0, and none has set it back for 10 "
                             "minutes or 2,000,000 frames"
                           : "its loop reads every frame's length as 0";
    }
    const bool is_empty = !ends_by_real_time && !news.lane->loop.paused &&
                          (news.lane->loop.frame.delta == 0 || is_frozen);
    empty->since = empty->count == 0 ? sim->now : empty->since;
    empty->count = is_empty ? empty->count + 1 : 0;
    const bool is_stuck = news.lane->phase == LANE_RUNNING && sim_is_idle(sim) &&
                          !ends_by_real_time && !sim_has_done_enough(sim, news.lane);
    return is_stuck ? IS_PAUSED : NULL;
}

static void run_to_the_end(Headless *headless) {
    Sim *const sim = headless->run.sim;
    int64_t tick = 0;
    for (bool goes_on = press_keys(headless); goes_on && may_go_on(headless);) {
        const SimNews news = advance(headless, LONGEST_RUN);
        const char *const reason = reason_for_no_end(headless, news);
        const Lane *const lane = news.lane ? news.lane : &sim->lanes[sim->debugger.lane];
        tick = news.kind == LANE_DREW || news.kind == LANE_WAITS ? lane->state.tick : tick;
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

static void rescue(void *context) {
    Headless *const headless = context;
    figures_abandon(&headless->figures);
    run_rescue(&headless->run);
}

static void start(Headless *headless, int listing) {
    const Options *const options = &headless->run.app->options;
    signals_catch_endings();
    run_start(&headless->run);
    headless->run.sim->options.watch_tick = headless->watcher ? watch_tick : NULL;
    headless->run.sim->options.watch_context = headless;
    viewer_resize(headless->viewer, options->cols, options->rows);
    run_show(&headless->run, headless->viewer, listing);
    for (int i = 0; i < headless->run.sim->lane_count; i++) {
        tell_watcher(headless, LANE_TICKED, &headless->run.sim->lanes[i]);
    }
}

static void finish_pictures(Headless *headless) {
    Run *const run = &headless->run;
    Report *const report = &run->app->report;
    const bool is_drawn = run_has_results(run) && run->has_outputs && report->options->draws_screen;
    if (is_drawn && !run->has_failed && report->options->prints_screen) {
        canvas_to_text(draw(headless, DEPTH_MONO), &report->out);
    }
    figures_close(&headless->figures, is_drawn ? draw_figure(headless) : NULL,
                  is_drawn ? run->sim->now : 0, report);
    canvas_free(&headless->canvas);
}

static bool finish_watching(Run *run, const RunWatcher *watcher) {
    if (!watcher || run->has_failed || signals_ending() != 0 || run_was_cut_short(run)) {
        return false;
    }
    run_finish(run);
    run->has_failed = !watcher->finish(watcher->context, run->sim);
    return !run->has_failed;
}

bool headless_run(App *app, Scene *scene, int listing, const RunWatcher *watcher) {
    const bool shares_terminal = app->options.takes_stdout && isatty(STDOUT_FILENO);
    Headless headless = {.viewer = app_create_viewer(app, 0),
                         .watcher = watcher,
                         .progress = progress_start(!shares_terminal && !app->report.is_held)};
    Run *const run = &headless.run;
    memory_on_failure(rescue, &headless);
    run->has_failed = !run_prepare(run, app, scene, true) ||
                      (run->has_outputs && !figures_open(&headless.figures, &app->options, scene,
                                                         &app->report.messages));
    if (!run->has_failed) {
        start(&headless, listing);
        run_to_the_end(&headless);
        progress_erase(&headless.progress);
    }
    finish_pictures(&headless);
    const bool was_watched = finish_watching(run, watcher);
    memory_on_failure(NULL, NULL);
    run_close(run);
    viewer_destroy(headless.viewer);
    return was_watched;
}
