/* Finds a CSV table's header and separator, splits its rows, and reads the numbers in its cells. */
#include <math.h>
#include <string.h>

#include "ticklab/text/csv.h"
#include "ticklab/text/decimal.h"
#include "ticklab/text/spelling.h"

enum {
    HEADER_LINES = 100,     /* how many lines are searched for a better header */
    PREAMBLE_LINES = 1000,  /* how many are searched while none has been found */
    MAX_ROW_BYTES = 2 << 20 /* enough for a trace's longest possible header */
};

static int cell_count(const CsvRow *row) {
    return (int)row->starts.count;
}

static const char *cell_of(const CsvRow *row, int column) {
    return column >= 0 && column < cell_count(row) ? row->cells.bytes + row->starts.items[column]
                                                   : "";
}

/* The number of cells, without the empty ones at the end. */
static int filled_cells(const CsvRow *row) {
    int count = cell_count(row);
    while (count > 0 && !*cell_of(row, count - 1)) {
        count--;
    }
    return count;
}

static const char *skip_blanks(const char *text, char separator) {
    for (const char *next = text; *text != separator; text = next) {
        const uint32_t code = spelling_plain(utf8_next(&next));
        if (code != ' ' && code != INVISIBLE) {
            break;
        }
    }
    return text;
}

/* Returns where the cell ends, or NULL if its quote stays open. */
static const char *read_cell(const char *text, char separator, Text *cell) {
    text_clear(cell);
    text = skip_blanks(text, separator == '\t' ? '\t' : '\0');
    text += strncmp(text, "=\"", 2) == 0; /* ="007" keeps a spreadsheet from making it a number. */
    if (*text == '"') {
        for (text++; *text != '"' || *++text == '"'; text++) {
            if (!*text) {
                return NULL;
            }
            text_add_bytes(cell, text, 1);
        }
    }
    const size_t rest = strcspn(text, (char[]){separator, '\0'});
    text_add_bytes(cell, text, rest);
    return text + rest;
}

/* Splits a line as programs write them: in ASCII, without quotes or spaces. Returns false for any
 * other. */
static bool split_simple(const Text *line, char separator, CsvRow *row) {
    row->cells.length = row->starts.count = 0;
    text_add_bytes(&row->cells, text_string(line), line->length + 1);
    ARRAY_PUSH(row->starts, 0);
    char *const cells = row->cells.bytes;
    for (size_t i = 0, length = line->length; i < length; i++) {
        if (cells[i] == separator) {
            cells[i] = '\0';
            ARRAY_PUSH(row->starts, i + 1);
        } else if (first_byte(cells + i) <= '"' || first_byte(cells + i) >= 0x80) {
            return false;
        }
    }
    return true;
}

/* Splits `line` from an offset on. Returns false if a quote stays open. */
static bool split(Csv *csv, size_t from, char separator, CsvRow *row) {
    if (from == 0 && separator != 0 && separator != ' ' &&
        split_simple(&csv->line, separator, row)) {
        return true;
    }
    row->cells.length = row->starts.count = 0;
    for (const char *text = text_string(&csv->line) + from;; text++) {
        text = read_cell(text, separator, &csv->scratch);
        ARRAY_PUSH(row->starts, row->cells.length);
        spelling_add_plain(&row->cells, text_string(&csv->scratch));
        /* A spreadsheet adds empty cells to a lone column. */
        while (separator == 0 && row->cells.length > 0 &&
               strchr(",; ", row->cells.bytes[row->cells.length - 1])) {
            row->cells.bytes[--row->cells.length] = '\0';
        }
        row->cells.length++;
        if (!text || !*text) {
            return text != NULL;
        }
    }
}

bool csv_error(Csv *csv, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_verror(csv->diagnostics, (Place){csv->lines.source.name, .line = csv->row_line},
                       format, arguments);
    va_end(arguments);
    csv->failed = true;
    return false;
}

static bool read_line(Csv *csv, Text *line) {
    const LineStatus status = lines_next(&csv->lines, line);
    if (status == LINE_BINARY) {
        csv->row_line = 0;
        csv_error(csv, "this is a binary file, not a table; save it as CSV");
    } else if (status == LINE_TOO_LONG) {
        csv->row_line = csv->lines.next.number;
        csv_error(csv, "the line is longer than the limit of %d kB", MAX_ROW_BYTES >> 10);
    } else if (status == LINE_LOST) {
        csv_error(csv,
                  "the file cannot be read past this line; did it change while it was being read?");
    }
    return status == LINE_READ;
}

