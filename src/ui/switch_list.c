/* The menu of wrong loops, faults, machines and engines. Each line switches one setting. */
#include "state.h"
#include "ticklab/scene/engine.h"

typedef struct {
    const char *name, *summary;
    SettingId setting;
    Settings on; /* only `setting` counts */
} Switch;

static const Switch SWITCHES[] = {
    {"per-frame", "one tick per frame: a faster machine plays faster", SETTING_STEP,
     .on.loop.step = STEP_PER_FRAME},
    {"variable", "one tick as long as the frame: results vary", SETTING_STEP,
     .on.loop.step = STEP_VARIABLE},
    {"semi-fixed", "fixed ticks, then a short one for the remainder", SETTING_STEP,
     .on.loop.step = STEP_SEMI_FIXED},
    {"no interp", "draws the last tick as it is: motion stutters", SETTING_INTERP,
     .on.loop.interp = INTERP_OFF},
    {"extrapolate", "draws a guess ahead of the last tick", SETTING_INTERP,
     .on.loop.interp = INTERP_EXTRAPOLATE},
    {"no limit", "runs every tick that is due: overload gets worse", SETTING_MAX_STEPS,
     .on.loop.max_steps = MAX_STEPS_OFF},
    {"fixed limit", "at most 5 ticks per frame, even in fast-forward", SETTING_MAX_STEPS,
     .on.loop.max_steps = 5},
    {"no ccd", "tests for overlap only: fast bodies cross walls", SETTING_CCD,
     .on.world.ccd = false},
    {"euler", "moves by the old velocity: springs gain energy", SETTING_INTEGRATOR,
     .on.world.integrator = INTEGRATOR_EULER},
    {"semi-implicit", "moves by the new velocity: inexact, but stable", SETTING_INTEGRATOR,
     .on.world.integrator = INTEGRATOR_SEMI_IMPLICIT},
    {"rk4", "fourth order, but slowly loses energy", SETTING_INTEGRATOR,
     .on.world.integrator = INTEGRATOR_RK4},
};

static const PatternItem SLOW_FRAME = {{.ns = 17 * MILLISECOND}, 1};
static const PatternItem FAST_FRAME = {{.ns = 7 * MILLISECOND}, 1};

static const Switch MACHINES[] = {
    {"17 ms frames", "a machine that is just too slow for 60 fps", SETTING_FRAMES,
     .on.loop.frames = {&SLOW_FRAME, 1}},
    {"7 ms frames", "a fast machine, at 143 fps", SETTING_FRAMES,
     .on.loop.frames = {&FAST_FRAME, 1}},
    {"jitter", "0.05 ms of noise on the clock", SETTING_JITTER,
     .on.loop.jitter.ns = 50 * MICROSECOND},
    {"display", "60 Hz: without vsync, the picture tears", SETTING_DISPLAY,
     .on.loop.display = {60, 1}},
    {"vsync", "a frame waits for the next refresh", SETTING_VSYNC, .on.loop.vsync = VSYNC_ON},
    {"vrr", "variable refresh rate: the display waits", SETTING_VSYNC, .on.loop.vsync = VSYNC_VRR},
    {"limit", "sleeps to keep to 60 fps", SETTING_LIMIT, .on.loop.limit = {60, 1}},
    {"max-delta", "clamps a frame's length to 50 ms", SETTING_MAX_DELTA,
     .on.loop.max_delta.ns = 50 * MILLISECOND},
    {"mean deltas", "uses the mean length of the last 10 frames", SETTING_DELTAS,
     .on.loop.deltas = DELTAS_MEAN},
    {"snap deltas", "rounds a frame's length to whole refreshes", SETTING_DELTAS,
     .on.loop.deltas = DELTAS_SNAP},
};

/* A line's entry_id is its index in all these lists, one after another. */
enum {
    FIRST_FAULT = COUNT_OF(SWITCHES),
    FIRST_MACHINE = FIRST_FAULT + FAULT_COUNT,
    FIRST_ENGINE = FIRST_MACHINE + COUNT_OF(MACHINES),
    SPLIT = FIRST_ENGINE + ENGINE_COUNT - 1
};

/* A fault's switch keeps the other faults that the lane has. */
static Switch switch_for(int entry_id, const Lane *lane) {
    if (entry_id >= FIRST_ENGINE) {
        const Engine engine = (Engine)(entry_id - FIRST_ENGINE + 1);
        const EngineInfo *const info = engine_info(engine);
        return (Switch){info->title, info->summary, SETTING_ENGINE, .on.loop.engine = engine};
    }
    if (entry_id >= FIRST_FAULT && entry_id < FIRST_MACHINE) {
        const Fault fault = (Fault)(entry_id - FIRST_FAULT);
        return (Switch){fault_name(fault), fault_summary(fault), SETTING_BUG,
                        .on.loop.faults = lane->loop.def.faults | 1U << fault};
    }
    return entry_id < FIRST_FAULT ? SWITCHES[entry_id] : MACHINES[entry_id - FIRST_MACHINE];
}

