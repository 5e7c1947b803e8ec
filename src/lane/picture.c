/* Where things are drawn: interpolation and the camera. Nothing here feeds back into the world. */
#include "ticklab/sim/sim.h"

const Body *lane_find_body(const Lane *lane, BodyRef body) {
    const BodyIndex index = body.name.stem != 0 ? world_find(lane->state.world, body) : NO_BODY;
    return index == NO_BODY ? NULL : &world_bodies(lane->state.world)[index];
}

const Body *sim_selected_body(const Lane *lane) {
    if (lane->sim->selected.name.stem != 0) {
        return lane_find_body(lane, lane->sim->selected);
    }
    const Body *const bodies = world_bodies(lane->state.world);
    const int32_t count = world_body_count(lane->state.world);
    for (BodyIndex i = 0; i < count; i++) {
        if (bodies[i].type == BODY_DYNAMIC) {
            return &bodies[i];
        }
    }
    return NULL;
}

BodyRef sim_selected_ref(const Lane *lane) {
    const Body *const body = sim_selected_body(lane);
    return body ? (BodyRef){body->name, (int32_t)(body - world_bodies(lane->state.world))}
                : NO_BODY_REF;
}

Vec2 lane_blend_origin(const Lane *lane, const Body *body) {
    return lane->loop.parts.blend_from(body->prev.pos, body->unsnapped);
}

Pose lane_drawn_pose(const Lane *lane, const Body *body) {
    const Loop *const loop = &lane->loop;
    if (loop->def.step != STEP_FIXED || loop->def.interp == INTERP_OFF) {
        return body->pose;
    }
    if (loop->def.interp == INTERP_EXTRAPOLATE) {
        const double ahead = loop->frame.alpha / ratio_value(loop->def.hz);
        return (Pose){vec_add_scaled(body->pose.pos, body->vel, ahead),
                      body->pose.angle + body->spin * ahead};
    }
    if (lane->blend >= 1) {
        return body->pose;
    }
    return (Pose){vec_lerp(lane_blend_origin(lane, body), body->pose.pos, lane->blend),
                  loop->parts.blend_angle(body->prev.angle, body->pose.angle, lane->blend)};
}

Vec2 lane_camera(const Lane *lane) {
    const CameraDef *const camera = &lane->sim->camera;
    const Body *const followed = lane_find_body(lane, camera->follow);
    if (followed) {
        return lane->loop.parts.camera_target(lane_drawn_pose(lane, followed).pos,
                                              followed->pose.pos);
    }
    const WorldDef *const world = world_def(lane->state.world);
    return camera->has_centre ? camera->centre : vec_add_scaled(world->origin, world->size, 0.5);
}
