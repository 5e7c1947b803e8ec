/* Adding, reading, breaking and removing links. Springs act in force/. All other kinds are joints,
 * and act in joint/ and direct/. */
#include "internal.h"

#include "physics/force/forces.h"
#include "physics/joint/rows.h"
#include "regions.h"

/* Puts a link at the head of its bodies' lists, and of its name's. The ground keeps none. */
static void add_to_lists(World *world, int32_t index) {
    LinkState *const link = &world->links.items[index];
    const Slot ends[2] = {link->a, link->b};
    link->next[0] = link->next[1] = END_OF_LIST;
    for (int end = link->a == link->b; end < 2; end++) {
        if (ends[end] != GROUND) {
            link->next[end] = world->proxies.items[ends[end]].first_link;
            world->proxies.items[ends[end]].first_link = index;
        }
    }
    if (link->name != 0) {
        link->next_namesake = world->namesakes.items[link->name].first_link;
        world->namesakes.items[link->name].first_link = index;
    }
}

static void add_name(World *world, LinkName name) {
    while (world->namesakes.count <= name.number) {
        ARRAY_PUSH(world->namesakes, (Namesakes){.first_link = END_OF_LIST});
    }
}

static void count_link(World *world, const LinkState *link, int32_t change) {
    world->spring_count += change * (link->kind == LINK_SPRING);
    world->weld_count += change * (link->kind == LINK_WELD);
    world->breakable_count += change * link_can_break(link);
}

/* Has the pairs of these bodies' regions pruned in the next slice. The two may be a pair, which
 * must not collide once a joint holds them. */
static void prune_soon(World *world, Slot a, Slot b) {
    const int32_t regions[2] = {region_of(world, a), region_of(world, b)};
    for (int end = 0; end < 2 && world->regions.count > 0; end++) {
        /* A world of one region prunes even for a link between fixed ends. */
        const int32_t region = world->regions.count == 1 ? 0 : regions[end];
        if (region != NO_REGION) {
            world->regions.items[region].prune_at = 0;
        }
    }
}

/* Has the broad phase look for new pairs of these bodies and of all that are welded to them, since
 * they may now collide with bodies that they passed through. It frees the list. */
static void request_new_pairs(World *world, IndexList *slots) {
    bool *const seen = slots->count > 0 ? memory_alloc(world->bodies.count, sizeof *seen) : NULL;
    while (slots->count > 0) {
        const Slot slot = slots->items[--slots->count];
        if (slot == GROUND || seen[slot]) {
            continue;
        }
        seen[slot] = true;
        world->colliders.items[slot].needs_bounds = world->colliders.items[slot].collides;
        body_note_change(world, slot);
        for (int32_t i = world->proxies.items[slot].first_link; i != END_OF_LIST;
             i = link_next(&world->links.items[i], slot)) {
            const LinkState *const link = &world->links.items[i];
            if (link->kind == LINK_WELD) {
                ARRAY_PUSH(*slots, link_other(link, slot));
            }
        }
    }
    FREE_ALL(seen, slots->items);
}

void links_follow_type(World *world, Slot slot) {
    IndexList partners = {0};
    for (int32_t i = world->proxies.items[slot].first_link; i != END_OF_LIST;
         i = link_next(&world->links.items[i], slot)) {
        const LinkState *const link = &world->links.items[i];
        if (link->kind == LINK_WELD) {
            ARRAY_PUSH(partners, link_other(link, slot));
            prune_soon(world, link->a, link->b);
        }
    }
    request_new_pairs(world, &partners);
}

/* Removes the broken links from the array, and rebuilds the lists. */
static void compact(World *world) {
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        world->proxies.items[slot].first_link = END_OF_LIST;
    }
    for (size_t i = 0; i < world->namesakes.count; i++) {
        world->namesakes.items[i].first_link = END_OF_LIST;
    }
    size_t kept = 0;
    for (size_t i = 0; i < world->links.count; i++) {
        const LinkState link = world->links.items[i];
        if (link.broken) {
            count_link(world, &link, -1);
            gauges_keep_former(world, &link);
        } else {
            world->links.items[kept] = link;
            add_to_lists(world, (int32_t)kept++);
        }
    }
    world->links.count = kept;
    joints_note_change(world);
}

static void add_ends(IndexList *slots, const LinkState *link) {
    ARRAY_PUSH(*slots, link->a);
    ARRAY_PUSH(*slots, link->b);
}

