/* The command line. */
#ifndef APP_CLI_OPTIONS_H
#define APP_CLI_OPTIONS_H

#include "ticklab/capture/capture.h"
#include "ticklab/export/export.h"
#include "ticklab/scene/key.h"
#include "ticklab/sweep/sweep.h"

typedef ARRAY_OF(const char *) Strings;

/* Strings point into argv. */
typedef struct {
    Arena arena;
    Strings scenes, expect_files, lanes, marked, swept;
    Sweep sweep;     /* what `swept` says */
    int64_t jobs;    /* 0 if it is not given */
    double min_fps;  /* 0 if it is not given */
    uint32_t waived; /* as in Exercise */
    const char *loop, *table, *svg, *clip;
    ClipFormat clip_format;
    double clip_fps;
    SettingChanges settings;
    const char *capture;
    CaptureOptions capture_options;
    TimedPresses presses;
    int64_t ticks;    /* or NO_LIMIT */
    RealTime seconds; /* or NO_LIMIT */
    const char *logs[LOG_KIND_COUNT];
    int64_t every;
    const char *record, *compare;
    double within;     /* below 0 if it is not given */
    int64_t screen[2]; /* columns and rows; 0 without --screen */
    double max_fps;    /* HUGE_VAL for `off` */
    RealTime idle;     /* END_OF_TIME for `off` */
    bool headless, agree, json, tap, paused, no_color, kiosk, tour;
    CheckPolicy checks;
    Glyphs glyphs;
    Background background;
    int completion; /* 0 or 1 */
    bool help, version, list;
    const char *print;
} Options;

/* Without `info.values` it is a flag, and without `read` its value is kept as it was typed. */
typedef struct {
    Key key;
    const char *heading; /* in --help, above this option; mostly NULL */
    bool repeats;        /* its member is a list of Strings */
    bool is_setting;     /* in place of a member */
    SettingId setting;
} Option;

/* The options, and then the settings that are options too. Returns false past the last. */
bool option_at(size_t index, Option *out);

/* Reports every mistake and returns false. Call options_free either way. */
bool options_parse(Options *options, int argc, char *const *argv, Diagnostics *diagnostics);
void options_free(Options *options);

/* combinations.c */
void options_check_combinations(const Options *options, Diagnostics *diagnostics);
/* Whether the last frame is printed in place of the summary. */
bool options_print_screen(const Options *options);
/* Whether neither --json nor --tap is given. */
bool options_are_for_people(const Options *options);
/* Whether the run ends by itself: it is headless, or has --ticks or --seconds. */
bool options_give_an_end(const Options *options);
/* Whether a headless run draws any. */
bool options_draw_screen(const Options *options);
/* Its size, or that of a chart. */
int options_cols(const Options *options);
int options_rows(const Options *options);

typedef struct {
    const char *path; /* NULL if it is not asked for */
    const char *title;
} OutputFile;

/* The logs come first, by their LogKind. Returns false past the last. */
bool options_output_at(const Options *options, size_t index, OutputFile *out);
bool options_have_logs(const Options *options);
/* Whether an output goes to standard output, so that the summary must go to standard error. */
bool options_take_stdout(const Options *options);

#endif
