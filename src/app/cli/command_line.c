/* The table of options, and the parser of the command line and of TICKLAB_LOOK. --help and the
 * completion scripts use the same table. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/files.h"
#include "options.h"
#include "ticklab/grade/grade.h"

static const Word GLYPHS[] = {
    {"ascii", GLYPHS_ASCII}, {"blocks", GLYPHS_BLOCKS}, {"braille", GLYPHS_BRAILLE}, {0}};
static const Word BACKGROUNDS[] = {
    {"auto", BACKGROUND_UNKNOWN}, {"dark", BACKGROUND_DARK}, {"light", BACKGROUND_LIGHT}, {0}};
static const Word UNITS[] = {{"s", SECOND}, {"ms", MILLISECOND},      {"us", MICROSECOND},
                             {"ns", 1},     {"\u00b5s", MICROSECOND}, {0}};
static const Word SHELLS[] = {{"bash", SHELL_BASH}, {"zsh", SHELL_ZSH}, {"fish", SHELL_FISH}, {0}};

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
     .heading = "Watching a scene"},
    {OPTION("print", "NAME", print, NULL, "print the text of a built-in scene or program"),
     .vocabulary = VOCABULARY_SCENES_AND_PROGRAMS},
    {OPTION("print-loop", NULL, print_loop, NULL, "print the game loop as a Python program")},
    {OPTION("of-lane", "N", of_lane, field_count, "with --print-loop: which lane's loop to print"),
     .key.range = {1, MAX_LANES}},
    {OPTION("paused", NULL, paused, NULL, "start paused")},
    {OPTION("lane", "'KEY=VALUE ...'", lanes, NULL,
            "add a lane with these settings, such as 'hz=10'; these lanes replace the scene's own"),
     .repeats = true},
    {OPTION("glyphs", "ascii|blocks|braille", glyphs, field_choice,
            "which characters to draw with (ascii)"),
     .key.words = GLYPHS, .is_for_viewers = true},
    {OPTION("background", "dark|light|auto", background, field_choice,
            "the background colour of your terminal (auto)"),
     .key.words = BACKGROUNDS, .is_for_viewers = true},
    {OPTION("no-color", NULL, no_color, NULL, "draw without colour"), .is_for_viewers = true},
    {OPTION("max-fps", "N|off", max_fps, field_max_fps, "draw at most N frames a second (120)"),
     .key.range = RANGE_ANY, .is_for_viewers = true},
    {OPTION("tour", NULL, tour, NULL, "play the scenes in turn until a key is pressed")},
    {OPTION("kiosk", NULL, kiosk, NULL,
            "for a public account: let no key open or save a file, and limit processor time and "
            "memory"),
     .is_for_viewers = true},
    {OPTION("idle", "TIME|off", idle, field_idle,
            "quit when no key is pressed for this long (off, or 15min with --kiosk)"),
     .is_for_viewers = true},

    {OPTION("host", "PATH", host, NULL, "let others watch, through a Unix socket at PATH"),
     .heading = "Teaching a class"},
    {OPTION("votes", "FILE", votes, NULL, "with --host: save the viewers' votes as CSV")},
    {OPTION("join", "PATH", join, NULL, "watch the run that is hosted at PATH, and vote"),
     .is_for_viewers = true},
    {OPTION("name", "NAME", name, NULL, "with --join: the name to save your votes under"),
     .is_for_viewers = true},

    {OPTION("headless", NULL, headless, NULL,
            "run without a terminal, as fast as possible, on a simulated clock"),
     .heading = "Scripts and tests"},
    {OPTION("ticks", "N", ticks, field_count, "stop each lane after N ticks"),
     .key.range = {0, (double)END_OF_TIME}},
    {OPTION("seconds", "S", seconds, field_real_time, "stop after S real seconds")},
    {OPTION("keys", "TIME=ACTION,...", presses, field_presses,
            "press or hold keys at these times, as in 1s=pause,2s=right:250ms"),
     .vocabulary = VOCABULARY_ACTIONS},
    {OPTION("expect", "FILE", expect_files, NULL, "add the checks in FILE to the scene's own"),
     .repeats = true},
    {OPTION("compare", "FILE", compare, NULL, "compare the run with a saved CSV log")},
    {OPTION("within", "TOLERANCE", within, field_tolerance,
            "how much numbers may differ in --compare, --agree or --game, such as 0.01 or 2%")},
    {OPTION("update", NULL, checks.renews_hashes, NULL,
            "rewrite saved hashes and logs to match this run")},
    {OPTION("no-checks", NULL, checks.ignores_own, NULL, "ignore the scene's own checks")},
    {OPTION("allow-physics-change", NULL, checks.ignores_stale_hashes, NULL,
            "ignore hashes that were saved by another version of the physics engine")},

    {OPTION("column", "NAME", capture_options.column, NULL, "the column that holds the times"),
     .heading = "Reading a capture, which is a real game's frame times (--frames @FILE)"},
    {OPTION("unit", "s|ms|us|ns", capture_options.unit, field_choice,
            "the unit of the times (from the format, or ms)"),
     .key.words = UNITS},
    {OPTION("stamps", NULL, capture_options.stamps, NULL, "each time is when a frame began")},
    {OPTION("lengths", NULL, capture_options.lengths, NULL, "each time is how long a frame took")},
    {OPTION("swap-chain", "WHICH", capture_options.swap_chain, NULL,
            "which window to use, if the capture has several")},

    {OPTION("sweep", "'KEY=VALUES'", swept, NULL,
            "run once for each value of a setting, as in 'frames=30 60' or hz=10..60:10"),
     .heading = "Many runs", .repeats = true},
    {OPTION("agree", NULL, agree, NULL, "fail unless all runs are the same at every tick")},
    {OPTION("jobs", "N", jobs, field_count, "parallel runs (one per usable processor)"),
     .key.range = {1, 1024}},

    {OPTION("game", "COMMAND", game, NULL,
            "run your game at several frame rates, and report which of its values depend on the "
            "rate"),
     .heading = "Your own game or loop"},
    {OPTION("loop", "COMMAND", loop, NULL, "run your program as the loop of one more lane")},
    {OPTION("mark", "COMMAND", marked, NULL,
            "grade your program's loop, and name its mistakes; may be given several times"),
     .repeats = true},
    {OPTION("min-fps", "N", min_fps, field_number,
            "with --mark: the lowest frame rate at which the loop must not slow down (30)"),
     .key.range = {1, 1000}},
    {OPTION("waive", "NAME,...", waived, field_mistakes,
            "with --mark: report these mistakes, but let the loop pass"),
     .vocabulary = VOCABULARY_MISTAKES},
    {OPTION("reports", "FOLDER", reports, NULL, "with --mark: save each loop's report in FOLDER")},

    {OPTION("json", NULL, json, NULL, "print the summary as a line of JSON for each lane"),
     .heading = "Output (FILE may be - for standard output)"},
    {OPTION("tap", NULL, tap, NULL, "print the checks in the Test Anything Protocol")},
    {OPTION("junit", "FILE", junit, NULL, "save the results as JUnit XML, for a CI service")},
    {OPTION("screen", "COLSxROWS", screen, field_screen, "run headless, and print the last frame")},
    {OPTION("trace", "FILE", logs[LOG_TRACE], NULL,
            "save every body's state at each tick, as CSV")},
    {OPTION("every", "N", every, field_count, "with --trace: only every Nth tick, and the last"),
     .key.range = {1, (double)END_OF_TIME}},
    {OPTION("frame-log", "FILE", logs[LOG_FRAMES], NULL, "save each frame's timing, as CSV")},
    {OPTION("draw-log", "FILE", logs[LOG_DRAWN], NULL,
            "save where each frame draws each body, as CSV")},
    {OPTION("table", "FILE", table, NULL,
            "save a row of CSV for each run and lane, or for each loop of --mark")},
    {OPTION("svg", "FILE", svg, NULL,
            "save a picture of the last frame, or the charts of --sweep or --game")},
    {OPTION("clip", "FILE", clip, NULL, "save an animation, as NAME.svg or NAME.cast")},
    {OPTION("record", "FILE", record, NULL, "save a scene that repeats this run")},
    {OPTION("shrink", "FILE", shrink, NULL,
            "if a check fails, save a scene that fails it with the fewest and simplest frames")},

    {OPTION("help", NULL, help, NULL, "show this help"), .heading = "About ticklab"},
    {OPTION("version", NULL, version, NULL, "show the version")},
    {OPTION("completion", "bash|zsh|fish", completion, field_choice,
            "print a Tab completion script for that shell"),
     .key.words = SHELLS},
};

_Static_assert(OPTION_SETTINGS == SETTING_BIT(SETTING_SEED + 1) - 1, "they are the first settings");

bool option_at(size_t index, Option *out) {
    if (index < COUNT_OF(OPTIONS)) {
        *out = OPTIONS[index];
        return true;
    }
    const SettingId id = (SettingId)(index - COUNT_OF(OPTIONS));
    if (id > SETTING_SEED) {
        return false;
    }
    *out = (Option){.key.info = *setting_info(id),
                    .heading = id == 0 ? "Settings, which override the scene's own" : NULL,
                    .vocabulary = id == SETTING_BUG ? VOCABULARY_FAULTS : VOCABULARY_NONE,
                    .is_setting = true,
                    .setting = id};
    return true;
}

bool option_may_repeat(const Option *option) {
    return option->repeats || option->key.read == field_presses ||
           (option->is_setting && option->setting == SETTING_BUG);
}

/* The parser. */

