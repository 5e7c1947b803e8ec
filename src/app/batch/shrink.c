/* --shrink: finds the simplest frames on which a failed check still fails.
 *
 * A candidate is a list of frames, after which the machine goes on at a steady 60 fps. Each one is
 * written as a scene, read back and run, so the file that is kept is known to fail. The search is
 * delta debugging: it tries to leave out a half of the list, then a quarter, and so on. */
#include <inttypes.h>

#include "internal.h"
#include "jobs.h"
#include "ticklab/scene/write.h"

/* The search ends after this long, or after SEARCH_RUNS times as long as the first run took. */
#define LEAST_SEARCH_TIME (30 * SECOND)
/* A candidate may fail this much later than the best one so far. */
#define LATER_FAILURE SECOND
#define STEADY_FRAME span_period((Ratio){60, 1})

enum { SEARCH_RUNS = 50, MOST_FRAMES = 2000000, MOST_DIGITS = 4, MOST_NAMED_ITEMS = 8 };

typedef struct {
    Span length;           /* as a `frames` list gives it */
    RealTime real;         /* with any wait for the ticks' cost, the limiter or the display */
    RealTime original_end; /* in the run that failed; it says which keys go with the frame */
} ListedFrame;

typedef ARRAY_OF(ListedFrame) FrameList;

/* How far a run had come when it failed. */
typedef struct {
    bool is_found;
    bool has_value; /* a check that fails for lack of a value is another failure */
    RealTime time;
    int64_t frames;
} Failure;

typedef struct {
    App app; /* a copy, with a report that is thrown away */
    int listing;
    const Scene *scene;
    TimedPresses presses; /* those of --keys that are still needed */

    /* What failed in the first run. */
    FrameList recorded[MAX_LANES];
    int lane;
    const Check *check; /* NULL if the world blew up */
    When length;        /* for an `end` check, the length of the run */
    RealTime longest;   /* the real time of the first run */

    FrameList best;
    Failure failure; /* on `best` */
    RealTime deadline;
    Progress progress;
} Shrinker;

static void run_quietly(Shrinker *shrinker, Scene *scene, const SweepPoint *point,
                        const RunWatcher *watcher) {
    Report *const report = &shrinker->app.report;
    *report = (Report){.options = &shrinker->app.options, .point = point, .is_held = true};
    headless_run(&shrinker->app, scene, shrinker->listing, watcher);
    report_free(report);
}

/* The first run. */

/* Without a display or a limiter, jitter becomes a part of each frame's length. */
static bool record_frame(void *context, const Sim *sim, SimNews news) {
    (void)sim;
    FrameList *const frames = &((Shrinker *)context)->recorded[news.lane->index];
    const Machine *const machine = &news.lane->machine;
    const LoopDef *const def = &news.lane->loop.def;
    if (news.kind == LANE_DREW && frames->count <= MOST_FRAMES) {
        const bool has_noise = span_is_positive(def->jitter) && !is_paced(def);
        ARRAY_PUSH(*frames, (ListedFrame){has_noise ? span_from_ns(machine->last_length)
                                                    : machine->last_work,
                                          machine->last_length, machine->last_end});
    }
    return true;
}

static bool has_blown_up(const Lane *lane) {
    return world_status(lane->state.world).condition == WORLD_BLOWN_UP;
}

/* `result` is NULL for a blow-up. */
static void note_failure(Shrinker *shrinker, const Lane *lane, const Measurement *result) {
    const Options *const options = &shrinker->app.options;
    const When stated = lane_def(lane)->length;
    const bool ends_at_tick =
        options->ticks != NO_LIMIT ||
        (options->seconds == NO_LIMIT && (stated.kind == WHEN_TICK || stated.kind == WHEN_GAME));
    const RealTime real = lane_instant(lane).real;
    shrinker->lane = lane->index;
    shrinker->longest = real;
    shrinker->check =
        result ? &shrinker->scene->checks.items[result->check - lane->scene->checks.items] : NULL;
    shrinker->length = ends_at_tick ? (When){WHEN_TICK, .tick = lane->state.tick}
                                    : (When){WHEN_REAL, .time = span_from_ns(real)};
    shrinker->failure = (Failure){true, result && result->has_value, real, lane->frame_number};
}

