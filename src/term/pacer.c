#include "pacer.h"

typedef struct {
    RealTime took; /* the link's time for this frame */
    double rate;   /* the link's, in bytes a second */
    bool held;     /* a frame was skipped since the last one */
} FrameCost;

/* Slower than 25 frames a second is slow. Colour and bold make a frame up to four times as long, so
 * plain ones must be well clear of that before it comes back. */
#define SLOW_FRAME (40 * MILLISECOND)
#define QUICK_FRAME (8 * MILLISECOND)

/* One frame counts for less than the limit, so that a single stall is not taken for a thin link. */
#define STRAIN_LIMIT (600 * MILLISECOND)
#define STRAIN_OF_ONE (400 * MILLISECOND)

#define FIRST_CALM (3 * SECOND)
#define LONGEST_CALM (48 * SECOND)

static void watch_for_strain(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    if (!cost.held || cost.took < SLOW_FRAME) {
        bandwidth->strain = 0;
        return;
    }
    /* The first frame is believed: on a modem, a second opinion takes seconds. */
    bandwidth->strain +=
        bandwidth->started && cost.took > STRAIN_OF_ONE ? STRAIN_OF_ONE : cost.took;
    if (bandwidth->strain < STRAIN_LIMIT) {
        return;
    }
    bandwidth->low_bandwidth = true;
    bandwidth->strain = 0;
    bandwidth->low_rate = cost.rate;
    bandwidth->calm_since = now;
    if (bandwidth->calm_needed < LONGEST_CALM) {
        bandwidth->calm_needed = bandwidth->calm_needed ? 2 * bandwidth->calm_needed : FIRST_CALM;
    }
}

static void watch_for_calm(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    /* Jitter can keep even small frames from looking quick, so a faster link counts too. */
    const bool faster = bandwidth->usual < SLOW_FRAME / 2 && cost.rate > 3 * bandwidth->low_rate;
    if (bandwidth->usual > QUICK_FRAME && !faster) {
        bandwidth->calm_since = now;
    }
    bandwidth->low_bandwidth = now - bandwidth->calm_since < bandwidth->calm_needed;
}

static void bandwidth_observe(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    bandwidth->usual += (cost.took - bandwidth->usual) / 8;
    if (bandwidth->low_bandwidth) {
        watch_for_calm(bandwidth, cost, now);
    } else {
        watch_for_strain(bandwidth, cost, now);
    }
    bandwidth->started = true;
}

/* The queue that is allowed, so that jitter and the draw schedule leave no gaps on the link. */
#define SLACK (30 * MILLISECOND)

/* An answer this late may be lost. Asking again does no harm if it is not. The wait doubles
 * twice. */
#define FIRST_REMINDER (250 * MILLISECOND)

/* An answer this late is no longer waited for: the first, one through a multiplexer, any other. */
#define FIRST_PATIENCE SECOND
#define RELAYED_PATIENCE (2 * SECOND)
#define PATIENCE (5 * SECOND)

/* A link that has grown longer looks like one with a queue, until it is emptied and measured. That
 * leaves a gap, so it is done rarely and only while frames are being skipped. */
#define SOUNDING_PERIOD (5 * SECOND)
/* Keeps the next frame out of the sounding's packet. */
#define SOUNDING_LEAD (10 * MILLISECOND)

/* tmux drops what should pass through while it has a redraw to do, as it has when we start. So the
 * question is put again before the first frame, which a slow link takes seconds to carry. */
#define RELAY_SETTLING (60 * MILLISECOND)

/* The weight that is left to earlier frames at each new one. */
#define FADE 0.75

