/* Reads a capture's rows, sorts them by swap chain, and chooses the chain that is the game's.
 *
 * A swap chain is the series of pictures that one window presents. PresentMon mixes the rows of all
 * open windows, and Android prints a table for each. Any other capture has a single chain. */
#include <string.h>

#include "internal.h"
#include "ticklab/scene/value.h"
#include "ticklab/text/spelling.h"

static const int64_t UNITS[] = {SECOND, MILLISECOND, MICROSECOND, 1};

typedef struct {
    const char *label; /* such as "game.exe 1564 0x2408E0B7CA0" */
    bool is_asked_for, is_compositor;
    Rows rows;
    bool has_generated;
    uint32_t multiplied_line; /* the first row whose Frame Gen Multiplier is above 1, or 0 */
    Gaps gaps;
} SwapChain;

enum { APPLICATION, PROCESS, ADDRESS, CHAIN_PARTS };

typedef struct {
    const char *asked;
    int columns[CHAIN_PARTS];
    Gaps no_gaps;  /* what each chain starts with */
    Names *labels; /* a hash table of the labels, in the same order as `list` */
    Text label;
    ARRAY_OF(SwapChain) list;
} Chains;

typedef struct {
    Csv csv;
    const CaptureOptions *options;
    Format format;
    Chains chains;
    int fps_column, type_column, multiplier_column;
    size_t unit_votes[COUNT_OF(UNITS)];
    size_t table; /* which of Android's tables is being read, from 1; 0 for other formats */
    size_t row_count;
} Capture;

/* A chain is taken for the game's if it has MAIN_CHAIN_LEAD times as many rows as all others
 * together, and none of the others reaches SLOW_GAME_FPS. */
enum { MAIN_CHAIN_LEAD = 5, SLOW_GAME_FPS = 20 };
enum { CHAINS_LISTED = 12 };

static Chains chains_start(Csv *csv, const Format *format, const char *asked) {
    return (Chains){.asked = asked,
                    .columns = {[APPLICATION] = csv_column(csv, "Application"),
                                [PROCESS] = csv_column(csv, "ProcessID"),
                                [ADDRESS] = csv_column(csv, "SwapChainAddress")},
                    .no_gaps = gaps_start(csv, format),
                    .labels = names_create()};
}

static void chains_free(Chains *chains) {
    for (size_t i = 0; i < chains->list.count; i++) {
        free(chains->list.items[i].rows.items);
    }
    free(chains->list.items);
    names_destroy(chains->labels);
    text_free(&chains->label);
}

/* PresentMon's versions pad addresses with zeros differently. */
static const char *address_digits(const char *address) {
    address = text_after_prefix(address, "0x");
    while (address[0] == '0' && address[1]) {
        address++;
    }
    return address;
}

static bool is_asked_for(const Chains *chains, const char *const cells[CHAIN_PARTS]) {
    const char *const asked = chains->asked;
    NameText program = name_numbered(cells[APPLICATION], 0);
    char *const extension = strrchr(program.text, '.');
    if (extension) {
        *extension = '\0';
    }
    return !asked || names_compare(asked, chains->label.bytes) == 0 ||
           names_compare(asked, cells[APPLICATION]) == 0 ||
           names_compare(asked, program.text) == 0 || strcmp(asked, cells[PROCESS]) == 0 ||
           (*cells[ADDRESS] &&
            text_same_word(address_digits(asked), address_digits(cells[ADDRESS])));
}

