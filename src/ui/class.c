/* A class: a host's viewer and the viewers that follow it. A follower shows the host's run, and
 * whatever the host shows of it. It has no controller, and so no way to change the run, except
 * while the host has handed it a player's buttons. */
#include "state.h"

/* Trails and plots. Collecting them takes time for each body in each frame, so all viewers that
 * show the same ones share them. */

static TracksWanted tracks_wanted(const View *view) {
    const uint32_t shown = view->shown & (1U << INSTRUMENT_TRAILS | 1U << INSTRUMENT_PLOT);
    return (TracksWanted){shown, view_shows(view, INSTRUMENT_PLOT) ? view->plot : (Probe){0}};
}

static bool same_probe(Probe a, Probe b) {
    return a.quantity == b.quantity && a.summary == b.summary && a.formula == b.formula &&
           a.name == b.name && body_name_equal(a.body.name, b.body.name);
}

static bool wants(const View *view, TracksWanted tracks) {
    const TracksWanted wanted = tracks_wanted(view);
    return wanted.shown == tracks.shown && same_probe(wanted.plot, tracks.plot);
}

/* New tracks start as a copy of the host's, so that a latecomer sees the trails so far. */
Tracks *class_tracks_for(Viewer *follower) {
    Viewer *const host = follower->host;
    if (wants(&follower->view, tracks_wanted(&host->view))) {
        return host->view.tracks;
    }
    for (size_t i = 0; i < host->shared_tracks.count; i++) {
        if (wants(&follower->view, host->shared_tracks.items[i].wanted)) {
            return host->shared_tracks.items[i].lanes;
        }
    }
    const SharedTracks added = {
        tracks_wanted(&follower->view),
        memory_duplicate(host->view.tracks, (size_t)host->sim->lane_count, sizeof(Tracks))};
    for (int i = 0; i < host->sim->lane_count; i++) {
        if (!same_probe(added.wanted.plot, host->view.plot)) {
            tracks_replot(&added.lanes[i], added.wanted.plot);
        }
    }
    ARRAY_PUSH(host->shared_tracks, added);
    return added.lanes;
}

static bool is_wanted(const Viewer *host, TracksWanted tracks) {
    bool found = false;
    for (size_t i = 0; i < host->followers.count && !found; i++) {
        found = wants(&host->followers.items[i]->view, tracks);
    }
    return found;
}

void class_drop_tracks(Viewer *host, bool even_if_wanted) {
    for (size_t i = 0; i < host->shared_tracks.count; i++) {
        SharedTracks *const tracks = &host->shared_tracks.items[i];
        if (even_if_wanted || !is_wanted(host, tracks->wanted)) {
            free(tracks->lanes);
            tracks->lanes = NULL;
        }
    }
    ARRAY_KEEP_IF(host->shared_tracks, i, host->shared_tracks.items[i].lanes != NULL);
}

/* Showing what the host shows. Each of the host's changes is copied once, so a follower can then
 * choose otherwise. */

Presentation class_presentation(const Viewer *viewer) {
    const View *const view = &viewer->view;
    return (Presentation){view->shown,  viewer->spare_shown, view->plot,
                          view->layout, view->code,          view->code_page,
                          view->focus,  view->notes,         .step = viewer->sim->lesson.step};
}

void class_follow_host(Viewer *follower) {
    const View *const hosts = &follower->host->view;
    const Presentation before = follower->followed;
    const Presentation now = follower->followed = class_presentation(follower->host);
    View *const view = &follower->view;
    /* Instruments that come or go only with the size of the host's screen are left out. */
    const uint32_t switched = (now.shown ^ before.shown) & ~(now.spare_shown ^ before.spare_shown);
    view->shown = (view->shown & ~switched) | (now.shown & switched);
    view->plot = same_probe(now.plot, before.plot) ? view->plot : now.plot;
    if (!same_probe(view->plot, now.plot)) {
        instruments_plot_selection(follower);
    }
    view->layout = now.layout == before.layout ? view->layout : now.layout;
    view->code = now.code == before.code ? view->code : now.code;
    view->code_page = now.code_page == before.code_page ? view->code_page : now.code_page;
    view->focus = now.focus == before.focus ? view->focus : now.focus;
    if (now.step != before.step) {
        control_show_step(follower);
    }
    view->notes = now.notes == before.notes ? view->notes : now.notes;
    if (!view->has_own_camera) {
        view->has_camera = hosts->has_camera;
        view->camera = hosts->camera;
    }
    const int peer =
        follower->controller ? sim_peer_of(follower->sim, class_player_of(follower)) : EVERY_LANE;
    view->focus = peer != EVERY_LANE ? peer : view->shows_focus_alone ? now.focus : view->focus;
    view->shows_focus_alone = peer != EVERY_LANE;
}

/* Handing out the buttons. */

int class_player_of(const Viewer *follower) {
    return follower->controller ? controller_player(follower->controller) : NO_PLAYER;
}

Viewer *class_follower_playing(const Viewer *host, int player) {
    for (size_t i = 0; i < host->followers.count; i++) {
        if (class_player_of(host->followers.items[i]) == player) {
            return host->followers.items[i];
        }
    }
    return NULL;
}

/* In a match, a player without a peer is only a part of the scene's script. */
bool class_has_player(const Sim *sim, int player) {
    return (sim_buttons_in_use(sim) & buttons_of_player(player)) != 0 &&
           (!sim_has_network(sim) || sim_peer_of(sim, player) != EVERY_LANE);
}

void class_take_buttons_back(Viewer *follower) {
    if (follower->controller) {
        keyboard_release_all(follower);
        controller_take_back(follower->host->controller, follower->controller);
        follower->controller = NULL;
        viewer_say(follower, "The host has taken the buttons back.");
    }
}

void class_hand_buttons(Viewer *follower, int player) {
    Viewer *const host = follower->host;
    class_take_buttons_back(follower);
    if (class_follower_playing(host, player)) {
        class_take_buttons_back(class_follower_playing(host, player));
    }
    keyboard_release_all(host);
    follower->controller = controller_lend(host->controller, player);
    viewer_say(follower, "You are player %d.", player + 1);
}

/* The words in the title bar. */

static void add_players(const Viewer *host, Text *out) {
    for (int player = 0; player < MAX_PLAYERS; player++) {
        const Viewer *const follower = class_follower_playing(host, player);
        if (follower) {
            text_format(out, " %s plays %d,", text_string(&follower->voter->name), player + 1);
        }
    }
}

void class_add_badge(const Viewer *viewer, Text *out) {
    const Poll *const poll = viewer_poll(viewer);
    const size_t present = viewer->followers.count;
    if (viewer->host && viewer->controller) {
        const int player = class_player_of(viewer);
        text_format(out, " you are player %d: arrows%s ", player + 1,
                    sim_buttons_in_use(viewer->sim) & button_of(player, ACTION_FIRE) ? ", j" : "");
    } else if (viewer->host) {
        text_format(out, " you: %s ", text_string(&viewer->voter->name));
    } else if (viewer->voter) {
        return;
    } else if (poll_is_open(poll, viewer->sim) && poll->may_vote > 0) {
        text_format(out, " %d of %d voted ", poll->voted, poll->may_vote);
    } else {
        add_players(viewer, out);
        text_format(out, " %zu viewer%s ", present, present == 1 ? "" : "s");
    }
}
