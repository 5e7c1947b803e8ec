/* The hash table of names, and the rules for what a name may be. */
#include "ticklab/scene/names.h"

#include <stdlib.h>
#include <string.h>

#include "ticklab/base/hash.h"
#include "ticklab/base/memory.h"
#include "ticklab/text/spelling.h"

enum { FIRST_BUCKETS = 32, MAX_NUMBER_DIGITS = 10 };

typedef struct {
    uint32_t stem; /* 0: free */
    uint32_t hash;
} Bucket;

struct Names {
    Arena arena;
    ARRAY_OF(NameEntry) entries;
    Bucket *buckets; /* open addressing, at most half full */
    size_t bucket_count;
    uint32_t unnamed[SHAPE_KINDS], unnamed_emitters;
};

/* Some systems store an accent as a character of its own, after its letter. */
static uint32_t with_accent(uint32_t letter, const char **text) {
    const char *after = *text;
    const uint32_t composed = spelling_compose(letter, utf8_next(&after));
    *text = composed ? after : *text;
    return composed ? composed : letter;
}

static uint32_t next_in_lower_case(const char **text) {
    if (**text != '\0' && first_byte(*text) < 0x80) {
        const uint32_t letter = (uint32_t)ascii_lower(*(*text)++);
        return first_byte(*text) < 0x80 ? letter : with_accent(letter, text);
    }
    uint32_t code = INVISIBLE;
    while (code == INVISIBLE) {
        code = spelling_plain(utf8_next(text));
    }
    return spelling_lower(code);
}

int names_compare(const char *a, const char *b) {
    /* Names often share a long start. Skip it, except a letter that an accent may follow. */
    while (a[0] == b[0] && a[0] != '\0' && a[1] == b[1] && first_byte(a) < 0x80 &&
           first_byte(a + 1) < 0x80) {
        a++;
        b++;
    }
    for (;;) {
        const uint32_t from_a = next_in_lower_case(&a);
        const uint32_t from_b = next_in_lower_case(&b);
        if (from_a != from_b || from_a == 0) {
            return ORDER_OF(from_a, from_b);
        }
    }
}

static uint32_t hash_of(const char *text) {
    uint64_t hash = HASH_START;
    while (*text) {
        const uint32_t code = next_in_lower_case(&text);
        hash = hash_byte(code > UINT8_MAX ? hash_byte(hash, (uint8_t)(code >> 8)) : hash,
                         (uint8_t)code);
    }
    return (uint32_t)(hash ^ (hash >> 32));
}

Names *names_create(void) {
    Names *const names = memory_alloc(1, sizeof *names);
    names->bucket_count = FIRST_BUCKETS;
    names->buckets = memory_alloc(FIRST_BUCKETS, sizeof *names->buckets);
    return names;
}

void names_destroy(Names *names) {
    if (names) {
        arena_free(&names->arena);
        FREE_ALL(names->entries.items, names->buckets, names);
    }
}

uint32_t names_count(const Names *names) {
    return (uint32_t)names->entries.count;
}

bool *names_flags(const Names *names) {
    return memory_alloc(names->entries.count + 1, sizeof(bool));
}

NameEntry *names_entry(const Names *names, uint32_t stem) {
    return &names->entries.items[stem - 1];
}

/* The bucket that holds `text`, or else the free one where it would go. NULL matches nothing. */
static Bucket *bucket_for(const Names *names, const char *text, uint32_t hash) {
    for (size_t i = hash;; i++) {
        Bucket *const bucket = &names->buckets[i & (names->bucket_count - 1)];
        if (bucket->stem == 0 ||
            (text && bucket->hash == hash &&
             names_compare(names_entry(names, bucket->stem)->text, text) == 0)) {
            return bucket;
        }
    }
}

static void grow(Names *names) {
    Bucket *const old = names->buckets;
    const size_t old_count = names->bucket_count;
    names->buckets = memory_alloc(2 * old_count, sizeof *names->buckets);
    names->bucket_count = 2 * old_count;
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].stem != 0) {
            *bucket_for(names, NULL, old[i].hash) = old[i];
        }
    }
    free(old);
}

