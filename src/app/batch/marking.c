/* --mark: each program, and then the class. */
#include <string.h>

#include "app/run.h"
#include "jobs.h"
#include "mark_sheets.h"

typedef struct {
    Report *report;
    Marks *all; /* without their texts, but for the error */
} Class;

static void report_marks(Report *report, const Marks *marks) {
    const Options *const options = report->options;
    const bool is_marked = marks_are_given(marks);
    const bool is_right = marks_pass(marks);
    report_raise(report, is_right ? STATUS_HELD : is_marked ? STATUS_FAILED : STATUS_BAD_INPUT);
    report_tap_point(report, is_right, marks->command, is_marked ? "" : " could not be marked",
                     NULL);
    if (!is_marked) {
        diagnostics_error(&report->messages, (Place){.file = marks->command}, "%s",
                          text_string(&marks->error));
        text_add(&report->messages.text, text_string(&marks->last_words));
    }
    if (options->json) {
        text_add(&report->out, options->tap ? "# " : "");
        sheet_write_json(&report->out, marks);
    } else if (is_marked && options->tap && marks_count_findings(marks) == 0) {
        sheet_write_range(&report->out, marks, "# ");
    } else if (is_marked && (options->tap || options->marked.count == 1)) {
        sheet_write_report(&report->out, marks, options->tap ? "# " : "");
    }
}

/* What the class's sheets need: the marks as plain data, and then the error. */
static void pack(Text *out, const Marks *marks) {
    Marks plain = {.kept = marks->kept};
    memcpy(plain.grades, marks->grades, sizeof plain.grades);
    for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        plain.findings[mistake].is_found = marks->findings[mistake].is_found;
        plain.findings[mistake].is_waived = marks->findings[mistake].is_waived;
        plain.findings[mistake].part = marks->findings[mistake].part;
    }
    text_add_bytes(out, (const char *)&plain, sizeof plain);
    text_add(out, text_string(&marks->error));
}

static void mark_one(void *context, size_t index, Text *result) {
    Report *const report = ((const Class *)context)->report;
    const Options *const options = report->options;
    const bool has_rate = options->settings.given & SETTING_BIT(SETTING_HZ);
    const Exercise exercise = {.hz = has_rate ? ratio_value(options->settings.values.loop.hz) : 0,
                               .min_fps = options->min_fps > 0 ? options->min_fps : USUAL_MIN_FPS,
                               .waived = options->waived};
    Marks marks = mark_loop(options->marked.items[index], &exercise, signals_ending);
    report_marks(report, &marks);
    pack(result, &marks);
    marks_free(&marks);
}

static void take_marks(void *context, size_t index, const Text *result, const char *cause) {
    const Class *const class = context;
    Marks *const marks = &class->all[index];
    if (result) {
        memcpy(marks, result->bytes, sizeof *marks);
    }
    marks->command = class->report->options->marked.items[index];
    text_add(&marks->error, result ? result->bytes + sizeof *marks : cause);
    if (!result) {
        report_marks(class->report, marks);
    }
}

static void report_class(Report *report, const Marks *all) {
    const Options *const options = report->options;
    const size_t count = options->marked.count;
    if (count > 1 && options_are_for_people(options)) {
        sheet_write_class(&report->out, all, count);
    }
    if (options->table) {
        Text csv = {0};
        sheet_write_csv(&csv, all, count);
        outputs_hold_bytes(report, options->table, &csv);
    }
}

void marking_main(App *app) {
    const size_t count = app->options.marked.count;
    if (!outputs_are_possible(&app->options, &app->report.messages)) {
        report_bad_scene(&app->report, "the marking");
        return;
    }
    signals_catch_endings();
    Class class = {&app->report, memory_alloc(count, sizeof(Marks))};
    jobs_run(&(Jobs){count, "loops", &class, mark_one, take_marks}, &app->report);
    if (signals_ending() == 0 && !ferror(stdout)) {
        report_class(&app->report, class.all);
    }
    for (size_t i = 0; i < count; i++) {
        marks_free(&class.all[i]);
    }
    free(class.all);
}
