/* The keys of bodies and links. One row for each says how it is read, written and edited. */
#ifndef SCENE_READ_PART_KEYS_H
#define SCENE_READ_PART_KEYS_H

#include "reader.h"

/* Those rows of BODY_KEYS and LINK_KEYS that other code refers to. */
enum {
    BODY_KEY_POS,
    BODY_KEY_FROM,
    BODY_KEY_TO,
    BODY_KEY_RADIUS,
    BODY_KEY_SEGMENT_RADIUS,
    BODY_KEY_SIZE,
    BODY_KEY_POINTS,
    BODY_KEY_ANGLE,
    BODY_KEY_VEL,
    BODY_KEY_SPIN,
    BODY_KEY_FORCE,
    BODY_KEY_TYPE,
    BODY_KEY_MASS,
    BODY_KEY_DENSITY,
};
enum {
    LINK_KEY_A,
    LINK_KEY_B,
    LINK_KEY_AT,
    LINK_KEY_AXIS,
    LINK_KEY_RANGE,
    LINK_KEY_TURNING,
    LINK_KEY_SLIDING,
    LINK_KEY_TORQUE,
    LINK_KEY_FORCE,
    LINK_KEY_LENGTH,
    LINK_KEY_STIFFNESS,
    LINK_KEY_DAMPING,
    LINK_KEY_BREAK,
};

/* A body and a link as they are typed. Each begins with its definition, so a key that lies there
 * can also be read into a bare BodyDef or LinkDef. */
typedef struct {
    BodyDef body;
    KeySet given, allowed;
    Vec2 size, from, to;
    Vec2 centroid; /* of a polygon's points as they were typed */
} BodyKeys;

typedef struct {
    LinkEnd end;
    bool has_offset;
} TypedEnd;

typedef struct {
    LinkDef link;
    TypedEnd a, b;
} LinkKeys;

/* The rows that a ShapeKind or a LinkKind may have, and those that it must. */
KeySet part_keys_of(const KeyTable *table, unsigned kind);
KeySet part_keys_required(const KeyTable *table, unsigned kind);
/* Whether the part leaves the key out, where that means something else than a default value. */
bool part_key_is_unset(const Key *key, const void *part);
/* For a key of FORM_WORD. */
int part_key_choice(const Key *key, const void *part);
/* Adds the value alone, with its numbers in that format. */
void part_key_write(Text *out, const Key *key, const void *part, NumberText (*format)(double));
/* Adds " key=value" for each of the `rows` that is in `always`, or differs from the `usual` part.
 */
void part_keys_write(Text *out, const KeyTable *table, KeySet rows, KeySet always, const void *part,
                     const void *usual);

/* NAME, NAME@dx,dy or x,y. An `initial` link joins only bodies that are there at the start. */
bool link_end_read(Reader *reader, const ValueContext *context, const char *text, bool initial,
                   LinkEnd *out);

#endif
