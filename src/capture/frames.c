/* Turns the rows of one swap chain into frame lengths, and checks that no rows are missing. */
#include <math.h>
#include <string.h>

#include "internal.h"
#include "ticklab/text/decimal.h"
#include "ticklab/text/spelling.h"

/* Finding gaps. Many captures also have a clock or a frame counter. If that advances by more than
 * the rows account for, some frames were not logged. */

/* By how much the sum of the frames may differ from what the file's own clock or count shows. */
#define TOLERANCE 0.05

/* MangoHud's, PresentMon's, and those of people's own logs. */
static const char *const CLOCK_HEADINGS[] = {"elapsed",      "TimeInSeconds", "TimeInMs",
                                             "CPUStartTime", "time",          "timestamp"};

double leading_number(const char *cell) {
    char plain[64];
    size_t length = 0;
    for (; cell[length] && length + 1 < sizeof plain; length++) {
        plain[length] = (char)(cell[length] == ',' ? '.' : cell[length]);
    }
    plain[length] = '\0';
    const char *rest = plain;
    Decimal number;
    /* A second mark shows that the first one was between thousands. */
    return decimal_scan(&rest, &number) && *rest != '.' ? number.value : (double)NAN;
}

/* The seconds of a time such as 14:05:09 anywhere in the cell, or NaN. */
static double time_of_day(const char *cell) {
    const char *const colon = strchr(cell, ':');
    if (!colon || colon == cell || strspn(colon, "0123456789:") < 6 || colon[3] != ':') {
        return (double)NAN;
    }
    const char *const hours = colon - 1 - (colon - cell > 1 && is_digit(first_byte(colon - 2)));
    return (leading_number(hours) * 60 + leading_number(colon + 1)) * 60 +
           leading_number(colon + 4);
}

static int column_beside_times(Csv *csv, const Format *format, const char *heading) {
    const int column = csv_column(csv, heading);
    return column == format->column ? CSV_NO_COLUMN : column;
}

Gaps gaps_start(Csv *csv, const Format *format) {
    Gaps gaps = {.clock.column = CSV_NO_COLUMN,
                 .counter.column = column_beside_times(csv, format, "frame")};
    for (size_t i = 0; i < COUNT_OF(CLOCK_HEADINGS) && gaps.clock.column == CSV_NO_COLUMN; i++) {
        gaps.clock.column = column_beside_times(csv, format, CLOCK_HEADINGS[i]);
    }
    return gaps;
}

static void advance(RisingColumn *rising, size_t row, double value) {
    if (!isfinite(value)) {
        return;
    }
    if (rising->values++ > 0) {
        rising->total_rise += fmax(0, value - rising->last);
        rising->rises += value > rising->last;
        rising->falls += value < rising->last;
    } else {
        rising->first_row = row;
    }
    rising->last = value;
    rising->last_row = row;
}

/* The rise from the first row to the last, extrapolated where those rows have no number. */
static double whole_rise(const RisingColumn *rising, size_t rows) {
    return rising->total_rise * (double)(rows - 1) / (double)(rising->last_row - rising->first_row);
}

void gaps_read_row(Gaps *gaps, const Csv *csv) {
    for (int i = 0; gaps->rows == 0 && i < csv_column_count(csv) && !gaps->is_time_of_day; i++) {
        gaps->is_time_of_day = !isnan(time_of_day(csv_text(csv, i)));
        gaps->clock.column = gaps->is_time_of_day ? i : gaps->clock.column;
    }
    const char *const clock = csv_text(csv, gaps->clock.column);
    advance(&gaps->clock, gaps->rows,
            gaps->is_time_of_day ? time_of_day(clock) : leading_number(clock));
    advance(&gaps->counter, gaps->rows, leading_number(csv_text(csv, gaps->counter.column)));
    gaps->rows++;
}

/* A column that is often unreadable, or often falls, is no clock or counter despite its name. */
static bool is_reliable(const RisingColumn *rising, size_t rows) {
    return rising->total_rise > 0 && isfinite(rising->total_rise) &&
           rising->falls * 10 <= rising->rises && rising->values * 10 >= rows * 9;
}