/* Chooses the check that failed at the earliest tick, or else a blow-up. */
static bool choose_failure(void *context, const Sim *sim) {
    Shrinker *const shrinker = context;
    const Measurement *first = NULL;
    for (const Lane *lane = sim->lanes; lane < sim->lanes + sim->lane_count; lane++) {
        const Measurements *const checks = &sim->monitors[lane->index].measurements;
        if (!shrinker->failure.is_found && has_blown_up(lane) && !checks_expect_blow_up(checks)) {
            note_failure(shrinker, lane, NULL);
        }
        for (size_t i = 0; i < checks->check_count; i++) {
            const Measurement *const result = &checks->list.items[i];
            if (result->verdict == VERDICT_FAILED && (!first || result->tick < first->tick)) {
                first = result;
                note_failure(shrinker, lane, result);
            }
        }
    }
    return true;
}

/* Writing a candidate as a scene. */

static Pattern pattern_of(const FrameList *frames, int64_t steady_frames, Arena *arena) {
    PatternItem *const items = arena_alloc(arena, frames->count + 1, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < frames->count + (steady_frames > 0); i++) {
        const PatternItem item = i < frames->count ? (PatternItem){frames->items[i].length, 1}
                                                   : (PatternItem){STEADY_FRAME, steady_frames};
        if (count > 0 && span_compare(items[count - 1].length, item.length) == 0) {
            items[count - 1].repeat += item.repeat;
        } else {
            items[count++] = item;
        }
    }
    items[0].repeat = count == 1 ? 1 : items[0].repeat; /* A list repeats by itself. */
    return (Pattern){items, count};
}

/* A key is sampled by the first frame that ends after it. An `at` line does the same if its time
 * falls within the frame before. The time is a whole millisecond if that frame is long enough. */
static When when_sampled_after(RealTime end, RealTime length) {
    const RealTime rounded = (end - MICROSECOND) / MILLISECOND * MILLISECOND;
    return length == 0
               ? (When){.kind = WHEN_TICK}
               : (When){WHEN_REAL,
                        .time = span_from_ns(rounded > end - length + MICROSECOND ? rounded : end)};
}

/* Writes the keys as `at` lines. Each key stays with the frame that sampled it, or else moves to
 * the next one that is left. The key `hitch` is left out, since its long frame is in the list. */
static void add_keys(Scene *scene, const TimedPresses *presses, const FrameList *frames) {
    static const CommandKind kinds[] = {
        [STROKE_TAP] = COMMAND_PRESS, [STROKE_DOWN] = COMMAND_HOLD, [STROKE_UP] = COMMAND_LET_GO};
    ListedFrame before = {0};
    RealTime now = 0;
    size_t next = 0;
    for (size_t i = 0; i < presses->count; i++) {
        const TimedPress press = presses->items[i];
        for (; next < frames->count && frames->items[next].original_end < press.time; next++) {
            before = frames->items[next];
            now += before.real;
        }
        const RealTime since = next < frames->count ? 0 : press.time - before.original_end;
        const RealTime steady = span_ceil(STEADY_FRAME);
        const int64_t steady_frames = span_count(span_from_ns(since - 1), STEADY_FRAME);
        const When when =
            when_sampled_after(now + span_ceil(span_times(STEADY_FRAME, steady_frames)),
                               steady_frames > 0 ? steady : before.real);
        if (press.action != ACTION_HITCH) {
            ARRAY_PUSH(scene->cues,
                       (Cue){when,
                             EVERY_LANE,
                             {kinds[press.stroke], .action = first_button_of(press.action)},
                             .player = action_is_second_button(press.action)});
        }
    }
}

