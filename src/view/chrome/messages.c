/* Draws the text around and over the picture: a scene's notes, the event log, and messages. */
#include <string.h>

#include "ticklab/scene/write.h"
#include "ticklab/sim/lesson.h"
#include "view/parts.h"

/* A scene's notes, which narrate a lesson. */

/* Further notes are ignored, because laying them out in every frame would be slow. */
enum { MOST_NOTES = 400 };
enum { LONGEST_TOPIC = 16 };

static Rect without_margins(Rect rect) {
    return (Rect){rect.col + 1, rect.row, rect.cols - 2, rect.rows};
}

/* Notes with the same time are the lines of one text. One with a condition stands alone. */
static bool belong_together(const Note *a, const Note *b) {
    return a->condition == b->condition && when_compare(&a->when, &b->when) == 0;
}

static size_t note_count(const Scene *scene) {
    return scene->notes.count < MOST_NOTES ? scene->notes.count : MOST_NOTES;
}

/* Writes the notes before `end` that have the same time as `first`, and returns how many rows they
 * take. With no canvas it only counts. */
static int write_notes(Canvas *canvas, Rect rect, const Scene *scene, size_t first, size_t end) {
    rect = without_margins(rect);
    int rows = 0;
    for (size_t i = first; i < end; i++) {
        const Note *const note = &scene->notes.items[i];
        if (!belong_together(note, &scene->notes.items[first])) {
            continue;
        }
        if (note->text[0] == ' ') {
            Pen pen = pen_at(canvas, rect, rows++);
            pen_write(&pen, INK_CODE, note->text);
        } else {
            rows += canvas_write_wrapped(canvas, rect, rows,
                                         note->condition ? ink_reversed(INK_NOTICE) : INK_PLAIN,
                                         note->text);
        }
    }
    return rows;
}

static bool continues_previous(const Scene *scene, size_t index) {
    return index > 0 && belong_together(&scene->notes.items[index - 1], &scene->notes.items[index]);
}

int notes_rows(const Scene *scene, int cols) {
    int most = 0;
    for (size_t i = 0; i < note_count(scene); i++) {
        if (!continues_previous(scene, i)) {
            most =
                int_max(most, write_notes(NULL, (Rect){.cols = cols}, scene, i, note_count(scene)));
        }
    }
    return most;
}

/* An approximate time in seconds, used only to tell which of two notes is the later. */
static double seconds_of(const Lane *lane, When when) {
    if (when.kind == WHEN_UNTIMED) {
        return -1;
    }
    return when.kind == WHEN_TICK ? (double)when.tick / ratio_value(lane->loop.def.hz)
                                  : span_seconds(when.time);
}

/* The index of the next `reveal` note, or the number of notes if all have been revealed. */
static size_t first_hidden_note(const Sim *sim) {
    const Scene *const scene = sim->scene;
    size_t hidden = scene->notes.count;
    int left = lesson_steps_left(sim);
    for (size_t i = scene->notes.count; i > 0 && left > 0; i--) {
        if (scene->notes.items[i - 1].is_reveal) {
            hidden = i - 1;
            left--;
        }
    }
    return hidden;
}

/* The first note whose condition holds, or else the first of the latest notes whose time has come,
 * or `end` if there are none. A `reveal` that the lecturer has asked for does not wait for its
 * time. */
static size_t latest_note(const Sim *sim, const Lane *lane, size_t end) {
    const Note *const notes = lane->scene->notes.items;
    size_t latest = end;
    for (size_t i = 0; i < end; i++) {
        if (notes[i].condition) {
            if (fabs(lane_evaluate(lane, notes[i].condition)) > 0) {
                return i;
            }
            continue;
        }
        const bool has_come =
            (sim_has_lecturer(sim) && notes[i].is_reveal) || lane_has_reached(lane, notes[i].when);
        if (has_come && (latest == end ||
                         seconds_of(lane, notes[i].when) > seconds_of(lane, notes[latest].when))) {
            latest = i;
        }
    }
    while (latest < end && continues_previous(lane->scene, latest)) {
        latest--;
    }
    return latest;
}

