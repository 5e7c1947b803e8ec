#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "summary.h"
#include "ticklab/scene/write.h"

void report_raise(Report *report, Status status) {
    report->status = status > report->status ? status : report->status;
}

static void add_tap_point(Report *report, bool ok, const char *name, const char *what,
                          const char *skipped_because) {
    Text *const out = &report->out;
    if (!report->options->tap) {
        return;
    }
    text_format(out, "%s %zu - ", ok ? "ok" : "not ok", ++report->tap_points);
    /* A # would begin a directive, such as one that excuses a failure. */
    text_add_escaped(out, name, "#\\", '\\');
    text_add_escaped(out, what, "#\\", '\\');
    text_format(out, "%s%s\n", skipped_because ? " # SKIP " : "",
                skipped_because ? skipped_because : "");
}

void report_bad_scene(Report *report, const char *name) {
    report_raise(report, STATUS_BAD_INPUT);
    add_tap_point(report, false, name, " could not be run to its end", NULL);
}

void report_interruption(Report *report, const Sim *sim) {
    diagnostics_error(&report->messages, (Place){.file = sim->scene->file},
                      "interrupted at tick %" PRId64, sim->lanes[0].state.tick);
    report_bad_scene(report, sim->scene->file);
}

void report_comparison(Report *report, const char *name, bool agrees) {
    report->comparison = agrees ? "agrees" : "differs";
    report_raise(report, agrees ? STATUS_HELD : STATUS_FAILED);
    add_tap_point(report, agrees, name, " agrees with the run", NULL);
}

static void add_lane_name(Text *out, const Lane *lane) {
    if (lane->scene->lane_count > 1) {
        text_format(out, "lane \"%s\": ", lane->label);
    }
}

static void report_check_as_tap(Report *report, const Lane *lane, const CheckResult *result) {
    const bool ok = result->verdict == VERDICT_PASSED || result->verdict == VERDICT_SKIPPED;
    Text text = {0};
    text_format(&text, ":%" PRIu32 ": ", result->check->place.line);
    add_lane_name(&text, lane);
    scene_write_check(&text, lane->scene->names, result->check);
    add_tap_point(report, ok, result->check->place.file, text_string(&text),
                  result->verdict == VERDICT_SKIPPED ? "another physics revision" : NULL);
    if (!ok) {
        text_clear(&text);
        checks_explain(&text, lane, result);
        text_add(&report->out, "# ");
        text_add_printable(&report->out, text_string(&text));
        text_add(&report->out, "\n");
    }
    text_free(&text);
}

static void report_failure(Report *report, const Lane *lane, const CheckResult *result) {
    Text text = {0};
    add_lane_name(&text, lane);
    checks_explain(&text, lane, result);
    diagnostics_error(&report->messages, result->check->place, "%s", text_string(&text));
    text_free(&text);
}

/* Once one hash differs the later ones do too, so only the first is worth reading. */
static void report_checks(Report *report, const Lane *lane, const Checks *checks, bool judged) {
    size_t differing_hashes = 0;
    for (size_t i = 0; i < checks->trials.count; i++) {
        const CheckResult *const result = &checks->trials.items[i].result;
        const bool is_hash = result->check->probe.quantity == QUANTITY_HASH;
        if (report->options->tap) {
            report_check_as_tap(report, lane, result);
        }
        if (result->verdict == VERDICT_FAILED || (result->verdict == VERDICT_UNREACHED && judged)) {
            report_raise(report, STATUS_FAILED);
            if (!is_hash || differing_hashes++ == 0) {
                report_failure(report, lane, result);
            }
        }
    }
    if (differing_hashes > 1) {
        diagnostics_error(&report->messages, (Place){.file = lane->scene->file},
                          "%zu later hash checks failed too", differing_hashes - 1);
    }
}

static void report_halt(Report *report, const Lane *lane, const Checks *checks) {
    const WorldCondition condition = world_status(lane->state.world).condition;
    if (condition == WORLD_BLOWN_UP && !checks_expect_blow_up(checks)) {
        report_raise(report, STATUS_FAILED);
        add_tap_point(report, false, lane->scene->file, " blew up", NULL);
    } else if (condition != WORLD_SOUND && condition != WORLD_BLOWN_UP) {
        report_bad_scene(report, lane->scene->file);
    }
}

static void report_other_physics(Report *report, const Sim *sim, bool judged) {
    const Scene *const scene = sim->scene;
    if (!scene_is_of_other_physics(scene)) {
        return;
    }
    const bool fails = judged && !report->options->allow_physics_change;
    diagnostics_warning(&report->messages, (Place){.file = scene->file},
                        "it was made with physics %d and this is physics %d, so its hashes cannot "
                        "be compared and are skipped%s",
                        scene->physics, scene->settings.world.revision,
                        fails ? "; record it again, or give --allow-physics-change" : "");
    report_raise(report, fails ? STATUS_FAILED : STATUS_HELD);
}

static void report_summary(Report *report, const Lane *lane, CheckCounts checks) {
    const Options *const options = report->options;
    if (options->screen[0] > 0) {
        return;
    }
    if (options->json) {
        text_add(&report->out, options->tap ? "# " : "");
        summary_write_json(&report->out, lane, checks, report->comparison);
    } else if (options->headless && !options->tap) {
        summary_write_text(&report->out, lane, checks, report->comparison);
    }
}

void report_run(Report *report, const Sim *sim, bool judged) {
    const Options *const options = report->options;
    const size_t points_before = report->tap_points;
    text_add(&report->messages.text, text_string(&sim->reports.text));
    report_other_physics(report, sim, judged);
    for (int i = 0; i < sim->lane_count; i++) {
        const Checks *const checks = &sim->measures[i].checks;
        if (judged || sim->handling == HANDS_OFF) {
            report_checks(report, &sim->lanes[i], checks, judged);
            report_halt(report, &sim->lanes[i], checks);
        }
        report_summary(report, &sim->lanes[i], checks_tally(checks));
    }
    /* A lone scene is skipped by the plan instead, which is how `prove` comes to show it. */
    if (report->tap_points == points_before && (options->scenes.count > 1 || options->tour)) {
        add_tap_point(report, true, sim->scene->file, "", "no checks");
    }
}

void report_end(Report *report, bool was_interrupted) {
    if (report->options->tap && was_interrupted) {
        text_add(&report->out, "Bail out! interrupted by a signal\n");
    } else if (report->options->tap) {
        text_format(&report->out, "1..%zu%s\n", report->tap_points,
                    report->tap_points == 0 ? " # SKIP no checks" : "");
    }
}

void report_flush(Report *report) {
    FILE *const stream = options_take_stdout(report->options) ? stderr : stdout;
    fputs(text_string(&report->messages.text), stderr);
    diagnostics_free(&report->messages);
    const size_t length = report->out.length;
    if (length > 0 &&
        (fwrite(report->out.bytes, 1, length, stream) != length || fflush(stream) != 0)) {
        report_raise(report, STATUS_BAD_INPUT);
        if (errno != EPIPE) {
            fprintf(stderr, "ticklab: cannot write to standard output: %s\n", strerror(errno));
        }
    }
    text_free(&report->out);
}
