/* Links, alone on a line, after `at`, or between the bodies of a grid or chain. */
#ifndef SCENE_READ_LINK_H
#define SCENE_READ_LINK_H

#include "reader.h"

/* Reads the rest of the statement. */
bool link_read(Reader *reader, LinkKind kind, LinkDef *out);
/* NAME, NAME@dx,dy or x,y. An `initial` link joins only bodies that are there at the start. */
bool link_end_read(Reader *reader, const ValueContext *context, const char *text, bool initial,
                   LinkEnd *out);
/* Takes stiffness and damping for a statement that makes many links. */
KeySet link_take_spring_keys(Reader *reader, LinkDef *link);
/* After reader_finish: a spring needs its stiffness, and no other link has one. */
bool link_check_spring_keys(const Reader *reader, KeySet given, bool is_spring);
/* Moves the links into the scene, if they are within its limit. */
void links_add(Reader *reader, LinkDefs *links);

#endif
