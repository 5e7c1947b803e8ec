/* Makes the listings of a scene's lanes. */
#include "ticklab/sim/listings.h"

static void make_listings(SceneListings *out, const Scene *scene, const Settings *settings,
                          int count) {
    bool has_frame_rules = false;
    for (size_t i = 0; i < scene->logic.rules.count && !has_frame_rules; i++) {
        has_frame_rules = scene->logic.rules.items[i].callback == EACH_FRAME;
    }
    for (int i = 0; i < count; i++) {
        listing_make(&out->lanes[i], &settings[i].loop, &settings[i].world, has_frame_rules);
    }
    out->shown = listing_lines_to_show(out->lanes, count);
}

void listings_as_written(SceneListings *out, const Scene *scene) {
    Settings settings[MAX_LANES];
    for (int i = 0; i < scene->lane_count; i++) {
        settings[i] = scene_lane_settings(scene, i);
    }
    make_listings(out, scene, settings, scene->lane_count);
}

/* A lane without a listing gets the first lane's, so that it adds no differences. */
void listings_of_lanes(SceneListings *out, const Lane *lanes, int count) {
    Settings settings[MAX_LANES];
    for (int i = 0; i < count; i++) {
        settings[i] = lane_settings(&lanes[lane_has_listing(&lanes[i]) ? i : 0]);
    }
    make_listings(out, lanes->scene, settings, count);
}
