/* Estimates a link's latency and rate from the terminal's answers, and paces frames by them.
 * pacer.h describes the method and defines its terms. */
#include "pacer.h"

typedef struct {
    RealTime took; /* how long the link took to carry the frame */
    double rate;   /* the link's rate, in bytes a second */
    bool skipped;  /* a frame was skipped since the last one */
} FrameCost;

/* A frame is slow if the link could carry fewer than 20 of them a second. Colour and bold make a
 * frame up to four times as large, so plain frames must be much quicker before colour returns. */
#define SLOW_FRAME (50 * MILLISECOND)
#define QUICK_FRAME (8 * MILLISECOND)

/* This much time in slow frames means low bandwidth. One frame counts for less than the limit, so
 * that a single stall is not mistaken for a slow link. */
#define SLOW_TIME_LIMIT (600 * MILLISECOND)
#define MOST_SLOW_TIME_A_FRAME (400 * MILLISECOND)

/* How long frames must be quick before colour returns. It doubles each time that colour is lost. */
#define FIRST_RECOVERY (3 * SECOND)
#define LONGEST_RECOVERY (48 * SECOND)

static void watch_for_slow_frames(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    if (!cost.skipped || cost.took < SLOW_FRAME) {
        bandwidth->slow_time = 0;
        return;
    }
    /* The first frame counts in full, because on a modem a second one would take seconds. */
    bandwidth->slow_time += bandwidth->started && cost.took > MOST_SLOW_TIME_A_FRAME
                                ? MOST_SLOW_TIME_A_FRAME
                                : cost.took;
    if (bandwidth->slow_time < SLOW_TIME_LIMIT) {
        return;
    }
    bandwidth->low_bandwidth = true;
    bandwidth->slow_time = 0;
    bandwidth->rate_when_slow = cost.rate;
    bandwidth->quick_since = now;
    if (bandwidth->quick_needed < LONGEST_RECOVERY) {
        bandwidth->quick_needed =
            bandwidth->quick_needed ? 2 * bandwidth->quick_needed : FIRST_RECOVERY;
    }
}

static void watch_for_quick_frames(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    /* Jitter can keep even small frames from being quick, so a much higher rate also counts. */
    const bool faster =
        bandwidth->mean_time < SLOW_FRAME / 2 && cost.rate > 3 * bandwidth->rate_when_slow;
    if (bandwidth->mean_time > QUICK_FRAME && !faster) {
        bandwidth->quick_since = now;
    }
    bandwidth->low_bandwidth = now - bandwidth->quick_since < bandwidth->quick_needed;
}

static void bandwidth_observe(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    bandwidth->mean_time += (cost.took - bandwidth->mean_time) / 8;
    if (bandwidth->low_bandwidth) {
        watch_for_quick_frames(bandwidth, cost, now);
    } else {
        watch_for_slow_frames(bandwidth, cost, now);
    }
    bandwidth->started = true;
}

/* This much may be queued, so that jitter and the draw timer do not leave the link idle. */
#define ALLOWED_BACKLOG (30 * MILLISECOND)

/* An answer this late may be lost, so we retry, which does no harm if it is not. The wait between
 * retries doubles twice. */
#define FIRST_RETRY (250 * MILLISECOND)

/* When we stop waiting for the first answer, for one through a multiplexer, and for any other. */
#define FIRST_TIMEOUT SECOND
#define RELAYED_TIMEOUT (2 * SECOND)
#define TIMEOUT (5 * SECOND)

/* A rise in latency looks the same as a queue, until we let the link drain and probe it. That
 * interrupts the picture, so we do it rarely, and only while frames are being skipped. */
#define PROBE_PERIOD (5 * SECOND)
/* The next frame waits this long after a probe, so that they do not share a packet. */
#define PROBE_LEAD (10 * MILLISECOND)

/* tmux drops passthrough sequences while it has a redraw pending, as it has when we start. So we
 * repeat the query after this long, before the first frame, which may take seconds on a slow
 * link. */
#define RELAY_SETTLING (60 * MILLISECOND)

/* Each new frame multiplies the weight of the earlier ones in the link's rate by this. */
#define DECAY 0.75

enum {
    SKIPS_BEFORE_PROBE = 8,
    PROBES_TO_CONFIRM = 3,
    MOST_SPEED_UP = 4,
    MOST_PENDING_FRAMES = PACER_MOST_PENDING - 32, /* the rest is room for retries */
    MOST_UNANSWERED_RETRIES = 3,
    /* If answers stop, the link has probably stalled, and must later carry all that we send. */
    STALLED_BYTES_PER_SECOND = 1000,
};

