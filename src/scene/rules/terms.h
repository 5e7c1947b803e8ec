/* What the names in a line of code stand for. */
#ifndef SCENE_RULES_TERMS_H
#define SCENE_RULES_TERMS_H

#include "scanner.h"

typedef enum {
    TERM_UNKNOWN,
    TERM_VALUE,    /* `op` pushes it */
    TERM_FUNCTION, /* `op` follows the arguments */
    TERM_KEYWORD,  /* and, or, not, if and emit, by their `op` */
} TermKind;

enum { TWO_OR_MORE = -1 };

typedef struct {
    TermKind kind;
    Op op;
    int arguments;   /* of a function */
    Subject subject; /* of OP_GET */
    const char *start, *end;
} Term;

bool term_take_keyword(Scanner *scanner, OpKind keyword);
/* Moves past a name that is no keyword, and adds its subject. Reports that `wanted` is missing, or
 * that the name is unknown. */
bool term_take(Scanner *scanner, const char *wanted, Term *out);
/* Moves past a body, an emitter, a crowd or `walls`, and sets its index among the subjects. */
bool term_take_touched(Scanner *scanner, int32_t *index);
bool term_take_emitter(Scanner *scanner, int32_t *index);
bool term_take_button(Scanner *scanner, int32_t *bit);
/* Whether a variable of that name could not be told from a word of the language. */
bool term_is_reserved(const char *name);

#endif