/* Returns the chain of the present row, and adds it if it is new. */
static SwapChain *chains_find(Chains *chains, const Csv *csv, size_t table) {
    const char *cells[CHAIN_PARTS];
    for (int part = 0; part < CHAIN_PARTS; part++) {
        cells[part] = csv_text(csv, chains->columns[part]);
    }
    NumberText number;
    if (table > 0) {
        number = number_exact((double)table);
        cells[APPLICATION] = "table";
        cells[PROCESS] = number.text;
    }
    Text *const label = &chains->label;
    text_clear(label);
    for (int part = 0; part < CHAIN_PARTS; part++) {
        text_add(label, *cells[part] && label->length > 0 ? " " : "");
        text_add(label, cells[part]);
    }
    const uint32_t stem = names_intern(chains->labels, label->bytes);
    if (stem > chains->list.count) {
        ARRAY_PUSH(chains->list,
                   (SwapChain){.label = names_entry(chains->labels, stem)->text,
                               .is_asked_for = is_asked_for(chains, cells),
                               .is_compositor = text_same_word(cells[APPLICATION], "dwm.exe"),
                               .gaps = chains->no_gaps});
    }
    return &chains->list.items[stem - 1];
}

/* Puts the likeliest game first: it was asked for, is not the compositor, and has the most rows. */
static int compare_chains(const void *first, const void *second) {
    const SwapChain *const a = *(const SwapChain *const *)first;
    const SwapChain *const b = *(const SwapChain *const *)second;
    if (a->is_asked_for != b->is_asked_for) {
        return a->is_asked_for ? -1 : 1;
    }
    if (a->is_compositor != b->is_compositor) {
        return a->is_compositor ? 1 : -1;
    }
    if (a->rows.count != b->rows.count) {
        return a->rows.count > b->rows.count ? -1 : 1;
    }
    return ORDER_OF(a, b);
}

/* The time from its first frame to its last. */
static double seconds_of(const SwapChain *chain, const Format *format) {
    const Rows *const rows = &chain->rows;
    if (format->kind == TIMES_STAMPS) {
        return span_seconds(span_sub(rows->items[rows->count - 1].time, rows->items[0].time));
    }
    double sum = 0;
    for (size_t i = 0; i < rows->count; i++) {
        sum += span_seconds(rows->items[i].time);
    }
    return sum;
}

static bool first_is_main(const SwapChain *const *ranked, size_t count, const Format *format) {
    size_t rival_rows = 0;
    for (size_t i = 1; i < count; i++) {
        const bool is_rival =
            ranked[i]->is_asked_for && ranked[i]->is_compositor == ranked[0]->is_compositor;
        rival_rows += is_rival ? ranked[i]->rows.count : 0;
    }
    return rival_rows == 0 ||
           (ranked[0]->rows.count >= MAIN_CHAIN_LEAD * rival_rows &&
            (double)ranked[1]->rows.count < SLOW_GAME_FPS * seconds_of(ranked[0], format));
}

static Text list_of(const SwapChain *const *ranked, size_t count) {
    Text list = {0};
    for (size_t i = 0; i < count && i < CHAINS_LISTED; i++) {
        text_format(&list, "%s%.100s (%zu%s)", i > 0 ? ", " : "", ranked[i]->label,
                    ranked[i]->rows.count, ranked[i]->is_compositor ? ", Windows' compositor" : "");
    }
    text_add(&list, count > CHAINS_LISTED ? ", ..." : "");
    return list;
}

static const SwapChain *chains_choose(const Chains *chains, const Format *format, Place place,
                                      Diagnostics *diagnostics) {
    const size_t count = chains->list.count;
    const SwapChain **const ranked = memory_alloc(count, sizeof(const SwapChain *));
    for (size_t i = 0; i < count; i++) {
        ranked[i] = &chains->list.items[i];
    }
    qsort(ranked, count, sizeof(const SwapChain *), compare_chains);
    const SwapChain *chosen = NULL;
    Text list = list_of(ranked, count);
    if (!ranked[0]->is_asked_for) {
        diagnostics_error(diagnostics, place, "no swap chain matches '%.100s'; %s%s", chains->asked,
                          *ranked[0]->label ? "the file has " : "the file names none",
                          *ranked[0]->label ? list.bytes : "");
    } else if (!first_is_main(ranked, count, format)) {
        diagnostics_error(diagnostics, place,
                          "there are several swap chains (windows), and it is not clear which is "
                          "the game's; give --swap-chain a name, number or address from this list "
                          "(row counts are in brackets): %s",
                          list.bytes);
    } else {
        chosen = ranked[0];
    }
    if (chosen && count > 1 && ranked[1]->is_asked_for) {
        diagnostics_warning(
            diagnostics, place,
            "using the first of these swap chains (windows); --swap-chain picks another: %s",
            list.bytes);
    }
    text_free(&list);
    free(ranked);
    return chosen;
}

