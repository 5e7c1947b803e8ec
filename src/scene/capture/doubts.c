#include "doubts.h"

#include <math.h>
#include <string.h>

#include "ticklab/text/decimal.h"
#include "ticklab/text/spelling.h"

/* Below this share of the time that its own clock shows, a file lacks frames. */
#define LEAST_COVERED 0.8
enum { SECONDS_A_DAY = 86400, LEAST_RAMP = 20 };

Doubts doubts_start(Csv *csv) {
    return (Doubts){.elapsed_column = csv_column(csv, "elapsed"),
                    .multiplier_column = csv_column(csv, "Frame Gen Multiplier"),
                    .type_column = csv_column(csv, "FrameType"),
                    .clock_column = CSV_NO_COLUMN};
}

double leading_number(const char *text) {
    Decimal number;
    return decimal_scan(&text, &number) ? number.value : 0;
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

/* NaN if the file has none. MangoHud's `elapsed` is in nanoseconds. */
static double clock_of_row(Doubts *doubts, const Csv *csv) {
    if (doubts->elapsed_column != CSV_NO_COLUMN) {
        Text plain = {0};
        text_add(&plain, csv_text(csv, doubts->elapsed_column));
        char *const comma = strchr(plain.bytes, ',');
        if (comma) {
            *comma = '.'; /* A spreadsheet makes 1,5E+09 of it. */
        }
        const double seconds = leading_number(plain.bytes) / (double)SECOND;
        text_free(&plain);
        return seconds;
    }
    for (int column = csv_column_count(csv) - 1; column >= 0 && doubts->rows == 0; column--) {
        doubts->clock_column =
            isnan(time_of_day(csv_text(csv, column))) ? doubts->clock_column : column;
    }
    return time_of_day(csv_text(csv, doubts->clock_column));
}

void doubts_read_row(Doubts *doubts, const Csv *csv) {
    const char *const type = csv_text(csv, doubts->type_column);
    const bool is_drivers =
        *type && !text_same_word(type, "Application") && !text_same_word(type, "NA");
    doubts->last_clock = clock_of_row(doubts, csv);
    doubts->first_clock = doubts->rows++ == 0 ? doubts->last_clock : doubts->first_clock;
    doubts->generated += is_drivers || leading_number(csv_text(csv, doubts->multiplier_column)) > 1;
}

static void doubt_the_count(const Doubts *doubts, Pattern frames, Place place,
                            Diagnostics *diagnostics) {
    const bool is_mangohud = doubts->elapsed_column != CSV_NO_COLUMN;
    double passed = doubts->last_clock - doubts->first_clock;
    passed += passed < 0 && !is_mangohud ? SECONDS_A_DAY : 0;
    double covered = 0;
    for (size_t i = 1; i < frames.count; i++) {
        covered += span_seconds(frames.items[i].length);
    }
    /* A time of day may have been cut to whole seconds. */
    if (covered < LEAST_COVERED * (passed - (is_mangohud ? 0 : 1))) {
        diagnostics_warning(
            diagnostics, place,
            "this is not one row a frame: by its own clock, %.0f%% of the frames are missing, and "
            "their hitches with them; %s",
            fmin(99, 100 * (1 - covered / passed)),
            is_mangohud ? "capture again with MangoHud's log_interval=0"
                        : "a log of a row a second, such as MSI Afterburner's, will not do: "
                          "capture with PresentMon");
    }
}

/* No game keeps to one frame a second, or to 10,000, or makes frame after frame longer than the
 * last. */
static void doubt_the_lengths(Pattern frames, Place place, Diagnostics *diagnostics) {
    size_t slow = 0;
    size_t fast = 0;
    size_t rises = 0;
    for (size_t i = 0; i < frames.count; i++) {
        slow += frames.items[i].length.ns > SECOND;
        fast += frames.items[i].length.ns < SECOND / 10000;
        rises += i > 0 && frames.items[i].length.ns > frames.items[i - 1].length.ns;
    }
    if (rises >= LEAST_RAMP && rises + 1 >= frames.count - frames.count / LEAST_RAMP) {
        diagnostics_warning(diagnostics, place,
                            "the numbers are read as the frames' lengths, but keep rising; if they "
                            "are time stamps, give them a heading such as Time (s) or Time (ms)");
    } else if (slow > frames.count / 2 || fast > frames.count / 2) {
        diagnostics_warning(diagnostics, place,
                            "most frames come out %s; if the times are in %s, or another unit, say "
                            "so in a heading such as FrameTime (%s)",
                            slow > fast ? "longer than a second" : "shorter than 0.1 ms",
                            slow > fast ? "microseconds" : "seconds", slow > fast ? "us" : "s");
    }
}

void doubts_report(const Doubts *doubts, Pattern frames, Place place, Diagnostics *diagnostics) {
    doubt_the_count(doubts, frames, place, diagnostics);
    doubt_the_lengths(frames, place, diagnostics);
    if (doubts->generated > 0) {
        diagnostics_warning(diagnostics, place,
                            "this is not one row for each of the game's frames: it has generated "
                            "frames, which its loop never ran; capture with frame generation off");
    }
}
