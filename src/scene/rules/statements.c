/* The grammar of statements. A colon is followed by statements on the same line, or else by a
 * block: the lines below it that are indented further, as in Python. */
#include "compiler.h"
#include "ticklab/text/spelling.h"

static Parser compile_statements, compile_line;

/* Blocks. */

/* The index of the next indented line that is not a comment, or their count. */
static size_t next_line_index(const Scanner *scanner) {
    const Line *const first = scanner->reader->line;
    size_t index = scanner->lines_taken;
    while (index < first->block_count && reader_block_line(scanner->reader, index)->is_comment) {
        index++;
    }
    return index;
}

/* The indentation of that line, or -1 if there is no further line. */
static int64_t next_indentation(const Scanner *scanner) {
    const size_t index = next_line_index(scanner);
    return index < scanner->reader->line->block_count
               ? indent_width(reader_block_line(scanner->reader, index)->indent)
               : -1;
}

static void start_on(Scanner *scanner, const IndentedLine *line) {
    ValueContext context = scanner->context;
    context.place.line = line->number;
    context.place.column = line->indent.column;
    context.place.line_text = line->text;
    scan_start_line(scanner, &context, line->text ? line->text : "");
}

/* Moves to the next line. Comments on the way are kept too, for the screen and recordings. */
static bool take_line(Scanner *scanner) {
    const IndentedLine *line = NULL;
    do {
        line = reader_block_line(scanner->reader, scanner->lines_taken++);
        start_on(scanner, line);
        ARRAY_PUSH(scanner->lines,
                   (BlockLine){keep_printable(&scanner->reader->scene->arena, scanner->at),
                               line->number, scanner->depth, (int32_t)scanner->ops.count});
    } while (line->is_comment);
    const Indent before = scanner->indent;
    scanner->indent = line->indent;
    if (!line->text) {
        return scan_error(scanner, scanner->at, "the line is longer than the limit of %d kB",
                          MAX_LINE_BYTES >> 10);
    }
    /* If a line has more tabs but fewer spaces than the last, or the reverse, its depth would
     * depend on the width of a tab. */
    return ORDER_OF(line->indent.tabs, before.tabs) *
                   ORDER_OF(line->indent.spaces, before.spaces) >=
               0 ||
           scan_error(scanner, scanner->at,
                      "this line and the one above are indented with tabs and with spaces; use one "
                      "or the other");
}

static bool compile_block(Scanner *scanner) {
    const int64_t outer = indent_width(scanner->indent);
    const int64_t own = next_indentation(scanner);
    if (own <= outer) {
        return scan_expected(scanner, "a statement after the colon, or indented lines below it");
    }
    bool good = true;
    for (int64_t width = own; good && width > outer; width = next_indentation(scanner)) {
        const bool was_deeper = indent_width(scanner->indent) > width;
        good = take_line(scanner) &&
               (width == own ||
                scan_error(scanner, scanner->at, "%s",
                           was_deeper ? "this line's indentation matches none of the lines above"
                                      : "this line is indented further, but the one above does "
                                        "not end in a colon")) &&
               compile_line(scanner) &&
               (scan_is_at_end(scanner) || scan_expected(scanner, "an operator or ;")) &&
               scan_has_room(scanner);
    }
    return good;
}

/* Compiles what follows a colon. Locals that are declared there go out of scope at its end. */
static bool compile_after_colon(Scanner *scanner) {
    if (scanner->colons == MAX_NESTING) {
        return scan_error(scanner, scanner->at, "past the limit of %d blocks nested in each other",
                          MAX_NESTING);
    }
    const size_t outer_locals = scanner->scope.count;
    const bool is_block = scan_is_at_end(scanner);
    scanner->colons++;
    scanner->depth += is_block;
    const bool good = is_block ? compile_block(scanner) : compile_statements(scanner);
    scanner->depth -= is_block;
    scanner->colons--;
    scan_end_locals(scanner, outer_locals);
    return good;
}

/* Branches and loops. */

/* Compiles a condition and its colon, and adds the jump for a false result to the list. */
static bool compile_condition(Scanner *scanner, int32_t *jumps) {
    if (!compile_expression(scanner)) {
        return false;
    }
    *jumps = scan_emit(scanner, (Op){OP_IF, .index = *jumps});
    if (*scanner->at == '=') {
        return scan_error(scanner, scanner->at, "a condition compares with %s",
                          scanner->at[1] == '>'   ? ">="
                          : scanner->at[1] == '<' ? "<="
                                                  : "==");
    }
    return scan_require(scanner, ":", "a colon after the condition");
}

