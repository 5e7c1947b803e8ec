/* Draws the answer of a lesson: the verdict in large characters, and the fix as a difference of
 * code. Both follow from the lanes, so neither can disagree with what has run. */
#include "ticklab/sim/lesson.h"
#include "view/paint/large.h"
#include "view/parts.h"

enum { FIX_INDENT = 4 };

Judgement judgement_on_show(const Sim *sim, const Lane *lane) {
    return lesson_hides_verdict(sim) || sim->lesson.step < 0 || !lesson_is_as_written(sim)
               ? JUDGED_NOT
               : lesson_judgement(sim->scene, lane->index);
}

Ink ink_for_judgement(Judgement judgement) {
    return judgement == JUDGED_WRONG   ? INK_ALARM
           : judgement == JUDGED_LUCKY ? INK_NOTICE
                                       : INK_CODE;
}

/* The shortest way to tell the lanes apart: the one that is the answer, the only wrong one, the
 * right ones, or else the wrong ones. */
static Judgement judgement_to_tell(const Scene *scene) {
    const unsigned wrong = lesson_lanes_judged(scene, JUDGED_WRONG);
    const bool has_one_wrong = __builtin_popcount(wrong) == 1;
    return lesson_lanes_judged(scene, JUDGED_ANSWER)                    ? JUDGED_ANSWER
           : !has_one_wrong && lesson_lanes_judged(scene, JUDGED_RIGHT) ? JUDGED_RIGHT
                                                                        : JUDGED_WRONG;
}

static void add_numbers(Text *out, unsigned lanes, const char *separator) {
    for (int lane = 0; lane < MAX_LANES; lane++) {
        if (lanes >> lane & 1) {
            text_format(out, "%d%s", lane + 1, lanes >> (lane + 1) ? separator : "");
        }
    }
}

static bool draw_large(const Screen *screen, Judgement judgement, unsigned lanes) {
    Rect rect = screen->layout.title;
    rect.rows += screen->layout.notes.rows;
    Text text = {0};
    text_add(&text, judgement == JUDGED_ANSWER ? "IT IS " : "");
    add_numbers(&text, lanes, "+");
    if (judgement != JUDGED_ANSWER) {
        text_format(&text, "%s %s", __builtin_popcount(lanes) == 1 ? " IS" : "",
                    judgement == JUDGED_RIGHT ? "RIGHT" : "WRONG");
    }
    canvas_fill(screen->canvas, rect, ' ', INK_PLAIN);
    const bool fits = large_write(screen->canvas, rect, text_string(&text),
                                  solid_cell(screen->glyphs, ink_for_judgement(judgement).color));
    if (!fits) {
        title_draw(screen);
    }
    text_free(&text);
    return fits;
}

void verdict_draw(const Screen *screen) {
    const Sim *const sim = screen->sim;
    const Judgement judgement = judgement_to_tell(sim->scene);
    const unsigned lanes = lesson_lanes_judged(sim->scene, judgement);
    const bool is_as_written = lesson_is_as_written(sim);
    Text text = {0};
    if (lanes == 0) {
        text_add(&text, "Each true value now stands beside the measured one.");
    } else if (!is_as_written || !draw_large(screen, judgement, lanes)) {
        const bool is_one = __builtin_popcount(lanes) == 1;
        text_format(&text, "%sane%s ", is_as_written ? "L" : "Before your changes, l",
                    is_one ? "" : "s");
        add_numbers(&text, lanes, " and ");
        text_format(&text, " %s %s.",
                    is_as_written ? (is_one ? "is" : "are") : (is_one ? "was" : "were"),
                    judgement == JUDGED_ANSWER  ? "the answer"
                    : judgement == JUDGED_RIGHT ? "right"
                                                : "wrong");
    }
    canvas_write_wrapped(screen->canvas, rect_without_margins(screen->layout.notes), 0,
                         ink_for_judgement(judgement), text_string(&text));
    text_free(&text);
}

/* The fix. */

void fix_write_line(RowWriter *writer, char sign, int depth, const char *text) {
    const Ink ink = sign == '+' ? INK_CODE : sign == '-' ? INK_ALARM : INK_FAINT;
    Pen pen = next_row(writer);
    pen_fill_to(&pen, INK_PLAIN, ' ', pen.col + FIX_INDENT);
    pen_format(&pen, sign == ' ' ? ink : ink_reversed(ink), " %c ", sign);
    pen_format(&pen, ink, " %*s%s", depth * FIX_INDENT, "", text);
}

static void write_loop_line(RowWriter *writer, char sign, const LoopListing *listing,
                            LineRole role) {
    if (listing_has(listing, role)) {
        fix_write_line(writer, sign, listing->lines[role].is_indented, listing->lines[role].text);
    }
}

static int last_line_of(LineSet lines) {
    return 63 - __builtin_clzll(lines);
}

/* The frame's lines from just before the first change to the last. A `while` is shown whole or not
 * at all, since a part of one may look as if it never ended. */
static LineSet context_of(LineSet changed, LineSet shown, const LoopListing *right) {
    const LineSet whole_while = LINE_BIT(LAST_TICK_LINE + 1) - LINE_BIT(LINE_WHILE);
    const LineSet in_frame = changed & ~SETUP_LINES;
    if (in_frame == 0) {
        return 0;
    }
    const LineSet above = shown & ~SETUP_LINES & (LINE_BIT(__builtin_ctzll(in_frame)) - 1);
    const int first = above ? last_line_of(above) : __builtin_ctzll(in_frame);
    const LineSet range = LINE_BIT(last_line_of(in_frame) + 1) - LINE_BIT(first);
    return shown &
           (range | (range & whole_while && listing_has(right, LINE_WHILE) ? whole_while : 0));
}

static void write_loop_fix(RowWriter *writer, const Scene *scene, int wrong_lane, int right_lane) {
    SceneListings listings;
    listings_as_written(&listings, scene);
    const LoopListing *const wrong = &listings.lanes[wrong_lane];
    const LoopListing *const right = &listings.lanes[right_lane];
    const LineSet changed = listing_differences(wrong, right) & listings.shown;
    const LineSet context = context_of(changed, listings.shown, right);
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
        if (changed & LINE_BIT(role)) {
            write_loop_line(writer, '-', wrong, role);
            write_loop_line(writer, '+', right, role);
        } else if (context & LINE_BIT(role)) {
            write_loop_line(writer, ' ', right, role);
        }
    }
}

int fix_write(Canvas *canvas, Rect rect, int first_row, const Scene *scene) {
    const unsigned wrong = lesson_lanes_judged(scene, JUDGED_WRONG);
    const unsigned right = lesson_lanes_judged(scene, JUDGED_RIGHT);
    if (!wrong || !right) {
        return 0;
    }
    const int from = __builtin_ctz(wrong);
    const int to = __builtin_ctz(right);
    RowWriter writer = {canvas, rect, first_row + 2};
    write_loop_fix(&writer, scene, from, to);
    rules_write_fix(&writer, scene, from, to);
    if (writer.row == first_row + 2) {
        return 0;
    }
    Pen pen = pen_at(canvas, rect, first_row + 1);
    pen_format(&pen, INK_FAINT,
               "%*sFrom the code of lane %d (-) to that of lane %d (+):", FIX_INDENT, "", from + 1,
               to + 1);
    return writer.row + 1 - first_row;
}
