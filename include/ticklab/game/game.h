/* Finds which numbers of someone's own game depend on the frame rate, for --game. The game is a
 * guest. It is played once on each of several simulated machines, with the same keys, and the
 * values that it reports are compared with those of a reference run at 60 frames a second. */
#ifndef TICKLAB_GAME_GAME_H
#define TICKLAB_GAME_GAME_H

#include "ticklab/guest/guest.h"
#include "ticklab/scene/key.h"
#include "ticklab/view/chart.h"

enum { REFERENCE_FPS = 60, MAX_GAME_MACHINES = 64 };
/* In all runs together. */
enum { MAX_GAME_FRAMES = 2000000, MAX_GAME_NUMBERS = 40000000 };

/* The settings in which the simulated machines may differ. */
#define GAME_MACHINE_SETTINGS (MACHINE_SETTINGS & ~SETTING_BIT(SETTING_STEP_COST))

/* A value may be this many seconds early or late, and still count as the same. */
#define GAME_TIME_TOLERANCE 0.1
#define USUAL_GAME_TOLERANCE ((Tolerance){2, true})

/* script.c. A script is all the lines that the game will be sent on one machine. The first is the
 * clock at the start. */

typedef ARRAY_OF(GuestFrame) Script;

/* Whether a script can hold that key of --keys. */
bool script_takes_action(Action action);
/* Plans the frames that `machine` makes in `length`. Stops and returns false past `most_frames`. */
bool script_plan(Script *script, const LoopDef *machine, const TimedPresses *presses,
                 RealTime length, size_t most_frames);

/* play.c */

/* One value in one run. */
typedef struct {
    const char *name;
    double *numbers; /* one for each line of the script; NaN where the game reported none */
} Curve;

/* One run of the game. All zeros has not been played. */
typedef struct {
    const char *label; /* of its machine, such as "30 fps" */
    Script script;
    Arena arena;
    ARRAY_OF(Curve) curves;
    bool wants_keys;
    const char *failure; /* NULL, or what the program did wrong, in words that can follow "it" */
    /* Its first remarks, and after a failure its last; see guest_quote_remarks. */
    const char *remarks;
} Play;

/* Runs the command through the script. It fails if its curves would take over `most_numbers`. */
void play_run(Play *play, const char *command, size_t most_numbers, Interruption *interruption);
/* These two carry the results of play_run from one process to another. */
void play_pack(const Play *play, Text *out);
void play_unpack(Play *play, const Text *packed);
void play_free(Play *play);

/* The seconds since the start, at one line of the script. */
static inline double play_time(const Play *play, size_t frame) {
    return real_seconds(play->script.items[frame].now - play->script.items[0].now);
}

/* The seconds from the line before that one. The first line has none, and gives 0. */
static inline double play_frame_length(const Play *play, size_t frame) {
    return frame > 0 ? play_time(play, frame) - play_time(play, frame - 1) : 0;
}

/* The last frame that ends by that time. */
size_t play_frame_at(const Play *play, double time);
/* The lowest and the highest of a curve's numbers. */
Range curve_range(const Play *play, const double *numbers);

/* judge.c */

/* All runs of one game. */
typedef struct {
    const Play *machines; /* one run on each */
    size_t count;
    size_t reference;   /* the index of the machine at REFERENCE_FPS */
    const Play *repeat; /* a second run on that one */
} Plays;

typedef enum { VALUE_SAME, VALUE_DEPENDS, VALUE_UNREPEATABLE } ValueVerdict;

/* A mistake that would explain how a value differs. */
typedef struct {
    const char *name; /* for scripts */
    const char *pattern, *cause, *fix;
    const char *lesson; /* the name of a built-in scene */
} Diagnosis;

typedef struct {
    const char *name;
    const double **numbers; /* its curve on each machine; all NaN if it was not reported there */
    const double *repeated; /* and in the second run at REFERENCE_FPS */
    Range range;            /* on all machines; `low` is above `high` if it never had a number */
    ValueVerdict verdict;
    double first;               /* the second at which it first differs, or NaN */
    size_t parted;              /* the machine on which it does so */
    const Diagnosis *diagnosis; /* NULL if no pattern is clear */
} GameValue;

static inline bool game_value_is_constant(const GameValue *value) {
    return value->verdict == VALUE_SAME && value->range.low == value->range.high;
}

/* Each value that any run reported, in the order in which they came. */
typedef struct {
    Plays plays;
    Arena arena;
    ARRAY_OF(GameValue) values;
} Judgement;

/* A percentage in `within` is relative to the value's range in the reference run. */
Judgement game_judge(Plays plays, Tolerance within);
void judgement_free(Judgement *judgement);

/* diagnose.c. Returns NULL if the curves show no clear pattern. */
const Diagnosis *game_diagnose(const Plays *plays, const GameValue *value);

/* results.c */

/* A row for each value, with its verdict and its number on each machine: where the runs are
 * furthest apart, or the last if it is the same. */
void game_write_table(Text *out, const Judgement *judgement);
/* What is wrong with a value that is not VALUE_SAME, in several lines. */
void game_write_details(Text *out, const Judgement *judgement, const GameValue *value);
void game_write_json(Text *out, const Judgement *judgement, const GameValue *value);
/* A chart over time of each of up to `most` values: those that are not VALUE_SAME, or if there is
 * none, those that change. Free their arena. */
Charts game_charts(const Judgement *judgement, int most);

#endif
