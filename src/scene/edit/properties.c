/* The rows of the sandbox's panel: a part's keys, shown, typed and stepped. */
#include <stdio.h>
#include <string.h>

#include "controls.h"
#include "scene/read/part_keys.h"
#include "ticklab/text/spelling.h"

/* A hinge's steps, in degrees, are this many times the table's, which are in metres. */
#define DEGREES_PER_METRE 15.0
/* The first step from `off` gives this torque or force. */
#define FIRST_EFFORT 100.0
#define SERIES_START 0.01

/* A copy of all that the panel shows of one part. It starts with the part's definition, so that the
 * keys of bodies and links can be read into it. */
typedef struct {
    union {
        BodyDef body;
        LinkDef link;
        WorldDef world;
    };
    Controls controls;
    bool is_followed;
    double zoom;
} Draft;

static bool has_motor(const void *draft) {
    return ((const Draft *)draft)->link.has_motor;
}

/* The panel's extra rows, which are not keys of the part's own statement. */
static const Key OF_BODY[] = {
    {KEY("camera", field_choice, Draft, is_followed), .panel_row = 9,
     .words = (const Word[]){{"off", false}, {"follows", true}, {0}}},
};
static const Key OF_LINK[] = {
    {KEY("keys", field_choice, Draft, controls.drive), .words = DRIVE_WORDS, .matters = has_motor,
     .panel_row = 6},
    {KEY("let go", field_choice, Draft, controls.release), .words = RELEASE_WORDS, .panel_row = 10},
};
static const Key OF_WORLD[] = {
    {KEY("width", field_number, Draft, world.size.x), .range = RANGE_SIZE, .unit = "m",
     .panel_row = 1},
    {KEY("height", field_number, Draft, world.size.y), .range = RANGE_SIZE, .unit = "m",
     .panel_row = 2},
    {KEY("walls", field_choice, Draft, world.walls), .words = WALLS_WORDS, .panel_row = 3},
    {KEY("gravity x", field_number, Draft, world.gravity.x), .range = RANGE_COORDINATE,
     .unit = "m/s2", .panel_row = 4, .step = 1},
    {KEY("gravity y", field_number, Draft, world.gravity.y), .range = RANGE_COORDINATE,
     .unit = "m/s2", .panel_row = 5, .step = 1},
    {KEY("zoom", field_number, Draft, zoom), .range = RANGE_ZOOM, .unit = "x", .panel_row = 6,
     .step = 0.5},
};

/* A key of one part. */
typedef struct {
    const Key *key;
    char *def; /* the bytes of its Draft */
    double step, implied;
} PropertyEntry;

typedef struct {
    Draft draft;
    PropertyEntry entries[MOST_PROPERTIES];
    int count;
} Sheet;

static void fill_draft(Draft *draft, const Scene *scene, const ControlIndex *index, Part part) {
    memset(draft, 0, sizeof *draft);
    if (part.kind == PART_WORLD) {
        draft->world = scene->settings.world;
        draft->zoom = scene->camera.zoom;
    } else if (part.kind == PART_BODY) {
        draft->body = scene->bodies.items[part.index];
        draft->is_followed = body_name_equal(scene->camera.follow.name, draft->body.name);
    } else {
        draft->link = scene->links.items[part.index];
        draft->controls = controls_of(index, &draft->link);
        /* The user may have changed the speed in the rule, and that one counts. */
        if (draft->controls.drive != DRIVE_OFF) {
            draft->link.motor_speed = draft->controls.speed;
        }
    }
}

static void add_rows_at(Sheet *sheet, Part part, const KeyTable *table, KeySet rows, int place) {
    const bool is_hinge = part.kind == PART_LINK && sheet->draft.link.kind == LINK_HINGE;
    for (size_t row = 0; row < table->count; row++) {
        const Key *const key = &table->keys[row];
        if (key->panel_row == place && rows & KEY_BIT(row) &&
            (!key->matters || key->matters(&sheet->draft))) {
            sheet->entries[sheet->count++] =
                (PropertyEntry){key, (char *)&sheet->draft,
                                key->step * (is_hinge ? DEGREES_PER_METRE : 1), part.implied};
        }
    }
}

static void open_sheet(Sheet *sheet, const Scene *scene, const ControlIndex *index, Part part) {
    static const KeyTable extras[] = {[PART_BODY] = {OF_BODY, COUNT_OF(OF_BODY)},
                                      [PART_LINK] = {OF_LINK, COUNT_OF(OF_LINK)},
                                      [PART_WORLD] = {OF_WORLD, COUNT_OF(OF_WORLD)}};
    const Draft *const draft = &sheet->draft;
    fill_draft(&sheet->draft, scene, index, part);
    const KeyTable *const own = part.kind == PART_LINK ? &LINK_KEYS : &BODY_KEYS;
    const KeySet rows = part.kind == PART_WORLD  ? 0
                        : part.kind == PART_LINK ? keys_allowed(own, draft->link.kind)
                                                 : keys_allowed(own, draft->body.shape.kind);
    sheet->count = 0;
    for (int place = 1; place <= MOST_PROPERTIES; place++) {
        add_rows_at(sheet, part, own, rows, place);
        add_rows_at(sheet, part, &extras[part.kind], ALL_KEYS, place);
    }
}

