/* How a rule differs from what the other lanes run. */
#ifndef VIEW_INSTRUMENTS_DIFFERENCE_H
#define VIEW_INSTRUMENTS_DIFFERENCE_H

#include "ticklab/scene/scene.h"

/* Later rules would not fit on a screen, and comparing them would be slow. */
enum { MOST_RULES_LISTED = 120 };

typedef struct {
    bool differs;     /* another lane lacks the rule */
    bool in_callback; /* the most similar one there runs in the other callback */
    size_t from, to;  /* the bytes of its text that are not in that one, in whole words */
} RuleDiff;

RuleDiff difference_of(const Scene *scene, int lane, const Rule *rule);

static inline size_t rules_listed(const Scene *scene) {
    const size_t count = scene->logic.rules.count;
    return count < MOST_RULES_LISTED ? count : MOST_RULES_LISTED;
}

#endif
