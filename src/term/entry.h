/* The terminal's entry in the terminfo database. */
#ifndef TERM_ENTRY_H
#define TERM_ENTRY_H

#include "ticklab/base/cell.h"
#include "ticklab/base/diagnostics.h"

typedef struct {
    bool unicode;
    Depth depth;
    bool ansi;   /* it takes ECMA-48 sequences, and so can be sent queries */
    Text notice; /* empty, or a line for the user */
    Text enter;  /* takes the screen over */
    Text leave;  /* hands it back, also from the middle of a frame */
} RendererTraits;

/* The name of the entry to use: TERM, or a stand-in with a line in `notice`. Reports and returns
 * NULL if there is none. `fd` is any open file. */
const char *entry_choose(int fd, Text *notice, Diagnostics *diagnostics);

/* These two work on the entry that curses has loaded. The first needs the depth. */
void entry_describe(RendererTraits *traits);
void entry_add_scroll_region(Text *out, int rows);

#endif
