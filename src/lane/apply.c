/* What each command does to a world. */
#include "internal.h"

static void apply_settings(const SettingChanges *changes, World *world) {
    Settings settings = {.world = *world_def(world)};
    settings_apply(&settings, changes);
    world_configure(world, &settings.world);
}

bool command_apply(const Command *command, World *world) {
    const bool needs_body = command_names_body(command->kind) && command->kind != COMMAND_SELECT;
    const BodyIndex body = needs_body ? world_find(world, command->body) : NO_BODY;
    if (needs_body && body == NO_BODY) {
        return false;
    }
    switch (command->kind) {
    case COMMAND_TELEPORT:
        world_teleport(world, body, command->vector);
        break;
    case COMMAND_PUSH:
        world_set_velocity(world, body, vec_add(world_bodies(world)[body].vel, command->vector));
        return world_bodies(world)[body].type != BODY_STATIC;
    case COMMAND_REMOVE:
        world_remove_body(world, body);
        break;
    case COMMAND_GRAB:
        world_grab(world, body, command->vector);
        return world_grabbed(world).body == body;
    case COMMAND_PIN:
    case COMMAND_UNPIN:
        world_set_pinned(world, body, command->kind == COMMAND_PIN);
        break;
    case COMMAND_LINK:
        return world_add_link(world, &command->link);
    case COMMAND_SPAWN:
        world_add_body(world, &command->spawn);
        break;
    case COMMAND_DRAG:
        world_drag(world, command->vector);
        return world_grabbed(world).body != NO_BODY;
    case COMMAND_RELEASE:
        world_release(world);
        break;
    case COMMAND_BLAST:
        world_blast(world, command->blast.centre, command->blast.radius, command->blast.speed);
        break;
    case COMMAND_SET:
        apply_settings(&command->set, world);
        break;
    case COMMAND_ASSIGN:
        world_variables(world)[command->assignment.variable] = command->assignment.value;
        break;
    case COMMAND_UNLINK: {
        const bool is_there = world_has_link(world, command->link_name.number);
        world_remove_links(world, command->link_name.number);
        return is_there;
    }
    case COMMAND_HOLD:
    case COMMAND_LET_GO:
    case COMMAND_CAMERA:
    case COMMAND_SELECT:
    case COMMAND_PRESS:
    case COMMAND_BUTTON:
        break;
    }
    return true;
}
