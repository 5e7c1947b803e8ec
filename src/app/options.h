/* The command line. */
#ifndef APP_OPTIONS_H
#define APP_OPTIONS_H

#include "ticklab/measure/row.h"
#include "ticklab/scene/values.h"

typedef ARRAY_OF(const char *) Strings;

/* Strings point into argv. */
typedef struct {
    Arena arena;
    Strings scenes, expect_files;
    SettingChanges settings;
    const char *lanes[MAX_LANES];
    int lane_count;
    const char *capture, *swap_chain;
    TimedPresses presses;
    int64_t ticks;    /* or NO_LIMIT */
    RealTime seconds; /* or NO_LIMIT */
    const char *logs[LOG_KIND_COUNT];
    int64_t every;
    const char *record, *compare;
    double within;
    bool has_within;
    int screen_cols, screen_rows; /* 0 without --screen */
    double max_fps;               /* HUGE_VAL for `off` */
    RealTime idle;                /* END_OF_TIME for `off` */
    bool headless, json, tap, paused, braille, no_color, kiosk, tour, allow_physics_change;
    bool help, version, list, completion;
    const char *print;
} Options;

typedef bool OptionReader(Options *options, const ValueContext *context, const char *text);

typedef struct {
    const char *name;
    const char *value; /* its name in --help, or its choices with | between; NULL for a flag */
    const char *help;
    OptionReader *read; /* if NULL, the member at `offset` is a bool to set or a path to keep */
    size_t offset;
    const char *heading; /* in --help, above this option; mostly NULL */
} OptionInfo;

/* The table, without the loop settings, which have their own. It ends with a NULL name. */
extern const OptionInfo OPTIONS[];

/* Reports every mistake and returns false. Call options_free either way. */
bool options_parse(Options *options, int argc, char *const *argv, Diagnostics *diagnostics);
void options_free(Options *options);
/* Whether an output goes to standard output, so that the summary must go to standard error. */
bool options_take_stdout(const Options *options);

#endif
