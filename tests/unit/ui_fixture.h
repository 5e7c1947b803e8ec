/* A scene, a sim and a viewer on a simulated clock, with no terminal. One is open at a time. */
#ifndef TESTS_UI_FIXTURE_H
#define TESTS_UI_FIXTURE_H

#include "lane_fixture.h"
#include "ticklab/ui/viewer.h"

static Sim *sim;
static Controller *controller;
static Viewer *viewer;

static inline int close_scene(void **state __attribute__((unused))) {
    if (sim) {
        viewer_destroy(viewer);
        free(controller);
        sim_destroy(sim);
        sim = NULL;
    }
    return 0;
}

/* Lanes with `frames` run on those even if it is watched, so the clock stays a simulated one. */
static inline void start_sim(const char *text, int64_t last_tick, bool is_watched) {
    parse(text);
    scene_keep_source(last_scene, &(Source){"t.scene", text, strlen(text), NULL});
    sim =
        sim_create(last_scene, &(SimOptions){.lanes.history_bytes = AMPLE_HISTORY,
                                             .lanes.has_real_clock = is_watched,
                                             .lanes.recordable = is_watched,
                                             .observed = true,
                                             .request = {last_tick, NO_LIMIT, .last_key = NO_LIMIT},
                                             .max_built = MAX_BODIES,
                                             .editor_bytes = AMPLE_HISTORY});
    controller = controller_create(sim, 0);
}

static inline void attach_viewer(ViewerRole role) {
    viewer = viewer_create(&(ViewerOptions){.sandbox = -1, .role = role});
    viewer_resize(viewer, USUAL_COLS, USUAL_ROWS);
    viewer_attach(viewer, controller, 0);
}

static inline void open_scene_as(const char *text, int64_t last_tick, bool is_watched) {
    close_scene(NULL);
    start_sim(text, last_tick, is_watched);
    attach_viewer(ROLE_ALONE);
}

static inline void open_scene_until(const char *text, int64_t last_tick) {
    open_scene_as(text, last_tick, false);
}

static inline void open_scene(const char *text) {
    open_scene_until(text, INT64_MAX);
}

static inline SimNews advance(RealTime clock) {
    const SimNews news = sim_advance(sim, clock);
    viewer_observe(viewer, news);
    return news;
}

/* Stops early for a request, such as to quit. */
static inline void wait_ms(int64_t milliseconds) {
    const RealTime until = sim->now + milliseconds * MILLISECOND;
    while (!viewer_has_request(viewer) && advance(until).kind != LANE_WAITS) {
        viewer_update(viewer, sim->now);
    }
}

static inline void act(Action action) {
    viewer_act(viewer, action, sim->now);
}

static inline void press_key(uint32_t key) {
    viewer_handle(viewer, &(InputEvent){INPUT_KEY, .key = key}, sim->now);
}

static inline void type(const char *keys) {
    for (; *keys; keys++) {
        press_key((uint32_t)*keys);
    }
}

static inline Text screen_of(Viewer *user, RealTime clock) {
    Canvas canvas = {0};
    Text text = {0};
    viewer_draw(user, &(Display){.clock = clock}, &canvas);
    canvas_to_text(&canvas, &text);
    canvas_free(&canvas);
    return text;
}

static inline bool viewer_shows(Viewer *user, RealTime clock, const char *words) {
    Text text = screen_of(user, clock);
    const bool found = strstr(text_string(&text), words) != NULL;
    text_free(&text);
    return found;
}

static inline bool screen_has(const char *words) {
    return viewer_shows(viewer, sim->now, words);
}

static inline int32_t bodies_in(int lane) {
    return world_body_count(sim->lanes[lane].state.world);
}

#endif
