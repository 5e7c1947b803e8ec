#include "ticklab/view/scanout.h"

#include <string.h>

static void drop_oldest(Scanout *scanout) {
    world_destroy(scanout->stills[0].world);
    scanout->count--;
    memmove(scanout->stills, scanout->stills + 1, (size_t)scanout->count * sizeof(Still));
}

void scanout_clear(Scanout *scanout) {
    while (scanout->count > 0) {
        drop_oldest(scanout);
    }
}

static bool may_tear(const LoopDef *def) {
    return has_display(def) && def->vsync == VSYNC_OFF;
}

/* The newest still's time is the machine's to say, until the next frame is drawn. */
static RealTime flip_of(const Scanout *scanout, const Lane *lane, int index) {
    const bool is_planned = index + 1 == scanout->count && scanout->count > 1;
    return !is_planned                  ? scanout->stills[index].flipped
           : lane->stage == STAGE_DRAWN ? lane_timing(lane).flipped
                                        : lane->machine.timing.flipped;
}

/* Of very many frames to a refresh, only some are kept. A pane has few rows anyway. */
static void make_room(Scanout *scanout, const Lane *lane) {
    const LoopDef *const def = &lane->loop.def;
    const RealTime scans = may_tear(def) ? 2 * span_ceil(display_period(def)) : 0;
    while (scanout->count > 1 && scanout->stills[1].flipped <= lane->machine.last_end - scans) {
        drop_oldest(scanout);
    }
    const Still *const stills = scanout->stills;
    const int last = scanout->count - 1;
    if (scanout->count == STILLS_KEPT ||
        (last > 1 && stills[last].flipped - stills[last - 1].flipped < scans / (STILLS_KEPT - 2))) {
        world_destroy(stills[--scanout->count].world);
    }
}

void scanout_add(Scanout *scanout, const Lane *lane) {
    const LoopDef *const def = &lane->loop.def;
    if (!has_display(def) && !span_is_positive(def->step_cost)) {
        scanout_clear(scanout);
        return;
    }
    if (scanout->count > 1) {
        scanout->stills[scanout->count - 1].flipped = lane->machine.timing.flipped;
    }
    make_room(scanout, lane);
    scanout->stills[scanout->count++] =
        (Still){world_copy(lane->state.world), lane->blend, lane->loop.frame.alpha, 0};
}

static int last_flipped_by(const Scanout *scanout, const Lane *lane, RealTime time) {
    int index = scanout->count - 1;
    while (index > 0 && flip_of(scanout, lane, index) > time) {
        index--;
    }
    return index;
}

/* The last whole scan, which ended at a refresh. Each flip during it took over at the beam's row.
 * If there was none, one at that refresh shows already, as it would under vsync.
 */
static int torn_bands(const Scanout *scanout, const Lane *lane, RealTime now, Band *bands) {
    const LoopDef *const def = &lane->loop.def;
    const Span period = display_period(def);
    const Span next = machine_refresh_after(&lane->machine, def, span_from_ns(now + 1));
    const RealTime end = span_ceil(span_sub(next, period));
    const RealTime start = span_ceil(span_sub(next, span_times(period, 2)));
    const int newest = last_flipped_by(scanout, lane, end);
    const int last = last_flipped_by(scanout, lane, end - 1);
    const int first = last_flipped_by(scanout, lane, start);
    if (first == last) {
        bands[0] = (Band){0, &scanout->stills[newest]};
        return 1;
    }
    for (int i = first; i <= last; i++) {
        const double top = (double)(flip_of(scanout, lane, i) - start) / (double)(end - start);
        bands[i - first] = (Band){i > first ? top : 0, &scanout->stills[i]};
    }
    return last - first + 1;
}

int scanout_bands(const Scanout *scanout, const Lane *lane, RealTime now, Band bands[STILLS_KEPT]) {
    if (scanout->count == 0 || lane->phase == LANE_HALTED) {
        bands[0] = (Band){0, NULL};
        return 1;
    }
    if (may_tear(&lane->loop.def)) {
        return torn_bands(scanout, lane, now, bands);
    }
    bands[0] = (Band){0, &scanout->stills[last_flipped_by(scanout, lane, now)]};
    return 1;
}

Lane still_as_lane(const Still *still, const Lane *lane) {
    Lane then = *lane;
    if (still) {
        then.state.world = still->world;
        then.blend = still->blend;
        then.loop.frame.alpha = still->alpha;
    }
    return then;
}
