/* Changes to how a scene starts: its bodies and links, edit by edit, with undo and redo. */
#ifndef TICKLAB_SCENE_EDIT_H
#define TICKLAB_SCENE_EDIT_H

#include "ticklab/scene/value.h"

/* editor.c */

typedef struct Editor Editor;

/* The undo history may take `bytes` of memory. New polygons and names may take as much again. */
Editor *editor_create(Scene *scene, size_t bytes);
/* NULL is allowed. */
void editor_destroy(Editor *editor);
/* All changes between these two calls are one edit. An edit without changes is not kept. */
void editor_begin(Editor *editor);
void editor_end(Editor *editor);
/* Takes back the changes since editor_begin. */
void editor_revert(Editor *editor);
/* These return false if there is no edit to undo or redo. */
bool editor_undo(Editor *editor);
bool editor_redo(Editor *editor);
/* A number for the scene's state. It is 0 at first, is new after each change, and an undo restores
 * it. */
uint64_t editor_version(const Editor *editor);

/* save.c */

typedef enum {
    SAVED_EXACTLY,
    SAVED_RESHUFFLED, /* an untouched scatter or spread will draw other random numbers */
    SAVED_NOTHING,    /* the text could not be made to give this scene */
} SaveOutcome;

/* Adds the scene's `source` with the edits made in it. Each edit changes the statement of its own
 * part, and all other bytes stay. `extras` are those that the scene was read with, or NULL. */
SaveOutcome editor_write_text(const Editor *editor, const SceneExtras *extras, Text *bytes);

/* Adds the scene's `source` to `bytes`, with new `hashes` (one for each check) and with this
 * program's revision on its `physics` line. Describes the first few changes in `changes`. Returns
 * false if nothing changes. */
bool scene_renew_hashes(const Scene *scene, const uint64_t *hashes, Text *bytes, Text *changes);

/* parts.c. A part is a body or a link. These functions take its index in the scene's list. */

/* -1 if it is not there. */
int32_t scene_body_index(const Scene *scene, BodyRef body);
/* Applies a spawn, a link, a removal, a pin or an unpin. A new body without a name gets one. A
 * command does nothing if its body is not there. */
void edit_apply(Editor *editor, const Command *command);
void edit_remove_link(Editor *editor, int32_t link);
void edit_set_gravity(Editor *editor, Vec2 gravity);
/* Counts the rules, `at` lines, checks and readouts that name the body. If it is deleted, saving
 * turns them into comments. */
size_t scene_lines_naming(const Scene *scene, BodyName body);
/* A body's assembly is the body and everything that is linked to it, directly or not. */
typedef struct {
    int32_t bodies, links;
    int32_t first;    /* the body that was made first */
    double low, high; /* its extent in x */
} AssemblySize;
AssemblySize scene_assembly_size(const Scene *scene, int32_t body);
/* Copies the assembly, and returns the copy of that body. */
int32_t edit_duplicate(Editor *editor, int32_t body);

/* A turn about a point, and then a shift. Places are rounded to a multiple of `grain`. */
typedef struct {
    Vec2 about;
    double turn;
    Vec2 shift;
    double grain;
} Motion;

Vec2 motion_of_point(const Motion *motion, Vec2 point);
void edit_move_assembly(Editor *editor, int32_t body, const Motion *motion);
/* Moves only that body. It keeps its links. */
void edit_move_alone(Editor *editor, int32_t body, const Motion *motion);
/* A body with one hinge turns about that, with what is welded to it. Any other turns about its
 * centre, with its assembly. */
Vec2 scene_turning_point(const Scene *scene, int32_t body);
void edit_turn(Editor *editor, int32_t body, double turn, double grain);
/* The new shape must be of the same kind. The ends of links on the body are scaled with it. */
void edit_reshape(Editor *editor, int32_t body, const Shape *shape);

/* Gives the body the shape of the convex hull of `points`, which are relative to its position, and
 * moves its position to the centroid. Returns false if the points make no polygon, or if the editor
 * has no memory left for shapes. */
bool edit_make_polygon(Editor *editor, const PointList *points, BodyDef *body);

/* properties.c. A property is a key of a part that the sandbox's panel shows. */

typedef struct {
    bool is_link;
    int32_t index;
    double implied; /* the mass or length that it has if that key is left out */
} Part;

enum { MOST_PROPERTIES = 8 };

typedef struct {
    const char *name, *unit;
    NumberText value;
    bool is_implied;
} Property;

/* Returns how many. */
int part_properties(const Scene *scene, Part part, Property out[MOST_PROPERTIES]);
/* Its keyword, and its name or those of its ends. */
void part_write_title(Text *out, const Scene *scene, Part part);
/* `text` is the value as in a scene file, or `off`. Reports and returns false if it is bad. */
bool edit_set_property(Editor *editor, Part part, int row, const char *text,
                       Diagnostics *diagnostics);
/* To the next round value, up (1) or down (-1). */
void edit_step_property(Editor *editor, Part part, int row, int direction);

#endif
