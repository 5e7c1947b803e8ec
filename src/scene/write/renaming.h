/* A saved world lists an emitter's bodies as plain ones, and a few of their names are not free for
 * that: rain_2 beside an emitter rain_2, and those from before the count wrapped round at 2^32. */
#ifndef SCENE_WRITE_RENAMING_H
#define SCENE_WRITE_RENAMING_H

#include "ticklab/scene/scene.h"

bool needs_renaming(const Scene *scene);
/* A copy in which such bodies have names like circle_1. It shares with `scene` all but its names,
 * bodies and links, which renamed_free releases. */
Scene renamed_copy(const Scene *scene);
void renamed_free(Scene *copy);

#endif
