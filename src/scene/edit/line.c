/* Changes one statement in a line of a scene file, and leaves its spacing and comment as typed. */
#include <string.h>

#include "editor.h"
#include "scene/read/lexer.h"
#include "ticklab/text/spelling.h"

/* Bytes of a line, from `start` to before `end`. */
typedef struct {
    size_t start, end;
} Extent;

static Statement split(const char *line) {
    Statement statement = {0};
    Diagnostics unused = {0};
    statement_split(&statement, (Place){.line_text = line}, SYNTAX_USUAL, &unused);
    diagnostics_free(&unused);
    return statement;
}

static size_t offset_of(const Text *line, uint32_t column) {
    const char *rest = text_string(line);
    for (; column > 1 && *rest; column--) {
        utf8_next(&rest);
    }
    return (size_t)(rest - text_string(line));
}

/* Where an item's value is, without a comma or a semicolon that follows it. */
static Extent value_of(const Text *line, const Item *item) {
    Extent value = {offset_of(line, item->value_column), offset_of(line, item->end_column)};
    while (value.end > value.start + 1 && strchr(",; ", line->bytes[value.end - 1])) {
        value.end--;
    }
    return value;
}

static const Item *last_item(const Statement *statement) {
    return &statement->items.items[statement->items.count - 1];
}

static void splice(Text *line, Extent old, const char *text) {
    Text spliced = {0};
    text_format(&spliced, "%.*s%s%s", (int)old.start, line->bytes, text, line->bytes + old.end);
    text_free(line);
    *line = spliced;
}

static void insert_after(Text *line, const Item *item, const char *key, const char *value) {
    const size_t end = value_of(line, item).end;
    Text added = {0};
    text_format(&added, " %s%s%s", key, *key ? "=" : "", value);
    splice(line, (Extent){end, end}, text_string(&added));
    text_free(&added);
}

static const Item *find_key(const Statement *statement, const KeyTable *keys, const char *key) {
    const int row = keys ? key_find(keys, ALL_KEYS, key) : -1;
    for (size_t i = 0; i < statement->items.count; i++) {
        const Item *const item = &statement->items.items[i];
        if (item->key && (spelling_is(item->key, key) ||
                          (row >= 0 && key_find(keys, ALL_KEYS, item->key) == row))) {
            return item;
        }
    }
    return NULL;
}

bool line_starts_with(const char *line, const char *keyword) {
    FirstWord word;
    return statement_first_word(line, &word) && spelling_is(word.text, keyword);
}

bool line_has_key(const char *line, const char *key) {
    Statement statement = split(line);
    const bool has = find_key(&statement, NULL, key) != NULL;
    statement_free(&statement);
    return has;
}

static void set_key(Text *line, const KeyTable *keys, const char *key, const char *value) {
    Statement statement = split(line->bytes);
    const Item *const item = find_key(&statement, keys, key);
    if (item && value) {
        splice(line, value_of(line, item), value);
    } else if (item) {
        splice(line, (Extent){value_of(line, item - 1).end, value_of(line, item).end}, "");
    } else if (value) {
        insert_after(line, last_item(&statement), key, value);
    }
    statement_free(&statement);
}

void line_set_key(Text *line, const char *key, const char *value) {
    set_key(line, NULL, key, value);
}

void line_change_keys(Text *line, const KeyTable *keys, const Text *before, const Text *after) {
    Statement old = split(before->bytes);
    Statement new = split(after->bytes);
    Text typed = {0};
    for (const Item *item = old.items.items; item <= last_item(&old); item++) {
        if (item->key && !find_key(&new, NULL, item->key)) {
            set_key(line, keys, item->key, NULL);
        }
    }
    for (const Item *item = new.items.items; item <= last_item(&new); item++) {
        const Item *const earlier = item->key ? find_key(&old, NULL, item->key) : NULL;
        if (item->key && (!earlier || strcmp(earlier->value, item->value) != 0)) {
            const Extent value = value_of(after, item);
            text_clear(&typed);
            text_add_bytes(&typed, after->bytes + value.start, value.end - value.start);
            set_key(line, keys, item->key, text_string(&typed));
        }
    }
    text_free(&typed);
    statement_free(&old);
    statement_free(&new);
}

void line_set_last_value(Text *line, const char *value) {
    Statement statement = split(line->bytes);
    splice(line, value_of(line, last_item(&statement)), value);
    statement_free(&statement);
}

void line_replace_code(Text *line, const char *code) {
    const char *const after_colon = strchr(line->bytes, ':') + 1;
    Extent old = {(size_t)(after_colon - line->bytes) + strspn(after_colon, " \t"),
                  strcspn(line->bytes, "#")};
    while (strchr(" \t", line->bytes[old.end - 1])) {
        old.end--;
    }
    splice(line, old, code);
}

void line_remove_rule(Text *line) {
    const size_t comment = strcspn(line->bytes, "#");
    splice(line, (Extent){comment < line->length ? strspn(line->bytes, " \t") : 0, comment}, "");
}

void line_insert_name(Text *line, const char *name) {
    Statement statement = split(line->bytes);
    insert_after(line, statement.items.items, "", name);
    statement_free(&statement);
}

void line_add_prefix(Text *line, const char *prefix) {
    splice(line, (Extent){0, 0}, prefix);
}

void line_replace_statement(Text *line, const char *statements) {
    Statement statement = split(line->bytes);
    const size_t indent = offset_of(line, statement.items.items[0].column);
    const char *comment = line->bytes + offset_of(line, last_item(&statement)->end_column);
    Text replaced = {0};
    for (const char *rest = statements; *rest; comment = "") {
        const size_t length = strcspn(rest, "\n");
        text_format(&replaced, "%s%.*s%.*s%s", rest > statements ? "\n" : "", (int)indent,
                    line->bytes, (int)length, rest, comment);
        rest += length + (rest[length] != '\0');
    }
    text_free(line);
    *line = replaced;
    statement_free(&statement);
}
