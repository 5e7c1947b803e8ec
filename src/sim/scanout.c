#include "ticklab/sim/scanout.h"

#include <string.h>

static void drop_oldest(Scanout *scanout) {
    world_destroy(scanout->kept[0].world);
    scanout->count--;
    memmove(scanout->kept, scanout->kept + 1, (size_t)scanout->count * sizeof(KeptPicture));
}

void scanout_clear(Scanout *scanout) {
    while (scanout->count > 0) {
        drop_oldest(scanout);
    }
}

static bool may_tear(const LoopDef *def) {
    return has_display(def) && def->vsync == VSYNC_OFF;
}

/* The newest picture's time is the machine's to say, until the next frame is drawn. */
static RealTime flip_of(const Scanout *scanout, const Lane *lane, int index) {
    const bool is_planned = index + 1 == scanout->count && scanout->count > 1;
    return !is_planned                  ? scanout->kept[index].flipped
           : lane->stage == STAGE_DRAWN ? lane_timing(lane).flipped
                                        : lane->machine.timing.flipped;
}

/* Of very many frames to a refresh, only some are kept. A pane has few rows anyway. */
static void make_room(Scanout *scanout, const Lane *lane) {
    const LoopDef *const def = &lane->loop.def;
    const RealTime scans = may_tear(def) ? 2 * span_ceil(display_period(def)) : 0;
    while (scanout->count > 1 && scanout->kept[1].flipped <= lane->machine.last_end - scans) {
        drop_oldest(scanout);
    }
    const KeptPicture *const kept = scanout->kept;
    const int last = scanout->count - 1;
    if (scanout->count == PICTURES_KEPT ||
        (last > 1 && kept[last].flipped - kept[last - 1].flipped < scans / (PICTURES_KEPT - 2))) {
        world_destroy(kept[--scanout->count].world);
    }
}

void scanout_add(Scanout *scanout, const Lane *lane) {
    const LoopDef *const def = &lane->loop.def;
    if (!has_display(def) && !span_is_positive(def->step_cost)) {
        scanout_clear(scanout);
        return;
    }
    if (scanout->count > 1) {
        scanout->kept[scanout->count - 1].flipped = lane->machine.timing.flipped;
    }
    make_room(scanout, lane);
    KeptPicture *const newest = &scanout->kept[scanout->count++];
    *newest = (KeptPicture){lane_picture(lane), world_copy(lane->state.world), 0};
    newest->picture.world = newest->world;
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
        bands[0] = (Band){0, scanout->kept[newest].picture};
        return 1;
    }
    for (int i = first; i <= last; i++) {
        const double top = (double)(flip_of(scanout, lane, i) - start) / (double)(end - start);
        bands[i - first] = (Band){i > first ? top : 0, scanout->kept[i].picture};
    }
    return last - first + 1;
}

int scanout_bands(const Scanout *scanout, const Lane *lane, RealTime now,
                  Band bands[PICTURES_KEPT]) {
    if (scanout->count == 0 || lane->phase == LANE_HALTED) {
        bands[0] = (Band){0, lane_picture(lane)};
        return 1;
    }
    if (may_tear(&lane->loop.def)) {
        return torn_bands(scanout, lane, now, bands);
    }
    bands[0] = (Band){0, scanout->kept[last_flipped_by(scanout, lane, now)].picture};
    return 1;
}