static bool is_blank(const char *cell) {
    static const Word blanks[] = {{"", 0},    {"na", 0}, {"n/a", 0}, {"#n/a", 0},
                                  {"nan", 0}, {"-", 0},  {0}};
    return !is_digit(first_byte(cell)) && word_find(blanks, cell) != NULL;
}

/* Returns false if the cell is blank or bad. */
static bool read_time(Capture *capture, int column, Span *time) {
    Csv *const csv = &capture->csv;
    const char *const cell = csv_text(csv, column);
    if (is_blank(cell) || csv_row_is_cut_off(csv)) {
        return false;
    }
    if (csv->header_line == 0 && capture->row_count == 0 && is_letter(first_byte(cell))) {
        return format_report_no_column(csv, capture->options);
    }
    const int64_t unit = capture->format.unit;
    return csv_duration(csv, column, unit != 0 ? unit : MILLISECOND, time) &&
           (time->ns < END_OF_TIME ||
            csv_error(csv,
                      "'%.60s' is too long a time; say what the numbers are with --unit "
                      "s|ms|us|ns, and --stamps for time stamps",
                      cell));
}

/* A frame's length times its rate is one second, which shows the unit. MangoHud has written both
 * microseconds and milliseconds under the same heading. */
static void vote_on_unit(Capture *capture, Span as_milliseconds) {
    const double fps = leading_number(csv_text(&capture->csv, capture->fps_column));
    const double unit = (double)MILLISECOND / (fps * span_seconds(as_milliseconds));
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        capture->unit_votes[i] += unit > (double)UNITS[i] / 30 && unit < (double)UNITS[i] * 30;
    }
}

/* If most rows agree on a unit, converts the rows, which were read as milliseconds. */
static void take_voted_unit(Capture *capture, const Rows *rows) {
    for (size_t i = 0; i < COUNT_OF(UNITS) && capture->format.unit == 0; i++) {
        capture->format.unit = capture->unit_votes[i] * 2 > capture->row_count ? UNITS[i] : 0;
        for (size_t row = 0; row < rows->count && capture->format.unit != 0; row++) {
            Span *const time = &rows->items[row].time;
            *time = span_scale(*time, ratio_make(UNITS[i], MILLISECOND));
        }
    }
}

static void read_row(Capture *capture) {
    Csv *const csv = &capture->csv;
    const Format *const format = &capture->format;
    const char *const type = csv_text(csv, capture->type_column);
    Row row = {.line = csv->row_line,
               .is_generated = !is_blank(type) && !text_same_word(type, "Application")};
    row.has_time = read_time(capture, format->column, &row.time);
    Span other = {0};
    if (row.has_time && read_time(capture, format->addend_column, &other)) {
        row.time = span_add(row.time, other);
    }
    if (*type && read_time(capture, format->game_column, &other)) {
        row.game_ns = other.ns;
    }
    if (format->unit == 0 && capture->fps_column != CSV_NO_COLUMN) {
        vote_on_unit(capture, row.time);
    }
    SwapChain *const chain = chains_find(&capture->chains, csv, capture->table);
    ARRAY_PUSH(chain->rows, row);
    chain->has_generated = chain->has_generated || row.is_generated;
    if (chain->multiplied_line == 0 &&
        leading_number(csv_text(csv, capture->multiplier_column)) > 1) {
        chain->multiplied_line = row.line;
    }
    if (!row.is_generated && !csv_row_is_cut_off(csv)) {
        gaps_read_row(&chain->gaps, csv);
    }
    if (++capture->row_count > SCENE_MAX_PATTERN_ITEMS && !csv->failed) {
        csv_error(csv, "there are more frames than the limit of %d", SCENE_MAX_PATTERN_ITEMS);
    }
}

