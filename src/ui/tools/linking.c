/* The tools that make a link. */
#include "steps.h"

/* A spring swings about once a second, which is stable down to the slowest usual rates. */
#define SPRING_STIFFNESS_PER_KG 30.0
#define SPRING_DAMPING_PER_KG 0.5

static double moving_mass(const Pick *pick) {
    return has_body(pick) && pick->type == BODY_DYNAMIC ? pick->mass : HUGE_VAL;
}

/* The mass of the lighter dynamic body of the two. If they cannot be linked, it tells the user and
 * returns 0. */
static double linked_mass(Viewer *viewer, const Pick *second, bool is_a_link) {
    const double mass = min_of(moving_mass(&viewer->gesture.picked), moving_mass(second));
    if (!isfinite(mass) || !is_a_link) {
        viewer_say(viewer, "Start on one body and end on another, or on a fixed point.");
        return 0;
    }
    return mass;
}

static void join_ends(Viewer *viewer, LinkKind kind) {
    const Pick second = aim_other_body(viewer);
    const double mass = linked_mass(viewer, &second, aim_was_dragged(viewer));
    LinkDef link = {
        .kind = kind,
        .a = {viewer->gesture.picked.body, viewer->gesture.picked_point},
        .b = {second.body, aim_point_on(viewer, &second)},
        .length = LENGTH_AS_PLACED,
    };
    if (mass > 0 && kind == LINK_SPRING) {
        link.stiffness = round_to_precision(mass * SPRING_STIFFNESS_PER_KG, mass);
        link.damping = round_to_precision(mass * SPRING_DAMPING_PER_KG, mass / 10);
    }
    if (mass > 0) {
        gesture_add_link(viewer, link);
    }
}

void tool_spring(Viewer *viewer) {
    join_ends(viewer, LINK_SPRING);
}

void tool_rod(Viewer *viewer) {
    join_ends(viewer, LINK_ROD);
}

void tool_rope(Viewer *viewer) {
    join_ends(viewer, LINK_ROPE);
}

/* It prefers a centre to a corner, since a wheel must not wobble. */
static Vec2 pivot_for(const Viewer *viewer, const Pick *picks[2]) {
    Vec2 pivot = aim_cursor(viewer);
    for (int i = 0; i < 2; i++) {
        Vec2 local;
        if (aim_snaps(viewer, picks[i], &local)) {
            if (vec_is_zero(local)) {
                return picks[i]->simulated.pos;
            }
            pivot = aim_place(viewer, picks[i], local);
        }
    }
    return pivot;
}

void tool_hinge(Viewer *viewer) {
    const Pick *const first = &viewer->gesture.picked;
    const Pick second = aim_other_body(viewer);
    if (linked_mass(viewer, &second, true) > 0) {
        gesture_add_hinge(viewer, first->body, second.body,
                          pivot_for(viewer, (const Pick *[]){first, &second}));
    }
}

void tool_weld(Viewer *viewer) {
    const Pick *const first = &viewer->gesture.picked;
    const Pick second = aim_other_body(viewer);
    if (!has_body(&second) ||
        (first->shape.kind == SHAPE_PARTICLE && second.shape.kind == SHAPE_PARTICLE)) {
        viewer_say(viewer, "A weld joins two bodies: start on one and end on the other.");
    } else if (linked_mass(viewer, &second, true) > 0) {
        gesture_add_link(viewer, (LinkDef){.kind = LINK_WELD,
                                           .a.body = first->body,
                                           .b.body = second.body,
                                           .length = LENGTH_AS_PLACED});
    }
}

/* The rail is fixed in the body that the drag ends on, or else in the world. */
void tool_slider(Viewer *viewer) {
    const Pick second = aim_other_body(viewer);
    const Vec2 axis = aim_round_point(viewer, gesture_motion(viewer).shift);
    if (!aim_was_dragged(viewer)) {
        viewer_say(viewer, "Start on a body, and end as far away as it may slide.");
    } else if (linked_mass(viewer, &second, true) > 0) {
        gesture_add_link(viewer, (LinkDef){.kind = LINK_SLIDER,
                                           .a.body = viewer->gesture.picked.body,
                                           .b.body = second.body,
                                           .length = LENGTH_AS_PLACED,
                                           .axis = axis,
                                           .has_range = true,
                                           .range = {0, aim_round(viewer, vec_length(axis))}});
    }
}
