/* A player's keys and commands, on their way to the lanes. */
#include "ticklab/sim/controller.h"

#include <inttypes.h>
#include <stdio.h>

#include "internal.h"
#include "ticklab/sim/lesson.h"

enum { SECOND_PLAYER = 1 };

/* A key of either set of buttons. Holds of it may overlap, and may go to different lanes and
 * players. They are one press, which ends everywhere when the last of them does. */
typedef struct {
    int holds;                        /* that have not ended */
    int sent[MAX_LANES][MAX_PLAYERS]; /* how many of this press's holds each lane has been given */
} ButtonKey;

struct Controller {
    Sim *sim;
    int player;
    ButtonKey keys[2 * BUTTONS_A_PLAYER];
    unsigned lent; /* bit n is set while player n has another controller */
};

Controller *controller_create(Sim *sim, int player) {
    return memory_duplicate(&(Controller){sim, .player = player}, 1, sizeof(Controller));
}

const Sim *controller_sim(const Controller *controller) {
    return controller->sim;
}

int controller_player(const Controller *controller) {
    return controller->player;
}

Controller *controller_lend(Controller *owner, int player) {
    owner->lent |= 1U << player;
    return controller_create(owner->sim, player);
}

void controller_take_back(Controller *owner, Controller *lent) {
    owner->lent &= ~(1U << lent->player);
    free(lent);
}

static void note_interference(Sim *sim, Interference interference) {
    sim->lesson.was_interrupted |= interference == RUN_PAUSED_OR_REWOUND;
    sim->interference = interference > sim->interference ? interference : sim->interference;
    for (int i = 0; i < sim->lane_count && interference == RUN_CHANGED; i++) {
        measurements_outdate(&sim->monitors[i].measurements);
    }
}

/* The player for whom a key or a command acts. Keys that go to one peer play that peer. */
static int player_for(const Controller *controller, int target, Action action) {
    const Sim *const sim = controller->sim;
    if (action_is_second_button(action)) {
        return SECOND_PLAYER;
    }
    return target != EVERY_LANE && seat_has_peers(&sim->seats[target])
               ? (int)sim->lanes[target].loop.def.net.player - 1
               : controller->player;
}

static bool is_lent_button(const Controller *controller, int player, Action action) {
    return action_is_button(action) && controller->lent >> player & 1;
}

/* The second player's keys must reach that player's lane, whichever has the focus. */
static int target_for(const Controller *controller, int target, Action action) {
    return action_is_second_button(action) && sim_has_network(controller->sim) ? EVERY_LANE
                                                                               : target;
}

