/* Cells to the bytes that show them, by way of curses. Curses never sees the terminal itself, since
 * it would block on a stalled one and does not tell how much it wrote. One may be open at a time.
 */
#ifndef TERM_SCREEN_H
#define TERM_SCREEN_H

#include "ticklab/base/cell.h"
#include "ticklab/base/diagnostics.h"

typedef struct Screen Screen;

typedef struct {
    bool unicode;
    bool ansi;   /* it takes ECMA-48 sequences, and so can be sent queries */
    Text notice; /* empty, or a line for the user */
    Text enter;  /* takes the screen over */
    Text leave;  /* hands it back, also from the middle of a frame */
} ScreenTraits;

/* Reads TERM and the locale. Reports and returns NULL if TERM is of no use. */
Screen *screen_open(bool color, Diagnostics *diagnostics);
void screen_close(Screen *screen);

const ScreenTraits *screen_traits(const Screen *screen);

/* Also forgets what the terminal shows, so that the next frame is whole. With `cropped`, the
 * terminal goes on beyond this size. */
void screen_resize(Screen *screen, int cols, int rows, bool cropped);
/* Adds what turns the last frame into this one, which is nothing if they are alike. A `plain`
 * frame has neither colour nor bold. */
void screen_render(Screen *screen, const Canvas *canvas, bool plain, Text *out);

#endif
