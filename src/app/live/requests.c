/* What a live run asks of files: another scene, or this one again. */

#include "session.h"

static Watch watch_origin(const Live *live, int listing) {
    const SceneOrigin *const origin = live_origin(live, listing);
    const bool is_watched = !origin->is_builtin && !origin->is_read_once;
    return watch_start(is_watched ? origin->name : NULL);
}

void live_begin_run(Live *live, int listing) {
    const Scene *const scene = live->run.scene;
    live->listing = listing;
    live->watch = watch_origin(live, listing);
    run_start(&live->run);
    run_show(&live->run, live->ui, listing);
    live->has_later_run = false;
    text_clear(&live->on_disk);
    text_add_bytes(&live->on_disk, scene->source.bytes, scene->source.length);
    live->epoch = live->last_pass = clock_now();
    live->is_behind = false;
    schedule_note_input(&live->schedule, live->epoch);
    if (scene_is_of_other_physics(scene)) {
        ui_say(live->ui, "Made with physics %d, and this is %d: it may move differently now.",
               scene->physics, PHYSICS_REVISION);
    }
    live_mention_rescued_work(live);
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
    Scene *const scene = app_load_scene(live->app, live_origin(live, listing), &diagnostics);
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
    /* A question may be about that very change, and its answer about the scene that is open. */
    if (ui_is_asking(live->ui) || !watch_has_changed(&live->watch, now)) {
        return;
    }
    if (ui_has_unsaved_work(live->ui)) {
        ui_say(live->ui, "The file has changed. k saves what you built under another name, and l "
                         "opens the file again without it.");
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

void live_serve(Live *live, Request request) {
    switch (request.kind) {
    case REQUEST_NONE:
        break;
    case REQUEST_QUIT:
        live->is_ending = live->has_quit = true;
        break;
    case REQUEST_OPEN:
        open_scene(live, request.listing);
        break;
    case REQUEST_SPLIT:
        split_scene(live);
        break;
    case REQUEST_SAVE_START:
    case REQUEST_SAVE_MOMENT:
    case REQUEST_SAVE_RECORDING:
    case REQUEST_SAVE_PICTURE:
        live_save(live, &request);
        break;
    }
}
