/* Each option's name, help and reader. --help, completion and the parser all go by this table. */
#include <string.h>

#include "options.h"
#include "ticklab/grade/grade.h"

static const Word GLYPHS[] = {
    {"ascii", GLYPHS_ASCII}, {"blocks", GLYPHS_BLOCKS}, {"braille", GLYPHS_BRAILLE}, {0}};
static const Word BACKGROUNDS[] = {
    {"auto", BACKGROUND_UNKNOWN}, {"dark", BACKGROUND_DARK}, {"light", BACKGROUND_LIGHT}, {0}};
static const Word UNITS[] = {{"s", SECOND}, {"ms", MILLISECOND},      {"us", MICROSECOND},
                             {"ns", 1},     {"\u00b5s", MICROSECOND}, {0}};
static const Word SHELLS[] = {{"bash", 1}, {0}};

static bool refuse(const Field *field, const char *wanted) {
    return value_error(&field->context, "cannot be '%.60s'; give %s", field->text, wanted);
}

static bool field_idle(const Field *field, void *out) {
    RealTime *const idle = out;
    *idle = END_OF_TIME;
    return (text_same_word(field->text, "off") || field_real_time(field, idle)) &&
           (*idle > 0 || refuse(field, "a duration above 0, or off"));
}

static bool field_max_fps(const Field *field, void *out) {
    double *const fps = out;
    *fps = HUGE_VAL;
    return text_same_word(field->text, "off") ||
           (field_number(field, fps) &&
            ((*fps >= 0.1 && *fps <= 10000) || refuse(field, "0.1 to 10000, or off")));
}

static bool field_screen(const Field *field, void *out) {
    static const Key side = {.read = field_count, .range = {1, 2000}};
    int64_t *const sides = out;
    const size_t length = strcspn(field->text, "xX");
    if (!field->text[length]) {
        return refuse(field, "columns and rows, such as 80x24");
    }
    return key_parse(&side, field->context, arena_string(field->arena, field->text, length), NULL,
                     &sides[0]) &&
           key_parse(&side, field->context, field->text + length + 1, NULL, &sides[1]);
}

static bool field_mistakes(const Field *field, void *out) {
    Word words[MISTAKE_COUNT + 1] = {0};
    for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        words[mistake] = (Word){mistake_info(mistake)->name, (int)mistake};
    }
    return value_choices(&field->context, field->text, words, out);
}

#define OPTION(name, values, member, reader, help) \
    .key.info = {name, values, help}, .key.read = (reader), .key.offset = offsetof(Options, member)

