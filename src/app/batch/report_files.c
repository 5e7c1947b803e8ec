/* Names and writes the files of --reports. */
#include "report_files.h"

#include <errno.h>

#include "ticklab/text/spelling.h"

/* File systems allow 255 bytes. */
enum { LONGEST_STEM = 200 };
enum { LARGEST_REPORT = 1 << 20 };

static bool belongs_in_name(uint32_t code) {
    const bool is_letter = (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
    return code < 0x80 ? is_letter || is_digit(code) || code == '.' || code == '-'
                       : code != REPLACEMENT_CHARACTER && !character_is_control(code);
}

/* The name comes from the command alone, so that marking one loop again gives the same file. A long
 * command keeps its end, where the student's name usually is. */
static void add_stem(Text *out, const char *command) {
    const size_t start = out->length;
    const char *rest = command;
    for (size_t length = strlen(command); length - (size_t)(rest - command) > LONGEST_STEM;) {
        utf8_next(&rest);
    }
    bool has_gap = false;
    for (uint32_t code; (code = utf8_next(&rest)) != 0;) {
        const bool is_first = out->length == start;
        const bool starts_word = is_first || has_gap;
        if (!belongs_in_name(code) || (starts_word && (code == '.' || code == '-'))) {
            has_gap = !is_first;
        } else {
            text_add(out, has_gap ? "_" : "");
            text_add_character(out, code);
            has_gap = false;
        }
    }
    text_add(out, out->length == start ? "loop" : "");
}

/* Some file systems ignore letter case. */
static bool is_among(const char *path, const char *const *paths, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        found = text_same_word(paths[i], path);
    }
    return found;
}

/* A report starts with its command. Any other file of that name must stay. */
static bool holds_something_else(const char *path, const char *command) {
    if (file_fingerprint(path) == 0) {
        return false;
    }
    Text start = {0};
    Text bytes = {0};
    Diagnostics unused = {0};
    text_add_printable(&start, command);
    text_add(&start, ": ");
    const bool is_its_report = file_read(path, LARGEST_REPORT, "a report", &bytes, &unused) &&
                               strncmp(text_string(&bytes), start.bytes, start.length) == 0;
    diagnostics_free(&unused);
    text_free(&bytes);
    text_free(&start);
    return !is_its_report;
}

static const char *choose_path(const Options *options, const char *const *earlier, size_t index,
                               Arena *arena) {
    Text path = {0};
    text_format(&path, "%s%s", options->reports, file_has_suffix(options->reports, "/") ? "" : "/");
    add_stem(&path, options->marked.items[index]);
    const size_t length = path.length;
    text_add(&path, ".txt");
    for (int copy = 2; is_among(text_string(&path), earlier, index) ||
                       holds_something_else(text_string(&path), options->marked.items[index]);
         copy++) {
        text_cut(&path, length);
        text_format(&path, "-%d.txt", copy);
    }
    return text_keep(arena, &path);
}

const char **report_files_prepare(const Options *options, Arena *arena, Diagnostics *diagnostics) {
    if (mkdir(options->reports, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST) {
        diagnostics_error(diagnostics, (Place){.file = options->reports},
                          "cannot make this folder: %s", strerror(errno));
        return NULL;
    }
    const char **const paths = arena_alloc(arena, options->marked.count, sizeof *paths);
    for (size_t i = 0; i < options->marked.count; i++) {
        paths[i] = choose_path(options, paths, i, arena);
        if (!replacement_is_possible(paths[i], diagnostics)) {
            return NULL;
        }
    }
    return paths;
}

void report_file_write(const char *path, const char *text, Report *report) {
    Text bytes = {0};
    Replacement file;
    text_add(&bytes, text);
    if (!replacement_write(&file, path, &bytes, &report->messages) ||
        !replacement_commit(&file, &report->messages)) {
        report_raise(report, STATUS_BAD_INPUT);
    }
    text_free(&bytes);
}
