/* The grammar of expressions, as a recursive-descent parser that emits code as it goes. */
#include "compiler.h"

#include "ticklab/text/spelling.h"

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

const Operator *take_operator(Scanner *scanner, const Operator *list) {
    while (list->sign && !scan_take(scanner, list->sign)) {
        list++;
    }
    return list->sign ? list : NULL;
}

static bool check_quantity(Scanner *scanner, const Term *term) {
    const Quantity quantity = term->op.quantity;
    scanner->per_frame |= quantity_info(quantity)->per_frame;
    return (quantity != QUANTITY_HASH && quantity != QUANTITY_DRAWN_SPEED &&
            quantity != QUANTITY_DRAWN_SPIN) ||
           scan_error(scanner, term->start, "%s cannot be part of an expression",
                      quantity_info(quantity)->name);
}

bool term_take(Scanner *scanner, bool starts_statement, Term *out) {
    *out = term_peek(scanner);
    if (out->kind == TERM_KEYWORD || scan_name_end(scanner->at) == scanner->at) {
        return scan_expected(scanner,
                             starts_statement ? "a statement, such as ball.vx *= 0.99" : "a value");
    }
    if (out->kind == TERM_UNKNOWN) {
        return report_unknown_name(scanner, starts_statement);
    }
    const OpKind kind = out->op.kind;
    if ((kind == OP_DT || kind == OP_BUTTON || kind == OP_RANDOM || kind == OP_CALL) &&
        !scanner->in_rule) {
        return scan_error(
            scanner, out->start,
            "only a rule can use this; have a rule store it in a var, and use that here");
    }
    if (kind >= OP_GET && kind <= OP_LINK_TORQUE &&
        !scan_add_subject(scanner, out->subject, &out->op.index)) {
        return false;
    }
    scan_move_to(scanner, out->end);
    return (kind != OP_GET && kind != OP_MEASURE) || check_quantity(scanner, out);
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
    const int wanted = folds ? 2 : function->arguments;
    int count = 0;
    for (bool has_more = *scanner->at != ')'; has_more; has_more = scan_take(scanner, ",")) {
        if (!nested(scanner, compile_expression)) {
            return false;
        }
        if (++count > 1 && folds) {
            scan_emit(scanner, function->op);
        }
    }
    if (!folds) {
        scan_emit(scanner, function->op);
    }
    return *scanner->at != ')' || count == wanted || (folds && count > wanted) ||
           scan_error(scanner, function->start, "%.*s takes %d%s, not %d",
                      (int)(function->end - function->start), function->start, wanted,
                      folds         ? " or more arguments"
                      : wanted == 1 ? " argument"
                                    : " arguments",
                      count);
}

static bool compile_button(Scanner *scanner, Op op) {
    if (!term_take_button(scanner, &op.index)) {
        return false;
    }
    scanner->reader->scene->logic.buttons |= 1U << op.index;
    scan_emit(scanner, op);
    return true;
}

static bool is_body(const Scanner *scanner, int32_t subject) {
    const int32_t first = scanner->ops.items[scanner->find_op].range.first;
    return scanner->subjects.items[first + subject].kind == SUBJECT_BODY;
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
           scan_error(scanner, function->start,
                      "touching needs at least one single body, as in: touching(ball, walls)");
}

/* A scene's own function needs no brackets if it has no parameters. */
static bool compile_call(Scanner *scanner, const Term *function) {
    const OpKind kind = function->op.kind;
    scanner->reader->scene->logic.uses_random |= kind == OP_RANDOM;
    if (kind == OP_CALL && function->arguments == 0 && *scanner->at != '(') {
        scan_emit(scanner, function->op);
        return true;
    }
    if (!scan_require(scanner, "(", "( after a function's name")) {
        return false;
    }
    const bool good = kind == OP_BUTTON     ? compile_button(scanner, function->op)
                      : kind == OP_TOUCHING ? compile_touching(scanner, function)
                                            : compile_arguments(scanner, function);
    return good && scan_require(scanner, ")", "a closing )");
}

