/* The command line: its options, and what follows from them. */
#ifndef APP_CLI_OPTIONS_H
#define APP_CLI_OPTIONS_H

#include "ticklab/capture/capture.h"
#include "ticklab/export/export.h"
#include "ticklab/scene/key.h"
#include "ticklab/sweep/sweep.h"

/* The environment variable that holds a user's defaults for --glyphs, --background and --no-color.
 */
#define LOOK_VARIABLE "TICKLAB_LOOK"

typedef ARRAY_OF(const char *) Strings;

typedef enum { SHELL_NONE, SHELL_BASH, SHELL_ZSH, SHELL_FISH } Shell;

typedef enum { USE_SCENE, USE_OUTPUT, USE_PROGRAM, USE_CAPTURE, USE_OTHER_INPUT } FileUse;

/* A file that the command line names. */
typedef struct {
    const char *path;
    FileUse use;
    const char *title; /* what messages call it */
} NamedFile;

/* An option as it stands on the command line. */
typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* NULL for a flag */
    bool is_for_viewers;
} GivenOption;

/* Strings point into argv or into `arena`. */
typedef struct {
    Arena arena;
    ARRAY_OF(GivenOption) given;
    Strings scenes;  /* each folder has been replaced by the scenes under it */
    Strings goldens; /* for each of those, its golden trace or NULL */
    Strings expect_files, lanes, marked, swept;
    Sweep sweep;     /* what `swept` says. The process that runs a scene adds that scene's keys */
    int64_t jobs;    /* 0 if it is not given */
    double min_fps;  /* 0 if it is not given */
    uint32_t waived; /* a MistakeSet */
    const char *loop, *game, *table, *svg, *clip, *junit, *shrink, *reports;
    const char *host, *join, *votes, *name;
    SettingChanges settings;
    const char *capture;
    CaptureOptions capture_options;
    TimedPresses presses;
    int64_t ticks;    /* or NO_LIMIT */
    RealTime seconds; /* or NO_LIMIT */
    const char *logs[LOG_KIND_COUNT];
    int64_t every;
    const char *record, *compare;
    Tolerance within;
    int64_t screen[2]; /* columns and rows; 0 without --screen */
    double max_fps;    /* HUGE_VAL for `off` */
    RealTime idle;     /* END_OF_TIME for `off` */
    bool headless, agree, json, tap, paused, no_color, kiosk, tour;
    CheckPolicy checks;
    Glyphs glyphs;
    Background background;
    Shell completion;
    bool help, version, list, print_loop;
    const char *print;
    int64_t of_lane; /* from 1; 0 if it is not given */

    /* The rest is worked out from the options above. */
    bool describes;            /* --help, --version, --list, --print or --completion is given */
    bool is_live;              /* a scene or a host's run is shown on the terminal */
    ARRAY_OF(NamedFile) files; /* the scenes first */
    ClipFormat clip_format;
    double clip_fps;
    int cols, rows;          /* the size of a headless run's screen, or of a chart */
    bool is_suite;           /* a folder was given */
    bool has_several_scenes; /* also true for a folder that holds only one */
    bool has_logs;           /* --trace, --frame-log or --draw-log is given */
    bool has_end;       /* the run ends by itself: it is headless, or has --ticks or --seconds */
    bool draws_screen;  /* for --screen, --svg or --clip */
    bool prints_screen; /* the last frame is printed in place of the summary */
    bool is_for_people; /* neither --json nor --tap is given */
    bool takes_stdout;  /* an output goes to standard output, so the summary goes to stderr */
} Options;

/* The names that an option takes, besides the words that --help shows beside it. */
typedef enum {
    VOCABULARY_NONE,
    VOCABULARY_SCENES,
    VOCABULARY_PROGRAMS,
    VOCABULARY_SCENES_AND_PROGRAMS,
    VOCABULARY_FAULTS,
    VOCABULARY_MISTAKES,
    VOCABULARY_ACTIONS,
} Vocabulary;

/* A row of the table of options. If `key.info.values` is NULL, the option is a flag. If `key.read`
 * is NULL, its value is stored as the string that was typed. */
typedef struct {
    Key key;
    const char *heading; /* in --help, above this option; mostly NULL */
    Vocabulary vocabulary;
    bool repeats;        /* its member is a list of Strings */
    bool is_for_viewers; /* it concerns only this terminal, so it may be given with --join */
    bool is_setting;     /* it sets `setting`, and has no member in Options */
    SettingId setting;
} Option;

/* Gives each option in turn, ending with the scene settings that are also options. Returns false
 * past the last. */
bool option_at(size_t index, Option *out);
/* Whether the option may be given several times, with values that add up. */
bool option_may_repeat(const Option *option);

/* Reports every mistake and returns false. Call options_free either way. */
bool options_parse(Options *options, int argc, char *const *argv, Diagnostics *diagnostics);
void options_free(Options *options);

/* Replaces each folder among the scenes by the scenes under it. One that has none, or that cannot
 * be read, stays, and is reported when it is loaded. */
void options_expand_folders(Options *options);
/* Whether the path is a folder with a .scene file in it or under it. */
bool folder_has_scenes(const char *path);
/* The first use of that option on the command line, or NULL. `name` has no dashes in front. */
const GivenOption *options_find_given(const Options *options, const char *name);
/* The settings that options give. */
SettingSet options_given_settings(const Options *options);
/* Whether an option says how to read a capture, although no capture is given. A headless run can
 * tell that only after it has read its scene, whose sweep may name one. */
bool options_lack_capture(const Options *options);
#define NO_POINTS_MESSAGE \
    "--agree compares the runs of a sweep, and needs two or more, as in --sweep 'frames=30 60'"
#define NO_CAPTURE_MESSAGE                                                                    \
    "--column, --unit, --stamps, --lengths and --swap-chain say how to read a capture: give " \
    "--frames @FILE"
/* Fills in the defaults, and the members that follow from the options that were given. */
void options_complete(Options *options);
/* Reports each set of options that cannot be used together. */
void options_check_combinations(const Options *options, Diagnostics *diagnostics);

#endif
