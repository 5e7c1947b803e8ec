#include "unit.h"

#include "ticklab/base/memory.h"
#include "ticklab/base/text.h"
#include "ticklab/loop/machine.h"

/* A game that writes down what it is asked to do. */
typedef struct {
    Text calls;
    int ticks_until_stop;
    double alpha;
} Spy;

static Loop usual_loop(void) {
    const LoopDef def = loop_def_default();
    Loop loop = {0};
    loop_start(&loop, &def, (Clocks){0});
    return loop;
}

static void frame_at(Loop *loop, Spy *spy, RealTime milliseconds) {
    loop_read_clock(loop, (Clocks){.monotonic = milliseconds * MILLISECOND});
    loop_feed(loop);
    for (Span dt; loop_next_step(loop, &dt);) {
        assert_near(span_seconds(dt), 1 / ratio_value(loop->def.hz), 1e-17);
        text_add(&spy->calls, "t");
        if (--spy->ticks_until_stop == 0) {
            break;
        }
    }
    loop_end_frame(loop);
    text_add(&spy->calls, "d ");
    spy->alpha = loop->frame.alpha;
}

static void set_rate(Loop *loop, int64_t hz) {
    LoopDef def = loop->def;
    def.hz = (Ratio){hz, 1};
    loop_configure(loop, &def);
}

TEST(a_frame_runs_the_whole_ticks_that_it_owes) {
    Loop loop = usual_loop();
    Spy spy = {0};
    frame_at(&loop, &spy, 10);
    frame_at(&loop, &spy, 55);
    assert_string_equal(text_string(&spy.calls), "d tttd ");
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
    assert_string_equal(text_string(&spy.calls), "td ttd ");
    text_free(&spy.calls);
}

TEST(a_frame_that_is_cut_short_drops_the_rest_with_or_without_an_accumulator) {
    static const StepMode modes[] = {STEP_FIXED, STEP_SEMI_FIXED};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        Loop loop = usual_loop();
        Spy spy = {.ticks_until_stop = 1};
        LoopDef def = loop.def;
        def.step = modes[i];
        loop_configure(&loop, &def);
        frame_at(&loop, &spy, 50);
        loop_drop_backlog(&loop);
        assert_near(span_seconds(loop.frame.dropped), 0.05 - 1.0 / 60, 1e-15);
        text_free(&spy.calls);
    }
}

TEST(a_higher_rate_does_not_move_a_paused_game) {
    Loop loop = usual_loop();
    Spy spy = {0};
    frame_at(&loop, &spy, 16);
    loop.paused = true;
    set_rate(&loop, 1000);
    frame_at(&loop, &spy, 500);
    assert_string_equal(text_string(&spy.calls), "d d ");
    text_free(&spy.calls);
}

/* 0.45 s of a 2 Hz tick are owed, and 0.05 s more come in: at 240 Hz that is 120 ticks. */
TEST(a_rise_in_rate_is_no_overload_in_however_many_steps_it_comes) {
    static const int64_t ways[][4] = {{240}, {3, 240}, {10, 60, 120, 240}, {1000, 5, 240}};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        Loop loop = usual_loop();
        Spy spy = {0};
        set_rate(&loop, 2);
        frame_at(&loop, &spy, 450);
        for (size_t i = 0; i < COUNT_OF(ways[way]) && ways[way][i] != 0; i++) {
            set_rate(&loop, ways[way][i]);
        }
        frame_at(&loop, &spy, 500);
        assert_int_equal(loop.frame.steps, 120);
        frame_at(&loop, &spy, 1000);
        assert_int_equal(loop.frame.steps, 20);
        text_free(&spy.calls);
    }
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
        machine_plan_next(&machine, &def, steps[i], (Span){0});
        assert_int_equal(machine.next_end, ends[i] * MILLISECOND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_runs_the_whole_ticks_that_it_owes),
        cmocka_unit_test(the_cap_drops_whole_ticks_and_keeps_the_fraction),
        cmocka_unit_test(a_frame_that_is_ended_early_keeps_what_it_owes),
        cmocka_unit_test(a_frame_that_is_cut_short_drops_the_rest_with_or_without_an_accumulator),
        cmocka_unit_test(a_higher_rate_does_not_move_a_paused_game),
        cmocka_unit_test(a_rise_in_rate_is_no_overload_in_however_many_steps_it_comes),
        cmocka_unit_test(the_automatic_cap_follows_rate_and_timescale),
        cmocka_unit_test(frames_after_a_costly_one_shift_and_never_catch_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
