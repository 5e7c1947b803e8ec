/* Delays, reorders and loses packets. */
#include "ticklab/net/link.h"

/* Each packet draws both numbers, so that a change of the loss does not change the jitter. */
void net_link_send(NetLink *link, Packet packet, const NetDef *def, RealTime now) {
    const double extra = random_between(&link->random, 0, (double)def->jitter.ns);
    packet.is_lost = random_between(&link->random, 0, 100) < def->loss;
    packet.number = link->sent_count++;
    packet.sent = now;
    packet.arrives = now + def->latency.ns + (RealTime)extra;
    size_t place = link->packets.count;
    while (place > 0 && link->packets.items[place - 1].arrives > packet.arrives) {
        place--;
    }
    ARRAY_INSERT(link->packets, place, packet);
}

/* A simulated frame's end is rounded up to a nanosecond. Without this allowance, a latency of whole
 * frames would sometimes take one frame more. */
enum { ROUNDING = 1 };

bool net_link_receive(NetLink *link, RealTime now, Packet *packet) {
    while (link->packets.count > 0 && link->packets.items->arrives <= now + ROUNDING) {
        *packet = *link->packets.items;
        DROP_FIRST(link->packets, 1);
        if (!packet->is_lost) {
            return true;
        }
    }
    return false;
}
