/* The bodies that a scatter must keep clear of, in a structure that quickly finds those near a
 * point. */
#ifndef SCENE_READ_OBSTACLES_H
#define SCENE_READ_OBSTACLES_H

#include "ticklab/scene/scene.h"

/* Start with `bodies` set, and all else zero. */
typedef struct {
    const BodyDefs *bodies;
    ARRAY_OF(size_t) waiting; /* indices into `bodies` that are in no tree yet */
    ARRAY_OF(struct ObstacleNode) nodes;
    ARRAY_OF(size_t) tree_starts; /* each tree is one range of the nodes */
} Obstacles;

/* Adds bodies that have been given their places. Particles are left out. */
void obstacles_add(Obstacles *obstacles, size_t first, size_t count);
void obstacles_free(Obstacles *obstacles);

typedef bool ObstacleTest(const BodyDef *body, const void *context);

/* Whether there is an obstacle whose body_clearance from `point` is below `reach`, and that passes
 * the test. */
bool obstacles_any_near(Obstacles *obstacles, Vec2 point, double reach, ObstacleTest *test,
                        const void *context);

#endif
