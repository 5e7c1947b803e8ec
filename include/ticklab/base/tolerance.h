/* How far a number may be from the one that it is compared with. */
#ifndef TICKLAB_BASE_TOLERANCE_H
#define TICKLAB_BASE_TOLERANCE_H

#include <math.h>
#include <stdio.h>

#include "ticklab/base/text.h"

/* All zeros allows no difference. */
typedef struct {
    double amount;
    bool is_percentage;
} Tolerance;

/* For a tolerance that was not given. It allows no difference either. */
#define NO_TOLERANCE ((Tolerance){-1, false})

static inline bool tolerance_is_given(Tolerance tolerance) {
    return tolerance.amount >= 0;
}

/* The difference that it allows. A percentage is relative to `size`. */
static inline double tolerance_for(Tolerance tolerance, double size) {
    return tolerance.is_percentage ? tolerance.amount / 100 * fabs(size)
                                   : fmax(0, tolerance.amount);
}

/* Formats it as a user would type it: 0.01, or 2%. */
static inline NumberText tolerance_text(Tolerance tolerance) {
    NumberText text;
    snprintf(text.text, sizeof text.text, "%.30s%s", number_exact(tolerance.amount).text,
             tolerance.is_percentage ? "%" : "");
    return text;
}

#endif
