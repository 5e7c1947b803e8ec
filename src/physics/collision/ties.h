/* Finds the bodies that meet two others at one moment, from the predicted times of their pairs.
 * Times are counted back from an end, so the greatest is the earliest. */
#ifndef PHYSICS_COLLISION_TIES_H
#define PHYSICS_COLLISION_TIES_H

#include "narrow.h"

static inline void note_meeting_of(const World *world, Slot slot, int32_t pair, double time,
                                   double window) {
    if (!collider_is_dynamic(&world->colliders.items[slot])) {
        return;
    }
    FirstMeeting *const first = &world->scratch->first_meetings.items[slot];
    const double lead = first->pair == 0 ? HUGE_VAL : time - first->time;
    if (lead > window) {
        *first = (FirstMeeting){time, pair + 1, false};
    } else if (lead >= -window && first->pair != pair + 1) {
        first->tied = true;
    }
}

/* The pieces of a surface are not exactly level, so meetings with them may lie farther apart. */
static inline void ties_note(const World *world, int32_t index, double time) {
    const Pair *const pair = &world->pairs.items[index];
    const double window = pair_has_seams(world, pair) ? SEAM_TIE_TIME : TIE_TIME;
    note_meeting_of(world, pair->a, index, time, window);
    note_meeting_of(world, pair->b, index, time, window);
}

/* Returns whether the body has a tie, and forgets what was noted. */
static inline bool ties_take(const World *world, Slot slot) {
    FirstMeeting *const first = &world->scratch->first_meetings.items[slot];
    const bool tied = first->tied;
    *first = (FirstMeeting){0};
    return tied;
}

#endif
