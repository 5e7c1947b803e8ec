/* Turns the results of runs into summaries, JSON, TAP and error messages, and prints them. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "files.h"
#include "report.h"
#include "ticklab/base/pack.h"
#include "ticklab/scene/write.h"
#include "ticklab/text/json.h"

static const char *verdict_of(const Agreement *agreement) {
    return agreement->agrees ? "agrees" : "differs";
}

static void add_json_comparison(Text *out, const Agreement *agreement, int lane) {
    if (!agreement) {
        text_add(out, "\"comparison\":null,\"compared_rows\":null,\"compared_columns\":null,");
        return;
    }
    json_add_string(out, "comparison", verdict_of(agreement));
    text_format(out, "\"compared_rows\":%zu,\"compared_columns\":[", agreement->rows[lane]);
    for (int i = 0; i < agreement->column_count; i++) {
        text_add(out, i > 0 ? "," : "");
        json_add_quoted(out, agreement->columns[i]);
    }
    text_add(out, "],");
}

static void add_json_readouts(Text *out, const Scene *scene, const Summary *summary) {
    text_add(out, "\"readouts\":{");
    for (int i = 0; i < scene->readout_count; i++) {
        const double value = summary->readouts[i];
        text_add(out, i > 0 ? "," : "");
        json_add_quoted(out, scene->readouts[i].key);
        text_add(out, ":");
        if (isfinite(value) && readout_is_hash(&scene->readouts[i])) {
            json_add_quoted(out, summary->readout_texts[i].text);
        } else {
            text_add(out, isfinite(value) ? number_exact(value).text : "null");
        }
    }
    text_add(out, "},");
}

static void add_json_point(Text *out, const SweepPoint *point) {
    text_add(out, "\"sweep\":{");
    for (int i = 0; i < point->sweep->key_count; i++) {
        json_add_string(out, point->sweep->keys[i].name, point->values[i]);
    }
    json_end_object(out);
    text_add(out, ",");
}

static void add_json_numbers(Text *out, const Summary *summary, SummaryNumber from,
                             SummaryNumber past) {
    for (SummaryNumber number = from; number < past; number++) {
        json_add_number(out, summary_number_name(number), summary->numbers[number]);
    }
}

/* `agreement` is NULL without a comparison, and `point` without a sweep. */
static void summary_write_json(Text *out, const Sim *sim, int lane, const Agreement *agreement,
                               const SweepPoint *point) {
    const Summary summary = sim_summary(sim, lane);
    text_add(out, "{");
    json_add_string(out, "scene", sim->scene->file);
    json_add_string(out, "lane", sim->lanes[lane].label);
    if (point) {
        add_json_point(out, point);
    }
    add_json_numbers(out, &summary, 0, SUMMARY_PHYSICS);
    text_format(out, "\"blown_up\":%s,", summary.blown_up ? "true" : "false");
    json_add_string(out, "hash", summary.hash.text);
    add_json_numbers(out, &summary, SUMMARY_PHYSICS, SUMMARY_PASSED);
    add_json_readouts(out, sim->scene, &summary);
    add_json_comparison(out, agreement, lane);
    add_json_numbers(out, &summary, SUMMARY_PASSED, SUMMARY_NUMBER_COUNT);
    json_end_object(out);
    text_add(out, "\n");
}

static NumberText rounded(double value) {
    return number_rounded(value, 3);
}

static void add_readouts(Text *out, const Scene *scene, const Summary *summary) {
    for (int i = 0; i < scene->readout_count; i++) {
        const Readout *const readout = &scene->readouts[i];
        const char *const unit = readout_unit(readout);
        text_format(out, "  readout   %s: %s%s%s", readout->label, summary->readout_texts[i].text,
                    *unit ? " " : "", unit);
        if (readout->has_truth) {
            text_format(out, " (%s %s)", readout_truth_word(readout),
                        number_rounded(readout->truth, readout->decimals).text);
        }
        text_add(out, "\n");
    }
}

