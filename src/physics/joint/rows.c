#include "rows.h"

/* The rows that have been written for one link. */
typedef struct {
    Row *rows;
    Row pattern; /* what they share. Its index is that of the next */
} RowWriter;

static Row *add_row(RowWriter *writer, Measure measure, Range range) {
    Row *const row = &writer->rows[writer->pattern.index];
    *row = writer->pattern;
    row->measure = (uint8_t)measure;
    row->range = range;
    if (measure == MEASURE_TURN) {
        row->sway = 0;
        row->inv_extent = 1 / PI;
    }
    writer->pattern.index++;
    return row;
}

/* A particle has no angle to hold, and would keep the other body from turning. */
static bool has_angle(const Collider *collider) {
    return !collider_is_dynamic(collider) || collider->inv_inertia > 0;
}

static void add_fitting(RowWriter *writer, const LinkState *link, bool have_angles) {
    const bool slides = link->kind == LINK_SLIDER;
    const Measure travel = slides ? MEASURE_ALONG : MEASURE_TURN;
    const double unit = slides ? 1 : RADIANS_PER_DEGREE;
    const Range range = link->has_range ? (Range){link->range.low * unit, link->range.high * unit}
                                        : (Range){-HUGE_VAL, HUGE_VAL};
    add_row(writer, slides ? MEASURE_ACROSS : MEASURE_X, (Range){0, 0});
    if (!slides) {
        add_row(writer, MEASURE_Y, (Range){0, 0});
    }
    if ((slides || link->kind == LINK_WELD) && have_angles) {
        add_row(writer, MEASURE_TURN, (Range){0, 0});
    }
    if (link->has_motor) {
        add_row(writer, travel, range)->is_motor = true;
    }
    if (link->has_range && (slides || have_angles)) {
        add_row(writer, travel, range);
    }
}

static double sway_of(const LinkState *link, const Collider *a, const Collider *b) {
    const double arm_a = collider_is_dynamic(a) ? vec_length(link->point_a) : 0;
    const double arm_b = collider_is_dynamic(b) ? vec_length(link->point_b) : 0;
    if (link->kind == LINK_WELD || link->kind == LINK_SLIDER) {
        /* Its bodies turn together. */
        return (arm_a + arm_b) * min_of(a->inv_inertia, b->inv_inertia);
    }
    return a->inv_inertia * arm_a + b->inv_inertia * arm_b +
           (a->inv_mass + b->inv_mass) * inverse_or_zero(link->length);
}

int rows_of_link(const World *world, int32_t link, int32_t linkage, Row rows[MOST_LINK_ROWS]) {
    const LinkState *const state = &world->links.items[link];
    const Collider *const a = &world->colliders.items[state->a];
    const Collider *const b = &world->colliders.items[state->b];
    const double extent = state->length + world->bodies.items[state->a].reach * (a->inv_mass > 0) +
                          world->bodies.items[state->b].reach * (b->inv_mass > 0);
    RowWriter writer = {rows,
                        {.sway = sway_of(state, a, b),
                         .inv_extent = inverse_or_zero(extent),
                         .link = link,
                         .linkage = linkage}};
    if (state->length > 0) {
        add_row(&writer, MEASURE_DISTANCE,
                (Range){state->kind == LINK_ROPE ? -HUGE_VAL : state->length, state->length});
    } else {
        /* A rod or a rope of no length is a hinge. */
        add_fitting(&writer, state, has_angle(a) && has_angle(b));
    }
    rows[writer.pattern.index - 1].is_last = true;
    return writer.pattern.index;
}

bool weakest_link_consider(WeakestLink *weakest, const Row *row, LinkState *link, double force) {
    if (row->index == 0) {
        memset(weakest->forces, 0, sizeof weakest->forces);
    }
    weakest->forces[row->measure] += force;
    if (!row->is_last || link->strength == 0 || link->broken) {
        return false;
    }
    /* A link's measures are at right angles, and a torque is no part of its force. */
    double squared = 0;
    for (Measure measure = 0; measure < MEASURE_TURN; measure++) {
        squared += weakest->forces[measure] * weakest->forces[measure];
    }
    const double overload = link_overload(link, sqrt(squared));
    if (overload <= max_of(weakest->overload, 1)) {
        return false;
    }
    weakest->link = link;
    weakest->overload = overload;
    return true;
}
