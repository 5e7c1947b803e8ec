/* The at statement. */
#include <stdlib.h>

#include "body.h"
#include "ticklab/text/spelling.h"

typedef struct {
    When when, every;
    int lane;
    int64_t repeat, player;
    bool is_repeated;
} Schedule;

enum { KEY_REPEAT, KEY_EVERY };

static const Key CUE[] = {
    [KEY_REPEAT] = {KEY("repeat", field_count, Schedule, repeat), .range = {1, SCENE_MAX_TIMED}},
    [KEY_EVERY] = {KEY("every", field_when, Schedule, every)},
    {KEY("lane", field_lane, Schedule, lane)},
    {KEY("player", field_count, Schedule, player), .range = {1, MAX_PLAYERS}},
};

const KeyTable CUE_KEYS = {CUE, COUNT_OF(CUE)};

static When time_of(const Schedule *schedule, int64_t turn) {
    When when = schedule->when;
    if (turn > 0) {
        when.tick += turn * schedule->every.tick;
        when.time = span_reduced(span_add(when.time, span_times(schedule->every.time, turn)));
    }
    return when;
}

static bool check_repeats(const Reader *reader, const Schedule *schedule) {
    const When every = schedule->every;
    if ((every.kind == WHEN_TICK) != (schedule->when.kind == WHEN_TICK) ||
        (every.kind == WHEN_REAL && schedule->when.kind != WHEN_REAL)) {
        return reader_error(
            reader, "every",
            "must count as the time does, as in: at 0t every=5t, or at 0s every=1s");
    }
    if (every.tick == 0 && !span_is_positive(every.time)) {
        return reader_error(reader, "every", "must be above 0");
    }
    const int64_t more = schedule->repeat - 1;
    if ((more > 0 && every.tick > (MAX_TICK - schedule->when.tick) / more) ||
        span_compare(time_of(schedule, more).time, span_from_ns(LONGEST_DURATION)) > 0) {
        return reader_error(reader, "repeat", "the last time is past 1000 days or 1e15 ticks");
    }
    return true;
}

static void read_schedule(Reader *reader, const Item *time, Schedule *out) {
    const KeySet both = KEY_BIT(KEY_REPEAT) | KEY_BIT(KEY_EVERY);
    *out = (Schedule){.lane = EVERY_LANE, .repeat = 1, .player = 1};
    const ValueContext context = reader_item_context(reader, time);
    value_when(&context, time->value, false, &out->when);
    const KeySet given = reader_take_keys(reader, &CUE_KEYS, ALL_KEYS, out);
    out->is_repeated = given & both;
    if (out->is_repeated && !reader_failed(reader) &&
        reader_require(reader, &CUE_KEYS, given, both)) {
        check_repeats(reader, out);
    }
}

static void add_cue(Reader *reader, const Schedule *schedule, int64_t turn,
                    const Command *command) {
    if (schedule->lane != LANE_GONE) {
        Cue cue = {time_of(schedule, turn), schedule->lane, *command, (int)schedule->player - 1};
        cue.command.line = reader->line->number;
        ARRAY_PUSH(reader->scene->cues, cue);
    }
}

static bool promise_cues(Reader *reader, int64_t count) {
    const bool fit = reader_has_room(reader, TALLY_CUES, (size_t)reader->cues_promised, count);
    reader->cues_promised += fit ? count : 0;
    return fit;
}

typedef struct {
    Schedule schedule;
    Crowd crowd;
    size_t first; /* among the reader's spawned bodies */
} Spawn;

static void resume_spawn(Reader *reader) {
    const Spawn *const spawn = reader->line->data;
    LinkDefs links = {0};
    for (int64_t turn = 0; turn < spawn->schedule.repeat && !reader->stopped; turn++) {
        const BodyDef *const bodies =
            reader->spawned.items + spawn->first + turn * spawn->crowd.count;
        for (int64_t i = 0; i < spawn->crowd.count; i++) {
            add_cue(reader, &spawn->schedule, turn, &(Command){COMMAND_SPAWN, .spawn = bodies[i]});
        }
        links.count = 0;
        crowd_link(&spawn->crowd, bodies, NOT_INITIAL, &links);
        const bool fit = promise_cues(reader, (int64_t)links.count);
        for (size_t i = 0; fit && i < links.count; i++) {
            add_cue(reader, &spawn->schedule, turn,
                    &(Command){COMMAND_LINK, .link = links.items[i]});
        }
    }
    free(links.items);
}

static void lay_out_spawn(Reader *reader, const Spawn *spawn) {
    static const BodyDefs no_obstacles;
    for (int64_t turn = 0; turn < spawn->schedule.repeat && !reader_failed(reader); turn++) {
        const size_t first = reader->spawned.count;
        for (int64_t i = 0; i < spawn->crowd.count; i++) {
            ARRAY_PUSH(reader->spawned, spawn->crowd.body);
        }
        reader_lay_out(reader, &spawn->crowd, MAX_BODIES + first, &no_obstacles,
                       &reader->spawned.items[first]);
    }
}

static void read_spawn(Reader *reader, const Schedule *schedule) {
    ShapeKind shape = SHAPE_CIRCLE;
    if (!reader_take_shape(reader, "a body, as in: spawn circle pos=5,8", &shape)) {
        return;
    }
    const Item *const name = reader_take_name(reader, NAME_BODY);
    Spawn spawn = {.schedule = *schedule, .first = reader->spawned.count};
    if (!crowd_read(reader, shape, &spawn.crowd) ||
        !reader_has_room(reader, TALLY_BODIES, 0, spawn.crowd.count) ||
        !promise_cues(reader, spawn.crowd.count * schedule->repeat)) {
        return;
    }
    lay_out_spawn(reader, &spawn);
    const int lane =
        schedule->lane == LANE_GONE ? MAX_LANES + reader->last_replaced : schedule->lane;
    const NameEntry entry = {.index = NOT_INITIAL, .lanes = lane == EVERY_LANE ? ~0U : 1U << lane};
    bodies_name(reader, name, spawn.crowd.is_group || schedule->is_repeated,
                reader->spawned.items + spawn.first, reader->spawned.count - spawn.first, entry);
    if (!reader_failed(reader)) {
        reader_resume(reader, PHASE_REST, resume_spawn, &spawn, sizeof spawn);
    }
}

static void read_whole_cue(Reader *reader) {
    static const char wanted[] = "a time and an action, as in: at 2s push ball by=0,5";
    const Item *const time = reader_take_word(reader, wanted);
    const Item *const action = time ? reader_take_word(reader, wanted) : NULL;
    if (!action) {
        return;
    }
    Schedule schedule;
    read_schedule(reader, time, &schedule);
    if (spelling_is(action->value, "spawn")) {
        reader->subject = "spawn";
        read_spawn(reader, &schedule);
        return;
    }
    Command command = {0};
    if (command_read(reader, action, &command) && promise_cues(reader, schedule.repeat)) {
        for (int64_t turn = 0; turn < schedule.repeat; turn++) {
            add_cue(reader, &schedule, turn, &command);
        }
    }
}

/* A spawn defines names, and is read now. Other actions wait until all names are known. */
void read_at(Reader *reader) {
    int words = 0;
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        const Item *const item = &reader->statement.items.items[i];
        if (!item->key && !item->taken && ++words == 2 && spelling_is(item->value, "spawn")) {
            read_whole_cue(reader);
            return;
        }
    }
    reader_resume(reader, PHASE_REST, read_whole_cue, NULL, 0);
}
