/* What a lane's display shows. A picture comes after its work, so that may be an earlier frame than
 * the lane's last; and without vsync, parts of several. */
#ifndef TICKLAB_VIEW_SCANOUT_H
#define TICKLAB_VIEW_SCANOUT_H

#include "ticklab/lane/lane.h"

enum { STILLS_KEPT = 8 };

/* What a frame drew from. */
typedef struct {
    World *world;
    double blend, alpha;
    RealTime flipped;
} Still;

/* The oldest first. All zeros is empty, and it stays so while pictures show at once. */
typedef struct {
    Still stills[STILLS_KEPT];
    int count;
} Scanout;

/* From `top`, a share of the height, down to the next band. */
typedef struct {
    double top;
    const Still *still; /* NULL: the lane as it is */
} Band;

void scanout_clear(Scanout *scanout);
/* After a frame, or at tick 0. */
void scanout_add(Scanout *scanout, const Lane *lane);
/* Returns how many, which is 1 unless the picture is torn. */
int scanout_bands(const Scanout *scanout, const Lane *lane, RealTime now, Band bands[STILLS_KEPT]);
/* The lane as it was then. It shares all that it holds, and is good only for drawing. */
Lane still_as_lane(const Still *still, const Lane *lane);

#endif
