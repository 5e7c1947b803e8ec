#include "notes.h"

/* More than this is no narration, and would be slow to lay out for every frame. */
enum { MOST_NOTES = 400 };

static bool same_time(When a, When b) {
    return a.kind == b.kind && a.tick == b.tick && span_compare(a.time, b.time) == 0;
}

static size_t note_count(const Scene *scene) {
    return scene->notes.count < MOST_NOTES ? scene->notes.count : MOST_NOTES;
}

/* Writes the notes that have this time, and returns their rows. With no canvas it only counts. */
static int write_notes(Canvas *canvas, Rect rect, const Scene *scene, size_t first) {
    rect.col++;
    rect.cols -= 2;
    int rows = 0;
    for (size_t i = first; i < note_count(scene); i++) {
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
            most = int_max(most, write_notes(NULL, (Rect){.cols = cols}, scene, i));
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

void notes_draw(Canvas *canvas, Rect rect, const Lane *lane) {
    const Scene *const scene = lane->scene;
    const Note *latest = NULL;
    for (size_t i = 0; i < note_count(scene); i++) {
        const Note *const note = &scene->notes.items[i];
        if (lane_has_reached(lane, note->when) &&
            (!latest || seconds_of(lane, note->when) > seconds_of(lane, latest->when))) {
            latest = note;
        }
    }
    if (latest) {
        write_notes(canvas, rect, scene, (size_t)(latest - scene->notes.items));
    }
}
