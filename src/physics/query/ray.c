/* How far a ray goes before it meets a body or a wall. */
#include "cache.h"

/* Each of these returns where the whole line of the ray enters a shape, or infinity if it misses.
 * That is behind the ray's origin if the origin is inside the shape, or past it. */

static double entry_into_circle(Ray ray, Vec2 centre, double radius) {
    const Vec2 offset = vec_sub(centre, ray.origin);
    const double aside = vec_cross(ray.direction, offset);
    return fabs(aside) <= radius
               ? vec_dot(ray.direction, offset) - sqrt(radius * radius - aside * aside)
               : HUGE_VAL;
}

/* Two edges judge the corner that they share by the same number, so no ray slips between them. */
static double entry_through_edge(Ray ray, Vec2 from, Vec2 to) {
    const Vec2 ends[2] = {vec_sub(from, ray.origin), vec_sub(to, ray.origin)};
    const double aside[2] = {vec_cross(ray.direction, ends[0]), vec_cross(ray.direction, ends[1])};
    if ((aside[0] < 0) == (aside[1] < 0)) {
        return HUGE_VAL;
    }
    return vec_dot(ray.direction, vec_lerp(ends[0], ends[1], aside[0] / (aside[0] - aside[1])));
}

/* The outline is the hull's edges, moved out by its radius, and a circle about each corner. */
static double entry_into_hull(Ray in_world, const Hull *hull) {
    const Ray ray = {vec_unrotate(vec_sub(in_world.origin, hull->pos), hull->rotation),
                     vec_unrotate(in_world.direction, hull->rotation)};
    double entry = hull->count == 0 ? entry_into_circle(ray, (Vec2){0, 0}, hull->radius) : HUGE_VAL;
    for (int i = 0; i < hull->count; i++) {
        const Corner corner = hull->corners[i];
        const Vec2 next = hull->corners[(i + 1) % hull->count].point;
        const double through_edge =
            entry_through_edge(ray, vec_add_scaled(corner.point, corner.normal, hull->radius),
                               vec_add_scaled(next, corner.normal, hull->radius));
        entry =
            min_of(entry, min_of(through_edge, entry_into_circle(ray, corner.point, hull->radius)));
    }
    return entry;
}

/* Resting bodies overlap a little. A ray from the sole of one must still meet the other. */
static double distance_to_body(const World *world, Slot slot, Ray ray) {
    if (!world->colliders.items[slot].collides || world->cold_data.items[slot].removed) {
        return HUGE_VAL;
    }
    const Hull hull = hull_of_body(world, slot);
    const double entry = entry_into_hull(ray, &hull);
    return entry >= 0 ? entry : entry >= -SLOP * size_if_dynamic(world, slot) ? 0 : HUGE_VAL;
}

double world_ray(const World *world, Vec2 origin, Vec2 direction) {
    const double longer = max_of(fabs(direction.x), fabs(direction.y));
    if (longer == 0) {
        return HUGE_VAL;
    }
    /* Dividing by the longer part first keeps the squares from overflowing. */
    const Vec2 scaled = {direction.x / longer, direction.y / longer};
    const Ray ray = {origin, vec_scale(scaled, 1 / vec_length(scaled))};
    BodyTree *const tree = cache_body_tree(world);
    double nearest = tree_cast(&tree->tree, boxes_of_tree(tree), ray, distance_to_body, world);
    for (int side = 0; side < wall_count(&world->def); side++) {
        const Wall wall = wall_at(&world->def, side);
        const double closing = -vec_dot(wall.normal, ray.direction);
        if (closing > 0) {
            nearest =
                min_of(nearest, positive_part(vec_dot(wall.normal, origin) - wall.level) / closing);
        }
    }
    return nearest;
}
