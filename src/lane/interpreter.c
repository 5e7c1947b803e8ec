/* Runs the bytecode of a rule, a function or an expression on a stack machine. Only loops and calls
 * can make it run for long, so those check its limits. */
#include "internal.h"
#include "ticklab/base/exponential.h"
#include "ticklab/base/trig.h"

/* What an operation adds to a run's work, where that is more than 1. */
enum { WORK_OF_A_SEARCH = 50, WORK_OF_A_NEW_BODY = 200 };

/* The compiler ensures that the stack holds each operation's arguments, and that an expression has
 * no operation that needs a RuleRun. The analyser cannot know that.
 * NOLINTBEGIN(clang-analyzer-core.*)
 */

/* One running rule, function or expression. For speed, its arrays are not zeroed. */
typedef struct {
    const Lane *lane;
    RuleRun *run; /* NULL for an expression, which neither writes nor goes on the tape */
    double *variables;
    const Subject *subjects; /* of the last OP_FIND */
    int32_t found[MAX_SUBJECTS];
    double locals[MAX_LOCALS]; /* NaN until they are set */
    int32_t passes[MAX_LOOPS];
    double stack[CODE_STACK_SIZE];
} Interpreter;

static void prepare(Interpreter *interpreter, const Lane *lane, RuleRun *run, const Code *code) {
    interpreter->lane = lane;
    interpreter->run = run;
    interpreter->variables = world_variables(lane->state.world);
    for (int32_t i = 0; i < code->local_count; i++) {
        interpreter->locals[i] = (double)NAN;
    }
    for (int32_t i = 0; i < code->loop_count; i++) {
        interpreter->passes[i] = 0;
    }
}

/* Returns false if one of them is missing. */
static bool find_subjects(Interpreter *interpreter, const Subject *subjects, int32_t count) {
    interpreter->subjects = subjects;
    for (int32_t i = 0; i < count; i++) {
        interpreter->found[i] = subject_find(interpreter->lane->state.world, &subjects[i]);
        if (interpreter->found[i] == SUBJECT_MISSING ||
            (subjects[i].kind == SUBJECT_LOCAL && isnan(interpreter->locals[subjects[i].number]))) {
            return false;
        }
    }
    return true;
}

static Found found_at(const Interpreter *interpreter, int32_t index) {
    return (Found){&interpreter->subjects[index], interpreter->found[index]};
}

static void add_work(const Interpreter *interpreter, int64_t work) {
    if (interpreter->run) {
        interpreter->run->work += work;
    }
}

/* Reading values. */

/* A value that depends on the frames goes through the tape, so that a replay reads it again. */
static double from_frames(RuleRun *run, double value) {
    run->reads++;
    return tape_read_or_record(run->lane,
                               run->callback == EACH_FRAME ? TAPE_FRAME_VALUE : TAPE_TICK_VALUE,
                               isfinite(value) ? value : 0);
}

/* Tapes a value that stays the same while the rules run. Once a loop or a function has run, it is
 * remembered, since reading it again and again would fill the memory with tape. */
static double constant_from_frames(RuleRun *run, int32_t key, double value) {
    if (!run->remembers_constants) {
        return from_frames(run, value);
    }
    if (isnan(run->constants[key])) {
        run->constants[key] = from_frames(run, value);
    }
    return run->constants[key];
}

static double measure(const Interpreter *interpreter, Quantity quantity) {
    const World *const world = interpreter->lane->state.world;
    const double value = lane_value(interpreter->lane, quantity);
    RuleRun *const run = interpreter->run;
    if (run && run->energy_is_stale &&
        (quantity == QUANTITY_ENERGY || quantity == QUANTITY_ENERGY_RATIO)) {
        const int64_t attracting = world_def(world)->attraction != 0 ? world_body_count(world) : 0;
        run->work += world_link_count(world) + attracting * WORK_OF_A_SEARCH;
        run->energy_is_stale = false;
    }
    return run && (quantity_info(quantity)->per_frame || quantity_is_of_desync(quantity))
               ? constant_from_frames(run, (int32_t)quantity, value)
               : value;
}

static double get(const Interpreter *interpreter, const Op *op) {
    const double value =
        subject_get(interpreter->lane, found_at(interpreter, op->index), op->quantity);
    return interpreter->run && quantity_info(op->quantity)->per_frame
               ? from_frames(interpreter->run, value)
               : value;
}

