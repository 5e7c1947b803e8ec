/* What a match calls of each of its seats. */
#ifndef SIM_SEAT_H
#define SIM_SEAT_H

#include "internal.h"

/* Goes through the seats of one match. */
#define EACH_MEMBER(Type, member, seat)                                              \
    for (Type *member = (seat)->sim->seats; /* NOLINT(bugprone-macro-parentheses) */ \
         (member) < (seat)->sim->seats + (seat)->sim->lane_count; (member)++)        \
        if (seat_has_member(seat, (member)->lane->index))

static inline const NetDef *net_of(const Seat *seat) {
    return &seat->lane->loop.def.net;
}

static inline Telemetry *telemetry_of(const Seat *seat) {
    return seat->sim->monitors[seat->lane->index].telemetry;
}

/* Makes the lane a peer from its present tick on, with a session that is not yet connected. */
void seat_start_session(Seat *seat);
/* The tick that the seat's match must still reach, as far as is known. */
int64_t seat_needed_tick(const Seat *seat);
/* Tells the lane the first tick that it may not run yet. */
void seat_update_limit(const Seat *seat);
/* Takes the packets that have arrived, and rolls back if they show a wrong guess. */
void seat_receive(Seat *seat);
/* Compares the hashes that have come, and makes their ticks final. A desync or a blow-up sets the
 * `stop_tick` of all members. */
void seat_verify_ticks(Seat *seat);
/* Makes the next tick final, and measures it. */
void seat_finalise_tick(const Seat *seat);
/* Gives the session the ticks and the input that the lane has added. */
void seat_take_from_lane(Seat *seat);
/* Sends what is due. Returns false if the match cannot go on. */
bool seat_end_frame(Seat *seat);

#endif
