/* Lists the scenes that can be opened, and reads their text from a file or from the program. */
#include "catalog.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "builtin.h"
#include "files.h"

static const char GIVEN[] = "Command line";
static const char OWN[] = "Your files";
static const char GALLERY[] = "Gallery";

typedef struct {
    Listing listing;
    int rank;
} RankedListing;

/* Looks only at the first `among` files, so that a search can leave out the programs. */
static const BuiltinFile *builtin_named(const char *name, size_t among) {
    for (size_t i = 0; i < among; i++) {
        if (text_same_word(BUILTIN_FILES[i].name, name)) {
            return &BUILTIN_FILES[i];
        }
    }
    return NULL;
}

static Source source_of(const BuiltinFile *builtin) {
    return (Source){builtin->name, (const char *)builtin->bytes, builtin->length, NULL};
}

bool origin_names_builtin(const char *argument) {
    struct stat status;
    return builtin_named(argument, BUILTIN_SCENE_COUNT) &&
           (stat(argument, &status) != 0 || S_ISDIR(status.st_mode));
}

void catalog_add_given(Catalog *catalog, const char *argument) {
    const bool is_builtin = origin_names_builtin(argument);
    ARRAY_PUSH(catalog->origins, (SceneOrigin){.name = argument,
                                               .is_builtin = is_builtin,
                                               .takes_options = true,
                                               .is_read_once = file_is_dash(argument)});
    const bool is_file = !is_builtin && !file_is_dash(argument);
    ARRAY_PUSH(catalog->listings,
               (Listing){argument, "", "", GIVEN, LISTED_GIVEN, .is_file = is_file});
    catalog->given_count++;
}

static const char *keep_text(Catalog *catalog, const char *text) {
    return arena_string(&catalog->arena, text, strlen(text));
}

static void add_own(Catalog *catalog, const char *path, bool takes_options) {
    const char *const name = keep_text(catalog, path);
    ARRAY_PUSH(catalog->origins, (SceneOrigin){.name = name, .takes_options = takes_options});
    ARRAY_PUSH(catalog->listings, (Listing){name, "", "", OWN, LISTED_OWN, .is_file = true});
}

int catalog_add_saved(Catalog *catalog, const char *path, bool takes_options) {
    for (size_t i = 0; i < catalog->listings.count; i++) {
        if (catalog->listings.items[i].is_file &&
            file_is_same(path, catalog->listings.items[i].name, STDOUT_FILENO)) {
            catalog->origins.items[i].takes_options |= takes_options;
            return (int)i;
        }
    }
    add_own(catalog, path, takes_options);
    return (int)catalog->listings.count - 1;
}

/* Only regular files count, since opening a pipe would block. file_fingerprint is 0 for others. */
void catalog_add_folder(Catalog *catalog) {
    glob_t found = {0};
    if (glob("*.[Ss][Cc][Ee][Nn][Ee]", GLOB_NOSORT, NULL, &found) == 0) {
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, file_compare_paths);
    }
    bool *const is_listed = memory_alloc(found.gl_pathc, sizeof *is_listed);
    for (size_t i = 0; i < catalog->listings.count; i++) {
        Listing *const listing = &catalog->listings.items[i];
        const char *const slash = strrchr(listing->name, '/');
        const char *const name = slash ? slash + 1 : listing->name;
        char *const *const match = listing->is_file && found.gl_pathc > 0
                                       ? bsearch(&name, found.gl_pathv, found.gl_pathc,
                                                 sizeof *found.gl_pathv, file_compare_paths)
                                       : NULL;
        if (match && (!slash || file_is_same(name, listing->name, STDOUT_FILENO))) {
            is_listed[match - found.gl_pathv] = true;
        }
        listing->is_gone = listing->kind == LISTED_OWN && file_fingerprint(listing->name) == 0;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (!is_listed[i] && file_fingerprint(found.gl_pathv[i]) != 0) {
            add_own(catalog, found.gl_pathv[i], false);
        }
    }
    free(is_listed);
    globfree(&found);
}

/* The opening scene and the sandbox lead the gallery. */
static int gallery_rank(const char *name) {
    return INT_MAX - 2 * (strcmp(name, OPENING_SCENE) == 0) - (strcmp(name, SANDBOX_SCENE) == 0);
}

