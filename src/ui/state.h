/* The viewer's state, and what its files call of one another. */
#ifndef UI_STATE_H
#define UI_STATE_H

#include "ticklab/base/random.h"
#include "ticklab/sim/lesson.h"
#include "ticklab/ui/viewer.h"

typedef enum { MENU_NONE, MENU_SCENES, MENU_FAULTS, MENU_VIEWERS } MenuKind;

typedef struct {
    MenuKind kind;
    Menu menu;
    ARRAY_OF(MenuItem) items;
    Arena texts;             /* the items' texts that are not constants */
    ARRAY_OF(int) entry_ids; /* for each item, the index of its listing, switch or follower */
    Text filter;             /* what has been typed into the menu of scenes */
} MenuState;

/* A heading's `entry_id` is -1. */
static inline void menu_add(MenuState *state, MenuItem item, int entry_id) {
    ARRAY_PUSH(state->items, item);
    ARRAY_PUSH(state->entry_ids, entry_id);
}

typedef enum { PROMPT_NONE, PROMPT_PATH, PROMPT_OVERWRITE, PROMPT_DISCARD, PROMPT_NAME } PromptKind;

typedef struct {
    PromptKind kind;
    Request request; /* what a yes carries out, unless that is `action` */
    Action action;
    Text path, line;        /* `path` is what has been typed, also when that is a name */
    bool path_is_suggested; /* typing replaces it */
} Prompt;

/* A body under the cursor. It may still be pending, so it is not a Body. */
typedef struct {
    BodyRef body;         /* no name: nothing is there */
    Pose pose, simulated; /* where it is drawn, and where the next tick finds it */
    BodyType type;
    double mass;
    Shape shape;
} Pick;

/* One use of a tool, from press to release. */
typedef struct {
    bool active;
    bool has_commanded; /* later commands continue the first, so that one undo takes all back */
    bool holding;
    bool is_released; /* the tool acts for good, and no longer for a preview */
    Pick picked;
    Vec2 picked_point;    /* in its own frame */
    bool has_snapped;     /* picked_point is its centre or a corner */
    bool is_on_selection; /* the picked body was in the selection at the press */
    size_t body_count;    /* of the scene, at the press */
    double next_pour;     /* game time */
    bool edits;           /* it changes how the scene starts, and not the lanes */
    BodyRef followed;     /* the body that the camera follows again after the gesture */
} Gesture;

typedef struct {
    const char *key;
    NumberText value;
} PanelChange;

typedef struct {
    bool is_open, is_typing;
    bool is_up_to_date; /* `shown` was filled in for a frame, and no input has come since */
    Part part;
    int32_t body;                  /* the body that is shown, or whose link is shown */
    bool applies_to_all;           /* to the parts of its kind in its assembly or selection */
    size_t body_count, link_count; /* of the scene; if they change, `part` may mean another one */
    PanelChange changes[MOST_PROPERTIES]; /* made since this part was shown, one for each key */
    int change_count;
    Panel shown;
    Text title, remark, typed;
} PanelState;

typedef struct {
    bool running;
    size_t step; /* how far it has come in this scene */
    int last_lesson, last_in_gallery;
    RealTime last_turn; /* when a lesson last had something new to show */
    RealTime ends_at;
} Tour;

typedef struct {
    bool is_down;
    bool awaits_release; /* the terminal will report it */
    RealTime last_seen;
} HeldKey;

/* All but `keys` is for a terminal that reports no releases. */
typedef struct {
    HeldKey keys[2 * BUTTONS_A_PLAYER]; /* the first set, and then the second */
    Action last;                        /* the only one that can repeat */
    bool is_repeating;                  /* it was last seen as a repeat */
    bool is_in_doubt;         /* it was last seen as either a first repeat or a second press */
    RealTime gap_after_press; /* if its last two sightings may be a press and a repeat; or 0 */
    RealTime delay;           /* before a key's first repeat, as last measured; or 0 */
    RealTime release_at;
} Keyboard;

/* What the mouse does while its button is down. It is DRAG_NONE if a menu or the key bar took the
 * press. */
typedef enum { DRAG_NONE, DRAG_TOOL, DRAG_PAN } DragKind;

/* The part of a host's view that its followers copy when it changes. */
typedef struct {
    uint32_t shown, spare_shown;
    Probe plot;
    LaneLayout layout;
    CodeShown code;
    int code_page;
    int focus;
    bool notes;
    int step; /* of the lesson */
} Presentation;

/* The part of a view that decides which trails and plot are collected. */
typedef struct {
    uint32_t shown;
    Probe plot;
} TracksWanted;

typedef struct {
    TracksWanted wanted;
    Tracks *lanes;
} SharedTracks;

