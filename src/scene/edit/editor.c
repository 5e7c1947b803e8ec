/* The editor's undo history, its memory budget, and the names that it gives to new bodies. */
#include "editor.h"

#include <string.h>

enum { MOST_EDITS_KEPT = 1000 };

Editor *editor_create(Scene *scene, size_t bytes) {
    Editor *const editor = memory_alloc(1, sizeof *editor);
    editor->scene = scene;
    editor->budget = bytes;
    return editor;
}

static void draft_free(Draft draft) {
    FREE_ALL(draft.bodies.items, draft.links.items);
}

static void forget(Drafts *drafts) {
    while (drafts->count > 0) {
        draft_free(drafts->items[--drafts->count]);
    }
}

void editor_destroy(Editor *editor) {
    if (!editor) {
        return;
    }
    draft_free(editor->original);
    forget(&editor->undo);
    forget(&editor->redo);
    for (int shape = 0; shape < SHAPE_KINDS; shape++) {
        free(editor->names[shape].items);
    }
    FREE_ALL(editor->undo.items, editor->redo.items, editor);
}

static Draft present_draft(const Editor *editor) {
    const Scene *const scene = editor->scene;
    Draft draft = {.gravity = scene->settings.world.gravity, .version = editor->version};
    ARRAY_ASSIGN(draft.bodies, scene->bodies.items, scene->bodies.count);
    ARRAY_ASSIGN(draft.links, scene->links.items, scene->links.count);
    return draft;
}

static void restore(Editor *editor, Draft draft) {
    Scene *const scene = editor->scene;
    ARRAY_ASSIGN(scene->bodies, draft.bodies.items, draft.bodies.count);
    ARRAY_ASSIGN(scene->links, draft.links.items, draft.links.count);
    scene->settings.world.gravity = draft.gravity;
    editor->version = draft.version;
}

void editor_begin(Editor *editor) {
    if (!editor->has_original) {
        editor->original = present_draft(editor);
        editor->has_original = true;
    }
    ARRAY_PUSH(editor->undo, present_draft(editor));
}

void editor_revert(Editor *editor) {
    const Draft draft = editor->undo.items[editor->undo.count - 1];
    if (draft.version != editor->version) {
        restore(editor, draft);
    }
}

/* The last edit can always be undone, however large the scene. */
static void forget_the_oldest(Drafts *drafts, size_t budget) {
    size_t kept = 0;
    for (size_t bytes = 0; kept < drafts->count && kept < MOST_EDITS_KEPT && bytes < budget;
         kept++) {
        const Draft *const draft = &drafts->items[drafts->count - 1 - kept];
        bytes += draft->bodies.count * sizeof(BodyDef) + draft->links.count * sizeof(LinkDef);
    }
    const size_t dropped = drafts->count - kept;
    for (size_t i = 0; i < dropped; i++) {
        draft_free(drafts->items[i]);
    }
    DROP_FIRST(*drafts, dropped);
}

void editor_end(Editor *editor) {
    if (editor->undo.items[editor->undo.count - 1].version == editor->version) {
        draft_free(editor->undo.items[--editor->undo.count]);
    } else {
        forget(&editor->redo);
        forget_the_oldest(&editor->undo, editor->budget);
    }
}

/* Pushes the present state on `behind`, and pops the new one from `ahead`. */
static bool go_to_last(Editor *editor, Drafts *ahead, Drafts *behind) {
    if (ahead->count == 0) {
        return false;
    }
    ARRAY_PUSH(*behind, present_draft(editor));
    restore(editor, ahead->items[--ahead->count]);
    draft_free(ahead->items[ahead->count]);
    return true;
}

bool editor_undo(Editor *editor) {
    return go_to_last(editor, &editor->undo, &editor->redo);
}

bool editor_redo(Editor *editor) {
    return go_to_last(editor, &editor->redo, &editor->undo);
}

uint64_t editor_version(const Editor *editor) {
    return editor->version;
}

bool editor_may_keep(Editor *editor, size_t bytes) {
    const bool has_room = editor->kept_bytes + bytes <= editor->budget;
    editor->kept_bytes += has_room ? bytes : 0;
    return has_room;
}

void editor_name_bodies(Editor *editor) {
    Scene *const scene = editor->scene;
    bool *const is_taken = names_flags(scene->names);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        is_taken[scene->bodies.items[i].name.stem] = true;
    }
    size_t next[SHAPE_KINDS] = {0};
    for (size_t i = 0; i < scene->bodies.count; i++) {
        BodyDef *const body = &scene->bodies.items[i];
        const ShapeKind shape = body->shape.kind;
        while (body->name.stem == 0 && next[shape] < editor->names[shape].count) {
            const BodyName name = editor->names[shape].items[next[shape]++];
            body->name = is_taken[name.stem] ? body->name : name;
        }
        if (body->name.stem == 0) {
            body->name = names_add_unnamed(scene->names, shape);
            ARRAY_PUSH(editor->names[shape], body->name);
            next[shape]++;
        }
    }
    free(is_taken);
}
