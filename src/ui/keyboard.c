/* Which of a game's buttons the user holds.
 *
 * Some terminals report when a key is released. The others send only a press and, after a delay of
 * a quarter to two thirds of a second, quick repeats of the last key that was pressed. On those, a
 * key counts as down for as long as that could be what is happening. */
#include "state.h"

/* The keyboard's repeat delay is within these, until it has been measured. */
#define SHORTEST_DELAY (200 * MILLISECOND)
#define LONGEST_DELAY (700 * MILLISECOND)
#define DELAY_TOLERANCE (70 * MILLISECOND)
/* A delay that is outside that range is still measured, up to this. */
#define LONGEST_MEASURED_DELAY (1200 * MILLISECOND)
/* Nobody taps a key twice within the first. No keyboard repeats more slowly than the second. */
#define SHORTEST_TAP_GAP (60 * MILLISECOND)
#define LONGEST_REPEAT_GAP (110 * MILLISECOND)
/* A repeating key is released after this long without a repeat. It allows for an uneven link. */
#define REPEAT_TIMEOUT (150 * MILLISECOND)
/* A key stops repeating for good when a second is pressed, as for a jump during a run. Both then
 * stay down for the first of these, and the earlier key for at most the second. */
#define CHORD_TIMEOUT (800 * MILLISECOND)
#define LONGEST_SILENCE (3 * SECOND)

/* A follower's key must not act while the host has paused or rewound the game, where it would erase
 * the ticks that were undone. */
static bool may_play(const Viewer *viewer) {
    const Lane *const lane = focused_lane(viewer);
    return !viewer->host || (viewer->controller && !sim_is_paused(viewer->sim, lane) &&
                             lane_ticks_behind(lane) == 0);
}

static bool is_game_button(const Viewer *viewer, Action action) {
    return action_is_button(first_button_of(action)) && !is_editing_start(viewer) &&
           may_play(viewer) &&
           controller_has_button(viewer->controller, input_target(viewer), action);
}

static HeldKey *key_of(Viewer *viewer, Action button) {
    return &viewer->keyboard.keys[button - ACTION_LEFT];
}

static void set_down(Viewer *viewer, Action button, bool is_down) {
    HeldKey *const key = key_of(viewer, button);
    if (key->is_down != is_down) {
        key->is_down = is_down;
        send_hold_to_sim(viewer, button, is_down);
    }
}

static void press_again(Viewer *viewer, Action button) {
    set_down(viewer, button, false);
    set_down(viewer, button, true);
}

/* Guessing from repeats. */

static Action opposite_of(Action button) {
    const Action left = action_is_second_button(button) ? ACTION_LEFT_2 : ACTION_LEFT;
    return first_button_of(button) == ACTION_FIRE ? ACTION_NONE : left + ((button - left) ^ 1);
}

static RealTime longest_delay(const Keyboard *keyboard) {
    return keyboard->delay > 0 ? keyboard->delay + DELAY_TOLERANCE : LONGEST_DELAY;
}

static bool may_be_delay(const Keyboard *keyboard, RealTime gap) {
    const RealTime shortest =
        keyboard->delay > 0 ? keyboard->delay - DELAY_TOLERANCE : SHORTEST_DELAY;
    return gap >= shortest && gap <= longest_delay(keyboard);
}

/* A key that may have been a first repeat was a new press, if no second repeat follows it. */
static void settle_doubt(Viewer *viewer) {
    if (viewer->keyboard.is_in_doubt) {
        viewer->keyboard.is_in_doubt = false;
        press_again(viewer, viewer->keyboard.last);
    }
}

static bool is_chord(Viewer *viewer, Action button) {
    bool found = false;
    for (Action other = ACTION_LEFT; other <= ACTION_FIRE_2; other++) {
        found = found || (other != button && key_of(viewer, other)->is_down);
    }
    return found;
}

