/* A session is one peer's side of a match: lockstep or rollback, the exchange of inputs and hashes,
 * and time sync. Without other peers, it can run a sync test. All that it knows of the game is the
 * five calls of NetGame.
 *
 * A tick is "confirmed" once it has run with every player's real input, and "verified" once every
 * other peer's hash for it has been compared with this peer's. The journal has only the changes of
 * the buttons, so a tick that runs without a player's input predicts that nothing has changed. */
#ifndef TICKLAB_NET_SESSION_H
#define TICKLAB_NET_SESSION_H

#include "ticklab/net/link.h"

typedef struct {
    void *context;
    void (*save)(void *context);               /* keeps the present state under its tick */
    void (*load)(void *context, int64_t tick); /* goes back to a saved state */
    void (*advance)(void *context);            /* runs the next tick again */
    uint64_t (*hash)(void *context);           /* of the present state */
    /* Takes another player's input, for the tick that sampled it. That may be past or to come. */
    void (*add_input)(void *context, const Input *input);
} NetGame;

/* What a session knows of another peer. */
typedef struct {
    int id;              /* the caller's number for it */
    int64_t input_delay; /* its own */
    NetLink out, *in;
    Coverage received, acknowledged; /* of its outbox, and of ours */
    ARRAY_OF(TickHash) hashes;       /* that it has sent, and that have not been compared yet */

    /* For time sync. */
    Packet newest; /* that has come from it */
    bool is_fresh; /* it came in this frame */
    bool has_lead;
    int64_t lead;      /* see Packet */
    double mean_ahead; /* how many ticks this peer is ahead of it */
} Remote;

typedef struct {
    NetGame game;
    int64_t max_prediction; /* 0 is lockstep */
    int64_t sync_test;
    int64_t tick, verified;
    Outbox outbox;
    int64_t sampled; /* the outbox has the inputs that were sampled before this tick */
    bool has_new_input;
    Remote remotes[MAX_PLAYERS - 1];
    int remote_count;
    int64_t sent_sampled; /* `sampled`, when it last sent */
    RealTime next_resend;
    int64_t next_skip;     /* the first tick at which time sync may hold it back again */
    int64_t wrong_guesses; /* how many packets in a row have caused a rollback */
    int64_t first_stale;   /* the first tick that a rollback ran and did not save; or INT64_MAX */
    bool has_failed_test;
} Session;

/* Starts at a tick at which all peers have the same state and all earlier input, and which the
 * game has saved. A session must not move once it is connected. */
void session_start(Session *session, const NetGame *game, const NetDef *def, int64_t tick);
/* Tells it of another peer, whose number and input delay these are. `seed` is for the link
 * that leads there. The caller then sets `in` to the link that comes from there. */
Remote *session_add_remote(Session *session, int id, int64_t input_delay, uint64_t seed);
void session_free(Session *session);

/* As a frame starts: takes the packets that have arrived, and rolls back if they show a wrong
 * guess. Returns how many ticks it ran again. */
int64_t session_receive(Session *session, RealTime now);
/* The first tick that may not run yet. */
int64_t session_tick_limit(const Session *session);
/* Adds one of this peer's own inputs, which the tick `sampled` has sampled. */
void session_add_input(Session *session, const Input *input);
/* Call it after each new tick. */
void session_add_tick(Session *session);
/* Runs the last ticks again, and returns how many. If a state differs from its first run, it calls
 * `report` before that is overwritten, but only the first time. */
int64_t session_test(Session *session, void (*report)(void *context));
/* As a frame ends: sends what is due. Returns true if the peer is ahead of another, and should skip
 * one tick of `tick_length` real time. */
bool session_send(Session *session, const NetDef *def, RealTime now, RealTime tick_length);
/* Ends a match's waiting: sends everything without delay or loss. The receivers must still call
 * session_receive. A sync test confirms all of its ticks. */
void session_flush(Session *session);

int64_t session_confirmed(const Session *session);
/* Verifies the next tick, or returns false if it cannot yet. `*differing` becomes the number of a
 * peer that has another hash for it, or -1. */
bool session_verify_next(Session *session, int *differing);
/* The peer whose input it needs first, or NULL if there are none. */
const Remote *session_slowest_remote(const Session *session);

#endif
