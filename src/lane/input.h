/* A lane's way from input to the journal: an inbox that each frame samples, then queues that each
 * tick drains. */
#ifndef LANE_INPUT_H
#define LANE_INPUT_H

#include "ticklab/lane/journal.h"
#include "ticklab/lane/lane.h"

/* The loop settings that can change a result, and so rewind with the world. */
#define RULE_SETTINGS \
    (SETTING_BIT(SETTING_HZ) | SETTING_BIT(SETTING_STEP) | SETTING_BIT(SETTING_BUG))

typedef struct {
    Command command;
    EntrySource source;
} Order;

typedef struct LaneInput {
    ARRAY_OF(Order) inbox;
    ARRAY_OF(Order) pushes; /* the arrow keys, as a game's buttons: sampled, and not yet used */
    Settings chosen;        /* the scene's, with the user's changes: what a restart begins with */
    Settings started_with;
    /* What the toggles go back to. */

    Span usual_step_cost;
    int64_t usual_max_steps;
    Vec2 usual_gravity;
} LaneInput;

/* input.c */
void input_sample(Lane *lane);
void input_take(Lane *lane, const Command *command, EntrySource source);
void input_set(Lane *lane, const SettingChanges *changes, EntrySource source);
/* As a tick starts, and after a frame. */
void input_use_pushes(Lane *lane);
void input_end_frame(Lane *lane);
void lane_configure_loop(Lane *lane, const SettingChanges *changes);

/* presses.c: an action with ACTION_FOR_LANES. */
void press_in_lane(Lane *lane, Action action, EntrySource source);

#endif
