/* Splits a line of a scene into items. Most of this decides whether a space ends an item, since
 * people also type spaces inside values, as in "5, 8" and "20 ms". */
#include "lexer.h"

#include <string.h>

#include "ticklab/scene/names.h"
#include "ticklab/scene/value.h"
#include "ticklab/text/spelling.h"

enum { DEGREE_SIGN = 0xb0, MICRO_SIGN = 0xb5, TIMES_SIGN = 0xd7, AT_MOST = 0x2264, AT_LEAST };

/* One character of the line, as it was typed and as a plain character. */
typedef struct {
    const char *rest;
    uint32_t typed, plain; /* 0 at the end */
    uint32_t column;
} Cursor;

typedef struct {
    Cursor at;
    Syntax syntax;
    bool at_keyword;
    bool is_unbalanced; /* a bracket is never closed. Searching again for each would be slow */
    char *out;
    Place place;
    Diagnostics *diagnostics;
} Lexer;

static inline void advance(Cursor *at) {
    at->column++;
    at->typed = first_byte(at->rest);
    if (at->typed >= ' ' && at->typed < 0x80) {
        at->plain = at->typed;
        at->rest++;
    } else {
        at->typed = utf8_next(&at->rest);
        at->plain = spelling_plain(at->typed);
    }
}

static Cursor start_of(const char *line) {
    Cursor at = {.rest = line};
    advance(&at);
    return at;
}

static inline Cursor past_spaces(Cursor at) {
    while (at.plain == ' ' || at.plain == INVISIBLE) {
        advance(&at);
    }
    return at;
}

static bool is_end(uint32_t code) {
    return code == 0 || code == '#';
}

static bool is_relation(uint32_t code) {
    return code == '=' || code == '<' || code == '>' || code == AT_MOST || code == AT_LEAST;
}

static bool is_opening(uint32_t code) {
    return code == '(' || code == '[' || code == '{';
}

static bool is_closing(uint32_t code) {
    return code == ')' || code == ']' || code == '}';
}

static bool is_quote(uint32_t code) {
    return code == '"' || code == '\'';
}

static Cursor read_letters(Cursor at, FirstWord *word) {
    size_t length = 0;
    for (; is_letter(at.plain) || at.plain == INVISIBLE; advance(&at)) {
        if (at.plain != INVISIBLE && length + 1 < sizeof word->text) {
            word->text[length++] = (char)at.plain;
        }
    }
    word->text[length] = '\0';
    return at;
}

bool statement_first_word(const char *line, FirstWord *word) {
    const Cursor start = past_spaces(start_of(line));
    const Cursor after = read_letters(start, word);
    if (after.plain != ' ' && after.plain != '=' && after.plain != '"' && !is_end(after.plain) &&
        !(after.plain == ':' &&
          (spelling_is(word->text, "each") || spelling_is(word->text, "def")))) {
        word->text[0] = '\0';
    }
    return !is_end(start.plain) && !is_code_fence(line);
}

Indent line_indent(const char *line) {
    Indent indent = {0};
    Cursor at = start_of(line);
    for (; at.plain == ' ' || at.plain == INVISIBLE; advance(&at)) {
        indent.tabs += at.typed == '\t';
        indent.spaces += at.typed != '\t' && at.plain == ' ';
    }
    indent.column = at.column;
    return indent;
}

/* Code has no quotes, but a lane's label before it may hold a # or a colon. */
bool line_ends_in_colon(const char *line) {
    Statement statement = {0};
    Diagnostics unused = {0};
    const bool is_split =
        statement_split(&statement, (Place){.line_text = line}, SYNTAX_RULE, &unused);
    uint32_t last = is_split && statement.code ? ':' : 0;
    for (Cursor at = start_of(last != 0 ? statement.code : line); !is_end(at.plain); advance(&at)) {
        last = at.plain == ' ' || at.plain == INVISIBLE ? last : at.plain;
    }
    statement_free(&statement);
    diagnostics_free(&unused);
    return last == ':';
}

