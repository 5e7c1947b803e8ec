#include "compile.h"

#include <stdlib.h>
#include <string.h>

#include "expression.h"
#include "terms.h"
#include "ticklab/text/spelling.h"

static bool compile_condition(Scanner *scanner) {
    if (!expression_compile(scanner)) {
        return false;
    }
    scan_emit(scanner, (Op){.kind = OP_IF});
    if (*scanner->at == '=') {
        return scan_error(scanner, scanner->at, "a condition compares with ==");
    }
    return scan_require(scanner, ":", "a colon after the condition");
}

static bool compile_emission(Scanner *scanner) {
    const bool is_bracketed = scan_take(scanner, "(");
    Op op = {.kind = OP_EMIT};
    const bool good = term_take_emitter(scanner, &op.index);
    scan_emit(scanner, op);
    return good && (!is_bracketed || scan_require(scanner, ")", "a closing )"));
}

static bool can_be_set(const Term *term) {
    const bool is_motor = term->subject.kind == SUBJECT_MOTOR;
    return term->op.kind == OP_LOAD ||
           (term->op.kind == OP_GET && (is_motor || term->op.quantity <= QUANTITY_FY));
}

static bool compile_assignment(Scanner *scanner) {
    static const struct {
        const char *sign;
        OpKind kind;
    } updates[] = {{"+=", OP_ADD}, {"-=", OP_SUBTRACT}, {"*=", OP_MULTIPLY}, {"/=", OP_DIVIDE}};
    Term target;
    if (!term_take(scanner, "a statement, such as ball.vx *= 0.99", &target)) {
        return false;
    }
    if (!can_be_set(&target)) {
        return scan_error(scanner, target.start,
                          "%.*s cannot be set; a rule sets a var, or a body's x, y, vx, vy, angle, "
                          "spin, fx or fy",
                          (int)(target.end - target.start), target.start);
    }
    size_t update = 0;
    while (update < COUNT_OF(updates) && !scan_take(scanner, updates[update].sign)) {
        update++;
    }
    if (update < COUNT_OF(updates)) {
        scan_emit(scanner, target.op);
    } else if (!scan_require(scanner, "=", "=, +=, -=, *= or /=")) {
        return false;
    }
    const bool good = expression_compile(scanner);
    if (update < COUNT_OF(updates)) {
        scan_emit(scanner, (Op){.kind = updates[update].kind});
    }
    target.op.kind = target.op.kind == OP_LOAD ? OP_STORE : OP_SET;
    scan_emit(scanner, target.op);
    return good;
}

static bool compile_statement(Scanner *scanner) {
    while (term_take_keyword(scanner, OP_IF)) {
        if (!compile_condition(scanner)) {
            return false;
        }
    }
    return term_take_keyword(scanner, OP_EMIT) ? compile_emission(scanner)
                                               : compile_assignment(scanner);
}

static bool compile_statements(Scanner *scanner) {
    do {
        if (!compile_statement(scanner)) {
            return false;
        }
    } while (scan_take(scanner, ";") && !scan_is_at_end(scanner));
    return scan_is_at_end(scanner) || scan_expected(scanner, "an operator or ;");
}

static bool compile_whole_expression(Scanner *scanner) {
    return expression_compile(scanner) &&
           (scan_is_at_end(scanner) || scan_expected(scanner, "an operator"));
}

static Code keep_code(const Scanner *scanner) {
    Arena *const arena = &scanner->reader->scene->arena;
    return (Code){
        keep_printable(arena, scanner->text),
        arena_copy(arena, scanner->ops.items, scanner->ops.count, sizeof(Op)),
        arena_copy(arena, scanner->subjects.items, scanner->subjects.count, sizeof(Subject)),
        (int32_t)scanner->ops.count,
        (int32_t)scanner->subjects.count,
        scanner->per_frame};
}

static bool compile(Scanner scanner, const char *text, Code *out) {
    Reader *const reader = scanner.reader;
    Text plain = {0};
    spelling_add_plain(&plain, text);
    scanner.text = scanner.at = text_string(&plain);
    const bool good =
        (scanner.in_rule ? compile_statements(&scanner) : compile_whole_expression(&scanner)) &&
        reader_has_room(reader, TALLY_OPERATIONS, reader->operations, (int64_t)scanner.ops.count);
    reader->operations += scanner.ops.count;
    if (good) {
        *out = keep_code(&scanner);
    }
    FREE_ALL(scanner.ops.items, scanner.subjects.items);
    text_free(&plain);
    return good;
}

bool compile_rule(Reader *reader, const ValueContext *context, const char *text, Code *out) {
    return compile((Scanner){reader, *context, .in_rule = true}, text, out);
}

bool compile_formula(Reader *reader, const ValueContext *context, const char *text, Code *out) {
    return compile((Scanner){reader, *context, .in_rule = false}, text, out);
}
