/* When saving, repairs the lines that name deleted parts, or bodies that a deletion renames. */
#include "editor.h"

#include <stdlib.h>

#include "scene/read/lexer.h"

#define DISABLED "# (names a deleted part) "

bool *deleted_bodies(const Editor *editor) {
    const Scene *const scene = editor->scene;
    bool *const is_deleted = names_flags(scene->names);
    for (size_t i = 0; i < editor->original.bodies.count; i++) {
        is_deleted[editor->original.bodies.items[i].name.stem] = true;
    }
    for (size_t i = 0; i < scene->bodies.count; i++) {
        is_deleted[scene->bodies.items[i].name.stem] = false;
    }
    return is_deleted;
}

/* A rule of several lines, or a function, is kept. An `absent` line then declares the missing name.
 */
static void disable_mentions(const Scene *scene, SubjectKind kind, const bool *is_gone,
                             Document *document) {
    const Names *const names = kind == SUBJECT_BODY ? scene->names : scene->logic.link_names;
    bool *const is_declared = names_flags(names);
    for (size_t i = 0; i < scene->mentions.count; i++) {
        const Mention *const mention = &scene->mentions.items[i];
        if (mention->kind != kind || !is_gone[mention->number] || mention->makes_parts) {
            continue;
        }
        if (mention->must_stay) {
            if (!is_declared[mention->number]) {
                write_absent(document_tail(document), scene, kind, mention->number);
                text_add(document_tail(document), "\n");
            }
            is_declared[mention->number] = true;
            continue;
        }
        Text *const line = document_edit(document, mention->line);
        FirstWord word;
        if (!statement_first_word(text_string(line), &word)) {
            continue;
        }
        if (mention->key) {
            line_set_key(line, mention->key, NULL);
        } else {
            line_add_prefix(line, DISABLED);
        }
    }
    free(is_declared);
}

static void flag_name(bool *flags, const LinkDef *link, SubjectKind kind) {
    flags[link->name.number] |= kind == SUBJECT_LINK || link->has_motor;
}

/* A name is deleted with its last link or motor. A link on an `at` line is lost when either of its
 * bodies is deleted. */
static bool *deleted_links(const Editor *editor, const bool *is_deleted, SubjectKind kind) {
    const Scene *const scene = editor->scene;
    bool *const is_gone = names_flags(scene->logic.link_names);
    bool *const is_there = names_flags(scene->logic.link_names);
    for (size_t i = 0; i < editor->original.links.count; i++) {
        flag_name(is_gone, &editor->original.links.items[i], kind);
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        flag_name(is_there, &scene->links.items[i], kind);
    }
    for (size_t i = 0; i < scene->cues.count; i++) {
        const Command *const command = &scene->cues.items[i].command;
        if (command->kind == COMMAND_LINK) {
            const LinkDef *const link = &command->link;
            const bool is_lost =
                is_deleted[link->a.body.name.stem] || is_deleted[link->b.body.name.stem];
            flag_name(is_lost ? is_gone : is_there, link, kind);
        }
    }
    for (uint32_t name = 0; name <= names_count(scene->logic.link_names); name++) {
        is_gone[name] = is_gone[name] && !is_there[name];
    }
    free(is_there);
    return is_gone;
}

/* A rule that asks about a crowd still runs when none of it is left. */
static void keep_empty_crowds(const Scene *scene, Document *document) {
    bool *const defined = defined_stems(scene);
    bool *const is_empty = empty_crowds(scene, defined);
    for (size_t i = 0; i < scene->mentions.count; i++) {
        const Mention *const mention = &scene->mentions.items[i];
        if (mention->kind == SUBJECT_CROWD && is_empty[mention->number]) {
            is_empty[mention->number] = false;
            write_empty_crowd(document_tail(document), scene, mention->number);
            text_add(document_tail(document), "\n");
        }
    }
    FREE_ALL(defined, is_empty);
}

void disable_broken_references(const Editor *editor, const bool *is_deleted, Document *document) {
    disable_mentions(editor->scene, SUBJECT_BODY, is_deleted, document);
    for (SubjectKind kind = SUBJECT_LINK; kind <= SUBJECT_MOTOR; kind++) {
        bool *const is_gone = deleted_links(editor, is_deleted, kind);
        disable_mentions(editor->scene, kind, is_gone, document);
        free(is_gone);
    }
    keep_empty_crowds(editor->scene, document);
}

/* For circle_5 and the like, sets the shape and returns 5. Returns 0 for any other name. */
static uint32_t automatic_number(const Names *names, uint32_t stem, ShapeKind *shape) {
    uint32_t number = 0;
    const NameText start = name_without_number(names_entry(names, stem)->text, &number);
    const Word *const word = word_find(SHAPE_WORDS, start.text);
    *shape = word ? (ShapeKind)word->value : SHAPE_CIRCLE;
    return word ? number : 0;
}

static bool *referred_bodies(const Scene *scene) {
    bool *const is_referred = names_flags(scene->names);
    for (size_t i = 0; i < scene->mentions.count; i++) {
        const Mention *const mention = &scene->mentions.items[i];
        is_referred[mention->kind == SUBJECT_BODY ? mention->number : 0] = true;
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        is_referred[link->line == 0 ? link->a.body.name.stem : 0] = true;
        is_referred[link->line == 0 ? link->b.body.name.stem : 0] = true;
    }
    is_referred[scene->camera.follow.name.stem] = true;
    return is_referred;
}

bool *bodies_needing_names(const Editor *editor, const bool *is_deleted) {
    const Names *const names = editor->scene->names;
    uint32_t first_free[SHAPE_KINDS] = {0};
    ShapeKind shape = SHAPE_CIRCLE;
    for (uint32_t stem = 1; stem <= names_count(names); stem++) {
        const uint32_t number = is_deleted[stem] ? automatic_number(names, stem, &shape) : 0;
        if (number > 0 && (first_free[shape] == 0 || number < first_free[shape])) {
            first_free[shape] = number;
        }
    }
    bool *const needs = referred_bodies(editor->scene);
    needs[0] = false;
    for (uint32_t stem = 1; stem <= names_count(names); stem++) {
        const bool is_unnamed = needs[stem] && names_entry(names, stem)->line == 0;
        const uint32_t number = is_unnamed ? automatic_number(names, stem, &shape) : 0;
        needs[stem] = first_free[shape] > 0 && number > first_free[shape];
    }
    return needs;
}

static void add_cue(Text *out, const Scene *scene, const Cue *cue) {
    write_cue(out, scene->names, cue);
    if (cue->lane != EVERY_LANE) {
        text_add(out, " lane=");
        write_quoted(out, scene->lanes[cue->lane].label);
    }
    text_add(out, "\n");
}

/* The cues that one line made are neighbours in the list, from `first` to before `past`. */
void write_names_of_spawns(const Scene *scene, const bool *needs_name, Document *document) {
    const Cue *const cues = scene->cues.items;
    Text statements = {0};
    for (size_t first = 0, past = 0; first < scene->cues.count; first = past) {
        const uint32_t number = cues[first].command.line;
        bool needs_any = false;
        for (; past < scene->cues.count && cues[past].command.line == number; past++) {
            needs_any |= cues[past].command.kind == COMMAND_SPAWN &&
                         needs_name[cues[past].command.spawn.name.stem];
        }
        if (needs_any) {
            text_clear(&statements);
            for (size_t i = first; i < past; i++) {
                add_cue(&statements, scene, &cues[i]);
            }
            line_replace_statement(document_edit(document, number), statements.bytes);
        }
    }
    text_free(&statements);
}
