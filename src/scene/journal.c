/* Adds to a journal's lists, searches them, and cuts them for a branch. */
#include "ticklab/scene/journal.h"

#include <string.h>

/* A long run's hashes are thinned out, so that its recording stays small. */
enum { FIRST_HASH_GAP = 30, MOST_HASHES = 2000, EVEN_FRAME_RATE = 60 };
/* States are thinned out once they have more than MOST_STATE_VALUES numbers in all, but only if
 * there are LEAST_STATES or more of them. */
enum { MOST_STATE_VALUES = 4000, LEAST_STATES = 3, MOST_CHECKSUMS = 100000 };

Journal journal_copy(const Journal *journal) {
    Journal copy = *journal;
    ARRAY_UNSHARE(copy.inputs);
    ARRAY_UNSHARE(copy.steps);
    ARRAY_UNSHARE(copy.frames);
    ARRAY_UNSHARE(copy.tape);
    ARRAY_UNSHARE(copy.hashes);
    ARRAY_UNSHARE(copy.checksums);
    ARRAY_UNSHARE(copy.states);
    return copy;
}

void journal_free(Journal *journal) {
    FREE_ALL(journal->inputs.items, journal->steps.items, journal->frames.items,
             journal->tape.items, journal->hashes.items, journal->checksums.items,
             journal->states.items);
    *journal = (Journal){0};
}

size_t count_before(const void *items, size_t count, size_t size, int64_t tick) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        const int64_t *const found = (const void *)((const char *)items + middle * size);
        if (*found < tick) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

void drop_first(void *items, size_t *count, size_t size, size_t number) {
    if (number > 0) {
        *count -= number;
        memmove(items, (char *)items + number * size, *count * size);
    }
}

void journal_add_input(Journal *journal, const Input *input) {
    const size_t place = COUNT_BEFORE(journal->inputs, input->tick + 1);
    ARRAY_INSERT(journal->inputs, place, *input);
}

InputRange journal_inputs_at(const Journal *journal, int64_t tick) {
    const size_t first = COUNT_BEFORE(journal->inputs, tick);
    const size_t count = COUNT_BEFORE(journal->inputs, tick + 1) - first;
    return (InputRange){count > 0 ? &journal->inputs.items[first] : NULL, count};
}

void journal_add_step(Journal *journal, Span length, bool irregular) {
    StepRun *const last = ARRAY_LAST(journal->steps);
    if (last && last->irregular == irregular && span_compare(last->item.length, length) == 0) {
        last->item.repeat++;
    } else {
        ARRAY_PUSH(journal->steps, (StepRun){journal->end_tick, {length, 1}, irregular});
    }
    journal->end_tick++;
}

const StepRun *journal_step_after(const Journal *journal, int64_t tick) {
    const size_t count = COUNT_BEFORE(journal->steps, tick + 1);
    const StepRun *const run = count > 0 ? &journal->steps.items[count - 1] : NULL;
    return run && tick - run->tick < run->item.repeat ? run : NULL;
}

void journal_add_frame(Journal *journal, FrameKind kind, Span length, double alpha) {
    PatternItem item = {length, 1};
    Span uncounted = {0};
    if (kind == FRAMES_EVEN) {
        const Span time = span_add(journal->uncounted, span_from_ns(span_ceil(length)));
        item.length = span_period((Ratio){EVEN_FRAME_RATE, 1});
        item.repeat = span_count(time, item.length);
        uncounted = span_sub(time, span_times(item.length, item.repeat));
    }
    journal->uncounted = uncounted;
    FrameRun *const last = ARRAY_LAST(journal->frames);
    if (last && last->kind == kind && kind != FRAME_EXTERNAL &&
        span_compare(last->item.length, item.length) == 0) {
        last->item.repeat += item.repeat;
        last->last_tick = journal->end_tick;
    } else if (item.repeat > 0) {
        ARRAY_PUSH(journal->frames,
                   (FrameRun){journal->end_tick, journal->end_tick, item, kind, alpha});
    }
}

static bool is_hashed_tick(const Journal *journal, int64_t tick) {
    return tick % ((int64_t)FIRST_HASH_GAP << journal->hash_thinnings) == 0;
}

