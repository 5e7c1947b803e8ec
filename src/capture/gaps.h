/* Whether a capture has a row for each frame, by the clock or the count of frames in its rows. */
#ifndef CAPTURE_GAPS_H
#define CAPTURE_GAPS_H

#include "format.h"

/* How far the numbers in a column have risen. A fall, as where logs were joined, adds nothing. */
typedef struct {
    int column;
    double last, total_rise;
    size_t values, rises, falls;
    size_t first_row, last_row; /* that had a number */
} Progress;

typedef struct {
    Progress clock, counter;
    bool is_time_of_day; /* of the clock; or else it is a number in any unit */
    size_t rows;
} Gaps;

Gaps gaps_start(Csv *csv, const Format *format);
void gaps_read_row(Gaps *gaps, const Csv *csv);
/* `frames` came from those rows. Reports and returns false if some are missing or repeated. */
bool gaps_check(const Gaps *gaps, const Csv *csv, Pattern frames, TimeKind kind);
/* NaN if there is none. These cells only serve as evidence, so other text is no mistake. */
double leading_number(const char *cell);

#endif
