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

/* A link may be named above the line that makes it, so this is checked after all links are read. */
static void check_removed_link(Reader *reader) {
    const uint32_t *const number = reader->line->data;
    const NameEntry *const entry = names_entry(reader->scene->logic.link_names, *number);
    if (entry->line == 0) {
        ValueContext context = reader_key_context(reader, entry->text);
        context.what = "remove";
        BodyRef body;
        reader_find_body(reader, &context, entry->text, &body);
    }
}

static bool read_link_removal(Reader *reader, const Item *name, Command *command) {
    Names *const names = reader->scene->logic.link_names;
    const uint32_t number = names_intern(names, name->value);
    *command = (Command){COMMAND_UNLINK, .link_name = {number, names_entry(names, number)->text}};
    reader_mention(reader, "remove", SUBJECT_LINK, number);
    reader_defer(reader, PHASE_QUANTITIES, check_removed_link, &number, sizeof number);
    return reader_finish(reader);
}

static bool read_plain_command(Reader *reader, Command *command) {
    const bool omits_name = command->kind == COMMAND_SELECT && !reader_peek_word(reader);
    if (command_names_body(command->kind) && !omits_name) {
        const Item *const name = reader_take_word(reader, "the name of a body");
        if (!name) {
            return false;
        }
        if (command->kind == COMMAND_REMOVE && !name_problem(name->value, NAME_BODY) &&
            !names_find(reader->scene->names, name->value) &&
            !scene_find_body(reader->scene, name->value, &command->body)) {
            return read_link_removal(reader, name, command);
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

static bool read_press(Reader *reader, const Item *name, Command *command) {
    if (!name) {
        return false;
    }
    const ValueContext context = reader_item_context(reader, name);
    command->kind = COMMAND_PRESS;
    if (!value_action(&context, name->value, &command->action) || !reader_finish(reader)) {
        return false;
    }
    const Action action = command->action;
    if (action_is_second_button(action)) {
        return value_error(&context, "in a scene, write that as: %s player=2",
                           action_info(first_button_of(action))->name);
    }
    return (action != ACTION_BUILD && action != ACTION_REDO && action != ACTION_NETCODE) ||
           value_error(&context,
                       "a scene cannot edit itself, so it cannot use this action; --keys can");
}

static bool take_button(Reader *reader, Command *command) {
    int button = 0;
    const bool good = reader_take_choice(reader, BUTTON_CHOICES, BUTTON_WORDS, &button);
    command->action = (Action)button;
    return good;
}

static const Key BUTTON[] = {
    {KEY("presses", field_count, ButtonReport, presses), .range = {0, MOST_PRESSES}},
    {KEY("released", field_switch, ButtonReport, released)},
    {KEY("held", field_switch, ButtonReport, held)},
};

const KeyTable BUTTON_KEYS = {BUTTON, COUNT_OF(BUTTON)};

static bool read_button(Reader *reader, Command *command) {
    const bool good = take_button(reader, command);
    if (reader_take_keys(reader, &BUTTON_KEYS, ALL_KEYS, &command->report) == 0) {
        command->report = BUTTON_TAP;
    }
    return good && reader_finish(reader);
}

/* With the name of a button, `release` lets go of that, and not of a body. */
static bool read_release(Reader *reader, Command *command) {
    command->kind = reader_peek_word(reader) ? COMMAND_LET_GO : COMMAND_RELEASE;
    return (command->kind == COMMAND_RELEASE || take_button(reader, command)) &&
           reader_finish(reader);
}

static bool report_unknown(const Reader *reader, const Item *action) {
    Advice advice = {.word = action->value};
    const Word *const lists[] = {COMMAND_WORDS, LINK_WORDS};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const Word *word = lists[i]; word->word && word_find(lists[i], word->word) == word;
             word++) {
            advice_list(&advice, word->word);
        }
    }
    for (Action press = 0; press < ACTION_COUNT; press++) {
        advice_offer(&advice, action_info(press)->name);
    }
    const ValueContext context = reader_item_context(reader, action);
    return value_error(
        &context, "unknown action '%.60s'; %s", action->value,
        word_find(SHAPE_WORDS, action->value)
            ? "write spawn before a body"
            : advice_text(&advice, "use the action of a key, such as pause, or one of"));
}

/* Reads the rest of an `at` statement, other than a spawn, a set or a hold. */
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
    case COMMAND_RELEASE:
        return read_release(reader, out);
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
    bool is_repeated, names_lane, names_player;
} CueKeys;

enum { KEY_REPEAT, KEY_EVERY, KEY_LANE, KEY_PLAYER };

