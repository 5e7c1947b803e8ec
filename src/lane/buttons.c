/* Keeps the state of the buttons, and enters what each tick sees of them in the journal. */
#include "internal.h"

static void add_edges(ButtonEdges *edges, int32_t bit, ButtonReport report) {
    edges->pressed |= (ButtonSet)(report.presses > 0) << bit;
    edges->released |= (ButtonSet)report.released << bit;
    edges->presses[bit] = (int32_t)int64_min(edges->presses[bit] + report.presses, MOST_PRESSES);
}

static ButtonSet edges_set(const ButtonEdges *edges) {
    return edges->pressed | edges->released;
}

static ButtonSet held_now(const ButtonBoard *board) {
    return (board->by_user.held | board->by_scene.held | board->recorded) & ~board->remote;
}

static int32_t bit_of(const Input *input) {
    return button_bit(input->player, input->command.action);
}

void buttons_take(Lane *lane, const Input *input) {
    ButtonBoard *const board = &lane->buttons;
    const Command *const command = &input->command;
    const int32_t bit = bit_of(input);
    if (has_button(board->remote, bit)) {
        return;
    }
    if (command->kind == COMMAND_BUTTON) {
        add_edges(&board->timed, bit, command->report);
        board->recorded = with_button(board->recorded, bit, command->report.held);
        return;
    }
    const bool is_users = input->source != FROM_SCENE;
    const bool was_down = has_button(held_now(board), bit);
    count_hold(is_users ? &board->by_user : &board->by_scene, bit,
               (command->kind == COMMAND_HOLD) - (command->kind == COMMAND_LET_GO));
    const bool is_down = has_button(held_now(board), bit);
    const bool is_tap = command->kind == COMMAND_PRESS && !was_down;
    const ButtonReport report = {is_tap || is_down > was_down, is_tap || is_down < was_down,
                                 is_down};
    add_edges(is_users                    ? &board->from_user
              : input->tick == NEXT_FRAME ? &board->from_scene
                                          : &board->timed,
              bit, report);
    add_edges(&board->for_frame, bit, report);
    board->for_guest |= (ButtonSet)(report.presses > 0) << bit;
}

void buttons_tell_loop(Lane *lane) {
    lane->loop.buttons = held_now(&lane->buttons) | lane->buttons.for_guest;
    lane->buttons.for_guest = 0;
}

void buttons_apply(Buttons *buttons, const Input *input) {
    add_edges(&buttons->edges, bit_of(input), input->command.report);
    buttons->held = with_button(buttons->held, bit_of(input), input->command.report.held);
}

Buttons buttons_of_frame(const Lane *lane) {
    return (Buttons){held_now(&lane->buttons), lane->buttons.for_frame};
}

ButtonSet buttons_held_after(ButtonSet held, InputRange inputs) {
    for (size_t i = 0; i < inputs.count; i++) {
        const Input *const input = &inputs.items[i];
        if (input->command.kind == COMMAND_BUTTON) {
            held = with_button(held, bit_of(input), input->command.report.held);
        }
    }
    return held;
}

/* What the next tick would sample as held, going by the journal as it is. */
static ButtonSet held_in_journal(const Lane *lane) {
    return buttons_held_after(lane->state.buttons_sampled, lane_pending_inputs(lane)) &
           ~lane->buttons.remote;
}

static Input button_input(int32_t bit, InputSource source, CommandKind kind, ButtonReport report) {
    const Action button = (Action)(ACTION_LEFT + bit % BUTTONS_A_PLAYER);
    return (Input){0, bit / BUTTONS_A_PLAYER, source, {kind, .action = button, .report = report}};
}

/* Undo takes back a press, and with it any release that follows. */
static void enter_edges(Lane *lane, const ButtonEdges *edges, InputSource source) {
    for (int32_t bit = 0; edges_set(edges) >> bit != 0; bit++) {
        const ButtonReport report = {edges->presses[bit], has_button(edges->released, bit),
                                     has_button(held_now(&lane->buttons), bit)};
        const bool continues = source == FROM_USER && report.presses == 0;
        const Input input =
            button_input(bit, continues ? FROM_USER_CONTINUED : source, COMMAND_BUTTON, report);
        if (has_button(edges_set(edges) & ~lane->buttons.remote, bit)) {
            input_add_sampled(lane, &input);
        }
    }
}

