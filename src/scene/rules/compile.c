/* The grammar of rules and expressions, as a recursive-descent parser that emits code as it goes.
 * Each compile_ function reports and returns false if it finds a mistake. */

#include "compiler.h"
#include "ticklab/text/spelling.h"

typedef bool Parser(Scanner *scanner);

typedef struct {
    const char *sign;
    Op op;
} Operator;

static bool compile_expression(Scanner *scanner);

/* Each list ends with a NULL, and has the longer of two signs first. */
static const Operator PRODUCTS[] = {{"*", {.kind = OP_MULTIPLY}},
                                    {"\u00d7", {.kind = OP_MULTIPLY}},
                                    {"/", {.kind = OP_DIVIDE}},
                                    {"%", {.kind = OP_MODULO}},
                                    {0}};
static const Operator SUMS[] = {{"+", {.kind = OP_ADD}}, {"-", {.kind = OP_SUBTRACT}}, {0}};
static const Operator COMPARISONS[] = {
    {"<=", {OP_COMPARE, .orders = ORDER_LESS | ORDER_EQUAL}},
    {"\u2264", {OP_COMPARE, .orders = ORDER_LESS | ORDER_EQUAL}},
    {">=", {OP_COMPARE, .orders = ORDER_GREATER | ORDER_EQUAL}},
    {"\u2265", {OP_COMPARE, .orders = ORDER_GREATER | ORDER_EQUAL}},
    {"!=", {OP_COMPARE, .orders = ORDER_LESS | ORDER_GREATER}},
    {"\u2260", {OP_COMPARE, .orders = ORDER_LESS | ORDER_GREATER}},
    {"==", {OP_COMPARE, .orders = ORDER_EQUAL}},
    {"<", {OP_COMPARE, .orders = ORDER_LESS}},
    {">", {OP_COMPARE, .orders = ORDER_GREATER}},
    {0},
};
static const Operator UPDATES[] = {{"+=", {.kind = OP_ADD}},
                                   {"-=", {.kind = OP_SUBTRACT}},
                                   {"*=", {.kind = OP_MULTIPLY}},
                                   {"/=", {.kind = OP_DIVIDE}},
                                   {0}};

static const Operator *take_operator(Scanner *scanner, const Operator *list) {
    while (list->sign && !scan_take(scanner, list->sign)) {
        list++;
    }
    return list->sign ? list : NULL;
}

/* Calls `parse` one level deeper. The limit bounds both the recursion and the code's stack. */
static bool nested(Scanner *scanner, Parser *parse) {
    if (scanner->nesting == MAX_NESTING) {
        return scan_error(scanner, scanner->at, "past the limit of %d levels of nesting",
                          MAX_NESTING);
    }
    scanner->nesting++;
    const bool good = parse(scanner);
    scanner->nesting--;
    return good;
}

static bool compile_arguments(Scanner *scanner, const Term *function) {
    const bool folds = function->arguments == TWO_OR_MORE;
    int count = 0;
    do {
        if (!nested(scanner, compile_expression)) {
            return false;
        }
        if (++count > 1 && (folds || count == function->arguments)) {
            scan_emit(scanner, function->op);
        }
    } while (scan_take(scanner, ","));
    if (function->arguments == 1) {
        scan_emit(scanner, function->op);
    }
    const int wanted = folds ? 2 : function->arguments;
    return *scanner->at != ')' || count == wanted || (folds && count > wanted) ||
           scan_error(scanner, function->start, "%.*s takes %d%s, not %d",
                      (int)(function->end - function->start), function->start, wanted,
                      folds         ? " or more values"
                      : wanted == 1 ? " value"
                                    : " values",
                      count);
}

static bool compile_pressed(Scanner *scanner) {
    Op op = {.kind = OP_PRESSED};
    if (!term_take_button(scanner, &op.index)) {
        return false;
    }
    scanner->reader->scene->logic.buttons |= 1U << op.index;
    scan_emit(scanner, op);
    return true;
}

static bool is_body(const Scanner *scanner, int32_t subject) {
    return scanner->subjects.items[subject].kind == SUBJECT_BODY;
}

/* OP_TOUCHING needs a single body as its first subject, so this may swap the arguments. */
static bool compile_touching(Scanner *scanner, const Term *function) {
    int32_t a = 0;
    int32_t b = 0;
    if (!term_take_touched(scanner, &a) ||
        !(scan_take(scanner, ",")
              ? term_take_touched(scanner, &b)
              : scan_add_subject(scanner, (Subject){.kind = SUBJECT_ANYTHING}, &b))) {
        return false;
    }
    scanner->reader->scene->logic.asks_touching = true;
    const bool in_order = is_body(scanner, a);
    scan_emit(scanner, (Op){OP_TOUCHING, in_order ? a : b, .other = in_order ? b : a});
    return in_order || is_body(scanner, b) ||
           scan_error(scanner, function->start, "one of the two must be a single body");
}

static bool compile_call(Scanner *scanner, const Term *function) {
    if (!scan_require(scanner, "(", "( after a function's name")) {
        return false;
    }
    const bool good = function->op.kind == OP_PRESSED    ? compile_pressed(scanner)
                      : function->op.kind == OP_TOUCHING ? compile_touching(scanner, function)
                                                         : compile_arguments(scanner, function);
    return good && scan_require(scanner, ")", "a closing )");
}

