/* Signs that a capture is not what a game's loop saw: a row for each frame, in milliseconds. */
#ifndef SCENE_CAPTURE_DOUBTS_H
#define SCENE_CAPTURE_DOUBTS_H

#include "ticklab/loop/def.h"
#include "ticklab/text/csv.h"

typedef struct {
    int elapsed_column, multiplier_column, type_column;
    int clock_column; /* with the time of day; found in the first row */
    size_t rows, generated;
    double first_clock, last_clock; /* seconds */
} Doubts;

Doubts doubts_start(Csv *csv);
/* For each row that gives a frame. */
void doubts_read_row(Doubts *doubts, const Csv *csv);
/* Warns of each. `doubts` is of the rows that the frames came from. */
void doubts_report(const Doubts *doubts, Pattern frames, Place place, Diagnostics *diagnostics);
/* 0 if there is none. A sign is only a sign, so a cell that is no number is no mistake. */
double leading_number(const char *text);

#endif
