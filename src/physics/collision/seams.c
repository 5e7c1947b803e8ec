#include "seams.h"

/* A manifold here has the static piece as its body
 * a, and the moving body as b. */

static int points_near(const Seam *seam, const Manifold *manifold, double distance) {
    const double lever = vec_cross(seam->corner, manifold->normal);
    int count = 0;
    for (int i = 0; i < manifold->count; i++) {
        count += fabs(manifold->points[i].lever_a - lever) <= distance;
    }
    return count;
}

/* Whether the contact is at the seam's corner. The neighbour may hide only the start of the piece's
 * flank, and a contact with the rest of it is real. */
static bool is_at_corner(const Seam *seam, const Manifold *manifold, const Collider *body) {
    const Vec2 normal = manifold->normal;
    if (vec_dot(normal, seam->edges[0]) > NORMAL_ROUNDING ||
        vec_dot(normal, seam->edges[1]) > NORMAL_ROUNDING) {
        return false;
    }
    const int near = points_near(seam, manifold, DEEPEST_SINK * body->size);
    const bool on_flank = vec_distance(normal, seam->flank) <= FLUSH_BEND;
    return near > 0 && (!on_flank || (body->corner_count > 0 && near == manifold->count));
}

/* The body's centre is at `offset` from the piece's. */
static bool is_ghost(const Seam *seam, const Manifold *manifold, const Collider *body,
                     Vec2 offset) {
    return vec_dot(manifold->normal, seam->onward) > NORMAL_ROUNDING &&
           seam->misfit <= SLOP * body->size &&
           vec_dot(vec_sub(offset, seam->corner), seam->out) > 0 &&
           is_at_corner(seam, manifold, body);
}

/* The answer must not depend on the order of the seams, which the broad phase's tree decides. */
static void remove_ghost(Manifold *manifold, const World *world, Slot piece, Slot mover,
                         const Hull *a, const Hull *b) {
    const ColdData *const cold = &world->cold_data.items[piece];
    const Collider *const body = &world->colliders.items[mover];
    const Seam *const seams = world->scratch->seams.items + cold->first_seam;
    bool ghost = false;
    int32_t face = NO_FACE;
    for (const Seam *seam = seams; seam < seams + cold->seam_count; seam++) {
        if (is_ghost(seam, manifold, body, vec_sub(b->pos, a->pos))) {
            ghost = true;
            face = seam->face > face ? seam->face : face;
        }
    }
    if (face != NO_FACE) {
        manifold_with_face(manifold, *a, face, *b, SLOP * body->size);
    } else if (ghost) {
        manifold->count = 0;
    }
}

/* A pair with a wall may be left from before its body was pinned. */
Manifold seams_remove_ghost(Manifold manifold, const World *world, const Pair *pair, Hull a,
                            Hull b) {
    if (world->colliders.items[pair->a].has_seams) {
        remove_ghost(&manifold, world, pair->a, pair->b, &a, &b);
    } else if (pair->a != GROUND) {
        manifold_swap(&manifold);
        remove_ghost(&manifold, world, pair->b, pair->a, &b, &a);
        manifold_swap(&manifold);
    }
    return manifold;
}
