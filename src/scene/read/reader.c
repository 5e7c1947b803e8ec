/* What every statement's reader uses: taking words and keys, limits, and messages. */
#include <inttypes.h>
#include <string.h>

#include "reader.h"
#include "ticklab/text/spelling.h"

static Place place_at(const Reader *reader, uint32_t column) {
    const Line *const line = reader->line;
    return (Place){line->file, line->number, column, line->text};
}

bool reader_begin(Reader *reader, Line *line, const char *statement_name) {
    reader->line = line;
    reader->statement_name = statement_name  ? statement_name
                             : line->keyword ? line->keyword->name
                                             : "";
    reader->errors_before = reader->diagnostics->errors;
    reader->failed_quietly = false;
    reader->offered_count = 0;
    reader->statement.items.count = 0;
    line->phase = PHASE_DONE;
    if (!line->text) {
        return diagnostics_error(reader->diagnostics, place_at(reader, 1),
                                 "the line is longer than the limit of %d kB",
                                 MAX_LINE_BYTES >> 10);
    }
    const Quota quota = line->keyword ? line->keyword->quota : QUOTA_ONCE;
    const Syntax syntax = quota == QUOTA_RULES       ? SYNTAX_RULE
                          : quota == QUOTA_VARIABLES ? SYNTAX_VARIABLES
                                                     : SYNTAX_USUAL;
    const bool good =
        statement_split(&reader->statement, place_at(reader, 1), syntax, reader->diagnostics);
    if (!statement_name && line->keyword && reader->statement.items.count > 0) {
        /* Take the keyword. In title = "...", it looks like a key: keep its value as a word. */
        Item *const first = reader->statement.items.items;
        first->taken = !first->key;
        first->key = NULL;
    }
    return good;
}

void reader_defer(Reader *reader, Phase phase, StatementReader *read, const void *data,
                  size_t size) {
    reader->line->phase = phase;
    reader->line->read = read;
    if (size > 0) {
        reader->line->data = arena_copy(&reader->scratch, data, 1, size);
    }
}

bool reader_failed(const Reader *reader) {
    return reader->failed_quietly || reader->diagnostics->errors > reader->errors_before;
}

ValueContext reader_context(const Reader *reader) {
    const Statement *const statement = &reader->statement;
    const uint32_t column = statement->items.count > 0 ? statement->items.items[0].column : 1;
    return (ValueContext){reader->statement_name, place_at(reader, column), reader->diagnostics};
}

ValueContext reader_item_context(const Reader *reader, const Item *item) {
    return (ValueContext){item->key ? item->key : reader->statement_name,
                          place_at(reader, item->value_column), reader->diagnostics};
}

ValueContext reader_key_context(const Reader *reader, const char *key) {
    for (size_t i = 0; key && i < reader->statement.items.count; i++) {
        const Item *const item = &reader->statement.items.items[i];
        if (spelling_is(item->key ? item->key : item->value, key)) {
            return (ValueContext){key, place_at(reader, item->value_column), reader->diagnostics};
        }
    }
    return reader_context(reader);
}

bool reader_error(const Reader *reader, const char *key, const char *format, ...) {
    const ValueContext context = reader_key_context(reader, key);
    va_list arguments;
    va_start(arguments, format);
    value_verror(&context, format, arguments);
    va_end(arguments);
    return false;
}