static bool fail(const Lexer *lexer, uint32_t column, const char *key, const char *message) {
    Place place = lexer->place;
    place.column = column;
    return diagnostics_error(lexer->diagnostics, place, "%.60s%s%s", key ? key : "",
                             key ? ": " : "", message);
}

static void emit(Lexer *lexer, uint32_t code) {
    if (code < 0x80) {
        *lexer->out++ = (char)code;
    } else {
        lexer->out += utf8_encode(code, lexer->out);
    }
}

/* What follows the name that starts here, or 0 if none does. */
static uint32_t sign_after_name(Cursor at) {
    if (!may_start_name(at.plain)) {
        return 0;
    }
    while (may_continue_name(at.plain) && at.plain != '.') {
        advance(&at);
    }
    return past_spaces(at).plain;
}

static bool starts_key(Cursor at) {
    return sign_after_name(at) == '=';
}

static bool ends_item(uint32_t code) {
    return is_end(code) || code == ' ' || code == ',' || code == ';' || is_closing(code);
}

/* This includes units that scenes do not allow, such as cm, so that the value's parser can report
 * them. */
static bool starts_unit(Cursor at) {
    static const char *const units[] = {"t",   "ticks",   "ns",  "us", "ms", "s",
                                        "sec", "seconds", "min", "h",  "d",  "hz",
                                        "fps", "m",       "cm",  "kg", "deg"};
    FirstWord word;
    const Cursor after = read_letters(at, &word);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (spelling_is(word.text, units[i])) {
            return ends_item(after.plain) || after.plain == '/';
        }
    }
    return at.plain == DEGREE_SIGN || at.plain == MICRO_SIGN || at.plain == '/' || at.plain == '%';
}

/* The x of "60 x 120" or "60 x120", but not of a body called x1. */
static bool starts_repeat(Cursor at) {
    if (at.plain != 'x' && at.plain != 'X' && at.plain != TIMES_SIGN) {
        return false;
    }
    do {
        advance(&at);
    } while (is_digit(at.plain));
    return ends_item(at.plain);
}

static bool starts_number(uint32_t code) {
    return is_digit(code) || code == '-' || code == '+' || code == '.' || is_opening(code);
}

static bool is_summary(const char *start, const char *end) {
    FirstWord word = {""};
    memcpy(word.text, start, end - start < (ptrdiff_t)sizeof word.text ? (size_t)(end - start) : 0);
    return word_find(SUMMARY_WORDS, word.text) != NULL;
}

/* Whether the item that has been copied from `start` to `end` continues at `next`, after spaces. */
static bool continues_after_space(const char *start, const char *end, Cursor next, bool is_value) {
    if (is_end(next.plain) || is_relation(next.plain) || is_quote(next.plain) || starts_key(next)) {
        return false;
    }
    const char last = end[-1];
    if (last == ',' || last == ':' || last == '@' || next.plain == ',' || next.plain == '@') {
        return true;
    }
    if (!starts_number(first_byte(start)) && !memchr(start, ':', end - start > 5 ? 5 : 0)) {
        return !is_value && next.plain == '(' && is_summary(start, end);
    }
    const bool wants_number =
        ascii_lower(last) == 'x' || last == '/' || (unsigned char)last >= 0x80;
    const bool has_unit = is_letter(first_byte(end - 1));
    if (has_unit && is_relation(sign_after_name(next))) {
        return false; /* In "2s x < 1", x is a variable and no repeat. */
    }
    return (!has_unit && starts_unit(next)) || starts_repeat(next) ||
           ((is_value || wants_number) && starts_number(next.plain));
}

/* Letters, digits and the marks inside numbers, which are most of a file and need no tests. */
static bool is_ordinary(uint32_t code) {
    return is_letter(code) || (code >= '+' && code <= '9') || code == '_';
}

