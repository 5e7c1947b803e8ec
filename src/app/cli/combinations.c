/* What options mean together: the defaults that depend on other options, and the combinations that
 * are refused. */
#include <string.h>
#include <unistd.h>

#include "app/catalog.h"
#include "app/files.h"
#include "options.h"
#include "ticklab/game/game.h"
#include "ticklab/text/spelling.h"

#define USUAL_MAX_FPS 120.0
#define USUAL_CLIP_FPS 30.0
#define KIOSK_MAX_FPS 60.0
#define KIOSK_IDLE (900 * SECOND)

static void add_file(Options *options, const char *path, FileUse use, const char *title) {
    if (path) {
        ARRAY_PUSH(options->files, (NamedFile){path, use, title});
    }
}

/* An output must not overwrite the program that a command runs. Any word of the command may be that
 * program's file, so every word is added. */
static void add_program(Options *options, const char *command) {
    static const char separators[] = " \t'\"<>|;&";
    while (command && *command) {
        const size_t length = strcspn(command, separators);
        add_file(options, arena_string(&options->arena, command, length), USE_PROGRAM, "a program");
        command += length + strspn(command + length, separators);
    }
}

static void list_files(Options *options) {
    for (size_t i = 0; i < options->scenes.count; i++) {
        add_file(options, options->scenes.items[i], USE_SCENE, "the scene");
        add_file(options, options->goldens.items[i], USE_OTHER_INPUT, "a golden trace");
    }
    for (LogKind kind = 0; kind < LOG_KIND_COUNT; kind++) {
        add_file(options, options->logs[kind], USE_OUTPUT, log_format(kind)->title);
    }
    add_file(options, options->record, USE_OUTPUT, "recording");
    add_file(options, options->table, USE_OUTPUT, "table");
    add_file(options, options->svg, USE_OUTPUT, "picture");
    add_file(options, options->clip, USE_OUTPUT, "clip");
    add_file(options, options->junit, USE_OUTPUT, "JUnit report");
    add_file(options, options->shrink, USE_OUTPUT, "shrunk scene");
    add_file(options, options->votes, USE_OUTPUT, "table of votes");
    add_program(options, options->loop);
    add_program(options, options->game);
    for (size_t i = 0; i < options->marked.count; i++) {
        add_program(options, options->marked.items[i]);
    }
    add_file(options, options->compare, USE_OTHER_INPUT, "the --compare file");
    add_file(options, options->capture, USE_CAPTURE, "the --frames capture");
    for (size_t i = 0; i < options->expect_files.count; i++) {
        add_file(options, options->expect_files.items[i], USE_OTHER_INPUT, "an --expect file");
    }
}

/* How many files of that use are given as "-". */
static int count_dashes(const Options *options, FileUse use) {
    int count = 0;
    for (size_t i = 0; i < options->files.count; i++) {
        count += options->files.items[i].use == use && file_is_dash(options->files.items[i].path);
    }
    return count;
}

const GivenOption *options_find_given(const Options *options, const char *name) {
    for (size_t i = 0; i < options->given.count; i++) {
        if (strcmp(options->given.items[i].name, name) == 0) {
            return &options->given.items[i];
        }
    }
    return NULL;
}

void options_complete(Options *options) {
    const bool has_screen = options->screen[0] > 0;
    const bool sweeps = options->swept.count > 0 || options->game;
    options->headless = options->headless || has_screen || sweeps ||
                        options->checks.renews_hashes || options->is_suite || options->junit ||
                        options->shrink;
    options->describes = options->help || options->version || options->list || options->print ||
                         options->completion != SHELL_NONE;
    options->is_live = !options->headless && options->marked.count == 0 && !options->print_loop &&
                       !options->describes;
    options->has_several_scenes = options->scenes.count > 1 || options->tour || options->is_suite;
    options->clip_fps =
        options->max_fps == 0 ? USUAL_CLIP_FPS : min_of(options->max_fps, USUAL_MAX_FPS);
    if (options->max_fps == 0) {
        options->max_fps = options->kiosk || options->join ? KIOSK_MAX_FPS : USUAL_MAX_FPS;
    }
    if (options->idle == 0) {
        options->idle = options->kiosk ? KIOSK_IDLE : END_OF_TIME;
    }
    list_files(options);
    options->cols = has_screen ? (int)options->screen[0] : USUAL_COLS;
    options->rows = has_screen ? (int)options->screen[1] : USUAL_ROWS;
    options->has_logs =
        options->logs[LOG_TRACE] || options->logs[LOG_FRAMES] || options->logs[LOG_DRAWN];
    options->has_end =
        options->headless || options->ticks != NO_LIMIT || options->seconds != NO_LIMIT;
    options->draws_screen = (has_screen || options->svg || options->clip) && !sweeps;
    options->prints_screen = has_screen && !sweeps;
    options->is_for_people = !options->json && !options->tap;
    options->takes_stdout = count_dashes(options, USE_OUTPUT) > 0;
}