enum {
    SOUNDING_LIMITED_FRAMES = 8,
    SOUNDINGS_TO_BELIEVE = 3,
    MOST_SPEED_UP = 4,
    MOST_PENDING_FRAMES = PACER_MOST_PENDING - 32, /* the rest is room for reminders */
    UNHEARD_REMINDERS = 3,
    /* Silence after answers is most likely a stalled link, which must carry all this later. */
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

static Query launch(Pacer *pacer, PendingQuery entry) {
    if (pacer->count == PACER_MOST_PENDING) {
        forget_pending(pacer, 1);
    }
    pacer->pending[(pacer->oldest + pacer->count++) % PACER_MOST_PENDING] = entry;
    pacer->surplus--;
    pacer->asked_at = entry.sent;
    pacer->asked_alone_at = entry.bytes == 0 ? entry.sent : pacer->asked_alone_at;
    return entry.query;
}

static Query sound(Pacer *pacer, RealTime now) {
    pacer->sounded_at = now;
    pacer->limited_frames = 0;
    return launch(pacer, (PendingQuery){.sent = now, .query = pacer->routine, .sounding = true});
}

static bool knows_rate(const Pacer *pacer) {
    return pacer->carried_bytes > 0;
}

static RealTime time_to_carry(const Pacer *pacer, size_t bytes) {
    if (!knows_rate(pacer)) {
        return (RealTime)bytes * SECOND / PACER_MUTE_BYTES_PER_SECOND;
    }
    return (RealTime)((double)bytes * pacer->carried_time / pacer->carried_bytes);
}

/* A frame starts to cross when it has been sent and the one before it is through. */
static RealTime answer_due(const Pacer *pacer, const PendingQuery *entry,
                           RealTime previous_answer) {
    return int64_max(entry->sent + pacer->base, previous_answer) +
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
    return last_answer + lateness(pacer, now) - pacer->base - now;
}

static bool may_ask(const Pacer *pacer) {
    return pacer->route == ROUTE_DIRECT || pacer->route == ROUTE_RELAYED;
}

static bool gave_up(const Pacer *pacer, RealTime now) {
    const RealTime patience = pacer->route == ROUTE_RELAYED ? RELAYED_PATIENCE : PATIENCE;
    return !may_ask(pacer) || lateness(pacer, now) > (pacer->heard ? patience : FIRST_PATIENCE);
}

static bool is_unpaced(const Pacer *pacer, RealTime now) {
    return pacer->route >= ROUTE_ASIDE ||
           (pacer->route == ROUTE_RELAYED && !pacer->heard && gave_up(pacer, now));
}

static bool is_settling(const Pacer *pacer) {
    return pacer->route == ROUTE_RELAYED && !pacer->heard && pacer->reminders == 0;
}

static bool needs_sounding(const Pacer *pacer, RealTime now) {
    return pacer->long_soundings > 0 || (pacer->limited_frames >= SOUNDING_LIMITED_FRAMES &&
                                         now - pacer->sounded_at >= SOUNDING_PERIOD);
}

static bool link_has_room(const Pacer *pacer, RealTime now) {
    if (is_unpaced(pacer, now)) {
        return true;
    }
    if (is_settling(pacer) || (pacer->count > 0 && now < pacer->asked_alone_at + SOUNDING_LEAD)) {
        return false;
    }
    if (!pacer_hears(pacer, now)) {
        return now >= pacer->budget_free_at;
    }
    if (needs_sounding(pacer, now) || pacer->count >= MOST_PENDING_FRAMES) {
        return false;
    }
    return pacer->count == 0 || (knows_rate(pacer) && backlog(pacer, now) <= SLACK);
}

static void account_for_frame(Pacer *pacer, RealTime took, double rate, RealTime now) {
    bandwidth_observe(&pacer->bandwidth, (FrameCost){took, rate, pacer->held}, now);
    if (pacer->held && pacer->limited_frames < SOUNDING_LIMITED_FRAMES) {
        pacer->limited_frames++;
    }
    pacer->held = false;
}

static RealTime budgeted_time(const Pacer *pacer, size_t bytes) {
    if (!pacer->heard) {
        return time_to_carry(pacer, bytes);
    }
    /* A multiplexer may be giving the answers to another pane, while ours is still in sight. */
    return pacer->route == ROUTE_RELAYED ? 2 * time_to_carry(pacer, bytes)
                                         : (RealTime)bytes * SECOND / STALLED_BYTES_PER_SECOND;
}

static void charge_budget(Pacer *pacer, size_t bytes, RealTime now) {
    const RealTime took = budgeted_time(pacer, bytes);
    pacer->budget_free_at = int64_max(pacer->budget_free_at, now - SLACK) + took;
    if (!pacer->heard && gave_up(pacer, now)) {
        account_for_frame(pacer, took, PACER_MUTE_BYTES_PER_SECOND, now);
    }
}

/* Taking a queue for length would make every later queue invisible. So a longer link is believed
 * only when soundings in a row, with no frame among them, have found it so. */
static void measure_length(Pacer *pacer, RealTime round_trip) {
    if (round_trip > pacer->base + SLACK) {
        if (++pacer->long_soundings < SOUNDINGS_TO_BELIEVE) {
            return;
        }
        pacer->carried_bytes = pacer->carried_time = 0; /* They took length for slowness. */
    }
    pacer->long_soundings = 0;
    pacer->base = round_trip;
}

/* Overrating the link floods it for a whole round trip, so the rate may only rise step by step. */
static void measure_rate(Pacer *pacer, const PendingQuery *entry, RealTime now) {
    const RealTime took = now - int64_max(entry->sent + pacer->base, pacer->answered_at);
    const RealTime least = time_to_carry(pacer, entry->bytes) / MOST_SPEED_UP + 1;
    pacer->carried_bytes = pacer->carried_bytes * FADE + (double)entry->bytes;
    pacer->carried_time = pacer->carried_time * FADE + (double)int64_max(took, least);
    account_for_frame(pacer, took, pacer->carried_bytes / pacer->carried_time * 1e9, now);
}

static void measure(Pacer *pacer, const PendingQuery *entry, RealTime now) {
    const RealTime round_trip = int64_max(1, now - entry->sent);
    if (!pacer->heard || round_trip < pacer->base) {
        pacer->base = round_trip;
    }
    /* An answer that is credited to a long-lost query must not move the mean far. */
    const RealTime rise = round_trip - pacer->round_trip;
    pacer->round_trip += pacer->heard ? int64_min(rise, FIRST_REMINDER) / 4 : rise;
    if (entry->sounding) {
        measure_length(pacer, round_trip);
    } else if (entry->bytes > 0) {
        measure_rate(pacer, entry, now);
    }
}

static bool needs_reminder(const Pacer *pacer, RealTime now) {
    if (is_settling(pacer)) {
        return now - pacer->asked_at >= RELAY_SETTLING;
    }
    const RealTime interval = FIRST_REMINDER << (pacer->reminders > 0 ? pacer->reminders - 1 : 0);
    /* On a link that has grown longer, each late reminder would else cause the next. */
    const RealTime usual = int64_max(0, pacer->round_trip - pacer->base);
    if (lateness(pacer, now) < usual + FIRST_REMINDER || now - pacer->asked_at < interval) {
        return false;
    }
    if (pacer->route == ROUTE_RELAYED && gave_up(pacer, now)) {
        return pacer->touched; /* Otherwise the answer might be typed into another pane. */
    }
    return pacer->heard || pacer->reminders < UNHEARD_REMINDERS;
}

Query pacer_start(Pacer *pacer, Route route, RealTime now) {
    *pacer = (Pacer){.route = route, .routine = QUERY_STATUS, .answered_at = now};
    return may_ask(pacer) ? sound(pacer, now) : QUERY_NONE;
}

bool pacer_admits(Pacer *pacer, RealTime now) {
    const bool admitted = link_has_room(pacer, now);
    pacer->held = pacer->held || !admitted;
    return admitted;
}

Query pacer_sent(Pacer *pacer, size_t bytes, RealTime now) {
    const bool unheeded = gave_up(pacer, now);
    if (!pacer_hears(pacer, now) && !is_unpaced(pacer, now)) {
        charge_budget(pacer, bytes, now);
    }
    if (unheeded || pacer->count >= MOST_PENDING_FRAMES) {
        return QUERY_NONE;
    }
    return launch(pacer, (PendingQuery){.sent = now, .bytes = bytes, .query = pacer->routine});
}

/* Answers keep their order, so the queries before this one are lost. Behind a multiplexer that has
 * been silent, all of them most likely are. Returns `count` if there is no such query. */
static size_t find_answered(const Pacer *pacer, Query query, RealTime now) {
    const bool newest = pacer->route == ROUTE_RELAYED && gave_up(pacer, now);
    size_t found = pacer->count;
    for (size_t i = 0; i < pacer->count && (newest || found == pacer->count); i++) {
        found = pending_at(pacer, i)->query == query ? i : found;
    }
    return found;
}

void pacer_answered(Pacer *pacer, Query query, RealTime now) {
    const size_t lost = find_answered(pacer, query, now);
    if (++pacer->surplus > 0 && pacer->route == ROUTE_RELAYED) {
        pacer->route = ROUTE_SHARED;
        pacer->bandwidth = (Bandwidth){0};
    }
    if (pacer->route == ROUTE_SHARED) {
        pacer->answered_at = now;
        pacer->heard = true;
        return;
    }
    if (lost == pacer->count) {
        return;
    }
    /* After a loss it is not certain which query this answers, nor what the link has carried. */
    PendingQuery entry = *pending_at(pacer, lost);
    entry.bytes = lost > 0 || gave_up(pacer, now) ? 0 : entry.bytes;
    measure(pacer, &entry, now);
    forget_pending(pacer, lost + 1);
    if (!pacer->heard) {
        pacer->routine = query; /* Some terminals know only one kind. */
    }
    pacer->heard = true;
    pacer->answered_at = now;
    pacer->budget_free_at = now;
    pacer->reminders = 0;
    pacer->touched = false;
}

void pacer_touched(Pacer *pacer) {
    pacer->touched = true;
}

Query pacer_poll(Pacer *pacer, RealTime now) {
    if (!may_ask(pacer)) {
        return pacer->route == ROUTE_ASIDE && pacer->touched
                   ? pacer_start(pacer, ROUTE_RELAYED, now)
                   : QUERY_NONE;
    }
    if (pacer->count == 0) {
        return pacer->heard && needs_sounding(pacer, now) ? sound(pacer, now) : QUERY_NONE;
    }
    if (!needs_reminder(pacer, now)) {
        return QUERY_NONE;
    }
    pacer->reminders += pacer->reminders < UNHEARD_REMINDERS;
    pacer->touched = false;
    return launch(pacer,
                  (PendingQuery){.sent = now, .query = other_kind(pending_at(pacer, 0)->query)});
}

Query pacer_finish(Pacer *pacer, RealTime now) {
    pacer->touched = false;
    pacer->limited_frames = pacer->long_soundings = 0;
    /* A multiplexer stops its reports at once, and would drop the query as it changes screens. */
    if (pacer->route == ROUTE_RELAYED || !pacer_hears(pacer, now)) {
        return QUERY_NONE;
    }
    return launch(pacer, (PendingQuery){.sent = now, .query = pacer->routine});
}

bool pacer_expects_answer(const Pacer *pacer, RealTime now) {
    if (pacer->route == ROUTE_SHARED) {
        /* How many are still to come is not known, and another terminal may be farther away. */
        return pacer->heard && now < pacer->answered_at + FIRST_PATIENCE;
    }
    const bool just_asked = pacer->heard && now < pacer->asked_at + pacer->base + FIRST_REMINDER;
    return pacer->count > 0 && (!gave_up(pacer, now) || just_asked);
}

bool pacer_hears(const Pacer *pacer, RealTime now) {
    return pacer->heard && !gave_up(pacer, now);
}
