/* Joins lanes to their sessions, and leads each match from its start to its end.
 *
 * A match is "open" while its lanes are peers. It is closed at one tick that all have verified,
 * which is how it ends, stops at a desync, and gets ready for a rewind. */
#include "internal.h"
#include "ticklab/base/hash.h"

/* A match that has an end gives up if no peer has run a tick for this long. */
#define LONGEST_WAIT (600 * SECOND)

/* Goes through the seats of one match. */
#define EACH_MEMBER(Type, member, seat)                                              \
    for (Type *member = (seat)->sim->seats; /* NOLINT(bugprone-macro-parentheses) */ \
         (member) < (seat)->sim->seats + (seat)->sim->lane_count; (member)++)        \
        if (seat_has_member(seat, (member)->lane->index))

static const NetDef *net_of(const Seat *seat) {
    return &seat->lane->loop.def.net;
}

static Telemetry *telemetry_of(const Seat *seat) {
    return seat->sim->monitors[seat->lane->index].telemetry;
}

/* The lane, as the game of a session. */

static void save_lane(void *context) {
    lane_save(((Seat *)context)->lane);
}

static void load_lane(void *context, int64_t tick) {
    const Seat *const seat = context;
    if (telemetry_of(seat) && seat_has_peers(seat)) {
        telemetry_before_rollback(telemetry_of(seat), seat->lane);
    }
    lane_load(seat->lane, tick);
}

static void advance_lane(void *context) {
    lane_repeat_tick(((Seat *)context)->lane);
}

static uint64_t hash_lane(void *context) {
    return world_checksum(((Seat *)context)->lane->state.world).sum;
}

static void add_to_lane(void *context, const Input *input) {
    journal_add_input(&((Seat *)context)->lane->journal, input);
}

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