/* A cell in quotes may hold line breaks, which become spaces. Splitting the whole row after each
 * line would take quadratic time. So each new line is first split alone, with a quote put before
 * it, to see whether it closes the cell. */
static bool join_lines(Csv *csv) {
    while (csv->line.length < MAX_ROW_BYTES && read_line(csv, &csv->scratch)) {
        const size_t joint = csv->line.length;
        text_format(&csv->line, "\"%s", csv->scratch.bytes);
        const bool closes = split(csv, joint, csv->separator, &csv->row);
        csv->line.bytes[joint] = ' ';
        if (closes) {
            return split(csv, 0, csv->separator, &csv->row);
        }
    }
    return !csv->failed && csv_error(csv, "a quote in this row is never closed");
}

/* A row whose first cell starts with # is no comment if it has as many cells as the header. */
static bool is_comment(const Csv *csv) {
    const char *const line = skip_blanks(text_string(&csv->line), '\0');
    const bool is_whole = csv->separator != 0 && cell_count(&csv->row) == cell_count(&csv->header);
    return is_code_fence(line) || (*line == '#' && !is_whole);
}

/* Logs that were joined repeat their header, and a row of units such as "s,m,m/s" may follow it. */
static bool belongs_to_header(const Csv *csv) {
    const Text *const header = &csv->header.cells;
    const Text *const row = &csv->row.cells;
    bool is_units = csv->row_line == csv->header_line + 1 && filled_cells(&csv->row) > 1;
    for (int column = 0; column < cell_count(&csv->row) && is_units; column++) {
        is_units = !strpbrk(cell_of(&csv->row, column), "0123456789");
    }
    return csv->header_line != 0 &&
           (is_units || (row->length >= header->length &&
                         memcmp(row->bytes, header->bytes, header->length) == 0));
}

bool csv_next_row(Csv *csv) {
    while (!csv->failed && read_line(csv, &csv->line)) {
        csv->row_line = csv->lines.next.number;
        const bool closed = split(csv, 0, csv->separator, &csv->row);
        if (is_comment(csv)) {
            csv->comment_line = csv->row_line;
            continue;
        }
        if (!closed && !join_lines(csv)) {
            continue;
        }
        const int filled = filled_cells(&csv->row);
        if (filled > csv_column_count(csv) && !csv->rows_may_grow) {
            return csv_error(csv, "the row has %d cells but the header has %d%s", filled,
                             csv_column_count(csv),
                             csv->separator == ',' ? "; a decimal comma needs quotes around its "
                                                     "cell, or semicolons between the cells"
                                                   : "");
        }
        if (filled > 0 && !belongs_to_header(csv)) {
            return true;
        }
    }
    return false;
}

bool csv_row_is_cut_off(const Csv *csv) {
    const bool has_no_ending = csv->lines.next.offset > csv->lines.source.length;
    return has_no_ending && cell_count(&csv->row) < filled_cells(&csv->header);
}

/* Headings are compared without punctuation, so this keeps "Frame, Time" from matching the single
 * heading FrameTime. */
static bool has_several_cells(const char *line) {
    const char *const after_first = line + strcspn(line, ",;\t|");
    return after_first > line && *skip_blanks(after_first + strspn(after_first, ",;\t| \""), '\0');
}

static bool is_wanted(const Csv *csv, const char *heading) {
    return csv->wanted.is_known(heading) ||
           (csv->wanted.name && csv_heading_is(heading, csv->wanted.name));
}

static int count_wanted(Csv *csv, char separator) {
    split(csv, 0, separator, &csv->row);
    if (cell_count(&csv->row) == 1 &&
        has_several_cells(skip_blanks(text_string(&csv->line), '\0'))) {
        return 0;
    }
    int count = 0;
    for (int column = 0; column < cell_count(&csv->row); column++) {
        count += is_wanted(csv, cell_of(&csv->row, column));
    }
    /* Spaces count as separators only as a last resort, or any sentence could be the header. */
    return separator == ' ' && (count == 1 || strpbrk(csv->line.bytes, ",;\t|")) ? 0 : count;
}

