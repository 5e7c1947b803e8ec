/* Snapshots of a lane. Any tick since the oldest is reached by replaying the journal from one. */
#ifndef TICKLAB_LANE_HISTORY_H
#define TICKLAB_LANE_HISTORY_H

#include "ticklab/lane/lane.h"

typedef struct History History;

History *history_create(size_t budget_bytes);
void history_destroy(History *history);
void history_clear(History *history);

/* After a new tick: takes a snapshot if one is due, and forgets what is too old. */
void history_keep(Lane *lane);
/* Goes to the last known tick at or before `target`, or as far back as is kept. */
void history_seek(Lane *lane, GameTime target);
/* Goes back to a tick. Returns false, and stays, if that is no longer kept. */
bool history_seek_tick(Lane *lane, int64_t tick);
/* Makes the present tick the newest; see journal_branch for `keep_below`. */
void history_branch(Lane *lane, size_t keep_below);

#endif