/* Enters the buttons whose state is not the one in the journal. Their edge is missing because a
 * loop that polls has lost it, or a branch has discarded it. A release that a branch has discarded
 * is reported again, or a rule that waits for it would be stuck. */
static void enter_changes(Lane *lane) {
    const ButtonSet held = held_now(&lane->buttons);
    const ButtonSet changed = held ^ held_in_journal(lane);
    for (int32_t bit = 0; changed >> bit != 0; bit++) {
        const bool is_down = has_button(held, bit);
        const Input input =
            button_input(bit, FROM_USER_CONTINUED, COMMAND_BUTTON,
                         (ButtonReport){0, !is_down && lane->buttons.owes_releases, is_down});
        if (has_button(changed, bit)) {
            input_add_sampled(lane, &input);
        }
    }
}

void buttons_forget_sampled(Lane *lane) {
    lane->buttons.from_scene = lane->buttons.from_user = (ButtonEdges){0};
}

/* In a rewound lane a press starts a branch. A release does not, or letting go of a key would
 * discard the ticks that the user wants to watch again. */
void buttons_begin_tick(Lane *lane) {
    ButtonBoard *const board = &lane->buttons;
    if (lane_ticks_behind(lane) > 0 &&
        (board->timed.pressed | board->from_scene.pressed | board->from_user.pressed)) {
        input_branch(lane, 0);
    }
    if (lane_ticks_behind(lane) == 0) {
        enter_edges(lane, &board->timed, FROM_SCENE);
        enter_edges(lane, &board->from_scene, FROM_SCENE);
        enter_edges(lane, &board->from_user, FROM_USER);
        enter_changes(lane);
        board->owes_releases = false;
    }
    board->timed = (ButtonEdges){0};
    if (!loop_polls_input(&lane->loop.def)) {
        buttons_forget_sampled(lane);
    }
}

void buttons_leave_tick(Lane *lane) {
    ButtonBoard *const board = &lane->buttons;
    if (lane_ticks_behind(lane) == 0) {
        enter_edges(lane, &board->timed, FROM_SCENE);
        enter_edges(lane, &board->from_scene, FROM_SCENE);
    }
    buttons_forget_sampled(lane);
    board->timed = board->for_frame = (ButtonEdges){0};
    board->owes_releases = true;
}

/* For a button that stays down, the order matters. Its holds are listed while a `button` line has
 * it down, so that they do not count as a new press. That line is then taken back, so that the end
 * of the holds releases the button. */
void lane_list_last_buttons(const Lane *lane, bool goes_on, Inputs *out) {
    ButtonBoard lasting = {.remote = lane->buttons.remote};
    if (goes_on) {
        count_scenes_holds(lane, &lasting);
    }
    const ButtonBoard *const board = &lane->buttons;
    const ButtonSet was_held = held_in_journal(lane);
    for (int32_t bit = 0; bit < BUTTON_COUNT; bit++) {
        if (has_button(board->remote, bit)) {
            continue;
        }
        const ButtonEdges *const waiting[] = {&board->timed, &board->from_scene, &board->from_user};
        ButtonEdges edges = {0};
        for (size_t i = 0; i < COUNT_OF(waiting); i++) {
            add_edges(&edges, bit,
                      (ButtonReport){waiting[i]->presses[bit],
                                     .released = has_button(waiting[i]->released, bit)});
        }
        const bool stays = has_button(held_now(&lasting), bit);
        const bool is_let_go = has_button(edges_set(&edges) | was_held, bit) && !stays;
        const ButtonReport report = {edges.presses[bit],
                                     has_button(edges.released, bit) || is_let_go, stays};
        if (stays || is_let_go) {
            ARRAY_PUSH(*out, button_input(bit, FROM_SCENE, COMMAND_BUTTON, report));
        }
        for (int32_t i = 0; i < lasting.by_scene.counts[bit]; i++) {
            ARRAY_PUSH(*out, button_input(bit, FROM_SCENE, COMMAND_HOLD, (ButtonReport){0}));
        }
        if (stays && !has_button(lasting.recorded, bit)) {
            ARRAY_PUSH(*out, button_input(bit, FROM_SCENE, COMMAND_BUTTON, (ButtonReport){0}));
        }
    }
}