static Query other_kind(Query query) {
    return query == QUERY_STATUS ? QUERY_POSITION : QUERY_STATUS;
}

static const PendingQuery *pending_at(const Pacer *pacer, size_t index) {
    return &pacer->pending[(pacer->oldest + index) % PACER_MOST_PENDING];
}

static void forget_pending(Pacer *pacer, size_t count) {
    pacer->oldest = (pacer->oldest + count) % PACER_MOST_PENDING;
    pacer->count -= count;
}

static Query add_pending(Pacer *pacer, PendingQuery entry) {
    if (pacer->count == PACER_MOST_PENDING) {
        forget_pending(pacer, 1);
    }
    pacer->pending[(pacer->oldest + pacer->count++) % PACER_MOST_PENDING] = entry;
    pacer->extra_answers--;
    pacer->asked_at = entry.sent;
    pacer->asked_alone_at = entry.bytes == 0 ? entry.sent : pacer->asked_alone_at;
    return entry.query;
}

static Query send_probe(Pacer *pacer, RealTime now) {
    pacer->probed_at = now;
    pacer->skips = 0;
    return add_pending(pacer,
                       (PendingQuery){.sent = now, .query = pacer->usual_query, .is_probe = true});
}

static bool knows_rate(const Pacer *pacer) {
    return pacer->carried_bytes > 0;
}

static RealTime time_to_carry(const Pacer *pacer, size_t bytes) {
    if (!knows_rate(pacer)) {
        return (RealTime)bytes * SECOND / PACER_ASSUMED_BYTES_PER_SECOND;
    }
    return (RealTime)((double)bytes * pacer->carried_time / pacer->carried_bytes);
}

/* When an answer should arrive. A frame starts to cross the link once it has been sent and the one
 * before it has crossed. */
static RealTime answer_due(const Pacer *pacer, const PendingQuery *entry,
                           RealTime previous_answer) {
    return int64_max(entry->sent + pacer->base_rtt, previous_answer) +
           time_to_carry(pacer, entry->bytes);
}

static RealTime lateness(const Pacer *pacer, RealTime now) {
    if (pacer->count == 0) {
        return 0;
    }
    return int64_max(0, now - answer_due(pacer, pending_at(pacer, 0), pacer->answered_at));
}

/* How long a frame sent now would wait behind the others. */
static RealTime backlog(const Pacer *pacer, RealTime now) {
    RealTime last_answer = pacer->answered_at;
    for (size_t i = 0; i < pacer->count; i++) {
        last_answer = answer_due(pacer, pending_at(pacer, i), last_answer);
    }
    return last_answer + lateness(pacer, now) - pacer->base_rtt - now;
}

static bool may_ask(const Pacer *pacer) {
    return pacer->route == ROUTE_DIRECT || pacer->route == ROUTE_RELAYED;
}

static bool has_timed_out(const Pacer *pacer, RealTime now) {
    const RealTime timeout = pacer->route == ROUTE_RELAYED ? RELAYED_TIMEOUT : TIMEOUT;
    return !may_ask(pacer) ||
           lateness(pacer, now) > (pacer->has_answered ? timeout : FIRST_TIMEOUT);
}

static bool is_unpaced(const Pacer *pacer, RealTime now) {
    return pacer->route >= ROUTE_INACTIVE_PANE ||
           (pacer->route == ROUTE_RELAYED && !pacer->has_answered && has_timed_out(pacer, now));
}

static bool is_settling(const Pacer *pacer) {
    return pacer->route == ROUTE_RELAYED && !pacer->has_answered && pacer->retries == 0;
}

static bool needs_probe(const Pacer *pacer, RealTime now) {
    return pacer->long_probes > 0 ||
           (pacer->skips >= SKIPS_BEFORE_PROBE && now - pacer->probed_at >= PROBE_PERIOD);
}

static bool link_has_room(const Pacer *pacer, RealTime now) {
    if (is_unpaced(pacer, now)) {
        return true;
    }
    if (is_settling(pacer) || (pacer->count > 0 && now < pacer->asked_alone_at + PROBE_LEAD)) {
        return false;
    }
    if (!pacer_gets_answers(pacer, now)) {
        return now >= pacer->budget_free_at;
    }
    if (needs_probe(pacer, now) || pacer->count >= MOST_PENDING_FRAMES) {
        return false;
    }
    return pacer->count == 0 || (knows_rate(pacer) && backlog(pacer, now) <= ALLOWED_BACKLOG);
}

