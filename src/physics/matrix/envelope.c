#include "envelope.h"

#include "physics/tuning.h"

/* The diagonal ends up holding the inverse of D. */
static void factor_row(Envelope matrix, int32_t row) {
    const int32_t first = matrix.rows[row].first;
    for (int32_t column = first + 1; column < row; column++) {
        double sum = *envelope_entry(matrix, row, column);
        const int32_t shared =
            matrix.rows[column].first > first ? matrix.rows[column].first : first;
        for (int32_t k = shared; k < column; k++) {
            sum -= *envelope_entry(matrix, row, k) * *envelope_entry(matrix, column, k);
        }
        *envelope_entry(matrix, row, column) = sum;
    }
    const double entry = *envelope_entry(matrix, row, row);
    double pivot = entry;
    for (int32_t column = first; column < row; column++) {
        const double scaled = *envelope_entry(matrix, row, column);
        const double lower = scaled * *envelope_entry(matrix, column, column);
        *envelope_entry(matrix, row, column) = lower;
        pivot -= scaled * lower;
    }
    *envelope_entry(matrix, row, row) = pivot > LEAST_PIVOT * entry ? 1 / pivot : 0;
}

void envelope_factor(Envelope matrix) {
    for (int32_t row = 0; row < matrix.count; row++) {
        factor_row(matrix, row);
    }
}

void envelope_solve(Envelope factored, double *values) {
    for (int32_t row = 0; row < factored.count; row++) {
        double sum = values[row];
        for (int32_t column = factored.rows[row].first; column < row; column++) {
            sum -= *envelope_entry(factored, row, column) * values[column];
        }
        values[row] = sum;
    }
    for (int32_t row = 0; row < factored.count; row++) {
        values[row] *= *envelope_entry(factored, row, row);
    }
    for (int32_t row = factored.count - 1; row > 0; row--) {
        const double value = values[row];
        for (int32_t column = factored.rows[row].first; column < row; column++) {
            values[column] -= *envelope_entry(factored, row, column) * value;
        }
    }
}
