/* Puts a desync, or the parting of a replay from its recording, into words. */
#include <inttypes.h>

#include "ticklab/sim/match.h"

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
