/* However a scene was typed, its edits and its new hashes can be written into its text. */
#include "fuzz.h"
#include "ticklab/scene/edit.h"

enum { MOST_BODIES = 60, MOST_CUES = 1000, EDITOR_BYTES = 1 << 20 };

static const SceneExtras EXTRAS = {.max_bodies = MOST_BODIES};

static void require_new_hashes(const Scene *scene) {
    uint64_t *const hashes = memory_alloc(scene->checks.count, sizeof *hashes);
    for (size_t i = 0; i < scene->checks.count; i++) {
        hashes[i] = scene->checks.items[i].hash + check_is_renewable(&scene->checks.items[i]);
    }
    Text bytes = {0};
    Text changes = {0};
    Diagnostics diagnostics = {0};
    scene_renew_hashes(scene, hashes, &bytes, &changes);
    Scene *const again = scene_parse(&(Source){"renewed", text_string(&bytes), bytes.length, NULL},
                                     &EXTRAS, &diagnostics);
    require(again && again->checks.count == scene->checks.count, text_string(&diagnostics.text));
    for (size_t i = 0; i < scene->checks.count; i++) {
        require(again->checks.items[i].hash == hashes[i], "each hash is renewed");
    }
    scene_destroy(again);
    diagnostics_free(&diagnostics);
    text_free(&changes);
    text_free(&bytes);
    free(hashes);
}

/* A step past a key's limits is refused, and leaves nothing to save. */
static void step_key(Editor *editor, Part part, size_t choice) {
    const Scene *const scene = editor_scene(editor);
    Property rows[MOST_PROPERTIES];
    const int row = (int)(choice % (size_t)part_properties(scene, part, rows));
    Diagnostics diagnostics = {0};
    edit_set_property(editor, &part, 1, rows[row].name, property_stepped(scene, part, row, 1).text,
                      &diagnostics);
    diagnostics_free(&diagnostics);
}

/* The file's size chooses the body and what is done to it. */
static void require_saved_edit(Scene *scene, size_t size) {
    Editor *const editor = editor_create(scene, EDITOR_BYTES);
    const int32_t body = (int32_t)(size / 4 % scene->bodies.count);
    editor_begin(editor);
    if (size % 4 == 0) {
        edit_apply(editor,
                   &(Command){COMMAND_REMOVE, .body = {scene->bodies.items[body].name, body}});
    } else if (size % 4 == 1) {
        step_key(editor, (Part){PART_BODY, body, 1}, size / 4);
    } else if (size % 4 == 2) {
        edit_move_alone(editor, body, &(Motion){.shift = {1, 0}, .grain = 0.01});
    } else if (size % 8 == 3 && scene->links.count > 0) {
        step_key(editor, (Part){PART_LINK, (int32_t)(size / 8 % scene->links.count), 1}, size / 8);
    } else {
        step_key(editor, (Part){PART_WORLD, 0, 0}, size / 8);
    }
    editor_end(editor);
    Text bytes = {0};
    require(editor_write_text(editor, &EXTRAS, &bytes) != SAVED_NOTHING, "an edit can be saved");
    text_free(&bytes);
    editor_destroy(editor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Source source = source_of(data, size);
    Diagnostics diagnostics = {0};
    Scene *const scene = scene_parse(&source, &EXTRAS, &diagnostics);
    if (scene && scene->cues.count <= MOST_CUES) {
        scene_keep_source(scene, &source);
        require_new_hashes(scene);
        if (scene->bodies.count > 0) {
            require_saved_edit(scene, size);
        }
    }
    scene_destroy(scene);
    diagnostics_free(&diagnostics);
    return 0;
}
