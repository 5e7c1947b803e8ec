/* Defines the names of bodies and emitters, finds them again, and reports unknown names. */
#include <inttypes.h>
#include <string.h>

#include "reader.h"
#include "ticklab/text/spelling.h"

/* Looking for the nearest name among all of a large scene's would take too long. */
enum { BYTES_OFFERED = 50000 };

uint32_t reader_define(Reader *reader, const Item *name, uint32_t number, NameEntry entry) {
    Names *const names = reader->scene->names;
    const NameText text = name_numbered(name->value, number);
    /* The name was first checked as a body's, whose limit of length leaves out a final _5. */
    const char *const problem =
        entry.kind == NAME_GROUP ? name_problem(text.text, entry.kind) : NULL;
    const ValueContext context = reader_item_context(reader, name);
    if (problem) {
        value_error(&context, "%s", problem);
        return 0;
    }
    const uint32_t stem = names_intern(names, text.text);
    NameEntry *const known = names_entry(names, stem);
    /* Each lane may spawn the same body at a time of its own. */
    const bool other_lanes = known->kind == entry.kind && known->lanes != 0 && entry.lanes != 0 &&
                             (known->lanes & entry.lanes) == 0;
    if (known->line != 0 && !other_lanes) {
        value_error(&context, "the name '%s' is already used on line %" PRIu32, text.text,
                    known->line);
        return 0;
    }
    *known = (NameEntry){known->text, entry.kind, reader->line->number, entry.index,
                         known->lanes | entry.lanes};
    return stem;
}

static void name_bodies(Names *names, BodyDef *bodies, size_t count, bool initial) {
    for (size_t i = 0; i < count; i++) {
        if (bodies[i].name.stem == 0) {
            bodies[i].name = names_add_unnamed(names, bodies[i].shape.kind);
            names_entry(names, bodies[i].name.stem)->index = initial ? (int32_t)i : NOT_INITIAL;
        }
    }
}

/* The emitter that NAME_5 would come from, or NULL. */
static const EmitterDef *emitter_of(const Scene *scene, const char *text, uint32_t *number) {
    const uint32_t stem = names_find_numbered(scene->names, text, number);
    const NameEntry *const entry = stem ? names_entry(scene->names, stem) : NULL;
    return entry && entry->kind == NAME_EMITTER ? &scene->emitters.items[entry->index] : NULL;
}

static Place place_of_line(const Reader *reader, uint32_t number) {
    const Line *line = reader->lines.items;
    while (line->number != number) {
        line++;
    }
    return (Place){line->file, number, 1, line->text};
}

static void check_emitted_names(Reader *reader) {
    const Scene *const scene = reader->scene;
    uint32_t reported_line = 0;
    for (uint32_t stem = 1; stem <= names_count(scene->names); stem++) {
        const NameEntry *const entry = names_entry(scene->names, stem);
        uint32_t number = 0;
        const EmitterDef *const emitter = emitter_of(scene, entry->text, &number);
        if (emitter && entry->kind == NAME_BODY && number >= emitter->body.name.number &&
            entry->line != 0 && entry->line != reported_line &&
            reader->diagnostics->errors <= DIAGNOSTICS_MAX_SHOWN) {
            reported_line = entry->line;
            diagnostics_error(
                reader->diagnostics, place_of_line(reader, entry->line),
                "the name '%s' is one that the emitter '%s' gives to its bodies; choose another",
                entry->text, names_entry(scene->names, emitter->body.name.stem)->text);
        }
    }
}

void reader_complete_names(Reader *reader) {
    Scene *const scene = reader->scene;
    name_bodies(scene->names, scene->bodies.items, scene->bodies.count, true);
    name_bodies(scene->names, reader->spawned.items, reader->spawned.count, false);
    for (size_t i = 0; i < scene->emitters.count; i++) {
        BodyName *const name = &scene->emitters.items[i].body.name;
        if (name->stem == 0) {
            name->stem = names_add_unnamed_emitter(scene->names);
            names_entry(scene->names, name->stem)->kind = NAME_EMITTER;
            names_entry(scene->names, name->stem)->index = (int32_t)i;
        }
    }
    if (scene->emitters.count > 0) {
        check_emitted_names(reader);
    }
}

void reader_note_failed_word(Reader *reader, const char *word) {
    if (!reader->failed_words) {
        reader->failed_words = names_create();
    }
    names_intern(reader->failed_words, word);
}

void reader_note_failed_words(Reader *reader) {
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        if (!reader->statement.items.items[i].key) {
            reader_note_failed_word(reader, reader->statement.items.items[i].value);
        }
    }
}

bool reader_is_failed_word(Reader *reader, const char *text) {
    uint32_t number = 0;
    const bool is_failed =
        reader->failed_words && (names_find(reader->failed_words, text) ||
                                 names_find_numbered(reader->failed_words, text, &number));
    reader->failed_quietly |= is_failed;
    return is_failed;
}

