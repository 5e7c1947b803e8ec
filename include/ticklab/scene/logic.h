/* A scene's own game logic: its variables, and its rules as code for a stack machine. */
#ifndef TICKLAB_SCENE_LOGIC_H
#define TICKLAB_SCENE_LOGIC_H

#include "ticklab/scene/command.h"
#include "ticklab/scene/names.h"
#include "ticklab/scene/probe.h"

enum {
    MAX_RULES = 10000,
    MAX_VARIABLES = 10000,
    MAX_OPERATIONS = 500000, /* in all of a scene's code */
    MAX_NESTING = 64,        /* brackets, calls and signs within each other */
    MAX_SUBJECTS = 256,      /* different subjects in one line */
    /* A level of nesting holds at most a comparison's, a sum's and a product's left side, and two
     * arguments. */
    CODE_STACK_SIZE = 5 * (MAX_NESTING + 2),
};

typedef enum {
    SUBJECT_BODY,
    SUBJECT_EMITTER,
    SUBJECT_MOTOR,
    /* These are only for `touching`. */
    SUBJECT_CROWD, /* a crowd is all the bodies called NAME_1, NAME_2 and so on */
    SUBJECT_WALLS,
    SUBJECT_ANYTHING,
} SubjectKind;

/* A subject is a thing in the world that a line of code names. Each is looked up once, before the
 * line runs. */
typedef struct {
    SubjectKind kind;
    BodyRef body;
    uint32_t number; /* an emitter's index, or the number of a motor's or a crowd's name */
} Subject;

typedef enum {
    /* These push a value. */
    OP_NUMBER,
    OP_DT,
    OP_LOAD,     /* variable `index` */
    OP_GET,      /* `quantity` of subject `index` */
    OP_MEASURE,  /* `quantity` of the lane */
    OP_PRESSED,  /* the button that is bit `index` of a ButtonSet */
    OP_TOUCHING, /* subjects `index` and `other` */
    /* These replace the top one. */
    OP_NEGATE,
    OP_NOT,
    OP_ABS,
    OP_FLOOR,
    OP_ROUND,
    OP_SQRT,
    OP_EXP,
    OP_SIN,
    OP_COS,
    /* These replace two. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_MIN,
    OP_MAX,
    OP_POW,
    OP_COMPARE, /* 1 if their order is among `orders` */
    /* These replace three. */
    OP_LERP,
    OP_CLAMP,
    /* These may jump to operation `index`. */
    OP_AND,   /* if the top is 0; otherwise it is popped */
    OP_OR,    /* if it is not */
    OP_CHAIN, /* for a < b < c: pops a and b. If a < b it pushes b, or else pushes 0 and jumps */
    /* These are statements. */
    OP_IF,    /* pops, and ends the line on 0 */
    OP_STORE, /* pops into variable `index` */
    OP_SET,   /* pops into `quantity` of subject `index` */
    OP_EMIT,  /* subject `index` */
} OpKind;

enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 };

typedef struct {
    OpKind kind;
    int32_t index;
    union {
        double number;
        Quantity quantity;
        int32_t other;
        unsigned orders;
    };
} Op;

/* The statements of a rule, or one expression. It lives in the scene's arena. */
struct Code {
    const char *text; /* as it was typed, and printable */
    const Op *ops;
    const Subject *subjects;
    int32_t op_count, subject_count;
    bool per_frame; /* it reads a quantity of the frame */
};

typedef enum { EACH_TICK, EACH_FRAME } Callback;

/* An `each` line. */
typedef struct {
    Callback callback;
    int lane; /* an index, or EVERY_LANE */
    uint32_t line;
    Code code;
} Rule;

/* All zeros is a scene without logic. A variable's index is the stem of its name, less one. */
typedef struct {
    Names *variable_names, *motor_names, *crowd_names;
    ARRAY_OF(double) variables; /* their values at the start */
    ARRAY_OF(Rule) rules;
    ARRAY_OF(uint32_t) crowds; /* by a body's stem: its crowd's number, or 0 */
    ButtonSet buttons;         /* those that a rule asks about, which then push no body */
    bool asks_touching;
} Logic;

#endif
