/* Everything that a key can do. One table serves the keyboard, --keys, `at` lines and the help. */
#ifndef TICKLAB_BASE_ACTION_H
#define TICKLAB_BASE_ACTION_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ACTION_PAUSE,
    ACTION_FASTER,
    ACTION_SLOWER,
    ACTION_NORMAL,
    ACTION_OVERLOAD,
    ACTION_INTERP,
    ACTION_CAP,
    ACTION_HITCH,
    ACTION_HZ_DOWN,
    ACTION_HZ_UP,
    ACTION_CLOCK_BACK,
    ACTION_CLOCK_FORWARD,
    ACTION_FAULTS,

    ACTION_TICK,
    ACTION_FRAME,
    ACTION_BACK,
    ACTION_SCRUB_BACK,
    ACTION_SCRUB_FORWARD,
    ACTION_UNDO,
    ACTION_RESTART,

    ACTION_HELP,
    ACTION_SCENES,
    ACTION_NEXT,
    ACTION_PREVIOUS,
    ACTION_SAVE,
    ACTION_SAVE_MOMENT,
    ACTION_SAVE_RECORDING,
    ACTION_SAVE_PICTURE,
    ACTION_QUIT,

    ACTION_TIMELINE,
    ACTION_ALPHA,
    ACTION_MARKERS,
    ACTION_TRAILS,
    ACTION_STROBE,
    ACTION_PLOT,
    ACTION_LOG,
    ACTION_INSPECT,
    ACTION_LAG,
    ACTION_NOTES,
    ACTION_CODE,

    ACTION_FOCUS,
    ACTION_LAYOUT,
    ACTION_GLYPHS,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_PAN_LEFT,
    ACTION_PAN_RIGHT,
    ACTION_PAN_UP,
    ACTION_PAN_DOWN,
    ACTION_FOLLOW,
    ACTION_FIT,

    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_SELECT_NEXT,
    ACTION_SELECT_PREVIOUS,
    ACTION_CURSOR_LEFT,
    ACTION_CURSOR_RIGHT,
    ACTION_CURSOR_UP,
    ACTION_CURSOR_DOWN,
    ACTION_TOOL_NEXT,
    ACTION_TOOL_PREVIOUS,
    ACTION_USE,
    ACTION_CANCEL,
    ACTION_DELETE,
    ACTION_GRAVITY,
    ACTION_GRAVITY_TURN,

    ACTION_SANDBOX,
    ACTION_BUILD,
    ACTION_REDO,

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
    ACTION_GROUP_BUILD,
    ACTION_GROUP_COUNT
} ActionGroup;

enum {
    ACTION_FOR_LANES = 1,       /* a lane knows what it means; the others are the interface's own */
    ACTION_CUTS_WAIT = 2,       /* it ends a step-cost wait, and a frame that is running long */
    ACTION_TOUCHES_FILE = 4,    /* refused in scenes, in --keys and in a kiosk */
    ACTION_SHOWS_SELECTION = 8, /* the viewer goes to the body that a lane has selected */
};

typedef struct {
    const char *name;
    uint32_t keys[2]; /* the second may be 0 */
    ActionGroup group;
    unsigned flags;
    const char *help; /* at most 28 characters */
} ActionInfo;

const ActionInfo *action_info(Action action);
/* A rewind, an undo or a restart: it acts on all lanes, and between frames. */
bool action_is_move(Action action);
bool action_is_arrow(Action action);
const char *action_group_title(ActionGroup group);

typedef struct {
    char text[12];
} KeyName;

/* As the help shows a key: "space", "Left", "q". */
KeyName key_name(uint32_t key);

/* ACTION_NONE if the key has none. */
Action action_for_key(uint32_t key);

#endif
