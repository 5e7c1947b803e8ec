#include "ticklab/scene/capture.h"

#include <string.h>

#include "doubts.h"
#include "scene/name_table.h"
#include "stamps.h"
#include "ticklab/scene/value.h"
#include "ticklab/text/csv.h"
#include "ticklab/text/spelling.h"

/* Where a file has several of these, the first counts. */
static const char *const TIME_HEADINGS[] = {"MsBetweenPresents", "FrameTime", "FrameTime_ms",
                                            "FrameTimes",        "ms",        "milliseconds"};

enum { APPLICATION, PROCESS, ADDRESS, CHAIN_PARTS };

static const char *const CHAIN_HEADINGS[CHAIN_PARTS] = {"Application", "ProcessID",
                                                        "SwapChainAddress"};

/* A frame's length times its rate is 1,000 in milliseconds and 1,000,000 in microseconds. */
#define BETWEEN_UNITS 30000.0

enum { CHAINS_LISTED = 8 };

typedef struct {
    const char *label; /* such as "game.exe 1564 0x2408E0B7CA0" */
    bool is_asked_for;
    size_t frames, blanks;
    Doubts doubts;
} SwapChain;

typedef struct {
    Span length;
    uint32_t chain;
} CapturedFrame;

typedef struct {
    Csv csv;
    const char *asked;
    int time_column, fps_column, chain_columns[CHAIN_PARTS];
    int64_t unit;
    bool is_unreal, is_afterburner;
    Doubts no_doubts;               /* what each chain starts with */
    int64_t votes_for_microseconds; /* less those against */
    Names *labels;                  /* a label's stem is its chain's index plus one */
    Text label;
    ARRAY_OF(SwapChain) chains;
    ARRAY_OF(CapturedFrame) frames;
} Capture;

static bool is_among(const char *heading, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (csv_heading_is(heading, names[i])) {
            return true;
        }
    }
    return false;
}

static bool is_wanted(const char *heading) {
    return is_among(heading, TIME_HEADINGS, COUNT_OF(TIME_HEADINGS)) ||
           is_among(heading, CHAIN_HEADINGS, CHAIN_PARTS) || csv_heading_is(heading, "fps") ||
           csv_heading_is(heading, "Average FPS");
}

static bool report_no_column(Csv *csv) {
    if (csv_column(csv, "Average FPS") != CSV_NO_COLUMN) {
        return csv_error(csv, "this is MangoHud's summary, which has no frames; bring the file "
                              "beside it, whose name lacks _summary");
    }
    return csv_error(csv, "there is no column of frame times; a capture has one named "
                          "MsBetweenPresents or FrameTime, or one number of milliseconds a line");
}

static bool find_columns(Capture *capture) {
    Csv *const csv = &capture->csv;
    int column = csv->header_line == 0 ? 0 : CSV_NO_COLUMN;
    for (size_t i = 0; i < COUNT_OF(TIME_HEADINGS) && column == CSV_NO_COLUMN; i++) {
        column = csv_column(csv, TIME_HEADINGS[i]);
    }
    capture->time_column = column;
    const int64_t stated = csv_heading_unit(csv_heading(csv, column));
    capture->unit = stated != 0 ? stated : MILLISECOND;
    capture->is_unreal = csv_heading_is(csv_heading(csv, 0), "EVENTS");
    capture->is_afterburner =
        strcmp(csv_heading(csv, 0), "02") == 0 || strcmp(csv_heading(csv, 0), "2") == 0;
    csv->rows_may_grow = capture->is_unreal || capture->is_afterburner;
    capture->fps_column = csv_column(csv, "fps");
    capture->no_doubts = doubts_start(csv);
    for (int part = 0; part < CHAIN_PARTS; part++) {
        capture->chain_columns[part] = csv_column(csv, CHAIN_HEADINGS[part]);
    }
    return !csv->failed && (column != CSV_NO_COLUMN || report_no_column(csv));
}

/* PresentMon's versions pad addresses with zeros differently. */
static const char *address_digits(const char *address) {
    address += address[0] == '0' && ascii_lower(address[1]) == 'x' ? 2 : 0;
    while (address[0] == '0' && address[1]) {
        address++;
    }
    return address;
}