/* A combination of options that is refused, and the message for it. */
typedef struct {
    bool applies; /* to this command line */
    const char *message;
} Clash;

static bool has_key_to_other_scene(const Options *options) {
    bool has = false;
    for (size_t i = 0; i < options->presses.count; i++) {
        const Action action = options->presses.items[i].action;
        has = has || action == ACTION_NEXT || action == ACTION_PREVIOUS || action == ACTION_SANDBOX;
    }
    return has;
}

static void report_clashes(const Clash *clashes, size_t count, Diagnostics *diagnostics) {
    for (size_t i = 0; i < count; i++) {
        if (clashes[i].applies) {
            diagnostics_error(diagnostics, NO_PLACE, "%s", clashes[i].message);
        }
    }
}

bool options_lack_capture(const Options *options) {
    const CaptureOptions *const reading = &options->capture_options;
    return (reading->column || reading->unit != 0 || reading->stamps || reading->lengths ||
            reading->swap_chain) &&
           !options->capture && !options->is_suite && sweep_longest_capture(&options->sweep) == 0;
}

static void check_files(const Options *options, Diagnostics *diagnostics) {
    const bool several = options->has_several_scenes;
    const CaptureOptions *const reading = &options->capture_options;
    bool has_golden = false;
    for (size_t i = 0; i < options->goldens.count; i++) {
        has_golden = has_golden || options->goldens.items[i];
    }
    const Clash clashes[] = {
        {several && options->has_logs,
         "--trace, --frame-log and --draw-log take one scene; run the scenes one at a time"},
        {several && (options->record || options->compare),
         "--record and --compare take one scene; run the scenes one at a time"},
        {several && options->headless && (options->table || options->svg || options->clip),
         "--table, --svg and --clip take one scene; run the scenes one at a time"},
        {options->shrink && (several || options->scenes.count == 0),
         "--shrink needs the file to write and exactly one scene, as in --shrink small.scene "
         "my.scene"},
        {options->shrink && (options->loop || options->checks.renews_hashes),
         "--shrink writes a scene that fails by itself, so it cannot be used with --loop or "
         "--update"},
        {options->is_suite && options->prints_screen,
         "--screen prints a scene's last frame, so it needs a scene and not a folder"},
        {count_dashes(options, USE_OUTPUT) > 1,
         "only one output can go to standard output ('-'); give the others a file"},
        {count_dashes(options, USE_SCENE) + count_dashes(options, USE_CAPTURE) +
                 count_dashes(options, USE_OTHER_INPUT) >
             1,
         "only one input can come from standard input ('-'); give the others a file"},
        {tolerance_is_given(options->within) && !options->compare && !options->agree &&
             !options->game && !has_golden,
         "--within needs --compare, --agree or --game; for an `expect` or `agree` line in a scene, "
         "write within= on that line"},
        {(!options->headless || options->marked.count > 0) && options_lack_capture(options),
         NO_CAPTURE_MESSAGE},
        {reading->stamps && reading->lengths,
         "--stamps and --lengths contradict each other; give one of them"},
        {!options->is_for_people && options->prints_screen,
         "--screen cannot be used with --json or --tap, since each replaces the summary; give one "
         "of them"},
        {options->headless && has_key_to_other_scene(options),
         "--keys: next, previous and sandbox open another scene, which a headless run cannot do; "
         "name the scenes on the command line"},
        {options->table && !options->headless && options->marked.count == 0,
         "--table needs --sweep, --headless or --mark; give one of them"},
    };
    report_clashes(clashes, COUNT_OF(clashes), diagnostics);
}

/* A capture is added to `settings` only when it is read, which is after these checks. */
SettingSet options_given_settings(const Options *options) {
    return options->settings.given | (options->capture ? SETTING_BIT(SETTING_FRAMES) : 0);
}

