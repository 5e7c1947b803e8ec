/* Looks up the bodies, emitters, crowds, links and buttons that a rule names. */
#include "compiler.h"

#include "ticklab/text/spelling.h"

const NameEntry *entry_named(const Scene *scene, const char *name) {
    const uint32_t stem = names_find(scene->names, name);
    return stem != 0 ? names_entry(scene->names, stem) : NULL;
}

bool find_emitter(const Scene *scene, const char *name, Subject *out) {
    const NameEntry *const entry = entry_named(scene, name);
    *out = (Subject){SUBJECT_EMITTER, .number = entry ? (uint32_t)entry->index : 0};
    return entry && entry->kind == NAME_EMITTER;
}

bool find_body(const Scene *scene, const char *name, Subject *out) {
    *out = (Subject){.kind = SUBJECT_BODY};
    return scene_find_body(scene, name, &out->body);
}

/* Finds each body's crowd from its name, since a saved world lists the bodies one by one. Automatic
 * names such as box_1 make no crowd, because the tools give such names to unrelated bodies. */
static void find_crowds(Scene *scene) {
    Logic *const logic = &scene->logic;
    ARRAY_PUSH(logic->crowds, 0);
    for (uint32_t stem = 1; stem <= names_count(scene->names); stem++) {
        const NameEntry *const entry = names_entry(scene->names, stem);
        uint32_t member = 0;
        const NameText crowd = entry->kind == NAME_EMITTER
                                   ? name_numbered(entry->text, 0)
                                   : name_without_number(entry->text, &member);
        const bool has_crowd = crowd.text[0] && !word_find(SHAPE_WORDS, crowd.text);
        const uint32_t number = has_crowd ? names_intern(logic->crowd_names, crowd.text) : 0;
        ARRAY_PUSH(logic->crowds, number);
    }
}

static bool find_crowd(Scene *scene, const char *name, Subject *out) {
    if (scene->logic.crowds.count == 0) {
        find_crowds(scene);
    }
    *out = (Subject){SUBJECT_CROWD, .number = names_find(scene->logic.crowd_names, name)};
    return out->number != 0;
}

bool term_take_removed(Scanner *scanner, int32_t *index) {
    const Scene *const scene = scanner->reader->scene;
    Identifier word;
    ValueContext context;
    Subject subject;
    if (!scan_take_word(scanner, "the name of a body or a link", &word, &context)) {
        return false;
    }
    if (!find_body(scene, word.text, &subject)) {
        subject = (Subject){SUBJECT_LINK, .number = names_find(scene->logic.link_names, word.text)};
        if (subject.number == 0) {
            return reader_find_body(scanner->reader, &context, word.text, &subject.body);
        }
    }
    return scan_add_subject(scanner, subject, index);
}

bool term_take_touched(Scanner *scanner, int32_t *index) {
    Scene *const scene = scanner->reader->scene;
    Identifier word;
    ValueContext context;
    Subject subject;
    if (!scan_take_word(scanner, "the name of a body", &word, &context)) {
        return false;
    }
    if (!find_body(scene, word.text, &subject) && !find_crowd(scene, word.text, &subject)) {
        if (!spelling_is(word.text, "walls")) {
            return reader_find_body(scanner->reader, &context, word.text, &subject.body);
        }
        subject = (Subject){.kind = SUBJECT_WALLS};
    }
    return scan_add_subject(scanner, subject, index);
}

bool term_take_emitter(Scanner *scanner, int32_t *index) {
    const Scene *const scene = scanner->reader->scene;
    Identifier word;
    ValueContext context;
    Subject subject;
    if (!scan_take_word(scanner, "the name of an emitter", &word, &context)) {
        return false;
    }
    if (find_emitter(scene, word.text, &subject)) {
        return scan_add_subject(scanner, subject, index);
    }
    Advice advice = {.word = word.text};
    for (size_t i = 0; i < scene->emitters.count; i++) {
        advice_offer(&advice,
                     names_entry(scene->names, scene->emitters.items[i].body.name.stem)->text);
    }
    return !reader_is_failed_word(scanner->reader, word.text) &&
           value_error(&context, "no emitter is named '%.60s'; %s", word.text,
                       advice_text(&advice, "declare one, as in: emitter gun rate=off"));
}

bool term_take_button(Scanner *scanner, int32_t *bit) {
    Identifier word;
    ValueContext context;
    int button = 0;
    if (!scan_take_word(scanner, BUTTON_CHOICES, &word, &context) ||
        !value_choice(&context, word.text, BUTTON_WORDS, &button)) {
        return false;
    }
    double player = 1;
    if (scan_take(scanner, ",")) {
        const char *const at = scanner->at;
        if (!(scan_is_at_number(scanner) ? scan_number(scanner, &player)
                                         : scan_expected(scanner, "a player's number"))) {
            return false;
        }
        if (player < 1 || player > MAX_PLAYERS || player != floor(player)) {
            return scan_error(scanner, at, "the players are numbered from 1 to %d", MAX_PLAYERS);
        }
    }
    *bit = button_bit((int)player - 1, (Action)button);
    return true;
}
