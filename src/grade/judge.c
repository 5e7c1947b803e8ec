/* Goes through the parts of a loop. Each judge knows what the earlier ones found, and passes over
 * what would only follow from that. */
#include "exam.h"

/* A loop that never looks at the clock, or makes no sense of it, shows nothing more. */
static bool shows_nothing(Exam *exam) {
    const bool is_lost = !exam->takes_steps || (exam->part > PART_ACCUMULATOR && is_wild(exam));
    return is_hidden_by(exam, MISTAKE_OWN_CLOCK) || is_hidden_by(exam, MISTAKE_PER_FRAME) ||
           (is_lost && (is_hidden_by(exam, MISTAKE_LOST_REMAINDER) ||
                        is_hidden_by(exam, MISTAKE_WRONG_SPEED)));
}

static void judge(Exam *exam) {
    static Judge *const judges[PART_COUNT] = {
        [PART_STEP] = judge_step,   [PART_ACCUMULATOR] = judge_accumulator,
        [PART_CAP] = judge_cap,     [PART_TIMESCALE] = judge_timescale,
        [PART_PAUSE] = judge_pause, [PART_ALPHA] = judge_alpha,
        [PART_CLOCK] = judge_clock,
    };
    for (exam->part = 0; exam->part < PART_COUNT; exam->part++) {
        if (!shows_nothing(exam)) {
            judges[exam->part](exam);
        }
    }
}

Marks mark_loop(const char *command, const Exercise *exercise, Interruption *interruption) {
    Marks marks = {.command = command};
    Exam exam = {.marks = &marks,
                 .exercise = exercise,
                 .candidate = {guest_create(command), 0, interruption}};
    if (exam_sit(&exam)) {
        judge(&exam);
        marks.kept = find_range(&exam);
    }
    if (marks_are_given(&marks) && interruption() != 0) {
        text_add(&marks.error, "interrupted");
    }
    guest_destroy(exam.candidate.guest);
    for (TrialId id = 0; id < TRIAL_COUNT; id++) {
        free(exam.trials[id].samples.items);
    }
    text_free(&exam.old_clock_failure);
    text_free(&exam.last_remark);
    return marks;
}
