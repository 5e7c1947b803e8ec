/* Calls the handler that scene/action_table.h names for an action, and has the small handlers. */
#include "state.h"

static void focus_next(Viewer *viewer, UNUSED Action action) {
    const Sim *const sim = viewer->sim;
    if (sim->lane_count == 1) {
        viewer_say(viewer, "There is one lane.%s",
                   viewer->host ? ""
                                : " The last line of the m menu adds the right loop beside it.");
        return;
    }
    tools_cancel(viewer);
    viewer->view.focus =
        viewer->view.focus + 1 < sim->lane_count ? viewer->view.focus + 1 : EVERY_LANE;
    if (viewer->host) {
        return;
    }
    if (viewer->view.focus == EVERY_LANE) {
        viewer_say(viewer, "Keys act on all lanes.");
    } else {
        viewer_say(viewer, "Keys act on lane %d only.", viewer->view.focus + 1);
    }
}

static void change_layout(Viewer *viewer, UNUSED Action action) {
    static const char *const names[LAYOUT_COUNT] = {"as they fit", "in columns", "in rows",
                                                    "overlaid"};
    LaneLayout *const layout = &viewer->view.layout;
    *layout = *layout == LAYOUT_AUTO ? LAYOUT_OVERLAID : *layout - 1;
    viewer_say(viewer, "Lanes %s.", names[*layout]);
}

static void change_glyphs(Viewer *viewer, UNUSED Action action) {
    if (viewer->unicode) {
        viewer->view.glyphs = (viewer->view.glyphs + 1) % GLYPHS_COUNT;
    } else {
        viewer_say(viewer, "Blocks and braille need a UTF-8 locale, such as LANG=C.UTF-8.");
    }
}

/* The presses go round: the loop, each page of the rules, no code, and the rules beside the world.
 * A scene with `hide-code` goes from no code straight to the loop. */
static void change_code(Viewer *viewer, UNUSED Action action) {
    View *const view = &viewer->view;
    if (view->code == CODE_RULES_LARGE &&
        ++view->code_page < view_code_pages(view, viewer->sim, viewer->cols, viewer->rows)) {
        return;
    }
    view->code_page = 0;
    if (viewer->sim->scene->logic.rules.count == 0) {
        view->code = view->code == CODE_LOOP ? CODE_HIDDEN : CODE_LOOP;
    } else if (viewer->sim->scene->view.hides_code && view->code == CODE_HIDDEN) {
        view->code = CODE_LOOP;
    } else {
        view->code = (view->code + 1) % CODE_SHOWN_COUNT;
    }
}

static void run_line(Viewer *viewer, UNUSED Action action) {
    viewer->view.code = CODE_LOOP;
    control_run_line(viewer);
}

static void toggle_notes(Viewer *viewer, UNUSED Action action) {
    viewer->view.notes = !viewer->view.notes;
}

static void show_help(Viewer *viewer, UNUSED Action action) {
    const bool has_more = viewer->view.help_page <
                          view_help_pages(&viewer->view, viewer->sim, viewer->cols, viewer->rows);
    viewer->view.help_page = has_more ? viewer->view.help_page + 1 : 0;
}

static void open_menu(Viewer *viewer, Action action) {
    menus_open(viewer, action == ACTION_SCENES ? MENU_SCENES : MENU_FAULTS);
}

static void open_viewers(Viewer *viewer, UNUSED Action action) {
    if (viewer->options.role != ROLE_HOST) {
        viewer_say(viewer, "That key is for the host of a class: see --host.");
    } else if (viewer->followers.count == 0) {
        viewer_say(viewer, "No viewer has joined yet.");
    } else {
        menus_open(viewer, MENU_VIEWERS);
    }
}

static void ask_name(Viewer *viewer, UNUSED Action action) {
    if (!viewer->host) {
        viewer_say(viewer, "That key is for a viewer in a class: see --join.");
    } else if (viewer->voter->is_named) {
        viewer_say(viewer, "You have given your name. To change it, quit and join again.");
    } else {
        prompts_ask_name(viewer);
    }
}

/* The keys that leave this run, and so may have to ask about unsaved work. */
static void leave(Viewer *viewer, Action action) {
    const int count = viewer->options.listing_count;
    Request request = {.kind = action == ACTION_QUIT ? REQUEST_QUIT : REQUEST_OPEN,
                       .listing = viewer->options.sandbox};
    if (action == ACTION_NEXT || action == ACTION_PREVIOUS) {
        if (count == 0) {
            return;
        }
        request.listing = (viewer->listing + (action == ACTION_NEXT ? 1 : count - 1)) % count;
    }
    prompts_leave(viewer, action, request);
}

/* Whether the scene in that direction belongs with this lesson: the built-in lessons are one
 * course, and the scenes from the command line are another. */
