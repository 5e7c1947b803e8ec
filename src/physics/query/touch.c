/* Whether two bodies touch, for a game's rules. A bounce begins and ends within a step, so hit
 * events are noted as they happen. Nothing here changes how anything moves. */
#include "cache.h"
#include "physics/collision/collision.h"

void world_keep_hit_events(World *world) {
    world->keeps_hit_events = true;
}

static uint64_t key_of(BodyName name) {
    return (uint64_t)name.stem << 32 | name.number;
}

static int compare_hits(const void *left, const void *right) {
    const HitEvent *const x = left;
    const HitEvent *const y = right;
    return body_name_equal(x->a, y->a) ? ORDER_OF(key_of(x->b), key_of(y->b))
                                       : ORDER_OF(key_of(x->a), key_of(y->a));
}

void touch_sort_hits(World *world) {
    ARRAY_SORT(world->hit_events, compare_hits);
}

/* The index of the first hit event that is not before `hit`. */
static size_t first_hit_from(const World *world, HitEvent hit) {
    size_t low = 0;
    for (size_t high = world->hit_events.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_hits(&world->hit_events.items[middle], &hit) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool have_struck(const World *world, Slot a, Slot b) {
    const HitEvent hit = {world->bodies.items[a].name, world->bodies.items[b].name};
    const size_t index = first_hit_from(world, hit);
    return index < world->hit_events.count &&
           compare_hits(&world->hit_events.items[index], &hit) == 0;
}

/* The solver's slop, or for two bodies that it never sees, the one that they would have. */
static double slop_between(const World *world, Slot a, Slot b) {
    const double size = min_of(world->colliders.items[a].size, world->colliders.items[b].size);
    return SLOP *
           (size < HUGE_VAL ? size : min_of(size_if_dynamic(world, a), size_if_dynamic(world, b)));
}

static bool touches_a_wall(const World *world, Slot slot) {
    for (int side = 0; side < wall_count(&world->def); side++) {
        Manifold manifold;
        manifold_with_wall(&manifold, wall_at(&world->def, side), hull_of_body(world, slot));
        if (manifold.distance <= slop_between(world, GROUND, slot)) {
            return true;
        }
    }
    return false;
}

static bool touches_image(const World *world, Slot a, Slot b, Vec2 shift) {
    const Body *const bodies = world->bodies.items;
    const double slop = slop_between(world, a, b);
    const double apart = vec_distance(bodies[a].pose.pos, vec_add(bodies[b].pose.pos, shift));
    const Collider *const of = world->colliders.items;
    if (apart > collider_reach(&of[a]) + collider_reach(&of[b]) + slop) {
        return false;
    }
    const Hull of_a = hull_of_body(world, a);
    Hull of_b = hull_of_body(world, b);
    of_b.pos = vec_add(of_b.pos, shift);
    if (of_a.count + of_b.count == 0) {
        return apart - of_a.radius - of_b.radius <= slop;
    }
    Manifold manifold;
    manifold_of_hulls(&manifold, &of_a, &of_b, slop);
    return manifold.distance <= slop;
}

bool world_touching(const World *world, BodyIndex a, BodyIndex b) {
    if (a == b) {
        return false;
    }
    bool touching = have_struck(world, a + 1, b + 1);
    if (b == NO_BODY) {
        return touching || touches_a_wall(world, a + 1);
    }
    for (int image = 0; image < image_count(&world->def) && !touching; image++) {
        touching = touches_image(world, a + 1, b + 1, image_shift(&world->def, image));
    }
    return touching;
}

static bool can_collide(const World *world, Slot a, Slot b) {
    const Collider *const of = world->colliders.items;
    if (!of[a].collides || (b != GROUND && !of[b].collides) ||
        !(collider_is_dynamic(&of[a]) || collider_is_dynamic(&of[b]))) {
        return false;
    }
    if (b == GROUND) {
        return true;
    }
    for (int32_t i = world->proxies.items[a].first_link; i != END_OF_LIST;
         i = link_next(&world->links.items[i], a)) {
        const LinkState *const link = &world->links.items[i];
        if (link->kind != LINK_SPRING && link_other(link, a) == b) {
            return false;
        }
    }
    QueryCache *const cache = world->cache;
    if (!cache->has_filter) {
        filter_update(&cache->filter, world);
        cache->has_filter = true;
    }
    return !filter_excludes(&cache->filter, world, a, b);
}

static bool is_among(const World *world, Slot slot, Slot other, const Crowd *crowd) {
    if (other == slot || world->cold_data.items[other].removed) {
        return false;
    }
    const uint32_t stem = world->bodies.items[other].name.stem;
    return crowd ? stem < crowd->stem_count && crowd->by_stem[stem] == crowd->number
                 : can_collide(world, slot, other);
}

static bool has_struck_any(const World *world, Slot slot, const Crowd *crowd) {
    const BodyName name = world->bodies.items[slot].name;
    for (size_t i = first_hit_from(world, (HitEvent){name, {0, 0}});
         i < world->hit_events.count && body_name_equal(world->hit_events.items[i].a, name); i++) {
        const BodyName other = world->hit_events.items[i].b;
        const BodyIndex index = world_find(world, (BodyRef){other, NO_BODY});
        if (other.stem == 0 ? !crowd
                            : index != NO_BODY && is_among(world, slot, index + 1, crowd)) {
            return true;
        }
    }
    return false;
}

bool world_touching_any(const World *world, BodyIndex body, const Crowd *crowd) {
    const Slot slot = body + 1;
    if (has_struck_any(world, slot, crowd) ||
        (!crowd && can_collide(world, slot, GROUND) && touches_a_wall(world, slot))) {
        return true;
    }
    BodyTree *const tree = cache_body_tree(world);
    for (int image = 0; image < image_count(&world->def); image++) {
        const Vec2 shift = image_shift(&world->def, image);
        tree_search(&tree->tree, boxes_of_tree(tree),
                    box_shifted(tree->boxes.items[slot], vec_scale(shift, -1)), &tree->found);
        for (size_t i = 0; i < tree->found.count; i++) {
            const Slot other = tree->found.items[i];
            if (is_among(world, slot, other, crowd) && touches_image(world, slot, other, shift)) {
                return true;
            }
        }
    }
    return false;
}
