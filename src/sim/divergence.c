/* Puts a desync, or the parting of a replay from its recording, into words. */
#include <inttypes.h>

#include "ticklab/sim/match.h"

static void write_peers(Text *out, const Scene *scene, const Divergence *desync, bool by_label) {
    Text places[2] = {0};
    for (int i = 0; i < 2; i++) {
        if (by_label) {
            text_format(&places[i], "in lane \"%s\"", scene->lanes[desync->lanes[i]].label);
        } else {
            text_format(&places[i], "in lane %d", desync->lanes[i] + 1);
        }
    }
    difference_write(out, &desync->difference, text_string(&places[0]), text_string(&places[1]));
    text_free(&places[0]);
    text_free(&places[1]);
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
    text_add(out, ": ");
    if (parting->values_tick > parting->tick) {
        text_format(out, "at tick %" PRId64 ", the next whose values it has, ",
                    parting->values_tick);
    }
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