/* Tells the user that a key reveals more. A note that starts "Cause:" is announced as "Cause?". */
static void write_prompt(Pen pen, const Sim *sim, const Lane *lane, const char *next) {
    const size_t topic = strcspn(next, ":");
    if (lesson_hides_verdict(sim, lane)) {
        pen_write(&pen, INK_NOTICE,
                  lane->scene->lane_count > 1 ? " Which lane is wrong?" : " Is it right?");
    } else if (next[topic] == ':' && topic <= LONGEST_TOPIC) {
        pen_format(&pen, INK_NOTICE, " %.*s?", (int)topic, next);
    } else {
        pen_write(&pen, INK_NOTICE, " There is more.");
    }
    pen_format(&pen, INK_KEY, " %s", key_name(action_info(ACTION_USE)->keys[0]).text);
    pen_write(&pen, INK_FAINT, " tells.");
}

void notes_draw(const Screen *screen) {
    const View *const view = screen->view;
    const Sim *const sim = screen->sim;
    Canvas *const canvas = screen->canvas;
    const Rect rect = screen->layout.notes;
    if (view->caption) {
        canvas_write_wrapped(canvas, without_margins(rect), 0, INK_STRONG, view->caption);
        return;
    }
    const Lane *const lane = &sim->lanes[0];
    const Scene *const scene = lane->scene;
    const size_t hidden = first_hidden_note(sim);
    const size_t end = hidden < MOST_NOTES ? hidden : MOST_NOTES;
    const int rows = write_notes(canvas, rect, scene, latest_note(sim, lane, end), end);
    if (lesson_awaits_key(sim, lane) && !view->toolbox.is_open) {
        write_prompt(pen_at(canvas, rect, rows), sim, lane, scene->notes.items[hidden].text);
    }
}

/* The event log, and the short messages that lie over the picture. */

#define EVENT_SHOWN_FOR (2 * SECOND)
enum { MOST_PENDING_COUNTED = 100 };

static void write_event(Pen *pen, const Sim *sim, const Event *event) {
    if (event->lane != EVERY_LANE && sim->lane_count > 1) {
        pen_format(pen, ink_for_lane(event->lane), " %d:", event->lane + 1);
    }
    pen_format(pen, event->kind != EVENT_NOTICE ? INK_ALARM : INK_PLAIN, " %s ", event->text);
}

void log_draw(const Screen *screen) {
    const Rect rect = screen->layout.log;
    Pen heading = pen_at(screen->canvas, rect, 0);
    pen_write(&heading, INK_FAINT, " events ");
    pen_fill_to(&heading, INK_RULE, line_glyph(screen), heading.end);
    const Event *event = NULL;
    for (int age = 0; age < rect.rows - 1 && (event = sim_event(screen->sim, (size_t)age)); age++) {
        Pen pen = pen_at(screen->canvas, rect, rect.rows - 1 - age);
        pen_format(&pen, INK_FAINT, "%8.2fs", real_seconds(event->time));
        write_event(&pen, screen->sim, event);
    }
}

/* The failure that halted a lane stays on the screen. Other events show for EVENT_SHOWN_FOR. */
static const Event *event_to_show(const Screen *screen, const Lane *lane) {
    const Sim *const sim = screen->sim;
    const Event *event = NULL;
    for (size_t age = 0; (event = sim_event(sim, age)); age++) {
        if (event->lane == lane->index && lane->phase != LANE_RUNNING &&
            event->kind == EVENT_FAILURE &&
            (world_status(lane->state.world).condition != WORLD_SOUND ||
             lane_passed_a_limit(lane))) {
            return event;
        }
        const bool is_recent =
            screen->view->display.clock - screen->view->event_clocks[event->number % EVENTS_KEPT] <
            EVENT_SHOWN_FOR;
        const bool is_ours =
            event->lane == lane->index || (event->lane == EVERY_LANE && lane->index == 0);
        if (is_recent && is_ours) {
            const bool is_shown_elsewhere = screen->layout.log.rows > 0 ||
                                            (event->kind == EVENT_OVERLOAD &&
                                             screen->layout.panes[lane->index].timeline.rows > 0);
            return is_shown_elsewhere ? NULL : event;
        }
    }
    return NULL;
}

