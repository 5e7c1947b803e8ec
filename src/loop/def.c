/* The names of the faults, and the values that follow from a loop's settings. */
#include "ticklab/loop/def.h"

enum { LEAST_AUTO_CAP = 5, AUTO_CAP_FRAME_RATE = 12, USUAL_MAX_PREDICTION = 8 };

/* Mistakes that real games have shipped. Search for a fault's constant to find where it acts. */
static const struct {
    const char *name, *summary;
} FAULTS[FAULT_COUNT] = {
    [FAULT_ROUND_VELOCITY] = {"round-velocity", "rounds velocity to whole m/s after each step"},
    [FAULT_NO_SNAP] = {"no-snap", "blends across teleports and spawns"},
    [FAULT_ANGLE_WRAP] = {"angle-wrap", "blends angles wrapped to 0..360"},
    [FAULT_EARLY_CAMERA] = {"early-camera", "the camera follows curr, not the drawn place"},
    [FAULT_KEEP_DEBT] = {"keep-debt", "the cap keeps the excess for later frames"},
    [FAULT_SCALE_DT] = {"scale-dt", "the timescale stretches dt, not the feed"},
    [FAULT_SKIP_PAUSE] = {"skip-pause", "the accumulator keeps filling while paused"},
    [FAULT_FRAME_INPUT] = {"frame-input", "every tick of a frame sees that frame's keys"},
    [FAULT_WALL_CLOCK] = {"wall-clock", "reads the wall clock, which { and } move"},
    [FAULT_FLOAT_TIME] = {"float-time", "keeps the clock in float seconds"},
    [FAULT_WHOLE_MS] = {"whole-ms", "cuts each frame's length to whole milliseconds"},
    [FAULT_WHOLE_MS_SLEEP] = {"whole-ms-sleep", "cuts the limiter's period to whole milliseconds"},
};

const char *fault_name(Fault fault) {
    return FAULTS[fault].name;
}

const char *fault_summary(Fault fault) {
    return FAULTS[fault].summary;
}

LoopDef loop_def_default(void) {
    return (LoopDef){.hz = {60, 1},
                     .timescale = {1, 1},
                     .max_steps = MAX_STEPS_AUTO,
                     .net = {.player = 1, .max_prediction = USUAL_MAX_PREDICTION}};
}

Span display_period(const LoopDef *def) {
    return span_period(def->display.num > 0 ? def->display : (Ratio){60, 1});
}

/* The automatic cap lets the game keep up with real time down to AUTO_CAP_FRAME_RATE. */
int64_t loop_cap(const LoopDef *def) {
    if (def->step != STEP_FIXED || def->max_steps == MAX_STEPS_OFF) {
        return INT64_MAX;
    }
    if (def->max_steps != MAX_STEPS_AUTO) {
        return def->max_steps;
    }
    const int64_t at_low_rate = ratio_ceil((Ratio){def->hz.num, def->hz.den * AUTO_CAP_FRAME_RATE});
    return int64_max(LEAST_AUTO_CAP, at_low_rate) * int64_max(1, ratio_ceil(def->timescale));
}

Span loop_real_time_of(const LoopDef *def, Span game_time) {
    const Ratio timescale = def->timescale;
    return timescale.num > 0 ? span_scale(game_time, (Ratio){timescale.den, timescale.num})
                             : game_time;
}

RealTime pattern_length(Pattern pattern) {
    Span length = {0};
    for (size_t i = 0; i < pattern.count; i++) {
        length = span_add(length, span_times(pattern.items[i].length, pattern.items[i].repeat));
    }
    return span_ceil(length);
}
