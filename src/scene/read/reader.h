/* The state of reading a scene, and what the readers of statements share.
 *
 * Statements may come in any order, so the lines are read in phases. A statement that needs what
 * another phase provides asks to be resumed then. */
#ifndef SCENE_READ_READER_H
#define SCENE_READ_READER_H

#include "formation.h"
#include "lexer.h"
#include "ticklab/scene/key.h"

typedef enum {
    PHASE_SETTINGS, /* all that names no body or lane */
    PHASE_BODIES,   /* the initial bodies and the emitters */
    PHASE_SPAWNS,   /* later bodies; after this, all names are known */
    PHASE_PLACES,   /* what is laid out around other bodies; repeated while a line waits */
    PHASE_REST,
    PHASE_QUANTITIES, /* what names them, now that the motors are known */
    PHASE_DONE,
} Phase;

typedef void StatementReader(Reader *reader);

/* The statements of one kind share a limit. */
typedef enum {
    TALLY_ONCE,
    TALLY_SETTINGS,
    TALLY_BODIES,
    TALLY_LINKS,
    TALLY_EMITTERS,
    TALLY_CUES,
    TALLY_CHECKS,
    TALLY_NOTES,
    TALLY_DECOR,
    TALLY_LISTS,
    TALLY_LIST_ITEMS,
    TALLY_LANES,
    TALLY_RUNS,
    TALLY_RESUMES,
    TALLY_READOUTS,
    TALLY_VARIABLES,
    TALLY_RULES,
    TALLY_OPERATIONS,
    TALLY_COUNT
} Tally;

typedef struct {
    const char *name;
    StatementReader *read;
    Phase phase;
    Tally tally;
} Keyword;

extern const Keyword KEYWORDS[];
extern const size_t KEYWORD_COUNT;

typedef struct {
    const char *text; /* NULL if it is too long */
    const char *file;
    const Keyword *keyword; /* NULL if it is unknown */
    StatementReader *read;
    void *data; /* what the statement has kept for when it is resumed */
    uint32_t number;
    int part; /* as of a Check */
    Phase phase;
} Line;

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
    Arena scratch; /* lasts until the reading is over */
    ARRAY_OF(Line) lines;
    bool stopped; /* by a limit, or a mistake that makes the rest meaningless */
    int round;    /* of the phase, from 1 */

    /* The statement being read. */
    Line *line;
    Statement statement;
    const char *subject; /* its keyword, or its action's */
    size_t errors_before;
    bool failed_quietly;
    struct {
        const KeyTable *table;
        KeySet allowed;
    } offered[MAX_KEY_TABLES];
    int offered_count;

    SettingSet settings_given;
    const char *replaced_lanes[MAX_LANES];
    int replaced_count;
    int last_replaced; /* the one that was last named */
    bool warned_of_replaced[MAX_LANES];
    PatternItems lane_frames[MAX_LANES];
    ARRAY_OF(LengthList) step_lists;
    bool tape_is_in_frame[MAX_LANES]; /* a frame has begun since the tape's last tick */
    size_t pattern_items, operations;
    Names *failed_words; /* words of failed statements: using one as a name is no second mistake */
    BodyDefs spawned;
    int64_t cues_promised;
    int64_t scatter_effort;
};

/* reader.c */

/* Splits the line, and takes its keyword if `subject` is NULL. Returns false after a mistake. */
bool reader_begin(Reader *reader, Line *line, const char *subject);
/* Keeps a copy of `size` bytes as the line's `data`. */
void reader_resume(Reader *reader, Phase phase, StatementReader *read, const void *data,
                   size_t size);
