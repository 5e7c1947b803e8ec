/* Reads the arguments into Options. */
#include <string.h>

#include "app/files.h"
#include "options.h"

#define USUAL_MAX_FPS 120.0
#define USUAL_CLIP_FPS 30.0
#define KIOSK_MAX_FPS 60.0
#define KIOSK_IDLE (900 * SECOND)

static const struct {
    const char *typed, *meant;
} ALIASES[] = {{"-h", "--help"}, {"-V", "--version"}, {"--no-colour", "--no-color"}};

typedef struct {
    const char *name, *value;
} GivenOption;

typedef struct {
    Options *options;
    Diagnostics *diagnostics;
    char *const *rest; /* the arguments that are not read yet, up to a NULL */
    ARRAY_OF(GivenOption) given;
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
                          "--physics is gone, since there is one engine; if hashes or a golden "
                          "trace from an older one now differ, --update renews them");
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
static bool is_only_value(Parser *parser, const Option *option, const char *value) {
    const char *const name = option->key.info.name;
    const bool takes_many = option->repeats || option->key.read == field_presses ||
                            (option->is_setting && option->setting == SETTING_BUG);
    for (size_t i = 0; i < parser->given.count && !takes_many; i++) {
        const GivenOption *const earlier = &parser->given.items[i];
        if (strcmp(earlier->name, name) == 0) {
            return strcmp(earlier->value, value) == 0 ||
                   diagnostics_error(parser->diagnostics, NO_PLACE,
                                     "--%s is given twice, as '%.60s' and as '%.60s'; keep one",
                                     name, earlier->value, value);
        }
    }
    if (!takes_many) {
        ARRAY_PUSH(parser->given, (GivenOption){name, value});
    }
    return true;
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

static bool has_suffix(const char *path, const char *suffix) {
    const char *const dot = strrchr(path, '.');
    return dot && text_same_word(dot, suffix);
}

static void read_sweeps(Options *options, Diagnostics *diagnostics) {
    bool good = true;
    for (size_t i = 0; i < options->swept.count && good; i++) {
        good = sweep_add_key(&options->sweep, options->swept.items[i], diagnostics);
    }
}

static void choose_clip_format(Options *options, Diagnostics *diagnostics) {
    const char *const path = options->clip;
    options->clip_format = has_suffix(path, ".svg") ? CLIP_SVG : CLIP_ASCIICAST;
    if (options->clip_format != CLIP_SVG && !has_suffix(path, ".cast") && !file_is_dash(path)) {
        diagnostics_error(
            diagnostics, (Place){.file = path},
            "--clip goes by the name's end: .cast for asciinema, or .svg for a browser");
    }
}

static void check_csv_name(const char *path, const char *title, Diagnostics *diagnostics) {
    if (path && has_suffix(path, ".scene")) {
        diagnostics_error(diagnostics, (Place){.file = path},
                          "the %s is CSV; give it a name before the scene's", title);
    }
}

/* An output whose name is left out takes the scene's, and would replace it. */
static void check_output_names(const Options *options, Diagnostics *diagnostics) {
    const char *const svg = options->svg;
    const char *const dot = svg ? strrchr(svg, '.') : NULL;
    if (dot && !strchr(dot, '/') && !has_suffix(svg, ".svg")) {
        diagnostics_error(diagnostics, (Place){.file = svg},
                          "--svg writes SVG; give it a name that ends in .svg");
    }
    check_csv_name(options->table, "table", diagnostics);
    for (LogKind kind = 0; kind < LOG_KIND_COUNT && options->scenes.count == 0; kind++) {
        check_csv_name(options->logs[kind], log_format(kind)->title, diagnostics);
    }
}

static void fill_in_defaults(Options *options) {
    options->headless = options->headless || options->screen[0] > 0 || options->swept.count > 0 ||
                        options->checks.renews_hashes;
    options->clip_fps =
        options->max_fps == 0 ? USUAL_CLIP_FPS : min_of(options->max_fps, USUAL_MAX_FPS);
    if (options->max_fps == 0) {
        options->max_fps = options->kiosk ? KIOSK_MAX_FPS : USUAL_MAX_FPS;
    }
    if (options->idle == 0) {
        options->idle = options->kiosk ? KIOSK_IDLE : END_OF_TIME;
    }
}

bool options_parse(Options *options, int argc, char *const *argv, Diagnostics *diagnostics) {
    *options = (Options){.ticks = NO_LIMIT, .seconds = NO_LIMIT, .every = 1, .within = -1};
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
    free(parser.given.items);
    read_sweeps(options, diagnostics);
    if (options->clip) {
        choose_clip_format(options, diagnostics);
    }
    check_output_names(options, diagnostics);
    fill_in_defaults(options);
    if (diagnostics->errors == 0) {
        options_check_combinations(options, diagnostics);
    }
    return diagnostics->errors == 0;
}

void options_free(Options *options) {
    arena_free(&options->arena);
    sweep_free(&options->sweep);
    FREE_ALL(options->scenes.items, options->expect_files.items, options->lanes.items,
             options->marked.items, options->swept.items, options->presses.items);
}
