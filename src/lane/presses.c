/* What the keys that act on a lane mean. */
#include "input.h"
#include "ticklab/sim/sim.h"

#define WALL_CLOCK_JUMP (2 * SECOND)
#define PUSH_SPEED 5.0

static const int64_t ROUND_RATES[] = {2, 3, 5, 8, 10, 12, 15, 20, 30, 60, 120, 240};

static Ratio rate_beside(Ratio hz, int direction) {
    const size_t count = COUNT_OF(ROUND_RATES);
    for (size_t i = 0; i < count; i++) {
        const Ratio rate = {ROUND_RATES[direction > 0 ? i : count - 1 - i], 1};
        if (ratio_compare(rate, hz) == direction) {
            return rate;
        }
    }
    return hz;
}

static Ratio timescale_times(Ratio timescale, int64_t num, int64_t den) {
    const Ratio scaled = ratio_make((Int128)timescale.num * num, (Int128)timescale.den * den);
    if (ratio_compare(scaled, TIMESCALE_MAX) > 0) {
        return TIMESCALE_MAX;
    }
    return ratio_compare(scaled, TIMESCALE_MIN) < 0 ? TIMESCALE_MIN : scaled;
}

static Span toggled_step_cost(Lane *lane) {
    LaneInput *const input = lane->input;
    const LoopDef *const def = &lane->loop.def;
    lane->overloaded = !lane->overloaded;
    if (!lane->overloaded) {
        return input->usual_step_cost;
    }
    input->usual_step_cost = def->step_cost;
    const Span tick_in_real_time =
        span_scale(lane->loop.dt, (Ratio){def->timescale.den, def->timescale.num});
    return span_scale(tick_in_real_time, (Ratio){3, 2});
}

static int64_t toggled_cap(Lane *lane) {
    if (lane->loop.def.max_steps == MAX_STEPS_OFF) {
        return lane->input->usual_max_steps;
    }
    lane->input->usual_max_steps = lane->loop.def.max_steps;
    return MAX_STEPS_OFF;
}

static Vec2 toggled_gravity(Lane *lane, Vec2 gravity) {
    if (gravity.x == 0 && gravity.y == 0) {
        return lane->input->usual_gravity;
    }
    lane->input->usual_gravity = gravity;
    return (Vec2){0, 0};
}

static void change_setting(Lane *lane, Action action, EntrySource source) {
    const Settings before = lane_settings(lane);
    Settings after = before;
    LoopDef *const def = &after.loop;
    switch (action) {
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
    case ACTION_GRAVITY:
        after.world.gravity = toggled_gravity(lane, after.world.gravity);
        break;
    default:
        after.world.gravity = vec_perp(after.world.gravity);
        break;
    }
    input_set(lane, &(SettingChanges){settings_differing(&before, &after), after}, source);
}

static bool is_waiting(const LaneInput *input, const Command *push) {
    for (size_t i = 0; i < input->pushes.count; i++) {
        const Command *const other = &input->pushes.items[i].command;
        if (body_name_equal(other->body.name, push->body.name) &&
            other->vector.x == push->vector.x && other->vector.y == push->vector.y) {
            return true;
        }
    }
    return false;
}

static void queue_push(Lane *lane, Vec2 direction, EntrySource source) {
    const BodyRef body = sim_selected_ref(lane);
    if (body.name.stem == 0) {
        return;
    }
    const Command push = {
        .kind = COMMAND_PUSH,
        .body = body,
        .vector = vec_scale(direction, PUSH_SPEED),
    };
    /* A key that is held down during a pause would otherwise store up a shot. */
    const bool is_paused = lane->loop.paused || lane->sim->held;
    if (!is_paused || !is_waiting(lane->input, &push)) {
        ARRAY_PUSH(lane->input->pushes, (Order){push, source});
    }
}

static void set_paused(Loop *loop, bool paused) {
    loop->paused = paused;
    loop->ticks_asked = 0;
    loop->frame_asked = false;
}

static void single_step(Loop *loop, Action action) {
    loop->paused = true;
    loop->ticks_asked += action == ACTION_TICK;
    loop->frame_asked = loop->frame_asked || action == ACTION_FRAME;
}

void press_in_lane(Lane *lane, Action action, EntrySource source) {
    switch (action) {
    case ACTION_PAUSE:
        set_paused(&lane->loop, !lane->loop.paused);
        break;
    case ACTION_TICK:
    case ACTION_FRAME:
        single_step(&lane->loop, action);
        break;
    case ACTION_HITCH:
        lane->machine.hitch_asked = true;
        break;
    case ACTION_CLOCK_BACK:
        lane->machine.wall_offset -= WALL_CLOCK_JUMP;
        break;
    case ACTION_CLOCK_FORWARD:
        lane->machine.wall_offset += WALL_CLOCK_JUMP;
        break;
    case ACTION_LEFT:
        queue_push(lane, (Vec2){-1, 0}, source);
        break;
    case ACTION_RIGHT:
        queue_push(lane, (Vec2){1, 0}, source);
        break;
    case ACTION_UP:
        queue_push(lane, (Vec2){0, 1}, source);
        break;
    case ACTION_DOWN:
        queue_push(lane, (Vec2){0, -1}, source);
        break;
    default:
        change_setting(lane, action, source);
        break;
    }
}
