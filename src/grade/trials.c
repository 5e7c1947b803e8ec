/* Trials: running a program on a simulated machine, reading totals from the result, and choosing
 * which machines to try. */
#include <math.h>
#include <time.h>

#include "exam.h"
#include "ticklab/loop/machine.h"

/* The timescale at the start, before any key changes it. */
static Ratio setup_timescale(const Setup *setup) {
    return setup->timescale.num > 0 ? setup->timescale : (Ratio){1, 1};
}

/* Running one trial. */

/* A trial ends early at either limit, so that a very high rate or a runaway loop cannot make the
 * marking slow. */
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

static Sample take_answer(Trial *trial, Guest *guest, const Machine *machine) {
    Sample sample = {real_seconds(machine->last_end), real_seconds(machine->last_length),
                     .alpha = guest_alpha(guest)};
    for (double dt = 0; guest_take_step(guest, &dt); sample.steps++) {
        sample.stepped += dt;
        trial->least_dt = trial->most_dt > 0 ? fmin(trial->least_dt, dt) : dt;
        trial->most_dt = fmax(trial->most_dt, dt);
    }
    return sample;
}

void trial_restart(Exam *exam, const Setup *setup) {
    exam->clock = setup->uptime;
    guest_start(exam->guest, exam->clock, 1);
}

Trial trial_run(Exam *exam, Setup setup) {
    Trial trial = {.setup = setup};
    const LoopDef def = machine_of(&setup);
    Machine machine;
    machine_start(&machine, &def, false, JITTER_SEED, 0);
    /* The time that the program takes to start does not count towards the limit. */
    const bool has_started = guest_await(exam->guest, exam->interruption);
    const RealTime began = clock_now();
    for (int64_t steps = 0; has_started && !trial.was_slow &&
                            real_seconds(machine.last_end) < setup.seconds &&
                            trial.samples.count < MOST_FRAMES && steps < MOST_STEPS;) {
        machine_end_frame(&machine, machine.next_end);
        exam->clock += machine.last_length;
        if (setup.real_wait > 0) {
            nanosleep(&(struct timespec){.tv_nsec = (long)setup.real_wait}, NULL);
        }
        guest_ask(exam->guest, (GuestFrame){exam->clock, scale_at(&setup, machine.last_end), 0});
        if (!guest_await(exam->guest, exam->interruption)) {
            break;
        }
        const Sample sample = take_answer(&trial, exam->guest, &machine);
        ARRAY_PUSH(trial.samples, sample);
        machine_plan_next(&machine, &def, sample.steps, (Span){0});
        steps += sample.steps;
        trial.was_slow = setup.real_limit > 0 && clock_now() - began > setup.real_limit;
    }
    return trial;
}

