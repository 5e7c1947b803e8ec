/* The tour of all built-in scenes, on a simulated clock. */
#include "ui_fixture.h"

enum { OPENING = 3 };

static const Listing LISTINGS[] = {
    {"first", .kind = LISTED_LESSON}, {"second", .kind = LISTED_LESSON},
    {"third", .kind = LISTED_LESSON}, {"opening", .kind = LISTED_GALLERY},
    {"a", .kind = LISTED_GALLERY},    {"b", .kind = LISTED_GALLERY},
};

static void begin_tour(void) {
    open_scene("loop hz=15\ncircle pos=5,5 bounce=1\nnote \"one\"\nnote \"two\"");
    viewer_destroy(viewer);
    viewer = viewer_create(&(ViewerOptions){LISTINGS, COUNT_OF(LISTINGS), COUNT_OF(LISTINGS),
                                            .opening = OPENING, .sandbox = -1});
    viewer_resize(viewer, USUAL_COLS, USUAL_ROWS);
    viewer_attach(viewer, controller, OPENING);
}

/* The states in the top line come from what the loop really does. */
TEST(its_first_minute_shows_stutter_overload_and_the_spiral) {
    static const char *const signs[] = {
        "NO INTERPOLATION", "a tick costs 100 ms", "this frame 5 (limit)",
        "step  TOUR: a key takes over  SPIRAL OF DEATH", "speed 1.00x"};
    size_t seen = 0;
    begin_tour();
    while (!viewer_has_request(viewer) && sim->now < 60 * SECOND) {
        wait_ms(100);
        viewer_update(viewer, sim->now);
        seen += seen < COUNT_OF(signs) && screen_has(signs[seen]);
    }
    assert_int_equal(seen, COUNT_OF(signs));
    assert_true(viewer_has_request(viewer));
}

TEST(then_the_gallery_and_the_lessons_take_turns) {
    static const int order[] = {4, 0, 5, 1, 4, 2, OPENING, 5, 0};
    begin_tour();
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        for (RealTime clock = 0; !viewer_has_request(viewer); clock += SECOND) {
            viewer_update(viewer, clock);
        }
        assert_int_equal(viewer_take_request(viewer).listing, order[i]);
        viewer_attach(viewer, controller, order[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_first_minute_shows_stutter_overload_and_the_spiral),
        cmocka_unit_test(then_the_gallery_and_the_lessons_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
