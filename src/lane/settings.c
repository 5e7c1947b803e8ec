/* Changes a lane's settings, for a `set`, a key or a rule, and keeps those that a rewind restores
 * in its RewoundSettings. */
#include "internal.h"

void lane_keep_settings(Lane *lane) {
    RewoundSettings *const kept = &lane->state.settings;
    kept->hz = lane->loop.def.hz;
    kept->step = lane->loop.def.step;
    kept->faults = lane->loop.def.faults;
    kept->timescale = lane->loop.def.timescale;
}

/* A rule's timescale is rounded to a fraction with this denominator. It has many divisors, so
 * values such as 0.0625 and 1/3 stay exact. */
#define TIMESCALE_DENOMINATOR 720720000
/* A smaller timescale counts as 0, or a game that eases towards 0 would never stop. */
#define LEAST_RUNNING_TIMESCALE 0.001

bool lane_set_timescale(Lane *lane, double value) {
    if (value < 0 || value > ratio_value(TIMESCALE_MAX)) {
        return false;
    }
    const int64_t parts = llround(value * TIMESCALE_DENOMINATOR);
    lane->state.settings.timescale = lane->loop.def.timescale =
        value >= LEAST_RUNNING_TIMESCALE ? ratio_make(parts, TIMESCALE_DENOMINATOR) : (Ratio){0, 1};
    lane->state.rules_timescale = value;
    return true;
}

/* A timescale that rules set is a part of the game, so a rewind or a restart restores it. */
static SettingSet set_by_rules(const Lane *lane) {
    return lane->scene->logic.sets_timescale ? SETTING_BIT(SETTING_TIMESCALE) : 0;
}

void lane_replay_settings(Lane *lane) {
    RewoundSettings *const kept = &lane->state.settings;
    Settings then = {.loop = {.hz = kept->hz,
                              .step = kept->step,
                              .faults = kept->faults,
                              .timescale = kept->timescale}};
    const InputRange inputs = journal_inputs_at(&lane->journal, lane->state.tick);
    for (size_t i = 0; i < inputs.count; i++) {
        const Command *const command = &inputs.items[i].command;
        if (command->kind == COMMAND_SET) {
            settings_apply(&then, &command->set);
        } else if (command->kind == COMMAND_SELECT) {
            kept->selected = command->body;
        }
    }
    Settings now = {.loop = lane->loop.def};
    settings_apply(&now, &(SettingChanges){REWOUND_SETTINGS | set_by_rules(lane), then});
    loop_configure(&lane->loop, &now.loop);
    lane_keep_settings(lane);
}

void lane_take_set(Lane *lane, const Input *input) {
    const SettingChanges *const changes = &input->command.set;
    Settings settings = {.loop = lane->loop.def};
    settings_apply(&settings, changes);
    loop_configure(&lane->loop, &settings.loop);
    lane_keep_settings(lane);
    if (changes->given != 0) {
        input_add_to_journal(lane, input);
    }
    if (input->source != FROM_SCENE) {
        settings_apply(&lane->chosen,
                       &(SettingChanges){changes->given & LANE_SETTINGS & ~set_by_rules(lane),
                                         changes->values});
    }
}

void lane_enter_lost_settings(Lane *lane) {
    Settings known = lane->started_with;
    apply_set_commands(&known,
                       (InputRange){lane->journal.inputs.items, lane->journal.inputs.count});
    const Settings present = {lane->loop.def, known.world};
    Command lost = {COMMAND_SET, .set = settings_changes(&known, &present)};
    lost.set.given &= ~set_by_rules(lane);
    if (lost.set.given != 0) {
        input_add_to_journal(lane, &(Input){.source = FROM_USER, .command = lost});
    }
    lane->was_rewound = false;
}

/* The keys that change a setting. */

/* `steps` is a rising list of round values. Returns the nearest one above (1) or below (-1) the
 * value, or the value itself if there is none. */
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

/* The gravity of the last `set` that waits for the next tick, or `otherwise` if none has one. */
static Vec2 pending_gravity(const Lane *lane, bool skips_zero, Vec2 otherwise) {
    const InputRange pending = lane_pending_inputs(lane);
    for (size_t i = pending.count; i-- > 0;) {
        const Command *const command = &pending.items[i].command;
        if (command->kind == COMMAND_SET && command->set.given & SETTING_BIT(SETTING_GRAVITY) &&
            !(skips_zero && vec_is_zero(command->set.values.world.gravity))) {
            return command->set.values.world.gravity;
        }
    }
    return otherwise;
}

void lane_take_setting_key(Lane *lane, const Input *key) {
    Settings before = {lane->loop.def, *world_def(lane->state.world)};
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
            input_add_to_journal(lane, key); /* See apply_gravity_key. */
            return;
        }
        before.world.gravity = pending_gravity(lane, false, before.world.gravity);
        after.world.gravity =
            gravity_after_key(key->command.action, before.world.gravity,
                              pending_gravity(lane, true, lane->state.last_gravity));
        break;
    default:
        return;
    }
    const Input set = with_command(
        key, (Command){COMMAND_SET, .set = {settings_differing(&before, &after), after}});
    lane_take_set(lane, &set);
}
