/* Solves a symmetric system whose rows are zero until near the diagonal, as a chain's are, by
 * factoring it as L D L^T. No entry outside that envelope ever fills in. */
#ifndef PHYSICS_MATRIX_ENVELOPE_H
#define PHYSICS_MATRIX_ENVELOPE_H

#include <stdint.h>

typedef struct {
    int32_t first;    /* its first column */
    int32_t diagonal; /* where its last entry is in `values` */
} EnvelopeRow;

typedef struct {
    const EnvelopeRow *rows;
    int32_t count;
    double *values;
} Envelope;

/* Indexed by column, from the row's first to its diagonal. */
static inline double *envelope_entry(Envelope matrix, int32_t row, int32_t column) {
    return &matrix.values[matrix.rows[row].diagonal - (row - column)];
}

/* In place. A row that is zero, or that repeats what earlier rows say, is left out. */
void envelope_factor(Envelope matrix);
/* Turns a right-hand side into the solution, which is 0 for the rows that were left out. */
void envelope_solve(Envelope factored, double *values);

#endif
