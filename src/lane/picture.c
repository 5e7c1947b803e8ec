/* Where things are drawn: interpolation and the camera. Rules can read this too, as in `screen-x`,
 * so a lane's picture must never depend on a viewer. */
#include "ticklab/lane/lane.h"

Vec2 picture_blend_origin(const Picture *picture, const Body *body) {
    return has_fault(picture->faults, FAULT_NO_SNAP) ? body->unsnapped : body->prev.pos;
}

/* Angles count on past 360, which makes a plain blend right even for several turns in a tick. */
static double angle_to_blend(const Picture *picture, double angle) {
    return has_fault(picture->faults, FAULT_ANGLE_WRAP) ? angle - 360 * floor(angle / 360) : angle;
}

Pose picture_pose(const Picture *picture, const Body *body) {
    if (picture->extrapolates) {
        return (Pose){vec_add_scaled(body->pose.pos, body->vel, picture->ahead),
                      body->pose.angle + body->spin * picture->ahead};
    }
    if (picture->blend == 1) {
        return body->pose;
    }
    const double prev = angle_to_blend(picture, body->prev.angle);
    return (Pose){vec_lerp(picture_blend_origin(picture, body), body->pose.pos, picture->blend),
                  prev + (angle_to_blend(picture, body->pose.angle) - prev) * picture->blend};
}

static const Body *selected_in(const World *world, BodyRef selected) {
    if (selected.name.stem != 0) {
        return world_find_body(world, selected);
    }
    const Body *const bodies = world_bodies(world);
    const int32_t count = world_body_count(world);
    for (BodyIndex i = 0; i < count; i++) {
        if (bodies[i].type == BODY_DYNAMIC) {
            return &bodies[i];
        }
    }
    return NULL;
}

const Body *picture_selected_body(const Picture *picture) {
    return selected_in(picture->world, picture->selected);
}

const Body *lane_selected_body(const Lane *lane) {
    return selected_in(lane->state.world, lane_selection(lane));
}

void picture_aim(Picture *picture, const CameraDef *camera) {
    const WorldDef *const world = world_def(picture->world);
    const Body *const followed = world_find_body(picture->world, camera->follow);
    picture->follows = followed != NULL;
    if (followed) {
        const bool is_early = has_fault(picture->faults, FAULT_EARLY_CAMERA);
        picture->camera = is_early ? followed->pose.pos : picture_pose(picture, followed).pos;
    } else {
        picture->camera =
            camera->has_centre ? camera->centre : vec_add_scaled(world->origin, world->size, 0.5);
    }
}

Picture lane_picture(const Lane *lane) {
    const LoopDef *const def = &lane->loop.def;
    const Interp interp = def->step == STEP_FIXED ? def->interp : INTERP_OFF;
    const double stretch = loop_scales_dt(def) ? ratio_value(def->timescale) : 1;
    Picture picture = {
        .lane = lane->index,
        .number = lane->frame_number,
        .real = lane->machine.last_end,
        .length = lane->machine.last_length,
        .time = lane->state.time,
        .jumps = lane->jumps,
        .frame = lane->loop.frame,
        .world = lane->state.world,
        .blend = interp == INTERP_ON ? lane->blend : 1,
        .extrapolates = interp == INTERP_EXTRAPOLATE,
        .faults = def->faults,
        .selected = lane_selection(lane),
    };
    if (picture.extrapolates) {
        picture.ahead = picture.frame.alpha / ratio_value(def->hz) * stretch;
    }
    picture_aim(&picture, &lane->camera);
    return picture;
}
