/* Inputs have a tick and a player. */
#include "lane_fixture.h"

TEST(each_player_has_buttons_of_their_own) {
    Lane lane;
    start_lane(&lane,
               TWO_BODIES "each tick: a.vx += pressed(up); b.vx += pressed(up, 2)\n"
                          "each frame: b.vy += pressed(up, 2)\n"
                          "at 5t up\nat 5t up player=2\nat 9t button up player=2\n",
               (LaneOptions){0});
    run_to(&lane, 20);
    assert_vector(body_of(&lane, 0)->vel, 1, 0);
    assert_vector(body_of(&lane, 1)->vel, 2, 1);
    lane_free(&lane);
}

TEST(a_recording_fills_the_journal_that_a_rewind_reads) {
    Lane lane;
    start_lane(&lane,
               "world gravity=0,0 walls=none\ncircle p pos=0,0 vel=10,0\nvar n=0\n"
               "each frame: n += dt\nsteps 0t 100ms,300ms,50ms\ntape t,f7,t,f20,t\n"
               "answers 1:0.25,1:0.5,1:0.75\n",
               (LaneOptions){0});
    for (int pass = 0; pass < 2; pass++) {
        run_to(&lane, 2);
        assert_near(body_of(&lane, 0)->pose.pos.x, 10 * 0.4, 1e-12);
        assert_near(world_variables(lane.state.world)[0], 7 + 20, 0);
        assert_near(lane_picture(&lane).frame.alpha, 0.5, 0);
        assert_int_equal(lane.journal.steps.count, 2);
        assert_int_equal(lane.journal.tape.count, 2);
        assert_true(lane_seek_tick(&lane, 0));
    }
    lane_free(&lane);
}

TEST(gravity_keys_that_wait_for_one_tick_act_on_each_others_results) {
    Lane lane;
    start_lane(&lane, "world gravity=0,-10\n", (LaneOptions){0});
    press(&lane, ACTION_GRAVITY_TURN);
    press(&lane, ACTION_GRAVITY);
    assert_vector(lane_settings(&lane).world.gravity, 0, 0);
    press(&lane, ACTION_GRAVITY_TURN);
    press(&lane, ACTION_FASTER);
    press(&lane, ACTION_GRAVITY);
    run_to(&lane, 1);
    assert_vector(world_def(lane.state.world)->gravity, 10, 0);
    lane_free(&lane);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_player_has_buttons_of_their_own),
        cmocka_unit_test(a_recording_fills_the_journal_that_a_rewind_reads),
        cmocka_unit_test(gravity_keys_that_wait_for_one_tick_act_on_each_others_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
