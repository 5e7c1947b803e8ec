/* One line of a scene, split into words and key=value pairs. */
#ifndef SCENE_READ_LEXER_H
#define SCENE_READ_LEXER_H

#include "ticklab/base/diagnostics.h"
#include "ticklab/base/memory.h"

/* A word, or a key with its value. Text in quotes is kept as it was typed. Other text is in plain
 * characters, and has a single space wherever one item spans several, as in "(5, 8)" or "20 ms". */
typedef struct {
    const char *key; /* NULL for a word that stands alone */
    const char *value;
    uint32_t column, value_column, end_column; /* the last is just past the value */
    char relation;                             /* between key and value: '=', '<' or '>' */
    bool quoted;
    bool taken; /* for the reader, to find what is left over */
} Item;

/* All zeros is empty. The strings last until the next split. */
typedef struct {
    ARRAY_OF(Item) items;
    ARRAY_OF(char) strings;
    const char *code; /* of a rule: what follows its colon, as it was typed; otherwise NULL */
    uint32_t code_column;
} Statement;

typedef enum {
    SYNTAX_USUAL,
    SYNTAX_RULE,      /* it is split only up to a colon */
    SYNTAX_VARIABLES, /* a word after a number is the next name, and not the number's unit */
} Syntax;

/* Splits `place.line_text`. After a mistake, which it reports, it holds the items before it. */
bool statement_split(Statement *statement, Place place, Syntax syntax, Diagnostics *diagnostics);
void statement_free(Statement *statement);

typedef struct {
    char text[24];
} FirstWord;

/* The letters that a line starts with, without splitting it all. Returns false if the line is
 * blank or a comment. */
bool statement_first_word(const char *line, FirstWord *word);

/* The spaces and tabs with which a line starts. */
typedef struct {
    uint32_t spaces, tabs;
    uint32_t column; /* of what follows them */
} Indent;

Indent line_indent(const char *line);
/* Whether a colon is the last thing on it before any comment. */
bool line_ends_in_colon(const char *line);

static inline int64_t indent_width(Indent indent) {
    return indent.spaces + (int64_t)8 * indent.tabs;
}

#endif
