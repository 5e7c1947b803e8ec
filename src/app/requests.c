/* What a live run asks of files: another scene, this one again, saving. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "session.h"
#include "ticklab/sim/save.h"

static SceneOrigin *origin_at(const Live *live, int listing) {
    return &live->app->catalog.origins.items[listing];
}

static Watch watch_origin(const Live *live, int listing) {
    const SceneOrigin *const origin = origin_at(live, listing);
    const bool is_watched = !origin->is_builtin && !origin->is_read_once;
    return watch_start(is_watched ? origin->name : NULL);
}

void live_begin_run(Live *live, int listing) {
    const Scene *const scene = live->run.scene;
    live->listing = listing;
    live->watch = watch_origin(live, listing);
    run_start(&live->run);
    run_show(&live->run, live->ui, listing);
    live->is_own_file = false;
    live->epoch = live->last_pass = clock_now();
    live->is_behind = false;
    schedule_note_input(&live->schedule, live->epoch);
    if (scene_is_of_other_physics(scene)) {
        ui_say(live->ui, "Made with physics %d, and this is %d: it may move differently now.",
               scene->physics, PHYSICS_REVISION);
    }
}

static bool writes_files(const Run *run) {
    const Options *const options = &run->app->options;
    return run->has_outputs && (options->record || options_have_logs(options));
}

/* A scene that was only visited leaves no report, or a tour would gather them for days. */
static void replace_run(Live *live, Scene *scene, int listing) {
    const bool wrote_files = writes_files(&live->run);
    if (live->run.has_outputs) {
        run_close(&live->run);
        outputs_place(&live->app->report, outputs_are_whole(&live->app->report));
    } else {
        run_discard(&live->run);
    }
    run_prepare(&live->run, live->app, scene, false);
    live_begin_run(live, listing);
    if (wrote_files) {
        ui_say(live->ui, "The logs and the recording ended with the scene before.");
    }
}

/* A broken file leaves the running scene alone. */
static Scene *load_or_say_why(Live *live, int listing) {
    Diagnostics diagnostics = {0};
    Scene *const scene = app_load_scene(live->app, origin_at(live, listing), &diagnostics);
    if (!scene) {
        ui_say_until_mended(live->ui, text_string(&diagnostics.text));
    }
    diagnostics_free(&diagnostics);
    return scene;
}

static bool open_scene(Live *live, int listing) {
    const Watch before_reading = watch_origin(live, listing);
    Scene *const scene = load_or_say_why(live, listing);
    if (scene) {
        replace_run(live, scene, listing);
    }
    if (listing == live->listing) {
        live->watch = before_reading;
    }
    return scene != NULL;
}

void live_follow_file(Live *live, RealTime now) {
    if (!watch_has_changed(&live->watch, now)) {
        return;
    }
    if (ui_has_unsaved_work(live->ui)) {
        ui_say(live->ui,
               "The file has changed. It loads once you save (k) what you built, or drop it by "
               "opening the scene again (l).");
    } else {
        const bool wrote_files = writes_files(&live->run);
        if (open_scene(live, live->listing) && !wrote_files) {
            sim_note_event(live->run.sim, EVERY_LANE, EVENT_NOTICE, "reloaded");
        }
        schedule_note_input(&live->schedule, now);
    }
}

/* The first lane keeps the rate, the timescale and the machine, and drops what is wrong. */
static void split_scene(Live *live) {
    const SettingSet shared =
        SETTING_BIT(SETTING_HZ) | SETTING_BIT(SETTING_TIMESCALE) | MACHINE_SETTINGS;
    Settings present = lane_settings(&live->run.sim->lanes[0]);
    Scene *const scene = load_or_say_why(live, live->listing);
    if (!scene) {
        return;
    }
    Pattern *const frames = &present.loop.frames; /* They may be the old scene's. */
    frames->items = arena_copy(&scene->arena, frames->items, frames->count, sizeof *frames->items);
    SettingChanges right = {LANE_SETTINGS, settings_default()};
    settings_apply(&right.values, &(SettingChanges){shared, present});
    scene_add_twin(scene);
    scene->lanes[0].label = "right";
    scene->lanes[0].changes = right;
    scene->lanes[1].label = "yours";
    scene->lanes[1].changes = (SettingChanges){LANE_SETTINGS, present};
    replace_run(live, scene, live->listing);
    ui_view(live->ui)->focus = 1;
}

