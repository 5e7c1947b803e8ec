/* Scanout: which pictures a lane's simulated display shows. A picture appears only after its work
 * is done, so that may be an earlier frame than the lane's last. Without vsync, it is parts of
 * several.
 */
#ifndef TICKLAB_SIM_SCANOUT_H
#define TICKLAB_SIM_SCANOUT_H

#include "ticklab/lane/lane.h"

enum { PICTURES_KEPT = 8 };

typedef struct {
    Picture picture;
    World *world; /* the picture's own copy */
    RealTime flipped;
} KeptPicture;

/* The oldest first. All zeros is empty, and it stays so while pictures show at once. */
typedef struct {
    KeptPicture kept[PICTURES_KEPT];
    int count;
} Scanout;

/* A part of the display: from `top`, a share of the height, down to the next band. */
typedef struct {
    double top;
    Picture picture;
} Band;

void scanout_clear(Scanout *scanout);
/* After a frame, or at tick 0. */
void scanout_add(Scanout *scanout, const Lane *lane);
/* Returns how many, which is 1 unless the picture is torn. */
int scanout_bands(const Scanout *scanout, const Lane *lane, RealTime now,
                  Band bands[PICTURES_KEPT]);

#endif
