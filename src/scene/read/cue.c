/* Reads the `at` statement: a time, the command that follows it, and any repeats. */
#include <stdlib.h>

#include "part_keys.h"
#include "ticklab/text/spelling.h"

#define MOVES (KIND_BIT(COMMAND_TELEPORT) | KIND_BIT(COMMAND_DRAG))

static const Key COMMAND[] = {
    {KEY("to", field_vector, Command, vector), .range = RANGE_COORDINATE, .kinds = MOVES,
     .required = MOVES},
    {KEY("by", field_vector, Command, vector), .range = RANGE_COORDINATE,
     REQUIRED_BY(COMMAND_PUSH)},
    {KEY("point", field_vector, Command, vector), .range = RANGE_COORDINATE, ONLY(COMMAND_GRAB)},
    {KEY("pos", field_vector, Command, blast.centre), .range = RANGE_COORDINATE,
     REQUIRED_BY(COMMAND_BLAST)},
    {KEY("radius", field_number, Command, blast.radius), .range = RANGE_SIZE, .unit = "m",
     ONLY(COMMAND_BLAST)},
    {KEY("speed", field_number, Command, blast.speed), .range = RANGE_COORDINATE, .unit = "m/s",
     ONLY(COMMAND_BLAST)},
};

const KeyTable COMMAND_KEYS = {COMMAND, COUNT_OF(COMMAND)};

static bool read_plain_command(Reader *reader, Command *command) {
    const bool omits_name = command->kind == COMMAND_SELECT && !reader_peek_word(reader);
    if (command_names_body(command->kind) && !omits_name) {
        const Item *const name = reader_take_word(reader, "the name of a body");
        if (!name) {
            return false;
        }
        const ValueContext context = reader_item_context(reader, name);
        reader_find_body(reader, &context, name->value, &command->body);
    }
    if (command->kind == COMMAND_BLAST) {
        command->blast = DEFAULT_BLAST;
    }
    const KeySet given = reader_take_keys(reader, &COMMAND_KEYS,
                                          keys_allowed(&COMMAND_KEYS, command->kind), command);
    return reader_finish(reader) && reader_require(reader, &COMMAND_KEYS, given,
                                                   keys_required(&COMMAND_KEYS, command->kind));
}

static bool read_set(Reader *reader, SettingChanges *changes) {
    const SettingSet allowed = ~SETTING_BIT(SETTING_SEED);
    changes->given = reader_take_keys(reader, &SETTING_KEYS, allowed, &changes->values);
    return reader_finish(reader) &&
           (changes->given != 0 || reader_error(reader, NULL, "needs a setting, as in: set hz=30"));
}

static bool read_press(Reader *reader, const Item *name, Command *command) {
    if (!name) {
        return false;
    }
    const ValueContext context = reader_item_context(reader, name);
    command->kind = COMMAND_PRESS;
    return value_action(&context, name->value, &command->action) && reader_finish(reader) &&
           ((command->action != ACTION_BUILD && command->action != ACTION_REDO) ||
            value_error(&context, "a scene cannot edit itself; --keys can press that"));
}

static bool read_button(Reader *reader, Command *command) {
    int arrow = 0;
    const bool good = reader_take_choice(reader, "left, right, up or down", ARROW_WORDS, &arrow);
    command->action = (Action)arrow;
    return good && reader_finish(reader);
}

static bool report_unknown(const Reader *reader, const Item *action) {
    Advice advice = {.word = action->value};
    const Word *const lists[] = {COMMAND_WORDS, LINK_WORDS};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const Word *word = lists[i]; word->word; word++) {
            advice_list(&advice, word->word);
        }
    }
    for (Action press = 0; press < ACTION_COUNT; press++) {
        advice_offer(&advice, action_info(press)->name);
    }
    const ValueContext context = reader_item_context(reader, action);
    return value_error(&context, "unknown action '%.60s'; %s", action->value,
                       word_find(SHAPE_WORDS, action->value)
                           ? "write spawn before a body"
                           : advice_text(&advice, "there are the keys' names, such as pause, and"));
}

