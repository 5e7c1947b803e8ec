/* What csv.c needs to know of numbers. */
#ifndef SCENE_CSV_NUMBER_H
#define SCENE_CSV_NUMBER_H

#include "ticklab/scene/csv.h"

/* The decimal mark that a cell of the present row shows beyond doubt, or 0. */
char csv_evident_mark(Csv *csv, int column);

#endif