void csv_open(Csv *csv, const Source *source, CsvWanted wanted, Diagnostics *diagnostics) {
    static const char separators[] = {0, ',', ';', '\t', '|', ' '};
    *csv = (Csv){.wanted = wanted, .diagnostics = diagnostics};
    csv->lines = lines_open(*source);
    csv->lines.longest = MAX_ROW_BYTES;
    LinePosition after_header = csv->lines.next;
    int best = 0;
    while (csv->lines.next.number < (best > 0 ? HEADER_LINES : PREAMBLE_LINES) &&
           read_line(csv, &csv->line)) {
        for (size_t i = 0; i < COUNT_OF(separators); i++) {
            const int count = count_wanted(csv, separators[i]);
            if (count > best) {
                best = count;
                after_header = csv->lines.next;
                csv->separator = separators[i];
                split(csv, 0, csv->separator, &csv->header);
            }
        }
    }
    csv->lines.next = after_header;
    csv->header_line = csv->row_line = after_header.number;
}

void csv_close(Csv *csv) {
    lines_close(&csv->lines);
    text_free(&csv->line);
    text_free(&csv->scratch);
    text_free(&csv->header.cells);
    text_free(&csv->row.cells);
    FREE_ALL(csv->header.starts.items, csv->row.starts.items);
}