static bool compile_primary(Scanner *scanner) {
    if (scan_take(scanner, "(")) {
        return nested(scanner, compile_expression) && scan_require(scanner, ")", "a closing )");
    }
    Term term = {TERM_VALUE, .op.kind = OP_NUMBER};
    if (!(scan_is_at_number(scanner) ? scan_number(scanner, &term.op.number)
                                     : term_take(scanner, "a value", &term))) {
        return false;
    }
    if (term.kind == TERM_FUNCTION) {
        return compile_call(scanner, &term);
    }
    scan_emit(scanner, term.op);
    return true;
}

static bool compile_prefixed(Scanner *scanner, Parser *operand, OpKind kind) {
    const bool good = nested(scanner, operand);
    scan_emit(scanner, (Op){.kind = kind});
    return good;
}

static bool compile_signed(Scanner *scanner) {
    if (scan_take(scanner, "-")) {
        return compile_prefixed(scanner, compile_signed, OP_NEGATE);
    }
    return scan_take(scanner, "+") ? nested(scanner, compile_signed) : compile_primary(scanner);
}

static bool compile_left_to_right(Scanner *scanner, const Operator *list, Parser *operand) {
    bool good = operand(scanner);
    for (const Operator *next = NULL; good && (next = take_operator(scanner, list));) {
        good = operand(scanner);
        scan_emit(scanner, next->op);
    }
    return good;
}

static bool compile_product(Scanner *scanner) {
    return compile_left_to_right(scanner, PRODUCTS, compile_signed);
}

static bool compile_sum(Scanner *scanner) {
    return compile_left_to_right(scanner, SUMS, compile_product);
}

enum { NO_JUMP = -1 };

/* Until their target is known, jumps form a list through their `index`. */
static void land_jumps(Scanner *scanner, int32_t jump) {
    while (jump != NO_JUMP) {
        Op *const op = &scanner->ops.items[jump];
        jump = op->index;
        op->index = (int32_t)scanner->ops.count;
    }
}

/* As in Python, a < b < c is a < b and b < c. */
static bool compile_comparison(Scanner *scanner) {
    bool good = compile_sum(scanner);
    int32_t jumps = NO_JUMP;
    for (const Operator *next = good ? take_operator(scanner, COMPARISONS) : NULL; next;) {
        const Op op = next->op;
        good = compile_sum(scanner);
        next = good ? take_operator(scanner, COMPARISONS) : NULL;
        if (next) {
            jumps = scan_emit(scanner, (Op){OP_CHAIN, jumps, .orders = op.orders});
        } else {
            scan_emit(scanner, op);
        }
    }
    land_jumps(scanner, jumps);
    return good;
}

static bool compile_negation(Scanner *scanner) {
    return term_take_keyword(scanner, OP_NOT) ? compile_prefixed(scanner, compile_negation, OP_NOT)
                                              : compile_comparison(scanner);
}

/* `and` and `or` short-circuit: they skip the right side if the left decides the result. */
static bool compile_logical(Scanner *scanner, OpKind kind, const char *sign, Parser *operand) {
    bool good = operand(scanner);
    int32_t jumps = NO_JUMP;
    while (good && (scan_take(scanner, sign) || term_take_keyword(scanner, kind))) {
        jumps = scan_emit(scanner, (Op){kind, .index = jumps});
        good = operand(scanner);
    }
    land_jumps(scanner, jumps);
    return good;
}

static bool compile_conjunction(Scanner *scanner) {
    return compile_logical(scanner, OP_AND, "&&", compile_negation);
}

static bool compile_expression(Scanner *scanner) {
    return compile_logical(scanner, OP_OR, "||", compile_conjunction);
}

static bool compile_condition(Scanner *scanner) {
    if (!compile_expression(scanner)) {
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
    const Operator *const update = take_operator(scanner, UPDATES);
    if (update) {
        scan_emit(scanner, target.op);
    } else if (!scan_require(scanner, "=", "=, +=, -=, *= or /=")) {
        return false;
    }
    const bool good = compile_expression(scanner);
    if (update) {
        scan_emit(scanner, update->op);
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
    return true;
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

bool compile_code(Reader *reader, const ValueContext *context, CodeKind kind, const char *text,
                  Code *out) {
    Text plain = {0};
    spelling_add_plain(&plain, text);
    Scanner scanner = {reader, *context, text_string(&plain), text_string(&plain),
                       .in_rule = kind == CODE_RULE};
    const bool good =
        (scanner.in_rule ? compile_statements(&scanner) : compile_expression(&scanner)) &&
        (scan_is_at_end(&scanner) ||
         scan_expected(&scanner, scanner.in_rule ? "an operator or ;" : "an operator")) &&
        reader_has_room(reader, QUOTA_OPERATIONS, reader->operations, (int64_t)scanner.ops.count);
    reader->operations += scanner.ops.count;
    if (good) {
        *out = keep_code(&scanner);
    }
    FREE_ALL(scanner.ops.items, scanner.subjects.items);
    text_free(&plain);
    return good;
}
