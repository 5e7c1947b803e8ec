/* The kinds of value that keys take. The text is in plain characters. Each call reports at the
 * context's place and returns false if the text is bad. */
#ifndef TICKLAB_SCENE_VALUE_H
#define TICKLAB_SCENE_VALUE_H

#include "ticklab/scene/scene.h"
#include "ticklab/text/decimal.h"

typedef struct {
    const char *what; /* the key or option, such as "--ticks" */
    Place place;
    Diagnostics *diagnostics;
} ValueContext;

/* Reports "WHAT: message" and returns false. */
bool value_error(const ValueContext *context, const char *format, ...) PRINTF_LIKE(2);
void value_verror(const ValueContext *context, const char *format, va_list arguments)
    VPRINTF_LIKE(2);
/* Reports that `text` is not `wanted`, and the likely cause: `rest` is where reading stopped. */
bool value_unreadable(const ValueContext *context, const char *text, const char *rest,
                      const char *wanted);

#define RANGE_COORDINATE \
    { -BLOW_UP_SIZE, BLOW_UP_SIZE }
#define RANGE_DISTANCE \
    { 0, BLOW_UP_SIZE }
#define RANGE_SIZE \
    { 1e-9, BLOW_UP_SIZE }
#define RANGE_AMOUNT \
    { 0, 1e40 }
#define RANGE_ANGLE \
    { -1e30, 1e30 }
#define RANGE_ANY \
    { -DBL_MAX, DBL_MAX }

/* `unit`, which may be NULL, is one that may follow the number. */
bool value_real(const ValueContext *context, const char *text, Range range, const char *unit,
                double *out);
bool value_whole(const ValueContext *context, const char *text, Int128 low, Int128 high,
                 Int128 *out);
bool value_vector(const ValueContext *context, const char *text, Range range, Vec2 *out);

/* More than a polygon has, since points on its edges do not count. */
enum { MAX_TYPED_POINTS = 64 };

typedef struct {
    Vec2 points[MAX_TYPED_POINTS];
    int count;
} PointList;

bool value_points(const ValueContext *context, const char *text, PointList *out);

/* A list ends with a NULL. The first word for a value is its name; later ones are synonyms. */
typedef struct {
    const char *word;
    int value;
} Word;

extern const Word SWITCH_WORDS[];

const Word *word_find(const Word *words, const char *typed);
const char *word_for(const Word *words, int value);
bool value_choice(const ValueContext *context, const char *text, const Word *words, int *out);
/* Words with commas between, or "none", as a set in which bit n stands for value n. */
bool value_choices(const ValueContext *context, const char *text, const Word *words, uint32_t *out);
void write_choices(Text *out, const Word *words, uint32_t set);
/* Moves `*list` past its next item, which replaces `item`. Returns false when there is none. */
bool list_next(const char **list, Text *item);

extern const Word SHAPE_WORDS[], LINK_WORDS[], TYPE_WORDS[], COLOR_WORDS[], LAYOUT_WORDS[],
    INSTRUMENT_WORDS[], COMMAND_WORDS[], SUMMARY_WORDS[], ARROW_WORDS[], CALLBACK_WORDS[];

/* What a statement means where it says nothing. */
#define DEFAULT_WITHIN 1e-9
#define DEFAULT_BLAST ((Blast){.radius = 5, .speed = 20})
enum { DEFAULT_DECIMALS = 2 };

/* timing.c: rates, durations, times and patterns of frames, all read and written exactly. */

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