/* Whether this line is finished, and the next is so indented and starts with `keyword`. */
static bool next_line_starts_with(const Scanner *scanner, int64_t width, RuleWord keyword) {
    if (!scan_is_at_end(scanner) || next_indentation(scanner) != width) {
        return false;
    }
    Scanner ahead = *scanner;
    ahead.plain = (Text){0};
    start_on(&ahead, reader_block_line(scanner->reader, next_line_index(scanner)));
    const bool starts = term_take_keyword(&ahead, keyword);
    text_free(&ahead.plain);
    return starts;
}

/* After the `if` that starts a line of a block. A condition with a missing subject is false. */
static bool compile_branches(Scanner *scanner) {
    const int64_t width = indent_width(scanner->indent);
    int32_t ends = NO_JUMP;
    bool good = true;
    for (bool has_condition = true; good && has_condition;) {
        int32_t skips = NO_JUMP;
        scan_begin_find(scanner, &skips);
        good = compile_condition(scanner, &skips) && compile_after_colon(scanner);
        has_condition = good && next_line_starts_with(scanner, width, WORD_ELIF);
        const bool has_else = good && next_line_starts_with(scanner, width, WORD_ELSE);
        if (has_condition || has_else) {
            ends = scan_emit(scanner, (Op){OP_JUMP, .index = ends});
            good =
                take_line(scanner) && term_take_keyword(scanner, has_else ? WORD_ELSE : WORD_ELIF);
        }
        scan_land_jumps(scanner, skips);
        if (good && has_else) {
            has_condition = term_take_keyword(scanner, WORD_IF);
            good = has_condition || (scan_require(scanner, ":", "a colon after else") &&
                                     compile_after_colon(scanner));
        }
    }
    scan_land_jumps(scanner, ends);
    return good;
}

static bool compile_loop(Scanner *scanner) {
    LoopJumps loop = {(int32_t)scanner->ops.count, NO_JUMP};
    if (scanner->loop_count == MAX_LOOPS) {
        return scan_error(scanner, scanner->at,
                          "past the limit of %d loops in one rule or function", MAX_LOOPS);
    }
    scan_begin_find(scanner, &loop.exits);
    if (!compile_condition(scanner, &loop.exits)) {
        return false;
    }
    const int32_t first_local = scanner->local_count;
    const int32_t pass =
        scan_emit(scanner, (Op){OP_BEGIN_PASS, scanner->loop_count++, .range = {first_local, 0}});
    LoopJumps *const outer = scanner->loop;
    scanner->loop = &loop;
    const bool good = compile_after_colon(scanner);
    scanner->loop = outer;
    scanner->ops.items[pass].range.count = scanner->local_count - first_local;
    scan_emit(scanner, (Op){OP_JUMP, .index = loop.start});
    scan_land_jumps(scanner, loop.exits);
    return good;
}

static bool compile_loop_jump(Scanner *scanner, const Term *keyword) {
    LoopJumps *const loop = scanner->loop;
    if (!loop) {
        return scan_error(scanner, keyword->start,
                          "this break or continue is not inside a while loop");
    }
    if (keyword->keyword == WORD_BREAK) {
        loop->exits = scan_emit(scanner, (Op){OP_JUMP, .index = loop->exits});
    } else {
        scan_emit(scanner, (Op){OP_JUMP, .index = loop->start});
    }
    return true;
}

/* Simple statements. */

static bool is_at_end_of_statement(const Scanner *scanner) {
    return scan_is_at_end(scanner) || *scanner->at == ';';
}

static bool compile_return(Scanner *scanner) {
    const bool has_value = !is_at_end_of_statement(scanner);
    if (!has_value) {
        scan_emit(scanner, (Op){.kind = OP_NUMBER});
    }
    const bool good = !has_value || compile_expression(scanner);
    scan_emit(scanner, (Op){.kind = OP_RETURN});
    return good;
}

/* The name is declared last, so that `let x = x + 1` reads the outer x. */
static bool compile_let(Scanner *scanner) {
    NameText name;
    Op store = {.kind = OP_STORE_LOCAL};
    const bool good = term_take_new_name(scanner, "a name, as in: let g = 10", &name) &&
                      scan_require(scanner, "=", "= and a value") && compile_expression(scanner) &&
                      scan_add_local(scanner, name, &store.index);
    scan_emit(scanner, store);
    return good;
}