struct Viewer {
    ViewerOptions options;
    const Sim *sim;
    Controller *controller; /* a follower has one only while it plays, and owns it */
    int listing;
    View view;
    int cols, rows;
    uint32_t spare_shown; /* the instruments that are on only because there is room */
    RealTime clock;
    size_t events_seen;
    Request request;
    bool unicode;
    Text message;
    RealTime message_ends;
    MenuState menu;
    Prompt prompt;
    Keyboard keyboard;
    Gesture gesture;
    PanelState panel;
    uint64_t polygon_version; /* the editor's version after the unfinished polygon was added */
    Tour tour;
    bool opens_at_end; /* the user has stepped back into the lesson that is attached next */
    Random random;
    int mouse_lane;
    DragKind drag;
    Vec2 drag_cell;
    Text badge;
    Poll poll;    /* a follower uses its host's */
    Voter *voter; /* NULL for a host */

    /* Of a host. */
    ARRAY_OF(Viewer *) followers;
    ARRAY_OF(SharedTracks) shared_tracks; /* for followers that want others than its own */

    /* Of a follower. */
    Viewer *host;
    Presentation followed; /* the host's, when it was last copied */
};

static inline const Lane *focused_lane(const Viewer *viewer) {
    return &viewer->sim->lanes[lesson_lane_for(viewer->sim, viewer->view.focus)];
}

/* A follower's focus only chooses what it sees. If it chose a peer, it would play that peer. */
static inline int input_target(const Viewer *viewer) {
    return viewer->host ? EVERY_LANE : viewer->view.focus;
}

/* The viewer that keeps the votes and the trails: its host, or else itself. */
static inline Viewer *leader_of(Viewer *viewer) {
    return viewer->host ? viewer->host : viewer;
}

static inline bool is_editing_start(const Viewer *viewer) {
    return sim_building(viewer->sim) == BUILDING_AT_START;
}

static inline Editor *editor_of(const Viewer *viewer) {
    return controller_editor(viewer->controller);
}

/* Ends the edit that editor_begin started, and restarts the lanes to show it. */
static inline void end_edit(const Viewer *viewer) {
    editor_end(editor_of(viewer));
    controller_show_edits(viewer->controller);
}

/* Ctrl-U, which clears what has been typed, as it does in a shell. */
enum { KEY_CLEAR = 'U' - '@' };

static inline bool key_is_character(uint32_t key) {
    return key < INPUT_KEY_LEFT && !character_is_control(key);
}

/* Edits a line that the user types. A character is ignored unless the line `has_room`. Returns
 * false for a key that has nothing to do with typing. */
static inline bool edit_typed(Text *line, uint32_t key, bool has_room) {
    if (key == INPUT_KEY_BACKSPACE) {
        text_erase_last(line);
    } else if (key == KEY_CLEAR) {
        text_clear(line);
    } else if (!key_is_character(key)) {
        return false;
    } else if (has_room) {
        text_add_character(line, key);
    }
    return true;
}

/* The type of the handlers that scene/action_table.h names. */
typedef void ActionHandler(Viewer *viewer, Action action);

/* Each file below calls only those after it. */

/* actions.c: what any key does. */
void actions_do(Viewer *viewer, Action action);

/* tour.c */
void tour_begin_scene(Viewer *viewer);
void tour_update(Viewer *viewer);
/* NULL if it has nothing to say. */
const char *tour_caption(const Viewer *viewer);

/* menus.c */
void menus_open(Viewer *viewer, MenuKind kind);
/* Returns false if the menu does not use the event. */
bool menus_handle(Viewer *viewer, const InputEvent *event);
void menus_refresh(Viewer *viewer);
/* Refreshes the menu, and moves to the item that the user most likely wants. */
void menus_choose_likeliest(Viewer *viewer);

/* scene_list.c */
void scene_list_fill(Viewer *viewer);
/* Whether that listing is the open scene or, with a filter, begins with it. */
bool scene_list_is_likely(const Viewer *viewer, int index);
/* Returns false if the key does not change the filter. */
bool scene_list_type(Viewer *viewer, uint32_t key);

/* switch_list.c */
void switch_list_fill(Viewer *viewer);
void switch_list_flip(Viewer *viewer, int entry_id);

/* viewer_list.c */
void viewer_list_fill(Viewer *host);
/* Hands that player's buttons to a follower, or takes them back if it has them. NO_PLAYER stands
 * for the follower's own player, or else for the first that is free. */
void viewer_list_hand_out(Viewer *host, int entry_id, int player);

/* class.c */
enum { NO_PLAYER = -1 };

/* They stay valid until class_drop_tracks, which drops those that no follower wants. */
Tracks *class_tracks_for(Viewer *follower);
void class_drop_tracks(Viewer *host, bool even_if_wanted);
Presentation class_presentation(const Viewer *viewer);
void class_follow_host(Viewer *follower);
/* Players count from 0. */
int class_player_of(const Viewer *follower);
/* NULL if there is none. */
Viewer *class_follower_playing(const Viewer *host, int player);
/* Whether the scene has that player's buttons to hand out. */
bool class_has_player(const Sim *sim, int player);
void class_hand_buttons(Viewer *follower, int player);
void class_take_buttons_back(Viewer *follower);
void class_add_badge(const Viewer *viewer, Text *out);

