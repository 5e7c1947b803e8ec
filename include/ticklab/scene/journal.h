/* A journal is the record of one lane's run: everything that is needed, besides the scene, to
 * repeat it. A lane reads its journal to run each tick, whether that tick is new or is replayed
 * after a rewind. A recording is a journal that has been written out as lines of a scene. */
#ifndef TICKLAB_SCENE_JOURNAL_H
#define TICKLAB_SCENE_JOURNAL_H

#include "ticklab/scene/command.h"

typedef enum {
    FROM_SCENE,
    FROM_USER,
    FROM_USER_CONTINUED, /* part of the same gesture as the input before, and undone with it */
} InputSource;

/* In place of a tick: the next frame samples the input, and that decides its tick. */
enum { NEXT_FRAME = -1 };

typedef struct {
    int64_t tick; /* it acts after this many ticks, as the next one starts */
    int player;   /* from 0 */
    InputSource source;
    Command command;
} Input;

typedef ARRAY_OF(Input) Inputs;

/* Some of a journal's inputs. They last until it next changes. */
typedef struct {
    const Input *items;
    size_t count;
} InputRange;

/* Steps of equal length. The first of them follows `tick`. */
typedef struct {
    int64_t tick;
    PatternItem item;
    bool irregular; /* the lane's hz does not give their length, so a recording must state it */
} StepRun;

typedef enum {
    FRAMES_MEASURED, /* real lengths, kept because the loop's results depend on them */
    FRAMES_EVEN,     /* frames of 1/60 s, in place of real ones that affect no result */
    FRAME_EXTERNAL,  /* one frame of an external loop */
} FrameKind;

/* Frames of equal length. The first of them ended at `tick`, and the last at `last_tick`. */
typedef struct {
    int64_t tick, last_tick;
    PatternItem item;
    FrameKind kind;
    double alpha; /* that the external loop gave */
} FrameRun;

typedef enum {
    TAPE_FRAME,       /* the frame rules ran, with `value` for dt */
    TAPE_FRAME_VALUE, /* they read this value */
    TAPE_TICK_VALUE,  /* the rules of the next tick read it */
} TapeKind;

/* Rules can read values that depend on the frames, such as alpha. A replay has other frames, so
 * each such value is stored, in the order in which it was read. That list is the tape. */
typedef struct {
    int64_t tick; /* how many ticks had run */
    TapeKind kind;
    double value;
} TapeItem;

typedef struct {
    int64_t tick;
    uint64_t hash;
} TickHash;

/* One number of a tick's state; see lane/difference.h. */
typedef struct {
    int64_t tick;
    double value;
} StateValue;

typedef ARRAY_OF(StateValue) StateValues;

/* The low bits of the two sums of a world's Checksum. */
typedef struct {
    uint32_t sum, weighted_sum;
} ShortChecksum;

/* A larger state is not recorded. This is about 2,000 bodies. */
enum { LARGEST_RECORDED_STATE = 12500 };

enum { CHECKSUM_DIGITS = 6, CHECKSUM_MASK = (1 << 4 * CHECKSUM_DIGITS) - 1 };

/* All zeros is empty. Each list is in the order of its ticks. */
typedef struct {
    ARRAY_OF(Input) inputs;
    ARRAY_OF(StepRun) steps;
    ARRAY_OF(FrameRun) frames;
    ARRAY_OF(TapeItem) tape;
    ARRAY_OF(TickHash) hashes;
    /* These two explain a hash that differs in a replay: they find the tick, and the values. */
    ARRAY_OF(ShortChecksum) checksums; /* of each tick from 0, up to a limit */
    StateValues states;                /* of evenly spaced ticks */
    int64_t end_tick;                  /* how many ticks have run */
    Span uncounted;                    /* time of FRAMES_EVEN that does not yet add up to a frame */
    int hash_thinnings;                /* how often every second hash has been dropped */
    int state_thinnings;
} Journal;

/* For any array that is sorted by tick, and whose items begin with their tick. COUNT_BEFORE counts
 * the items before a tick, and DROP_FIRST removes items from the front. */
#define COUNT_BEFORE(array, tick) \
    count_before((array).items, (array).count, sizeof *(array).items, (tick))
#define DROP_FIRST(array, number) \
    drop_first((array).items, &(array).count, sizeof *(array).items, (number))
/* Drops all items before the last one that starts at or before `tick`. */
#define DROP_OUTDATED(array, tick) \
    DROP_FIRST(array, (size_t)int64_max(0, (int64_t)COUNT_BEFORE(array, (tick) + 1) - 1))
size_t count_before(const void *items, size_t count, size_t size, int64_t tick);
void drop_first(void *items, size_t *count, size_t size, size_t number);

Journal journal_copy(const Journal *journal);
void journal_free(Journal *journal);

/* Puts it after the other inputs of its tick. Those of later ticks stay. */
void journal_add_input(Journal *journal, const Input *input);
/* Adds the step after end_tick. */
void journal_add_step(Journal *journal, Span length, bool irregular);
/* Adds a frame that ended at end_tick. `alpha` counts only for FRAME_EXTERNAL. */
void journal_add_frame(Journal *journal, FrameKind kind, Span length, double alpha);
/* Whether a recording should have a hash at that tick, which the journal does not have yet. */
bool journal_lacks_hash(const Journal *journal, int64_t tick);
void journal_add_hash(Journal *journal, TickHash hash);

/* The same for a checksum, and for a state of that many numbers. */
bool journal_lacks_checksum(const Journal *journal, int64_t tick);
bool journal_lacks_state(const Journal *journal, int64_t tick, size_t size);
/* After a state of that size has been added: drops every second one, if they take too much room. */
void journal_thin_states(Journal *journal, size_t size);

InputRange journal_inputs_at(const Journal *journal, int64_t tick);
/* The run that holds the step after `tick`; NULL if there is none. */
const StepRun *journal_step_after(const Journal *journal, int64_t tick);
/* Whether the `undo` key can take it back: it is the user's, and changes only the world. */
bool input_can_be_undone(const Input *input);

/* Drops the hashes, checksums and states of the ticks after `tick`, which will be run again. */
void journal_forget_states(Journal *journal, int64_t tick);
/* Drops the steps after `tick`, and makes that the end_tick. Other lists stay as they are. */
void journal_cut_steps(Journal *journal, int64_t tick);
/* Drops everything after `tick` except the tape, because only the lane knows where to cut that. It
 * also drops the inputs at `tick` that can be undone, unless their index is below `keep_below`. */
void journal_branch(Journal *journal, int64_t tick, size_t keep_below);
/* Forgets what only a rewind to before `tick` would need. */
void journal_trim(Journal *journal, int64_t tick);

#endif
