/* The rows of the sandbox's panel: a part's keys, shown, typed and stepped. */
#include <stdio.h>
#include <string.h>

#include "editor.h"
#include "scene/read/part_keys.h"
#include "ticklab/text/spelling.h"

/* A hinge's steps, in degrees, are this many times the table's, which are in metres. */
#define DEGREES_FOR_A_METRE 15.0
/* The first step from `off` gives this torque, force or breaking strength. */
#define FIRST_EFFORT 100.0
#define SERIES_START 0.01

/* A key of one part. */
typedef struct {
    const Key *key;
    char *def; /* its BodyDef or LinkDef */
    double step, implied;
} PropertyEntry;

static int entries_of(const Scene *scene, Part part, PropertyEntry entries[MOST_PROPERTIES]) {
    LinkDef *const link = part.is_link ? &scene->links.items[part.index] : NULL;
    BodyDef *const body = link ? NULL : &scene->bodies.items[part.index];
    char *const def = link ? (char *)link : (char *)body;
    const KeyTable *const table = link ? &LINK_KEYS : &BODY_KEYS;
    const KeySet rows =
        keys_allowed(table, link ? (unsigned)link->kind : (unsigned)body->shape.kind);
    const double scale = link && link->kind == LINK_HINGE ? DEGREES_FOR_A_METRE : 1;
    int count = 0;
    for (int place = 1; place <= MOST_PROPERTIES; place++) {
        for (size_t row = 0; row < table->count; row++) {
            const Key *const key = &table->keys[row];
            if (key->panel_row == place && rows & KEY_BIT(row) &&
                (!key->matters || key->matters(def))) {
                entries[count++] = (PropertyEntry){key, def, key->step * scale, part.implied};
            }
        }
    }
    return count;
}

static void *value_of(const PropertyEntry *entry) {
    return entry->def + entry->key->offset;
}

static bool is_unset(const PropertyEntry *entry) {
    return key_is_unset(entry->key, entry->def);
}

static bool is_implied(const PropertyEntry *entry) {
    return is_unset(entry) && strcmp(entry->key->none, "auto") == 0;
}

PRINTF_LIKE(1) static NumberText formatted(const char *format, ...) {
    NumberText text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    return text;
}

static NumberText text_of(const PropertyEntry *entry) {
    const Key *const key = entry->key;
    const double *const numbers = value_of(entry);
    if (is_unset(entry)) {
        return is_implied(entry) ? formatted("%.4g", entry->implied) : formatted("%s", key->none);
    }
    if (key->read == field_number) {
        return formatted("%.6g", numbers[0]);
    }
    if (key->read == field_vector || key->read == field_range) {
        return formatted("%.6g,%.6g", numbers[0], numbers[1]);
    }
    return formatted("%s", key->words ? word_for(key->words, key_choice(key, entry->def))
                                      : *(const char **)value_of(entry));
}

int part_properties(const Scene *scene, Part part, Property out[MOST_PROPERTIES]) {
    PropertyEntry entries[MOST_PROPERTIES];
    const int count = entries_of(scene, part, entries);
    for (int i = 0; i < count; i++) {
        const bool has_unit =
            entries[i].key->unit && (!is_unset(&entries[i]) || is_implied(&entries[i]));
        out[i] = (Property){entries[i].key->info.name, has_unit ? entries[i].key->unit : "",
                            text_of(&entries[i]), is_implied(&entries[i])};
    }
    return count;
}

void part_write_title(Text *out, const Scene *scene, Part part) {
    if (!part.is_link) {
        text_add(out, names_text(scene->names, scene->bodies.items[part.index].name).text);
        return;
    }
    const LinkDef *const link = &scene->links.items[part.index];
    text_format(out, "%s %s%s%s", word_for(LINK_WORDS, (int)link->kind),
                names_text(scene->names, link->a.body.name).text,
                end_is_fixed(link->a) || end_is_fixed(link->b) ? "" : ", ",
                names_text(scene->names, link->b.body.name).text);
}

static void unset(const PropertyEntry *entry) {
    memset(value_of(entry), 0, entry->key->size);
    if (entry->key->read == field_number) {
        *(double *)value_of(entry) = entry->key->unset;
    }
    if (entry->key->flag != 0) {
        entry->def[entry->key->flag] = false;
    }
    if (entry->key->flag == offsetof(LinkDef, has_motor)) {
        ((LinkDef *)entry->def)->motor_effort = 0;
    }
}

