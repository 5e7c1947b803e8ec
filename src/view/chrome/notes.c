/* Draws the text above the picture: a scene's notes, a divergence, or a lesson's present step. */
#include <string.h>

#include "ticklab/sim/lesson.h"
#include "view/paint/large.h"
#include "view/parts.h"

/* Further notes of a scene, or of one step of a lesson, are ignored, because laying them out in
 * every frame would be slow. */
enum { MOST_NOTES = 400 };

/* Notes with the same time are the lines of one text. One with a condition stands alone, and in a
 * lesson a `reveal` starts a new text. */
static bool continues(const Scene *scene, const Note *first, const Note *note) {
    return first->condition == note->condition && when_compare(&first->when, &note->when) == 0 &&
           !note_starts_step(scene, note);
}

static bool continues_previous(const Scene *scene, size_t index) {
    return index > 0 &&
           continues(scene, &scene->notes.items[index - 1], &scene->notes.items[index]);
}

static size_t note_count(const Scene *scene) {
    return scene->notes.count < MOST_NOTES ? scene->notes.count : MOST_NOTES;
}

static bool is_question(const Scene *scene, const Note *note) {
    const char *const mark = strrchr(note->text, '?');
    return scene_is_lesson(scene) && note->when.kind == WHEN_UNTIMED && mark && !mark[1];
}

/* Writes the lines of a text. Their author broke them for one width of screen. So after a line that
 * is too long for this screen, the next goes on in the same row, and no row is left nearly empty.
 */
typedef struct {
    RowWriter *writer;
    int used_cols; /* of the last row, if the next line may go on there; or else 0 */
    bool ends_sentence;
} Prose;

static void write_line(Prose *prose, Ink ink, const char *text) {
    const bool was_joined = prose->used_cols > 0;
    const int used_cols = write_after(prose->writer, *text ? prose->used_cols : 0, ink, text);
    prose->ends_sentence = !*text || strchr(".?!", text[strlen(text) - 1]);
    const bool goes_on =
        text_width(text) > prose->writer->rect.cols || (was_joined && !prose->ends_sentence);
    prose->used_cols = goes_on ? used_cols : 0;
}

/* Code is not wrapped, and a question starts a row unless its line starts within a sentence. */
static void write_note(Prose *prose, const Scene *scene, const Note *note) {
    if (note->text[0] == ' ') {
        Pen pen = next_row(prose->writer);
        pen_write(&pen, INK_CODE, note->text);
        prose->used_cols = 0;
        return;
    }
    if (is_question(scene, note) && prose->ends_sentence) {
        prose->used_cols = 0;
    }
    write_line(prose,
               note->condition            ? ink_reversed(INK_NOTICE)
               : is_question(scene, note) ? INK_NOTICE
                                          : INK_PLAIN,
               note->text);
}

/* Writes the text that starts with the note `first`. */
static void write_text(RowWriter *writer, const Scene *scene, size_t first) {
    const Note *const notes = scene->notes.items;
    Prose prose = {.writer = writer};
    for (size_t i = first; i < scene->notes.count && i - first < MOST_NOTES; i++) {
        if (i == first || continues(scene, &notes[first], &notes[i])) {
            write_note(&prose, scene, &notes[i]);
        } else if (note_starts_step(scene, &notes[i])) {
            break;
        }
    }
}

/* An approximate time in seconds, used only to tell which of two notes is the later. */
static double seconds_of(const Lane *lane, When when) {
    if (when.kind == WHEN_UNTIMED) {
        return -1;
    }
    return when.kind == WHEN_TICK ? (double)when.tick / ratio_value(lane->loop.def.hz)
                                  : span_seconds(when.time);
}

/* Among the notes from `first` up to the next `reveal` that is hidden: the first whose condition
 * holds, or else the first of the latest whose time has come. A `reveal` does not wait for its
 * time. Returns SIZE_MAX if there is none. */
