/* The instrument for input lag: the last press's legs, as numbers and as one bar. */
#include "view/parts.h"

/* It is the same in every lane, so that their bars can be compared. */
#define TIME_PER_COLUMN (5 * MILLISECOND)

static const struct {
    const char *name;
    Color color;
} LEGS[LAG_LEGS] = {
    [LAG_FRAME] = {"frame", COLOR_HUE_BLUE},
    [LAG_TICK] = {"tick", COLOR_HUE_GREEN},
    [LAG_INTERP] = {"interp", COLOR_HUE_ORANGE},
    [LAG_DISPLAY] = {"display", COLOR_HUE_MAGENTA},
};

enum { COLS_FOR_NAMES = 60 };

static NumberText in_milliseconds(RealTime time) {
    return number_rounded(real_seconds(time) * 1000, 0);
}

void lag_draw_legs(const Screen *screen, const Lane *lane) {
    const Rect rect = screen->layout->panes[lane->index].lag;
    if (rect.rows == 0) {
        return;
    }
    const RealTime *const legs = lane->lag.result;
    Pen pen = pen_at(screen->canvas, rect, 0);
    pen_write(&pen, INK_FAINT, " lag ");
    if (!lane->lag.has_result) {
        pen_write(&pen, INK_FAINT, "shows after a press of an arrow key");
        return;
    }
    pen_format(&pen, INK_STRONG, "%3s ms",
               number_rounded(lane_value(lane, QUANTITY_LAG) * 1000, 0).text);
    for (LagLeg leg = 0; leg < LAG_LEGS; leg++) {
        pen_format(&pen, (Ink){(Tint)LEGS[leg].color, 0}, " %.*s %-2s",
                   rect.cols < COLS_FOR_NAMES ? 1 : 9, LEGS[leg].name,
                   in_milliseconds(legs[leg]).text);
    }
    pen_put(&pen, INK_PLAIN, ' ');
    const int start = pen.col;
    RealTime sum = TIME_PER_COLUMN / 2;
    for (LagLeg leg = 0; leg < LAG_LEGS; leg++) {
        sum += legs[leg];
        pen_fill_to(&pen, (Ink){(Tint)LEGS[leg].color, STYLE_REVERSE}, (uint32_t)LEGS[leg].name[0],
                    start + (int)int64_min(sum / TIME_PER_COLUMN, rect.cols));
    }
}
