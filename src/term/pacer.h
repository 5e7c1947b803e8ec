/* When a frame may be sent, and whether the link is so thin that frames should be made cheaper. */
#ifndef TERM_PACER_H
#define TERM_PACER_H

#include <stddef.h>

#include "ticklab/base/time.h"

/* Whether the link is so thin that frames should be made cheaper. It is quick to say so and slow to
 * take it back, because a picture that keeps gaining and losing its colours is worse than either.
 */

/* All zeros is the start. */
typedef struct {
    bool low_bandwidth;
    bool started;
    RealTime strain; /* the link's time for the latest run of slow frames */
    RealTime usual;  /* a running mean of `took` */
    double low_rate;
    RealTime calm_since, calm_needed;
} Bandwidth;

/* When a frame may be sent. Pure: no I/O and no clock.
 *
 * A write never tells that the viewer is behind, because sshd takes megabytes without blocking. So
 * a query follows each frame, and the terminal answers it on reading that far. The answers' times
 * give the length of the link and its rate, those two say when the link will have carried all that
 * has been sent, and frames are skipped until shortly before then.
 *
 * A function that returns a Query has counted it as sent: the caller must send it. */

/* Answers carry no number. There are two kinds so that one can show that the other was lost. */
typedef enum { QUERY_NONE, QUERY_STATUS, QUERY_POSITION } Query;

typedef enum {
    ROUTE_NONE,    /* the terminal would not understand a query */
    ROUTE_DIRECT,  /* without answers, frames get a byte budget */
    ROUTE_RELAYED, /* through a multiplexer; if none ever answers, frames go at full rate */
    /* These two are relayed too, but get no queries, and frames at full rate. */
    ROUTE_ASIDE,  /* until a key shows that the answers would not go to another pane */
    ROUTE_SHARED, /* several terminals would answer, and there is no one link to keep pace with */
} Route;

enum { PACER_MOST_PENDING = 256, PACER_MUTE_BYTES_PER_SECOND = 16000 };

/* An unanswered query, and the frame before it. */
typedef struct {
    RealTime sent;
    size_t bytes;
    Query query;
    bool sounding; /* sent alone on an empty link, to measure its length */
} PendingQuery;

typedef struct {
    Route route;
    Query routine; /* the kind that follows frames */
    PendingQuery pending[PACER_MOST_PENDING];
    size_t oldest, count;

    bool heard;
    int64_t surplus; /* answers beyond the queries, which only a second terminal can give */
    RealTime answered_at, asked_at, asked_alone_at, sounded_at;
    RealTime base;                      /* the round trip of an empty link */
    RealTime round_trip;                /* a running mean, frames included; 0 while unknown */
    double carried_bytes, carried_time; /* fading sums, whose ratio is the link's rate */

    RealTime budget_free_at;
    bool held;          /* a frame was refused since the last one was accounted for */
    int limited_frames; /* the times that happened since the last sounding */
    int long_soundings; /* in a row, that found the link longer than `base` */
    int reminders;      /* since the last answer */
    bool touched;       /* the user has typed since the last reminder */
    Bandwidth bandwidth;
} Pacer;

/* Returns the first query. */
Query pacer_start(Pacer *pacer, Route route, RealTime now);

/* Asks on behalf of a frame that is waiting: a refusal counts as a skipped frame. */
bool pacer_admits(Pacer *pacer, RealTime now);
/* Returns the query to put after the frame. */
Query pacer_sent(Pacer *pacer, size_t bytes, RealTime now);
void pacer_answered(Pacer *pacer, Query query, RealTime now);
/* A key shows that a multiplexer gives its input to us, so that it is safe to ask again. */
void pacer_touched(Pacer *pacer);

/* Call this often. Returns a query that is due without a frame. */
Query pacer_poll(Pacer *pacer, RealTime now);
/* Returns a query whose answer shows that the terminal has read everything. */
Query pacer_finish(Pacer *pacer, RealTime now);

/* Whether an answer is thought to be on its way. */
bool pacer_expects_answer(const Pacer *pacer, RealTime now);
/* Whether frames are paced by answers at present. */
bool pacer_hears(const Pacer *pacer, RealTime now);

#endif
