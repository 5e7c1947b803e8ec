/* The tour of all built-in scenes, on a simulated clock. */
#include "ui_fixture.h"

enum { OPENING = 3 };

static const Listing LISTINGS[] = {
    {"first", .is_lesson = true},    {"second", .is_lesson = true}, {"third", .is_lesson = true},
    {"opening", .is_lesson = false}, {"a", .is_lesson = false},     {"b", .is_lesson = false},
};

static void begin_tour(void) {
    open_scene("loop hz=15\ncircle pos=5,5 bounce=1\nnote \"one\"\nnote \"two\"");
    ui_destroy(ui);
    ui = ui_create(&(UiOptions){LISTINGS, COUNT_OF(LISTINGS), COUNT_OF(LISTINGS),
                                .opening = OPENING, .sandbox = -1});
    ui_resize(ui, USUAL_COLS, USUAL_ROWS);
    ui_attach(ui, controller, OPENING);
}

/* The states in the top line come from what the loop really does. */
TEST(its_first_minute_shows_stutter_overload_and_the_spiral) {
    static const char *const signs[] = {"NO INTERPOLATION", "a tick costs 100 ms", "ticks 5/5",
                                        "verlet  TOUR: a key takes over  SPIRAL OF DEATH",
                                        "speed 1.00x"};
    size_t seen = 0;
    begin_tour();
    while (!ui_has_request(ui) && sim->now < 60 * SECOND) {
        wait_ms(100);
        ui_update(ui, sim->now);
        seen += seen < COUNT_OF(signs) && screen_has(signs[seen]);
    }
    assert_int_equal(seen, COUNT_OF(signs));
    assert_true(ui_has_request(ui));
}

TEST(then_the_gallery_and_the_lessons_take_turns) {
    static const int order[] = {4, 0, 5, 1, 4, 2, OPENING, 5, 0};
    begin_tour();
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        for (RealTime clock = 0; !ui_has_request(ui); clock += SECOND) {
            ui_update(ui, clock);
        }
        assert_int_equal(ui_take_request(ui).listing, order[i]);
        ui_attach(ui, controller, order[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_first_minute_shows_stutter_overload_and_the_spiral),
        cmocka_unit_test(then_the_gallery_and_the_lessons_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
