/* Runs one scene at every point of its sweep, and reports on the points together. */

/* For MAP_ANON. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library asks for this name */

#include <string.h>
#include <sys/mman.h>

#include "internal.h"
#include "jobs.h"
#include "ticklab/base/pack.h"

static const Sweep NO_SWEEP;
const SweepPoint AS_WRITTEN = {.sweep = &NO_SWEEP};

/* One scene's sweep. --table without --sweep is a sweep with a single point. */
typedef struct {
    App *app;
    int listing;
    const Scene *scene; /* as it is written, without the swept values */
    Tolerance within;   /* of the agreement */
    PointResult *points;
    StateLog *states;  /* for --agree */
    size_t first_job;  /* the index of the point that job 0 runs */
    size_t first_case; /* the report's test case for point 0 */
} SweepRun;

/* Ends a point's test case, and adds the point to each of its messages. That goes at the end,
 * because editors look for a file's name at the start. */
static Status end_point(const SweepRun *sweep_run, ReportMark mark, const SweepPoint *point) {
    Report *const report = &sweep_run->app->report;
    Text *const messages = &report->messages.text;
    Text named = {0};
    Text name = {0};
    sweep_write_point(&name, point);
    text_add_bytes(&named, text_string(messages), mark.messages);
    for (const char *line = text_string(messages) + mark.messages; *line;
         line += strcspn(line, "\n") + 1) {
        text_add_bytes(&named, line, strcspn(line, "\n"));
        if (*line != ' ' && name.length > 0) {
            text_add(&named, " [");
            text_add_printable(&named, text_string(&name));
            text_add(&named, "]");
        }
        text_add(&named, "\n");
    }
    text_free(messages);
    *messages = named;
    report->point = NULL;
    const Status status = report_end_case(report, mark, sweep_run->scene->file, text_string(&name));
    text_free(&name);
    return status;
}

/* Warnings are dropped, since they were shown when the scene was first loaded. */
Scene *batch_load_point(App *app, int listing, const SweepPoint *point) {
    SceneOrigin *const origin = &app->catalog.origins.items[listing];
    const SceneExtras usual = app->extras;
    Diagnostics diagnostics = {0};
    sweep_set_options(point, &app->extras, &app->options.arena);
    Scene *const scene = app_load_scene(app, origin, &diagnostics);
    app->extras = usual;
    if (scene) {
        sweep_set_variables(point, scene);
    } else {
        text_add(&app->report.messages.text, text_string(&diagnostics.text));
        report_bad_scene(&app->report, origin->name);
    }
    diagnostics_free(&diagnostics);
    return scene;
}

/* The run of one point. */
typedef struct {
    const SweepRun *sweep_run;
    PointResult *outcome;
} PointRun;

static bool follow_point(void *context, const Sim *sim, SimNews news) {
    (void)sim;
    StateLog *const states = ((const PointRun *)context)->sweep_run->states;
    return !states || news.kind != LANE_TICKED || state_log_sample(states, news.lane);
}

static bool finish_point(void *context, const Sim *sim) {
    const PointRun *const run = context;
    StateLog *const states = run->sweep_run->states;
    for (int i = 0; i < sim->lane_count; i++) {
        run->outcome->lanes[i] = sim_summary(sim, i);
    }
    return !states || state_log_end(states, sim, &run->sweep_run->app->report.messages);
}

static bool run_at(const SweepRun *sweep_run, size_t index, const SweepPoint *point,
                   PointResult *outcome) {
    Scene *const scene = batch_load_point(sweep_run->app, sweep_run->listing, point);
    if (sweep_run->states) {
        state_log_begin(sweep_run->states, index == 0);
    }
    const RunWatcher watcher = {&(PointRun){sweep_run, outcome}, follow_point, finish_point};
    const bool has_ended =
        scene && headless_run(sweep_run->app, scene, sweep_run->listing, &watcher);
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
    const ReportMark mark = report_begin_part(report);
    PointResult outcome = {0};
    report->point = point.sweep->key_count > 0 ? &point : NULL;
    const bool has_ended = run_at(sweep_run, index, &point, &outcome);
    const bool has_passed = end_point(sweep_run, mark, &point) == STATUS_OK;
    outcome.state = has_ended               ? (has_passed ? POINT_PASSED : POINT_FAILED)
                    : signals_ending() != 0 ? POINT_NOT_RUN
                                            : POINT_BROKEN;
    pack_bytes(result, &outcome, sizeof outcome);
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
        const ReportMark mark = report_begin_part(report);
        outcome->state = POINT_BROKEN;
        report->point = &point;
        report_death(report, sweep_run->scene->file, cause);
        end_point(sweep_run, mark, &point);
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
        report_free(report);
    }
    *report = kept;
    if (again.mismatches[lane].is_found) {
        again.mismatches[lane].position = mismatch->position;
        again.mismatches[lane].tick = mismatch->tick;
        *mismatch = again.mismatches[lane];
    }
}

