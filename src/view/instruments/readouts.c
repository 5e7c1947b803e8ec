/* Draws a scene's readouts beside their true values, and the first again in large digits. */
#include <stdio.h>
#include <string.h>

#include "view/paint/large.h"
#include "view/parts.h"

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
           !lesson_hides_verdict(screen->sim);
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

void large_number_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const LaneJudgement judgement = judgement_on_show(screen->sim, lane);
    /* A lane may be wrong in another way than this number shows. */
    const bool is_true_anyway =
        judgement == JUDGED_WRONG && shows_truth(screen, lane, 0) && !differs(screen, lane, 0);
    const Tint color = judgement != JUDGED_NOT && !is_true_anyway
                           ? ink_for_judgement(judgement).color
                       : differs(screen, lane, 0) ? ink_of(screen, lane, 0).color
                                                  : COLOR_HUE_INK;
    if (!is_hidden(screen, lane)) {
        large_write(screen->canvas, rect, value_text(screen, lane, 0).text,
                    solid_cell(screen->glyphs, color));
    }
}

void readouts_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const int count = screen->sim->scene->readout_count;
    const int per_row = (count + rect.rows - 1) / rect.rows;
    for (int i = 0; i < count; i++) {
        const Rect slot = {rect.col + i % per_row * (rect.cols / per_row), rect.row,
                           rect.cols / per_row, rect.rows};
        Pen pen = pen_at(screen->canvas, slot, i / per_row);
        readout_write(&pen, screen, lane, i);
    }
}
