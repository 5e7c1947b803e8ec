/* A scene's own game logic: its variables, and its rules and functions as code for a stack
 * machine. */
#ifndef TICKLAB_SCENE_LOGIC_H
#define TICKLAB_SCENE_LOGIC_H

#include "ticklab/scene/command.h"
#include "ticklab/scene/names.h"
#include "ticklab/scene/probe.h"

/* Limits that the compiler checks. */
enum {
    MAX_RULES = 10000, /* and functions, together */
    MAX_BLOCK_LINES = 100000,
    MAX_VARIABLES = 10000,
    MAX_OPERATIONS = 500000, /* in all of a scene's code */
    MAX_NESTING = 64,        /* brackets, calls and signs within each other; likewise blocks */
    MAX_SUBJECTS = 256,      /* different subjects in one line */
    MAX_LOCALS = 256,        /* in one rule or function, with its parameters */
    MAX_LOOPS = 256,         /* likewise */
    MAX_PARAMETERS = 8,
    /* A level of nesting holds at most the left sides of a comparison, a sum and a product, and all
     * arguments of a call but the last. */
    CODE_STACK_SIZE = (MAX_PARAMETERS + 2) * (MAX_NESTING + 2),
};

/* Limits that the interpreter checks. */
enum {
    MAX_PASSES = 10000,    /* iterations of a loop, in one call of its rule or function */
    MAX_CALL_DEPTH = 64,   /* functions that are running at one time */
    MAX_WORK = 10000000,   /* operations, in all rules of one tick or frame */
    MAX_EXTRA_READS = 250, /* tape reads in that time, beyond one for each operation */
};

typedef enum {
    SUBJECT_BODY,
    SUBJECT_EMITTER,
    SUBJECT_LINK,  /* all links of one name */
    SUBJECT_MOTOR, /* those of them that have a motor */
    SUBJECT_LOCAL, /* a local is missing if its `let` was skipped */
    /* These are only for `touching`. */
    SUBJECT_CROWD, /* a crowd is all the bodies called NAME_1, NAME_2 and so on */
    SUBJECT_WALLS,
    SUBJECT_ANYTHING,
} SubjectKind;

/* A subject is a thing that a line of code names, and that may be missing when the line runs. */
typedef struct {
    SubjectKind kind;
    BodyRef body;
    uint32_t number; /* an emitter's or local's index, or the stem of a link's or crowd's name */
} Subject;

/* The operations of the stack machine. A subject's `index` counts from the start of the range that
 * the last OP_FIND looked up. */
typedef enum {
    /* These push a value on the stack. */
    OP_NUMBER,
    OP_DT,
    OP_LOAD,        /* variable `index` */
    OP_LOAD_LOCAL,  /* local `index` */
    OP_GET,         /* `quantity` of subject `index` */
    OP_MOTOR,       /* the speed of subject `index` */
    OP_LINK_FORCE,  /* the force on link subject `index` in the last tick */
    OP_LINK_TORQUE, /* likewise */
    OP_MEASURE,     /* `quantity` of the lane */
    OP_BUTTON,      /* the answer to `question` about the button that is bit `index` */
    OP_TOUCHING,    /* subjects `index` and `other` */
    OP_RANDOM,
    /* These replace the top value by their result. */
    OP_NEGATE,
    OP_NOT,
    OP_ABS,
    OP_SIGN,
    OP_FLOOR,
    OP_CEIL,
    OP_ROUND,
    OP_FLOAT,
    OP_SQRT,
    OP_EXP,
    OP_LOG,
    OP_SIN,
    OP_COS,
    /* These replace the top two values. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_MIN,
    OP_MAX,
    OP_POW,
    OP_ATAN2,
    OP_HYPOT,
    OP_COMPARE, /* 1 if their order is among `orders` */
    /* These replace the top three values. */
    OP_LERP,
    OP_CLAMP,
    OP_APPROACH,
    /* This replaces the top four values. */
    OP_RAY,
    /* These may jump to operation `index`. */
    OP_AND,   /* if the top is 0; otherwise it is popped */
    OP_OR,    /* if it is not */
    OP_CHAIN, /* for a < b < c: pops a and b. If a < b it pushes b, or else pushes 0 and jumps */
    OP_IF,    /* pops, and jumps on 0 */
    OP_FIND,  /* looks up the `range` of subjects, and jumps if one is missing */
    OP_JUMP,
    OP_REPORTED, /* if the lane's guest has a value of that `name`, pushes it and jumps */
    /* These can exceed one of the interpreter's limits. */
    OP_BEGIN_PASS, /* starts an iteration of loop `index`, and unsets its `range` of locals */
    OP_CALL,       /* replaces the arguments of function `index` by its result */
    /* These pop a value. */
    OP_STORE,       /* into variable `index` */
    OP_STORE_LOCAL, /* into local `index` */
    OP_SET,         /* into `quantity` of subject `index` */
    OP_DRIVE,       /* into the speed of subject `index` */
    OP_SET_TIMESCALE,
    OP_DROP,
    OP_RETURN,
    /* These act on subject `index`. */
    OP_EMIT,
    OP_REMOVE,
} OpKind;

enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 };

typedef enum { ASK_PRESSED, ASK_PRESSES, ASK_HELD, ASK_RELEASED, ASK_COUNT } ButtonQuestion;

typedef struct {
    OpKind kind;
    int32_t index;
    union {
        double number;
        Quantity quantity;
        ButtonQuestion question;
        int32_t other;
        unsigned orders;
        const char *name;
        struct {
            int32_t first, count;
        } range;
    };
} Op;

/* An indented line below a rule or a function. It may be only a comment. */
typedef struct {
    const char *text; /* printable, and without its indentation */
    uint32_t number;  /* in the file */
    int32_t depth;    /* of its block, from 1 */
    int32_t first_op;
} BlockLine;

/* The statements of a rule or a function, or one expression. It lives in the scene's arena. */
struct Code {
    const char *text; /* of its first line, as it was typed after the colon, and printable */
    const BlockLine *lines;
    const Op *ops;
    const Subject *subjects;
    int32_t line_count, op_count, subject_count, local_count, loop_count;
    uint32_t line;    /* the number of its first line */
    bool per_frame;   /* it reads a quantity of the frame */
    bool needs_guest; /* it reads a value that only a guest can give */
};

typedef enum { EACH_TICK, EACH_FRAME } Callback;

/* An `each` statement. */
typedef struct {
    Callback callback;
    int lane; /* an index, or EVERY_LANE */
    Code code;
} Rule;

/* A `def` statement. Its parameters are its first locals. */
typedef struct {
    const char *signature; /* its name, and any parameters in brackets */
    int32_t parameter_count;
    unsigned lanes; /* bit n is set if a rule of lane n calls it, directly or not */
    Code code;
} Function;

/* All zeros is a scene without logic. The index of a variable or a function is the stem of its
 * name, less one. */
typedef struct {
    Names *variable_names, *function_names, *link_names, *crowd_names;
    Names *motor_names;         /* those of `link_names` that a link with a motor has */
    Names *guest_names;         /* names that only a guest can define, with their first lines */
    ARRAY_OF(double) variables; /* their values at the start */
    ARRAY_OF(size_t) unsaved; /* the indices of those that a rollback does not restore, in order */
    ARRAY_OF(Rule) rules;
    ARRAY_OF(Function) functions;
    ARRAY_OF(uint32_t) crowds; /* by a body's stem: its crowd's number, or 0 */
    int64_t operation_count;
    ButtonSet buttons; /* those that a rule asks about, which then push no body */
    bool asks_touching, uses_random, sets_timescale;
} Logic;

#endif
