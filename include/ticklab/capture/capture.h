/* Reads a capture: a file of a real game's frame times. It is either a profiler's CSV, or a list of
 * frame lengths or time stamps. */
#ifndef TICKLAB_CAPTURE_CAPTURE_H
#define TICKLAB_CAPTURE_CAPTURE_H

#include "ticklab/scene/scene.h"

/* The user's options for reading the file. With all zeros, everything is detected. */
typedef struct {
    const char *column;     /* the heading above the times */
    const char *swap_chain; /* an application, a process id or an address */
    int unit;               /* in nanoseconds */
    bool stamps, lengths;   /* what the times are; at most one is set */
} CaptureOptions;

/* The items go into `arena`. Reports and returns false if the file is bad, is ambiguous, or does
 * not hold each of the game's frames. */
bool capture_parse(const Source *source, const CaptureOptions *options, Arena *arena,
                   Pattern *frames, Diagnostics *diagnostics);

#endif