/* A copy of the scene with only the lane and the check that failed. It shares most of its lists. */
static Scene reduced_scene(const Shrinker *shrinker) {
    Scene scene = *shrinker->scene;
    scene.arena = (Arena){0};
    scene.settings = scene_lane_settings(shrinker->scene, shrinker->lane);
    scene.settings.loop.jitter =
        is_paced(&scene.settings.loop) ? scene.settings.loop.jitter : (Span){0};
    scene.lanes[0] = (LaneDef){.label = ""};
    scene.lane_count = 1;
    scene.lesson = (LessonDef){0};
    scene.sweep = (SweepDef){0};
    scene.notes.count = 0;
    ARRAY_UNSHARE(scene.cues);
    ARRAY_UNSHARE(scene.logic.rules);
    ARRAY_KEEP_IF(scene.cues, i, is_for_lane(scene.cues.items[i].lane, shrinker->lane));
    ARRAY_KEEP_IF(scene.logic.rules, i,
                  is_for_lane(scene.logic.rules.items[i].lane, shrinker->lane));
    ARRAY_FORGET(scene.checks);
    if (shrinker->check) {
        ARRAY_PUSH(scene.checks, *shrinker->check);
    }
    return scene;
}

static bool is_end_check(const Shrinker *shrinker) {
    return shrinker->check && shrinker->check->when.kind == WHEN_END;
}

/* The run ends as `end` says, unless the check is one of the run's end. */
static Text write_candidate(const Shrinker *shrinker, const FrameList *frames, Failure end) {
    Scene scene = reduced_scene(shrinker);
    scene.lanes[0].length = is_end_check(shrinker)
                                ? shrinker->length
                                : (When){WHEN_REAL, .time = span_from_ns(end.time)};
    scene.settings.loop.frames =
        pattern_of(frames, end.frames - (int64_t)frames->count, &scene.arena);
    add_keys(&scene, &shrinker->presses, frames);
    Text text = {0};
    FILE *const stream = open_memstream(&text.bytes, &text.length);
    if (stream) {
        scene_write(stream, &scene);
        fclose(stream);
    }
    text.capacity = text.length;
    arena_free(&scene.arena);
    FREE_ALL(scene.cues.items, scene.logic.rules.items, scene.checks.items);
    return text;
}

/* Running a candidate. */

static bool look_for_failure(Failure *failure, const Sim *sim) {
    const Lane *const lane = &sim->lanes[0];
    const Measurements *const checks = &sim->monitors[0].measurements;
    const Measurement *const result = checks->check_count > 0 ? checks->list.items : NULL;
    if (!failure->is_found && (result ? result->verdict == VERDICT_FAILED : has_blown_up(lane))) {
        *failure = (Failure){true, result && result->has_value, lane_instant(lane).real,
                             lane->frame_number};
    }
    return failure->is_found;
}

static bool follow_candidate(void *context, const Sim *sim, SimNews news) {
    return news.kind != LANE_DREW || !look_for_failure(context, sim);
}

static bool finish_candidate(void *context, const Sim *sim) {
    look_for_failure(context, sim);
    return true;
}

/* Returns the same failure as the first run's, or none. */
static Failure run_text(Shrinker *shrinker, const Text *text) {
    Diagnostics unused = {0};
    Failure failure = {0};
    Scene *const scene =
        scene_parse(&(Source){"", text_string(text), text->length, NULL}, NULL, &unused);
    if (scene) {
        run_quietly(shrinker, scene, &AS_WRITTEN,
                    &(RunWatcher){&failure, follow_candidate, finish_candidate});
    }
    diagnostics_free(&unused);
    failure.is_found = failure.is_found && failure.has_value == shrinker->failure.has_value &&
                       signals_ending() == 0;
    return failure;
}

/* An ending at that time, with so many steady frames that the list never starts again. */
static Failure ending_by(RealTime time) {
    return (Failure){.time = time,
                     .frames = MOST_FRAMES + span_count(span_from_ns(time), STEADY_FRAME)};
}

static RealTime time_limit(const Shrinker *shrinker) {
    return int64_min(shrinker->longest, shrinker->failure.time + LATER_FAILURE);
}

static Failure run_frames(Shrinker *shrinker, const FrameList *frames, Failure end) {
    Text text = write_candidate(shrinker, frames, end);
    const Failure failure = run_text(shrinker, &text);
    text_free(&text);
    return failure;
}

