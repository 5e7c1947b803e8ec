/* What has happened in a lane: each command at its tick, and each step's length. It is the queue
 * for the coming tick, the way forward after a rewind, and the source of a recording. */
#ifndef TICKLAB_LANE_JOURNAL_H
#define TICKLAB_LANE_JOURNAL_H

#include "ticklab/scene/command.h"

typedef enum {
    ENTRY_WORLD, /* acts as the next tick starts */
    ENTRY_RULE,  /* a loop setting that shapes the result: it acts at once, and rewinds */
    ENTRY_LOOK,  /* changes only how the run looks: it acts at once, and only a recording repeats it
                  */
} EntryKind;

typedef enum {
    FROM_SCENE,
    FROM_USER,
    FROM_USER_CONTINUED, /* undone together with the entry before */
} EntrySource;

typedef struct {
    int64_t tick; /* it acts after this many ticks */
    EntryKind kind;
    EntrySource source;
    Command command;
} Entry;

/* Equal steps or frames, from `tick` until the next run. */
typedef struct {
    int64_t tick;
    PatternItem item;
    bool irregular; /* of steps: the lane's hz does not account for their length */
} Stretch;

typedef struct {
    int64_t tick;
    uint64_t hash;
} Checkpoint;

typedef ARRAY_OF(Stretch) Stretches;

/* All zeros is empty. Each list is in the order of its ticks. */
typedef struct Journal {
    ARRAY_OF(Entry) entries;
    Stretches steps;
    Stretches frames; /* only of a wrong loop, whose look depends on them */
    ARRAY_OF(Checkpoint) checkpoints;
    int64_t end_tick;      /* the ticks that it knows */
    RealTime right_frames; /* time spent in the right loop since the last of `frames` */
    int checkpoint_halvings;
} Journal;

void journal_free(Journal *journal);
/* The index of the first entry at or after a tick. */
size_t journal_first_at(const Journal *journal, int64_t tick);
/* How many begin before a tick. */
size_t stretches_before(const Stretches *runs, int64_t tick);
/* The run that holds the step after `tick`; NULL if there is none. */
const Stretch *stretches_find(const Stretches *runs, int64_t tick);

/* Adds the step after end_tick. */
void journal_add_step(Journal *journal, Span length, bool irregular);
void journal_add_frame(Journal *journal, int64_t tick, RealTime length, bool loop_is_wrong);
bool journal_wants_checkpoint(const Journal *journal, int64_t tick);
void journal_add_checkpoint(Journal *journal, Checkpoint checkpoint);

/* Forgets the future of `tick`. Of the entries at that tick, the user's commands to the world go
 * too, from the index `keep_below` on. */
void journal_branch(Journal *journal, int64_t tick, size_t keep_below);
/* Forgets the commands and steps before `tick`. */
void journal_trim(Journal *journal, int64_t tick);

#endif
