#include "outputs.h"

#include <string.h>
#include <unistd.h>

static bool spares(const char *output, const char *input, const char *what,
                   Diagnostics *diagnostics) {
    return !input || !file_is_same(output, STDOUT_FILENO, input, STDIN_FILENO) ||
           diagnostics_error(diagnostics, (Place){.file = output},
                             "writing it would overwrite %s of this run; give another file", what);
}

static bool spares_all(const char *output, const Strings *inputs, const char *what,
                       Diagnostics *diagnostics) {
    bool good = true;
    for (size_t i = 0; i < inputs->count && good; i++) {
        good = spares(output, inputs->items[i], what, diagnostics);
    }
    return good;
}

/* Any word of a command may be its program. */
static bool spares_program(const char *output, const char *command, Diagnostics *diagnostics) {
    static const char separators[] = " \t'\"<>|;&";
    Text word = {0};
    bool good = true;
    while (command && *command && good) {
        const size_t length = strcspn(command, separators);
        text_clear(&word);
        text_add_bytes(&word, command, length);
        good = access(text_string(&word), F_OK) != 0 ||
               spares(output, text_string(&word), "a program", diagnostics);
        command += length + strspn(command + length, separators);
    }
    text_free(&word);
    return good;
}

static bool spares_programs(const char *output, const Options *options, Diagnostics *diagnostics) {
    bool good = spares_program(output, options->loop, diagnostics);
    for (size_t i = 0; i < options->marked.count && good; i++) {
        good = spares_program(output, options->marked.items[i], diagnostics);
    }
    return good;
}

/* `outputs_before` leaves out the output itself, and those that will be compared with it later. */
static bool spares_other_files(const char *path, size_t outputs_before, const Options *options,
                               Diagnostics *diagnostics) {
    OutputFile other;
    for (size_t i = 0; i < outputs_before && options_output_at(options, i, &other); i++) {
        if (other.path && file_is_same(path, STDOUT_FILENO, other.path, STDOUT_FILENO)) {
            return diagnostics_error(diagnostics, (Place){.file = path},
                                     "the %s goes to this file too; give another", other.title);
        }
    }
    return spares_programs(path, options, diagnostics) &&
           spares(path, options->compare, "the --compare file", diagnostics) &&
           spares(path, options->capture, "the --frames capture", diagnostics) &&
           spares_all(path, &options->expect_files, "an --expect file", diagnostics);
}

bool outputs_allow_saving(const char *path, const Options *options, bool is_scene,
                          Diagnostics *diagnostics) {
    return (is_scene || spares_all(path, &options->scenes, "the scene", diagnostics)) &&
           spares_other_files(path, SIZE_MAX, options, diagnostics);
}

bool outputs_are_possible(const Options *options, Diagnostics *diagnostics) {
    OutputFile output;
    bool good = true;
    for (size_t i = 0; good && options_output_at(options, i, &output); i++) {
        good =
            !output.path || (spares_all(output.path, &options->scenes, "the scene", diagnostics) &&
                             spares_other_files(output.path, i, options, diagnostics));
    }
    const char *const written_last[] = {options->record, options->table, options->svg};
    for (size_t i = 0; good && i < COUNT_OF(written_last); i++) {
        good = !written_last[i] || replacement_is_possible(written_last[i], diagnostics);
    }
    return good;
}

bool outputs_open(Outputs *outputs, const Options *options, Diagnostics *diagnostics) {
    bool good = outputs_are_possible(options, diagnostics);
    for (LogKind kind = 0; kind < LOG_KIND_COUNT && good; kind++) {
        good = !options->logs[kind] ||
               replacement_begin_stream(&outputs->files[kind], options->logs[kind], diagnostics);
    }
    if (!good) {
        outputs_discard(outputs);
    }
    return good;
}

bool outputs_check(const Outputs *outputs, Diagnostics *diagnostics) {
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        const Replacement *const file = &outputs->files[kind];
        if (file->stream && ferror(file->stream)) {
            return file_report_unwritable(file->path, diagnostics);
        }
    }
    return true;
}

bool outputs_commit(Outputs *outputs, Diagnostics *diagnostics) {
    bool good = true;
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        Replacement *const file = &outputs->files[kind];
        good = (!file->stream || replacement_commit(file, diagnostics)) && good;
    }
    return good;
}

void outputs_spare_old_files(Outputs *outputs, Diagnostics *diagnostics) {
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        Replacement *const file = &outputs->files[kind];
        if (file->stream && file->temporary.length > 0) {
            diagnostics_warning(diagnostics, (Place){.file = file->path},
                                "it is left as it was, because the run passed a limit");
            replacement_discard(file);
        }
    }
}

void outputs_discard(Outputs *outputs) {
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        replacement_discard(&outputs->files[kind]);
    }
}
