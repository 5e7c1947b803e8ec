/* A pacer on a simulated link: a queue without end, a wire of a fixed rate, and a delay. */
#ifndef TESTS_TERM_LINK_H
#define TESTS_TERM_LINK_H

#include "term/decoder.h"
#include "term/pacer.h"
#include "ticklab/base/random.h"
#include "unit.h"

#define MS MILLISECOND
#define FRAME_PERIOD (SECOND / 120)

enum { ANSWERS_MAX = 4096, COLOUR_FACTOR = 2, QUERY_BYTES = 4 };

typedef struct {
    RealTime at;
    uint8_t byte;
} Arrival;

/* What the viewer saw during one call of run(). */
typedef struct {
    double fps, bytes_per_second;
    RealTime worst_lag, longest_gap;
    int queries, mode_changes, keys;
} Seen;

typedef struct {
    int64_t rate;
    RealTime round_trip, jitter;
    RealTime split; /* between an answer's first byte and the rest */
    size_t frame_bytes;
    bool ignores[QUERY_POSITION + 1];
    int lose_next, lose_every;

    Pacer pacer;
    Decoder decoder;
    RealTime now, free_at, frame_due, shown_at;
    Arrival arrivals[ANSWERS_MAX];
    size_t first, end;
    Random random;
    Seen seen;
} Link;

static inline void queue_answer(Link *link, Query query, RealTime at) {
    at += (RealTime)(random_next(&link->random) % (uint64_t)(link->jitter + 1));
    for (const char *byte = query == QUERY_STATUS ? "\033[0n" : "\033[7;12R"; *byte; byte++) {
        assert_true(link->end - link->first < ANSWERS_MAX);
        link->arrivals[link->end++ % ANSWERS_MAX] =
            (Arrival){*byte == '\033' ? at : at + link->split, (uint8_t)*byte};
    }
}

/* Returns how long these bytes take to reach the screen. */
static inline RealTime transmit(Link *link, size_t bytes, Query query) {
    bytes += query != QUERY_NONE ? QUERY_BYTES : 0;
    link->free_at = int64_max(link->free_at, link->now) + (RealTime)bytes * SECOND / link->rate;
    if (query != QUERY_NONE) {
        link->seen.queries++;
        const bool lost = link->lose_every > 0 && link->seen.queries % link->lose_every == 0;
        if (link->lose_next > 0) {
            link->lose_next--;
        } else if (!lost && !link->ignores[query]) {
            queue_answer(link, query, link->free_at + link->round_trip);
        }
    }
    return link->free_at + link->round_trip / 2 - link->now;
}

static inline void receive(Link *link) {
    Token token;
    while (link->first < link->end && link->arrivals[link->first % ANSWERS_MAX].at <= link->now) {
        const uint8_t *const byte = &link->arrivals[link->first++ % ANSWERS_MAX].byte;
        ByteRange range = {byte, byte + 1};
        while (decoder_next(&link->decoder, &range, link->now, &token)) {
            link->seen.keys += token.kind == TOKEN_EVENT;
            pacer_answered(&link->pacer, token.kind == TOKEN_STATUS ? QUERY_STATUS : QUERY_POSITION,
                           link->now);
        }
    }
    const bool expected = pacer_expects_answer(&link->pacer, link->now);
    if (link->now >= decoder_deadline(&link->decoder, expected)) {
        link->seen.keys += decoder_expire(&link->decoder, &token);
    }
}

static inline void offer_frame(Link *link) {
    transmit(link, 0, pacer_poll(&link->pacer, link->now));
    if (!pacer_may_send(&link->pacer, link->now)) {
        return;
    }
    const size_t bytes =
        link->frame_bytes * (link->pacer.bandwidth.low_bandwidth ? 1 : COLOUR_FACTOR);
    const RealTime lag = transmit(link, bytes, pacer_sent(&link->pacer, bytes, link->now));
    link->seen.worst_lag = int64_max(link->seen.worst_lag, lag);
    link->seen.longest_gap = int64_max(link->seen.longest_gap, link->now - link->shown_at);
    link->seen.fps++;
    link->seen.bytes_per_second += (double)bytes;
    link->shown_at = link->now;
}

static inline Seen run(Link *link, double seconds) {
    link->seen = (Seen){0};
    for (const RealTime end = link->now + (RealTime)(seconds * 1e9); link->now < end;
         link->now += MS) {
        const bool was_thin = link->pacer.bandwidth.low_bandwidth;
        receive(link);
        if (link->now >= link->frame_due) {
            link->frame_due += FRAME_PERIOD;
            offer_frame(link);
        }
        link->seen.mode_changes += link->pacer.bandwidth.low_bandwidth != was_thin;
    }
    link->seen.fps /= seconds;
    link->seen.bytes_per_second /= seconds;
    return link->seen;
}

static inline void connect_link(Link *link, Route route) {
    transmit(link, 0, pacer_start(&link->pacer, route, link->now));
}

#endif
