/* Sets up one scene's run from the options, and closes it: its files, its checks and its report. */
#include "run.h"

#include <inttypes.h>
#include <unistd.h>

#include "ticklab/sim/save.h"

#define LARGEST_CAPTURE ((size_t)512 << 20)
#define LARGEST_COMPARED ((size_t)2048 << 20)
#define HISTORY_BYTES ((size_t)256 << 20)
#define EDITOR_BYTES ((size_t)64 << 20)
#define KIOSK_EDITOR_BYTES ((size_t)1 << 20)
#define KIOSK_HISTORY_BYTES ((size_t)2 << 20)
enum {
    KIOSK_MAX_BODIES = 1500,
    KIOSK_MAX_CONTACTS = 30000,
    KIOSK_MAX_BACKLOG = 2000,
    KIOSK_MAX_RULE_WORK = 1000000
};

static bool read_capture(App *app, const char *path, Pattern *frames) {
    Options *const options = &app->options;
    Diagnostics *const messages = &app->report.messages;
    Text bytes = {0};
    bool good = file_read(path, LARGEST_CAPTURE, "a capture", &bytes, messages);
    const Source source = file_source(path, &bytes);
    good = good &&
           capture_parse(&source, &options->capture_options, &options->arena, frames, messages);
    text_free(&bytes);
    return good;
}

/* A capture that a scene names is looked for in the scene's folder. There, "-" is a file's name and
 * not standard input. */
static const char *capture_path(const SweptKey *key, const char *name, Arena *arena) {
    const char *const scene = *name == '/' ? NULL : key->place.file;
    const char *const slash = scene ? strrchr(scene, '/') : NULL;
    Text path = {0};
    text_format(&path, "%.*s%s%s", slash ? (int)(slash + 1 - scene) : 0, slash ? scene : "",
                scene && file_is_dash(name) ? "./" : "", name);
    return text_keep(arena, &path);
}

bool app_read_swept_captures(App *app) {
    Options *const options = &app->options;
    bool good = true;
    for (const SweptKey *key = options->sweep.keys;
         key < options->sweep.keys + options->sweep.key_count; key++) {
        for (size_t i = 0; key->captures && i < key->values.count && good; i++) {
            if (*key->values.items[i] != '@' || key->captures[i].count > 0) {
                continue;
            }
            const char *const path = capture_path(key, key->values.items[i] + 1, &options->arena);
            ARRAY_PUSH(options->files, (NamedFile){path, USE_CAPTURE, "a capture"});
            good = options->kiosk && key->place.file
                       ? diagnostics_error(&app->report.messages, key->place,
                                           "under --kiosk, a scene cannot read a capture")
                       : read_capture(app, path, &key->captures[i]);
        }
    }
    return good;
}

static bool read_expect_file(App *app, const char *path) {
    Text bytes = {0};
    const bool good =
        file_read(path, SCENE_MAX_BYTES, "a file of checks", &bytes, &app->report.messages);
    Source source = file_source(path, &bytes);
    source.bytes = arena_string(&app->options.arena, source.bytes, good ? source.length : 0);
    ARRAY_PUSH(app->expect_sources, source);
    text_free(&bytes);
    return good;
}

bool app_read_inputs(App *app) {
    Options *const options = &app->options;
    bool good = (!options->capture ||
                 read_capture(app, options->capture, &options->settings.values.loop.frames)) &&
                app_read_swept_captures(app);
    options->settings.given = options_given_settings(options);
    for (size_t i = 0; i < options->expect_files.count; i++) {
        good = read_expect_file(app, options->expect_files.items[i]) && good;
    }
    app->extras = (SceneExtras){
        .options = options->settings,
        .lane_count = (int)options->lanes.count,
        .has_guest = options->loop != NULL,
        .expect_files = app->expect_sources.items,
        .expect_file_count = app->expect_sources.count,
        .max_bodies = options->kiosk ? KIOSK_MAX_BODIES : 0,
    };
    for (size_t i = 0; i < options->lanes.count; i++) {
        app->extras.lanes[i] = options->lanes.items[i];
    }
    return good;
}