/* Reads the rest of an `at` statement, other than a spawn. */
static bool command_read(Reader *reader, const Item *action, Command *out) {
    const Word *const link = word_find(LINK_WORDS, action->value);
    const Word *const word = link ? link : word_find(COMMAND_WORDS, action->value);
    if (!word) {
        return action_named(action->value) == ACTION_NONE ? report_unknown(reader, action)
                                                          : read_press(reader, action, out);
    }
    reader->statement_name = word->word;
    out->kind = link ? COMMAND_LINK : (CommandKind)word->value;
    switch (out->kind) {
    case COMMAND_LINK:
        return link_read(reader, (LinkKind)word->value, &out->link);
    case COMMAND_SET:
        return read_set(reader, &out->set);
    case COMMAND_CAMERA:
        return camera_read(reader, &out->camera);
    case COMMAND_PRESS:
        return read_press(reader, reader_take_word(reader, "an action, such as pause"), out);
    case COMMAND_BUTTON:
        return read_button(reader, out);
    default:
        return read_plain_command(reader, out);
    }
}

/* The keys that any `at` line may have. */
typedef struct {
    When when, every;
    int lane;
    int64_t repeat, player;
    bool is_repeated;
} CueKeys;

enum { KEY_REPEAT, KEY_EVERY };

static const Key CUE[] = {
    [KEY_REPEAT] = {KEY("repeat", field_count, CueKeys, repeat), .range = {1, SCENE_MAX_TIMED}},
    [KEY_EVERY] = {KEY("every", field_when, CueKeys, every)},
    {KEY("lane", field_lane, CueKeys, lane)},
    {KEY("player", field_count, CueKeys, player), .range = {1, MAX_PLAYERS}},
};

const KeyTable CUE_KEYS = {CUE, COUNT_OF(CUE)};

static When time_of(const CueKeys *keys, int64_t turn) {
    When when = keys->when;
    if (turn > 0) {
        when.tick += turn * keys->every.tick;
        when.time = span_reduced(span_add(when.time, span_times(keys->every.time, turn)));
    }
    return when;
}

static bool check_repeats(const Reader *reader, const CueKeys *keys) {
    const When every = keys->every;
    if ((every.kind == WHEN_TICK) != (keys->when.kind == WHEN_TICK) ||
        (every.kind == WHEN_REAL && keys->when.kind != WHEN_REAL)) {
        return reader_error(
            reader, "every",
            "must count as the time does, as in: at 0t every=5t, or at 0s every=1s");
    }
    if (every.tick == 0 && !span_is_positive(every.time)) {
        return reader_error(reader, "every", "must be above 0");
    }
    const int64_t more = keys->repeat - 1;
    if ((more > 0 && every.tick > (MAX_TICK - keys->when.tick) / more) ||
        span_compare(time_of(keys, more).time, span_from_ns(LONGEST_DURATION)) > 0) {
        return reader_error(reader, "repeat", "the last time is past 1000 days or 1e15 ticks");
    }
    return true;
}

static void read_cue_keys(Reader *reader, const Item *time, CueKeys *out) {
    const KeySet both = KEY_BIT(KEY_REPEAT) | KEY_BIT(KEY_EVERY);
    *out = (CueKeys){.lane = EVERY_LANE, .repeat = 1, .player = 1};
    const ValueContext context = reader_item_context(reader, time);
    value_when(&context, time->value, false, &out->when);
    const KeySet given = reader_take_keys(reader, &CUE_KEYS, ALL_KEYS, out);
    out->is_repeated = given & both;
    if (out->is_repeated && !reader_failed(reader) &&
        reader_require(reader, &CUE_KEYS, given, both)) {
        check_repeats(reader, out);
    }
}

