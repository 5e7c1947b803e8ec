/* --update: works out each scene's new hashes and the new --compare file, and writes them. */
#include "update.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "ticklab/base/pack.h"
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
    update->log.fingerprint = file_fingerprint(options->compare);
    good = good &&
           replacement_begin(&update->log.file, options->compare, WRITE_WHOLE, &report->messages);
    if (good) {
        ARRAY_PUSH(logs->files, (LogFile){update->log.file.stream, layout});
    } else {
        log_layout_free(&layout);
    }
    return good;
}

/* A saved log is shortened only if the run's length was stated. Otherwise a forgotten --ticks would
 * destroy the end of a good log. */
static bool may_shorten(const Sim *sim, const Diagnostics *difference, Report *report) {
    bool has_stated_length = true;
    for (int i = 0; i < sim->lane_count; i++) {
        has_stated_length &= sim->monitors[i].ending.is_stated && !sim->monitors[i].has_quit_early;
    }
    if (has_stated_length) {
        return true;
    }
    text_add(&report->messages.text, text_string(&difference->text));
    report_raise(report, STATUS_FAILED);
    return diagnostics_error(&report->messages, (Place){.file = report->options->compare},
                             "it is longer than the run; --update shortens it only to a length "
                             "that is stated, with --ticks, --seconds or a `run` line");
}

static void finish_log(Update *update, const Sim *sim, Comparison *comparison, Report *report) {
    Diagnostics difference = {0};
    const Agreement agreement =
        comparison ? comparison_finish(comparison, &difference) : (Agreement){0};
    if ((agreement.agrees && !update->is_log_wider) ||
        (agreement.is_longer && !may_shorten(sim, &difference, report))) {
        replacement_discard(&update->log.file);
    } else if (replacement_close(&update->log.file, &report->messages)) {
        text_add(&update->changes, text_string(&difference.text));
        text_add_printable(&update->changes, update->log.file.path);
        text_add(&update->changes, !comparison ? ": written, as a new trace\n"
                                   : agreement.agrees
                                       ? ": rewritten, with a column for each variable\n"
                                       : ": rewritten to match the run\n");
        ARRAY_PUSH(update->renewals, update->log);
        update->log = (Renewal){0};
    } else {
        report_raise(report, STATUS_BAD_INPUT);
    }
    diagnostics_free(&difference);
}

/* Sets hashes[i] to the hash that the run found for the scene's check i. Reports and returns false
 * if lanes that share a check found different ones. */
static bool gather_hashes(const Sim *sim, uint64_t *hashes, Diagnostics *diagnostics) {
    const Scene *const scene = sim->scene;
    bool good = true;
    for (size_t i = 0; i < scene->checks.count; i++) {
        hashes[i] = scene->checks.items[i].hash;
    }
    for (int lane = 0; lane < sim->lane_count; lane++) {
        const Measurements *const checks = &sim->monitors[lane].measurements;
        for (size_t i = 0; i < checks->check_count; i++) {
            const Measurement *const result = &checks->list.items[i];
            const Check *const check = result->check;
            uint64_t *const hash = &hashes[check - scene->checks.items];
            if (result->verdict != VERDICT_PASSED || !check_is_renewable(check)) {
                continue;
            }
            if (check->lane == EVERY_LANE && lane > 0 && *hash != result->hash) {
                good = diagnostics_error(
                    diagnostics, check->place,
                    "no single hash fits this check, since the lane \"%s\" differs from the one "
                    "before; give each lane its own line, with lane=",
                    scene->lanes[lane].label);
            }
            *hash = result->hash;
        }
    }
    return good;
}

static void report_changed(const char *path, Report *report) {
    diagnostics_error(
        &report->messages, (Place){.file = path},
        "--update cannot rewrite it: it has changed during the run, or is not a regular file");
    report_raise(report, STATUS_BAD_INPUT);
}

static void renew_scene(Update *update, const Scene *scene, const Text *bytes, const Text *changes,
                        Report *report) {
    Renewal renewal = {.fingerprint = file_fingerprint(scene->file)};
    const char *const path = arena_string(&update->paths, scene->file, strlen(scene->file));
    if (!file_holds(path, scene->source.bytes, scene->source.length)) {
        report_changed(path, report);
    } else if (replacement_write(&renewal.file, path, bytes, &report->messages)) {
        ARRAY_PUSH(update->renewals, renewal);
        text_add(&update->changes, text_string(changes));
        text_add_bytes(&update->scene, bytes->bytes, bytes->length);
    } else {
        report_raise(report, STATUS_BAD_INPUT);
    }
}

void update_after_run(Update *update, const Sim *sim, Comparison *comparison, Report *report) {
    const Scene *const scene = sim->scene;
    if (update->log.file.stream) {
        finish_log(update, sim, comparison, report);
    }
    uint64_t *const hashes = memory_alloc(scene->checks.count, sizeof *hashes);
    Text bytes = {0};
    Text changes = {0};
    if (!gather_hashes(sim, hashes, &report->messages)) {
        report_raise(report, STATUS_FAILED);
    } else if (scene_renew_hashes(scene, hashes, &bytes, &changes)) {
        renew_scene(update, scene, &bytes, &changes, report);
    }
    text_free(&bytes);
    text_free(&changes);
    free(hashes);
}

void update_pack(Update *update, Text *out) {
    pack_string(out, text_string(&update->changes));
    pack_bytes(out, &update->renewals.count, sizeof update->renewals.count);
    for (size_t i = 0; i < update->renewals.count; i++) {
        pack_bytes(out, &update->renewals.items[i].fingerprint, sizeof(uint64_t));
        replacement_pack(&update->renewals.items[i].file, out);
    }
    update_free(update);
}

void update_unpack(Update *update, const char **packed, Arena *arena) {
    size_t count = 0;
    text_add(&update->changes, unpack_string(packed));
    unpack_bytes(packed, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        Renewal renewal;
        unpack_bytes(packed, &renewal.fingerprint, sizeof renewal.fingerprint);
        renewal.file = replacement_unpack(packed, arena);
        ARRAY_PUSH(update->renewals, renewal);
    }
}

void update_finish(Update *update, Report *report) {
    if (!report->options->checks.renews_hashes) {
        update_free(update);
        return;
    }
    for (size_t i = 0; i < update->renewals.count; i++) {
        const Renewal *const renewal = &update->renewals.items[i];
        if (file_fingerprint(renewal->file.path) != renewal->fingerprint) {
            report_changed(renewal->file.path, report);
        }
    }
    const bool succeeded = report->status == STATUS_OK && outputs_are_complete(report);
    Text *const out =
        succeeded && report->options->is_for_people ? &report->out : &report->messages.text;
    text_add(out, !succeeded ? "ticklab: --update has changed nothing, since the run failed\n"
                  : update->renewals.count > 0 ? text_string(&update->changes)
                                               : "Nothing needed an update.\n");
    for (size_t i = 0; i < update->renewals.count && succeeded; i++) {
        outputs_add_pending(report, &update->renewals.items[i].file, false);
    }
    update_free(update);
}

void update_free(Update *update) {
    replacement_discard(&update->log.file);
    for (size_t i = 0; i < update->renewals.count; i++) {
        replacement_discard(&update->renewals.items[i].file);
    }
    free(update->renewals.items);
    arena_free(&update->paths);
    text_free(&update->scene);
    text_free(&update->changes);
    *update = (Update){0};
}
