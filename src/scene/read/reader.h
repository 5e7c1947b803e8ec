/* The state of reading a scene, and what the readers of statements share.
 *
 * Statements may come in any order, so the reader goes over the lines several times, in phases.
 * Each keyword has the phase in which its lines are read. A statement that needs the results of a
 * later phase defers the rest of its work until then. */
#ifndef SCENE_READ_READER_H
#define SCENE_READ_READER_H

#include "formation.h"
#include "lexer.h"
#include "ticklab/scene/key.h"

typedef enum {
    PHASE_SETTINGS, /* the statements that name no body or lane */
    PHASE_BODIES,   /* the initial bodies and the emitters */
    PHASE_SPAWNS,   /* the bodies that `at` lines spawn. After this, all bodies have names */
    PHASE_PLACES,   /* scatters and chains, whose places depend on other bodies */
    PHASE_REST,
    PHASE_QUANTITIES, /* the statements that name quantities, which may be those of motors */
    PHASE_DONE,
} Phase;

typedef void StatementReader(Reader *reader);

/* The kinds of thing that a scene may have a limited number of. A statement with QUOTA_ONCE may
 * appear only once. */
typedef enum {
    QUOTA_ONCE,
    QUOTA_SETTINGS,
    QUOTA_BODIES,
    QUOTA_LINKS,
    QUOTA_EMITTERS,
    QUOTA_CUES,
    QUOTA_CHECKS,
    QUOTA_NOTES,
    QUOTA_DECOR,
    QUOTA_LISTS,
    QUOTA_LIST_ITEMS,
    QUOTA_LANES,
    QUOTA_RUNS,
    QUOTA_RESUMES,
    QUOTA_READOUTS,
    QUOTA_SWEEPS,
    QUOTA_VARIABLES,
    QUOTA_RULES,
    QUOTA_BLOCK_LINES,
    QUOTA_OPERATIONS,
    QUOTA_COUNT
} Quota;

typedef struct {
    const char *name;
    StatementReader *read;
    Phase phase;
    Quota quota;
} Keyword;

extern const Keyword KEYWORDS[];
extern const size_t KEYWORD_COUNT;

typedef struct {
    const char *text; /* NULL if it is too long */
    const char *file;
    const Keyword *keyword; /* NULL if it is unknown */
    StatementReader *read;
    void *data; /* what the statement has kept for its deferred work */
    uint32_t number;
    int part; /* which file has it, as in a Check */
    Phase phase;
    uint32_t first_in_block, block_count; /* the reader's indented lines that belong to it */
} Line;

/* A line of the block below a rule or a function. */
typedef struct {
    const char *text; /* NULL if it is too long */
    uint32_t number;
    Indent indent;
    bool is_comment;
} IndentedLine;

/* A `frames` or `steps` line. */
typedef struct {
    int64_t tick; /* that the first step follows */
    int lane;     /* an index, or EVERY_LANE */
    Pattern lengths;
    size_t number; /* in the order of writing */
} LengthList;

enum { MAX_KEY_TABLES = 4 };

struct Reader {
    Scene *scene;
    const SceneExtras *extras;
    Diagnostics *diagnostics;
    const Keyword *(*keyword_named)(const char *typed); /* NULL if no statement starts so */
    Arena scratch;                                      /* lasts until the reading is over */
    bool unsaved_is_name; /* on a `var` line, that word is a variable like any other */
    ARRAY_OF(Line) lines;
    ARRAY_OF(IndentedLine) indented;
    bool stopped; /* by a limit, or a mistake that makes the rest meaningless */
    int round;    /* from 1. A phase has another round if a line defers to the same phase */

    /* The statement being read. */
    Line *line;
    Statement statement;
    const char *statement_name; /* what messages call it: its keyword, or the command after `at` */
    size_t errors_before;
    bool failed_quietly; /* it depends on a statement whose mistake has been reported */
    /* The keys that it could have had, for the message about an unknown one. */
    struct {
        const KeyTable *table;
        KeySet allowed;
    } offered[MAX_KEY_TABLES];
    int offered_count;