Scene *app_load_scene(App *app, SceneOrigin *origin, Diagnostics *diagnostics) {
    Text bytes = {0};
    Source source;
    Scene *const scene =
        origin_read(origin, &bytes, &source, diagnostics)
            ? scene_parse(&source, origin->takes_options ? &app->extras : NULL, diagnostics)
            : NULL;
    if (scene && (!app->options.headless || app->options.checks.renews_hashes)) {
        scene_keep_source(scene, &source);
    }
    text_free(&bytes);
    return scene;
}

Viewer *app_create_viewer(const App *app, int tour_count) {
    return viewer_create(&(ViewerOptions){
        .listings = app->catalog.listings.items,
        .listing_count = (int)app->catalog.listings.count,
        .tour_count = tour_count,
        .opening =
            app->catalog.given_count == 0 ? catalog_find_builtin(&app->catalog, OPENING_SCENE) : -1,
        .sandbox = catalog_find_builtin(&app->catalog, SANDBOX_SCENE),
        .glyphs = app->options.glyphs,
        .kiosk = app->options.kiosk,
        .lists_folder = !app->options.kiosk && !app->options.headless,
        .role = app->options.host ? ROLE_HOST : ROLE_ALONE,
    });
}

static bool open_comparison(Run *run) {
    const Options *const options = &run->app->options;
    Diagnostics *const messages = &run->app->report.messages;
    if (input_open(&run->compared, options->compare, LARGEST_COMPARED, "a pipe to --compare",
                   messages)) {
        const CompareOptions compare_options = {options->within, options->every};
        logs_add_comparison(&run->logs, comparison_open(&run->compared.source, run->scene,
                                                        compare_options, messages));
    }
    return run->logs.comparison != NULL;
}

static bool open_logs(Run *run) {
    const Options *const options = &run->app->options;
    Diagnostics *const messages = &run->app->report.messages;
    bool good = true;
    for (LogKind kind = 0; kind < LOG_KIND_COUNT && good; kind++) {
        Replacement *const file = &run->log_files[kind];
        good = !options->logs[kind] ||
               replacement_begin(file, options->logs[kind], WRITE_STREAMED, messages);
        if (file->stream) {
            ARRAY_PUSH(run->logs.files,
                       (LogFile){file->stream, log_layout(kind, run->scene, options->every)});
        }
    }
    return good;
}

static bool open_outputs(Run *run) {
    App *const app = run->app;
    const Options *const options = &app->options;
    const bool is_updated = options->compare && options->checks.renews_hashes;
    const bool is_compared =
        options->compare && !(is_updated && (access(options->compare, F_OK) != 0 ||
                                             file_holds(options->compare, "", 0)));
    return (!is_compared || open_comparison(run)) && open_logs(run) &&
           (!is_updated || update_begin_log(&app->update, &run->logs, run->scene, &app->report));
}

bool run_prepare(Run *run, App *app, Scene *scene, bool is_asked_for) {
    *run = (Run){.app = app,
                 .scene = scene,
                 .is_asked_for = is_asked_for,
                 .has_outputs = is_asked_for && !app->report.point};
    run->has_failed = run->has_outputs && !open_outputs(run);
    return !run->has_failed;
}

static bool rewinds(Action action) {
    return action_is_jump(action) && action != ACTION_RESTART;
}

/* Snapshots for rewinding take time. A headless run needs them only if one of its keys rewinds. */
static bool needs_history(const Run *run) {
    const Options *const options = &run->app->options;
    bool needed = !options->headless;
    for (size_t i = 0; i < options->presses.count; i++) {
        needed = needed || rewinds(options->presses.items[i].action);
    }
    for (size_t i = 0; i < run->scene->cues.count; i++) {
        const Command *const command = &run->scene->cues.items[i].command;
        needed = needed || (command->kind == COMMAND_PRESS && rewinds(command->action));
    }
    return needed;
}