static const struct {
    int64_t most;
    const char *things;
} LIMITS[QUOTA_COUNT] = {
    [QUOTA_SETTINGS] = {100, "world and loop lines"},
    [QUOTA_BODIES] = {MAX_BODIES, "bodies"},
    [QUOTA_LINKS] = {MAX_LINKS, "links"},
    [QUOTA_EMITTERS] = {SCENE_MAX_EMITTERS, "emitters"},
    [QUOTA_CUES] = {SCENE_MAX_TIMED, "timed actions"},
    [QUOTA_CHECKS] = {SCENE_MAX_TIMED, "checks"},
    [QUOTA_NOTES] = {SCENE_MAX_NOTES, "notes"},
    [QUOTA_DECOR] = {SCENE_MAX_DECOR, "pieces of decor"},
    [QUOTA_LISTS] = {SCENE_MAX_TIMED, "lines of lists, such as frames and tape"},
    [QUOTA_LIST_ITEMS] = {SCENE_MAX_PATTERN_ITEMS, "items in lists, such as frames and tape"},
    [QUOTA_LANES] = {MAX_LANES, "lanes"},
    [QUOTA_RUNS] = {MAX_LANES, "run lines"},
    [QUOTA_RESUMES] = {MAX_LANES, "resume lines"},
    [QUOTA_READOUTS] = {MAX_READOUTS, "readouts"},
    [QUOTA_SWEEPS] = {MAX_SWEPT_KEYS, "sweep lines"},
    [QUOTA_VARIABLES] = {MAX_VARIABLES, "variables"},
    [QUOTA_RULES] = {MAX_RULES, "rules and functions"},
    [QUOTA_BLOCK_LINES] = {MAX_BLOCK_LINES, "indented lines in rules and functions"},
    [QUOTA_OPERATIONS] = {MAX_OPERATIONS, "operations in rules and expressions"},
};

int64_t reader_limit(const Reader *reader, Quota quota) {
    const int64_t asked = quota == QUOTA_BODIES ? reader->extras->max_bodies : 0;
    return asked > 0 && asked < LIMITS[quota].most ? asked : LIMITS[quota].most;
}

bool reader_has_room(Reader *reader, Quota quota, size_t present, int64_t more) {
    const int64_t limit = reader_limit(reader, quota);
    if (more <= limit - (int64_t)present) {
        return true;
    }
    reader->stopped = true;
    return reader_error(reader, NULL, "this makes %" PRId64 " %s, past the limit of %" PRId64,
                        (int64_t)present + more, LIMITS[quota].things, limit);
}

Item *reader_peek_word(const Reader *reader) {
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        Item *const item = &reader->statement.items.items[i];
        if (!item->taken && !item->key) {
            return item;
        }
    }
    return NULL;
}

const Item *reader_take_word(Reader *reader, const char *wanted) {
    Item *const item = reader_peek_word(reader);
    if (!item) {
        reader_error(reader, NULL, "needs %s", wanted);
        return NULL;
    }
    item->taken = true;
    return item;
}

bool reader_take_choice(Reader *reader, const char *wanted, const Word *words, int *out) {
    const Item *const item = reader_take_word(reader, wanted);
    if (!item) {
        return false;
    }
    const ValueContext context = reader_item_context(reader, item);
    return value_choice(&context, item->value, words, out);
}

static void read_field(Reader *reader, const Key *key, const Item *item, void *target) {
    const Field field = {
        .context = {key->info.name, place_at(reader, item->value_column), reader->diagnostics},
        .text = item->key ? item->value : "on",
        .key = key,
        .arena = &reader->scene->arena,
        .reader = reader,
    };
    if (item->key && item->relation != '=') {
        value_error(&field.context, "write = before the value, not %c", item->relation);
    } else {
        key_read(&field, target);
    }
}

KeySet reader_take_keys(Reader *reader, const KeyTable *table, KeySet allowed, void *target) {
    reader->offered[reader->offered_count].table = table;
    reader->offered[reader->offered_count++].allowed = allowed;
    KeySet given = 0;
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        Item *const item = &reader->statement.items.items[i];
        const int row =
            item->taken ? -1 : key_find(table, allowed, item->key ? item->key : item->value);
        if (row < 0 || (!item->key && table->keys[row].read != field_switch)) {
            continue;
        }
        if (given & KEY_BIT(row)) {
            diagnostics_error(reader->diagnostics, place_at(reader, item->column),
                              "%s is given twice; keep one", table->keys[row].info.name);
        } else {
            read_field(reader, &table->keys[row], item, target);
        }
        item->taken = true;
        given |= KEY_BIT(row);
    }
    return given;
}