/* Says why a key or a command is not carried out. A run that is judged fails for that. */
PRINTF_LIKE(3)
static void refuse(Sim *sim, int target, const char *format, ...) {
    char reason[EVENT_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    sim_note_event(sim, target, EVENT_NOTICE, "%s", reason);
    sim_note_omission(sim, &sim->lanes[first_target_lane(target)], 0,
                      "a key at %s s was refused: %s",
                      number_rounded(real_seconds(sim->now), 3).text, reason);
}

/* Each peer would take such a change at another tick, which is a desync. */
static bool would_split_match(const Sim *sim, int target, const Command *command) {
    bool splits = false;
    for (const Lane *lane = sim->lanes; lane < sim->lanes + sim->lane_count; lane++) {
        const SettingSet of_step =
            REWOUND_SETTINGS |
            (loop_scales_dt(&lane->loop.def) ? SETTING_BIT(SETTING_TIMESCALE) : 0);
        splits |= is_target_lane(target, lane) && seat_has_peers(&sim->seats[lane->index]) &&
                  (command_settings(command) & of_step) != 0;
    }
    return splits;
}

/* Returns false, and submits nothing, if it would break a match, or if too many inputs are already
 * waiting for a tick. */
static bool submit(const Controller *controller, int target, int player, const Command *command,
                   InputSource source) {
    Sim *const sim = controller->sim;
    if (would_split_match(sim, target, command)) {
        refuse(sim, target, "a match cannot change its step");
        return false;
    }
    const Action action = command->kind == COMMAND_PRESS ? command->action : ACTION_NONE;
    const bool only_waits =
        action == ACTION_PAUSE || action == ACTION_TICK || action == ACTION_FRAME;
    const size_t most = sim->options.max_backlog;
    if (!only_waits && most > 0 && lane_backlog(&sim->lanes[first_target_lane(target)]) >= most) {
        refuse(sim, target, "past the limit of %zu commands for one tick", most);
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
            lane_submit(lane, &(Input){NEXT_FRAME, player, source, *command});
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
    if (submit(controller, target, player_for(controller, target, ACTION_NONE), &command,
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
static void note_time_of_press(Sim *sim, int target, int player, Action action, RealTime now) {
    if (action_info(action)->flags & ACTION_CUTS_WAIT) {
        cut_short(sim, action_is_jump(action) ? EVERY_LANE : target, now);
    }
    for (int i = 0; i < sim->lane_count && action_is_button(action); i++) {
        if (is_target_lane(target, &sim->lanes[i]) && lane_has_player(&sim->lanes[i], player)) {
            lane_time_press(&sim->lanes[i], now);
        }
    }
}

static NetMode other_netcode(NetMode mode) {
    return mode == NET_OFF ? NET_OFF : mode == NET_LOCKSTEP ? NET_ROLLBACK : NET_LOCKSTEP;
}

/* All peers must change together, so the match starts again. */
static void swap_netcode(Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        LoopDef loop = sim->lanes[i].chosen.loop;
        loop.net.mode = other_netcode(loop.net.mode);
        const Cue *const cue = scene_cue_moved_by_rollback(sim->scene, &loop, i);
        if (cue) {
            refuse(sim, EVERY_LANE, "rollback needs line %" PRIu32 " timed in ticks",
                   cue->command.line);
            return;
        }
    }
    end_running_frames(sim);
    for (int i = 0; i < sim->lane_count; i++) {
        NetMode *const mode = &sim->lanes[i].chosen.loop.net.mode;
        *mode = other_netcode(*mode);
    }
    note_interference(sim, RUN_CHANGED);
    jump_to_start(sim);
}

void controller_press(Controller *controller, int focus, Action key, RealTime clock) {
    Sim *const sim = controller->sim;
    const int player = player_for(controller, focus, key);
    const int target = target_for(controller, focus, key);
    const Action action = first_button_of(key);
    Lane *const leader = &sim->lanes[first_target_lane(target)];
    if (is_lent_button(controller, player, action)) {
        return;
    }
    /* A frame that the debugger has held now runs to its end, which is all that `frame` asks. */
    const bool resumes_frame = debugger_stop(&sim->debugger);
    if ((resumes_frame && action == ACTION_FRAME) || construction_press(sim, action) ||
        playback_press(sim, target, action)) {
        return;
    }
    if (!sim->playback.held && !resumes_frame) {
        note_time_of_press(sim, target, player, action, clock - sim->playback.slipped);
    }
    if (action_is_jump(action)) {
        note_interference(sim, RUN_PAUSED_OR_REWOUND);
        jump_lanes(sim, target, action);
    } else if (action == ACTION_NETCODE) {
        swap_netcode(sim);
    } else if (action_info(action)->flags & ACTION_SHOWS_SELECTION) {
        select_neighbour(controller, leader, action);
    } else if (action_info(action)->flags & ACTION_FOR_LANES) {
        submit(controller, target, player, &(Command){COMMAND_PRESS, .action = action}, FROM_USER);
    }
    if (action == ACTION_UNDO) {
        construction_follow_undo(sim, leader);
    } else if (action == ACTION_DELETE && lane_selected_body(leader)) {
        construction_note(sim, leader,
                          &(Command){COMMAND_REMOVE, .body = lane_selected_ref(leader)}, false);
    }
}

bool controller_has_button(const Controller *controller, int target, Action key) {
    return sim_buttons_in_use(controller->sim) &
           button_of(player_for(controller, target, key), first_button_of(key));
}

void controller_hold(Controller *controller, int focus, Action key, RealTime clock) {
    Sim *const sim = controller->sim;
    ButtonKey *const held = &controller->keys[key - ACTION_LEFT];
    const int player = player_for(controller, focus, key);
    const int target = target_for(controller, focus, key);
    const Command hold = {COMMAND_HOLD, .action = first_button_of(key)};
    held->holds++;
    if (is_lent_button(controller, player, hold.action)) {
        return;
    }
    if (!sim->playback.held) {
        note_time_of_press(sim, target, player, hold.action, clock - sim->playback.slipped);
    }
    if (submit(controller, target, player, &hold, FROM_USER)) {
        for (int i = 0; i < sim->lane_count; i++) {
            held->sent[i][player] += is_target_lane(target, &sim->lanes[i]);
        }
    }
}

/* It bypasses the limits of `submit`, or a button could stay down. */
void controller_let_go(Controller *controller, Action key) {
    Sim *const sim = controller->sim;
    ButtonKey *const held = &controller->keys[key - ACTION_LEFT];
    const Command release = {COMMAND_LET_GO, .action = first_button_of(key)};
    if (--held->holds > 0) {
        return;
    }
    for (int i = 0; i < sim->lane_count; i++) {
        for (int player = 0; player < MAX_PLAYERS; player++) {
            for (int hold = 0; hold < held->sent[i][player]; hold++) {
                lane_submit(&sim->lanes[i], &(Input){NEXT_FRAME, player, FROM_USER, release});
            }
        }
    }
    *held = (ButtonKey){0};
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