/* What a tick sees of the buttons is in the journal already. */
static double ask_about_button(RuleRun *run, const Op *op) {
    const Buttons *const buttons = run->buttons;
    const ButtonSet sets[ASK_COUNT] = {[ASK_PRESSED] = buttons->edges.pressed,
                                       [ASK_HELD] = buttons->held,
                                       [ASK_RELEASED] = buttons->edges.released};
    const double answer = op->question == ASK_PRESSES
                              ? (double)buttons->edges.presses[op->index]
                              : (double)has_button(sets[op->question], op->index);
    const int32_t key = QUANTITY_COUNT + ASK_COUNT * op->index + (int32_t)op->question;
    return run->callback == EACH_FRAME ? constant_from_frames(run, key, answer) : answer;
}

static double fetch(const Interpreter *interpreter, const Op *op) {
    World *const world = interpreter->lane->state.world;
    switch (op->kind) {
    case OP_NUMBER:
        return op->number;
    case OP_DT:
        return interpreter->run->dt;
    case OP_LOAD:
        return interpreter->variables[op->index];
    case OP_LOAD_LOCAL:
        return interpreter->locals[op->index];
    case OP_GET:
        return get(interpreter, op);
    case OP_MOTOR:
        return world_motor_speed(world, interpreter->subjects[op->index].number);
    case OP_LINK_FORCE:
        return world_link_load(world, interpreter->subjects[op->index].number).force;
    case OP_LINK_TORQUE:
        return world_link_load(world, interpreter->subjects[op->index].number).torque;
    case OP_MEASURE:
        return measure(interpreter, op->quantity);
    case OP_BUTTON:
        return ask_about_button(interpreter->run, op);
    case OP_TOUCHING:
        add_work(interpreter, WORK_OF_A_SEARCH);
        return subject_touches(interpreter->lane, interpreter->found[op->index],
                               found_at(interpreter, op->other));
    default:
        return world_random(world);
    }
}

/* Arithmetic. */

static double apply_to_one(OpKind kind, double x) {
    switch (kind) {
    case OP_NEGATE:
        return -x;
    case OP_NOT:
        return x == 0;
    case OP_ABS:
        return fabs(x);
    case OP_SIGN:
        return ORDER_OF(x, 0);
    case OP_FLOOR:
        return floor(x);
    case OP_CEIL:
        return ceil(x);
    case OP_ROUND:
        return round(x);
    case OP_FLOAT:
        return (double)(float)x;
    case OP_SQRT:
        return sqrt(x);
    case OP_EXP:
        return exponential(x);
    case OP_LOG:
        return natural_logarithm(x);
    case OP_SIN:
        return rotation_from_degrees(x).sin;
    default:
        return rotation_from_degrees(x).cos;
    }
}

/* With the sign of b, as in Python, so that -90 % 360 is 270. */
static double modulo(double a, double b) {
    const double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static bool is_in_order(const Op *op, double a, double b) {
    return op->orders & (a < b ? ORDER_LESS : a > b ? ORDER_GREATER : ORDER_EQUAL);
}

static double apply_to_two(const Op *op, double a, double b) {
    switch (op->kind) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_MODULO:
        return modulo(a, b);
    case OP_MIN:
        return min_of(a, b);
    case OP_MAX:
        return max_of(a, b);
    case OP_POW:
        return power(a, b);
    case OP_ATAN2:
        return degrees_of((Vec2){b, a});
    case OP_HYPOT:
        return hypotenuse((Vec2){a, b});
    default:
        return is_in_order(op, a, b);
    }
}

static double apply_to_three(OpKind kind, double a, double b, double c) {
    if (kind == OP_APPROACH) {
        return fabs(b - a) <= c ? b : a + ORDER_OF(b, a) * c;
    }
    return kind == OP_LERP ? a + (b - a) * c : min_of(max_of(a, b), c);
}

