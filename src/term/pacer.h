/* Flow control for the link to the terminal. The pacer decides when a frame may be sent, and
 * whether the link is so slow that frames should be made smaller. It does no I/O and reads no
 * clock.
 *
 * A write never shows that the terminal is behind, because sshd takes megabytes without blocking.
 * So we send a query after each frame, and the terminal answers when it has read that far. The
 * answers' times give the link's latency and its rate. From those two we predict when the link will
 * have carried all that has been sent, and skip frames until shortly before then.
 *
 * A "probe" is a query that is sent alone on an idle link, to measure the latency. A "retry" is a
 * query that is sent because an answer is overdue. A "multiplexer" is tmux or screen.
 *
 * A function that returns a Query has counted it as sent, so the caller must send it. */
#ifndef TERM_PACER_H
#define TERM_PACER_H

#include <stddef.h>

#include "ticklab/base/time.h"

/* Decides whether the link has low bandwidth. It switches that on quickly and off slowly, because a
 * picture that keeps gaining and losing its colours is worse than either. All zeros is the
 * start. */
typedef struct {
    bool low_bandwidth;
    bool started;
    RealTime slow_time;    /* the link's total time for the latest run of slow frames */
    RealTime mean_time;    /* a moving average of the link's time for one frame */
    double rate_when_slow; /* bytes a second, when `low_bandwidth` was set */
    RealTime quick_since, quick_needed; /* frames must stay quick this long to clear it */
} Bandwidth;

/* Answers have no sequence number. There are two kinds of query so that an answer of one kind can
 * show that an earlier query of the other kind was lost. */
typedef enum { QUERY_NONE, QUERY_STATUS, QUERY_POSITION } Query;

/* How queries reach the terminal. */
typedef enum {
    ROUTE_NONE,    /* the terminal would not understand a query */
    ROUTE_DIRECT,  /* if no answers come, frames are limited to an assumed rate */
    ROUTE_RELAYED, /* through a multiplexer; if none ever answers, frames go at full rate */
    /* These two also go through a multiplexer. They get no queries, and frames go at full rate. */
    ROUTE_INACTIVE_PANE, /* answers would go to another pane, until a key shows otherwise */
    ROUTE_SHARED,        /* several terminals would answer, each over its own link */
} Route;

enum { PACER_MOST_PENDING = 256, PACER_ASSUMED_BYTES_PER_SECOND = 16000 };

/* An unanswered query, and the size of the frame before it. */
typedef struct {
    RealTime sent;
    size_t bytes;
    Query query;
    bool is_probe;
} PendingQuery;

typedef struct {
    Route route;
    Query usual_query;                        /* the kind that is sent after each frame */
    PendingQuery pending[PACER_MOST_PENDING]; /* a ring buffer */
    size_t oldest, count;

    bool has_answered;     /* the terminal has answered at least once */
    int64_t extra_answers; /* answers minus queries; above 0, a second terminal is answering */
    RealTime answered_at, asked_at, asked_alone_at, probed_at;
    RealTime base_rtt;                  /* the round trip time of an idle link */
    RealTime round_trip;                /* a moving average that includes frames; 0 while unknown */
    double carried_bytes, carried_time; /* decaying sums, whose ratio is the link's rate */

    RealTime budget_free_at; /* without answers: when the next frame may be sent */
    bool skipped;            /* a frame was skipped since the last one that was measured */
    int skips;               /* how often that has happened since the last probe */
    int long_probes;         /* probes in a row that took much longer than `base_rtt` */
    int retries;             /* since the last answer */
    bool has_new_input;      /* the user has typed since the last retry */
    Bandwidth bandwidth;
} Pacer;

/* Returns the first query. */
Query pacer_start(Pacer *pacer, Route route, RealTime now);

/* Call this only when a frame is waiting, because a refusal counts as a skipped frame. */
bool pacer_may_send(Pacer *pacer, RealTime now);
/* Returns the query to put after the frame. */
Query pacer_sent(Pacer *pacer, size_t bytes, RealTime now);
void pacer_answered(Pacer *pacer, Query query, RealTime now);
/* Call this for each key. It shows that a multiplexer sends its input to our pane, so that it is
 * safe to send queries again. */
void pacer_note_input(Pacer *pacer);

/* Call this often. Returns a probe or a retry, if one is due. */
Query pacer_poll(Pacer *pacer, RealTime now);
/* Returns a query whose answer shows that the terminal has read everything. */
Query pacer_finish(Pacer *pacer, RealTime now);

/* Whether an answer is thought to be on its way. */
bool pacer_expects_answer(const Pacer *pacer, RealTime now);
/* Whether answers are arriving, so that frames are paced by them. */
bool pacer_gets_answers(const Pacer *pacer, RealTime now);

#endif
