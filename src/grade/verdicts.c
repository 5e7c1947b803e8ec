/* The advice for each mistake, the points for each part of a loop, and the functions with which the
 * judges record their verdicts. */
#include "exam.h"

static const MistakeInfo MISTAKES[MISTAKE_COUNT] = {
    [MISTAKE_OWN_CLOCK] = {"own-clock", "reads its own clock, and ignores the NOW that it is given",
                           "time.time(), performance.now(), clock_gettime() or a sleep",
                           "take the time from the first number of each line, and never sleep",
                           "man ticklab-yours"},
    [MISTAKE_VARIABLE_STEP] = {"variable-step", "uses the frame's length as its step",
                               "update(delta)",
                               "acc += delta; while acc >= dt: update(dt); acc -= dt",
                               "ticklab jump"},
    [MISTAKE_PER_FRAME] = {"per-frame", "steps in every frame, whatever the time",
                           "update(dt) in every frame, without reading the clock",
                           "acc += delta; while acc >= dt: update(dt); acc -= dt", "ticklab speed"},
    [MISTAKE_WRONG_RATE] = {"wrong-rate", "steps at another rate than the exercise asks for",
                            "the line that sets dt; 16 ms is not 1/60 s",
                            "dt = 1.0 / rate, without rounding", "ticklab jump"},
    [MISTAKE_LOST_REMAINDER] = {"lost-remainder", "clears the accumulator", "acc = 0",
                                "acc -= dt, after each step; what is left is for the next frame",
                                "ticklab loop"},
    [MISTAKE_ONE_STEP] = {"one-step", "takes at most one step in a frame",
                          "if acc >= dt:", "while acc >= dt:", "ticklab fast-forward"},
    [MISTAKE_WRONG_SPEED] = {"wrong-speed", "gains or loses time",
                             "delta = int(delta * 1000), or acc -= 16 beside update(1/60)",
                             "add all of delta to acc, and subtract exactly the dt of each step",
                             "ticklab whole-ms"},
    [MISTAKE_NO_CAP] = {"no-cap", "has no limit on the steps in one frame",
                        "a `while acc >= dt` that nothing else ends",
                        "delta = min(delta, 0.25), or stop after 5 steps and drop the rest",
                        "ticklab spiral"},
    [MISTAKE_KEPT_DEBT] = {"kept-debt", "limits a frame's steps, but runs too fast afterwards",
                           "if steps == MAX: break",
                           "at the limit, drop the steps that are left: acc %= dt", "ticklab debt"},
    [MISTAKE_SLOW_MOTION] =
        {"slow-motion", "loses time on a slow machine",
         "a cap of too few steps, or a clamp on delta that is too short",
         "allow for a slow frame: delta = min(delta, 0.25), and as many steps as that takes",
         "ticklab fast-forward"},
    [MISTAKE_SCALED_DT] = {"scaled-dt", "multiplies dt by the timescale", "update(dt * scale)",
                           "acc += delta * scale, and always update(dt)", "ticklab timescale"},
    [MISTAKE_NO_TIMESCALE] = {"no-timescale", "ignores the timescale", "acc += delta",
                              "acc += delta * scale; a pause is a scale of 0", "ticklab timescale"},
    [MISTAKE_PAUSE_BURST] = {"pause-burst", "catches up on a pause when it ends",
                             "if paused: continue, before last = now",
                             "last = now in every frame, and add nothing to acc while paused",
                             "ticklab pause"},
    [MISTAKE_NO_INTERPOLATION] = {"no-interpolation", "gives a constant alpha", "render(1)",
                                  "render(acc / dt)", "ticklab stutter"},
    [MISTAKE_BAD_ALPHA] = {"bad-alpha", "gives an alpha that is not acc / dt",
                           "render(acc), render(1 - acc / dt), or alpha from before the steps",
                           "render(acc / dt), after the steps", "ticklab stutter"},
    [MISTAKE_COARSE_CLOCK] = {"coarse-clock", "fails after days of uptime",
                              "float now, or last = 0",
                              "keep the clock in 64 bits, and begin at its first reading",
                              "ticklab old-clock"},
};