static const struct {
    const char *typed, *meant;
} ALIASES[] = {{"-h", "--help"}, {"-V", "--version"}, {"--no-colour", "--no-color"}};

typedef struct {
    Options *options;
    Diagnostics *diagnostics;
    char *const *rest; /* the arguments that are not read yet, up to a NULL */
} Parser;

static bool find_option(const char *typed, Option *option) {
    for (size_t i = 0; typed[1] == '-' && option_at(i, option); i++) {
        if (strcmp(typed + 2, option->key.info.name) == 0) {
            return true;
        }
    }
    return false;
}

static void report_unknown(const Parser *parser, const char *typed) {
    Advice advice = {.word = typed + strspn(typed, "-")};
    Option option;
    for (size_t i = 0; option_at(i, &option); i++) {
        advice_offer(&advice, option.key.info.name);
    }
    if (strcmp(typed, "--physics") == 0) {
        diagnostics_error(parser->diagnostics, NO_PLACE,
                          "--physics is gone, since there is only one physics engine; if saved "
                          "hashes or logs from an older engine differ, --update renews them");
    } else if (advice.best) {
        diagnostics_error(parser->diagnostics, NO_PLACE, "unknown option '%s'; did you mean --%s?",
                          typed, advice.best);
    } else {
        diagnostics_error(parser->diagnostics, NO_PLACE, "unknown option '%s'; --help lists them",
                          typed);
    }
}

