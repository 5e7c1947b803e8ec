/* The loop's code on the screen, and stepping through it line by line. */
#include "ui_fixture.h"

/* Each frame of 250 ms owes two and a half ticks. */
#define SLOW_MACHINE "world gravity=0,0 walls=none\ncircle p pos=0,0 vel=10,0\nloop hz=10 frames=4 "

/* Long enough for the frame that the key may have asked for. */
static void run_line(void) {
    act(ACTION_LINE);
    wait_ms(250);
}

static void run_lines_to(LineRole role) {
    int presses = 0;
    do {
        run_line();
        assert_true(++presses < 100);
    } while (sim->debugger.line != role);
}

static void assert_lines_run(const LineRole *roles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        run_line();
        assert_int_equal(sim->debugger.line, roles[i]);
    }
}

TEST(it_goes_round_the_while_once_for_each_tick_and_leaves_at_the_cap) {
    static const LineRole roles[] = {
        LINE_CLOCK, LINE_DELTA, LINE_EARLY_PAUSE, LINE_FEED,     LINE_NO_STEPS,   LINE_WHILE,
        LINE_CAP,   LINE_PREV,  LINE_STEP,        LINE_SUBTRACT, LINE_COUNT_STEP, LINE_WHILE,
        LINE_CAP,   LINE_DROP,  LINE_ALPHA,       LINE_DRAW,     LINE_CLOCK};
    open_scene(SLOW_MACHINE "max-steps=1");
    assert_lines_run(roles, COUNT_OF(roles));
    assert_int_equal(sim->lanes[0].state.tick, 1);
}

TEST(a_loop_without_a_while_runs_straight_through) {
    static const LineRole roles[] = {LINE_CLOCK, LINE_DELTA, LINE_EARLY_PAUSE, LINE_PREV,
                                     LINE_STEP,  LINE_DRAW,  LINE_CLOCK};
    open_scene(SLOW_MACHINE "step=variable");
    assert_lines_run(roles, COUNT_OF(roles));
    assert_int_equal(sim->lanes[0].state.time.elapsed.ns, 250 * MILLISECOND);
}

TEST(each_value_appears_as_its_line_runs_and_the_world_moves_at_the_step) {
    open_scene(SLOW_MACHINE);
    run_lines_to(LINE_EARLY_PAUSE);
    assert_true(screen_has("> if paused") && sim->debugger.values[LINE_FEED].name == NULL);
    run_lines_to(LINE_PREV);
    assert_true(sim->debugger.values[LINE_FEED].value == 250 && sim->lanes[0].state.tick == 0);
    run_line();
    assert_true(sim->debugger.shows_curr && sim->lanes[0].state.tick == 1);
    run_line();
    assert_true(screen_has("150 ms"));
    run_lines_to(LINE_ALPHA);
    assert_true(screen_has("50.0 ms") && screen_has("0.50") && sim->lanes[0].totals.frames == 0);
    run_line();
    assert_true(!sim->debugger.shows_curr && lane_picture(&sim->lanes[0]).blend == 0.5);
}

TEST(a_frame_that_is_left_halfway_loses_no_time) {
    static const Action ways_out[] = {ACTION_FRAME, ACTION_INTERP, ACTION_PAUSE};
    for (size_t i = 0; i < COUNT_OF(ways_out); i++) {
        open_scene(SLOW_MACHINE);
        run_lines_to(LINE_STEP);
        act(ways_out[i]);
        while (advance(sim->now).kind != LANE_DREW) {
        }
        assert_int_equal(sim->lanes[0].state.tick, 2);
        assert_false(span_is_positive(sim->lanes[0].totals.dropped) || screen_has("> "));
    }
}

/* Frame rules, a fault and a filter give the listing most of its lines. */
TEST(line_by_line_gives_the_same_world_as_frame_by_frame) {
    static const char *const settings[] = {"",
                                           "engine=godot",
                                           "step=semi-fixed",
                                           "step=per-frame limit=4",
                                           "max-steps=1 bug=keep-debt,no-snap",
                                           "engine=unreal"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Text text = {0};
        text_format(&text, SLOW_MACHINE "%s\neach frame: p.vx *= 1 - dt\n", settings[i]);
        uint64_t hashes[2];
        for (int by_line = 0; by_line < 2; by_line++) {
            open_scene(text_string(&text));
            for (int frame = 0; frame < 5; frame++) {
                if (by_line) {
                    run_lines_to(LINE_DRAW);
                } else {
                    act(ACTION_FRAME);
                    wait_ms(250);
                }
            }
            assert_true(sim->lanes[0].state.tick >= 5);
            hashes[by_line] = world_hash(sim->lanes[0].state.world);
        }
        assert_int_equal(hashes[0], hashes[1]);
        text_free(&text);
    }
}