    SettingSet settings_given;
    uint32_t lane_lines[MAX_LANES];
    const char *replaced_lanes[MAX_LANES]; /* the labels of those that --lane has replaced */
    int replaced_count;
    int last_replaced; /* the index of the one that a line last named */
    bool warned_of_replaced[MAX_LANES];
    PatternItems lane_frames[MAX_LANES];
    ARRAY_OF(LengthList) step_lists;
    bool tape_is_in_frame[MAX_LANES]; /* a frame has begun since the tape's last tick */
    int64_t state_ticks[MAX_LANES];   /* of the `state` list that is being read */
    size_t pattern_items;
    Names *failed_words; /* see reader_note_failed_words */
    BodyDefs spawned;
    int64_t cues_reserved; /* counts deferred cues too */
    Obstacles obstacles;   /* the initial bodies that have their places */
};

/* Of the statement being read. */
static inline const IndentedLine *reader_block_line(const Reader *reader, size_t index) {
    return &reader->indented.items[reader->line->first_in_block + index];
}

/* reader.c */

/* Splits the line, and takes its keyword if `statement_name` is NULL. Returns false after a mistake
 * in the line. */
bool reader_begin(Reader *reader, Line *line, const char *statement_name);
/* Has `read` called for this line in that phase. It finds a copy of `data` in the line's `data`. */
void reader_defer(Reader *reader, Phase phase, StatementReader *read, const void *data,
                  size_t size);
bool reader_failed(const Reader *reader);
/* For messages about the statement as a whole, about an item, and about the value of a key. */
ValueContext reader_context(const Reader *reader);
ValueContext reader_item_context(const Reader *reader, const Item *item);
ValueContext reader_key_context(const Reader *reader, const char *key);
/* Reports at a key's value, or with NULL at the statement. Returns false. */
bool reader_error(const Reader *reader, const char *key, const char *format, ...) PRINTF_LIKE(3);
/* Whether `more` fit beside the `present` ones. If not, reports and stops the reading. */
bool reader_has_room(Reader *reader, Quota quota, size_t present, int64_t more);
int64_t reader_limit(const Reader *reader, Quota quota);

/* A statement's reader takes the items that it understands, and reader_finish reports the rest.
 * This returns the first item without a key that is not taken yet, or NULL. */
Item *reader_peek_word(const Reader *reader);
/* Takes that item. If there is none, reports that `wanted` is missing and returns NULL. */
const Item *reader_take_word(Reader *reader, const char *wanted);
bool reader_take_choice(Reader *reader, const char *wanted, const Word *words, int *out);
/* Reads into `target` the items that have one of the `allowed` keys, and returns which they were.
 * The name of a switch alone means NAME=on. */
KeySet reader_take_keys(Reader *reader, const KeyTable *table, KeySet allowed, void *target);
/* Reports and returns false unless all of `required` were `given`. */
bool reader_require(const Reader *reader, const KeyTable *table, KeySet given, KeySet required);
/* Reports and returns false if any of `keys` was `given`, which `reason` says is wrong. */
bool reader_forbid(const Reader *reader, const KeyTable *table, KeySet given, KeySet keys,
                   const char *reason);

/* Reports the items that nothing took. Returns true if the statement is good so far. */
bool reader_finish(Reader *reader);
/* "loop" or "world" for a setting's name, or else NULL. */
const char *setting_home(const char *typed);

/* naming.c */

/* Defines NAME, or with a `number` NAME_number, and returns its stem. Reports and returns 0 if the
 * name is already used. */
uint32_t reader_define(Reader *reader, const Item *name, uint32_t number, NameEntry entry);
/* Names the unnamed bodies and emitters, and checks that no emitter will reuse a name. */
void reader_complete_names(Reader *reader);
/* Remembers the words of a statement that failed. One of them may be a name that it would have
 * defined, and each use of that name should not get a message too. */
