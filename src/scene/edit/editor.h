/* The editor's state, and what the files that edit a scene share. */
#ifndef SCENE_EDIT_EDITOR_H
#define SCENE_EDIT_EDITOR_H

#include "ticklab/scene/edit.h"
#include "ticklab/scene/key.h"
#include "ticklab/text/document.h"

typedef struct {
    BodyDefs bodies;
    LinkDefs links;
    Vec2 gravity;
    uint64_t version;
} Draft;

typedef ARRAY_OF(Draft) Drafts;

/* The hints in the scene's links are kept right. */
struct Editor {
    Scene *scene;
    size_t budget, kept_bytes;
    Draft original; /* the scene as its text has it, once there has been an edit */
    bool has_original;
    Drafts before, after; /* the nearest last */
    uint64_t version, last_version;
    ARRAY_OF(BodyName) names[SHAPE_KINDS]; /* that it has made, and uses again when they are free */
};

static inline void editor_note_change(Editor *editor) {
    editor->version = ++editor->last_version;
}

/* For what stays as long as the scene, whatever is undone. Returns false once there is no room. */
bool editor_may_keep(Editor *editor, size_t bytes);
/* Those that have no name. */
void editor_name_bodies(Editor *editor);

/* line.c */

/* Each `line` must hold a statement without mistakes. */

bool line_starts_with(const char *line, const char *keyword);
bool line_has_key(const char *line, const char *key);
/* Adds the key if it is not there. A NULL `value` removes it. */
void line_set_key(Text *line, const char *key, const char *value);
/* Finds the keys that differ between the statements `before` and `after`, and changes those in the
 * line. `keys` gives the other spellings that the line may use, such as colour for color. */
void line_change_keys(Text *line, const KeyTable *keys, const Text *before, const Text *after);
void line_set_last_value(Text *line, const char *value);
void line_insert_name(Text *line, const char *name);
void line_add_prefix(Text *line, const char *prefix);
/* Replaces the statement with others, which each end in \n. The first gets the line's comment. */
void line_replace_statement(Text *line, const char *statements);

/* orphans.c */

/* By stem: whether the text has that body, and the edited scene does not. Release it with free().
 */
bool *deleted_bodies(const Editor *editor);

/* A line that names a deleted body or motor becomes a comment, or loses just that key if it can.
 * Lines that make bodies and links are left alone. */
void orphans_disable(const Editor *editor, const bool *is_deleted, Document *document);

/* By stem: whether it is a body without a name of its own that is referred to as circle_2 or the
 * like, and that a deletion would give another number. Release it with free(). */
bool *bodies_needing_names(const Editor *editor, const bool *is_deleted);
/* Writes those names into the `at` lines that spawn such bodies. */
void orphans_name_spawns(const Scene *scene, const bool *needs_name, Document *document);

#endif
