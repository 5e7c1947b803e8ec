/* Reads files, compares paths, polls for changes, and replaces files through temporary ones. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"
#include "ticklab/base/hash.h"
#include "ticklab/base/memory.h"
#include "ticklab/base/pack.h"

enum { READ_CHUNK = 16 << 10, MOST_LINKS_FOLLOWED = 40 };

bool file_is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

bool file_has_suffix(const char *path, const char *suffix) {
    const char *const dot = strrchr(path, '.');
    return dot && text_same_word(dot, suffix);
}

int file_compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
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

bool file_holds(const char *path, const char *bytes, size_t length) {
    struct stat status;
    Diagnostics unused = {0};
    Text found = {0};
    const bool holds = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                       file_read(path, length, "", &found, &unused) && found.length == length &&
                       memcmp(text_string(&found), bytes, length) == 0;
    text_free(&found);
    diagnostics_free(&unused);
    return holds;
}

bool input_open(InputFile *input, const char *path, size_t limit, const char *what,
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

void input_close(InputFile *input) {
    if (input->source.stream) {
        fclose(input->source.stream);
    }
    text_free(&input->bytes);
}

static bool find_status(const char *path, int dash, struct stat *status) {
    return (file_is_dash(path) ? fstat(dash, status) : stat(path, status)) == 0;
}

/* Follows the symbolic links at the path's end, even to a file that is not there. */
static Text link_target(const char *path) {
    Text target = {0};
    text_add(&target, path);
    for (int followed = 0; followed < MOST_LINKS_FOLLOWED; followed++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(text_string(&target), link, sizeof link);
        if (length <= 0) {
            break;
        }
        const char *const slash = link[0] == '/' ? NULL : strrchr(text_string(&target), '/');
        target.length = slash ? (size_t)(slash - target.bytes) + 1 : 0;
        text_add_bytes(&target, link, (size_t)length);
    }
    return target;
}

/* The absolute path without links or dots. This works for a file that does not exist yet too. */
static Text canonical_path(const char *typed) {
    Text target = link_target(typed);
    const char *const path = text_string(&target);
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
    Text canonical = {0};
    text_format(&canonical, "%s%s%s", resolved ? resolved : path, resolved && *name ? "/" : "",
                resolved ? name : "");
    free(resolved);
    text_free(&target);
    return canonical;
}

bool file_is_same(const char *output, const char *other, int other_dash) {
    struct stat a;
    struct stat b;
    const bool has_a = find_status(output, STDOUT_FILENO, &a);
    const bool has_b = find_status(other, other_dash, &b);
    if (has_a || has_b) {
        return has_a && has_b && S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    }
    Text a_path = canonical_path(output);
    Text b_path = canonical_path(other);
    const bool same = strcmp(text_string(&a_path), text_string(&b_path)) == 0;
    text_free(&a_path);
    text_free(&b_path);
    return same;
}

Text file_unused_path(const char *path, const char *suffix) {
    const char *const dot = strrchr(path, '.');
    const int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    struct stat status;
    Text name = {0};
    text_format(&name, "%s%s", path, suffix);
    for (int copy = 2; lstat(text_string(&name), &status) == 0; copy++) {
        text_clear(&name);
        text_format(&name, "%.*s-%d%s%s", stem, path, copy, path + stem, suffix);
    }
    return name;
}

#define POLL_PERIOD (150 * MILLISECOND)

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

uint64_t file_fingerprint(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return 0;
    }
    const double facts[] = {
        (double)status.st_ino,         (double)status.st_size,
        (double)status.st_mtim.tv_sec, (double)status.st_mtim.tv_nsec,
        (double)status.st_ctim.tv_sec, (double)status.st_ctim.tv_nsec,
    };
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        hash = hash_double(hash, facts[i]);
    }
    return hash;
}

Watch watch_start(const char *path) {
    const uint64_t known = path ? file_fingerprint(path) : 0;
    return (Watch){.path = known != 0 ? path : NULL, .known = known, .seen = known};
}

