/* The names of a scene's bodies and emitters. They match in any letter case and keep the spelling
 * of their definition. */
#ifndef TICKLAB_SCENE_NAMES_H
#define TICKLAB_SCENE_NAMES_H

#include "ticklab/physics/def.h"

typedef struct Names Names;

enum { NAME_MAX_BYTES = 100 };

/* A name by value, for use as an argument. */
typedef struct {
    char text[NAME_MAX_BYTES + 24];
} NameText;

NameText names_text(const Names *names, BodyName name);
/* Orders names and lanes' labels like strcmp, but whatever their letter case and their kinds of
 * space, dash and quote. */
int names_compare(const char *a, const char *b);
/* Takes the next free name of the form circle_1, circle_2, ... for a body made while running. */
BodyName names_add_unnamed(Names *names, ShapeKind shape);
/* The statement's keyword: "circle", "box", ... */
const char *shape_keyword(ShapeKind shape);

#endif
