/* Messages about input, gathered so that one run can report several. Control characters in a
 * message, a file name or a quoted line are made harmless here. */
#ifndef TICKLAB_BASE_DIAGNOSTICS_H
#define TICKLAB_BASE_DIAGNOSTICS_H

#include "ticklab/base/text.h"

/* Lines and columns count from 1; 0 leaves them out. A NULL file stands for the program. */
typedef struct {
    const char *file;
    uint32_t line, column;
    const char *line_text; /* if not NULL, shown under the message with a mark at the column */
} Place;

#define NO_PLACE ((Place){0})

/* Past this many errors, more are counted but not written, and readers should give up. */
enum { DIAGNOSTICS_MAX_SHOWN = 20 };

/* All zeros is empty. */
typedef struct {
    Text text; /* whole lines: "FILE:LINE:COLUMN: message" */
    size_t errors, warnings;
} Diagnostics;

/* Returns false, so that a reader can report and fail in one statement. */
bool diagnostics_error(Diagnostics *diagnostics, Place place, const char *format, ...)
    PRINTF_LIKE(3);
void diagnostics_verror(Diagnostics *diagnostics, Place place, const char *format,
                        va_list arguments) VPRINTF_LIKE(3);
void diagnostics_warning(Diagnostics *diagnostics, Place place, const char *format, ...)
    PRINTF_LIKE(3);
void diagnostics_free(Diagnostics *diagnostics);

/* What to say about an unknown word. Set `word`, offer each right one, and read the text. */
typedef struct {
    const char *word;
    const char *best; /* NULL while nothing is near enough to suggest */
    size_t distance;
    char list[800], text[1000];
} Advice;

void advice_offer(Advice *advice, const char *candidate);
/* Offers it, and also lists it after `otherwise`. */
void advice_list(Advice *advice, const char *candidate);
/* "did you mean 'x'?", or else `otherwise`. */
const char *advice_text(Advice *advice, const char *otherwise);

#endif
