/* Draws the bottom line, which shows the main keys or a prompt, and finds the key under a click. */
#include <string.h>

#include "view/parts.h"

typedef struct {
    Action action;
    const char *label;
    const char *active_label; /* if not NULL, it replaces `label` and is highlighted */
} Hint;

enum { MOST_HINTS = 20 };

/* The hints that fit in the line, from left to right. Each can be clicked. */
typedef struct {
    Hint items[MOST_HINTS];
    int count;
} ShownHints;

/* A key for more of something shares its hint with the key for less. */
static Action opposite_of(Action action) {
    return action == ACTION_FASTER       ? ACTION_SLOWER
           : action == ACTION_ZOOM_IN    ? ACTION_ZOOM_OUT
           : action == ACTION_LATENCY_UP ? ACTION_LATENCY_DOWN
           : action == ACTION_LOSS_UP    ? ACTION_LOSS_DOWN
                                         : ACTION_NONE;
}

static KeyName keys_of(Action action) {
    KeyName name = key_name(action_info(action)->keys[0]);
    if (opposite_of(action) != ACTION_NONE) {
        name.text[1] = '/';
        name.text[2] = key_name(action_info(opposite_of(action))->keys[0]).text[0];
    }
    return name;
}

static const char *label_of(const Hint *hint) {
    return hint->active_label ? hint->active_label : hint->label;
}

static int width_of(const Hint *hint) {
    return text_width(keys_of(hint->action).text) + text_width(label_of(hint)) + 3;
}

/* Help and quit are always shown. The other hints are added in order for as long as they fit,
 * except those without a label. */
static ShownHints hints_that_fit(const Hint *hints, size_t count, int cols) {
    static const Hint always[] = {{ACTION_HELP, "help", NULL}, {ACTION_QUIT, "quit", NULL}};
    ShownHints shown = {.count = 0};
    int room = cols + 1 - width_of(&always[0]) - width_of(&always[1]);
    for (const Hint *hint = hints; hint < hints + count; hint++) {
        if (label_of(hint) && (room -= width_of(hint)) >= 0) {
            shown.items[shown.count++] = *hint;
        }
    }
    shown.items[shown.count++] = always[0];
    shown.items[shown.count++] = always[1];
    return shown;
}

static ShownHints hints_for_building(const Sim *sim, const Lane *lane, int cols) {
    const bool is_at_start = sim_building(sim) == BUILDING_AT_START;
    const bool has_fire = sim_buttons_in_use(sim) & button_of(0, ACTION_FIRE);
    const Hint hints[] = {{ACTION_PAUSE, "pause", sim_is_paused(sim, lane) ? "run" : NULL},
                          is_at_start ? (Hint){ACTION_UNDO, "undo", NULL}
                                      : (Hint){ACTION_RESTART, "back to the start", NULL},
                          {ACTION_FIRE, !is_at_start && has_fire ? "fire" : NULL, NULL},
                          is_at_start ? (Hint){ACTION_REDO, "redo", NULL}
                                      : (Hint){ACTION_FASTER, "speed", NULL},
                          {ACTION_SAVE, "save", NULL},
                          {ACTION_GLYPHS, "look", NULL},
                          {ACTION_SANDBOX, "new", NULL},
                          {ACTION_SCENES, "scenes", NULL},
                          {ACTION_SAVE_MOMENT, "save this moment", NULL}};
    return hints_that_fit(hints, COUNT_OF(hints), cols);
}

static Hint hint_for_vote(const View *view, const Sim *sim, int choice) {
    const bool is_offered =
        view->votes.is_open && view->role != ROLE_HOST && choice <= sim->lane_count;
    return (Hint){(Action)(ACTION_VOTE_1 + choice - 1), is_offered ? "vote" : NULL,
                  is_offered && view->votes.choice == choice ? "VOTED" : NULL};
}

