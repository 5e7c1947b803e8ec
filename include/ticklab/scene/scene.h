/* A scene: the checked description that a file becomes. Grids, scatters, chains and repeats are
 * already laid out, and every name is resolved. */
#ifndef TICKLAB_SCENE_SCENE_H
#define TICKLAB_SCENE_SCENE_H

#include "ticklab/base/tolerance.h"
#include "ticklab/scene/journal.h"
#include "ticklab/scene/logic.h"
#include "ticklab/text/lines.h"

enum {
    SCENE_FORMAT = 1,
    SCENE_MAX_BYTES = 64 << 20,
    SCENE_MAX_TIMED = 1000000,         /* cues, and checks, each */
    SCENE_MAX_PATTERN_ITEMS = 8000000, /* in all lists, such as `frames` and `tape` */
    SCENE_MAX_EMITTERS = 10000,
    SCENE_MAX_NOTES = 10000,
    SCENE_MAX_DECOR = 10000,
    MAX_LANES = 4,
    MAX_READOUTS = 4,
    MAX_SWEPT_KEYS = 4,
    EVERY_LANE = -1,
    LANE_GONE = -2, /* the lane that a line names was replaced by --lane */
};

typedef enum {
    WHEN_UNTIMED,
    WHEN_TICK,   /* 120t */
    WHEN_GAME,   /* 2s */
    WHEN_REAL,   /* real:2s */
    WHEN_END,    /* checks only */
    WHEN_ALWAYS, /* checks only */
    WHEN_TAPE,   /* hash checks only: after the last frame on the lane's tape */
} WhenKind;

typedef struct {
    WhenKind kind;
    int64_t tick;
    Span time;
} When;

/* An `at` line: an input that the scene submits when its time comes. */
typedef struct {
    When when;
    int lane; /* an index, or EVERY_LANE */
    Command command;
    int player;      /* from 0 */
    bool names_lane; /* its line has lane= */
} Cue;

/* Whether it is a player's input in a match, which one peer takes and sends to the others. */
bool cue_is_players_input(const Cue *cue);

typedef enum { RELATION_EQUAL, RELATION_LESS, RELATION_GREATER } Relation;

/* An `expect` line. */
typedef struct {
    When when;
    When from; /* `from=`: where `always` and a probe's summary begin */
    int lane;  /* an index, EVERY_LANE or LANE_GONE */
    int part;  /* which file has it: 0 is the scene, and the --expect files count from 1 */
    Probe probe;
    Relation relation;
    double value;
    Tolerance within; /* a percentage is relative to `value` */
    uint64_t hash;    /* in place of `value` for QUANTITY_HASH: 16 hexadecimal digits */
    Place place;      /* without line_text */
} Check;

/* Whether --update rewrites it: a hash of one moment, in the scene's own file. */
static inline bool check_is_renewable(const Check *check) {
    return check->probe.quantity == QUANTITY_HASH && check->part == 0 &&
           check->when.kind != WHEN_ALWAYS;
}

/* Whether the check can pass only after a desync. */
static inline bool check_asks_for_desync(const Check *check) {
    return check->probe.quantity == QUANTITY_DESYNC_TICK ||
           (check->probe.quantity == QUANTITY_DESYNCED && check->relation != RELATION_LESS &&
            check->value + (check->relation == RELATION_GREATER) >= 1);
}

/* Notes with the same time are the lines of one text, shown until the next time comes. */
typedef struct {
    When when;
    const char *text; /* leading spaces are kept: such a line is code and is not wrapped */
    bool is_reveal;   /* in a lesson that is watched, it and the notes after it wait for a key */
    /* From `if=`, or NULL. While it is true, this note replaces those that have no condition. */
    const Code *condition;
} Note;

/* readout "label" WHAT [true=VALUE | reference=VALUE] [unit="m"] [decimals=2] [from=TIME]
 * [until=TIME] */
typedef struct {
    const char *label;
    const char *key; /* the label, with a number if an earlier readout has the same */
    Probe probe;
    bool has_truth;
    bool is_reference; /* `truth` is the right loop's result, and not an exact value */
    double truth;
    const char *unit; /* NULL: the quantity's own */
    int decimals;
    When from, until; /* after `until` the number stays as it is */
} Readout;

static inline const char *readout_unit(const Readout *readout) {
    return readout->unit ? readout->unit : quantity_info(readout->probe.quantity)->unit;
}

static inline const char *readout_truth_word(const Readout *readout) {
    return readout->is_reference ? "reference" : "true";
}

