/* Draws a lesson's verdict, which says in large characters what its lanes' labels say. */
#include "view/paint/large.h"
#include "view/parts.h"

LaneJudgement judgement_on_show(const Sim *sim, const Lane *lane) {
    return lesson_hides_verdict(sim) || sim->lesson.step < 0 || !lesson_judgements_apply(sim)
               ? JUDGED_NOT
               : lesson_judgement(sim->scene, lane->index);
}

Ink ink_for_judgement(LaneJudgement judgement) {
    return judgement == JUDGED_WRONG   ? INK_ALARM
           : judgement == JUDGED_LUCKY ? INK_NOTICE
                                       : INK_CODE;
}

/* The shortest way to tell the lanes apart: the one that is the answer, the only wrong one, the
 * right ones, or else the wrong ones. */
static LaneJudgement judgement_to_tell(const Scene *scene) {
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

static bool draw_large(const Screen *screen, LaneJudgement judgement, unsigned lanes) {
    Rect rect = screen->layout.title;
    rect.rows += screen->layout.notes.rows;
    Text text = {0};
    text_add(&text, judgement == JUDGED_ANSWER ? "IT IS " : "");
    add_numbers(&text, lanes, "+");
    if (judgement != JUDGED_ANSWER) {
        text_format(&text, "%s %s", __builtin_popcount(lanes) == 1 ? " IS" : "",
                    judgement == JUDGED_RIGHT ? "RIGHT" : "WRONG");
    }
    const bool fits = large_fits(rect, text_string(&text));
    if (fits) {
        canvas_fill(screen->canvas, rect, ' ', INK_PLAIN);
        large_write(screen->canvas, rect, text_string(&text),
                    solid_cell(screen->glyphs, ink_for_judgement(judgement).color));
    }
    text_free(&text);
    return fits;
}

void verdict_draw(const Screen *screen) {
    const Sim *const sim = screen->sim;
    const LaneJudgement judgement = judgement_to_tell(sim->scene);
    const unsigned lanes = lesson_lanes_judged(sim->scene, judgement);
    const bool is_as_written = lesson_judgements_apply(sim);
    Text text = {0};
    if (lanes == 0) {
        text_add(&text, "Each true value now stands beside the measured one.");
    } else if (!is_as_written || !draw_large(screen, judgement, lanes)) {
        const bool is_one = __builtin_popcount(lanes) == 1;
        text_add(&text, is_as_written ? "Lane" : "Before your changes, lane");
        text_add(&text, is_one ? " " : "s ");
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
