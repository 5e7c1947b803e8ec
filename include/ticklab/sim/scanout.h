/* The scanout tracks which pictures a lane's simulated display shows. A picture appears only after
 * its work is done, so the display may show an earlier frame than the lane's last. Without vsync it
 * shows bands of several frames, which is tearing. */
#ifndef TICKLAB_SIM_SCANOUT_H
#define TICKLAB_SIM_SCANOUT_H

#include "ticklab/lane/lane.h"

enum { PICTURES_KEPT = 8 };

/* All pictures whose bodies and links are the same share one copy of the world. So its variables
 * and forces, which are not drawn, may be those of an earlier frame. */
typedef struct {
    World *world;    /* NULL until it is first needed; after that, its memory is reused */
    int64_t version; /* Lane.world_version, when it was copied */
} WorldCopy;

typedef struct {
    Picture picture;  /* its world is one of the scanout's copies */
    RealTime flipped; /* when it replaced the picture before */
} KeptPicture;

/* All zeros is empty. It stays empty if pictures appear without delay. */
typedef struct {
    KeptPicture kept[PICTURES_KEPT]; /* the oldest is first */
    int count;
    WorldCopy copies[PICTURES_KEPT];
} Scanout;

/* A part of the display: from `top`, a share of the height, down to the next band. */
typedef struct {
    double top;
    Picture picture;
} Band;

/* Call it after each frame, and at tick 0. */
void scanout_add(Scanout *scanout, const Lane *lane);
/* Keeps the last frame on the screen, even if the lane changes before it draws another. */
void scanout_hold_picture(Scanout *scanout, const Lane *lane);
/* Empties it, and releases its memory. */
void scanout_clear(Scanout *scanout);

/* Fills `bands` and returns how many there are: 1, unless the picture is torn. */
int scanout_bands(const Scanout *scanout, const Lane *lane, RealTime now,
                  Band bands[PICTURES_KEPT]);

#endif
