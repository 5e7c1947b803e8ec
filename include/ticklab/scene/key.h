/* Tables of keys. A key is the NAME of a NAME=VALUE pair in a scene, or a command-line option. Its
 * row says how its value is read and written, and which member of a struct holds it. That struct is
 * called the target. */
#ifndef TICKLAB_SCENE_KEY_H
#define TICKLAB_SCENE_KEY_H

#include "ticklab/scene/value.h"

typedef struct Key Key;
typedef struct Reader Reader;

/* The text that was typed for a key, with everything that is needed to read it. */
typedef struct {
    ValueContext context;
    const char *text;
    const Key *key;
    Arena *arena;
    Reader *reader; /* NULL on the command line */
} Field;

/* Stores the value in `out`. Reports and returns false if the text is bad. */
typedef bool FieldReader(const Field *field, void *out);

struct Key {
    SettingInfo info;  /* only settings and options have more than a name */
    const char *alias; /* another spelling of the name, or NULL */
    FieldReader *read;
    /* Not needed for field_number, field_vector, field_switch, or a key that has `words`. */
    void (*write)(Text *out, const void *value);
    size_t offset, size; /* of the member in the target */
    size_t flag;         /* the offset of a bool that is set when the key is given; or 0 */
    Range range;
    const Word *words;
    const char *unit;

    /* For a table that serves several kinds of shape, link or command. Bit n stands for kind n. */
    unsigned kinds;    /* the kinds that have this key; 0 if all of them do */
    unsigned required; /* the kinds that must give it */

    /* For the keys of bodies and links, which the sandbox's panel can edit. */
    bool (*matters)(const void *target); /* if not NULL: whether the value has any effect */
    const char *none; /* the panel's word for leaving the key out, unless that gives a default */
    double unset;     /* the value that a number has when the key is left out */
    int panel_row;    /* its place in the panel, from 1; 0 if the panel does not show it */
    double step;      /* how far an arrow key changes it; 0 goes through 1, 2, 5, 10 and so on */
};

/* Starts a row: the key `key_name`, read by `reader` into `member` of a `Type`. */
#define KEY(key_name, reader, Type, member)                                      \
    .info.name = (key_name), .read = (reader), .offset = offsetof(Type, member), \
    .size = sizeof(((Type *)0)->member)

/* In a row: only that kind has the key, and it may or must give it. */
#define ONLY(kind) .kinds = KIND_BIT(kind)
#define REQUIRED_BY(kind) ONLY(kind), .required = KIND_BIT(kind)
#define KIND_BIT(kind) (1U << (kind))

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
/* The rows that this kind of shape, link or command may have, and those that it must have. */
KeySet keys_allowed(const KeyTable *table, unsigned kind);
KeySet keys_required(const KeyTable *table, unsigned kind);

/* Reads the field into its member of `target`. Reports and returns false if the text is bad. */
bool key_read(const Field *field, void *target);
/* The same for text from the command line, which may have any kind of dash or space. */
bool key_parse(const Key *key, ValueContext context, const char *text, Arena *arena, void *target);

static inline const void *key_value(const Key *key, const void *target) {
    return (const char *)target + key->offset;
}

/* The value of a key that has `words`. */
int key_choice(const Key *key, const void *target);
/* Whether the target leaves the key out, where that means something other than a default value. */
bool key_is_unset(const Key *key, const void *target);
/* Compares two values of the key. Numbers are compared as numbers, so that -0 equals 0. */
bool key_values_equal(const Key *key, const void *a, const void *b);

/* Adds the value alone, spelt so that it reads back exactly. */
void key_write(Text *out, const Key *key, const void *target);
/* The rows that a statement needs: those that its kind requires, and those whose values differ from
 * the `defaults`. */
KeySet keys_to_write(const KeyTable *table, unsigned kind, const void *target,
                     const void *defaults);
/* Adds " key=value" for each of the `rows`. */
void keys_write(Text *out, const KeyTable *table, KeySet rows, const void *target);
/* The `write` function for two doubles, such as a Vec2 or a Range. */
void key_write_pair(Text *out, const void *value);

/* A tap is a press and a release at one time. */
typedef enum { STROKE_TAP, STROKE_DOWN, STROKE_UP } Stroke;

typedef struct {
    RealTime time;
    Action action;
    Stroke stroke;
} TimedPress;

typedef ARRAY_OF(TimedPress) TimedPresses;

/* The standard readers. Each comment gives the type that is stored, and the members of the Key that
 * the reader uses. */
FieldReader field_number;    /* double; range, unit */
FieldReader field_tolerance; /* Tolerance */
FieldReader field_vector;    /* Vec2; range */
FieldReader field_pair;      /* Vec2, for which one number may stand twice; range */
FieldReader field_count;     /* int64_t; range */
FieldReader field_choice;    /* an enum, an int or a uint8_t; words */
FieldReader field_choices;   /* uint32_t; words */
FieldReader field_switch;    /* bool */
FieldReader field_seconds;   /* double */
FieldReader field_real_time; /* RealTime; a bare number is seconds */
FieldReader field_presses;   /* TimedPresses, added to in the order of time and then of writing */
FieldReader field_when;      /* When */
FieldReader field_text;      /* const char *, in the arena and free of control characters */

/* Copies the text into the arena, with its control characters replaced. */
const char *keep_printable(Arena *arena, const char *text);
/* Refuses the actions that touch a file. */
bool value_action(const ValueContext *context, const char *text, Action *out);
/* Returns ACTION_NONE if there is none. */
Action action_named(const char *typed);

extern const KeyTable SETTING_KEYS;

#endif
