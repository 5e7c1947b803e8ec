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

#endif
