/* What the files that read a capture share. */
#ifndef CAPTURE_INTERNAL_H
#define CAPTURE_INTERNAL_H

#include "ticklab/capture/capture.h"
#include "ticklab/text/csv.h"

/* format.c */

/* A length is how long a frame took. A time stamp is when it began. */
typedef enum { TIMES_UNSTATED, TIMES_LENGTHS, TIMES_STAMPS } TimeKind;

typedef struct {
    int column;
    int addend_column; /* of a second part of each length, or CSV_NO_COLUMN */
    int64_t unit;      /* in nanoseconds; 0 if nothing states it */
    TimeKind kind;
    bool is_per_present; /* `column` times generated frames as if they were the game's */
    int game_column;     /* a column that times only the game's own frames, or CSV_NO_COLUMN */
    bool is_unreal, is_android;
} Format;

/* Opens the table and finds its format. Reports and returns false if there is none. Call csv_close
 * either way. */
bool format_open(Format *format, Csv *csv, const Source *source, const CaptureOptions *options,
                 Diagnostics *diagnostics);
/* Reports that the column of times was not found, lists the headings, and returns false. In a file
 * without a header, it shows the present row instead. */
bool format_report_no_column(Csv *csv, const CaptureOptions *options);

/* gaps.c */

/* How far the numbers in a column have risen. A fall, as where logs were joined, adds nothing. */
typedef struct {
    int column;
    double last, total_rise;
    size_t values, rises, falls;
    size_t first_row, last_row; /* that had a number */
} RisingColumn;

/* What a capture's own clock and frame counter show, to find gaps where rows are missing. */
typedef struct {
    RisingColumn clock, counter;
    bool is_time_of_day; /* the clock is like 14:05:09, and not a number in some unit */
    size_t rows;
} Gaps;

Gaps gaps_start(Csv *csv, const Format *format);
void gaps_read_row(Gaps *gaps, const Csv *csv);
/* `frames` came from those rows. Reports and returns false if some are missing or repeated. */
bool gaps_check(const Gaps *gaps, const Csv *csv, Pattern frames, TimeKind kind);
/* The number at the start of a cell, or NaN. It is for cells that are only used to check the frame
 * times, so it reports nothing. */
double leading_number(const char *cell);

/* frames.c */

typedef struct {
    Span time;        /* 0 if the row has none */
    RealTime game_ns; /* from the format's `game_column` */
    uint32_t line;
    bool has_time;
    bool is_generated; /* a driver made the picture, and the game's loop did not run for it */
} Row;

typedef ARRAY_OF(Row) Rows;

/* The rows were read as milliseconds if the format has no unit. Sets `format->kind`. Reports and
 * returns false if the times could mean something else. */
bool times_to_frames(const Rows *rows, Format *format, Arena *arena, Pattern *pattern, Place place,
                     Diagnostics *diagnostics);

#endif