static void add_cue(Reader *reader, const CueKeys *keys, int64_t turn, const Command *command) {
    if (keys->lane != LANE_GONE) {
        Cue cue = {time_of(keys, turn), keys->lane, *command, (int)keys->player - 1};
        cue.command.line = reader->line->number;
        ARRAY_PUSH(reader->scene->cues, cue);
    }
}

static bool reserve_cues(Reader *reader, int64_t count) {
    const bool fit = reader_has_room(reader, QUOTA_CUES, (size_t)reader->cues_reserved, count);
    reader->cues_reserved += fit ? count : 0;
    return fit;
}

typedef struct {
    CueKeys keys;
    Formation formation;
    size_t first; /* among the reader's spawned bodies */
} Spawn;

static void add_spawn_cues(Reader *reader) {
    const Spawn *const spawn = reader->line->data;
    LinkDefs links = {0};
    for (int64_t turn = 0; turn < spawn->keys.repeat && !reader->stopped; turn++) {
        const BodyDef *const bodies =
            reader->spawned.items + spawn->first + turn * spawn->formation.count;
        for (int64_t i = 0; i < spawn->formation.count; i++) {
            add_cue(reader, &spawn->keys, turn, &(Command){COMMAND_SPAWN, .spawn = bodies[i]});
        }
        links.count = 0;
        formation_link(&spawn->formation, bodies, NOT_INITIAL, &links);
        const bool fit = reserve_cues(reader, (int64_t)links.count);
        for (size_t i = 0; fit && i < links.count; i++) {
            add_cue(reader, &spawn->keys, turn, &(Command){COMMAND_LINK, .link = links.items[i]});
        }
    }
    free(links.items);
}

static void read_spawn(Reader *reader, const CueKeys *keys) {
    ShapeKind shape = SHAPE_CIRCLE;
    if (!reader_take_shape(reader, "a body, as in: spawn circle pos=5,8", &shape)) {
        return;
    }
    const Item *const name = reader_take_name(reader, NAME_BODY);
    Spawn spawn = {.keys = *keys, .first = reader->spawned.count};
    if (!formation_read(reader, shape, &spawn.formation) ||
        !reader_has_room(reader, QUOTA_BODIES, 0, spawn.formation.count) ||
        !reserve_cues(reader, spawn.formation.count * keys->repeat)) {
        return;
    }
    for (int64_t turn = 0; turn < keys->repeat && !reader_failed(reader); turn++) {
        reader_add_laid_out(reader, &spawn.formation, MAX_BODIES + reader->spawned.count,
                            &reader->spawned);
    }
    const int lane = keys->lane == LANE_GONE ? MAX_LANES + reader->last_replaced : keys->lane;
    const NameEntry entry = {.index = NOT_INITIAL, .lanes = lane == EVERY_LANE ? ~0U : 1U << lane};
    bodies_name(reader, name, spawn.formation.is_group || keys->is_repeated,
                reader->spawned.items + spawn.first, reader->spawned.count - spawn.first, entry);
    if (!reader_failed(reader)) {
        reader_defer(reader, PHASE_REST, add_spawn_cues, &spawn, sizeof spawn);
    }
}

static void read_whole_cue(Reader *reader) {
    static const char wanted[] = "a time and an action, as in: at 2s push ball by=0,5";
    const Item *const time = reader_take_word(reader, wanted);
    const Item *const action = time ? reader_take_word(reader, wanted) : NULL;
    if (!action) {
        return;
    }
    CueKeys keys;
    read_cue_keys(reader, time, &keys);
    if (spelling_is(action->value, "spawn")) {
        reader->statement_name = "spawn";
        read_spawn(reader, &keys);
        return;
    }
    Command command = {0};
    if (command_read(reader, action, &command) && reserve_cues(reader, keys.repeat)) {
        for (int64_t turn = 0; turn < keys.repeat; turn++) {
            add_cue(reader, &keys, turn, &command);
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
    reader_defer(reader, PHASE_REST, read_whole_cue, NULL, 0);
}
