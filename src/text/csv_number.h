/* What csv.c needs to know of numbers. */
#ifndef TEXT_CSV_NUMBER_H
#define TEXT_CSV_NUMBER_H

#include "ticklab/text/csv.h"

/* The decimal mark that a cell of the present row shows beyond doubt, or 0. */
char csv_evident_mark(Csv *csv, int column);

#endif
