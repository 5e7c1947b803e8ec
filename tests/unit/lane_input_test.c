/* Inputs have a tick and a player, and can be inserted in the past. */
#include "lane_fixture.h"
#include "ticklab/base/random.h"

static Input push_at(const Lane *lane, int64_t tick, Vec2 by) {
    return (Input){tick, 0, FROM_USER, {COMMAND_PUSH, ref_of(lane, 0), .vector = by}};
}

static Input button_at(int64_t tick, int player, Action arrow) {
    return (Input){tick, player, FROM_USER, {COMMAND_BUTTON, .action = arrow}};
}

static bool insert(Lane *lane, Input input) {
    return lane_insert(lane, &input);
}

TEST(an_input_in_the_past_keeps_the_later_ones) {
    Lane lane;
    start_lane(&lane, TWO_BODIES "at 90t push b by=2,0\n", (LaneOptions){0});
    run_to(&lane, 60);
    push(&lane, 0, (Vec2){3, 0}, FROM_USER);
    run_to(&lane, 120);
    assert_true(insert(&lane, push_at(&lane, 30, (Vec2){0, -2})));
    assert_int_equal(lane.state.tick, 120);
    assert_int_equal(lane.branches, 0);
    assert_vector(body_of(&lane, 0)->pose.pos, 5 + 3 * 1.0, 5 - 2 * 1.5);
    run_to(&lane, 150);
    assert_vector(body_of(&lane, 1)->pose.pos, 5 + 2 * 1.0, 15);
    lane_free(&lane);
}

TEST(an_input_for_a_later_tick_waits_for_it) {
    Lane lane;
    start_lane(&lane, TWO_BODIES, (LaneOptions){0});
    assert_true(insert(&lane, push_at(&lane, 30, (Vec2){4, 0})));
    run_to(&lane, 10);
    push(&lane, 1, (Vec2){1, 0}, FROM_USER);
    assert_int_equal(lane_backlog(&lane), 1);
    run_to(&lane, 60);
    assert_vector(body_of(&lane, 0)->pose.pos, 5 + 4 * 0.5, 5);
    lane_free(&lane);
}

TEST(a_tick_that_is_no_longer_kept_and_a_change_of_the_loop_are_refused) {
    Lane lane;
    start_lane(&lane, TWO_BODIES "loop hz=5 frames=5\n", (LaneOptions){0});
    run_to(&lane, 500);
    const Command rate = {COMMAND_SET, .set = {SETTING_BIT(SETTING_HZ), settings_default()}};
    assert_false(insert(&lane, push_at(&lane, 199, (Vec2){1, 0})));
    assert_false(insert(&lane, (Input){400, 0, FROM_USER, rate}));
    assert_int_equal(lane.journal.inputs.count, 0);
    lane_free(&lane);
}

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

/* Which values of the frame the rules read depends on the buttons, so the tape changes too. */
#define MATCH                                                                               \
    "world size=12,9\nloop frames=47\ncircle b pos=2,3 grid=4x2 spacing=2.3 vel-spread=6\n" \
    "var n=0\neach tick: if pressed(up, 2): b_1.vy += 4; n += 1 + 0 * alpha\n"              \
    "each tick: if pressed(left): b_2.vx -= 3\neach frame: b_3.vx += dt * (n + 1)\n"        \
    "at 40t set hz=45\nat 70t gravity-turn\n"

TEST(inputs_that_arrive_late_and_in_any_order_give_the_run_that_had_them_in_time) {
    enum { INPUTS = 30, TICKS = 200 };
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Lane late;
        Lane in_time;
        start_lane(&late, MATCH, (LaneOptions){.recordable = true});
        lane_copy(&in_time, &late);
        for (int64_t i = 1; i <= INPUTS; i++) {
            const int64_t now = i * TICKS / INPUTS;
            const int player = (int)(random_next(&random) % 2);
            const Input input = button_at((int64_t)(random_next(&random) % (uint64_t)now), player,
                                          player == 0 ? ACTION_LEFT : ACTION_UP);
            while (late.state.tick < now) {
                run_frame(&late, INT64_MAX);
            }
            assert_true(insert(&late, input) && insert(&in_time, input));
        }
        while (in_time.frame_number < late.frame_number) {
            run_frame(&in_time, INT64_MAX);
        }
        assert_int_equal(hash_of(&late), hash_of(&in_time));
        assert_int_equal(late.journal.hashes.count, in_time.journal.hashes.count);
        assert_memory_equal(late.journal.hashes.items, in_time.journal.hashes.items,
                            late.journal.hashes.count * sizeof(TickHash));
        assert_true(lane_seek_tick(&late, 101) && lane_seek_tick(&in_time, 101));
        assert_int_equal(hash_of(&late), hash_of(&in_time));
        lane_free(&late);
        lane_free(&in_time);
    }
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_in_the_past_keeps_the_later_ones),
        cmocka_unit_test(an_input_for_a_later_tick_waits_for_it),
        cmocka_unit_test(a_tick_that_is_no_longer_kept_and_a_change_of_the_loop_are_refused),
        cmocka_unit_test(each_player_has_buttons_of_their_own),
        cmocka_unit_test(
            inputs_that_arrive_late_and_in_any_order_give_the_run_that_had_them_in_time),
        cmocka_unit_test(a_recording_fills_the_journal_that_a_rewind_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
