/* One run with any number of viewers, which change its result only by the input that they submit.
 */
#include "ticklab/base/hash.h"
#include "ticklab/base/random.h"
#include "ui_fixture.h"

enum { VIEWERS = 3, TICKS = 240 };

static const int SIZES[VIEWERS][2] = {{80, 24}, {200, 60}, {40, 12}};

/* Its rules read all that depends on a camera or on a picture. */
static const char SCENE[] = "world size=30,15\nloop frames=50\n"
                            "circle a pos=5,5 vel=4,9 bounce=0.9 trail=1s\nbox b pos=20,8\n"
                            "each tick: a.vx -= a.screen-x / 50\n"
                            "each frame: b.vy += (b.drawn-y - b.screen-y) * dt\n"
                            "lane x\nlane y display=60 frames=7ms\n"
                            "at 1s camera follow=b zoom=2\nat 1.5s timeline\nat 1.5s pan-up\n"
                            "at 2s select-next\nat 2.5s up\n";

typedef struct {
    Viewer *viewers[VIEWERS];
    Canvas canvases[VIEWERS];
    int count;
} Audience;

static Audience attach_viewers(int count) {
    Audience audience = {.count = count};
    for (int i = 0; i < count; i++) {
        audience.viewers[i] = viewer_create(&(ViewerOptions){.sandbox = -1, .is_follower = i > 0});
        viewer_resize(audience.viewers[i], SIZES[i][0], SIZES[i][1]);
        viewer_attach(audience.viewers[i], controller, 0);
    }
    return audience;
}

static void release(Audience *audience) {
    for (int i = 0; i < audience->count; i++) {
        viewer_destroy(audience->viewers[i]);
        canvas_free(&audience->canvases[i]);
    }
}

/* The sim is advanced once, and each viewer is told. */
static SimNews advance_for(Audience *audience, RealTime clock) {
    const SimNews news = sim_advance(sim, clock);
    for (int i = 0; i < audience->count; i++) {
        viewer_observe(audience->viewers[i], news);
    }
    return news;
}

static bool shows(Audience *audience, int index, const char *words) {
    Text text = {0};
    viewer_draw(audience->viewers[index], &(Display){.clock = sim->now, .unicode = true},
                &audience->canvases[index]);
    canvas_to_text(&audience->canvases[index], &text);
    const bool found = strstr(text_string(&text), words) != NULL;
    text_free(&text);
    return found;
}

/* Any key for the instruments, the view or the cursor, or the mouse's ways to pan and zoom. */
static void look_around(Viewer *watcher, Random *random) {
    const Action action = (Action)(random_next(random) % ACTION_COUNT);
    const ActionGroup group = action_info(action)->group;
    const int col = (int)(random_next(random) % 40);
    if (group == ACTION_GROUP_INSTRUMENTS || group == ACTION_GROUP_VIEW ||
        (action >= ACTION_CURSOR_LEFT && action <= ACTION_TOOL_PREVIOUS)) {
        viewer_act(watcher, action, sim->now);
    } else {
        viewer_handle(watcher, &(InputEvent){INPUT_WHEEL_UP, .col = col, .row = 5}, sim->now);
        viewer_handle(watcher, &(InputEvent){INPUT_MOUSE_PRESS, 0, MOUSE_RIGHT, col, 4, false},
                      sim->now);
        viewer_handle(watcher, &(InputEvent){INPUT_MOUSE_RELEASE, 0, MOUSE_RIGHT, 9, 6, false},
                      sim->now);
    }
}

/* Of every tick of both lanes, and of the camera that the draw log would have. */
static uint64_t fingerprint_with(int viewers, uint64_t seed) {
    open_scene_until(SCENE, TICKS);
    Audience audience = attach_viewers(viewers);
    Random random = {seed};
    uint64_t print = HASH_START;
    for (SimNews news; (news = advance_for(&audience, DAY)).kind != LANE_WAITS;) {
        print = hash_double(print ^ hash_of(news.lane), lane_picture(news.lane).camera.x);
        for (int i = 0; i < viewers && news.kind == LANE_DREW && news.lane->index == 0; i++) {
            look_around(audience.viewers[i], &random);
            shows(&audience, i, "");
        }
    }
    for (int i = 0; i < viewers; i++) {
        assert_int_equal(audience.canvases[i].cols, SIZES[i][0]);
        assert_int_equal(audience.canvases[i].rows, SIZES[i][1]);
    }
    assert_int_equal(sim->lanes[1].state.tick, TICKS);
    assert_int_equal(sim->interference, RUN_UNTOUCHED);
    release(&audience);
    return print;
}

TEST(three_viewers_of_different_sizes_give_the_result_of_a_run_that_nobody_watches) {
    const uint64_t unwatched = fingerprint_with(0, 0);
    for (uint64_t seed = 0; seed < 5; seed++) {
        assert_int_equal(fingerprint_with(VIEWERS, seed), unwatched);
    }
}

TEST(each_viewer_has_its_own_camera_and_instruments_and_all_see_the_same_run) {
    open_scene(TWO_BODIES "loop frames=60\n");
    Audience audience = attach_viewers(VIEWERS);
    viewer_act(audience.viewers[0], ACTION_PAN_RIGHT, 0);
    viewer_act(audience.viewers[1], ACTION_INSPECT, 0);
    while (advance_for(&audience, 2 * SECOND).kind != LANE_WAITS) {
    }
    viewer_act(audience.viewers[2], ACTION_SCRUB_BACK, sim->now);
    for (int i = 0; i < VIEWERS; i++) {
        const View *const view = viewer_view(audience.viewers[i]);
        assert_int_equal(view_picture(view, sim->lanes).camera.x > 20, i == 0);
        assert_int_equal(shows(&audience, i, "the whole world"), i == 1);
        assert_true(shows(&audience, i, "game 1.00s") && shows(&audience, i, "60 ticks back"));
    }
    release(&audience);
}

TEST(a_viewer_that_comes_late_sees_the_frames_so_far) {
    open_scene(TWO_BODIES "loop frames=30\n");
    wait_ms(2000);
    Audience audience = attach_viewers(1);
    assert_true(shows(&audience, 0, "fps 30") && shows(&audience, 0, "game 2.00s"));
    release(&audience);
}

TEST(only_one_viewer_carries_out_a_scenes_tool_keys_and_all_show_its_instruments) {
    open_scene(TWO_BODIES
               "at 1t tool-next repeat=3 every=1t\nat 5t use repeat=2 every=1t\nat 9t inspect\n");
    Audience audience = attach_viewers(VIEWERS);
    while (advance_for(&audience, SECOND).kind != LANE_WAITS) {
    }
    assert_int_equal(bodies_in(0), 2 + 1);
    for (int i = 0; i < VIEWERS; i++) {
        assert_true(view_shows(viewer_view(audience.viewers[i]), INSTRUMENT_INSPECT));
    }
    release(&audience);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            three_viewers_of_different_sizes_give_the_result_of_a_run_that_nobody_watches),
        cmocka_unit_test(each_viewer_has_its_own_camera_and_instruments_and_all_see_the_same_run),
        cmocka_unit_test(a_viewer_that_comes_late_sees_the_frames_so_far),
        cmocka_unit_test(
            only_one_viewer_carries_out_a_scenes_tool_keys_and_all_show_its_instruments),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
