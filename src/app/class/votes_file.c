/* Writes a class's votes as CSV. */
#include "votes_file.h"

#include <unistd.h>

#include "ticklab/text/csv.h"

static const char HEADER[] = "scene,viewer,vote,correct\n";

static void add_row(Text *out, const Question *question, const Voter *voter, int choice) {
    const unsigned answer = question->answer;
    csv_add_text(out, question->scene);
    text_add(out, ",");
    csv_add_text(out, text_string(&voter->name));
    text_add(out, ",");
    csv_add_text(out, question->labels[choice - 1]);
    text_add(out, answer == 0 ? ",\n" : choice_is_among(choice, answer) ? ",1\n" : ",0\n");
}

static Text votes_as_csv(const Poll *poll) {
    Text csv = {0};
    text_add(&csv, HEADER);
    for (size_t question = 0; question < poll->questions.count; question++) {
        for (size_t i = 0; i < poll->voters.count; i++) {
            const int choice = voter_choice(poll->voters.items[i], question);
            if (choice > 0) {
                add_row(&csv, &poll->questions.items[question], poll->voters.items[i], choice);
            }
        }
    }
    return csv;
}

static bool keep_old_file(const Replacement *replacement, Report *report, Diagnostics *errors) {
    const char *const target = text_string(&replacement->target);
    if (!replacement_has_old_file(replacement) || file_holds(target, HEADER, strlen(HEADER))) {
        return true;
    }
    Text kept = file_unused_path(target, ".old");
    const bool is_kept = rename(target, text_string(&kept)) == 0 ||
                         file_report_unwritable(text_string(&kept), errors);
    if (is_kept) {
        diagnostics_warning(&report->messages, (Place){.file = replacement->path},
                            "the file that had this name is now %s", text_string(&kept));
    }
    text_free(&kept);
    return is_kept;
}

/* `errors` may be NULL. */
static bool write_votes(VotesFile *file, const Poll *poll, Report *report, Diagnostics *errors) {
    Text csv = votes_as_csv(poll);
    Replacement replacement;
    const bool is_written = replacement_write(&replacement, file->path, &csv, errors) &&
                            (file->is_ours || keep_old_file(&replacement, report, errors)) &&
                            replacement_commit(&replacement, errors);
    replacement_discard(&replacement);
    text_free(&csv);
    file->is_ours = file->is_ours || is_written;
    return is_written;
}

bool votes_file_update(VotesFile *file, const Poll *poll, Report *report) {
    if (!file->path || file->closings == poll->closings) {
        return true;
    }
    file->closings = poll->closings;
    return !replacement_can_repeat(file->path) || write_votes(file, poll, report, NULL);
}

/* If the file cannot be written, the votes go to standard error with the message. */
void votes_file_finish(VotesFile *file, const Poll *poll, Report *report) {
    if (!file->path) {
        return;
    }
    if (write_votes(file, poll, report, &report->messages)) {
        text_add(&report->messages.text, "ticklab: the votes are in ");
        text_add_printable(&report->messages.text,
                           file_is_dash(file->path) ? "<stdout>" : file->path);
        text_add(&report->messages.text, "\n");
    } else {
        Text csv = votes_as_csv(poll);
        text_add(&report->messages.text, text_string(&csv));
        text_free(&csv);
        report_raise(report, STATUS_BAD_INPUT);
    }
}