static void account_for_frame(Pacer *pacer, RealTime took, double rate, RealTime now) {
    bandwidth_observe(&pacer->bandwidth, (FrameCost){took, rate, pacer->skipped}, now);
    if (pacer->skipped && pacer->skips < SKIPS_BEFORE_PROBE) {
        pacer->skips++;
    }
    pacer->skipped = false;
}

/* How long we assume that the link takes for a frame while no answers arrive. */
static RealTime budgeted_time(const Pacer *pacer, size_t bytes) {
    if (!pacer->has_answered) {
        return time_to_carry(pacer, bytes);
    }
    /* A multiplexer may be sending the answers to another pane while ours is still visible. */
    return pacer->route == ROUTE_RELAYED ? 2 * time_to_carry(pacer, bytes)
                                         : (RealTime)bytes * SECOND / STALLED_BYTES_PER_SECOND;
}

static void charge_budget(Pacer *pacer, size_t bytes, RealTime now) {
    const RealTime took = budgeted_time(pacer, bytes);
    pacer->budget_free_at = int64_max(pacer->budget_free_at, now - ALLOWED_BACKLOG) + took;
    if (!pacer->has_answered && has_timed_out(pacer, now)) {
        account_for_frame(pacer, took, PACER_ASSUMED_BYTES_PER_SECOND, now);
    }
}

/* If we mistook a queue for latency, we would never notice a queue of that size again. So we accept
 * a higher latency only after several probes in a row, with no frames between them. */
static void measure_latency(Pacer *pacer, RealTime round_trip) {
    if (round_trip > pacer->base_rtt + ALLOWED_BACKLOG) {
        if (++pacer->long_probes < PROBES_TO_CONFIRM) {
            return;
        }
        pacer->carried_bytes = pacer->carried_time = 0; /* These mistook latency for a low rate. */
    }
    pacer->long_probes = 0;
    pacer->base_rtt = round_trip;
}

/* Too high an estimate floods the link for a whole round trip, so it may only rise gradually. */
static void measure_rate(Pacer *pacer, const PendingQuery *entry, RealTime now) {
    const RealTime took = now - int64_max(entry->sent + pacer->base_rtt, pacer->answered_at);
    const RealTime least = time_to_carry(pacer, entry->bytes) / MOST_SPEED_UP + 1;
    pacer->carried_bytes = pacer->carried_bytes * DECAY + (double)entry->bytes;
    pacer->carried_time = pacer->carried_time * DECAY + (double)int64_max(took, least);
    account_for_frame(pacer, took, pacer->carried_bytes / pacer->carried_time * 1e9, now);
}

static void measure(Pacer *pacer, const PendingQuery *entry, RealTime now) {
    const RealTime round_trip = int64_max(1, now - entry->sent);
    if (!pacer->has_answered || round_trip < pacer->base_rtt) {
        pacer->base_rtt = round_trip;
    }
    /* Limit the rise, in case the answer was matched to a query that was lost long ago. */
    const RealTime rise = round_trip - pacer->round_trip;
    pacer->round_trip += pacer->has_answered ? int64_min(rise, FIRST_RETRY) / 4 : rise;
    if (entry->is_probe) {
        measure_latency(pacer, round_trip);
    } else if (entry->bytes > 0) {
        measure_rate(pacer, entry, now);
    }
}

static bool needs_retry(const Pacer *pacer, RealTime now) {
    if (is_settling(pacer)) {
        return now - pacer->asked_at >= RELAY_SETTLING;
    }
    const RealTime interval = FIRST_RETRY << (pacer->retries > 0 ? pacer->retries - 1 : 0);
    /* Allow for the usual extra delay. Otherwise, after a rise in latency, each retry would be late
     * and cause another. */
    const RealTime usual = int64_max(0, pacer->round_trip - pacer->base_rtt);
    if (lateness(pacer, now) < usual + FIRST_RETRY || now - pacer->asked_at < interval) {
        return false;
    }
    if (pacer->route == ROUTE_RELAYED && has_timed_out(pacer, now)) {
        return pacer->has_new_input; /* Otherwise the answer might be typed into another pane. */
    }
    return pacer->has_answered || pacer->retries < MOST_UNANSWERED_RETRIES;
}

Query pacer_start(Pacer *pacer, Route route, RealTime now) {
    *pacer = (Pacer){.route = route, .usual_query = QUERY_STATUS, .answered_at = now};
    return may_ask(pacer) ? send_probe(pacer, now) : QUERY_NONE;
}