static void take_repeat(Viewer *viewer, Action button) {
    Keyboard *const keyboard = &viewer->keyboard;
    if (keyboard->gap_after_press >= SHORTEST_DELAY &&
        keyboard->gap_after_press <= LONGEST_MEASURED_DELAY) {
        keyboard->delay = keyboard->gap_after_press;
    }
    keyboard->gap_after_press = 0;
    keyboard->is_in_doubt = false;
    keyboard->release_at = viewer->clock + REPEAT_TIMEOUT;
    set_down(viewer, button, true);
}

static void take_press(Viewer *viewer, Action button, RealTime gap) {
    Keyboard *const keyboard = &viewer->keyboard;
    const bool follows_press = gap != END_OF_TIME && !keyboard->is_repeating;
    settle_doubt(viewer);
    keyboard->gap_after_press = follows_press ? gap : 0;
    keyboard->is_in_doubt =
        follows_press && key_of(viewer, button)->is_down && may_be_delay(keyboard, gap);
    if (opposite_of(button) != ACTION_NONE) {
        set_down(viewer, opposite_of(button), false);
    }
    if (!keyboard->is_in_doubt) {
        press_again(viewer, button);
    }
    keyboard->release_at = viewer->clock + int64_max(longest_delay(keyboard),
                                                     is_chord(viewer, button) ? CHORD_TIMEOUT : 0);
}

static void guess_from_key(Viewer *viewer, Action button) {
    Keyboard *const keyboard = &viewer->keyboard;
    HeldKey *const key = key_of(viewer, button);
    const RealTime gap = keyboard->last == button ? viewer->clock - key->last_seen : END_OF_TIME;
    const bool is_repeat =
        gap < SHORTEST_TAP_GAP || (keyboard->is_repeating && gap < REPEAT_TIMEOUT) ||
        (keyboard->gap_after_press >= SHORTEST_DELAY && gap < LONGEST_REPEAT_GAP);
    if (is_repeat) {
        take_repeat(viewer, button);
    } else {
        take_press(viewer, button, gap);
    }
    keyboard->is_repeating = is_repeat;
    keyboard->last = button;
    key->last_seen = viewer->clock;
}

void keyboard_update(Viewer *viewer) {
    const Keyboard *const keyboard = &viewer->keyboard;
    if (keyboard->is_in_doubt &&
        viewer->clock - key_of(viewer, keyboard->last)->last_seen >= LONGEST_REPEAT_GAP) {
        settle_doubt(viewer);
    }
    for (Action button = ACTION_LEFT; button <= ACTION_FIRE_2; button++) {
        const HeldKey *const key = key_of(viewer, button);
        if (!key->awaits_release && (viewer->clock >= keyboard->release_at ||
                                     viewer->clock - key->last_seen >= LONGEST_SILENCE)) {
            set_down(viewer, button, false);
        }
    }
}

/* Either kind of terminal. */

bool keyboard_press(Viewer *viewer, Action action, bool will_release) {
    if (!is_game_button(viewer, action)) {
        return false;
    }
    keyboard_update(viewer);
    key_of(viewer, action)->awaits_release = will_release;
    if (will_release) {
        set_down(viewer, action, true);
    } else {
        guess_from_key(viewer, action);
    }
    return true;
}

void keyboard_release(Viewer *viewer, Action action) {
    if (action_is_button(first_button_of(action))) {
        set_down(viewer, action, false);
    }
}

void keyboard_release_all(Viewer *viewer) {
    for (Action button = ACTION_LEFT; button <= ACTION_FIRE_2; button++) {
        set_down(viewer, button, false);
    }
    keyboard_forget(viewer);
}

void keyboard_forget(Viewer *viewer) {
    viewer->keyboard = (Keyboard){.last = ACTION_NONE, .delay = viewer->keyboard.delay};
}

bool keyboard_stroke(Viewer *viewer, Action action, Stroke stroke) {
    const bool is_button = stroke == STROKE_UP || is_game_button(viewer, action);
    if (is_button) {
        send_hold_to_sim(viewer, action, stroke == STROKE_DOWN);
    }
    return is_button;
}
