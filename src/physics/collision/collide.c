/* The narrow phase: as a slice starts, finds the manifold of each near pair and gives it a role. */
#include "collision.h"

#include "broad.h"
#include "narrow.h"
#include "physics/contact/contacts.h"
#include "physics/contact/packing.h"
#include "physics/internal.h"
#include "physics/regions.h"
#include "physics/solvers.h"
#include "roles.h"
#include "ties.h"

/* Whether the circles around two bodies and their motion margins stay apart. */
HOT bool stay_apart(Vec2 span, Vec2 travel, double range) {
    /* The square of the distance lies above its tangent at the start. */
    const double towards = vec_dot(span, travel);
    return vec_dot(span, span) - (fabs(towards) - towards) > range * range;
}

HOT bool out_of_range(const World *world, const Pair *pair, const Spatial *place,
                      const Spatial *vel, double duration) {
    const Spatial *const a = &place[pair->a];
    const Spatial *const b = &place[pair->b];
    const Vec2 travel =
        vec_scale(vec_sub(spatial_linear(vel[pair->b]), spatial_linear(vel[pair->a])), duration);
    if (__builtin_expect(pair->kind != KIND_EDGE, true)) {
        return stay_apart(vec_sub(spatial_linear(*b), spatial_linear(*a)), travel,
                          a->range + b->range);
    }
    if (pair->a != GROUND) {
        return stay_apart(vec_sub(pair_image(world, pair, *b), spatial_linear(*a)), travel,
                          a->range + b->range);
    }
    const Wall wall = wall_at(&world->def, pair->side);
    return vec_dot(spatial_linear(*b), wall.normal) + min_of(vec_dot(travel, wall.normal), 0) -
               wall.level >
           b->range;
}

HOT void hulls_now(Hull hulls[2], const World *world, const Pair *pair, PairKind kind) {
    const Scratch *const scratch = world->scratch;
    const Spatial place_b = scratch->place[pair->b];
    hulls[0] = hull_of(world, pair->a, spatial_linear(scratch->place[pair->a]),
                       scratch->body_steps[pair->a].rotation);
    hulls[1] =
        hull_of(world, pair->b,
                kind == KIND_EDGE ? pair_image(world, pair, place_b) : spatial_linear(place_b),
                scratch->body_steps[pair->b].rotation);
}

/* Fills in `closing` and `passing`, which a contact that goes on does not need. */
HOT void measure_motion(Encounter *meeting, double duration) {
    const Vec2 relative = vec_sub(spatial_linear(*meeting->vel_b), spatial_linear(*meeting->vel_a));
    const double swing = meeting->round ? 0
                                        : fabs(meeting->vel_a->angle) * meeting->a->arm +
                                              fabs(meeting->vel_b->angle) * meeting->b->arm;
    meeting->closing =
        (positive_part(-vec_dot(relative, meeting->manifold->normal)) + swing) * duration;
    meeting->passing = (fabs(vec_cross(relative, meeting->manifold->normal)) + swing) * duration;
}

HOT void wake_if_asleep(World *world, Slot slot) {
    const Collider *const collider = &world->colliders.items[slot];
    if (!collider->awake && collider_is_dynamic(collider)) {
        sleep_interrupt(world, slot);
    }
}

/* The copy lets the manifold of the common case stay in registers. */
HOT void keep_contact(World *world, const PairView *view, const Manifold *manifold, bool tangled) {
    if (world->scratch->sorts_contacts & (view->of_a->may_be_direct | view->of_b->may_be_direct)) {
        const Manifold copy = *manifold;
        solvers_add_contact(world, view->index, &copy, false);
    } else {
        pack_contact(world->scratch->packing, view, manifold, tangled);
    }
}

