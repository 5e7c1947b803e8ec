/* Runs the bytecode of a rule or an expression on a stack machine. No operation jumps backwards, so
 * it always ends. */
#include "internal.h"
#include "ticklab/base/exponential.h"
#include "ticklab/base/trig.h"

enum { SUBJECT_ABSENT = -1 };

/* A subject is a body, emitter or motor that the code names. This adds its index in the world. */
typedef struct {
    const Subject *subject;
    int32_t index; /* or SUBJECT_ABSENT */
} Found;

/* What rules do to the bodies, emitters and motors that they name. */

static Found subject_find(const World *world, const Subject *subject) {
    return (Found){subject, subject->kind == SUBJECT_BODY ? world_find(world, subject->body)
                            : subject->kind == SUBJECT_MOTOR
                                ? world_find_motor(world, subject->number)
                                : (int32_t)subject->number};
}

/* The values of a body that a rule can set. An emitter has the same, except the force. */
typedef struct {
    Pose pose;
    Vec2 vel;
    double spin;
    Vec2 force;
} Writable;

static double *part_of(Writable *values, Quantity quantity) {
    static const size_t offsets[] = {
        [QUANTITY_X] = offsetof(Writable, pose.pos.x),
        [QUANTITY_Y] = offsetof(Writable, pose.pos.y),
        [QUANTITY_VX] = offsetof(Writable, vel.x),
        [QUANTITY_VY] = offsetof(Writable, vel.y),
        [QUANTITY_ANGLE] = offsetof(Writable, pose.angle),
        [QUANTITY_SPIN] = offsetof(Writable, spin),
        [QUANTITY_FX] = offsetof(Writable, force.x),
        [QUANTITY_FY] = offsetof(Writable, force.y),
    };
    return (double *)((char *)values + offsets[quantity]);
}

static Writable aim_of(const World *world, int32_t emitter) {
    const BodyDef body = world_describe_emitter(world, emitter).body;
    return (Writable){body.pose, body.vel, body.spin, body.force};
}

static double subject_get(const Lane *lane, Found found, Quantity quantity) {
    if (found.subject->kind == SUBJECT_BODY) {
        return lane_body_value(lane, found.index, quantity);
    }
    if (found.subject->kind == SUBJECT_MOTOR) {
        return world_motor_speed(lane->state.world, found.index);
    }
    Writable aim = aim_of(lane->state.world, found.index);
    return *part_of(&aim, quantity);
}

static void set_of_body(World *world, BodyIndex index, Quantity quantity, double value,
                        bool at_once) {
    const Body *const body = &world_bodies(world)[index];
    const bool is_force = quantity == QUANTITY_FX || quantity == QUANTITY_FY;
    Writable values = {body->pose, body->vel, body->spin,
                       is_force ? world_force(world, index) : (Vec2){0, 0}};
    *part_of(&values, quantity) = value;
    if (is_force) {
        world_set_force(world, index, values.force);
    } else if (quantity == QUANTITY_VX || quantity == QUANTITY_VY) {
        world_set_velocity(world, index, values.vel);
    } else if (quantity == QUANTITY_SPIN) {
        world_set_spin(world, index, values.spin);
    } else {
        world_set_pose(world, index, values.pose, at_once);
    }
}

/* With `at_once`, the body is drawn at its new position without interpolation. */
static void subject_set(World *world, Found found, Quantity quantity, double value, bool at_once) {
    if (found.subject->kind == SUBJECT_BODY) {
        set_of_body(world, found.index, quantity, value, at_once);
    } else if (found.subject->kind == SUBJECT_MOTOR) {
        world_drive(world, found.subject->number, value);
    } else {
        Writable aim = aim_of(world, found.index);
        *part_of(&aim, quantity) = value;
        world_aim(world, found.index, aim.pose, aim.vel, aim.spin);
    }
}

/* Whether the body is one of `many`. `anything` omits particles, as they collide with nothing. */
static bool is_among(const Logic *logic, const Subject *many, const Body *body) {
    if (many->kind == SUBJECT_ANYTHING) {
        return body->reach > 0;
    }
    return body->name.stem < logic->crowds.count &&
           logic->crowds.items[body->name.stem] == many->number;
}

static bool subject_touches(const Lane *lane, BodyIndex body, Found other) {
    const World *const world = lane->state.world;
    const SubjectKind kind = other.subject->kind;
    if (kind == SUBJECT_BODY || kind == SUBJECT_WALLS) {
        return world_touching(world, body, kind == SUBJECT_BODY ? other.index : NO_BODY);
    }
    bool touches = kind == SUBJECT_ANYTHING && world_touching(world, body, NO_BODY);
    const Body *const bodies = world_bodies(world);
    for (BodyIndex i = world_body_count(world); i-- > 0 && !touches;) {
        touches = is_among(&lane->scene->logic, other.subject, &bodies[i]) &&
                  world_touching(world, body, i);
    }
    return touches;
}

/* The stack machine. */

/* The compiler ensures that the stack holds each operation's arguments, and that an expression has
 * no operation that needs a Call. The analyser cannot know that. NOLINTBEGIN(clang-analyzer-core.*)
 */

typedef struct {
    const Lane *lane;
    const Call *call; /* NULL for an expression, which neither writes nor goes on the tape */
    double *variables;
    Found found[MAX_SUBJECTS];
    double stack[CODE_STACK_SIZE];
} Interpreter;

