/* --print-loop: prints the loop that the options, or a scene and the options, describe. */
#include "app/run.h"
#include "ticklab/sim/listings.h"

static bool has_one_loop(const SceneListings *listings, int count) {
    bool is_same = true;
    for (int i = 1; i < count; i++) {
        is_same = is_same && listing_differences(&listings->lanes[0], &listings->lanes[i]) == 0;
    }
    return is_same;
}

static bool print_loop_of(App *app, const Scene *scene) {
    Diagnostics *const messages = &app->report.messages;
    const int count = scene->lane_count;
    const int64_t number = app->options.of_lane;
    SceneListings listings;
    listings_as_written(&listings, scene);
    if (number > count) {
        return diagnostics_error(messages, NO_PLACE, "--of-lane: there %s only %d lane%s",
                                 count == 1 ? "is" : "are", count, count == 1 ? "" : "s");
    }
    if (number == 0 && !has_one_loop(&listings, count)) {
        return diagnostics_error(messages, NO_PLACE,
                                 "--print-loop prints one loop, and the %d lanes do not all have "
                                 "the same; choose a lane by its number, as in --of-lane %d",
                                 count, count);
    }
    Source parts;
    builtin_read("parts.py", &parts, messages);
    listing_write_program(&app->report.out, &listings.lanes[number > 0 ? number - 1 : 0],
                          listings.shown, parts.bytes);
    return true;
}

static Scene *load_scene(App *app) {
    static const char empty[] = "format 1\n";
    Diagnostics *const messages = &app->report.messages;
    if (app->options.scenes.count == 0) {
        return scene_parse(&(Source){"--lane", empty, sizeof empty - 1, NULL}, &app->extras,
                           messages);
    }
    catalog_add_given(&app->catalog, app->options.scenes.items[0]);
    return app_load_scene(app, &app->catalog.origins.items[0], messages);
}

void print_loop_main(App *app) {
    Scene *const scene = app_read_inputs(app) ? load_scene(app) : NULL;
    if (!scene || !print_loop_of(app, scene)) {
        report_raise(&app->report, STATUS_BAD_INPUT);
    }
    scene_destroy(scene);
}
