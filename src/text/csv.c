#include "ticklab/text/csv.h"

#include <stdlib.h>
#include <string.h>

#include "csv_number.h"
#include "ticklab/text/spelling.h"

/* How far down the header may be, and how many rows are searched for the decimal mark. */
enum { HEADER_LINES = 100, SAMPLE_ROWS = 1000 };

static int cell_count(const CsvRow *row) {
    return (int)row->starts.count;
}

static const char *cell_of(const CsvRow *row, int column) {
    return column >= 0 && column < cell_count(row) ? row->strings.items + row->starts.items[column]
                                                   : "";
}

/* The bytes of the space that `text` starts with, or 0. */
static inline size_t space_length(const char *text, char separator) {
    const char *rest = text;
    if (first_byte(text) > ' ' && first_byte(text) < 0x80) {
        return 0;
    }
    const uint32_t code = spelling_plain(utf8_next(&rest));
    const bool parts_cells = *text == '\t' && separator == '\t';
    return (code == ' ' || code == INVISIBLE) && !parts_cells ? (size_t)(rest - text) : 0;
}

static const char *past_spaces(const char *text, char separator) {
    for (size_t length = 1; length > 0; text += length) {
        length = space_length(text, separator);
    }
    return text;
}

/* `text` is just past the opening quote. Returns NULL if there is no closing one. */
static const char *copy_quoted(const char *text, char **out) {
    for (; *text; text++) {
        if (*text == '"' && *++text != '"') {
            return text;
        }
        *(*out)++ = *text;
    }
    return NULL;
}

/* Returns where the cell ends, or NULL if its quote stays open. */
static const char *copy_cell(const char *text, char separator, char **out) {
    text = past_spaces(text, separator);
    /* ="007" is how a spreadsheet is told to keep a text as it is. */
    text += text[0] == '=' && text[1] == '"';
    if (*text == '"') {
        text = copy_quoted(text + 1, out);
    }
    char *end = *out;
    for (size_t spaces = 0; text && *text && *text != separator; text++) {
        spaces = spaces > 1 ? spaces - 1 : space_length(text, separator);
        *(*out)++ = *text;
        const bool trails = spaces > 0 || (separator == 0 && (*text == ',' || *text == ';'));
        end = trails ? end : *out;
    }
    *end = '\0';
    *out = end + 1;
    return text;
}

/* Returns false if a quote stays open. */
static bool split(const Text *line, char separator, CsvRow *row) {
    ARRAY_RESERVE(row->strings, line->length + 2);
    row->starts.count = 0;
    char *out = row->strings.items;
    for (const char *text = text_string(line);; text++) {
        ARRAY_PUSH(row->starts, (uint32_t)(out - row->strings.items));
        text = copy_cell(text, separator, &out);
        if (!text || !*text) {
            return text != NULL;
        }
    }
}

bool csv_error(Csv *csv, const char *format, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    const Place place = {.file = csv->lines.source->name, .line = csv->row_line};
    diagnostics_error(csv->diagnostics, place, "%s", text_string(&message));
    text_free(&message);
    csv->failed = true;
    return false;
}

static bool read_line(Csv *csv, Text *line) {
    const LineStatus status = lines_next(&csv->lines, line);
    if (status == LINE_BINARY) {
        csv->row_line = 0;
        csv_error(csv, "this is a binary file, not a table; save it as CSV");
    } else if (status == LINE_TOO_LONG) {
        csv->row_line = csv->lines.number;
        csv_error(csv, "the line is longer than the limit of %d kB", SCENE_MAX_LINE_BYTES >> 10);
    }
    return status == LINE_READ;
}

/* A cell in quotes may hold line breaks. They become spaces. */
static bool join_lines(Csv *csv) {
    Text more = {0};
    bool closed = false;
    while (!closed && csv->line.length < SCENE_MAX_LINE_BYTES && read_line(csv, &more)) {
        text_format(&csv->line, " %s", text_string(&more));
        closed = strchr(text_string(&more), '"') && split(&csv->line, csv->separator, &csv->row);
    }
    text_free(&more);
    return closed || (!csv->failed && csv_error(csv, "a quote in this row is never closed"));
}

static int filled_cells(const CsvRow *row) {
    int count = cell_count(row);
    while (count > 0 && !*cell_of(row, count - 1)) {
        count--;
    }
    return count;
}

/* Logs that have been joined repeat their header. */
static bool repeats_header(const Csv *csv) {
    for (int column = 0; column < cell_count(&csv->header); column++) {
        if (strcmp(cell_of(&csv->header, column), cell_of(&csv->row, column)) != 0) {
            return false;
        }
    }
    return csv->header_line != 0;
}

/* A label may start with # too, but its row has all its cells. */
static bool is_comment(const Csv *csv) {
    const char *const line = past_spaces(text_string(&csv->line), 0);
    return is_code_fence(line) ||
           (*line == '#' &&
            (csv->separator == 0 || cell_count(&csv->row) != cell_count(&csv->header)));
}

/* Straight under the header, a row such as "s,m,m/s" has several cells and no number. */
static bool gives_units(const Csv *csv) {
    if (csv->header_line == 0 || csv->row_line != csv->header_line + 1) {
        return false;
    }
    int units = 0;
    for (int column = 0; column < cell_count(&csv->row); column++) {
        const char *const cell = cell_of(&csv->row, column);
        if (strpbrk(cell, "0123456789")) {
            return false;
        }
        units += *cell != '\0';
    }
    return units > 1;
}

