/* The shapes of bodies, as far as laying out a scene needs them. */
#ifndef SCENE_GEOMETRY_H
#define SCENE_GEOMETRY_H

#include "ticklab/scene/value.h"

/* Drops the points that are no corners, puts the others in counter-clockwise order, and moves them
 * so that their centroid is at 0,0. `centroid` gets where it was. A second call would change
 * nothing. Reports and returns false if the points make no convex polygon. */
bool polygon_normalise(const ValueContext *context, PointList *list, Vec2 *centroid);

/* Rounding to this removes floating-point noise, and keeps the digits that people type. */
#define FINEST_GRAIN 1e-6

/* Rounds to a multiple of `grain`, which is 1, 0.1, 0.01 or the like. */
double number_on_grain(double value, double grain);
Vec2 point_rounded(Vec2 point, double grain);

/* Sets `corners` to the polygon's corners relative to its first one, rounded. Returns true if a
 * file should state those: they read back as exactly this shape, and the corners relative to the
 * centre would need more digits. */
bool polygon_from_first_corner(const Shape *shape, PointList *corners);
/* Where the parser puts the centre of such a polygon, if its first corner is at that place. */
Vec2 polygon_centre(const BodyDef *body, Vec2 first_corner);

/* Half the size of the smallest axis-aligned box that has the body's centre and contains it. */
Vec2 body_half_extent(const BodyDef *body);
/* The distance from its centre to its farthest point. */
double body_reach(const BodyDef *body);
/* A lower bound on the distance from `point` to the body. It is negative inside the body. */
double body_clearance(const BodyDef *body, Vec2 point);
/* Like degrees_of, but with other last bits. Chains use it, so their hashes depend on it. */
double direction_angle(Vec2 direction);

#endif
