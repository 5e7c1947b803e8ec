/* Links that break. Of those in a linkage that are overloaded in one substep, only the worst does,
 * since that may relieve the others: a chain parts in one place. */
#include "internal.h"

#include "assembly.h"
#include "rows.h"

static double impulse_of(const World *world, const Linkage *linkage, const Row *row) {
    return linkage->implicit ? assemblies_equation(world, linkage, row)->impulse
           : linkage->exact  ? row->last_total
                             : net_impulse(world, linkage, row);
}

/* Of the link whose rows begin at `*rows`, which moves past them. Its measures are at right angles,
 * and a torque is no part of its force. */
static double take_force(const World *world, const Linkage *linkage, const Row **rows,
                         const Row *end) {
    double parts[MEASURE_TURN + 1] = {0};
    const int32_t link = (*rows)->link;
    for (; *rows < end && (*rows)->link == link; ++*rows) {
        parts[(*rows)->measure] += ((*rows)->negated ? -1 : 1) * impulse_of(world, linkage, *rows);
    }
    double squared = 0;
    for (Measure measure = 0; measure < MEASURE_TURN; measure++) {
        squared += parts[measure] * parts[measure];
    }
    return sqrt(squared) / world->scratch->joints->substep;
}

static void let_go(World *world, Linkage *linkage, Row *row) {
    row_set_bounds(row, &world->links.items[row->link], world->scratch->joints->substep);
    row->carried = row->last_total = 0;
    if (linkage->implicit) {
        equation_disable(assemblies_equation(world, linkage, row));
    } else if (!linkage->exact) {
        net_bound(world, linkage, row);
    }
}

void strength_test(World *world, Linkage *linkage) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    const Row *const end = rows + linkage->row_count;
    LinkState *weakest = NULL;
    double worst = 1;
    for (const Row *row = rows; row < end;) {
        LinkState *const link = &world->links.items[row->link];
        const double force = take_force(world, linkage, &row, end);
        if (link->strength > 0 && !link->broken && link_overload(link, force) > worst) {
            worst = link_overload(link, force);
            weakest = link;
        }
    }
    if (!weakest) {
        return;
    }
    weakest->broken = true;
    for (Row *row = rows; row < end; row++) {
        if (&world->links.items[row->link] == weakest) {
            let_go(world, linkage, row);
        }
    }
}
