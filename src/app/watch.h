/* Notices that a file has changed, by looking at its path a few times a second. That also sees an
 * editor that saves by renaming, and works on every system and file system. */
#ifndef APP_WATCH_H
#define APP_WATCH_H

#include "ticklab/base/time.h"

typedef struct {
    const char *path;     /* NULL: nothing is watched */
    uint64_t known, seen; /* fingerprints: of the file that is loaded, and at the last look */
    RealTime next_look;
} Watch;

/* It changes whenever the file does. It is 0 if no regular file is there. */
uint64_t file_fingerprint(const char *path);
/* Takes the file as it is now for known. Only a regular file is watched. */
Watch watch_start(const char *path);
/* True when the file differs and has stood still between two looks, so that it is not caught half
 * written. It stays true until watch_start is called again. */
bool watch_has_changed(Watch *watch, RealTime now);

#endif
