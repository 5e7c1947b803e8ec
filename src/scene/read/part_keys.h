/* The keys of bodies and links, and reading one part from them. One row of a table says how each
 * key is read, written and edited. */
#ifndef SCENE_READ_PART_KEYS_H
#define SCENE_READ_PART_KEYS_H

#include "reader.h"

/* part_keys.c */

/* The first rows of BODY_KEYS and LINK_KEYS, as far as other code refers to them. */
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

/* The targets of BODY_KEYS and LINK_KEYS. Each starts with its BodyDef or LinkDef, so a key whose
 * member lies in there can also be read into a bare BodyDef or LinkDef. */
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

FieldReader field_group; /* const char *: the name of a collision group */
FieldReader field_range; /* Range */

/* NAME, NAME@dx,dy or x,y. An `initial` link joins only bodies that are there at the start. */
bool link_end_read(Reader *reader, const ValueContext *context, const char *text, bool initial,
                   LinkEnd *out);

/* parts.c: one body, whether alone, in a formation or a chain, or to be emitted. */

/* Takes the name that follows the keyword. Returns NULL if there is none, or it is bad. */
const Item *reader_take_name(Reader *reader, NameKind kind);
/* Takes all the keys of that shape but those in `except`. */
void body_take_keys(Reader *reader, ShapeKind shape, KeySet except, BodyKeys *out);
/* After reader_finish: checks the keys against each other and completes `body`. */
bool body_complete(Reader *reader, BodyKeys *keys);
/* Reports and returns false if laying out has taken a body past the limits of the keys. */
bool bodies_are_in_range(const Reader *reader, const BodyDef *bodies, size_t count);
/* Names the bodies NAME, or in a group NAME_1, NAME_2 and so on. It does nothing if `name` is NULL.
 * `first` is the first body's entry in the table of names. */
void bodies_name(Reader *reader, const Item *name, bool is_group, BodyDef *bodies, size_t count,
                 NameEntry first);
/* Adds named but unplaced copies of `body` to the scene. Returns false past the limit. */
bool bodies_add(Reader *reader, const BodyDef *body, int64_t count, const Item *name,
                bool is_group);

/* Links, alone on a line, after `at`, or between the bodies of a grid or chain. */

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
