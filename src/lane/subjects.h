/* What rules do to the bodies, emitters and motors that they name. */
#ifndef LANE_SUBJECTS_H
#define LANE_SUBJECTS_H

#include "ticklab/lane/lane.h"

enum { SUBJECT_ABSENT = -1 };

/* A subject, with the index of its body or link. */
typedef struct {
    const Subject *subject;
    int32_t index; /* or SUBJECT_ABSENT */
} Found;

Found subject_find(const World *world, const Subject *subject);
double subject_get(const Lane *lane, Found found, Quantity quantity);
/* With `at_once`, a new place is not interpolated. */
void subject_set(World *world, Found found, Quantity quantity, double value, bool at_once);
bool subject_touches(const Lane *lane, BodyIndex body, Found other);

#endif
