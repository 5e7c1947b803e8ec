/* What a lesson keeps back until the lecturer asks: which lane is wrong, and then each `reveal`. */
#ifndef TICKLAB_VIEW_LESSON_H
#define TICKLAB_VIEW_LESSON_H

#include "ticklab/view/view.h"

/* How many more presses would tell it all. The first gives the verdict, if the scene has one. */
int lesson_steps_left(const View *view, const Scene *scene);
bool lesson_hides_verdict(const View *view, const Lane *lane);
/* Whether the evidence is in, and a step is still untold. */
bool lesson_awaits_key(const View *view, const Lane *lane);
/* The lane's label, without what would give a hidden verdict away. */
const char *lesson_lane_label(const View *view, const Lane *lane);

#endif
