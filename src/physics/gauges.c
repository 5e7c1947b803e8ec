/* Measures what links bear, for the screen. Nothing here affects a result. */
#include "internal.h"

void world_gauge_links(World *world) {
    world->gauges_links = true;
}

void gauges_begin_step(World *world) {
    for (size_t i = 0; i < world->links.count && world->gauges_links; i++) {
        LinkState *const link = &world->links.items[i];
        if (!link_is_asleep(world, link)) {
            link->latest = (ShortLoad){0, 0};
        }
    }
}

static LinkGauge gauge_of(const LinkState *link) {
    return (LinkGauge){link->serial,
                       {(double)link->latest.force, (double)link->latest.torque},
                       {(double)link->peak.force, (double)link->peak.torque},
                       link->strength};
}

void gauges_keep_former(World *world, const LinkState *link) {
    if (world->gauges_links) {
        ARRAY_PUSH(world->former_links,
                   (FormerLink){gauge_of(link), link->kind, world->bodies.items[link->a].name,
                                world->bodies.items[link->b].name, !link->was_removed});
    }
}

LinkGauge world_link_gauge(const World *world, int32_t index) {
    return gauge_of(&world->links.items[index]);
}

const FormerLink *world_former_links(const World *world, size_t *count) {
    *count = world->former_links.count;
    return world->former_links.items;
}
