/* Turns the rows of one swap chain into frame lengths. A row's time is either the length of a frame
 * or a time stamp. */
#include "internal.h"

/* A column with fewer rises than this holds lengths. One with just this many is ambiguous, and one
 * with more may hold time stamps. */
enum { SUSPECT_RISES = 3 };

static Span time_at(const Rows *rows, size_t index) {
    return rows->items[index].time;
}

/* Guesses the kind of the times. Time stamps always rise, except where logs were joined. Lengths
 * rarely do, and they cannot start at 0 or mostly be over a second. Returns TIMES_UNSTATED if the
 * times could be either. */
static TimeKind guess_kind(const Rows *rows) {
    const bool starts_at_zero = rows->items[0].has_time && !span_is_positive(time_at(rows, 0));
    size_t rises = starts_at_zero;
    size_t falls = 0;
    Span last = time_at(rows, 0);
    for (size_t i = 1; i < rows->count; i++) {
        if (span_is_positive(time_at(rows, i))) {
            rises += span_compare(time_at(rows, i), last) > 0;
            falls += span_compare(time_at(rows, i), last) < 0;
            last = time_at(rows, i);
        }
    }
    if (rises < SUSPECT_RISES || falls * 10 > rises ||
        (last.ns < SECOND && rises * 2 < rows->count)) {
        return TIMES_LENGTHS;
    }
    const bool cannot_be_lengths = starts_at_zero || time_at(rows, rows->count / 2).ns > SECOND;
    return cannot_be_lengths && falls == 0 && rises > SUSPECT_RISES ? TIMES_STAMPS : TIMES_UNSTATED;
}

typedef struct {
    PatternItem *items;
    size_t count;
    size_t left_out; /* rows without a time that lie between two frames */
    size_t trailing; /* rows without a time since the last frame; at the end they do not count */
} Frames;

static void add_frame(Frames *frames, Span length) {
    if (length.ns == 0) {
        frames->trailing += frames->count > 0;
        return;
    }
    frames->items[frames->count++] = (PatternItem){span_reduced(length), 1};
    frames->left_out += frames->trailing;
    frames->trailing = 0;
}

/* A generated picture's time belongs to the game's frame before it. PresentMon gives it none. */
static void add_lengths(Frames *frames, const Rows *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        if (!rows->items[i].is_generated) {
            add_frame(frames, time_at(rows, i));
        } else if (frames->count > 0) {
            Span *const length = &frames->items[frames->count - 1].length;
            *length = span_reduced(span_add(*length, time_at(rows, i)));
        }
    }
}

static bool add_differences(Frames *frames, const Rows *rows, const Format *format, Place place,
                            Diagnostics *diagnostics) {
    const Row *last = NULL;
    const Row *blank = NULL; /* the first row without a time stamp that follows one with */
    for (const Row *row = rows->items; row < rows->items + rows->count; row++) {
        /* Android leaves a stamp at 0 in a row that it has not filled. */
        if (row->is_generated || (format->is_android && !span_is_positive(row->time))) {
            continue;
        }
        if (!row->has_time) {
            blank = last && !blank ? row : blank;
            continue;
        }
        if (blank) {
            place.line = blank->line;
            return diagnostics_error(
                diagnostics, place,
                "this row has no time stamp, so two frames would be read as "
                "one long one; fill it in, or delete the row if it is no frame");
        }
        if (last && span_compare(row->time, last->time) < 0) {
            place.line = row->line;
            return diagnostics_error(diagnostics, place,
                                     "the time goes back here; if these are the frames' lengths "
                                     "and not time stamps, give --lengths");
        }
        if (last) {
            add_frame(frames, span_sub(row->time, last->time));
        }
        last = row;
    }
    return frames->left_out <= 1 + frames->count / 10 ||
           diagnostics_error(diagnostics, place,
                             "%zu time stamps repeat the one before, so they are too coarse to "
                             "tell the frames apart; has a spreadsheet rounded them?",
                             frames->left_out);
}

/* A file that states no unit was read as milliseconds. That is accepted only if most frames then
 * last from 1 ms to 1 s, since any other unit would put them outside that range. */
static bool check_unit(const Frames *frames, const Format *format, Place place,
                       Diagnostics *diagnostics) {
    size_t slow = 0;
    size_t fast = 0;
    for (size_t i = 0; i < frames->count; i++) {
        slow += frames->items[i].length.ns > SECOND;
        fast += frames->items[i].length.ns < MILLISECOND;
        if (frames->items[i].length.ns > LONGEST_DURATION) {
            return diagnostics_error(diagnostics, place,
                                     "a frame would last over 1000 days; say what the numbers are "
                                     "with --unit s|ms|us|ns, and --stamps for time stamps");
        }
    }
    return format->unit != 0 || (slow <= frames->count / 2 && fast <= frames->count / 2) ||
           diagnostics_error(diagnostics, place,
                             "if the numbers were milliseconds, most frames would be %s; give "
                             "their unit with --unit s|ms|us|ns%s",
                             slow > fast ? "over a second long" : "under 1 ms long",
                             format->kind == TIMES_STAMPS ? ", and --stamps for time stamps" : "");
}

bool times_to_frames(const Rows *rows, Format *format, Arena *arena, Pattern *pattern, Place place,
                     Diagnostics *diagnostics) {
    format->kind = format->kind == TIMES_UNSTATED ? guess_kind(rows) : format->kind;
    if (format->kind == TIMES_UNSTATED) {
        return diagnostics_error(diagnostics, place,
                                 "the numbers keep rising; give --stamps if each is the time at "
                                 "which a frame began, or --lengths if it is how long a frame "
                                 "took, and --unit unless they are milliseconds");
    }
    Frames frames = {.items = arena_alloc(arena, rows->count, sizeof(PatternItem))};
    if (format->kind == TIMES_LENGTHS) {
        add_lengths(&frames, rows);
    } else if (!add_differences(&frames, rows, format, place, diagnostics)) {
        return false;
    }
    if (frames.count == 0) {
        return diagnostics_error(
            diagnostics, place, "%s",
            format->kind == TIMES_STAMPS
                ? "the file needs at least two different time stamps to make a frame"
                : "there are no frame times in this file");
    }
    if (frames.left_out > 0) {
        diagnostics_warning(diagnostics, place, "rows without a frame time are left out: %zu",
                            frames.left_out);
    }
    *pattern = (Pattern){frames.items, frames.count};
    return check_unit(&frames, format, place, diagnostics);
}
