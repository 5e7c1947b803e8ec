/* A sim's life. */
#include <stdlib.h>

#include "internal.h"
#include "measuring.h"

static const Stepper *invite_guest(Sim *sim) {
    sim->guest = guest_create(sim->options.guest_command);
    sim->guest_stepper = guest_stepper(sim->guest);
    return &sim->guest_stepper;
}

Sim *sim_create(Scene *scene, const SimOptions *options) {
    Sim *const sim = memory_alloc(1, sizeof *sim);
    sim->scene = scene;
    sim->options = *options;
    sim->lane_count = scene->lane_count;
    sim->construction.editor = editor_create(scene, options->editor_bytes);
    sim->construction.last_gravity = world_def_default().gravity;
    LaneOptions of_lane = options->lanes;
    of_lane.history_bytes /= (size_t)sim->lane_count;
    sim->is_recording = scene_is_recording(scene);
    if (options->logs) {
        logs_write_headers(options->logs);
    }
    for (int i = 0; i < sim->lane_count; i++) {
        of_lane.stepper = scene->lanes[i].is_guest ? invite_guest(sim) : NULL;
        lane_init(&sim->lanes[i], scene, i, &of_lane);
        measurements_init(&sim->measures[i].measurements, &sim->lanes[i], options->checks,
                          options->observed);
        sim->measures[i].ending = ending_plan(&sim->lanes[i], &options->request);
        sim->measures[i].telemetry = options->observed ? memory_alloc(1, sizeof(Telemetry)) : NULL;
        measure_start(sim, &sim->lanes[i]);
    }
    moves_start(sim);
    return sim;
}

void sim_destroy(Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        measurements_free(&sim->measures[i].measurements);
        free(sim->measures[i].omissions.items);
        telemetry_destroy(sim->measures[i].telemetry);
        lane_free(&sim->lanes[i]);
    }
    editor_destroy(sim->construction.editor);
    free(sim->construction.carried.items);
    guest_destroy(sim->guest);
    diagnostics_free(&sim->reports);
    free(sim);
}

void sim_abandon(Sim *sim) {
    sim->abandoned = true;
    for (int i = 0; i < sim->lane_count; i++) {
        history_forget_after(&sim->lanes[i].history, -1);
    }
}
