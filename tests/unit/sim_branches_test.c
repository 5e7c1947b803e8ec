/* What is measured of a lane follows it through rewinds, undo and restarts. */
#include "ui_fixture.h"

/* The body stays at x = 5 unless it is pushed. An arrow adds 5 m/s. */
#define MEASURED                                                               \
    TWO_BODIES "readout \"most\" max(a.x)\nreadout \"least\" min(a.vx)\n"      \
               "readout \"span\" range(a.x) until=2s\nexpect end max(a.x)=5\n" \
               "expect always a.vx=0\nexpect 90t a.x=5\nexpect end range(a.drawn-x)=0\n"

static double reading(int index) {
    return readout_value(&sim->monitors[0].measurements, index);
}

static void push_at_one_second_and_wait_two(Action arrow) {
    open_scene(MEASURED);
    wait_ms(1000);
    act(arrow);
    wait_ms(2000);
}

TEST(a_rewind_shows_the_extremes_as_they_were) {
    push_at_one_second_and_wait_two(ACTION_RIGHT);
    assert_near(reading(0), 15, 1e-9);
    act(ACTION_SCRUB_BACK);
    assert_near(reading(0), 10, 1e-9);
    act(ACTION_SCRUB_BACK);
    assert_near(reading(0), 5, 0);
    act(ACTION_SCRUB_FORWARD);
    assert_near(reading(0), 10, 1e-9);
}

TEST(checks_fail_for_a_push_that_stands) {
    push_at_one_second_and_wait_two(ACTION_RIGHT);
    sim_finish(sim);
    assert_int_equal(checks_tally(&sim->monitors[0].measurements).failed, 4);
}

TEST(checks_and_readouts_forget_a_push_that_is_undone) {
    for (Action arrow = ACTION_LEFT; arrow <= ACTION_RIGHT; arrow++) {
        push_at_one_second_and_wait_two(arrow);
        assert_near(reading(2), 5, 1e-9);
        act(ACTION_UNDO);
        act(ACTION_PAUSE);
        wait_ms(3000);
        sim_finish(sim);
        assert_near(reading(0), 5, 0);
        assert_near(reading(1), 0, 0);
        assert_near(reading(2), 0, 0);
        assert_int_equal(checks_tally(&sim->monitors[0].measurements).passed, 4);
    }
}

TEST(other_lanes_follow_a_rewind_by_game_time) {
    open_scene(TWO_BODIES "lane x\nlane y hz=25\n");
    wait_ms(3000);
    act(ACTION_SCRUB_BACK);
    assert_int_equal(sim->lanes[0].state.tick, 120);
    assert_int_equal(sim->lanes[1].state.tick, 50);
    assert_true(sim_is_idle(sim));
}

TEST(a_restart_makes_the_run_the_scenes_again_unless_a_setting_stays_changed) {
    open_scene(TWO_BODIES);
    assert_int_equal(sim->interference, RUN_UNTOUCHED);
    act(ACTION_TICK);
    assert_int_equal(sim->interference, RUN_PAUSED_OR_REWOUND);
    act(ACTION_UP);
    assert_int_equal(sim->interference, RUN_CHANGED);
    act(ACTION_RESTART);
    assert_int_equal(sim->interference, RUN_PAUSED_OR_REWOUND);
    act(ACTION_HZ_UP);
    act(ACTION_RESTART);
    assert_int_equal(sim->interference, RUN_CHANGED);
}

/* The first frame ends at 20 ms with one tick, so its picture is shown 50 ms later. */
TEST(cutting_a_frame_short_leaves_the_times_of_the_one_before) {
    open_scene(TWO_BODIES "loop hz=50 frames=50 step-cost=50ms\n");
    while (sim->lanes[0].state.tick < 2) {
        sim_advance(sim, SECOND);
    }
    controller_press(controller, EVERY_LANE, ACTION_INTERP, sim->now + 10 * MILLISECOND);
    assert_int_equal(sim->lanes[0].machine.timing.shown, 70 * MILLISECOND);
    assert_int_equal(sim->lanes[0].machine.timing.ready, 70 * MILLISECOND);
}

/* The frame that reaches tick 10 goes on to tick 12, and the branch begins between the two. */
TEST(a_check_that_waited_for_a_frame_is_made_again_after_a_branch_within_that_frame) {
    open_scene(TWO_BODIES "loop frames=15\nexpect 10t steps=4\n");
    wait_ms(201);
    act(ACTION_BACK);
    assert_int_equal(sim->lanes[0].state.tick, 11);
    act(ACTION_PAUSE);
    act(ACTION_UP);
    wait_ms(1000);
    assert_int_equal(sim->lanes[0].branches, 1);
    assert_int_equal(checks_tally(&sim->monitors[0].measurements).passed, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rewind_shows_the_extremes_as_they_were),
        cmocka_unit_test(checks_fail_for_a_push_that_stands),
        cmocka_unit_test(checks_and_readouts_forget_a_push_that_is_undone),
        cmocka_unit_test(other_lanes_follow_a_rewind_by_game_time),
        cmocka_unit_test(a_restart_makes_the_run_the_scenes_again_unless_a_setting_stays_changed),
        cmocka_unit_test(cutting_a_frame_short_leaves_the_times_of_the_one_before),
        cmocka_unit_test(
            a_check_that_waited_for_a_frame_is_made_again_after_a_branch_within_that_frame),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
