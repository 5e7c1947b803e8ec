/* One tick of a world, from the top.
 *
 * The integrator finds each body's acceleration (integrate.c). The tick is then cut into slices.
 * Each slice brings the pairs up to date (broad.c), decides which are lasting contacts and which
 * are watched for impacts (collide.c), and runs substeps in which contacts, joints and impacts act.
 * A body that none of them has touched ends with the integrator's own result. */
#include "bodies.h"
#include "emitters.h"
#include "grab.h"
#include "physics/collision/collide.h"
#include "physics/contact/contacts.h"
#include "physics/force/integrate.h"
#include "physics/impact/impacts.h"
#include "physics/joint/joints.h"
#include "physics/simd/kernels.h"
#include "prepare.h"
#include "sleep.h"

static void settle_prev(Body *body) {
    body->prev = body->pose;
    body->unsnapped = body->pose.pos;
}

void world_begin_tick(World *world) {
    if (world->prev_settled && !(world->stale & STALE_BODIES)) {
        for (size_t i = 0; i < world->scratch->awake.count; i++) {
            settle_prev(&world->bodies.items[world->scratch->awake.items[i]]);
        }
        return;
    }
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        settle_prev(&world->bodies.items[slot]);
    }
    world->prev_settled = true;
}

static void run_substep(World *world, const Slice *slice, int index) {
    const double h = slice->substep;
    const bool jointed = world->links.count > (size_t)world->spring_count;
    const Kernels *const kernels = kernels_in_use();
    kernels->accelerate(world->scratch, h, index > 0);
    if (index == 0) {
        contacts_start(world, slice);
    }
    grab_pull(world, h);
    if (jointed) {
        joints_pull(world);
    }
    contacts_push(world);
    kernels->move(world->scratch, h, (index + 1) * h);
    if (jointed) {
        joints_fit_places(world, (index + 1) * h);
    }
    impacts_resolve(world, h);
    if (jointed) {
        joints_fit_velocities(world);
    }
    contacts_relax(world);
}

/* Stiffness goes with the refinement to the power of 3/2. */
static void refine(World *world, double overload, size_t work) {
    int32_t wanted = 1;
    while (wanted < MOST_REFINEMENT && wanted * sqrt(wanted) < overload &&
           2 * (size_t)wanted * work <= REFINEMENT_BUDGET) {
        wanted *= 2;
    }
    const bool affordable = (size_t)world->refinement * work <= 2 * REFINEMENT_BUDGET;
    world->calm_slices = wanted < world->refinement ? world->calm_slices + 1 : 0;
    if (wanted > world->refinement) {
        world->refinement = wanted;
    } else if (world->refinement > 1 && (world->calm_slices > REFINEMENT_PATIENCE || !affordable)) {
        world->refinement /= 2;
        world->calm_slices = 0;
    }
}

static int pieces_of(double length, double longest) {
    return 1 + (int)(length / (longest * (1 + LEEWAY)));
}

static Slice slice_of(World *world, double duration, int substeps, bool opens_tick) {
    const double h = duration / substeps;
    const double carried = min_of(h, 2 * world->force_step);
    world->force_step = max_of(h, FORCE_STEP_KEPT * world->force_step);
    const double new_share = 1 / world->force_step;
    return (Slice){duration,
                   h,
                   LEAK * sqrt(h / LONGEST_SUBSTEP),
                   carried,
                   h == world->force_step ? 0 : positive_part(carried / h - carried * new_share),
                   new_share,
                   opens_tick};
}

/* Returns the time that is left of the slice, which an island's waking cuts short. */
static double run_slice(World *world, double duration, bool opens_tick) {
    int substeps = pieces_of(duration, LONGEST_SUBSTEP / world->refinement);
    Slice slice = slice_of(world, duration, substeps, opens_tick);
    world->scratch->rest_time = max_of(duration, LEAST_REST_TIME);
    collide(world, &slice);
    world->scratch->effort_left = EFFORT + EFFORT_PER_BODY * (int64_t)world->scratch->movers.count;
    const size_t constraints = contacts_count(world) + joints_start(world, &slice);
    contacts_limit_overlap(world);
    /* With nothing to solve, the paths are parabolas however long they are. */
    if (constraints == 0 && world->grab.body == NO_BODY) {
        substeps = 1;
        slice.substep = duration;
    }
    int done = 0;
    while (done < substeps && !world->scratch->woke && world->status.condition == WORLD_SOUND) {
        run_substep(world, &slice, done++);
    }
    if (world->status.condition == WORLD_SOUND) {
        const double strain = contacts_finish(world, &slice);
        refine(world, max_of(strain, joints_finish(world, &slice)),
               constraints + world->scratch->movers.count);
    }
    impacts_finish(world);
    return (substeps - done) * slice.substep;
}

static void run_slices(World *world, double span) {
    for (double left = span; left > 0 && world->status.condition == WORLD_SOUND;) {
        const double duration = left / pieces_of(left, LONGEST_SLICE);
        left = left - duration + run_slice(world, duration, left == span);
    }
    if (world->scratch->woke) {
        rebuild_awake_lists(world);
    }
}

static void advance(World *world, double dt) {
    integrate_begin(world, dt);
    if (world->scratch->movers.count > 0) {
        run_slices(world, min_of(dt, LONGEST_SPAN));
    }
    if (world->status.condition != WORLD_SOUND) {
        return;
    }
    integrate_end(world, dt);
    walls_confine_strays(world);
    sleep_update(world, dt);
}

void world_step(World *world, double dt) {
    if (world->status.condition != WORLD_SOUND || !(dt > 0)) {
        return;
    }
    world_sweep(world);
    emitters_run(world, dt);
    scratch_prepare(world);
    if (world->status.condition == WORLD_SOUND && world->scratch->awake.count > 0) {
        advance(world, dt);
    }
    if (world->status.condition == WORLD_SOUND) {
        bodies_age(world, dt);
    }
}
