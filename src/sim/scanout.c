/* Keeps the pictures that a lane's display may still show, and works out which of them it does. */
#include "ticklab/sim/scanout.h"

#include <string.h>

void scanout_clear(Scanout *scanout) {
    scanout->count = 0;
    for (int i = 0; i < PICTURES_KEPT && scanout->copies[i].world; i++) {
        world_destroy(scanout->copies[i].world);
        scanout->copies[i].world = NULL;
    }
}

static void drop_oldest(Scanout *scanout) {
    scanout->count--;
    memmove(scanout->kept, scanout->kept + 1, (size_t)scanout->count * sizeof(KeptPicture));
}

static bool may_tear(const LoopDef *def) {
    return has_display(def) && def->vsync == VSYNC_OFF;
}

/* When a picture replaced the one before. For the newest, the machine knows that. */
static RealTime flip_of(const Scanout *scanout, const Lane *lane, int index) {
    const bool is_planned = index + 1 == scanout->count && scanout->count > 1;
    return !is_planned                  ? scanout->kept[index].flipped
           : lane->stage == STAGE_DRAWN ? lane_timing(lane).flipped
                                        : lane->machine.timing.flipped;
}

/* Drops pictures that the display has passed. If one refresh has very many, only some are kept,
 * since a pane has few rows to show them in. */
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
        scanout->count--;
    }
}

static bool is_in_use(const Scanout *scanout, const World *world) {
    bool is_used = false;
    for (int i = 0; i < scanout->count; i++) {
        is_used = is_used || scanout->kept[i].picture.world == world;
    }
    return is_used;
}

/* Returns a copy of the lane's world, which is made only if the last one is out of date. There is
 * room for one more picture, so at least one copy is not in use. */
static const World *copy_of_world(Scanout *scanout, const Lane *lane) {
    for (int i = 0; i < PICTURES_KEPT && scanout->copies[i].world; i++) {
        if (scanout->copies[i].version == lane->world_version) {
            return scanout->copies[i].world;
        }
    }
    WorldCopy *copy = scanout->copies;
    while (is_in_use(scanout, copy->world)) {
        copy++;
    }
    if (copy->world) {
        world_assign(copy->world, lane->state.world);
    } else {
        copy->world = world_copy(lane->state.world);
    }
    copy->version = lane->world_version;
    return copy->world;
}

static void add_picture(Scanout *scanout, const Lane *lane) {
    Picture picture = lane_picture(lane);
    picture.world = copy_of_world(scanout, lane);
    scanout->kept[scanout->count++] = (KeptPicture){picture, 0};
}

void scanout_hold_picture(Scanout *scanout, const Lane *lane) {
    if (scanout->count == 0) {
        add_picture(scanout, lane);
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
    add_picture(scanout, lane);
}

static int last_flipped_by(const Scanout *scanout, const Lane *lane, RealTime time) {
    int index = scanout->count - 1;
    while (index > 0 && flip_of(scanout, lane, index) > time) {
        index--;
    }
    return index;
}

/* The bands of the last complete scan of the display. A picture that was flipped during the scan
 * starts at the row that the beam had reached. If none was, the picture of the last refresh is
 * shown, as under vsync. */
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
