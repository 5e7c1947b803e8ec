#include "ticklab/physics/def.h"

WorldDef world_def_default(void) {
    return (WorldDef){
        .size = {40, 20},
        .walls = WALLS_BOX,
        .friction = 0.6,
        .gravity = {0, -9.81},
        .integrator = INTEGRATOR_VERLET,
        .ccd = true,
        .sleep = true,
        .seed = 1,
    };
}

BodyDef body_def_default(ShapeKind kind) {
    return (BodyDef){
        .type = kind == SHAPE_SEGMENT ? BODY_STATIC : BODY_DYNAMIC,
        .shape = {.kind = kind,
                  .radius = kind == SHAPE_CIRCLE ? 0.5 : 0,
                  .half = kind == SHAPE_BOX ? (Vec2){0.5, 0.5} : (Vec2){0, 0}},
        .mass = kind == SHAPE_PARTICLE ? 1 : 0,
        .density = 1,
        .friction = 0.6,
        .look = {.color = LOOK_COLOR_AUTO},
    };
}