/* keyboard.c */
/* Returns false if the action is not a button that the scene's rules ask about. */
bool keyboard_press(Viewer *viewer, Action action, bool will_release);
void keyboard_release(Viewer *viewer, Action action);
void keyboard_release_all(Viewer *viewer);
/* For a new sim, in which no button is down. */
void keyboard_forget(Viewer *viewer);
void keyboard_update(Viewer *viewer);
/* The start or the end of a hold in --keys. Returns false if it is no button of the game. */
bool keyboard_stroke(Viewer *viewer, Action action, Stroke stroke);

/* prompts.c */
void prompts_ask_path(Viewer *viewer, RequestKind kind);
/* Asks for a path to save to: for the start of a construction, or else for the present moment. */
void prompts_ask_to_save(Viewer *viewer);
/* Carries out an action that leaves this run, but asks first if unsaved work would be lost. A
 * restart happens here, and anything else becomes `request`. */
void prompts_leave(Viewer *viewer, Action action, Request request);
void prompts_ask_name(Viewer *viewer);
void prompts_handle(Viewer *viewer, uint32_t key);
/* NULL if there is none. */
const char *prompts_line(Viewer *viewer);

/* tools/cursor.c */
/* Handles the keys that only building has: those of the panel, and the tools' digits. Returns false
 * for any other. */
bool building_handle_key(Viewer *viewer, uint32_t key);
/* Restarts with everything that was built, pauses there, and opens the toolbox. */
void building_begin(Viewer *viewer);

/* How the keyboard and the mouse move the cursor and use the tools. */
ActionHandler cursor_move, cursor_change_tool, cursor_cancel;
void cursor_use_tool(Viewer *viewer);
void cursor_handle_mouse(Viewer *viewer, const InputEvent *event);

void tools_cancel(Viewer *viewer);
void tools_update(Viewer *viewer);
/* At the start: deletes the selection, or what is under the cursor, or else the selected body. */
void tools_delete(Viewer *viewer);

/* tools/tools.c */
Toolbox toolbox_create(void);

/* tools/panel.c: the panel that edits a body, a link or the world. It shows only at the start. */
void panel_open(Viewer *viewer, Part part);
/* These return false if the panel does not use the event. */
bool panel_handle_key(Viewer *viewer, uint32_t key);
bool panel_handle_mouse(Viewer *viewer, const InputEvent *event);
/* NULL if it does not show. */
const Panel *panel_to_draw(Viewer *viewer);

/* tools/aim.c: the point at which the cursor picks a link. */
Vec2 pick_link_handle(const World *world, int32_t index);

/* votes.c */
/* ACTION_NONE unless the key is a vote now. */
Action votes_action_for_key(const Viewer *viewer, uint32_t key);
ActionHandler votes_cast;

/* instruments.c */
ActionHandler instruments_toggle, instruments_next_plot;
void instruments_select(Viewer *viewer, BodyRef body);
/* If the plot is of a body, it changes to the selected one. */
void instruments_plot_selection(Viewer *viewer);
/* Takes the cursor, the inspector and the plot to the selected body. */
void instruments_show_selection(Viewer *viewer);

/* camera.c */
ActionHandler camera_zoom_a_step, camera_pan_a_step, camera_toggle_follow, camera_fit;
Viewport camera_viewport(const Viewer *viewer, const Lane *lane);
/* Gives the viewer a camera of its own, like the one in use, and returns that. */
CameraDef *camera_take_over(Viewer *viewer);
/* Keeps the picture where it is, and follows no body. */
void camera_stand_still(Viewer *viewer);
/* Pans to that point of the world, if it is out of sight. */
void camera_show_point(Viewer *viewer, Vec2 point);
/* The user pans about to build, but sees the run through a camera that follows the machine. */
void camera_begin_run(Viewer *viewer);
void camera_pan(Viewer *viewer, Vec2 cells);
/* Keeps that point of the world where it is on the screen. */
void camera_zoom(Viewer *viewer, double factor, Vec2 about);

/* control.c: presses a key in the lanes that have the focus. */
ActionHandler send_to_sim;
void send_hold_to_sim(Viewer *viewer, Action button, bool is_down);
/* Goes to a lesson's next step or, at its last, switches its `try` line on or off. Returns false if
 * the lesson has no steps, or the toolbox is open. */
bool control_lead_lesson(Viewer *viewer);
/* Goes to a lesson's next (1) or previous (-1) step. Returns false if there is none. */
bool control_turn_lesson(Viewer *viewer, int direction);
/* Makes sure that the text of a lesson's new step can be seen. */
void control_show_step(Viewer *viewer);
void control_run_line(Viewer *viewer);

#endif
