/* Names the likely mistake behind a value that depends on the frame rate. It reduces each machine's
 * curve to a few sizes, such as how far the value rose, and looks for a size that follows the frame
 * rate in a known way. */
#include "ticklab/game/game.h"

static const Diagnosis PER_FRAME = {
    "per-frame", "it changes in proportion to the frame rate",
    "something is added or counted once in each frame, without dt, as in x += speed",
    "multiply by dt, as in x += speed * dt, or do it in a fixed step", "speed"};
static const Diagnosis PER_FRAME_TWICE = {
    "per-frame", "it changes with the square of the frame rate",
    "a speed and a position are both added to once in each frame, without dt",
    "multiply both by dt, or move them into a fixed step", "speed"};
static const Diagnosis PER_FRAME_FACTOR = {
    "per-frame-factor", "it settles sooner, in proportion to the frame rate",
    "a factor is applied once in each frame, as in v *= 0.99 or lerp(a, b, 0.1)",
    "make the factor depend on dt, as in v *= pow(0.99, 60 * dt)", "damping"};
static const Diagnosis PER_FRAME_BRAKE = {
    "per-frame-brake", "it starts as fast, but goes less far the higher the frame rate is",
    "what slows or ends the motion acts once in each frame, without dt: gravity as v -= 15, "
    "friction as v *= 0.9, or a duration that is counted in frames",
    "write v -= g * dt and v *= pow(0.9, 60 * dt), and count down by dt", "damping"};
static const Diagnosis EXTRA_DT = {
    "extra-dt", "it moves more slowly the higher the frame rate is",
    "a one-time change that is multiplied by dt, as in v += jump * dt; dt that is applied twice; "
    "or friction without dt, as in v *= 0.9",
    "multiply only a rate by dt, and only once; for friction, write v *= pow(0.9, 60 * dt)",
    "impulse"};
static const Diagnosis LONG_FRAME = {
    "long-frame", "it begins to differ at a long frame",
    "a clamp on dt or a cap on steps, which drops time and may be what you want; or a formula that "
    "fails with a large dt",
    "if the game only falls behind, leave that machine out; otherwise use a fixed step", "tunnel"};
static const Diagnosis SLOW_MOTION = {
    "slow-motion", "it changes alike on fast machines, and less on slow ones",
    "the game moves once in each frame under a frame limiter, or it clamps dt, so a machine below "
    "that rate plays in slow motion",
    "multiply by dt, or run as many fixed steps as the frame's time holds", "speed"};
static const Diagnosis STEP_ERROR = {
    "step-error", "it is off by an amount in proportion to the length of a frame",
    "motion with a variable step, as in v += g * dt; y += v * dt, whose error grows with dt",
    "use a fixed step; for constant gravity, y += (old_v + v) / 2 * dt is exact too", "jump"};
static const Diagnosis TIMER_ROUNDING = {
    "timer-rounding", "it counts a little less on slower machines",
    "a timer that is set again when it runs out, as in timer = period, which rounds each wait up "
    "to whole frames",
    "keep the remainder, as in timer += period", "cooldown"};

/* A size may be off by this factor from what a pattern predicts. */
#define FIT 1.2
/* Two machines have reached the same cap if their sizes are within this factor. */
#define CAP_FIT 1.02
/* An error that follows the frame's length must be at least this share of the size. */
#define LEAST_STEP_ERROR 0.01
/* Each machine may then be off from its prediction by this share of the whole error. */
#define STEP_ERROR_FIT 0.15
/* The fastest machine must be this many times as fast as the slowest, to tell patterns apart. */
#define LEAST_RATE_SPREAD 1.5
/* A long frame is this many times as long as the mean. */
#define LONG_FRAME_FACTOR 2.5
/* Timing a motion takes this many frames. One jump, which is always over in one frame, would
 * otherwise seem to go faster at a higher frame rate. */
enum { LEAST_TIMED_FRAMES = 2 };
/* A count below this says little about a timer. */
enum { LEAST_TIMER_COUNT = 8 };

typedef enum {
    SIZE_RISE,   /* from its first number to its highest */
    SIZE_FALL,   /* and to its lowest */
    SIZE_TRAVEL, /* the sum of all its changes, which also suits a value that wraps around */
    SIZE_PACE,   /* one over its time to go a fixed distance, which suits a clamped value */
    SIZE_TOP_SPEED,
    SIZE_DECAY, /* one over its half-life, if it settles exponentially */
    SIZE_COUNT
} Size;

typedef struct {
    double fps;
    double sizes[SIZE_COUNT];
} Sizes;

typedef struct {
    Sizes items[MAX_GAME_MACHINES + 1];
    size_t count, slowest, fastest, reference;
} Evidence;

static bool is_near(double found, double predicted, double factor) {
    return found / predicted < factor && predicted / found < factor && found / predicted > 0;
}

