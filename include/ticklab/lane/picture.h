/* A picture is one finished frame of a lane, as a value. The screen, the logs and the checks all
 * read it, so they cannot disagree on where a body is drawn. */
#ifndef TICKLAB_LANE_PICTURE_H
#define TICKLAB_LANE_PICTURE_H

#include "ticklab/loop/loop.h"
#include "ticklab/physics/world.h"
#include "ticklab/scene/command.h"

typedef struct {
    int64_t number;  /* of the frame, from 1 */
    RealTime real;   /* when the frame read the run's clock */
    RealTime length; /* since the frame before */
    GameTime time;
    int64_t jumps; /* counts restarts and rewinds, across which no speed is measured */
    Frame frame;
    const World *world; /* valid until the lane next changes */
    double blend;       /* 0 draws the previous tick, and 1 the current one */
    double ahead;       /* seconds to extrapolate by; a guest may make it negative */
    Vec2 camera;        /* the point of the world at the centre of the screen */
    int lane;           /* its index */
    FaultSet faults;
    BodyRef selected; /* no name: the first dynamic body */
    bool follows;     /* the camera is on a body */
    bool extrapolates;
} Picture;

/* Where a body of the picture's world is drawn, and the position that it is interpolated from. */
Pose picture_pose(const Picture *picture, const Body *body);
Vec2 picture_blend_origin(const Picture *picture, const Body *body);
/* NULL if the body is not there. */
const Body *picture_selected_body(const Picture *picture);
/* Sets `camera` and `follows`. A lane's picture has the game's camera, and a viewer may aim its own
 * copy of the picture elsewhere. */
void picture_aim(Picture *picture, const CameraDef *camera);

#endif
