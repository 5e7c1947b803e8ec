/* The journal by itself: its lists, a branch, and trimming. */
#include "ticklab/scene/journal.h"
#include "unit.h"

static void add_steps(Journal *journal, int count, RealTime length, bool irregular) {
    for (int i = 0; i < count; i++) {
        journal_add_step(journal, span_from_ns(length), irregular);
    }
}

static void add_input(Journal *journal, int64_t tick, InputSource source, CommandKind kind) {
    journal_add_input(journal, &(Input){tick, 0, source, {.kind = kind}});
}

/* At 30 frames a second and 60 ticks, each frame ends after two more ticks. */
static void add_frames(Journal *journal, int count, FrameKind kind, RealTime length) {
    for (int i = 0; i < count; i++) {
        add_steps(journal, 2, SECOND / 60, false);
        journal_add_frame(journal, kind, span_from_ns(length), 0.5);
    }
}

static int64_t frame_count(const Journal *journal) {
    int64_t count = 0;
    for (size_t i = 0; i < journal->frames.count; i++) {
        count += journal->frames.items[i].item.repeat;
    }
    return count;
}

static RealTime step_after(const Journal *journal, int64_t tick) {
    const StepRun *const run = journal_step_after(journal, tick);
    return run ? run->item.length.ns : 0;
}

TEST(counting_before_a_tick_agrees_with_a_plain_search) {
    static const int64_t ticks[] = {0, 0, 3, 3, 3, 4, 9};
    for (size_t count = 0; count <= COUNT_OF(ticks); count++) {
        for (int64_t tick = -1; tick < 11; tick++) {
            size_t wanted = 0;
            while (wanted < count && ticks[wanted] < tick) {
                wanted++;
            }
            assert_int_equal(count_before(ticks, count, sizeof *ticks, tick), wanted);
        }
    }
}

TEST(equal_steps_share_a_run_and_each_can_be_found) {
    Journal journal = {0};
    add_steps(&journal, 1000, 10, false);
    add_steps(&journal, 2, 10, true);
    add_steps(&journal, 3, 7, true);
    assert_int_equal(journal.end_tick, 1005);
    assert_int_equal(journal.steps.count, 3);
    assert_int_equal(step_after(&journal, 1001), 10);
    assert_int_equal(step_after(&journal, 1002), 7);
    assert_int_equal(step_after(&journal, 1004), 7);
    assert_int_equal(step_after(&journal, 1005), 0);
    journal_free(&journal);
}

TEST(a_branch_cuts_the_steps_at_its_tick) {
    Journal journal = {0};
    add_steps(&journal, 10, 10, false);
    add_steps(&journal, 10, 7, false);
    journal_branch(&journal, 4, 0);
    assert_int_equal(journal.end_tick, 4);
    assert_int_equal(step_after(&journal, 4), 0);
    add_steps(&journal, 1, 3, false);
    assert_int_equal(step_after(&journal, 3), 10);
    assert_int_equal(step_after(&journal, 4), 3);
    journal_free(&journal);
}

TEST(at_its_own_tick_a_branch_drops_only_the_users_later_commands) {
    static const CommandKind kept[] = {COMMAND_PUSH, COMMAND_PIN, COMMAND_BLAST, COMMAND_SELECT};
    Journal journal = {0};
    add_input(&journal, 4, FROM_USER, COMMAND_PUSH);
    add_input(&journal, 5, FROM_USER, COMMAND_PIN);
    add_input(&journal, 5, FROM_USER, COMMAND_GRAB);
    add_input(&journal, 5, FROM_SCENE, COMMAND_BLAST);
    add_input(&journal, 5, FROM_USER_CONTINUED, COMMAND_DRAG);
    add_input(&journal, 5, FROM_USER, COMMAND_SELECT);
    add_input(&journal, 6, FROM_SCENE, COMMAND_REMOVE);
    journal_branch(&journal, 5, 2);
    assert_int_equal(journal.inputs.count, COUNT_OF(kept));
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        assert_int_equal(journal.inputs.items[i].command.kind, kept[i]);
    }
    journal_free(&journal);
}

