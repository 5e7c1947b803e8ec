/* Recognises which program wrote a capture, and finds its column of times and their unit. */
#include "internal.h"

#include <string.h>

typedef struct {
    const char *heading;
    const char *addend; /* a column that must be there too, and is added */
    int64_t unit;
    TimeKind kind;
    bool is_per_present;
    bool is_vague; /* a common name: only used alone, or beside a `frame` column */
} TimeColumn;

/* Where a file has several of these, the first counts. */
static const TimeColumn TIME_COLUMNS[] = {
    /* PresentMon 1, and its newest versions */
    {"MsBetweenPresents", .unit = MILLISECOND, .kind = TIMES_LENGTHS, .is_per_present = true},
    {"MsBetweenAppStart", .unit = MILLISECOND, .kind = TIMES_LENGTHS},
    /* PresentMon 2, MangoHud and Unreal */
    {"FrameTime", .kind = TIMES_LENGTHS},
    /* PresentMon 2.0 */
    {"CPUBusy", "CPUWait", .unit = MILLISECOND, .kind = TIMES_LENGTHS},
    {"MsCPUBusy", "MsCPUWait", .unit = MILLISECOND, .kind = TIMES_LENGTHS},
    /* Android */
    {"IntendedVsync", .unit = 1, .kind = TIMES_STAMPS},
    /* FRAPS, and people's own logs */
    {"FrameTime_ms", .unit = MILLISECOND, .kind = TIMES_LENGTHS},
    {"FrameTimes", .kind = TIMES_LENGTHS},
    {"ms", .unit = MILLISECOND},
    {"milliseconds", .unit = MILLISECOND},
    {"Time", .kind = TIMES_STAMPS, .is_vague = true},
    {"Timestamp", .kind = TIMES_STAMPS, .is_vague = true},
    {"Timestamps", .kind = TIMES_STAMPS, .is_vague = true},
};

/* These help to tell the header from the lines above it. */
static const char *const OTHER_HEADINGS[] = {"Application", "ProcessID", "SwapChainAddress", "fps",
                                             "Average FPS"};

static const TimeColumn *known_column(const char *heading) {
    for (size_t i = 0; i < COUNT_OF(TIME_COLUMNS); i++) {
        if (csv_heading_is(heading, TIME_COLUMNS[i].heading)) {
            return &TIME_COLUMNS[i];
        }
    }
    return NULL;
}

static bool is_known(const char *heading) {
    bool found = known_column(heading) != NULL;
    for (size_t i = 0; i < COUNT_OF(OTHER_HEADINGS) && !found; i++) {
        found = csv_heading_is(heading, OTHER_HEADINGS[i]);
    }
    return found;
}

static bool has_column(Csv *csv, const char *heading) {
    return csv_column(csv, heading) != CSV_NO_COLUMN;
}

static int count_headings(const Csv *csv) {
    int count = 0;
    for (int column = 0; column < csv_column_count(csv); column++) {
        count += *csv_heading(csv, column) != '\0';
    }
    return count;
}

bool format_report_no_column(Csv *csv, const CaptureOptions *options) {
    Text headings = {0};
    text_add(&headings, csv->header_line == 0 ? csv_text(csv, 0) : "");
    for (int column = 0; column < csv_column_count(csv); column++) {
        const char *const heading = csv_heading(csv, column);
        text_format(&headings, "%s%s", *heading && headings.length > 0 ? ", " : "", heading);
    }
    if (options->column) {
        csv_error(csv, "--column: no column is named '%.60s'; this line has: %.300s",
                  options->column, headings.bytes);
    } else {
        csv_error(csv,
                  "no column has a known name for frame times, such as FrameTime; choose one with "
                  "--column NAME, and add --unit or --stamps unless it holds frame lengths in "
                  "milliseconds; this line has: %.300s",
                  headings.bytes);
    }
    text_free(&headings);
    return false;
}

