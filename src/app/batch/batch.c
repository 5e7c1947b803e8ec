/* Runs all scenes of a headless command line, in parallel. With --sweep, each scene runs at every
 * point of the sweep, and the results go into tables and charts. */
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/run.h"
#include "jobs.h"
#include "ticklab/term/terminal.h"

#define HEADLESS_SCENE "bounce"

/* A chart's title and labels take about CHART_LABEL_ROWS of the screen's rows. */
enum { CHART_LABEL_ROWS = 9, LEAST_CHART_ROWS = 9 };

/* One scene's sweep. --table without --sweep is a sweep with a single point. */
typedef struct {
    App *app;
    int listing;
    Scene *scene; /* as it is written, without the swept values */
    PointResult *points;
    StateLog *states; /* for --agree */
    size_t first_job; /* the index of the point that job 0 runs */
} SweepRun;

/* Adds the point to each message. It goes at the end, because editors look for a file's name at the
 * start. */
static void name_point(Text *messages, const SweepPoint *point) {
    Text named = {0};
    Text name = {0};
    sweep_write_point(&name, point);
    for (const char *line = text_string(messages); *line; line += strcspn(line, "\n") + 1) {
        text_add_bytes(&named, line, strcspn(line, "\n"));
        if (*line != ' ' && name.length > 0) {
            text_add(&named, " [");
            text_add_printable(&named, text_string(&name));
            text_add(&named, "]");
        }
        text_add(&named, "\n");
    }
    text_free(&name);
    text_free(messages);
    *messages = named;
}

/* Loads the scene with this point's values. Warnings are dropped, since they were shown when the
 * scene was first loaded. */
static Scene *load_point(const SweepRun *sweep_run, const SweepPoint *point) {
    App *const app = sweep_run->app;
    const SceneExtras usual = app->extras;
    Diagnostics diagnostics = {0};
    sweep_set_options(point, &app->extras, &app->options.arena);
    Scene *const scene =
        app_load_scene(app, &app->catalog.origins.items[sweep_run->listing], &diagnostics);
    app->extras = usual;
    if (scene) {
        sweep_set_variables(point, scene);
    } else {
        text_add(&app->report.messages.text, text_string(&diagnostics.text));
        report_bad_scene(&app->report, sweep_run->scene->file);
    }
    diagnostics_free(&diagnostics);
    return scene;
}

static bool run_at(const SweepRun *sweep_run, size_t index, const SweepPoint *point,
                   PointResult *outcome) {
    Scene *const scene = load_point(sweep_run, point);
    if (sweep_run->states) {
        state_log_begin(sweep_run->states, index == 0);
    }
    const bool has_ended = scene && headless_run(sweep_run->app, scene, sweep_run->listing,
                                                 sweep_run->states, outcome->lanes);
    for (int lane = 0; lane < MAX_LANES && sweep_run->states; lane++) {
        outcome->mismatches[lane] = state_log_mismatch(sweep_run->states, lane);
    }
    return has_ended;
}

static void run_point(void *context, size_t job, Text *result) {
    const SweepRun *const sweep_run = context;
    Report *const report = &sweep_run->app->report;
    const size_t index = sweep_run->first_job + job;
    const SweepPoint point = sweep_point(&report->options->sweep, index);
    const Status before = report->status;
    PointResult outcome = {.state = POINT_BROKEN};
    report->status = STATUS_OK;
    report->point = point.sweep->key_count > 0 ? &point : NULL;
    if (run_at(sweep_run, index, &point, &outcome)) {
        outcome.state = report->status == STATUS_OK ? POINT_PASSED : POINT_FAILED;
    } else if (signals_ending() != 0) {
        outcome.state = POINT_NOT_RUN;
    }
    name_point(&report->messages.text, &point);
    report->point = NULL;
    report_raise(report, before);
    text_add_bytes(result, (const char *)&outcome, sizeof outcome);
}

static void take_point(void *context, size_t job, const Text *result, const char *cause) {
    const SweepRun *const sweep_run = context;
    const size_t index = sweep_run->first_job + job;
    Report *const report = &sweep_run->app->report;
    PointResult *const outcome = &sweep_run->points[index];
    if (result) {
        memcpy(outcome, result->bytes, sizeof *outcome);
    } else {
        const SweepPoint point = sweep_point(&report->options->sweep, index);
        outcome->state = POINT_BROKEN;
        report->point = &point;
        report_death(report, sweep_run->scene->file, cause);
        name_point(&report->messages.text, &point);
        report->point = NULL;
    }
}