static void add_network(Text *out, const Summary *summary) {
    const double *const numbers = summary->numbers;
    text_format(out, "  stalls    %.0f\n  rollbacks %.0f", numbers[SUMMARY_STALLS],
                numbers[SUMMARY_ROLLBACKS]);
    const double depth = numbers[SUMMARY_ROLLBACK_DEPTH];
    if (depth > 0) {
        text_format(out, ", at most %.0f tick%s deep", depth, depth == 1 ? "" : "s");
    }
    text_add(out, "\n");
    if (isfinite(numbers[SUMMARY_DESYNC_TICK])) {
        text_format(out, "  desync    at tick %.0f\n", numbers[SUMMARY_DESYNC_TICK]);
    }
}

static void summary_write_text(Text *out, const Sim *sim, int lane, const Agreement *agreement) {
    const Summary summary = sim_summary(sim, lane);
    const double *const numbers = summary.numbers;
    text_add_printable(out, sim->scene->file);
    if (sim->lanes[lane].label[0]) {
        text_add(out, ", lane \"");
        text_add_printable(out, sim->lanes[lane].label);
        text_add(out, "\"");
    }
    text_format(out, "\n  ticks     %.0f in %.0f frames\n", numbers[SUMMARY_TICKS],
                numbers[SUMMARY_FRAMES]);
    text_format(out, "  time      %s s game, %s s real\n", rounded(numbers[SUMMARY_GAME_TIME]).text,
                rounded(numbers[SUMMARY_REAL_TIME]).text);
    text_format(out, "  cap hits  %.0f, %s s dropped\n", numbers[SUMMARY_CAP_HITS],
                rounded(numbers[SUMMARY_DROPPED]).text);
    if (sim->seats[lane].members != 0) {
        add_network(out, &summary);
    }
    text_format(out, "  bodies    %.0f%s\n", numbers[SUMMARY_BODIES],
                summary.blown_up ? ", blown up" : "");
    text_format(out, "  energy    %s J at the start, %s J at the end\n",
                rounded(numbers[SUMMARY_ENERGY_START]).text, rounded(numbers[SUMMARY_ENERGY]).text);
    text_format(out, "  momentum  %s, %s kg m/s\n", rounded(numbers[SUMMARY_MOMENTUM_X]).text,
                rounded(numbers[SUMMARY_MOMENTUM_Y]).text);
    text_format(out, "  hash      %s (physics %.0f)\n", summary.hash.text,
                numbers[SUMMARY_PHYSICS]);
    add_readouts(out, sim->scene, &summary);
    text_format(out, "  checks    %.0f passed, %.0f failed, %.0f skipped\n",
                numbers[SUMMARY_PASSED], numbers[SUMMARY_FAILED], numbers[SUMMARY_SKIPPED]);
    if (agreement) {
        text_format(out, "  compared  the saved log %s: ", verdict_of(agreement));
        agreement_write_extent(out, agreement, lane);
        text_add(out, "\n");
    }
}

void report_raise(Report *report, Status status) {
    report->status = status > report->status ? status : report->status;
}

ReportMark report_begin_part(Report *report) {
    const ReportMark mark = {report->status, report->out.length, report->messages.text.length,
                             clock_now()};
    report->status = STATUS_OK;
    report->messages.errors = report->messages.warnings = 0;
    return mark;
}

Status report_end_part(Report *report, ReportMark mark) {
    const Status own = report->status;
    report_raise(report, mark.status);
    return own;
}

Status report_end_case(Report *report, ReportMark mark, const char *name, const char *part) {
    report_add_case(report, name, part, report->status,
                    text_string(&report->messages.text) + mark.messages, clock_now() - mark.clock);
    return report_end_part(report, mark);
}

void report_add_case(Report *report, const char *name, const char *part, Status status,
                     const char *details, RealTime length) {
    if (report->options->junit) {
        TestCase added = {.status = status, .length = length};
        text_add(&added.name, name);
        text_add(&added.part, part);
        text_add(&added.details, status != STATUS_OK ? details : "");
        ARRAY_PUSH(report->cases, added);
    }
}

