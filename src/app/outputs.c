#include "outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "files.h"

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

/* It is not emptied yet: a later output may still turn out to be unwritable. */
static FILE *open_log(const char *path, bool *is_new) {
    if (file_is_dash(path)) {
        return stdout;
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, NEW_FILE_MODE);
    *is_new = descriptor >= 0;
    if (descriptor < 0 && errno == EEXIST) {
        descriptor = open(path, O_WRONLY | O_CREAT, NEW_FILE_MODE);
    }
    return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

static bool empty_log(FILE *stream) {
    struct stat status;
    return !stream || stream == stdout || fstat(fileno(stream), &status) != 0 ||
           !S_ISREG(status.st_mode) || ftruncate(fileno(stream), 0) == 0;
}

bool outputs_open(Logs *logs, const Options *options, Diagnostics *diagnostics) {
    bool is_new[LOG_KIND_COUNT] = {false};
    bool good = overwrites_nothing(options, diagnostics) &&
                (!options->record || replacement_is_possible(options->record, diagnostics));
    logs->every = options->every;
    for (LogKind kind = 0; kind < LOG_KIND_COUNT && good; kind++) {
        if (options->logs[kind]) {
            logs->streams[kind] = open_log(options->logs[kind], &is_new[kind]);
            good = logs->streams[kind] || file_report_unwritable(options->logs[kind], diagnostics);
        }
    }
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        good = good && (empty_log(logs->streams[kind]) ||
                        file_report_unwritable(options->logs[kind], diagnostics));
        if (!good && is_new[kind]) {
            unlink(options->logs[kind]);
        }
    }
    if (!good) {
        outputs_close(logs, options, NULL);
    }
    return good;
}

static bool report_failure(const char *path, Diagnostics *diagnostics) {
    return diagnostics && errno != EPIPE && file_report_unwritable(path, diagnostics);
}

bool outputs_check(const Logs *logs, const Options *options, Diagnostics *diagnostics) {
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        if (logs->streams[kind] && ferror(logs->streams[kind])) {
            return report_failure(options->logs[kind], diagnostics);
        }
    }
    return true;
}

bool outputs_close(Logs *logs, const Options *options, Diagnostics *diagnostics) {
    bool good = true;
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        FILE *const stream = logs->streams[kind];
        logs->streams[kind] = NULL;
        const bool had_failed = stream && ferror(stream);
        if (stream && ((stream == stdout ? fflush(stream) : fclose(stream)) != 0 || had_failed)) {
            good = report_failure(options->logs[kind], diagnostics);
        }
    }
    return good;
}