static void read_setting(const Parser *parser, SettingId id, const char *value) {
    Options *const options = parser->options;
    const FaultSet earlier_faults = options->settings.values.loop.faults;
    if (id == SETTING_FRAMES) {
        options->capture = value[0] == '@' ? value + 1 : NULL;
    }
    if (id != SETTING_FRAMES || !options->capture) {
        setting_parse(&options->settings, id, value, NO_PLACE, &options->arena,
                      parser->diagnostics);
    } else if (options->capture[0] == '\0') {
        diagnostics_error(parser->diagnostics, NO_PLACE, "--frames @ is empty: give @FILE");
    }
    options->settings.values.loop.faults |= earlier_faults;
}

/* An option that takes one value must not have two, since one of them would be ignored. */
static bool is_only_value(const Parser *parser, const Option *option, const char *value) {
    const GivenOption *const first = options_find_given(parser->options, option->key.info.name);
    return option_may_repeat(option) || !first->value || strcmp(first->value, value) == 0 ||
           diagnostics_error(parser->diagnostics, NO_PLACE,
                             "--%s is given twice, as '%.60s' and as '%.60s'; keep one",
                             first->name, first->value, value);
}

static void read_value(const Parser *parser, const Option *option, const char *typed,
                       const char *value) {
    Options *const options = parser->options;
    const char *const wanted = option->key.info.values;
    void *const member = (char *)options + option->key.offset;
    if (option->is_setting) {
        read_setting(parser, option->setting, value);
    } else if (option->key.read) {
        key_parse(&option->key, (ValueContext){typed, NO_PLACE, parser->diagnostics}, value,
                  &options->arena, options);
    } else if (value[0] == '\0' && member != &options->lanes) { /* A lane needs no key. */
        diagnostics_error(parser->diagnostics, NO_PLACE, "%s is empty: give %s", typed, wanted);
    } else if (option->repeats) {
        ARRAY_PUSH(*(Strings *)member, value);
    } else {
        *(const char **)member = value;
    }
}

