#include "sim/observe.h"
#include "ticklab/measure/gauge.h"
#include "ticklab/sim/sim.h"

enum { FRAMES_KEPT = 2048, TRAIL_POINTS_KEPT = 16384, MOST_TRAILS = 48 };

struct Telemetry {
    size_t frame_count, point_count; /* ever added; the arrays are rings */
    double longest_trail;
    Gauge plot;
    Gauge readouts[MAX_READOUTS];
    bool readout_closed[MAX_READOUTS];
    int64_t changes_measured[MAX_READOUTS]; /* the user's, when it was last sampled */
    double game_before, alpha_before;       /* after the frame before */
    FrameSample frames[FRAMES_KEPT];
    TrailPoint points[TRAIL_POINTS_KEPT];
};

Telemetry *telemetry_create(void) {
    return memory_alloc(1, sizeof(Telemetry));
}

const FrameSample *telemetry_frame(const Lane *lane, size_t age) {
    const Telemetry *const telemetry = lane->telemetry;
    if (age >= telemetry->frame_count || age >= FRAMES_KEPT) {
        return NULL;
    }
    return &telemetry->frames[(telemetry->frame_count - 1 - age) % FRAMES_KEPT];
}

const TrailPoint *telemetry_trail_point(const Lane *lane, size_t age) {
    const Telemetry *const telemetry = lane->telemetry;
    if (age >= telemetry->point_count || age >= TRAIL_POINTS_KEPT) {
        return NULL;
    }
    return &telemetry->points[(telemetry->point_count - 1 - age) % TRAIL_POINTS_KEPT];
}

double telemetry_longest_trail(const Lane *lane) {
    return lane->telemetry->longest_trail;
}

Rates telemetry_rates(const Lane *lane) {
    if (lane->loop.paused || lane->phase == LANE_HALTED) {
        const bool has_frames = lane->loop.paused && lane->machine.last_length > 0;
        return (Rates){.frames = has_frames ? 1 / real_seconds(lane->machine.last_length) : 0};
    }
    Rates sums = {0};
    RealTime window = 0;
    const FrameSample *frame = NULL;
    for (size_t age = 0; window < SECOND && (frame = telemetry_frame(lane, age)); age++) {
        window += frame->length;
        sums.frames++;
        sums.ticks += frame->ticks_fed;
        sums.speed += frame->game_fed;
    }
    const double seconds = window > 0 ? real_seconds(window) : 1;
    return (Rates){sums.frames / seconds, max_of(0, sums.ticks / seconds),
                   max_of(0, sums.speed / seconds)};
}

bool lane_readout(const Lane *lane, int readout, double *value) {
    return gauge_read(&lane->telemetry->readouts[readout], value);
}

bool lane_readout_is_stale(const Lane *lane, int readout) {
    return lane->telemetry->readout_closed[readout] &&
           lane->telemetry->changes_measured[readout] != lane->sim->user_changes;
}

static void sample_readouts(Lane *lane, bool after_frame) {
    Telemetry *const telemetry = lane->telemetry;
    const Scene *const scene = lane->sim->scene;
    for (int i = 0; i < scene->readout_count; i++) {
        const Readout *const readout = &scene->readouts[i];
        const bool per_frame = quantity_info(readout->probe.quantity)->per_frame;
        if (telemetry->readout_closed[i]) {
            continue;
        }
        telemetry->changes_measured[i] = lane->sim->user_changes;
        if (per_frame == after_frame) {
            gauge_sample(&telemetry->readouts[i], lane, lane_has_reached(lane, readout->from));
        }
        const bool ends_with_a_frame = per_frame || readout->until.kind == WHEN_REAL;
        telemetry->readout_closed[i] = (after_frame || !ends_with_a_frame) &&
                                       readout->until.kind != WHEN_UNTIMED &&
                                       lane_has_reached(lane, readout->until);
    }
}

void telemetry_replot(Lane *lane) {
    Telemetry *const telemetry = lane->telemetry;
    if (!telemetry) {
        return;
    }
    telemetry->plot = gauge_for(lane->sim->plot);
    for (size_t i = 0; i < telemetry->frame_count && i < FRAMES_KEPT; i++) {
        telemetry->frames[i].plotted = (double)NAN;
    }
}