static void copy_ordinary(Lexer *lexer) {
    const char *rest = lexer->at.rest;
    char *out = lexer->out;
    while (is_ordinary(first_byte(rest))) {
        *out++ = *rest++;
    }
    lexer->at.column += (uint32_t)(rest - lexer->at.rest);
    lexer->at.rest = rest;
    lexer->out = out;
}

static bool is_at_code(const Lexer *lexer) {
    return lexer->syntax == SYNTAX_RULE && lexer->at.plain == ':';
}

/* An expression may hold spaces and relations. Returns false if its bracket is never closed. */
static bool copy_expression(Lexer *lexer) {
    const Lexer before = *lexer;
    int depth = 0;
    do {
        depth += (lexer->at.plain == '(') - (lexer->at.plain == ')');
        if (lexer->at.plain != INVISIBLE) {
            emit(lexer, lexer->at.plain);
        }
        advance(&lexer->at);
    } while (depth > 0 && !is_end(lexer->at.plain));
    if (depth > 0) {
        *lexer = before;
        lexer->is_unbalanced = true;
    }
    return depth == 0;
}

/* Reads text that is not in quotes. `key` is the key whose value this is, or NULL. */
static const char *read_bare(Lexer *lexer, const char *key) {
    const bool is_value = key != NULL;
    const bool may_be_expression = !is_value || spelling_is(key, "plot") || spelling_is(key, "if");
    char *const start = lexer->out;
    Cursor *const at = &lexer->at;
    int depth = 0;
    while (!is_end(at->plain) && !is_relation(at->plain) && at->plain != '"' &&
           !is_at_code(lexer)) {
        if (at->plain == '(' && may_be_expression && !lexer->is_unbalanced &&
            copy_expression(lexer)) {
            continue;
        }
        if (at->plain == ' ') {
            const Cursor next = past_spaces(*at);
            const bool bracketed = depth > 0 && !is_end(next.plain) && !starts_key(next);
            const bool is_next_name =
                lexer->syntax == SYNTAX_VARIABLES && may_start_name(next.plain);
            if ((lexer->at_keyword && !is_value) || is_next_name ||
                (!bracketed && !continues_after_space(start, lexer->out, next, is_value))) {
                break;
            }
            emit(lexer, ' ');
            *at = next;
            continue;
        }
        if (at->plain != INVISIBLE) {
            depth += is_opening(at->plain) - is_closing(at->plain);
            emit(lexer, at->plain);
        }
        copy_ordinary(lexer);
        advance(at);
    }
    /* People put commas between their keys, and end lines with semicolons. */
    while (lexer->out > start + 1 && strchr(",; ", lexer->out[-1])) {
        lexer->out--;
    }
    emit(lexer, 0);
    return start;
}

/* Between straight double quotes, only a straight one counts, and two stand for one. Other quotes
 * also serve as apostrophes, so they close only at the end of a word. */
static bool read_to_closing_quote(Lexer *lexer, bool straight) {
    Cursor *const at = &lexer->at;
    const uint32_t quote = at->plain;
    for (advance(at); at->typed != 0;) {
        const Cursor here = *at;
        advance(at);
        if (straight && here.typed == '"') {
            if (at->typed != '"') {
                return true;
            }
            advance(at);
        } else if (!straight && here.plain == quote &&
                   (at->plain == ' ' || is_end(at->plain) || is_at_code(lexer))) {
            return true;
        }
        emit(lexer, here.typed);
    }
    return false;
}

static const char *read_quoted(Lexer *lexer, const char *key) {
    const Lexer before = *lexer;
    if (before.at.typed != '"' || !read_to_closing_quote(lexer, true)) {
        *lexer = before;
        if (!read_to_closing_quote(lexer, false)) {
            fail(lexer, before.at.column, key, "this quote is never closed");
            return NULL;
        }
    }
    emit(lexer, 0);
    if (lexer->at.plain == ',' || lexer->at.plain == ';') {
        advance(&lexer->at);
    }
    return before.out;
}