static const char *first_key(const KeyTable *table, KeySet keys) {
    return table->keys[__builtin_ctzll(keys)].info.name;
}

bool reader_require(const Reader *reader, const KeyTable *table, KeySet given, KeySet required) {
    const KeySet missing = required & ~given;
    return !missing || reader_error(reader, NULL, "needs the key %s=", first_key(table, missing));
}

bool reader_forbid(const Reader *reader, const KeyTable *table, KeySet given, KeySet keys,
                   const char *reason) {
    return !(keys & given) || reader_error(reader, first_key(table, keys & given), "%s", reason);
}

/* The messages about the items of a statement that its reader did not take. */

enum { MAX_OFFERED_KEYS = 64 };

typedef struct {
    const Key *keys[MAX_OFFERED_KEYS];
    size_t count;
} OfferedKeys;

static OfferedKeys offered_keys(const Reader *reader) {
    OfferedKeys offered = {0};
    for (int i = 0; i < reader->offered_count; i++) {
        const KeyTable *const table = reader->offered[i].table;
        for (size_t row = 0; row < table->count && offered.count < MAX_OFFERED_KEYS; row++) {
            if (reader->offered[i].allowed & KEY_BIT(row)) {
                offered.keys[offered.count++] = &table->keys[row];
            }
        }
    }
    return offered;
}

const char *setting_home(const char *typed) {
    const int row = key_find(&SETTING_KEYS, ALL_KEYS, typed);
    if (row < 0) {
        return NULL;
    }
    return SETTING_BIT(row) & LOOP_SETTINGS ? "loop" : "world";
}

static void report_key(const Reader *reader, const ValueContext *context, const char *key) {
    const char *const home = setting_home(key);
    if (home && reader->offered_count > 0 &&
        reader->offered[reader->offered_count - 1].table == &SETTING_KEYS) {
        value_error(context, "'%s' cannot be given here; it is a key of the %s line", key, home);
        return;
    }
    const OfferedKeys offered = offered_keys(reader);
    Advice advice = {.word = key};
    for (size_t i = 0; i < offered.count; i++) {
        advice_list(&advice, offered.keys[i]->info.name);
    }
    value_error(context, "unknown key '%.60s'; %s", key,
                advice_text(&advice, offered.count > 0 ? "its keys are" : "it takes none"));
}

/* Returns true if the word was meant as a key, so that the next one is probably its value. */
static bool report_word(const Reader *reader, const ValueContext *context, const Item *item) {
    const OfferedKeys offered = offered_keys(reader);
    const char *const word = item->value;
    for (size_t i = 0; i < offered.count; i++) {
        const Key *const key = offered.keys[i];
        const char *const name = key->info.name;
        if (spelling_is(word, name)) {
            value_error(context, "%s needs = before its value", name);
            return true;
        }
        if (key->words && word_find(key->words, word)) {
            return value_error(context, "'%s' needs its key, as in %s=%s", word, name, word);
        }
    }
    if (strncmp(word, "//", 2) == 0 || *word == ';' || *word == '%') {
        value_error(context, "'%.60s' is left over; a comment starts with #", word);
    } else if (offered.count > 0) {
        value_error(context, "'%.60s' is left over; write key=value, and put a text in quotes",
                    word);
    } else {
        value_error(context,
                    "'%.60s' is left over; put a text in quotes, and double a quote inside it",
                    word);
    }
    return true;
}

bool reader_finish(Reader *reader) {
    bool in_stray_words = false;
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        Item *const item = &reader->statement.items.items[i];
        if (item->taken) {
            continue;
        }
        ValueContext context = reader_context(reader);
        context.place.column = item->column;
        if (item->key) {
            report_key(reader, &context, item->key);
        } else if (!in_stray_words) {
            in_stray_words = report_word(reader, &context, item);
        }
        item->taken = true;
    }
    return !reader_failed(reader);
}
