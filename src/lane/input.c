/* Takes in each command and key: carries it out, or keeps it until its tick starts. */
#include "internal.h"

static void record_selection(Lane *lane, InputSource source) {
    if (lane->has_new_selection && lane_ticks_behind(lane) == 0) {
        lane->has_new_selection = false;
        lane->state.settings.selected = lane->new_selection;
        input_add_to_journal(
            lane,
            &(Input){.source = source, .command = {COMMAND_SELECT, .body = lane->new_selection}});
    }
}

/* With no name, it goes back to the first dynamic body. */
static void select_body(Lane *lane, BodyRef body, InputSource source) {
    lane->has_new_selection = true;
    lane->new_selection = body;
    if (source == FROM_SCENE) {
        record_selection(lane, source);
    }
}

/* Keeps only the pushes that a frame has sampled, or only those that a scene timed for a tick. */
static void keep_pushes(Lane *lane, bool sampled) {
    ARRAY_KEEP_IF(lane->pushes, i, (lane->pushes.items[i].tick == NEXT_FRAME) == sampled);
}

void input_end_frame(Lane *lane) {
    if (loop_polls_input(&lane->loop.def)) {
        keep_pushes(lane, false);
        buttons_forget_sampled(lane);
    }
}

void input_begin_tick(Lane *lane) {
    for (size_t i = 0; i < lane->pushes.count; i++) {
        input_add_sampled(lane, &lane->pushes.items[i]);
    }
    /* A press acts once, unless input is polled: then every tick of its frame sees it. */
    if (loop_polls_input(&lane->loop.def)) {
        keep_pushes(lane, true);
    } else {
        lane->pushes.count = 0;
    }
    buttons_begin_tick(lane);
    record_selection(lane, FROM_USER);
    if (lane->was_rewound && lane->options.recordable && lane_ticks_behind(lane) == 0) {
        lane_enter_lost_settings(lane);
    }
}

/* What each command and key means to a lane. */

#define WALL_CLOCK_JUMP (2 * SECOND)
#define PUSH_SPEED 5.0

static bool is_waiting(const Lane *lane, const Input *push) {
    for (size_t i = 0; i < lane->pushes.count; i++) {
        const Input *const other = &lane->pushes.items[i];
        if (other->player == push->player &&
            body_name_equal(other->command.body.name, push->command.body.name) &&
            vec_equal(other->command.vector, push->command.vector)) {
            return true;
        }
    }
    return false;
}

static void note_missed(Lane *lane, const Input *key) {
    ARRAY_PUSH(lane->missed, (Input){lane->state.tick, key->player, key->source, key->command});
}

/* Whether a body is selected. If none is, the key is noted as one that could not act. */
static bool require_selection(Lane *lane, const Input *key) {
    const bool has = lane_selected_body(lane) != NULL;
    if (!has) {
        note_missed(lane, key);
    }
    return has;
}

/* While time stands still, a key that repeats would otherwise add up to a huge push. */
static void push_selected(Lane *lane, const Input *key, bool clock_stopped) {
    static const Vec2 directions[] = {{-1, 0}, {1, 0}, {0, 1}, {0, -1}};
    const Vec2 change = vec_scale(directions[key->command.action - ACTION_LEFT], PUSH_SPEED);
    Input push =
        with_command(key, (Command){COMMAND_PUSH, lane_selected_ref(lane), .vector = change});
    push.command.is_players = lane->players.is_by_player;
    if (require_selection(lane, key) &&
        !((clock_stopped || lane->loop.paused || loop_is_frozen(&lane->loop)) &&
          is_waiting(lane, &push))) {
        ARRAY_PUSH(lane->pushes, push);
    }
}

/* A scene's press counts as made just after the frame that took its cue, or during that frame. */
static void time_scenes_press(Lane *lane) {
    lane_time_press(lane, lane->machine.last_end);
    if (lane->stage == STAGE_TICKING) {
        lag_begin_frame(lane);
    }
}

/* A press, a hold or a release. If no rule asks about the button, an arrow pushes a body once. */
static void take_button(Lane *lane, const Input *key, bool clock_stopped) {
    const bool goes_down = key->command.kind != COMMAND_LET_GO;
    if (!lane_has_player(lane, key->player)) {
        return;
    }
    if (goes_down && key->source == FROM_SCENE) {
        time_scenes_press(lane);
    }
    const ButtonSet button = button_of(key->player, key->command.action);
    if (lane_buttons_in_use(lane) & button) {
        buttons_take(lane, key);
    }
    if (!goes_down || (lane->scene->logic.buttons & button)) {
        return;
    }
    if (action_is_arrow(key->command.action)) {
        push_selected(lane, key, clock_stopped);
    } else {
        note_missed(lane, key);
    }
}

