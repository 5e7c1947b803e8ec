/* Each option's name, help and reader. --help, completion and the parser all go by this table. */
#include <string.h>

#include "options.h"

enum { MOST_SCREEN_CELLS_A_SIDE = 2000 };
#define LEAST_MAX_FPS 0.1
#define MOST_MAX_FPS 10000.0

static bool refuse(const ValueContext *context, const char *text, const char *wanted) {
    return diagnostics_error(context->diagnostics, context->place, "%s cannot be '%s': give %s",
                             context->what, text, wanted);
}

static bool read_ticks(Options *options, const ValueContext *context, const char *text) {
    return value_integer(context, text, 0, END_OF_TIME, &options->ticks);
}

static bool read_duration(const ValueContext *context, const char *text, RealTime *out) {
    Span span = {0};
    const bool good = value_seconds(context, text, &span);
    *out = span_ceil(span);
    return good;
}

static bool read_seconds(Options *options, const ValueContext *context, const char *text) {
    return read_duration(context, text, &options->seconds);
}

static bool read_idle(Options *options, const ValueContext *context, const char *text) {
    options->idle = END_OF_TIME;
    if (text_same_word(text, "off")) {
        return true;
    }
    return read_duration(context, text, &options->idle) &&
           (options->idle > 0 || refuse(context, text, "a duration above 0, or off"));
}

static bool read_every(Options *options, const ValueContext *context, const char *text) {
    return value_integer(context, text, 1, END_OF_TIME, &options->every);
}

static bool read_keys(Options *options, const ValueContext *context, const char *text) {
    return value_presses(context, text, &options->presses);
}

static bool read_lane(Options *options, const ValueContext *context, const char *text) {
    if (options->lane_count == MAX_LANES) {
        return diagnostics_error(context->diagnostics, context->place,
                                 "--lane: there can be at most %d lanes", MAX_LANES);
    }
    options->lanes[options->lane_count++] = text;
    return true;
}

static bool read_expect(Options *options, const ValueContext *context, const char *text) {
    (void)context;
    ARRAY_PUSH(options->expect_files, text);
    return true;
}

static bool read_within(Options *options, const ValueContext *context, const char *text) {
    options->has_within = true;
    return value_number(context, text, &options->within) &&
           (options->within >= 0 || refuse(context, text, "0 or more"));
}

static bool read_screen(Options *options, const ValueContext *context, const char *text) {
    const char *const times = strpbrk(text, "xX");
    if (!times) {
        return refuse(context, text, "columns and rows, such as 80x24");
    }
    int64_t cols = 0;
    int64_t rows = 0;
    const char *const left = arena_string(&options->arena, text, (size_t)(times - text));
    const bool good = value_integer(context, left, 1, MOST_SCREEN_CELLS_A_SIDE, &cols) &&
                      value_integer(context, times + 1, 1, MOST_SCREEN_CELLS_A_SIDE, &rows);
    options->screen_cols = (int)cols;
    options->screen_rows = (int)rows;
    options->headless = true;
    return good;
}

static bool read_max_fps(Options *options, const ValueContext *context, const char *text) {
    options->max_fps = HUGE_VAL;
    if (text_same_word(text, "off")) {
        return true;
    }
    return value_number(context, text, &options->max_fps) &&
           ((options->max_fps >= LEAST_MAX_FPS && options->max_fps <= MOST_MAX_FPS) ||
            refuse(context, text, "0.1 to 10000, or off"));
}

static bool read_glyphs(Options *options, const ValueContext *context, const char *text) {
    options->braille = text_same_word(text, "braille");
    return options->braille || text_same_word(text, "ascii") ||
           refuse(context, text, "ascii or braille");
}

static bool read_completion(Options *options, const ValueContext *context, const char *text) {
    options->completion = true;
    return text_same_word(text, "bash") || refuse(context, text, "bash");
}

#define MEMBER(name) .offset = offsetof(Options, name)

const OptionInfo OPTIONS[] = {
    {"list", NULL, "list the built-in lessons and scenes", MEMBER(list), .heading = "Watching"},
    {"print", "NAME", "print a built-in scene, or right.c: the loop", MEMBER(print)},
    {"paused", NULL, "start paused", MEMBER(paused)},
    {"lane", "'KEY=VALUE ...'", "add a lane; these replace the scene's", .read = read_lane},
    {"glyphs", "ascii|braille", "what the picture is made of (ascii)", .read = read_glyphs},
    {"no-color", NULL, "use no colour", MEMBER(no_color)},
    {"max-fps", "N|off", "most frames drawn a second (120)", .read = read_max_fps},
    {"tour", NULL, "play the scenes in turn until a key is pressed", MEMBER(tour)},
    {"kiosk", NULL, "for a public account: no files, and limits", MEMBER(kiosk)},
    {"idle", "TIME|off", "end after this long without a key (kiosk: 900)", .read = read_idle},

    {"headless", NULL, "run on a simulated clock, without a terminal", MEMBER(headless),
     .heading = "Scripting"},
    {"ticks", "N", "stop each lane after N ticks", .read = read_ticks},
    {"seconds", "S", "stop after S real seconds", .read = read_seconds},
    {"keys", "TIME=ACTION,...", "press keys at real times: 1s=pause,2s=pause", .read = read_keys},
    {"swap-chain", "WHICH", "pick one in a --frames @FILE capture", MEMBER(swap_chain)},
    {"expect", "FILE", "more `expect` lines", .read = read_expect},
    {"compare", "FILE", "hold the run against a saved CSV log", MEMBER(compare)},
    {"within", "TOL", "the tolerance of --compare (0)", .read = read_within},
    {"allow-physics-change", NULL, "pass though hashes are of another revision",
     MEMBER(allow_physics_change)},

    {"json", NULL, "the summary as a JSON line for each lane", MEMBER(json),
     .heading = "Output (FILE may be -)"},
    {"tap", NULL, "the checks as TAP", MEMBER(tap)},
    {"screen", "COLSxROWS", "run headless and print the last frame", .read = read_screen},
    {"trace", "FILE", "CSV of each body at each tick", MEMBER(logs[LOG_TRACE])},
    {"every", "N", "trace only every Nth tick, and the last", .read = read_every},
    {"frame-log", "FILE", "CSV of each frame", MEMBER(logs[LOG_FRAMES])},
    {"draw-log", "FILE", "CSV of where each frame draws each body", MEMBER(logs[LOG_DRAWN])},
    {"record", "FILE", "write a scene that repeats this run", MEMBER(record)},

    {"help", NULL, "show this", MEMBER(help), .heading = "About"},
    {"version", NULL, "show the version", MEMBER(version)},
    {"completion", "bash", "print the shell's completion script", .read = read_completion},
    {.name = NULL},
};
