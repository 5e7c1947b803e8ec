/* The journal by itself: its lists, a branch, and trimming. */
#include "ticklab/lane/journal.h"
#include "unit.h"

static void add_steps(Journal *journal, int count, RealTime length, bool irregular) {
    for (int i = 0; i < count; i++) {
        journal_add_step(journal, span_from_ns(length), irregular);
    }
}

static void add_entry(Journal *journal, int64_t tick, EntrySource source, CommandKind kind) {
    ARRAY_PUSH(journal->entries, (Entry){tick, kind != COMMAND_SELECT, source, {.kind = kind}});
}

static RealTime step_after(const Journal *journal, int64_t tick) {
    const Stretch *const stretch = stretches_find(&journal->steps, tick);
    return stretch ? stretch->item.length.ns : 0;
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

TEST(equal_steps_share_a_stretch_and_each_can_be_found) {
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
    add_entry(&journal, 4, FROM_USER, COMMAND_PUSH);
    add_entry(&journal, 5, FROM_USER, COMMAND_PIN);
    add_entry(&journal, 5, FROM_USER, COMMAND_GRAB);
    add_entry(&journal, 5, FROM_SCENE, COMMAND_BLAST);
    add_entry(&journal, 5, FROM_USER_CONTINUED, COMMAND_DRAG);
    add_entry(&journal, 5, FROM_USER, COMMAND_SELECT);
    add_entry(&journal, 6, FROM_SCENE, COMMAND_REMOVE);
    journal_branch(&journal, 5, 2);
    assert_int_equal(journal.entries.count, COUNT_OF(kept));
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        assert_int_equal(journal.entries.items[i].command.kind, kept[i]);
    }
    journal_free(&journal);
}

TEST(trimming_keeps_what_is_in_force) {
    Journal journal = {0};
    for (int64_t tick = 0; tick < 30; tick += 10) {
        add_steps(&journal, 10, 100 + tick, false);
        add_entry(&journal, tick, FROM_USER, COMMAND_PUSH);
        ARRAY_PUSH(journal.controls, (Controls){.tick = tick});
    }
    journal_trim(&journal, 15);
    assert_int_equal(journal.entries.count, 1);
    assert_int_equal(journal.controls.count, 2);
    assert_int_equal(journal.controls.items[0].tick, 10);
    assert_int_equal(step_after(&journal, 9), 0);
    assert_int_equal(step_after(&journal, 15), 110);
    journal_free(&journal);
}

TEST(only_a_wrong_loops_frames_are_kept_and_even_ones_fill_the_time_before) {
    Journal journal = {0};
    for (int i = 0; i < 250; i++) {
        journal_add_frame(&journal, i, span_from_ns(8 * MILLISECOND), false);
    }
    assert_int_equal(journal.frames.count, 0);
    journal_add_frame(&journal, 250, span_from_ns(9 * MILLISECOND), true);
    assert_int_equal(journal.frames.count, 2);
    const PatternItem filler = journal.frames.items[0].item;
    assert_int_equal(span_times(filler.length, filler.repeat).ns, 2 * SECOND);
    assert_int_equal(journal.frames.items[1].item.length.ns, 9 * MILLISECOND);
    journal_free(&journal);
}

TEST(a_long_runs_checkpoints_stay_few_and_even) {
    enum { TICKS = 1000000 };
    Journal journal = {0};
    for (int64_t tick = 0; tick < TICKS; tick++) {
        if (journal_wants_checkpoint(&journal, tick)) {
            journal_add_checkpoint(&journal, (Checkpoint){tick, (uint64_t)tick * 3});
        }
    }
    assert_in_range(journal.checkpoints.count, 1000, 2000);
    const int64_t gap = journal.checkpoints.items[1].tick;
    assert_int_equal(journal.checkpoints.count, (TICKS + gap - 1) / gap);
    for (size_t i = 0; i < journal.checkpoints.count; i++) {
        assert_int_equal(journal.checkpoints.items[i].hash, (int64_t)i * gap * 3);
    }
    journal_free(&journal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counting_before_a_tick_agrees_with_a_plain_search),
        cmocka_unit_test(equal_steps_share_a_stretch_and_each_can_be_found),
        cmocka_unit_test(a_branch_cuts_the_steps_at_its_tick),
        cmocka_unit_test(at_its_own_tick_a_branch_drops_only_the_users_later_commands),
        cmocka_unit_test(trimming_keeps_what_is_in_force),
        cmocka_unit_test(only_a_wrong_loops_frames_are_kept_and_even_ones_fill_the_time_before),
        cmocka_unit_test(a_long_runs_checkpoints_stay_few_and_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
