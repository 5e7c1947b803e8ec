/* The table of settings, and the code that reads, writes, compares and combines them. */
#include "ticklab/scene/settings.h"

#include <stdlib.h>
#include <string.h>

#include "ticklab/scene/engine.h"
#include "ticklab/scene/key.h"
#include "ticklab/text/spelling.h"

#define MAX_STEPS_LIMIT 1000000000
#define LONGEST_LATENCY (10 * SECOND)
/* A peer keeps a copy of the world for each tick that it may have to go back to. */
#define RANGE_NET_TICKS \
    { 0, 600 }

static const Word INTERP_WORDS[] = {{"on", INTERP_ON},
                                    {"off", INTERP_OFF},
                                    {"extrapolate", INTERP_EXTRAPOLATE},
                                    {"yes", INTERP_ON},
                                    {"no", INTERP_OFF},
                                    {"true", INTERP_ON},
                                    {"false", INTERP_OFF},
                                    {0}};
static const Word STEP_WORDS[] = {{"fixed", STEP_FIXED},
                                  {"variable", STEP_VARIABLE},
                                  {"semi-fixed", STEP_SEMI_FIXED},
                                  {"per-frame", STEP_PER_FRAME},
                                  {0}};
static const Word DELTAS_WORDS[] = {{"raw", DELTAS_RAW},
                                    {"mean", DELTAS_MEAN},
                                    {"snap", DELTAS_SNAP},
                                    {"guarded-mean", DELTAS_GUARDED_MEAN},
                                    {"refreshes", DELTAS_REFRESHES},
                                    {0}};
static const Word CLAMP_WORDS[] = {{"frame", CLAMP_FRAME},
                                   {"frame-or-step", CLAMP_FRAME_OR_STEP},
                                   {"accumulator", CLAMP_ACCUMULATOR},
                                   {"feed", CLAMP_FEED},
                                   {0}};
static const Word SCALE_WORDS[] = {
    {"time", SCALE_TIME}, {"dt", SCALE_DT}, {"accumulator", SCALE_ACCUMULATOR}, {0}};
static const Word FRAME_DT_WORDS[] = {
    {"delta", FRAME_DT_DELTA}, {"kept", FRAME_DT_KEPT}, {"steps", FRAME_DT_STEPS}, {0}};
static const Word LASTING_WORDS[] = {{"tick", LASTS_TICK}, {"frame", LASTS_FRAME}, {0}};
static const Word ORDER_WORDS[] = {{"usual", RULES_USUAL},
                                   {"step-first", RULES_STEP_FIRST},
                                   {"frame-first", RULES_FRAME_FIRST},
                                   {0}};
static const Word VSYNC_WORDS[] = {
    {"off", VSYNC_OFF}, {"on", VSYNC_ON},     {"vrr", VSYNC_VRR}, {"no", VSYNC_OFF},
    {"yes", VSYNC_ON},  {"false", VSYNC_OFF}, {"true", VSYNC_ON}, {0}};
static const Word ENGINE_WORDS[] = {
    {"none", ENGINE_NONE},   {"unity", ENGINE_UNITY},    {"unreal", ENGINE_UNREAL},
    {"godot", ENGINE_GODOT}, {"bevy", ENGINE_BEVY},      {"monogame", ENGINE_MONOGAME},
    {"love", ENGINE_LOVE},   {"phaser", ENGINE_PHASER},  {"bullet", ENGINE_BULLET},
    {"off", ENGINE_NONE},    {"l\u00f6ve", ENGINE_LOVE}, {0}};
static const Word NET_WORDS[] = {
    {"off", NET_OFF}, {"lockstep", NET_LOCKSTEP}, {"rollback", NET_ROLLBACK}, {0}};
static const Word INTEGRATOR_WORDS[] = {{"euler", INTEGRATOR_EULER},
                                        {"semi-implicit", INTEGRATOR_SEMI_IMPLICIT},
                                        {"verlet", INTEGRATOR_VERLET},
                                        {"rk4", INTEGRATOR_RK4},
                                        {0}};
