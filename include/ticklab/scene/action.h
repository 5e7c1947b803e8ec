/* An action is what a key does. One table serves the keyboard, --keys, `at` lines and the help. */
#ifndef TICKLAB_SCENE_ACTION_H
#define TICKLAB_SCENE_ACTION_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define ACTION(id, ...) ACTION_##id,
#include "ticklab/scene/action_table.h"
    ACTION_COUNT,
    ACTION_NONE = ACTION_COUNT
} Action;

typedef enum {
    ACTION_GROUP_LOOP,
    ACTION_GROUP_TIME,
    ACTION_GROUP_PROGRAM,
    ACTION_GROUP_INSTRUMENTS,
    ACTION_GROUP_VIEW,
    ACTION_GROUP_PLAY,
    ACTION_GROUP_MATCH,
    ACTION_GROUP_BUILD,
    ACTION_GROUP_CLASS,
    ACTION_GROUP_COUNT
} ActionGroup;

enum {
    ACTION_FOR_LANES = 1,       /* a lane carries it out */
    ACTION_CUTS_WAIT = 2,       /* it interrupts a step-cost wait or a long frame */
    ACTION_TOUCHES_FILE = 4,    /* refused in scenes, in --keys and in a kiosk */
    ACTION_SHOWS_SELECTION = 8, /* the viewer then shows the lane's selected body */
};

typedef struct {
    const char *name;
    uint32_t keys[2]; /* the second may be 0 */
    ActionGroup group;
    unsigned flags;
    const char *help;
} ActionInfo;

const ActionInfo *action_info(Action action);
/* Whether it is a rewind, an undo or a restart. Those act on all lanes, between frames. */
bool action_is_jump(Action action);
bool action_is_arrow(Action action);
/* An arrow, or `fire`: a rule can ask about it, and it can be held. */
bool action_is_button(Action action);
/* A button in the second set of keys, with which a second person plays on the same keyboard. */
bool action_is_second_button(Action action);
/* The button of the first set that one of the second set stands for. Other actions stay as they
 * are. */
Action first_button_of(Action action);
bool action_is_vote(Action action);
/* Whether a viewer who follows a host's run may do it. None of these changes the run. */
bool action_is_for_followers(Action action);
const char *action_group_title(ActionGroup group);

typedef struct {
    char text[12];
} KeyName;

/* As the help shows a key: "space", "Left", "q". */
KeyName key_name(uint32_t key);

/* ACTION_NONE if the key has none. The second set of buttons shares its keys with other actions, so
 * it has a function of its own. */
Action action_for_key(uint32_t key);
Action second_button_for_key(uint32_t key);

#endif
