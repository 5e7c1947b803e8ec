/* Gives each of a game's values its verdict, by comparing its curves.
 *
 * A run sees the game only at the ends of its frames, and that must not count against the game. A
 * run can miss the tip of a peak, and a slow run can miss a short state altogether, such as the one
 * tick that a bouncing ball spends on the ground. */
#include "ticklab/game/game.h"

/* The rounding error of a double: a fixed amount near 0, plus a share of the value. */
#define ABSOLUTE_NOISE 1e-9
#define DOUBLE_NOISE 1e-13
/* That of a float: a share of the value, and at most so many steps in its last digit. */
#define FLOAT_NOISE 1e-6
enum { MOST_NOISE_STEPS = 16 };
/* A value that moves in whole numbers may be off by 1 only if its range is at least this wide. */
enum { LEAST_WHOLE_STEPS = 10 };
/* In seconds. Frames end on whole nanoseconds, so equal frames differ a little. */
#define SAME_INSTANT 1e-6

/* One value in one run. */
typedef struct {
    const Play *play;
    const double *numbers;
} Track;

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
    Surroundings near = {EMPTY_RANGE, 0};
    for (;
         frame < count && (frame <= at + 1 || play_time(play, frame) <= time + GAME_TIME_TOLERANCE);
         frame++) {
        near.longest_frame = fmax(near.longest_frame, play_frame_length(play, frame));
        near.values = range_widened(near.values, track.numbers[frame]);
        if (frame >= 2 && frame + 1 < count) {
            near.values = range_widened(
                near.values, extrapolated(track, frame - 2, frame - 1, frame, frame + 1));
        }
        if (frame >= 1 && frame + 2 < count) {
            near.values = range_widened(
                near.values, extrapolated(track, frame + 2, frame + 1, frame, frame - 1));
        }
    }
    return near;
}

static bool is_outside(double number, Range range, double within) {
    return number < range.low - within || number > range.high + within;
}

/* The second at which `own` first leaves `other`, or NaN. A number of `own` is "away" if `other`
 * has none like it around that time.
 *
 * `other` could have missed a state that is shorter than its frames, so `own` must stay away for
 * longer than one of those. Two exceptions hold for a number that `other` never has in its whole
 * run. A single frame is enough, if it is as long as those of `other`. And short departures add up,
 * minus the time between them, so that a flicker counts.
 *
 * The last moments are left out, since what is only late on `other` would come after its end. */
static double first_departure(Track own, Track other, double within) {
    const double end = play_time(own.play, own.play->script.count - 1) - GAME_TIME_TOLERANCE;
    const Range whole_run = curve_range(other.play, other.numbers);
    double since = 0;
    double time_away = 0;
    bool is_unseen = false; /* the last number that was away is outside `whole_run` */
    for (size_t frame = 0; play_time(own.play, frame) <= end; frame++) {
        const double time = play_time(own.play, frame);
        const double length = play_frame_length(own.play, frame);
        const double number = own.numbers[frame];
        const bool is_plainly_near =
            isnan(number) ||
            fabs(number - other.numbers[play_frame_at(other.play, time)]) <= within;
        const Surroundings near = is_plainly_near ? (Surroundings){0} : surroundings(other, time);
        if (is_plainly_near || !is_outside(number, near.values, within)) {
            time_away = is_unseen && time_away - length > SAME_INSTANT ? time_away - length : 0;
            continue;
        }
        since = time_away > 0 ? since : time;
        is_unseen = is_outside(number, whole_run, within);
        const double evidence = is_unseen ? fmax(time_away, length) : time_away;
        if (evidence >= near.longest_frame - SAME_INSTANT) {
            return since;
        }
        time_away += length;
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

/* Whether a value is constant but for rounding. A counter with a large offset also changes only in
 * its last digits, but it does so in whole numbers or in many small steps. */
static bool is_only_noise(const Plays *plays, const GameValue *value) {
    const double spread = value->range.high - value->range.low;
    const double size = fabs(value->range.high);
    double least_step = HUGE_VAL;
    for (size_t i = 0; i < plays->count; i++) {
        for (size_t frame = 1; frame < plays->machines[i].script.count; frame++) {
            const double step = fabs(value->numbers[i][frame] - value->numbers[i][frame - 1]);
            least_step = step > 0 ? fmin(least_step, step) : least_step;
        }
    }
    return spread <= ABSOLUTE_NOISE + DOUBLE_NOISE * size ||
           (spread <= FLOAT_NOISE * size && least_step < 1 &&
            spread <= MOST_NOISE_STEPS * least_step);
}

/* Whether a value moves in whole numbers, as a position in pixels does, with two steps in less time
 * than a value may be late. Where such a value stops, a rounding error can make a whole step. */
static bool moves_in_whole_steps(Track track) {
    bool is_whole = true;
    bool is_quick = false;
    double last_step = -HUGE_VAL;
    double last_change = 0;
    for (size_t frame = 1; frame < track.play->script.count; frame++) {
        const double change = track.numbers[frame] - track.numbers[frame - 1];
        if (fabs(change) > 0) {
            is_whole = is_whole && change == floor(change);
            is_quick = is_quick || (change * last_change > 0 &&
                                    play_time(track.play, frame) - last_step < GAME_TIME_TOLERANCE);
            last_step = play_time(track.play, frame);
            last_change = change;
        }
    }
    return is_whole && is_quick;
}

/* A percentage of the range of a constant would allow nothing, not even for rounding. */
static double allowed_difference(const Plays *plays, const GameValue *value, Tolerance within) {
    const Range range = curve_range(plays->repeat, value->repeated);
    const double allowed = tolerance_for(within, fmax(0, range.high - range.low));
    if (!within.is_percentage) {
        return allowed;
    }
    if (is_only_noise(plays, value)) {
        return fmax(0, value->range.high - value->range.low);
    }
    return range.high - range.low >= LEAST_WHOLE_STEPS &&
                   moves_in_whole_steps((Track){plays->repeat, value->repeated})
               ? fmax(1, allowed)
               : allowed;
}

static void judge_value(const Plays *plays, GameValue *value, Tolerance within) {
    const Track reference = {&plays->machines[plays->reference], value->numbers[plays->reference]};
    value->first = first_difference(reference.play, reference.numbers, value->repeated);
    value->parted = plays->reference;
    if (!isnan(value->first)) {
        value->verdict = VALUE_UNREPEATABLE;
        return;
    }
    const double allowed = allowed_difference(plays, value, within);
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
