/* Gives each of a game's values its verdict, by comparing its curves.
 *
 * A run sees the game only at the ends of its frames, and that must not count against the game. A
 * run can miss the tip of a peak, and a slow run can miss a short state altogether, such as the one
 * tick that a bouncing ball spends on the ground. */
#include "ticklab/game/game.h"

/* Differences below the first are rounding errors around 0. The second is a few of the last digits
 * of a float, as a share of the value. */
#define ABSOLUTE_NOISE 1e-9
#define RELATIVE_NOISE 1e-6

/* One value in one run. */
typedef struct {
    const Play *play;
    const double *numbers;
} Track;

static void widen(Range *range, double number) {
    range->low = fmin(range->low, number);
    range->high = fmax(range->high, number);
}

/* Of the frame that ends at that line of the script. */
static double frame_length(const Play *play, size_t frame) {
    return frame > 0 ? play_time(play, frame) - play_time(play, frame - 1) : 0;
}

static double slope(Track track, size_t from, size_t to) {
    return (track.numbers[to] - track.numbers[from]) /
           fabs(play_time(track.play, to) - play_time(track.play, from));
}

/* Where a value that went from frame `far` through `near` to `frame` could have got to, unseen, if
 * it kept on until `next`. Returns NaN unless it was going one way: a single jump is no motion. */
static double extrapolated(Track track, size_t far, size_t near, size_t frame, size_t next) {
    const double earlier = slope(track, far, near);
    const double later = slope(track, near, frame);
    const double time = fabs(play_time(track.play, next) - play_time(track.play, frame));
    return earlier * later > 0
               ? track.numbers[frame] + copysign(fmin(fabs(earlier), fabs(later)), later) * time
               : (double)NAN;
}

/* All that a value may have been around one moment, and the longest frame there. */
typedef struct {
    Range values;
    double longest_frame;
} Surroundings;

static Surroundings surroundings(Track track, double time) {
    const Play *const play = track.play;
    const size_t count = play->script.count;
    const size_t at = play_frame_at(play, time);
    size_t frame = at;
    while (frame > 0 && play_time(play, frame - 1) >= time - GAME_TIME_TOLERANCE) {
        frame--;
    }
    Surroundings near = {{HUGE_VAL, -HUGE_VAL}, 0};
    for (;
         frame < count && (frame <= at + 1 || play_time(play, frame) <= time + GAME_TIME_TOLERANCE);
         frame++) {
        near.longest_frame = fmax(near.longest_frame, frame_length(play, frame));
        widen(&near.values, track.numbers[frame]);
        if (frame >= 2 && frame + 1 < count) {
            widen(&near.values, extrapolated(track, frame - 2, frame - 1, frame, frame + 1));
        }
        if (frame >= 1 && frame + 2 < count) {
            widen(&near.values, extrapolated(track, frame + 2, frame + 1, frame, frame - 1));
        }
    }
    return near;
}

static bool is_outside(double number, Range range, double within) {
    return number < range.low - within || number > range.high + within;
}

/* The second at which `own` first leaves `other`, or NaN. That must last for a frame of `other`,
 * which could otherwise have missed it. One frame that is as long is enough if its number is one
 * that `other` never has. The last moments are left out, since what is only late on `other` would
 * come after its end. */
static double first_departure(Track own, Track other, double within) {
    const double end = play_time(own.play, own.play->script.count - 1) - GAME_TIME_TOLERANCE;
    const Range ever = curve_range(other.play, other.numbers);
    double since = (double)NAN;
    for (size_t frame = 0; play_time(own.play, frame) <= end; frame++) {
        const double time = play_time(own.play, frame);
        const double number = own.numbers[frame];
        if (isnan(number) ||
            fabs(number - other.numbers[play_frame_at(other.play, time)]) <= within) {
            since = (double)NAN;
            continue;
        }
        const Surroundings near = surroundings(other, time);
        since = is_outside(number, near.values, within) ? fmin(since, time) : (double)NAN;
        const double alone = is_outside(number, ever, within) ? frame_length(own.play, frame) : 0;
        if (!isnan(since) && fmax(time - since, alone) >= near.longest_frame - 1e-6) {
            return since;
        }
    }
    return (double)NAN;
}

