#include "ticklab/lane/journal.h"

#include <string.h>

/* A long run's checkpoints are thinned out, so that its recording stays small. */
enum { FIRST_CHECKPOINT_GAP = 30, MOST_CHECKPOINTS = 2000, FILLER_FRAME_RATE = 60 };

void journal_free(Journal *journal) {
    FREE_ALL(journal->entries.items, journal->controls.items, journal->steps.items,
             journal->tape.items, journal->frames.items, journal->alphas.items,
             journal->checkpoints.items);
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

const Stretch *stretches_find(const Stretches *stretches, int64_t tick) {
    const size_t count = COUNT_BEFORE(*stretches, tick + 1);
    const Stretch *const stretch = count > 0 ? &stretches->items[count - 1] : NULL;
    return stretch && tick - stretch->tick < stretch->item.repeat ? stretch : NULL;
}

static void extend(Stretches *stretches, Stretch stretch) {
    Stretch *const last = stretches->count > 0 ? &stretches->items[stretches->count - 1] : NULL;
    if (last && last->irregular == stretch.irregular &&
        span_compare(last->item.length, stretch.item.length) == 0) {
        last->item.repeat += stretch.item.repeat;
    } else {
        ARRAY_PUSH(*stretches, stretch);
    }
}

void journal_add_step(Journal *journal, Span length, bool irregular) {
    extend(&journal->steps, (Stretch){journal->end_tick++, {length, 1}, irregular});
}

void journal_add_frame(Journal *journal, int64_t tick, Span length, bool matters) {
    if (!matters) {
        journal->right_frames += span_ceil(length);
        return;
    }
    /* The right loop looks the same on any frames, so even ones stand in for its stretch. */
    const Span filler = span_period((Ratio){FILLER_FRAME_RATE, 1});
    const int64_t filler_count = span_count(span_from_ns(journal->right_frames), filler);
    if (filler_count > 0) {
        extend(&journal->frames, (Stretch){tick, {filler, filler_count}, false});
    }
    journal->right_frames = 0;
    extend(&journal->frames, (Stretch){tick, {length, 1}, false});
}

bool journal_wants_checkpoint(const Journal *journal, int64_t tick) {
    return tick % ((int64_t)FIRST_CHECKPOINT_GAP << journal->checkpoint_halvings) == 0;
}

void journal_add_checkpoint(Journal *journal, Checkpoint checkpoint) {
    ARRAY_PUSH(journal->checkpoints, checkpoint);
    if (journal->checkpoints.count <= MOST_CHECKPOINTS) {
        return;
    }
    journal->checkpoint_halvings++;
    size_t kept = 0;
    for (size_t i = 0; i < journal->checkpoints.count; i++) {
        if (journal_wants_checkpoint(journal, journal->checkpoints.items[i].tick)) {
            journal->checkpoints.items[kept++] = journal->checkpoints.items[i];
        }
    }
    journal->checkpoints.count = kept;
}

void journal_branch(Journal *journal, int64_t tick, size_t keep_below) {
    const size_t end = COUNT_BEFORE(journal->entries, tick + 1);
    size_t kept = COUNT_BEFORE(journal->entries, tick);
    for (size_t i = kept; i < end; i++) {
        const Entry *const entry = &journal->entries.items[i];
        if (i < keep_below || !entry->acts || entry->source == FROM_SCENE) {
            journal->entries.items[kept++] = *entry;
        }
    }
    journal->entries.count = kept;
    journal->checkpoints.count = COUNT_BEFORE(journal->checkpoints, tick + 1);
    journal->controls.count = COUNT_BEFORE(journal->controls, tick + 1);
    journal->frames.count = COUNT_BEFORE(journal->frames, tick + 1);
    journal->alphas.count = COUNT_BEFORE(journal->alphas, tick + 1);
    journal->steps.count = COUNT_BEFORE(journal->steps, tick);
    if (journal->steps.count > 0) {
        Stretch *const last = &journal->steps.items[journal->steps.count - 1];
        last->item.repeat = tick - last->tick;
    }
    journal->end_tick = tick;
}

void journal_trim(Journal *journal, int64_t tick) {
    DROP_FIRST(journal->entries, COUNT_BEFORE(journal->entries, tick));
    DROP_FIRST(journal->tape, COUNT_BEFORE(journal->tape, tick));
    DROP_OUTDATED(journal->controls, tick);
    DROP_OUTDATED(journal->steps, tick);
}
