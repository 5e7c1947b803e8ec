/* Rewrites the hashes and the `physics` line in a scene's text, for --update. */
#include <inttypes.h>
#include <stdio.h>

#include "editor.h"

/* A recording may have thousands, and once one differs so do all later ones. */
enum { MOST_HASHES_NAMED = 5 };

static void add_place(Text *changes, const Scene *scene, uint32_t line) {
    text_add_printable(changes, scene->file);
    text_format(changes, line > 0 ? ":%" PRIu32 ": " : ": ", line);
}

static void renew_physics(Document *document, const Scene *scene, Text *changes) {
    uint32_t number = 1;
    while (!line_starts_with(document_line(document, number), "physics")) {
        number++;
    }
    line_set_last_value(document_edit(document, number), number_exact(PHYSICS_REVISION).text);
    add_place(changes, scene, number);
    text_format(changes, "physics %d is now %d\n", scene->physics, PHYSICS_REVISION);
}

bool scene_renew_hashes(const Scene *scene, const uint64_t *hashes, Text *bytes, Text *changes) {
    Document *const document = document_open(scene->source);
    size_t count = 0;
    if (scene_is_of_other_physics(scene)) {
        renew_physics(document, scene, changes);
    }
    for (size_t i = 0; i < scene->checks.count; i++) {
        const Check *const check = &scene->checks.items[i];
        if (hashes[i] == check->hash) {
            continue;
        }
        NumberText digits;
        snprintf(digits.text, sizeof digits.text, "%016" PRIx64, hashes[i]);
        line_set_key(document_edit(document, check->place.line), "hash", digits.text);
        if (count++ < MOST_HASHES_NAMED) {
            add_place(changes, scene, check->place.line);
            text_format(changes, "hash %016" PRIx64 " is now %s\n", check->hash, digits.text);
        }
    }
    if (count > MOST_HASHES_NAMED) {
        add_place(changes, scene, 0);
        text_format(changes, "%zu more hashes are renewed too\n", count - MOST_HASHES_NAMED);
    }
    document_write(document, bytes);
    document_close(document);
    return count > 0 || scene_is_of_other_physics(scene);
}