static inline bool readout_is_hash(const Readout *readout) {
    return readout->probe.quantity == QUANTITY_HASH;
}

typedef enum { LAYOUT_AUTO, LAYOUT_COLUMNS, LAYOUT_ROWS, LAYOUT_OVERLAID, LAYOUT_COUNT } LaneLayout;

typedef enum {
    INSTRUMENT_TIMELINE,
    INSTRUMENT_ALPHA,
    INSTRUMENT_MARKERS,
    INSTRUMENT_TRAILS,
    INSTRUMENT_STROBE,
    INSTRUMENT_PLOT,
    INSTRUMENT_LOG,
    INSTRUMENT_INSPECT,
    INSTRUMENT_LAG,
    INSTRUMENT_LOADS,
} Instrument;

/* The `view` statement: how a viewer shows the scene at first. */
typedef struct {
    LaneLayout layout;
    uint32_t shown; /* bit n stands for Instrument n; `plot=` sets the plot's */
    Probe plot;     /* energy unless given; never a summary or the hash */
    BodyRef select; /* no name: the first dynamic body */
    bool hides_code, has_small_readouts;
    When stop; /* on a terminal, a lesson pauses at this time, when its effect is visible */
    bool has_close_up;
    Vec2 close_up; /* shown enlarged once the run has begun. Unlike the camera, it is in no log */
    bool has_finish_x, has_finish_y;
    Vec2 finish; /* the x of a vertical finish line, and the y of a horizontal one */
} ViewDef;

/* An `intro` line: text for a step of a lesson that comes before its question. */
typedef struct {
    const char *text;
    int lane; /* the one lane that the step shows, with its loop; or EVERY_LANE */
} Intro;

/* The `try` line: a change of settings that one key applies at the end of a lesson. */
typedef struct {
    const char *text; /* NULL if there is none */
    int lane;         /* an index, or EVERY_LANE */
    SettingChanges changes;
} TryDef;

/* Which lanes a lesson's question asks for. */
typedef enum { ASKS_UNSTATED, ASKS_RIGHT, ASKS_WRONG } Asks;

/* The `lesson` statement, and those that only a lesson has. */
typedef struct {
    int number;          /* its place in a course; 0 for other scenes */
    const char *chapter; /* NULL if not stated */
    bool is_essential;   /* it is on the short path through the course */
    Asks asks;
    ARRAY_OF(Intro) intros;
    TryDef trial;
} LessonDef;

/* The `resume` statement of a saved moment: on a terminal, the scene opens paused there. */
typedef struct {
    bool is_given;
    int64_t tick;
    RealTime real;  /* the real time at that tick */
    int64_t frames; /* the number of frames so far */
    When owed;      /* the game time in the loop's accumulator */
} Resume;

typedef struct {
    const char *label; /* never NULL. "" for the one lane of a scene that declares none */
    SettingChanges changes;
    /* The `frames LIST [lane=]` lines, joined. They hold a pattern that is too long for one line.
     * It replaces that of the `loop` line; --frames and the lane's own key override it. */
    Pattern frames;
    /* From its `steps`, `tape`, `answers`, `checksums` and `state` lines. The lane's own journal is
     * filled from this, tick by tick. A recording's inputs and hashes are ordinary `at` and
     * `expect` lines. */
    Journal recorded;
    /* The recorded tape has every frame that came after fewer ticks than this. */
    int64_t taped_ticks;
    /* The last hash of the run that the recorded checksums and states are of. Once --update has
     * changed that hash, they are out of date. */
    uint64_t checksums_hash;
    When length; /* from `run`: how long a headless run lasts */
    Resume resume;
    bool is_guest; /* a program from the command line is its loop */
} LaneDef;

/* Records that a line names a body, a link or a crowd. If the user deletes that in the editor,
 * saving must change the line. */
typedef struct {
    uint32_t line;
    SubjectKind kind;
    uint32_t number;  /* a body's stem, or as in a Subject */
    bool makes_parts; /* the line defines a link or a chain */
    bool must_stay;   /* it starts a block or a function, which cannot be turned into a comment */
    const char *key;  /* the key with the name, if the line still works without it; or NULL */
} Mention;

/* The `sweep` and `agree` statements, which act only in a headless run. */
typedef struct {
    struct {
        const char *text; /* KEY=VALUES, as for --sweep */
        uint32_t line;
    } keys[MAX_SWEPT_KEYS];
    int key_count;
    uint32_t agree_line; /* 0 if there is none */
    Tolerance within;
} SweepDef;

typedef ARRAY_OF(BodyDef) BodyDefs;
typedef ARRAY_OF(LinkDef) LinkDefs;

