#include "ticklab/measure/row.h"

const LogFormat *log_format(LogKind kind) {
    static const LogFormat formats[LOG_KIND_COUNT] = {
        [LOG_TRACE] = {"trace", "tick", true, 7, {"time", "x", "y", "vx", "vy", "angle", "spin"}},
        [LOG_FRAMES] = {"frame log",
                        "frame",
                        false,
                        8,
                        {"real", "delta", "steps", "tick", "alpha", "dropped", "presented",
                         "shown"}},
        [LOG_DRAWN] =
            {"draw log", "frame", true, 6, {"real", "x", "y", "angle", "camera_x", "camera_y"}},
    };
    return &formats[kind];
}
