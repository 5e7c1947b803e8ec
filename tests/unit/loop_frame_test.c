#include "unit.h"

#include "ticklab/base/text.h"
#include "ticklab/loop/machine.h"

/* A game that writes down what it is asked to do. */
typedef struct {
    Text calls;
    int ticks_until_stop;
    double alpha;
} Spy;

static void sample_input(void *self) {
    text_add(&((Spy *)self)->calls, "i");
}

static bool tick(void *self, Span dt) {
    Spy *const spy = self;
    assert_near(span_seconds(dt), 1.0 / 60, 0);
    text_add(&spy->calls, "t");
    return --spy->ticks_until_stop != 0;
}

static void draw(void *self, double alpha) {
    Spy *const spy = self;
    text_add(&spy->calls, "d ");
    spy->alpha = alpha;
}

static Loop usual_loop(void) {
    const LoopDef def = loop_def_default();
    Loop loop;
    loop_init(&loop, &def, (Clocks){0, 0});
    return loop;
}

static void frame_at(Loop *loop, Spy *spy, RealTime milliseconds) {
    loop_frame(loop, (Clocks){milliseconds * MILLISECOND, 0},
               &(Game){spy, sample_input, tick, draw});
}

TEST(a_frame_samples_then_ticks_then_draws) {
    Loop loop = usual_loop();
    Spy spy = {0};
    frame_at(&loop, &spy, 10);
    frame_at(&loop, &spy, 55);
    assert_string_equal(text_string(&spy.calls), "id itttd ");
    assert_near(spy.alpha, 0.3, 1e-15);
    text_free(&spy.calls);
}

TEST(the_cap_drops_whole_ticks_and_keeps_the_fraction) {
    Loop loop = usual_loop();
    Spy spy = {0};
    frame_at(&loop, &spy, 90);
    assert_false(loop.frame.capped);
    frame_at(&loop, &spy, 2005);
    assert_true(loop.frame.capped);
    assert_int_equal(loop.frame.steps, 5);
    assert_near(span_seconds(loop.frame.dropped), 110.0 / 60, 1e-15);
    assert_near(spy.alpha, 0.3, 1e-15);
    text_free(&spy.calls);
}

TEST(a_frame_that_is_ended_early_keeps_what_it_owes) {
    Loop loop = usual_loop();
    Spy spy = {.ticks_until_stop = 1};
    frame_at(&loop, &spy, 55);
    frame_at(&loop, &spy, 55);
    assert_string_equal(text_string(&spy.calls), "itd ittd ");
    text_free(&spy.calls);
}

TEST(a_higher_rate_does_not_move_a_paused_game) {
    Loop loop = usual_loop();
    Spy spy = {0};
    frame_at(&loop, &spy, 16);
    LoopDef faster = loop.def;
    faster.hz = (Ratio){1000, 1};
    loop.paused = true;
    loop_configure(&loop, &faster);
    frame_at(&loop, &spy, 500);
    assert_string_equal(text_string(&spy.calls), "id id ");
    text_free(&spy.calls);
}

TEST(the_automatic_cap_follows_rate_and_timescale) {
    assert_int_equal(loop_cap(&(LoopDef){.hz = {60, 1}, .timescale = {1, 64}}), 5);
    assert_int_equal(loop_cap(&(LoopDef){.hz = {61, 1}, .timescale = {1, 1}}), 6);
    assert_int_equal(loop_cap(&(LoopDef){.hz = {1000, 1}, .timescale = {5, 2}}), 84 * 3);
}

TEST(frames_after_a_costly_one_shift_and_never_catch_up) {
    const PatternItem item = {span_from_ns(10 * MILLISECOND), 1};
    const LoopDef def = {.frames = {&item, 1}, .step_cost = span_from_ns(7 * MILLISECOND)};
    static const int steps[] = {1, 3, 0};
    static const int ends[] = {20, 41, 51};
    Machine machine;
    machine_start(&machine, &def, false, 1, 0);
    for (int i = 0; i < 3; i++) {
        machine_end_frame(&machine, machine.next_end);
        machine_plan_next(&machine, &def, steps[i]);
        assert_int_equal(machine.next_end, ends[i] * MILLISECOND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_samples_then_ticks_then_draws),
        cmocka_unit_test(the_cap_drops_whole_ticks_and_keeps_the_fraction),
        cmocka_unit_test(a_frame_that_is_ended_early_keeps_what_it_owes),
        cmocka_unit_test(a_higher_rate_does_not_move_a_paused_game),
        cmocka_unit_test(the_automatic_cap_follows_rate_and_timescale),
        cmocka_unit_test(frames_after_a_costly_one_shift_and_never_catch_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