TEST(a_lane_that_blows_up_in_a_tick_goes_on_to_the_draw) {
    open_scene(SLOW_MACHINE "\neach tick: p.x = 1 / 0\n");
    run_lines_to(LINE_DRAW);
    assert_int_equal(sim->lanes[0].state.tick, 1);
}

TEST(on_the_real_clock_a_stepped_frame_is_long_enough_to_reach_ticks) {
    open_scene_as("loop hz=10\ncircle", NO_LIMIT, true);
    act(ACTION_LINE);
    for (int i = 0; i < 100; i++) {
        wait_ms(1);
    }
    assert_true(sim->debugger.loop.frame.delta == 75 * MILLISECOND);
}

TEST(a_key_that_changes_the_loop_marks_the_lines_that_change) {
    open_scene(SLOW_MACHINE);
    type("C");
    assert_true(screen_has("  draw(blend(prev, curr, alpha))") && !screen_has("* new"));
    type("ic");
    wait_ms(250);
    assert_true(screen_has("* draw(curr)") && screen_has("- accumulator %= dt"));
    type("C");
    assert_false(screen_has("draw("));
}

TEST(where_not_all_loops_fit_it_shows_those_that_differ) {
    open_scene(SLOW_MACHINE "\nlane a\nlane b\nlane c interp=off\n");
    type("C");
    assert_true(screen_has("1)  each frame") && screen_has("3)  each frame") &&
                screen_has("* draw(curr)"));
    type("\t\t");
    assert_true(screen_has("2)  each frame"));
}

TEST(the_time_spent_on_a_line_does_not_reach_the_game) {
    static const char *const scenes[] = {"loop max-steps=off\ncircle",
                                         "loop max-steps=off frames=60\ncircle"};
    for (size_t i = 0; i < 2 * COUNT_OF(scenes); i++) {
        open_scene_as(scenes[i / 2], NO_LIMIT, i % 2);
        act(ACTION_LINE);
        wait_ms(20);
        wait_ms(10000);
        act(ACTION_PAUSE);
        wait_ms(100);
        assert_in_range(sim->lanes[0].state.tick, 1, 8);
    }
}

TEST(a_rewind_in_a_stepped_frame_is_no_overload) {
    open_scene(SLOW_MACHINE);
    wait_ms(1000);
    run_lines_to(LINE_FEED);
    act(ACTION_BACK);
    assert_false(span_is_positive(sim->lanes[0].totals.dropped));
}

TEST(the_notes_stay_beside_the_loop) {
    open_scene(SLOW_MACHINE "\nnote \"Hello\"");
    type("C");
    assert_true(screen_has("Hello") && screen_has("each frame"));
}

TEST(conditions_show_their_result_and_the_clock_moves_by_delta) {
    open_scene(SLOW_MACHINE);
    const LineValue *const values = sim->debugger.values;
    run_lines_to(LINE_CAP);
    assert_true(screen_has("true") && screen_has("false"));
    assert_true(values[LINE_WHILE].value == 1 && values[LINE_CAP].value == 0);
    run_lines_to(LINE_DRAW);
    assert_true(values[LINE_WHILE].value == 0);
    const double before = values[LINE_CLOCK].value;
    wait_ms(3000);
    run_line();
    assert_true(values[LINE_CLOCK].value == before + 0.25);
}

TEST(rules_that_differ_stand_below_the_loops) {
    open_scene(SLOW_MACHINE "\nlane a\nlane b\nlane c\nvar n\neach tick: n = 0\neach frame lane=a: "
                            "n += 1\neach frame lane=b: n += 1\neach tick lane=c: n += 1\n");
    type("C");
    assert_true(screen_has("* each frame: n += 1") && screen_has("* each tick: n += 1") &&
                !screen_has("n = 0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_goes_round_the_while_once_for_each_tick_and_leaves_at_the_cap),
        cmocka_unit_test(a_loop_without_a_while_runs_straight_through),
        cmocka_unit_test(each_value_appears_as_its_line_runs_and_the_world_moves_at_the_step),
        cmocka_unit_test(a_frame_that_is_left_halfway_loses_no_time),
        cmocka_unit_test(line_by_line_gives_the_same_world_as_frame_by_frame),
        cmocka_unit_test(a_lane_that_blows_up_in_a_tick_goes_on_to_the_draw),
        cmocka_unit_test(on_the_real_clock_a_stepped_frame_is_long_enough_to_reach_ticks),
        cmocka_unit_test(a_key_that_changes_the_loop_marks_the_lines_that_change),
        cmocka_unit_test(where_not_all_loops_fit_it_shows_those_that_differ),
        cmocka_unit_test(the_time_spent_on_a_line_does_not_reach_the_game),
        cmocka_unit_test(a_rewind_in_a_stepped_frame_is_no_overload),
        cmocka_unit_test(the_notes_stay_beside_the_loop),
        cmocka_unit_test(conditions_show_their_result_and_the_clock_moves_by_delta),
        cmocka_unit_test(rules_that_differ_stand_below_the_loops),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