static bool holds_in(const Switch *entry, const Settings *settings) {
    return !(settings_differing(settings, &entry->on) & SETTING_BIT(entry->setting));
}

static bool is_on(int entry_id, const Lane *lane) {
    const Switch entry = switch_for(entry_id, lane);
    const Settings settings = lane_settings(lane);
    return holds_in(&entry, &settings);
}

/* Shows whether the switch is on in all of the focused lanes, in some, or in none. */
static const char *mark(int entry_id, const Viewer *viewer) {
    const Sim *const sim = viewer->sim;
    const bool in_first = is_on(entry_id, focused_lane(viewer));
    for (int i = 1; i < sim->lane_count && viewer->view.focus == EVERY_LANE; i++) {
        if (is_on(entry_id, &sim->lanes[i]) != in_first) {
            return "[~]";
        }
    }
    return in_first ? "[x]" : "[ ]";
}

static const char *engines_word(const Lane *lane, SettingId setting) {
    const EngineWords *const words = &engine_info(lane->loop.def.engine)->words;
    return setting == SETTING_MAX_STEPS   ? words->cap
           : setting == SETTING_MAX_DELTA ? words->clamp
           : setting == SETTING_INTERP    ? words->interp
                                          : NULL;
}

static void list_switch(Viewer *viewer, int entry_id) {
    const Switch entry = switch_for(entry_id, focused_lane(viewer));
    const char *const word = engines_word(focused_lane(viewer), entry.setting);
    Text detail = {0};
    text_format(&detail, "%s%s%s", word ? word : "", word ? ": " : "", entry.summary);
    const char *const kept = text_keep(&viewer->menu.texts, &detail);
    menu_add(&viewer->menu, (MenuItem){entry.name, kept, mark(entry_id, viewer), NULL}, entry_id);
}

void switch_list_fill(Viewer *viewer) {
    const Sim *const sim = viewer->sim;
    viewer->menu.menu.title =
        sim->lane_count == 1 ? "Wrong loops and faults"
        : viewer->view.focus == EVERY_LANE
            ? "Wrong loops and faults for all lanes; ~ is in some; Tab picks one"
            : lesson_lane_label(focused_lane(viewer));
    viewer->menu.menu.footer = "Up and Down choose, Enter switches, Esc closes";
    for (int entry_id = 0; entry_id < SPLIT; entry_id++) {
        if (entry_id == FIRST_MACHINE || entry_id == FIRST_ENGINE) {
            const char *const heading =
                entry_id == FIRST_ENGINE ? "Real engines" : "Real machines, and remedies";
            menu_add(&viewer->menu, (MenuItem){heading, NULL, "", NULL}, -1);
        }
        list_switch(viewer, entry_id);
    }
    if (sim->lane_count == 1) {
        menu_add(&viewer->menu,
                 (MenuItem){"side by side", "start again, with the right loop beside these", "-->",
                            NULL},
                 SPLIT);
    }
}

/* The setting goes back to the value of the lane's engine, or to the default if the engine has it
 * on. */
static Settings switched_off(const Switch *entry, int entry_id, const Lane *lane) {
    Settings settings = settings_default();
    if (entry->setting == SETTING_BUG) {
        settings.loop.faults = entry->on.loop.faults & ~(1U << (entry_id - FIRST_FAULT));
        return settings;
    }
    settings_apply(&settings,
                   &(SettingChanges){SETTING_BIT(SETTING_ENGINE), {.loop = lane->loop.def}});
    return holds_in(entry, &settings) ? settings_default() : settings;
}

/* It is set for each lane separately, since each has its own engine and its own other faults. */
static void set_switch(Viewer *viewer, const Lane *lane, int entry_id, bool on) {
    const Switch entry = switch_for(entry_id, lane);
    const SettingChanges changes = {SETTING_BIT(entry.setting),
                                    on ? entry.on : switched_off(&entry, entry_id, lane)};
    controller_command(viewer->controller, lane->index,
                       (Command){.kind = COMMAND_SET, .set = changes}, 0);
}

void switch_list_flip(Viewer *viewer, int entry_id) {
    if (entry_id == SPLIT) {
        viewer->menu.kind = MENU_NONE;
        prompts_leave(viewer, ACTION_NONE, (Request){.kind = REQUEST_SPLIT});
        return;
    }
    const bool was_on = is_on(entry_id, focused_lane(viewer));
    for (int i = 0; i < viewer->sim->lane_count; i++) {
        if (is_target_lane(viewer->view.focus, &viewer->sim->lanes[i])) {
            set_switch(viewer, &viewer->sim->lanes[i], entry_id, !was_on);
        }
    }
}
