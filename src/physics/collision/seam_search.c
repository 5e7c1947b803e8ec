/* Finds the seams that seams.h defines. */
#include "collision.h"

#include "broad.h"
#include "seams.h"

/* A tip is a corner of a static body's core, in the world. It may lie on a neighbour's face. */
typedef struct {
    Slot slot;
    Vec2 point;
    double radius;
    int32_t faces[2]; /* the one that ends at it, and the one that starts there */
    Vec2 edges[2];    /* along those, away from it */
    double tolerance; /* the greatest misfit that is worth keeping */
    size_t first_seam;
} Tip;

static bool has_fixed_outline(const World *world, Slot slot) {
    return world->bodies.items[slot].type == BODY_STATIC &&
           world->colliders.items[slot].corner_count > 0;
}

static Corner corner_in_world(const World *world, Slot slot, int32_t index) {
    const Collider *const collider = &world->colliders.items[slot];
    const Corner corner =
        world->corners.items[collider->first_corner + index % collider->corner_count];
    const Rotation rotation = world->scratch->body_steps[slot].rotation;
    return (Corner){vec_add(world->bodies.items[slot].pose.pos, vec_rotate(corner.point, rotation)),
                    vec_rotate(corner.normal, rotation)};
}

static Tip tip_at(const World *world, Slot slot, int32_t index) {
    const Collider *const collider = &world->colliders.items[slot];
    const int32_t before = (index + collider->corner_count - 1) % collider->corner_count;
    const Corner corner = corner_in_world(world, slot, index);
    const Vec2 back = vec_scale(vec_perp(corner_in_world(world, slot, before).normal), -1);
    return (Tip){slot,
                 corner.point,
                 collider->radius,
                 {before, index},
                 {back, vec_perp(corner.normal)},
                 min_of(SEAM_TOLERANCE * collider->arm, WIDEST_SEAM),
                 world->scratch->seams.count};
}

/* Where many pieces overlap, a tip lies on the same surface many times over, and only its best fit
 * matters. Keeping a repeat changes no result, so the search for one is short. */
static void keep_seam(Scratch *scratch, const Tip *tip, Seam seam) {
    enum { SEARCHED = 16 };
    for (size_t i = tip->first_seam; i < scratch->seams.count && i < tip->first_seam + SEARCHED;
         i++) {
        Seam *const known = &scratch->seams.items[i];
        if (vec_equal(known->out, seam.out) && vec_equal(known->onward, seam.onward)) {
            known->misfit = min_of(known->misfit, seam.misfit);
            return;
        }
    }
    ARRAY_PUSH(scratch->seams, seam);
}

/* Outlines run counter-clockwise. If the neighbour's face goes on forwards from the tip, then the
 * tip's own face that ends there is the one that meets it, and otherwise the one that starts. */
static void add_seam(World *world, const Tip *tip, Vec2 out, bool forwards, double misfit) {
    const Vec2 onward = vec_scale(vec_perp(out), forwards ? 1 : -1);
    const Vec2 edge = tip->edges[!forwards];
    const double rise = vec_dot(edge, out);
    const bool bends_away = rise < -FLUSH_BEND;
    const bool obstacle = bends_away ? vec_dot(tip->edges[forwards], out) > -FLUSH_BEND
                                     : vec_dot(edge, onward) > -STEEPEST_RAMP;
    if (!obstacle) {
        keep_seam(world->scratch, tip,
                  (Seam){vec_sub(tip->point, world->bodies.items[tip->slot].pose.pos),
                         {tip->edges[0], tip->edges[1]},
                         corner_in_world(world, tip->slot, tip->faces[forwards]).normal,
                         out,
                         onward,
                         misfit,
                         bends_away ? NO_FACE : tip->faces[!forwards]});
    }
}