/* No value starts with two dashes, so one that does is the next option. */
static const char *take_value(Parser *parser) {
    return *parser->rest && strncmp(*parser->rest, "--", 2) != 0 ? *parser->rest++ : NULL;
}

static void read_option(Parser *parser, const char *argument) {
    const char *const equals = strchr(argument, '=');
    const char *const typed =
        equals ? arena_string(&parser->options->arena, argument, (size_t)(equals - argument))
               : argument;
    Option option;
    if (!find_option(typed, &option)) {
        report_unknown(parser, typed);
        return;
    }
    const char *const wanted = option.key.info.values;
    const char *const value = equals ? equals + 1 : wanted ? take_value(parser) : NULL;
    ARRAY_PUSH(parser->options->given,
               (GivenOption){option.key.info.name, value, option.is_for_viewers});
    if (!wanted && !value) {
        memcpy((char *)parser->options + option.key.offset, &(bool){true}, sizeof(bool));
    } else if (!wanted) {
        diagnostics_error(parser->diagnostics, NO_PLACE, "%s takes no value", typed);
    } else if (!value) {
        diagnostics_error(parser->diagnostics, NO_PLACE, "%s needs a value: %s", typed, wanted);
    } else if (is_only_value(parser, &option, value)) {
        read_value(parser, &option, typed, value);
    }
}

static const char *without_alias(const char *argument) {
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        if (strcmp(argument, ALIASES[i].typed) == 0) {
            return ALIASES[i].meant;
        }
    }
    return argument;
}

static void read_sweeps(Options *options, Diagnostics *diagnostics) {
    bool good = true;
    for (size_t i = 0; i < options->swept.count && good; i++) {
        good = sweep_add_key(&options->sweep, options->swept.items[i], diagnostics);
    }
}

static void choose_clip_format(Options *options, Diagnostics *diagnostics) {
    const char *const path = options->clip;
    options->clip_format = file_has_suffix(path, ".svg") ? CLIP_SVG : CLIP_ASCIICAST;
    if (options->clip_format != CLIP_SVG && !file_has_suffix(path, ".cast") &&
        !file_is_dash(path)) {
        diagnostics_error(
            diagnostics, (Place){.file = path},
            "--clip goes by the name's ending: use .cast for asciinema, or .svg for a browser");
    }
}

static void check_csv_name(const char *path, const char *title, Diagnostics *diagnostics) {
    if (path && file_has_suffix(path, ".scene")) {
        diagnostics_error(
            diagnostics, (Place){.file = path},
            "this is a scene's name, but the %s is CSV; put the CSV file's name before the scene's",
            title);
    }
}

/* In `--svg my.scene` or `--trace *.scene`, the user has forgotten the output's name, and a scene
 * would be overwritten. Such names are refused. */
static void check_output_names(const Options *options, Diagnostics *diagnostics) {
    const char *const svg = options->svg;
    const char *const dot = svg ? strrchr(svg, '.') : NULL;
    if (dot && !strchr(dot, '/') && !file_has_suffix(svg, ".svg")) {
        diagnostics_error(diagnostics, (Place){.file = svg},
                          "--svg writes SVG; give it a name that ends in .svg");
    }
    const char *const junit = options->junit;
    struct stat status;
    if (junit && !file_has_suffix(junit, ".xml") && stat(junit, &status) == 0 &&
        S_ISREG(status.st_mode) && !file_is_same(junit, "-", STDOUT_FILENO)) {
        diagnostics_error(
            diagnostics, (Place){.file = junit},
            "this file exists, and --junit replaces only a file whose name ends in .xml");
    }
    check_csv_name(options->table, "table", diagnostics);
    check_csv_name(options->votes, "table of votes", diagnostics);
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        check_csv_name(options->logs[kind], log_format(kind)->title, diagnostics);
    }
}

