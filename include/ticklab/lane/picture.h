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
    int64_t cuts; /* how often a rewind or a restart has made the picture leap */
    Frame frame;
    const World *world; /* it lasts until the lane next changes */
    double blend;       /* from prev to curr */
    double ahead; /* seconds by which curr is moved on; an external loop may make it negative */
    Vec2 camera;  /* the point of the world in the middle */
    int lane;     /* its index */
    FaultSet faults;
    BodyRef selected; /* no name: the first dynamic body */
    bool follows;     /* the camera is on a body */
    bool extrapolates;
} Picture;

/* Where a body of its world is drawn, and where that is blended from. */
Pose picture_pose(const Picture *picture, const Body *body);
Vec2 picture_blend_origin(const Picture *picture, const Body *body);
/* These return NULL if the body is not there. */
const Body *picture_find_body(const Picture *picture, BodyRef body);
const Body *picture_selected_body(const Picture *picture);
/* Sets `camera` and `follows`. A lane's picture has the game's camera, and a viewer may aim its own
 * copy of the picture elsewhere. */
void picture_aim(Picture *picture, const CameraDef *camera);

#endif
