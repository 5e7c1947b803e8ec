/* The compiler of rules and expressions, and what its files share. lane/interpreter.c runs the
 * code. */
#ifndef SCENE_RULES_COMPILER_H
#define SCENE_RULES_COMPILER_H

#include "scene/read/reader.h"

/* scanner.c */

/* The state of compiling one line. */
typedef struct {
    Reader *reader;
    ValueContext context; /* its column is where `text` begins */
    const char *text;     /* in plain characters */
    const char *at;       /* never on a space */
    int nesting;
    bool in_rule;   /* and not in a formula */
    bool per_frame; /* the code reads a quantity of the frame */
    ARRAY_OF(Op) ops;
    ARRAY_OF(Subject) subjects;
} Scanner;

/* These report and return false. The second says "expected WANTED, found" and the next word. */
bool scan_error(const Scanner *scanner, const char *at, const char *format, ...) PRINTF_LIKE(3);
bool scan_expected(const Scanner *scanner, const char *wanted);
ValueContext scan_context(const Scanner *scanner, const char *at);

void scan_move_to(Scanner *scanner, const char *at);
bool scan_is_at_end(const Scanner *scanner);
/* Moves past `sign` if it is next. */
bool scan_take(Scanner *scanner, const char *sign);
bool scan_require(Scanner *scanner, const char *sign, const char *wanted);
bool scan_is_at_number(const Scanner *scanner);
bool scan_number(Scanner *scanner, double *out);
/* The end of the longest text that could be a name from `at` on; `at` itself if there is none. */
const char *scan_name_end(const char *at);

/* Adds an operation to the code, and returns its index. */
int32_t scan_emit(Scanner *scanner, Op op);
/* Sets `*index`. Reports and returns false if the line has too many. */
bool scan_add_subject(Scanner *scanner, Subject subject, int32_t *index);

/* symbols.c. A term is a name in the code, together with what it means. */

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

/* compile.c */

/* A rule is a list of statements. A formula is one expression, in a check, a readout or a plot. */
typedef enum { CODE_RULE, CODE_FORMULA } CodeKind;

/* Puts the code in the scene's arena. The context's column is where `text` begins. Reports and
 * returns false if the text has a mistake. */
bool compile_code(Reader *reader, const ValueContext *context, CodeKind kind, const char *text,
                  Code *out);

#endif