/* Without --within, only a hash of each state was kept. To name the value that differs, this runs
 * the two points again up to that moment, and discards their reports. */
static void find_differing_value(const SweepRun *sweep_run, const SweepResults *results, int lane) {
    const size_t pair[] = {0, sweep_first_mismatch(results, lane)};
    Mismatch *const mismatch = &sweep_run->points[pair[1]].mismatches[lane];
    if (!mismatch->is_found || *mismatch->what) {
        return;
    }
    Report *const report = &sweep_run->app->report;
    const Report kept = *report;
    PointResult again = {0};
    state_log_examine(sweep_run->states, lane, mismatch->position);
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        const SweepPoint point = sweep_point(results->sweep, pair[i]);
        *report = (Report){.options = kept.options, .point = &point};
        run_at(sweep_run, pair[i], &point, &again);
        text_free(&report->out);
        diagnostics_free(&report->messages);
    }
    *report = kept;
    if (again.mismatches[lane].is_found) {
        again.mismatches[lane].position = mismatch->position;
        again.mismatches[lane].tick = mismatch->tick;
        *mismatch = again.mismatches[lane];
    }
}

static void report_agreement(Report *report, const SweepResults *results, int lane) {
    const char *const file = results->scene->file;
    Text reason = {0};
    text_add(&reason, ": ");
    report_add_lane_name(&reason, results->scene, lane);
    const bool agrees = sweep_agrees(results, lane, report->options->within, &reason);
    report_tap_point(report, agrees, file, text_string(&reason), NULL);
    if (!agrees) {
        report_raise(report, STATUS_FAILED);
        diagnostics_error(&report->messages, (Place){.file = file}, "the points do not agree%s",
                          text_string(&reason));
    } else if (report->options->is_for_people) {
        text_add_printable(&report->out, file);
        text_add_printable(&report->out, text_string(&reason));
        text_add(&report->out, "\n");
    }
    text_free(&reason);
}

static int chart_cols(const Options *options) {
    struct winsize size;
    const bool is_narrow = options->screen[0] == 0 &&
                           ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
                           size.ws_col < USUAL_COLS;
    return is_narrow ? size.ws_col : options->cols;
}

static bool prints_color(const Options *options) {
    return !options->no_color && !terminal_color_is_unwanted() &&
           isatty(options->takes_stdout ? STDERR_FILENO : STDOUT_FILENO);
}

static void print_charts(Report *report, const Charts *charts) {
    const Options *const options = report->options;
    const int rows = (options->rows - CHART_LABEL_ROWS) / charts->count;
    for (const Chart *chart = charts->items; chart < charts->items + charts->count; chart++) {
        Canvas canvas;
        chart_draw(chart, options->glyphs, chart_cols(options),
                   rows > LEAST_CHART_ROWS ? rows : LEAST_CHART_ROWS, &canvas);
        text_add(&report->out, "\n");
        if (prints_color(options)) {
            export_ansi(&report->out, &canvas);
        } else {
            canvas_to_text(&canvas, &report->out);
        }
        canvas_free(&canvas);
    }
}

static void show_sweep(Report *report, const SweepResults *results) {
    const Options *const options = report->options;
    Charts charts = sweep_charts(results);
    if (options->is_for_people) {
        sweep_write_table(&report->out, results);
        print_charts(report, &charts);
        text_add(&report->out, options->agree ? "\n" : "");
    }
    if (options->svg) {
        Text svg = {0};
        export_charts(&svg, &charts, options->cols, options->rows,
                      figures_theme(options, results->scene));
        outputs_write_pending(report, options->svg, &svg);
    }
    arena_free(&charts.arena);
}

static bool any_has_summaries(const SweepResults *results) {
    bool any = false;
    for (size_t i = 0; i < sweep_point_count(results->sweep); i++) {
        any = any || point_has_summaries(&results->points[i]);
    }
    return any;
}

