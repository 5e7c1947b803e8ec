/* A place in a line of code, and the code that has been made of it so far. */
#ifndef SCENE_RULES_SCANNER_H
#define SCENE_RULES_SCANNER_H

#include "scene/read/reader.h"

typedef struct {
    Reader *reader;
    ValueContext context; /* its column is where `text` begins */
    const char *text;     /* in plain characters */
    const char *at;       /* never on a space */
    int nesting;
    bool in_rule;
    bool per_frame;
    ARRAY_OF(Op) ops;
    ARRAY_OF(Subject) subjects;
} Scanner;

/* These report and return false. The second is "expected WANTED, found" what is at `at`. */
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
/* Past all that could belong to a name that starts at `at`; `at` itself if none does. */
const char *scan_name_end(const char *at);

/* Returns its index. */
int32_t scan_emit(Scanner *scanner, Op op);
/* Sets `*index`. Reports and returns false if the line has too many. */
bool scan_add_subject(Scanner *scanner, Subject subject, int32_t *index);

#endif
