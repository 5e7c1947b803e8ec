/* A lane can be made and run by itself, and lets other code in at its three seams. */
#include "lane_fixture.h"

#define MOVER "world gravity=0,0 walls=none\ncircle p pos=0,0 vel=6,0\n"

TEST(advancing_returns_after_every_tick_and_then_for_the_picture) {
    Lane lane;
    const Cue *cue = NULL;
    start_lane(&lane, MOVER "loop frames=20\n", (LaneOptions){0});
    assert_int_equal(lane_advance(&lane, &cue), LANE_WAITS);
    lane_begin_frame(&lane, lane.machine.next_end);
    for (int64_t tick = 1; tick <= 3; tick++) {
        assert_int_equal(lane_advance(&lane, &cue), LANE_TICKED);
        assert_int_equal(lane.state.tick, tick);
    }
    assert_int_equal(lane_advance(&lane, &cue), LANE_DREW);
    assert_int_equal(lane_advance(&lane, &cue), LANE_WAITS);
    lane_free(&lane);
}

TEST(a_frame_that_is_ended_early_keeps_or_drops_what_it_owes) {
    for (TickControl how = TICKS_STOP; how <= TICKS_CUT; how++) {
        Lane lane;
        const Cue *cue = NULL;
        start_lane(&lane, MOVER "loop hz=10 frames=400ms,100ms\n", (LaneOptions){0});
        finish_frame(&lane, INT64_MAX);
        lane_begin_frame(&lane, lane.machine.next_end);
        lane_advance(&lane, &cue);
        lane_end_ticks(&lane, how);
        run_frame(&lane, INT64_MAX);
        assert_int_equal(lane.state.tick, how == TICKS_STOP ? 5 : 2);
        assert_int_equal(lane.totals.dropped.ns, how == TICKS_STOP ? 0 : 300 * MILLISECOND);
        lane_free(&lane);
    }
}

/* Another engine's way: it halves each frame, and draws a quarter of the way on. */
static void halve_frame(Loop *loop, Span feed) {
    *(Span *)loop->stepper->context = span_scale(feed, (Ratio){1, 2});
}

static bool next_half(Loop *loop, Span *dt) {
    *dt = *(const Span *)loop->stepper->context;
    return loop->frame.steps < 2;
}

static double a_quarter(const Loop *loop __attribute__((unused))) {
    return 0.25;
}

static Span nothing_owed(Loop *loop __attribute__((unused))) {
    return (Span){0};
}

TEST(a_guest_decides_the_steps_and_they_can_be_rewound) {
    Span half = {0};
    const Stepper guest = {halve_frame, next_half, a_quarter, nothing_owed, .context = &half};
    Lane lane;
    start_lane(&lane, MOVER "loop frames=100ms,300ms timescale=2\n",
               (LaneOptions){.stepper = &guest});
    run_to(&lane, 4);
    assert_int_equal(lane.totals.frames, 2);
    assert_near(lane_picture(&lane).frame.alpha, 0.25, 0);
    assert_vector(body_of(&lane, 0)->pose.pos, 6 * 0.8, 0);
    lane_seek_tick(&lane, 3);
    assert_vector(body_of(&lane, 0)->pose.pos, 6 * 0.5, 0);
    lane_free(&lane);
}

TEST(logic_runs_once_a_tick_or_once_a_frame_and_again_in_a_replay) {
    static const struct {
        const char *scene;
        int calls; /* in two seconds */
    } cases[] = {
        {MOVER "loop frames=20\neach tick: p.vx *= 0.99\n", 120},
        {MOVER "loop frames=150\neach tick: p.vx *= 0.99\n", 120},
        {MOVER "loop frames=20\neach frame: p.vx *= 0.99\n", 40},
        {MOVER "loop frames=150\neach frame: p.vx *= 0.99\n", 300},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Lane lane;
        start_lane(&lane, cases[i].scene, (LaneOptions){0});
        run_to(&lane, 120);
        assert_vector(body_of(&lane, 0)->vel, 6 * pow(0.99, cases[i].calls), 0);
        run_to(&lane, 150);
        const Vec2 pos = body_of(&lane, 0)->pose.pos;
        lane_seek_tick(&lane, 31);
        run_to(&lane, 150);
        assert_near(body_of(&lane, 0)->pose.pos.x, pos.x, 0);
        lane_free(&lane);
    }
}

TEST(a_picture_says_when_it_is_shown_and_where_things_are_drawn) {
    static const struct {
        const char *scene;
        double game_time; /* that a picture at 250 ms shows */
    } cases[] = {
        {MOVER "camera follow=p\nloop hz=10 frames=8\n", 0.15},
        {MOVER "camera follow=p\nloop hz=10 frames=8 interp=off\n", 0.2},
        {MOVER "camera follow=p\nloop hz=10 frames=8 interp=extrapolate\n", 0.25},
        {MOVER "camera follow=p\nloop hz=10 frames=8 interp=extrapolate timescale=0.25 "
               "bug=scale-dt\n",
         0.25 / 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Lane lane;
        start_lane(&lane, cases[i].scene, (LaneOptions){0});
        run_frame(&lane, INT64_MAX);
        run_frame(&lane, INT64_MAX);
        const Picture picture = lane_picture(&lane);
        assert_int_equal(picture.number, 2);
        assert_int_equal(picture.real, 250 * MILLISECOND);
        assert_int_equal(picture.length, 125 * MILLISECOND);
        assert_vector(picture_pose(&picture, body_of(&lane, 0)).pos, 6 * cases[i].game_time, 0);
        assert_vector(picture.camera, 6 * cases[i].game_time, 0);
        lane_free(&lane);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advancing_returns_after_every_tick_and_then_for_the_picture),
        cmocka_unit_test(a_frame_that_is_ended_early_keeps_or_drops_what_it_owes),
        cmocka_unit_test(a_guest_decides_the_steps_and_they_can_be_rewound),
        cmocka_unit_test(logic_runs_once_a_tick_or_once_a_frame_and_again_in_a_replay),
        cmocka_unit_test(a_picture_says_when_it_is_shown_and_where_things_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
