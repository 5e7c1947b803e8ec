/* The menu of wrong loops and faults, when its keys go to lanes that differ. */
#include "ui_fixture.h"

static void flip(const char *name) {
    screen_has("");
    const Menu *const menu = viewer_view(viewer)->menu;
    for (int presses = 0; strcmp(menu->items[menu->current].label, name) != 0; presses++) {
        assert_true(presses < menu->count);
        press_key(INPUT_KEY_DOWN);
    }
    press_key(INPUT_KEY_ENTER);
    wait_ms(100);
}

static void assert_faults(int lane, unsigned faults) {
    assert_int_equal(sim->lanes[lane].loop.def.faults, faults);
}

TEST(each_lane_keeps_its_other_faults) {
    open_scene("circle\nlane x bug=no-snap\nlane y bug=keep-debt\n");
    act(ACTION_FAULTS);
    flip("angle-wrap");
    assert_faults(0, 1U << FAULT_NO_SNAP | 1U << FAULT_ANGLE_WRAP);
    assert_faults(1, 1U << FAULT_KEEP_DEBT | 1U << FAULT_ANGLE_WRAP);
    flip("angle-wrap");
    assert_faults(0, 1U << FAULT_NO_SNAP);
    assert_faults(1, 1U << FAULT_KEEP_DEBT);
}

TEST(each_lane_goes_back_to_its_own_engines_setting) {
    open_scene("circle\nlane x engine=godot\nlane y\n");
    const int64_t caps[] = {sim->lanes[0].loop.def.max_steps, sim->lanes[1].loop.def.max_steps};
    assert_int_not_equal(caps[0], caps[1]);
    act(ACTION_FAULTS);
    flip("no limit");
    assert_int_equal(sim->lanes[1].loop.def.max_steps, MAX_STEPS_OFF);
    flip("no limit");
    assert_int_equal(sim->lanes[0].loop.def.max_steps, caps[0]);
    assert_int_equal(sim->lanes[1].loop.def.max_steps, caps[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lane_keeps_its_other_faults),
        cmocka_unit_test(each_lane_goes_back_to_its_own_engines_setting),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
