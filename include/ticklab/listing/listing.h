/* A loop's settings, written out as Python. The screen shows these lines, --print-loop makes a
 * program of them, and a lesson's fix is the difference of two listings. The functions that the
 * lines call are in scenes/loops/parts.py. */
#ifndef TICKLAB_LISTING_LISTING_H
#define TICKLAB_LISTING_LISTING_H

#include "ticklab/base/text.h"
#include "ticklab/loop/loop.h"
#include "ticklab/physics/def.h"

/* Every line that a loop can have, in the order in which they stand. A listing has only some. The
 * lines of two listings are compared role by role. An EARLY and a LATE role are one line that
 * can stand in two places. */
typedef enum {
    /* Before the first frame. */
    LINE_DT,
    LINE_INTEGRATOR,
    LINE_REFRESH,
    LINE_DELTA_LIMITS,
    LINE_MAX_DELTA,
    LINE_JITTER_STATE,
    LINE_PERIOD,
    /* In each frame. */
    LINE_CLOCK,
    LINE_DELTA,
    LINE_WHOLE_MS,
    LINE_ALIGN,
    LINE_RANGE,
    LINE_GUARD,
    LINE_CLAMP,
    LINE_POLL,
    LINE_EARLY_PAUSE,
    LINE_MEAN,
    LINE_JITTER_FIX,
    LINE_FEED,
    LINE_LATE_PAUSE,
    LINE_EARLY_RULES,
    LINE_NO_STEPS,
    LINE_WHILE,
    /* In each tick. */
    LINE_CAP,
    LINE_LENGTH,
    LINE_EARLY_TELEPORT,
    LINE_PREV,
    LINE_LATE_TELEPORT,
    LINE_PUSH,
    LINE_CLEAR_KEYS,
    LINE_STEP,
    LINE_ROUND,
    LINE_WRAP,
    LINE_SUBTRACT,
    LINE_COUNT_STEP,
    /* After the ticks. */
    LINE_DROPPED,
    LINE_DROP,
    LINE_REST,
    LINE_LATE_RULES,
    LINE_ALPHA,
    LINE_CAMERA,
    LINE_DRAW,
    LINE_WAIT_FOR_TICK,
    LINE_DEADLINE,
    LINE_SLEEP,
    LINE_PRESENT,
    LINE_ROLE_COUNT,

    FIRST_FRAME_LINE = LINE_CLOCK,
    FIRST_TICK_LINE = LINE_CAP,
    LAST_TICK_LINE = LINE_COUNT_STEP,
} LineRole;

/* What a line acts on. Under --loop, ticklab supplies the world and the machine, so only the lines
 * that act on time decide what happens. */
typedef enum { ACTS_ON_TIME, ACTS_ON_WORLD, ACTS_ON_MACHINE } LineEffect;

enum { LOOP_LINE_BYTES = 120 };

typedef struct {
    char text[LOOP_LINE_BYTES]; /* empty if the loop has no such line */
    bool is_indented;           /* it is in the body of the `while` */
    bool is_detail;             /* it is left out, unless another lane differs there */
} LoopLine;

typedef struct {
    LoopLine lines[LINE_ROLE_COUNT];
} LoopListing;

/* Bit n stands for LineRole n. */
typedef uint64_t LineSet;

#define LINE_BIT(role) ((LineSet)1 << (role))
#define SETUP_LINES (LINE_BIT(FIRST_FRAME_LINE) - 1)

void listing_make(LoopListing *out, const LoopDef *loop, const WorldDef *world,
                  bool has_frame_rules);
/* The lines that it has. */
LineSet listing_lines(const LoopListing *listing);
/* The lines that differ, or that only one of the two has. Indentation does not count. */
LineSet listing_differences(const LoopListing *a, const LoopListing *b);
/* The lines that a screen shows when it compares these listings. */
LineSet listing_lines_to_show(const LoopListing *listings, int count);
/* Adds a whole program, whose frame has the lines that are `shown`. `parts` is the text of
 * parts.py, of which it takes what the loop uses. */
void listing_write_program(Text *out, const LoopListing *listing, LineSet shown, const char *parts);

static inline bool listing_has(const LoopListing *listing, LineRole role) {
    return listing->lines[role].text[0] != '\0';
}

LineEffect line_effect(LineRole role);

/* The variable that a screen shows beside a line. */
typedef struct {
    const char *name; /* NULL if there is no value, and "" if it needs no name */
    double value;
    enum { VALUE_SECONDS, VALUE_MILLISECONDS, VALUE_STEPS, VALUE_FRACTION, VALUE_TRUTH } format;
} LineValue;

/* The value that the line last gave its variable in the loop's present frame. `step` is the length
 * of the last step. */
LineValue line_value(const LoopListing *listing, LineRole role, const Loop *loop, Span step);

#endif
