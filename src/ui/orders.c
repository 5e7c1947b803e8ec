#include "orders.h"

void order_play(Ui *ui, Command command) {
    control_command(ui, &command, ui->gesture.has_commanded);
    ui->gesture.has_commanded = ui->gesture.active;
}

static void note_built(Ui *ui, bool is_carried) {
    ui->has_built = true;
    ui->unsaved = ui->unsaved || !(is_carried || ui->builder.is_on);
}

void order_note_change(Ui *ui, const Command *command) {
    const bool is_carried = carry_note(ui, command);
    if (command->kind != COMMAND_TELEPORT) {
        note_built(ui, is_carried);
    }
}

void order_change(Ui *ui, Command command) {
    if (ui->gesture.edits) {
        edit_apply(ui->builder.editor, &command);
    } else {
        order_note_change(ui, &command);
        order_play(ui, command);
    }
}

/* What is built while paused is not in the world yet, so the commands are counted too. */
bool order_has_room(Ui *ui, int32_t bodies, int32_t links) {
    const World *const world = aim_lane(ui)->state.world;
    const Scene *const scene = ui->sim->scene;
    const int32_t most = ui->options.max_built;
    const bool has_room = ui->gesture.edits
                              ? (int32_t)scene->bodies.count + bodies <= most &&
                                    (int32_t)scene->links.count + links <= most
                              : world_body_count(world) < most && world_link_count(world) < most &&
                                    ui->commands_built++ < most;
    if (!has_room) {
        ui_say(ui, "That is the limit: %d bodies or links.", most);
    }
    return has_room;
}

/* Unless the editor will. Returns false past the limit. */
static bool give_name(Ui *ui, BodyDef *body) {
    const bool has_room = order_has_room(ui, 1, 0);
    if (has_room && !ui->gesture.edits) {
        body->name = names_add_unnamed(ui->sim->scene->names, body->shape.kind);
    }
    return has_room;
}

BodyRef order_body(Ui *ui, BodyDef body) {
    if (!give_name(ui, &body)) {
        return NO_BODY_REF;
    }
    order_change(ui, (Command){.kind = COMMAND_SPAWN, .spawn = body});
    const Scene *const scene = ui->sim->scene;
    return (BodyRef){ui->gesture.edits ? scene->bodies.items[scene->bodies.count - 1].name
                                       : body.name,
                     INT32_MAX};
}

void order_poured_body(Ui *ui, BodyDef body) {
    if (give_name(ui, &body)) {
        note_built(ui, false);
        order_play(ui, (Command){.kind = COMMAND_SPAWN, .spawn = body});
    }
}

void order_link(Ui *ui, LinkDef link) {
    if (order_has_room(ui, 0, 1)) {
        order_change(ui, (Command){.kind = COMMAND_LINK, .link = link});
    }
}