static RankedListing describe(Catalog *catalog, const BuiltinFile *builtin) {
    const Source source = source_of(builtin);
    Diagnostics diagnostics = {0};
    Scene *const scene = scene_parse(&source, NULL, &diagnostics);
    Listing listing = {builtin->name, keep_text(catalog, scene ? scene->about : ""),
                       keep_text(catalog, scene ? scene->title : ""), .kind = LISTED_GALLERY,
                       .section = GALLERY};
    const LessonDef lesson = scene ? scene->lesson : (LessonDef){0};
    if (lesson.number > 0) {
        listing.kind = LISTED_LESSON;
        listing.is_essential = lesson.is_essential;
        listing.section = keep_text(catalog, lesson.chapter ? lesson.chapter : "Other lessons");
        snprintf(listing.number, sizeof listing.number, "%2d", lesson.number % 10000);
    }
    diagnostics_free(&diagnostics);
    scene_destroy(scene);
    return (RankedListing){listing,
                           lesson.number > 0 ? lesson.number : gallery_rank(builtin->name)};
}

static int compare_ranks(const void *left, const void *right) {
    const RankedListing *const a = left;
    const RankedListing *const b = right;
    return a->rank != b->rank ? ORDER_OF(a->rank, b->rank)
                              : strcmp(a->listing.name, b->listing.name);
}

void catalog_add_builtins(Catalog *catalog) {
    RankedListing *const ranked = memory_alloc(BUILTIN_SCENE_COUNT, sizeof *ranked);
    for (size_t i = 0; i < BUILTIN_SCENE_COUNT; i++) {
        ranked[i] = describe(catalog, &BUILTIN_FILES[i]);
    }
    qsort(ranked, BUILTIN_SCENE_COUNT, sizeof *ranked, compare_ranks);
    for (size_t i = 0; i < BUILTIN_SCENE_COUNT; i++) {
        ARRAY_PUSH(catalog->origins,
                   (SceneOrigin){.name = ranked[i].listing.name, .is_builtin = true});
        ARRAY_PUSH(catalog->listings, ranked[i].listing);
    }
    free(ranked);
}

int catalog_find_builtin(const Catalog *catalog, const char *name) {
    for (size_t i = 0; i < catalog->origins.count; i++) {
        if (catalog->origins.items[i].is_builtin &&
            text_same_word(catalog->origins.items[i].name, name)) {
            return (int)i;
        }
    }
    return -1;
}

void catalog_free(Catalog *catalog) {
    for (size_t i = 0; i < catalog->origins.count; i++) {
        text_free(&catalog->origins.items[i].kept);
    }
    FREE_ALL(catalog->origins.items, catalog->listings.items);
    arena_free(&catalog->arena);
}

static bool report_unknown(const char *name, size_t among, const char *what, const char *hint,
                           Diagnostics *diagnostics) {
    Advice advice = {.word = name};
    for (size_t i = 0; i < among; i++) {
        advice_offer(&advice, BUILTIN_FILES[i].name);
    }
    return diagnostics_error(diagnostics, (Place){.file = name}, "no such %s; %s", what,
                             advice_text(&advice, hint));
}

bool builtin_read(const char *name, Source *source, Diagnostics *diagnostics) {
    const BuiltinFile *const builtin = builtin_named(name, BUILTIN_FILE_COUNT);
    if (!builtin) {
        return report_unknown(name, BUILTIN_FILE_COUNT, "scene or program",
                              "--list shows the built-in scenes, and --help the programs",
                              diagnostics);
    }
    *source = source_of(builtin);
    return true;
}

bool origin_read(SceneOrigin *origin, Text *bytes, Source *source, Diagnostics *diagnostics) {
    struct stat status;
    if (origin->is_builtin) {
        return builtin_read(origin->name, source, diagnostics);
    }
    if (origin->is_read_once) {
        bytes = &origin->kept;
    }
    if (bytes->length == 0 && !file_is_dash(origin->name) && stat(origin->name, &status) != 0 &&
        errno == ENOENT) {
        return report_unknown(origin->name, BUILTIN_SCENE_COUNT, "file or built-in scene",
                              "--list shows the built-in ones", diagnostics);
    }
    if (!file_is_dash(origin->name) && stat(origin->name, &status) == 0 &&
        S_ISDIR(status.st_mode) && access(origin->name, R_OK) == 0) {
        return diagnostics_error(
            diagnostics, (Place){.file = origin->name},
            "there is no .scene file in this folder or under it, so nothing to run");
    }
    const bool good = bytes->length > 0 ||
                      file_read(origin->name, SCENE_MAX_BYTES, "a scene", bytes, diagnostics);
    *source = file_source(origin->name, bytes);
    return good;
}
