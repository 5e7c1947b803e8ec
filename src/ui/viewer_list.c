/* The menu of viewers, in which a host hands out the players' buttons. */
#include "state.h"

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

void viewer_list_fill(Viewer *host) {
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

void viewer_list_hand_out(Viewer *host, int entry_id, int player) {
    Viewer *const follower = host->followers.items[entry_id];
    const int chosen = player == NO_PLAYER ? free_player(host) : player;
    if (follower->controller && (player == NO_PLAYER || player == class_player_of(follower))) {
        class_take_buttons_back(follower);
    } else if (chosen != NO_PLAYER && class_has_player(host->sim, chosen)) {
        class_hand_buttons(follower, chosen);
    }
}