static const Key CUE[] = {
    [KEY_REPEAT] = {KEY("repeat", field_count, CueKeys, repeat), .range = {1, SCENE_MAX_TIMED}},
    [KEY_EVERY] = {KEY("every", field_when, CueKeys, every)},
    [KEY_LANE] = {KEY("lane", field_lane, CueKeys, lane)},
    [KEY_PLAYER] = {KEY("player", field_count, CueKeys, player), .range = {1, MAX_PLAYERS}},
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

static bool is_within_limits(const CueKeys *keys) {
    const int64_t more = keys->repeat - 1;
    return (more == 0 || keys->every.tick <= (MAX_TICK - keys->when.tick) / more) &&
           span_compare(time_of(keys, more).time, span_from_ns(LONGEST_DURATION)) <= 0;
}

static bool check_repeats(const Reader *reader, const CueKeys *keys) {
    const When every = keys->every;
    if ((every.kind == WHEN_TICK) != (keys->when.kind == WHEN_TICK) ||
        (every.kind == WHEN_REAL && keys->when.kind != WHEN_REAL)) {
        return reader_error(reader, "every",
                            "must count as the time does: both in ticks or both in seconds, as in: "
                            "at 0t every=5t, or at 0s every=1s");
    }
    if (every.tick == 0 && !span_is_positive(every.time)) {
        return reader_error(reader, "every", "must be above 0");
    }
    return is_within_limits(keys) ||
           reader_error(reader, "repeat", "the last time is past 1000 days or 1e15 ticks");
}

static void read_cue_keys(Reader *reader, const Item *time, CueKeys *out) {
    const KeySet both = KEY_BIT(KEY_REPEAT) | KEY_BIT(KEY_EVERY);
    *out = (CueKeys){.lane = EVERY_LANE, .repeat = 1, .player = 1};
    const ValueContext context = reader_item_context(reader, time);
    value_when(&context, time->value, false, &out->when);
    const KeySet given = reader_take_keys(reader, &CUE_KEYS, ALL_KEYS, out);
    out->is_repeated = given & both;
    out->names_lane = given & KEY_BIT(KEY_LANE);
    out->names_player = given & KEY_BIT(KEY_PLAYER);
    if (out->is_repeated && !reader_failed(reader) &&
        reader_require(reader, &CUE_KEYS, given, both)) {
        check_repeats(reader, out);
    }
}

static void add_cue(Reader *reader, const CueKeys *keys, int64_t turn, const Command *command) {
    if (keys->lane != LANE_GONE) {
        Cue cue = {time_of(keys, turn), keys->lane, *command, (int)keys->player - 1,
                   keys->names_lane};
        cue.command.is_players = keys->names_player;
        cue.command.line = reader->line->number;
        ARRAY_PUSH(reader->scene->cues, cue);
    }
}

static bool reserve_cues(Reader *reader, int64_t count) {
    const bool fit = reader_has_room(reader, QUOTA_CUES, (size_t)reader->cues_reserved, count);
    reader->cues_reserved += fit ? count : 0;
    return fit;
}

static void add_repeats(Reader *reader, const CueKeys *keys, const Command *command) {
    const bool fit = reserve_cues(reader, keys->repeat);
    for (int64_t turn = 0; fit && turn < keys->repeat; turn++) {
        add_cue(reader, keys, turn, command);
    }
}

/* Latency, jitter and loss have units, so a value without one is for the variable of that name. */
static SettingSet hidden_by_variables(const Reader *reader) {
    SettingSet hidden = 0;
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        const Item *const item = &reader->statement.items.items[i];
        const int row = item->key ? key_find(&SETTING_KEYS, LINK_SETTINGS, item->key) : -1;
        if (row >= 0 && scene_find_variable(reader->scene, item->key) >= 0 &&
            (word_find(SWITCH_WORDS, item->value) || !strpbrk(item->value, "sS%"))) {
            hidden |= SETTING_BIT(row);
        }
    }
    return hidden;
}

