/* --game: chooses the machines, plays the game on each, and reports the verdicts. */
#include "ticklab/game/game.h"

#include "internal.h"
#include "jobs.h"

#define USUAL_LENGTH (10 * SECOND)
#define LEAST_LENGTH (SECOND / 2)
#define USUAL_MACHINES "frames=30 60 144"

enum { MOST_PRINTED_CHARTS = 4, MOST_SAVED_CHARTS = 16 };

/* The runs are one for each machine, and then the reference machine's second. */
typedef struct {
    App *app;
    ARRAY_OF(Play) plays;
    size_t reference;
    size_t frames; /* in all scripts */
    RealTime length;
} GameRuns;

/* Returns false. */
PRINTF_LIKE(2) static bool game_error(const GameRuns *runs, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_verror(&runs->app->report.messages, (Place){.file = runs->app->options.game},
                       format, arguments);
    va_end(arguments);
    return false;
}

/* Unless it is stated, a run covers each capture, and lasts a second past its last key. */
static RealTime length_of_runs(const Options *options) {
    const TimedPresses *const keys = &options->presses;
    const RealTime captured = options->capture
                                  ? pattern_length(options->settings.values.loop.frames)
                                  : sweep_longest_capture(&options->sweep);
    const RealTime past_keys = keys->count > 0 ? ARRAY_LAST(*keys)->time + SECOND : 0;
    return options->seconds != NO_LIMIT ? options->seconds
                                        : int64_max(USUAL_LENGTH, int64_max(captured, past_keys));
}

/* Reports and returns false if a key would go untested. */
static bool keys_fit(const GameRuns *runs) {
    const TimedPresses *const keys = &runs->app->options.presses;
    for (size_t i = 0; i < keys->count; i++) {
        const TimedPress *const key = &keys->items[i];
        const char *const name = action_info(key->action)->name;
        if (key->stroke != STROKE_UP &&
            real_seconds(runs->length - key->time) < 2 * GAME_TIME_TOLERANCE) {
            return game_error(
                runs,
                "the key '%s' at %s s comes too late to be tested, since the runs end at %s s",
                name, number_exact(real_seconds(key->time)).text,
                number_exact(real_seconds(runs->length)).text);
        }
        if (i > 0 && key->stroke == STROKE_UP && key[-1].stroke == STROKE_DOWN &&
            key[-1].action == key->action && key[-1].time == key->time) {
            return game_error(
                runs, "the key '%s' is held for no time, so the game would not see it", name);
        }
    }
    return true;
}

static bool is_long_enough(const GameRuns *runs) {
    return runs->length >= LEAST_LENGTH ||
           game_error(runs, "--seconds must be at least %g, or there is too little to compare",
                      real_seconds(LEAST_LENGTH));
}

static bool add_run(GameRuns *runs, const LoopDef *machine, const char *label) {
    Play play = {.label = label};
    const bool fits = script_plan(&play.script, machine, &runs->app->options.presses, runs->length,
                                  MAX_GAME_FRAMES - runs->frames);
    runs->frames += play.script.count - 1;
    ARRAY_PUSH(runs->plays, play);
    return fits || game_error(runs,
                              "the runs would have more than the limit of %d frames in all; give "
                              "fewer --seconds or machines",
                              MAX_GAME_FRAMES);
}

static Settings settings_with(const SettingChanges *changes) {
    Settings settings = settings_default();
    settings_apply(&settings, changes);
    return settings;
}

/* "30 fps" for a steady machine, and otherwise its settings. */
static const char *label_of(const SweepPoint *point, const Settings *machine, SettingSet differing,
                            Options *options) {
    Text label = {0};
    const char *frames = options->capture;
    for (int i = 0; i < point->sweep->key_count; i++) {
        frames = point->sweep->keys[i].captures && point->capture ? point->values[i] + 1 : frames;
    }
    if (frames) {
        text_add_printable(&label, frames);
    } else if (machine->loop.frames.count == 1) {
        text_format(&label, "%.5g fps", 1 / span_seconds(machine->loop.frames.items[0].length));
    } else {
        setting_write(&label, machine, SETTING_FRAMES);
    }
    keys_write(&label, &SETTING_KEYS, differing & ~SETTING_BIT(SETTING_FRAMES), machine);
    return text_keep(&options->arena, &label);
}

/* The reference machine has only the timescale from the options. It goes where the sweep has it, or
 * else first. */
