/* Putting a judge's verdict on the present part into the marks. */
#include "exam.h"

/* At its own speed, a tick is over too soon to see what is drawn within it. */
static const char SLOW_MOTION[] = " --timescale 1/8";

static void write_options(Text *out, const Exam *exam, Mistake mistake, TrialId id) {
    const double hz = mistake == MISTAKE_WRONG_RATE ? exam->exercise->hz : 1 / step_of(exam);
    if (exam->has_fixed_dt && !steps_agree(1 / hz, 1.0 / 60)) {
        text_format(out, " --hz %.5g", clamp(hz, ratio_value(HZ_MIN), ratio_value(HZ_MAX)));
    }
    Setup setup = exam->trials[id].setup;
    if (id == TRIAL_FREEZE) {
        /* Nobody wants to watch all of it. */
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

void advise(Exam *exam, Mistake mistake, const char *likely_line, const char *fix) {
    exam->marks->findings[mistake].likely_line = likely_line;
    exam->marks->findings[mistake].fix = fix;
}

void find(Exam *exam, Mistake mistake, TrialId shown_by, const char *evidence, ...) {
    Finding *const finding = &exam->marks->findings[mistake];
    if (finding->is_found) {
        return;
    }
    finding->is_found = true;
    finding->is_waived = exam->exercise->waived >> mistake & 1;
    finding->part = exam->part;
    advise(exam, mistake, mistake_info(mistake)->likely_line, mistake_info(mistake)->fix);
    exam->marks->grades[exam->part] = GRADE_WRONG;
    if (shown_by != TRIAL_COUNT) {
        write_options(&finding->options, exam, mistake, shown_by);
    }
    va_list arguments;
    va_start(arguments, evidence);
    text_vformat(&finding->evidence, evidence, arguments);
    va_end(arguments);
}

void approve(Exam *exam, const char *remark, ...) {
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
        text_format(&exam->marks->remarks[exam->part], "not judged until %s is mended",
                    mistake_info(mistake)->name);
    }
    return was_found(exam, mistake);
}
