#include "rows.h"

/* The rows that have been written for one link. */
typedef struct {
    Row *rows;
    Row pattern; /* what they share */
    double turning_give;
    int count;
} RowWriter;

static Row *add_row(RowWriter *writer, Measure measure, Range range) {
    Row *const row = &writer->rows[writer->count++];
    *row = writer->pattern;
    row->measure = (uint8_t)measure;
    row->range = range;
    row->index = measure == MEASURE_Y || measure == MEASURE_ACROSS ? ROW_ACROSS : ROW_ALONG;
    if (measure == MEASURE_TURN) {
        row->index = ROW_TURN;
        row->sway = 0;
        row->give = writer->turning_give;
    }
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
        Row *const motor = add_row(writer, travel, range);
        motor->index = ROW_MOTOR;
        motor->give = 0;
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

int rows_of_link(const World *world, int32_t link, Row rows[MOST_LINK_ROWS]) {
    const LinkState *const state = &world->links.items[link];
    const Collider *const a = &world->colliders.items[state->a];
    const Collider *const b = &world->colliders.items[state->b];
    const double extent = state->length + world->bodies.items[state->a].reach * (a->inv_mass > 0) +
                          world->bodies.items[state->b].reach * (b->inv_mass > 0);
    const double softness = LONGEST_SUBSTEP * LEAK / JOINT_PULL_RATE;
    RowWriter writer = {rows,
                        {.sway = sway_of(state, a, b),
                         .give = softness * (a->inv_mass + b->inv_mass) * inverse_or_zero(extent),
                         .link = link},
                        softness * (a->inv_inertia + b->inv_inertia) / PI,
                        0};
    if (state->length > 0) {
        writer.pattern.centred = vec_is_zero(state->point_a) && vec_is_zero(state->point_b);
        add_row(&writer, MEASURE_DISTANCE,
                (Range){state->kind == LINK_ROPE ? -HUGE_VAL : state->length, state->length});
    } else {
        /* A rod or a rope of no length is a hinge. */
        add_fitting(&writer, state, has_angle(a) && has_angle(b));
    }
    rows[writer.count - 1].is_last = true;
    return writer.count;
}

LinkLoad joint_load(const LinkState *link, const double forces[MOST_LINK_ROWS]) {
    const bool slides = link->kind == LINK_SLIDER;
    const double along = forces[ROW_ALONG] + (slides ? forces[ROW_MOTOR] : 0);
    return (LinkLoad){vec_length((Vec2){along, forces[ROW_ACROSS]}),
                      fabs(forces[ROW_TURN] + (slides ? 0 : forces[ROW_MOTOR]))};
}

bool weakest_consider(Weakest *weakest, LinkState *link, LinkLoad load) {
    const double worst = weakest->link ? link_overload(weakest->link, weakest->load) : 1;
    if (link->broken || !(link_overload(link, load) > worst)) {
        return false;
    }
    *weakest = (Weakest){link, load};
    return true;
}