/* Draws the text at the top of `rect`, over as many rows as it needs. */
static void draw_paragraph(Canvas *canvas, Rect rect, Ink ink, const char *text) {
    const Rect inner = without_margins(rect);
    rect.rows = int_min(rect.rows, canvas_write_wrapped(NULL, inner, 0, ink, text));
    canvas_fill(canvas, rect, ' ', INK_PLAIN);
    canvas_write_wrapped(canvas, inner, 0, ink, text);
}

static void draw_event(const Screen *screen, const Lane *lane) {
    const Event *const event = event_to_show(screen, lane);
    if (!event) {
        return;
    }
    const Ink ink = event->kind != EVENT_NOTICE ? INK_ALARM : INK_NOTICE;
    const Rect rect = world_rect(screen, lane);
    if (lane->has_lost_stepper) {
        draw_paragraph(screen->canvas, rect, ink, event->text);
    } else {
        Pen pen = pen_at(screen->canvas, rect, screen->layout.overlaid ? lane->index : 0);
        pen_format(&pen, ink, " %s ", event->text);
    }
}

/* While the loop runs, a command is pending for too short a time to read. */
static void draw_pending(const Screen *screen, const Lane *lane) {
    Command pending[MOST_PENDING_COUNTED];
    const size_t count =
        sim_is_paused(screen->sim, lane) ? lane_pending(lane, pending, COUNT_OF(pending)) : 0;
    if (count == 0) {
        return;
    }
    const Rect rect = world_rect(screen, lane);
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    Text text = {0};
    scene_write_command(&text, screen->sim->scene->names, &pending[count - 1]);
    pen_format(&pen, INK_NOTICE, " %zu%s pending: %s ", count,
               count == COUNT_OF(pending) ? "+" : "", text_string(&text));
    text_free(&text);
}

static void draw_message(const Screen *screen) {
    Rect rect = screen->layout.panes[0].viewport.rect;
    rect.cols = screen->layout.stage.cols;
    rect.rows = screen->layout.stage.row + screen->layout.stage.rows - rect.row;
    draw_paragraph(screen->canvas, rect, INK_NOTICE, screen->view->message);
}

static void draw_building_hint(const Screen *screen) {
    static const char text[] =
        "A car: press 2 and drag out a box; press 3 and click its lower corners.\n"
        "Space runs it, and r comes back here. 5 changes a mass or a motor.\n"
        "Without a mouse, the arrows move the cursor and Enter is its button.";
    const int lane = focused_lane(screen)->index;
    const Viewport *const viewport = &screen->layout.panes[lane].viewport;
    const Rect pane = viewport->rect;
    const Vec2 wall = viewport_to_cell(viewport, world_def(screen->pictures[lane].world)->origin);
    const int margin = int_max((int)clamp(wall.x - pane.col, 0, pane.cols / 4.0) + 1,
                               (pane.cols - (int)strcspn(text, "\n")) / 2);
    canvas_write_wrapped(screen->canvas,
                         (Rect){pane.col + margin, pane.row, pane.cols - 2 * margin, pane.rows - 1},
                         2, INK_FAINT, text);
}

void messages_draw(const Screen *screen) {
    for (int i = 0; i < screen->sim->lane_count; i++) {
        draw_event(screen, &screen->sim->lanes[i]);
        draw_pending(screen, &screen->sim->lanes[i]);
    }
    if (sim_building(screen->sim) == BUILDING_AT_START && screen->sim->scene->bodies.count == 0) {
        draw_building_hint(screen);
    }
    if (screen->view->message) {
        draw_message(screen);
    }
}