/* Returns the new top of the stack. */
static double *compute(const Interpreter *interpreter, const Op *op, double *top) {
    if (op->kind < OP_NEGATE) {
        *++top = fetch(interpreter, op);
    } else if (op->kind < OP_ADD) {
        *top = apply_to_one(op->kind, *top);
    } else if (op->kind < OP_LERP) {
        top--;
        *top = apply_to_two(op, top[0], top[1]);
    } else if (op->kind < OP_RAY) {
        top -= 2;
        *top = apply_to_three(op->kind, top[0], top[1], top[2]);
    } else {
        top -= 3;
        add_work(interpreter, WORK_OF_A_SEARCH);
        *top = min_of(world_ray(interpreter->lane->state.world, (Vec2){top[0], top[1]},
                                (Vec2){top[2], top[3]}),
                      BLOW_UP_SIZE);
    }
    return top;
}

/* Jumps and statements. */

/* Returns whether the jump is taken. */
static bool decide(Interpreter *interpreter, const Code *code, const Op *op, double **top) {
    double *const last = *top;
    switch (op->kind) {
    case OP_CHAIN: {
        const bool holds = is_in_order(op, last[-1], last[0]);
        last[-1] = holds ? last[0] : 0;
        --*top;
        return !holds;
    }
    case OP_IF:
        --*top;
        return *last == 0;
    case OP_FIND:
        return op->range.count > 0 &&
               !find_subjects(interpreter, code->subjects + op->range.first, op->range.count);
    case OP_JUMP:
        return true;
    case OP_REPORTED: {
        const ReportedValue *const value = lane_reported_value(interpreter->lane, op->name);
        if (value) {
            *++*top = value->number;
        }
        return value != NULL;
    }
    default: {
        const bool is_settled = (*last != 0) == (op->kind == OP_OR);
        *top -= !is_settled;
        return is_settled;
    }
    }
}

static void note_change_to_body(RuleRun *run) {
    run->energy_is_stale = true;
    run->lane->world_version++;
}

/* Each of these returns false if the rule cannot go on, and then the run says why. */

static bool require(RuleRun *run, bool holds, RuleFailure otherwise) {
    run->failure = holds ? run->failure : otherwise;
    return holds;
}

static bool set(const Interpreter *interpreter, const Op *op, double value) {
    const bool is_force = op->quantity == QUANTITY_FX || op->quantity == QUANTITY_FY;
    if (!is_force && fabs(value) > BLOW_UP_SIZE) {
        return false;
    }
    note_change_to_body(interpreter->run);
    subject_set(interpreter->lane->state.world, found_at(interpreter, op->index), op->quantity,
                value, interpreter->run->callback == EACH_FRAME);
    return true;
}

static bool drive_motor(const Interpreter *interpreter, const Op *op, double speed) {
    if (fabs(speed) > BLOW_UP_SIZE) {
        return false;
    }
    RuleRun *const run = interpreter->run;
    run->work +=
        world_drive(run->lane->state.world, interpreter->subjects[op->index].number, speed);
    run->lane->world_version++;
    return true;
}

static bool store(Interpreter *interpreter, const Op *op, double value) {
    switch (op->kind) {
    case OP_STORE:
        interpreter->variables[op->index] = value;
        return true;
    case OP_STORE_LOCAL:
        interpreter->locals[op->index] = value;
        return true;
    case OP_SET:
        return set(interpreter, op, value);
    case OP_DRIVE:
        return drive_motor(interpreter, op, value);
    case OP_SET_TIMESCALE:
        interpreter->run->constants[QUANTITY_TIMESCALE] = (double)NAN;
        return require(interpreter->run, lane_set_timescale(interpreter->run->lane, value),
                       RULE_BAD_TIMESCALE);
    default:
        return true;
    }
}

static void act(const Interpreter *interpreter, const Op *op) {
    World *const world = interpreter->lane->state.world;
    if (op->kind == OP_EMIT) {
        world_emit(world, interpreter->found[op->index]);
    } else {
        subject_remove(world, &interpreter->subjects[op->index]);
    }
    interpreter->run->work += WORK_OF_A_NEW_BODY;
    note_change_to_body(interpreter->run);
}

/* Checks the limits before each pass of a loop and each call of a function. Other code runs each
 * operation at most once, so it cannot pass them. */
