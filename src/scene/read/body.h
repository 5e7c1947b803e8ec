/* The keys that describe one body, whether alone, in a crowd or a chain, or to be emitted. */
#ifndef SCENE_READ_BODY_H
#define SCENE_READ_BODY_H

#include "reader.h"

/* The rows of BODY_KEYS. */
enum {
    BODY_KEY_POS,
    BODY_KEY_RADIUS,
    BODY_KEY_SEGMENT_RADIUS,
    BODY_KEY_SIZE,
    BODY_KEY_POINTS,
    BODY_KEY_FROM,
    BODY_KEY_TO,
    BODY_KEY_VEL,
    BODY_KEY_ANGLE,
    BODY_KEY_SPIN,
    BODY_KEY_MASS,
    BODY_KEY_DENSITY,
    BODY_KEY_TYPE,
};

typedef struct {
    BodyDef body;
    KeySet given;
    KeySet allowed;
    Vec2 size, from, to;
    Vec2 centroid; /* of a polygon's points as they were typed */
} BodyKeys;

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
