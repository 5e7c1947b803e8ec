/* What a viewer asks of the app: to save a file, or to open another scene or this one again. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "session.h"
#include "ticklab/sim/save.h"

static SceneOrigin *origin_of(const Live *live, int listing) {
    return &live->app->catalog.origins.items[listing];
}

/* Saving files. */

/* Writes the scene's text with the user's edits to its start. */
static bool write_start(const Live *live, const Replacement *file, Diagnostics *diagnostics) {
    Text bytes = {0};
    const bool has_extras = origin_of(live, live->listing)->takes_options;
    const SaveOutcome outcome = editor_write_text(live->run.sim->construction.editor,
                                                  has_extras ? &live->app->extras : NULL, &bytes);
    fwrite(text_string(&bytes), 1, bytes.length, file->stream);
    text_free(&bytes);
    if (outcome == SAVED_RESHUFFLED) {
        text_add(&diagnostics->text,
                 ". Its scattered bodies get new random places when it is opened");
    }
    return outcome != SAVED_NOTHING ||
           diagnostics_error(diagnostics, (Place){.file = file->path},
                             "these edits cannot be made in the scene's text; Esc, and then K "
                             "saves them as a recording");
}

/* Writes a recording or a saved moment. If the run is too long for one file, only its beginning is
 * written, which is refused if that would replace an existing file. */
static bool write_run(const Live *live, RequestKind kind, const Replacement *file,
                      Diagnostics *diagnostics) {
    const bool is_whole =
        kind == REQUEST_SAVE_MOMENT
            ? sim_write_moment(
                  file->stream, live->run.sim,
                  view_camera(viewer_view(live->viewer), &live->run.sim->lanes[0])->zoom)
            : sim_write_recording(file->stream, live->run.sim);
    if (!is_whole && replacement_has_old_file(file)) {
        return diagnostics_error(diagnostics, (Place){.file = file->path},
                                 "the run is too long for one file");
    }
    if (!is_whole) {
        text_add(&diagnostics->text, ", but only its beginning: the run is too long for one file");
    }
    return true;
}

