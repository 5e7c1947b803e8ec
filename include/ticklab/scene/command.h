/* Every change to a running scene, whether it comes from a key, the mouse or an `at` line. */
#ifndef TICKLAB_SCENE_COMMAND_H
#define TICKLAB_SCENE_COMMAND_H

#include "ticklab/scene/action.h"
#include "ticklab/scene/settings.h"

#define NO_BODY_REF ((BodyRef){{0, 0}, 0})

typedef struct {
    BodyRef follow; /* NO_BODY_REF if it follows none */
    bool has_centre;
    Vec2 centre; /* without one, the middle of the world */
    double zoom; /* 1 fits the world */
} CameraDef;

typedef enum {
    COMMAND_TELEPORT, /* teleport NAME to=x,y */
    COMMAND_PUSH,     /* push NAME by=vx,vy */
    COMMAND_SPAWN,    /* spawn circle ... */
    COMMAND_REMOVE,   /* remove NAME */
    COMMAND_LINK,     /* by the link's own keyword: spring ..., rod ... */
    COMMAND_PIN,      /* pin NAME */
    COMMAND_UNPIN,    /* unpin NAME */
    COMMAND_GRAB,     /* grab NAME [point=x,y], in the body's own frame */
    COMMAND_DRAG,     /* drag to=x,y */
    COMMAND_RELEASE,  /* release */
    COMMAND_BLAST,    /* blast pos=x,y [radius=5] [speed=20] */
    COMMAND_SET,      /* set KEY=VALUE ... */
    COMMAND_CAMERA,   /* camera ... */
    COMMAND_SELECT,   /* select [NAME] */
    COMMAND_PRESS,    /* press ACTION, or the action's name alone */
    COMMAND_HOLD,     /* hold BUTTON */
    COMMAND_LET_GO,   /* release BUTTON */
    COMMAND_BUTTON,   /* button BUTTON ...: what the next tick's rules see of it */
    COMMAND_ASSIGN,   /* set VARIABLE=NUMBER */
    COMMAND_UNLINK,   /* remove NAME, of a link */
} CommandKind;

typedef struct {
    Vec2 centre;
    double radius, speed;
} Blast;

enum { MOST_PRESSES = 1000000 };

/* A button as one tick or frame sees it: how often it went down since the last, whether it came up,
 * and whether it is down now. */
typedef struct {
    int64_t presses;
    bool released, held;
} ButtonReport;

#define BUTTON_TAP ((ButtonReport){1, true, false})

typedef struct {
    int32_t variable;
    const char *name; /* the variable's name, for writing the command out */
    double value;
} Assignment;

typedef struct {
    CommandKind kind;
    BodyRef body; /* for those that take a NAME */
    union {
        Vec2 vector; /* teleport, push, grab, drag */
        BodyDef spawn;
        LinkDef link;
        Blast blast;
        SettingChanges set;
        CameraDef camera;
        Assignment assignment;
        LinkName link_name;
        struct {
            Action action;
            ButtonReport report; /* for COMMAND_BUTTON */
        };
    };
    uint32_t line; /* of the `at` statement that it comes from; 0 for the user's */
    /* It is a player's input, which is delayed and sent to the other peers of a match, and not a
     * part of the scene that every peer knows. An `at` line says so with player=. */
    bool is_players;
} Command;

/* Whether the command's word is followed by a NAME. */
bool command_names_body(CommandKind kind);
/* The settings that it may change. For `engine`, that includes all those of a preset. */
SettingSet command_settings(const Command *command);
/* Whether it acts on the world or its rules as a tick starts. The others act on the loop, the
 * selection or the camera, and do so at once. A `set` may do both. */
bool command_changes_world(const Command *command);

static inline bool command_changes_only_world(const Command *command) {
    return command_changes_world(command) && !(command_settings(command) & LOOP_SETTINGS);
}

static inline bool command_presses(const Command *command, Action action) {
    return command->kind == COMMAND_PRESS && command->action == action;
}

/* Each player has five buttons: the arrows and `fire`. A ButtonSet has one bit for each button of
 * each player. */
enum { MAX_PLAYERS = 4, BUTTONS_A_PLAYER = 5, BUTTON_COUNT = MAX_PLAYERS * BUTTONS_A_PLAYER };
typedef uint32_t ButtonSet;

static inline int32_t button_bit(int player, Action button) {
    return player * BUTTONS_A_PLAYER + (int32_t)(button - ACTION_LEFT);
}

static inline ButtonSet buttons_of_player(int player) {
    return (((ButtonSet)1 << BUTTONS_A_PLAYER) - 1) << button_bit(player, ACTION_LEFT);
}

static inline ButtonSet button_of(int player, Action button) {
    return (ButtonSet)1 << button_bit(player, button);
}

#endif
