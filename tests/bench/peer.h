/* Box2D behind the few calls that the workloads need. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "ticklab/physics/def.h"

void peer_start(const WorldDef *def);
/* Any shape but a particle. Bodies are numbered from 0 as they are added. */
void peer_add_body(const BodyDef *def);
void peer_pin(int32_t body);
/* A rod or a hinge. */
void peer_add_link(const LinkDef *def);
void peer_step(double dt);

#endif
