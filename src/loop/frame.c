/* The right loop. Read it from the top: ticklab-loop(7) gives the reason for each line.
 *
 * The calls through `parts` reach the functions below, or the one-liners in parts.c. They are the
 * seam where a lesson swaps in a mistake, so that no mistake has to be written here. */
#include "frame.h"

void loop_frame(Loop *loop, Clocks now, const Game *game) {
    loop->frame = (Frame){.delta = loop_read_clock(loop, now)};  /* 1. read the clock, once */
    game->sample_input(game->self);                              /* 2. queue the input */
    const Span feed = loop->parts.feed(loop, loop->frame.delta); /* 3. real time to game time */
    loop->parts.run_ticks(loop, feed, game);                     /* 4. spend it in ticks */
    loop->frame.alpha = loop_alpha(loop);                        /* 5. what is left, over dt */
    game->draw(game->self, loop->frame.alpha);                   /* 6. move the camera, draw */
}

/* Pause and timescale change how much time goes in. They never touch dt. */
Span frame_feed(Loop *loop, RealTime delta) {
    const Span scaled = span_scale(span_from_ns(delta), loop->parts.feed_scale(loop));
    return loop->paused ? loop_take_single_steps(loop, scaled) : scaled;
}

void frame_run_fixed_ticks(Loop *loop, Span feed, const Game *game) {
    loop->accumulator = span_add(loop->accumulator, feed);
    loop_renew_allowance(loop);
    while (span_compare(loop->accumulator, loop->dt) >= 0) {
        if (loop->frame.steps >= loop->allowance) {
            /* Catching up would make the next frame later still: slow down instead. */
            loop->frame.capped = true;
            loop->parts.shed_excess(loop, loop_take_whole_ticks(loop));
            return;
        }
        loop->accumulator = span_sub(loop->accumulator, loop->dt);
        if (!loop_tick(loop, loop->dt, game)) {
            return;
        }
    }
}

/* The excess is gone for good, and it is reported. */
void frame_drop_excess(Loop *loop, Span excess) {
    loop->frame.dropped = span_add(loop->frame.dropped, excess);
}