static void check_marking(const Options *options, Diagnostics *diagnostics) {
    const bool marks = options->marked.count > 0;
    const Clash clashes[] = {
        {options->kiosk && (options->loop || marks || options->game),
         "--kiosk starts no programs, so it cannot be used with --loop, --mark or --game"},
        {marks && (options->loop || options->scenes.count > 0 ||
                   (options_given_settings(options) & ~SETTING_BIT(SETTING_HZ)) != 0 ||
                   options->lanes.count > 0 || options->swept.count > 0),
         "--mark makes its own test runs, so it takes no scene, --lane, --loop or --sweep, and no "
         "setting except --hz; put a command of several words in quotes, and give --mark once for "
         "each command"},
        {!marks && (options->min_fps > 0 || options->waived != 0),
         "--min-fps and --waive say how --mark grades a loop; add --mark COMMAND"},
        {!marks && options->reports,
         "--reports names a folder for the reports of --mark; add --mark COMMAND"},
        {marks && (options->ticks != NO_LIMIT || options->seconds != NO_LIMIT ||
                   options->presses.count > 0 || options->expect_files.count > 0),
         "--mark makes its own test runs, so it cannot be used with --ticks, --seconds, --keys or "
         "--expect; to run your loop with those, use --loop"},
        {marks && (options->has_logs || options->record || options->compare || options->svg ||
                   options->clip || options->screen[0] > 0 || options->shrink),
         "--mark can write only its report, --json, --tap, --junit and --table; to save logs or "
         "pictures of your loop, use --loop"},
    };
    report_clashes(clashes, COUNT_OF(clashes), diagnostics);
}

static void check_game(const Options *options, Diagnostics *diagnostics) {
    bool sweeps_other_key = false;
    bool has_other_action = false;
    for (int i = 0; i < options->sweep.key_count; i++) {
        sweeps_other_key |= !(SETTING_BIT(options->sweep.keys[i].setting) & GAME_MACHINE_SETTINGS);
    }
    for (size_t i = 0; i < options->presses.count; i++) {
        has_other_action |= !script_takes_action(options->presses.items[i].action);
    }
    const SettingSet settings = options_given_settings(options) & ~SETTING_BIT(SETTING_TIMESCALE);
    const Clash clashes[] = {
        {options->scenes.count > 0 || options->tour || options->lanes.count > 0 || options->loop ||
             options->marked.count > 0,
         "--game runs no scene, and cannot be used with --tour, --lane, --loop or --mark; put a "
         "command of several words in quotes"},
        {sweeps_other_key || (settings & ~GAME_MACHINE_SETTINGS) != 0,
         "--game: the loop is the game's own, so ticklab cannot change its settings; you can give "
         "or sweep frames, jitter, uptime, display, vsync and limit, and give --timescale"},
        {has_other_action,
         "--game: --keys can press only " BUTTON_CHOICES ", and pause, faster, slower or normal"},
        {options->ticks != NO_LIMIT || options->paused,
         "--game: the ticks are the game's own, so --ticks and --paused cannot be used; set the "
         "run's length with --seconds"},
        {options->expect_files.count > 0 || options->compare || options->agree ||
             options->checks.renews_hashes || options->shrink,
         "--game makes its own comparison, so it cannot be used with --expect, --compare, --agree, "
         "--update or --shrink; to check a program's values, use --loop"},
        {options->has_logs || options->record || options->clip || options->table,
         "--game writes a report, --json, --tap, --junit or --svg, and no other output"},
    };
    report_clashes(clashes, COUNT_OF(clashes), diagnostics);
}

static void check_update(const Options *options, Diagnostics *diagnostics) {
    const CheckPolicy *const checks = &options->checks;
    const Clash clashes[] = {
        {options->swept.count > 0 || options->table || options->marked.count > 0,
         "--update takes its hashes from one run of each scene, so it cannot be used with --sweep, "
         "--table or --mark"},
        {checks->ignores_own || checks->ignores_stale_hashes,
         "--update renews the hashes that --no-checks and --allow-physics-change ignore; give one "
         "of them"},
        {file_is_dash(options->compare),
         "--update rewrites the --compare file, so that must be a file and not '-'"},
    };
    report_clashes(clashes, COUNT_OF(clashes), diagnostics);
}

/* In `--sweep frames=30 60` without quotes, the 60 would be taken for a scene. */
static bool has_number_for_scene(const Options *options) {
    bool has = false;
    for (size_t i = 0; i < options->scenes.count; i++) {
        const char *const name = options->scenes.items[i];
        has = has || (is_digit(first_byte(name)) && access(name, F_OK) != 0);
    }
    return has;
}

static void check_sweep(const Options *options, Diagnostics *diagnostics) {
    const Sweep *const sweep = &options->sweep;
    const Clash clashes[] = {
        {sweep->key_count > 0 &&
             (options->has_logs || options->record || options->compare || options->clip),
         "--sweep makes many runs, but logs, --record, --compare and --clip need a single run; a "
         "sweep can write --table, --svg, --json and --tap"},
        {sweep->key_count > 0 && has_number_for_scene(options),
         "a number was taken for a scene's name; put the values in quotes, as in --sweep "
         "'frames=30 60'"},
        {options->agree && (!options->headless || options->marked.count > 0), NO_POINTS_MESSAGE},
    };
    report_clashes(clashes, COUNT_OF(clashes), diagnostics);
    for (const SweptKey *key = sweep->keys; key < sweep->keys + sweep->key_count; key++) {
        if (key->is_setting && (options_given_settings(options) & SETTING_BIT(key->setting))) {
            diagnostics_error(
                diagnostics, NO_PLACE,
                "--%s is given and swept too; leave out either the option or its --sweep",
                key->name);
        }
    }
}

