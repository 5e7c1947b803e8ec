#include "outputs.h"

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

/* `logs_before` leaves out the output itself, and those that will be compared with it later. */
static bool spares_other_files(const char *output, LogKind logs_before, const Options *options,
                               Diagnostics *diagnostics) {
    for (LogKind kind = 0; kind < logs_before; kind++) {
        if (options->logs[kind] &&
            file_is_same(output, STDOUT_FILENO, options->logs[kind], STDOUT_FILENO)) {
            return diagnostics_error(diagnostics, (Place){.file = output},
                                     "the %s goes to this file too; give another",
                                     log_format(kind)->title);
        }
    }
    return spares(output, options->compare, "the --compare file", diagnostics) &&
           spares(output, options->capture, "the --frames capture", diagnostics) &&
           spares_all(output, &options->expect_files, "an --expect file", diagnostics);
}

bool outputs_allow_saving(const char *path, const Options *options, Diagnostics *diagnostics) {
    if (options->record && file_is_same(path, STDOUT_FILENO, options->record, STDOUT_FILENO)) {
        return diagnostics_error(diagnostics, (Place){.file = path},
                                 "--record will write this file; give another");
    }
    return spares_other_files(path, LOG_KIND_COUNT, options, diagnostics);
}

static bool overwrites_nothing(const Options *options, Diagnostics *diagnostics) {
    for (LogKind kind = 0; kind <= LOG_KIND_COUNT; kind++) {
        const char *const output = kind < LOG_KIND_COUNT ? options->logs[kind] : options->record;
        if (output && !(spares_all(output, &options->scenes, "the scene", diagnostics) &&
                        spares_other_files(output, kind, options, diagnostics))) {
            return false;
        }
    }
    return true;
}

bool outputs_open(Outputs *outputs, const Options *options, Diagnostics *diagnostics) {
    bool good = overwrites_nothing(options, diagnostics) &&
                (!options->record || replacement_is_possible(options->record, diagnostics));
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
