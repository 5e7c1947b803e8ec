#include "ticklab/loop/machine.h"

static const PatternItem SIXTY_A_SECOND = {{16666666, 2, 3}, 1};

static Span take_item(Machine *machine) {
    const PatternItem *const item = &machine->frames.items[machine->item];
    if (++machine->repeats_done >= item->repeat) {
        machine->repeats_done = 0;
        machine->item = (machine->item + 1) % machine->frames.count;
    }
    return item->length;
}

static RealTime draw_noise(Machine *machine, Span jitter) {
    if (jitter.ns == 0) {
        return 0;
    }
    return (RealTime)(random_next(&machine->random) % (uint64_t)(2 * jitter.ns + 1)) - jitter.ns;
}

static Span next_nominal_end(const Machine *machine) {
    return span_add(machine->nominal_end, span_max(machine->next_length, machine->next_wait));
}

/* The noise is added to the exact sum and never enters it, so it does not build up. */
static void set_next_end(Machine *machine) {
    const RealTime end = span_ceil(next_nominal_end(machine)) + machine->next_noise;
    machine->next_end = int64_max(end, machine->last_end + 1);
}

static void choose_pattern(Machine *machine, const LoopDef *def) {
    Pattern frames = def->frames;
    if (frames.count == 0 && (!machine->has_real_clock || span_is_positive(def->jitter))) {
        frames = (Pattern){&SIXTY_A_SECOND, 1};
    }
    if (frames.items != machine->frames.items) {
        machine->frames = frames;
        machine->item = 0;
        machine->repeats_done = 0;
    }
}

static void plan(Machine *machine, const LoopDef *def, Span wait) {
    choose_pattern(machine, def);
    machine->next_length = machine_is_simulated(machine) ? take_item(machine) : (Span){0};
    machine->hitching = machine->hitch_asked;
    machine->hitch_asked = false;
    if (machine->hitching) {
        machine->next_length = span_max(machine->next_length, span_from_ns(HITCH_LENGTH));
    }
    machine->next_wait = wait;
    machine->next_noise = draw_noise(machine, def->jitter);
    set_next_end(machine);
}

void machine_start(Machine *machine, const LoopDef *def, bool has_real_clock, uint64_t seed,
                   RealTime now) {
    *machine = (Machine){
        .has_real_clock = has_real_clock,
        .started = now,
        .random = {seed},
        .nominal_end = span_from_ns(now),
        .last_end = now,
    };
    plan(machine, def, (Span){0});
}

Clocks machine_clocks(const Machine *machine, const LoopDef *def, RealTime now) {
    const RealTime monotonic = def->uptime.ns + now - machine->started;
    return (Clocks){monotonic, monotonic + machine->wall_offset};
}

void machine_end_frame(Machine *machine, RealTime end) {
    machine->nominal_end =
        machine_is_simulated(machine) ? next_nominal_end(machine) : span_from_ns(end);
    machine->last_length = end - machine->last_end;
    machine->last_end = end;
    if (end - machine->second_began >= SECOND) {
        machine->second_began = end;
        machine->frames_this_second = 0;
    }
    machine->frames_this_second++;
}

void machine_plan_next(Machine *machine, const LoopDef *def, int64_t steps) {
    plan(machine, def, span_times(def->step_cost, steps));
}

void machine_cut_wait(Machine *machine, RealTime now) {
    const Span waited = span_sub(span_from_ns(now), machine->nominal_end);
    if (span_compare(waited, machine->next_wait) < 0 &&
        span_compare(machine->next_length, machine->next_wait) < 0) {
        machine->next_wait = waited;
        machine->next_noise = 0;
        set_next_end(machine);
    }
}
