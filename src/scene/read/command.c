/* What follows `at TIME`, other than a spawn. */
#include "link.h"
#include "scene/value/words.h"

enum { KEY_TO, KEY_BY, KEY_POINT, KEY_POS, KEY_RADIUS, KEY_SPEED };

static const Key COMMAND[] = {
    [KEY_TO] = {KEY("to", field_vector, Command, vector), .range = RANGE_COORDINATE},
    [KEY_BY] = {KEY("by", field_vector, Command, vector), .range = RANGE_COORDINATE},
    [KEY_POINT] = {KEY("point", field_vector, Command, vector), .range = RANGE_COORDINATE},
    [KEY_POS] = {KEY("pos", field_vector, Command, blast.centre), .range = RANGE_COORDINATE},
    [KEY_RADIUS] = {KEY("radius", field_number, Command, blast.radius), .range = RANGE_SIZE,
                    .unit = "m"},
    [KEY_SPEED] = {KEY("speed", field_number, Command, blast.speed), .range = RANGE_COORDINATE,
                   .unit = "m/s"},
};

const KeyTable COMMAND_KEYS = {COMMAND, COUNT_OF(COMMAND)};

static const struct {
    KeySet required, optional;
} FORMS[COMMAND_PRESS + 1] = {
    [COMMAND_TELEPORT] = {.required = KEY_BIT(KEY_TO)},
    [COMMAND_PUSH] = {.required = KEY_BIT(KEY_BY)},
    [COMMAND_GRAB] = {.optional = KEY_BIT(KEY_POINT)},
    [COMMAND_DRAG] = {.required = KEY_BIT(KEY_TO)},
    [COMMAND_BLAST] = {KEY_BIT(KEY_POS), KEY_BIT(KEY_RADIUS) | KEY_BIT(KEY_SPEED)},
};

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
    const KeySet required = FORMS[command->kind].required;
    const KeySet given =
        reader_take_keys(reader, &COMMAND_KEYS, required | FORMS[command->kind].optional, command);
    return reader_finish(reader) && reader_require(reader, &COMMAND_KEYS, given, required);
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

bool command_read(Reader *reader, const Item *action, Command *out) {
    const Word *const link = word_find(LINK_WORDS, action->value);
    const Word *const word = link ? link : word_find(COMMAND_WORDS, action->value);
    if (!word) {
        return action_spelt(action->value) == ACTION_NONE ? report_unknown(reader, action)
                                                          : read_press(reader, action, out);
    }
    reader->subject = word->word;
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