/* The face reaches `behind` and `ahead` of the tip, and the tip's surface is `height` above it. */
static void meet_face(World *world, const Tip *tip, Vec2 out, double height, double behind,
                      double ahead) {
    const double misfit = max_of(fabs(height), -min_of(behind, ahead));
    if (misfit <= tip->tolerance && ahead > tip->tolerance) {
        add_seam(world, tip, out, true, misfit);
    }
    if (misfit <= tip->tolerance && behind > tip->tolerance) {
        add_seam(world, tip, out, false, misfit);
    }
}

/* `point` is where the tip is for that neighbour: under wrap, it may be one world away. */
static void meet_neighbour(World *world, const Tip *tip, Vec2 point, Slot other) {
    const Collider *const collider = &world->colliders.items[other];
    for (int32_t i = 0; i < collider->corner_count; i++) {
        const Corner from = corner_in_world(world, other, i);
        const Vec2 past_start = vec_sub(point, from.point);
        const Vec2 past_end = vec_sub(point, corner_in_world(world, other, i + 1).point);
        meet_face(world, tip, from.normal,
                  vec_dot(past_start, from.normal) + (tip->radius - collider->radius),
                  vec_cross(from.normal, past_start), -vec_cross(from.normal, past_end));
    }
}

static void find_seams_at(World *world, const Tip *tip) {
    for (int side = 0; side < wall_count(&world->def); side++) {
        const Wall wall = wall_at(&world->def, side);
        meet_face(world, tip, wall.normal,
                  vec_dot(tip->point, wall.normal) + tip->radius - wall.level, HUGE_VAL, HUGE_VAL);
    }
    for (int image = 0; image < image_count(&world->def); image++) {
        const Vec2 point = vec_add(tip->point, image_shift(&world->def, image));
        const IndexList found =
            broad_search(world, box_padded((Box){point, point}, tip->radius + 2 * tip->tolerance));
        for (size_t i = 0; i < found.count; i++) {
            if (has_fixed_outline(world, found.items[i]) &&
                (found.items[i] != tip->slot || image != 0)) {
                meet_neighbour(world, tip, point, found.items[i]);
            }
        }
    }
}

static void find_seams_of(World *world, Slot slot) {
    Collider *const collider = &world->colliders.items[slot];
    ColdData *const cold = &world->cold_data.items[slot];
    cold->first_seam = (int32_t)world->scratch->seams.count;
    for (int32_t i = 0; i < collider->corner_count && has_fixed_outline(world, slot); i++) {
        const Tip tip = tip_at(world, slot, i);
        find_seams_at(world, &tip);
    }
    cold->seam_count = (int32_t)world->scratch->seams.count - cold->first_seam;
    collider->has_seams = cold->seam_count > 0;
}

/* Returns false if they are so many that all may as well be searched. */
static bool list_near_changes(const World *world, IndexList *slots) {
    const Scratch *const scratch = world->scratch;
    for (size_t i = 0; i < scratch->changed_scenery.count && slots->count < world->bodies.count;
         i++) {
        for (int image = 0; image < image_count(&world->def); image++) {
            const IndexList found =
                broad_search(world, box_shifted(scratch->changed_scenery.items[i],
                                                image_shift(&world->def, image)));
            for (size_t j = 0; j < found.count; j++) {
                ARRAY_PUSH(*slots, found.items[j]);
            }
        }
    }
    return slots->count < world->bodies.count;
}

void seams_update(World *world) {
    Scratch *const scratch = world->scratch;
    IndexList slots = {0};
    if (scratch->seams.count < scratch->seam_limit && list_near_changes(world, &slots)) {
        sort_indices(slots.items, slots.count);
        for (size_t i = 0; i < slots.count; i++) {
            if (i == 0 || slots.items[i] != slots.items[i - 1]) {
                find_seams_of(world, slots.items[i]);
            }
        }
    } else {
        scratch->seams.count = 0;
        for (Slot slot = 1; slot < slot_count(world); slot++) {
            find_seams_of(world, slot);
        }
        scratch->seam_limit = 2 * scratch->seams.count + world->bodies.count;
    }
    scratch->changed_scenery.count = 0;
    free(slots.items);
}
