/* What one peer of a match does as it runs: it passes input and ticks between its lane and its
 * session, and makes each tick final once the other peers' hashes for it have been compared. */
#include "seat.h"

/* A match that has an end gives up if no peer has run a tick for this long. */
#define LONGEST_WAIT (600 * SECOND)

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

void seat_start_session(Seat *seat) {
    Lane *const lane = seat->lane;
    const NetGame game = {seat, save_lane, load_lane, advance_lane, hash_lane, add_to_lane};
    lane_become_peer(lane);
    session_start(&seat->session, &game, net_of(seat), lane->state.tick);
    seat->branches = lane->branches;
    seat->enough_tick = NEVER;
    seat->last_prediction = (Prediction){NEVER, 0};
    seat->last_tick_time = seat->sim->now;
}

/* How far it may run. */

/* A peer whose own run is long enough goes on only as far as the others need its input. So all end
 * at the same tick. */
int64_t seat_needed_tick(const Seat *seat) {
    int64_t needed = 0;
    EACH_MEMBER(const Seat, member, seat) {
        const Lane *const lane = member->lane;
        needed = int64_max(needed, member->enough_tick != NEVER
                                       ? member->enough_tick
                                       : lane->state.tick + !measure_is_complete(seat->sim, lane));
    }
    return needed;
}

void seat_update_limit(const Seat *seat) {
    const int64_t for_input = session_tick_limit(&seat->session);
    const int64_t for_end = seat->enough_tick == NEVER ? NEVER : seat_needed_tick(seat);
    seat->lane->peer.tick_limit = int64_min(int64_min(for_input, for_end), seat->stop_tick);
    seat->lane->peer.is_resting = for_end <= for_input;
}

/* Verifying ticks. */

void seat_finalise_tick(const Seat *seat) {
    lane_finalise_tick(seat->lane);
    measure_tick(seat->sim, seat->lane);
}

/* The match then goes on after a desync, to show how the worlds drift apart. */
static bool scene_expects_desync(const Seat *seat) {
    const Scene *const scene = seat->sim->scene;
    bool expects = false;
    for (size_t i = 0; i < scene->checks.count && !expects; i++) {
        const Check *const check = &scene->checks.items[i];
        expects = check_asks_for_desync(check) &&
                  (check->lane == EVERY_LANE ||
                   (check->lane != LANE_GONE && seat_has_member(seat, check->lane)));
    }
    return expects;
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
    if (!scene_expects_desync(seat)) {
        stop_at(seat, desync->tick);
    }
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

/* At the first hash that differs, every member has confirmed the tick and none has verified it. So
 * all still have its checkpoint, in which the cause can be sought. */
void seat_verify_ticks(Seat *seat) {
    const Lane *const lane = seat->lane;
    for (int other = -1;
         lane->peer.final_tick < seat->stop_tick && session_verify_next(&seat->session, &other);) {
        const int64_t tick = seat->session.verified;
        if (other >= 0 && lane->peer.desync_tick == NEVER) {
            const Divergence desync =
                divergence_of_peers(seat->sim->lanes, seat->members, lane->index, other, tick);
            note_desync(seat, &desync);
        }
        if (world_status(lane_checkpoint(lane, tick)->world).condition != WORLD_SOUND) {
            stop_at(seat, tick);
        }
        seat_finalise_tick(seat);
    }
}

static void count_rollback(const Seat *seat, int64_t depth) {
    LaneTotals *const totals = &seat->lane->totals;
    totals->rollbacks += depth > 0;
    totals->deepest_rollback = int64_max(totals->deepest_rollback, depth);
}

void seat_receive(Seat *seat) {
    const int64_t depth = session_receive(&seat->session, seat->sim->now);
    count_rollback(seat, depth);
    if (depth > 0 && telemetry_of(seat)) {
        telemetry_after_rollback(telemetry_of(seat), seat->lane);
    }
}

/* Sending. */

/* If the test has found a desync that stops the lane, it will run no tick again. So the ticks that
 * it would still have tested become confirmed. */
static void run_sync_test(Seat *seat) {
    count_rollback(seat, session_test(&seat->session, note_failed_test));
    if (seat->stop_tick != NEVER) {
        session_flush(&seat->session);
    }
}

void seat_take_from_lane(Seat *seat) {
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

/* Whether the seat waits for input that cannot come, in a run that has to end by itself. If the
 * awaited peer loses every packet, it is enough to wait for those that are still in flight. */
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

bool seat_end_frame(Seat *seat) {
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
