/* Reads the signs and numbers of a rule, reports its mistakes, and collects the emitted code. */
#include "compiler.h"

#include <stdlib.h>
#include <string.h>

#include "ticklab/text/spelling.h"

enum { LONGEST_QUOTED = 40, TIMES_SIGN = 0xd7 };

void scan_start_line(Scanner *scanner, const ValueContext *context, const char *text) {
    scanner->context = *context;
    text_clear(&scanner->plain);
    spelling_add_plain(&scanner->plain, text);
    scanner->at = text_string(&scanner->plain);
    scanner->passed = 0;
}

void scan_free(Scanner *scanner) {
    text_free(&scanner->plain);
    FREE_ALL(scanner->scope.items, scanner->ended.items, scanner->ops.items,
             scanner->subjects.items, scanner->lines.items);
}

/* Counts from the scanner's place if it can, so that a long line takes linear time. */
static uint32_t characters_before(const Scanner *scanner, const char *at) {
    const bool is_ahead = at >= scanner->at;
    uint32_t count = is_ahead ? scanner->passed : 0;
    for (const char *rest = is_ahead ? scanner->at : text_string(&scanner->plain); rest < at;
         utf8_next(&rest)) {
        count++;
    }
    return count;
}

ValueContext scan_context(const Scanner *scanner, const char *at) {
    ValueContext context = scanner->context;
    context.place.column += characters_before(scanner, at);
    return context;
}

bool scan_error(const Scanner *scanner, const char *at, const char *format, ...) {
    const ValueContext context = scan_context(scanner, at);
    va_list arguments;
    va_start(arguments, format);
    value_verror(&context, format, arguments);
    va_end(arguments);
    return false;
}