bool watch_has_changed(Watch *watch, RealTime now) {
    if (!watch->path || now < watch->next_poll) {
        return false;
    }
    const uint64_t before = watch->seen;
    watch->next_poll = now + POLL_PERIOD;
    watch->seen = file_fingerprint(watch->path);
    return watch->seen != 0 && watch->seen != watch->known && watch->seen == before;
}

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

/* It is made in the target's folder, since a rename is atomic only within one file system. */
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
static int inherited_descriptor(const struct stat *file) {
    for (int descriptor = 0; descriptor < INHERITED_DESCRIPTORS; descriptor++) {
        struct stat status;
        if (fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
            return descriptor;
        }
    }
    return -1;
}

static FILE *open_for(Replacement *replacement, WriteMode mode) {
    const char *const path = replacement->path;
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT) {
        return NULL;
    }
    const int descriptor = exists ? inherited_descriptor(&status) : -1;
    if (descriptor >= 0) {
        return fdopen(dup(descriptor), "w");
    }
    if (exists && !S_ISREG(status.st_mode)) {
        return fopen(path, "w");
    }
    if (exists && access(path, W_OK) != 0) {
        return NULL;
    }
    replacement->target = link_target(path);
    const bool has_nothing = !exists || status.st_size == 0;
    FILE *const stream = mode == WRITE_STREAMED && has_nothing
                             ? fopen(path, "w")
                             : open_temporary(replacement, exists ? status.st_mode & MODE_BITS
                                                                  : mode_for_new_file());
    replacement->is_new = stream && !exists;
    replacement->was_empty = stream && exists && has_nothing;
    return stream;
}

bool replacement_begin(Replacement *replacement, const char *path, WriteMode mode,
                       Diagnostics *diagnostics) {
    *replacement = (Replacement){.path = path};
    replacement->stream = file_is_dash(path) ? stdout : open_for(replacement, mode);
    if (!replacement->stream) {
        replacement_discard(replacement);
        return file_report_unwritable(path, diagnostics);
    }
    return true;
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

void replacement_pack(Replacement *replacement, Text *out) {
    pack_string(out, replacement->path);
    pack_string(out, text_string(&replacement->target));
    pack_string(out, text_string(&replacement->temporary));
    pack_bytes(out, &replacement->is_new, sizeof(bool));
    pack_bytes(out, &replacement->was_empty, sizeof(bool));
    release(replacement);
}

Replacement replacement_unpack(const char **packed, Arena *arena) {
    const char *const path = unpack_string(packed);
    Replacement replacement = {.path = arena_string(arena, path, strlen(path))};
    text_add(&replacement.target, unpack_string(packed));
    text_add(&replacement.temporary, unpack_string(packed));
    unpack_bytes(packed, &replacement.is_new, sizeof(bool));
    unpack_bytes(packed, &replacement.was_empty, sizeof(bool));
    return replacement;
}

bool replacement_write(Replacement *replacement, const char *path, const Text *bytes,
                       Diagnostics *diagnostics) {
    if (!replacement_begin(replacement, path, WRITE_WHOLE, diagnostics)) {
        return false;
    }
    fwrite(text_string(bytes), 1, bytes->length, replacement->stream);
    const bool written = replacement_close(replacement, diagnostics);
    if (!written) {
        replacement_discard(replacement);
    }
    return written;
}

bool replacement_can_repeat(const char *path) {
    struct stat status;
    return !file_is_dash(path) && (stat(path, &status) != 0 ||
                                   (S_ISREG(status.st_mode) && inherited_descriptor(&status) < 0));
}

bool replacement_is_possible(const char *path, Diagnostics *diagnostics) {
    struct stat status;
    /* A named pipe is not tried: closing it would give its reader an end of file. */
    if (file_is_dash(path) || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        return true;
    }
    Replacement trial;
    if (!replacement_begin(&trial, path, WRITE_WHOLE, diagnostics)) {
        return false;
    }
    const bool has_room = trial.temporary.length == 0 ||
                          (fputc('\n', trial.stream) != EOF && fflush(trial.stream) == 0);
    replacement_discard(&trial);
    return has_room || file_report_unwritable(path, diagnostics);
}