/* `emit` or `remove`, and a name that may be in brackets. */
static bool compile_command(Scanner *scanner, OpKind kind) {
    const bool is_bracketed = scan_take(scanner, "(");
    Op op = {.kind = kind};
    const bool good = kind == OP_EMIT ? term_take_emitter(scanner, &op.index)
                                      : term_take_removed(scanner, &op.index);
    scan_emit(scanner, op);
    return good && (!is_bracketed || scan_require(scanner, ")", "a closing )"));
}

/* Turns an operation that reads a value into the one that writes it, if there is one. */
static bool make_writing(Op *op) {
    const OpKind read = op->kind;
    const bool is_timescale = read == OP_MEASURE && op->quantity == QUANTITY_TIMESCALE;
    op->kind = read == OP_LOAD                                 ? OP_STORE
               : read == OP_LOAD_LOCAL                         ? OP_STORE_LOCAL
               : read == OP_MOTOR                              ? OP_DRIVE
               : read == OP_GET && op->quantity <= QUANTITY_FY ? OP_SET
               : is_timescale                                  ? OP_SET_TIMESCALE
                                                               : read;
    return op->kind != read;
}

static bool compile_assignment(Scanner *scanner, const Term *target) {
    static const Operator updates[] = {{"+=", {.kind = OP_ADD}},      {"-=", {.kind = OP_SUBTRACT}},
                                       {"*=", {.kind = OP_MULTIPLY}}, {"/=", {.kind = OP_DIVIDE}},
                                       {"%=", {.kind = OP_MODULO}},   {0}};
    Op write = target->op;
    if (!make_writing(&write)) {
        return scan_error(
            scanner, target->start,
            "%.*s cannot be set; a rule sets a var, a local, timescale, a motor, or a "
            "body's x, y, vx, vy, angle, spin, fx or fy",
            (int)(target->end - target->start), target->start);
    }
    const Operator *const update = take_operator(scanner, updates);
    const bool good = (update ? compile_term(scanner, target)
                              : scan_require(scanner, "=", "=, +=, -=, *=, /= or %=")) &&
                      compile_expression(scanner);
    if (update) {
        scan_emit(scanner, update->op);
    }
    scan_emit(scanner, write);
    scanner->reader->scene->logic.sets_timescale |= write.kind == OP_SET_TIMESCALE;
    return good;
}

static bool compile_assignment_or_call(Scanner *scanner) {
    Term first;
    if (!term_take(scanner, true, &first)) {
        return false;
    }
    if (first.op.kind == OP_FLOAT && is_letter(first_byte(scanner->at))) {
        return scan_error(scanner, first.start, "a local has no type; write let");
    }
    if (first.kind != TERM_FUNCTION || !(is_at_end_of_statement(scanner) || *scanner->at == '(')) {
        return compile_assignment(scanner, &first);
    }
    if (first.op.kind != OP_CALL && first.op.kind != OP_RANDOM) {
        return scan_error(scanner, first.start, "%.*s only gives a value; assign that to something",
                          (int)(first.end - first.start), first.start);
    }
    const bool good = compile_term(scanner, &first);
    scan_emit(scanner, (Op){.kind = OP_DROP});
    return good;
}

static bool compile_statement(Scanner *scanner) {
    const Term term = term_peek(scanner);
    if (term.kind != TERM_KEYWORD || term.keyword <= WORD_NOT) {
        return compile_assignment_or_call(scanner);
    }
    scan_move_to(scanner, term.end);
    switch (term.keyword) {
    case WORD_WHILE:
        return compile_loop(scanner);
    case WORD_BREAK:
    case WORD_CONTINUE:
        return compile_loop_jump(scanner, &term);
    case WORD_LET:
        return compile_let(scanner);
    case WORD_RETURN:
        return compile_return(scanner);
    case WORD_EMIT:
        return compile_command(scanner, OP_EMIT);
    case WORD_REMOVE:
        return compile_command(scanner, OP_REMOVE);
    case WORD_PASS:
        return true;
    default:
        return scan_error(
            scanner, term.start,
            "%.*s must start a line of a block, after an if that is indented the same",
            (int)(term.end - term.start), term.start);
    }
}