/* Notes when a pair that is still apart will meet, if that is within the slice. */
static void note_landing(World *world, int32_t index, const Manifold *manifold, double duration) {
    Scratch *const scratch = world->scratch;
    const Pair *const pair = &world->pairs.items[index];
    const Spatial accel =
        spatial_sub(scratch->body_steps[pair->b].accel, scratch->body_steps[pair->a].accel);
    const double gain = -vec_dot(spatial_linear(accel), manifold->normal) * duration / 2;
    double soonest = duration;
    for (int i = 0; i < manifold->count; i++) {
        const double speed =
            gain - parting_speed(manifold, i, scratch->vel[pair->a], scratch->vel[pair->b]);
        soonest = speed > 0 ? min_of(manifold->points[i].gap / speed, soonest) : soonest;
    }
    if (soonest < duration) {
        ties_note(world, index, duration - soonest);
        ARRAY_PUSH(scratch->landings, index);
    }
}

/* Marks the bodies that will land on two fixed ones at the same moment, and returns whether any
 * mark is new. */
static bool mark_landings(World *world) {
    Scratch *const scratch = world->scratch;
    bool any = false;
    for (size_t i = 0; i < scratch->landings.count; i++) {
        const Pair *const pair = &world->pairs.items[scratch->landings.items[i]];
        const Slot ends[2] = {pair->a, pair->b};
        for (int end = 0; end < 2; end++) {
            if (ties_take(world, ends[end]) && !scratch->body_steps[ends[end]].lands) {
                scratch->body_steps[ends[end]].lands = any = true;
            }
        }
    }
    scratch->landings.count = 0;
    return any;
}

HOT void assign_afresh(World *world, int32_t index, const Manifold *manifold, const Slice *slice,
                       bool round) {
    const PairView view = pair_view(world, index);
    Pair *const pair = view.pair;
    Encounter meeting = encounter_of(world, &view, manifold, round);
    measure_motion(&meeting, slice->duration);
    PairRole role = role_of(world, pair, &meeting, slice);
    const bool pinches = role == PAIR_CONTACT && starts_a_pinch(world, pair, &meeting, slice);
    if (pinches &&
        !(meeting.a->may_be_direct && meeting.b->may_be_direct && meeting.closing < meeting.size)) {
        role = PAIR_WATCHED;
    } else if (pinches) {
        world->regions.items[world->scratch->region].loaded = true;
    }
    pair->tangled =
        (manifold->distance < -TANGLE * meeting.size) & (pair->tangled | (pair->role == PAIR_IDLE));
    if (role == PAIR_CONTACT) {
        wake_if_asleep(world, pair->a);
        wake_if_asleep(world, pair->b);
        if (pinches) {
            solvers_add_contact(world, index, manifold, true);
        } else {
            keep_contact(world, &view, manifold, slides_apart(world, pair));
        }
    } else if (pair->role == PAIR_CONTACT) {
        pair->force = pair->torque = pair->friction = 0;
    }
    if (role != PAIR_IDLE && is_landing(pair, &meeting, slice)) {
        note_landing(world, index, manifold, slice->duration);
    }
    if (role == PAIR_WATCHED) {
        ARRAY_PUSH(world->scratch->watched, index);
    }
    pair->role = (uint8_t)role;
    pair->clearance = (float)manifold->distance;
    if (!round && role != PAIR_CONTACT) {
        pair->has_axis = true;
        pair->axis_x = (float)manifold->normal.x;
        pair->axis_y = (float)manifold->normal.y;
    }
}

__attribute__((noinline)) static void
assign_circles_afresh(World *world, int32_t index, const Manifold *manifold, const Slice *slice) {
    assign_afresh(world, index, manifold, slice, true);
}

__attribute__((noinline)) static void
assign_others_afresh(World *world, int32_t index, const Manifold *manifold, const Slice *slice) {
    assign_afresh(world, index, manifold, slice, false);
}

/* The copy lets the manifold of the common case stay in registers. */
HOT void assign(World *world, const PairView *view, const Manifold *manifold, const Slice *slice,
                bool round) {
    if (stays_a_contact(world, view, manifold, slice, round)) {
        view->pair->clearance = (float)manifold->distance;
        keep_contact(world, view, manifold, false);
    } else {
        const Manifold copy = *manifold;
        (round ? assign_circles_afresh : assign_others_afresh)(world, view->index, &copy, slice);
    }
}

