/* Plans the end of each frame from the pattern, step cost, frame limiter, vsync and jitter. */
#include "ticklab/loop/machine.h"

static Span next_pattern_length(Machine *machine) {
    const PatternItem *const item = &machine->frames.items[machine->item];
    if (++machine->repeats_done >= item->repeat) {
        machine->repeats_done = 0;
        machine->item = (machine->item + 1) % machine->frames.count;
    }
    return item->length;
}

void machine_seek_pattern(Machine *machine, int64_t frames) {
    const PatternItem *const items = machine->frames.items;
    Int128 length = 0;
    for (size_t i = 0; i < machine->frames.count; i++) {
        length += items[i].repeat;
    }
    machine->item = 0;
    machine->repeats_done = length > 0 ? (int64_t)(frames % length) : 0;
    while (length > 0 && machine->repeats_done >= items[machine->item].repeat) {
        machine->repeats_done -= items[machine->item++].repeat;
    }
}

static RealTime random_jitter(Machine *machine, Span jitter) {
    if (jitter.ns == 0) {
        return 0;
    }
    return (RealTime)(random_next(&machine->random) % (uint64_t)(2 * jitter.ns + 1)) - jitter.ns;
}

Span machine_refresh_after(const Machine *machine, const LoopDef *def, Span time) {
    const Span period = display_period(def);
    const Span start = span_from_ns(machine->started);
    const Span before =
        span_add(start, span_times(period, span_count(span_sub(time, start), period)));
    return span_compare(before, time) < 0 ? span_add(before, period) : before;
}

/* Each deadline is one period after the last, so that rounding does not add up. A missed deadline
 * moves to the end of the work, or else short frames would race to make up for a long one. */
static Span limiter_deadline(const Machine *machine, const LoopDef *def, Span ready) {
    if (def->limit.num == 0) {
        return ready;
    }
    Span period = span_period(def->limit);
    if (has_fault(def->faults, FAULT_WHOLE_MS_SLEEP)) {
        period = span_from_ns(period.ns - period.ns % MILLISECOND);
    }
    return span_max(ready, span_add(machine->deadline, period));
}

static Span flip_time(const Machine *machine, const LoopDef *def, Span slept) {
    if (def->vsync == VSYNC_VRR) {
        return span_max(slept, span_add(machine->nominal_end, display_period(def)));
    }
    return def->vsync == VSYNC_ON ? machine_refresh_after(machine, def, slept) : slept;
}

/* Without a display, the picture counts as shown as soon as the ticks' step cost has passed. */
static Timing timing_of(const Machine *machine, const LoopDef *def, Span ready, Span flipped) {
    if (!has_display(def)) {
        const RealTime worked = machine->last_end + span_ceil(machine->next_wait);
        return (Timing){span_ceil(machine->nominal_end), span_ceil(ready), worked, worked};
    }
    const Span shown =
        def->vsync == VSYNC_VRR ? flipped : machine_refresh_after(machine, def, flipped);
    return (Timing){span_ceil(machine->nominal_end), span_ceil(ready), span_ceil(flipped),
                    span_ceil(shown)};
}

/* Jitter is added to `next_end` but never to the exact sum, so it does not accumulate. */
static void set_next_end(Machine *machine, const LoopDef *def) {
    const Span ready =
        span_add(machine->nominal_end, span_max(machine->next_length, machine->next_wait));
    machine->next_deadline = limiter_deadline(machine, def, ready);
    const Span flipped = flip_time(machine, def, machine->next_deadline);
    const RealTime earliest = machine->last_end + int64_max(1, span_ceil(machine->next_sleep));
    machine->timing = timing_of(machine, def, ready, flipped);
    machine->next_nominal_end =
        span_is_positive(machine->next_sleep) ? span_max(flipped, span_from_ns(earliest)) : flipped;
    machine->next_end =
        int64_max(span_ceil(machine->next_nominal_end) + machine->next_noise, earliest);
}

static void choose_pattern(Machine *machine, const LoopDef *def) {
    machine->is_simulated = def->frames.count > 0 || !machine->has_real_clock ||
                            span_is_positive(def->jitter) || has_display(def);
    if (def->frames.items != machine->frames.items) {
        machine->frames = def->frames;
        machine->item = 0;
        machine->repeats_done = 0;
    }
}

/* How long a loop with `waits_for_tick` sleeps until its next step is due. */
static Span sleep_until_tick(const LoopDef *def, Span owed) {
    if (!def->waits_for_tick || def->step != STEP_FIXED) {
        return (Span){0};
    }
    const Span missing = span_max(span_sub(span_period(def->hz), owed), (Span){0});
    return loop_real_time_of(def, missing);
}

void machine_plan_next(Machine *machine, const LoopDef *def, int64_t steps, Span owed) {
    choose_pattern(machine, def);
    machine->next_length = machine->frames.count > 0 ? next_pattern_length(machine)
                           : machine->is_simulated   ? display_period(def)
                                                     : (Span){0};
    machine->hitching = machine->hitch_asked;
    machine->hitch_asked = false;
    if (machine->hitching) {
        machine->next_length = span_max(machine->next_length, span_from_ns(HITCH_LENGTH));
    }
    machine->next_wait = span_times(def->step_cost, steps);
    machine->next_sleep = sleep_until_tick(def, owed);
    machine->next_noise = random_jitter(machine, def->jitter);
    set_next_end(machine, def);
}

void machine_start(Machine *machine, const LoopDef *def, bool has_real_clock, uint64_t seed,
                   RealTime now) {
    *machine = (Machine){
        .has_real_clock = has_real_clock,
        .started = now,
        .random = {seed},
        .nominal_end = span_from_ns(now),
        .deadline = span_from_ns(now),
        .last_end = now,
    };
    machine_plan_next(machine, def, 0, (Span){0});
}

Clocks machine_clocks(const Machine *machine, const LoopDef *def, RealTime now) {
    const RealTime monotonic = def->uptime.ns + now - machine->started;
    const Span early = span_sub(span_from_ns(now), machine->nominal_end);
    return (Clocks){monotonic, monotonic + machine->wall_offset,
                    early.ns == 0 && !span_is_positive(def->jitter) ? early : (Span){0}};
}

void machine_end_frame(Machine *machine, RealTime end) {
    machine->nominal_end = machine->is_simulated ? machine->next_nominal_end : span_from_ns(end);
    machine->deadline = machine->next_deadline;
    machine->last_work = span_max(machine->next_length, machine->next_wait);
    machine->last_length = end - machine->last_end;
    machine->last_end = end;
    if (end - machine->second_began >= SECOND) {
        machine->second_began = end;
        machine->frames_this_second = 0;
    }
    machine->frames_this_second++;
}

void machine_skip_to(Machine *machine, RealTime now) {
    machine->last_end = now;
    machine->nominal_end = machine->deadline = span_from_ns(now);
}

void machine_lengthen_next(Machine *machine, const LoopDef *def, Span length) {
    if (!machine->is_simulated) {
        machine->next_length = span_max(machine->next_length, length);
        set_next_end(machine, def);
    }
}

void machine_cut_wait(Machine *machine, const LoopDef *def, RealTime now) {
    const Span waited = span_sub(span_from_ns(now), machine->nominal_end);
    if (span_compare(waited, machine->next_wait) < 0 &&
        span_compare(machine->next_length, machine->next_wait) < 0) {
        machine->next_wait = waited;
        machine->next_noise = 0;
        set_next_end(machine, def);
    }
}
