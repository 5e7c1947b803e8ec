/* One tick of a world, from the top. state.h defines the terms.
 *
 * The integrator finds each body's acceleration (force/integrate.c). Each region (regions.h) then
 * cuts the tick into slices. Each slice brings the pairs up to date (collision/broad.c), decides
 * which are lasting contacts and which are watched for impacts (collision/collide.c), and gives
 * contacts and joints to the solvers (solvers.h). It is then cut into substeps, in which the
 * solvers and the impacts act. A body that none of them has touched ends with the integrator's own
 * result. */
#include "internal.h"
#include "islands.h"
#include "physics/collision/broad.h"
#include "physics/collision/collision.h"
#include "physics/contact/contacts.h"
#include "physics/force/forces.h"
#include "physics/impact/impacts.h"
#include "physics/query/cache.h"
#include "physics/simd/batches.h"
#include "regions.h"
#include "solvers.h"

static void run_substep(World *world, const Slice *slice, int index, int count) {
    const double h = slice->substep;
    const Kernels *const kernels = kernels_in_use();
    kernels->accelerate(world->scratch, h, index > 0);
    solvers_push(world, slice, index == 0, count - index);
    kernels->move(world->scratch, h, (index + 1) * h);
    impacts_resolve(world, h);
    solvers_relax(world);
}

static Slice slice_of(Region *region, double duration, int substeps, bool opens_tick) {
    const double h = duration / substeps;
    const double carried = min_of(h, 2 * region->force_step);
    region->force_step = max_of(h, FORCE_STEP_KEPT * region->force_step);
    const double new_share = 1 / region->force_step;
    return (Slice){duration,
                   h,
                   LEAK * sqrt(h / LONGEST_SUBSTEP),
                   carried,
                   h == region->force_step ? 0 : positive_part(carried / h - carried * new_share),
                   new_share,
                   opens_tick};
}

/* Returns the time that is left of the slice, if it was cut short to look for contacts again. */
static double run_slice(World *world, double duration, bool opens_tick) {
    Scratch *const scratch = world->scratch;
    Region *const region = &world->regions.items[scratch->region];
    int substeps = pieces_of(duration, LONGEST_SUBSTEP / region->refinement);
    Slice slice = slice_of(region, duration, substeps, opens_tick);
    scratch->rest_time = max_of(duration, LEAST_REST_TIME);
    collide(world, &slice);
    islands_start_slice(world);
    const bool has_constraints = solvers_assign(world);
    contacts_limit_overlap(world);
    /* With nothing to solve, the paths are parabolas however long they are. */
    if (!has_constraints && !grab_is_in_region(world)) {
        substeps = 1;
        slice.substep = duration;
    }
    int done = 0;
    scratch->cut_short = false;
    while (done < substeps && !scratch->cut_short && world->status.condition == WORLD_SOUND) {
        run_substep(world, &slice, done++, substeps);
    }
    if (world->status.condition == WORLD_SOUND) {
        Demand demand = solvers_finish(world, &slice);
        demand.work += scratch->movers.count;
        impacts_finish(world);
        refine_region(world, demand);
    }
    return (substeps - done) * slice.substep;
}

/* Gives the next slice to each region that has time left, and finds the pairs for it. Returns
 * whether any had. */
static bool plan_round(World *world, double span) {
    bool any = false;
    for (int32_t i = 0; i < (int32_t)world->regions.count; i++) {
        RegionStep *const step = &world->scratch->region_steps.items[i];
        const double left = step->time_left;
        step->opens_tick = left == span;
        step->duration = left > 0 ? left / pieces_of(left, LONGEST_SLICE) : 0;
        step->time_left = left - step->duration;
        if (region_has_slice(step)) {
            regions_enter(world, i);
            broad_predict(world, step->duration);
            any = true;
        }
    }
    return any;
}

static void run_round(World *world) {
    Scratch *const scratch = world->scratch;
    broad_prune(world, 0, (int32_t)world->regions.count);
    regions_regroup(world);
    for (size_t i = 0; i < world->regions.count && world->status.condition == WORLD_SOUND; i++) {
        const RegionStep *const step = &scratch->region_steps.items[i];
        if (region_has_slice(step)) {
            regions_enter(world, (int32_t)i);
            const double unused = run_slice(world, step->duration, step->opens_tick);
            scratch->region_steps.items[i].time_left += unused;
        }
        if (scratch->woke) {
            regions_list_woken(world);
        }
    }
}

/* The regions take turns slice by slice, so that they are at one time when their bodies meet. */
static void run_slices(World *world, double span) {
    for (size_t i = 0; i < world->regions.count; i++) {
        world->scratch->region_steps.items[i].time_left = span;
    }
    while (world->status.condition == WORLD_SOUND && plan_round(world, span)) {
        run_round(world);
    }
    if (world->scratch->awake_incomplete) {
        regions_list_all(world);
    }
}

static void advance(World *world, double dt) {
    integrate_begin(world, dt);
    run_slices(world, min_of(dt, LONGEST_SPAN));
    if (world->status.condition != WORLD_SOUND) {
        return;
    }
    integrate_end(world, dt);
    walls_confine_strays(world);
    links_measure(world, dt);
    sleep_update(world, dt);
}

void world_step(World *world, double dt) {
    if (world->status.condition != WORLD_SOUND || !(dt > 0)) {
        return;
    }
    world_sweep(world);
    links_break(world);
    emitters_run(world, dt);
    scratch_prepare(world);
    world->hit_events.count = 0;
    gauges_begin_step(world);
    if (world->scratch->awake.count == 0) {
        links_measure(world, dt); /* A link's last moving body may just have been pinned. */
    } else if (world->status.condition == WORLD_SOUND) {
        advance(world, dt);
    }
    cache_note_bulk_change(world);
    touch_sort_hits(world);
    if (world->status.condition == WORLD_SOUND) {
        links_break(world);
        bodies_age(world, dt);
    }
}
