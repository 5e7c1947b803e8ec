/* A sim's life, and the door that input comes in by. */
#include <stdlib.h>

#include "lane/input.h"
#include "measure/logging.h"
#include "moves.h"
#include "observe.h"
#include "running.h"
#include "ticklab/lane/history.h"

bool sim_holds_on_pause(const Sim *sim) {
    return sim->scene->lesson > 0 && sim->options.has_real_clock;
}

Sim *sim_create(Scene *scene, const SimOptions *options) {
    Sim *const sim = memory_alloc(1, sizeof *sim);
    sim->scene = scene;
    sim->options = *options;
    sim->lane_count = scene->lane_count;
    sim->focus = EVERY_LANE;
    sim->selected = scene->view.select;
    sim->camera = scene->camera;
    sim->plot = scene->view.plot;
    sim->held = sim_holds_on_pause(sim);
    sim->as_written = true;
    logs_write_headers(sim);
    for (int i = 0; i < sim->lane_count; i++) {
        lane_init(&sim->lanes[i], sim, i);
        lane_start(&sim->lanes[i]);
    }
    return sim;
}

void sim_destroy(Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        lane_free(&sim->lanes[i]);
    }
    if (sim->options.logs) {
        text_free(&sim->options.logs->line);
    }
    diagnostics_free(&sim->reports);
    free(sim->requests.items);
    free(sim->passed_on.items);
    free(sim);
}

void sim_finish(Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        lane_finish(&sim->lanes[i]);
    }
}

void sim_abandon(Sim *sim) {
    sim->abandoned = true;
    for (int i = 0; i < sim->lane_count; i++) {
        history_clear(sim->lanes[i].history);
    }
}

const Lane *sim_focused_lane(const Sim *sim) {
    return &sim->lanes[sim->focus == EVERY_LANE ? 0 : sim->focus];
}

void sim_plot(Sim *sim, Probe probe) {
    sim->plot = probe;
    for (int i = 0; i < sim->lane_count; i++) {
        telemetry_replot(&sim->lanes[i]);
    }
}

static bool is_addressed(const Lane *lane) {
    const int focus = lane->sim->focus;
    return lane->phase != LANE_FINISHED && (focus == EVERY_LANE || focus == lane->index);
}

/* Where some lanes are paused and some are not, a pause for all brings them together. */
static bool is_left_out(const Lane *lane, const Command *command) {
    return command->kind == COMMAND_PRESS && command->action == ACTION_PAUSE &&
           lane->loop.paused != sim_focused_lane(lane->sim)->loop.paused;
}

static void post(Sim *sim, const Command *command, EntrySource source) {
    const bool only_waits = command->kind == COMMAND_PRESS &&
                            (command->action == ACTION_PAUSE || command->action == ACTION_TICK ||
                             command->action == ACTION_FRAME);
    sim->user_changes += !only_waits;
    sim->as_written = sim->as_written && only_waits;
    for (int i = 0; i < sim->lane_count; i++) {
        if (is_addressed(&sim->lanes[i]) && !is_left_out(&sim->lanes[i], command)) {
            ARRAY_PUSH(sim->lanes[i].input->inbox, (Order){*command, source});
        }
    }
}

void sim_command(Sim *sim, const Command *command, bool continues) {
    sim->touched = true;
    post(sim, command, continues ? FROM_USER_CONTINUED : FROM_USER);
}

/* A fault in the pause itself can only be shown by a real one. */
static bool can_hold(const Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        const Loop *const loop = &sim->lanes[i].loop;
        if (loop->paused || (loop->def.faults >> FAULT_SKIP_PAUSE & 1)) {
            return false;
        }
    }
    return sim_holds_on_pause(sim) && sim->focus == EVERY_LANE;
}

static bool press_in_lesson(Sim *sim, Action action) {
    const bool is_single_step = action == ACTION_TICK || action == ACTION_FRAME;
    if ((action != ACTION_PAUSE && !is_single_step) || !(sim->held || can_hold(sim))) {
        return false;
    }
    sim->held = is_single_step || !sim->held;
    sim->held_ticks += action == ACTION_TICK;
    sim->held_frames += action == ACTION_FRAME;
    return true;
}

bool sim_press(Sim *sim, Action action, RealTime clock) {
    const unsigned flags = action_info(action)->flags;
    if (press_in_lesson(sim, action)) {
        return true;
    }
    if (flags & ACTION_FOR_LANES) {
        post(sim, &(Command){.kind = COMMAND_PRESS, .action = action}, FROM_USER);
    } else if (!requests_take(sim, action)) {
        return false;
    }
    sim->touched = true;
    sim->interrupted = sim->interrupted || (flags & ACTION_CUTS_WAIT);
    for (int i = 0; i < sim->lane_count && (flags & ACTION_CUTS_WAIT) && !sim->held; i++) {
        if (is_addressed(&sim->lanes[i]) || !(flags & ACTION_FOR_LANES)) {
            machine_cut_wait(&sim->lanes[i].machine, clock - sim->slipped);
        }
    }
    return true;
}