/* Which pairs are in range cannot be predicted, so this loop does not branch on it. */
static void list_near_pairs(World *world, double duration) {
    Scratch *const scratch = world->scratch;
    const IndexList live = scratch->region_steps.items[scratch->region].live;
    Pair *const pairs = world->pairs.items;
    const Spatial *const place = scratch->place;
    const Spatial *const vel = scratch->vel;
    int32_t *ends[KIND_COUNT];
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        ends[kind] = ARRAY_RESERVE(scratch->near[kind], live.count + 1);
    }
    for (size_t i = 0; i < live.count; i++) {
        Pair *const pair = &pairs[live.items[i]];
        int32_t *const end = ends[pair->kind];
        const bool near =
            !out_of_range(world, pair, place, vel, duration) | (pair->role != PAIR_IDLE);
        pair->has_axis = false;
        *end = live.items[i];
        ends[pair->kind] = end + near;
    }
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        scratch->near[kind].count = (size_t)(ends[kind] - scratch->near[kind].items);
    }
}

/* How far the hull reaches from its centre along a unit vector. */
HOT double reach_along(const Hull *hull, Vec2 axis) {
    const Vec2 own = vec_unrotate(axis, hull->rotation);
    double farthest = 0;
    for (int i = 0; i < hull->count; i++) {
        farthest = max_of(vec_dot(hull->corners[i].point, own), farthest);
    }
    return farthest + hull->radius;
}

/* Whether the axis that parted an idle pair before still keeps it idle, which spares a manifold. */
HOT bool stays_idle(const World *world, const PairView *view, const Hull hulls[2],
                    double duration) {
    Pair *const pair = view->pair;
    if (pair->role != PAIR_IDLE) {
        return false;
    }
    Manifold apart = {.normal = {(double)pair->axis_x, (double)pair->axis_y}};
    apart.distance = vec_dot(vec_sub(hulls[1].pos, hulls[0].pos), apart.normal) -
                     reach_along(&hulls[0], apart.normal) -
                     reach_along(&hulls[1], vec_scale(apart.normal, -1));
    Encounter meeting = encounter_of(world, view, &apart, false);
    measure_motion(&meeting, duration);
    pair->clearance = (float)apart.distance;
    return pair->has_axis = cannot_meet(world, pair, &meeting);
}

HOT void assign_kind(World *world, const Slice *slice, PairKind kind) {
    const IndexList pairs = world->scratch->near[kind];
    const bool large = world->bodies.count >= LARGE_WORLD;
    for (size_t i = 0; i < pairs.count; i++) {
        if (large) {
            prefetch_pairs(world, &pairs, i);
        }
        const PairView view = pair_view(world, pairs.items[i]);
        Hull hulls[2];
        Manifold manifold;
        hulls_now(hulls, world, view.pair, kind);
        manifold_of_pair(&manifold, world, view.pair, kind, &hulls[0], &hulls[1]);
        assign(world, &view, &manifold, slice, kind == KIND_CIRCLES);
    }
}

HOT void find_outline_manifold(Manifold *manifold, const World *world, Pair *pair,
                               const Hull hulls[2]) {
    const double slop = SLOP * pair_size(world, pair);
    if (pair->hint == NO_HINT ||
        !manifold_from_hint(manifold, &hulls[0], &hulls[1], slop, pair->hint)) {
        pair->hint = manifold_of_hulls(manifold, &hulls[0], &hulls[1], slop);
    }
    if (pair_has_seams(world, pair)) {
        *manifold = seams_remove_ghost(*manifold, world, pair, hulls[0], hulls[1]);
    }
}

/* Finding a manifold is one long chain of dependent operations. In a loop that does nothing else,
 * the processor works on several at once. */
