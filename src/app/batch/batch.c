/* Runs all scenes of a headless command line, in parallel. A scene runs as it is written, or at
 * every point of a sweep, or both. In a suite, each scene's report is cut down to one line. */
#include "internal.h"

#include <unistd.h>

#include "jobs.h"
#include "ticklab/base/pack.h"

#define HEADLESS_SCENE "bounce"

typedef struct {
    App *app;
    Update update; /* of the scenes that have ended; a worker starts with none in the app's */
    size_t counts[STATUS_BAD_INPUT + 1]; /* of the scenes that have ended with each status */
} Batch;

static bool updates_a_capture(const Options *options) {
    const NamedFile *const files = options->files.items;
    bool updates = false;
    for (size_t i = 0;
         options->checks.renews_hashes && options->compare && i < options->files.count; i++) {
        updates = updates || (files[i].use == USE_CAPTURE &&
                              file_is_same(options->compare, files[i].path, STDIN_FILENO));
    }
    return updates;
}

/* Adds the scene's `sweep` and `agree` lines to the options. That is safe, since this process runs
 * no other scene. Reports and returns false if the runs cannot be made. */
static bool adopt_sweep(App *app, Scene *scene) {
    Options *const options = &app->options;
    Diagnostics *const messages = &app->report.messages;
    if (options->agree || options->checks.ignores_own) {
        scene->sweep.agree_line = 0;
        scene->sweep.within = options->within;
    }
    options->agree = options->agree || scene->sweep.agree_line != 0;
    if (!sweep_add_scene_keys(&options->sweep, scene, options->settings.given, messages) ||
        !app_read_swept_captures(app)) {
        return false;
    }
    if (updates_a_capture(options)) {
        return diagnostics_error(messages, (Place){.file = options->compare},
                                 "it is both a capture and a golden trace, and --update would "
                                 "overwrite it; rename the capture");
    }
    if (options_lack_capture(options)) {
        return diagnostics_error(messages, NO_PLACE, NO_CAPTURE_MESSAGE);
    }
    if (options->agree && sweep_point_count(&options->sweep) < 2) {
        return diagnostics_error(
            messages, (Place){scene->file, .line = scene->sweep.agree_line}, "%s",
            scene->sweep.agree_line == 0 ? NO_POINTS_MESSAGE
            : scene->sweep.key_count == 0
                ? "agree compares the points of a sweep; add a line such as: sweep \"frames=30 "
                  "144\""
                : "agree needs two or more points, and the sweep has one once the options have "
                  "overridden it; --no-checks ignores this line");
    }
    /* The outputs were checked at the start, but not against the captures that this scene names. */
    return sweep_fits_scene(&options->sweep, scene, &options->presses, messages) &&
           (options->has_several_scenes || outputs_can_be_written(options, messages));
}

/* Logs, golden traces, recordings and hashes are of one run. A scene with a sweep of its own is
 * then run as it is written too. As under --sweep, --svg writes the charts and --screen only sizes
 * them. */
static void run_before_sweep(App *app, int listing) {
    Options *const options = &app->options;
    const char *const svg = options->svg;
    options->prints_screen = false;
    options->draws_screen = options->clip != NULL;
    if (!options->has_logs && !options->compare && !options->record && !options->clip &&
        !options->checks.renews_hashes) {
        return;
    }
    const ReportMark mark = report_begin_part(&app->report);
    Scene *const scene = batch_load_point(app, listing, &AS_WRITTEN);
    options->svg = NULL;
    if (scene) {
        headless_run(app, scene, listing, NULL);
    }
    options->svg = svg;
    report_end_case(&app->report, mark, app->catalog.origins.items[listing].name, "");
}

/* Says what a scene tests, as in "2 checks, golden trace". */
static void describe_tests(Text *out, const Options *options, const Scene *scene) {
    size_t checks = 0;
    for (size_t i = 0; i < scene->checks.count; i++) {
        checks += !options->checks.ignores_own || scene->checks.items[i].part > 0;
    }
    if (checks > 0) {
        text_format(out, ", %zu check%s", checks, checks == 1 ? "" : "s");
    }
    text_add(out, options->compare ? ", golden trace" : "");
    text_add(out, out->length == 0 && !options->agree ? ", no checks" : "");
    if (options->sweep.key_count > 0) {
        const size_t points = sweep_point_count(&options->sweep);
        text_format(out, ", %zu point%s%s", points, points == 1 ? "" : "s",
                    options->agree ? " compared" : "");
    }
}

/* Under --update, the points must pass with the hashes that the run before them has renewed. */
static SweepPoint run_sweep(App *app, int listing, const Scene *scene) {
    Options *const options = &app->options;
    Text *const bytes = &app->catalog.origins.items[listing].kept;
    const CheckPolicy policy = options->checks;
    if (app->update.scene.length > 0) {
        text_clear(bytes);
        text_add_bytes(bytes, app->update.scene.bytes, app->update.scene.length);
    }
    options->checks.renews_hashes = false;
    const SweepPoint failed = batch_sweep(app, listing, scene, scene->sweep.within);
    options->checks = policy;
    return failed;
}