static void select_neighbour(Lane *lane, const Input *key) {
    const BodyRef body = lane_neighbour(lane, key->command.action == ACTION_SELECT_NEXT ? 1 : -1);
    if (body.name.stem != 0) {
        select_body(lane, body, key->source);
    }
}

static void delete_selected(Lane *lane, const Input *key) {
    if (require_selection(lane, key)) {
        const Input removal =
            with_command(key, (Command){COMMAND_REMOVE, .body = lane_selected_ref(lane)});
        input_add_to_journal(lane, &removal);
        select_body(lane, NO_BODY_REF, key->source);
    }
}

static void apply_action(Lane *lane, const Input *key, bool clock_stopped) {
    const Action action = key->command.action;
    Loop *const loop = &lane->loop;
    switch (action) {
    case ACTION_PAUSE:
        loop->paused = !loop->paused;
        loop->ticks_asked = 0;
        loop->frame_asked = false;
        break;
    case ACTION_TICK:
    case ACTION_FRAME:
        loop->paused = true;
        loop->ticks_asked += action == ACTION_TICK;
        loop->frame_asked = loop->frame_asked || action == ACTION_FRAME;
        break;
    case ACTION_HITCH:
        lane->machine.hitch_asked = true;
        break;
    case ACTION_CLOCK_BACK:
    case ACTION_CLOCK_FORWARD:
        lane->machine.wall_offset +=
            action == ACTION_CLOCK_BACK ? -WALL_CLOCK_JUMP : WALL_CLOCK_JUMP;
        break;
    case ACTION_LEFT:
    case ACTION_RIGHT:
    case ACTION_UP:
    case ACTION_DOWN:
    case ACTION_FIRE:
        take_button(lane, key, clock_stopped);
        break;
    case ACTION_SELECT_NEXT:
    case ACTION_SELECT_PREVIOUS:
        select_neighbour(lane, key);
        break;
    case ACTION_DELETE:
        delete_selected(lane, key);
        break;
    default:
        lane_take_setting_key(lane, key);
        break;
    }
}

static void dispatch_input(Lane *lane, const Input *input, bool clock_stopped) {
    switch (input->command.kind) {
    case COMMAND_SET:
        lane_take_set(lane, input);
        break;
    case COMMAND_PRESS:
        apply_action(lane, input, clock_stopped);
        break;
    case COMMAND_HOLD:
    case COMMAND_LET_GO:
        take_button(lane, input, clock_stopped);
        break;
    case COMMAND_BUTTON:
        buttons_take(lane, input);
        break;
    case COMMAND_SELECT:
        select_body(lane, input->command.body, input->source);
        break;
    case COMMAND_CAMERA:
        lane->camera = input->command.camera;
        input_add_to_journal(lane, input);
        break;
    default:
        input_add_to_journal(lane, input);
        break;
    }
}

void lane_submit(Lane *lane, const Input *input) {
    if (input->tick == NEXT_FRAME) {
        ARRAY_PUSH(lane->inbox, *input);
    } else {
        dispatch_input(lane, input, false);
    }
}

/* A cue with a real time has no tick, so a loop that polls its input can lose or repeat it. */
void input_take_cue(Lane *lane, const Cue *cue) {
    const int64_t tick = cue->when.kind == WHEN_REAL ? NEXT_FRAME : lane->state.tick;
    const CommandKind kind = cue->command.kind;
    if (kind == COMMAND_HOLD || kind == COMMAND_LET_GO || kind == COMMAND_BUTTON) {
        ARRAY_PUSH(lane->button_cues, (size_t)(cue - lane->scene->cues.items));
    }
    Input input = {tick, cue->player, FROM_SCENE, cue->command};
    input.command.is_players = lane->players.is_by_player && cue_is_players_input(cue);
    if (cue->names_lane && input.command.is_players && kind != COMMAND_LET_GO &&
        !lane_has_player(lane, cue->player)) {
        ARRAY_PUSH(lane->missed, (Input){NEXT_FRAME, cue->player, FROM_SCENE, cue->command});
    }
    dispatch_input(lane, &input, false);
}

void lane_sample_input(Lane *lane, bool clock_stopped) {
    for (size_t i = 0; i < lane->inbox.count; i++) {
        dispatch_input(lane, &lane->inbox.items[i], clock_stopped);
    }
    lane->inbox.count = 0;
}
