/* Godot's jitter fix. It lends time to a frame, or holds some back, so that the counts of steps
 * keep to their recent pattern. The usual accumulator then takes just those counts. */
#ifndef LOOP_GODOT_H
#define LOOP_GODOT_H

#include "ticklab/loop/loop.h"

Span godot_bend(Loop *loop, Span measured);

#endif