static bool write_file(Live *live, const Request *request, const char *path,
                       Diagnostics *diagnostics) {
    Replacement file;
    if (!outputs_allow_saving(path, &live->app->options, request->kind != REQUEST_SAVE_PICTURE,
                              diagnostics) ||
        !replacement_begin(&file, path, diagnostics)) {
        return false;
    }
    bool whole = true;
    if (request->kind == REQUEST_SAVE_WORLD) {
        const View *const view = ui_view(live->ui);
        sim_write_world(file.stream, &live->run.sim->lanes[sim_leader(view->focus)], view->zoom);
    } else if (request->kind == REQUEST_SAVE_START) {
        sim_write_start(file.stream, live->run.sim);
    } else if (request->kind == REQUEST_SAVE_PICTURE) {
        fputs(text_string(&live->picture), file.stream);
    } else {
        whole = sim_write_recording(file.stream, live->run.sim);
    }
    return replacement_commit(&file, diagnostics) &&
           (whole ||
            diagnostics_error(diagnostics, (Place){.file = path},
                              "holds only the beginning: the run is too long for one file"));
}

/* There is no shell here to expand a ~, and "-" would be the screen. */
static void add_typed_path(Text *out, const char *typed) {
    const char *const home = getenv("HOME");
    if (home && strncmp(typed, "~/", 2) == 0) {
        text_format(out, "%s%s", home, typed + 1);
    } else {
        text_format(out, "%s%s", file_is_dash(typed) ? "./" : "", typed);
    }
}

/* From now on it is the open file. */
static void adopt_file(Live *live, const char *path) {
    Catalog *const catalog = &live->app->catalog;
    live->listing = catalog_add_saved(catalog, path, origin_at(live, live->listing)->takes_options);
    live->watch = watch_origin(live, live->listing);
    live->is_own_file = true;
    live->run.scene->file = origin_at(live, live->listing)->name;
    ui_relist(live->ui, catalog->listings.items, (int)catalog->listings.count, live->listing);
}

static void save(Live *live, const Request *request) {
    Diagnostics diagnostics = {0};
    Text full = {0};
    add_typed_path(&full, request->path);
    const char *const path = text_string(&full);
    const bool is_open_file =
        live->watch.path && file_is_same(path, STDOUT_FILENO, live->watch.path, STDIN_FILENO);
    const bool may_overwrite = request->may_overwrite ||
                               (request->kind == REQUEST_SAVE_START && is_open_file &&
                                live->is_own_file && watch_start(path).known == live->watch.known);
    if (!may_overwrite && access(path, F_OK) == 0) {
        ui_ask_to_overwrite(live->ui, request);
    } else if (write_file(live, request, path, &diagnostics)) {
        ui_note_saved(live->ui, request->kind);
        ui_say(live->ui, "Saved %s", path);
        if (request->kind == REQUEST_SAVE_START) {
            adopt_file(live, path);
        } else if (is_open_file) {
            live->is_own_file = false;
            live->watch = watch_start(live->watch.path);
        }
    } else {
        ui_ask_for_another_path(live->ui, text_string(&diagnostics.text));
    }
    text_free(&full);
    diagnostics_free(&diagnostics);
}

void live_serve(Live *live, Request request) {
    switch (request.kind) {
    case REQUEST_NONE:
        break;
    case REQUEST_QUIT:
        live->is_ending = true;
        break;
    case REQUEST_OPEN:
        open_scene(live, request.listing);
        break;
    case REQUEST_SPLIT:
        split_scene(live);
        break;
    case REQUEST_SAVE_START:
    case REQUEST_SAVE_WORLD:
    case REQUEST_SAVE_RECORDING:
    case REQUEST_SAVE_PICTURE:
        save(live, &request);
        break;
    }
}
