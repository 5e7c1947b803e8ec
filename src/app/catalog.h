/* The scenes within reach: those on the command line, and the built-in ones. */
#ifndef APP_CATALOG_H
#define APP_CATALOG_H

#include "app/cli/options.h"
#include "ticklab/ui/viewer.h"

/* Without a scene: what a terminal opens, and what a headless run takes. */
#define OPENING_SCENE "welcome"
#define SANDBOX_SCENE "sandbox"

typedef struct {
    const char *name; /* as typed, or a built-in scene's */
    bool is_builtin;
    bool takes_options; /* it was asked for, so the command line's settings are meant for it */
    bool is_read_once;  /* standard input is, and so is every file in a kiosk */
    Text kept;
} SceneOrigin;

/* The two lists run in step. All zeros is empty. */
typedef struct {
    Arena arena;
    int given_count; /* the first so many are from the command line */
    ARRAY_OF(SceneOrigin) origins;
    ARRAY_OF(Listing) listings;
} Catalog;

void catalog_add_given(Catalog *catalog, const char *argument);
/* Returns its index. A file that is there already keeps its place. */
int catalog_add_saved(Catalog *catalog, const char *path, bool takes_options);
/* The lessons in their order, then the gallery. It reads them all, for their `about` lines. */
void catalog_add_builtins(Catalog *catalog);
/* The index of a built-in scene, or -1. */
int catalog_find_builtin(const Catalog *catalog, const char *name);
void catalog_free(Catalog *catalog);

/* Reports and returns false if there is none of that name. */
bool builtin_read(const char *name, Source *source, Diagnostics *diagnostics);
/* Whether an argument means a built-in scene: one has that name, and no file does. */
bool origin_names_builtin(const char *argument);
/* The source may point into `bytes`, which the caller releases. Reports and returns false. */
bool origin_read(SceneOrigin *origin, Text *bytes, Source *source, Diagnostics *diagnostics);

#endif
