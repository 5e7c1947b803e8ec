/* Opens a menu, and moves about in it with keys and the mouse. The menus' contents are in
 * scene_list.c, switch_list.c and viewer_list.c. */
#include "state.h"

void menus_refresh(Viewer *viewer) {
    MenuState *const state = &viewer->menu;
    state->items.count = state->entry_ids.count = 0;
    arena_free(&state->texts);
    if (state->kind == MENU_SCENES) {
        scene_list_fill(viewer);
    } else if (state->kind == MENU_FAULTS) {
        switch_list_fill(viewer);
    } else if (state->kind == MENU_VIEWERS) {
        viewer_list_fill(viewer);
    }
    state->menu.leaves_picture = state->kind == MENU_FAULTS;
    state->menu.items = state->items.items;
    state->menu.count = (int)state->items.count;
    if (state->menu.count == 0) {
        state->kind = MENU_NONE;
    }
}

static void move_choice(Menu *menu, int steps) {
    const int direction = steps > 0 ? 1 : -1;
    for (int i = menu->current + direction; i >= 0 && i < menu->count && steps != 0;
         i += direction) {
        if (menu->items[i].detail) {
            menu->current = i;
            steps -= direction;
        }
    }
}

/* It wraps around at either end. */
static void step_choice(Menu *menu, int direction) {
    const int before = menu->current;
    move_choice(menu, direction);
    if (menu->current == before) {
        move_choice(menu, -direction * menu->count);
    }
}

void menus_choose_likeliest(Viewer *viewer) {
    MenuState *const state = &viewer->menu;
    menus_refresh(viewer);
    state->menu.current = 0;
    if (state->menu.count > 0 && !state->menu.items[0].detail) {
        move_choice(&state->menu, 1);
    }
    for (int i = state->menu.count - 1; i >= 0; i--) {
        const bool is_likely =
            state->kind == MENU_SCENES
                ? scene_list_is_likely(viewer, state->entry_ids.items[i])
                : state->kind == MENU_VIEWERS && viewer->followers.items[i]->controller;
        state->menu.current = is_likely ? i : state->menu.current;
    }
}

void menus_open(Viewer *viewer, MenuKind kind) {
    MenuState *const state = &viewer->menu;
    state->kind = state->kind == kind ? MENU_NONE : kind;
    text_clear(&state->filter);
    menus_choose_likeliest(viewer);
    if (state->kind == MENU_SCENES && viewer->options.lists_folder) {
        viewer->request = (Request){.kind = REQUEST_LIST_FOLDER};
    }
}

static void choose(Viewer *viewer) {
    MenuState *const state = &viewer->menu;
    const int entry_id = state->entry_ids.items[state->menu.current];
    if (entry_id < 0) {
        return;
    }
    if (state->kind == MENU_FAULTS) {
        switch_list_flip(viewer, entry_id);
    } else if (state->kind == MENU_VIEWERS) {
        viewer_list_hand_out(viewer, entry_id, NO_PLAYER);
    } else {
        state->kind = MENU_NONE;
        prompts_leave(viewer, ACTION_NONE, (Request){.kind = REQUEST_OPEN, .listing = entry_id});
    }
}

static bool handle_key(Viewer *viewer, uint32_t key) {
    Menu *const menu = &viewer->menu.menu;
    if (key == INPUT_KEY_UP || key == 'k') {
        step_choice(menu, -1);
    } else if (key == INPUT_KEY_DOWN || key == 'j') {
        step_choice(menu, 1);
    } else if (key == INPUT_KEY_LEFT || key == INPUT_KEY_PAGE_UP) {
        menu->current = view_menu_item_beside(menu, viewer->cols, viewer->rows, -1);
    } else if (key == INPUT_KEY_RIGHT || key == INPUT_KEY_PAGE_DOWN) {
        menu->current = view_menu_item_beside(menu, viewer->cols, viewer->rows, 1);
    } else if (key == INPUT_KEY_HOME || key == INPUT_KEY_END) {
        move_choice(menu, key == INPUT_KEY_HOME ? -menu->count : menu->count);
    } else if (key == INPUT_KEY_ENTER || key == ' ') {
        choose(viewer);
    } else if (viewer->menu.kind == MENU_VIEWERS && key >= '1' && key < '1' + MAX_PLAYERS) {
        viewer_list_hand_out(viewer, menu->current, (int)(key - '1'));
    } else {
        const Action action = action_for_key(key);
        if (action != ACTION_SCENES && action != ACTION_FAULTS && action != ACTION_VIEWERS &&
            action != ACTION_FOCUS) {
            viewer->menu.kind = MENU_NONE;
        }
        return key == INPUT_KEY_ESCAPE;
    }
    return true;
}

bool menus_handle(Viewer *viewer, const InputEvent *event) {
    Menu *const menu = &viewer->menu.menu;
    if (event->kind == INPUT_KEY && viewer->menu.kind == MENU_SCENES &&
        scene_list_type(viewer, event->key)) {
        menus_choose_likeliest(viewer);
        return true;
    }
    if (event->kind == INPUT_KEY) {
        return handle_key(viewer, event->key);
    }
    if (event->kind == INPUT_WHEEL_UP || event->kind == INPUT_WHEEL_DOWN) {
        move_choice(menu, event->kind == INPUT_WHEEL_UP ? -1 : 1);
    } else if (event->kind == INPUT_MOUSE_PRESS) {
        const int item =
            view_menu_item_at(menu, viewer->cols, viewer->rows, event->col, event->row);
        if (item < 0) {
            viewer->menu.kind = MENU_NONE;
        } else if (menu->items[item].detail) {
            menu->current = item;
            choose(viewer);
        }
    }
    return true;
}