static bool is_asked_for(const Capture *capture) {
    const char *const asked = capture->asked;
    const char *cells[CHAIN_PARTS];
    for (int part = 0; part < CHAIN_PARTS; part++) {
        cells[part] = csv_text(&capture->csv, capture->chain_columns[part]);
    }
    NameText program = name_numbered(cells[APPLICATION], 0);
    char *const extension = strrchr(program.text, '.');
    if (extension) {
        *extension = '\0';
    }
    return !asked || names_compare(asked, capture->label.bytes) == 0 ||
           names_compare(asked, cells[APPLICATION]) == 0 ||
           names_compare(asked, program.text) == 0 || strcmp(asked, cells[PROCESS]) == 0 ||
           text_same_word(address_digits(asked), address_digits(cells[ADDRESS]));
}

static uint32_t chain_of_row(Capture *capture) {
    Text *const label = &capture->label;
    text_clear(label);
    for (int part = 0; part < CHAIN_PARTS; part++) {
        const char *const cell = csv_text(&capture->csv, capture->chain_columns[part]);
        text_add(label, *cell && label->length > 0 ? " " : "");
        text_add(label, cell);
    }
    const uint32_t stem = names_intern(capture->labels, label->bytes);
    if (stem > capture->chains.count) {
        const SwapChain chain = {names_entry(capture->labels, stem)->text, is_asked_for(capture),
                                 .doubts = capture->no_doubts};
        ARRAY_PUSH(capture->chains, chain);
    }
    return stem - 1;
}

static bool is_blank(const char *cell) {
    static const Word blanks[] = {{"", 0},    {"na", 0}, {"n/a", 0}, {"#n/a", 0},
                                  {"nan", 0}, {"-", 0},  {0}};
    return word_find(blanks, cell) != NULL;
}

/* Old versions of MangoHud wrote microseconds under the same heading. */
static void vote_on_unit(Capture *capture, Span length) {
    double fps = 0;
    if (is_digit(first_byte(csv_text(&capture->csv, capture->fps_column))) &&
        csv_number(&capture->csv, capture->fps_column, &fps) && fps > 0) {
        const double product = fps * (double)length.ns / (double)MILLISECOND;
        capture->votes_for_microseconds += product > BETWEEN_UNITS ? 1 : -1;
    }
}

/* Unreal ends with its header again and a row of [key],value. Afterburner numbers each kind of row.
 */
static bool is_about_the_file(const Capture *capture) {
    const Csv *const csv = &capture->csv;
    const char *const first = csv_text(csv, 0);
    if (capture->is_unreal) {
        return csv_heading_is(first, "EVENTS") ||
               (first[0] == '[' && first[strlen(first) - 1] == ']');
    }
    return capture->is_afterburner && strcmp(first, "80") != 0;
}

static void read_row(Capture *capture) {
    Csv *const csv = &capture->csv;
    const char *const cell = csv_text(csv, capture->time_column);
    CapturedFrame frame = {.chain = chain_of_row(capture)};
    if (!is_blank(cell) && !csv_row_is_cut_off(csv)) {
        if (csv->header_line == 0 && capture->frames.count == 0 && is_letter(first_byte(cell))) {
            report_no_column(csv);
        } else {
            csv_duration(csv, capture->time_column, capture->unit, LONGEST_DURATION, &frame.length);
        }
    }
    if (csv->failed || frame.length.ns == 0) {
        capture->chains.items[frame.chain].blanks++;
    } else if (capture->frames.count == SCENE_MAX_PATTERN_ITEMS) {
        csv_error(csv, "there are more frames than the limit of %d", SCENE_MAX_PATTERN_ITEMS);
    } else {
        vote_on_unit(capture, frame.length);
        doubts_read_row(&capture->chains.items[frame.chain].doubts, csv);
        capture->chains.items[frame.chain].frames++;
        ARRAY_PUSH(capture->frames, frame);
    }
}

static void list_chains(Text *out, const Capture *capture, const SwapChain *except) {
    size_t listed = 0;
    for (size_t i = 0; i < capture->chains.count && listed <= CHAINS_LISTED; i++) {
        const SwapChain *const chain = &capture->chains.items[i];
        if (chain == except || chain->frames == 0) {
            continue;
        }
        text_add(out, listed > 0 ? ", " : "");
        if (listed++ == CHAINS_LISTED) {
            text_add(out, "...");
        } else {
            text_format(out, "%.100s (%zu)", chain->label, chain->frames);
        }
    }
}