static bool may_repeat(RuleRun *run) {
    if (!run->remembers_constants) {
        for (size_t i = 0; i < CONSTANTS_OF_A_RUN; i++) {
            run->constants[i] = (double)NAN;
        }
        run->remembers_constants = true;
    }
    const Lane *const lane = run->lane;
    return require(run, run->work <= lane->options.max_rule_work, RULE_TOO_MUCH_WORK) &&
           require(run, run->reads <= lane->scene->logic.operation_count + MAX_EXTRA_READS,
                   RULE_TOO_MANY_READS);
}

static bool begin_pass(Interpreter *interpreter, const Op *op) {
    for (int32_t i = 0; i < op->range.count; i++) {
        interpreter->locals[op->range.first + i] = (double)NAN;
    }
    interpreter->run->work += op->range.count;
    return require(interpreter->run, ++interpreter->passes[op->index] < MAX_PASSES,
                   RULE_ENDLESS_LOOP) &&
           may_repeat(interpreter->run);
}

static const Op *execute(Interpreter *interpreter, const Code *code, double *result);

static uint32_t line_of(const Code *code, const Op *op) {
    int32_t count = code->line_count;
    while (count > 0 && code->lines[count - 1].first_op > op - code->ops) {
        count--;
    }
    return count > 0 ? code->lines[count - 1].number : code->line;
}

/* The first `count` of `values` are the arguments, and the first becomes the result. */
static bool execute_in_run(RuleRun *run, const Code *code, double *values, int32_t count) {
    Interpreter interpreter;
    prepare(&interpreter, run->lane, run, code);
    for (int32_t i = 0; i < count; i++) {
        interpreter.locals[i] = values[i];
    }
    *values = 0;
    run->work += code->local_count + code->loop_count;
    run->depth++;
    const Op *const failed = execute(&interpreter, code, values);
    run->depth--;
    if (failed && run->failed_line == 0) {
        run->failed_line = line_of(code, failed);
    }
    return !failed;
}

static bool call_function(RuleRun *run, int32_t index, double **top) {
    const Function *const function = &run->lane->scene->logic.functions.items[index];
    *top += 1 - function->parameter_count;
    return require(run, run->depth <= MAX_CALL_DEPTH, RULE_TOO_DEEP) && may_repeat(run) &&
           execute_in_run(run, &function->code, *top, function->parameter_count);
}

/* Returns the operation that failed, or NULL. It sets `*result` only if the code returns one. */
static const Op *execute(Interpreter *interpreter, const Code *code, double *result) {
    double *top = interpreter->stack;
    const Op *op = NULL;
    int64_t work = 0;
    bool is_sound = true;
    for (int32_t next = 0; next < code->op_count && is_sound; work++) {
        op = &code->ops[next++];
        if (op->kind < OP_AND) {
            top = compute(interpreter, op, top);
            is_sound = isfinite(*top);
        } else if (op->kind < OP_BEGIN_PASS) {
            const bool jumps = decide(interpreter, code, op, &top);
            next = jumps ? op->index : next;
            is_sound = !jumps || op->kind != OP_REPORTED || !isnan(*top);
        } else if (op->kind < OP_STORE) {
            add_work(interpreter, work);
            work = 0;
            is_sound = op->kind == OP_CALL ? call_function(interpreter->run, op->index, &top)
                                           : begin_pass(interpreter, op);
        } else if (op->kind < OP_RETURN) {
            is_sound = store(interpreter, op, *top--);
        } else if (op->kind == OP_RETURN) {
            *result = *top;
            next = code->op_count;
        } else {
            act(interpreter, op);
        }
    }
    add_work(interpreter, work);
    /* The divisor is still there, just above the top. */
    if (!is_sound && interpreter->run && (op->kind == OP_DIVIDE || op->kind == OP_MODULO) &&
        top[1] == 0) {
        interpreter->run->failure = RULE_DIVIDES_BY_ZERO;
    }
    return is_sound ? NULL : op;
}

bool interpret(RuleRun *run, const Code *code) {
    double unused = 0;
    return execute_in_run(run, code, &unused, 0);
}

double lane_evaluate(const Lane *lane, const Code *formula) {
    Interpreter interpreter;
    double value = (double)NAN;
    prepare(&interpreter, lane, NULL, formula);
    const Op *const failed = execute(&interpreter, formula, &value);
    return !failed || failed->kind < OP_NEGATE || failed->kind == OP_REPORTED ? value : HUGE_VAL;
}

/* NOLINTEND(clang-analyzer-core.*) */
