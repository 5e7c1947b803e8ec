#include "notes.h"

#include <string.h>

#include "ticklab/sim/lesson.h"

/* More than this is no narration, and would be slow to lay out for every frame. */
enum { MOST_NOTES = 400 };
enum { LONGEST_TOPIC = 16 };

static bool same_time(When a, When b) {
    return a.kind == b.kind && a.tick == b.tick && span_compare(a.time, b.time) == 0;
}

static size_t note_count(const Scene *scene) {
    return scene->notes.count < MOST_NOTES ? scene->notes.count : MOST_NOTES;
}

/* Writes those up to `end` that have the first one's time, and returns their rows. With no canvas
 * it only counts. */
static int write_notes(Canvas *canvas, Rect rect, const Scene *scene, size_t first, size_t end) {
    rect.col++;
    rect.cols -= 2;
    int rows = 0;
    for (size_t i = first; i < end; i++) {
        const Note *const note = &scene->notes.items[i];
        if (!same_time(note->when, scene->notes.items[first].when)) {
            continue;
        }
        if (note->text[0] == ' ') {
            Pen pen = pen_at(canvas, rect, rows++);
            pen_write(&pen, INK_CODE, note->text);
        } else {
            rows += canvas_write_wrapped(canvas, rect, rows, INK_PLAIN, note->text);
        }
    }
    return rows;
}

static bool follows_its_like(const Scene *scene, size_t index) {
    return index > 0 &&
           same_time(scene->notes.items[index - 1].when, scene->notes.items[index].when);
}

int notes_rows(const Scene *scene, int cols) {
    int most = 0;
    for (size_t i = 0; i < note_count(scene); i++) {
        if (!follows_its_like(scene, i)) {
            most =
                int_max(most, write_notes(NULL, (Rect){.cols = cols}, scene, i, note_count(scene)));
        }
    }
    return most;
}

/* Roughly, in seconds: only to tell which of two times that have come was the later. */
static double seconds_of(const Lane *lane, When when) {
    if (when.kind == WHEN_UNTIMED) {
        return -1;
    }
    return when.kind == WHEN_TICK ? (double)when.tick / ratio_value(lane->loop.def.hz)
                                  : span_seconds(when.time);
}

/* The `reveal` that comes next, or the count of the notes if it is all told. */
static size_t first_untold(const Sim *sim) {
    const Scene *const scene = sim->scene;
    size_t untold = scene->notes.count;
    int left = lesson_steps_left(sim);
    for (size_t i = scene->notes.count; i > 0 && left > 0; i--) {
        if (scene->notes.items[i - 1].is_reveal) {
            untold = i - 1;
            left--;
        }
    }
    return untold;
}

/* What the lecturer has asked for does not wait for its time. Returns `end` if none has come. */
static size_t latest_note(const Sim *sim, const Lane *lane, size_t end) {
    const Note *const notes = lane->scene->notes.items;
    size_t latest = end;
    for (size_t i = 0; i < end; i++) {
        const bool has_come =
            (sim->playback.is_led && notes[i].is_reveal) || lane_has_reached(lane, notes[i].when);
        if (has_come && (latest == end ||
                         seconds_of(lane, notes[i].when) > seconds_of(lane, notes[latest].when))) {
            latest = i;
        }
    }
    while (latest < end && follows_its_like(lane->scene, latest)) {
        latest--;
    }
    return latest;
}

/* A line that starts "Cause:" is announced as "Cause?". */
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

void notes_draw(Canvas *canvas, Rect rect, const View *view, const Sim *sim) {
    const Lane *const lane = &sim->lanes[0];
    const Scene *const scene = lane->scene;
    const size_t untold = first_untold(sim);
    const size_t end = untold < MOST_NOTES ? untold : MOST_NOTES;
    const int rows = write_notes(canvas, rect, scene, latest_note(sim, lane, end), end);
    if (lesson_awaits_key(sim, lane) && !view->toolbox.is_out) {
        write_prompt(pen_at(canvas, rect, rows), sim, lane, scene->notes.items[untold].text);
    }
}
