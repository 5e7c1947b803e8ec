/* The keys that describe one body, whether alone, in a crowd or a chain, or to be emitted. */
#ifndef SCENE_READ_BODY_H
#define SCENE_READ_BODY_H

#include "part_keys.h"

/* Takes the name that follows the keyword. Returns NULL if there is none, or it is bad. */
const Item *reader_take_name(Reader *reader, NameKind kind);
/* Takes all the keys of that shape but those in `except`. */
void body_take_keys(Reader *reader, ShapeKind shape, KeySet except, BodyKeys *out);
/* After reader_finish: checks the keys against each other and completes `body`. */
bool body_complete(Reader *reader, BodyKeys *keys);
/* Reports and returns false if laying out has taken a body past the limits of the keys. */
bool bodies_are_in_range(const Reader *reader, const BodyDef *bodies, size_t count);
/* Gives the bodies `name`, which may be NULL, or in a group NAME_1, NAME_2, ... `first` describes
 * the first one. */
void bodies_name(Reader *reader, const Item *name, bool is_group, BodyDef *bodies, size_t count,
                 NameEntry first);
/* Adds named but unplaced copies of `body` to the scene. Returns false past the limit. */
bool bodies_add(Reader *reader, const BodyDef *body, int64_t count, const Item *name,
                bool is_group);

#endif
