/* One tick of a world, from the top. */
#include "bodies.h"
#include "collide.h"
#include "contacts.h"
#include "emitters.h"
#include "grab.h"
#include "impacts.h"
#include "integrate.h"
#include "joints.h"
#include "sleep.h"

/* A length may pass its limit by this share rather than be cut in two: 59.94 Hz is as good as 60.
 */
#define LEEWAY 0.06
/* How fast trust in short substeps returns after longer ones; see slice.h. */
#define FORCE_STEP_KEPT 0.9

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

/* Gives each body a substep of its acceleration. The contacts' impulses of the substep before are
 * given again too, as the solver's first guess: what they did to the body is known without going
 * through them. */
static void accelerate(Scratch *scratch, double h, bool again) {
    for (size_t i = 0; i < scratch->movers.count; i++) {
        Spatial *const vel = &scratch->vel[scratch->movers.items[i]];
        Flight *const flight = &scratch->flights[scratch->movers.items[i]];
        const Spatial pressed = again ? spatial_sub(*vel, flight->unpressed) : (Spatial){0};
        flight->unpressed = spatial_add_scaled(*vel, flight->accel, h);
        flight->lag = spatial_scale(flight->accel, h / 2);
        flight->touched = flight->touched || vel->load > 0;
        flight->pressed = false;
        *vel = spatial_add_scaled(flight->unpressed, pressed, 1);
        vel->load = 0;
    }
}

/* A body that contacts press on follows a parabola too, if they only steer or brake it. If they
 * have stopped a blow, it goes straight at the velocity that the solver allowed. */
static Spatial lag_when_pressed(const Flight *flight, Spatial vel) {
    const Spatial lag = spatial_add_scaled(flight->lag, spatial_sub(vel, flight->unpressed), 0.5);
    const bool smooth = lag.x * lag.x + lag.y * lag.y <=
                        1.01 * (flight->lag.x * flight->lag.x + flight->lag.y * flight->lag.y);
    return spatial_scale(lag, smooth);
}

static void move(World *world, double h, double elapsed) {
    Scratch *const scratch = world->scratch;
    for (size_t i = 0; i < scratch->movers.count; i++) {
        const Slot slot = scratch->movers.items[i];
        const Solid *const solid = &world->solids.items[slot];
        Flight *const flight = &scratch->flights[slot];
        if (scratch->vel[slot].load > 0) {
            flight->lag = lag_when_pressed(flight, scratch->vel[slot]);
            flight->touched = flight->pressed = true;
        }
        scratch->place[slot] = spatial_add_scaled(scratch->place[slot],
                                                  spatial_sub(scratch->vel[slot], flight->lag), h);
        if (solid->collides && solid_is_dynamic(solid)) {
            impacts_check_leash(world, slot, elapsed);
        }
    }
}

/* A contact may first take hold as it relaxes, after the move. */
static void note_late_contacts(World *world) {
    Scratch *const scratch = world->scratch;
    for (size_t i = 0; i < scratch->movers.count; i++) {
        const Slot slot = scratch->movers.items[i];
        if (scratch->vel[slot].load > 0) {
            scratch->flights[slot].touched = scratch->flights[slot].pressed = true;
        }
    }
}

static void run_substep(World *world, const Slice *slice, int index) {
    const double h = slice->substep;
    accelerate(world->scratch, h, index > 0);
    if (index == 0) {
        contacts_start(world, slice);
    }
    grab_pull(world, h);
    joints_pull(world);
    contacts_push(world);
    move(world, h, (index + 1) * h);
    joints_fit_places(world, (index + 1) * h);
    impacts_resolve(world, h);
    joints_fit_velocities(world);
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
                   h == world->force_step ? 0 : carried / h - carried * new_share,
                   new_share,
                   opens_tick};
}

/* Returns the time that is left of the slice, which an island's waking cuts short. */
static double run_slice(World *world, double duration, bool opens_tick) {
    int substeps = pieces_of(duration, LONGEST_SUBSTEP / world->refinement);
    Slice slice = slice_of(world, duration, substeps, opens_tick);
    collide(world, &slice);
    const size_t constraints = contacts_count(world) + joints_start(world, &slice);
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
        if (contacts_count(world) > 0) {
            note_late_contacts(world);
        }
        const double strain = contacts_finish(world, &slice);
        refine(world, max_of(strain, joints_finish(world, &slice)),
               constraints + world->scratch->movers.count / 2);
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
        scratch_call_roll(world);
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
    walls_recall_strays(world);
    sleep_update(world, dt);
}

void world_step(World *world, double dt) {
    if (world->status.condition != WORLD_SOUND || !(dt > 0)) {
        return;
    }
    emitters_run(world, dt);
    scratch_prepare(world);
    if (world->status.condition == WORLD_SOUND && world->scratch->awake.count > 0) {
        advance(world, dt);
    }
    if (world->status.condition == WORLD_SOUND) {
        bodies_age(world, dt);
    }
}
