/* Makes a lane's checks as their times come. */
#ifndef MEASURE_CHECKING_H
#define MEASURE_CHECKING_H

#include "ticklab/measure/checks.h"

typedef struct Checks Checks;

Checks *checks_create(const Scene *scene, int lane);
void checks_destroy(Checks *checks);
/* At tick 0. After a restart, the verdicts that were reached stand. */
void checks_start(Lane *lane);
/* A new branch begins at the present tick: what was judged after it is judged again. */
void checks_forget_future(Lane *lane);
void checks_after_tick(Lane *lane);
void checks_after_frame(Lane *lane);
void checks_finish(Lane *lane);

/* A headless run without a limit of its own ends after the last timed check: the lane's own, or if
 * it has none, any lane's. */
bool checks_set_an_end(const Lane *lane);
bool checks_end_is_reached(const Lane *lane);
/* Whether that end is a real time, which comes even to a paused lane. */
bool checks_await_real_time(const Lane *lane);

#endif