/* Returns false if a subject of the code is not there. For speed, the arrays are not zeroed. */
static bool prepare(Interpreter *interpreter, const Lane *lane, const Call *call,
                    const Code *code) {
    interpreter->lane = lane;
    interpreter->call = call;
    interpreter->variables = world_variables(lane->state.world);
    for (int32_t i = 0; i < code->subject_count; i++) {
        interpreter->found[i] = subject_find(lane->state.world, &code->subjects[i]);
        if (interpreter->found[i].index == SUBJECT_ABSENT) {
            return false;
        }
    }
    return true;
}

/* A value that depends on the frames goes through the tape, so that a replay reads it again. */
static double from_frames(const Call *call, double value) {
    return tape_read_or_record(call->lane,
                               call->callback == EACH_FRAME ? TAPE_FRAME_VALUE : TAPE_TICK_VALUE,
                               isfinite(value) ? value : 0);
}

static double measure(const Interpreter *interpreter, const Op *op) {
    const double value =
        op->kind == OP_GET
            ? subject_get(interpreter->lane, interpreter->found[op->index], op->quantity)
            : lane_value(interpreter->lane, op->quantity);
    return interpreter->call && quantity_info(op->quantity)->per_frame
               ? from_frames(interpreter->call, value)
               : value;
}

/* A tick's presses are commands, which the journal has already. */
static double was_pressed(const Call *call, int32_t bit) {
    const double pressed = call->buttons >> bit & 1;
    return call->callback == EACH_FRAME ? from_frames(call, pressed) : pressed;
}

static double fetch(const Interpreter *interpreter, const Op *op) {
    switch (op->kind) {
    case OP_NUMBER:
        return op->number;
    case OP_DT:
        return interpreter->call->dt;
    case OP_LOAD:
        return interpreter->variables[op->index];
    case OP_PRESSED:
        return was_pressed(interpreter->call, op->index);
    case OP_TOUCHING:
        return subject_touches(interpreter->lane, interpreter->found[op->index].index,
                               interpreter->found[op->other]);
    default:
        return measure(interpreter, op);
    }
}

static double apply_to_one(OpKind kind, double x) {
    switch (kind) {
    case OP_NEGATE:
        return -x;
    case OP_NOT:
        return x == 0;
    case OP_ABS:
        return fabs(x);
    case OP_FLOOR:
        return floor(x);
    case OP_ROUND:
        return round(x);
    case OP_SQRT:
        return sqrt(x);
    case OP_EXP:
        return exponential(x);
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
    default:
        return is_in_order(op, a, b);
    }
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
    } else {
        top -= 2;
        *top = op->kind == OP_LERP ? top[0] + (top[1] - top[0]) * top[2]
                                   : min_of(max_of(top[0], top[1]), top[2]);
    }
    return top;
}

/* Runs `and`, `or` or a link in a chain of comparisons. Returns whether the rest is skipped. */
static bool decide(const Op *op, double **top) {
    double *const last = *top;
    if (op->kind == OP_CHAIN) {
        const bool holds = is_in_order(op, last[-1], last[0]);
        last[-1] = holds ? last[0] : 0;
        --*top;
        return !holds;
    }
    const bool is_settled = (*last != 0) == (op->kind == OP_OR);
    *top -= !is_settled;
    return is_settled;
}

static bool set(const Interpreter *interpreter, const Op *op, double value) {
    const bool is_force = op->quantity == QUANTITY_FX || op->quantity == QUANTITY_FY;
    if (!is_force && fabs(value) > BLOW_UP_SIZE) {
        return false;
    }
    subject_set(interpreter->lane->state.world, interpreter->found[op->index], op->quantity, value,
                interpreter->call->callback == EACH_FRAME);
    return true;
}

/* Returns the operation whose value was not finite or too large, or NULL. An expression leaves its
 * value in stack[1]. */
static const Op *run(Interpreter *interpreter, const Code *code) {
    double *top = interpreter->stack;
    const Op *op = NULL;
    bool is_sound = true;
    for (int32_t next = 0; next < code->op_count && is_sound;) {
        op = &code->ops[next++];
        if (op->kind < OP_AND) {
            top = compute(interpreter, op, top);
            is_sound = isfinite(*top);
        } else if (op->kind < OP_IF) {
            next = decide(op, &top) ? op->index : next;
        } else if (op->kind == OP_IF) {
            next = *top-- != 0 ? next : code->op_count;
        } else if (op->kind == OP_STORE) {
            interpreter->variables[op->index] = *top--;
        } else if (op->kind == OP_SET) {
            is_sound = set(interpreter, op, *top--);
        } else {
            world_emit(interpreter->lane->state.world, interpreter->found[op->index].index);
        }
    }
    return is_sound ? NULL : op;
}

bool interpret(const Call *call, const Code *code) {
    Interpreter interpreter;
    return !prepare(&interpreter, call->lane, call, code) || run(&interpreter, code) == NULL;
}

double lane_evaluate(const Lane *lane, const Code *formula) {
    Interpreter interpreter;
    if (!prepare(&interpreter, lane, NULL, formula)) {
        return (double)NAN;
    }
    const Op *const failed = run(&interpreter, formula);
    return !failed ? interpreter.stack[1] : failed->kind < OP_NEGATE ? (double)NAN : HUGE_VAL;
}

/* NOLINTEND(clang-analyzer-core.*) */
