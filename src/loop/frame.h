/* What the right loop, its bookkeeping and the wrong loops share. */
#ifndef LOOP_FRAME_H
#define LOOP_FRAME_H

#include "ticklab/loop/loop.h"

/* frame.c: the right loop. */
Span frame_feed(Loop *loop, RealTime delta);
void frame_run_fixed_ticks(Loop *loop, Span feed, const Game *game);
void frame_drop_excess(Loop *loop, Span excess);

/* loop.c: bookkeeping. */
RealTime loop_read_clock(Loop *loop, Clocks now);
/* What the `tick` and `frame` keys have asked for; `whole_frame` is what a whole frame would get.
 */
Span loop_take_single_steps(Loop *loop, Span whole_frame);
void loop_renew_allowance(Loop *loop);
/* Takes them out of the accumulator and leaves the fraction. */
Span loop_take_whole_ticks(Loop *loop);
bool loop_tick(Loop *loop, Span dt, const Game *game);
double loop_alpha(const Loop *loop);

/* parts.c, wrong_steps.c and faults.c. */
LoopParts right_parts(void);
void wrong_step_install(LoopParts *parts, StepMode step);
void faults_install(LoopParts *parts, FaultSet faults);

#endif