static void announce(const Capture *capture, const SwapChain *chosen, Place place) {
    Diagnostics *const diagnostics = capture->csv.diagnostics;
    Text others = {0};
    list_chains(&others, capture, chosen);
    size_t candidates = 0;
    for (size_t i = 0; i < capture->chains.count; i++) {
        candidates += capture->chains.items[i].is_asked_for && capture->chains.items[i].frames > 0;
    }
    if (!chosen && capture->frames.count == 0) {
        diagnostics_error(diagnostics, place, "there are no frame times in this file");
    } else if (!chosen) {
        diagnostics_error(diagnostics, place, "no swap chain matches '%.100s'; %s%s",
                          capture->asked,
                          *capture->chains.items[0].label ? "there are " : "the file names none",
                          *capture->chains.items[0].label ? others.bytes : "");
    } else if (candidates > 1) {
        diagnostics_warning(
            diagnostics, place,
            "using the swap chain with the most frames, %.100s (%zu); --swap-chain picks "
            "another by its application, process or address: %s",
            chosen->label, chosen->frames, others.bytes);
    }
    if (chosen && chosen->blanks > 0) {
        diagnostics_warning(diagnostics, place, "rows without a frame time are left out: %zu",
                            chosen->blanks);
    }
    text_free(&others);
}

static const SwapChain *choose_chain(const Capture *capture) {
    const SwapChain *best = NULL;
    for (size_t i = 0; i < capture->chains.count; i++) {
        const SwapChain *const chain = &capture->chains.items[i];
        if (chain->is_asked_for && chain->frames > (best ? best->frames : 0)) {
            best = chain;
        }
    }
    return best;
}

static Pattern frames_of(const Capture *capture, const SwapChain *chain, Arena *arena) {
    PatternItem *const items = arena_alloc(arena, chain->frames, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < capture->frames.count; i++) {
        Span length = capture->frames.items[i].length;
        if (capture->votes_for_microseconds > 0 && length.ns >= 1000) {
            length = span_reduced(span_scale(length, (Ratio){1, 1000}));
        }
        if (&capture->chains.items[capture->frames.items[i].chain] == chain) {
            items[count++] = (PatternItem){length, 1};
        }
    }
    return (Pattern){items, count};
}

static bool read_lengths(Capture *capture, Arena *arena, Pattern *frames) {
    Csv *const csv = &capture->csv;
    const Place place = {.file = csv->lines.source.name};
    if (find_columns(capture)) {
        while (csv_next_row(csv)) {
            if (!is_about_the_file(capture)) {
                read_row(capture);
            }
        }
    }
    const SwapChain *const chosen = csv->failed ? NULL : choose_chain(capture);
    if (!csv->failed) {
        announce(capture, chosen, place);
    }
    if (chosen) {
        *frames = frames_of(capture, chosen, arena);
        doubts_report(&chosen->doubts, *frames, place, csv->diagnostics);
    }
    return chosen != NULL;
}

/* It may be all one line, so the first byte that is no blank and no byte order mark decides. */
static bool is_json(const Source *source) {
    size_t i = 0;
    while (i < source->length && !(source->bytes[i] > ' ' && source->bytes[i] <= '~')) {
        i++;
    }
    return i < source->length && source->bytes[i] == '{';
}

/* Only `ms` and `milliseconds`, the last two headings, leave that open. */
static bool names_lengths(const Csv *csv) {
    bool found = false;
    for (int column = 0; column < csv_column_count(csv); column++) {
        found =
            found || is_among(csv_heading(csv, column), TIME_HEADINGS, COUNT_OF(TIME_HEADINGS) - 2);
    }
    return found;
}

bool capture_parse(const Source *source, const char *chain, Arena *arena, Pattern *frames,
                   Diagnostics *diagnostics) {
    if (is_json(source)) {
        return diagnostics_error(
            diagnostics, (Place){.file = source->name},
            "this is JSON, such as CapFrameX's own capture; bring a CSV, which "
            "CapFrameX can export and PresentMon writes");
    }
    Capture capture = {.asked = chain, .labels = names_create()};
    csv_open(&capture.csv, source, is_wanted, diagnostics);
    const StampsFound stamps = capture.csv.failed || chain || names_lengths(&capture.csv)
                                   ? STAMPS_NONE
                                   : stamps_parse(source, arena, frames, diagnostics);
    const bool good =
        stamps == STAMPS_NONE ? read_lengths(&capture, arena, frames) : stamps == STAMPS_READ;
    csv_close(&capture.csv);
    names_destroy(capture.labels);
    text_free(&capture.label);
    FREE_ALL(capture.chains.items, capture.frames.items);
    return good;
}
