/* The editor's undo history and memory budget, and what follows from any edit: names for new
 * bodies, and dropping the rules of links that are gone. */
#include "editor.h"

enum { MOST_EDITS_KEPT = 1000 };

Editor *editor_create(Scene *scene, size_t bytes) {
    Editor *const editor = memory_alloc(1, sizeof *editor);
    editor->scene = scene;
    editor->budget = bytes;
    editor->own_link_names = names_count(scene->logic.link_names);
    return editor;
}

static void backup_free(Backup backup) {
    FREE_ALL(backup.bodies.items, backup.links.items, backup.rules.items);
}

static void forget(Backups *backups) {
    while (backups->count > 0) {
        backup_free(backups->items[--backups->count]);
    }
}

void editor_destroy(Editor *editor) {
    if (!editor) {
        return;
    }
    backup_free(editor->original);
    forget(&editor->undo);
    forget(&editor->redo);
    for (int shape = 0; shape < SHAPE_KINDS; shape++) {
        free(editor->names[shape].items);
    }
    FREE_ALL(editor->undo.items, editor->redo.items, editor);
}

Scene *editor_scene(const Editor *editor) {
    return editor->scene;
}

uint32_t rule_link(const Rule *rule, SubjectKind kind) {
    const Code *const code = &rule->code;
    const bool is_simple = rule->callback == EACH_TICK && rule->lane == EVERY_LANE &&
                           code->line_count == 0 && code->subject_count == 1;
    return is_simple && code->subjects->kind == kind ? code->subjects->number : 0;
}

static ButtonSet buttons_of(const Code *code) {
    ButtonSet buttons = 0;
    for (int32_t i = 0; i < code->op_count; i++) {
        buttons |= code->ops[i].kind == OP_BUTTON ? (ButtonSet)1 << code->ops[i].index : 0;
    }
    return buttons;
}

static bool has_its_link(const Rule *rule, const bool *has_link, const bool *has_motor) {
    return has_link[rule_link(rule, SUBJECT_LINK)] && has_motor[rule_link(rule, SUBJECT_MOTOR)];
}

/* Drops the editor's rules whose links are gone, and finds the buttons that the rules now read. */
static void rules_follow_links(Scene *scene) {
    Logic *const logic = &scene->logic;
    bool *const has_link = defined_links(scene, false);
    bool *const has_motor = defined_links(scene, true);
    has_link[0] = has_motor[0] = true;
    ARRAY_KEEP_IF(logic->rules, i,
                  logic->rules.items[i].code.line != 0 ||
                      has_its_link(&logic->rules.items[i], has_link, has_motor));
    logic->buttons = 0;
    for (const Rule *rule = logic->rules.items;
         rule && rule < logic->rules.items + logic->rules.count; rule++) {
        logic->buttons |= has_its_link(rule, has_link, has_motor) ? buttons_of(&rule->code) : 0;
    }
    FREE_ALL(has_link, has_motor);
    for (size_t i = 0; i < logic->functions.count; i++) {
        logic->buttons |= buttons_of(&logic->functions.items[i].code);
    }
}

static Backup make_backup(const Editor *editor) {
    const Scene *const scene = editor->scene;
    Backup backup = {
        .world = scene->settings.world, .camera = scene->camera, .version = editor->version};
    ARRAY_ASSIGN(backup.bodies, scene->bodies.items, scene->bodies.count);
    ARRAY_ASSIGN(backup.links, scene->links.items, scene->links.count);
    ARRAY_ASSIGN(backup.rules, scene->logic.rules.items, scene->logic.rules.count);
    return backup;
}

static void restore(Editor *editor, Backup backup) {
    Scene *const scene = editor->scene;
    ARRAY_ASSIGN(scene->bodies, backup.bodies.items, backup.bodies.count);
    /* The loads that the last run measured are not undone. */
    for (size_t i = 0; i < backup.links.count && backup.links.count == scene->links.count; i++) {
        backup.links.items[i].last_run = scene->links.items[i].last_run;
    }
    ARRAY_ASSIGN(scene->links, backup.links.items, backup.links.count);
    ARRAY_ASSIGN(scene->logic.rules, backup.rules.items, backup.rules.count);
    scene->settings.world = backup.world;
    scene->camera = backup.camera;
    rules_follow_links(editor->scene);
    editor->version = backup.version;
}

void editor_begin(Editor *editor) {
    if (!editor->has_original) {
        editor->original = make_backup(editor);
        editor->has_original = true;
    }
    ARRAY_PUSH(editor->undo, make_backup(editor));
}

void editor_revert(Editor *editor) {
    const Backup backup = editor->undo.items[editor->undo.count - 1];
    if (backup.version != editor->version) {
        restore(editor, backup);
    }
}

/* The last edit can always be undone, however large the scene. */
static void forget_the_oldest(Backups *backups, size_t budget) {
    size_t kept = 0;
    for (size_t bytes = 0; kept < backups->count && kept < MOST_EDITS_KEPT && bytes < budget;
         kept++) {
        const Backup *const backup = &backups->items[backups->count - 1 - kept];
        bytes += backup->bodies.count * sizeof(BodyDef) + backup->links.count * sizeof(LinkDef) +
                 backup->rules.count * sizeof(Rule);
    }
    const size_t dropped = backups->count - kept;
    for (size_t i = 0; i < dropped; i++) {
        backup_free(backups->items[i]);
    }
    DROP_FIRST(*backups, dropped);
}

void editor_end(Editor *editor) {
    if (editor->undo.items[editor->undo.count - 1].version == editor->version) {
        backup_free(editor->undo.items[--editor->undo.count]);
    } else {
        rules_follow_links(editor->scene);
        forget(&editor->redo);
        forget_the_oldest(&editor->undo, editor->budget);
    }
}

/* Pushes the present state on `behind`, and pops the new one from `ahead`. */
static bool restore_latest(Editor *editor, Backups *ahead, Backups *behind) {
    if (ahead->count == 0) {
        return false;
    }
    ARRAY_PUSH(*behind, make_backup(editor));
    restore(editor, ahead->items[--ahead->count]);
    backup_free(ahead->items[ahead->count]);
    return true;
}

bool editor_undo(Editor *editor) {
    return restore_latest(editor, &editor->undo, &editor->redo);
}

bool editor_redo(Editor *editor) {
    return restore_latest(editor, &editor->redo, &editor->undo);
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
