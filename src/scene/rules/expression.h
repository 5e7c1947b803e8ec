/* An expression, by recursive descent, into code that leaves its value on the stack. */
#ifndef SCENE_RULES_EXPRESSION_H
#define SCENE_RULES_EXPRESSION_H

#include "scanner.h"

/* Reports and returns false. */
bool expression_compile(Scanner *scanner);

#endif
