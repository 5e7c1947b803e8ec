#include "stamps.h"

#include "doubts.h"

/* A list without a name for it is of stamps if it passes this many milliseconds, or rises this many
 * times, and is by then several times its longest rise. Such lengths would be no game's. */
enum { BEYOND_A_FRAME = 250, ENDLESS_RAMP = 500, RISES_IN_THE_LAST = 3, LEAST_STAMPS = 3 };

static const struct {
    int64_t ns;
    const char *name;
} UNITS[] = {{SECOND, "seconds"},
             {MILLISECOND, "milliseconds"},
             {MICROSECOND, "microseconds"},
             {1, "nanoseconds"}};

/* The numbers are read as nanoseconds, until their unit is known. */
typedef struct {
    Csv csv;
    int column;
    bool is_named;
    Span first, last, longest_rise;
    size_t count;
    int counter_column;
    double first_frame, last_frame; /* as that column counts them */
    ARRAY_OF(PatternItem) rises;
} Stamps;

static bool names_stamps(const char *heading) {
    return csv_heading_is(heading, "time") || csv_heading_is(heading, "timestamp") ||
           csv_heading_is(heading, "timestamps");
}

static bool is_wanted(const char *heading) {
    return names_stamps(heading) || csv_heading_is(heading, "ms") ||
           csv_heading_is(heading, "milliseconds");
}

/* Beside other columns, only a count of frames shows that a row is a frame. */
static bool find_column(Stamps *stamps) {
    Csv *const csv = &stamps->csv;
    int others = 0;
    for (int column = 0; column < csv_column_count(csv); column++) {
        const char *const heading = csv_heading(csv, column);
        stamps->column = is_wanted(heading) ? column : stamps->column;
        others += *heading && !is_wanted(heading);
    }
    stamps->is_named = names_stamps(csv_heading(csv, stamps->column));
    stamps->counter_column = csv_column(csv, "frame");
    return others == 0 || stamps->counter_column != CSV_NO_COLUMN;
}

static void read_row(Stamps *stamps) {
    Csv *const csv = &stamps->csv;
    Span stamp;
    if (csv_row_is_cut_off(csv) || !csv_duration(csv, stamps->column, 1, END_OF_TIME, &stamp)) {
        return;
    }
    const Span rise = span_sub(stamp, stamps->last);
    stamps->last_frame = leading_number(csv_text(csv, stamps->counter_column));
    if (stamps->count++ == 0) {
        stamps->first_frame = stamps->last_frame;
        stamps->first = stamp;
    } else if (rise.ns < 0) {
        csv_error(csv, "the time goes back here; if these are the frames' lengths and not time "
                       "stamps, name the column FrameTime");
    } else if (stamps->rises.count == SCENE_MAX_PATTERN_ITEMS) {
        csv_error(csv, "there are more frames than the limit of %d", SCENE_MAX_PATTERN_ITEMS);
    } else if (span_is_positive(rise)) {
        ARRAY_PUSH(stamps->rises, (PatternItem){rise, 1});
        stamps->longest_rise = span_max(stamps->longest_rise, rise);
    }
    stamps->last = stamp;
}

static bool look_like_stamps(const Stamps *stamps) {
    return !stamps->csv.failed && stamps->count >= LEAST_STAMPS &&
           stamps->rises.count >= stamps->count * 2 / 3 &&
           (stamps->last.ns >= BEYOND_A_FRAME || stamps->rises.count >= ENDLESS_RAMP) &&
           span_count(stamps->last, stamps->longest_rise) >= RISES_IN_THE_LAST;
}

/* The largest in which the mean frame is under half a second. */
static int64_t guess_unit(const Stamps *stamps, Diagnostics *diagnostics) {
    const double mean =
        span_seconds(span_sub(stamps->last, stamps->first)) / (double)stamps->rises.count;
    size_t i = 0;
    while (i + 1 < COUNT_OF(UNITS) && mean * (double)UNITS[i].ns >= 0.5) {
        i++;
    }
    diagnostics_warning(diagnostics, (Place){.file = stamps->csv.lines.source.name},
                        "the numbers only rise, so they are read as time stamps in %s; a heading "
                        "such as Time (ms) or FrameTime says what they are",
                        UNITS[i].name);
    return UNITS[i].ns;
}

static bool keep_frames(const Stamps *stamps, Arena *arena, Pattern *frames,
                        Diagnostics *diagnostics) {
    const int64_t stated = csv_heading_unit(csv_heading(&stamps->csv, stamps->column));
    const int64_t unit = stated != 0 && stamps->is_named ? stated : guess_unit(stamps, diagnostics);
    PatternItem *const items = arena_alloc(arena, stamps->rises.count, sizeof *items);
    for (size_t i = 0; i < stamps->rises.count; i++) {
        const Span length = span_reduced(span_times(stamps->rises.items[i].length, unit));
        items[i] = (PatternItem){span_max(length, span_from_ns(1)), 1};
    }
    *frames = (Pattern){items, stamps->rises.count};
    const double missing = stamps->last_frame - stamps->first_frame + 1 - (double)stamps->count;
    if (missing > 0) {
        diagnostics_warning(diagnostics, (Place){.file = stamps->csv.lines.source.name},
                            "this is not one row a frame: by its own count, %.0f frames are "
                            "missing, so each row stands for several",
                            missing);
    }
    return span_times(stamps->longest_rise, unit).ns < LONGEST_DURATION ||
           diagnostics_error(diagnostics, (Place){.file = stamps->csv.lines.source.name},
                             "two of the time stamps are over 1000 days apart");
}

StampsFound stamps_parse(const Source *source, Arena *arena, Pattern *frames,
                         Diagnostics *diagnostics) {
    Diagnostics unheard = {0};
    Stamps stamps = {0};
    StampsFound found = STAMPS_NONE;
    csv_open(&stamps.csv, source, is_wanted, &unheard);
    if (!stamps.csv.failed && find_column(&stamps) && !stamps.csv.failed) {
        stamps.csv.diagnostics = stamps.is_named ? diagnostics : &unheard;
        while (csv_next_row(&stamps.csv)) {
            read_row(&stamps);
        }
        if (stamps.is_named && !stamps.csv.failed && stamps.rises.count == 0) {
            csv_error(&stamps.csv, "it takes two different time stamps to make a frame");
        }
        if (stamps.is_named || look_like_stamps(&stamps)) {
            const bool good =
                !stamps.csv.failed && keep_frames(&stamps, arena, frames, diagnostics);
            found = good ? STAMPS_READ : STAMPS_BAD;
        }
    }
    csv_close(&stamps.csv);
    diagnostics_free(&unheard);
    free(stamps.rises.items);
    return found;
}