void links_renumber(World *world, Renumbering renumbering) {
    IndexList loosened = {0};
    for (size_t i = 0; i < world->links.count; i++) {
        LinkState *const link = &world->links.items[i];
        const Slot a = new_slot(renumbering, link->a);
        const Slot b = new_slot(renumbering, link->b);
        link->broken = link->was_removed = a == END_OF_LIST || b == END_OF_LIST;
        link->a = a == END_OF_LIST ? GROUND : a;
        link->b = b == END_OF_LIST ? GROUND : b;
        if (link->broken && link->kind == LINK_WELD) {
            add_ends(&loosened, link);
        }
    }
    compact(world);
    request_new_pairs(world, &loosened);
}

void links_break(World *world) {
    IndexList loosened = {0};
    const bool any = world->breakable_count > 0 || world->has_removed_links ||
                     (world->gauges_links && world->spring_count > 0);
    world->has_removed_links = false;
    for (size_t i = 0; i < world->links.count && any; i++) {
        LinkState *const link = &world->links.items[i];
        if (link->kind == LINK_SPRING && (link_can_break(link) || world->gauges_links)) {
            const LinkLoad load = {forces_spring_tension(world, link), 0};
            link_note_load(link, load);
            link->broken |= link_overload(link, load) > 1;
        }
        if (link->broken) {
            sleep_wake(world, link->a);
            sleep_wake(world, link->b);
            add_ends(&loosened, link);
        }
    }
    if (loosened.count > 0) {
        compact(world);
        request_new_pairs(world, &loosened);
    }
}

static Vec2 to_body(const World *world, Slot slot, Vec2 point) {
    const Pose pose = world->bodies.items[slot].pose;
    return vec_unrotate(vec_sub(point, pose.pos), rotation_from_degrees(pose.angle));
}

static double angle_between(const World *world, Slot a, Slot b) {
    return world->bodies.items[b].pose.angle - world->bodies.items[a].pose.angle;
}

/* A weld's point is roughly where its bodies meet. A particle cannot turn, so it has to be held by
 * its centre. */
static Vec2 weld_point(const World *world, Slot a, Slot b) {
    const Body *const first = &world->bodies.items[a == GROUND ? b : a];
    const Body *const second = &world->bodies.items[b == GROUND ? a : b];
    if (first->reach == 0 || second->reach == 0) {
        return (first->reach == 0 ? first : second)->pose.pos;
    }
    if (first->type != second->type) {
        return (first->type == BODY_DYNAMIC ? first : second)->pose.pos;
    }
    return vec_lerp(first->pose.pos, second->pose.pos,
                    first->reach / (first->reach + second->reach));
}

static void fit_ends(const World *world, const LinkDef *def, LinkState *link) {
    const Vec2 point = def->kind == LINK_WELD     ? weld_point(world, link->a, link->b)
                       : def->kind == LINK_SLIDER ? world->bodies.items[link->a].pose.pos
                                                  : def->pivot;
    link->length = 0;
    if (def->has_pivot || def->kind != LINK_HINGE) {
        link->point_a = to_body(world, link->a, point);
        link->point_b = to_body(world, link->b, point);
    }
    if (def->kind == LINK_SLIDER) {
        link->axis = vec_unrotate(vec_scale(def->axis, 1 / vec_length(def->axis)),
                                  rotation_from_degrees(world->bodies.items[link->b].pose.angle));
    }
}

/* The state of a new link between the bodies as they now lie. It is in no list yet. */
static LinkState link_from(const World *world, const LinkDef *def, Slot a, Slot b) {
    const bool travels = def->kind == LINK_HINGE || def->kind == LINK_SLIDER;
    LinkState link = {.kind = def->kind,
                      .a = a,
                      .b = b,
                      .point_a = def->a.point,
                      .point_b = def->b.point,
                      .length = def->length,
                      .stiffness = def->stiffness,
                      .damping = def->damping,
                      .rest_angle = angle_between(world, a, b),
                      .has_range = travels && def->has_range,
                      .range = def->range,
                      .has_motor = travels && def->has_motor,
                      .name = def->name.number,
                      .motor_speed = def->motor_speed,
                      .motor_effort = def->motor_effort,
                      .strength = def->strength,
                      .serial = world->links_added};
    if (link_is_fitting(def->kind)) {
        fit_ends(world, def, &link);
    } else if (def->length < 0) {
        link.length =
            vec_distance(to_world(world, a, link.point_a), to_world(world, b, link.point_b));
    }
    return link;
}