/* Android puts this line above and below each window's table, and any text between the tables. */
#define ANDROID_FENCE "---PROFILEDATA---"

static void skip_to_next_table(Capture *capture) {
    Text line = {0};
    LineStatus status = LINE_READ;
    while (status != LINE_NONE && status != LINE_LOST &&
           !strstr(text_string(&line), ANDROID_FENCE)) {
        status = lines_next(&capture->csv.lines, &line);
    }
    text_free(&line);
    capture->table++;
}

/* Unreal ends with its header again and a row of [key],value. */
static bool is_unreal_footer(const char *first_cell) {
    return csv_heading_is(first_cell, "EVENTS") ||
           (first_cell[0] == '[' && first_cell[strlen(first_cell) - 1] == ']');
}

/* Returns the game's swap chain, or reports and returns NULL. */
static const SwapChain *read_rows(Capture *capture, Place place) {
    Csv *const csv = &capture->csv;
    capture->fps_column = csv_column(csv, "fps");
    capture->type_column = csv_column(csv, "FrameType");
    capture->multiplier_column = csv_column(csv, "Frame Gen Multiplier");
    capture->table = capture->format.is_android;
    capture->chains = chains_start(csv, &capture->format, capture->options->swap_chain);
    while (csv_next_row(csv)) {
        const char *const first_cell = csv_text(csv, 0);
        if (capture->format.is_android && strcmp(first_cell, ANDROID_FENCE) == 0) {
            skip_to_next_table(capture);
        } else if (!(capture->format.is_unreal && is_unreal_footer(first_cell))) {
            read_row(capture);
        }
    }
    if (!csv->failed && capture->row_count == 0) {
        diagnostics_error(csv->diagnostics, place, "there are no frame times in this file");
    }
    return csv->failed || capture->row_count == 0
               ? NULL
               : chains_choose(&capture->chains, &capture->format, place, csv->diagnostics);
}

/* If the format's usual column also times generated frames, this takes the times from the column
 * that does not. Reports and returns false if the lengths of the game's own frames are unknown. */
static bool leave_out_generated_time(const Format *format, const SwapChain *chain, Place place,
                                     Diagnostics *diagnostics) {
    const bool needs_column = chain->has_generated && format->is_per_present;
    if (chain->multiplied_line != 0 || (needs_column && format->game_column == CSV_NO_COLUMN)) {
        place.line = chain->multiplied_line;
        return diagnostics_error(
            diagnostics, place,
            "the capture has generated frames, which the game's loop never ran, and does not say "
            "how long the game's own frames took; capture again with "
            "frame generation off");
    }
    for (size_t i = 0; i < chain->rows.count && needs_column; i++) {
        chain->rows.items[i].time = span_from_ns(chain->rows.items[i].game_ns);
    }
    return true;
}

static bool make_frames(Capture *capture, const SwapChain *chain, Arena *arena, Pattern *frames) {
    const Csv *const csv = &capture->csv;
    const Place place = {.file = csv->lines.source.name};
    take_voted_unit(capture, &chain->rows);
    Pattern found = {0};
    const bool good =
        leave_out_generated_time(&capture->format, chain, place, csv->diagnostics) &&
        times_to_frames(&chain->rows, &capture->format, arena, &found, place, csv->diagnostics) &&
        gaps_check(&chain->gaps, csv, found, capture->format.kind);
    *frames = good ? found : *frames;
    return good;
}

bool capture_parse(const Source *source, const CaptureOptions *options, Arena *arena,
                   Pattern *frames, Diagnostics *diagnostics) {
    Capture capture = {.options = options};
    bool good = format_open(&capture.format, &capture.csv, source, options, diagnostics);
    if (good) {
        const SwapChain *const chain = read_rows(&capture, (Place){.file = source->name});
        good = chain && make_frames(&capture, chain, arena, frames);
        chains_free(&capture.chains);
    }
    csv_close(&capture.csv);
    return good;
}
