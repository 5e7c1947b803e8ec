/* Building with the mouse in a room of a known scale, and what is then saved. */
#ifndef TESTS_BUILDING_FIXTURE_H
#define TESTS_BUILDING_FIXTURE_H

#include "ui_fixture.h"

/* Two columns and one row a metre. */
#define ROOM "world size=39,17\n"
#define CART                                                                                   \
    ROOM "box frame pos=10,3 size=8,2\ncircle wheel pos=6,2 radius=1.5\ncircle far pos=30,9\n" \
         "hinge a=frame b=wheel at=6,2\nrope a=frame@4,1 b=14,12\n"

static inline void build_in(const char *text) {
    open_scene(text);
    act(ACTION_BUILD);
}

static inline void mouse_at(InputKind kind, int col, int row) {
    viewer_handle(viewer, &(InputEvent){kind, .col = col, .row = row}, sim->now);
}

static inline void mouse(InputKind kind, double x, double y) {
    mouse_at(kind, (int)(1 + 2 * x), (int)(19 - y));
}

static inline void drag(double x, double y, double to_x, double to_y) {
    mouse(INPUT_MOUSE_PRESS, x, y);
    mouse(INPUT_MOUSE_DRAG, (x + to_x) / 2, to_y);
    mouse(INPUT_MOUSE_RELEASE, to_x, to_y);
}

static inline void click(double x, double y) {
    drag(x, y, x, y);
}

static inline void take(const char *name) {
    const Toolbox *const toolbox = &viewer_view(viewer)->toolbox;
    for (int presses = 0; strcmp(toolbox->label_of(toolbox->current).name, name) != 0; presses++) {
        assert_true(presses <= toolbox->count);
        act(ACTION_TOOL_NEXT);
    }
}

/* To be freed. */
static inline char *saved(void) {
    Text text = {0};
    assert_int_equal(editor_write_text(sim->construction.editor, NULL, &text), SAVED_EXACTLY);
    return text.bytes;
}

static inline void assert_saved(const char *lines, bool is_there) {
    char *const text = saved();
    if ((strstr(text, lines) != NULL) != is_there) {
        fail_msg("%s\n%s in\n%s", lines, is_there ? "is not" : "is", text);
    }
    free(text);
}

static inline uint64_t hash_after_a_second(const Scene *scene, Settings settings) {
    Scene copy = *scene;
    copy.settings = settings;
    Lane lane;
    lane_init(&lane, &copy, 0, &(LaneOptions){0});
    for (int i = 0; i < 60; i++) {
        world_begin_tick(lane.state.world);
        world_step(lane.state.world, 1.0 / 60);
    }
    const uint64_t hash = world_hash(lane.state.world);
    lane_free(&lane);
    return hash;
}

static inline void assert_loads_as_the_same_world(const char *text) {
    Diagnostics diagnostics = {0};
    Scene *const loaded =
        scene_parse(&(Source){"saved", text, strlen(text), NULL}, NULL, &diagnostics);
    if (!loaded || diagnostics.text.length > 0) {
        fail_msg("%s%s", text, text_string(&diagnostics.text));
        return;
    }
    assert_int_equal(loaded->links.count, sim->scene->links.count);
    if (hash_after_a_second(loaded, loaded->settings) !=
        hash_after_a_second(sim->scene, sim->lanes->chosen)) {
        fail_msg("it runs differently:\n%s", text);
    }
    scene_destroy(loaded);
}

#endif
