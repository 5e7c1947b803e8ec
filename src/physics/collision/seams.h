/* Seams: static pieces that meet flush act as one surface.
 *
 * A body lies slightly inside what it rests on, and contacts are made before shapes touch. So the
 * end of the next piece would stand in its way, though it is level with the surface or beneath it:
 * a ghost collision. A seam is a corner of one piece that lies on a face of another. From there, no
 * normal may lean towards the side on which that face goes on. */
#ifndef PHYSICS_COLLISION_SEAMS_H
#define PHYSICS_COLLISION_SEAMS_H

#include "manifold.h"

enum { NO_FACE = -1 };

/* Directions are unit vectors in the world. */
typedef struct Seam {
    Vec2 corner;      /* from the centre of its body */
    Vec2 edges[2];    /* along its own outline, away from the corner */
    Vec2 flank;       /* the normal of its own face that the neighbour hides */
    Vec2 out, onward; /* the neighbour's face: its normal, and the way that it goes on */
    double misfit;    /* how far the corner is from that face */
    int32_t face;     /* its own face that continues the surface, or NO_FACE if that bends away */
} Seam;

/* Returns the manifold without its ghost collision, if it has one. One of the two bodies must have
 * seams. Arguments are passed by value, so that callers can keep theirs in registers. */
Manifold seams_remove_ghost(Manifold manifold, const World *world, const Pair *pair, Hull a,
                            Hull b);

#endif