void report_pack(const Report *report, Text *out) {
    pack_bytes(out, &report->status, sizeof report->status);
    pack_string(out, text_string(&report->out));
    pack_string(out, text_string(&report->messages.text));
    pack_bytes(out, &report->cases.count, sizeof report->cases.count);
    for (size_t i = 0; i < report->cases.count; i++) {
        const TestCase *const test = &report->cases.items[i];
        pack_bytes(out, &test->status, sizeof test->status);
        pack_bytes(out, &test->length, sizeof test->length);
        pack_string(out, text_string(&test->name));
        pack_string(out, text_string(&test->part));
        pack_string(out, text_string(&test->details));
    }
}

void report_unpack(Report *report, const char **packed) {
    Status status = STATUS_OK;
    size_t count = 0;
    unpack_bytes(packed, &status, sizeof status);
    report_raise(report, status);
    text_add(&report->out, unpack_string(packed));
    text_add(&report->messages.text, unpack_string(packed));
    unpack_bytes(packed, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        RealTime length = 0;
        unpack_bytes(packed, &status, sizeof status);
        unpack_bytes(packed, &length, sizeof length);
        const char *const name = unpack_string(packed);
        const char *const part = unpack_string(packed);
        report_add_case(report, name, part, status, unpack_string(packed), length);
    }
}

void report_free(Report *report) {
    for (size_t i = 0; i < report->cases.count; i++) {
        text_free(&report->cases.items[i].name);
        text_free(&report->cases.items[i].part);
        text_free(&report->cases.items[i].details);
    }
    free(report->cases.items);
    text_free(&report->out);
    diagnostics_free(&report->messages);
}

void report_tap_point(Report *report, bool ok, const char *name, const char *what,
                      const char *skipped_because) {
    Text *const out = &report->out;
    if (!report->options->tap) {
        return;
    }
    Text point = {0};
    if (report->point) {
        text_add(&point, " [");
        sweep_write_point(&point, report->point);
        text_add(&point, "]");
    }
    text_add(out, ok ? "ok - " : "not ok - ");
    /* In TAP a # begins a directive such as "# TODO", which would excuse a failure. */
    text_add_escaped(out, name, "#\\", '\\');
    text_add_escaped(out, what, "#\\", '\\');
    text_add_escaped(out, text_string(&point), "#\\", '\\');
    text_format(out, "%s%s\n", skipped_because ? " # SKIP " : "",
                skipped_because ? skipped_because : "");
    text_free(&point);
}

void report_bad_scene(Report *report, const char *name) {
    report_raise(report, STATUS_BAD_INPUT);
    report_tap_point(report, false, name, " could not be run to its end", NULL);
}

void report_death(Report *report, const char *name, const char *cause) {
    diagnostics_error(&report->messages, (Place){.file = name}, "its run was lost: %s", cause);
    report_bad_scene(report, name);
}

/* The summary or the TAP result says how much was compared. If neither is printed, a message on
 * standard error says it. */
static void report_comparison(Report *report, const Agreement *agreement) {
    const Options *const options = report->options;
    const bool is_said_elsewhere =
        options->tap || ((options->json || options->headless) && !options->prints_screen);
    Text text = {0};
    text_add(&text,
             agreement->agrees || options->tap ? " agrees with the run, in " : " differs, after ");
    agreement_write_extent(&text, agreement, EVERY_LANE);
    report_raise(report, agreement->agrees ? STATUS_OK : STATUS_FAILED);
    report_tap_point(report, agreement->agrees, agreement->file, text_string(&text), NULL);
    if (!is_said_elsewhere) {
        text_add_printable(&report->messages.text, agreement->file);
        text_format(&report->messages.text, "%s\n", text_string(&text));
    }
    text_free(&text);
}

void report_add_lane_name(Text *out, const Scene *scene, int lane) {
    if (scene->lane_count > 1) {
        text_format(out, "lane \"%s\": ", scene->lanes[lane].label);
    }
}

/* A check of a lane that --lane has replaced belongs to no lane of this run. */
static void add_lane_of_check(Text *out, const Lane *lane, const Check *check) {
    if (check->lane != LANE_GONE) {
        report_add_lane_name(out, lane->scene, lane->index);
    }
}