void run_start(Run *run) {
    const Options *const options = &run->app->options;
    const bool has_logs = run->has_outputs && (options->has_logs || options->compare);
    const size_t history_bytes = options->kiosk ? KIOSK_HISTORY_BYTES : HISTORY_BYTES;
    const LaneOptions lanes = {
        .has_real_clock = !options->headless,
        .recordable =
            (options->record && !run->app->report.point) || !(options->headless || options->kiosk),
        .start_paused = options->paused,
        .history_bytes = needs_history(run) ? history_bytes : 0,
        .max_contacts = options->kiosk ? KIOSK_MAX_CONTACTS : 0,
        .max_rule_work = options->kiosk ? KIOSK_MAX_RULE_WORK : 0,
    };
    const bool observed = !options->headless || (options->draws_screen && run->has_outputs);
    const TimedPresses *const keys = &options->presses;
    const SweepPoint *const point = run->app->report.point;
    const bool is_compared = options->agree && point;
    const RunRequest request = {options->ticks,
                                options->seconds,
                                keys->count > 0 ? keys->items[keys->count - 1].time : NO_LIMIT,
                                options->capture || (point && point->capture),
                                is_compared,
                                is_compared ? sweep_longest_capture(&options->sweep) : 0};
    const SimOptions sim_options = {
        .lanes = lanes,
        .observed = observed,
        .request = request,
        .max_backlog = options->kiosk ? KIOSK_MAX_BACKLOG : 0,
        .logs = has_logs ? &run->logs : NULL,
        .guest_command = options->loop,
        .checks = options->checks,
        .max_built = options->kiosk ? KIOSK_MAX_BODIES : MAX_BODIES,
        .editor_bytes = options->kiosk ? KIOSK_EDITOR_BYTES : EDITOR_BYTES,
    };
    run->sim = sim_create(run->scene, &sim_options);
    run->controller = controller_create(run->sim, 0);
}

/* Building mode pauses the sandbox. A run that must end by itself, and has no --keys or --seconds,
 * would then never end, so it is unpaused. */
void run_show(Run *run, Viewer *viewer, int listing) {
    const Options *const options = &run->app->options;
    const SceneOrigin *const origin = &run->app->catalog.origins.items[listing];
    viewer_attach(viewer, run->controller, listing);
    if (origin->is_builtin && text_same_word(origin->name, SANDBOX_SCENE)) {
        viewer_act(viewer, ACTION_BUILD, 0);
        if (options->has_end && options->presses.count == 0 && options->seconds == NO_LIMIT) {
            viewer_act(viewer, ACTION_PAUSE, 0);
        }
    }
}

const TimedPress *run_due_press(const Run *run, RealTime clock) {
    const TimedPresses *const presses = &run->app->options.presses;
    const bool is_due = run->next_press < presses->count &&
                        presses->items[run->next_press].time <= clock && !sim_is_resuming(run->sim);
    return is_due ? &presses->items[run->next_press] : NULL;
}

bool run_logs_are_ok(Run *run) {
    for (LogKind kind = 0; kind < LOG_KIND_COUNT && !run->has_failed; kind++) {
        const Replacement *const file = &run->log_files[kind];
        run->has_failed = file->stream && ferror(file->stream) &&
                          !file_report_unwritable(file->path, &run->app->report.messages);
    }
    return !run->has_failed;
}

static bool write_recording(const Run *run) {
    Report *const report = &run->app->report;
    const char *const path = report->options->record;
    Replacement file;
    if (!replacement_begin(&file, path, WRITE_WHOLE, &report->messages)) {
        return false;
    }
    const bool is_whole = sim_write_recording(file.stream, run->sim);
    return outputs_add_pending(report, &file, false) &&
           (is_whole || diagnostics_error(&report->messages, (Place){.file = path},
                                          "only the beginning of the run is recorded: the rest "
                                          "would exceed the limits of a scene file"));
}

bool run_was_cut_short(const Run *run) {
    bool is_short = run->sim->reports.errors > 0;
    for (int i = 0; i < run->sim->lane_count; i++) {
        is_short = is_short || lane_passed_a_limit(&run->sim->lanes[i]);
    }
    return is_short;
}