static bool check_counter(const Gaps *gaps, const Csv *csv, TimeKind kind) {
    const RisingColumn *const counter = &gaps->counter;
    const double missing = whole_rise(counter, gaps->rows) - (double)(gaps->rows - 1);
    /* Between time stamps, a single missing row would look like a long frame. */
    const double allowed = kind == TIMES_STAMPS ? 0 : TOLERANCE * counter->total_rise;
    return !is_reliable(counter, gaps->rows) || missing < 1 || missing <= allowed ||
           diagnostics_error(csv->diagnostics, (Place){.file = csv->lines.source.name},
                             "this is not one row a frame: by the column '%.60s', %.0f frames are "
                             "missing; log every frame",
                             csv_heading(csv, counter->column), missing);
}

/* Whether frames that add up to `covered` seconds fit a clock that counts in `unit` seconds. */
static bool fits_clock(const Gaps *gaps, Pattern frames, double covered, double unit) {
    const double passed = whole_rise(&gaps->clock, gaps->rows) * unit;
    const bool is_whole_units = gaps->is_time_of_day || gaps->clock.rises * 2 < gaps->rows - 1;
    const double allowed = TOLERANCE * passed + (is_whole_units ? unit : 0);
    /* The clock is read at each frame's start or end, so it leaves out the last or the first. */
    const Span left_out = span_max(frames.items[0].length, frames.items[frames.count - 1].length);
    return covered >= passed - allowed &&
           covered <= passed + allowed + span_seconds(left_out) * (double)(1 + gaps->clock.falls);
}

static bool check_clock(const Gaps *gaps, const Csv *csv, Pattern frames) {
    static const double units[] = {1, 1e-3, 1e-6, 1e-9};
    double covered = 0;
    for (size_t i = 0; i < frames.count; i++) {
        covered += span_seconds(frames.items[i].length);
    }
    bool fits = !is_reliable(&gaps->clock, gaps->rows);
    double passed = HUGE_VAL; /* for the message, in the first unit that is not absurd */
    for (size_t i = 0; i < (gaps->is_time_of_day ? 1 : COUNT_OF(units)); i++) {
        fits = fits || fits_clock(gaps, frames, covered, units[i]);
        passed = passed > 200 * covered ? gaps->clock.total_rise * units[i] : passed;
    }
    if (fits) {
        return true;
    }
    const char *const heading = csv_heading(csv, gaps->clock.column);
    return diagnostics_error(
        csv->diagnostics, (Place){.file = csv->lines.source.name},
        "this is not one row a frame: the frames add up to %.3g s, but %.3g s pass by the column "
        "'%.60s'; %s",
        covered, passed, heading,
        csv_heading_is(heading, "elapsed") ? "capture again with MangoHud's log_interval=0"
                                           : "log every frame, as PresentMon does by default");
}

bool gaps_check(const Gaps *gaps, const Csv *csv, Pattern frames, TimeKind kind) {
    return check_counter(gaps, csv, kind) && check_clock(gaps, csv, frames);
}

/* Making frames. A row's time is either the length of a frame or a time stamp. */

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
    const bool are_no_lengths = starts_at_zero || time_at(rows, rows->count / 2).ns > SECOND;
    return are_no_lengths && falls == 0 && rises > SUSPECT_RISES ? TIMES_STAMPS : TIMES_UNSTATED;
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
        return diagnostics_error(diagnostics, place, "%s",
                                 format->kind == TIMES_STAMPS
                                     ? "it takes two different time stamps to make a frame"
                                     : "there are no frame times in this file");
    }
    if (frames.left_out > 0) {
        diagnostics_warning(diagnostics, place, "rows without a frame time are left out: %zu",
                            frames.left_out);
    }
    *pattern = (Pattern){frames.items, frames.count};
    return check_unit(&frames, format, place, diagnostics);
}