bool pacer_may_send(Pacer *pacer, RealTime now) {
    const bool admitted = link_has_room(pacer, now);
    pacer->skipped = pacer->skipped || !admitted;
    return admitted;
}

Query pacer_sent(Pacer *pacer, size_t bytes, RealTime now) {
    const bool timed_out = has_timed_out(pacer, now);
    if (!pacer_gets_answers(pacer, now) && !is_unpaced(pacer, now)) {
        charge_budget(pacer, bytes, now);
    }
    if (timed_out || pacer->count >= MOST_PENDING_FRAMES) {
        return QUERY_NONE;
    }
    return add_pending(pacer,
                       (PendingQuery){.sent = now, .bytes = bytes, .query = pacer->usual_query});
}

/* Returns the index of the pending query that an answer belongs to, or `count` if there is none.
 * Answers arrive in order, so all earlier queries are lost. The oldest query of that kind is
 * chosen, or the newest after a multiplexer has timed out, since it has probably dropped the
 * others. */
static size_t find_answered(const Pacer *pacer, Query query, RealTime now) {
    const bool newest = pacer->route == ROUTE_RELAYED && has_timed_out(pacer, now);
    size_t found = pacer->count;
    for (size_t i = 0; i < pacer->count && (newest || found == pacer->count); i++) {
        found = pending_at(pacer, i)->query == query ? i : found;
    }
    return found;
}

void pacer_answered(Pacer *pacer, Query query, RealTime now) {
    const size_t lost = find_answered(pacer, query, now);
    if (++pacer->extra_answers > 0 && pacer->route == ROUTE_RELAYED) {
        pacer->route = ROUTE_SHARED;
        pacer->bandwidth = (Bandwidth){0};
    }
    if (pacer->route == ROUTE_SHARED) {
        pacer->answered_at = now;
        pacer->has_answered = true;
        return;
    }
    if (lost == pacer->count) {
        return;
    }
    /* After a loss it is not certain which query this answers, nor what the link has carried. */
    PendingQuery entry = *pending_at(pacer, lost);
    entry.bytes = lost > 0 || has_timed_out(pacer, now) ? 0 : entry.bytes;
    measure(pacer, &entry, now);
    forget_pending(pacer, lost + 1);
    if (!pacer->has_answered) {
        pacer->usual_query = query; /* Some terminals answer only one kind. */
    }
    pacer->has_answered = true;
    pacer->answered_at = now;
    pacer->budget_free_at = now;
    pacer->retries = 0;
    pacer->has_new_input = false;
}

void pacer_note_input(Pacer *pacer) {
    pacer->has_new_input = true;
}

Query pacer_poll(Pacer *pacer, RealTime now) {
    if (!may_ask(pacer)) {
        return pacer->route == ROUTE_INACTIVE_PANE && pacer->has_new_input
                   ? pacer_start(pacer, ROUTE_RELAYED, now)
                   : QUERY_NONE;
    }
    if (pacer->count == 0) {
        return pacer->has_answered && needs_probe(pacer, now) ? send_probe(pacer, now) : QUERY_NONE;
    }
    if (!needs_retry(pacer, now)) {
        return QUERY_NONE;
    }
    pacer->retries += pacer->retries < MOST_UNANSWERED_RETRIES;
    pacer->has_new_input = false;
    return add_pending(
        pacer, (PendingQuery){.sent = now, .query = other_kind(pending_at(pacer, 0)->query)});
}

Query pacer_finish(Pacer *pacer, RealTime now) {
    pacer->has_new_input = false;
    pacer->skips = pacer->long_probes = 0;
    /* A multiplexer needs no last query: it stops its mouse reports at once, and would drop the
     * query as it switches screens. */
    if (pacer->route == ROUTE_RELAYED || !pacer_gets_answers(pacer, now)) {
        return QUERY_NONE;
    }
    return add_pending(pacer, (PendingQuery){.sent = now, .query = pacer->usual_query});
}

bool pacer_expects_answer(const Pacer *pacer, RealTime now) {
    if (pacer->route == ROUTE_SHARED) {
        /* We cannot know how many answers are still to come, and another terminal may be slower. */
        return pacer->has_answered && now < pacer->answered_at + FIRST_TIMEOUT;
    }
    const bool just_asked =
        pacer->has_answered && now < pacer->asked_at + pacer->base_rtt + FIRST_RETRY;
    return pacer->count > 0 && (!has_timed_out(pacer, now) || just_asked);
}

bool pacer_gets_answers(const Pacer *pacer, RealTime now) {
    return pacer->has_answered && !has_timed_out(pacer, now);
}