/* Lists are in the order of the file. */
typedef struct {
    Arena arena; /* owns the strings, patterns and polygon points */
    Names *names, *group_names;
    const char *file;
    Source source; /* see scene_keep_source */
    bool states_format;
    int physics;       /* the PHYSICS_REVISION that made its hashes; 0 if not stated */
    const char *title; /* "" if not stated, like `about` */
    const char *about; /* about "...": one line for --list and the picker */
    LessonDef lesson;
    Settings settings;      /* the defaults, as changed by the `world` and `loop` lines */
    SettingChanges options; /* from the command line */
    LaneDef lanes[MAX_LANES];
    int lane_count; /* at least 1 */
    CameraDef camera;
    uint32_t camera_line;                  /* 0 if there is none */
    uint32_t setting_lines[SETTING_COUNT]; /* of the keys of `world` lines; 0 if not given */
    uint32_t world_line;                   /* the first, or 0 */
    ViewDef view;
    SweepDef sweep;
    Readout readouts[MAX_READOUTS];
    int readout_count;
    BodyDefs bodies;
    BodyDefs decor; /* only drawn */
    LinkDefs links;
    ARRAY_OF(EmitterDef) emitters;
    ARRAY_OF(Cue) cues;
    ARRAY_OF(Check) checks;
    ARRAY_OF(Note) notes;
    ARRAY_OF(Mention) mentions; /* in no order, but those of one line are together */
    Logic logic;
} Scene;

/* What the command line adds. All zeros adds nothing. Patterns must outlive the scene. */
typedef struct {
    SettingChanges options;
    /* The options from --sweep. They override a lane's own keys, and may be any `world` key. */
    SettingSet swept;
    const char *lanes[MAX_LANES]; /* the texts of --lane: an optional label, then key=value ... */
    int lane_count;
    bool has_guest; /* add a lane for --loop */
    const Source *expect_files;
    size_t expect_file_count;
    int32_t max_bodies; /* a lower limit than MAX_BODIES, or 0 */
} SceneExtras;

/* Returns NULL after reporting each mistake. `extras` may be NULL. */
Scene *scene_parse(const Source *source, const SceneExtras *extras, Diagnostics *diagnostics);
void scene_destroy(Scene *scene);
/* Keeps a copy of the scene's text, so that edits or new hashes can be saved in it later. */
void scene_keep_source(Scene *scene, const Source *source);
/* What comes before the code of a rule that runs in each tick. */
#define TICK_RULE "each tick: "
/* Compiles one line of code for a scene that has been read. The rule's `line` is 0. */
bool scene_compile_tick_rule(Scene *scene, const char *code, Rule *rule);
/* Returns the one pointer that all bodies of that collision group share. NULL stays NULL. */
const char *scene_group(Scene *scene, const char *name);
/* Written before a variable's name, to tell it from a setting or a column of the same name. */
#define VARIABLE_PREFIX "var."
/* The index of a variable, or -1. */
int32_t scene_find_variable(const Scene *scene, const char *name);
const char *scene_variable_name(const Scene *scene, size_t index);
/* Whether its `physics` line names another revision than this program's. */
bool scene_is_of_other_physics(const Scene *scene);
/* Whether --record wrote it: it states its format and physics, and has the hash of tick 0. */
bool scene_is_recording(const Scene *scene);
/* The scene's settings, overridden by the options, and those by the lane's own keys. */
Settings scene_lane_settings(const Scene *scene, int lane);
/* The lanes that play one match with this one, itself included: bit n stands for lane n. It is 0 if
 * the lane's `net` is off. `settings` has those of each lane. */
unsigned lanes_in_match(const Settings *settings, int lane_count, int lane);
/* Returns an `at` line of that lane which a rollback could move to another tick, or NULL. Such a
 * scene cannot be played with rollback. */
const Cue *scene_cue_moved_by_rollback(const Scene *scene, const LoopDef *loop, int lane);
bool scene_variable_is_unsaved(const Scene *scene, size_t index);
/* Adds a copy of the scene's only lane. Its cues, rules and checks then apply to both. */
void scene_add_twin(Scene *scene);

static inline bool scene_is_lesson(const Scene *scene) {
    return scene->lesson.number > 0;
}

/* Outside a lesson, a `reveal` is a note like any other. */
static inline bool note_starts_step(const Scene *scene, const Note *note) {
    return note->is_reveal && scene_is_lesson(scene);
}

static inline bool is_for_lane(int written_for, int lane) {
    return written_for == EVERY_LANE || written_for == lane;
}

#endif