static void assign_outlines(World *world, const Slice *slice) {
    enum { GROUP = 32 };
    const IndexList pairs = world->scratch->near[KIND_OTHER];
    for (size_t next = 0; next < pairs.count;) {
        int32_t indices[GROUP];
        Hull hulls[GROUP][2];
        Manifold manifolds[GROUP];
        size_t count = 0;
        for (; next < pairs.count && count < GROUP; next++) {
            const PairView view = pair_view(world, indices[count] = pairs.items[next]);
            hulls_now(hulls[count], world, view.pair, KIND_OTHER);
            count += !stays_idle(world, &view, hulls[count], slice->duration);
        }
        for (size_t i = 0; i < count; i++) {
            find_outline_manifold(&manifolds[i], world, &world->pairs.items[indices[i]], hulls[i]);
        }
        for (size_t i = 0; i < count; i++) {
            const PairView view = pair_view(world, indices[i]);
            assign(world, &view, &manifolds[i], slice, false);
        }
    }
}

/* The rest of the last quad repeats the first pair. */
HOT void load_boxes(BoxBatch *batch, const World *world, const int32_t *pairs, size_t count) {
    for (int elem = 0; elem < (count > QUAD ? BATCH_WIDTH : QUAD); elem++) {
        const PairView view = pair_view(world, pairs[(size_t)elem < count ? elem : 0]);
        Hull hulls[2];
        hulls_now(hulls, world, view.pair, KIND_BOXES);
        box_batch_set(batch, elem, &hulls[0], &hulls[1], SLOP * view.size);
    }
}

HOT void assign_box_batch(World *world, const Slice *slice, const BoxBatch *batch,
                          const int32_t *pairs, size_t count) {
    for (int elem = 0; elem < BATCH_WIDTH && (size_t)elem < count; elem++) {
        const PairView view = pair_view(world, pairs[elem]);
        Manifold manifold = box_batch_manifold(batch, elem);
        if (pair_has_seams(world, view.pair)) {
            Hull hulls[2];
            hulls_now(hulls, world, view.pair, KIND_BOXES);
            manifold = seams_remove_ghost(manifold, world, view.pair, hulls[0], hulls[1]);
        }
        assign(world, &view, &manifold, slice, false);
    }
}

/* A few batches at a time, so that the kernel never reads a column that is still being written. */
static void assign_boxes(World *world, const Slice *slice) {
    enum { BATCHES = 4, GROUP = BATCHES * BATCH_WIDTH };
    _Alignas(CACHE_LINE) BoxBatch batches[BATCHES];
    const IndexList pairs = world->scratch->near[KIND_BOXES];
    for (size_t first = 0; first < pairs.count; first += GROUP) {
        const size_t count = pairs.count - first < GROUP ? pairs.count - first : GROUP;
        for (size_t i = 0; i < count; i += BATCH_WIDTH) {
            load_boxes(&batches[i / BATCH_WIDTH], world, &pairs.items[first + i], count - i);
        }
        kernels_in_use()->collide_boxes(batches, count);
        for (size_t i = 0; i < count; i += BATCH_WIDTH) {
            assign_box_batch(world, slice, &batches[i / BATCH_WIDTH], &pairs.items[first + i],
                             count - i);
        }
    }
}

static void assign_near(World *world, const Slice *slice) {
    assign_kind(world, slice, KIND_EDGE);
    assign_outlines(world, slice);
    assign_boxes(world, slice);
    assign_kind(world, slice, KIND_BOX_CIRCLE);
    assign_kind(world, slice, KIND_CIRCLE_BOX);
    assign_kind(world, slice, KIND_CIRCLES);
}

static void assign_all(World *world, const Slice *slice) {
    packing_clear(world);
    solvers_prepare(world);
    world->scratch->watched.count = 0;
    if (world->status.condition == WORLD_SOUND) {
        list_near_pairs(world, slice->duration);
        assign_near(world, slice);
    }
}

/* Whether a pinch has asked for the direct solver, in a pass that gave all contacts to the soft
 * one. */
static bool has_unsorted_pinch(const World *world) {
    return world->regions.items[world->scratch->region].loaded && !world->scratch->sorts_contacts;
}

void collide(World *world, const Slice *slice) {
    assign_all(world, slice);
    while (mark_landings(world) || world->scratch->woke || has_unsorted_pinch(world)) {
        if (world->scratch->woke) {
            regions_list_woken(world);
            broad_predict(world, slice->duration);
            broad_prune(world, world->scratch->region, world->scratch->region + 1);
        }
        assign_all(world, slice);
    }
}
