/* Numbers in cells, as each country's spreadsheets write them. */
#include "csv_number.h"

#include <string.h>

#include "scene/value/timing.h"
#include "ticklab/text/spelling.h"

#define DIGITS "0123456789"

static char other_mark(char mark) {
    return mark == '.' ? ',' : '.';
}

/* Whether digits are in threes with `mark` between them, up to the end or a decimal mark. */
static bool is_grouped(const char *text, char mark) {
    const size_t leading = strspn(text, DIGITS);
    if (leading == 0 || leading > 3 || *text == '0' || text[leading] != mark) {
        return false;
    }
    for (text += leading; *text == mark; text += 4) {
        if (strspn(text + 1, DIGITS) != 3) {
            return false;
        }
    }
    return ascii_lower(*text) != 'e';
}

static void remove_marks(char *text, char mark) {
    char *out = text;
    for (; *text; text++) {
        if (*text != mark) {
            *out++ = *text;
        }
    }
    *out = '\0';
}

/* Leaves the cell in `csv->number`, in plain characters, and returns where its digits start. */
static char *plain_digits(Csv *csv, int column) {
    const char *const cell = csv_text(csv, column);
    text_clear(&csv->number);

    spelling_add_plain(&csv->number, cell + (*cell == '\''));
    char *const digits =
        csv->number.bytes + (*csv->number.bytes == '-' || *csv->number.bytes == '+');
    const char after_digits = digits[strspn(digits, DIGITS)];
    if ((after_digits == ' ' || after_digits == '\'') && is_grouped(digits, after_digits)) {
        remove_marks(digits, after_digits);
    }
    return digits;
}

static char evident_mark(const char *digits) {
    const char *const first = digits + strspn(digits, DIGITS);
    if ((*first != '.' && *first != ',') || !is_digit(first_byte(first + 1))) {
        return 0;
    }
    if (!is_grouped(digits, *first)) {
        return *first;
    }
    if (!strpbrk(first + 1, ".,")) {
        return 0;
    }
    return other_mark(*first);
}

char csv_evident_mark(Csv *csv, int column) {
    return evident_mark(plain_digits(csv, column));
}

/* 1,234 could be either. The file's other numbers decide, and failing that the kind of column. */
static const char *with_decimal_point(Csv *csv, int column, bool is_whole) {
    char *const digits = plain_digits(csv, column);
    const char first = digits[strspn(digits, DIGITS)];
    if (first != '.' && first != ',') {
        return csv->number.bytes;
    }
    const int evident = (unsigned char)evident_mark(digits);
    const int mark = evident ? evident : csv->decimal_mark;
    if (is_grouped(digits, first) && (mark ? mark != first : is_whole)) {
        remove_marks(digits, first);
    }
    char *const comma = strchr(digits, ',');
    if (comma) {
        *comma = '.';
    }
    return csv->number.bytes;
}

static bool report(Csv *csv, int column, const char *wanted) {
    const char *const heading = csv_heading(csv, column);
    const char *const cell = csv_text(csv, column);
    if (!*cell) {
        return csv_error(csv, "%.60s: the cell is empty, but must hold %s", heading, wanted);
    }
    return csv_error(csv, "%.60s%s'%.60s' is not %s", heading, *heading ? ": " : "", cell, wanted);
}

/* Returns what follows the number, or NULL if there is none. A slash means a date. */
static const char *scan_cell(Csv *csv, int column, bool is_whole, Decimal *out) {
    const char *text = with_decimal_point(csv, column, is_whole);
    return !strchr(text, '/') && decimal_scan(&text, out) && isfinite(out->value) ? text : NULL;
}

bool csv_number(Csv *csv, int column, double *out) {
    Decimal number;
    const char *const rest = scan_cell(csv, column, false, &number);
    if (!rest || *rest) {
        return report(csv, column, "a finite number");
    }
    *out = number.value;
    return true;
}

bool csv_count(Csv *csv, int column, int64_t *out) {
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
    if (rest && *rest) {
        unit = duration_unit(skip_spaces(rest));
    }
    if (!rest || unit == 0) {
        return report(csv, column, "a number of milliseconds");
    }
    *out = decimal_span(&number, unit);
    return (!number.negative && out->ns < LONGEST_DURATION) ||
           report(csv, column, "a length of time from 0 to 1000 days");
}