static bool plan_runs(GameRuns *runs) {
    Options *const options = &runs->app->options;
    bool has_frames = options->settings.given & SETTING_BIT(SETTING_FRAMES);
    for (int i = 0; i < options->sweep.key_count; i++) {
        has_frames = has_frames || options->sweep.keys[i].captures;
    }
    bool good =
        has_frames || sweep_add_key(&options->sweep, USUAL_MACHINES, &runs->app->report.messages);
    const size_t count = sweep_point_count(&options->sweep);
    if (good && count > MAX_GAME_MACHINES) {
        return game_error(runs, "the sweep makes %zu machines, and the limit is %d", count,
                          MAX_GAME_MACHINES);
    }
    const PatternItem steady = {span_period((Ratio){REFERENCE_FPS, 1}), 1};
    Settings reference = settings_with(&(SettingChanges){
        options->settings.given & SETTING_BIT(SETTING_TIMESCALE), options->settings.values});
    reference.loop.frames = (Pattern){&steady, 1};
    size_t place = 0;
    for (size_t i = 0; i < count && good; i++) {
        const SweepPoint point = sweep_point(&options->sweep, i);
        SceneExtras extras = {.options = options->settings};
        sweep_set_options(&point, &extras, &options->arena);
        const Settings machine = settings_with(&extras.options);
        const SettingSet differing = settings_differing(&reference, &machine);
        place = differing == 0 ? runs->plays.count : place;
        good = differing == 0 ||
               add_run(runs, &machine.loop, label_of(&point, &machine, differing, options));
    }
    good = good &&
           (runs->plays.count > 0 || game_error(runs,
                                                "there is no machine to compare with the one at %d "
                                                "fps; give others, as in --sweep 'frames=30 144'",
                                                REFERENCE_FPS)) &&
           add_run(runs, &reference.loop, "60 fps");
    if (good) {
        const Play play = runs->plays.items[--runs->plays.count];
        ARRAY_INSERT(runs->plays, place, play);
        runs->reference = place;
    }
    return good && add_run(runs, &reference.loop, "60 fps again");
}

static void play_one(void *context, size_t index, Text *result) {
    const GameRuns *const runs = context;
    Play *const play = &runs->plays.items[index];
    play_run(play, runs->app->options.game, MAX_GAME_NUMBERS / runs->frames * play->script.count,
             signals_ending);
    play_pack(play, result);
}

/* There are always several jobs, so each has run in a process of its own. */
static void take_play(void *context, size_t index, const Text *result, const char *cause) {
    const GameRuns *const runs = context;
    Play *const play = &runs->plays.items[index];
    if (result) {
        play_unpack(play, result);
    } else {
        Text failure = {0};
        text_format(&failure, "could not be run: %s", cause);
        play->failure = text_keep(&play->arena, &failure);
        play->remarks = "";
    }
}

static bool has_button_press(const TimedPresses *presses) {
    bool has = false;
    for (size_t i = 0; i < presses->count; i++) {
        has = has || action_is_button(presses->items[i].action);
    }
    return has;
}

/* Reports the first run that broke. The others would mostly say the same. */
static bool all_were_played(const GameRuns *runs) {
    if (signals_ending() != 0) {
        return game_error(runs, "interrupted");
    }
    for (const Play *play = runs->plays.items; play < runs->plays.items + runs->plays.count;
         play++) {
        if (play->failure) {
            game_error(runs, "the program %s [%s]", play->failure, play->label);
            text_add(&runs->app->report.messages.text, play->remarks);
            return false;
        }
        if (!play->wants_keys && has_button_press(&runs->app->options.presses)) {
            return game_error(
                runs,
                "--keys would not reach the program: its first answer must have the line `keys`");
        }
    }
    return true;
}

static bool all_have_numbers(const GameRuns *runs, const Judgement *judgement) {
    bool good = judgement->values.count > 0 ||
                game_error(runs, "the program reported no value, so there is nothing to compare; "
                                 "before `render`, it must write lines such as: value x 1.5");
    for (size_t i = 0; i < judgement->values.count; i++) {
        const GameValue *const value = &judgement->values.items[i];
        good = (value->range.low <= value->range.high ||
                game_error(runs, "the value '%s' never had a number, so it cannot be compared",
                           value->name)) &&
               good;
    }
    text_add(&runs->app->report.messages.text,
             good ? "" : runs->plays.items[runs->reference].remarks);
    return good;
}

static void add_as_comment(Text *out, const char *text) {
    for (; *text; text += strcspn(text, "\n") + 1) {
        text_format(out, "# %.*s\n", (int)strcspn(text, "\n"), text);
    }
}

