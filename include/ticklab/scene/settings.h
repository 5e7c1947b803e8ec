/* The keys of `world`, `loop`, `lane` and `set`, which are also command-line options. One table
 * gives their names, ranges, defaults and help. */
#ifndef TICKLAB_SCENE_SETTINGS_H
#define TICKLAB_SCENE_SETTINGS_H

#include "ticklab/base/diagnostics.h"
#include "ticklab/base/memory.h"
#include "ticklab/loop/def.h"
#include "ticklab/physics/def.h"

typedef enum {
    SETTING_ENGINE,
    SETTING_HZ,
    SETTING_TIMESCALE,
    SETTING_MAX_STEPS,
    SETTING_INTERP,
    SETTING_STEP,
    SETTING_MAX_DELTA,
    SETTING_DELTAS,
    SETTING_DELTA_RANGE,
    SETTING_CLAMP_ON,
    SETTING_TIMESCALE_ON,
    SETTING_FRAME_DT,
    SETTING_JITTER_FIX,
    SETTING_WAIT_FOR_TICK,
    SETTING_PRESS_LASTS,
    SETTING_FRAMES,
    SETTING_JITTER,
    SETTING_STEP_COST,
    SETTING_UPTIME,
    SETTING_DISPLAY,
    SETTING_VSYNC,
    SETTING_LIMIT,
    SETTING_BUG,
    SETTING_NET,
    SETTING_PLAYER,
    SETTING_LATENCY,
    SETTING_NET_JITTER,
    SETTING_LOSS,
    SETTING_INPUT_DELAY,
    SETTING_MAX_PREDICTION,
    SETTING_SYNC_TEST,

    SETTING_INTEGRATOR,
    SETTING_CCD,
    SETTING_FORCE_LASTS,
    SETTING_RULE_ORDER,
    SETTING_SEED,
    SETTING_SIZE,
    SETTING_ORIGIN,
    SETTING_WALLS,
    SETTING_FRICTION,
    SETTING_GRAVITY,
    SETTING_ATTRACTION,
    SETTING_SOFTENING,
    SETTING_DRAG,
    SETTING_SLEEP,
    SETTING_MEASURE_LINKS,
    SETTING_COUNT
} SettingId;

/* Bit n stands for SettingId n. */
typedef uint64_t SettingSet;

#define SETTING_BIT(id) ((SettingSet)1 << (id))
#define LOOP_SETTINGS (SETTING_BIT(SETTING_INTEGRATOR) - 1)
#define WORLD_SETTINGS ((SETTING_BIT(SETTING_COUNT) - 1) & ~LOOP_SETTINGS)
#define LANE_SETTINGS (SETTING_BIT(SETTING_SEED) - 1)
#define OPTION_SETTINGS (LANE_SETTINGS | SETTING_BIT(SETTING_SEED))
/* The loop's settings that can change a result, and so rewind with the world. */
#define REWOUND_SETTINGS \
    (SETTING_BIT(SETTING_HZ) | SETTING_BIT(SETTING_STEP) | SETTING_BIT(SETTING_BUG))

#define MACHINE_SETTINGS (SETTING_BIT(SETTING_BUG) - SETTING_BIT(SETTING_FRAMES))
#define NET_SETTINGS (SETTING_BIT(SETTING_INTEGRATOR) - SETTING_BIT(SETTING_NET))
/* Those of the network link between peers: latency, jitter and loss. */
#define LINK_SETTINGS (SETTING_BIT(SETTING_INPUT_DELAY) - SETTING_BIT(SETTING_LATENCY))
/* The settings that cannot change in mid-run. */
#define START_SETTINGS (SETTING_BIT(SETTING_SEED) | (NET_SETTINGS & ~LINK_SETTINGS))
/* The settings that an engine's preset has. A key that is given with `engine` overrides them. */
#define PRESET_SETTINGS                                                                 \
    (LANE_SETTINGS & ~MACHINE_SETTINGS & ~NET_SETTINGS & ~SETTING_BIT(SETTING_ENGINE) & \
     ~SETTING_BIT(SETTING_TIMESCALE) & ~SETTING_BIT(SETTING_BUG))

typedef struct {
    LoopDef loop;
    WorldDef world;
} Settings;

/* New values for the settings that are `given`. All zeros changes nothing. */
typedef struct {
    SettingSet given;
    Settings values;
} SettingChanges;

/* A sweep overrides a lane's own keys, other than net=off, which marks the reference of a match. */
static inline SettingSet settings_kept_in_sweeps(const SettingChanges *own) {
    return own->values.loop.net.mode == NET_OFF ? SETTING_BIT(SETTING_NET) : 0;
}

typedef struct {
    const char *name;
    const char *values; /* for --help, such as "N|off|auto" */
    const char *help;   /* at most 50 characters */
} SettingInfo;

const SettingInfo *setting_info(SettingId id);
Settings settings_default(void);
/* If the changes name an engine, its preset is applied too. */
void settings_apply(Settings *settings, const SettingChanges *changes);
SettingSet settings_differing(const Settings *a, const Settings *b);
/* The fewest changes that turn `from` into `to`. */
SettingChanges settings_changes(const Settings *from, const Settings *to);

/* Reads one value, as an option gives it, and adds it to `changes`; a later value replaces an
 * earlier one. A frame pattern's items go into `arena`. Reports and returns false if it is bad. */
bool setting_parse(SettingChanges *changes, SettingId id, const char *value, Place place,
                   Arena *arena, Diagnostics *diagnostics);
/* Adds the value alone, spelt so that setting_parse reads it back exactly. */
void setting_write(Text *out, const Settings *settings, SettingId id);

#endif
