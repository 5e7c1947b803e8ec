#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_CHUNK = 16 << 10, MOST_LINKS_FOLLOWED = 40 };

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

void file_add_link_target(Text *out, const char *path) {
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
    text_add(out, text_string(&target));
    text_free(&target);
}

/* The path without links or dots, also of a file that is still to be made. */
static void add_resolved(Text *out, const char *typed) {
    Text target = {0};
    file_add_link_target(&target, typed);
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
    text_format(out, "%s%s%s", resolved ? resolved : path, resolved && *name ? "/" : "",
                resolved ? name : "");
    free(resolved);
    text_free(&target);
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

void file_find_free_path(Text *out, const char *path, const char *suffix) {
    const char *const dot = strrchr(path, '.');
    const int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    struct stat status;
    text_clear(out);
    text_format(out, "%s%s", path, suffix);
    for (int copy = 2; lstat(text_string(out), &status) == 0; copy++) {
        text_clear(out);
        text_format(out, "%.*s-%d%s%s", stem, path, copy, path + stem, suffix);
    }
}