static void check_print_loop(const Options *options, Diagnostics *diagnostics) {
    bool has_output = false;
    for (size_t i = 0; i < options->files.count; i++) {
        has_output |=
            options->files.items[i].use != USE_SCENE && options->files.items[i].use != USE_CAPTURE;
    }
    const Clash clashes[] = {
        {options->has_several_scenes, "--print-loop prints one loop; give one scene, or none"},
        {has_output || options->swept.count > 0 || !options->is_for_people ||
             options->prints_screen || options->checks.renews_hashes,
         "--print-loop runs nothing, and takes only settings, --lane and a scene; to run the "
         "program, save it and give it to --loop or --mark"},
    };
    if (options->print_loop) {
        report_clashes(clashes, COUNT_OF(clashes), diagnostics);
    } else if (options->of_lane > 0) {
        diagnostics_error(diagnostics, NO_PLACE,
                          "--of-lane chooses a lane for --print-loop; give both");
    }
}

/* In `--print loop --hz 30` the rate would be ignored, and in `--list --expect FILE` the checks.
 * --headless and the options for the terminal are let through, since a shell alias or a wrapper may
 * add them to every command. */
static void check_printing(const Options *options, Diagnostics *diagnostics) {
    const char *const name = options->print ? "print" : options->list ? "list" : "completion";
    for (size_t i = 0; i < options->given.count; i++) {
        const GivenOption *const other = &options->given.items[i];
        if (!other->is_for_viewers && strcmp(other->name, name) != 0 &&
            strcmp(other->name, "headless") != 0) {
            diagnostics_error(diagnostics, NO_PLACE,
                              "--%s only prints fixed text, so it cannot be used with --%s", name,
                              other->name);
        }
    }
    if (options->scenes.count > 0) {
        diagnostics_error(diagnostics, NO_PLACE,
                          "--%s only prints fixed text, so leave out '%.60s'", name,
                          options->scenes.items[0]);
    }
}

/* If a script means its folder of tests and gets the built-in scene, it passes without them. */
static void check_ambiguous_names(const Options *options, Diagnostics *diagnostics) {
    for (size_t i = 0; i < options->scenes.count && options->headless; i++) {
        const char *const name = options->scenes.items[i];
        if (origin_names_builtin(name) && folder_has_scenes(name)) {
            diagnostics_error(diagnostics, (Place){.file = name},
                              "both a folder of scenes and a built-in scene have this name; write "
                              "./%s for the folder, or run the built-in scene from another folder",
                              name);
        }
    }
}

static void check_class(const Options *options, Diagnostics *diagnostics) {
    const Clash clashes[] = {
        {options->host && (options->headless || options->marked.count > 0 || options->print_loop),
         "--host shares a run on a terminal, and this one is headless"},
        {options->votes && !options->host, "--votes is written by the host; give --host PATH"},
        {options->name && !options->join,
         "--name is the name under which a viewer joins a class; give --join PATH"},
        {options->join && options->scenes.count > 0,
         "--join takes no scene, since the host chooses the scenes"},
    };
    report_clashes(clashes, COUNT_OF(clashes), diagnostics);
    for (size_t i = 0; i < options->given.count && options->join; i++) {
        if (!options->given.items[i].is_for_viewers) {
            diagnostics_error(diagnostics, NO_PLACE,
                              "--join only watches the host's run, so it takes no --%s",
                              options->given.items[i].name);
        }
    }
}

void options_check_combinations(const Options *options, Diagnostics *diagnostics) {
    if (options->help || options->version) {
        return;
    }
    if (options->describes) {
        check_printing(options, diagnostics);
        return;
    }
    if (options->lanes.count > MAX_LANES) {
        diagnostics_error(diagnostics, NO_PLACE, "--lane: there can be at most %d lanes",
                          MAX_LANES);
    }
    check_ambiguous_names(options, diagnostics);
    check_files(options, diagnostics);
    check_marking(options, diagnostics);
    check_class(options, diagnostics);
    if (options->game) {
        check_game(options, diagnostics);
    }
    if (options->checks.renews_hashes) {
        check_update(options, diagnostics);
    }
    check_print_loop(options, diagnostics);
    check_sweep(options, diagnostics);
}
