/* The shapes of bodies, as far as laying out a scene needs them. */
#ifndef SCENE_GEOMETRY_H
#define SCENE_GEOMETRY_H

#include "ticklab/scene/value.h"

/* Leaves the corners, counter-clockwise about their centroid, which goes into `centroid`. What it
 * leaves, it would leave unchanged. Reports and returns false if they make no convex polygon. */
bool polygon_normalise(const ValueContext *context, PointList *list, Vec2 *centroid);

/* Half the size of the upright box about the body's centre that holds it. */
Vec2 body_half_extent(const BodyDef *body);
/* From its centre to its farthest point. */
double body_reach(const BodyDef *body);
/* Never more than the distance from `point` to the body, and negative inside it. */
double body_clearance(const BodyDef *body, Vec2 point);
/* In degrees, with the same bits everywhere. */
double direction_angle(Vec2 direction);

#endif
