/* What has happened in a lane: each command at its tick, and each step's length. It is the queue
 * for the coming tick, the way forward after a rewind, and the source of a recording. */
#ifndef TICKLAB_LANE_JOURNAL_H
#define TICKLAB_LANE_JOURNAL_H

#include "ticklab/scene/command.h"
#include "ticklab/scene/logic.h"

typedef enum {
    FROM_SCENE,
    FROM_USER,
    FROM_USER_CONTINUED, /* undone together with the entry before */
} EntrySource;

typedef struct {
    int64_t tick; /* it acts after this many ticks */
    bool acts;    /* on the world, as the next tick starts. The others are here for a recording */
    EntrySource source;
    Command command;
} Entry;

/* What shapes the result and is not in the world, as it stands from `tick` on. A change to it acts
 * at once, and a rewind takes it back. */
typedef struct {
    int64_t tick;
    Ratio hz;
    StepMode step;
    FaultSet faults;
    BodyRef selected;   /* no name: the first dynamic body */
    Vec2 usual_gravity; /* what the `gravity` key goes back to */
} Controls;

/* Equal steps or frames, from `tick` until the next stretch. */
typedef struct {
    int64_t tick;
    PatternItem item;
    bool irregular; /* of steps: the lane's hz does not account for their length */
} Stretch;

typedef struct {
    int64_t tick;
    uint64_t hash;
} Checkpoint;

/* The tick at which a frame of someone else's loop ended, and the alpha that it gave. */
typedef struct {
    int64_t tick;
    double alpha;
} ForeignFrame;

typedef ARRAY_OF(Stretch) Stretches;

/* All zeros is empty. Each list is in the order of its ticks. */
typedef struct {
    ARRAY_OF(Entry) entries;
    ARRAY_OF(Controls) controls;
    Stretches steps;
    Stretches frames; /* only where the look depends on them, as a wrong loop's does */
    ARRAY_OF(ForeignFrame) alphas;
    ARRAY_OF(TapeItem) tape;
    ARRAY_OF(Checkpoint) checkpoints;
    int64_t end_tick;      /* the ticks that it knows */
    RealTime right_frames; /* time spent in the right loop since the last of `frames` */
    int checkpoint_halvings;
} Journal;

/* For any array whose items begin with their tick and are in its order: how many lie before a tick,
 * and dropping the first so many. */
#define COUNT_BEFORE(array, tick) \
    count_before((array).items, (array).count, sizeof *(array).items, (tick))
#define DROP_FIRST(array, number) \
    drop_first((array).items, &(array).count, sizeof *(array).items, (number))
/* Keeps the item that is in force at that tick, and the later ones. */
#define DROP_OUTDATED(array, tick) \
    DROP_FIRST(array, (size_t)int64_max(0, (int64_t)COUNT_BEFORE(array, (tick) + 1) - 1))

size_t count_before(const void *items, size_t count, size_t size, int64_t tick);
void drop_first(void *items, size_t *count, size_t size, size_t number);

void journal_free(Journal *journal);
/* The stretch that holds the step after `tick`; NULL if there is none. */
const Stretch *stretches_find(const Stretches *stretches, int64_t tick);

/* Adds the step after end_tick. */
void journal_add_step(Journal *journal, Span length, bool irregular);
void journal_add_frame(Journal *journal, int64_t tick, Span length, bool matters);
bool journal_wants_checkpoint(const Journal *journal, int64_t tick);
void journal_add_checkpoint(Journal *journal, Checkpoint checkpoint);

/* Forgets the future of `tick`. Of the entries at that tick, the user's commands to the world go
 * too, from the index `keep_below` on. */
void journal_branch(Journal *journal, int64_t tick, size_t keep_below);
/* Forgets what only a rewind to before `tick` would need. */
void journal_trim(Journal *journal, int64_t tick);

#endif
