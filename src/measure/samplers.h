/* Which samplers the measurements need, and when each runs: from the start of the earliest window
 * that needs it to the end of the last. */
#ifndef MEASURE_SAMPLERS_H
#define MEASURE_SAMPLERS_H

#include "ticklab/measure/measurements.h"

#define NO_SAMPLER SIZE_MAX

/* Gives each measurement its sampler, if it needs one. Call samplers_go_back before the first use.
 */
void samplers_init(Measurements *all, bool is_shown);
void samplers_free(Samplers *samplers);
/* Makes each `always` check wait for its `from` again. */
void samplers_restart_always(Samplers *samplers);
/* Finds again which samplers are still needed, and makes those forget their samples after a tick.
 */
void samplers_go_back(Measurements *all, int64_t tick);
/* `index` may be NO_SAMPLER. */
void samplers_count_user(Samplers *samplers, size_t index, int change);
/* Starts those whose time has come, and stops those that nothing needs any more. */
void samplers_update(Measurements *all, Instant now);

#endif
