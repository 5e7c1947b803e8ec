/* Moving about in a menu, and the menus of wrong loops and of a host's viewers. */
#include "state.h"
#include "ticklab/scene/engine.h"
#include "ticklab/sim/lesson.h"

/* The menu of wrong loops, faults, machines and engines. Each line flips one setting. */

typedef struct {
    const char *name, *summary;
    SettingId setting;
    Settings on; /* only `setting` counts */
} Switch;

static const Switch SWITCHES[] = {
    {"per-frame", "one tick per frame: a faster machine plays faster", SETTING_STEP,
     .on.loop.step = STEP_PER_FRAME},
    {"variable", "one tick as long as the frame: results vary", SETTING_STEP,
     .on.loop.step = STEP_VARIABLE},
    {"semi-fixed", "fixed ticks, then a short one for the remainder", SETTING_STEP,
     .on.loop.step = STEP_SEMI_FIXED},
    {"no interp", "draws the last tick as it is: motion stutters", SETTING_INTERP,
     .on.loop.interp = INTERP_OFF},
    {"extrapolate", "draws a guess ahead of the last tick", SETTING_INTERP,
     .on.loop.interp = INTERP_EXTRAPOLATE},
    {"no limit", "runs every tick that is due: overload gets worse", SETTING_MAX_STEPS,
     .on.loop.max_steps = MAX_STEPS_OFF},
    {"fixed limit", "at most 5 ticks per frame, even in fast-forward", SETTING_MAX_STEPS,
     .on.loop.max_steps = 5},
    {"no ccd", "tests for overlap only: fast bodies cross walls", SETTING_CCD,
     .on.world.ccd = false},
    {"euler", "moves by the old velocity: springs gain energy", SETTING_INTEGRATOR,
     .on.world.integrator = INTEGRATOR_EULER},
    {"semi-implicit", "moves by the new velocity: inexact, but stable", SETTING_INTEGRATOR,
     .on.world.integrator = INTEGRATOR_SEMI_IMPLICIT},
    {"rk4", "fourth order, but slowly loses energy", SETTING_INTEGRATOR,
     .on.world.integrator = INTEGRATOR_RK4},
};

static const PatternItem SLOW_FRAME = {{.ns = 17 * MILLISECOND}, 1};
static const PatternItem FAST_FRAME = {{.ns = 7 * MILLISECOND}, 1};

static const Switch MACHINES[] = {
    {"17 ms frames", "a machine that is just too slow for 60 fps", SETTING_FRAMES,
     .on.loop.frames = {&SLOW_FRAME, 1}},
    {"7 ms frames", "a fast machine, at 143 fps", SETTING_FRAMES,
     .on.loop.frames = {&FAST_FRAME, 1}},
    {"jitter", "0.05 ms of noise on the clock", SETTING_JITTER,
     .on.loop.jitter.ns = 50 * MICROSECOND},
    {"display", "60 Hz: without vsync, the picture tears", SETTING_DISPLAY,
     .on.loop.display = {60, 1}},
    {"vsync", "a frame waits for the next refresh", SETTING_VSYNC, .on.loop.vsync = VSYNC_ON},
    {"vrr", "variable refresh rate: the display waits", SETTING_VSYNC, .on.loop.vsync = VSYNC_VRR},
    {"limit", "sleeps to keep to 60 fps", SETTING_LIMIT, .on.loop.limit = {60, 1}},
    {"max-delta", "clamps a frame's length to 50 ms", SETTING_MAX_DELTA,
     .on.loop.max_delta.ns = 50 * MILLISECOND},
    {"mean deltas", "uses the mean length of the last 10 frames", SETTING_DELTAS,
     .on.loop.deltas = DELTAS_MEAN},
    {"snap deltas", "rounds a frame's length to whole refreshes", SETTING_DELTAS,
     .on.loop.deltas = DELTAS_SNAP},
};

/* A line's entry_id is its index in all these lists, one after another. */
enum {
    FIRST_FAULT = COUNT_OF(SWITCHES),
    FIRST_MACHINE = FIRST_FAULT + FAULT_COUNT,
    FIRST_ENGINE = FIRST_MACHINE + COUNT_OF(MACHINES),
    SPLIT = FIRST_ENGINE + ENGINE_COUNT - 1
};

