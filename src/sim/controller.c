/* A player's keys and commands, on their way to the lanes. */
#include "ticklab/sim/controller.h"

#include "internal.h"
#include "ticklab/sim/lesson.h"

struct Controller {
    Sim *sim;
    int player;
};

Controller *controller_create(Sim *sim, int player) {
    return memory_duplicate(&(Controller){sim, player}, 1, sizeof(Controller));
}

const Sim *controller_sim(const Controller *controller) {
    return controller->sim;
}

static void note_interference(Sim *sim, Interference interference) {
    sim->lesson.was_interrupted |= interference == RUN_PAUSED_OR_REWOUND;
    sim->interference = interference > sim->interference ? interference : sim->interference;
    for (int i = 0; i < sim->lane_count && interference == RUN_CHANGED; i++) {
        measurements_outdate(&sim->monitors[i].measurements);
    }
}

/* Returns false, and submits nothing, if too many inputs are already waiting for a tick. */
static bool submit(const Controller *controller, int target, const Command *command,
                   InputSource source) {
    Sim *const sim = controller->sim;
    const Action action = command->kind == COMMAND_PRESS ? command->action : ACTION_NONE;
    const bool only_waits =
        action == ACTION_PAUSE || action == ACTION_TICK || action == ACTION_FRAME;
    const size_t most = sim->options.max_backlog;
    if (!only_waits && most > 0 && lane_backlog(&sim->lanes[first_target_lane(target)]) >= most) {
        sim_note_event(sim, target, EVENT_NOTICE, "past the limit of %zu commands for one tick",
                       most);
        return false;
    }
    debugger_stop(&sim->debugger);
    note_interference(sim, only_waits ? RUN_PAUSED_OR_REWOUND : RUN_CHANGED);
    const Lane *first = NULL;
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (!is_target_lane(target, lane)) {
            continue;
        }
        first = first ? first : lane;
        /* Where some lanes are paused and some are not, a pause for all brings them together. */
        if (action != ACTION_PAUSE || lane->loop.paused == first->loop.paused) {
            lane_submit(lane, &(Input){NEXT_FRAME, controller->player, source, *command});
        }
    }
    return true;
}

BodyName controller_command(Controller *controller, int target, Command command, unsigned flags) {
    Sim *const sim = controller->sim;
    BodyName name = {0, 0};
    if (command.kind == COMMAND_SPAWN) {
        name = command.spawn.name = names_add_unnamed(sim->scene->names, command.spawn.shape.kind);
    }
    if (submit(controller, target, &command,
               flags & COMMAND_CONTINUES ? FROM_USER_CONTINUED : FROM_USER)) {
        construction_note(sim, &sim->lanes[first_target_lane(target)], &command,
                          flags & COMMAND_ONLY_PLAYS);
    }
    return name;
}

/* The selection changes at once, since the tools need it. Keys that were typed earlier still act on
 * the old selection. */
void controller_select(Controller *controller, BodyRef body) {
    Sim *const sim = controller->sim;
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        lane_sample_input(lane, sim->playback.held);
        lane_submit(lane, &(Input){lane->state.tick,
                                   controller->player,
                                   FROM_USER,
                                   {COMMAND_SELECT, .body = body}});
    }
}

/* All lanes select the same body: the one after or before that of `leader`. */
static void select_neighbour(Controller *controller, Lane *leader, Action action) {
    lane_sample_input(leader, controller->sim->playback.held);
    const BodyRef body = lane_neighbour(leader, action == ACTION_SELECT_NEXT ? 1 : -1);
    if (body.name.stem != 0) {
        controller_select(controller, body);
    }
}

/* Ends the frames that are running, and the step-cost waits of the lanes that are addressed. */
static void cut_short(Sim *sim, int target, RealTime now) {
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        lane_end_ticks(lane, TICKS_CUT);
        /* During a frame's ticks the machine has no wait to cut, and the log needs the last one's
         * times. */
        if (is_target_lane(target, lane) && lane->stage != STAGE_TICKING) {
            machine_cut_wait(&lane->machine, &lane->loop.def, now);
        }
    }
}

