/* A statement's key or an option: a row of a table that says how to read and store its value. */
#ifndef TICKLAB_SCENE_KEY_H
#define TICKLAB_SCENE_KEY_H

#include "ticklab/scene/value.h"

typedef struct Key Key;
typedef struct Reader Reader;

/* A value on its way into a struct. */
typedef struct {
    ValueContext context;
    const char *text;
    const Key *key;
    Arena *arena;
    Reader *reader; /* NULL on the command line */
} Field;

/* Reports and returns false if the text is bad. */
typedef bool FieldReader(const Field *field, void *out);

/* The kinds of value that the keys of bodies and links have. */
typedef enum {
    FORM_OTHER, /* the key has its own `write` */
    FORM_NUMBER,
    FORM_SECONDS,
    FORM_VECTOR,
    FORM_RANGE,
    FORM_WORD,
    FORM_NAME,
} ValueForm;

/* What a key of a body or a link has besides, for writing it and for the sandbox's panel. */
typedef struct {
    ValueForm form;
    unsigned kinds;    /* bit n: the ShapeKind or LinkKind n has this key. 0: all of them do */
    unsigned required; /* likewise: that kind must give it */
    bool (*matters)(const void *part); /* if not NULL: whether its value has any effect */
    size_t flag;      /* the offset of a bool that says whether it is given; or 0 */
    const char *none; /* the panel's word for leaving it out; NULL if that only means a default */
    double unset;     /* a number's value then */
    int panel_row;    /* its place in the panel, from 1; 0: it is not there */
    double step;      /* in the panel; 0: through 1, 2, 5, 10 and so on */
} PartKey;

struct Key {
    SettingInfo info; /* only settings and options have more than a name */
    const char *alias;
    FieldReader *read;
    void (*write)(Text *out, const void *value); /* for a value that has no `words` and no form */
    size_t offset, size;
    Range range;
    const Word *words;
    const char *unit;
    PartKey part;
};

/* Starts a row: the key `key_name`, read by `reader` into `member` of a `Type`. */
#define KEY(key_name, reader, Type, member)                                      \
    .info.name = (key_name), .read = (reader), .offset = offsetof(Type, member), \
    .size = sizeof(((Type *)0)->member)

/* Bit n stands for row n of a table. */
typedef uint64_t KeySet;

#define KEY_BIT(row) ((KeySet)1 << (row))
#define ALL_KEYS (~(KeySet)0)

typedef struct {
    const Key *keys;
    size_t count;
} KeyTable;

/* Returns the row among those `allowed`, or -1. */
int key_find(const KeyTable *table, KeySet allowed, const char *typed);

/* Reads a value into `target` as it was typed on the command line, with any kind of dash or space.
 */
bool key_parse(const Key *key, ValueContext context, const char *text, Arena *arena, void *target);

typedef struct {
    RealTime time;
    Action action;
} TimedPress;

typedef ARRAY_OF(TimedPress) TimedPresses;

/* What each stores, and what it takes from its key. */
FieldReader field_number;    /* double; range, unit */
FieldReader field_vector;    /* Vec2; range */
FieldReader field_pair;      /* Vec2, for which one number may stand twice; range */
FieldReader field_count;     /* int64_t; range */
FieldReader field_choice;    /* an enum or int; words */
FieldReader field_choices;   /* uint32_t; words */
FieldReader field_switch;    /* bool */
FieldReader field_seconds;   /* double */
FieldReader field_real_time; /* RealTime; a bare number is seconds */
FieldReader field_presses;   /* TimedPresses, added to in the order of time and then of writing */
FieldReader field_when;      /* When */
FieldReader field_text;      /* const char *, in the arena and free of control characters */

const char *keep_printable(Arena *arena, const char *text);
/* Refuses the actions that touch a file. */
bool value_action(const ValueContext *context, const char *text, Action *out);
/* Returns ACTION_NONE if there is none. */
Action action_spelt(const char *typed);

extern const KeyTable SETTING_KEYS;

#endif
