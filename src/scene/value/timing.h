/* Rates, durations, times and patterns, read and written exactly. Reading is as in value.h. */
#ifndef SCENE_VALUE_TIMING_H
#define SCENE_VALUE_TIMING_H

#include "ticklab/scene/value.h"

#define MAX_TICK INT64_C(1000000000000000)

/* `unit` is one that may follow the number. */
bool value_ratio(const ValueContext *context, const char *text, Ratio low, Ratio high,
                 const char *unit, Ratio *out);
void write_ratio(Text *out, Ratio ratio);

/* Where 20 might as well mean milliseconds or ticks, only 0 may go without a unit. */
typedef enum { UNIT_REQUIRED, UNIT_SECONDS_BY_DEFAULT } UnitRule;

/* From 0 to LONGEST_DURATION. */
bool value_duration(const ValueContext *context, const char *text, UnitRule rule, Span *out);
/* A duration for the physics, which counts in doubles: one in seconds gives the nearest double. */
bool value_real_seconds(const ValueContext *context, const char *text, double *out);
void write_duration(Text *out, Span span);

/* 120t, 2s or real:2s, and for checks also `end` and `always`. */
bool value_when(const ValueContext *context, const char *text, bool for_check, When *out);

typedef ARRAY_OF(PatternItem) PatternItems;

/* A frame is at least a nanosecond; a step, which a timescale may have shrunk, is just above 0. */
typedef enum { PATTERN_OF_FRAMES, PATTERN_OF_STEPS } PatternKind;

/* Adds the items of a list such as 60x120,250ms. */
bool value_pattern(const ValueContext *context, const char *text, PatternKind kind,
                   PatternItems *items);
Pattern pattern_keep(Arena *arena, const PatternItems *items);
/* Writes items from the first until `out` is `length` long or more, and returns the others. */
Pattern write_pattern(Text *out, Pattern pattern, size_t length);
/* Returns the separator that must come before a further item. */
const char *write_pattern_item(Text *out, PatternItem item);

#endif