const Word WALLS_WORDS[] = {{"box", WALLS_BOX},   {"floor", WALLS_FLOOR}, {"wrap", WALLS_WRAP},
                            {"none", WALLS_NONE}, {"off", WALLS_NONE},    {0}};
static const Word MAX_STEPS_WORDS[] = {{"auto", MAX_STEPS_AUTO}, {"off", MAX_STEPS_OFF}, {0}};

static bool field_hz(const Field *field, void *out) {
    return value_ratio(&field->context, field->text, HZ_MIN, HZ_MAX, "hz", out);
}

static bool field_timescale(const Field *field, void *out) {
    return value_ratio(&field->context, field->text, TIMESCALE_MIN, TIMESCALE_MAX, "x", out);
}

static bool field_max_steps(const Field *field, void *out) {
    if (!is_letter(first_byte(field->text))) {
        return field_count(field, out);
    }
    const Word *const word = word_find(MAX_STEPS_WORDS, field->text);
    if (!word) {
        return value_unreadable(&field->context, field->text, field->text, "a number, off or auto");
    }
    *(int64_t *)out = word->value;
    return true;
}

static bool field_frames(const Field *field, void *out) {
    if (*field->text == '@') {
        return value_error(&field->context,
                           "only the option --frames can name a file; here it takes a pattern such "
                           "as 60x120,250ms");
    }
    PatternItems items = {0};
    const bool good = spelling_is(field->text, "real") ||
                      value_pattern(&field->context, field->text, PATTERN_OF_FRAMES, &items);
    *(Pattern *)out = pattern_keep(field->arena, &items);
    free(items.items);
    return good;
}

static bool field_duration(const Field *field, void *out) {
    return value_duration(&field->context, field->text, UNIT_REQUIRED, out);
}

static bool field_rate_or_off(const Field *field, void *out) {
    *(Ratio *)out = (Ratio){0};
    const char *const unit = strpbrk(field->text, "fF") ? "fps" : "hz";
    return spelling_is(field->text, "off") ||
           value_ratio(&field->context, field->text, HZ_MIN, HZ_MAX, unit, out);
}

static bool field_clamp(const Field *field, void *out) {
    Span *const longest = out;
    *longest = (Span){0};
    return spelling_is(field->text, "off") ||
           (field_duration(field, out) &&
            (longest->ns > 0 || value_error(&field->context, "must be at least 1ns, or off")));
}

static bool field_delta_range(const Field *field, void *out) {
    SpanRange *const range = out;
    *range = (SpanRange){0};
    const char *const dots = strstr(field->text, "..");
    if (!dots) {
        return spelling_is(field->text, "off") ||
               value_unreadable(&field->context, field->text, field->text,
                                "a range such as 0.5ms..400ms, or off");
    }
    const char *const shortest =
        arena_string(field->arena, field->text, (size_t)(dots - field->text));
    return value_duration(&field->context, shortest, UNIT_REQUIRED, &range->shortest) &&
           value_duration(&field->context, dots + 2, UNIT_REQUIRED, &range->longest) &&
           ((range->longest.ns > 0 && span_compare(range->shortest, range->longest) <= 0) ||
            value_error(&field->context, "the maximum must be above 0, and not below the minimum"));
}

static bool field_latency(const Field *field, void *out) {
    return field_duration(field, out) &&
           (span_compare(*(const Span *)out, span_from_ns(LONGEST_LATENCY)) <= 0 ||
            value_error(&field->context, "must be at most 10s"));
}

/* A bare 0.2 could mean 20% or 0.2%. */
static bool field_percentage(const Field *field, void *out) {
    double *const percentage = out;
    return value_real(&field->context, field->text, (Range){0, 100}, "%", percentage) &&
           (*percentage == 0 || strchr(field->text, '%') ||
            value_error(&field->context, "is a percentage, and needs its sign, as in 20%%"));
}

