/* Plans the frames of one run of a game, and which buttons are down in each.
 *
 * A game sees a key only once a frame. Left to itself, a hold of 250 ms would last 7 or 8 frames at
 * 30 fps, and a right game would move 7% too little or too far. So a frame is shortened to end at
 * each moment at which a key goes down or up. Every machine then sees the key for the same time. */
#include "ticklab/game/game.h"
#include "ticklab/loop/machine.h"

/* How long a press without a length is held: about as long as a finger does it. */
#define TAP_LENGTH (100 * MILLISECOND)
/* Keys act this much late. A round time such as 1 s is also the end of one of the game's own ticks,
 * and then its rounding errors would decide which tick sees the key. Just after a tick, a fast
 * machine's next frame has none, which shows whether the game loses a press in such a frame. */
#define KEY_DELAY (1300 * MICROSECOND)

enum { JITTER_SEED = 1 };

bool script_takes_action(Action action) {
    return action_is_button(action) || action == ACTION_PAUSE || action == ACTION_FASTER ||
           action == ACTION_SLOWER || action == ACTION_NORMAL;
}

static int compare_presses(const void *left, const void *right) {
    const TimedPress *const a = left;
    const TimedPress *const b = right;
    return ORDER_OF(a->time, b->time);
}

/* Turns each tap of a button into a hold, which ends early if that button is pressed again. */
static TimedPresses with_taps_held(const TimedPresses *presses) {
    TimedPresses strokes = {0};
    RealTime next_press[ACTION_COUNT] = {0};
    for (size_t i = presses->count; i-- > 0;) {
        TimedPress press = presses->items[i];
        const RealTime gap = next_press[press.action] - press.time;
        if (press.stroke == STROKE_TAP && action_is_button(press.action)) {
            const RealTime length = gap > 0 ? int64_min(TAP_LENGTH, gap / 2) : TAP_LENGTH;
            ARRAY_PUSH(strokes, (TimedPress){press.time + length, press.action, STROKE_UP});
            press.stroke = STROKE_DOWN;
        }
        next_press[press.action] =
            press.stroke == STROKE_DOWN ? press.time : next_press[press.action];
        ARRAY_PUSH(strokes, press);
    }
    ARRAY_SORT(strokes, compare_presses);
    return strokes;
}

/* What the keys have done so far. */
typedef struct {
    int holds[BUTTONS_A_PLAYER];
    double scale;
    bool is_paused;
} KeyState;

static void press_key(KeyState *keys, TimedPress press) {
    if (action_is_button(press.action)) {
        keys->holds[button_bit(0, press.action)] += press.stroke == STROKE_DOWN ? 1 : -1;
    } else if (press.action == ACTION_PAUSE) {
        keys->is_paused = !keys->is_paused;
    } else {
        const double factor = press.action == ACTION_FASTER ? 2 : 0.5;
        keys->scale = press.action == ACTION_NORMAL
                          ? 1
                          : clamp(keys->scale * factor, ratio_value(TIMESCALE_MIN),
                                  ratio_value(TIMESCALE_MAX));
    }
}

static GuestFrame frame_with(const KeyState *keys, RealTime now) {
    GuestFrame frame = {now, keys->is_paused ? 0 : keys->scale, 0};
    for (int bit = 0; bit < BUTTONS_A_PLAYER; bit++) {
        frame.buttons |= (uint32_t)(keys->holds[bit] > 0) << bit;
    }
    return frame;
}

/* The length of a frame that must not run past a moment that is `left` away. A very short frame
 * would be unlike this machine, so what would leave one is halved. */
static RealTime shortened(RealTime length, RealTime left) {
    return left <= length + MICROSECOND ? left : left < length + length / 2 ? left / 2 : length;
}

static RealTime acting_time(TimedPress press) {
    return press.time + KEY_DELAY;
}

bool script_plan(Script *script, const LoopDef *machine, const TimedPresses *presses,
                 RealTime length, size_t most_frames) {
    const TimedPresses strokes = with_taps_held(presses);
    KeyState keys = {.scale = ratio_value(machine->timescale)};
    Machine clock;
    machine_start(&clock, machine, false, JITTER_SEED, 0);
    ARRAY_PUSH(*script, frame_with(&keys, machine->uptime.ns));
    RealTime now = 0;
    for (size_t next = 0; now < length && script->count <= most_frames;) {
        for (; next < strokes.count && acting_time(strokes.items[next]) <= now; next++) {
            press_key(&keys, strokes.items[next]);
        }
        const RealTime next_key = next < strokes.count ? acting_time(strokes.items[next]) : length;
        machine_end_frame(&clock, clock.next_end);
        now += shortened(clock.last_length, int64_min(next_key, length) - now);
        ARRAY_PUSH(*script, frame_with(&keys, machine->uptime.ns + now));
        machine_plan_next(&clock, machine, 0, (Span){0});
    }
    free(strokes.items);
    return now == length;
}
