/* Gauges that checks need sampled all along. Checks of the same thing share one, which is sampled
 * until the last is judged, and for a summary only from its `from`. So many checks stay cheap. */
#ifndef MEASURE_WINDOWS_H
#define MEASURE_WINDOWS_H

#include "ticklab/measure/checks.h"

#define NO_WINDOW SIZE_MAX

/* Gives each trial its window, if it needs one. Call windows_go_back before the first sample. */
void windows_init(Windows *windows, Trial *trials, size_t count);
void windows_free(Windows *windows);
/* Makes each `always` trial wait for its `from` again. */
void windows_rejoin(Windows *windows);
/* Forgets the samples after a tick, and finds again which windows the open trials need. */
void windows_go_back(Windows *windows, int64_t tick, const Trial *trials, size_t count);
/* `index` may be NO_WINDOW. */
void windows_count_user(Windows *windows, size_t index, int change);
/* Opens those whose time has come, and closes those that nothing needs any more. */
void windows_update(Windows *windows, Instant now, const Trial *trials);

#endif