static const LoopPartInfo PARTS[PART_COUNT] = {
    [PART_STEP] = {"step", 25},  [PART_ACCUMULATOR] = {"accumulator", 25},
    [PART_CAP] = {"cap", 15},    [PART_TIMESCALE] = {"timescale", 8},
    [PART_PAUSE] = {"pause", 6}, [PART_ALPHA] = {"interpolation", 15},
    [PART_CLOCK] = {"clock", 6},
};

const MistakeInfo *mistake_info(Mistake mistake) {
    return &MISTAKES[mistake];
}

const LoopPartInfo *loop_part_info(LoopPart part) {
    return &PARTS[part];
}

int marks_points(const Marks *marks, LoopPart part) {
    return marks->grades[part] == GRADE_RIGHT ? PARTS[part].points : 0;
}

int marks_score(const Marks *marks) {
    int score = 0;
    for (LoopPart part = 0; part < PART_COUNT; part++) {
        score += marks_points(marks, part);
    }
    return score;
}

void marks_free(Marks *marks) {
    text_free(&marks->error);
    text_free(&marks->last_output);
    for (LoopPart part = 0; part < PART_COUNT; part++) {
        text_free(&marks->remarks[part]);
    }
    for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        text_free(&marks->findings[mistake].evidence);
        text_free(&marks->findings[mistake].options);
    }
}

/* Recording verdicts. */

/* At normal speed, a tick is over too soon to see how it is interpolated. */
static const char SLOW_MOTION[] = " --timescale 1/8";

/* The options of a run in which a user can watch the mistake. */
static void write_options(Text *out, const Exam *exam, Mistake mistake, TrialId id) {
    const double hz = mistake == MISTAKE_WRONG_RATE ? exam->exercise->hz : 1 / step_of(exam);
    if (exam->has_fixed_dt && !steps_agree(1 / hz, 1.0 / 60)) {
        text_format(out, " --hz %.5g", clamp(hz, ratio_value(HZ_MIN), ratio_value(HZ_MAX)));
    }
    Setup setup = exam->trials[id].setup;
    if (id == TRIAL_FREEZE) {
        /* A shorter freeze shows the same, with less waiting. */
        setup.frames[1].length = span_scale(setup.frames[1].length, (Ratio){1, 5});
    } else if (id == TRIAL_MIN_FPS) {
        setup = (Setup){.frames = {{setup.frames[1].length, 1}}};
    }
    setup_write(out, &setup);
    const bool is_of_drawing = mistake == MISTAKE_NO_INTERPOLATION || mistake == MISTAKE_BAD_ALPHA;
    text_add(out, is_of_drawing && !was_found(exam, MISTAKE_NO_TIMESCALE) &&
                          !was_found(exam, MISTAKE_SCALED_DT)
                      ? SLOW_MOTION
                      : "");
}

void replace_advice(Exam *exam, Mistake mistake, const char *likely_line, const char *fix) {
    exam->marks->findings[mistake].likely_line = likely_line;
    exam->marks->findings[mistake].fix = fix;
}

void record_mistake(Exam *exam, Mistake mistake, TrialId shown_by, const char *evidence, ...) {
    Finding *const finding = &exam->marks->findings[mistake];
    if (was_found(exam, mistake)) {
        return;
    }
    exam->marks->found |= MISTAKE_BIT(mistake);
    exam->marks->waived = exam->marks->found & exam->exercise->waived;
    finding->part = exam->part;
    replace_advice(exam, mistake, mistake_info(mistake)->likely_line, mistake_info(mistake)->fix);
    exam->marks->grades[exam->part] = GRADE_WRONG;
    if (shown_by != TRIAL_COUNT) {
        write_options(&finding->options, exam, mistake, shown_by);
    }
    va_list arguments;
    va_start(arguments, evidence);
    text_vformat(&finding->evidence, evidence, arguments);
    va_end(arguments);
}

void approve_part(Exam *exam, const char *remark, ...) {
    if (exam->marks->grades[exam->part] == GRADE_WRONG) {
        return;
    }
    exam->marks->grades[exam->part] = GRADE_RIGHT;
    va_list arguments;
    va_start(arguments, remark);
    text_vformat(&exam->marks->remarks[exam->part], remark, arguments);
    va_end(arguments);
}

bool is_hidden_by(Exam *exam, Mistake mistake) {
    if (was_found(exam, mistake)) {
        text_format(&exam->marks->remarks[exam->part], "not judged until %s is fixed",
                    mistake_info(mistake)->name);
    }
    return was_found(exam, mistake);
}
