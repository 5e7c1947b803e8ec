#include "replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MODE_BITS = 0777, NEW_FILE_MODE = 0666, INHERITED_DESCRIPTORS = 256 };

bool file_report_unwritable(const char *path, Diagnostics *diagnostics) {
    if (!diagnostics || errno == EPIPE) {
        return false;
    }
    const char *const cause = strerror(errno);
    return diagnostics_error(diagnostics, (Place){.file = file_is_dash(path) ? "<stdout>" : path},
                             "cannot write it: %s", cause);
}

static void close_stream(Replacement *replacement) {
    if (replacement->stream && replacement->stream != stdout) {
        fclose(replacement->stream);
    }
    replacement->stream = NULL;
}

static void release(Replacement *replacement) {
    text_free(&replacement->temporary);
    text_free(&replacement->target);
    *replacement = (Replacement){0};
}

void replacement_discard(Replacement *replacement) {
    const int error = errno;
    close_stream(replacement);
    if (replacement->temporary.length > 0) {
        unlink(text_string(&replacement->temporary));
    } else if (replacement->is_new) {
        unlink(text_string(&replacement->target));
    } else if (replacement->was_empty) {
        close(open(text_string(&replacement->target), O_WRONLY | O_TRUNC));
    }
    release(replacement);
    errno = error;
}

static mode_t mode_for_new_file(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return NEW_FILE_MODE & ~mask;
}

/* In the target's own folder, since a rename is atomic only within one file system. */
static FILE *open_temporary(Replacement *replacement, mode_t mode) {
    const char *const target = text_string(&replacement->target);
    const char *const slash = strrchr(target, '/');
    text_format(&replacement->temporary, "%.*s.ticklab-XXXXXX",
                slash ? (int)(slash - target) + 1 : 0, target);
    const int descriptor = mkstemp(replacement->temporary.bytes);
    if (descriptor < 0) {
        text_clear(&replacement->temporary);
        return NULL;
    }
    fchmod(descriptor, mode);
    return fdopen(descriptor, "w");
}

/* A descriptor that is open for writing to that file, as /dev/stdout may be; or -1. */
static int descriptor_for(const struct stat *file) {
    for (int descriptor = 0; descriptor < INHERITED_DESCRIPTORS; descriptor++) {
        struct stat status;
        if (fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
            return descriptor;
        }
    }
    return -1;
}

static FILE *open_for(Replacement *replacement, bool is_streamed) {
    const char *const path = replacement->path;
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT) {
        return NULL;
    }
    const int descriptor = exists ? descriptor_for(&status) : -1;
    if (descriptor >= 0) {
        return fdopen(dup(descriptor), "w");
    }
    if (exists && !S_ISREG(status.st_mode)) {
        return fopen(path, "w");
    }
    if (exists && access(path, W_OK) != 0) {
        return NULL;
    }
    file_add_link_target(&replacement->target, path);
    const bool has_nothing = !exists || status.st_size == 0;
    FILE *const stream = is_streamed && has_nothing
                             ? fopen(path, "w")
                             : open_temporary(replacement, exists ? status.st_mode & MODE_BITS
                                                                  : mode_for_new_file());
    replacement->is_new = stream && !exists;
    replacement->was_empty = stream && exists && has_nothing;
    return stream;
}

static bool begin(Replacement *replacement, const char *path, bool is_streamed,
                  Diagnostics *diagnostics) {
    *replacement = (Replacement){.path = path};
    replacement->stream = file_is_dash(path) ? stdout : open_for(replacement, is_streamed);
    if (!replacement->stream) {
        replacement_discard(replacement);
        return file_report_unwritable(path, diagnostics);
    }
    return true;
}

bool replacement_begin(Replacement *replacement, const char *path, Diagnostics *diagnostics) {
    return begin(replacement, path, false, diagnostics);
}

bool replacement_begin_stream(Replacement *replacement, const char *path,
                              Diagnostics *diagnostics) {
    return begin(replacement, path, true, diagnostics);
}

bool replacement_close(Replacement *replacement, Diagnostics *diagnostics) {
    FILE *const stream = replacement->stream;
    const bool written =
        !stream || (fflush(stream) == 0 && !ferror(stream) &&
                    (replacement->temporary.length == 0 || fsync(fileno(stream)) == 0));
    if (!written) {
        file_report_unwritable(replacement->path, diagnostics);
    }
    close_stream(replacement);
    return written;
}

bool replacement_has_old_file(const Replacement *replacement) {
    return replacement->temporary.length > 0 && !replacement->is_new && !replacement->was_empty;
}

bool replacement_commit(Replacement *replacement, Diagnostics *diagnostics) {
    const bool is_placed =
        replacement_close(replacement, diagnostics) &&
        (replacement->temporary.length == 0 ||
         rename(text_string(&replacement->temporary), text_string(&replacement->target)) == 0 ||
         file_report_unwritable(replacement->path, diagnostics));
    if (is_placed) {
        release(replacement);
    } else {
        replacement_discard(replacement);
    }
    return is_placed;
}

bool replacement_write(Replacement *replacement, const char *path, const Text *bytes,
                       Diagnostics *diagnostics) {
    if (!replacement_begin(replacement, path, diagnostics)) {
        return false;
    }
    fwrite(text_string(bytes), 1, bytes->length, replacement->stream);
    const bool written = replacement_close(replacement, diagnostics);
    if (!written) {
        replacement_discard(replacement);
    }
    return written;
}

bool replacement_is_possible(const char *path, Diagnostics *diagnostics) {
    struct stat status;
    /* Opening and closing a pipe would end its reader. */
    if (file_is_dash(path) || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        return true;
    }
    Replacement trial;
    if (!replacement_begin(&trial, path, diagnostics)) {
        return false;
    }
    const bool has_room = trial.temporary.length == 0 ||
                          (fputc('\n', trial.stream) != EOF && fflush(trial.stream) == 0);
    replacement_discard(&trial);
    return has_room || file_report_unwritable(path, diagnostics);
}