bool run_has_results(const Run *run) {
    const Sim *const sim = run->sim;
    bool has = sim && (sim->reports.errors == 0 || sim->lanes[0].state.tick > 0);
    for (int i = 0; has && i < sim->lane_count; i++) {
        has = !lane_passed_a_limit(&sim->lanes[i]) || sim->lanes[i].state.tick > 1;
    }
    return has;
}

/* Returns false if one of them could not be written. */
static bool complete_files(Run *run) {
    Report *const report = &run->app->report;
    bool good = true;
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        good = outputs_add_pending(report, &run->log_files[kind], run->has_failed) && good;
    }
    return (!run->has_outputs || !report->options->record || write_recording(run)) && good;
}

/* A key that still waits in every lane's inbox was pressed too late for any frame to sample it. */
static size_t first_unpressed_key(const Run *run) {
    const TimedPress *const presses = run->app->options.presses.items;
    RealTime last_sampled = NO_LIMIT;
    for (int i = 0; i < run->sim->lane_count; i++) {
        const Lane *const lane = &run->sim->lanes[i];
        const RealTime sampled = lane->inbox.count == 0   ? END_OF_TIME
                                 : lane->frame_number > 0 ? lane->machine.last_end
                                                          : NO_LIMIT;
        last_sampled = int64_max(last_sampled, sampled);
    }
    size_t first = run->next_press;
    while (first > 0 && presses[first - 1].time > last_sampled) {
        first--;
    }
    /* A hold may outlast the run. */
    while (first < run->app->options.presses.count && presses[first].stroke == STROKE_UP) {
        first++;
    }
    return first;
}

void run_finish(Run *run) {
    if (run->is_finished) {
        return;
    }
    const TimedPresses *const presses = &run->app->options.presses;
    const size_t first = first_unpressed_key(run);
    if (run->is_asked_for && first < presses->count) {
        const TimedPress *const press = &presses->items[first];
        sim_note_omission(
            run->sim, &run->sim->lanes[0], 0,
            "the key '%s' at %s s was never pressed: the run ended at %s s",
            action_info(press->action)->name, number_exact(real_seconds(press->time)).text,
            number_rounded(real_seconds(run->sim->lanes[0].machine.last_end), 3).text);
    }
    run->is_finished = true;
    sim_finish(run->sim);
}

static void conclude(Run *run) {
    const Options *const options = &run->app->options;
    Report *const report = &run->app->report;
    const bool had_failed = run->has_failed;
    run_finish(run);
    run->has_failed = (run_has_results(run) && !complete_files(run)) || had_failed;
    if (had_failed) {
        text_add(&report->messages.text,
                 run_was_cut_short(run) ? text_string(&run->sim->reports.text) : "");
    } else if (signals_ending() != 0 && options->headless) {
        diagnostics_error(&report->messages, (Place){.file = run->scene->file},
                          "interrupted at tick %" PRId64, run->sim->lanes[0].state.tick);
        report_bad_scene(report, run->scene->file);
    } else if (options->checks.renews_hashes) {
        report_run(report, run->sim, NULL, true);
        update_after_run(&run->app->update, run->sim, run->logs.comparison, report);
    } else {
        const bool is_scripted =
            options->headless || !options->is_for_people || options->expect_files.count > 0;
        report_run(report, run->sim, run->logs.comparison, is_scripted && run->is_asked_for);
    }
}

void run_close(Run *run) {
    if (run->sim) {
        conclude(run);
    }
    if (run->has_failed) {
        report_bad_scene(&run->app->report, run->scene->file);
    }
    run_discard(run);
}

void run_discard(Run *run) {
    if (run->sim) {
        free(run->controller);
        sim_destroy(run->sim);
    }
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        replacement_discard(&run->log_files[kind]);
    }
    comparison_destroy(run->logs.comparison);
    input_close(&run->compared);
    logs_free(&run->logs);
    scene_destroy(run->scene);
    *run = (Run){0};
}

void run_rescue(Run *run) {
    if (run->sim) {
        sim_abandon(run->sim);
        complete_files(run);
        outputs_commit(&run->app->report, false);
    }
    update_free(&run->app->update);
}
