/* The editor's state, and what the files that edit a scene share. */
#ifndef SCENE_EDIT_EDITOR_H
#define SCENE_EDIT_EDITOR_H

#include "ticklab/scene/edit.h"
#include "ticklab/scene/key.h"
#include "ticklab/scene/write.h"
#include "ticklab/text/document.h"

/* A copy of everything in a scene that can be edited. */
typedef struct {
    BodyDefs bodies;
    LinkDefs links;
    ARRAY_OF(Rule) rules;
    WorldDef world;
    CameraDef camera;
    uint64_t version;
} Backup;

typedef ARRAY_OF(Backup) Backups;

/* After every edit, the `hint` of each link's end is the index of its body. */
struct Editor {
    Scene *scene;
    size_t budget;     /* in bytes */
    size_t kept_bytes; /* how much editor_may_keep has granted */
    Backup original;   /* the scene as its text has it, once there has been an edit */
    bool has_original;
    Backups undo, redo; /* stacks */
    uint64_t version, last_version;
    ARRAY_OF(BodyName) names[SHAPE_KINDS]; /* the names it has made, to use again when free */
    uint32_t own_link_names;               /* link names in the text; the editor made any others */
};

static inline void editor_note_change(Editor *editor) {
    editor->version = ++editor->last_version;
}

/* Asks for memory that lasts as long as the scene, even after an undo. Returns false once the
 * budget is used up. */
bool editor_may_keep(Editor *editor, size_t bytes);
/* Names the bodies that have no name yet. */
void editor_name_bodies(Editor *editor);
/* If this is a one-line tick rule of all lanes that names only one link or motor, as a control
 * does, returns the number of that name. Otherwise returns 0. */
uint32_t rule_link(const Rule *rule, SubjectKind kind);

/* outlines.c: rounds the numbers that a file would state for the body's place. */
void body_round_place(BodyDef *body, double grain);

/* world.c: `body` is an index, or -1 to follow none. */
void edit_follow(Editor *editor, int32_t body);

/* line.c. Each `line` must hold a statement without mistakes. */

bool line_starts_with(const char *line, const char *keyword);
bool line_has_key(const char *line, const char *key);
/* Adds the key if it is not there. A NULL `value` removes it. */
void line_set_key(Text *line, const char *key, const char *value);
/* Finds the keys that differ between the statements `before` and `after`, and changes those in the
 * line. `keys` gives the other spellings that the line may use, such as colour for color. */
void line_change_keys(Text *line, const KeyTable *keys, const Text *before, const Text *after);
void line_set_last_value(Text *line, const char *value);
/* For a rule of one line without `lane=`. */
void line_replace_code(Text *line, const char *code);
/* Also for such a rule. It leaves the comment, if there is one. */
void line_remove_rule(Text *line);
void line_insert_name(Text *line, const char *name);
void line_add_prefix(Text *line, const char *prefix);
/* Replaces the statement with others, which each end in \n. The first gets the line's comment. */
void line_replace_statement(Text *line, const char *statements);

/* references.c */

/* By stem: whether the edits have deleted that body. Release it with free(). */
bool *deleted_bodies(const Editor *editor);

/* A line that names a deleted body or motor becomes a comment, or loses just that key if it can.
 * Lines that make bodies and links are left alone. */
void disable_broken_references(const Editor *editor, const bool *is_deleted, Document *document);

/* An unnamed body is called circle_2 or the like by its order in the file, so deleting an earlier
 * one would rename it. Returns, by stem, whether a line refers to such a body, which then needs its
 * name written out. Release it with free(). */
bool *bodies_needing_names(const Editor *editor, const bool *is_deleted);
/* Writes those names into the `at` lines that spawn such bodies. */
void write_names_of_spawns(const Scene *scene, const bool *needs_name, Document *document);

#endif
