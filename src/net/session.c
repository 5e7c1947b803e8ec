/* Lockstep, rollback, time sync and the sync test. */
#include "ticklab/net/session.h"

/* A peer that has no new tick to tell of still sends this often, to cover a loss. It is just under
 * a frame at 60 a second. */
#define RESEND_INTERVAL (15 * MILLISECOND)

/* Time sync. A peer skips a tick only if it is ahead by at least both of these, since a smaller
 * lead may be noise from the frames and the link. */
#define LEAST_LEAD_TIME (25 * MILLISECOND)
#define LEAST_LEAD_TICKS 1.5
enum { LEADS_AVERAGED = 16, TICKS_BETWEEN_SKIPS = 5 };

/* After this many wrong guesses in a row, roll_back expects another. */
enum { LONG_STREAK = 16 };

#define EACH_REMOTE(Type, remote, session)                                           \
    for (Type *remote = (session)->remotes; /* NOLINT(bugprone-macro-parentheses) */ \
         (remote) < (session)->remotes + (session)->remote_count; (remote)++)

void session_start(Session *session, const NetGame *game, const NetDef *def, int64_t tick) {
    session_free(session);
    *session = (Session){*game,
                         def->mode == NET_ROLLBACK ? def->max_prediction : 0,
                         def->sync_test,
                         tick,
                         tick,
                         .sampled = tick,
                         .sent_sampled = tick,
                         .first_stale = INT64_MAX};
}

Remote *session_add_remote(Session *session, int id, int64_t input_delay, uint64_t seed) {
    const Coverage start = {session->tick, session->tick};
    Remote *const remote = &session->remotes[session->remote_count++];
    *remote = (Remote){id,
                       input_delay,
                       .out.random = {seed},
                       .received = start,
                       .acknowledged = start,
                       .newest.number = -1};
    return remote;
}

void session_free(Session *session) {
    EACH_REMOTE(Remote, remote, session) {
        FREE_ALL(remote->out.packets.items, remote->hashes.items);
    }
    FREE_ALL(session->outbox.inputs.items, session->outbox.hashes.items);
    *session = (Session){0};
}

/* The first tick for which that peer's input has not come. */
static int64_t first_unknown_tick(const Remote *remote) {
    return remote->received.sampled + remote->input_delay;
}

const Remote *session_slowest_remote(const Session *session) {
    const Remote *slowest = NULL;
    EACH_REMOTE(const Remote, remote, session) {
        if (!slowest || first_unknown_tick(remote) < first_unknown_tick(slowest)) {
            slowest = remote;
        }
    }
    return slowest;
}

int64_t session_tick_limit(const Session *session) {
    const Remote *const slowest = session_slowest_remote(session);
    return slowest ? first_unknown_tick(slowest) + session->max_prediction : INT64_MAX;
}

/* A sync test will still run its last ticks again. */
int64_t session_confirmed(const Session *session) {
    const Remote *const slowest = session_slowest_remote(session);
    return slowest ? int64_min(session->tick, first_unknown_tick(slowest))
                   : int64_max(session->verified, session->tick - session->sync_test);
}

/* Running ticks. */

void session_add_input(Session *session, const Input *input) {
    ARRAY_PUSH(session->outbox.inputs, *input);
    session->has_new_input = true;
}

void session_add_tick(Session *session) {
    const NetGame *const game = &session->game;
    session->tick++;
    game->save(game->context);
    ARRAY_PUSH(session->outbox.hashes, (TickHash){session->tick, game->hash(game->context)});
}

static uint64_t *own_hash(const Session *session, int64_t tick) {
    TickHash *const first = session->outbox.hashes.items;
    return &first[tick - first->tick].hash;
}

/* If every packet for a long time has shown a wrong guess, the next will too, and would replace the
 * predicted states before they are used. They are then not saved. That costs one more rollback when
 * the streak ends. */
static void roll_back(Session *session, int64_t from) {
    const NetGame *const game = &session->game;
    const int64_t last_saved =
        session->wrong_guesses >= LONG_STREAK ? session_confirmed(session) : session->tick;
    game->load(game->context, from);
    for (int64_t tick = from + 1; tick <= session->tick; tick++) {
        game->advance(game->context);
        if (tick <= last_saved) {
            game->save(game->context);
            *own_hash(session, tick) = game->hash(game->context);
        }
    }
    session->first_stale = last_saved < session->tick ? last_saved + 1 : INT64_MAX;
}

/* While the states are equal, there is no need to save them again. */
int64_t session_test(Session *session, void (*report)(void *context)) {
    const NetGame *const game = &session->game;
    const int64_t from = session_confirmed(session);
    game->load(game->context, from);
    for (int64_t tick = from + 1; tick <= session->tick; tick++) {
        game->advance(game->context);
        if (!session->has_failed_test && game->hash(game->context) != *own_hash(session, tick)) {
            session->has_failed_test = true;
            report(game->context);
        }
        if (session->has_failed_test) {
            game->save(game->context);
        }
    }
    return session->tick - from;
}

/* Receiving. */

