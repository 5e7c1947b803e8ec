/* The user's keys and commands, on their way to the lanes. */
#include "ticklab/sim/sim.h"

static void note_handling(Sim *sim, Handling handling) {
    sim->handling = handling > sim->handling ? handling : sim->handling;
    for (int i = 0; i < sim->lane_count && handling == HANDS_CHANGED; i++) {
        readouts_outdate(&sim->measures[i].readouts);
    }
}

void sim_command(Sim *sim, int to, const Command *command, bool continues) {
    const Action action = command->kind == COMMAND_PRESS ? command->action : ACTION_NONE;
    const bool only_waits =
        action == ACTION_PAUSE || action == ACTION_TICK || action == ACTION_FRAME;
    const size_t most = sim->options.max_backlog;
    if (!only_waits && most > 0 && lane_backlog(&sim->lanes[sim_leader(to)]) >= most) {
        sim_note_event(sim, to, EVENT_NOTICE, "past the limit of %zu commands for one tick", most);
        return;
    }
    note_handling(sim, only_waits ? HANDS_PACED : HANDS_CHANGED);
    const Lane *first = NULL;
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (!sim_addresses(to, lane)) {
            continue;
        }
        first = first ? first : lane;
        /* Where some lanes are paused and some are not, a pause for all brings them together. */
        if (action != ACTION_PAUSE || lane->loop.paused == first->loop.paused) {
            lane_submit(lane, &(Input){NEXT_FRAME, 0, continues ? FROM_USER_CONTINUED : FROM_USER,
                                       *command});
        }
    }
}

void sim_press(Sim *sim, int to, Action action) {
    if (action_info(action)->flags & ACTION_FOR_LANES) {
        sim_command(sim, to, &(Command){.kind = COMMAND_PRESS, .action = action}, false);
    } else {
        note_handling(sim, HANDS_PACED);
        sim_move(sim, to, action);
    }
}

void sim_time_press(Sim *sim, int to, RealTime now) {
    for (int i = 0; i < sim->lane_count; i++) {
        if (sim_addresses(to, &sim->lanes[i])) {
            lane_time_press(&sim->lanes[i], now);
        }
    }
}

void sim_cut_short(Sim *sim, int to, RealTime now) {
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        lane_end_ticks(lane, TICKS_CUT);
        /* Within a frame, the machine's wait is the one that is over, whose times the log needs. */
        if (sim_addresses(to, lane) && lane->stage != STAGE_TICKING) {
            machine_cut_wait(&lane->machine, &lane->loop.def, now);
        }
    }
}
