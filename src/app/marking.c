/* --mark: each program in turn, and then the class. */
#include <stdlib.h>

#include "mark_sheets.h"
#include "run.h"

static void report_marks(Report *report, const Marks *marks) {
    const Options *const options = report->options;
    const bool is_marked = marks_are_given(marks);
    const bool is_right = marks_are_full(marks);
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
    } else if (is_marked && (options->tap ? !is_right : options->marked.count == 1)) {
        sheet_write_report(&report->out, marks, options->tap ? "# " : "");
    }
    report_flush(report);
}

static bool write_table(const char *path, const Marks *all, size_t count, Diagnostics *messages) {
    Replacement file;
    if (!replacement_begin(&file, path, messages)) {
        return false;
    }
    Text csv = {0};
    sheet_write_csv(&csv, all, count);
    fputs(text_string(&csv), file.stream);
    text_free(&csv);
    return replacement_commit(&file, messages);
}

static void report_class(Report *report, const Marks *all) {
    const Options *const options = report->options;
    const size_t count = options->marked.count;
    if (count > 1 && !options->json && !options->tap) {
        sheet_write_class(&report->out, all, count);
    }
    if (options->table && !write_table(options->table, all, count, &report->messages)) {
        report_raise(report, STATUS_BAD_INPUT);
    }
}

void marking_main(App *app) {
    const Options *const options = &app->options;
    if (options->table && !replacement_is_possible(options->table, &app->report.messages)) {
        report_raise(&app->report, STATUS_BAD_INPUT);
        return;
    }
    signals_catch_endings();
    Marks *const all = memory_alloc(options->marked.count, sizeof *all);
    for (size_t i = 0; i < options->marked.count && signals_ending() == 0; i++) {
        all[i] = mark_loop(options->marked.items[i], signals_ending);
        report_marks(&app->report, &all[i]);
    }
    if (signals_ending() == 0) {
        report_class(&app->report, all);
    }
    for (size_t i = 0; i < options->marked.count; i++) {
        marks_free(&all[i]);
    }
    free(all);
}
