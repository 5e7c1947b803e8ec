#include "trial.h"

#include <math.h>
#include <time.h>

#include "ticklab/loop/machine.h"

/* A trial ends early at either, so that no rate and no runaway loop makes the marking slow. */
enum { MOST_FRAMES = 30000, MOST_STEPS = 300000, JITTER_SEED = 1 };

static LoopDef machine_of(const Setup *setup) {
    LoopDef def = loop_def_default();
    def.frames.items = setup->frames;
    while (def.frames.count < MOST_SETUP_ITEMS && setup->frames[def.frames.count].repeat > 0) {
        def.frames.count++;
    }
    def.jitter = span_from_ns(setup->jitter);
    def.step_cost = span_from_ns(setup->step_cost);
    def.uptime = span_from_ns(setup->uptime);
    def.timescale = setup_timescale(setup);
    return def;
}

void setup_write(Text *out, const Setup *setup) {
    const Settings usual = settings_default();
    const Settings settings = {machine_of(setup), usual.world};
    const SettingSet given = settings_differing(&usual, &settings);
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (given & SETTING_BIT(id)) {
            text_format(out, " --%s ", setting_info(id)->name);
            setting_write(out, &settings, id);
        }
    }
    for (int i = 0; i < MOST_SETUP_ITEMS && setup->presses[i].time > 0; i++) {
        text_format(out, "%s%gs=%s", i == 0 ? " --keys " : ",",
                    real_seconds(setup->presses[i].time),
                    action_info(setup->presses[i].action)->name);
    }
}

static double scale_at(const Setup *setup, RealTime time) {
    double scale = ratio_value(setup_timescale(setup));
    bool is_paused = false;
    for (int i = 0; i < MOST_SETUP_ITEMS; i++) {
        const TimedPress press = setup->presses[i];
        if (press.time > 0 && press.time <= time) {
            is_paused = is_paused != (press.action == ACTION_PAUSE);
            scale *= press.action == ACTION_FASTER ? 2 : press.action == ACTION_SLOWER ? 0.5 : 1;
        }
    }
    return is_paused ? 0 : scale;
}

static bool await_answer(const Candidate *candidate) {
    StepperState state = STEPPER_BUSY;
    while (state == STEPPER_BUSY && candidate->interruption() == 0) {
        state = guest_wait(candidate->guest);
    }
    return state == STEPPER_READY;
}

static Sample take_answer(MarkTrial *trial, Guest *guest, const Machine *machine) {
    Sample sample = {real_seconds(machine->last_end), real_seconds(machine->last_length),
                     .alpha = guest_alpha(guest)};
    for (double dt = 0; guest_take_step(guest, &dt); sample.steps++) {
        sample.stepped += dt;
        trial->least_dt = trial->most_dt > 0 ? fmin(trial->least_dt, dt) : dt;
        trial->most_dt = fmax(trial->most_dt, dt);
    }
    return sample;
}

void trial_restart(const Setup *setup, Candidate *candidate) {
    candidate->clock = setup->uptime;
    guest_start(candidate->guest, candidate->clock, 1);
}

MarkTrial trial_run(Setup setup, Candidate *candidate) {
    MarkTrial trial = {.setup = setup};
    const LoopDef def = machine_of(&setup);
    Machine machine;
    machine_start(&machine, &def, false, JITTER_SEED, 0);
    for (int64_t steps = 0; real_seconds(machine.last_end) < setup.seconds &&
                            trial.samples.count < MOST_FRAMES && steps < MOST_STEPS;) {
        machine_end_frame(&machine, machine.next_end);
        candidate->clock += machine.last_length;
        if (setup.real_wait > 0) {
            nanosleep(&(struct timespec){.tv_nsec = (long)setup.real_wait}, NULL);
        }
        guest_ask(candidate->guest, candidate->clock, scale_at(&setup, machine.last_end));
        if (!await_answer(candidate)) {
            break;
        }
        const Sample sample = take_answer(&trial, candidate->guest, &machine);
        ARRAY_PUSH(trial.samples, sample);
        machine_plan_next(&machine, &def, sample.steps, (Span){0});
        steps += sample.steps;
    }
    return trial;
}

FrameRange trial_window(const MarkTrial *trial, double from, double until) {
    FrameRange window = {0};
    for (size_t i = 0; i < trial->samples.count; i++) {
        const Sample *const sample = &trial->samples.items[i];
        if (sample->end <= from || sample->end > until) {
            continue;
        }
        window.least_steps =
            window.first ? int64_min(window.least_steps, sample->steps) : sample->steps;
        window.first = window.first ? window.first : sample;
        window.past = sample + 1;
        window.real += sample->length;
        window.stepped += sample->stepped;
        window.steps += sample->steps;
        window.most_stepped = fmax(window.most_stepped, sample->stepped);
        window.most_steps = int64_max(window.most_steps, sample->steps);
    }
    return window;
}

FrameRange trial_whole(const MarkTrial *trial) {
    return trial_window(trial, 0, HUGE_VAL);
}

FrameRange trial_settled(const MarkTrial *trial, double from, double until) {
    const FrameRange whole = trial_window(trial, from, until);
    return trial_window(trial, from + whole.real / 4, until);
}