/* Takes ownership of the frames. If they fail, they become the best, cut off at the failure. */
static bool try_frames(Shrinker *shrinker, FrameList frames) {
    const Failure failure = run_frames(shrinker, &frames, ending_by(time_limit(shrinker)));
    free(failure.is_found ? shrinker->best.items : frames.items);
    if (failure.is_found) {
        frames.count = (size_t)int64_min((int64_t)frames.count, failure.frames);
        shrinker->best = frames;
        shrinker->failure = failure;
    }
    if (progress_is_due(&shrinker->progress)) {
        progress_show(&shrinker->progress, "shrinking: it fails in %" PRId64 " frames so far",
                      shrinker->failure.frames);
    }
    return failure.is_found;
}

/* The search. */

static bool may_go_on(const Shrinker *shrinker) {
    return signals_ending() == 0 && clock_now() < shrinker->deadline;
}

/* The list, with `count` frames from `first` on replaced by frames of one length that take as long,
 * or by none if `length` is 0. */
static FrameList with_replaced(const FrameList *frames, size_t first, size_t count, Span length) {
    RealTime time = 0;
    for (size_t i = first; i < first + count; i++) {
        time += frames->items[i].real;
    }
    const int64_t added =
        length.ns > 0
            ? int64_min(MOST_FRAMES, span_count(span_from_ns(time + length.ns / 2), length))
            : 0;
    const RealTime end = frames->items[first + count - 1].original_end;
    FrameList replaced = {0};
    ARRAY_ASSIGN(replaced, frames->items, first);
    for (int64_t left = added; left-- > 0;) {
        const RealTime after = span_times(length, left).ns;
        ARRAY_PUSH(replaced,
                   (ListedFrame){length, span_times(length, left + 1).ns - after, end - after});
    }
    for (size_t i = first + count; i < frames->count; i++) {
        ARRAY_PUSH(replaced, frames->items[i]);
    }
    return replaced;
}

static bool are_steady(const ListedFrame *frames, size_t count) {
    size_t steady = 0;
    while (steady < count && span_compare(frames[steady].length, STEADY_FRAME) == 0) {
        steady++;
    }
    return steady == count;
}

static int compare_lengths(const void *left, const void *right) {
    return span_compare(((const ListedFrame *)left)->length, ((const ListedFrame *)right)->length);
}

/* Tries one steady rate: the list's median, rounded to whole frames a second. */
static bool try_median_rate(Shrinker *shrinker) {
    FrameList sorted = shrinker->best;
    ARRAY_UNSHARE(sorted);
    ARRAY_SORT(sorted, compare_lengths);
    const double fps = 1 / span_seconds(sorted.items[sorted.count / 2].length);
    free(sorted.items);
    ListedFrame whole_run = {.real = time_limit(shrinker) + SECOND};
    whole_run.original_end = whole_run.real;
    return fps >= 1 && try_frames(shrinker, with_replaced(&(FrameList){&whole_run, 1, 1}, 0, 1,
                                                          span_period((Ratio){llround(fps), 1})));
}

/* Tries to leave out each run of `size` frames, or else to make it steady. Returns whether any of
 * that worked. */
static bool simplify_runs(Shrinker *shrinker, size_t size) {
    const FrameList *const best = &shrinker->best;
    bool has_changed = false;
    for (size_t first = 0; first < best->count && may_go_on(shrinker);) {
        const size_t count = size < best->count - first ? size : best->count - first;
        /* Among steady frames, leaving out this run gives the list that has just been tried. */
        const bool is_tried = first >= size && are_steady(best->items + first - size, size + count);
        if (!is_tried && try_frames(shrinker, with_replaced(best, first, count, (Span){0}))) {
            has_changed = true;
            continue;
        }
        has_changed |= !are_steady(best->items + first, count) &&
                       try_frames(shrinker, with_replaced(best, first, count, STEADY_FRAME));
        first += count;
    }
    return has_changed;
}

/* Rounds each frame that is left down to the fewest digits that will do. */
static void round_frames(Shrinker *shrinker) {
    for (size_t i = 0; i < shrinker->best.count; i++) {
        const ListedFrame frame = shrinker->best.items[i];
        RealTime unit = 1;
        while (unit <= frame.length.ns / 10) {
            unit *= 10;
        }
        bool is_done = frame.length.part > 0; /* It is an exact rate, such as 144 a second. */
        for (int digits = 1; digits <= MOST_DIGITS && !is_done && may_go_on(shrinker);
             digits++, unit /= 10) {
            const RealTime rounded = frame.length.ns / unit * unit;
            FrameList frames = shrinker->best;
            is_done = rounded == frame.length.ns;
            if (!is_done) {
                ARRAY_UNSHARE(frames);
                frames.items[i] = (ListedFrame){
                    span_from_ns(rounded), int64_max(1, frame.real + rounded - frame.length.ns),
                    frame.original_end};
                is_done = try_frames(shrinker, frames);
            }
        }
    }
}