/* For a sign from another language, says what to write in a rule. Returns NULL for other text. */
static const char *advice_on_sign(const char *at) {
    static const char *const advice[][2] = {
        {"//", "a comment starts with #"},
        {"^", "write pow(a, b)"},
        {"**", "write pow(a, b)"},
        {"++", "write += 1"},
        {"--", "write -= 1"},
        {"!", "write not"},
        {"{", "write a colon, and indent the lines below it"},
        {"else", "else starts a line of its own, below its if"},
        {"elif", "elif starts a line of its own, below its if"},
        {"?", "write an if, or multiply by a comparison"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++) {
        if (strncmp(at, advice[i][0], strlen(advice[i][0])) == 0) {
            return advice[i][1];
        }
    }
    return NULL;
}

bool scan_expected(const Scanner *scanner, const char *wanted) {
    const char *const at = scanner->at;
    if (scan_is_at_end(scanner)) {
        return scan_error(scanner, at, "expected %s, found the end of the line", wanted);
    }
    const char *end = at;
    do {
        utf8_next(&end);
    } while (end - at < LONGEST_QUOTED && is_letter(first_byte(at)) && is_letter(first_byte(end)));
    const char *const advice = advice_on_sign(at);
    return scan_error(scanner, at, "expected %s, found '%.*s'%s%s", wanted, (int)(end - at), at,
                      advice ? "; " : "", advice ? advice : "");
}

void scan_move_to(Scanner *scanner, const char *at) {
    at = skip_spaces(at);
    scanner->passed = characters_before(scanner, at);
    scanner->at = at;
}

bool scan_is_at_end(const Scanner *scanner) {
    return *scanner->at == '\0' || *scanner->at == '#';
}

bool scan_take(Scanner *scanner, const char *sign) {
    const size_t length = strlen(sign);
    /* Taking half of // or ** would put the message in the wrong place. */
    const bool is_doubled =
        length == 1 && strchr("/*", *sign) && *scanner->at == *sign && scanner->at[1] == *sign;
    if (strncmp(scanner->at, sign, length) != 0 || is_doubled) {
        return false;
    }
    scan_move_to(scanner, scanner->at + length);
    return true;
}

bool scan_require(Scanner *scanner, const char *sign, const char *wanted) {
    return scan_take(scanner, sign) || scan_expected(scanner, wanted);
}

bool scan_is_at_number(const Scanner *scanner) {
    return is_digit(first_byte(scanner->at + (*scanner->at == '.')));
}

/* Allows the f of 0.99f, since people paste lines from their C or C# code. */
bool scan_number(Scanner *scanner, double *out) {
    const char *const start = scanner->at;
    char *end = NULL;
    *out = strtod(start, &end);
    end += ascii_lower(*end) == 'f';
    if (*end == '.' || scan_name_end(end) != end) {
        return scan_error(scanner, end, "unexpected text after a number; %s",
                          *end == '_' ? "write its digits without separators"
                                      : "numbers in rules have no unit, and times are in seconds");
    }
    scan_move_to(scanner, end);
    return isfinite(*out) || scan_error(scanner, start, "the number is too large to be finite");
}

const char *scan_name_end(const char *at) {
    const char *end = at;
    for (const char *next = at; end - at <= 2 * NAME_MAX_BYTES; end = next) {
        const uint32_t code = utf8_next(&next);
        if (code == TIMES_SIGN || !(end == at ? may_start_name(code) : may_continue_name(code))) {
            break;
        }
    }
    return end;
}

Identifier identifier_between(const char *start, const char *end) {
    Identifier word;
    memcpy(word.text, start, (size_t)(end - start));
    word.text[end - start] = '\0';
    return word;
}

bool scan_take_word(Scanner *scanner, const char *wanted, Identifier *word, ValueContext *context) {
    const char *const end = scan_name_end(scanner->at);
    *word = identifier_between(scanner->at, end);
    *context = scan_context(scanner, scanner->at);
    if (end == scanner->at) {
        return scan_expected(scanner, wanted);
    }
    scan_move_to(scanner, end);
    return true;
}

int32_t scan_emit(Scanner *scanner, Op op) {
    ARRAY_PUSH(scanner->ops, op);
    return (int32_t)scanner->ops.count - 1;
}

void scan_land_jumps(Scanner *scanner, int32_t jumps) {
    while (jumps != NO_JUMP) {
        Op *const op = &scanner->ops.items[jumps];
        jumps = op->index;
        op->index = (int32_t)scanner->ops.count;
    }
}

void scan_begin_find(Scanner *scanner, int32_t *jumps) {
    *jumps = scanner->find_op =
        scan_emit(scanner, (Op){OP_FIND, *jumps, .range = {(int32_t)scanner->subjects.count, 0}});
    scanner->locals_before_find = scanner->local_count;
    scanner->find_op_count++;
}

static bool is_same_subject(Subject a, Subject b) {
    return a.kind == b.kind && a.number == b.number && body_name_equal(a.body.name, b.body.name);
}

bool scan_add_subject(Scanner *scanner, Subject subject, int32_t *index) {
    Op *const find = &scanner->ops.items[scanner->find_op];
    for (*index = 0; *index < find->range.count; ++*index) {
        if (is_same_subject(scanner->subjects.items[find->range.first + *index], subject)) {
            return true;
        }
    }
    ARRAY_PUSH(scanner->subjects, subject);
    find->range.count++;
    reader_mention(scanner->reader, scanner->context.what, subject.kind,
                   subject.kind == SUBJECT_BODY ? subject.body.name.stem : subject.number);
    return *index < MAX_SUBJECTS ||
           scan_error(scanner, scanner->at,
                      "past the limit of %d bodies, links and locals in one line", MAX_SUBJECTS);
}

bool scan_add_local(Scanner *scanner, NameText name, int32_t *index) {
    *index = scanner->local_count++;
    ARRAY_PUSH(scanner->scope, (Local){name, *index});
    return *index < MAX_LOCALS ||
           scan_error(scanner, scanner->at, "past the limit of %d locals in one rule or function",
                      MAX_LOCALS);
}

void scan_end_locals(Scanner *scanner, size_t count) {
    while (scanner->scope.count > count) {
        ARRAY_PUSH(scanner->ended, scanner->scope.items[--scanner->scope.count]);
    }
}

/* The limit counts only operations that the user wrote. That excludes each OP_FIND, and the
 * OP_RETURN of a formula. */
static size_t typed_operations(const Scanner *scanner) {
    return scanner->ops.count - (size_t)scanner->find_op_count - !scanner->in_rule;
}

bool scan_has_room(Scanner *scanner) {
    return reader_has_room(scanner->reader, QUOTA_OPERATIONS,
                           (size_t)scanner->reader->scene->logic.operation_count,
                           (int64_t)typed_operations(scanner));
}

bool scan_keep_code(Scanner *scanner, const char *first_line, Code *out) {
    if (!scan_has_room(scanner)) {
        return false;
    }
    Reader *const reader = scanner->reader;
    Arena *const arena = &reader->scene->arena;
    reader->scene->logic.operation_count += (int64_t)typed_operations(scanner);
    *out = (Code){
        .text = first_line,
        .lines = arena_copy(arena, scanner->lines.items, scanner->lines.count, sizeof(BlockLine)),
        .ops = arena_copy(arena, scanner->ops.items, scanner->ops.count, sizeof(Op)),
        .subjects =
            arena_copy(arena, scanner->subjects.items, scanner->subjects.count, sizeof(Subject)),
        .line_count = (int32_t)scanner->lines.count,
        .op_count = (int32_t)scanner->ops.count,
        .subject_count = (int32_t)scanner->subjects.count,
        .local_count = scanner->local_count,
        .loop_count = scanner->loop_count,
        .line = reader->line->number,
        .per_frame = scanner->per_frame,
        .needs_guest = scanner->needs_guest,
    };
    return true;
}
