/* The scenes that can be opened: those on the command line, the built-in ones, those in the
 * current folder, and those saved during this run. */
#ifndef APP_CATALOG_H
#define APP_CATALOG_H

#include "app/cli/options.h"
#include "ticklab/ui/viewer.h"

/* A terminal opens this scene when the command line names none. */
#define OPENING_SCENE "welcome"
#define SANDBOX_SCENE "sandbox"

/* Where a scene's text comes from. */
typedef struct {
    const char *name; /* as typed, or a built-in scene's */
    bool is_builtin;
    bool takes_options; /* the command line's settings apply to it, since the user named it */
    bool is_read_once;  /* true for standard input, in a sweep, and for every file in a kiosk */
    Text kept;          /* its bytes, if it is read only once */
} SceneOrigin;

/* origins[i] and listings[i] describe the same scene. All zeros is an empty catalog. */
typedef struct {
    Arena arena;
    int given_count; /* this many scenes, at the start, are from the command line */
    ARRAY_OF(SceneOrigin) origins;
    ARRAY_OF(Listing) listings;
} Catalog;

void catalog_add_given(Catalog *catalog, const char *argument);
/* Adds a file that the user has just saved, unless it is listed already. Returns its index. */
int catalog_add_saved(Catalog *catalog, const char *path, bool takes_options);
/* Adds the .scene files of the current folder that are not listed yet, and notes which are gone. */
void catalog_add_folder(Catalog *catalog);
/* Adds the lessons in order, and then the gallery. Each scene is parsed for its `about` line. */
void catalog_add_builtins(Catalog *catalog);
/* The index of a built-in scene, or -1. */
int catalog_find_builtin(const Catalog *catalog, const char *name);
void catalog_free(Catalog *catalog);

/* Finds a built-in scene or program. Reports and returns false if none has that name. */
bool builtin_read(const char *name, Source *source, Diagnostics *diagnostics);
/* Whether an argument means a built-in scene: one has that name, and no file does. */
bool origin_names_builtin(const char *argument);
/* Reads a scene's text. `source` may point into `bytes`, which the caller frees. Reports and
 * returns false if it cannot be read. */
bool origin_read(SceneOrigin *origin, Text *bytes, Source *source, Diagnostics *diagnostics);

#endif
