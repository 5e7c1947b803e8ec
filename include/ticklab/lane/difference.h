/* Finds what differs between two states of one scene, and puts it into words. */
#ifndef TICKLAB_LANE_DIFFERENCE_H
#define TICKLAB_LANE_DIFFERENCE_H

#include "ticklab/physics/world.h"
#include "ticklab/scene/scene.h"

/* All zeros is none. */
typedef struct {
    char what[sizeof(NameText) + sizeof ".angle"]; /* such as "ball.x", or a variable's name */
    NumberText values[2];
    BodyRef body;     /* one that differs, in the first state; no name if none does */
    bool is_unsaved;  /* `what` is an unsaved variable */
    int64_t draws[2]; /* how many random numbers each state has drawn */
} Difference;

/* Adds the numbers of a state: x, y, vx, vy, angle and spin of each body, then each variable, and
 * then how many random numbers it has drawn. */
void state_add_values(StateValues *out, const Scene *scene, const World *world, int64_t tick);
size_t state_value_count(const Scene *scene, const World *world);

static inline ShortChecksum short_checksum(const World *world) {
    const Checksum checksum = world_checksum(world);
    return (ShortChecksum){checksum.sum & CHECKSUM_MASK, checksum.weighted_sum & CHECKSUM_MASK};
}

Difference difference_of_worlds(const Scene *scene, const World *a, const World *b);
/* The second state is given by its numbers. If the item `suspect` differs, that one is named. Items
 * are numbered as for a Checksum, and 0 is none. */
Difference difference_from_values(const Scene *scene, const World *world, const StateValue *values,
                                  size_t count, size_t suspect);
/* Names an item, without any values. */
Difference difference_in_item(const Scene *scene, const World *world, size_t item);
/* Adds "ball.x is 1 FIRST, but 2 SECOND", and the cause if it shows. */
void difference_write(Text *out, const Difference *difference, const char *first,
                      const char *second);

#endif
