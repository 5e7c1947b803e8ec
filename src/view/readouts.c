/* A scene's measured numbers beside the true ones: for the back of the room where there is space.
 */
#include <string.h>

#include "parts.h"
#include "ticklab/sim/telemetry.h"

enum { BIG_DIGIT_COLS = 3, ROOM_FOR_BIG_NUMBER = 8 * BIG_DIGIT_COLS };

static const char BIG_CHARACTERS[] = "0123456789-.e+";
static const char *const BIG_ROWS[BIG_DIGIT_ROWS] = {
    " _     _  _     _  _  _  _  _        _    ",
    "| |  | _| _||_||_ |_   ||_||_| _    |_  + ",
    "|_|  ||_  _|  | _||_|  ||_| _|    o |_    ",
};

/* Before the first frame it would give a lesson's answer away. */
static bool is_secret(const Lane *lane) {
    return !telemetry_frame(lane, 0);
}

static NumberText value_text(const Lane *lane, int index) {
    double value = (double)NAN;
    const bool has_value = !is_secret(lane) && lane_readout(lane, index, &value);
    return number_rounded(has_value ? value : (double)NAN,
                          lane->sim->scene->readouts[index].decimals);
}

/* A number that is still on its way to `until` is not wrong yet. */
static bool looks_wrong(const Lane *lane, int index) {
    const Readout *const readout = &lane->sim->scene->readouts[index];
    const NumberText value = value_text(lane, index);
    return readout->has_truth && strcmp(value.text, "-") != 0 &&
           lane_has_reached(lane, readout->until) &&
           strcmp(value.text, number_rounded(readout->truth, readout->decimals).text) != 0;
}

void readout_write(Pen *pen, const Lane *lane, int index) {
    const Readout *const readout = &lane->sim->scene->readouts[index];
    const char *const unit =
        readout->unit ? readout->unit : quantity_info(readout->probe.quantity)->unit;
    const Ink ink =
        looks_wrong(lane, index) ? (Ink){COLOR_HUE_RED, STYLE_BOLD | STYLE_REVERSE} : INK_STRONG;
    pen_format(pen, INK_PLAIN, " %s ", readout->label);
    if (is_secret(lane)) {
        pen_write(pen, INK_STRONG, "?");
        return;
    }
    pen_format(pen, ink, "%s%s%s", value_text(lane, index).text,
               unit[0] && strcmp(unit, "x") != 0 ? " " : "", unit);
    if (readout->has_truth) {
        pen_format(pen, INK_PLAIN, " (true %s)",
                   number_rounded(readout->truth, readout->decimals).text);
    }
}

static void draw_big_number(Canvas *canvas, Rect rect, const char *number, Ink ink) {
    for (int row = 0; row < BIG_DIGIT_ROWS; row++) {
        Pen pen = pen_at(canvas, rect, row);
        pen.col += BIG_DIGIT_COLS;
        for (const char *at = number; *at; at++) {
            const size_t index = (size_t)(strchr(BIG_CHARACTERS, *at) - BIG_CHARACTERS);
            pen_format(&pen, ink, "%.*s", BIG_DIGIT_COLS, BIG_ROWS[row] + index * BIG_DIGIT_COLS);
        }
    }
}

void readouts_draw(const Screen *screen, const Lane *lane) {
    const Pane *const pane = &screen->layout->panes[lane->index];
    const int count = screen->sim->scene->readout_count;
    Rect rect = pane->readouts;
    if (rect.rows == 0) {
        return;
    }
    int first_row = 0;
    if (pane->big_readout) {
        draw_big_number(screen->canvas, rect, value_text(lane, 0).text,
                        looks_wrong(lane, 0) ? INK_ALARM : INK_STRONG);
        rect.col += ROOM_FOR_BIG_NUMBER + BIG_DIGIT_COLS;
        rect.cols -= ROOM_FOR_BIG_NUMBER + BIG_DIGIT_COLS;
        first_row = count < rect.rows;
    }
    const int per_row = (count + rect.rows - 1) / rect.rows;
    for (int i = 0; i < count; i++) {
        const Rect slot = {rect.col + i % per_row * (rect.cols / per_row), rect.row,
                           rect.cols / per_row, rect.rows};
        Pen pen = pen_at(screen->canvas, slot, first_row + i / per_row);
        readout_write(&pen, lane, i);
    }
}
