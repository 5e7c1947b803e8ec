/* Draws a lesson's verdict, which says in large characters what its lanes' labels say, and beside
 * it how the votes came out. */
#include "view/paint/large.h"
#include "view/parts.h"

/* The columns of the votes beside the large characters, and of the longest bar among them. */
enum { VOTES_COLS = 29, BAR_COLS = 12 };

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

/* What the verdict says, and of which lanes. */
typedef struct {
    LaneJudgement judgement;
    unsigned lanes;
} Announcement;

/* The answer to the question, if the lesson states it. Otherwise the shortest way to tell the lanes
 * apart: the only wrong one, the right ones, or else the wrong ones. */
static Announcement verdict_of(const Scene *scene) {
    const unsigned answer = lesson_answer(scene);
    const unsigned wrong = lesson_lanes_judged(scene, JUDGED_WRONG);
    const unsigned right = lesson_lanes_judged(scene, JUDGED_RIGHT);
    return answer                                    ? (Announcement){JUDGED_ANSWER, answer}
           : right && __builtin_popcount(wrong) != 1 ? (Announcement){JUDGED_RIGHT, right}
                                                     : (Announcement){JUDGED_WRONG, wrong};
}

static void add_headline(Text *out, Announcement verdict) {
    text_add(out, verdict.judgement == JUDGED_ANSWER ? "LANE " : "");
    text_add_numbers(out, verdict.lanes, "+", "+");
    if (verdict.judgement != JUDGED_ANSWER) {
        text_format(out, "%s %s", __builtin_popcount(verdict.lanes) == 1 ? " IS" : "",
                    verdict.judgement == JUDGED_RIGHT ? "RIGHT" : "WRONG");
    }
}

static void add_sentence(Text *out, Announcement verdict, bool is_as_written) {
    const bool is_one = __builtin_popcount(verdict.lanes) == 1;
    if (verdict.lanes == 0) {
        text_add(out, "Each true value now stands beside the measured one.");
        return;
    }
    text_add(out, is_as_written ? "Lane" : "Before the changes, lane");
    text_add(out, is_one ? " " : "s ");
    text_add_numbers(out, verdict.lanes, ", ", " and ");
    text_format(out, " %s %s.", is_as_written ? (is_one ? "is" : "are") : (is_one ? "was" : "were"),
                verdict.judgement == JUDGED_ANSWER  ? "the answer"
                : verdict.judgement == JUDGED_RIGHT ? "right"
                                                    : "wrong");
}

/* The votes. */

static int most_votes(const View *view) {
    int most = 0;
    for (int i = 0; i < MAX_LANES && view->role != ROLE_ALONE; i++) {
        most = int_max(most, view->votes.counts[i]);
    }
    return most;
}

static bool has_votes(const View *view) {
    return view->votes.choice > 0 || most_votes(view) > 0;
}

/* Returns the ink for it. */
static Ink add_own_result(Text *out, const Votes *votes) {
    const bool is_correct = votes->choice > 0 && choice_is_among(votes->choice, votes->answer);
    if (votes->choice > 0 && votes->answer == 0) {
        text_format(out, "You chose %d. It gets no score.", votes->choice);
    } else if (votes->choice > 0) {
        text_format(out, "%s Score: %d of %d", is_correct ? "Correct!" : "Incorrect.",
                    votes->score.correct, votes->score.total);
    }
    return is_correct ? INK_CODE : INK_NOTICE;
}

static void write_bar(Pen pen, const Screen *screen, int lane) {
    const Votes *const votes = &screen->view->votes;
    const int most = most_votes(screen->view);
    const int count = votes->counts[lane];
    const Ink ink = ink_for_lane(lane);
    pen_format(&pen, ink_reversed(ink), " %d)", lane + 1);
    pen_put(&pen, INK_PLAIN, ' ');
    pen_fill_to(&pen, ink, screen->glyphs == GLYPHS_ASCII ? '=' : GLYPH_FULL_BLOCK,
                pen.col + (count * BAR_COLS + most - 1) / most);
    pen_format(&pen, INK_STRONG, "%s%d vote%s", count > 0 ? " " : "", count, count == 1 ? "" : "s");
}

static void draw_votes(const Screen *screen, Rect rect) {
    const Votes *const votes = &screen->view->votes;
    const int bars = most_votes(screen->view) > 0 ? screen->sim->lane_count : 0;
    Text own = {0};
    const Ink ink = add_own_result(&own, votes);
    const bool names_choice = votes->choice > 0 && votes->answer != 0 && bars + 2 <= rect.rows;
    const int rows = bars + names_choice + (own.length > 0);
    RowWriter writer = {screen->canvas, rect, (rect.rows - rows) / 2};
    for (int i = 0; i < bars; i++) {
        write_bar(next_row(&writer), screen, i);
    }
    if (names_choice) {
        Pen pen = next_row(&writer);
        pen_format(&pen, INK_PLAIN, "You chose %d.", votes->choice);
    }
    write_paragraph(&writer, ink, text_string(&own));
    text_free(&own);
}

static void write_votes_briefly(RowWriter *writer, const View *view, const Sim *sim) {
    Text text = {0};
    for (int i = 0; i < sim->lane_count && most_votes(view) > 0; i++) {
        text_format(&text, "%s%d for lane %d%s", i == 0 ? "Votes: " : "", view->votes.counts[i],
                    i + 1, i + 1 < sim->lane_count ? ", " : ". ");
    }
    add_own_result(&text, &view->votes);
    write_paragraph(writer, INK_STRONG, text_string(&text));
    text_free(&text);
}

/* The whole. */

void verdict_write(RowWriter *writer, const View *view, const Sim *sim) {
    const Announcement verdict = verdict_of(sim->scene);
    Text text = {0};
    add_sentence(&text, verdict, lesson_judgements_apply(sim));
    write_paragraph(writer, ink_for_judgement(verdict.judgement), text_string(&text));
    text_free(&text);
    if (has_votes(view)) {
        write_votes_briefly(writer, view, sim);
    }
}

bool verdict_draw_large(const Screen *screen) {
    const Announcement verdict = verdict_of(screen->sim->scene);
    Rect all = screen->layout.title;
    all.rows += screen->layout.notes.rows;
    Rect large = all;
    large.cols -= has_votes(screen->view) ? int_max(VOTES_COLS, all.cols / 3) + 1 : 0;
    Text text = {0};
    add_headline(&text, verdict);
    const bool fits = verdict.lanes != 0 && lesson_judgements_apply(screen->sim) &&
                      large_fits(large, text_string(&text));
    if (fits) {
        canvas_fill(screen->canvas, all, ' ', INK_PLAIN);
        large_write(screen->canvas, large, text_string(&text),
                    solid_cell(screen->glyphs, ink_for_judgement(verdict.judgement).color));
    }
    if (fits && has_votes(screen->view)) {
        draw_votes(screen, (Rect){large.cols + 1, all.row, all.cols - large.cols - 1, all.rows});
    }
    text_free(&text);
    return fits;
}
