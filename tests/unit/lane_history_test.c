/* Snapshots by themselves, and rewinding a lane with them. */
#include "lane_fixture.h"

#define PINBALL "world size=12,9\ncircle b pos=2,3 grid=4x2 spacing=2.3 vel-spread=6 bounce=0.85\n"

/* As if at 10 Hz. */
static void keep_ticks(History *history, World *world, int64_t count) {
    for (int64_t tick = 0; tick <= count; tick++) {
        history_keep(history,
                     &(LaneState){tick, world, .time = {span_from_ns(tick * SECOND / 10)}});
    }
}

static World *empty_world(void) {
    const WorldDef def = world_def_default();
    return world_create(&def);
}

TEST(a_minute_is_kept_with_a_snapshot_each_second) {
    World *const world = empty_world();
    History history = {.budget = AMPLE_HISTORY};
    keep_ticks(&history, world, 1000);
    assert_int_equal(history.snapshots.count, 61);
    assert_int_equal(history.snapshots.items[0].tick, 400);
    history_forget_after(&history, 419);
    assert_int_equal(history.snapshots.count, 2);
    history_forget_after(&history, -1);
    assert_int_equal(history.bytes, 0);
    free(history.snapshots.items);
    world_destroy(world);
}

/* At one snapshot a second, it would have 61. */
TEST(a_large_world_that_sleeps_needs_few_snapshots) {
    Lane lane;
    start_lane(&lane, "world walls=floor\nbox pos=0,0.5 grid=2000x1 spacing=2", (LaneOptions){0});
    run_to(&lane, 3600);
    assert_in_range(lane.history.snapshots.count, 2, 15);
    assert_int_equal(lane.history.snapshots.items[0].tick, 0);
    lane_free(&lane);
}

TEST(the_oldest_make_room_within_the_budget) {
    World *const world = empty_world();
    const size_t each = sizeof(LaneState) + world_copy_size(world);
    for (size_t room = 0; room < 4; room++) {
        History history = {.budget = (room + 1) * each - 1};
        keep_ticks(&history, world, 100);
        assert_int_equal(history.snapshots.count, room);
        assert_true(room == 0 || history.snapshots.items[room - 1].tick == 100);
        history_forget_after(&history, -1);
        free(history.snapshots.items);
    }
    world_destroy(world);
}

TEST(every_tick_comes_back_with_its_hash_under_any_loop) {
    static const char *const scenes[] = {
        PINBALL "at 50t set hz=25\nat 70t gravity-turn\nat 100t remove b_3\n",
        PINBALL "loop step=variable frames=50 jitter=8ms\nat 90t up\n",
        PINBALL "at 61t set bug=round-velocity\nat 130t set bug=none\n",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Lane lane;
        uint64_t hashes[151];
        start_lane(&lane, scenes[i], (LaneOptions){0});
        for (int64_t tick = 0; tick <= 150; tick++) {
            run_to(&lane, tick);
            hashes[tick] = hash_of(&lane);
        }
        for (int64_t turn = 0; turn <= 150; turn++) {
            const int64_t tick = turn * 67 % 151; /* each once, in a jumbled order */
            assert_true(lane_seek_tick(&lane, tick));
            assert_int_equal(hash_of(&lane), hashes[tick]);
        }
        lane_free(&lane);
    }
}

TEST(what_is_no_longer_kept_is_refused) {
    Lane lane;
    start_lane(&lane, TWO_BODIES "loop hz=5 frames=5\n", (LaneOptions){0});
    run_to(&lane, 500);
    assert_false(lane_seek_tick(&lane, 199));
    assert_int_equal(lane.state.tick, 500);
    lane_seek(&lane, (GameTime){0});
    assert_int_equal(lane.state.tick, 200);
    lane_free(&lane);
}

TEST(the_future_replays_until_a_command_replaces_it) {
    Lane lane;
    start_lane(&lane, TWO_BODIES, (LaneOptions){0});
    run_to(&lane, 60);
    push(&lane, 0, (Vec2){3, 0}, FROM_USER);
    run_to(&lane, 120);
    lane_seek_tick(&lane, 30);
    run_to(&lane, 120);
    assert_vector(body_of(&lane, 0)->pose.pos, 8, 5);
    lane_seek_tick(&lane, 30);
    push(&lane, 0, (Vec2){0, -2}, FROM_USER);
    assert_int_equal(lane_ticks_behind(&lane), 0);
    run_to(&lane, 120);
    assert_vector(body_of(&lane, 0)->pose.pos, 5, 2);
    lane_free(&lane);
}

