/* Finds the scenes of a suite, which is a folder on the command line. NAME.csv beside NAME.scene is
 * that scene's golden trace: a saved log that its run must match. */
#include <dirent.h>
#include <string.h>

#include "app/catalog.h"
#include "app/files.h"
#include "options.h"

#define SCENE_SUFFIX ".scene"
#define GOLDEN_SUFFIX ".csv"

/* A folder that is being read, and those that it is in. A link may lead back to one of them. */
typedef struct Ancestor {
    const struct stat *status;
    const struct Ancestor *parent;
} Ancestor;

static bool is_ancestor(const Ancestor *folder, const struct stat *status) {
    return folder && ((folder->status->st_dev == status->st_dev &&
                       folder->status->st_ino == status->st_ino) ||
                      is_ancestor(folder->parent, status));
}

/* A folder that cannot be read and a broken link are added like scenes, so that they are reported.
 * Editors and macOS leave files such as .#a.scene and ._a.scene, and tools keep copies in folders
 * such as .git. So names that start with a dot are left out. */
static void add_scenes_under(Strings *scenes, Arena *arena, const char *path,
                             const Ancestor *folder) {
    DIR *const stream = opendir(path);
    if (!stream) {
        ARRAY_PUSH(*scenes, path);
        return;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(stream));) {
        if (entry->d_name[0] == '.') {
            continue;
        }
        Text joined = {0};
        text_format(&joined, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/",
                    entry->d_name);
        const char *const child = text_keep(arena, &joined);
        struct stat status;
        const bool exists = stat(child, &status) == 0;
        if (exists && S_ISDIR(status.st_mode) && !is_ancestor(folder, &status)) {
            add_scenes_under(scenes, arena, child, &(Ancestor){&status, folder});
        } else if (file_has_suffix(child, SCENE_SUFFIX) && (!exists || S_ISREG(status.st_mode))) {
            ARRAY_PUSH(*scenes, child);
        }
    }
    closedir(stream);
}

bool folder_has_scenes(const char *path) {
    Strings scenes = {0};
    Arena arena = {0};
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        add_scenes_under(&scenes, &arena, path, &(Ancestor){&status, NULL});
    }
    free(scenes.items);
    arena_free(&arena);
    return scenes.count > 0;
}

/* NULL if the scene has none. A broken link counts, so that it is reported. */
static const char *golden_of(const char *scene, Arena *arena) {
    if (!file_has_suffix(scene, SCENE_SUFFIX)) {
        return NULL;
    }
    Text path = {0};
    text_format(&path, "%.*s" GOLDEN_SUFFIX, (int)(strlen(scene) - strlen(SCENE_SUFFIX)), scene);
    const char *const kept = text_keep(arena, &path);
    struct stat status;
    return lstat(kept, &status) == 0 ? kept : NULL;
}

static void add_folder(Options *options, const char *folder, const struct stat *status) {
    const size_t first = options->scenes.count;
    add_scenes_under(&options->scenes, &options->arena, folder, &(Ancestor){status, NULL});
    if (options->scenes.count == first) {
        ARRAY_PUSH(options->scenes, folder);
    }
    qsort(options->scenes.items + first, options->scenes.count - first, sizeof(const char *),
          file_compare_paths);
    for (size_t i = first; i < options->scenes.count; i++) {
        ARRAY_PUSH(options->goldens, golden_of(options->scenes.items[i], &options->arena));
    }
}

void options_expand_folders(Options *options) {
    const Strings given = options->scenes;
    ARRAY_FORGET(options->scenes);
    for (size_t i = 0; i < given.count; i++) {
        const char *const name = given.items[i];
        struct stat status;
        if (!file_is_dash(name) && !origin_names_builtin(name) && stat(name, &status) == 0 &&
            S_ISDIR(status.st_mode)) {
            options->is_suite = true;
            add_folder(options, name, &status);
        } else {
            ARRAY_PUSH(options->scenes, name);
            ARRAY_PUSH(options->goldens, NULL);
        }
    }
    free(given.items);
}