/* A fault's switch keeps the other faults that the lane has. */
static Switch switch_for(int entry_id, const Lane *lane) {
    if (entry_id >= FIRST_ENGINE) {
        const Engine engine = (Engine)(entry_id - FIRST_ENGINE + 1);
        const EngineInfo *const info = engine_info(engine);
        return (Switch){info->title, info->summary, SETTING_ENGINE, .on.loop.engine = engine};
    }
    if (entry_id >= FIRST_FAULT && entry_id < FIRST_MACHINE) {
        const Fault fault = (Fault)(entry_id - FIRST_FAULT);
        return (Switch){fault_name(fault), fault_summary(fault), SETTING_BUG,
                        .on.loop.faults = lane->loop.def.faults | 1U << fault};
    }
    return entry_id < FIRST_FAULT ? SWITCHES[entry_id] : MACHINES[entry_id - FIRST_MACHINE];
}

static bool holds_in(const Switch *entry, const Settings *settings) {
    return !(settings_differing(settings, &entry->on) & SETTING_BIT(entry->setting));
}

static bool is_on(int entry_id, const Lane *lane) {
    const Switch entry = switch_for(entry_id, lane);
    const Settings settings = lane_settings(lane);
    return holds_in(&entry, &settings);
}

/* Shows whether the switch is on in all of the focused lanes, in some, or in none. */
static const char *mark(int entry_id, const Viewer *viewer) {
    const Sim *const sim = viewer->sim;
    const bool in_first = is_on(entry_id, focused_lane(viewer));
    for (int i = 1; i < sim->lane_count && viewer->view.focus == EVERY_LANE; i++) {
        if (is_on(entry_id, &sim->lanes[i]) != in_first) {
            return "[~]";
        }
    }
    return in_first ? "[x]" : "[ ]";
}

static const char *engines_word(const Lane *lane, SettingId setting) {
    const EngineWords *const words = &engine_info(lane->loop.def.engine)->words;
    return setting == SETTING_MAX_STEPS   ? words->cap
           : setting == SETTING_MAX_DELTA ? words->clamp
           : setting == SETTING_INTERP    ? words->interp
                                          : NULL;
}

static void list_switch(Viewer *viewer, int entry_id) {
    const Switch entry = switch_for(entry_id, focused_lane(viewer));
    const char *const word = engines_word(focused_lane(viewer), entry.setting);
    Text detail = {0};
    text_format(&detail, "%s%s%s", word ? word : "", word ? ": " : "", entry.summary);
    const char *const kept = text_keep(&viewer->menu.texts, &detail);
    menu_add(&viewer->menu, (MenuItem){entry.name, kept, mark(entry_id, viewer), NULL}, entry_id);
}

static void list_switches(Viewer *viewer) {
    const Sim *const sim = viewer->sim;
    viewer->menu.menu.title =
        sim->lane_count == 1 ? "Wrong loops and faults"
        : viewer->view.focus == EVERY_LANE
            ? "Wrong loops and faults for all lanes; ~ is in some; Tab picks one"
            : lesson_lane_label(focused_lane(viewer));
    viewer->menu.menu.footer = "Up and Down choose, Enter switches, Esc closes";
    for (int entry_id = 0; entry_id < SPLIT; entry_id++) {
        if (entry_id == FIRST_MACHINE || entry_id == FIRST_ENGINE) {
            const char *const heading =
                entry_id == FIRST_ENGINE ? "Real engines" : "Real machines, and remedies";
            menu_add(&viewer->menu, (MenuItem){heading, NULL, "", NULL}, -1);
        }
        list_switch(viewer, entry_id);
    }
    if (sim->lane_count == 1) {
        menu_add(&viewer->menu,
                 (MenuItem){"side by side", "start again, with the right loop beside these", "-->",
                            NULL},
                 SPLIT);
    }
}

/* The setting goes back to the value of the lane's engine, or to the default if the engine has it
 * on. */
static Settings switched_off(const Switch *entry, int entry_id, const Lane *lane) {
    Settings settings = settings_default();
    if (entry->setting == SETTING_BUG) {
        settings.loop.faults = entry->on.loop.faults & ~(1U << (entry_id - FIRST_FAULT));
        return settings;
    }
    settings_apply(&settings,
                   &(SettingChanges){SETTING_BIT(SETTING_ENGINE), {.loop = lane->loop.def}});
    return holds_in(entry, &settings) ? settings_default() : settings;
}

/* It is set for each lane separately, since each has its own engine and its own other faults. */
static void set_switch(Viewer *viewer, const Lane *lane, int entry_id, bool on) {
    const Switch entry = switch_for(entry_id, lane);
    const SettingChanges changes = {SETTING_BIT(entry.setting),
                                    on ? entry.on : switched_off(&entry, entry_id, lane)};
    controller_command(viewer->controller, lane->index,
                       (Command){.kind = COMMAND_SET, .set = changes}, 0);
}