TEST(trimming_keeps_what_is_in_force) {
    Journal journal = {0};
    for (int64_t tick = 0; tick < 30; tick += 10) {
        add_steps(&journal, 10, 100 + tick, false);
        add_input(&journal, tick, FROM_USER, COMMAND_PUSH);
    }
    journal_trim(&journal, 15);
    assert_int_equal(journal.inputs.count, 1);
    assert_int_equal(step_after(&journal, 9), 0);
    assert_int_equal(step_after(&journal, 15), 110);
    journal_free(&journal);
}

TEST(even_frames_stand_for_the_time_that_the_right_loop_ran) {
    Journal journal = {0};
    for (int i = 0; i < 250; i++) {
        journal_add_frame(&journal, FRAMES_EVEN, span_from_ns(8 * MILLISECOND), 0);
    }
    journal_add_frame(&journal, FRAMES_MEASURED, span_from_ns(9 * MILLISECOND), 0);
    assert_int_equal(journal.frames.count, 2);
    const PatternItem filler = journal.frames.items[0].item;
    assert_int_equal(span_times(filler.length, filler.repeat).ns, 2 * SECOND);
    assert_int_equal(journal.frames.items[1].item.length.ns, 9 * MILLISECOND);
    journal_free(&journal);
}

TEST(a_long_runs_hashes_stay_few_and_even) {
    enum { TICKS = 1000000 };
    Journal journal = {0};
    for (int64_t tick = 0; tick < TICKS; tick++) {
        if (journal_lacks_hash(&journal, tick)) {
            journal_add_hash(&journal, (TickHash){tick, (uint64_t)tick * 3});
        }
    }
    assert_in_range(journal.hashes.count, 1000, 2000);
    const int64_t gap = journal.hashes.items[1].tick;
    assert_int_equal(journal.hashes.count, (TICKS + gap - 1) / gap);
    for (size_t i = 0; i < journal.hashes.count; i++) {
        assert_int_equal(journal.hashes.items[i].hash, (int64_t)i * gap * 3);
    }
    journal_free(&journal);
}

TEST(a_branch_drops_the_frames_of_the_future_that_it_discards) {
    for (FrameKind kind = FRAMES_MEASURED; kind <= FRAME_EXTERNAL; kind++) {
        Journal journal = {0};
        const RealTime length = SECOND / 30 + 1;
        add_frames(&journal, 60, kind, length);
        add_frames(&journal, 5, FRAMES_MEASURED, 250 * MILLISECOND);
        journal_branch(&journal, 40, 0);
        /* 20 frames had ended by tick 40. Even ones are half as long, and the last may be cut. */
        const int64_t wanted = kind == FRAMES_EVEN ? 40 : 20;
        assert_in_range(frame_count(&journal), wanted - (kind == FRAMES_EVEN), wanted);
        assert_int_equal(journal.frames.items[journal.frames.count - 1].last_tick, 40);
        journal_free(&journal);
    }
}

TEST(an_input_goes_after_those_of_its_tick_and_before_later_ones) {
    static const CommandKind order[] = {COMMAND_PUSH, COMMAND_PIN, COMMAND_BLAST, COMMAND_GRAB};
    Journal journal = {0};
    add_input(&journal, 9, FROM_USER, COMMAND_GRAB);
    add_input(&journal, 5, FROM_USER, COMMAND_PIN);
    add_input(&journal, 5, FROM_USER, COMMAND_BLAST);
    add_input(&journal, 2, FROM_USER, COMMAND_PUSH);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_int_equal(journal.inputs.items[i].command.kind, order[i]);
    }
    assert_int_equal(journal_inputs_at(&journal, 5).count, 2);
    journal_free(&journal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counting_before_a_tick_agrees_with_a_plain_search),
        cmocka_unit_test(equal_steps_share_a_run_and_each_can_be_found),
        cmocka_unit_test(a_branch_cuts_the_steps_at_its_tick),
        cmocka_unit_test(at_its_own_tick_a_branch_drops_only_the_users_later_commands),
        cmocka_unit_test(trimming_keeps_what_is_in_force),
        cmocka_unit_test(even_frames_stand_for_the_time_that_the_right_loop_ran),
        cmocka_unit_test(a_long_runs_hashes_stay_few_and_even),
        cmocka_unit_test(a_branch_drops_the_frames_of_the_future_that_it_discards),
        cmocka_unit_test(an_input_goes_after_those_of_its_tick_and_before_later_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
