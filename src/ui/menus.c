/* Moving about in a menu, and the menu of scenes. */
#include "state.h"

enum { PAGE_STEP = 10 };

static void list_scenes(Ui *ui) {
    const Listing *const listings = ui->options.listings;
    ui->menu.menu.title = "Lessons and scenes";
    ui->menu.menu.footer = "Arrows choose, Enter opens, Esc closes. * is the short path";
    for (int i = 0; i < ui->options.listing_count; i++) {
        if (listing_starts_section(listings, (size_t)i)) {
            menus_add(ui, (MenuItem){listings[i].section, NULL, "", NULL}, -1);
        }
        /* In the gallery a title only repeats the name. */
        const char *const brief = listings[i].is_lesson ? listings[i].title : "";
        Text label = {0};
        text_format(&label, "%s%s", listings[i].name, listings[i].is_essential ? " *" : "");
        menus_add(ui,
                  (MenuItem){text_keep(&ui->menu.texts, &label), listings[i].about,
                             listings[i].number, brief},
                  i);
    }
}

void menus_refresh(Ui *ui) {
    MenuState *const state = &ui->menu;
    state->items.count = state->meanings.count = 0;
    arena_free(&state->texts);
    if (state->kind == MENU_SCENES) {
        list_scenes(ui);
    } else if (state->kind == MENU_FAULTS) {
        switches_list(ui);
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

/* Past either end, it comes round to the other. */
static void step_choice(Menu *menu, int direction) {
    const int before = menu->current;
    move_choice(menu, direction);
    if (menu->current == before) {
        move_choice(menu, -direction * menu->count);
    }
}

void menus_open(Ui *ui, MenuKind kind) {
    MenuState *const state = &ui->menu;
    state->kind = state->kind == kind ? MENU_NONE : kind;
    menus_refresh(ui);
    state->menu.current = -1;
    move_choice(&state->menu, 1);
    for (int i = 0; i < state->menu.count && kind == MENU_SCENES; i++) {
        state->menu.current = state->meanings.items[i] == ui->listing ? i : state->menu.current;
    }
}

static void choose(Ui *ui) {
    MenuState *const state = &ui->menu;
    const int meaning = state->meanings.items[state->menu.current];
    if (state->kind == MENU_FAULTS) {
        switches_flip(ui, meaning);
    } else {
        state->kind = MENU_NONE;
        prompts_leave(ui, ACTION_NONE, (Request){.kind = REQUEST_OPEN, .listing = meaning});
    }
}

static bool handle_key(Ui *ui, uint32_t key) {
    Menu *const menu = &ui->menu.menu;
    if (key == INPUT_KEY_UP || key == 'k') {
        step_choice(menu, -1);
    } else if (key == INPUT_KEY_DOWN || key == 'j') {
        step_choice(menu, 1);
    } else if (key == INPUT_KEY_LEFT || key == INPUT_KEY_RIGHT) {
        menu->current =
            view_menu_item_beside(menu, ui->cols, ui->rows, key == INPUT_KEY_LEFT ? -1 : 1);
    } else if (key == INPUT_KEY_PAGE_UP || key == INPUT_KEY_PAGE_DOWN) {
        move_choice(menu, key == INPUT_KEY_PAGE_UP ? -PAGE_STEP : PAGE_STEP);
    } else if (key == INPUT_KEY_HOME || key == INPUT_KEY_END) {
        move_choice(menu, key == INPUT_KEY_HOME ? -menu->count : menu->count);
    } else if (key == INPUT_KEY_ENTER || key == ' ') {
        choose(ui);
    } else {
        const Action action = action_for_key(key);
        if (action != ACTION_SCENES && action != ACTION_FAULTS && action != ACTION_FOCUS) {
            ui->menu.kind = MENU_NONE;
        }
        return key == INPUT_KEY_ESCAPE;
    }
    return true;
}

bool menus_handle(Ui *ui, const InputEvent *event) {
    Menu *const menu = &ui->menu.menu;
    if (event->kind == INPUT_KEY) {
        return handle_key(ui, event->key);
    }
    if (event->kind == INPUT_WHEEL_UP || event->kind == INPUT_WHEEL_DOWN) {
        move_choice(menu, event->kind == INPUT_WHEEL_UP ? -1 : 1);
    } else if (event->kind == INPUT_MOUSE_PRESS) {
        const int item = view_menu_item_at(menu, ui->cols, ui->rows, event->col, event->row);
        if (item < 0) {
            ui->menu.kind = MENU_NONE;
        } else if (menu->items[item].detail) {
            menu->current = item;
            choose(ui);
        }
    }
    return true;
}
