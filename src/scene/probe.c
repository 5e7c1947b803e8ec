/* The table of quantities: their names and units, and when they are measured. */
#include "ticklab/scene/logic.h"
#include "ticklab/text/spelling.h"

#define OF_BODY .of_body = true
#define PER_FRAME .per_frame = true

static const QuantityInfo QUANTITIES[] = {
    [QUANTITY_X] = {"x", "m", OF_BODY},
    [QUANTITY_Y] = {"y", "m", OF_BODY},
    [QUANTITY_VX] = {"vx", "m/s", OF_BODY},
    [QUANTITY_VY] = {"vy", "m/s", OF_BODY},
    [QUANTITY_ANGLE] = {"angle", "deg", OF_BODY},
    [QUANTITY_SPIN] = {"spin", "deg/s", OF_BODY},
    [QUANTITY_FX] = {"fx", "N", OF_BODY},
    [QUANTITY_FY] = {"fy", "N", OF_BODY},
    [QUANTITY_SPEED] = {"speed", "m/s", OF_BODY},
    [QUANTITY_ASLEEP] = {"asleep", "", OF_BODY},
    [QUANTITY_DRAWN_X] = {"drawn-x", "m", OF_BODY, PER_FRAME},
    [QUANTITY_DRAWN_Y] = {"drawn-y", "m", OF_BODY, PER_FRAME},
    [QUANTITY_DRAWN_ANGLE] = {"drawn-angle", "deg", OF_BODY, PER_FRAME},
    [QUANTITY_DRAWN_SPEED] = {"drawn-speed", "m/s", OF_BODY, PER_FRAME},
    [QUANTITY_DRAWN_SPIN] = {"drawn-spin", "deg/s", OF_BODY, PER_FRAME},
    [QUANTITY_SCREEN_X] = {"screen-x", "m", OF_BODY, PER_FRAME},
    [QUANTITY_SCREEN_Y] = {"screen-y", "m", OF_BODY, PER_FRAME},
    [QUANTITY_ENERGY] = {"energy", .unit = "J"},
    [QUANTITY_ENERGY_RATIO] = {"energy-ratio", .unit = ""},
    [QUANTITY_KINETIC] = {"kinetic", .unit = "J"},
    [QUANTITY_MOMENTUM_X] = {"momentum-x", .unit = "kg m/s"},
    [QUANTITY_MOMENTUM_Y] = {"momentum-y", .unit = "kg m/s"},
    [QUANTITY_ANGULAR_MOMENTUM] = {"angular-momentum", .unit = "kg m2/s"},
    [QUANTITY_BODIES] = {"bodies", .unit = ""},
    [QUANTITY_LINKS] = {"links", .unit = ""},
    [QUANTITY_HASH] = {"hash", .unit = ""},
    [QUANTITY_BLOWN_UP] = {"blown-up", .unit = ""},
    [QUANTITY_TICKS] = {"ticks", .unit = ""},
    [QUANTITY_GAME_TIME] = {"game-time", .unit = "s"},
    [QUANTITY_PUSHES] = {"pushes", .unit = ""},
    [QUANTITY_DESYNCED] = {"desynced", .unit = ""},
    [QUANTITY_DESYNC_TICK] = {"desync-tick", .unit = ""},
    [QUANTITY_FRAMES] = {"frames", "", PER_FRAME},
    [QUANTITY_REAL_TIME] = {"real-time", "s", PER_FRAME},
    [QUANTITY_DELTA] = {"delta", "s", PER_FRAME},
    [QUANTITY_STEPS] = {"steps", "", PER_FRAME},
    [QUANTITY_ALPHA] = {"alpha", "", PER_FRAME},
    [QUANTITY_CAP_HITS] = {"cap-hits", "", PER_FRAME},
    [QUANTITY_DROPPED] = {"dropped", "s", PER_FRAME},
    [QUANTITY_TIMESCALE] = {"timescale", "", PER_FRAME},
    [QUANTITY_PACE] = {"pace", "", PER_FRAME},
    [QUANTITY_STALLS] = {"stalls", "", PER_FRAME},
    [QUANTITY_ROLLBACKS] = {"rollbacks", "", PER_FRAME},
    [QUANTITY_ROLLBACK_DEPTH] = {"rollback-depth", "ticks", PER_FRAME},
    [QUANTITY_LAG] = {"lag", "s", PER_FRAME},
    [QUANTITY_LAG_FRAME] = {"lag-frame", "s", PER_FRAME},
    [QUANTITY_LAG_TICK] = {"lag-tick", "s", PER_FRAME},
    [QUANTITY_LAG_INTERP] = {"lag-interp", "s", PER_FRAME},
    [QUANTITY_LAG_DISPLAY] = {"lag-display", "s", PER_FRAME},
    [QUANTITY_FORMULA] = {"", .unit = ""},
    [QUANTITY_REPORTED] = {"", "", PER_FRAME},
};

const QuantityInfo *quantity_info(Quantity quantity) {
    return &QUANTITIES[quantity];
}

Quantity quantity_named(const char *typed) {
    Quantity quantity = 0;
    while (quantity < QUANTITY_COUNT && !spelling_is(typed, QUANTITIES[quantity].name)) {
        quantity++;
    }
    return quantity;
}

bool probe_is_per_frame(Probe probe) {
    return probe.formula ? probe.formula->per_frame : QUANTITIES[probe.quantity].per_frame;
}

bool probe_needs_guest(Probe probe) {
    return probe.formula ? probe.formula->needs_guest : probe.quantity == QUANTITY_REPORTED;
}
