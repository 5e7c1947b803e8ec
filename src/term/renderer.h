/* Cells to the bytes that show them, by way of curses. Curses never sees the terminal itself, since
 * it would block on a stalled one and does not tell how much it wrote. One may be open at a time.
 */
#ifndef TERM_RENDERER_H
#define TERM_RENDERER_H

#include "ticklab/base/cell.h"
#include "ticklab/base/diagnostics.h"

/* What the terminal's entry in the terminfo database says. */
typedef struct {
    bool unicode;
    Depth depth;
    bool ansi;   /* it takes ECMA-48 sequences, and so can be sent queries */
    Text notice; /* empty, or a line for the user */
    Text enter;  /* takes the screen over */
    Text leave;  /* hands it back, also from the middle of a frame */
} RendererTraits;

typedef struct Renderer Renderer;

/* Reads TERM and the locale. Reports and returns NULL if TERM is of no use. */
Renderer *renderer_open(bool color, Diagnostics *diagnostics);
void renderer_close(Renderer *renderer);

const RendererTraits *renderer_traits(const Renderer *renderer);

/* Also forgets what the terminal shows, so that the next frame is whole. With `cropped`, the
 * terminal goes on beyond this size. */
void renderer_resize(Renderer *renderer, int cols, int rows, bool cropped);
/* Adds what turns the last frame into this one, which is nothing if they are alike. A `plain`
 * frame has neither colour nor bold. */
void renderer_render(Renderer *renderer, const Canvas *canvas, Background background, bool plain,
                     Text *out);

#endif