/* The next character that counts in a heading, in lower case, or 0 at the end. */
static uint32_t next_significant(const char **text) {
    for (bool bracketed = false;;) {
        const uint32_t code = utf8_next(text);
        bracketed = code == '(' || code == '[' || (bracketed && code != ')' && code != ']');
        if (code == 0 || (!bracketed && (is_letter(code) || is_digit(code) || code >= 0x80))) {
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

int64_t csv_heading_unit(const char *heading) {
    const char *const bracket = strpbrk(heading, "([");
    Text unit = {0};
    if (bracket) {
        text_add_bytes(&unit, bracket + 1, strcspn(bracket + 1, ")]"));
    }
    const int64_t ns = duration_unit(text_string(&unit));
    text_free(&unit);
    return ns;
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

int csv_cell_count(const Csv *csv) {
    return cell_count(&csv->row);
}

const char *csv_text(const Csv *csv, int column) {
    return cell_of(&csv->row, column);
}

/* A spreadsheet runs a cell that starts like a formula, even a quoted one. An apostrophe makes it
 * text. */
void csv_add_text(Text *line, const char *text) {
    const bool like_a_formula = text[0] != '\0' && strchr("=+-@\t\r'", text[0]);
    const bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    text_add(line, quoted ? "\"" : "");
    text_add(line, like_a_formula ? "'" : "");
    text_add_escaped(line, text, "\"", '"');
    text_add(line, quoted ? "\"" : "");
}

/* Numbers in cells, as each country's spreadsheets write them. */

#define DIGITS "0123456789"
enum { SAMPLE_ROWS = 1000 };

/* Whether the digits are in threes with `mark` between them, up to the end or a decimal mark. */
static bool is_grouped(const char *digits, char mark) {
    const size_t leading = strspn(digits, DIGITS);
    if (leading == 0 || leading > 3 || *digits == '0' || digits[leading] != mark) {
        return false;
    }
    for (digits += leading; *digits == mark; digits += 4) {
        if (strspn(digits + 1, DIGITS) != 3) {
            return false;
        }
    }
    return ascii_lower(*digits) != 'e';
}

/* Returns the cell's decimal mark, or '?' if it has none or could be read in two ways. */
static int mark_of_cell(const char *cell) {
    const char *const digits = cell + strspn(cell, "'+-");
    const char *const first = digits + strspn(digits, DIGITS " '");
    if ((*first != '.' && *first != ',') || !is_digit(first_byte(first + 1))) {
        return '?';
    }
    if (!is_grouped(digits, *first)) {
        return *first;
    }
    const int other = *first == '.' ? ',' : '.';
    return strpbrk(first + 1, ".,") ? other : '?';
}

/* The decimal mark of the first number in the file that shows one clearly, or '?'. */
static int mark_of_file(Csv *csv) {
    if (csv->decimal_mark == 0) {
        Diagnostics ignored = {0};
        Csv sample;
        csv_open(&sample, &csv->lines.source, csv->wanted, &ignored);
        int mark = '?';
        for (int row = 0; row < SAMPLE_ROWS && mark == '?' && csv_next_row(&sample); row++) {
            for (int i = 0; i < csv_cell_count(&sample) && mark == '?'; i++) {
                const int found = mark_of_cell(csv_text(&sample, i));
                if (found != '?' &&
                    (csv->header_line == 0 || is_wanted(csv, csv_heading(csv, i)))) {
                    mark = found;
                }
            }
        }
        csv->decimal_mark = (char)mark;
        csv_close(&sample);
        diagnostics_free(&ignored);
    }
    return csv->decimal_mark;
}

/* Whether `first`, the first mark among the digits, separates thousands. In 1,234 it could also be
 * a decimal mark. The file's other numbers then decide, or else whether the column is of whole
 * numbers. */
static bool marks_thousands(Csv *csv, const char *digits, char first, bool is_whole) {
    if (first == '\0' || !strchr(".,' ", first) || !is_grouped(digits, first)) {
        return false;
    }
    const int mark = mark_of_cell(digits) != '?' ? mark_of_cell(digits) : mark_of_file(csv);
    return mark != '?' ? mark != first : is_whole || first == ' ' || first == '\'';
}

/* Returns what follows the number, or NULL if there is no number. A cell with a slash is a date,
 * and not a fraction. */
static const char *scan_cell(Csv *csv, int column, bool is_whole, Decimal *out) {
    const char *text = csv_text(csv, column);
    text += *text == '\'';
    const char *const digits = text + strspn(text, "+-");
    const char first = digits[strspn(digits, DIGITS)];
    const bool drops = marks_thousands(csv, digits, first, is_whole);
    if (drops || first == ',') {
        for (text_clear(&csv->scratch); *text; text++) {
            text_add_bytes(&csv->scratch, *text == ',' ? "." : text, !drops || *text != first);
        }
        text = csv->scratch.bytes;
    }
    return !strchr(text, '/') && decimal_scan(&text, out) && isfinite(out->value) ? text : NULL;
}

static bool report(Csv *csv, int column, const char *wanted) {
    const char *const heading = csv_heading(csv, column);
    const char *const cell = csv_text(csv, column);
    if (!*cell) {
        return csv_error(csv, "%.60s: the cell is empty, but must hold %s", heading, wanted);
    }
    return csv_error(csv, "%.60s%s'%.60s' is not %s", heading, *heading ? ": " : "", cell, wanted);
}

/* With three places, as in 1.234, the point may separate thousands. */
static bool scan_simple_cell(Csv *csv, int column, SimpleDecimal *out) {
    return decimal_scan_simple(csv_text(csv, column), out) &&
           (out->power != -3 || csv->decimal_mark == '.');
}

bool csv_check_number(Csv *csv, int column) {
    return scan_simple_cell(csv, column, &(SimpleDecimal){0}) ||
           csv_number(csv, column, &(double){0});
}

bool csv_number(Csv *csv, int column, double *out) {
    SimpleDecimal simple;
    if (scan_simple_cell(csv, column, &simple) &&
        number_from_digits(simple.digits, simple.power, out)) {
        *out = simple.negative ? 0 - *out : *out;
        return true;
    }
    Decimal number;
    const char *const rest = scan_cell(csv, column, false, &number);
    if (!rest || *rest) {
        return report(csv, column, "a finite number");
    }
    *out = number.value;
    return true;
}

bool csv_count(Csv *csv, int column, int64_t *out) {
    SimpleDecimal simple;
    if (scan_simple_cell(csv, column, &simple) && simple.power == 0 && !simple.negative &&
        simple.digits <= UINT64_C(1) << 53) {
        *out = (int64_t)simple.digits;
        return true;
    }
    Decimal number;
    const char *const rest = scan_cell(csv, column, true, &number);
    if (!rest || *rest || number.value < 0 || number.value > 0x1p53 ||
        number.value != floor(number.value)) {
        return report(csv, column, "a whole number from 0 up");
    }
    *out = (int64_t)number.value;
    return true;
}

bool csv_duration(Csv *csv, int column, int64_t unit, Span *out) {
    Decimal number;
    const char *const rest = scan_cell(csv, column, false, &number);
    const int64_t own_unit = rest && *rest ? duration_unit(skip_spaces(rest)) : unit;
    if (!rest || own_unit == 0) {
        return report(csv, column, unit == MILLISECOND ? "a number of milliseconds" : "a number");
    }
    *out = decimal_span(&number, own_unit);
    return !number.negative || report(csv, column, "a length of time, since it is below 0");
}
