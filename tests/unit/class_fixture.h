/* A host and its followers on a simulated clock. The host is the `viewer` of ui_fixture.h. */
#ifndef TESTS_CLASS_FIXTURE_H
#define TESTS_CLASS_FIXTURE_H

#include "ticklab/sim/lesson.h"
#include "ui_fixture.h"

#define QUIZ_LANES                           \
    "note \"Which is too fast?\"\n"          \
    "reveal 1s \"Cause: one\"\n"             \
    "world gravity=0,0 walls=none\n"         \
    "loop frames=120\n"                      \
    "lane \"wrong: eager\" step=per-frame\n" \
    "lane \"right: paid\"\n"                 \
    "view stop=1s layout=rows\n"             \
    "circle ball pos=0,0 vel=4,0\n"
#define QUIZ "lesson 1 asks=wrong\n" QUIZ_LANES

static ARRAY_OF(Viewer *) followers;
static RealTime class_clock;

static inline void leave(Viewer *follower) {
    ARRAY_KEEP_IF(followers, i, followers.items[i] != follower);
    viewer_destroy(follower);
}

static inline int end_class(void **state) {
    while (followers.count > 0) {
        leave(followers.items[0]);
    }
    free(followers.items);
    ARRAY_FORGET(followers);
    return close_scene(state);
}

/* Opens another scene, with the same viewers. */
static inline void change_scene(const char *text) {
    free(controller);
    sim_destroy(sim);
    start_sim(text, NO_LIMIT, true);
    viewer_attach(viewer, controller, 0);
    class_clock = 0;
}

static inline void open_as(ViewerRole role, const char *text) {
    end_class(NULL);
    start_sim(text, NO_LIMIT, true);
    attach_viewer(role);
    class_clock = 0;
}

static inline Viewer *join(const char *name) {
    Viewer *const follower = viewer_add_follower(viewer, GLYPHS_ASCII, name);
    viewer_resize(follower, USUAL_COLS, USUAL_ROWS);
    viewer_update(follower, class_clock);
    ARRAY_PUSH(followers, follower);
    return follower;
}

/* As the main loop does, every 10 ms. */
static inline void pass_ms(int milliseconds) {
    for (int i = 0; i < milliseconds; i += 10) {
        class_clock += 10 * MILLISECOND;
        viewer_update(viewer, class_clock);
        while (advance(class_clock).kind != LANE_WAITS) {
        }
        for (size_t j = 0; j < followers.count; j++) {
            viewer_update(followers.items[j], class_clock);
        }
    }
}

static inline void key_of(Viewer *user, InputKind kind, uint32_t key) {
    viewer_handle(user, &(InputEvent){kind, key, .will_release = true}, class_clock);
    pass_ms(10);
}

static inline void keys_of(Viewer *user, const char *keys) {
    for (; *keys; keys++) {
        key_of(user, INPUT_KEY, (uint32_t)*keys);
    }
}

static inline bool sees(Viewer *user, const char *words) {
    return viewer_shows(user, class_clock, words);
}

#endif
