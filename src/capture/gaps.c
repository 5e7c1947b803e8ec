/* Checks that a capture has a row for every frame. Many captures also have a clock or a frame
 * counter. If that advances by more than the rows account for, some frames were not logged. */
#include <math.h>
#include <string.h>

#include "internal.h"
#include "ticklab/text/decimal.h"
#include "ticklab/text/spelling.h"

/* By how much the sum of the frames may differ from what the file's own clock or count shows. */
#define TOLERANCE 0.05

/* The names of clock columns in MangoHud, in PresentMon and in people's own logs. */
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
    const int cells = int_min(csv_cell_count(csv), csv_column_count(csv));
    for (int i = 0; gaps->rows == 0 && i < cells && !gaps->is_time_of_day; i++) {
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
                             "the file does not have one row per frame: the column '%.60s' shows "
                             "that %.0f frames are missing; log every frame",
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
    double passed = HUGE_VAL; /* for the message, in the first unit that is plausible */
    for (size_t i = 0; i < (gaps->is_time_of_day ? 1 : COUNT_OF(units)); i++) {
        fits = fits || fits_clock(gaps, frames, covered, units[i]);
        passed = passed > 200 * covered ? gaps->clock.total_rise * units[i] : passed;
    }
    if (fits) {
        return true;
    }
    const char *const heading = csv_heading(csv, gaps->clock.column);
    return diagnostics_error(csv->diagnostics, (Place){.file = csv->lines.source.name},
                             "the file does not have one row per frame: the frames add up to %.3g "
                             "s, but the column '%.60s' spans %.3g s; %s",
                             covered, heading, passed,
                             csv_heading_is(heading, "elapsed")
                                 ? "capture again with MangoHud's log_interval=0"
                                 : "log every frame, as PresentMon does by default");
}

bool gaps_check(const Gaps *gaps, const Csv *csv, Pattern frames, TimeKind kind) {
    return check_counter(gaps, csv, kind) && check_clock(gaps, csv, frames);
}
