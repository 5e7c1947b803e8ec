/* A table of names, such as those of a scene's bodies and emitters. Each name has a number from 1,
 * called its stem. Names match in any letter case, and keep their first spelling. */
#ifndef TICKLAB_SCENE_NAMES_H
#define TICKLAB_SCENE_NAMES_H

#include "ticklab/physics/def.h"

typedef struct Names Names;

enum { NAME_MAX_BYTES = 100 };

/* A name that is returned by value, so that a call can be an argument of printf. */
typedef struct {
    char text[NAME_MAX_BYTES + 24];
} NameText;

NameText names_text(const Names *names, BodyName name);
/* Compares names or lane labels like strcmp, but ignores letter case and the differences between
 * kinds of space, dash and quote. */
int names_compare(const char *a, const char *b);
/* Takes the next free name of the form circle_1, circle_2, ... for a body made while running. */
BodyName names_add_unnamed(Names *names, ShapeKind shape);
/* The statement's keyword: "circle", "box", ... */
const char *shape_keyword(ShapeKind shape);

/* NAME_GROUP is the NAME of a statement that makes many bodies, called NAME_1, NAME_2 and so on. */
typedef enum { NAME_BODY, NAME_GROUP, NAME_EMITTER } NameKind;

/* In place of the index of a body that is not there at the start of the run. */
#define NOT_INITIAL INT32_MAX

typedef struct {
    const char *text;
    NameKind kind;
    uint32_t line;  /* of its definition */
    int32_t index;  /* among the initial bodies, or NOT_INITIAL; or among the emitters */
    uint32_t lanes; /* bit n is set if lane n spawns the body */
} NameEntry;

Names *names_create(void);
void names_destroy(Names *names);
/* Stems run from 1 to this. */
uint32_t names_count(const Names *names);
/* An array with a false for each stem, and one for 0. Release it with free(). */
bool *names_flags(const Names *names);
/* The pointer lasts until a name is added. */
NameEntry *names_entry(const Names *names, uint32_t stem);
/* Returns the stem, or 0. */
uint32_t names_find(const Names *names, const char *text);
/* Returns the stem of `text`, which is added as a body that is not initial if it is new. */
uint32_t names_intern(Names *names, const char *text);
/* Takes the next free one of emitter_1, emitter_2, ... */
uint32_t names_add_unnamed_emitter(Names *names);
/* For NAME_5, returns the stem of NAME and sets `number`. Returns 0 if there is no such stem. */
uint32_t names_find_numbered(const Names *names, const char *text, uint32_t *number);
/* NAME_5 from NAME and 5. With a `number` of 0, it only copies the name. */
NameText name_numbered(const char *stem, uint32_t number);
/* For NAME_5, returns NAME and sets `number`. Returns "" for a name without a number. */
NameText name_without_number(const char *text, uint32_t *number);
bool may_start_name(uint32_t code);
bool may_continue_name(uint32_t code);
/* Returns why `text` cannot be a name of that kind, or NULL if it can. */
const char *name_problem(const char *text, NameKind kind);

#endif
