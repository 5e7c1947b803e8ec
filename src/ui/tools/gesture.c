/* How a gesture takes effect. At the start of a construction it edits the scene. Anywhere else it
 * sends commands to the lanes, where a recording can repeat them. */
#include "steps.h"

int32_t gesture_body(const Viewer *viewer) {
    return scene_body_index(viewer->sim->scene, viewer->gesture.picked.body);
}

Motion gesture_motion(const Viewer *viewer) {
    return (Motion){.shift = vec_sub(aim_cursor(viewer), aim_anchor(viewer)),
                    .grain = aim_precision(viewer)};
}

/* Returns the name of a body that it spawns. */
static BodyName submit(Viewer *viewer, Command command, unsigned flags) {
    flags |= viewer->gesture.has_commanded ? COMMAND_CONTINUES : 0;
    viewer->gesture.has_commanded = viewer->gesture.active;
    return controller_command(viewer->controller, viewer->view.focus, command, flags);
}

void gesture_play(Viewer *viewer, Command command) {
    submit(viewer, command, COMMAND_ONLY_PLAYS);
}

void gesture_apply(Viewer *viewer, Command command) {
    if (viewer->gesture.edits) {
        edit_apply(editor_of(viewer), &command);
    } else {
        submit(viewer, command, 0);
    }
}

/* What is built during a pause is not in the world yet, so the commands are counted too. */
bool gesture_has_room(Viewer *viewer, int32_t bodies, int32_t links) {
    const World *const world = aim_lane(viewer)->state.world;
    const Scene *const scene = viewer->sim->scene;
    const int32_t most = viewer->sim->options.max_built;
    const bool has_room = viewer->gesture.edits
                              ? (int32_t)scene->bodies.count + bodies <= most &&
                                    (int32_t)scene->links.count + links <= most
                              : world_body_count(world) < most && world_link_count(world) < most &&
                                    viewer->sim->construction.parts_added < most;
    if (!has_room) {
        viewer_say(viewer, "That is the limit: %d bodies or links.", most);
    }
    return has_room;
}

BodyRef gesture_add_body(Viewer *viewer, BodyDef body) {
    const Command spawn = {.kind = COMMAND_SPAWN, .spawn = body};
    if (!gesture_has_room(viewer, 1, 0)) {
        return NO_BODY_REF;
    }
    if (!viewer->gesture.edits) {
        return (BodyRef){submit(viewer, spawn, 0), INT32_MAX};
    }
    edit_apply(editor_of(viewer), &spawn);
    const Scene *const scene = viewer->sim->scene;
    return (BodyRef){scene->bodies.items[scene->bodies.count - 1].name, INT32_MAX};
}

void gesture_add_link(Viewer *viewer, LinkDef link) {
    if (gesture_has_room(viewer, 0, 1)) {
        gesture_apply(viewer, (Command){.kind = COMMAND_LINK, .link = link});
    }
}

/* A single body becomes end b, as in a scene file, so that a motor turns it in the stated
 * direction. */
void gesture_add_hinge(Viewer *viewer, BodyRef a, BodyRef b, Vec2 pivot) {
    const bool is_swapped = b.name.stem == 0;
    gesture_add_link(viewer, (LinkDef){.kind = LINK_HINGE,
                                       .a.body = is_swapped ? b : a,
                                       .b.body = is_swapped ? a : b,
                                       .length = LENGTH_AS_PLACED,
                                       .has_pivot = true,
                                       .pivot = pivot});
}
