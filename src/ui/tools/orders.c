#include "orders.h"

/* Returns the name of a body that it spawns. */
static BodyName submit(Ui *ui, Command command, unsigned flags) {
    flags |= ui->gesture.has_commanded ? COMMAND_CONTINUES : 0;
    ui->gesture.has_commanded = ui->gesture.active;
    return controller_command(ui->controller, ui->view.focus, command, flags);
}

void order_play(Ui *ui, Command command) {
    submit(ui, command, COMMAND_ONLY_PLAYS);
}

void order_change(Ui *ui, Command command) {
    if (ui->gesture.edits) {
        edit_apply(editor_of(ui), &command);
    } else {
        submit(ui, command, 0);
    }
}

/* What is built while paused is not in the world yet, so the commands are counted too. */
bool order_has_room(Ui *ui, int32_t bodies, int32_t links) {
    const World *const world = aim_lane(ui)->state.world;
    const Scene *const scene = ui->sim->scene;
    const int32_t most = ui->sim->options.max_built;
    const bool has_room = ui->gesture.edits
                              ? (int32_t)scene->bodies.count + bodies <= most &&
                                    (int32_t)scene->links.count + links <= most
                              : world_body_count(world) < most && world_link_count(world) < most &&
                                    ui->sim->construction.parts_added < most;
    if (!has_room) {
        ui_say(ui, "That is the limit: %d bodies or links.", most);
    }
    return has_room;
}

BodyRef order_body(Ui *ui, BodyDef body) {
    const Command spawn = {.kind = COMMAND_SPAWN, .spawn = body};
    if (!order_has_room(ui, 1, 0)) {
        return NO_BODY_REF;
    }
    if (!ui->gesture.edits) {
        return (BodyRef){submit(ui, spawn, 0), INT32_MAX};
    }
    edit_apply(editor_of(ui), &spawn);
    return (BodyRef){ARRAY_LAST(ui->sim->scene->bodies)->name, INT32_MAX};
}

void order_link(Ui *ui, LinkDef link) {
    if (order_has_room(ui, 0, 1)) {
        order_change(ui, (Command){.kind = COMMAND_LINK, .link = link});
    }
}