void telemetry_after_rewind(Lane *lane) {
    Telemetry *const telemetry = lane->telemetry;
    if (!telemetry) {
        return;
    }
    telemetry->game_before = span_seconds(lane->state.time.elapsed);
    telemetry->alpha_before = 0;
    size_t future = 0;
    const TrailPoint *point = NULL;
    while ((point = telemetry_trail_point(lane, future)) &&
           point->game_time > telemetry->game_before) {
        future++;
    }
    /* Once the ring has gone round, stepping back would uncover those same points as old ones. */
    telemetry->point_count =
        telemetry->point_count > TRAIL_POINTS_KEPT ? 0 : telemetry->point_count - future;
}

void telemetry_start(Lane *lane) {
    Telemetry *const telemetry = lane->telemetry;
    if (!telemetry) {
        return;
    }
    telemetry->frame_count = telemetry->point_count = 0;
    for (int i = 0; i < lane->sim->scene->readout_count; i++) {
        telemetry->readouts[i] = gauge_for(lane->sim->scene->readouts[i].probe);
        telemetry->readout_closed[i] = false;
    }
    telemetry_replot(lane);
    telemetry_after_rewind(lane);
    sample_readouts(lane, false);
}

void telemetry_after_tick(Lane *lane) {
    if (lane->telemetry) {
        sample_readouts(lane, false);
    }
}

static void add_trail_points(Lane *lane, double game_time) {
    Telemetry *const telemetry = lane->telemetry;
    const Body *const bodies = world_bodies(lane->state.world);
    const Body *const selected = sim_selected_body(lane);
    const int32_t count = world_body_count(lane->state.world);
    int trails = 0;
    for (BodyIndex i = 0; i < count; i++) {
        const Body *const body = &bodies[i];
        const bool wanted =
            body->look.trail > 0 || (lane->sim->all_trails && body->type != BODY_STATIC);
        if (body == selected || (wanted && trails++ < MOST_TRAILS)) {
            const Vec2 pos = lane_drawn_pose(lane, body).pos;
            telemetry->longest_trail = max_of(telemetry->longest_trail, (double)body->look.trail);
            telemetry->points[telemetry->point_count++ % TRAIL_POINTS_KEPT] =
                (TrailPoint){{body->name, i}, (float)pos.x, (float)pos.y, game_time};
        }
    }
}

/* Energy is dear to find, and cannot have changed without a tick. */
static double plotted_value(Lane *lane) {
    Gauge *const plot = &lane->telemetry->plot;
    if (!lane->sim->plotting) {
        return (double)NAN;
    }
    if (lane->loop.frame.steps > 0 || !plot->has_value ||
        quantity_info(plot->probe.quantity)->per_frame) {
        gauge_sample(plot, lane, true);
    }
    return plot->has_value ? plot->value : (double)NAN;
}

static void add_frame(Lane *lane, double game, double alpha_gain) {
    Telemetry *const telemetry = lane->telemetry;
    const Frame *const frame = &lane->loop.frame;
    const FrameSample *const before = telemetry_frame(lane, 0);
    const FrameSample sample = {
        .active_time = (before ? before->active_time : 0) + lane->machine.last_length,
        .length = lane->machine.last_length,
        .steps = frame->steps,
        .ticks_fed = (double)frame->steps + alpha_gain,
        .game_fed = game - telemetry->game_before + alpha_gain / ratio_value(lane->loop.def.hz),
        .alpha = frame->alpha,
        .plotted = plotted_value(lane),
        .dropped = span_is_positive(frame->dropped),
        .hitch = lane->machine.hitching,
    };
    telemetry->frames[telemetry->frame_count++ % FRAMES_KEPT] = sample;
}

void telemetry_after_frame(Lane *lane) {
    Telemetry *const telemetry = lane->telemetry;
    if (!telemetry) {
        return;
    }
    const double game = span_seconds(lane->state.time.elapsed);
    const double alpha_gain = lane->loop.frame.alpha - telemetry->alpha_before;
    if (!lane->loop.paused || lane->loop.frame.steps > 0 || alpha_gain != 0) {
        add_frame(lane, game, alpha_gain);
        add_trail_points(lane, game);
    }
    telemetry->game_before = game;
    telemetry->alpha_before = lane->loop.frame.alpha;
    sample_readouts(lane, true);
}