/* A whole number, which may end in t as a time in ticks does. */
static bool field_ticks(const Field *field, void *out) {
    const size_t digits = strspn(field->text, "0123456789");
    const char *const unit = field->text + digits;
    if (digits > 0 && is_letter(first_byte(unit)) && !spelling_is(unit, "t")) {
        return value_unreadable(&field->context, field->text, field->text,
                                "a number of ticks, such as 2");
    }
    Field bare = *field;
    bare.text =
        spelling_is(unit, "t") ? arena_string(field->arena, field->text, digits) : bare.text;
    return field_count(&bare, out);
}

typedef struct {
    Word words[FAULT_COUNT + 1];
} FaultWords;

static FaultWords fault_words(void) {
    FaultWords list = {0};
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        list.words[fault] = (Word){fault_name(fault), (int)fault};
    }
    return list;
}

static bool field_faults(const Field *field, void *out) {
    const FaultWords list = fault_words();
    return value_choices(&field->context, field->text, list.words, out);
}

static bool field_seed(const Field *field, void *out) {
    Int128 seed = 0;
    const bool good = value_whole(&field->context, field->text, 0, UINT64_MAX, &seed);
    *(uint64_t *)out = (uint64_t)seed;
    return good;
}

static void put_ratio(Text *out, const void *value) {
    write_ratio(out, *(const Ratio *)value);
}

static void put_max_steps(Text *out, const void *value) {
    const int64_t steps = *(const int64_t *)value;
    if (steps > 0) {
        decimal_write_integer(out, steps);
    } else {
        text_add(out, word_for(MAX_STEPS_WORDS, (int)steps));
    }
}

static void put_frames(Text *out, const void *value) {
    const Pattern *const frames = value;
    text_add(out, frames->count == 0 ? "real" : "");
    write_pattern(out, *frames, SIZE_MAX);
}

static void put_duration(Text *out, const void *value) {
    write_duration(out, *(const Span *)value);
}

static void put_rate_or_off(Text *out, const void *value) {
    if (((const Ratio *)value)->num > 0) {
        put_ratio(out, value);
    } else {
        text_add(out, "off");
    }
}

static void put_clamp(Text *out, const void *value) {
    if (span_is_positive(*(const Span *)value)) {
        put_duration(out, value);
    } else {
        text_add(out, "off");
    }
}

static void put_delta_range(Text *out, const void *value) {
    const SpanRange *const range = value;
    if (span_is_positive(range->longest)) {
        write_duration(out, range->shortest);
        text_add(out, "..");
    }
    put_clamp(out, &range->longest);
}

static void put_faults(Text *out, const void *value) {
    const FaultWords list = fault_words();
    write_choices(out, list.words, *(const FaultSet *)value);
}

static void put_count(Text *out, const void *value) {
    decimal_write_integer(out, *(const int64_t *)value);
}

static void put_percentage(Text *out, const void *value) {
    text_format(out, "%s%%", number_exact(*(const double *)value).text);
}

static void put_seed(Text *out, const void *value) {
    decimal_write_integer(out, *(const uint64_t *)value);
}

#define SETTING(name, member, reader, writer, its_values, its_help)                      \
    KEY(name, reader, Settings, member), .write = (writer), .info.values = (its_values), \
                                         .info.help = (its_help)