static void simplify_list(Shrinker *shrinker) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t size = shrinker->best.count; size > 1;) {
            size = (size + 1) / 2;
            has_changed = simplify_runs(shrinker, size) || has_changed;
        }
    }
    round_frames(shrinker);
}

static bool try_again(Shrinker *shrinker) {
    FrameList frames = shrinker->best;
    ARRAY_UNSHARE(frames);
    return try_frames(shrinker, frames);
}

/* Tries a run of one frame, then two, four and so on. An `end` check often fails in any run that is
 * too short, so a length counts only if the check passes on steady frames. */
static void shorten_run(Shrinker *shrinker) {
    const When whole = shrinker->length;
    for (RealTime time = shrinker->best.items[0].real;
         time < shrinker->longest && may_go_on(shrinker); time *= 2) {
        shrinker->length = (When){WHEN_REAL, .time = span_from_ns(time)};
        if (!run_frames(shrinker, &(FrameList){0}, ending_by(time)).is_found &&
            try_again(shrinker)) {
            return;
        }
    }
    shrinker->length = whole;
}

static void drop_keys(Shrinker *shrinker) {
    TimedPresses *const presses = &shrinker->presses;
    for (size_t next = 0; next < presses->count && may_go_on(shrinker);) {
        const TimedPress press = presses->items[next];
        ARRAY_KEEP_IF(*presses, i, i != next);
        if (!try_again(shrinker)) {
            ARRAY_INSERT(*presses, next, press);
            next++;
        }
    }
}

static void search(Shrinker *shrinker) {
    const Failure on_steady = run_frames(shrinker, &(FrameList){0}, ending_by(shrinker->longest));
    if (on_steady.is_found) {
        shrinker->best.count = 0;
        shrinker->failure = on_steady;
    } else if (shrinker->best.count > 0 && !try_median_rate(shrinker)) {
        simplify_list(shrinker);
    }
    if (is_end_check(shrinker) && shrinker->best.count > 0) {
        shorten_run(shrinker);
    }
    drop_keys(shrinker);
}

/* The result. */

static void describe_result(Text *out, const Shrinker *shrinker) {
    const int64_t count = shrinker->failure.frames;
    Arena arena = {0};
    const Pattern frames =
        pattern_of(&shrinker->best, count - (int64_t)shrinker->best.count, &arena);
    if (shrinker->check) {
        text_add(out, "the check at ");
        text_add_printable(out, shrinker->check->place.file);
        text_format(out, ":%" PRIu32 " fails", shrinker->check->place.line);
    } else {
        text_add(out, "the world of ");
        text_add_printable(out, shrinker->scene->file);
        text_add(out, " blows up");
    }
    text_format(out, " after %" PRId64 " frame%s", count, count == 1 ? "" : "s");
    if (are_steady(shrinker->best.items, shrinker->best.count)) {
        text_add(out, " at a steady 60 fps, so uneven frames are not the cause");
    } else if (frames.count <= MOST_NAMED_ITEMS) {
        text_add(out, ", on frames=");
        write_pattern(out, frames, SIZE_MAX);
    }
    arena_free(&arena);
}

/* Says where the frames that are left were in the first run, if they are few. */
static void describe_origins(Text *out, const Shrinker *shrinker) {
    const FrameList *const recorded = &shrinker->recorded[shrinker->lane];
    Text lines = {0};
    size_t count = 0;
    size_t origin = 0;
    for (size_t i = 0; i < shrinker->best.count; i++) {
        const ListedFrame *const frame = &shrinker->best.items[i];
        while (origin + 1 < recorded->count &&
               recorded->items[origin].original_end < frame->original_end) {
            origin++;
        }
        if (!are_steady(frame, 1) && recorded->items[origin].original_end == frame->original_end) {
            text_format(&lines, "  from frame %zu of %zu, which took %.6g ms and ended at %.3f s\n",
                        origin + 1, recorded->count,
                        1000 * span_seconds(recorded->items[origin].length),
                        real_seconds(frame->original_end));
        }
        count += !are_steady(frame, 1);
    }
    text_add(out, count <= MOST_NAMED_ITEMS ? text_string(&lines) : "");
    text_free(&lines);
}

