/* Uses curses to turn cells into the bytes that display them. Curses writes to a temporary file and
 * never to the terminal, because it would block on a stalled terminal and does not say how much it
 * wrote. Only one renderer may be open at a time. */
#ifndef TERM_RENDERER_H
#define TERM_RENDERER_H

#include "ticklab/base/cell.h"
#include "ticklab/base/diagnostics.h"

/* Only a terminal with the kitty keyboard protocol answers this. */
#define QUERY_KEYBOARD "\033[?u"

/* Synchronized output: the terminal shows all that is between these at once, so no frame tears. */
#define SYNCHRONIZED_BEGIN "\033[?2026h"
#define SYNCHRONIZED_END "\033[?2026l"

/* What the terminal's entry in the terminfo database says. */
typedef struct {
    bool unicode;
    Depth depth;
    bool ansi;   /* it takes ECMA-48 sequences, and so can be sent queries */
    Text notice; /* empty, or a line for the user */
    Text enter;  /* the bytes that set the screen up for drawing */
    Text leave;  /* the bytes that restore it, even in the middle of a frame */
} RendererTraits;

typedef struct Renderer Renderer;

/* Reads TERM and the locale. If TERM cannot be used, it reports an error and returns NULL. */
Renderer *renderer_open(bool color, Diagnostics *diagnostics);
void renderer_close(Renderer *renderer);

const RendererTraits *renderer_traits(const Renderer *renderer);

/* Also makes the next frame redraw everything. If `cropped`, the terminal is wider than `cols`. */
void renderer_resize(Renderer *renderer, int cols, int rows, bool cropped);
/* Appends the bytes that turn the last frame into this one, or none if they are the same. A `plain`
 * frame has neither colour nor bold. */
void renderer_render(Renderer *renderer, const Canvas *canvas, Background background, bool plain,
                     Text *out);

#endif