static double change_at(const double *numbers, size_t frame) {
    const double change = fabs(numbers[frame] - numbers[frame - 1]);
    return isnan(change) ? 0 : change;
}

/* The seconds from a value's first change until its changes add up to `way`, or NaN. */
static double time_to_travel(const Play *play, const double *numbers, double way) {
    double travelled = 0;
    size_t start = 0;
    for (size_t frame = 1; frame < play->script.count; frame++) {
        const double change = change_at(numbers, frame);
        start = travelled == 0 ? frame - 1 : start;
        travelled += change;
        if (travelled >= way && change > 0) {
            const double length = play_frame_length(play, frame);
            const double end = play_time(play, frame) - length * (travelled - way) / change;
            return frame - start >= LEAST_TIMED_FRAMES ? end - play_time(play, start) : (double)NAN;
        }
    }
    return (double)NAN;
}

/* The seconds from frame `start` until only that share of a value's way to `goal` is left. */
static double time_to_settle(const Play *play, const double *numbers, size_t start, double goal,
                             double share) {
    const double left = share * fabs(numbers[start] - goal);
    for (size_t frame = start + 1; frame < play->script.count; frame++) {
        const double beyond = left - fabs(numbers[frame] - goal);
        if (beyond >= 0) {
            const double length = play_frame_length(play, frame);
            return play_time(play, frame) - length * beyond / change_at(numbers, frame) -
                   play_time(play, start);
        }
    }
    return (double)NAN;
}

/* From where it is furthest from its last number, an exponential takes as long to halve its
 * distance the second time as the first. Returns NaN for any other curve. */
static double half_life(const Play *play, const double *numbers) {
    const double goal = numbers[play->script.count - 1];
    size_t start = 0;
    for (size_t frame = 1; frame < play->script.count; frame++) {
        start = fabs(numbers[frame] - goal) >= fabs(numbers[start] - goal) ? frame : start;
    }
    const double half = time_to_settle(play, numbers, start, goal, 0.5);
    return is_near(time_to_settle(play, numbers, start, goal, 0.25) - half, half, FIT)
               ? half
               : (double)NAN;
}

static Sizes sizes_of(const Play *play, const double *numbers) {
    const size_t last = play->script.count - 1;
    const Range range = curve_range(play, numbers);
    double first = numbers[0];
    double travel = 0;
    double top_speed = 0;
    for (size_t frame = 1; frame <= last; frame++) {
        first = isnan(first) ? numbers[frame] : first;
        travel += change_at(numbers, frame);
        top_speed = fmax(top_speed, change_at(numbers, frame) / play_frame_length(play, frame));
    }
    return (Sizes){
        (double)last / play_time(play, last),
        {range.high - first, first - range.low,
         travel, [SIZE_TOP_SPEED] = top_speed, [SIZE_DECAY] = 1 / half_life(play, numbers)}};
}

/* SIZE_PACE is timed over half of the way that all machines travel. */
static void gather(Evidence *evidence, const Plays *plays, const GameValue *value) {
    *evidence = (Evidence){.count = plays->count, .reference = plays->reference};
    Sizes *const items = evidence->items;
    double way = HUGE_VAL;
    for (size_t i = 0; i < plays->count; i++) {
        items[i] = sizes_of(&plays->machines[i], value->numbers[i]);
        way = fmin(way, items[i].sizes[SIZE_TRAVEL] / 2);
        evidence->slowest = items[i].fps < items[evidence->slowest].fps ? i : evidence->slowest;
        evidence->fastest = items[i].fps > items[evidence->fastest].fps ? i : evidence->fastest;
    }
    for (size_t i = 0; i < plays->count; i++) {
        items[i].sizes[SIZE_PACE] = 1 / time_to_travel(&plays->machines[i], value->numbers[i], way);
    }
}

/* Whether the size goes with that power of the frame rate. Rates above `cap` count as `cap`. */
static bool follows_power(const Evidence *evidence, Size size, double power, double cap) {
    const Sizes *const reference = &evidence->items[evidence->reference];
    bool follows = true;
    for (const Sizes *item = evidence->items; item < evidence->items + evidence->count; item++) {
        const double factor = pow(fmin(item->fps, cap) / fmin(reference->fps, cap), power);
        follows = follows && is_near(item->sizes[size], reference->sizes[size] * factor, FIT);
    }
    return follows;
}

/* Whether the size goes with the frame rate, but only up to a cap that two machines reach. */
static bool follows_up_to_cap(const Evidence *evidence, Size size) {
    const Sizes *const slowest = &evidence->items[evidence->slowest];
    const double most = evidence->items[evidence->fastest].sizes[size];
    int at_cap = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        at_cap += is_near(evidence->items[i].sizes[size], most, CAP_FIT);
    }
    const double ratio = most / slowest->sizes[size];
    return at_cap >= 2 && ratio > FIT && follows_power(evidence, size, 1, slowest->fps * ratio);
}

