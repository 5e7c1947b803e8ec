/* A scene's `at` lines: their order, their lane, and what the viewer sees of them. */
#include "ui_fixture.h"

static const Lane *first(void) {
    return &sim->lanes[0];
}

static void open_at_rate(const char *lines, const char *rate, int64_t last_tick) {
    Text text = {0};
    text_format(&text, TWO_BODIES "loop max-steps=off frames=%s\n%s", rate, lines);
    open_scene_until(text_string(&text), last_tick);
    text_free(&text);
}

static const char *const RATES[] = {"1", "7", "60", "144"};

TEST(ticks_and_game_times_that_fall_together_keep_the_order_of_the_file) {
    open_scene_until(TWO_BODIES "at 1s teleport a to=1,1\nat 60t teleport a to=2,2\n"
                                "at 60t teleport b to=3,3\nat 1s teleport b to=4,4\n",
                     61);
    wait_ms(2000);
    assert_vector(body_of(first(), 0)->pose.pos, 2, 2);
    assert_vector(body_of(first(), 1)->pose.pos, 4, 4);
}

TEST(a_real_time_comes_to_a_paused_lane) {
    open_scene(TWO_BODIES "at 30t pause\nat real:2s pause\n");
    wait_ms(1990);
    assert_int_equal(first()->state.tick, 30);
    wait_ms(1010);
    assert_int_equal(first()->state.tick, 90);
}

TEST(keys_about_the_selection_land_on_their_tick) {
    for (size_t i = 0; i < COUNT_OF(RATES); i++) {
        open_at_rate("at 61t select-next\nat 62t right\nat 70t select-previous\nat 71t delete\n"
                     "expect 71t bodies=2\nexpect 72t bodies=1\n",
                     RATES[i], 122);
        wait_ms(4000);
        assert_int_equal(checks_tally(&sim->monitors[0].measurements).passed, 2);
        assert_vector(body_of(first(), 0)->pose.pos, 10, 15);
    }
}

TEST(quit_and_rewinds_land_on_their_tick) {
    for (size_t i = 0; i < COUNT_OF(RATES); i++) {
        open_at_rate("at 61t quit\n", RATES[i], INT64_MAX);
        wait_ms(4000);
        assert_int_equal(viewer_take_request(viewer).kind, REQUEST_QUIT);
        assert_int_equal(first()->state.tick, 61);
        open_at_rate("at 0t quit\n", RATES[i], INT64_MAX);
        wait_ms(4000);
        assert_int_equal(first()->state.tick, 0);
        open_at_rate("at 71t scrub-back\n", RATES[i], INT64_MAX);
        wait_ms(4000);
        assert_int_equal(first()->state.tick, 11);
    }
}

TEST(a_cue_for_one_lane_leaves_the_other_alone) {
    open_scene(TWO_BODIES "lane x\nlane y\n"
                          "at 5t select b lane=y\nat 5t camera follow=b lane=y\nat 9t delete\n");
    wait_ms(100);
    assert_false(lane_picture(&sim->lanes[0]).follows);
    assert_true(lane_picture(&sim->lanes[1]).follows);
    wait_ms(100);
    assert_vector(body_of(&sim->lanes[0], 0)->pose.pos, 5, 15);
    assert_vector(body_of(&sim->lanes[1], 0)->pose.pos, 5, 5);
}

TEST(the_viewer_gets_a_cue_once_however_many_lanes_there_are) {
    open_scene(TWO_BODIES "lane x\nlane y\nat 5t timeline\nat 5t zoom-in\n");
    wait_ms(100);
    assert_true(view_shows(viewer_view(viewer), INSTRUMENT_TIMELINE));
    assert_near(view_camera(viewer_view(viewer), first())->zoom, 1.5, 0);
}

TEST(a_cue_acts_once_in_a_replay_and_again_in_a_new_branch) {
    for (int branches = 0; branches < 2; branches++) {
        open_scene(TWO_BODIES "at 90t push b by=1,0\n");
        wait_ms(2000);
        act(ACTION_SCRUB_BACK);
        assert_vector(body_of(first(), 1)->vel, 0, 0);
        act(ACTION_PAUSE);
        act(branches ? ACTION_LEFT : ACTION_LOG);
        wait_ms(2000);
        assert_int_equal(first()->branches, branches);
        assert_vector(body_of(first(), 1)->vel, 1, 0);
    }
}