/* What a key does at the very time of its press, before any frame has sampled it. */
static void note_time_of_press(Sim *sim, int target, Action action, RealTime now) {
    if (action_info(action)->flags & ACTION_CUTS_WAIT) {
        cut_short(sim, action_is_jump(action) ? EVERY_LANE : target, now);
    }
    for (int i = 0; i < sim->lane_count && action_is_button(action); i++) {
        if (is_target_lane(target, &sim->lanes[i])) {
            lane_time_press(&sim->lanes[i], now);
        }
    }
}

void controller_press(Controller *controller, int target, Action action, RealTime clock) {
    Sim *const sim = controller->sim;
    Lane *const leader = &sim->lanes[first_target_lane(target)];
    /* A frame that the debugger has held now runs to its end, which is all that `frame` asks. */
    const bool resumes_frame = debugger_stop(&sim->debugger);
    if ((resumes_frame && action == ACTION_FRAME) || construction_press(sim, action) ||
        playback_press(sim, target, action)) {
        return;
    }
    if (!sim->playback.held && !resumes_frame) {
        note_time_of_press(sim, target, action, clock - sim->playback.slipped);
    }
    if (action_is_jump(action)) {
        note_interference(sim, RUN_PAUSED_OR_REWOUND);
        jump_lanes(sim, target, action);
    } else if (action_info(action)->flags & ACTION_SHOWS_SELECTION) {
        select_neighbour(controller, leader, action);
    } else if (action_info(action)->flags & ACTION_FOR_LANES) {
        submit(controller, target, &(Command){COMMAND_PRESS, .action = action}, FROM_USER);
    }
    if (action == ACTION_UNDO) {
        construction_follow_undo(sim, leader);
    } else if (action == ACTION_DELETE && lane_selected_body(leader)) {
        construction_note(sim, leader,
                          &(Command){COMMAND_REMOVE, .body = lane_selected_ref(leader)}, false);
    }
}

bool controller_has_button(const Controller *controller, Action button) {
    return sim_buttons_in_use(controller->sim) & button_of(controller->player, button);
}

void controller_hold(Controller *controller, int target, Action button, RealTime clock) {
    Sim *const sim = controller->sim;
    if (!sim->playback.held) {
        note_time_of_press(sim, target, button, clock - sim->playback.slipped);
    }
    submit(controller, target, &(Command){COMMAND_HOLD, .action = button}, FROM_USER);
}

/* No limit refuses it, or a button would stay down. */
void controller_let_go(Controller *controller, Action button) {
    const Input input = {
        NEXT_FRAME, controller->player, FROM_USER, {COMMAND_LET_GO, .action = button}};
    for (int i = 0; i < controller->sim->lane_count; i++) {
        if (is_target_lane(EVERY_LANE, &controller->sim->lanes[i])) {
            lane_submit(&controller->sim->lanes[i], &input);
        }
    }
}

void controller_run_line(Controller *controller, int target, RealTime clock) {
    Sim *const sim = controller->sim;
    Lane *const lane = &sim->lanes[lesson_lane_for(sim, target)];
    if (!debugger_take_press(&sim->debugger, lane)) {
        const bool follows_frame = debugger_is_at_line(&sim->debugger, lane);
        debugger_stop(&sim->debugger);
        controller_press(controller, lesson_only_lane(sim) == EVERY_LANE ? target : EVERY_LANE,
                         ACTION_FRAME, clock);
        sim->playback.stepped_lane = lane->index;
        debugger_await_frame(&sim->debugger, lane, follows_frame);
    }
}

bool controller_turn_lesson(Controller *controller, int direction) {
    debugger_stop(&controller->sim->debugger);
    return direction > 0 ? lecture_go_on(controller->sim) : lecture_go_back(controller->sim);
}

void controller_finish_lesson(Controller *controller) {
    lecture_rerun(controller->sim, controller->sim->lesson_plan.last_step, false);
}

void controller_try_lesson(Controller *controller) {
    Sim *const sim = controller->sim;
    lecture_rerun(sim, sim->lesson.step, !sim->lesson.is_trying);
}

void controller_go_to_start(Controller *controller, double grain) {
    construction_go_to_start(controller->sim, grain);
}

Editor *controller_editor(Controller *controller) {
    return controller->sim->construction.editor;
}

void controller_show_edits(Controller *controller) {
    construction_show_edits(controller->sim);
}
