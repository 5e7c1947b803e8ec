/* What to say about the parts of a statement that its reader had no use for. */
#include <string.h>

#include "reader.h"
#include "ticklab/text/spelling.h"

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