static bool report_unknown(const Names *names, const ValueContext *context, const char *text) {
    Advice advice = {.word = text};
    size_t offered = 0;
    for (uint32_t stem = 1; stem <= names_count(names) && offered < BYTES_OFFERED; stem++) {
        offered += strlen(names_entry(names, stem)->text);
        if (names_entry(names, stem)->kind == NAME_BODY) {
            advice_offer(&advice, names_entry(names, stem)->text);
        }
    }
    return value_error(context, "no body is named '%.60s'; %s", text,
                       advice_text(&advice, "a name follows the shape, as in: circle ball"));
}

static int64_t last_number(const EmitterDef *emitter) {
    return emitter->body.name.number + emitter->count - 1;
}

static bool find_emitted(const Scene *scene, const char *text, BodyRef *out) {
    uint32_t number = 0;
    const EmitterDef *const emitter = emitter_of(scene, text, &number);
    if (emitter) {
        *out = (BodyRef){{emitter->body.name.stem, number}, NOT_INITIAL};
    }
    return emitter && (emitter->count == EMITTER_ENDLESS || number <= last_number(emitter));
}

bool scene_find_body(const Scene *scene, const char *text, BodyRef *out) {
    const uint32_t stem = names_find(scene->names, text);
    if (stem != 0) {
        const NameEntry *const entry = names_entry(scene->names, stem);
        *out = (BodyRef){{stem, 0}, entry->kind == NAME_BODY ? entry->index : NOT_INITIAL};
        return entry->kind == NAME_BODY;
    }
    return find_emitted(scene, text, out);
}

void reader_mention(Reader *reader, const char *key, SubjectKind kind, uint32_t number) {
    static const char *const optional_keys[] = {"follow", "plot", "select"};
    const Line *const line = reader->line;
    const Quota quota = line->keyword->quota;
    Mention mention = {line->number, kind, number, quota == QUOTA_LINKS || quota == QUOTA_BODIES,
                       .must_stay =
                           line->block_count > 0 || strcmp(line->keyword->name, "def") == 0};
    for (size_t i = 0; i < COUNT_OF(optional_keys); i++) {
        /* In `at 1s select ball`, select is the action and no key. */
        const bool is_key =
            strcmp(key, optional_keys[i]) == 0 && strcmp(key, reader->statement_name) != 0;
        mention.key = is_key ? optional_keys[i] : mention.key;
    }
    if (line->part == 0) {
        ARRAY_PUSH(reader->scene->mentions, mention);
    }
}

bool reader_find_body(Reader *reader, const ValueContext *context, const char *text, BodyRef *out) {
    const Scene *const scene = reader->scene;
    if (scene_find_body(scene, text, out)) {
        reader_mention(reader, context->what, SUBJECT_BODY, out->name.stem);
        return true;
    }
    const uint32_t stem = names_find(scene->names, text);
    if (stem != 0) {
        /* A body is needed here. So with emitters rain and rain_2, this is a body of rain. */
        const bool is_emitter = names_entry(scene->names, stem)->kind == NAME_EMITTER;
        return (is_emitter && find_emitted(scene, text, out)) ||
               value_error(context, "'%s' stands for many bodies; name one, such as %s_1", text,
                           text);
    }
    uint32_t number = 0;
    const EmitterDef *const emitter = emitter_of(scene, text, &number);
    return emitter
               ? value_error(context, "there will be no '%s'; its emitter stops at number %" PRId64,
                             text, last_number(emitter))
               : !reader_is_failed_word(reader, text) &&
                     report_unknown(scene->names, context, text);
}

bool field_body(const Field *field, void *out) {
    if (spelling_is(field->text, "none") && !names_find(field->reader->scene->names, "none")) {
        *(BodyRef *)out = (BodyRef){0};
        return true;
    }
    return reader_find_body(field->reader, &field->context, field->text, out);
}

const char *reader_leave_to_guest(Reader *reader, const char *name) {
    Names *const names = reader->scene->logic.guest_names;
    NameEntry *const entry =
        names_entry(names, names_intern(names, keep_printable(&reader->scratch, name)));
    entry->line = entry->line == 0 && reader->line->part == 0 ? reader->line->number : entry->line;
    return entry->text;
}

static void advise_of_quantities(Advice *advice, bool of_body) {
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        if (quantity_info(quantity)->of_body == of_body) {
            advice_list(advice, quantity_info(quantity)->name);
        }
    }
}

void advise_of_lane_values(Advice *advice, const Names *variables) {
    size_t offered = 0;
    for (uint32_t stem = 1; stem <= names_count(variables) && offered < BYTES_OFFERED; stem++) {
        offered += strlen(names_entry(variables, stem)->text);
        advice_offer(advice, names_entry(variables, stem)->text);
    }
    advise_of_quantities(advice, false);
}

bool report_unknown_quantity(const ValueContext *context, const char *text,
                             const Names *variables) {
    Advice advice = {.word = text};
    if (variables) {
        advise_of_lane_values(&advice, variables);
    } else {
        advise_of_quantities(&advice, true);
    }
    return value_error(
        context, "unknown quantity '%.60s'; %s", text,
        advice_text(&advice, variables ? "use a body's, such as NAME.x, or one of" : "a body has"));
}