void reader_note_failed_words(Reader *reader);
void reader_note_failed_word(Reader *reader, const char *word);
/* If `text` is such a word, fails the statement without a message and returns true. */
bool reader_is_failed_word(Reader *reader, const char *text);
/* Each returns false if there is no such body, but only the second reports that. */
bool scene_find_body(const Scene *scene, const char *text, BodyRef *out);
bool reader_find_body(Reader *reader, const ValueContext *context, const char *text, BodyRef *out);
FieldReader field_body;
/* Adds a Mention of that subject, which the line being read names in the value of `key`. */
void reader_mention(Reader *reader, const char *key, SubjectKind kind, uint32_t number);
/* Notes that the line uses a name that the scene does not have, and that the guest must report.
 * Returns a copy that lasts as long as the scene. */
const char *reader_leave_to_guest(Reader *reader, const char *name);
/* Adds the variables, and the quantities that need no body, to the advice on an unknown word. */
void advise_of_lane_values(Advice *advice, const Names *variables);
/* Suggests a body's quantities if `variables` is NULL, and otherwise a lane's. Returns false. */
bool report_unknown_quantity(const ValueContext *context, const char *text, const Names *variables);

/* check.c */
StatementReader read_expect, read_sweep, read_agree;
bool probe_read(Reader *reader, const ValueContext *context, const char *text, Probe *out);

/* settings.c */
StatementReader read_world, read_loop, read_lane;
void reader_complete_lanes(Reader *reader);
FieldReader field_lane; /* int: an index, or LANE_GONE */
/* Takes the key `lane`; EVERY_LANE without it. */
int reader_take_lane(Reader *reader);

/* network.c */
/* Reports lanes that cannot form a match: as they are, or with the changes of a `try` line. */
void reader_check_matches(Reader *reader, const TryDef *trial);
/* Once all is read: reports `at` lines and network settings that do not fit the matches. */
void reader_check_network(const Reader *reader);

/* recorded.c */
StatementReader read_frames, read_steps, read_run, read_tape, read_answers, read_checksums,
    read_state, read_resume;
void reader_complete_recorded(Reader *reader);

/* display.c */
StatementReader read_format, read_physics, read_title, read_about, read_lesson, read_note,
    read_reveal, read_intro, read_try, read_camera, read_view, read_readout, read_decor;
bool camera_read(Reader *reader, CameraDef *out);

/* bodies.c */
StatementReader read_bodies, read_emitter, read_chain;
/* Takes the next word as a shape's keyword. Reports that `wanted` is missing, or a bad one. */
bool reader_take_shape(Reader *reader, const char *wanted, ShapeKind *out);
/* Reads the rest of the statement, after its name. */
bool formation_read(Reader *reader, ShapeKind shape, Formation *out);
/* Lays out bodies that need not avoid any others, and adds them to the list. Their random numbers
 * depend only on the world's seed and on `salt`. */
void reader_add_laid_out(Reader *reader, const Formation *formation, uint64_t salt,
                         BodyDefs *bodies);

/* parts.c, cue.c and rules.c */
StatementReader read_link, read_at, read_var, read_def, read_each, read_absent;
/* The number or the switch in NAME=VALUE; 0 for a name alone, or after a mistake. */
double read_variable_value(const Reader *reader, const Item *item);
/* Finds the lanes whose rules call each function. */
void reader_complete_functions(Reader *reader);

extern const KeyTable LESSON_KEYS, LANE_KEYS, CAMERA_KEYS, VIEW_KEYS, READOUT_KEYS, CHECK_KEYS,
    BODY_KEYS, FORMATION_KEYS, EMITTER_KEYS, CHAIN_KEYS, LINK_KEYS, CUE_KEYS, COMMAND_KEYS,
    RESUME_KEYS, HOLD_KEYS, BUTTON_KEYS, NOTE_KEYS, ABSENT_KEYS, AGREE_KEYS;

#endif
