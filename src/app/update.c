#include "update.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ticklab/scene/edit.h"

bool update_begin_log(Update *update, Logs *logs, const Scene *scene, Report *report) {
    const Options *const options = report->options;
    LogLayout layout;
    bool good = true;
    if (logs->comparison) {
        good = comparison_layout(logs->comparison, &layout, &update->is_log_wider);
    } else {
        layout = log_layout(LOG_TRACE, scene, options->every);
    }
    good = good && replacement_begin(&update->log, options->compare, &report->messages);
    if (good) {
        ARRAY_PUSH(logs->files, (LogFile){update->log.stream, layout});
    } else {
        log_layout_free(&layout);
    }
    return good;
}

static void keep_log(Update *update, Comparison *comparison, Report *report) {
    Diagnostics difference = {0};
    const bool agrees = comparison && comparison_finish(comparison, &difference).agrees;
    if (agrees && !update->is_log_wider) {
        replacement_discard(&update->log);
    } else if (replacement_close(&update->log, &report->messages)) {
        text_add(&update->changes, text_string(&difference.text));
        text_add_printable(&update->changes, update->log.path);
        text_add(&update->changes, !comparison ? ": written, as a new trace\n"
                                   : agrees    ? ": rewritten, with a column for each variable\n"
                                               : ": rewritten to match the run\n");
        ARRAY_PUSH(update->files, update->log);
        update->log = (Replacement){0};
    } else {
        report_raise(report, STATUS_BAD_INPUT);
    }
    diagnostics_free(&difference);
}

/* Sets the hash that each check has found, by its place among the scene's. Reports and returns
 * false if lanes that share a check found different ones. */
static bool gather_hashes(const Sim *sim, uint64_t *hashes, Diagnostics *diagnostics) {
    const Scene *const scene = sim->scene;
    bool good = true;
    for (size_t i = 0; i < scene->checks.count; i++) {
        hashes[i] = scene->checks.items[i].hash;
    }
    for (int lane = 0; lane < sim->lane_count; lane++) {
        const Checks *const checks = &sim->measures[lane].checks;
        for (size_t i = 0; i < checks->trials.count; i++) {
            const CheckResult *const result = &checks->trials.items[i].result;
            const Check *const check = result->check;
            uint64_t *const hash = &hashes[check - scene->checks.items];
            if (result->verdict != VERDICT_PASSED || !check_is_renewable(check)) {
                continue;
            }
            if (check->lane == EVERY_LANE && lane > 0 && *hash != result->hash) {
                good =
                    diagnostics_error(diagnostics, check->place,
                                      "no one hash fits here, since the lane \"%s\" differs from "
                                      "the one before; give each lane a line, with lane=",
                                      scene->lanes[lane].label);
            }
            *hash = result->hash;
        }
    }
    return good;
}

static bool is_as_it_was_read(const Source *source, Diagnostics *diagnostics) {
    return file_holds(source->name, source->bytes, source->length) ||
           diagnostics_error(diagnostics, (Place){.file = source->name},
                             "--update cannot rewrite it: it has changed during the run, or is no "
                             "file; --print gives a built-in scene's text");
}

void update_after_run(Update *update, const Sim *sim, Comparison *comparison, Report *report) {
    const Scene *const scene = sim->scene;
    if (update->log.stream) {
        keep_log(update, comparison, report);
    }
    uint64_t *const hashes = memory_alloc(scene->checks.count, sizeof *hashes);
    Text bytes = {0};
    if (!gather_hashes(sim, hashes, &report->messages)) {
        report_raise(report, STATUS_FAILED);
    } else if (scene_renew_hashes(scene, hashes, &bytes, &update->renewed)) {
        text_add_bytes(&update->renewed, "", 1);
        text_add_bytes(&update->renewed, bytes.bytes, bytes.length);
        report_raise(report, is_as_it_was_read(&scene->source, &report->messages)
                                 ? STATUS_HELD
                                 : STATUS_BAD_INPUT);
    }
    text_free(&bytes);
    free(hashes);
}

void update_take_scene(Update *update, const char *path, const Text *renewed, Report *report) {
    if (renewed->length == 0 || report->status != STATUS_HELD) {
        return;
    }
    const size_t described = strlen(renewed->bytes) + 1;
    const Text bytes = {renewed->bytes + described, renewed->length - described, 0};
    Replacement file;
    if (replacement_write(&file, path, &bytes, &report->messages)) {
        ARRAY_PUSH(update->files, file);
        text_add(&update->changes, renewed->bytes);
    } else {
        report_raise(report, STATUS_BAD_INPUT);
    }
}

void update_finish(Update *update, Report *report) {
    if (!report->options->checks.renews_hashes) {
        return;
    }
    const bool has_held = report->status == STATUS_HELD && outputs_are_whole(report);
    Text *const out =
        has_held && options_are_for_people(report->options) ? &report->out : &report->messages.text;
    text_add(out, !has_held ? "ticklab: --update has changed nothing, since the run failed\n"
                  : update->files.count > 0 ? text_string(&update->changes)
                                            : "Nothing needed an update.\n");
    for (size_t i = 0; i < update->files.count && has_held; i++) {
        outputs_hold(report, &update->files.items[i], false);
    }
    update_free(update);
}

void update_free(Update *update) {
    replacement_discard(&update->log);
    for (size_t i = 0; i < update->files.count; i++) {
        replacement_discard(&update->files.items[i]);
    }
    free(update->files.items);
    text_free(&update->renewed);
    text_free(&update->changes);
    *update = (Update){0};
}
