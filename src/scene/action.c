/* Looks actions up in their table, and names their keys. */
#include "ticklab/scene/action.h"

#include "ticklab/base/input.h"
#include "ticklab/base/memory.h"

#define LANES ACTION_FOR_LANES
#define CUTS ACTION_CUTS_WAIT
#define SHOWS ACTION_SHOWS_SELECTION
#define FILES ACTION_TOUCHES_FILE

static const ActionInfo ACTIONS[ACTION_COUNT] = {
#define ACTION(id, name, key, second_key, group, flags, handler, help) \
    {name, {key, second_key}, ACTION_GROUP_##group, flags, help},
#include "ticklab/scene/action_table.h"
};

const ActionInfo *action_info(Action action) {
    return &ACTIONS[action];
}

bool action_is_jump(Action action) {
    return action >= ACTION_BACK && action <= ACTION_RESTART;
}

bool action_is_arrow(Action action) {
    return action >= ACTION_LEFT && action <= ACTION_DOWN;
}

bool action_is_button(Action action) {
    return action >= ACTION_LEFT && action <= ACTION_FIRE;
}

bool action_is_second_button(Action action) {
    return action >= ACTION_LEFT_2 && action <= ACTION_FIRE_2;
}

Action first_button_of(Action action) {
    return action_is_second_button(action) ? action - ACTION_LEFT_2 + ACTION_LEFT : action;
}

bool action_is_vote(Action action) {
    return action >= ACTION_VOTE_1 && action <= ACTION_VOTE_4;
}

bool action_is_for_followers(Action action) {
    const ActionGroup group = ACTIONS[action].group;
    return group == ACTION_GROUP_INSTRUMENTS || group == ACTION_GROUP_VIEW ||
           action_is_vote(action) || action == ACTION_NAME || action == ACTION_HELP ||
           action == ACTION_QUIT;
}

const char *action_group_title(ActionGroup group) {
    static const char *const titles[ACTION_GROUP_COUNT] = {
        [ACTION_GROUP_LOOP] = "The loop",           [ACTION_GROUP_TIME] = "Step and rewind",
        [ACTION_GROUP_PROGRAM] = "Scenes",          [ACTION_GROUP_INSTRUMENTS] = "Instruments",
        [ACTION_GROUP_VIEW] = "Lanes and view",     [ACTION_GROUP_PLAY] = "Play",
        [ACTION_GROUP_MATCH] = "Two players",       [ACTION_GROUP_BUILD] = "Build",
        [ACTION_GROUP_CLASS] = "Votes and classes",
    };
    return titles[group];
}

static Action find_action(uint32_t key, bool is_second_button) {
    for (Action action = 0; action < ACTION_COUNT && key != 0; action++) {
        if ((ACTIONS[action].keys[0] == key || ACTIONS[action].keys[1] == key) &&
            action_is_second_button(action) == is_second_button) {
            return action;
        }
    }
    return ACTION_NONE;
}

Action action_for_key(uint32_t key) {
    return find_action(key, false);
}

Action second_button_for_key(uint32_t key) {
    return find_action(key, true);
}

KeyName key_name(uint32_t key) {
    static const struct {
        uint32_t key;
        KeyName name;
    } names[] = {
        {' ', {"space"}},
        {INPUT_KEY_TAB, {"Tab"}},
        {INPUT_KEY_ENTER, {"Enter"}},
        {INPUT_KEY_ESCAPE, {"Esc"}},
        {INPUT_KEY_LEFT, {"Left"}},
        {INPUT_KEY_RIGHT, {"Right"}},
        {INPUT_KEY_UP, {"Up"}},
        {INPUT_KEY_DOWN, {"Down"}},
        {INPUT_KEY_SHIFT_LEFT, {"Shift-Left"}},
        {INPUT_KEY_SHIFT_RIGHT, {"Shift-Right"}},
        {INPUT_KEY_SHIFT_UP, {"Shift-Up"}},
        {INPUT_KEY_SHIFT_DOWN, {"Shift-Down"}},
        {INPUT_KEY_HOME, {"Home"}},
        {INPUT_KEY_PAGE_UP, {"PgUp"}},
        {INPUT_KEY_PAGE_DOWN, {"PgDn"}},
        {INPUT_KEY_DELETE, {"Del"}},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].key == key) {
            return names[i].name;
        }
    }
    return (KeyName){{(char)key}};
}