TEST(undo_takes_back_one_gesture_and_never_the_scenes) {
    Lane lane;
    start_lane(&lane, TWO_BODIES "at 25t push b by=1,0\n", (LaneOptions){0});
    for (int64_t tick = 10; tick <= 30; tick += 10) {
        run_to(&lane, tick);
        push(&lane, 0, (Vec2){(double)tick, 0}, tick == 30 ? FROM_USER_CONTINUED : FROM_USER);
    }
    run_to(&lane, 40);
    assert_true(lane_undo(&lane));
    assert_int_equal(lane.state.tick, 20);
    run_to(&lane, 40);
    assert_vector(body_of(&lane, 0)->vel, 10, 0);
    assert_true(lane_undo(&lane));
    run_to(&lane, 40);
    assert_false(lane_undo(&lane));
    assert_vector(body_of(&lane, 0)->vel, 0, 0);
    assert_vector(body_of(&lane, 1)->vel, 1, 0);
    lane_free(&lane);
}

TEST(the_selection_and_the_rate_rewind) {
    Lane lane;
    start_lane(&lane, TWO_BODIES "at 30t select b\nat 30t set hz=20\n", (LaneOptions){0});
    run_to(&lane, 40);
    for (int64_t tick = 29; tick <= 30; tick++) {
        lane_seek_tick(&lane, tick);
        assert_ptr_equal(lane_selected_body(&lane), body_of(&lane, tick == 30));
        assert_int_equal(lane.loop.def.hz.num, tick == 30 ? 20 : 60);
    }
    lane_free(&lane);
}

TEST(a_choice_made_to_watch_a_body_outlasts_scrubbing) {
    Lane lane;
    start_lane(&lane, TWO_BODIES, (LaneOptions){0});
    run_to(&lane, 40);
    submit_now(&lane, (Command){COMMAND_SELECT, .body = ref_of(&lane, 1)}, FROM_USER);
    lane_seek_tick(&lane, 10);
    assert_ptr_equal(lane_selected_body(&lane), body_of(&lane, 1));
    run_to(&lane, 50);
    lane_seek_tick(&lane, 10);
    assert_ptr_equal(lane_selected_body(&lane), body_of(&lane, 0));
    lane_free(&lane);
}

TEST(the_gravity_that_the_key_goes_back_to_rewinds) {
    Lane lane;
    start_lane(&lane,
               "world gravity=0,-2\ncircle\n"
               "at 10t gravity\nat 30t set gravity=7,0\nat 40t gravity\n",
               (LaneOptions){0});
    run_to(&lane, 50);
    lane_seek_tick(&lane, 20);
    press(&lane, ACTION_GRAVITY);
    run_to(&lane, 21);
    assert_vector(world_def(lane.state.world)->gravity, 0, -2);
    lane_free(&lane);
}

TEST(a_rewind_from_the_tick_of_a_scenes_arrow_does_not_lose_it) {
    Lane lane;
    start_lane(&lane, TWO_BODIES "at 30t right\n", (LaneOptions){0});
    run_to(&lane, 30);
    lane_seek_tick(&lane, 10);
    run_to(&lane, 90);
    assert_vector(body_of(&lane, 0)->pose.pos, 10, 5);
    lane_free(&lane);
}

TEST(of_the_arrows_that_wait_for_a_tick_undo_takes_only_the_users) {
    Lane lane;
    start_lane(&lane, TWO_BODIES "at 0t right\n", (LaneOptions){0});
    press(&lane, ACTION_UP);
    finish_frame(&lane, INT64_MAX);
    assert_true(lane_undo(&lane));
    assert_false(lane_undo(&lane));
    run_to(&lane, 1);
    assert_vector(body_of(&lane, 0)->vel, 5, 0);
    lane_free(&lane);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_minute_is_kept_with_a_snapshot_each_second),
        cmocka_unit_test(a_large_world_that_sleeps_needs_few_snapshots),
        cmocka_unit_test(the_oldest_make_room_within_the_budget),
        cmocka_unit_test(every_tick_comes_back_with_its_hash_under_any_loop),
        cmocka_unit_test(what_is_no_longer_kept_is_refused),
        cmocka_unit_test(the_future_replays_until_a_command_replaces_it),
        cmocka_unit_test(undo_takes_back_one_gesture_and_never_the_scenes),
        cmocka_unit_test(the_selection_and_the_rate_rewind),
        cmocka_unit_test(a_choice_made_to_watch_a_body_outlasts_scrubbing),
        cmocka_unit_test(the_gravity_that_the_key_goes_back_to_rewinds),
        cmocka_unit_test(a_rewind_from_the_tick_of_a_scenes_arrow_does_not_lose_it),
        cmocka_unit_test(of_the_arrows_that_wait_for_a_tick_undo_takes_only_the_users),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
