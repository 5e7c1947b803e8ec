/* Keeps a lane's recent pictures and frames, and works out its rates from them. */
#include <string.h>

#include "ticklab/sim/telemetry.h"

static void drop_oldest(Scanout *scanout) {
    world_destroy(scanout->kept[0].world);
    scanout->count--;
    memmove(scanout->kept, scanout->kept + 1, (size_t)scanout->count * sizeof(KeptPicture));
}

static void scanout_clear(Scanout *scanout) {
    while (scanout->count > 0) {
        drop_oldest(scanout);
    }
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
        world_destroy(kept[--scanout->count].world);
    }
}

static void add_picture(Scanout *scanout, const Lane *lane) {
    KeptPicture *const newest = &scanout->kept[scanout->count++];
    *newest = (KeptPicture){lane_picture(lane), world_copy(lane->state.world), 0};
    newest->picture.world = newest->world;
}

void telemetry_keep_picture(Telemetry *telemetry, const Lane *lane) {
    if (telemetry->scanout.count == 0) {
        add_picture(&telemetry->scanout, lane);
    }
}

/* After a frame, or at tick 0. */
static void scanout_add(Scanout *scanout, const Lane *lane) {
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

/* Without a cap, it is a spiral of death if the frames keep growing and are this long. */
#define SPIRAL_FRAME (150 * MILLISECOND)
/* Once the rates have been normal for this long after a freeze, the average ignores the freeze. */
#define RECOVERY_TIME (SECOND / 4)

Rates telemetry_rates(const Telemetry *telemetry, const Lane *lane) {
    if (lane->loop.paused || lane->phase == LANE_HALTED) {
        const bool has_frames = lane->loop.paused && lane->machine.last_length > 0;
        return (Rates){.frames = has_frames ? 1 / real_seconds(lane->machine.last_length) : 0};
    }
    Rates sums = {0};
    RealTime window = 0;
    const FrameSample *frame = NULL;
    for (size_t age = 0; window < SECOND && (frame = telemetry_frame(telemetry, age)); age++) {
        if (frame->since_done >= SECOND && window >= RECOVERY_TIME) {
            break;
        }
        window += frame->since_done;
        sums.frames++;
        sums.ticks += frame->ticks_fed;
        sums.speed += frame->game_fed;
    }
    const double seconds = window > 0 ? real_seconds(window) : 1;
    return (Rates){sums.frames / seconds, max_of(0, sums.ticks / seconds),
                   max_of(0, sums.speed / seconds)};
}

bool telemetry_shows_spiral(const Telemetry *telemetry, const Lane *lane) {
    const FrameSample *const newest = telemetry_frame(telemetry, 0);
    const FrameSample *const older = telemetry_frame(telemetry, 2);
    const bool may_lack_cap =
        loop_cap(&lane->loop.def) == INT64_MAX || lane->loop.stepper->is_external;
    return may_lack_cap && older && newest->length > SPIRAL_FRAME && newest->steps > older->steps &&
           older->steps > 1;
}

void telemetry_destroy(Telemetry *telemetry) {
    if (telemetry) {
        scanout_clear(&telemetry->scanout);
        FREE_ALL(telemetry->before_rollback.items, telemetry);
    }
}

void telemetry_after_rewind(Telemetry *telemetry, const Lane *lane) {
    telemetry->game_before = span_seconds(lane->state.time.elapsed);
    telemetry->alpha_before = 0;
    telemetry->ghost_count = 0;
    scanout_clear(&telemetry->scanout);
}

void telemetry_start(Telemetry *telemetry, const Lane *lane) {
    telemetry->frame_count = 0;
    telemetry_after_rewind(telemetry, lane);
    scanout_add(&telemetry->scanout, lane);
}

void telemetry_before_rollback(Telemetry *telemetry, const Lane *lane) {
    const Picture picture = lane_picture(lane);
    const Body *const bodies = world_bodies(picture.world);
    telemetry->before_rollback.count = 0;
    for (BodyIndex i = 0; i < world_body_count(picture.world); i++) {
        if (bodies[i].type != BODY_STATIC) {
            ARRAY_PUSH(telemetry->before_rollback, (Ghost){{bodies[i].name, i},
                                                           picture_pose(&picture, &bodies[i]),
                                                           bodies[i].pose.pos,
                                                           .time = picture.real});
        }
    }
}

void telemetry_after_rollback(Telemetry *telemetry, const Lane *lane) {
    for (size_t i = 0; i < telemetry->before_rollback.count; i++) {
        Ghost ghost = telemetry->before_rollback.items[i];
        const Body *const body = lane_find_body(lane, ghost.body);
        ghost.distance = body ? vec_distance(body->pose.pos, ghost.place) : 0;
        if (ghost.distance > 0) {
            telemetry->ghosts[telemetry->ghost_count++ % GHOSTS_KEPT] = ghost;
        }
    }
}

/* Whether the loop is catching up: it runs more ticks than the default cap allows, or still owes
 * some. */
static bool is_racing(const Loop *loop) {
    LoopDef capped = loop->def;
    capped.max_steps = MAX_STEPS_AUTO;
    return span_is_positive(loop->debt) ||
           (!loop->stepper->is_external && loop->def.max_steps == MAX_STEPS_OFF &&
            loop->frame.steps > loop_cap(&capped));
}

static void add_frame(Telemetry *telemetry, const Lane *lane, double alpha_gain) {
    const double game = span_seconds(lane->state.time.elapsed);
    const Loop *const loop = &lane->loop;
    const double step = span_seconds(loop->stepper->is_external ? lane->state.last_step
                                                                : loop_step_length(loop, loop->dt));
    const Frame *const frame = &loop->frame;
    const FrameSample *const before = telemetry_frame(telemetry, 0);
    const RealTime length = lane->machine.last_length;
    const RealTime cost = loop_cost(loop).ns;
    const FrameSample sample = {
        .number = telemetry->frame_count,
        .active_time = (before ? before->active_time : 0) + length,
        .length = length,
        .delta = frame->delta,
        .cost = cost,
        .since_done = int64_max(0, length - (before ? before->cost : 0)) + cost,
        .timing = lane->machine.timing,
        .end = span_ceil(lane->machine.nominal_end),
        .steps = frame->steps,
        .ticks_fed = (double)frame->steps + alpha_gain,
        .game_fed = game - telemetry->game_before + alpha_gain * step,
        .alpha = frame->alpha,
        .tick = lane->state.tick,
        .repeated_steps = frame->repeated_steps,
        .is_stalled = frame->is_stalled,
        .dropped = span_is_positive(frame->dropped),
        .races = is_racing(loop),
        .hitch = lane->machine.hitching,
    };
    telemetry->frames[telemetry->frame_count++ % FRAMES_KEPT] = sample;
}

void telemetry_after_frame(Telemetry *telemetry, const Lane *lane) {
    const double alpha = clamp_below_one(lane->loop.frame.alpha);
    const double alpha_gain = alpha - telemetry->alpha_before;
    if (!lane->loop.paused || lane->loop.frame.steps > 0 || alpha_gain != 0) {
        add_frame(telemetry, lane, alpha_gain);
    }
    scanout_add(&telemetry->scanout, lane);
    telemetry->game_before = span_seconds(lane->state.time.elapsed);
    telemetry->alpha_before = alpha;
}