bool reader_failed(const Reader *reader);
/* For messages about the statement as a whole, about an item, and about the value of a key. */
ValueContext reader_context(const Reader *reader);
ValueContext reader_item_context(const Reader *reader, const Item *item);
ValueContext reader_key_context(const Reader *reader, const char *key);
/* Reports at a key's value, or with NULL at the statement. Returns false. */
bool reader_error(const Reader *reader, const char *key, const char *format, ...) PRINTF_LIKE(3);
/* Whether `more` fit beside the `present` ones. If not, reports and stops the reading. */
bool reader_has_room(Reader *reader, Tally tally, size_t present, int64_t more);
int64_t reader_limit(const Reader *reader, Tally tally);

/* The first item without a key that is not taken yet, or NULL. */
Item *reader_peek_word(const Reader *reader);
/* Takes that item. If there is none, reports that `wanted` is missing and returns NULL. */
const Item *reader_take_word(Reader *reader, const char *wanted);
bool reader_take_choice(Reader *reader, const char *wanted, const Word *words, int *out);
/* Reads into `target` the items that have one of the `allowed` keys, and returns which they were.
 * A switch may stand alone for on. */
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

/* Defines the name, or with a `number` that member of its group. Returns 0 if it is taken. */
uint32_t reader_define(Reader *reader, const Item *name, uint32_t number, NameEntry entry);
/* Names what has no name, and checks that no emitter will make a name that is taken. */
void reader_complete_names(Reader *reader);
void reader_note_failed_words(Reader *reader);
/* If `text` is such a word, fails the statement without a message and returns true. */
bool reader_is_failed_word(Reader *reader, const char *text);
/* The first of these two reports nothing. */
bool scene_find_body(const Scene *scene, const char *text, BodyRef *out);
bool reader_find_body(Reader *reader, const ValueContext *context, const char *text, BodyRef *out);
FieldReader field_body;
/* Notes that the line being read names that, in the value of `key`. */
void reader_mention(Reader *reader, const char *key, SubjectKind kind, uint32_t number);
/* Offers the variables, and lists the quantities that need no body. */
void advise_of_lane_values(Advice *advice, const Names *variables);
/* Of a body, unless there are `variables`. Returns false. */
bool report_unknown_quantity(const ValueContext *context, const char *text, const Names *variables);

/* probe.c */
bool probe_read(Reader *reader, const ValueContext *context, const char *text, Probe *out);

/* settings.c */
StatementReader read_world, read_loop, read_lane, read_frames, read_steps, read_run;
void reader_complete_lanes(Reader *reader);
FieldReader field_lane; /* int: an index, or LANE_GONE */
/* Takes the key `lane`; EVERY_LANE without it. */
int reader_take_lane(Reader *reader);

/* rules.c and recorded.c */
StatementReader read_var, read_each, read_tape, read_answers, read_resume;
void reader_complete_recorded(Reader *reader);

/* display.c */
StatementReader read_format, read_physics, read_title, read_about, read_lesson, read_note,
    read_reveal;

/* display.c */
StatementReader read_camera, read_view, read_readout, read_decor;
bool camera_read(Reader *reader, CameraDef *out);

/* bodies.c */
StatementReader read_bodies;
/* Takes the next word as a shape's keyword. Reports that `wanted` is missing, or a bad one. */
bool reader_take_shape(Reader *reader, const char *wanted, ShapeKind *out);
/* Reads the rest of the statement, after its name. */
bool crowd_read(Reader *reader, ShapeKind shape, Crowd *out);
/* Lays out bodies that need not avoid any others, and adds them to the list. Their random numbers
 * depend only on the world's seed and on `salt`. */
void reader_add_laid_out(Reader *reader, const Crowd *crowd, uint64_t salt, BodyDefs *bodies);

/* check.c, bodies.c, parts.c and cue.c */
StatementReader read_expect, read_emitter, read_chain, read_link, read_at;

extern const KeyTable LESSON_KEYS, LANE_KEYS, CAMERA_KEYS, VIEW_KEYS, READOUT_KEYS, CHECK_KEYS,
    BODY_KEYS, CROWD_KEYS, EMITTER_KEYS, CHAIN_KEYS, LINK_KEYS, CUE_KEYS, COMMAND_KEYS, RESUME_KEYS;

#endif
