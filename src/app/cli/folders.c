/* Finds the scenes and the golden traces of a suite, which is a folder on the command line. */
#include <errno.h>
#include <ftw.h>
#include <string.h>

#include "app/catalog.h"
#include "app/files.h"
#include "options.h"

#define SCENE_SUFFIX ".scene"
#define GOLDEN_SUFFIX ".csv"

enum { OPEN_FOLDERS = 16 };

typedef struct {
    Options *options;
    Diagnostics *diagnostics;
    size_t root_length;
} Walk;

static Walk *walk; /* nftw gives its callback no context */

/* Editors and macOS leave files such as .#a.scene and ._a.scene, and tools keep copies in folders
 * such as .git. So names that start with a dot are left out. */
static int visit(const char *path, const struct stat *status, int kind, struct FTW *place) {
    const char *const dot = strrchr(path + place->base, '.');
    if (place->level > 0 && strstr(path + walk->root_length - 1, "/.")) {
        return 0;
    }
    if (kind == FTW_DNR || kind == FTW_NS) {
        diagnostics_error(walk->diagnostics, (Place){.file = path},
                          "cannot read it, and it may hold scenes of the suite");
    } else if (dot && text_same_word(dot, SCENE_SUFFIX) &&
               (kind == FTW_SLN || S_ISREG(status->st_mode))) {
        ARRAY_PUSH(walk->options->scenes, arena_string(&walk->options->arena, path, strlen(path)));
    }
    return 0;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* NULL if the scene has none. A broken link counts, so that it is reported. */
static const char *golden_of(const char *scene, Arena *arena) {
    Text path = {0};
    text_format(&path, "%.*s" GOLDEN_SUFFIX, (int)(strlen(scene) - strlen(SCENE_SUFFIX)), scene);
    const char *const kept = text_keep(arena, &path);
    struct stat status;
    return lstat(kept, &status) == 0 ? kept : NULL;
}

static void add_folder(Options *options, const char *folder, Diagnostics *diagnostics) {
    const size_t first = options->scenes.count;
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/') {
        length--;
    }
    walk = &(Walk){options, diagnostics, length};
    const bool was_read =
        nftw(arena_string(&options->arena, folder, length), visit, OPEN_FOLDERS, 0) == 0;
    walk = NULL;
    if (!was_read) {
        diagnostics_error(diagnostics, (Place){.file = folder}, "cannot read it: %s",
                          strerror(errno));
    } else if (options->scenes.count == first) {
        diagnostics_error(diagnostics, (Place){.file = folder},
                          "there is no " SCENE_SUFFIX
                          " file in this folder or under it, so nothing to test");
    } else {
        qsort(options->scenes.items + first, options->scenes.count - first, sizeof(const char *),
              compare_paths);
    }
    for (size_t i = first; i < options->scenes.count; i++) {
        ARRAY_PUSH(options->goldens, golden_of(options->scenes.items[i], &options->arena));
    }
}

void options_expand_folders(Options *options, Diagnostics *diagnostics) {
    const Strings given = options->scenes;
    ARRAY_FORGET(options->scenes);
    for (size_t i = 0; i < given.count; i++) {
        const char *const name = given.items[i];
        struct stat status;
        if (!file_is_dash(name) && !origin_names_builtin(name) && stat(name, &status) == 0 &&
            S_ISDIR(status.st_mode)) {
            options->is_suite = true;
            add_folder(options, name, diagnostics);
        } else {
            ARRAY_PUSH(options->scenes, name);
            ARRAY_PUSH(options->goldens, NULL);
        }
    }
    free(given.items);
}
