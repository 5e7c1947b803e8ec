/* What each command and key does to a lane, and how it waits for its tick. */
#include "internal.h"

void input_keep_controls(Lane *lane) {
    Controls *const controls = &lane->state.controls;
    controls->hz = lane->loop.def.hz;
    controls->step = lane->loop.def.step;
    controls->faults = lane->loop.def.faults;
    controls->timescale = lane->loop.def.timescale;
}

/* A rule's timescale is rounded to a fraction with this denominator. It has many divisors, so
 * values such as 0.0625 and 1/3 stay exact. */
#define TIMESCALE_DENOMINATOR 720720000
/* A smaller timescale counts as 0, or a game that eases towards 0 would never stop. */
#define LEAST_RUNNING_TIMESCALE 0.001

bool input_set_timescale(Lane *lane, double value) {
    if (value < 0 || value > ratio_value(TIMESCALE_MAX)) {
        return false;
    }
    const int64_t parts = llround(value * TIMESCALE_DENOMINATOR);
    lane->state.controls.timescale = lane->loop.def.timescale =
        value >= LEAST_RUNNING_TIMESCALE ? ratio_make(parts, TIMESCALE_DENOMINATOR) : (Ratio){0, 1};
    lane->state.rules_timescale = value;
    return true;
}

/* A timescale that rules set is a part of the game, so a rewind or a restart restores it. */
static SettingSet set_by_rules(const Lane *lane) {
    return lane->scene->logic.sets_timescale ? SETTING_BIT(SETTING_TIMESCALE) : 0;
}

void input_replay_controls(Lane *lane) {
    Controls *const controls = &lane->state.controls;
    Settings then = {.loop = {.hz = controls->hz,
                              .step = controls->step,
                              .faults = controls->faults,
                              .timescale = controls->timescale}};
    const InputRange inputs = journal_inputs_at(&lane->journal, lane->state.tick);
    for (size_t i = 0; i < inputs.count; i++) {
        const Command *const command = &inputs.items[i].command;
        if (command->kind == COMMAND_SET) {
            settings_apply(&then, &command->set);
        } else if (command->kind == COMMAND_SELECT) {
            controls->selected = command->body;
        }
    }
    Settings now = {.loop = lane->loop.def};
    settings_apply(&now, &(SettingChanges){REWOUND_SETTINGS | set_by_rules(lane), then});
    loop_configure(&lane->loop, &now.loop);
    input_keep_controls(lane);
}

/* Carries out a `set`. Its loop settings act at once, and its world settings with the next tick. */
static void input_set(Lane *lane, const Input *input) {
    const SettingChanges *const changes = &input->command.set;
    Settings settings = {.loop = lane->loop.def};
    settings_apply(&settings, changes);
    loop_configure(&lane->loop, &settings.loop);
    input_keep_controls(lane);
    if (changes->given != 0) {
        input_add_to_journal(lane, input);
    }
    if (input->source != FROM_SCENE) {
        settings_apply(&lane->chosen,
                       &(SettingChanges){changes->given & LANE_SETTINGS & ~set_by_rules(lane),
                                         changes->values});
    }
}

static void record_selection(Lane *lane, InputSource source) {
    if (lane->has_new_selection && lane_ticks_behind(lane) == 0) {
        lane->has_new_selection = false;
        lane->state.controls.selected = lane->new_selection;
        input_add_to_journal(
            lane,
            &(Input){.source = source, .command = {COMMAND_SELECT, .body = lane->new_selection}});
    }
}

/* With no name, it goes back to the first dynamic body. */
static void input_select(Lane *lane, BodyRef body, InputSource source) {
    lane->has_new_selection = true;
    lane->new_selection = body;
    if (source == FROM_SCENE) {
        record_selection(lane, source);
    }
}

/* Settings such as the timescale do not rewind, but a branch drops the inputs that changed them.
 * A recording needs those changes, so they are entered again. */
static void enter_lost_settings(Lane *lane) {
    Settings known = lane->started_with;
    for (size_t i = 0; i < lane->journal.inputs.count; i++) {
        const Command *const command = &lane->journal.inputs.items[i].command;
        if (command->kind == COMMAND_SET) {
            settings_apply(&known, &command->set);
        }
    }
    const Settings present = {lane->loop.def, known.world};
    Command lost = {COMMAND_SET, .set = settings_changes(&known, &present)};
    lost.set.given &= ~set_by_rules(lane);
    if (lost.set.given != 0) {
        input_add_to_journal(lane, &(Input){.source = FROM_USER, .command = lost});
    }
    lane->was_rewound = false;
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
        enter_lost_settings(lane);
    }
}

/* What each command and key means to a lane. */

#define WALL_CLOCK_JUMP (2 * SECOND)
#define PUSH_SPEED 5.0

/* The next of the steps above (1) or below (-1) a value, or the value itself if there is none. */
static double step_beside(const double *steps, size_t count, double value, int direction) {
    for (size_t i = 0; i < count; i++) {
        const double step = steps[direction > 0 ? i : count - 1 - i];
        if (ORDER_OF(step, value) == direction) {
            return step;
        }
    }
    return value;
}

static Ratio rate_beside(Ratio hz, int direction) {
    static const double steps[] = {2, 3, 5, 8, 10, 12, 15, 20, 30, 60, 120, 240};
    const double next = step_beside(steps, COUNT_OF(steps), ratio_value(hz), direction);
    return next == ratio_value(hz) ? hz : (Ratio){(int64_t)next, 1};
}

