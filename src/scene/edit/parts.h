#ifndef SCENE_EDIT_PARTS_H
#define SCENE_EDIT_PARTS_H

#include "editor.h"

/* By body: whether it is linked to that one, by welds alone or else by any links. Release it with
 * free(). */
bool *linked_bodies(const Scene *scene, int32_t body, bool by_welds);

#endif