static bool read_text(Lexer *lexer, Item *item) {
    item->value_column = lexer->at.column;
    item->quoted = is_quote(lexer->at.plain);
    item->value = item->quoted ? read_quoted(lexer, item->key) : read_bare(lexer, item->key);
    item->end_column = lexer->at.column;
    return item->value != NULL;
}

static bool read_relation(Lexer *lexer, Item *item) {
    const Cursor sign = lexer->at;
    advance(&lexer->at);
    const bool doubled = lexer->at.plain == '=';
    if (sign.plain >= AT_MOST || (doubled && sign.plain != '=')) {
        return fail(lexer, sign.column, item->key, "there is no <= or >= here; use =, < or >");
    }
    if (doubled) {
        advance(&lexer->at);
    }
    item->relation = (char)sign.plain;
    return true;
}

static bool read_value(Lexer *lexer, Item *item) {
    item->key = item->value;
    if (!read_relation(lexer, item)) {
        return false;
    }
    const Cursor next = past_spaces(lexer->at);
    const bool spaced = next.column > lexer->at.column;
    if (next.plain == '#' || is_relation(next.plain)) {
        return fail(lexer, next.column, item->key,
                    "the value is missing; # starts a comment, and a value that starts with # = < "
                    "or > needs quotes");
    }
    if (next.plain == 0 || (spaced && starts_key(next))) {
        return fail(lexer, item->column, item->key, "the value is missing");
    }
    lexer->at = next;
    return read_text(lexer, item);
}

static bool read_item(Lexer *lexer, Item *item) {
    *item = (Item){.column = lexer->at.column};
    if (is_relation(lexer->at.plain)) {
        return fail(lexer, item->column, NULL,
                    "a key is missing before this sign; write key=value, with spaces between pairs "
                    "and an expression in brackets");
    }
    if (!read_text(lexer, item)) {
        return false;
    }
    lexer->at = past_spaces(lexer->at);
    return item->quoted || !is_relation(lexer->at.plain) || read_value(lexer, item);
}

static bool has_colon(Cursor at) {
    while (at.plain != ':' && at.plain != 0) {
        advance(&at);
    }
    return at.plain == ':';
}

static void keep_code(Statement *statement, Cursor colon) {
    statement->code = colon.rest;
    advance(&colon);
    statement->code_column = past_spaces(colon).column;
}

bool statement_split(Statement *statement, Place place, Syntax syntax, Diagnostics *diagnostics) {
    /* A bad byte becomes a character of three, and each item adds a terminator. */
    ARRAY_RESERVE(statement->strings, 4 * strlen(place.line_text) + 1);
    statement->items.count = 0;
    statement->code = NULL;
    Lexer lexer = {start_of(place.line_text),       syntax,         .at_keyword = true,
                   .out = statement->strings.items, .place = place, .diagnostics = diagnostics};
    if (syntax == SYNTAX_RULE && !has_colon(lexer.at)) {
        FirstWord word;
        statement_first_word(place.line_text, &word);
        const bool is_def = spelling_is(word.text, "def");
        return fail(&lexer, past_spaces(lexer.at).column, is_def ? "def" : "each",
                    is_def ? "needs a name and a colon, as in: def jump:"
                           : "needs tick or frame and a colon, as in: each tick: ball.vx *= 0.99");
    }
    for (;;) {
        lexer.at = past_spaces(lexer.at);
        if (is_end(lexer.at.plain)) {
            return true;
        }
        if (is_at_code(&lexer)) {
            keep_code(statement, lexer.at);
            return true;
        }
        Item item;
        if (!read_item(&lexer, &item)) {
            return false;
        }
        ARRAY_PUSH(statement->items, item);
        lexer.at_keyword = false;
    }
}

void statement_free(Statement *statement) {
    FREE_ALL(statement->items.items, statement->strings.items);
    *statement = (Statement){0};
}