static bool read_value(Editor *editor, const PropertyEntry *entry, const char *text,
                       Diagnostics *diagnostics) {
    const ValueContext context = {entry->key->info.name, NO_PLACE, diagnostics};
    Arena arena = {0};
    bool good = key_parse(entry->key, context, text, &arena, entry->def);
    if (good && entry->key->read == field_group) {
        const char **const group = value_of(entry);
        good = editor_may_keep(editor, NAME_MAX_BYTES) ||
               value_error(&context, "there is no room for more names");
        *group = good ? scene_group(editor->scene, *group) : NULL;
    }
    arena_free(&arena);
    return good;
}

static bool set_value(Editor *editor, const PropertyEntry *entry, size_t def_size, const char *text,
                      Diagnostics *diagnostics) {
    char *const before = memory_duplicate(entry->def, def_size, 1);
    const bool is_none =
        entry->key->none && (spelling_is(text, entry->key->none) || spelling_is(text, "off"));
    const bool good = is_none || read_value(editor, entry, text, diagnostics);
    if (is_none) {
        unset(entry);
    }
    if (!good) {
        memcpy(entry->def, before, def_size);
    } else if (memcmp(entry->def, before, def_size) != 0) {
        editor_note_change(editor);
    }
    free(before);
    return good;
}

bool edit_set_property(Editor *editor, Part part, int row, const char *text,
                       Diagnostics *diagnostics) {
    PropertyEntry entries[MOST_PROPERTIES];
    return row < entries_of(editor->scene, part, entries) &&
           set_value(editor, &entries[row], part.is_link ? sizeof(LinkDef) : sizeof(BodyDef), text,
                     diagnostics);
}

/* The next number up or down in the series 0, 0.01, 0.02, 0.05, 0.1, 0.2 and so on. */
static double next_in_series(double value, int direction) {
    double below = 0;
    double term = SERIES_START;
    for (int i = 0; direction > 0 ? term <= value * (1 + 1e-9) : term < value * (1 - 1e-9); i++) {
        below = term;
        term *= i % 3 == 1 ? 2.5 : 2;
    }
    return direction > 0 ? term : below;
}

static double next_multiple(double value, double step, int direction) {
    return step * (direction > 0 ? floor(value / step + 1e-9) + 1 : ceil(value / step - 1e-9) - 1) +
           0.0;
}

static NumberText next_number(const PropertyEntry *entry, int direction) {
    const double value = is_implied(entry) ? entry->implied : *(const double *)value_of(entry);
    const double next = entry->step > 0 ? next_multiple(value, entry->step, direction)
                        : is_unset(entry) && !is_implied(entry) ? FIRST_EFFORT
                                                                : next_in_series(value, direction);
    return next == 0 && entry->key->none ? formatted("off") : formatted("%.12g", next);
}

/* Cycles through the key's words, and skips the synonyms at the end of its list. */
static NumberText next_word(const PropertyEntry *entry, int direction) {
    const Word *const words = entry->key->words;
    int count = 1;
    int present = 0;
    for (; words[count].word && word_for(words, words[count].value) == words[count].word; count++) {
        present = words[count].value == key_choice(entry->key, entry->def) ? count : present;
    }
    return formatted("%s", words[(present + count + direction) % count].word);
}

static NumberText next_group(const PropertyEntry *entry, int direction) {
    const char *const group = *(const char **)value_of(entry);
    const int letter = (group && strlen(group) == 1 ? ascii_lower(*group) : 'a' - 1) + direction;
    return letter >= 'a' && letter <= 'z' ? formatted("%c", letter) : formatted("off");
}

static NumberText next_text(const PropertyEntry *entry, int direction) {
    const double *const numbers = value_of(entry);
    const double step = direction * entry->step;
    FieldReader *const read = entry->key->read;
    if (read == field_number) {
        return next_number(entry, direction);
    }
    if (read == field_vector) {
        return formatted("%.8g,%.8g", numbers[0] + step, numbers[1]);
    }
    if (read == field_range) {
        return numbers[0] - step < numbers[1] + step
                   ? formatted("%.8g,%.8g", numbers[0] - step, numbers[1] + step)
                   : formatted("off");
    }
    return read == field_group ? next_group(entry, direction) : next_word(entry, direction);
}

/* A step past the key's limits does nothing. */
void edit_step_property(Editor *editor, Part part, int row, int direction) {
    PropertyEntry entries[MOST_PROPERTIES];
    Diagnostics unused = {0};
    if (row < entries_of(editor->scene, part, entries)) {
        edit_set_property(editor, part, row, next_text(&entries[row], direction).text, &unused);
    }
    diagnostics_free(&unused);
}