/* Returns the point that --shrink should start from. */
static SweepPoint test_scene(App *app, int listing, Text *description) {
    const Options *const options = &app->options;
    Report *const report = &app->report;
    SceneOrigin *const origin = &app->catalog.origins.items[listing];
    const ReportMark mark = report_begin_part(report);
    Scene *const scene = app_load_scene(app, origin, &report->messages);
    if (!scene || !adopt_sweep(app, scene)) {
        report_bad_scene(report, origin->name);
        report_end_case(report, mark, origin->name, "");
        scene_destroy(scene);
        return AS_WRITTEN;
    }
    describe_tests(description, options, scene);
    if (options->sweep.key_count == 0 && !options->table) {
        headless_run(app, scene, listing, NULL);
        report_end_case(report, mark, origin->name, "");
        return AS_WRITTEN;
    }
    report_end_part(report, mark);
    if (options->sweep.key_count > 0) {
        text_add(&report->out, listing > 0 && options->is_for_people ? "\n" : "");
        run_before_sweep(app, listing);
    }
    const SweepPoint failed = run_sweep(app, listing, scene);
    scene_destroy(scene);
    return failed;
}

static bool shows_lines(const Options *options) {
    return options->is_suite && options->is_for_people;
}

static void add_line(Text *out, Status status, const char *name, const char *description) {
    static const char *const words[] = {
        [STATUS_OK] = "ok", [STATUS_FAILED] = "FAIL", [STATUS_BAD_INPUT] = "ERROR"};
    text_format(out, "%-6s", words[status]);
    text_add_printable(out, name);
    text_format(out, *description ? " (%s)\n" : "\n", description + strspn(description, ", "));
}

/* Only a suite looks for a golden trace by itself. */
static void explain_golden(Text *messages, const char *path) {
    text_add_printable(messages, path);
    text_add(
        messages,
        file_holds(path, "", 0)
            ? ": this golden trace is empty; --update fills it\n"
            : ": this is the scene's golden trace; to run the scene alone, give it to --compare\n");
}

static void run_scene(void *context, size_t index, Text *result) {
    App *const app = ((const Batch *)context)->app;
    Options *const options = &app->options;
    Report *const report = &app->report;
    SceneOrigin *const origin = &app->catalog.origins.items[index];
    const bool was_held = report->is_held;
    const ReportMark mark = report_begin_part(report);
    Text description = {0};
    origin->is_read_once = true;
    options->compare = options->is_suite ? options->goldens.items[index] : options->compare;
    report->is_held = was_held || shows_lines(options);
    const SweepPoint point = test_scene(app, (int)index, &description);
    const Status status = report_end_part(report, mark);
    if (shows_lines(options)) {
        text_cut(&report->out, mark.out);
        text_cut(&report->messages.text,
                 status == STATUS_OK ? mark.messages : report->messages.text.length);
        add_line(&report->out, status, origin->name, text_string(&description));
        if (status != STATUS_OK && options->compare) {
            explain_golden(&report->messages.text, options->compare);
        }
    }
    report->is_held = was_held;
    if (options->shrink && status != STATUS_BAD_INPUT && signals_ending() == 0) {
        report_flush(report);
        batch_shrink(app, (int)index, &point);
    }
    pack_bytes(result, &status, sizeof status);
    update_pack(&app->update, result);
    text_free(&description);
}

static void take_scene(void *context, size_t index, const Text *result, const char *cause) {
    Batch *const batch = context;
    App *const app = batch->app;
    const char *const name = app->catalog.origins.items[index].name;
    Status status = STATUS_BAD_INPUT;
    if (result) {
        const char *packed = result->bytes;
        unpack_bytes(&packed, &status, sizeof status);
        update_unpack(&batch->update, &packed, &app->catalog.arena);
    } else {
        const ReportMark mark = report_begin_part(&app->report);
        report_death(&app->report, name, cause);
        report_end_case(&app->report, mark, name, "");
        if (shows_lines(&app->options)) {
            add_line(&app->report.out, status, name, "");
        }
    }
    batch->counts[status]++;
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

static void add_totals(Text *out, const Batch *batch, size_t count) {
    const size_t *const counts = batch->counts;
    text_format(out, "\n%zu of %zu scene%s passed", counts[STATUS_OK], count,
                count == 1 ? "" : "s");
    if (counts[STATUS_FAILED] > 0) {
        text_format(out, ", %zu failed", counts[STATUS_FAILED]);
    }
    if (counts[STATUS_BAD_INPUT] > 0) {
        text_format(out, ", %zu could not be run", counts[STATUS_BAD_INPUT]);
    }
    text_add(out, ".\n");
}

void batch_main(App *app) {
    fill_catalog(&app->catalog, &app->options);
    const size_t count = app->catalog.origins.count;
    Batch batch = {.app = app};
    jobs_run(&(Jobs){count, "scenes", &batch, run_scene, take_scene}, &app->report);
    app->update = batch.update;
    if (shows_lines(&app->options)) {
        add_totals(&app->report.out, &batch, count);
    }
}