static size_t latest_note(const Sim *sim, size_t first) {
    const Lane *const lane = lesson_timekeeper(sim);
    const Note *const notes = sim->scene->notes.items;
    const size_t end = lesson_reveal(sim, 1);
    size_t latest = SIZE_MAX;
    for (size_t i = first; i < end && i - first < MOST_NOTES; i++) {
        if (notes[i].condition) {
            if (fabs(lane_evaluate(lane, notes[i].condition)) > 0) {
                return i;
            }
            continue;
        }
        const bool has_come =
            note_starts_step(sim->scene, &notes[i]) || lane_has_reached(lane, notes[i].when);
        if (has_come && (latest == SIZE_MAX ||
                         seconds_of(lane, notes[i].when) > seconds_of(lane, notes[latest].when))) {
            latest = i;
        }
    }
    return latest;
}

/* A lesson's question is its notes without a time. */
static bool opens_with_question(const Scene *scene) {
    return scene_is_lesson(scene) && scene->notes.count > 0 && !scene->notes.items->is_reveal &&
           !scene->notes.items->condition && scene->notes.items->when.kind == WHEN_UNTIMED;
}

static void write_invitation(RowWriter *writer, const View *view, const Sim *sim) {
    const Votes *const votes = &view->votes;
    Text digits = {0};
    Text text = {0};
    text_add_numbers(&digits, (1U << sim->lane_count) - 1, ", ", " or ");
    if (!votes->is_open) {
        text_format(&text, "%s%s", votes->is_closed ? "The answer has been shown. " : "",
                    view->role == ROLE_FOLLOWER ? "" : "Enter runs it.");
    } else if (view->role == ROLE_HOST) {
        text_format(&text, "Viewers vote with %s. Enter runs it.", text_string(&digits));
    } else if (votes->choice == 0) {
        text_format(&text, "Make your prediction: press %s.%s", text_string(&digits),
                    view->role == ROLE_ALONE ? " Then press Enter." : "");
    } else {
        text_format(&text, "You chose lane %d. %s", votes->choice,
                    view->role == ROLE_ALONE ? "Now press Enter."
                                             : "You can change that until the verdict.");
    }
    write_paragraph(writer, INK_FAINT, text_string(&text));
    text_free(&digits);
    text_free(&text);
}

/* The question stays while later notes come and go below it. */
static void write_open_question(RowWriter *writer, const View *view, const Sim *sim) {
    const bool has_question = opens_with_question(sim->scene);
    const size_t latest = latest_note(sim, 0);
    if (has_question) {
        write_text(writer, sim->scene, 0);
    }
    if (latest > 0 || !has_question) {
        write_text(writer, sim->scene, latest);
    } else if (lesson_stage(sim) == LESSON_QUESTION && sim_has_lecturer(sim)) {
        write_invitation(writer, view, sim);
    }
}

static void write_question_alone(RowWriter *writer, const Scene *scene) {
    for (size_t i = 0; i < note_count(scene); i++) {
        if (is_question(scene, &scene->notes.items[i]) && !scene->notes.items[i].is_reveal) {
            write_note(&(Prose){.writer = writer}, scene, &scene->notes.items[i]);
        }
    }
}

static void write_intro(RowWriter *writer, const Sim *sim) {
    size_t count = 0;
    const Intro *const intro = lesson_intro(sim, 0, &count);
    Prose prose = {.writer = writer};
    for (size_t i = 0; i < count && i < MOST_NOTES; i++) {
        write_line(&prose, INK_PLAIN, intro[i].text);
    }
}

static void write_trial(RowWriter *writer, const Scene *scene, const char *heading) {
    Text text = {0};
    text_format(&text, "%s: %s", heading, scene->lesson.trial.text);
    write_paragraph(writer, INK_NOTICE, text_string(&text));
    text_free(&text);
}

bool notes_show_fix(const View *view, const Sim *sim) {
    return view->notes && lesson_is_at_fix(sim) && view->code != CODE_LOOP &&
           !view->toolbox.is_open;
}

/* It stays until a rewind goes back before it. A lesson keeps it for its verdict. */
const Divergence *divergence_on_show(const Sim *sim, const Lane *lane) {
    const Divergence *const divergence = &sim->monitors[lane->index].divergence;
    return divergence->is_certain && lane->state.tick >= divergence->tick &&
                   !lesson_hides_verdict(sim)
               ? divergence
               : NULL;
}