static void report_check_as_tap(Report *report, const Lane *lane, const Measurement *result) {
    const bool ok = !check_fails(result);
    Text text = {0};
    text_format(&text, ":%" PRIu32 ": ", result->check->place.line);
    add_lane_of_check(&text, lane, result->check);
    scene_write_check(&text, lane->scene->names, result->check);
    report_tap_point(report, ok, result->check->place.file, text_string(&text), result->excuse);
    if (!ok) {
        text_clear(&text);
        check_explain(&text, lane, result);
        text_add(&report->out, "# ");
        text_add_printable(&report->out, text_string(&text));
        text_add(&report->out, "\n");
    }
    text_free(&text);
}

static void report_failure(Report *report, const Lane *lane, const Measurement *result) {
    const Scene *const scene = lane->scene;
    Text text = {0};
    add_lane_of_check(&text, lane, result->check);
    check_explain(&text, lane, result);
    if (result->verdict == VERDICT_FAILED && result->check->probe.quantity == QUANTITY_HASH &&
        scene_is_of_other_physics(scene)) {
        text_format(&text,
                    "; the file was made with %s engine (physics %d, and this is %d), and "
                    "--update renews its hashes",
                    scene->physics < PHYSICS_REVISION ? "an older" : "a newer", scene->physics,
                    PHYSICS_REVISION);
    }
    diagnostics_error(&report->messages, result->check->place, "%s", text_string(&text));
    text_free(&text);
}