static bool course_goes_on(const Viewer *viewer, int direction) {
    const ViewerOptions *const options = &viewer->options;
    const int next = viewer->listing + direction;
    return next >= 0 && next < options->listing_count &&
           options->listings[next].kind == options->listings[viewer->listing].kind;
}

/* A presenter's clicker sends these two keys. Past a lesson's ends, they open the next scene. */
static void turn_page(Viewer *viewer, Action action) {
    const int direction = action == ACTION_NEXT_STEP ? 1 : -1;
    if (control_turn_lesson(viewer, direction)) {
        return;
    }
    if (scene_is_lesson(viewer->sim->scene) && !course_goes_on(viewer, direction)) {
        Text score = {0};
        viewer_add_score(viewer, &score);
        viewer_say(viewer, "%s %s%sPress l for the list of all lessons and scenes.",
                   direction > 0 ? "That was the last lesson." : "This is the first lesson.",
                   text_string(&score), score.length > 0 ? "\n" : "");
        text_free(&score);
        return;
    }
    leave(viewer, direction > 0 ? ACTION_NEXT : ACTION_PREVIOUS);
    viewer->opens_at_end = direction < 0 && viewer->request.kind == REQUEST_OPEN;
}

static void save(Viewer *viewer, Action action) {
    if (viewer->options.kiosk) {
        viewer_say(viewer, "This is a kiosk: it does not save files.");
    } else if (action == ACTION_SAVE) {
        prompts_ask_to_save(viewer);
    } else {
        prompts_ask_path(viewer, action == ACTION_SAVE_MOMENT      ? REQUEST_SAVE_MOMENT
                                 : action == ACTION_SAVE_RECORDING ? REQUEST_SAVE_RECORDING
                                                                   : REQUEST_SAVE_PICTURE);
    }
}

/* At the start of a construction, the arrows move the cursor. */
static void press_arrow(Viewer *viewer, Action action) {
    if (is_editing_start(viewer)) {
        cursor_move(viewer, (Action)(action - ACTION_LEFT + ACTION_CURSOR_LEFT));
    } else {
        send_to_sim(viewer, action);
    }
}

static void change_network(Viewer *viewer, Action action) {
    if (!sim_has_network(viewer->sim)) {
        viewer_say(viewer, "That key is for a match over a network, such as the scene duel.");
    } else if (action == ACTION_NETCODE) {
        prompts_leave(viewer, action, (Request){0});
    } else {
        send_to_sim(viewer, action);
    }
}

static void select_neighbour(Viewer *viewer, Action action) {
    send_to_sim(viewer, action);
    instruments_show_selection(viewer);
    if (is_editing_start(viewer)) {
        camera_show_point(viewer, viewer->view.toolbox.cursor);
    }
}

static void use(Viewer *viewer, UNUSED Action action) {
    if (!control_lead_lesson(viewer)) {
        cursor_use_tool(viewer);
    }
}

static void delete_part(Viewer *viewer, Action action) {
    if (is_editing_start(viewer)) {
        tools_delete(viewer);
    } else {
        send_to_sim(viewer, action);
    }
}

static void redo(Viewer *viewer, Action action) {
    if (is_editing_start(viewer)) {
        send_to_sim(viewer, action);
    } else {
        viewer_say(viewer,
                   "Edits are redone at the start, where B goes. Here, > goes forward again.");
    }
}

static ActionHandler *const HANDLERS[ACTION_COUNT] = {
#define ACTION(id, name, key, second_key, group, flags, handler, help) handler,
#include "ticklab/scene/action_table.h"
};

/* Whether the action cancels an unfinished edit, which must not be saved or survive a rewind. */
static bool ends_an_edit(const Viewer *viewer, Action action) {
    const ActionInfo *const info = action_info(action);
    return info->group <= ACTION_GROUP_PROGRAM || info->group == ACTION_GROUP_BUILD ||
           (info->flags & ACTION_FOR_LANES &&
            !(action_is_arrow(action) && is_editing_start(viewer)));
}

static void refuse_follower(Viewer *follower, Action action) {
    if (action == ACTION_CANCEL) {
        follower->view.shown &= ~(1U << INSTRUMENT_INSPECT);
        viewer_clear_message(follower);
    } else if (!follower->controller) {
        viewer_say(follower, "Only the host can do that. ? lists your keys.");
    }
}

void actions_do(Viewer *viewer, Action action) {
    viewer->panel.is_up_to_date = false;
    if (action != ACTION_HELP) {
        viewer->view.help_page = 0;
    }
    if (viewer->host && !action_is_for_followers(action)) {
        refuse_follower(viewer, action);
        return;
    }
    if (ends_an_edit(viewer, action)) {
        viewer->view.toolbox.corner_count = 0;
        if (viewer->gesture.edits) {
            tools_cancel(viewer);
        }
    }
    if (action == ACTION_PAUSE && is_editing_start(viewer)) {
        camera_begin_run(viewer);
    }
    HANDLERS[action](viewer, action);
}