/* After a success, `diagnostics` may hold a remark to put after the words "Saved NAME". */
static bool write_file(const Live *live, RequestKind kind, const char *path,
                       Diagnostics *diagnostics) {
    Replacement file;
    if (!outputs_allow_saving(path, &live->app->options, kind != REQUEST_SAVE_PICTURE,
                              diagnostics) ||
        !replacement_begin(&file, path, WRITE_WHOLE, diagnostics)) {
        return false;
    }
    bool good = true;
    if (kind == REQUEST_SAVE_START) {
        good = write_start(live, &file, diagnostics);
    } else if (kind == REQUEST_SAVE_PICTURE) {
        fputs(text_string(&live->picture), file.stream);
    } else {
        good = write_run(live, kind, &file, diagnostics);
    }
    if (!good) {
        replacement_discard(&file);
        return false;
    }
    return replacement_commit(&file, diagnostics);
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

static void relist(const Live *live) {
    const Catalog *const catalog = &live->app->catalog;
    viewer_relist(live->viewer, catalog->listings.items, (int)catalog->listings.count,
                  live->listing);
}

/* Makes a file that was just saved the open file, which is watched for changes. */
static void adopt_file(Live *live, const char *path) {
    Diagnostics unused = {0};
    Catalog *const catalog = &live->app->catalog;
    live->listing = catalog_add_saved(catalog, path, origin_of(live, live->listing)->takes_options);
    live->run.scene->file = origin_of(live, live->listing)->name;
    live->watch = watch_start(live->run.scene->file);
    text_clear(&live->on_disk);
    if (live->watch.path) {
        file_read(path, SCENE_MAX_BYTES, "a scene", &live->on_disk, &unused);
    }
    diagnostics_free(&unused);
    relist(live);
}

/* Why saving over the open file would lose something of it, or NULL if it would not. */
static const char *loss_in_open_file(const Live *live, RequestKind kind, const char *path) {
    if (!file_holds(path, text_string(&live->on_disk), live->on_disk.length)) {
        return "The file was changed elsewhere since it was opened, and that would be lost. Enter "
               "saves under this other name.";
    }
    if (kind == REQUEST_SAVE_START) {
        return live->has_later_run ? "The run that you saved in that file would be lost. Enter "
                                     "saves under this other name."
                                   : NULL;
    }
    return scene_is_recording(live->run.scene) ? NULL
                                               : "That is the scene's own file, whose text would "
                                                 "be lost. Enter saves under this other name.";
}

static void note_saved(Live *live, RequestKind kind) {
    if (kind != REQUEST_SAVE_PICTURE) {
        sim_note_saved(live->run.sim, kind != REQUEST_SAVE_MOMENT);
    }
}

static void save_as(Live *live, RequestKind kind, const char *path, bool is_open_file) {
    Diagnostics diagnostics = {0};
    if (write_file(live, kind, path, &diagnostics)) {
        note_saved(live, kind);
        viewer_say(live->viewer, "Saved %s%s", path, text_string(&diagnostics.text));
        if (kind == REQUEST_SAVE_START || is_open_file) {
            adopt_file(live, path);
            live->has_later_run = kind != REQUEST_SAVE_START;
        }
    } else {
        viewer_ask_for_another_path(live->viewer, text_string(&diagnostics.text), NULL);
    }
    diagnostics_free(&diagnostics);
}

static void save_or_ask(Live *live, const Request *request) {
    Text full = {0};
    add_typed_path(&full, request->path);
    const char *const path = text_string(&full);
    const bool exists = access(path, F_OK) == 0;
    const bool is_open_file = exists && request->kind != REQUEST_SAVE_PICTURE && live->watch.path &&
                              file_is_same(path, live->watch.path, STDIN_FILENO);
    const char *const loss = is_open_file ? loss_in_open_file(live, request->kind, path) : NULL;
    if (loss) {
        Text other = file_unused_path(path, "");
        viewer_ask_for_another_path(live->viewer, loss, text_string(&other));
        text_free(&other);
    } else if (exists && !request->may_overwrite &&
               !(is_open_file && request->kind == REQUEST_SAVE_START)) {
        viewer_ask_to_overwrite(live->viewer, request);
    } else {
        save_as(live, request->kind, path, is_open_file);
    }
    text_free(&full);
}

/* The open scene's path. If it is not from a file, this is a name in the current folder. */
static void add_scene_path(Text *out, const Live *live) {
    const SceneOrigin *const origin = origin_of(live, live->listing);
    const char *const name = origin->is_builtin || live->watch.path ? origin->name : "saved";
    text_format(out, "%s%s", name, live->watch.path ? "" : ".scene");
}

void live_rescue_work(Live *live) {
    if (live->app->options.kiosk || !viewer_has_unsaved_work(live->viewer)) {
        return;
    }
    Report *const report = &live->app->report;
    Diagnostics diagnostics = {0};
    Text scene = {0};
    add_scene_path(&scene, live);
    Text partial = file_unused_path(text_string(&scene), PARTIAL_SUFFIX);
    const char *const path = text_string(&partial);
    const RequestKind kind = viewer_prepare_to_save(live->viewer);
    if (write_file(live, kind, path, &diagnostics) ||
        (kind == REQUEST_SAVE_START &&
         write_file(live, REQUEST_SAVE_RECORDING, path, &diagnostics))) {
        note_saved(live, kind);
        diagnostics_error(&report->messages, NO_PLACE,
                          "what you built was not saved, and is now in %s", path);
    } else {
        text_add(&report->messages.text, text_string(&diagnostics.text));
        diagnostics_error(&report->messages, NO_PLACE, "what you built could not be kept");
    }
    text_free(&scene);
    text_free(&partial);
    diagnostics_free(&diagnostics);
}

/* Tells the user if live_rescue_work once left a file for the scene that was just opened. After a
 * lost connection, nobody saw the message that was printed then. */
static void mention_rescued_work(Live *live) {
    Text path = {0};
    add_scene_path(&path, live);
    text_add(&path, PARTIAL_SUFFIX);
    if (!live->app->options.kiosk && access(text_string(&path), F_OK) == 0) {
        viewer_say(live->viewer, "%s has unfinished work. Open it as a scene, or delete it.",
                   text_string(&path));
    }
    text_free(&path);
}

/* Opening scenes. */

static Watch watch_origin(const Live *live, int listing) {
    const SceneOrigin *const origin = origin_of(live, listing);
    const bool is_watched = !origin->is_builtin && !origin->is_read_once;
    return watch_start(is_watched ? origin->name : NULL);
}

void live_begin_run(Live *live, int listing) {
    const Scene *const scene = live->run.scene;
    live->listing = listing;
    live->watch = watch_origin(live, listing);
    run_start(&live->run);
    run_show(&live->run, live->viewer, listing);
    live->has_later_run = false;
    text_clear(&live->on_disk);
    text_add_bytes(&live->on_disk, scene->source.bytes, scene->source.length);
    live->epoch = live->last_pass = clock_now();
    live->is_behind = false;
    draw_timer_note_input(&live->screen.timer, live->epoch);
    if (scene_is_of_other_physics(scene)) {
        viewer_say(live->viewer,
                   "Made with physics %d, and this is %d: it may move differently now.",
                   scene->physics, PHYSICS_REVISION);
    }
    mention_rescued_work(live);
}

static bool writes_files(const Run *run) {
    const Options *const options = &run->app->options;
    return run->has_outputs && (options->record || options->has_logs);
}

/* Only the first scene is reported on. A tour would otherwise collect reports for days. */
static void replace_run(Live *live, Scene *scene, int listing) {
    const bool wrote_files = writes_files(&live->run);
    if (live->run.has_outputs) {
        run_close(&live->run);
        outputs_commit(&live->app->report, outputs_are_complete(&live->app->report));
    } else {
        run_discard(&live->run);
    }
    run_prepare(&live->run, live->app, scene, false);
    live_begin_run(live, listing);
    if (wrote_files) {
        viewer_say(live->viewer, "The logs and the recording ended with the scene before.");
    }
}

/* If the file has errors, this shows them and returns NULL, and the present scene keeps running. */
static Scene *load_or_say_why(Live *live, int listing) {
    Diagnostics diagnostics = {0};
    Scene *const scene = app_load_scene(live->app, origin_of(live, listing), &diagnostics);
    if (!scene) {
        viewer_say_until_cleared(live->viewer, text_string(&diagnostics.text));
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
    /* Nothing is reloaded while a question is open, since its answer is about the present scene. */
    if (viewer_is_asking(live->viewer) || !watch_has_changed(&live->watch, now)) {
        return;
    }
    if (viewer_has_unsaved_work(live->viewer)) {
        viewer_say(live->viewer,
                   "The file has changed. k saves what you built under another name, and l "
                   "opens the file again without it.");
    } else {
        const bool wrote_files = writes_files(&live->run);
        if (open_scene(live, live->listing) && !wrote_files) {
            sim_note_event(live->run.sim, EVERY_LANE, EVENT_NOTICE, "reloaded");
        }
        draw_timer_note_input(&live->screen.timer, now);
    }
}

/* Opens the scene again with two lanes. "yours" has the present settings. "right" has a correct
 * loop, with the same tick rate, timescale and machine. */
static void split_scene(Live *live) {
    const SettingSet shared =
        SETTING_BIT(SETTING_HZ) | SETTING_BIT(SETTING_TIMESCALE) | MACHINE_SETTINGS;
    Settings present = lane_settings(&live->run.sim->lanes[0]);
    Scene *const scene = load_or_say_why(live, live->listing);
    if (!scene) {
        return;
    }
    Pattern *const frames = &present.loop.frames; /* The old scene may own these items. */
    frames->items = arena_copy(&scene->arena, frames->items, frames->count, sizeof *frames->items);
    SettingChanges right = {LANE_SETTINGS, settings_default()};
    settings_apply(&right.values, &(SettingChanges){shared, present});
    scene_add_twin(scene);
    scene->lanes[0].label = "right";
    scene->lanes[0].changes = right;
    scene->lanes[1].label = "yours";
    scene->lanes[1].changes = (SettingChanges){LANE_SETTINGS, present};
    replace_run(live, scene, live->listing);
    viewer_view(live->viewer)->focus = 1;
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
    case REQUEST_LIST_FOLDER:
        catalog_add_folder(&live->app->catalog);
        relist(live);
        break;
    case REQUEST_SPLIT:
        split_scene(live);
        break;
    case REQUEST_SAVE_START:
    case REQUEST_SAVE_MOMENT:
    case REQUEST_SAVE_RECORDING:
    case REQUEST_SAVE_PICTURE:
        save_or_ask(live, &request);
        break;
    }
}