/* Whether the size is a constant plus a multiple of the frame's length. Any two machines would fit
 * that, so it takes three. */
static bool follows_frame_length(const Evidence *evidence, Size size) {
    const Sizes *const slowest = &evidence->items[evidence->slowest];
    const Sizes *const fastest = &evidence->items[evidence->fastest];
    const double spread = slowest->sizes[size] - fastest->sizes[size];
    bool follows = evidence->count > 2 && fabs(spread) > LEAST_STEP_ERROR * fastest->sizes[size] &&
                   is_near(slowest->sizes[size], fastest->sizes[size], LEAST_RATE_SPREAD);
    for (const Sizes *item = evidence->items; item < evidence->items + evidence->count; item++) {
        const double predicted =
            (1 / item->fps - 1 / fastest->fps) / (1 / slowest->fps - 1 / fastest->fps);
        follows = follows && fabs((item->sizes[size] - fastest->sizes[size]) / spread - predicted) <
                                 STEP_ERROR_FIT;
    }
    return follows;
}

/* Whether the value only ever stays or rises by 1. */
static bool counts_up(const Plays *plays, const GameValue *value, size_t machine) {
    const double *const numbers = value->numbers[machine];
    bool counts = true;
    for (size_t frame = 1; frame < plays->machines[machine].script.count; frame++) {
        counts =
            counts && (change_at(numbers, frame) == 0 || numbers[frame] == numbers[frame - 1] + 1);
    }
    return counts;
}

static bool is_timer_rounded(const Plays *plays, const GameValue *value, const Evidence *evidence) {
    const double slowest = evidence->items[evidence->slowest].sizes[SIZE_RISE];
    const double fastest = evidence->items[evidence->fastest].sizes[SIZE_RISE];
    return counts_up(plays, value, evidence->fastest) && slowest >= LEAST_TIMER_COUNT &&
           slowest < fastest && fastest < LEAST_RATE_SPREAD * slowest;
}

static bool parts_at_long_frame(const Play *play, double first, double fps) {
    const size_t last = play_frame_at(play, first) + 1;
    bool is_long = false;
    for (size_t frame = play_frame_at(play, first - 2 * GAME_TIME_TOLERANCE);
         frame < last && frame + 1 < play->script.count; frame++) {
        is_long = is_long || play_frame_length(play, frame + 1) > LONG_FRAME_FACTOR / fps;
    }
    return is_long;
}

static const Diagnosis *diagnose_by_power(const Evidence *evidence) {
    if (follows_power(evidence, SIZE_DECAY, 1, HUGE_VAL)) {
        return follows_power(evidence, SIZE_TRAVEL, -1, HUGE_VAL) ? &PER_FRAME_BRAKE
                                                                  : &PER_FRAME_FACTOR;
    }
    for (Size size = 0; size <= SIZE_PACE; size++) {
        if (follows_power(evidence, size, 1, HUGE_VAL)) {
            return &PER_FRAME;
        }
        if (follows_power(evidence, size, 2, HUGE_VAL)) {
            return &PER_FRAME_TWICE;
        }
        if (follows_power(evidence, size, -1, HUGE_VAL) ||
            follows_power(evidence, size, -2, HUGE_VAL)) {
            return follows_power(evidence, SIZE_TOP_SPEED, 0, HUGE_VAL) ? &PER_FRAME_BRAKE
                                                                        : &EXTRA_DT;
        }
    }
    return NULL;
}

static const Diagnosis *diagnose_by_rate(const Plays *plays, const GameValue *value,
                                         const Evidence *evidence) {
    const Diagnosis *const by_power = diagnose_by_power(evidence);
    if (by_power) {
        return by_power;
    }
    if (is_timer_rounded(plays, value, evidence)) {
        return &TIMER_ROUNDING;
    }
    for (Size size = 0; size <= SIZE_PACE; size++) {
        if (follows_up_to_cap(evidence, size)) {
            return &SLOW_MOTION;
        }
    }
    const bool moves = !isnan(evidence->items[evidence->slowest].sizes[SIZE_PACE]);
    for (Size size = 0; size < SIZE_PACE && moves; size++) {
        if (follows_frame_length(evidence, size)) {
            return &STEP_ERROR;
        }
    }
    return NULL;
}

const Diagnosis *game_diagnose(const Plays *plays, const GameValue *value) {
    Evidence evidence;
    gather(&evidence, plays, value);
    if (parts_at_long_frame(&plays->machines[value->parted], value->first,
                            evidence.items[value->parted].fps)) {
        return &LONG_FRAME;
    }
    return evidence.items[evidence.fastest].fps >=
                   LEAST_RATE_SPREAD * evidence.items[evidence.slowest].fps
               ? diagnose_by_rate(plays, value, &evidence)
               : NULL;
}
