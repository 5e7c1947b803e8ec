/* The buttons of all players: who holds them, and what has happened to them since the last tick and
 * the last frame. Going down and coming up are called edges. */
#ifndef TICKLAB_LANE_BUTTONS_H
#define TICKLAB_LANE_BUTTONS_H

#include "ticklab/base/vec.h"
#include "ticklab/scene/command.h"

/* All zeros is none. */
typedef struct {
    ButtonSet pressed, released;
    int32_t presses[BUTTON_COUNT];
} ButtonEdges;

/* What the rules see in one tick or frame. */
typedef struct {
    ButtonSet held;
    ButtonEdges edges;
} Buttons;

/* A button is down while anyone holds it, so holds that overlap are one press. */
typedef struct {
    int32_t counts[BUTTON_COUNT]; /* of the holds that have not been let go */
    ButtonSet held;               /* those with a count */
} Holds;

/* The buttons as they are now. This does not rewind: what each tick saw is in the journal. */
typedef struct {
    Holds by_user, by_scene;
    ButtonSet recorded; /* held by the scene's `button` lines */
    ButtonSet remote;   /* those of other lanes' players, which are ignored here */
    /* These edges wait for a tick. They come from cues with a tick or a game time, and act once. */
    ButtonEdges timed;
    /* These wait for a tick too, but a frame has sampled them: they come from cues with a real time
     * and from the user's keys. A loop that polls its input can lose or repeat them. */
    ButtonEdges from_scene, from_user;
    ButtonEdges for_frame; /* these wait for the next frame's rules */
    ButtonSet for_guest;   /* pressed since the last frame, so that a guest sees a tap too */
    /* The lane has been rewound since its last new tick, which may have discarded a release. */
    bool owes_releases;
} ButtonBoard;

static inline bool has_button(ButtonSet set, int32_t bit) {
    return set >> bit & 1;
}

static inline ButtonSet with_button(ButtonSet set, int32_t bit, bool is_in) {
    return (set & ~((ButtonSet)1 << bit)) | (ButtonSet)is_in << bit;
}

static inline void count_hold(Holds *holds, int32_t bit, int32_t change) {
    holds->counts[bit] = int_max(0, holds->counts[bit] + change);
    holds->held = with_button(holds->held, bit, holds->counts[bit] > 0);
}

#endif