static double first_difference(const Play *play, const double *numbers, const double *repeated) {
    for (size_t frame = 0; frame < play->script.count; frame++) {
        if (numbers[frame] != repeated[frame] &&
            !(isnan(numbers[frame]) && isnan(repeated[frame]))) {
            return play_time(play, frame);
        }
    }
    return (double)NAN;
}

/* A percentage of the range of a value that is constant but for rounding would allow nothing. */
static double allowed_difference(const GameValue *value, Track reference, Tolerance within) {
    const Range range = curve_range(reference.play, reference.numbers);
    const double allowed = tolerance_for(within, fmax(0, range.high - range.low));
    const double noise = ABSOLUTE_NOISE + RELATIVE_NOISE * fabs(value->range.high);
    return within.is_percentage && value->range.high - value->range.low <= noise ? noise : allowed;
}

static void judge_value(const Plays *plays, GameValue *value, Tolerance within) {
    const Track reference = {&plays->machines[plays->reference], value->numbers[plays->reference]};
    value->first = first_difference(reference.play, reference.numbers, value->repeated);
    value->parted = plays->reference;
    if (!isnan(value->first)) {
        value->verdict = VALUE_UNREPEATABLE;
        return;
    }
    const double allowed = allowed_difference(value, reference, within);
    for (size_t i = 0; i < plays->count; i++) {
        const Track track = {&plays->machines[i], value->numbers[i]};
        const double first = fmin(first_departure(track, reference, allowed),
                                  first_departure(reference, track, allowed));
        if (!isnan(first) && (value->verdict == VALUE_SAME || first < value->first)) {
            value->verdict = VALUE_DEPENDS;
            value->first = first;
            value->parted = i;
        }
    }
    value->diagnosis = value->verdict == VALUE_DEPENDS ? game_diagnose(plays, value) : NULL;
}

/* Returns `nothing` if the run has no such value. */
static const double *numbers_of(const Play *play, const char *name, const double *nothing) {
    for (size_t i = 0; i < play->curves.count; i++) {
        if (strcmp(play->curves.items[i].name, name) == 0) {
            return play->curves.items[i].numbers;
        }
    }
    return nothing;
}

static void add_value(Judgement *judgement, const char *name, const double *nothing) {
    for (size_t i = 0; i < judgement->values.count; i++) {
        if (strcmp(judgement->values.items[i].name, name) == 0) {
            return;
        }
    }
    const Plays *const plays = &judgement->plays;
    GameValue value = {name, arena_alloc(&judgement->arena, plays->count, sizeof(double *)),
                       numbers_of(plays->repeat, name, nothing), .verdict = VALUE_SAME};
    value.range = curve_range(plays->repeat, value.repeated);
    for (size_t i = 0; i < plays->count; i++) {
        value.numbers[i] = numbers_of(&plays->machines[i], name, nothing);
        const Range range = curve_range(&plays->machines[i], value.numbers[i]);
        value.range = (Range){fmin(value.range.low, range.low), fmax(value.range.high, range.high)};
    }
    ARRAY_PUSH(judgement->values, value);
}

Judgement game_judge(Plays plays, Tolerance within) {
    Judgement judgement = {.plays = plays};
    size_t longest = 0;
    for (size_t i = 0; i < plays.count; i++) {
        longest =
            plays.machines[i].script.count > longest ? plays.machines[i].script.count : longest;
    }
    double *const nothing = arena_alloc(&judgement.arena, longest, sizeof *nothing);
    for (size_t frame = 0; frame < longest; frame++) {
        nothing[frame] = (double)NAN;
    }
    for (size_t i = 0; i <= plays.count; i++) {
        const Play *const play = i == 0 ? plays.repeat : &plays.machines[i - 1];
        for (size_t curve = 0; curve < play->curves.count; curve++) {
            add_value(&judgement, play->curves.items[curve].name, nothing);
        }
    }
    for (size_t i = 0; i < judgement.values.count; i++) {
        judge_value(&plays, &judgement.values.items[i], within);
    }
    return judgement;
}

void judgement_free(Judgement *judgement) {
    arena_free(&judgement->arena);
    free(judgement->values.items);
}
