/* Leads each match from its start to its end, and keeps its peers together through rewinds.
 *
 * A match is "open" while its lanes are peers. To close it, all peers go to one tick that all have
 * verified. That is how it ends, stops at a desync, and gets ready for a rewind. */
#include "seat.h"
#include "ticklab/base/hash.h"

/* Opening. */

/* The seat that samples a player's input. The last peer also plays for those who have no lane. */
static const Seat *owner_of(const Seat *seat, int player) {
    const Seat *owner = seat;
    EACH_MEMBER(const Seat, member, seat) {
        if (net_of(member)->player == player + 1) {
            return member;
        }
        owner = member;
    }
    return owner;
}

/* With `takes_all`, the lane samples every player's input itself. */
static void assign_players(const Seat *seat, bool takes_all) {
    Players players = {.is_by_player = net_of(seat)->input_delay > 0 || sim_has_network(seat->sim)};
    for (int player = 0; player < MAX_PLAYERS; player++) {
        const Seat *const owner = owner_of(seat, player);
        players.remote |= (unsigned)(owner != seat && !takes_all) << player;
        players.delays[player] = net_of(owner)->input_delay;
    }
    lane_set_players(seat->lane, &players);
}

/* A link's seed depends on its two players, so that other lanes do not change it. */
static void connect_seats(Seat *a, Seat *b) {
    Seat *const ends[] = {a, b};
    Remote *remotes[2];
    for (int i = 0; i < 2; i++) {
        const uint64_t seed =
            hash_uint64(hash_uint64(a->lane->chosen.world.seed, (uint64_t)net_of(ends[i])->player),
                        (uint64_t)net_of(ends[!i])->player);
        remotes[i] = session_add_remote(&ends[i]->session, ends[!i]->lane->index,
                                        net_of(ends[!i])->input_delay, seed);
    }
    remotes[0]->in = &remotes[1]->out;
    remotes[1]->in = &remotes[0]->out;
}

/* All members must be at the same tick, which is their newest. */
static void open_match(const Seat *seat) {
    EACH_MEMBER(Seat, member, seat) {
        seat_start_session(member);
    }
    EACH_MEMBER(Seat, a, seat) {
        EACH_MEMBER(Seat, b, seat) {
            if (a < b) {
                connect_seats(a, b);
            }
        }
    }
    EACH_MEMBER(const Seat, member, seat) {
        seat_update_limit(member);
    }
}

static bool is_first_member(const Seat *seat) {
    return seat->members != 0 && __builtin_ctz(seat->members) == seat->lane->index;
}

/* The ticks up to a saved moment run without a network: each lane has every player's lines. */
void matches_start(Sim *sim) {
    Settings settings[MAX_LANES];
    for (int i = 0; i < sim->lane_count; i++) {
        settings[i] = sim->lanes[i].chosen;
    }
    for (int i = 0; i < sim->lane_count; i++) {
        Seat *const seat = &sim->seats[i];
        session_free(&seat->session);
        *seat = (Seat){sim, &sim->lanes[i], .stop_tick = NEVER, .last_prediction.confirmed = NEVER};
        seat->members = sim->lanes[i].phase == LANE_FINISHED ? 0
                        : net_of(seat)->sync_test > 0
                            ? 1U << i
                            : lanes_in_match(settings, sim->lane_count, i);
    }
    for (const Seat *seat = sim->seats; seat < sim->seats + sim->lane_count; seat++) {
        assign_players(seat, sim_is_resuming(sim));
    }
    for (const Seat *seat = sim->seats; seat < sim->seats + sim->lane_count; seat++) {
        if (is_first_member(seat) && !sim_is_resuming(sim)) {
            open_match(seat);
        }
    }
}

/* Closing. */

/* Every member must have confirmed that tick. */
static void close_at(const Seat *seat, int64_t tick) {
    EACH_MEMBER(const Seat, member, seat) {
        while (member->lane->peer.final_tick < tick) {
            seat_finalise_tick(member);
        }
        lane_stop_being_peer(member->lane, tick);
    }
}

/* Delivers what is in flight at once, so that all can verify the ticks that all have run. The first
 * round carries the last inputs, and the second the last hashes. */
static void settle_and_close(const Seat *seat) {
    for (int round = 0; round < 2; round++) {
        EACH_MEMBER(Seat, member, seat) {
            session_flush(&member->session);
        }
        EACH_MEMBER(Seat, member, seat) {
            seat_receive(member);
        }
    }
    EACH_MEMBER(Seat, member, seat) {
        seat_verify_ticks(member);
    }
    close_at(seat, int64_min(seat->lane->peer.final_tick, seat->stop_tick));
}

static void halt(const Seat *seat) {
    EACH_MEMBER(const Seat, member, seat) {
        Lane *const lane = member->lane;
        lane->phase = LANE_HALTED;
        if (lane->stage != STAGE_TICKING) {
            events_note_halt(seat->sim, lane);
        }
    }
}

static int64_t latest_tick(const Seat *seat) {
    int64_t latest = 0;
    EACH_MEMBER(const Seat, member, seat) {
        latest = int64_max(latest, member->lane->state.tick);
    }
    return latest;
}

/* Takes every member to that tick, or to its newest if that is earlier. */
static void seek_all(const Seat *seat, int64_t tick) {
    EACH_MEMBER(const Seat, member, seat) {
        lane_seek_tick(member->lane, int64_min(tick, member->lane->journal.end_tick));
    }
}

static void end_frames(const Seat *seat) {
    EACH_MEMBER(const Seat, member, seat) {
        measure_end_frame(seat->sim, member->lane);
    }
}