bool csv_next_row(Csv *csv) {
    while (!csv->failed && read_line(csv, &csv->line)) {
        csv->row_line = csv->lines.number;
        const bool closed = split(&csv->line, csv->separator, &csv->row);
        if (is_comment(csv) || (!closed && !join_lines(csv))) {
            continue;
        }
        const int filled = filled_cells(&csv->row);
        if (filled > csv_column_count(csv)) {
            return csv_error(csv, "the row has %d cells but the header has %d%s", filled,
                             csv_column_count(csv),
                             csv->separator == ',' ? "; a decimal comma needs quotes around its "
                                                     "cell, or semicolons between the cells"
                                                   : "");
        }
        if (filled > 0 && !repeats_header(csv) && !gives_units(csv)) {
            return true;
        }
    }
    return false;
}

bool csv_row_is_cut_off(const Csv *csv) {
    const Lines *const lines = &csv->lines;
    const bool has_no_ending = lines->offset > lines->source->length;
    return has_no_ending && cell_count(&csv->row) < filled_cells(&csv->header);
}

static int count_wanted(const CsvRow *row, CsvWanted *wanted) {
    int count = 0;
    for (int column = 0; column < cell_count(row); column++) {
        count += wanted(cell_of(row, column));
    }
    return count;
}

static void find_header(Csv *csv, CsvWanted *wanted) {
    static const char separators[] = {0, ',', ';', '\t', '|', ' '};
    Lines after_header = csv->lines;
    int best = 0;
    while (csv->lines.number < HEADER_LINES && read_line(csv, &csv->line)) {
        /* Spaces part cells only where nothing else could, or any sentence might be a header. */
        const bool has_marks = strpbrk(text_string(&csv->line), ",;\t|") != NULL;
        for (size_t i = 0; i < COUNT_OF(separators) - has_marks; i++) {
            split(&csv->line, separators[i], &csv->row);
            const int count = count_wanted(&csv->row, wanted);
            if (count > best && (separators[i] != ' ' || count > 1)) {
                best = count;
                after_header = csv->lines;
                csv->separator = separators[i];
                split(&csv->line, csv->separator, &csv->header);
            }
        }
    }
    csv->lines = after_header;
    csv->header_line = csv->row_line = after_header.number;
}

static void find_decimal_mark(Csv *csv, CsvWanted *wanted) {
    Diagnostics unheard = {0};
    Diagnostics *const diagnostics = csv->diagnostics;
    const Lines start = csv->lines;
    csv->diagnostics = &unheard;
    for (int row = 0; row < SAMPLE_ROWS && !csv->decimal_mark && csv_next_row(csv); row++) {
        for (int column = 0; column < cell_count(&csv->row) && !csv->decimal_mark; column++) {
            if (csv->header_line == 0 || wanted(csv_heading(csv, column))) {
                csv->decimal_mark = csv_evident_mark(csv, column);
            }
        }
    }
    diagnostics_free(&unheard);
    csv->diagnostics = diagnostics;
    csv->lines = start;
    csv->row_line = csv->header_line;
    csv->failed = false;
}

void csv_open(Csv *csv, const Source *source, CsvWanted *wanted, Diagnostics *diagnostics) {
    *csv = (Csv){.lines = lines_start(source), .diagnostics = diagnostics};
    find_header(csv, wanted);
    if (!csv->failed) {
        find_decimal_mark(csv, wanted);
    }
}

void csv_close(Csv *csv) {
    text_free(&csv->line);
    text_free(&csv->number);
    free(csv->header.strings.items);
    free(csv->header.starts.items);
    free(csv->row.strings.items);
    free(csv->row.starts.items);
}

/* The next character that counts in a heading, in lower case, or 0 at the end. */
static uint32_t next_significant(const char **text) {
    for (bool bracketed = false;;) {
        const uint32_t code = spelling_plain(utf8_next(text));
        bracketed = code == '(' || code == '[' || (bracketed && code != ')' && code != ']');
        const bool counts =
            is_letter(code) || is_digit(code) || (code >= 0x80 && code != INVISIBLE);
        if (code == 0 || (counts && !bracketed)) {
            return spelling_lower(code);
        }
    }
}

bool csv_heading_is(const char *heading, const char *name) {
    uint32_t code = 0;
    do {
        code = next_significant(&heading);
        if (code != next_significant(&name)) {
            return false;
        }
    } while (code != 0);
    return true;
}

int csv_column_count(const Csv *csv) {
    return csv->header_line != 0 ? cell_count(&csv->header) : 1;
}

const char *csv_heading(const Csv *csv, int column) {
    return cell_of(&csv->header, column);
}

int csv_column(Csv *csv, const char *name) {
    int found = CSV_NO_COLUMN;
    for (int column = 0; column < cell_count(&csv->header) && !csv->failed; column++) {
        if (csv_heading_is(csv_heading(csv, column), name)) {
            if (found != CSV_NO_COLUMN) {
                csv_error(csv, "two columns are named %s; keep one", name);
            }
            found = column;
        }
    }
    return found;
}

const char *csv_text(const Csv *csv, int column) {
    return cell_of(&csv->row, column);
}
