/* What is built in mid-run acts at once, and joins the start with the next restart. A new part that
 * was linked to an older one goes along to where that one starts. */
#include "aim.h"
#include "ticklab/base/trig.h"

static bool was_carried(const Builder *builder, BodyRef body) {
    bool found = false;
    for (size_t i = 0; i < builder->carried.count; i++) {
        const Command *const command = &builder->carried.items[i].command;
        found = found ||
                (command->kind == COMMAND_SPAWN && body_name_equal(command->spawn.name, body.name));
    }
    return found;
}

/* Changes to bodies that existed at the start are not kept as edits. */
static bool is_carried(const Ui *ui, const Command *command) {
    const bool is_stopped = ui->view.held || focused_lane(ui)->loop.paused;
    const bool builds = command->kind == COMMAND_SPAWN || command->kind == COMMAND_LINK ||
                        (command_names_body(command->kind) && command->kind != COMMAND_GRAB &&
                         was_carried(&ui->builder, command->body));
    return builds && (is_stopped || builder_is_in_use(ui)) &&
           ui->builder.carried.count < 2 * (size_t)ui->options.max_built;
}

static Pose pose_in(const World *world, BodyRef body) {
    const BodyIndex index = body.name.stem != 0 ? world_find(world, body) : NO_BODY;
    return index == NO_BODY ? (Pose){{0, 0}, 0} : world_bodies(world)[index].pose;
}

bool carry_note(Ui *ui, const Command *command) {
    if (!is_carried(ui, command)) {
        return false;
    }
    Carried carried = {*command, .tick = aim_lane(ui)->state.tick};
    if (command->kind == COMMAND_LINK) {
        World *const world = lane_world_with_pending(aim_lane(ui));
        carried.ends[0] = pose_in(world, command->link.a.body);
        carried.ends[1] = pose_in(world, command->link.b.body);
        world_destroy(world);
    }
    ARRAY_PUSH(ui->builder.carried, carried);
    return true;
}

static bool are_alike(const Command *a, const Command *b) {
    if (a->kind != b->kind || a->kind == COMMAND_LINK) {
        return a->kind == b->kind && a->link.kind == b->link.kind &&
               body_name_equal(a->link.a.body.name, b->link.a.body.name) &&
               body_name_equal(a->link.b.body.name, b->link.b.body.name);
    }
    return a->kind == COMMAND_SPAWN ? body_name_equal(a->spawn.name, b->spawn.name)
                                    : body_name_equal(a->body.name, b->body.name);
}

void carry_follow_undo(Ui *ui) {
    const Lane *const lane = focused_lane(ui);
    Command *const pending = memory_alloc(lane_backlog(lane), sizeof *pending);
    const size_t count = lane_pending(lane, pending, lane_backlog(lane));
    for (bool stands = false; ui->builder.carried.count > 0 && !stands;) {
        const Carried *const last = &ui->builder.carried.items[ui->builder.carried.count - 1];
        stands = last->tick < lane->state.tick;
        for (size_t i = 0; i < count; i++) {
            stands = stands || are_alike(&last->command, &pending[i]);
        }
        ui->builder.carried.count -= !stands;
    }
    if (ui->builder.saved_carried > ui->builder.carried.count) {
        ui->builder.saved_carried = ui->builder.carried.count;
    }
    free(pending);
}

static Motion motion_between(const Ui *ui, Pose from, Pose to) {
    return (Motion){from.pos, to.angle - from.angle, vec_sub(to.pos, from.pos), aim_grain(ui)};
}

/* The oldest body of its assembly. The world is older than any. */
static int32_t oldest_with(const Scene *scene, int32_t body) {
    return body < 0 ? -1 : scene_assembly_size(scene, body).first;
}

static void carry_link(Ui *ui, Carried carried, int32_t first_new) {
    const Scene *const scene = ui->sim->scene;
    LinkDef *const link = &carried.command.link;
    const int32_t bodies[2] = {scene_body_index(scene, link->a.body),
                               scene_body_index(scene, link->b.body)};
    const int32_t oldest[2] = {oldest_with(scene, bodies[0]), oldest_with(scene, bodies[1])};
    const int newer = oldest[1] > oldest[0];
    const int base = bodies[!newer] < 0 && oldest[newer] < first_new ? newer : !newer;
    const Pose then = carried.ends[base];
    const Motion back =
        motion_between(ui, then, bodies[base] < 0 ? then : scene->bodies.items[bodies[base]].pose);
    if (oldest[newer] >= first_new && oldest[0] != oldest[1]) {
        const Pose to = {motion_of_point(&back, carried.ends[newer].pos),
                         carried.ends[newer].angle + back.turn};
        const Motion along = motion_between(ui, scene->bodies.items[bodies[newer]].pose, to);
        edit_move_assembly(ui->builder.editor, bodies[newer], &along);
    }
    link->pivot = link->has_pivot ? motion_of_point(&back, link->pivot) : link->pivot;
    link->axis = vec_rotate(link->axis, rotation_from_degrees(back.turn));
    edit_apply(ui->builder.editor, &carried.command);
}

static void carry_teleport(Ui *ui, const Command *command) {
    const int32_t body = scene_body_index(ui->sim->scene, command->body);
    if (body >= 0) {
        const Pose from = ui->sim->scene->bodies.items[body].pose;
        const Motion motion = motion_between(ui, from, (Pose){command->vector, from.angle});
        edit_move_alone(ui->builder.editor, body, &motion);
    }
}

void carry_to_start(Ui *ui) {
    Builder *const builder = &ui->builder;
    const int32_t first_new = (int32_t)ui->sim->scene->bodies.count;
    editor_begin(builder->editor);
    for (size_t i = 0; i < builder->carried.count; i++) {
        const Carried *const carried = &builder->carried.items[i];
        if (carried->command.kind == COMMAND_LINK) {
            carry_link(ui, *carried, first_new);
        } else if (carried->command.kind == COMMAND_TELEPORT) {
            carry_teleport(ui, &carried->command);
        } else {
            edit_apply(builder->editor, &carried->command);
        }
    }
    editor_end(builder->editor);
    builder->carried.count = 0;
}
