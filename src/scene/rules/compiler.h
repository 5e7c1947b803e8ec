/* The compiler of rules and expressions, and what its files share. lane/interpreter.c runs the
 * code. Each function that returns a bool reports a mistake and returns false, unless it only
 * looks for something. */
#ifndef SCENE_RULES_COMPILER_H
#define SCENE_RULES_COMPILER_H

#include "scene/read/reader.h"

/* scanner.c */

enum { NO_JUMP = -1 };

typedef struct {
    NameText name;
    int32_t index;
} Local;

/* The `while` that is being compiled. */
typedef struct {
    int32_t start; /* the first operation of its condition */
    int32_t exits; /* a list of jumps */
} LoopJumps;

/* The state of compiling one rule, function or formula. */
typedef struct {
    Reader *reader;
    bool in_rule;   /* true in a rule or a function, false in a formula */
    bool per_frame; /* the code reads a quantity of the frame */
    bool needs_guest;

    /* The line that is being read. */
    ValueContext context; /* its column is where `plain` begins */
    Text plain;           /* in plain characters */
    const char *at;       /* never on a space */
    uint32_t passed;      /* the number of characters before `at` */
    int nesting;          /* the depth within an expression */
    int colons;           /* how many colons enclose this place */
    int depth;            /* how many of those start an indented block */
    size_t lines_taken;   /* how many of the indented lines have been read */
    Indent indent;

    ARRAY_OF(Local) scope; /* the locals that can be named here, the innermost last */
    ARRAY_OF(Local) ended; /* those whose block has ended, for messages */
    int32_t local_count, loop_count;
    LoopJumps *loop;
    int32_t find_op;            /* the OP_FIND to which subjects are being added */
    int32_t locals_before_find; /* `local_count` at that operation */
    int32_t find_op_count;      /* how many OP_FINDs the code has */

    ARRAY_OF(Op) ops;
    ARRAY_OF(Subject) subjects;
    ARRAY_OF(BlockLine) lines;
} Scanner;

typedef bool Parser(Scanner *scanner);

/* Starts on `text`, which begins at the context's column. */
void scan_start_line(Scanner *scanner, const ValueContext *context, const char *text);
void scan_free(Scanner *scanner);

/* Both report an error and return false. The second says "expected WANTED, found" and the next
 * word. */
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

/* A name with its quantity, by value. */
typedef struct {
    char text[2 * NAME_MAX_BYTES + UTF8_MAX + 1];
} Identifier;

Identifier identifier_between(const char *start, const char *end);
/* Moves past the longest text that could be a name, and sets where it was. */
bool scan_take_word(Scanner *scanner, const char *wanted, Identifier *word, ValueContext *context);

/* Adds an operation to the code, and returns its index. */
int32_t scan_emit(Scanner *scanner, Op op);
/* Until their target is known, jumps form a list through their `index`, which ends in NO_JUMP. This
 * makes the next operation the target of them all. */
void scan_land_jumps(Scanner *scanner, int32_t jumps);
/* Emits the OP_FIND for the subjects that are named from here on, and adds it to `jumps`. */
void scan_begin_find(Scanner *scanner, int32_t *jumps);
/* Adds the subject to the present OP_FIND, unless it is there already, and sets its `*index`.
 * Reports if the line has too many. */
bool scan_add_subject(Scanner *scanner, Subject subject, int32_t *index);
/* Declares a local, and sets its `*index`. Reports if there are too many. */
bool scan_add_local(Scanner *scanner, NameText name, int32_t *index);
/* Takes all but the first `count` locals out of the scope. */
void scan_end_locals(Scanner *scanner, size_t count);
/* Adds the code's operations to the scene's count, and copies it into the scene's arena. */
bool scan_keep_code(Scanner *scanner, const char *first_line, Code *out);
/* Reports if the code so far would put the scene past its limit on operations. */
bool scan_has_room(Scanner *scanner);

/* subjects.c */

/* These three report nothing. The first returns NULL if no body, emitter or group has the name. */
const NameEntry *entry_named(const Scene *scene, const char *name);
bool find_emitter(const Scene *scene, const char *name, Subject *out);
bool find_body(const Scene *scene, const char *name, Subject *out);
/* Each moves past a name, and sets its index among the subjects. `touched` takes a body, a crowd or
 * `walls`, and `removed` a body or a link. `button` takes a button and an optional player, and sets
 * its bit in a ButtonSet. */
bool term_take_touched(Scanner *scanner, int32_t *index);
bool term_take_emitter(Scanner *scanner, int32_t *index);
bool term_take_removed(Scanner *scanner, int32_t *index);
bool term_take_button(Scanner *scanner, int32_t *bit);

/* symbols.c. A term is a name in the code, together with what it means. */

typedef enum {
    TERM_UNKNOWN,
    TERM_VALUE,    /* `op` pushes it */
    TERM_FUNCTION, /* `op` follows the arguments */
    TERM_KEYWORD,
} TermKind;

typedef enum {
    /* No variable may have one of these names. */
    WORD_AND,
    WORD_OR,
    WORD_NOT,
    WORD_IF,
    WORD_EMIT,
    /* These may be hidden by a variable, as a function or a quantity may. */
    WORD_ELIF,
    WORD_ELSE,
    WORD_WHILE,
    WORD_BREAK,
    WORD_CONTINUE,
    WORD_LET,
    WORD_RETURN,
    WORD_PASS,
    WORD_REMOVE,
} RuleWord;

enum { TWO_OR_MORE = -1 };

typedef struct {
    TermKind kind;
    Op op;
    int arguments; /* of a function */
    RuleWord keyword;
    Subject subject; /* of a body's, an emitter's or a link's value */
    const char *start, *end;
} Term;

/* What the next name means, without moving on or reporting. */
Term term_peek(const Scanner *scanner);
bool term_take_keyword(Scanner *scanner, RuleWord keyword);
/* Moves past the name of a new local, parameter or function. */
bool term_take_new_name(Scanner *scanner, const char *wanted, NameText *out);
/* Whether it is what follows the dot in NAME.force or the like. */
bool is_link_field(const char *field);
/* Returns why a variable, a local or a function cannot have that name, or NULL. */
const char *term_name_problem(const char *name);
/* Adds the built-in names of that kind to the advice on an unknown word. */
void advise_of_built_ins(Advice *advice, TermKind kind);

/* unknown.c */

/* Reports the name that is next, and returns false. */
bool report_unknown_name(Scanner *scanner, bool starts_statement);

/* expressions.c */

typedef struct {
    const char *sign;
    Op op;
} Operator;

/* Moves past one of the list, which ends with a NULL sign. Returns NULL if none is next. */
const Operator *take_operator(Scanner *scanner, const Operator *list);
/* Moves past a name that is no keyword, and adds its subject. */
bool term_take(Scanner *scanner, bool starts_statement, Term *out);
Parser compile_expression;
/* Emits the code for the value of a term that has been taken, with the arguments of a function. */
bool compile_term(Scanner *scanner, const Term *term);
/* A formula is one expression, in a check, a readout or a plot. The context's column is where
 * `text` begins. */
bool compile_formula(Reader *reader, const ValueContext *context, const char *text, Code *out);

/* statements.c. These read the reader's present statement, and the lines that are indented below
 * it. */

bool compile_rule(Reader *reader, Code *out);
/* Sets the function's signature and the count of its parameters, so that calls can be compiled. */
bool compile_signature(Reader *reader, NameText *name, Function *out);
bool compile_function(Reader *reader, Code *out);

#endif
