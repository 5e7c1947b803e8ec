/* A rule's statements, or an expression, from text to code in the scene's arena. */
#ifndef SCENE_RULES_COMPILE_H
#define SCENE_RULES_COMPILE_H

#include "scene/read/reader.h"

/* The context's column is where `text` begins. Each reports and returns false. */
bool compile_rule(Reader *reader, const ValueContext *context, const char *text, Code *out);
bool compile_formula(Reader *reader, const ValueContext *context, const char *text, Code *out);

#endif