bool compile_term(Scanner *scanner, const Term *term) {
    if (term->kind == TERM_FUNCTION) {
        return compile_call(scanner, term);
    }
    scan_emit(scanner, term->op);
    /* A local from this same line has been set by the time that it is read. */
    int32_t unused = 0;
    return term->op.kind != OP_LOAD_LOCAL || term->op.index >= scanner->locals_before_find ||
           scan_add_subject(scanner, (Subject){SUBJECT_LOCAL, .number = (uint32_t)term->op.index},
                            &unused);
}

/* Under --loop, a name in a formula means the value that the guest reports under it. If there is
 * none, it means what the scene defines, and failing that it has no value. */
static bool compile_name_under_guest(Scanner *scanner) {
    Reader *const reader = scanner->reader;
    Term term = term_peek(scanner);
    const bool is_known = term.kind != TERM_UNKNOWN;
    const char *const end = is_known ? term.end : scan_name_end(scanner->at);
    if (end == scanner->at || *skip_spaces(end) == '(' || (is_known && term.kind != TERM_VALUE)) {
        return term_take(scanner, false, &term) && compile_term(scanner, &term);
    }
    const Identifier word = identifier_between(scanner->at, end);
    const char *const name = is_known ? keep_printable(&reader->scene->arena, word.text)
                                      : reader_leave_to_guest(reader, word.text);
    const int32_t jump = scan_emit(scanner, (Op){OP_REPORTED, NO_JUMP, .name = name});
    if (!is_known) {
        scanner->per_frame = scanner->needs_guest = true;
        term = (Term){TERM_VALUE, .op = {OP_NUMBER, .number = (double)NAN}};
        scan_move_to(scanner, end);
    }
    const bool good =
        (!is_known || term_take(scanner, false, &term)) && compile_term(scanner, &term);
    scan_land_jumps(scanner, jump);
    return good;
}

static bool compile_primary(Scanner *scanner) {
    if (scan_take(scanner, "(")) {
        return nested(scanner, compile_expression) && scan_require(scanner, ")", "a closing )");
    }
    if (scanner->reader->extras->has_guest && !scanner->in_rule && !scan_is_at_number(scanner)) {
        return compile_name_under_guest(scanner);
    }
    Term term = {TERM_VALUE, .op.kind = OP_NUMBER};
    return (scan_is_at_number(scanner) ? scan_number(scanner, &term.op.number)
                                       : term_take(scanner, false, &term)) &&
           compile_term(scanner, &term);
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
    scan_land_jumps(scanner, jumps);
    return good;
}

static bool compile_negation(Scanner *scanner) {
    return term_take_keyword(scanner, WORD_NOT)
               ? compile_prefixed(scanner, compile_negation, OP_NOT)
               : compile_comparison(scanner);
}

/* `and` and `or` short-circuit: they skip the right side if the left decides the result. */
static bool compile_logical(Scanner *scanner, OpKind kind, const char *sign, Parser *operand) {
    bool good = operand(scanner);
    int32_t jumps = NO_JUMP;
    while (good && (scan_take(scanner, sign) ||
                    term_take_keyword(scanner, kind == OP_AND ? WORD_AND : WORD_OR))) {
        jumps = scan_emit(scanner, (Op){kind, .index = jumps});
        good = operand(scanner);
    }
    scan_land_jumps(scanner, jumps);
    return good;
}

static bool compile_conjunction(Scanner *scanner) {
    return compile_logical(scanner, OP_AND, "&&", compile_negation);
}

bool compile_expression(Scanner *scanner) {
    return compile_logical(scanner, OP_OR, "||", compile_conjunction);
}

bool compile_formula(Reader *reader, const ValueContext *context, const char *text, Code *out) {
    Scanner scanner = {.reader = reader};
    int32_t skips = NO_JUMP;
    scan_start_line(&scanner, context, text);
    const char *const kept = keep_printable(&reader->scene->arena, scanner.at);
    scan_begin_find(&scanner, &skips);
    bool good = compile_expression(&scanner) &&
                (scan_is_at_end(&scanner) || scan_expected(&scanner, "an operator"));
    scan_emit(&scanner, (Op){.kind = OP_RETURN});
    scan_land_jumps(&scanner, skips);
    good = good && scan_keep_code(&scanner, kept, out);
    scan_free(&scanner);
    return good;
}
