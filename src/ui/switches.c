/* The menu of wrong loops and faults. Each line flips one setting away from the right value. */
#include "state.h"

typedef struct {
    const char *name, *summary;
    SettingId setting;
    Settings wrong; /* only `setting` counts */
} Switch;

static const Switch SWITCHES[] = {
    {"per-frame", "one step of dt a frame: speed follows the machine", SETTING_STEP,
     .wrong.loop.step = STEP_PER_FRAME},
    {"variable", "one step as long as the frame: results vary", SETTING_STEP,
     .wrong.loop.step = STEP_VARIABLE},
    {"semi-fixed", "steps of dt, then the frame's remainder", SETTING_STEP,
     .wrong.loop.step = STEP_SEMI_FIXED},
    {"no interp", "draws the last tick as it is: stutter", SETTING_INTERP,
     .wrong.loop.interp = INTERP_OFF},
    {"extrapolate", "draws a guess ahead of the last tick", SETTING_INTERP,
     .wrong.loop.interp = INTERP_EXTRAPOLATE},
    {"no cap", "runs every tick that is owed: overload spirals", SETTING_MAX_STEPS,
     .wrong.loop.max_steps = MAX_STEPS_OFF},
    {"literal cap", "5 ticks a frame at any timescale: eats fast-forward", SETTING_MAX_STEPS,
     .wrong.loop.max_steps = 5},
    {"no ccd", "tests for overlap only: fast bodies tunnel", SETTING_CCD, .wrong.world.ccd = false},
    {"euler", "moves by the old velocity: springs gain energy", SETTING_INTEGRATOR,
     .wrong.world.integrator = INTEGRATOR_EULER},
    {"semi-implicit", "first order, but bounded below its stability limit", SETTING_INTEGRATOR,
     .wrong.world.integrator = INTEGRATOR_SEMI_IMPLICIT},
    {"rk4", "fourth order, but slowly loses energy", SETTING_INTEGRATOR,
     .wrong.world.integrator = INTEGRATOR_RK4},
};

/* A line's meaning is its switch's index, or after those a fault, or after those the split. */
enum { FIRST_FAULT = COUNT_OF(SWITCHES), SPLIT = FIRST_FAULT + FAULT_COUNT };

static bool is_on(int meaning, const Lane *lane) {
    const Settings settings = lane_settings(lane);
    if (meaning >= FIRST_FAULT) {
        return settings.loop.faults >> (meaning - FIRST_FAULT) & 1;
    }
    Settings flipped = settings;
    settings_apply(&flipped, &(SettingChanges){SETTING_BIT(SWITCHES[meaning].setting),
                                               SWITCHES[meaning].wrong});
    return settings_differing(&settings, &flipped) == 0;
}

/* Among the lanes that the keys go to: on in all, in some, or in none. */
static const char *mark(int meaning, const Ui *ui) {
    const Sim *const sim = ui->sim;
    const bool in_first = is_on(meaning, focused_lane(ui));
    for (int i = 1; i < sim->lane_count && ui->view.focus == EVERY_LANE; i++) {
        if (is_on(meaning, &sim->lanes[i]) != in_first) {
            return "[~]";
        }
    }
    return in_first ? "[x]" : "[ ]";
}

void switches_list(Ui *ui) {
    const Sim *const sim = ui->sim;
    ui->menu.menu.title = sim->lane_count == 1 ? "Wrong loops and faults"
                          : ui->view.focus == EVERY_LANE
                              ? "Wrong loops and faults for all lanes; ~ is in some; Tab picks one"
                              : focused_lane(ui)->label;
    ui->menu.menu.footer = "Up and Down choose, Enter switches, Esc closes";
    for (int i = 0; i < FIRST_FAULT; i++) {
        menus_add(ui, (MenuItem){SWITCHES[i].name, SWITCHES[i].summary, mark(i, ui), NULL}, i);
    }
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        menus_add(ui,
                  (MenuItem){fault_name(fault), fault_summary(fault),
                             mark(FIRST_FAULT + (int)fault, ui), NULL},
                  FIRST_FAULT + (int)fault);
    }
    if (sim->lane_count == 1) {
        menus_add(ui,
                  (MenuItem){"side by side", "start again, with the right loop beside these", "-->",
                             NULL},
                  SPLIT);
    }
}

void switches_flip(Ui *ui, int meaning) {
    if (meaning == SPLIT) {
        ui->menu.kind = MENU_NONE;
        prompts_leave(ui, ACTION_NONE, (Request){.kind = REQUEST_SPLIT});
        return;
    }
    const Settings settings = lane_settings(focused_lane(ui));
    SettingChanges changes = {SETTING_BIT(SETTING_BUG), settings};
    if (meaning >= FIRST_FAULT) {
        changes.values.loop.faults ^= 1U << (meaning - FIRST_FAULT);
    } else {
        const Switch *const entry = &SWITCHES[meaning];
        changes =
            (SettingChanges){SETTING_BIT(entry->setting),
                             is_on(meaning, focused_lane(ui)) ? settings_default() : entry->wrong};
    }
    control_command(ui, &(Command){.kind = COMMAND_SET, .set = changes}, false);
}