const Divergence *first_divergence_on_show(const Sim *sim) {
    const Divergence *first = NULL;
    for (int i = 0; i < sim->lane_count && !first; i++) {
        first = divergence_on_show(sim, &sim->lanes[i]);
    }
    return first;
}

static void write_divergence(RowWriter *writer, const Sim *sim) {
    const Divergence *const divergence = first_divergence_on_show(sim);
    if (divergence) {
        Text text = {0};
        divergence_write(&text, sim->scene, divergence, false);
        if (sim->lanes[divergence->lanes[0]].phase == LANE_HALTED &&
            divergence->kind == DIVERGENCE_OF_PEERS) {
            text_add(&text, ". The comma key goes back, and r restarts.");
        }
        write_paragraph(writer, INK_ALARM, text_string(&text));
        text_free(&text);
    }
}

static void write_reveal(RowWriter *writer, const View *view, const Sim *sim) {
    write_text(writer, sim->scene, latest_note(sim, lesson_reveal(sim, 0)));
    if (notes_show_fix(view, sim)) {
        writer->row += fix_write(writer->canvas, writer->rect, writer->row, sim->scene);
    } else if (!lesson_is_at_fix(sim)) {
        write_divergence(writer, sim);
    }
    if (lesson_offers_try(sim)) {
        write_trial(writer, sim->scene, "Try");
    }
}

/* Returns the rows that it takes. With no canvas it only counts. */
static int write_present(Canvas *canvas, Rect rect, const View *view, const Sim *sim,
                         bool is_brief) {
    RowWriter writer = {canvas, rect_without_margins(rect), 0};
    switch (lesson_stage(sim)) {
    case LESSON_INTRO:
        write_intro(&writer, sim);
        break;
    case LESSON_QUESTION:
    case LESSON_RUN:
        write_divergence(&writer, sim);
        if (is_brief) {
            write_question_alone(&writer, sim->scene);
        }
        if (writer.row == 0) {
            write_open_question(&writer, view, sim);
        }
        break;
    case LESSON_VERDICT:
        verdict_write(&writer, view, sim);
        break;
    case LESSON_REVEAL:
        write_reveal(&writer, view, sim);
        break;
    case LESSON_TRY:
        write_trial(&writer, sim->scene, "Trying");
        break;
    }
    return writer.row;
}

static int rows_of_text(const Scene *scene, size_t first, int cols) {
    RowWriter writer = {NULL, rect_without_margins((Rect){.cols = cols}), 0};
    write_text(&writer, scene, first);
    return writer.row;
}

/* The rows of the tallest text. A lesson's verdict also takes the title's row. */
static int reserved_rows(const Scene *scene, int cols) {
    int above = 0;
    int most = 0;
    for (size_t i = 0; i < note_count(scene); i++) {
        above = note_starts_step(scene, &scene->notes.items[i]) ? 0 : above;
        if (!continues_previous(scene, i)) {
            const int rows = rows_of_text(scene, i, cols);
            most = int_max(most, above + rows);
            above = i == 0 && opens_with_question(scene) ? rows : above;
        }
    }
    return scene_is_lesson(scene) && most > 0 ? int_max(most, LARGE_ROWS - 1) : most;
}

int notes_rows(const View *view, const Sim *sim, int cols, bool is_brief) {
    const int present = write_present(NULL, (Rect){.cols = cols}, view, sim, is_brief);
    return is_brief ? present : int_max(present, reserved_rows(sim->scene, cols));
}

void notes_draw(const Screen *screen) {
    const Rect rect = screen->layout.notes;
    if (screen->view->caption) {
        canvas_write_wrapped(screen->canvas, rect_without_margins(rect), 0, INK_STRONG,
                             screen->view->caption);
    } else if (lesson_stage(screen->sim) != LESSON_VERDICT || !verdict_draw_large(screen)) {
        write_present(screen->canvas, rect, screen->view, screen->sim,
                      screen->layout.has_brief_notes);
    }
}