/* Compiles the rest of a line. An `if` applies to all later statements of the line, and if a
 * subject is missing, all of them are skipped. */
static bool compile_statements(Scanner *scanner) {
    size_t lasting_locals = SIZE_MAX; /* those before the first `if` */
    int32_t skips = NO_JUMP;
    bool good = true;
    scan_begin_find(scanner, &skips);
    do {
        bool has_block = false;
        while (good && !has_block && term_take_keyword(scanner, WORD_IF)) {
            lasting_locals = lasting_locals == SIZE_MAX ? scanner->scope.count : lasting_locals;
            good = compile_condition(scanner, &skips);
            has_block = scan_is_at_end(scanner);
        }
        good = good && (has_block ? compile_after_colon(scanner) : compile_statement(scanner));
    } while (good && scan_take(scanner, ";") && !scan_is_at_end(scanner));
    scan_land_jumps(scanner, skips);
    scan_end_locals(scanner, lasting_locals);
    return good;
}

static bool compile_line(Scanner *scanner) {
    return term_take_keyword(scanner, WORD_IF) ? compile_branches(scanner)
                                               : compile_statements(scanner);
}

/* Rules and functions. */

/* Compiles what follows the colon of the reader's statement. It frees the scanner. */
static bool compile_code(Scanner *scanner, Code *out) {
    const Reader *const reader = scanner->reader;
    ValueContext context = reader_context(reader);
    context.place.column = reader->statement.code_column;
    scan_start_line(scanner, &context, reader->statement.code);
    scanner->indent = line_indent(reader->line->text);
    const char *const first_line = keep_printable(&reader->scene->arena, scanner->at);
    const bool good = compile_after_colon(scanner) &&
                      (scan_is_at_end(scanner) || scan_expected(scanner, "an operator or ;")) &&
                      scan_keep_code(scanner, first_line, out);
    scan_free(scanner);
    return good;
}

bool compile_rule(Reader *reader, Code *out) {
    return compile_code(&(Scanner){reader, .in_rule = true}, out);
}

static bool take_parameter(Scanner *scanner) {
    const char *const start = scanner->at;
    NameText name;
    int32_t index = 0;
    if (!term_take_new_name(scanner, "the name of a parameter", &name)) {
        return false;
    }
    for (size_t i = 0; i < scanner->scope.count; i++) {
        if (names_compare(scanner->scope.items[i].name.text, name.text) == 0) {
            return scan_error(scanner, start, "%s is given twice; keep one", name.text);
        }
    }
    return scan_add_local(scanner, name, &index) &&
           (index < MAX_PARAMETERS ||
            scan_error(scanner, start, "past the limit of %d parameters", MAX_PARAMETERS));
}

/* Reads from `def` to the colon, and makes the parameters the scanner's first locals. */
static bool take_signature(Scanner *scanner, NameText *name) {
    const ValueContext context = reader_context(scanner->reader);
    scan_start_line(scanner, &context, context.place.line_text);
    scan_move_to(scanner, scan_name_end(scanner->at));
    bool good = term_take_new_name(scanner, "a name, as in: def jump:", name);
    if (good && scan_take(scanner, "(") && !scan_take(scanner, ")")) {
        do {
            good = take_parameter(scanner);
        } while (good && scan_take(scanner, ","));
        good = good && scan_require(scanner, ")", "a comma or a closing )");
    }
    return good && scan_require(scanner, ":", "a colon, as in: def jump(speed):");
}

bool compile_signature(Reader *reader, NameText *name, Function *out) {
    Scanner scanner = {reader, .in_rule = true};
    const bool good = take_signature(&scanner, name);
    Text signature = {0};
    text_add(&signature, name->text);
    for (size_t i = 0; i < scanner.scope.count; i++) {
        text_format(&signature, "%s%s%s", i == 0 ? "(" : ", ", scanner.scope.items[i].name.text,
                    i + 1 == scanner.scope.count ? ")" : "");
    }
    *out = (Function){text_keep(&reader->scene->arena, &signature),
                      .parameter_count = scanner.local_count};
    scan_free(&scanner);
    return good;
}

bool compile_function(Reader *reader, Code *out) {
    Scanner scanner = {reader, .in_rule = true};
    NameText name;
    take_signature(&scanner, &name);
    return compile_code(&scanner, out);
}
