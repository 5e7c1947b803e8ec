/* How a lane's loop is set, in so many columns. A phrase that has no room is left out. */
#include <inttypes.h>

#include "ticklab/scene/engine.h"
#include "view/parts.h"

static void add_if_room(Text *out, int cols, const char *format, ...) PRINTF_LIKE(3);

/* A column stays free, for the space at the end. */
static void add_if_room(Text *out, int cols, const char *format, ...) {
    const size_t before = out->length;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(out, format, arguments);
    va_end(arguments);
    if (text_width(text_string(out)) >= cols) {
        out->bytes[out->length = before] = '\0';
    }
}

static void add_engine_step(Text *out, int cols, const LoopDef *def) {
    add_if_room(out, cols, " %s", engine_info(def->engine)->words.tick);
    if (out->length > 0 && def->step != STEP_VARIABLE) {
        add_if_room(out, cols, " %.5g Hz", ratio_value(def->hz));
    }
}

static void add_engine_limits(Text *out, int cols, const LoopDef *def) {
    const EngineWords *const words = &engine_info(def->engine)->words;
    if (words->cap && def->max_steps > 0) {
        add_if_room(out, cols, ", %s %" PRId64, words->cap, def->max_steps);
    }
    if (words->clamp && span_is_positive(def->max_delta)) {
        add_if_room(out, cols, ", %s %.3g s", words->clamp, span_seconds(def->max_delta));
    }
    if (words->interp && def->interp == INTERP_ON) {
        add_if_room(out, cols, ", %s", words->interp);
    }
}

void describe_engine(Text *out, int cols, const LoopDef *def) {
    add_engine_step(out, cols, def);
    if (out->length > 0) {
        add_engine_limits(out, cols, def);
        text_add(out, " ");
    }
}

/* Those that differ from the engine's own, and that its words do not say. */
static SettingSet unusual_settings(const Settings *settings) {
    Settings usual = settings_default();
    settings_apply(&usual, &(SettingChanges){SETTING_BIT(SETTING_ENGINE), *settings});
    const SettingSet differing = settings_differing(&usual, settings);
    return engine_info(settings->loop.engine)->words.clamp
               ? differing & ~SETTING_BIT(SETTING_MAX_DELTA)
               : differing;
}

static void add_settings(Text *out, int cols, const Settings *settings, SettingSet wanted) {
    static const SettingId order[] = {
        SETTING_STEP,         SETTING_INTEGRATOR,  SETTING_BUG,        SETTING_MAX_DELTA,
        SETTING_DELTAS,       SETTING_DISPLAY,     SETTING_VSYNC,      SETTING_LIMIT,
        SETTING_PRESS_LASTS,  SETTING_FORCE_LASTS, SETTING_RULE_ORDER, SETTING_TIMESCALE_ON,
        SETTING_CLAMP_ON,     SETTING_DELTA_RANGE, SETTING_FRAME_DT,   SETTING_JITTER_FIX,
        SETTING_WAIT_FOR_TICK};
    Text value = {0};
    for (const SettingId *id = order; id < order + COUNT_OF(order); id++) {
        const bool needs_name = *id != SETTING_STEP && *id != SETTING_INTEGRATOR;
        if (wanted & SETTING_BIT(*id)) {
            text_clear(&value);
            setting_write(&value, settings, *id);
            add_if_room(out, cols, ", %s%s%s", needs_name ? setting_info(*id)->name : "",
                        needs_name ? " " : "", text_string(&value));
        }
    }
    text_free(&value);
}

void describe_loop(Text *out, int cols, const Lane *lane) {
    const Settings settings = lane_settings(lane);
    const LoopDef *const def = &settings.loop;
    SettingSet wanted = unusual_settings(&settings);
    if (def->engine != ENGINE_NONE) {
        text_format(out, " %s:", engine_info(def->engine)->title);
        add_engine_step(out, cols, def);
    } else {
        wanted = (wanted | SETTING_BIT(SETTING_INTEGRATOR)) & ~SETTING_BIT(SETTING_STEP);
        if (lane->loop.stepper->is_foreign) {
            text_add(out, lane->loop.external ? " your loop" : " a recorded loop");
        } else {
            text_format(out, def->step != STEP_VARIABLE ? " %.5g Hz " : " ", ratio_value(def->hz));
            setting_write(out, &settings, SETTING_STEP);
        }
    }
    add_settings(out, cols, &settings, wanted);
    add_engine_limits(out, cols, def);
    text_add(out, " ");
}
