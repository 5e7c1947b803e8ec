/* The listings of all lanes' loops. They are made together, because a line that matters in one lane
 * is shown in all. */
#ifndef TICKLAB_SIM_LISTINGS_H
#define TICKLAB_SIM_LISTINGS_H

#include "ticklab/lane/lane.h"
#include "ticklab/listing/listing.h"

typedef struct {
    LoopListing lanes[MAX_LANES];
    LineSet shown;
} SceneListings;

/* With the settings that the scene and the command line give. */
void listings_as_written(SceneListings *out, const Scene *scene);
/* With the settings that the lanes have now. */
void listings_of_lanes(SceneListings *out, const Lane *lanes, int count);

/* The code of a guest, or of the program whose frames a recording holds, is not known. */
static inline bool lane_has_listing(const Lane *lane) {
    return !lane->loop.stepper->is_external;
}

#endif
