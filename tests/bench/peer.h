/* Box2D behind the few calls that the workloads need. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "ticklab/physics/def.h"

void peer_start(const WorldDef *def);
/* Circles and boxes. Bodies are numbered from 0 as they are added. */
void peer_add_body(const BodyDef *def);
void peer_pin(int32_t body);
/* Between two bodies' centres, as they are placed. */
void peer_add_rod(int32_t a, int32_t b);
void peer_step(double dt);

#endif