static void open_one_sheet(Sheet *sheet, const Scene *scene, Part part) {
    ControlIndex *const index = controls_open(scene);
    open_sheet(sheet, scene, index, part);
    controls_close(index);
}

/* NULL if the part has no such row. */
static const PropertyEntry *entry_named(const Sheet *sheet, const char *name) {
    for (int i = 0; i < sheet->count; i++) {
        if (strcmp(sheet->entries[i].key->info.name, name) == 0) {
            return &sheet->entries[i];
        }
    }
    return NULL;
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
    Sheet sheet;
    open_one_sheet(&sheet, scene, part);
    for (int i = 0; i < sheet.count; i++) {
        const PropertyEntry *const entry = &sheet.entries[i];
        const bool is_off = is_unset(entry) && !is_implied(entry);
        out[i] =
            (Property){entry->key->info.name, entry->key->unit && !is_off ? entry->key->unit : "",
                       text_of(entry), is_implied(entry), is_off};
    }
    return sheet.count;
}

void part_write_title(Text *out, const Scene *scene, Part part) {
    if (part.kind == PART_LINK) {
        const LinkDef *const link = &scene->links.items[part.index];
        write_link_title(out, scene->names, link->kind, link->a.body.name, link->b.body.name);
    } else {
        text_add(out, part.kind == PART_WORLD
                          ? "the world"
                          : names_text(scene->names, scene->bodies.items[part.index].name).text);
    }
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
               value_error(&context, "the editor has reached its memory limit for names");
        *group = good ? scene_group(editor->scene, *group) : NULL;
    }
    arena_free(&arena);
    return good;
}

static bool store_link(Editor *editor, ControlIndex *index, LinkDef *link, const Draft *draft,
                       const Draft *before, Diagnostics *diagnostics) {
    const int32_t motors_of_name = controls_count_motor(index, link, draft->link.has_motor);
    Controls controls = draft->controls;
    if (draft->link.has_motor) {
        controls.speed = draft->link.motor_speed;
    } else if (motors_of_name == 0) {
        controls.drive = DRIVE_OFF;
    }
    const bool changes_drive = controls.drive != before->controls.drive;
    /* It keeps its motor until its rules are changed, so that those are still found. */
    const char *const problem = controls_set(index, editor, link, controls);
    if (problem) {
        return diagnostics_error(diagnostics, NO_PLACE, "%s", problem);
    }
    const LinkDef old = *link;
    *link = draft->link;
    link->name = old.name;
    /* The draft has the speed from the link's rule. Keep the link's own `motor=` unless the user
     * changed the speed or the keys. */
    if (!changes_drive && draft->link.motor_speed == before->link.motor_speed) {
        link->motor_speed = old.motor_speed;
    }
    return true;
}

static bool store(Editor *editor, ControlIndex *index, Part part, const Draft *draft,
                  const Draft *before, Diagnostics *diagnostics) {
    Scene *const scene = editor->scene;
    editor_note_change(editor);
    if (part.kind == PART_LINK) {
        return store_link(editor, index, &scene->links.items[part.index], draft, before,
                          diagnostics);
    }
    if (part.kind == PART_WORLD) {
        scene->camera.zoom = draft->zoom;
        edit_set_world(editor, &draft->world);
    } else if (draft->is_followed != before->is_followed) {
        edit_follow(editor, draft->is_followed ? part.index : -1);
    } else {
        scene->bodies.items[part.index] = draft->body;
    }
    return true;
}

/* A part is compared with the `old_controls`, since links that share a name also share their rules,
 * and another part of this edit may have changed those already. */
static bool set_property(Editor *editor, const ControlIndex *old_controls, ControlIndex *index,
                         Part part, const char *name, const char *text, Diagnostics *diagnostics) {
    Sheet sheet;
    open_sheet(&sheet, editor->scene, old_controls, part);
    const PropertyEntry *const entry = entry_named(&sheet, name);
    if (!entry) {
        return true;
    }
    const Draft before = sheet.draft;
    if (entry->key->none && (spelling_is(text, entry->key->none) || spelling_is(text, "off"))) {
        unset(entry);
    } else if (!read_value(editor, entry, text, diagnostics)) {
        return false;
    }
    const bool is_same =
        key_values_equal(entry->key, value_of(entry), key_value(entry->key, &before)) &&
        is_unset(entry) == key_is_unset(entry->key, &before);
    return is_same || store(editor, index, part, &sheet.draft, &before, diagnostics);
}

bool edit_set_property(Editor *editor, const Part *parts, size_t count, const char *name,
                       const char *text, Diagnostics *diagnostics) {
    ControlIndex *const old_controls = controls_open(editor->scene);
    ControlIndex *const index = controls_open(editor->scene);
    bool good = true;
    for (size_t i = count; good && i > 0; i--) {
        good = set_property(editor, old_controls, index, parts[i - 1], name, text, diagnostics);
    }
    controls_close(old_controls);
    controls_close(index);
    return good;
}

double next_round_number(double value, int direction) {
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
                        : is_unset(entry) && !is_implied(entry)
                            ? FIRST_EFFORT
                            : next_round_number(value, direction);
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

NumberText property_stepped(const Scene *scene, Part part, int row, int direction) {
    Sheet sheet;
    open_one_sheet(&sheet, scene, part);
    return next_text(&sheet.entries[row], direction);
}
