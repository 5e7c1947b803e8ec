/* Input lag: from a press's own time to the picture that shows it. */
#ifndef LANE_LAG_H
#define LANE_LAG_H

#include "ticklab/lane/lane.h"

void lag_begin_frame(Lane *lane);
void lag_begin_tick(Lane *lane);
void lag_draw(Lane *lane);

#endif
