/* How both kinds of timeline show the number of a frame's ticks. */
#include <inttypes.h>
#include <stdio.h>

#include "view/parts.h"

/* It is asked for in every column of every frame, so the usual two avoid printf. */
NumberText tick_count_label(const FrameSample *frame) {
    NumberText label = {{frame->steps > 0 ? '1' : '.'}};
    if (frame->steps > 1 || (frame->steps > 0 && (frame->dropped || frame->races))) {
        snprintf(label.text, sizeof label.text, "%" PRId64 "%s", frame->steps,
                 frame->races     ? "!"
                 : frame->dropped ? "c"
                                  : "");
    }
    return label;
}

/* A cap at work is the cure and not the illness, so it is calm. No tick and one tick share a
 * colour: the row scrolls in every frame, and a change of colour in each column would cost ten
 * times the bytes. */
Ink tick_count_ink(const FrameSample *frame) {
    return frame->races       ? INK_ALARM
           : frame->dropped   ? INK_KEY
           : frame->steps > 1 ? INK_NOTICE
                              : INK_GAUGE;
}
