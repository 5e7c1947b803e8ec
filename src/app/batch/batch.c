/* A headless run of all scenes that the command line names. */
#include "app/run.h"
#include "jobs.h"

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
        text_add(&app->report.out, i > 0 && options_are_for_people(&app->options) ? "\n" : "");
        sweep_scene(app, (int)i);
        report_flush(&app->report);
    }
}