static Slot slot_of(const World *world, LinkEnd end) {
    if (end_is_fixed(end)) {
        return GROUND;
    }
    const BodyIndex index = world_find(world, end.body);
    return index == NO_BODY ? END_OF_LIST : index + 1;
}

bool world_add_link(World *world, const LinkDef *def) {
    const Slot a = slot_of(world, def->a);
    const Slot b = slot_of(world, def->b);
    if (a == END_OF_LIST || b == END_OF_LIST) {
        return false;
    }
    if (world->links.count >= MAX_LINKS) {
        world->status.condition = WORLD_TOO_MANY_LINKS;
        return false;
    }
    sleep_wake(world, a);
    sleep_wake(world, b);
    add_name(world, def->name);
    ARRAY_PUSH(world->links, link_from(world, def, a, b));
    world->links_added++;
    const LinkState *const link = &world->links.items[world->links.count - 1];
    world->colliders.items[a].linked_off_centre |= !vec_is_zero(link->point_a);
    world->colliders.items[b].linked_off_centre |=
        !vec_is_zero(link->point_b) || link->kind == LINK_SLIDER;
    add_to_lists(world, (int32_t)world->links.count - 1);
    count_link(world, link, 1);
    prune_soon(world, a, b);
    body_note_change(world, a);
    body_note_change(world, b);
    joints_note_change(world);
    return true;
}

int32_t world_link_count(const World *world) {
    return (int32_t)world->links.count;
}

Link world_link(const World *world, int32_t index) {
    const LinkState *const link = &world->links.items[index];
    return (Link){link->kind,   link->a - 1,     link->b - 1,     link->point_a, link->point_b,
                  link->length, link->has_motor, link->has_range, link->axis,    link->range};
}

Vec2 world_place_of_end(const World *world, BodyIndex body, Vec2 point) {
    return to_world(world, body + 1, point);
}

/* What rules do to the links of one name. */

/* The first link from `index` on in a list of namesakes that has not been removed, or NULL. */
static LinkState *namesake_from(const World *world, int32_t index) {
    while (index != END_OF_LIST && world->links.items[index].broken) {
        index = world->links.items[index].next_namesake;
    }
    return index == END_OF_LIST ? NULL : &world->links.items[index];
}

static LinkState *first_named(const World *world, uint32_t name) {
    return name < world->namesakes.count
               ? namesake_from(world, world->namesakes.items[name].first_link)
               : NULL;
}

static LinkState *next_named(const World *world, const LinkState *link) {
    return namesake_from(world, link->next_namesake);
}

bool world_has_link(const World *world, uint32_t name) {
    return first_named(world, name) != NULL;
}

double world_motor_speed(const World *world, uint32_t name) {
    const LinkState *link = first_named(world, name);
    while (link && !link->has_motor) {
        link = next_named(world, link);
    }
    return link ? link->motor_speed : (double)NAN;
}

int32_t world_drive(World *world, uint32_t name, double speed) {
    int32_t count = 0;
    for (LinkState *link = first_named(world, name); link; link = next_named(world, link)) {
        count++;
        if (link->has_motor && link->motor_speed != speed) {
            link->motor_speed = speed;
            sleep_wake(world, link->a);
            sleep_wake(world, link->b);
        }
    }
    return count;
}

void world_remove_links(World *world, uint32_t name) {
    for (LinkState *link = first_named(world, name); link; link = next_named(world, link)) {
        link->broken = link->was_removed = world->has_removed_links = true;
        world->namesakes.items[name].first_link = END_OF_LIST;
    }
}

static void measure_link(const World *world, LinkState *link, double dt) {
    if (link->kind == LINK_SPRING) {
        link->load.force = forces_spring_tension(world, link);
    } else if (!link_is_asleep(world, link)) {
        const LinkLoad given = joint_load(link, link->impulse);
        link->load = (LinkLoad){given.force / dt, given.torque / dt};
    }
    memset(link->impulse, 0, sizeof link->impulse);
}

void links_measure(World *world, double dt) {
    for (uint32_t name = 1; name < world->namesakes.count; name++) {
        LinkLoad most = {0, 0};
        for (LinkState *link = first_named(world, name); link; link = next_named(world, link)) {
            measure_link(world, link, dt);
            most = load_greater(most, link->load);
        }
        world->namesakes.items[name].load = most;
    }
}

LinkLoad world_link_load(const World *world, uint32_t name) {
    return name < world->namesakes.count ? world->namesakes.items[name].load : (LinkLoad){0, 0};
}
