/* What settings cannot say is where an engine's constant is found: mostly in deltas.c. */
#include "ticklab/loop/engine.h"

#define SIXTY .hz = {60, 1}
#define NO_CAP .max_steps = MAX_STEPS_OFF
#define NO_INTERP .interp = INTERP_OFF

static const EngineInfo ENGINES[ENGINE_COUNT] = {
    [ENGINE_NONE] = {"ticklab", "", {SIXTY}, {0}},
    [ENGINE_UNITY] = {"Unity",
                      "FixedUpdate at 50 Hz; maximumDeltaTime is 1/3 s",
                      {.hz = {50, 1}, NO_CAP, NO_INTERP, .max_delta = {333333333, 1, 3}},
                      {"FixedUpdate", "Update", NULL, "maximumDeltaTime",
                       "Rigidbody.interpolation"}},
    [ENGINE_UNREAL] = {"Unreal",
                       "one variable Tick; MaxPhysicsDeltaTime is 1/30 s",
                       {SIXTY, .step = STEP_VARIABLE, .max_delta = {33333333, 1, 3}},
                       {"Tick", "Tick, after physics", NULL, "MaxPhysicsDeltaTime", NULL}},
    [ENGINE_GODOT] = {"Godot",
                      "_physics_process at 60 Hz, at most 8; time_scale is on dt",
                      {SIXTY, .max_steps = 8, NO_INTERP},
                      {"_physics_process", "_process", "max_physics_steps_per_frame", NULL,
                       "physics_interpolation"}},
    [ENGINE_BEVY] = {"Bevy",
                     "FixedUpdate at 64 Hz; max_delta is 250 ms",
                     {.hz = {64, 1}, NO_CAP, NO_INTERP, .max_delta = {.ns = 250 * MILLISECOND}},
                     {"FixedUpdate", "Update", NULL, "max_delta", "overstep_fraction"}},
    [ENGINE_MONOGAME] =
        {"MonoGame",
         "waits for an Update to be due; MaxElapsedTime is 500 ms",
         {.hz = {10000000, 166667}, NO_CAP, NO_INTERP, .max_delta = {.ns = 500 * MILLISECOND}},
         {"Update", "Draw", NULL, "MaxElapsedTime", NULL}},
    [ENGINE_LOVE] = {"LOVE",
                     "one love.update as long as the frame, with no limit",
                     {SIXTY, .step = STEP_VARIABLE},
                     {"love.update", "love.draw", NULL, NULL, NULL}},
    [ENGINE_PHASER] = {"Phaser",
                       "worldstep at 60 Hz, fed the mean of 10 frames",
                       {SIXTY, NO_CAP, NO_INTERP, .deltas = DELTAS_MEAN},
                       {"worldstep", "update", NULL, NULL, NULL}},
    [ENGINE_BULLET] = {"Bullet",
                       "stepSimulation at 60 Hz; maxSubSteps is 1",
                       {SIXTY, .max_steps = 1},
                       {"preTickCallback", "stepSimulation", "maxSubSteps", NULL, "btMotionState"}},
};

const EngineInfo *engine_info(Engine engine) {
    return &ENGINES[engine];
}
