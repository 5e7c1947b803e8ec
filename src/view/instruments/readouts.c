/* Draws a scene's readouts beside their true values, the first in large digits if it has room. */
#include <stdio.h>
#include <string.h>

#include "ticklab/sim/lesson.h"
#include "view/parts.h"

/* A large character is 3 pixels wide, with a gap of one after it. A pixel is two columns wide. */
enum { PIXEL_COLS = 2, PIXELS_ACROSS = 4, ROOM_FOR_BIG_NUMBER = 40, LEAST_COLS_BESIDE = 30 };

static const char BIG_CHARACTERS[] = "0123456789-e+.";
static const char *const BIG_ROWS[BIG_DIGIT_ROWS] = {
    "###  #  ### ### # # ### ### ### ### ###     ###       ",
    "# # ##    #   # # # #   #     # # # # #     #    #    ",
    "# #  #  ### ### ### ### ###   # ### ### ### ##  ###   ",
    "# #  #  #     #   #   # # #   # # #   #     #    #    ",
    "### ### ### ###   # ### ###   # ### ###     ###     # ",
};

/* Before the first frame, a readout would give a lesson's answer away. */
static bool is_hidden(const Screen *screen, const Lane *lane) {
    return lane->state.tick == 0 && !sim_has_drawn(screen->sim, lane);
}

static NumberText value_text(const Screen *screen, const Lane *lane, int index) {
    return is_hidden(screen, lane)
               ? number_rounded((double)NAN, 0)
               : readout_text(&screen->sim->monitors[lane->index].measurements, index);
}

static bool shows_truth(const Screen *screen, const Lane *lane, int index) {
    return lane->scene->readouts[index].has_truth && screen->sim->interference != RUN_CHANGED &&
           !lesson_hides_verdict(screen->sim, lane);
}

/* Whether the value differs from the true one. Before the readout's `until`, it never does. */
static bool differs(const Screen *screen, const Lane *lane, int index) {
    const Readout *const readout = &lane->scene->readouts[index];
    const NumberText value = value_text(screen, lane, index);
    return shows_truth(screen, lane, index) && strcmp(value.text, "-") != 0 &&
           lane_has_reached(lane, readout->until) &&
           strcmp(value.text, number_rounded(readout->truth, readout->decimals).text) != 0;
}

/* A value that differs from a mere reference is no alarm, since it may be nearer the truth. */
static Ink ink_of(const Screen *screen, const Lane *lane, int index) {
    return !differs(screen, lane, index)               ? INK_STRONG
           : lane->scene->readouts[index].is_reference ? INK_NOTICE
                                                       : INK_ALARM;
}

static void write_truth(Pen *pen, const Readout *readout) {
    const NumberText number = number_rounded(readout->truth, readout->decimals);
    char text[sizeof number.text + 16];
    const int length =
        snprintf(text, sizeof text, " (%s %s)", readout_truth_word(readout), number.text);
    if (length > pen_room(pen) && readout->is_reference) {
        snprintf(text, sizeof text, " (ref %s)", number.text);
    }
    pen_write_whole(pen, INK_PLAIN, text);
}

void readout_write(Pen *pen, const Screen *screen, const Lane *lane, int index) {
    const Readout *const readout = &lane->scene->readouts[index];
    const char *const unit = readout_unit(readout);
    const NumberText value = value_text(screen, lane, index);
    /* If room is short, cut the label, because a number that is cut would be misread. */
    Pen label = *pen;
    label.end -= text_width(value.text) + 1;
    pen_format(&label, INK_PLAIN, " %s", readout->label);
    pen->col = label.col;
    pen_put(pen, INK_PLAIN, ' ');
    if (is_hidden(screen, lane)) {
        pen_write(pen, INK_STRONG, "?");
        return;
    }
    pen_format(pen, ink_of(screen, lane, index), "%s%s%s%s", value.text,
               unit[0] && strcmp(unit, "x") != 0 ? " " : "", unit,
               differs(screen, lane, index) && !readout->is_reference ? " !" : "");
    if (readout_now(&screen->sim->monitors[lane->index].measurements, index).is_stale) {
        pen_write_whole(pen, INK_NOTICE, " (old; r redoes it)");
    } else if (shows_truth(screen, lane, index)) {
        write_truth(pen, readout);
    }
}

static void draw_big_row(Pen *pen, const char *pixels, const char *number, Cell pixel) {
    for (const char *at = number; *at; at++) {
        const char *const first =
            pixels + (strchr(BIG_CHARACTERS, *at) - BIG_CHARACTERS) * PIXELS_ACROSS;
        for (int i = 0; i < PIXELS_ACROSS && first[i]; i++) {
            for (int j = 0; j < PIXEL_COLS && pen->col < pen->end; j++) {
                *canvas_cell(pen->canvas, pen->col++, pen->row) =
                    first[i] == ' ' ? cell_of(' ', INK_PLAIN) : pixel;
            }
        }
    }
}

/* Returns the columns that it takes, or 0 if it would leave too few for the lines beside it. */
static int draw_big_number(const Screen *screen, Rect rect, const Lane *lane) {
    const NumberText number =
        is_hidden(screen, lane) ? (NumberText){""} : value_text(screen, lane, 0);
    const int cols = PIXEL_COLS * (1 + PIXELS_ACROSS * text_width(number.text));
    if (rect.cols - cols < LEAST_COLS_BESIDE) {
        return 0;
    }
    const Tint color = differs(screen, lane, 0) ? ink_of(screen, lane, 0).color : COLOR_HUE_INK;
    /* On a screen with shades, a # on a background of its own colour looks solid. */
    const Cell pixel = {screen->glyphs == GLYPHS_ASCII ? '#' : GLYPH_FULL_BLOCK, color, STYLE_BOLD,
                        color};
    int end = rect.col + ROOM_FOR_BIG_NUMBER;
    for (int row = 0; row < BIG_DIGIT_ROWS; row++) {
        Pen pen = pen_at(screen->canvas, rect, 1 + row);
        pen.col += PIXEL_COLS;
        draw_big_row(&pen, BIG_ROWS[row], number.text, pixel);
        end = int_max(end, pen.col);
    }
    return end - rect.col;
}

void readouts_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const Pane *const pane = &screen->layout.panes[lane->index];
    const int count = screen->sim->scene->readout_count;
    int first_row = 0;
    if (pane->big_readout && !readout_is_hash(&lane->scene->readouts[0])) {
        const int taken = draw_big_number(screen, rect, lane);
        rect.col += taken;
        rect.cols -= taken;
        first_row = 1 + (BIG_DIGIT_ROWS - count) / 2;
    }
    const int per_row = (count + rect.rows - 1) / rect.rows;
    for (int i = 0; i < count; i++) {
        const Rect slot = {rect.col + i % per_row * (rect.cols / per_row), rect.row,
                           rect.cols / per_row, rect.rows};
        Pen pen = pen_at(screen->canvas, slot, first_row + i / per_row);
        readout_write(&pen, screen, lane, i);
    }
}