bool journal_lacks_hash(const Journal *journal, int64_t tick) {
    const TickHash *const last = ARRAY_LAST(journal->hashes);
    return is_hashed_tick(journal, tick) && (!last || last->tick < tick);
}

void journal_add_hash(Journal *journal, TickHash hash) {
    ARRAY_PUSH(journal->hashes, hash);
    if (journal->hashes.count <= MOST_HASHES) {
        return;
    }
    journal->hash_thinnings++;
    ARRAY_KEEP_IF(journal->hashes, i, is_hashed_tick(journal, journal->hashes.items[i].tick));
}

bool journal_lacks_checksum(const Journal *journal, int64_t tick) {
    return tick == (int64_t)journal->checksums.count && tick < MOST_CHECKSUMS;
}

static bool keeps_state(const Journal *journal, int64_t tick) {
    return tick % ((int64_t)1 << journal->state_thinnings) == 0;
}

bool journal_lacks_state(const Journal *journal, int64_t tick, size_t size) {
    const StateValue *const last = ARRAY_LAST(journal->states);
    return size <= LARGEST_RECORDED_STATE && keeps_state(journal, tick) &&
           (!last || last->tick < tick);
}

/* The state of tick 0 always stays, so it is not counted. */
void journal_thin_states(Journal *journal, size_t size) {
    const size_t count = journal->states.count - COUNT_BEFORE(journal->states, 1);
    if (count > MOST_STATE_VALUES && count >= LEAST_STATES * size) {
        journal->state_thinnings++;
        ARRAY_KEEP_IF(journal->states, i, keeps_state(journal, journal->states.items[i].tick));
    }
}

bool input_can_be_undone(const Input *input) {
    return input->source != FROM_SCENE && command_changes_only_world(&input->command);
}

static void cut_inputs(Journal *journal, int64_t tick, size_t keep_below) {
    const size_t end = COUNT_BEFORE(journal->inputs, tick + 1);
    size_t kept = COUNT_BEFORE(journal->inputs, tick);
    for (size_t i = kept; i < end; i++) {
        if (i < keep_below || !input_can_be_undone(&journal->inputs.items[i])) {
            journal->inputs.items[kept++] = journal->inputs.items[i];
        }
    }
    journal->inputs.count = kept;
}

/* Frames of equal length are spread evenly over their ticks, so a run is cut in proportion. */
static void cut_frames(Journal *journal, int64_t tick) {
    journal->frames.count = COUNT_BEFORE(journal->frames, tick + 1);
    FrameRun *const last = ARRAY_LAST(journal->frames);
    if (last && last->last_tick > tick) {
        last->item.repeat = 1 + (int64_t)((Int128)(last->item.repeat - 1) * (tick - last->tick) /
                                          (last->last_tick - last->tick));
        last->last_tick = tick;
    }
}

void journal_forget_states(Journal *journal, int64_t tick) {
    journal->hashes.count = COUNT_BEFORE(journal->hashes, tick + 1);
    journal->states.count = COUNT_BEFORE(journal->states, tick + 1);
    journal->checksums.count = (size_t)int64_min((int64_t)journal->checksums.count, tick + 1);
}

void journal_cut_steps(Journal *journal, int64_t tick) {
    journal->steps.count = COUNT_BEFORE(journal->steps, tick);
    StepRun *const last = ARRAY_LAST(journal->steps);
    if (last) {
        last->item.repeat = tick - last->tick;
    }
    journal->end_tick = tick;
}

void journal_branch(Journal *journal, int64_t tick, size_t keep_below) {
    cut_inputs(journal, tick, keep_below);
    cut_frames(journal, tick);
    journal_forget_states(journal, tick);
    journal_cut_steps(journal, tick);
}

void journal_trim(Journal *journal, int64_t tick) {
    DROP_FIRST(journal->inputs, COUNT_BEFORE(journal->inputs, tick));
    DROP_FIRST(journal->tape, COUNT_BEFORE(journal->tape, tick));
    DROP_OUTDATED(journal->steps, tick);
}
