/* A simulated link carries packets from one peer to another. It delays, reorders and loses them by
 * seeded random numbers, so a run can be repeated. There is no real socket. */
#ifndef TICKLAB_NET_LINK_H
#define TICKLAB_NET_LINK_H

#include "ticklab/base/random.h"
#include "ticklab/scene/journal.h"

/* All that a peer tells the others. It keeps each item until all of them have acknowledged it. */
typedef struct {
    Inputs inputs;             /* of its own players, by the tick that sampled them */
    ARRAY_OF(TickHash) hashes; /* one for each tick. Only those of confirmed ticks are sent */
} Outbox;

/* How much of one peer's outbox a packet covers, or another peer has received. */
typedef struct {
    int64_t sampled;   /* the inputs that were sampled before this tick */
    int64_t confirmed; /* the hashes up to this tick */
} Coverage;

/* A packet repeats everything that has not been acknowledged, so the next one covers a loss. */
typedef struct {
    const Outbox *outbox; /* in place of a copy: the receiver reads only as far as `covered` */
    Coverage covered, acknowledged;
    int64_t tick; /* the sender's */
    bool has_lead;
    int64_t lead; /* the sender's tick, minus the last that it had heard of from the receiver */
    bool has_new_input; /* it is the first that carries some input */

    /* The link sets these. */
    int64_t number;
    RealTime sent, arrives;
    bool is_lost; /* it stays in the link until `arrives`, so that the loss can be drawn */
} Packet;

/* Seed `random`, and zero the rest. Release it with free(link.packets.items). */
typedef struct {
    ARRAY_OF(Packet) packets; /* in flight, in the order in which they arrive */
    int64_t sent_count;
    Random random;
} NetLink;

void net_link_send(NetLink *link, Packet packet, const NetDef *def, RealTime now);
/* Takes the next packet that has arrived by `now`. Returns false if there is none. */
bool net_link_receive(NetLink *link, RealTime now, Packet *packet);

#endif