static Span latency_beside(Span latency, int direction) {
    static const double steps[] = {0, 25, 50, 75, 100, 150, 200, 300, 500, 1000};
    const double milliseconds = (double)latency.ns / MILLISECOND;
    const double next = step_beside(steps, COUNT_OF(steps), milliseconds, direction);
    return next == milliseconds ? latency : span_from_ns((RealTime)next * MILLISECOND);
}

static double loss_beside(double loss, int direction) {
    static const double steps[] = {0, 5, 10, 20, 35, 50, 75, 90, 100};
    return step_beside(steps, COUNT_OF(steps), loss, direction);
}

static Ratio timescale_times(Ratio timescale, int64_t num, int64_t den) {
    if (timescale.num == 0) {
        return num > den ? TIMESCALE_MIN : timescale;
    }
    const Ratio scaled = ratio_make((Int128)timescale.num * num, (Int128)timescale.den * den);
    if (ratio_compare(scaled, TIMESCALE_MAX) > 0) {
        return TIMESCALE_MAX;
    }
    return ratio_compare(scaled, TIMESCALE_MIN) < 0 ? TIMESCALE_MIN : scaled;
}

static Span toggled_step_cost(Lane *lane) {
    const LoopDef *const def = &lane->loop.def;
    lane->overloaded = !lane->overloaded;
    if (!lane->overloaded) {
        return lane->usual_step_cost;
    }
    lane->usual_step_cost = def->step_cost;
    return span_scale(loop_real_time_of(def, lane->loop.dt), (Ratio){3, 2});
}

static int64_t toggled_cap(Lane *lane) {
    if (lane->loop.def.max_steps == MAX_STEPS_OFF) {
        return lane->usual_max_steps;
    }
    lane->usual_max_steps = lane->loop.def.max_steps;
    return MAX_STEPS_OFF;
}

static Vec2 last_pending_gravity(const Lane *lane) {
    Vec2 last = lane->state.last_gravity;
    const InputRange pending = lane_pending_inputs(lane);
    for (size_t i = 0; i < pending.count; i++) {
        const Command *const command = &pending.items[i].command;
        if (command_settings(command) & SETTING_BIT(SETTING_GRAVITY) &&
            !vec_is_zero(command->set.values.world.gravity)) {
            last = command->set.values.world.gravity;
        }
    }
    return last;
}

/* The input that a key turns into. */
static Input with_command(const Input *key, Command command) {
    command.line = key->command.line;
    command.is_players = key->command.is_players;
    return (Input){key->tick, key->player, key->source, command};
}

static void change_setting(Lane *lane, const Input *key) {
    const Settings before = lane_settings(lane);
    Settings after = before;
    LoopDef *const def = &after.loop;
    switch (key->command.action) {
    case ACTION_FASTER:
        def->timescale = timescale_times(def->timescale, 2, 1);
        break;
    case ACTION_SLOWER:
        def->timescale = timescale_times(def->timescale, 1, 2);
        break;
    case ACTION_NORMAL:
        def->timescale = (Ratio){1, 1};
        break;
    case ACTION_OVERLOAD:
        def->step_cost = toggled_step_cost(lane);
        break;
    case ACTION_INTERP:
        def->interp = def->interp == INTERP_OFF ? INTERP_ON : INTERP_OFF;
        break;
    case ACTION_CAP:
        def->max_steps = toggled_cap(lane);
        break;
    case ACTION_HZ_DOWN:
        def->hz = rate_beside(def->hz, -1);
        break;
    case ACTION_HZ_UP:
        def->hz = rate_beside(def->hz, 1);
        break;
    case ACTION_LATENCY_DOWN:
    case ACTION_LATENCY_UP:
        def->net.latency =
            latency_beside(def->net.latency, key->command.action == ACTION_LATENCY_UP ? 1 : -1);
        break;
    case ACTION_LOSS_DOWN:
    case ACTION_LOSS_UP:
        def->net.loss = loss_beside(def->net.loss, key->command.action == ACTION_LOSS_UP ? 1 : -1);
        break;
    case ACTION_GRAVITY:
    case ACTION_GRAVITY_TURN:
        if (lane->players.is_by_player) {
            input_add_to_journal(lane, key);
            return;
        }
        after.world.gravity =
            gravity_after_key(key->command.action, after.world.gravity, last_pending_gravity(lane));
        break;
    default:
        return;
    }
    const Input set = with_command(
        key, (Command){COMMAND_SET, .set = {settings_differing(&before, &after), after}});
    input_set(lane, &set);
}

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
        input_select(lane, body, key->source);
    }
}

static void delete_selected(Lane *lane, const Input *key) {
    if (require_selection(lane, key)) {
        const Input removal =
            with_command(key, (Command){COMMAND_REMOVE, .body = lane_selected_ref(lane)});
        input_add_to_journal(lane, &removal);
        input_select(lane, NO_BODY_REF, key->source);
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
        change_setting(lane, key);
        break;
    }
}

static void dispatch_input(Lane *lane, const Input *input, bool clock_stopped) {
    switch (input->command.kind) {
    case COMMAND_SET:
        input_set(lane, input);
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
        input_select(lane, input->command.body, input->source);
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