static ShownHints hints_for_follower(const View *view, const Sim *sim, int cols) {
    const Hint hints[] = {hint_for_vote(view, sim, 1),
                          hint_for_vote(view, sim, 2),
                          hint_for_vote(view, sim, 3),
                          hint_for_vote(view, sim, 4),
                          {ACTION_NAME, view->is_unnamed ? "your name" : NULL, NULL},
                          {ACTION_ZOOM_IN, "zoom", NULL},
                          {ACTION_FIT, view->has_own_camera ? "host's view" : NULL, NULL},
                          {ACTION_CODE, "code", NULL},
                          {ACTION_GLYPHS, "look", NULL},
                          {ACTION_PLOT, "plot", NULL}};
    return hints_that_fit(hints, COUNT_OF(hints), cols);
}

/* What the next step of a lesson is. A `reveal` that starts with "Cause:" is announced as such. */
static const char *next_step_of(const Sim *sim) {
    const LessonStage stage = lesson_stage(sim);
    const size_t next = lesson_reveal(sim, 1);
    const char *const text =
        next < sim->scene->notes.count ? sim->scene->notes.items[next].text : "";
    return stage == LESSON_QUESTION                           ? "run it"
           : stage == LESSON_RUN && lesson_hides_verdict(sim) ? "the verdict"
           : stage == LESSON_INTRO                            ? "go on"
           : strncmp(text, "Cause:", strlen("Cause:")) == 0   ? "the cause"
           : strncmp(text, "Fix:", strlen("Fix:")) == 0       ? "the fix"
                                                              : "go on";
}

static ShownHints hints_for_lesson(const View *view, const Sim *sim, const Lane *lane, int cols) {
    const bool has_step = lesson_steps_left(sim) > 0 || lesson_stage(sim) == LESSON_QUESTION;
    const char *const use = view->toolbox.is_open     ? NULL
                            : has_step                ? next_step_of(sim)
                            : !lesson_offers_try(sim) ? NULL
                            : sim->lesson.is_trying   ? "undo that"
                                                      : "try it";
    const Hint hints[] = {{ACTION_USE, NULL, use},
                          hint_for_vote(view, sim, 1),
                          hint_for_vote(view, sim, 2),
                          hint_for_vote(view, sim, 3),
                          hint_for_vote(view, sim, 4),
                          has_step ? (Hint){ACTION_PREVIOUS_STEP, "back", NULL}
                                   : (Hint){ACTION_NEXT_STEP, "next lesson", NULL},
                          view_shows_loops(view, sim) ? (Hint){ACTION_LINE, "run a line", NULL}
                                                      : (Hint){ACTION_CODE, "code", NULL},
                          {ACTION_PAUSE, sim_is_paused(sim, lane) ? "play" : "pause", NULL},
                          {ACTION_RESTART, "restart", NULL},
                          {ACTION_SCENES, "list", NULL},
                          {ACTION_FASTER, "speed", NULL},
                          {ACTION_FRAME, "frame", NULL},
                          {ACTION_GLYPHS, "look", NULL}};
    return hints_that_fit(hints, COUNT_OF(hints), cols);
}

static ShownHints hints_for_match(const View *view, const Sim *sim, const Lane *lane, int cols) {
    const Hint hints[] = {{ACTION_PAUSE, "pause", sim_is_paused(sim, lane) ? "play" : NULL},
                          {ACTION_VIEWERS, view->role == ROLE_HOST ? "players" : NULL, NULL},
                          {ACTION_LATENCY_UP, "latency", NULL},
                          {ACTION_LOSS_UP, "loss", NULL},
                          {ACTION_NETCODE, "swap netcode", NULL},
                          {ACTION_RESTART, "restart", NULL},
                          {ACTION_SCENES, "scenes", NULL},
                          {ACTION_FASTER, "speed", NULL},
                          {ACTION_BACK, "tick back", NULL},
                          {ACTION_GLYPHS, "look", NULL}};
    return hints_that_fit(hints, COUNT_OF(hints), cols);
}

