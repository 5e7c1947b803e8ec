#ifndef SCENE_EDIT_EDITOR_H
#define SCENE_EDIT_EDITOR_H

#include "ticklab/scene/edit.h"

typedef struct {
    BodyDef *bodies;
    LinkDef *links;
    size_t body_count, link_count;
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

static inline bool end_is_among(LinkEnd end, const bool *bodies) {
    return !end_is_fixed(end) && bodies[end.body.hint];
}

#endif