static void update_limit(const Seat *seat) {
    const int64_t for_input = session_tick_limit(&seat->session);
    const int64_t for_end = seat->enough_tick == NEVER ? NEVER : match_needed_tick(seat);
    seat->lane->peer.tick_limit = int64_min(int64_min(for_input, for_end), seat->stop_tick);
    seat->lane->peer.is_resting = for_end <= for_input;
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
        Lane *const lane = member->lane;
        const NetGame game = {member, save_lane, load_lane, advance_lane, hash_lane, add_to_lane};
        lane_become_peer(lane);
        session_start(&member->session, &game, net_of(member), lane->state.tick);
        member->branches = lane->branches;
        member->enough_tick = NEVER;
        member->last_prediction = (Prediction){NEVER, 0};
        member->last_tick_time = seat->sim->now;
    }
    EACH_MEMBER(Seat, a, seat) {
        EACH_MEMBER(Seat, b, seat) {
            if (a < b) {
                connect_seats(a, b);
            }
        }
    }
    EACH_MEMBER(const Seat, member, seat) {
        update_limit(member);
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

/* Verifying ticks. */

static void finalise_tick(const Seat *seat) {
    lane_finalise_tick(seat->lane);
    measure_tick(seat->sim, seat->lane);
}

/* A scene that expects a desync wants to show what follows from it. */
static bool scene_awaits_desync(const Seat *seat) {
    const Scene *const scene = seat->sim->scene;
    bool awaits = false;
    for (size_t i = 0; i < scene->checks.count && !awaits; i++) {
        const Check *const check = &scene->checks.items[i];
        awaits = check_asks_for_desync(check) &&
                 (check->lane == EVERY_LANE ||
                  (check->lane != LANE_GONE && seat_has_member(seat, check->lane)));
    }
    return awaits;
}

static void stop_at(const Seat *seat, int64_t tick) {
    EACH_MEMBER(Seat, member, seat) {
        member->stop_tick = int64_min(member->stop_tick, tick);
    }
}

static void note_desync(const Seat *seat, const Divergence *desync) {
    EACH_MEMBER(const Seat, member, seat) {
        member->lane->peer.desync_tick = desync->tick;
        seat->sim->monitors[member->lane->index].divergence = *desync;
    }
    events_note_divergence(seat->sim, seat->lane);
    if (!scene_awaits_desync(seat)) {
        stop_at(seat, desync->tick);
    }
}

static uint64_t hash_at(const Seat *seat, int64_t tick) {
    return world_checksum(lane_checkpoint(seat->lane, tick)->world).sum;
}

static int find_odd_lane(const Seat *seat, int64_t tick) {
    int odd_lane = -1;
    int loners = 0;
    EACH_MEMBER(const Seat, member, seat) {
        int same = 0;
        EACH_MEMBER(const Seat, other, seat) {
            same += hash_at(member, tick) == hash_at(other, tick);
        }
        odd_lane = same == 1 ? member->lane->index : odd_lane;
        loners += same == 1;
    }
    return loners == 1 ? odd_lane : -1;
}

/* The hashes have shown that two peers differ. All have confirmed the tick and none has verified
 * it, so all still have its checkpoint, and the sim can look into them. */
static void note_other_hash(const Seat *seat, int other, int64_t tick) {
    const int lanes[] = {int_min(seat->lane->index, other), int_max(seat->lane->index, other)};
    const Sim *const sim = seat->sim;
    const Settings settings[] = {lane_settings(&sim->lanes[lanes[0]]),
                                 lane_settings(&sim->lanes[lanes[1]])};
    const SettingSet of_game = REWOUND_SETTINGS | (LANE_SETTINGS & WORLD_SETTINGS);
    note_desync(seat, &(Divergence){
                          DIVERGENCE_OF_PEERS,
                          tick,
                          {lanes[0], lanes[1]},
                          difference_of_worlds(sim->scene,
                                               lane_checkpoint(&sim->lanes[lanes[0]], tick)->world,
                                               lane_checkpoint(&sim->lanes[lanes[1]], tick)->world),
                          .values_tick = tick,
                          .is_certain = true,
                          .odd_lane = find_odd_lane(seat, tick),
                          .settings = settings_differing(&settings[0], &settings[1]) & of_game});
}

static void note_failed_test(void *context) {
    const Seat *const seat = context;
    const LaneState *const state = &seat->lane->state;
    const World *const first_run = lane_checkpoint(seat->lane, state->tick)->world;
    if (seat->lane->peer.desync_tick == NEVER) {
        note_desync(seat, &(Divergence){DIVERGENCE_IN_SYNC_TEST, state->tick,
                                        .difference = difference_of_worlds(seat->sim->scene,
                                                                           first_run, state->world),
                                        .values_tick = state->tick, .is_certain = true});
    }
}

static void verify_ticks(Seat *seat) {
    const Lane *const lane = seat->lane;
    for (int other = -1;
         lane->peer.final_tick < seat->stop_tick && session_verify_next(&seat->session, &other);) {
        const int64_t tick = seat->session.verified;
        if (other >= 0 && lane->peer.desync_tick == NEVER) {
            note_other_hash(seat, other, tick);
        }
        if (world_status(lane_checkpoint(lane, tick)->world).condition != WORLD_SOUND) {
            stop_at(seat, tick);
        }
        finalise_tick(seat);
    }
}

static void count_rollback(const Seat *seat, int64_t depth) {
    LaneTotals *const totals = &seat->lane->totals;
    totals->rollbacks += depth > 0;
    totals->deepest_rollback = int64_max(totals->deepest_rollback, depth);
}

static void receive(Seat *seat) {
    const int64_t depth = session_receive(&seat->session, seat->sim->now);
    count_rollback(seat, depth);
    if (depth > 0 && telemetry_of(seat)) {
        telemetry_after_rollback(telemetry_of(seat), seat->lane);
    }
}

/* Closing. */

/* Every member must have confirmed that tick. */
static void close_at(const Seat *seat, int64_t tick) {
    EACH_MEMBER(const Seat, member, seat) {
        while (member->lane->peer.final_tick < tick) {
            finalise_tick(member);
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
            receive(member);
        }
    }
    EACH_MEMBER(Seat, member, seat) {
        verify_ticks(member);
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

/* Following the lanes. */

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

/* If the test stops the lane, no tick will be run again, so all are confirmed. */
static void run_sync_test(Seat *seat) {
    count_rollback(seat, session_test(&seat->session, note_failed_test));
    if (seat->stop_tick != NEVER) {
        session_flush(&seat->session);
    }
}

/* Gives the session the ticks and the input that the lane has added. */
static void take_from_lane(Seat *seat) {
    const Lane *const lane = seat->lane;
    Session *const session = &seat->session;
    for (; session->sampled < lane->journal.end_tick + lane->peer.has_sampled; session->sampled++) {
        const InputRange inputs = journal_inputs_at(&lane->journal, session->sampled);
        for (const Input *input = inputs.items; input && input < inputs.items + inputs.count;
             input++) {
            if (is_players_input(lane, input) && lane_has_player(lane, input->player)) {
                session_add_input(session, input);
            }
        }
    }
    if (session->tick < lane->journal.end_tick) {
        session_add_tick(session);
        seat->last_tick_time = seat->sim->now;
        if (session->sync_test > 0) {
            run_sync_test(seat);
        }
    }
}

/* Whether the seat waits for input that cannot come, in a run that has to end by itself. */
static bool waits_in_vain(const Seat *seat) {
    const Sim *const sim = seat->sim;
    RealTime patience = sim->options.request.stop_time == NO_LIMIT ? LONGEST_WAIT : END_OF_TIME;
    RealTime waited = END_OF_TIME;
    bool may_change = !sim_has_an_end(sim) || sim->now <= sim->options.request.last_key;
    EACH_MEMBER(const Seat, member, seat) {
        const Lane *const lane = member->lane;
        waited = int64_min(waited, sim->now - member->last_tick_time);
        may_change |= schedule_awaits_real_time(&lane->cues) || lane->inbox.count > 0;
        if (lane->index == seat->awaited && net_of(member)->loss == 100 && lane->peer.has_sampled &&
            seat->lane->loop.frame.is_stalled) {
            patience = net_of(member)->latency.ns + net_of(member)->jitter.ns + SECOND / 10;
        }
    }
    return !may_change && waited > patience;
}

/* Returns false if the match cannot go on. */
static bool end_frame(Seat *seat) {
    Lane *const lane = seat->lane;
    const RealTime tick_length = span_ceil(loop_real_time_of(&lane->loop.def, lane->loop.dt));
    lane->peer.skips_tick |=
        session_send(&seat->session, net_of(seat), seat->sim->now, tick_length);
    const bool rests = lane->peer.is_resting && lane->state.tick >= lane->peer.tick_limit;
    if ((lane->loop.frame.is_stalled || rests) && seat_has_peers(seat)) {
        seat->awaited = session_slowest_remote(&seat->session)->id;
        lane->has_lost_match = waits_in_vain(seat);
    }
    return lane->phase == LANE_RUNNING && !lane->has_lost_match;
}

static void stop_or_go_on(Seat *seat) {
    verify_ticks(seat);
    if (is_at_stop(seat)) {
        seek_all(seat, NEVER);
        close_at(seat, seat->stop_tick);
        halt(seat);
        return;
    }
    const bool is_enough = measure_is_complete(seat->sim, seat->lane);
    seat->enough_tick = is_enough ? int64_min(seat->enough_tick, seat->lane->state.tick) : NEVER;
    update_limit(seat);
}

void match_begin_frame(Sim *sim, const Lane *lane) {
    Seat *const seat = &sim->seats[lane->index];
    if (lane->peer.is_active) {
        follow_branches(seat);
    }
    if (lane->peer.is_active) {
        receive(seat);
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
    take_from_lane(seat);
    if (news == LANE_DREW && !end_frame(seat)) {
        match_close(sim, lane);
        halt(seat);
    } else {
        stop_or_go_on(seat);
    }
}

/* A peer whose own run is long enough goes on only as far as the others need its input. So all end
 * at the same tick. */
int64_t match_needed_tick(const Seat *seat) {
    int64_t needed = 0;
    EACH_MEMBER(const Seat, member, seat) {
        const Lane *const lane = member->lane;
        needed = int64_max(needed, member->enough_tick != NEVER
                                       ? member->enough_tick
                                       : lane->state.tick + !measure_is_complete(seat->sim, lane));
    }
    return needed;
}
