/* The tools that make links. */
#include "tool_steps.h"

/* A spring swings about once a second, which is stable down to the slowest usual rates. */
#define SPRING_STIFFNESS_PER_KG 30.0
#define SPRING_DAMPING_PER_KG 0.5

static double moving_mass(const Pick *pick) {
    return is_something(pick) && pick->type == BODY_DYNAMIC ? pick->mass : HUGE_VAL;
}

static Pick other_body(const Ui *ui) {
    return aim_pick(ui, ui->gesture.picked.body.name);
}

/* The lighter of the two that can move. If there is none, or no link, it says so. */
static double linked_mass(Ui *ui, const Pick *second, bool is_a_link) {
    const double mass = min_of(moving_mass(&ui->gesture.picked), moving_mass(second));
    if (!isfinite(mass) || !is_a_link) {
        ui_say(ui, "Start on one body and end on another, or on a fixed point.");
        return 0;
    }
    return mass;
}

static void join_ends(Ui *ui, LinkKind kind) {
    const Pick second = other_body(ui);
    const double mass = linked_mass(ui, &second, aim_was_dragged(ui));
    LinkDef link = {
        .kind = kind,
        .a = {ui->gesture.picked.body, ui->gesture.picked_point},
        .b = {second.body, aim_point_on(ui, &second)},
        .length = LENGTH_AS_PLACED,
    };
    if (mass > 0 && kind == LINK_SPRING) {
        link.stiffness = tidy(mass * SPRING_STIFFNESS_PER_KG, mass);
        link.damping = tidy(mass * SPRING_DAMPING_PER_KG, mass / 10);
    }
    if (mass > 0) {
        order_link(ui, link);
    }
}

void tool_spring(Ui *ui) {
    join_ends(ui, LINK_SPRING);
}

void tool_rod(Ui *ui) {
    join_ends(ui, LINK_ROD);
}

void tool_rope(Ui *ui) {
    join_ends(ui, LINK_ROPE);
}

/* A centre wins over a corner, since a wheel must run true. */
static Vec2 pivot_for(const Ui *ui, const Pick *picks[2]) {
    Vec2 pivot = aim_cursor(ui);
    for (int i = 0; i < 2; i++) {
        Vec2 local;
        if (aim_snaps(ui, picks[i], &local)) {
            if (vec_is_zero(local)) {
                return picks[i]->simulated.pos;
            }
            pivot = aim_place(ui, picks[i], local);
        }
    }
    return pivot;
}

/* A lone body is b, as in a file, so that a motor turns it the way that it says. */
void tool_hinge(Ui *ui) {
    const Pick *const first = &ui->gesture.picked;
    const Pick second = other_body(ui);
    const bool is_swapped = !is_something(&second);
    if (linked_mass(ui, &second, true) > 0) {
        order_link(ui, (LinkDef){.kind = LINK_HINGE,
                                 .a.body = is_swapped ? second.body : first->body,
                                 .b.body = is_swapped ? first->body : second.body,
                                 .length = LENGTH_AS_PLACED,
                                 .has_pivot = true,
                                 .pivot = pivot_for(ui, (const Pick *[]){first, &second})});
    }
}

void tool_weld(Ui *ui) {
    const Pick *const first = &ui->gesture.picked;
    const Pick second = other_body(ui);
    if (!is_something(&second) ||
        (first->shape.kind == SHAPE_PARTICLE && second.shape.kind == SHAPE_PARTICLE)) {
        ui_say(ui, "A weld joins two bodies: start on one and end on the other.");
    } else if (linked_mass(ui, &second, true) > 0) {
        order_link(ui, (LinkDef){.kind = LINK_WELD,
                                 .a.body = first->body,
                                 .b.body = second.body,
                                 .length = LENGTH_AS_PLACED});
    }
}

/* The rail is fixed in the body that the drag ends on, or else in the world. */
void tool_slider(Ui *ui) {
    const Pick second = other_body(ui);
    const Vec2 axis = aim_tidy_point(ui, dragged_motion(ui).shift);
    if (!aim_was_dragged(ui)) {
        ui_say(ui, "Start on a body, and end as far away as it may slide.");
    } else if (linked_mass(ui, &second, true) > 0) {
        order_link(ui, (LinkDef){.kind = LINK_SLIDER,
                                 .a.body = ui->gesture.picked.body,
                                 .b.body = second.body,
                                 .length = LENGTH_AS_PLACED,
                                 .axis = axis,
                                 .has_range = true,
                                 .range = {0, aim_tidy(ui, vec_length(axis))}});
    }
}
