/* The tools that handle what is there. */
#include "tool_steps.h"

/* In columns. */
#define BLAST_RADIUS 20.0
#define BLAST_SPEED 40.0

void tool_teleport(Ui *ui) {
    const Pick *const picked = &ui->gesture.picked;
    const BodyRef body = is_something(picked) ? picked->body : lane_selected_ref(aim_lane(ui));
    if (!ui->gesture.edits && body.name.stem != 0) {
        order_change(ui,
                     (Command){.kind = COMMAND_TELEPORT, .body = body, .vector = aim_cursor(ui)});
    } else if (is_something(picked)) {
        const Motion motion = dragged_motion(ui);
        edit_move_alone(editor_of(ui), picked_index(ui), &motion);
    }
}

void tool_hold(Ui *ui) {
    Gesture *const gesture = &ui->gesture;
    if (!gesture->holding && gesture->picked.type == BODY_DYNAMIC &&
        !sim_is_paused(ui->sim, focused_lane(ui))) {
        gesture->holding = true;
        order_play(ui, (Command){.kind = COMMAND_GRAB,
                                 .body = gesture->picked.body,
                                 .vector = gesture->picked_point});
    }
    if (gesture->holding) {
        ui->view.toolbox.has_anchor = false;
        order_play(ui, (Command){.kind = COMMAND_DRAG, .vector = aim_cursor(ui)});
    }
}

/* Nothing can be pulled while time stands still, so then it is simply put there. A mere click
 * shows the body's numbers. */
void tool_let_go(Ui *ui) {
    if (ui->gesture.edits) {
        const Motion motion = dragged_motion(ui);
        edit_move_assembly(editor_of(ui), picked_index(ui), &motion);
    } else if (!aim_was_dragged(ui)) {
        ui->view.shown |= 1U << INSTRUMENT_INSPECT;
    } else if (!ui->gesture.holding) {
        tool_teleport(ui);
    }
}

void tool_pin(Ui *ui) {
    const Pick *const pick = &ui->gesture.picked;
    order_change(ui, (Command){.kind = pick->type == BODY_STATIC ? COMMAND_UNPIN : COMMAND_PIN,
                               .body = pick->body});
}

void tool_delete(Ui *ui) {
    const BodyRef body = ui->gesture.picked.body;
    const Part part = ui->gesture.edits ? aim_part(ui) : (Part){0};
    if (part.is_link) {
        edit_remove_link(editor_of(ui), part.index);
    } else if (body.name.stem == 0) {
        ui_say(ui, NO_BODY_THERE);
    } else if (ui->gesture.edits) {
        control_remove_body(ui, body);
    } else {
        order_change(ui, (Command){.kind = COMMAND_REMOVE, .body = body});
        if (lane_has_selected(focused_lane(ui), body.name)) {
            controller_select(ui->controller, NO_BODY_REF);
        }
    }
}

void tool_blast(Ui *ui) {
    order_play(ui, (Command){.kind = COMMAND_BLAST,
                             .blast = {aim_cursor(ui), aim_tidy_span(ui, BLAST_RADIUS),
                                       aim_tidy_span(ui, BLAST_SPEED)}});
}
