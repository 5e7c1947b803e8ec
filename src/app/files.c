#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_CHUNK = 16 << 10, MODE_BITS = 0777, NEW_FILE_MODE = 0666 };

bool file_is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

Source file_source(const char *path, const Text *bytes) {
    return (Source){file_is_dash(path) ? "<stdin>" : path, text_string(bytes), bytes->length, NULL};
}

/* Stops just past the limit, so that an endless device is refused too. */
static bool read_up_to(int descriptor, size_t limit, Text *bytes) {
    char chunk[READ_CHUNK];
    while (bytes->length <= limit) {
        const ssize_t count = read(descriptor, chunk, sizeof chunk);
        if (count <= 0) {
            return count == 0;
        }
        text_add_bytes(bytes, chunk, (size_t)count);
    }
    return true;
}

bool file_read(const char *path, size_t limit, const char *what, Text *bytes,
               Diagnostics *diagnostics) {
    const Place place = {.file = file_source(path, bytes).name};
    const int descriptor = file_is_dash(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    struct stat status;
    const bool opened = descriptor >= 0 && fstat(descriptor, &status) == 0;
    const bool known_too_large =
        opened && S_ISREG(status.st_mode) && (uintmax_t)status.st_size > limit;
    const bool was_read = opened && (known_too_large || read_up_to(descriptor, limit, bytes));
    const int error = errno;
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (!was_read) {
        return diagnostics_error(diagnostics, place, "cannot read it: %s", strerror(error));
    }
    if (known_too_large || bytes->length > limit) {
        return diagnostics_error(diagnostics, place, "larger than the limit of %zu MB for %s",
                                 limit >> 20, what);
    }
    return true;
}

bool input_open(Input *input, const char *path, size_t limit, const char *what,
                Diagnostics *diagnostics) {
    struct stat status;
    const bool is_regular =
        !file_is_dash(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *const stream = is_regular ? fopen(path, "r") : NULL;
    if (stream) {
        input->source = (Source){path, NULL, (size_t)status.st_size, stream};
        return true;
    }
    const bool good = file_read(path, limit, what, &input->bytes, diagnostics);
    input->source = file_source(path, &input->bytes);
    return good;
}

void input_close(Input *input) {
    if (input->source.stream) {
        fclose(input->source.stream);
    }
    text_free(&input->bytes);
}

bool file_report_unwritable(const char *path, Diagnostics *diagnostics) {
    if (!diagnostics || errno == EPIPE) {
        return false;
    }
    const char *const cause = strerror(errno);
    return diagnostics_error(diagnostics, (Place){.file = file_is_dash(path) ? "<stdout>" : path},
                             "cannot write it: %s", cause);
}

static bool find_status(const char *path, int dash, struct stat *status) {
    return (file_is_dash(path) ? fstat(dash, status) : stat(path, status)) == 0;
}

/* The path without links or dots, also of a file that is still to be made. */
static void add_resolved(Text *out, const char *path) {
    char *resolved = realpath(path, NULL);
    const char *name = "";
    if (!resolved) {
        const char *const slash = strrchr(path, '/');
        Text folder = {0};
        name = slash ? slash + 1 : path;
        text_format(&folder, "%.*s.", (int)(name - path), path);
        resolved = realpath(text_string(&folder), NULL);
        text_free(&folder);
    }
    text_format(out, "%s%s%s", resolved ? resolved : path, resolved && *name ? "/" : "",
                resolved ? name : "");
    free(resolved);
}

bool file_is_same(const char *a, int a_dash, const char *b, int b_dash) {
    struct stat a_status;
    struct stat b_status;
    const bool has_a = find_status(a, a_dash, &a_status);
    const bool has_b = find_status(b, b_dash, &b_status);
    if (has_a || has_b) {
        return has_a && has_b && S_ISREG(a_status.st_mode) && a_status.st_dev == b_status.st_dev &&
               a_status.st_ino == b_status.st_ino;
    }
    Text a_path = {0};
    Text b_path = {0};
    add_resolved(&a_path, a);
    add_resolved(&b_path, b);
    const bool same = strcmp(text_string(&a_path), text_string(&b_path)) == 0;
    text_free(&a_path);
    text_free(&b_path);
    return same;
}

void replacement_discard(Replacement *replacement) {
    const int error = errno;
    if (replacement->stream && replacement->stream != stdout) {
        fclose(replacement->stream);
    }
    if (replacement->temporary.length > 0) {
        unlink(text_string(&replacement->temporary));
    } else if (replacement->is_new) {
        unlink(replacement->path);
    } else if (replacement->was_empty) {
        close(open(replacement->path, O_WRONLY | O_TRUNC));
    }
    text_free(&replacement->temporary);
    text_free(&replacement->target);
    *replacement = (Replacement){0};
    errno = error;
}

static mode_t mode_for_new_file(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return NEW_FILE_MODE & ~mask;
}

/* In the target's own folder, since a rename is atomic only within one file system. */
static FILE *open_temporary(Replacement *replacement, mode_t mode) {
    add_resolved(&replacement->target, replacement->path);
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

bool replacement_begin(Replacement *replacement, const char *path, Diagnostics *diagnostics) {
    *replacement = (Replacement){.path = path};
    struct stat status;
    if (file_is_dash(path)) {
        replacement->stream = stdout;
    } else if (stat(path, &status) != 0) {
        replacement->stream =
            errno == ENOENT ? open_temporary(replacement, mode_for_new_file()) : NULL;
    } else if (!S_ISREG(status.st_mode)) {
        replacement->stream = fopen(path, "w");
    } else if (access(path, W_OK) == 0) {
        replacement->stream = open_temporary(replacement, status.st_mode & MODE_BITS);
    }
    if (!replacement->stream) {
        replacement_discard(replacement);
        return file_report_unwritable(path, diagnostics);
    }
    return true;
}

bool replacement_begin_stream(Replacement *replacement, const char *path,
                              Diagnostics *diagnostics) {
    struct stat status;
    const bool is_new = lstat(path, &status) != 0;
    const bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const bool has_text = is_regular && status.st_size > 0;
    if ((file_is_dash(path) || has_text) && replacement_begin(replacement, path, NULL)) {
        return true;
    }
    FILE *const stream = fopen(path, "w");
    *replacement = (Replacement){stream, path, .is_new = is_new && stream,
                                 .was_empty = is_regular && !has_text};
    return stream || file_report_unwritable(path, diagnostics);
}

bool replacement_commit(Replacement *replacement, Diagnostics *diagnostics) {
    const char *const path = replacement->path;
    FILE *const stream = replacement->stream;
    bool written = fflush(stream) == 0 && !ferror(stream);
    if (written && replacement->temporary.length > 0) {
        written = fsync(fileno(stream)) == 0 && rename(text_string(&replacement->temporary),
                                                       text_string(&replacement->target)) == 0;
    }
    if (written) {
        text_clear(&replacement->temporary);
    }
    replacement->is_new = replacement->was_empty = false;
    replacement_discard(replacement);
    return written || file_report_unwritable(path, diagnostics);
}

bool file_replace(const char *path, Text *bytes, Diagnostics *diagnostics) {
    Replacement file;
    const bool has_begun = replacement_begin(&file, path, diagnostics);
    if (has_begun) {
        fputs(text_string(bytes), file.stream);
    }
    const bool good = has_begun && replacement_commit(&file, diagnostics);
    text_free(bytes);
    return good;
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