TEST(tools_that_a_scene_took_out_are_still_drawn_after_a_restart) {
    open_scene(TWO_BODIES "at 30t tool-next\n");
    wait_ms(1000);
    act(ACTION_RESTART);
    assert_true(screen_has("[grab]"));
}

TEST(a_scene_closes_and_fits_what_the_viewer_has_opened_and_zoomed) {
    static const char *const signs[] = {"Keys and mouse, page", "Wrong loops"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        open_scene(TWO_BODIES "at 30t fit\nat 30t cancel\n");
        act(ACTION_ZOOM_IN);
        act(i == 0 ? ACTION_HELP : ACTION_FAULTS);
        assert_true(screen_has(signs[i]));
        wait_ms(1000);
        assert_false(screen_has(signs[i]));
        assert_near(view_camera(viewer_view(viewer), first())->zoom, 1, 0);
    }
}

TEST(a_key_that_turns_out_to_do_nothing_costs_no_game_time) {
    static const char *const scenes[] = {TWO_BODIES "loop frames=15\nat 61t undo\n",
                                         TWO_BODIES "loop frames=15\nat 61t next\n"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        open_scene(scenes[i]);
        wait_ms(3000);
        assert_int_equal(first()->state.tick, 180);
        assert_int_equal(first()->totals.cap_hits, 0);
    }
}

TEST(a_restart_does_not_swallow_the_cues_behind_it) {
    open_scene(TWO_BODIES "at 10t restart\nat 10t quit\n");
    wait_ms(1000);
    assert_int_equal(viewer_take_request(viewer).kind, REQUEST_QUIT);
    assert_int_equal(first()->frame_number, 10);
}

TEST(a_scenes_cursor_keys_do_what_the_users_do_once_for_all_lanes) {
    static const Action keys[] = {ACTION_TOOL_NEXT,   ACTION_TOOL_NEXT, ACTION_TOOL_NEXT,
                                  ACTION_CURSOR_LEFT, ACTION_USE,       ACTION_USE};
    uint64_t hashes[2];
    for (int by_scene = 0; by_scene < 2; by_scene++) {
        Text text = {0};
        text_add(&text, TWO_BODIES "lane x\nlane y\n");
        for (size_t i = 0; i < COUNT_OF(keys) && by_scene; i++) {
            text_format(&text, "at 30t %s\n", action_info(keys[i])->name);
        }
        open_scene_until(text_string(&text), 60);
        text_free(&text);
        wait_ms(501);
        for (size_t i = 0; i < COUNT_OF(keys) && !by_scene; i++) {
            act(keys[i]);
        }
        wait_ms(1000);
        assert_true(bodies_in(0) == 3 && bodies_in(1) == 3);
        assert_named(sim->scene, body_of(first(), 2)->name, "box_1");
        hashes[by_scene] = hash_of(first());
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_scenes_camera_line_takes_the_view_back_and_a_restart_undoes_it) {
    open_scene(TWO_BODIES "camera zoom=2\nat 30t camera zoom=5\n");
    act(ACTION_ZOOM_IN);
    assert_near(view_camera(viewer_view(viewer), first())->zoom, 2 * 1.5, 0);
    wait_ms(1000);
    assert_near(view_camera(viewer_view(viewer), first())->zoom, 5, 0);
    act(ACTION_RESTART);
    assert_near(view_camera(viewer_view(viewer), first())->zoom, 2, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_and_game_times_that_fall_together_keep_the_order_of_the_file),
        cmocka_unit_test(a_real_time_comes_to_a_paused_lane),
        cmocka_unit_test(keys_about_the_selection_land_on_their_tick),
        cmocka_unit_test(quit_and_rewinds_land_on_their_tick),
        cmocka_unit_test(a_cue_for_one_lane_leaves_the_other_alone),
        cmocka_unit_test(the_viewer_gets_a_cue_once_however_many_lanes_there_are),
        cmocka_unit_test(a_cue_acts_once_in_a_replay_and_again_in_a_new_branch),
        cmocka_unit_test(tools_that_a_scene_took_out_are_still_drawn_after_a_restart),
        cmocka_unit_test(a_scene_closes_and_fits_what_the_viewer_has_opened_and_zoomed),
        cmocka_unit_test(a_key_that_turns_out_to_do_nothing_costs_no_game_time),
        cmocka_unit_test(a_restart_does_not_swallow_the_cues_behind_it),
        cmocka_unit_test(a_scenes_cursor_keys_do_what_the_users_do_once_for_all_lanes),
        cmocka_unit_test(a_scenes_camera_line_takes_the_view_back_and_a_restart_undoes_it),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
