/* Parsers for single values, such as a number, a vector, a time or a word from a list. The text
 * must be in plain characters (see spelling.h). If it is bad, each parser reports that and returns
 * false. */
#ifndef TICKLAB_SCENE_VALUE_H
#define TICKLAB_SCENE_VALUE_H

#include "ticklab/scene/scene.h"
#include "ticklab/text/decimal.h"

/* Where a value was typed, for messages about it. */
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
#define RANGE_ZOOM \
    { 1e-9, 1e9 }
#define RANGE_ANY \
    { -DBL_MAX, DBL_MAX }

/* The number may be followed by `unit`, unless that is NULL. */
bool value_real(const ValueContext *context, const char *text, Range range, const char *unit,
                double *out);
bool value_whole(const ValueContext *context, const char *text, Int128 low, Int128 high,
                 Int128 *out);

enum { HASH_DIGITS = 16 };

/* Exactly that many digits, which may follow 0x. */
bool value_hexadecimal(const ValueContext *context, const char *text, int count, uint64_t *out);
bool value_vector(const ValueContext *context, const char *text, Range range, Vec2 *out);

/* This is more than MAX_POLYGON_POINTS, because typed points that lie on an edge are dropped. */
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

extern const Word SWITCH_WORDS[], WALLS_WORDS[];

const Word *word_find(const Word *words, const char *typed);
const char *word_for(const Word *words, int value);
bool value_choice(const ValueContext *context, const char *text, const Word *words, int *out);
/* Words with commas between, or "none", as a set in which bit n stands for value n. */
bool value_choices(const ValueContext *context, const char *text, const Word *words, uint32_t *out);
void write_choices(Text *out, const Word *words, uint32_t set);
/* Copies the next item of a list with commas into `item`, and moves `*list` past it. Returns false
 * at the end of the list. */
bool list_next(const char **list, Text *item);

extern const Word SHAPE_WORDS[], LINK_WORDS[], TYPE_WORDS[], COLOR_WORDS[], LAYOUT_WORDS[],
    INSTRUMENT_WORDS[], COMMAND_WORDS[], SUMMARY_WORDS[], BUTTON_WORDS[], CALLBACK_WORDS[];
#define BUTTON_CHOICES "left, right, up, down or fire"

/* The defaults of some keys, which both the reader and the writer need. */
#define DEFAULT_WITHIN 1e-9
#define DEFAULT_BLAST ((Blast){.radius = 5, .speed = 20})
enum { DEFAULT_DECIMALS = 2 };

/* timing.c: rates, durations, times and patterns of frames, all read and written exactly. */

#define MAX_TICK INT64_C(1000000000000000)

/* The number may be followed by `unit`. */
bool value_ratio(const ValueContext *context, const char *text, Ratio low, Ratio high,
                 const char *unit, Ratio *out);
void write_ratio(Text *out, Ratio ratio);

/* UNIT_REQUIRED is for keys where a bare 20 could mean milliseconds. 0 never needs a unit. */
typedef enum { UNIT_REQUIRED, UNIT_SECONDS_BY_DEFAULT } UnitRule;

/* From 0 to LONGEST_DURATION. */
bool value_duration(const ValueContext *context, const char *text, UnitRule rule, Span *out);
/* A duration in seconds, for the physics. If it was typed in seconds, it is the nearest double. */
bool value_real_seconds(const ValueContext *context, const char *text, double *out);
void write_duration(Text *out, Span span);

/* 120t, 2s or real:2s, and for checks also `end` and `always`. */
bool value_when(const ValueContext *context, const char *text, bool for_check, When *out);

typedef ARRAY_OF(PatternItem) PatternItems;

/* A frame lasts at least a nanosecond. A step, which a timescale may shrink, can be shorter. */
typedef enum { PATTERN_OF_FRAMES, PATTERN_OF_STEPS } PatternKind;

/* Adds the items of a list such as 60x120,250ms. */
bool value_pattern(const ValueContext *context, const char *text, PatternKind kind,
                   PatternItems *items);
Pattern pattern_keep(Arena *arena, const PatternItems *items);
/* Writes items until `out` is at least `length` bytes long, and returns the items that are left. */
Pattern write_pattern(Text *out, Pattern pattern, size_t length);
/* Returns the separator that must come before a further item. */
const char *write_pattern_item(Text *out, PatternItem item);

#endif
