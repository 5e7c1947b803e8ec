/* Shortens the output of curses by rewriting its SGR sequences (ESC [ ... m), which set colours,
 * bold and reverse video. Curses resets and repeats all of these for most changes, and also for
 * spaces, on which only the background shows. That is about half of its bytes. */
#ifndef TERM_ATTRIBUTES_H
#define TERM_ATTRIBUTES_H

#include "ticklab/base/text.h"

/* The parameters that select a colour, such as "31" or "38;5;203". The default colour has none. */
typedef struct {
    char text[32];
} ColorParameters;

typedef struct {
    ColorParameters foreground, background;
    bool bold, reverse;
} Attributes;

/* All zeros is the start. Set `sent` to zeros again after resetting the terminal's attributes. */
typedef struct {
    Attributes wanted; /* what curses has asked for */
    Attributes sent;   /* what the terminal has */
} AttributeFilter;

/* Appends bytes that give the same picture as `frame`, and end with the same attributes. Each
 * attribute is sent only when it has changed and is about to show. */
void attribute_filter_run(AttributeFilter *filter, const Text *frame, Text *out);

#endif