static const Key SETTINGS[SETTING_COUNT] = {
    [SETTING_ENGINE] = {SETTING("engine", loop.engine, field_choice, NULL,
                                "unity|unreal|godot|bevy|monogame|love|phaser|bullet|none",
                                "imitate that game engine's default loop (none)"),
                        .words = ENGINE_WORDS},
    [SETTING_HZ] = {SETTING("hz", loop.hz, field_hz, put_ratio, "RATE",
                            "ticks per game second (60)")},
    [SETTING_TIMESCALE] = {SETTING("timescale", loop.timescale, field_timescale, put_ratio,
                                   "FACTOR", "game speed: 0.5 is half as fast as real time (1)")},
    [SETTING_MAX_STEPS] = {SETTING("max-steps", loop.max_steps, field_max_steps, put_max_steps,
                                   "N|off|auto", "the most ticks that one frame may run (auto)"),
                           .range = {1, MAX_STEPS_LIMIT}},
    [SETTING_INTERP] = {SETTING("interp", loop.interp, field_choice, NULL, "on|off|extrapolate",
                                "interpolate the picture between ticks (on)"),
                        .words = INTERP_WORDS},
    [SETTING_STEP] = {SETTING("step", loop.step, field_choice, NULL,
                              "fixed|variable|semi-fixed|per-frame",
                              "how a frame's time is cut into ticks (fixed)"),
                      .words = STEP_WORDS},
    [SETTING_MAX_DELTA] = {SETTING("max-delta", loop.max_delta, field_clamp, put_clamp,
                                   "DURATION|off", "count a longer frame as only this long (off)")},
    [SETTING_DELTAS] = {SETTING("deltas", loop.deltas, field_choice, NULL,
                                "raw|mean|snap|guarded-mean|refreshes",
                                "how to smooth the measured frame times (raw)"),
                        .words = DELTAS_WORDS},
    [SETTING_DELTA_RANGE] = {SETTING("delta-range", loop.delta_range, field_delta_range,
                                     put_delta_range, "MIN..MAX|off",
                                     "clamp each frame's time to this range (off)")},
    [SETTING_CLAMP_ON] = {SETTING("clamp-on", loop.clamp_on, field_choice, NULL,
                                  "frame|frame-or-step|accumulator|feed",
                                  "what max-delta limits (frame)"),
                          .words = CLAMP_WORDS},
    [SETTING_TIMESCALE_ON] = {SETTING("timescale-on", loop.timescale_on, field_choice, NULL,
                                      "time|dt|accumulator",
                                      "what the timescale multiplies (time)"),
                              .words = SCALE_WORDS},
    [SETTING_FRAME_DT] = {SETTING("frame-dt", loop.frame_dt, field_choice, NULL, "delta|kept|steps",
                                  "what dt is in an 'each frame' rule (delta)"),
                          .words = FRAME_DT_WORDS},
    [SETTING_JITTER_FIX] = {SETTING("jitter-fix", loop.jitter_fix, field_number, NULL, "STEPS",
                                    "even out ticks per frame, as Godot does (0)"),
                            .range = {0, 2}},
    [SETTING_WAIT_FOR_TICK] = {SETTING("wait-for-tick", loop.waits_for_tick, field_switch, NULL,
                                       "on|off",
                                       "make each frame sleep until a tick is due (off)")},
    [SETTING_PRESS_LASTS] = {SETTING("press-lasts", loop.press_lasts, field_choice, NULL,
                                     "tick|frame", "how long tick rules see a key press (tick)"),
                             .words = LASTING_WORDS},
    [SETTING_FRAMES] = {SETTING("frames", loop.frames, field_frames, put_frames, "PATTERN|@FILE",
                                "simulate these frames, such as 144 or 60x120,250ms")},
    [SETTING_JITTER] = {SETTING("jitter", loop.jitter, field_duration, put_duration, "DURATION",
                                "end each frame up to this much early or late (0)")},
    [SETTING_STEP_COST] = {SETTING("step-cost", loop.step_cost, field_duration, put_duration,
                                   "DURATION", "pretend that a tick takes this long to run (0)")},
    [SETTING_UPTIME] = {SETTING("uptime", loop.uptime, field_duration, put_duration, "DURATION",
                                "the time at which the machine's clock starts (0)")},
    [SETTING_DISPLAY] = {SETTING("display", loop.display, field_rate_or_off, put_rate_or_off,
                                 "RATE|off", "simulate a display with this refresh rate (off)")},
    [SETTING_VSYNC] = {SETTING("vsync", loop.vsync, field_choice, NULL, "off|on|vrr",
                               "make frames wait for the display's refresh (off)"),
                       .words = VSYNC_WORDS},
    [SETTING_LIMIT] = {SETTING("limit", loop.limit, field_rate_or_off, put_rate_or_off, "RATE|off",
                               "limit the frame rate to this (off)")},
    [SETTING_BUG] = {SETTING("bug", loop.faults, field_faults, put_faults, "NAME,...",
                             "put these faults into the loop on purpose (none)"),
                     .alias = "bugs"},
    [SETTING_NET] = {SETTING("net", loop.net.mode, field_choice, NULL, "off|lockstep|rollback",
                             "make the lanes peers in a network game (off)"),
                     .words = NET_WORDS},
    [SETTING_PLAYER] = {SETTING("player", loop.net.player, field_count, put_count, "N",
                                "which player a lane is in a network game (1)"),
                        .range = {1, MAX_PLAYERS}},
    [SETTING_LATENCY] = {SETTING("latency", loop.net.latency, field_latency, put_duration,
                                 "DURATION", "how long a packet takes to arrive, one way (0)")},
    [SETTING_NET_JITTER] = {SETTING("net-jitter", loop.net.jitter, field_latency, put_duration,
                                    "DURATION", "delay each packet by up to this much more (0)")},
    [SETTING_LOSS] = {SETTING("loss", loop.net.loss, field_percentage, put_percentage, "PERCENT",
                              "the percentage of packets that are lost (0%)")},
    [SETTING_INPUT_DELAY] = {SETTING("input-delay", loop.net.input_delay, field_ticks, put_count,
                                     "TICKS", "delay each player's input by this many ticks (0)"),
                             .range = RANGE_NET_TICKS},
    [SETTING_MAX_PREDICTION] = {SETTING("max-prediction", loop.net.max_prediction, field_ticks,
                                        put_count, "TICKS",
                                        "the most ticks that rollback may predict (8)"),
                                .range = RANGE_NET_TICKS},
    [SETTING_SYNC_TEST] = {SETTING("sync-test", loop.net.sync_test, field_ticks, put_count, "TICKS",
                                   "after each tick, rerun this many and compare (0)"),
                           .range = RANGE_NET_TICKS},

    [SETTING_INTEGRATOR] = {SETTING("integrator", world.integrator, field_choice, NULL,
                                    "euler|semi-implicit|verlet|rk4",
                                    "the numerical method that moves bodies (verlet)"),
                            .words = INTEGRATOR_WORDS},
    [SETTING_CCD] = {SETTING("ccd", world.ccd, field_switch, NULL, "on|off",
                             "continuous collision detection (on)")},
    [SETTING_FORCE_LASTS] = {SETTING("force-lasts", world.force_lasts, field_choice, NULL,
                                     "tick|frame", "how long a force that a rule sets acts (tick)"),
                             .words = LASTING_WORDS},
    [SETTING_RULE_ORDER] = {SETTING("rule-order", world.rule_order, field_choice, NULL,
                                    "usual|step-first|frame-first",
                                    "the order of rules and the physics step (usual)"),
                            .words = ORDER_WORDS},
    [SETTING_SEED] = {SETTING("seed", world.seed, field_seed, put_seed, "N",
                              "the seed of all random numbers (1)")},
    [SETTING_SIZE] = {SETTING("size", world.size, field_vector, NULL, "W,H",
                              "the world's width and height (40,20)"),
                      .range = RANGE_SIZE},
    [SETTING_ORIGIN] = {SETTING("origin", world.origin, field_vector, NULL, "X,Y",
                                "the world's lower left corner (0,0)"),
                        .range = RANGE_COORDINATE},
    [SETTING_WALLS] = {SETTING("walls", world.walls, field_choice, NULL, "box|floor|wrap|none",
                               "what is at the world's edges (box)"),
                       .words = WALLS_WORDS},
    [SETTING_FRICTION] = {SETTING("friction", world.friction, field_number, NULL, "N",
                                  "the friction of the walls (0.6)"),
                          .range = RANGE_AMOUNT},
    [SETTING_GRAVITY] = {SETTING("gravity", world.gravity, field_vector, NULL, "X,Y",
                                 "every body's acceleration (0,-9.81)"),
                         .range = {-1e40, 1e40}},
    [SETTING_ATTRACTION] = {SETTING("attraction", world.attraction, field_number, NULL, "G",
                                    "the constant of gravitation between bodies (0)"),
                            .range = RANGE_AMOUNT},
    [SETTING_SOFTENING] = {SETTING("softening", world.softening, field_number, NULL, "METRES",
                                   "weakens attraction within this distance (0)"),
                           .range = RANGE_DISTANCE, .unit = "m"},
    [SETTING_DRAG] = {SETTING("drag", world.drag, field_number, NULL, "N",
                              "slows each body by drag x velocity (0)"),
                      .range = RANGE_AMOUNT},
    [SETTING_SLEEP] = {SETTING("sleep", world.sleep, field_switch, NULL, "on|off",
                               "bodies at rest stop being simulated (on)")},
    [SETTING_MEASURE_LINKS] = {SETTING("measure-links", world.measures_links, field_switch, NULL,
                                       "on|off", "solve all links as if they could break (off)")},
};