/* The file's run should end at the failure. The candidates ran for longer, so this checks that the
 * shorter run still fails. */
static void write_result(Shrinker *shrinker, Report *report) {
    const Options *const options = report->options;
    const bool can_end_there = run_frames(shrinker, &shrinker->best, shrinker->failure).is_found;
    Text scene =
        write_candidate(shrinker, &shrinker->best,
                        can_end_there ? shrinker->failure : ending_by(time_limit(shrinker)));
    Text summary = {0};
    Text file = {0};
    describe_result(&summary, shrinker);
    text_format(&file, "# Made by --shrink: %s\n%s", text_string(&summary), text_string(&scene));
    outputs_write_pending(report, options->shrink, &file);
    Text *const out = options->is_for_people ? &report->out : &report->messages.text;
    text_add_printable(out, options->shrink);
    text_format(out, ": %s\n", text_string(&summary));
    describe_origins(out, shrinker);
    text_add(out,
             may_go_on(shrinker) ? "" : "  The search was cut short, so fewer frames may do.\n");
    text_free(&summary);
    text_free(&scene);
}

/* A candidate's scene already contains the effect of every option, so none may act again. */
static void drop_options(Options *options) {
    *options = (Options){.headless = true,
                         .ticks = NO_LIMIT,
                         .seconds = NO_LIMIT,
                         .cols = options->cols,
                         .rows = options->rows};
}

/* Returns why there is no file, or NULL. */
static const char *shrink(Shrinker *shrinker, Report *report) {
    FrameList frames = shrinker->recorded[shrinker->lane];
    if (!shrinker->failure.is_found) {
        return "no check was reached and failed, and nothing blew up";
    }
    const Settings settings = scene_lane_settings(shrinker->scene, shrinker->lane);
    if (loop_net_mode(&settings.loop) != NET_OFF) {
        return "the lane that failed is a peer of a match, and cannot run alone; --record keeps "
               "the whole run";
    }
    if (frames.count > MOST_FRAMES) {
        return "the run has more than the limit of 2,000,000 frames; give a shorter one";
    }
    drop_options(&shrinker->app.options);
    ARRAY_UNSHARE(frames);
    if (!try_frames(shrinker, frames)) {
        return "the failure does not come again from this lane's frames alone; --record keeps the "
               "whole run";
    }
    search(shrinker);
    progress_erase(&shrinker->progress);
    write_result(shrinker, report);
    return NULL;
}

void batch_shrink(App *app, int listing, const SweepPoint *point) {
    const RealTime began = clock_now();
    Scene *const scene = batch_load_point(app, listing, point);
    Scene *const first = scene ? batch_load_point(app, listing, point) : NULL;
    Shrinker shrinker = {*app, listing, scene, app->options.presses,
                         .progress = progress_start(true)};
    ARRAY_UNSHARE(shrinker.presses);
    if (app->options.paused) {
        ARRAY_INSERT(shrinker.presses, 0, (TimedPress){0, ACTION_PAUSE, STROKE_TAP});
    }
    if (first) {
        run_quietly(&shrinker, first, point,
                    &(RunWatcher){&shrinker, record_frame, choose_failure});
    }
    shrinker.deadline =
        clock_now() + int64_max(LEAST_SEARCH_TIME, SEARCH_RUNS * (clock_now() - began));
    const char *const problem = shrink(&shrinker, &app->report);
    if (problem && signals_ending() == 0) {
        text_add_printable(&app->report.messages.text, app->options.shrink);
        text_format(&app->report.messages.text, ": not written: %s\n", problem);
    }
    for (int lane = 0; lane < MAX_LANES; lane++) {
        free(shrinker.recorded[lane].items);
    }
    FREE_ALL(shrinker.best.items, shrinker.presses.items);
    scene_destroy(scene);
}