static void report_value(Report *report, const Judgement *judgement, const GameValue *value) {
    const Options *const options = report->options;
    const Status status = value->verdict == VALUE_SAME ? STATUS_OK : STATUS_FAILED;
    Text details = {0};
    if (status != STATUS_OK) {
        game_write_details(&details, judgement, value);
    }
    report_raise(report, status);
    report_add_case(report, options->game, value->name, status, text_string(&details), 0);
    report_tap_point(report, status == STATUS_OK, value->name, "", NULL);
    if (options->json) {
        text_add(&report->out, options->tap ? "# " : "");
        game_write_json(&report->out, judgement, value);
    } else if (options->tap) {
        add_as_comment(&report->out, text_string(&details));
    } else if (status != STATUS_OK) {
        text_format(&report->out, "\n%s", text_string(&details));
    }
    text_free(&details);
}

static Tolerance tolerance_of(const Options *options) {
    return tolerance_is_given(options->within) ? options->within : USUAL_GAME_TOLERANCE;
}

static void report_for_people(const GameRuns *runs, const Judgement *judgement) {
    Report *const report = &runs->app->report;
    Charts charts = game_charts(judgement, MOST_PRINTED_CHARTS);
    size_t differing = 0;
    for (size_t i = 0; i < judgement->values.count; i++) {
        differing += judgement->values.items[i].verdict != VALUE_SAME;
    }
    charts_print(report, &charts);
    arena_free(&charts.arena);
    text_format(&report->out,
                "\n%zu of %zu values are the same on all machines, to within %g s and %s.\n",
                judgement->values.count - differing, judgement->values.count, GAME_TIME_TOLERANCE,
                tolerance_text(tolerance_of(report->options)).text);
}

/* A game that stays in its menu is the same on all machines, whatever is wrong with it. */
static bool any_value_changed(const Judgement *judgement) {
    bool changed = false;
    for (size_t i = 0; i < judgement->values.count; i++) {
        changed = changed || !game_value_is_constant(&judgement->values.items[i]);
    }
    return changed;
}

static void report_judgement(const GameRuns *runs, const Judgement *judgement) {
    Report *const report = &runs->app->report;
    const Options *const options = report->options;
    if (options->is_for_people) {
        text_add_printable(&report->out, options->game);
        text_format(&report->out, ": %s s on each machine\n\n",
                    number_exact(real_seconds(runs->length)).text);
        game_write_table(&report->out, judgement);
    }
    for (size_t i = 0; i < judgement->values.count; i++) {
        report_value(report, judgement, &judgement->values.items[i]);
    }
    if (options->is_for_people && any_value_changed(judgement)) {
        report_for_people(runs, judgement);
    }
    if (options->svg) {
        Charts charts = game_charts(judgement, MOST_SAVED_CHARTS);
        charts_write_svg(report, &charts, options->game);
        arena_free(&charts.arena);
    }
}

/* Reports and returns false if the game could not be tested. */
static bool play_and_judge(GameRuns *runs) {
    const Options *const options = &runs->app->options;
    jobs_run(&(Jobs){runs->plays.count, "runs", runs, play_one, take_play}, &runs->app->report);
    if (!all_were_played(runs)) {
        return false;
    }
    const Plays plays = {runs->plays.items, runs->plays.count - 1, runs->reference,
                         ARRAY_LAST(runs->plays)};
    Judgement judgement = game_judge(plays, tolerance_of(options));
    bool good = all_have_numbers(runs, &judgement);
    if (good) {
        report_judgement(runs, &judgement);
        good = any_value_changed(&judgement) ||
               game_error(runs, "no value ever changed, so nothing was tested; give --keys that "
                                "start the game, or report a value that moves");
    }
    judgement_free(&judgement);
    return good;
}

void game_main(App *app) {
    Report *const report = &app->report;
    GameRuns runs = {.app = app, .length = length_of_runs(&app->options)};
    report_flush(report);
    const ReportMark mark = report_begin_part(report);
    const bool is_planned =
        (!options_lack_capture(&app->options) || game_error(&runs, NO_CAPTURE_MESSAGE)) &&
        keys_fit(&runs) && is_long_enough(&runs) && plan_runs(&runs);
    if (!is_planned || !play_and_judge(&runs)) {
        report_bad_scene(report, app->options.game);
        report_end_case(report, mark, app->options.game, "");
    }
    for (size_t i = 0; i < runs.plays.count; i++) {
        play_free(&runs.plays.items[i]);
    }
    free(runs.plays.items);
}