/* A disagreement fails the test case of the point that it names. */
static void report_agreement(const SweepRun *sweep_run, const SweepResults *results, int lane) {
    Report *const report = &sweep_run->app->report;
    const Scene *const scene = results->scene;
    Explanation why = {0};
    text_add(&why.reason, ": ");
    report_add_lane_name(&why.reason, scene, lane);
    const bool agrees = sweep_agrees(results, lane, sweep_run->within, &why);
    report_tap_point(report, agrees, scene->file, text_string(&why.reason), NULL);
    if (!agrees) {
        const size_t start = report->messages.text.length;
        report_raise(report, STATUS_FAILED);
        diagnostics_error(&report->messages, (Place){scene->file, .line = scene->sweep.agree_line},
                          "the points do not agree%s", text_string(&why.reason));
        if (sweep_run->first_case + why.point < report->cases.count) {
            TestCase *const test = &report->cases.items[sweep_run->first_case + why.point];
            test->status = test->status == STATUS_OK ? STATUS_FAILED : test->status;
            text_add(&test->details, text_string(&report->messages.text) + start);
        }
    } else if (report->options->is_for_people) {
        text_add_printable(&report->out, scene->file);
        text_add_printable(&report->out, text_string(&why.reason));
        text_add(&report->out, "\n");
    }
    text_free(&why.reason);
}

static void show_sweep(Report *report, const SweepResults *results) {
    const Options *const options = report->options;
    Charts charts = sweep_charts(results);
    if (options->is_for_people && !options->is_suite) {
        sweep_write_table(&report->out, results);
        charts_print(report, &charts);
        text_add(&report->out, options->agree ? "\n" : "");
    }
    if (options->svg) {
        charts_write_svg(report, &charts, scene_caption(results->scene));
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
    if (has_results && options->sweep.key_count > 0) {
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
        report_agreement(sweep_run, &results, i);
    }
}

/* Under --agree the first point runs alone, since the others are compared with it. */
static void run_points(SweepRun *sweep_run, size_t count) {
    Report *const report = &sweep_run->app->report;
    const Options *const options = report->options;
    if (options->agree) {
        sweep_run->states = state_log_create(&options->sweep, sweep_run->scene, sweep_run->within);
        jobs_run(&(Jobs){1, "points", sweep_run, run_point, take_point}, report);
        sweep_run->first_job = 1;
    }
    if (signals_ending() == 0) {
        jobs_run(&(Jobs){count - sweep_run->first_job, "points", sweep_run, run_point, take_point},
                 report);
    }
}

SweepPoint batch_sweep(App *app, int listing, const Scene *scene, Tolerance within) {
    const size_t count = sweep_point_count(&app->options.sweep);
    /* Each fork copies the page tables of private memory. If the results were kept there, every
     * point would take longer to start than the one before. */
    const size_t bytes = count * sizeof(PointResult);
    PointResult *const points =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (points == MAP_FAILED) {
        const ReportMark mark = report_begin_part(&app->report);
        report_death(&app->report, scene->file, "out of memory");
        report_end_case(&app->report, mark, scene->file, "");
        return AS_WRITTEN;
    }
    SweepRun sweep_run = {app,    listing, scene,
                          within, points,  .first_case = app->report.cases.count};
    run_points(&sweep_run, count);
    report_sweep(&sweep_run);
    size_t failed = 0;
    while (failed < count && sweep_run.points[failed].state != POINT_FAILED) {
        failed++;
    }
    state_log_destroy(sweep_run.states);
    munmap(points, bytes);
    return failed < count ? sweep_point(&app->options.sweep, failed) : AS_WRITTEN;
}
