/* The interface's state, and what its files call of one another. */
#ifndef UI_STATE_H
#define UI_STATE_H

#include "ticklab/base/random.h"
#include "ticklab/ui/ui.h"

enum { TOOL_COUNT = 13 };

typedef enum { MENU_NONE, MENU_SCENES, MENU_FAULTS } MenuKind;

typedef struct {
    MenuKind kind;
    Menu menu;
    ARRAY_OF(MenuItem) items;
    ARRAY_OF(int) meanings; /* of each item: a listing, or a switch */
} MenuState;

typedef enum { PROMPT_NONE, PROMPT_PATH, PROMPT_OVERWRITE, PROMPT_DISCARD } PromptKind;

typedef struct {
    PromptKind kind;
    Request request; /* what an answer of yes sets off, unless it is `action` */
    Action action;
    Text path, line;
    bool path_is_suggested; /* typing replaces it */
} Prompt;

/* A body under the cursor. It may still be pending, so it is not a Body. */
typedef struct {
    BodyRef body; /* no name: nothing is there */
    Pose pose;
    BodyType type;
    double mass;
} Pick;

/* One use of a tool, from press to release. */
typedef struct {
    bool active;
    bool has_commanded; /* later commands continue the first, so that one undo takes all back */
    bool holding;
    Pick picked;
    Vec2 picked_point; /* in its own frame */
    double next_pour;  /* game time */
} Gesture;

typedef struct {
    bool running;
    bool has_started_lesson;
    RealTime ends_at;
} Tour;

struct Ui {
    UiOptions options;
    Sim *sim;
    int listing;
    View view;
    int cols, rows;
    RealTime clock;
    Request request;
    bool unicode;
    bool unsaved;
    Text message;
    RealTime message_ends;
    MenuState menu;
    Prompt prompt;
    Gesture gesture;
    const char *tool_names[TOOL_COUNT];
    Tour tour;
    Random random;
    int commands_built; /* in this scene */
    int mouse_lane;
    bool panning;
    Vec2 pan_cell;
};

/* ui.c: asks first if that would lose a construction. With ACTION_NONE, `request` is made. */
void ui_leave(Ui *ui, Action action, Request request);
void ui_go_ahead(Ui *ui, Action action, Request request);
bool ui_is_paused(const Ui *ui);

/* viewing.c: instruments, lanes, selection and camera. Returns false for another action. */
bool viewing_act(Ui *ui, Action action);
Viewport viewing_viewport(const Ui *ui, int lane);
void viewing_select(Ui *ui, BodyRef body);
void viewing_pan(Ui *ui, Vec2 cells);
/* Keeps that point of the world where it is on the screen. */
void viewing_zoom(Ui *ui, double factor, Vec2 about);

/* menus.c and switches.c */
void menus_open(Ui *ui, MenuKind kind);
/* Returns false for a key that the menu has no use for. */
bool menus_handle(Ui *ui, const InputEvent *event);
void menus_add(Ui *ui, MenuItem item, int meaning);
void menus_refresh(Ui *ui);
void switches_list(Ui *ui);
void switches_flip(Ui *ui, int meaning);

/* prompts.c */
void prompts_ask_path(Ui *ui, RequestKind kind);
void prompts_ask_discard(Ui *ui, Action action, Request request);
void prompts_handle(Ui *ui, uint32_t key);
/* NULL if there is none. */
const char *prompts_line(Ui *ui);

/* cursor.c: the keyboard's and the mouse's ways to the tools. */
bool cursor_act(Ui *ui, Action action);
void cursor_handle_mouse(Ui *ui, const InputEvent *event);

/* gesture.c and tools.c: each works at the toolbox's cursor. */
void tools_take_out(Ui *ui);
void tools_choose(Ui *ui, int tool);
void tools_press(Ui *ui);
void tools_drag(Ui *ui);
void tools_release(Ui *ui);
void tools_cancel(Ui *ui);
void tools_update(Ui *ui);
void tools_delete(Ui *ui, BodyRef body);

/* pick.c: the body drawn at or near a point of the world, other than `except`. */
Pick pick_at(const Lane *lane, Vec2 point, double margin, BodyName except);

/* tour.c */
void tour_begin_scene(Ui *ui);
void tour_update(Ui *ui);

#endif