/* JSON may be one line that is too long to read, so this looks only at the first visible byte. */
static bool is_json(const Source *source) {
    size_t i = 0;
    while (i < source->length && !(source->bytes[i] > ' ' && source->bytes[i] <= '~')) {
        i++;
    }
    return i < source->length && source->bytes[i] == '{';
}

/* Reports the files that people mistake for captures. MSI Afterburner starts each row with a number
 * for its type, which is 02 for the header. */
static bool may_hold_frames(Csv *csv) {
    const char *const first = csv_heading(csv, 0);
    if (has_column(csv, "Average FPS")) {
        csv_error(csv, "this is MangoHud's summary, which has no frames; use the log beside it, "
                       "which has the same name without _summary");
    } else if (strcmp(first + (*first == '0'), "2") == 0) {
        csv_error(csv, "the file does not have one row per frame: MSI Afterburner writes a row "
                       "each time that it "
                       "polls, and the frames between are lost; capture with PresentMon");
    }
    return !csv->failed;
}

static const TimeColumn *find_known_column(Csv *csv) {
    const bool row_is_frame = count_headings(csv) == 1 || has_column(csv, "frame");
    for (size_t i = 0; i < COUNT_OF(TIME_COLUMNS); i++) {
        const TimeColumn *const known = &TIME_COLUMNS[i];
        if ((!known->is_vague || row_is_frame) && has_column(csv, known->heading) &&
            (!known->addend || has_column(csv, known->addend))) {
            return known;
        }
    }
    return NULL;
}

/* The format that the headings imply. `named` is the column that the user chose, or NULL. */
static Format format_of_file(Csv *csv, const char *named) {
    const TimeColumn *const known = named ? known_column(named) : find_known_column(csv);
    Format format = {.column = csv->header_line == 0 ? 0 : CSV_NO_COLUMN,
                     .addend_column = CSV_NO_COLUMN,
                     .game_column = named ? CSV_NO_COLUMN : csv_column(csv, "MsBetweenAppStart"),
                     .is_unreal = csv_heading_is(csv_heading(csv, 0), "EVENTS"),
                     .is_android = has_column(csv, "IntendedVsync")};
    if (named) {
        format.column = csv_column(csv, named);
    } else if (known) {
        format.column = csv_column(csv, known->heading);
        format.addend_column = known->addend ? csv_column(csv, known->addend) : CSV_NO_COLUMN;
    }
    if (known) {
        format.unit = known->unit;
        format.kind = known->kind;
        format.is_per_present = known->is_per_present;
    }
    const bool is_from_profiler = format.is_unreal || has_column(csv, "SwapChainAddress");
    if (format.kind == TIMES_LENGTHS && is_from_profiler) {
        format.unit = MILLISECOND;
    }
    const int64_t in_heading = csv_heading_unit(csv_heading(csv, format.column));
    format.unit = in_heading != 0 ? in_heading : format.unit;
    return format;
}

bool format_open(Format *format, Csv *csv, const Source *source, const CaptureOptions *options,
                 Diagnostics *diagnostics) {
    if (is_json(source)) {
        *csv = (Csv){.failed = true};
        return diagnostics_error(diagnostics, (Place){.file = source->name},
                                 "this is JSON, such as CapFrameX's own capture; use a CSV file, "
                                 "which CapFrameX can export and PresentMon writes");
    }
    csv_open(csv, source, (CsvWanted){is_known, options->column}, diagnostics);
    if (!may_hold_frames(csv)) {
        return false;
    }
    *format = format_of_file(csv, options->column);
    format->unit = options->unit != 0 ? options->unit : format->unit;
    if (options->stamps || options->lengths) {
        format->kind = options->stamps ? TIMES_STAMPS : TIMES_LENGTHS;
    }
    csv->rows_may_grow = format->is_unreal || format->is_android;

    if (format->column == CSV_NO_COLUMN && csv->header_line == 0) {
        csv_next_row(csv);
    }
    return !csv->failed &&
           (format->column != CSV_NO_COLUMN || format_report_no_column(csv, options));
}
