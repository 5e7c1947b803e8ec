/* Reads CSV tables, both as programs write them and as spreadsheets save them again. It accepts any
 * separator, quotes, decimal commas, thousands separators, empty rows and a preamble. */
#ifndef TICKLAB_TEXT_CSV_H
#define TICKLAB_TEXT_CSV_H

#include "ticklab/base/diagnostics.h"
#include "ticklab/base/memory.h"
#include "ticklab/base/time.h"
#include "ticklab/text/lines.h"

enum { CSV_NO_COLUMN = -1 };

typedef struct {
    Text cells; /* each with its terminator */
    ARRAY_OF(size_t) starts;
} CsvRow;

/* The headings that the caller looks for. They show which line is the header. */
typedef struct {
    bool (*is_known)(const char *heading);
    const char *name; /* one more heading, or NULL */
} CsvWanted;

/* A table that is being read, one row at a time. The caller may use the members from `header_line`
 * on, and may go back to an earlier row by restoring `lines.next`. */
typedef struct {
    Lines lines;
    CsvWanted wanted;
    Diagnostics *diagnostics;
    char separator;    /* 0: there is one column */
    char decimal_mark; /* '.' or ','; 0 until it is needed; '?' if no number shows which */
    Text line, scratch;
    CsvRow header, row;
    uint32_t header_line; /* 0 if there is no header */
    uint32_t row_line;
    uint32_t comment_line; /* the line of the last comment that was skipped, or 0 */
    bool rows_may_grow;    /* a row may have more cells than the header */
    bool failed;           /* a mistake has been reported */
} Csv;

/* The header is the line near the top with the most wanted columns. Without one, all lines are rows
 * of one cell. `source` must outlive the table. */
void csv_open(Csv *csv, const Source *source, CsvWanted wanted, Diagnostics *diagnostics);
void csv_close(Csv *csv);

/* Ignores letter case, punctuation, spaces, and a unit in brackets. */
bool csv_heading_is(const char *heading, const char *name);
/* Returns how many nanoseconds the unit has in a heading such as "FrameTime (us)", or 0. */
int64_t csv_heading_unit(const char *heading);
int csv_column_count(const Csv *csv);
const char *csv_heading(const Csv *csv, int column);
/* Returns CSV_NO_COLUMN if there is none. Reports if there are two. */
int csv_column(Csv *csv, const char *name);

/* Moves to the next row that holds anything. Returns false at the end, and once `failed`. */
bool csv_next_row(Csv *csv);
/* Whether this is the last row and has fewer cells than the header, as when a log is cut off. */
bool csv_row_is_cut_off(const Csv *csv);
/* The number of cells in the present row. */
int csv_cell_count(const Csv *csv);
/* A cell of the present row, in plain characters (see spelling.h), without its quotes and the
 * spaces around it; "" if there is no such cell. */
const char *csv_text(const Csv *csv, int column);
/* Reports at the present row, sets `failed` and returns false. */
bool csv_error(Csv *csv, const char *format, ...) PRINTF_LIKE(2);

/* These report and return false if the cell holds no such value. */
bool csv_number(Csv *csv, int column, double *out);
/* Only checks that the cell holds a number, which is faster than converting it. */
bool csv_check_number(Csv *csv, int column);
/* A whole number from 0 to 2^53. */
bool csv_count(Csv *csv, int column, int64_t *out);
/* A duration that is not negative, without rounding. If the cell states no unit, it counts in units
 * of `unit` nanoseconds. A duration that is too long gives END_OF_TIME. */
bool csv_duration(Csv *csv, int column, int64_t unit, Span *out);

/* For writing: adds a cell, escaped so that a spreadsheet will not run it as a formula. */
void csv_add_text(Text *line, const char *text);

#endif