static void flip_switch(Viewer *viewer, int entry_id) {
    if (entry_id == SPLIT) {
        viewer->menu.kind = MENU_NONE;
        prompts_leave(viewer, ACTION_NONE, (Request){.kind = REQUEST_SPLIT});
        return;
    }
    const bool was_on = is_on(entry_id, focused_lane(viewer));
    for (int i = 0; i < viewer->sim->lane_count; i++) {
        if (is_target_lane(viewer->view.focus, &viewer->sim->lanes[i])) {
            set_switch(viewer, &viewer->sim->lanes[i], entry_id, !was_on);
        }
    }
}

/* The menu of viewers, in which a host hands out the players' buttons. */

static const char *describe_follower(Viewer *host, const Viewer *follower) {
    const Votes votes = poll_votes_for(&host->poll, follower->voter, host->sim);
    Text text = {0};
    if (class_player_of(follower) != NO_PLAYER) {
        text_format(&text, "player %d", class_player_of(follower) + 1);
    } else {
        text_add(&text, votes.choice > 0 ? "has voted" : "watches");
    }
    return text_keep(&host->menu.texts, &text);
}

/* The first player that the scene has and that no follower plays, or NO_PLAYER. */
static int free_player(const Viewer *host) {
    for (int player = 0; player < MAX_PLAYERS; player++) {
        if (class_has_player(host->sim, player) && !class_follower_playing(host, player)) {
            return player;
        }
    }
    return NO_PLAYER;
}

/* What Enter and the digits would do for the chosen viewer. */
static const char *describe_handing(Viewer *host, const Viewer *chosen) {
    unsigned players = 0;
    for (int player = 0; player < MAX_PLAYERS; player++) {
        players |= (unsigned)class_has_player(host->sim, player) << player;
    }
    Text text = {0};
    if (chosen->controller) {
        text_add(&text, "Enter takes the buttons back");
    } else if (free_player(host) != NO_PLAYER) {
        text_format(&text, "Enter makes this viewer player %d", free_player(host) + 1);
    } else {
        text_add(&text, players ? "No player is free" : "This scene has no buttons to hand out");
    }
    if (players) {
        text_add(&text, "; ");
        text_add_numbers(&text, players, ", ", " or ");
        text_add(&text, " picks a player");
    }
    text_add(&text, "; Esc closes");
    return text_keep(&host->menu.texts, &text);
}

static void list_viewers(Viewer *host) {
    Menu *const menu = &host->menu.menu;
    if (host->followers.count == 0) {
        return;
    }
    menu->title = "Viewers";
    menu->current = int_max(0, int_min(menu->current, (int)host->followers.count - 1));
    menu->footer = describe_handing(host, host->followers.items[menu->current]);
    for (size_t i = 0; i < host->followers.count; i++) {
        const Viewer *const follower = host->followers.items[i];
        const char *const state_text = describe_follower(host, follower);
        /* A copy, since the viewer may give another name before the menu is next refreshed. */
        const Text *const name = &follower->voter->name;
        menu_add(&host->menu,
                 (MenuItem){arena_string(&host->menu.texts, name->bytes, name->length), state_text,
                            follower->controller ? "[x]" : "[ ]", NULL},
                 (int)i);
    }
}

/* With NO_PLAYER, this takes the follower's buttons back, or else hands it the first free ones. */
static void hand_out(Viewer *host, int entry_id, int player) {
    Viewer *const follower = host->followers.items[entry_id];
    const int chosen = player == NO_PLAYER ? free_player(host) : player;
    if (follower->controller && (player == NO_PLAYER || player == class_player_of(follower))) {
        class_take_buttons_back(follower);
    } else if (chosen != NO_PLAYER && class_has_player(host->sim, chosen)) {
        class_hand_buttons(follower, chosen);
    }
}

/* Moving about in a menu. */

void menus_refresh(Viewer *viewer) {
    MenuState *const state = &viewer->menu;
    state->items.count = state->entry_ids.count = 0;
    arena_free(&state->texts);
    if (state->kind == MENU_SCENES) {
        scene_list_fill(viewer);
    } else if (state->kind == MENU_FAULTS) {
        list_switches(viewer);
    } else if (state->kind == MENU_VIEWERS) {
        list_viewers(viewer);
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
        flip_switch(viewer, entry_id);
    } else if (state->kind == MENU_VIEWERS) {
        hand_out(viewer, entry_id, NO_PLAYER);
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
        hand_out(viewer, menu->current, (int)(key - '1'));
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
