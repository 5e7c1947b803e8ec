/* Which buttons the keyboard holds, on a terminal that reports releases and on one that does not.
 */
#include "ui_fixture.h"

enum { RIGHT_HELD, RIGHT_PRESSES, UP_HELD, LEFT_HELD };
enum { REPEAT_MS = 33 };

static const char GAME[] = "loop frames=1000 hz=1000\nvar right presses up left\neach tick:\n"
                           "  right = held(right); presses += presses(right)\n"
                           "  up = held(up); left = held(left)\n";

static double variable(int index) {
    return world_variables(sim->lanes->state.world)[index];
}

static void send(InputKind kind, uint32_t key) {
    viewer_handle(viewer, &(InputEvent){kind, key, .will_release = true}, sim->now);
    wait_ms(2);
}

/* Waits, and requires Right to be down all the while. */
static void run_on(int milliseconds) {
    for (int i = 0; i < milliseconds; i++) {
        wait_ms(1);
        assert_near(variable(RIGHT_HELD), 1, 0);
    }
}

static void hold_right(int delay, int gap, int repeats) {
    press_key(INPUT_KEY_RIGHT);
    run_on(delay);
    for (int i = 0; i < repeats; i++) {
        press_key(INPUT_KEY_RIGHT);
        run_on(gap);
    }
}

static void assert_comes_up_within(int milliseconds) {
    wait_ms(milliseconds);
    assert_near(variable(RIGHT_HELD) + variable(UP_HELD), 0, 0);
}

TEST(a_reported_key_is_down_until_its_release) {
    open_scene(GAME);
    send(INPUT_KEY, INPUT_KEY_RIGHT);
    send(INPUT_KEY, INPUT_KEY_RIGHT);
    send(INPUT_KEY, INPUT_KEY_LEFT);
    run_on(4000);
    assert_near(variable(LEFT_HELD), 1, 0);
    send(INPUT_KEY_RELEASE, INPUT_KEY_RIGHT);
    assert_comes_up_within(0);
    assert_near(variable(RIGHT_PRESSES), 1, 0);
}

TEST(a_key_comes_up_behind_a_menu_in_another_lane_and_with_the_focus) {
    static const char *const between[] = {"m", "k", "?", "\t\t"};
    for (size_t i = 0; i < COUNT_OF(between); i++) {
        open_scene("lane \"a\"\nlane \"b\"\nloop frames=1000 hz=1000\nvar right presses up\n"
                   "each tick: right = held(right)");
        send(INPUT_KEY, INPUT_KEY_RIGHT);
        type(between[i]);
        run_on(10);
        send(i % 2 ? INPUT_KEY_RELEASE : INPUT_ALL_RELEASED, INPUT_KEY_RIGHT);
        assert_comes_up_within(0);
    }
}

TEST(a_key_that_repeats_is_one_unbroken_press_on_any_keyboard) {
    static const int keyboards[][2] = {{250, 30}, {500, 33}, {660, 40}, {500, 92}};
    for (size_t i = 0; i < COUNT_OF(keyboards); i++) {
        open_scene(GAME);
        for (int turn = 1; turn <= 3; turn++) {
            hold_right(keyboards[i][0], keyboards[i][1], 120);
            assert_comes_up_within(160);
            assert_near(variable(RIGHT_PRESSES), turn, 0);
            wait_ms(300 * turn);
        }
    }
}

TEST(each_tap_is_a_press_at_any_pace) {
    static const int gaps[] = {80, 150, 300, 500, 690, 900};
    for (size_t i = 0; i < 2 * COUNT_OF(gaps); i++) {
        open_scene(GAME);
        const bool knows_delay = i % 2;
        if (knows_delay) {
            hold_right(500, REPEAT_MS, 9);
            wait_ms(2000);
        }
        for (int tap = 0; tap < 5; tap++) {
            press_key(INPUT_KEY_RIGHT);
            wait_ms(gaps[i / 2]);
        }
        assert_comes_up_within(700);
        assert_near(variable(RIGHT_PRESSES), 5 + knows_delay, 0);
    }
}

TEST(a_tap_is_shorter_once_the_repeat_delay_is_known) {
    open_scene(GAME);
    hold_right(250, REPEAT_MS, 9);
    wait_ms(2000);
    hold_right(300, 0, 0);
    assert_comes_up_within(30);
}

TEST(a_run_goes_on_through_a_jump_and_then_ends) {
    open_scene(GAME);
    hold_right(250, REPEAT_MS, 9);
    press_key(INPUT_KEY_UP);
    run_on(750);
    assert_near(variable(UP_HELD), 1, 0);
    assert_comes_up_within(60);
}

TEST(a_silent_key_comes_up_even_while_another_repeats) {
    open_scene(GAME);
    hold_right(250, REPEAT_MS, 9);
    for (int i = 0; i < 100; i++) {
        press_key(INPUT_KEY_UP);
        wait_ms(REPEAT_MS);
    }
    assert_near(variable(RIGHT_HELD), 0, 0);
    assert_near(variable(UP_HELD), 1, 0);
}

TEST(an_arrow_ends_the_opposite_one) {
    open_scene(GAME);
    hold_right(100, 0, 0);
    press_key(INPUT_KEY_LEFT);
    assert_comes_up_within(2);
    assert_near(variable(LEFT_HELD), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reported_key_is_down_until_its_release),
        cmocka_unit_test(a_key_comes_up_behind_a_menu_in_another_lane_and_with_the_focus),
        cmocka_unit_test(a_key_that_repeats_is_one_unbroken_press_on_any_keyboard),
        cmocka_unit_test(each_tap_is_a_press_at_any_pace),
        cmocka_unit_test(a_tap_is_shorter_once_the_repeat_delay_is_known),
        cmocka_unit_test(a_run_goes_on_through_a_jump_and_then_ends),
        cmocka_unit_test(a_silent_key_comes_up_even_while_another_repeats),
        cmocka_unit_test(an_arrow_ends_the_opposite_one),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