/* Writes the tables and charts, unless no point ran to its end, and then the result of --agree. */
static void report_sweep(const SweepRun *sweep_run) {
    Report *const report = &sweep_run->app->report;
    const Options *const options = report->options;
    const SweepResults results = {&options->sweep, sweep_run->scene, sweep_run->points};
    const bool has_results = any_has_summaries(&results);
    if (has_results && options->swept.count > 0) {
        show_sweep(report, &results);
    }
    if (has_results && options->table) {
        Text csv = {0};
        sweep_write_csv(&csv, &results);
        outputs_write_pending(report, options->table, &csv);
    }
    report_flush(report);
    for (int i = 0; options->agree && signals_ending() == 0 && i < sweep_run->scene->lane_count;
         i++) {
        find_differing_value(sweep_run, &results, i);
        report_agreement(report, &results, i);
    }
}

/* Under --agree the first point runs alone, since the others are compared with it. */
static void run_points(SweepRun *sweep_run, size_t count) {
    Report *const report = &sweep_run->app->report;
    const Options *const options = report->options;
    if (options->agree) {
        sweep_run->states = state_log_create(&options->sweep, sweep_run->scene, options->within);
        jobs_run(&(Jobs){1, "points", sweep_run, run_point, take_point}, report);
        sweep_run->first_job = 1;
    }
    if (signals_ending() == 0) {
        jobs_run(&(Jobs){count - sweep_run->first_job, "points", sweep_run, run_point, take_point},
                 report);
    }
}

/* Runs one scene at each point of the sweep, and reports on them together. */
static void sweep_scene(App *app, int listing) {
    const Options *const options = &app->options;
    Diagnostics *const messages = &app->report.messages;
    SceneOrigin *const origin = &app->catalog.origins.items[listing];
    const size_t count = sweep_point_count(&options->sweep);
    origin->is_read_once = true;
    SweepRun sweep_run = {app, listing, app_load_scene(app, origin, messages),
                          .points = memory_alloc(count, sizeof(PointResult))};
    if (sweep_run.scene &&
        sweep_fits_scene(&options->sweep, sweep_run.scene, &options->presses, messages) &&
        outputs_can_be_written(options, messages)) {
        run_points(&sweep_run, count);
        report_sweep(&sweep_run);
    } else {
        report_bad_scene(&app->report, origin->name);
    }
    state_log_destroy(sweep_run.states);
    scene_destroy(sweep_run.scene);
    text_free(&origin->kept);
    free(sweep_run.points);
}

/* Without a sweep, each scene is one job. */

static void run_scene(void *context, size_t index, Text *result) {
    App *const app = context;
    SceneOrigin *const origin = &app->catalog.origins.items[index];
    Scene *const scene = app_load_scene(app, origin, &app->report.messages);
    if (scene) {
        headless_run(app, scene, (int)index, NULL, NULL);
        *result = app->update.renewed;
        app->update.renewed = (Text){0};
    } else {
        report_bad_scene(&app->report, origin->name);
    }
}

static void take_scene(void *context, size_t index, const Text *result, const char *cause) {
    App *const app = context;
    const char *const name = app->catalog.origins.items[index].name;
    if (result) {
        update_take_scene(&app->update, name, result, &app->report);
    } else {
        report_death(&app->report, name, cause);
    }
}

static void fill_catalog(Catalog *catalog, const Options *options) {
    for (size_t i = 0; i < options->scenes.count; i++) {
        catalog_add_given(catalog, options->scenes.items[i]);
    }
    if (options->scenes.count == 0 && options->tour) {
        catalog_add_builtins(catalog);
    } else if (options->scenes.count == 0) {
        catalog_add_given(catalog, HEADLESS_SCENE);
        catalog->origins.items[0].is_builtin = true;
    }
    for (size_t i = 0; i < catalog->origins.count; i++) {
        catalog->origins.items[i].takes_options = true;
    }
}

void batch_main(App *app) {
    fill_catalog(&app->catalog, &app->options);
    const size_t count = app->catalog.origins.count;
    if (app->options.swept.count == 0 && !app->options.table) {
        jobs_run(&(Jobs){count, "scenes", app, run_scene, take_scene}, &app->report);
        return;
    }
    for (size_t i = 0; i < count && signals_ending() == 0; i++) {
        text_add(&app->report.out, i > 0 && app->options.is_for_people ? "\n" : "");
        sweep_scene(app, (int)i);
        report_flush(&app->report);
    }
}