static bool is_at_stop(const Seat *seat) {
    bool is_there = false;
    EACH_MEMBER(const Seat, member, seat) {
        const Lane *const lane = member->lane;
        is_there |= int64_min(lane->state.tick, lane->peer.final_tick) >= seat->stop_tick;
    }
    return is_there;
}

/* Whether nothing has happened since the match was opened, other than rewinds. */
static bool is_settled(const Seat *seat) {
    bool settled = true;
    EACH_MEMBER(const Seat, member, seat) {
        const Lane *const lane = member->lane;
        settled = settled && lane_ticks_behind(lane) > 0 && !lane->peer.has_sampled &&
                  lane->journal.end_tick == seat->lane->peer.final_tick;
    }
    return settled;
}

/* The screen of a run that has ended shows the last frame as it was drawn, guesses and all. */
static void keep_last_picture(Seat *seat) {
    seat->last_prediction = seat_prediction(seat);
    if (telemetry_of(seat)) {
        scanout_hold_picture(&telemetry_of(seat)->scanout, seat->lane);
    }
}

void match_close(Sim *sim, const Lane *lane) {
    const Seat *const seat = &sim->seats[lane->index];
    if (!lane->peer.is_active) {
        return;
    }
    end_frames(seat);
    const int64_t shown = latest_tick(seat);
    EACH_MEMBER(Seat, member, seat) {
        keep_last_picture(member);
    }
    seek_all(seat, NEVER);
    settle_and_close(seat);
    seek_all(seat, shown);
    EACH_MEMBER(const Seat, member, seat) {
        measure_keep_results(sim, member->lane);
    }
}

/* A match that has stopped is opened again, so that a rewind can revive it. */
void matches_settle(Sim *sim) {
    for (const Seat *seat = sim->seats; seat < sim->seats + sim->lane_count; seat++) {
        if (!is_first_member(seat) || seat->lane->phase == LANE_FINISHED || sim_is_resuming(sim)) {
            continue;
        }
        end_frames(seat);
        const int64_t shown = latest_tick(seat);
        if (!is_settled(seat)) {
            seek_all(seat, NEVER);
            if (seat->lane->peer.is_active) {
                settle_and_close(seat);
            }
            open_match(seat);
        }
        seek_all(seat, shown);
    }
}

/* Following the lanes through their frames, rewinds and branches. */

/* Discards all that came after the tick in every member, and starts the sessions anew from it. */
static void start_again_at(const Seat *seat, int64_t tick) {
    bool is_kept = true;
    EACH_MEMBER(Seat, member, seat) {
        Lane *const lane = member->lane;
        if (lane->state.tick != tick) {
            measure_end_frame(seat->sim, lane);
            is_kept = lane_seek_tick(lane, tick) && is_kept;
            measure_jump(seat->sim, lane);
        }
        assign_players(member, false);
        lane_stop_being_peer(lane, lane->state.tick);
        member->stop_tick = member->stop_tick > tick ? NEVER : member->stop_tick;
        lane->peer.desync_tick = lane->peer.desync_tick > tick ? NEVER : lane->peer.desync_tick;
    }
    if (is_kept) {
        open_match(seat);
    } else {
        sim_note_event(
            seat->sim, EVERY_LANE, EVENT_FAILURE,
            "a peer no longer keeps that tick, so the match cannot go on; r restarts it");
        halt(seat);
    }
}

/* New input in one rewound peer discards the later ticks of all. */
static void follow_branches(const Seat *seat) {
    int64_t tick = NEVER;
    EACH_MEMBER(const Seat, member, seat) {
        if (member->lane->branches != member->branches) {
            tick = int64_min(tick, member->lane->last_branch.tick);
        }
    }
    if (tick != NEVER) {
        start_again_at(seat, tick);
    }
}

/* Each lane's history begins at another tick, so a long rewind may have stopped them apart. */
void matches_follow_jump(Sim *sim) {
    for (const Seat *seat = sim->seats; seat < sim->seats + sim->lane_count; seat++) {
        if (is_first_member(seat) && seat->lane->peer.is_active) {
            follow_branches(seat);
            seek_all(seat, latest_tick(seat));
        }
    }
}

static void open_after_saved_moment(const Seat *seat) {
    int64_t tick = NEVER;
    EACH_MEMBER(const Seat, member, seat) {
        if (member->lane->phase != LANE_RUNNING || lane_is_resuming(member->lane)) {
            return;
        }
        tick = int64_min(tick, member->lane->state.tick);
    }
    start_again_at(seat, tick);
}

static void stop_or_go_on(Seat *seat) {
    seat_verify_ticks(seat);
    if (is_at_stop(seat)) {
        seek_all(seat, NEVER);
        close_at(seat, seat->stop_tick);
        halt(seat);
        return;
    }
    const bool is_enough = measure_is_complete(seat->sim, seat->lane);
    seat->enough_tick = is_enough ? int64_min(seat->enough_tick, seat->lane->state.tick) : NEVER;
    seat_update_limit(seat);
}

void match_begin_frame(Sim *sim, const Lane *lane) {
    Seat *const seat = &sim->seats[lane->index];
    if (lane->peer.is_active) {
        follow_branches(seat);
    }
    if (lane->peer.is_active) {
        seat_receive(seat);
        stop_or_go_on(seat);
    }
}

void match_follow(Sim *sim, const Lane *lane, LaneNews news) {
    Seat *const seat = &sim->seats[lane->index];
    if (lane->peer.is_active) {
        follow_branches(seat);
    } else if (seat->members != 0) {
        open_after_saved_moment(seat);
    }
    if (!lane->peer.is_active || (news != LANE_TICKED && news != LANE_DREW)) {
        return;
    }
    seat_take_from_lane(seat);
    if (news == LANE_DREW && !seat_end_frame(seat)) {
        match_close(sim, lane);
        halt(seat);
    } else {
        stop_or_go_on(seat);
    }
}
