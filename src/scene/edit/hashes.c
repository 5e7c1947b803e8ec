/* Rewrites the hashes in a scene's text. */
#include <inttypes.h>
#include <stdio.h>

#include "line.h"
#include "ticklab/scene/edit.h"
#include "ticklab/text/document.h"

/* A recording may have thousands, and once one differs so do all later ones. */
enum { MOST_HASHES_NAMED = 5 };

static void describe(Text *changes, const Scene *scene, uint32_t line) {
    text_add_printable(changes, scene->file);
    text_format(changes, line > 0 ? ":%" PRIu32 ": " : ": ", line);
}

static void renew_physics(Document *document, const Scene *scene, Text *changes) {
    Text line = {0};
    uint32_t number = 0;
    do {
        document_read(document, ++number, &line);
    } while (!line_starts_with(&line, "physics"));
    line_set_last_value(&line, number_exact(PHYSICS_REVISION).text);
    document_replace(document, number, text_string(&line));
    describe(changes, scene, number);
    text_format(changes, "physics %d is now %d\n", scene->physics, PHYSICS_REVISION);
    text_free(&line);
}

bool scene_renew_hashes(const Scene *scene, const uint64_t *hashes, Text *bytes, Text *changes) {
    Document *const document = document_open(scene->source);
    Text line = {0};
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
        document_read(document, check->place.line, &line);
        line_set_key(&line, NULL, "hash", digits.text);
        document_replace(document, check->place.line, text_string(&line));
        if (count++ < MOST_HASHES_NAMED) {
            describe(changes, scene, check->place.line);
            text_format(changes, "hash %016" PRIx64 " is now %s\n", check->hash, digits.text);
        }
    }
    if (count > MOST_HASHES_NAMED) {
        describe(changes, scene, 0);
        text_format(changes, "%zu more hashes are renewed too\n", count - MOST_HASHES_NAMED);
    }
    document_write(document, bytes);
    document_close(document);
    text_free(&line);
    return count > 0 || scene_is_of_other_physics(scene);
}
