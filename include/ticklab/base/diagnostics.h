/* Errors and warnings about the user's input, collected so that one run can report several. Control
 * characters in a message, a file name or a quoted line are replaced before they are stored. */
#ifndef TICKLAB_BASE_DIAGNOSTICS_H
#define TICKLAB_BASE_DIAGNOSTICS_H

#include "ticklab/base/text.h"

/* Where the mistake is. Lines and columns count from 1, and 0 leaves them out of the message. If
 * `file` is NULL, the message starts with the program's name. */
typedef struct {
    const char *file;
    uint32_t line, column;
    const char *line_text; /* if not NULL, shown under the message with a mark at the column */
} Place;

#define NO_PLACE ((Place){0})

/* Errors beyond this many are counted but not written, and a parser should then stop. */
enum { DIAGNOSTICS_MAX_SHOWN = 20 };

/* All zeros is empty. */
typedef struct {
    Text text; /* whole lines: "FILE:LINE:COLUMN: message" */
    size_t errors, warnings;
} Diagnostics;

/* Returns false, so that a parser can report an error and fail in one statement. */
bool diagnostics_error(Diagnostics *diagnostics, Place place, const char *format, ...)
    PRINTF_LIKE(3);
void diagnostics_verror(Diagnostics *diagnostics, Place place, const char *format,
                        va_list arguments) VPRINTF_LIKE(3);
void diagnostics_warning(Diagnostics *diagnostics, Place place, const char *format, ...)
    PRINTF_LIKE(3);
void diagnostics_free(Diagnostics *diagnostics);

/* Suggests a correction for an unknown word. Set `word`, pass each valid word to advice_offer or
 * advice_list, and then call advice_text. */
typedef struct {
    const char *word;
    const char *best; /* NULL while nothing is near enough to suggest */
    size_t distance;
    char list[800], text[1000];
} Advice;

void advice_offer(Advice *advice, const char *candidate);
/* Like advice_offer, and also adds the word to the list that advice_text puts after `otherwise`. */
void advice_list(Advice *advice, const char *candidate);
/* Returns "did you mean 'x'?" if a candidate was near enough, or else `otherwise` and the list. */
const char *advice_text(Advice *advice, const char *otherwise);

#endif