uint32_t names_find(const Names *names, const char *text) {
    return bucket_for(names, text, hash_of(text))->stem;
}

uint32_t names_intern(Names *names, const char *text) {
    if (2 * names->entries.count >= names->bucket_count) {
        grow(names);
    }
    const uint32_t hash = hash_of(text);
    Bucket *const bucket = bucket_for(names, text, hash);
    if (bucket->stem == 0) {
        const char *const kept = arena_string(&names->arena, text, strlen(text));
        ARRAY_PUSH(names->entries, (NameEntry){.text = kept, .index = NOT_INITIAL});
        *bucket = (Bucket){names_count(names), hash};
    }
    return bucket->stem;
}

/* Traces ask for a name in every row, so this avoids printf. */
NameText name_numbered(const char *stem, uint32_t number) {
    NameText name;
    size_t length = strnlen(stem, sizeof name.text - MAX_NUMBER_DIGITS - 2);
    memcpy(name.text, stem, length);
    if (number > 0) {
        name.text[length++] = '_';
        for (uint32_t rest = number; rest > 0; rest /= 10) {
            length++;
        }
        for (size_t i = length; number > 0; number /= 10) {
            name.text[--i] = (char)('0' + number % 10);
        }
    }
    name.text[length] = '\0';
    return name;
}

NameText names_text(const Names *names, BodyName name) {
    return name_numbered(name.stem ? names_entry(names, name.stem)->text : "", name.number);
}

static uint32_t add_next_free(Names *names, const char *stem, uint32_t *last_number) {
    for (const uint32_t taken = names_count(names);;) {
        const uint32_t found = names_intern(names, name_numbered(stem, ++*last_number).text);
        if (found > taken) {
            return found;
        }
    }
}

BodyName names_add_unnamed(Names *names, ShapeKind shape) {
    return (BodyName){add_next_free(names, shape_keyword(shape), &names->unnamed[shape]), 0};
}

uint32_t names_add_unnamed_emitter(Names *names) {
    return add_next_free(names, "emitter", &names->unnamed_emitters);
}

NameText name_without_number(const char *text, uint32_t *number) {
    NameText start = {""};
    const char *const mark = strrchr(text, '_');
    const size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
    if (digits == 0 || digits > MAX_NUMBER_DIGITS || mark[1] == '0' || mark[1 + digits] != '\0') {
        return start;
    }
    const unsigned long long value = strtoull(mark + 1, NULL, 10);
    *number = (uint32_t)value;
    if (value <= UINT32_MAX && (size_t)(mark - text) < sizeof start.text) {
        memcpy(start.text, text, (size_t)(mark - text));
    }
    return start;
}

uint32_t names_find_numbered(const Names *names, const char *text, uint32_t *number) {
    const NameText stem = name_without_number(text, number);
    return stem.text[0] ? names_find(names, stem.text) : 0;
}

bool may_start_name(uint32_t code) {
    if (code < 0x80) {
        return is_letter(code) || code == '_';
    }
    const bool is_mathematical = code >= 0x2200 && code <= 0x22ff;
    return !character_is_control(code) && spelling_plain(code) == code && code != INVISIBLE &&
           code != REPLACEMENT_CHARACTER && !is_mathematical;
}

bool may_continue_name(uint32_t code) {
    return may_start_name(code) || is_digit(code) || code == '-' || code == '.';
}

const char *name_problem(const char *text, NameKind kind) {
    const char *rest = text;
    if (!may_start_name(utf8_next(&rest))) {
        return "a name starts with a letter";
    }
    while (*rest) {
        if (!may_continue_name(utf8_next(&rest))) {
            return "a name has only letters, digits and _ - .";
        }
    }
    /* A member of a group is written out as a body, so its number does not count. */
    uint32_t number = 0;
    const size_t unnumbered =
        kind == NAME_BODY ? strlen(name_without_number(text, &number).text) : 0;
    const size_t length = unnumbered > 0 ? unnumbered : strlen(text);
    return length > NAME_MAX_BYTES ? "a name has at most 100 bytes" : NULL;
}