/* For any other name, a setting hides a variable, which must then be written as var.NAME. */
static void read_set(Reader *reader, const CueKeys *keys) {
    Command set = {.kind = COMMAND_SET};
    set.set.given = reader_take_keys(
        reader, &SETTING_KEYS, ~START_SETTINGS & ~hidden_by_variables(reader), &set.set.values);
    bool sets_any = set.set.given != 0;
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        Item *const item = &reader->statement.items.items[i];
        const int32_t index =
            item->key && !item->taken
                ? scene_find_variable(reader->scene, text_after_prefix(item->key, VARIABLE_PREFIX))
                : -1;
        if (index >= 0) {
            const Assignment assignment = {index, scene_variable_name(reader->scene, (size_t)index),
                                           read_variable_value(reader, item)};
            add_repeats(reader, keys, &(Command){COMMAND_ASSIGN, .assignment = assignment});
            item->taken = sets_any = true;
        } else if (item->key && *item->key && strchr("+-*/", item->key[strlen(item->key) - 1])) {
            reader_error(reader, item->key,
                         "set assigns a number; only a rule can add or multiply");
            item->taken = true;
        } else if (item->key && !item->taken &&
                   key_find(&SETTING_KEYS, NET_SETTINGS, item->key) >= 0) {
            reader_error(reader, item->key,
                         "cannot change once the run has begun; put it on a loop or lane line");
            item->taken = true;
        }
    }
    if (reader_finish(reader) && !sets_any) {
        reader_error(reader, NULL, "needs a setting or a variable, as in: set hz=30");
    } else if (set.set.given != 0) {
        add_repeats(reader, keys, &set);
    }
}

static const Key HOLD[] = {{.info.name = "for", .read = field_when}};

const KeyTable HOLD_KEYS = {HOLD, COUNT_OF(HOLD)};

/* Between ticks and seconds, a length is converted at the tick rate with which the lane starts. */
static bool convert_length(const Reader *reader, WhenKind kind, int lane, When *length) {
    const LoopDef loop = scene_lane_settings(reader->scene, lane).loop;
    if (loop.step != STEP_FIXED || kind == WHEN_REAL) {
        return reader_error(reader, "for",
                            "must count as the time does: both in ticks or both in seconds, as in: "
                            "at 0t for=5t, or at 0s for=1s");
    }
    const Span dt = span_period(loop.hz);
    const int64_t whole = span_count(length->time, dt);
    *length =
        kind == WHEN_TICK
            ? (When){kind, .tick = whole + (span_compare(span_times(dt, whole), length->time) < 0)}
            : (When){kind, .time = span_times(dt, length->tick)};
    return true;
}

/* Each repeat's release is added before the next one's press, so that two holds in a row count as
 * separate presses. */
static void add_holds(Reader *reader, const CueKeys *keys, When length, Command hold) {
    CueKeys ends = *keys;
    ends.when.tick += length.tick;
    ends.when.time = span_reduced(span_add(ends.when.time, length.time));
    if (ends.when.tick > MAX_TICK || !is_within_limits(&ends)) {
        reader_error(reader, "for", "the last time is past 1000 days or 1e15 ticks");
        return;
    }
    const bool fit = reserve_cues(reader, 2 * keys->repeat);
    for (int64_t turn = 0; fit && turn < keys->repeat; turn++) {
        add_cue(reader, keys, turn, &hold);
        add_cue(reader, &ends, turn, &(Command){COMMAND_LET_GO, .action = hold.action});
    }
}

static void read_hold(Reader *reader, const CueKeys *keys) {
    Command hold = {.kind = COMMAND_HOLD};
    When length = {0};
    take_button(reader, &hold);
    const bool has_length = reader_take_keys(reader, &HOLD_KEYS, ALL_KEYS, &length);
    const WhenKind kind = keys->when.kind;
    if (!reader_finish(reader)) {
        return;
    }
    if (!has_length) {
        add_repeats(reader, keys, &hold);
    } else if (length.kind == WHEN_REAL && kind != WHEN_REAL) {
        reader_error(reader, "for", "can be a real time only if the start is one");
    } else if ((length.kind == WHEN_TICK) == (kind == WHEN_TICK)) {
        add_holds(reader, keys, length, hold);
    } else {
        for (int lane = 0; lane < reader->scene->lane_count && !reader_failed(reader); lane++) {
            CueKeys own = *keys;
            When converted = length;
            own.lane = lane;
            if (is_for_lane(keys->lane, lane) && convert_length(reader, kind, lane, &converted)) {
                add_holds(reader, &own, converted, hold);
            }
        }
    }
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
    const Word *const word = word_find(COMMAND_WORDS, action->value);
    reader->statement_name = word ? word->word : reader->statement_name;
    Command command = {0};
    if (word && word->value == COMMAND_SPAWN) {
        read_spawn(reader, &keys);
    } else if (word && word->value == COMMAND_SET) {
        read_set(reader, &keys);
    } else if (word && word->value == COMMAND_HOLD) {
        read_hold(reader, &keys);
    } else if (command_read(reader, action, &command)) {
        add_repeats(reader, &keys, &command);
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
