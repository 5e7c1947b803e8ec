/* Which column of a capture holds the times, and what is known about them. */
#ifndef CAPTURE_FORMAT_H
#define CAPTURE_FORMAT_H

#include "ticklab/capture/capture.h"
#include "ticklab/text/csv.h"

/* A length is how long a frame took. A time stamp is when it began. */
typedef enum { TIMES_UNSTATED, TIMES_LENGTHS, TIMES_STAMPS } TimeKind;

typedef struct {
    int column;
    int addend_column; /* of a second part of each length, or CSV_NO_COLUMN */
    int64_t unit;      /* in nanoseconds; 0 if nothing states it */
    TimeKind kind;
    bool is_per_present; /* it times generated frames as if they were the game's */
    int game_column;     /* one that does not, for use if there are such frames; or CSV_NO_COLUMN */
    bool is_unreal, is_android;
} Format;

/* Opens the table and finds its format. Reports and returns false if there is none. Call csv_close
 * either way. */
bool format_open(Format *format, Csv *csv, const Source *source, const CaptureOptions *options,
                 Diagnostics *diagnostics);
/* Always returns false. For a file without a header, the present row is the one that is no time. */
bool format_report_no_column(Csv *csv, const CaptureOptions *options);

#endif
