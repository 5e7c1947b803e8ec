/* Finds the likely cause of a desync, and puts any divergence into words. */
#include "ticklab/sim/divergence.h"

#include <inttypes.h>

static const World *world_at(const Lane *lane, int64_t tick) {
    return lane_checkpoint(lane, tick)->world;
}

/* The only member whose state no other member has, or -1 if there is none or several. */
static int find_odd_lane(const Lane *lanes, unsigned members, int64_t tick) {
    uint64_t hashes[MAX_LANES];
    int indices[MAX_LANES];
    int count = 0;
    for (int lane = 0; lane < MAX_LANES; lane++) {
        if (members >> lane & 1) {
            hashes[count] = world_checksum(world_at(&lanes[lane], tick)).sum;
            indices[count++] = lane;
        }
    }
    int odd_lane = -1;
    int odd_count = 0;
    for (int i = 0; i < count; i++) {
        int same = 0;
        for (int other = 0; other < count; other++) {
            same += hashes[i] == hashes[other];
        }
        odd_lane = same == 1 ? indices[i] : odd_lane;
        odd_count += same == 1;
    }
    return odd_count == 1 ? odd_lane : -1;
}

Divergence divergence_of_peers(const Lane *lanes, unsigned members, int a, int b, int64_t tick) {
    const Lane *const first = &lanes[int_min(a, b)];
    const Lane *const second = &lanes[int_max(a, b)];
    const Settings settings[] = {lane_settings(first), lane_settings(second)};
    const SettingSet of_game = REWOUND_SETTINGS | (LANE_SETTINGS & WORLD_SETTINGS);
    return (Divergence){
        .kind = DIVERGENCE_OF_PEERS,
        .tick = tick,
        .lanes = {first->index, second->index},
        .difference =
            difference_of_worlds(first->scene, world_at(first, tick), world_at(second, tick)),
        .values_tick = tick,
        .is_certain = true,
        .odd_lane = find_odd_lane(lanes, members, tick),
        .settings = settings_differing(&settings[0], &settings[1]) & of_game,
    };
}

static void write_lane(Text *out, const Scene *scene, int lane, bool by_label) {
    if (by_label) {
        text_format(out, "lane \"%s\"", scene->lanes[lane].label);
    } else {
        text_format(out, "lane %d", lane + 1);
    }
}

static void write_peers(Text *out, const Scene *scene, const Divergence *desync, bool by_label) {
    Text places[2] = {0};
    for (int i = 0; i < 2; i++) {
        text_add(&places[i], "in ");
        write_lane(&places[i], scene, desync->lanes[i], by_label);
    }
    difference_write(out, &desync->difference, text_string(&places[0]), text_string(&places[1]));
    text_free(&places[0]);
    text_free(&places[1]);
    const char *before = "; these lanes differ in ";
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (desync->settings & SETTING_BIT(id)) {
            text_format(out, "%s%s", before, setting_info(id)->name);
            before = " and ";
        }
    }
    if (desync->odd_lane >= 0) {
        text_add(out, "; all peers agree but ");
        write_lane(out, scene, desync->odd_lane, by_label);
    }
}

static void write_parting(Text *out, const Divergence *parting) {
    const Difference *const difference = &parting->difference;
    text_add(out, "the replay parts from its recording ");
    if (parting->last_same + 1 < parting->tick) {
        text_format(out, "between ticks %" PRId64 " and %" PRId64, parting->last_same + 1,
                    parting->tick);
    } else {
        text_format(out, "at tick %" PRId64, parting->tick);
    }
    if (parting->values_tick == NEVER) {
        text_format(out, *difference->what ? ": %s differs" : "%s", difference->what);
        return;
    }
    if (parting->values_tick > parting->tick) {
        text_format(out, ". The next recorded values are of tick %" PRId64, parting->values_tick);
    }
    text_add(out, ": ");
    difference_write(out, difference, "now", "in the recording");
}

void divergence_write(Text *out, const Scene *scene, const Divergence *divergence, bool by_label) {
    if (divergence->kind == DIVERGENCE_FROM_RECORDING) {
        write_parting(out, divergence);
        return;
    }
    text_format(out, "desync at tick %" PRId64 ": ", divergence->tick);
    if (!*divergence->difference.what) {
        text_add(out, "the same bodies are in another order");
    } else if (divergence->kind == DIVERGENCE_OF_PEERS) {
        write_peers(out, scene, divergence, by_label);
    } else {
        difference_write(out, &divergence->difference, "when the tick first runs",
                         "when the sync test runs it again");
    }
}