/* The words of TICKLAB_LOOK. A member is NULL if the variable has no word of that kind. */
typedef struct {
    const Word *glyphs, *background;
    bool no_color;
} LookWords;

static void read_look_word(LookWords *look, const char *typed, Diagnostics *diagnostics) {
    const Word *const glyphs = word_find(GLYPHS, typed);
    const Word *const word = glyphs ? glyphs : word_find(BACKGROUNDS, typed);
    const Word **const chosen = glyphs ? &look->glyphs : &look->background;
    if (text_same_word(typed, "no-color") || text_same_word(typed, "no-colour")) {
        look->no_color = true;
    } else if (!word) {
        diagnostics_error(diagnostics, NO_PLACE,
                          "the environment variable %s has the unknown word '%.60s'; the choices "
                          "are ascii, blocks, braille, dark, light, auto and no-color",
                          LOOK_VARIABLE, typed);
    } else if (*chosen && *chosen != word) {
        diagnostics_error(diagnostics, NO_PLACE,
                          "the environment variable %s has both '%s' and '%s'; keep one",
                          LOOK_VARIABLE, (*chosen)->word, word->word);
    } else {
        *chosen = word;
    }
}

/* Takes from TICKLAB_LOOK whatever the command line leaves open. */
static void read_look(Options *options, Diagnostics *diagnostics) {
    static const char separators[] = ", \t\n";
    LookWords look = {0};
    const char *rest = getenv(LOOK_VARIABLE);
    while (rest && rest[strspn(rest, separators)]) {
        rest += strspn(rest, separators);
        const size_t length = strcspn(rest, separators);
        read_look_word(&look, arena_string(&options->arena, rest, length), diagnostics);
        rest += length;
    }
    if (look.glyphs && !options_find_given(options, "glyphs")) {
        options->glyphs = (Glyphs)look.glyphs->value;
    }
    if (look.background && !options_find_given(options, "background")) {
        options->background = (Background)look.background->value;
    }
    options->no_color = options->no_color || look.no_color;
}

bool options_parse(Options *options, int argc, char *const *argv, Diagnostics *diagnostics) {
    *options =
        (Options){.ticks = NO_LIMIT, .seconds = NO_LIMIT, .every = 1, .within = NO_TOLERANCE};
    Parser parser = {options, diagnostics, .rest = argv + (argc > 0)};
    bool only_scenes = false;
    while (*parser.rest) {
        const char *const argument = *parser.rest++;
        if (argument[0] == '\0') {
            diagnostics_error(diagnostics, NO_PLACE, "a scene's name is empty");
        } else if (only_scenes || argument[0] != '-' || argument[1] == '\0') {
            ARRAY_PUSH(options->scenes, argument);
        } else if (strcmp(argument, "--") == 0) {
            only_scenes = true;
        } else {
            read_option(&parser, without_alias(argument));
        }
    }
    options_expand_folders(options);
    read_sweeps(options, diagnostics);
    if (options->clip) {
        choose_clip_format(options, diagnostics);
    }
    check_output_names(options, diagnostics);
    options_complete(options);
    if (diagnostics->errors == 0) {
        options_check_combinations(options, diagnostics);
    }
    if (options->is_live) {
        read_look(options, diagnostics);
    }
    return diagnostics->errors == 0;
}

void options_free(Options *options) {
    arena_free(&options->arena);
    sweep_free(&options->sweep);
    FREE_ALL(options->scenes.items, options->goldens.items, options->expect_files.items,
             options->lanes.items, options->marked.items, options->swept.items,
             options->presses.items, options->files.items, options->given.items);
}