/* Takes what is new in a packet. Returns the first tick on which one of its inputs acts. */
static int64_t read_packet(const Session *session, Remote *remote, const Packet *packet) {
    const Outbox *const outbox = packet->outbox;
    const size_t first = COUNT_BEFORE(outbox->inputs, remote->received.sampled);
    const size_t end = COUNT_BEFORE(outbox->inputs, packet->covered.sampled);
    for (size_t i = first; i < end; i++) {
        session->game.add_input(session->game.context, &outbox->inputs.items[i]);
    }
    for (size_t i = COUNT_BEFORE(outbox->hashes, remote->received.confirmed + 1);
         i < outbox->hashes.count && outbox->hashes.items[i].tick <= packet->covered.confirmed;
         i++) {
        ARRAY_PUSH(remote->hashes, outbox->hashes.items[i]);
    }
    remote->received = packet->covered;
    remote->acknowledged = packet->acknowledged;
    remote->newest = *packet;
    remote->is_fresh = true;
    return first < end ? outbox->inputs.items[first].tick + remote->input_delay : INT64_MAX;
}

/* A packet that a later one has overtaken has nothing new. */
int64_t session_receive(Session *session, RealTime now) {
    const int64_t was_confirmed = session_confirmed(session);
    int64_t first_wrong = session->tick;
    EACH_REMOTE(Remote, remote, session) {
        for (Packet packet; net_link_receive(remote->in, now, &packet);) {
            if (packet.number > remote->newest.number) {
                first_wrong = int64_min(first_wrong, read_packet(session, remote, &packet));
            }
        }
    }
    if (first_wrong == session->tick && session_confirmed(session) == was_confirmed) {
        return 0;
    }
    session->wrong_guesses = first_wrong < session->tick ? session->wrong_guesses + 1 : 0;
    const int64_t from = int64_min(first_wrong, session->first_stale - 1);
    if (from < session->tick) {
        roll_back(session, from);
    }
    return session->tick - from;
}

static void forget_acknowledged(Session *session) {
    Coverage needed = {session->sampled, session->verified};
    EACH_REMOTE(const Remote, remote, session) {
        needed.sampled = int64_min(needed.sampled, remote->acknowledged.sampled);
        needed.confirmed = int64_min(needed.confirmed, remote->acknowledged.confirmed);
    }
    Outbox *const outbox = &session->outbox;
    DROP_FIRST(outbox->inputs, COUNT_BEFORE(outbox->inputs, needed.sampled));
    DROP_FIRST(outbox->hashes, COUNT_BEFORE(outbox->hashes, needed.confirmed + 1));
}

bool session_verify_next(Session *session, int *differing) {
    bool has_all = session->verified < session_confirmed(session);
    EACH_REMOTE(const Remote, remote, session) {
        has_all = has_all && remote->hashes.count > 0;
    }
    if (!has_all) {
        forget_acknowledged(session);
        return false;
    }
    const uint64_t own = *own_hash(session, ++session->verified);
    *differing = -1;
    EACH_REMOTE(Remote, remote, session) {
        *differing = *differing < 0 && remote->hashes.items->hash != own ? remote->id : *differing;
        DROP_FIRST(remote->hashes, 1);
    }
    return true;
}

/* Sending. */

static void send_to_all(Session *session, const NetDef *def, RealTime now) {
    const Coverage covered = {session->sampled, session_confirmed(session)};
    EACH_REMOTE(Remote, remote, session) {
        net_link_send(&remote->out,
                      (Packet){&session->outbox, covered, remote->received, session->tick,
                               remote->has_lead, remote->lead,
                               .has_new_input = session->has_new_input},
                      def, now);
    }
    session->has_new_input = false;
    session->sent_sampled = session->sampled;
    session->next_resend = now + RESEND_INTERVAL;
}

/* Each peer seems ahead by the time that the other's packets travel. So half the difference of two
 * peers' leads is how far one really is ahead. Returns the most that this one is. */
static double measure_leads(Session *session) {
    double most = 0;
    EACH_REMOTE(Remote, remote, session) {
        if (remote->is_fresh) {
            remote->lead = session->tick - remote->newest.tick;
            remote->has_lead = true;
        }
        if (remote->is_fresh && remote->newest.has_lead) {
            const double ahead = (double)(remote->lead - remote->newest.lead) / 2;
            remote->mean_ahead += (ahead - remote->mean_ahead) / LEADS_AVERAGED;
        }
        remote->is_fresh = false;
        most = max_of(most, remote->mean_ahead);
    }
    return most;
}

/* Lockstep needs no time sync, since a peer that is ahead has to wait for input anyway. */
bool session_send(Session *session, const NetDef *def, RealTime now, RealTime tick_length) {
    const double least = max_of(LEAST_LEAD_TICKS, (double)LEAST_LEAD_TIME / (double)tick_length);
    const bool skips = measure_leads(session) >= least && session->max_prediction > 0 &&
                       session->tick >= session->next_skip;
    if (skips) {
        session->next_skip = session->tick + TICKS_BETWEEN_SKIPS;
        EACH_REMOTE(Remote, remote, session) {
            remote->mean_ahead--;
        }
    }
    if (session->sampled > session->sent_sampled || now >= session->next_resend) {
        send_to_all(session, def, now);
    }
    return skips;
}

void session_flush(Session *session) {
    session->sync_test = 0;
    send_to_all(session, &(NetDef){0}, 0);
}
