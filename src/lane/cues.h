/* What a scene prescribes for a lane: its `at` lines, and the step lengths of a recording. */
#ifndef LANE_CUES_H
#define LANE_CUES_H

#include "ticklab/lane/agenda.h"
#include "ticklab/lane/journal.h"

typedef struct Script {
    Agenda cues;
    Stretches steps;
} Script;

Script *script_create(const Scene *scene, int lane);
void script_destroy(Script *script);
/* Each takes the cues that have fallen due. */
void script_after_tick(Lane *lane);
void script_after_frame(Lane *lane);

#endif