const KeyTable SETTING_KEYS = {SETTINGS, SETTING_COUNT};

const SettingInfo *setting_info(SettingId id) {
    return &SETTINGS[id].info;
}

Settings settings_default(void) {
    return (Settings){loop_def_default(), world_def_default()};
}

static void copy_settings(Settings *to, const Settings *from, SettingSet which) {
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (which & SETTING_BIT(id)) {
            const Key *const key = &SETTINGS[id];
            memcpy((char *)to + key->offset, key_value(key, from), key->size);
        }
    }
}

void settings_apply(Settings *settings, const SettingChanges *changes) {
    if (changes->given & SETTING_BIT(SETTING_ENGINE)) {
        copy_settings(settings, &engine_info(changes->values.loop.engine)->preset,
                      PRESET_SETTINGS & ~changes->given);
    }
    copy_settings(settings, &changes->values, changes->given);
}

static bool same_pattern(const Pattern *a, const Pattern *b) {
    if (a->count != b->count) {
        return false;
    }
    for (size_t i = 0; i < a->count && a->items != b->items; i++) {
        if (a->items[i].repeat != b->items[i].repeat ||
            span_compare(a->items[i].length, b->items[i].length) != 0) {
            return false;
        }
    }
    return true;
}

static bool same_value(const Key *key, const void *a, const void *b) {
    if (key->read == field_frames) {
        return same_pattern(a, b);
    }
    if (key->write == put_duration || key->write == put_clamp) {
        return span_compare(*(const Span *)a, *(const Span *)b) == 0;
    }
    if (key->read == field_delta_range) {
        const SpanRange *const first = a;
        const SpanRange *const second = b;
        return span_compare(first->shortest, second->shortest) == 0 &&
               span_compare(first->longest, second->longest) == 0;
    }
    return key_values_equal(key, a, b);
}

SettingSet settings_differing(const Settings *a, const Settings *b) {
    SettingSet differing = 0;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const Key *const key = &SETTINGS[id];
        if (!same_value(key, key_value(key, a), key_value(key, b))) {
            differing |= SETTING_BIT(id);
        }
    }
    return differing;
}

SettingChanges settings_changes(const Settings *from, const Settings *to) {
    const SettingChanges engine = {settings_differing(from, to) & SETTING_BIT(SETTING_ENGINE), *to};
    Settings preset = *from;
    settings_apply(&preset, &engine);
    return (SettingChanges){engine.given | settings_differing(&preset, to), *to};
}

bool setting_parse(SettingChanges *changes, SettingId id, const char *value, Place place,
                   Arena *arena, Diagnostics *diagnostics) {
    const Key *const key = &SETTINGS[id];
    Settings read = {0};
    const bool good =
        key_parse(key, (ValueContext){key->info.name, place, diagnostics}, value, arena, &read);
    if (good) {
        copy_settings(&changes->values, &read, SETTING_BIT(id));
        changes->given |= SETTING_BIT(id);
    }
    return good;
}

void setting_write(Text *out, const Settings *settings, SettingId id) {
    key_write(out, &SETTINGS[id], settings);
}