FrameRange trial_window(const Trial *trial, double from, double until) {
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

FrameRange trial_whole(const Trial *trial) {
    return trial_window(trial, 0, HUGE_VAL);
}

FrameRange trial_settled(const Trial *trial, double from, double until) {
    const FrameRange whole = trial_window(trial, from, until);
    return trial_window(trial, from + whole.real / 4, until);
}

/* What several judges read from the trials. */

/* A little over the length of a frame at 60 fps, and at 30. */
#define FRAME_AT_60 0.017
#define FRAME_AT_30 0.034
/* A loop that smooths its clock runs late by a few frames, which is no loss of time. */
enum { SMOOTHING_FRAMES = 6 };

bool steps_agree(double a, double b) {
    return fabs(a - b) <= 2 * GUEST_DT_TOLERANCE + 1e-3 * a;
}

bool keeps_time(const Exam *exam, FrameRange window) {
    return fabs(window.stepped - window.real) <=
           exam->dt + CLOCK_GRAIN + SPEED_TOLERANCE * window.real;
}

bool keeps_time_throughout(const Exam *exam, const Trial *trial) {
    const double scale = ratio_value(setup_timescale(&trial->setup));
    const FrameRange whole = trial_whole(trial);
    const FrameRange late = trial_settled(trial, 0, HUGE_VAL);
    if (!late.first) {
        return false;
    }
    /* Where the timescale is on dt, a step is as much longer. */
    const double slack =
        fmax(1, scale) * (exam->dt + CLOCK_GRAIN) + SPEED_TOLERANCE * scale * late.real;
    const double lateness = SMOOTHING_FRAMES * scale * late.first->length;
    return fabs(late.stepped - scale * late.real) <= slack &&
           fabs(whole.stepped - scale * whole.real) <= slack + lateness;
}

double calm_speed(const Exam *exam) {
    const FrameRange calm = settled(exam, TRIAL_CALM);
    return keeps_time(exam, calm) ? 1 : window_speed(calm);
}

int64_t most_steps(const Exam *exam) {
    int64_t most = 0;
    for (TrialId id = 0; id <= TRIAL_FREEZE; id++) {
        most = int64_max(most, trial_whole(&exam->trials[id]).most_steps);
    }
    return most / exam->substeps;
}

/* Of the most steps seen in one frame, the last may have come from a remainder, so it is not
 * counted. A loop that never takes two steps may have a clamp that is shorter than its step. It is
 * assumed to follow 60 fps, and is known to follow 30 if it kept time there. */
bool is_within_reach(const Exam *exam, double length) {
    const double steps = (double)most_steps(exam) - 1;
    if (!exam->has_fixed_dt) {
        return length <= exam->dt * 1.01;
    }
    const double followed = keeps_time(exam, settled(exam, TRIAL_30)) ? FRAME_AT_30 : FRAME_AT_60;
    return length <= (steps > 0 ? steps * exam->dt : fmin(0.95 * exam->dt, followed));
}

bool is_erratic(const Exam *exam) {
    const FrameRange calm = settled(exam, TRIAL_CALM);
    const double calm_most = exam->dt + frame_length(exam, TRIAL_CALM) + CLOCK_GRAIN;
    return calm.steps == 0 || calm.most_stepped > 2 * calm_most;
}

/* The long frame starts after one second, so it ends at 1 + freeze. */
FrameRange frozen_frame(const Exam *exam) {
    return trial_window(&exam->trials[TRIAL_FREEZE], exam->freeze,
                        1 + exam->freeze + frame_length(exam, TRIAL_FREEZE) / 2);
}

FrameRange after_freeze(const Exam *exam) {
    return trial_window(&exam->trials[TRIAL_FREEZE],
                        1 + exam->freeze + frame_length(exam, TRIAL_FREEZE) / 2, HUGE_VAL);
}

double race_after_freeze(const Exam *exam) {
    const FrameRange after = after_freeze(exam);
    return after.stepped - calm_speed(exam) * after.real;
}

FrameRange late_in_pause(const Exam *exam) {
    return trial_window(&exam->trials[TRIAL_PAUSE], 1.5 * exam->third, 1.9 * exam->third);
}

/* Choosing the machines. */

#define USUAL_DT (1.0 / 60)
#define REAL_WAIT (50 * MILLISECOND)

/* A step is only known to have been late once the next one is, so a trial needs many of them. */
enum { LEAST_STEPS = 20, LEAST_FRAMES = 40, USUAL_SECONDS = 3, LONG_SECONDS = 20 };
enum { FREEZE_SECONDS = 10, FREEZE_STEPS = 40, FOREVER = 99999, MOST_SUBSTEPS = 16 };
enum { QUICK_FRAMES = 60, WAITED_FRAMES = 6 };

static Setup steady(Ratio rate, double seconds) {
    return (Setup){.frames = {{span_period(rate), 1}}, .seconds = seconds};
}

static RealTime whole_microseconds(double seconds) {
    return int64_max(1, llrint(seconds * 1e6)) * MICROSECOND;
}

/* If a frame is a whole number of steps, a loop that starts with an empty accumulator stays exactly
 * on the boundary between steps, and rounding would decide whether it hits its cap. A shorter first
 * frame moves it to the middle of a step. */
Setup steady_setup(const Exam *exam, double fps, double seconds) {
    const Span length = span_period(ratio_make(int64_max(1, llrint(fps * 1000)), 1000));
    const Span shift = span_from_ns(whole_microseconds(fmin(exam->dt, 1 / fps) / 2));
    return (Setup){.frames = {{span_sub(length, shift), 1}, {length, FOREVER}},
                   .seconds = fmax(fmax(seconds, exam->third), LEAST_FRAMES / fps)};
}

static Setup remainder_setup(double period) {
    static const double shares[MOST_SETUP_ITEMS] = {0.7, 0.4, 0.9};
    Setup setup = {0};
    for (int i = 0; i < MOST_SETUP_ITEMS; i++) {
        const RealTime length = whole_microseconds(shares[i] * period);
        setup.frames[i] = (PatternItem){span_from_ns(length), REMAINDER_FRAMES};
        setup.seconds += real_seconds(length) * (REMAINDER_FRAMES - 0.25);
    }
    return setup;
}

/* A common frame rate at which two frames are shorter than the time between steps. */
static Ratio calm_rate(double period) {
    static const int64_t rates[] = {60, 144, 480, 1200, 2400};
    size_t i = 0;
    while (i + 1 < COUNT_OF(rates) && 2.2 / (double)rates[i] > period) {
        i++;
    }
    return (Ratio){rates[i], 1};
}

static Setup fitted_setup(const Exam *exam, TrialId id) {
    const Ratio rate = calm_rate(exam->period);
    const RealTime third = (RealTime)exam->third * SECOND;
    Setup setup =
        steady(rate, id == TRIAL_TIMESCALE || id == TRIAL_PAUSE ? 3 * exam->third : exam->third);
    if (id == TRIAL_FREEZE) {
        setup.frames[0].repeat = rate.num;
        setup.frames[1] = (PatternItem){span_from_ns((RealTime)exam->freeze * SECOND), 1};
        setup.frames[2] = (PatternItem){span_period(rate), FOREVER};
        setup.seconds = 1 + exam->freeze + fmax(USUAL_SECONDS, exam->third);
    } else if (id == TRIAL_OVERLOAD) {
        setup.seconds = fmax(USUAL_SECONDS, exam->third);
        setup.step_cost = whole_microseconds(1.5 * exam->dt);
    } else if (id == TRIAL_TIMESCALE) {
        setup.presses[0] = (TimedPress){third, ACTION_SLOWER, STROKE_TAP};
        setup.presses[1] = setup.presses[2] = (TimedPress){2 * third, ACTION_FASTER, STROKE_TAP};
    } else if (id == TRIAL_PAUSE) {
        setup.presses[0] = (TimedPress){third, ACTION_PAUSE, STROKE_TAP};
        setup.presses[1] = (TimedPress){2 * third, ACTION_PAUSE, STROKE_TAP};
    } else if (id == TRIAL_OLD_CLOCK) {
        setup.uptime = OLD_CLOCK_DAYS * DAY;
    }
    return setup;
}

static Setup setup_for(const Exam *exam, TrialId id) {
    static const Ratio rates[] = {
        [TRIAL_60] = {60, 1},    [TRIAL_144] = {144, 1},    [TRIAL_30] = {30, 1},
        [TRIAL_15] = {15, 1},    [TRIAL_NTSC] = {2997, 50}, [TRIAL_1000] = {1000, 1},
        [TRIAL_NOISE] = {100, 1}};
    if (id == TRIAL_MIN_FPS) {
        return steady_setup(exam, exam->exercise->min_fps, LONG_SECONDS);
    }
    if (id == TRIAL_LONG_FRAMES) {
        return steady_setup(exam, 1 / (3 * exam->dt), 0);
    }
    if (id > TRIAL_NOISE) {
        return id == TRIAL_REMAINDER ? remainder_setup(exam->period) : fitted_setup(exam, id);
    }
    const double seconds = id == TRIAL_60 ? LONG_SECONDS : id == TRIAL_1000 ? 1 : USUAL_SECONDS;
    Setup setup = steady(rates[id], fmax(seconds, exam->third));
    setup.jitter = id == TRIAL_NOISE ? 3 * MILLISECOND : 0;
    return setup;
}

/* Works out the loop's step, and the lengths of later trials, from the trials so far. */
static void learn_the_step(Exam *exam) {
    double least = HUGE_VAL;
    double most = 0;
    Int128 divisor = 0;
    for (TrialId id = 0; id <= TRIAL_NOISE; id++) {
        const Trial *const trial = &exam->trials[id];
        least = trial->most_dt > 0 ? fmin(least, trial->least_dt) : least;
        most = fmax(most, trial->most_dt);
        for (size_t i = 0; i < trial->samples.count && divisor != 1; i++) {
            divisor = common_divisor(divisor, trial->samples.items[i].steps);
        }
    }
    exam->takes_steps = most > 0;
    exam->has_fixed_dt = exam->takes_steps && steps_agree(least, most);
    /* Steps that always come in multiples of n are substeps. But a loop that is at its cap in every
     * frame would look the same, so some frame must have had no step. */
    const bool has_idle_frame = trial_whole(&exam->trials[TRIAL_1000]).least_steps == 0;
    exam->substeps =
        exam->has_fixed_dt && has_idle_frame && divisor <= MOST_SUBSTEPS ? (int64_t)divisor : 1;
    exam->dt = exam->has_fixed_dt ? most * (double)exam->substeps : USUAL_DT;
    const FrameRange usual = settled(exam, TRIAL_60);
    const bool is_fast = exam->has_fixed_dt && window_speed(usual) > 1 && !keeps_time(exam, usual);
    exam->period = is_fast ? exam->dt / window_speed(usual) : exam->dt;
    exam->third = ceil(LEAST_STEPS * exam->dt);
    exam->freeze = ceil(fmax(FREEZE_SECONDS, FREEZE_STEPS * exam->dt));
}

/* `setup` is NULL for a program that fails in the first trial, as it would on any machine. */
static void note_failure(const Exam *exam, const Setup *setup) {
    Marks *const marks = exam->marks;
    text_format(&marks->error, "the program %s", guest_failure(exam->guest));
    if (setup) {
        text_add(&marks->error, " (under");
        setup_write(&marks->error, setup);
        text_add(&marks->error, ")");
    }
    guest_quote_remarks(exam->guest, &marks->last_output);
}

/* Starting a program may be slow, so it is restarted only where time that is left in its
 * accumulator could spoil the next trial. */
static const struct {
    TrialId id;
    bool afresh;
} TRIAL_ORDER[TRIAL_COUNT] = {
    {TRIAL_1000, true},       {TRIAL_144, false},      {TRIAL_NOISE, false},
    {TRIAL_60, false},        {TRIAL_NTSC, false},     {TRIAL_30, false},
    {TRIAL_15, false},        {TRIAL_REMAINDER, true}, {TRIAL_CALM, false},
    {TRIAL_TIMESCALE, false}, {TRIAL_PAUSE, false},    {TRIAL_FREEZE, true},
    {TRIAL_OVERLOAD, false},  {TRIAL_MIN_FPS, true},   {TRIAL_LONG_FRAMES, false},
    {TRIAL_OLD_CLOCK, true},
};

/* The game time that it runs in a frame, on average, while the given clock hardly moves. */
static double stepped_on_still_clock(Exam *exam, int64_t frames, RealTime real_wait) {
    const Setup setup = {.frames = {{span_from_ns(MICROSECOND), 1}},
                         .seconds = real_seconds(frames * MICROSECOND),
                         .real_wait = real_wait};
    const Trial trial = trial_run(exam, setup);
    const double stepped = trial_whole(&trial).stepped;
    free(trial.samples.items);
    return stepped / (double)frames;
}

/* Only a program that reads a clock of its own can tell whether we really sleep between frames. The
 * test is made twice, since a single step could fall in it by chance. */
static void look_for_own_clock(Exam *exam) {
    const double least =
        stepped_on_still_clock(exam, QUICK_FRAMES, 0) + real_seconds(REAL_WAIT) / 5;
    double stepped = stepped_on_still_clock(exam, WAITED_FRAMES, REAL_WAIT);
    stepped = stepped > least ? stepped_on_still_clock(exam, WAITED_FRAMES, REAL_WAIT) : 0;
    exam->own_clock_waited = real_seconds(WAITED_FRAMES * REAL_WAIT);
    exam->own_clock_stepped = stepped > least ? stepped * WAITED_FRAMES : 0;
}

/* The first trial also shows whether the real waits of look_for_own_clock are needed. On a clock of
 * its own, a loop can seem to keep time only if its answers take about as long as the simulated
 * frames. So it is suspect if it is slow to answer, or if it does not keep time. */
static Trial run_first_trial(Exam *exam, Setup setup) {
    Setup limited = setup;
    limited.real_limit = llrint(setup.seconds * (double)SECOND / 2);
    const Trial trial = trial_run(exam, limited);
    if (trial.was_slow || fabs(window_speed(trial_settled(&trial, 0, HUGE_VAL)) - 1) > 0.1) {
        look_for_own_clock(exam);
    }
    if (!trial.was_slow || reads_own_clock(exam) || guest_failure(exam->guest)) {
        return trial;
    }
    free(trial.samples.items);
    trial_restart(exam, &setup);
    return trial_run(exam, setup);
}

static void run_trial_in_turn(Exam *exam, size_t turn) {
    const TrialId id = TRIAL_ORDER[turn].id;
    const Setup setup = setup_for(exam, id);
    if (TRIAL_ORDER[turn].afresh) {
        trial_restart(exam, &setup);
    }
    exam->trials[id] = turn == 0 ? run_first_trial(exam, setup) : trial_run(exam, setup);
    if (turn + 1 == TRIAL_COUNT || TRIAL_ORDER[turn + 1].afresh) {
        guest_stop(exam->guest);
    }
    if (id <= TRIAL_NOISE && !reads_own_clock(exam)) {
        learn_the_step(exam);
    }
    if (exam->interruption() != 0) {
        text_add(&exam->marks->error, "interrupted");
    } else if (guest_failure(exam->guest) && id == TRIAL_OLD_CLOCK) {
        /* Failing only on the old clock is a mistake to report, and the marking goes on. */
        text_add(&exam->old_clock_failure, guest_failure(exam->guest));
    } else if (guest_failure(exam->guest)) {
        note_failure(exam, turn > 0 ? &setup : NULL);
    }
}

static bool is_trial_useful(const Exam *exam, TrialId id) {
    const bool is_of_the_cap = id == TRIAL_FREEZE || id == TRIAL_OVERLOAD;
    return id <= TRIAL_NOISE || (is_of_the_cap ? exam->has_fixed_dt : exam->takes_steps);
}

bool run_all_trials(Exam *exam) {
    learn_the_step(exam);
    for (size_t turn = 0;
         turn < TRIAL_COUNT && marks_are_given(exam->marks) && !reads_own_clock(exam); turn++) {
        if (is_trial_useful(exam, TRIAL_ORDER[turn].id)) {
            run_trial_in_turn(exam, turn);
        }
    }
    for (const char *remark = NULL; (remark = guest_take_remark(exam->guest));) {
        text_clear(&exam->last_remark);
        text_add(&exam->last_remark, remark);
    }
    return marks_are_given(exam->marks);
}
