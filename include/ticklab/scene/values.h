/* Values that the command line shares with scene files, read with the same tolerance for how they
 * are typed. Each call reports at `place`, naming `what`, and returns false if the text is bad. */
#ifndef TICKLAB_SCENE_VALUES_H
#define TICKLAB_SCENE_VALUES_H

#include "ticklab/scene/scene.h"

typedef struct {
    const char *what; /* the option or key, such as "--ticks" */
    Place place;
    Diagnostics *diagnostics;
} ValueContext;

/* Finite. */
bool value_number(const ValueContext *context, const char *text, double *out);
bool value_integer(const ValueContext *context, const char *text, int64_t low, int64_t high,
                   int64_t *out);
/* From 0 to LONGEST_DURATION. A number without a unit is seconds. */
bool value_seconds(const ValueContext *context, const char *text, Span *out);

typedef struct {
    RealTime time;
    Action action;
} TimedPress;

typedef ARRAY_OF(TimedPress) TimedPresses;

/* Adds "1s=pause,2s=pause" to `presses`, in the order of time and then of writing. */
bool value_presses(const ValueContext *context, const char *text, TimedPresses *presses);

#endif