static const Option OPTIONS[] = {
    {OPTION("list", NULL, list, NULL, "list the built-in lessons and scenes"),
     .heading = "Watching"},
    {OPTION("print", "NAME", print, NULL, "print a built-in scene or loop, such as starter.py")},
    {OPTION("paused", NULL, paused, NULL, "start paused")},
    {OPTION("lane", "'KEY=VALUE ...'", lanes, NULL, "add a lane; these replace the scene's"),
     .repeats = true},
    {OPTION("glyphs", "ascii|blocks|braille", glyphs, field_choice,
            "what the picture is made of (ascii)"),
     .key.words = GLYPHS},
    {OPTION("background", "dark|light|auto", background, field_choice,
            "the terminal's, for the colours (auto)"),
     .key.words = BACKGROUNDS},
    {OPTION("no-color", NULL, no_color, NULL, "use no colour")},
    {OPTION("max-fps", "N|off", max_fps, field_max_fps, "most frames drawn a second (120)"),
     .key.range = RANGE_ANY},
    {OPTION("tour", NULL, tour, NULL, "play the scenes in turn until a key is pressed")},
    {OPTION("kiosk", NULL, kiosk, NULL, "for a public account: no files, and limits")},
    {OPTION("idle", "TIME|off", idle, field_idle,
            "end after this long without a key (kiosk: 900)")},

    {OPTION("headless", NULL, headless, NULL, "run on a simulated clock, without a terminal"),
     .heading = "Scripting"},
    {OPTION("ticks", "N", ticks, field_count, "stop each lane after N ticks"),
     .key.range = {0, (double)END_OF_TIME}},
    {OPTION("seconds", "S", seconds, field_real_time, "stop after S real seconds")},
    {OPTION("keys", "TIME=ACTION,...", presses, field_presses,
            "press keys at real times: 1s=pause,2s=pause")},
    {OPTION("expect", "FILE", expect_files, NULL, "more `expect` lines"), .repeats = true},
    {OPTION("compare", "FILE", compare, NULL, "compare the run with a saved CSV log")},
    {OPTION("within", "TOL", within, field_number, "the tolerance of --compare (0) or --agree"),
     .key.range = {0, DBL_MAX}},
    {OPTION("update", NULL, checks.renews_hashes, NULL,
            "rewrite the hashes and the --compare file to match")},
    {OPTION("no-checks", NULL, checks.ignores_own, NULL, "ignore the scene's own checks")},
    {OPTION("allow-physics-change", NULL, checks.ignores_stale_hashes, NULL,
            "do not fail on hashes from another physics engine")},

    {OPTION("column", "NAME", capture_options.column, NULL, "the column that holds the times"),
     .heading = "Reading a capture (--frames @FILE)"},
    {OPTION("unit", "s|ms|us|ns", capture_options.unit, field_choice,
            "their unit (the format's, or ms)"),
     .key.words = UNITS},
    {OPTION("stamps", NULL, capture_options.stamps, NULL, "each time is when a frame began")},
    {OPTION("lengths", NULL, capture_options.lengths, NULL, "each time is how long a frame took")},
    {OPTION("swap-chain", "WHICH", capture_options.swap_chain, NULL,
            "which window to take, if it has several")},

    {OPTION("sweep", "'KEY=VALUES'", swept, NULL, "a run for each: 'frames=30 60' or hz=10..60:10"),
     .heading = "Many runs", .repeats = true},
    {OPTION("agree", NULL, agree, NULL, "fail unless all points are alike at every tick")},
    {OPTION("jobs", "N", jobs, field_count, "how many run at once (one a processor)"),
     .key.range = {1, 1024}},

    {OPTION("loop", "COMMAND", loop, NULL, "run that program as the loop of one more lane"),
     .heading = "Your own loop"},
    {OPTION("mark", "COMMAND", marked, NULL, "name what is wrong with its loop; repeatable"),
     .repeats = true},
    {OPTION("min-fps", "N", min_fps, field_number,
            "a marked loop must keep time down to this (30)"),
     .key.range = {1, 1000}},
    {OPTION("waive", "NAME,...", waived, field_mistakes,
            "findings that do not fail a marked loop")},

    {OPTION("json", NULL, json, NULL, "the summary as a JSON line for each lane"),
     .heading = "Output (FILE may be -)"},
    {OPTION("tap", NULL, tap, NULL, "the checks as TAP")},
    {OPTION("screen", "COLSxROWS", screen, field_screen, "run headless and print the last frame")},
    {OPTION("trace", "FILE", logs[LOG_TRACE], NULL, "CSV of each body at each tick")},
    {OPTION("every", "N", every, field_count, "trace only every Nth tick, and the last"),
     .key.range = {1, (double)END_OF_TIME}},
    {OPTION("frame-log", "FILE", logs[LOG_FRAMES], NULL, "CSV of each frame")},
    {OPTION("draw-log", "FILE", logs[LOG_DRAWN], NULL, "CSV of where each frame draws each body")},
    {OPTION("table", "FILE", table, NULL, "CSV of each point and lane, or each marked loop")},
    {OPTION("svg", "FILE", svg, NULL, "the last frame, or a sweep's chart")},
    {OPTION("clip", "FILE", clip, NULL, "the run as it looks: NAME.cast or NAME.svg")},
    {OPTION("record", "FILE", record, NULL, "write a scene that repeats this run")},

    {OPTION("help", NULL, help, NULL, "show this"), .heading = "About"},
    {OPTION("version", NULL, version, NULL, "show the version")},
    {OPTION("completion", "bash", completion, field_choice, "print the shell's completion script"),
     .key.words = SHELLS},
};

_Static_assert(OPTION_SETTINGS == SETTING_BIT(SETTING_SEED + 1) - 1, "they are the first settings");

bool option_at(size_t index, Option *out) {
    if (index < COUNT_OF(OPTIONS)) {
        *out = OPTIONS[index];
        return true;
    }
    const SettingId id = (SettingId)(index - COUNT_OF(OPTIONS));
    *out = (Option){.key.info = *setting_info(id),
                    .heading = id == 0 ? "Settings, which override the scene's" : NULL,
                    .is_setting = true,
                    .setting = id};
    return id <= SETTING_SEED;
}
