/* Collects a viewer's trail points and plotted values from each frame of a lane. */
#include "ticklab/view/tracks.h"

enum { MOST_TRAILS = 48 };

void tracks_replot(Tracks *tracks, Probe probe) {
    tracks->plot = (Gauge){.probe = probe};
    tracks->plot_start = tracks->plot_end;
}

static void drop_points_after(Tracks *tracks, double game_time) {
    size_t future = 0;
    const TrailPoint *point = NULL;
    while ((point = tracks_trail_point(tracks, future)) && point->game_time > game_time) {
        future++;
    }
    /* If the ring buffer has wrapped, the dropped points would reappear as its oldest: drop all. */
    tracks->point_count =
        tracks->point_count > TRAIL_POINTS_KEPT ? 0 : tracks->point_count - future;
}

void tracks_follow(Tracks *tracks, const Sim *sim, const Lane *lane) {
    if (tracks->restarts != sim->restarts) {
        tracks->plot_end = tracks->point_count = 0;
        tracks_replot(tracks, tracks->plot.probe);
    } else if (tracks->jumps != lane->jumps) {
        drop_points_after(tracks, span_seconds(lane->state.time.elapsed));
    }
    tracks->restarts = sim->restarts;
    tracks->jumps = lane->jumps;
}

static void add_trail_points(Tracks *tracks, const Lane *lane, bool all_trails) {
    const Picture picture = lane_picture(lane);
    const double game_time = span_seconds(lane->state.time.elapsed);
    const Body *const bodies = world_bodies(lane->state.world);
    const Body *const selected = lane_selected_body(lane);
    const int32_t count = world_body_count(lane->state.world);
    int trails = 0;
    for (BodyIndex i = 0; i < count; i++) {
        const Body *const body = &bodies[i];
        const bool wanted = body->look.trail > 0 || (all_trails && body->type != BODY_STATIC);
        if (body == selected || (wanted && trails++ < MOST_TRAILS)) {
            const Vec2 pos = picture_pose(&picture, body).pos;
            tracks->longest_trail = max_of(tracks->longest_trail, (double)body->look.trail);
            tracks->points[tracks->point_count++ % TRAIL_POINTS_KEPT] = (TrailPoint){
                {body->name, i}, (float)pos.x, (float)pos.y, game_time, picture.number};
        }
    }
}

/* Reuses the last value if no tick has run, because a quantity such as energy is slow to find. */
static double sample_plot(Gauge *plot, const Lane *lane) {
    if (lane->loop.frame.steps > 0 || !plot->has_value || gauge_is_due(plot->probe, lane, true)) {
        gauge_sample(plot, lane, true);
    }
    return plot->has_value ? plot->value : (double)NAN;
}

void tracks_add_frame(Tracks *tracks, const Sim *sim, const Lane *lane, uint32_t shown) {
    const size_t count = sim_telemetry(sim, lane)->frame_count;
    if (count == tracks->plot_end) {
        return; /* The lane is paused. */
    }
    if (count != tracks->plot_end + 1) {
        tracks->plot_start = count - 1; /* The viewer has missed some frames. */
    }
    tracks->plot_end = count;
    tracks->plotted[(count - 1) % FRAMES_KEPT] =
        shown >> INSTRUMENT_PLOT & 1 ? sample_plot(&tracks->plot, lane) : (double)NAN;
    add_trail_points(tracks, lane, shown >> INSTRUMENT_TRAILS & 1);
}

double tracks_plotted(const Tracks *tracks, const FrameSample *frame) {
    const Quantity quantity = tracks->plot.probe.quantity;
    const bool is_kept = frame->number >= tracks->plot_start && frame->number < tracks->plot_end;
    return quantity == QUANTITY_DELTA   ? real_seconds(frame->delta)
           : quantity == QUANTITY_STEPS ? (double)frame->steps
           : is_kept                    ? tracks->plotted[frame->number % FRAMES_KEPT]
                                        : (double)NAN;
}
