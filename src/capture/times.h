/* From the times in a swap chain's rows to the lengths of the game's frames. */
#ifndef CAPTURE_TIMES_H
#define CAPTURE_TIMES_H

#include "chains.h"

/* The rows were read as milliseconds if the format has no unit. Settles `format->kind`. Reports and
 * returns false if the times could mean something else. */
bool times_to_frames(const Rows *rows, Format *format, Arena *arena, Pattern *pattern, Place place,
                     Diagnostics *diagnostics);

#endif
