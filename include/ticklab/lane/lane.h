/* A lane: one copy of the world, with its own loop, machine and commands. Other folders read a lane
 * and change it only through sim.h. */
#ifndef TICKLAB_LANE_LANE_H
#define TICKLAB_LANE_LANE_H

#include "ticklab/loop/machine.h"
#include "ticklab/physics/world.h"
#include "ticklab/scene/scene.h"

typedef struct Sim Sim;

/* What a rewind takes back. */
typedef struct {
    World *world;
    int64_t tick;
    GameTime time;
    Span last_step; /* between prev and curr */
    int64_t pushes;
} LaneState;

/* What only counts up. */
typedef struct {
    int64_t frames;
    int64_t cap_hits;
    Span dropped;
} LaneTotals;

/* For keeping overload messages rare. */
typedef struct {
    int64_t count;
    RealTime time; /* of the last */
} OverloadLog;

typedef enum {
    LANE_RUNNING,
    LANE_HALTED,   /* its world blew up or passed a limit; a restart or a rewind revives it */
    LANE_FINISHED, /* it has reached the end of the run */
} LanePhase;

typedef struct {
    Sim *sim;
    int index;
    const char *label;
    LanePhase phase;
    LaneState state;
    Loop loop;
    Machine machine;
    LaneTotals totals;
    OverloadLog overload_log;
    RealTime origin; /* where the scene's real times count from: the last restart */
    bool overloaded; /* by the key */
    double energy_start;
    double blend;       /* how far the picture is from prev to curr */
    double drawn_alpha; /* the loop's alpha when `blend` was set */
    struct LaneInput *input;
    struct Script *script;
    struct Journal *journal;
    struct History *history;
    struct Checks *checks;
    struct Telemetry *telemetry; /* NULL when nothing is drawn */
} Lane;

/* Where the last frame drew a body, and where it blended from. */
Pose lane_drawn_pose(const Lane *lane, const Body *body);
Vec2 lane_blend_origin(const Lane *lane, const Body *body);
/* The point of the world in the middle of the lane's picture. */
Vec2 lane_camera(const Lane *lane);
/* NULL if it is not there. */
const Body *lane_find_body(const Lane *lane, BodyRef body);

/* Its settings, with those that are still pending. */
Settings lane_settings(const Lane *lane);
/* Writes up to `most` of the user's commands that wait for the next tick, and returns how many. */
size_t lane_pending(const Lane *lane, Command *commands, size_t most);
/* How many ticks it has been rewound by. */
int64_t lane_ticks_behind(const Lane *lane);
/* Whether a scene's time has come. An untimed one always has. */
bool lane_has_reached(const Lane *lane, When when);
/* Returns false while a readout has no value. */
bool lane_readout(const Lane *lane, int readout, double *value);
/* Whether it stopped measuring before the user's last change. */
bool lane_readout_is_stale(const Lane *lane, int readout);

#endif