static ShownHints hints_for(const View *view, const Sim *sim, int cols) {
    const Lane *const lane = &sim->lanes[first_target_lane(view->focus)];
    if (view->role == ROLE_FOLLOWER) {
        return hints_for_follower(view, sim, cols);
    }
    if (sim_building(sim) != BUILDING_OFF) {
        return hints_for_building(sim, lane, cols);
    }
    if (scene_is_lesson(sim->scene)) {
        return hints_for_lesson(view, sim, lane, cols);
    }
    if (sim_has_network(sim) && view->code != CODE_LOOP) {
        return hints_for_match(view, sim, lane, cols);
    }
    const LoopDef *const def = &lane->loop.def;
    const bool uncapped = def->max_steps == MAX_STEPS_OFF;
    const Hint pause = {ACTION_PAUSE, "pause", sim_is_paused(sim, lane) ? "play" : NULL};
    const Hint overload = {ACTION_OVERLOAD, "overload", lane->overloaded ? "OVERLOAD" : NULL};
    const Hint cap = {ACTION_CAP, "limit", uncapped ? "NO LIMIT" : NULL};
    const Hint interp = {ACTION_INTERP, "interpolate",
                         def->interp == INTERP_OFF ? "NO INTERP" : NULL};
    const Hint speed = {ACTION_FASTER, "speed", NULL};
    const Hint list = {ACTION_SCENES, "lessons", NULL};
    const Hint tools = {ACTION_TOOL_NEXT, "tools", NULL};
    const Hint faults = {ACTION_FAULTS, "bugs", NULL};
    const Hint restart = {ACTION_RESTART, "restart", NULL};
    const Hint look = {ACTION_GLYPHS, "look", NULL};
    const Hint next = {ACTION_NEXT, "next", NULL};
    /* The cap matters only under overload, and then it comes before the rest. */
    const bool cap_matters = lane->overloaded || uncapped;
    const bool has_players = view->role == ROLE_HOST && sim_buttons_in_use(sim) != 0;
    const Hint usual[] = {pause,
                          {ACTION_VIEWERS, has_players ? "players" : NULL, NULL},
                          speed,
                          overload,
                          cap_matters ? cap : interp,
                          cap_matters ? interp : list,
                          cap_matters ? list : tools,
                          {ACTION_SANDBOX, "sandbox", NULL},
                          {ACTION_CODE, "code", NULL},
                          look,
                          next,
                          faults,
                          {ACTION_HITCH, "hitch", NULL},
                          cap_matters ? tools : cap,
                          restart};
    const Hint for_loop[] = {pause,
                             {ACTION_LINE, "run a line", NULL},
                             interp,
                             cap,
                             overload,
                             {ACTION_CODE, "code", NULL},
                             speed,
                             faults,
                             {ACTION_FRAME, "frame", NULL}};
    return view->code == CODE_LOOP ? hints_that_fit(for_loop, COUNT_OF(for_loop), cols)
                                   : hints_that_fit(usual, COUNT_OF(usual), cols);
}

void keybar_draw(const Screen *screen) {
    Pen pen = pen_at(screen->canvas, screen->layout.keys, 0);
    if (screen->view->prompt) {
        pen_format(&pen, INK_NOTICE, " %s", screen->view->prompt);
        return;
    }
    const ShownHints shown = hints_for(screen->view, screen->sim, screen->canvas->cols);
    for (int i = 0; i < shown.count; i++) {
        const Hint *const hint = &shown.items[i];
        pen_format(&pen, INK_KEY, " %s ", keys_of(hint->action).text);
        pen_write(&pen, hint->active_label ? ink_reversed(INK_NOTICE) : INK_PLAIN, label_of(hint));
        pen_put(&pen, INK_PLAIN, ' ');
    }
}

Action view_key_at(const View *view, const Sim *sim, int cols, int col) {
    const ShownHints shown = hints_for(view, sim, cols);
    for (int i = 0; i < shown.count && col >= 0; i++) {
        const Hint *const hint = &shown.items[i];
        if (col < width_of(hint)) {
            const bool is_on_second = opposite_of(hint->action) != ACTION_NONE && col == 3;
            return is_on_second ? opposite_of(hint->action) : hint->action;
        }
        col -= width_of(hint);
    }
    return ACTION_NONE;
}
