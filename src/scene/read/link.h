/* Links, alone on a line, after `at`, or between the bodies of a grid or chain. */
#ifndef SCENE_READ_LINK_H
#define SCENE_READ_LINK_H

#include "part_keys.h"

/* Reads the rest of the statement. */
bool link_read(Reader *reader, LinkKind kind, LinkDef *out);
/* Takes stiffness, damping and break for a statement that makes many links. */
KeySet link_take_shared_keys(Reader *reader, LinkDef *link);
/* After reader_finish: a spring needs its stiffness, and no other link has one. `link` is NULL if
 * the statement makes none. */
bool link_check_shared_keys(const Reader *reader, KeySet given, const LinkDef *link);
/* Adds them to the scene, if they are within its limit. */
void links_add(Reader *reader, const LinkDef *links, size_t count);

#endif