/* Once one hash differs the later ones do too, so only the first is worth reading. */
static void report_checks(Report *report, const Lane *lane, const Measurements *checks,
                          bool judged) {
    size_t differing_hashes = 0;
    for (size_t i = 0; i < checks->check_count; i++) {
        const Measurement *const result = &checks->list.items[i];
        const bool is_hash = result->check->probe.quantity == QUANTITY_HASH;
        if (report->options->tap) {
            report_check_as_tap(report, lane, result);
        }
        if (judged ? check_fails(result) : result->verdict == VERDICT_FAILED) {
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

/* A lane that stopped early fails the run, unless a check expected it to blow up. */
static void report_halt(Report *report, const Lane *lane, const Measurements *checks) {
    if (lane_passed_a_limit(lane)) {
        report_bad_scene(report, lane->scene->file);
    } else if (world_status(lane->state.world).condition == WORLD_BLOWN_UP &&
               !checks_expect_blow_up(checks)) {
        report_raise(report, STATUS_FAILED);
        report_tap_point(report, false, lane->scene->file, " blew up", NULL);
    }
}

/* A desync fails the run, unless a check of any peer in its match expected it. */
static void report_desync(Report *report, const Sim *sim, int lane) {
    const Seat *const seat = &sim->seats[lane];
    const Divergence *const divergence = &sim->monitors[lane].divergence;
    bool fails = divergence_is_desync(divergence) && divergence_is_reported_by(divergence, lane);
    for (int i = 0; i < sim->lane_count && fails; i++) {
        fails = !seat_has_member(seat, i) || !checks_expect_desync(&sim->monitors[i].measurements);
    }
    if (fails) {
        Text text = {0};
        text_add(&text, ": ");
        divergence_write(&text, sim->scene, divergence, true);
        report_raise(report, STATUS_FAILED);
        report_tap_point(report, false, sim->scene->file, text_string(&text), NULL);
        text_free(&text);
    }
}

/* An omission is something that was asked for and never done, such as a key of --keys. */
static void report_omissions(Report *report, const Lane *lane, const LaneMonitor *monitor) {
    for (size_t i = 0; i < monitor->omissions.count; i++) {
        const Omission *const omission = &monitor->omissions.items[i];
        const Place place = {lane->scene->file, .line = omission->line};
        Text text = {0};
        text_add(&text, ": ");
        report_add_lane_name(&text, lane->scene, lane->index);
        text_add(&text, omission->text);
        diagnostics_error(&report->messages, place, "%s", text_string(&text) + strlen(": "));
        report_tap_point(report, false, place.file, text_string(&text), NULL);
        report_raise(report, STATUS_FAILED);
        text_free(&text);
    }
}

/* In a sweep, one table replaces the text summaries. */
static void report_summary(Report *report, const Sim *sim, int lane, const Agreement *agreement) {
    const Options *const options = report->options;
    if (options->prints_screen) {
        return;
    }
    if (options->json) {
        text_add(&report->out, options->tap ? "# " : "");
        summary_write_json(&report->out, sim, lane, agreement, report->point);
    } else if (options->headless && !options->tap && !report->point) {
        summary_write_text(&report->out, sim, lane, agreement);
    }
}

void report_run(Report *report, const Sim *sim, Comparison *comparison, bool judged) {
    const Options *const options = report->options;
    const size_t out_before = report->out.length;
    const Agreement agreement =
        comparison ? comparison_finish(comparison, &report->messages) : (Agreement){0};
    if (comparison) {
        report_comparison(report, &agreement);
    }
    text_add(&report->messages.text, text_string(&sim->reports.text));
    for (int i = 0; i < sim->lane_count; i++) {
        const Measurements *const checks = &sim->monitors[i].measurements;
        if (judged || sim->interference == RUN_UNTOUCHED) {
            report_checks(report, &sim->lanes[i], checks, judged);
            report_halt(report, &sim->lanes[i], checks);
            report_desync(report, sim, i);
        }
        if (judged) {
            report_omissions(report, &sim->lanes[i], &sim->monitors[i]);
        }
    }
    const bool has_points = report->out.length > out_before;
    for (int i = 0; i < sim->lane_count; i++) {
        report_summary(report, sim, i, comparison ? &agreement : NULL);
    }
    /* For a single scene without checks, report_end writes the plan "1..0 # SKIP" instead, which
     * `prove` shows as a skipped file. */
    if (!has_points && (options->has_several_scenes || report->point)) {
        report_tap_point(report, true, sim->scene->file, "", "no checks");
    }
}

void report_end(Report *report, bool was_interrupted) {
    report_flush(report);
    if (report->options->tap && was_interrupted) {
        text_add(&report->out, "Bail out! interrupted by a signal\n");
    } else if (report->options->tap) {
        text_format(&report->out, "1..%zu%s\n", report->tap_points,
                    report->tap_points == 0 ? " # SKIP no checks" : "");
    }
}

/* Workers cannot know how many results come before theirs, so the numbers are added last. */
static void number_tap_points(Report *report) {
    Text numbered = {0};
    for (const char *line = text_string(&report->out); *line;) {
        const size_t verdict = strncmp(line, "ok ", 3) == 0       ? 3
                               : strncmp(line, "not ok ", 7) == 0 ? 7
                                                                  : 0;
        if (verdict > 0) {
            text_format(&numbered, "%.*s%zu ", (int)verdict, line, ++report->tap_points);
        }
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        text_add_bytes(&numbered, line + verdict, length - verdict);
        line += length;
    }
    text_free(&report->out);
    report->out = numbered;
}

static void print_messages(Report *report) {
    fputs(text_string(&report->messages.text), stderr);
    diagnostics_free(&report->messages);
}

/* In a suite, a scene's line comes first, and heads the details of its failure. */
void report_flush(Report *report) {
    if (report->is_held) {
        return;
    }
    if (report->options->tap) {
        number_tap_points(report);
    }
    FILE *const stream = report->options->takes_stdout ? stderr : stdout;
    if (!report->options->is_suite) {
        print_messages(report);
    }
    const size_t length = report->out.length;
    if (length > 0 &&
        (fwrite(report->out.bytes, 1, length, stream) != length || fflush(stream) != 0)) {
        report_raise(report, STATUS_BAD_INPUT);
        if (errno != EPIPE) {
            fprintf(stderr, "ticklab: cannot write to standard output: %s\n", strerror(errno));
        }
    }
    text_free(&report->out);
    print_messages(report);
}
