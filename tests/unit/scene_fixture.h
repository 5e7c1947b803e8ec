/* Reading scenes in tests. What these return lasts until the next call. */
#ifndef TESTS_SCENE_FIXTURE_H
#define TESTS_SCENE_FIXTURE_H

#include <stdlib.h>
#include <string.h>

#include "scene_written.h"
#include "unit.h"

static Scene *last_scene;
static Diagnostics last_diagnostics;

static inline const char *messages(void) {
    return text_string(&last_diagnostics.text);
}

/* For calls that report without making a scene. */
static inline Diagnostics *fresh_diagnostics(void) {
    diagnostics_free(&last_diagnostics);
    return &last_diagnostics;
}

static inline const Scene *parse_bytes(const char *bytes, size_t length,
                                       const SceneExtras *extras) {
    scene_destroy(last_scene);
    last_scene =
        scene_parse(&(Source){"t.scene", bytes, length, NULL}, extras, fresh_diagnostics());
    return last_scene;
}

static inline const Scene *parse_with(const char *text, const SceneExtras *extras) {
    if (!parse_bytes(text, strlen(text), extras)) {
        fail_msg("%s", messages());
        abort(); /* Never reached, which the analyser cannot know. */
    }
    return last_scene;
}

static inline const Scene *parse(const char *text) {
    return parse_with(text, NULL);
}

#define assert_said(part)                                 \
    do {                                                  \
        if (!strstr(messages(), part)) {                  \
            fail_msg("no '%s' in: %s", part, messages()); \
        }                                                 \
    } while (0)

#define assert_vector(found, wanted_x, wanted_y) \
    do {                                         \
        assert_near((found).x, wanted_x, 1e-12); \
        assert_near((found).y, wanted_y, 1e-12); \
    } while (0)

#define assert_span(found, num, den) \
    assert_int_equal(span_compare(found, span_from_fraction(num, den)), 0)

#define assert_named(scene, name, wanted) \
    assert_string_equal(names_text((scene)->names, name).text, wanted)

#endif
