/* Changes to how a scene starts: its bodies, links, world, camera and controls, edit by edit, with
 * undo and redo. */
#ifndef TICKLAB_SCENE_EDIT_H
#define TICKLAB_SCENE_EDIT_H

#include "ticklab/scene/value.h"

/* editor.c */

typedef struct Editor Editor;

/* The settings of the world that an edit can change. */
#define EDITED_SETTINGS \
    (SETTING_BIT(SETTING_SIZE) | SETTING_BIT(SETTING_WALLS) | SETTING_BIT(SETTING_GRAVITY))

/* The undo history may take `bytes` of memory. New polygons and names may take as much again. */
Editor *editor_create(Scene *scene, size_t bytes);
/* NULL is allowed. */
void editor_destroy(Editor *editor);
/* Change the result only in ways that are not edits, such as a link's `last_run`. */
Scene *editor_scene(const Editor *editor);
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

/* hashes.c */

/* Adds the scene's `source` to `bytes`, with new `hashes` (one for each check) and with this
 * program's revision on its `physics` line. Describes the first few changes in `changes`. Returns
 * false if nothing changes. */
bool scene_renew_hashes(const Scene *scene, const uint64_t *hashes, Text *bytes, Text *changes);

/* parts.c. These functions take a body's or a link's index in the scene's list. A "group" is any
 * set of bodies, given as a bool for each. One that is returned must be released with free(). A
 * link belongs to a group if all of its bodies do. */

/* -1 if it is not there. */
int32_t scene_body_index(const Scene *scene, BodyRef body);
bool *scene_one_body(const Scene *scene, int32_t body);
/* A body's assembly is the body and everything that is linked to it, directly or not. */
bool *scene_assembly(const Scene *scene, int32_t body);

typedef struct {
    int32_t bodies, links;
    int32_t first;    /* the body that was made first */
    Range across;     /* its extent in x */
    bool is_anchored; /* it is linked to the world, or has a body that is not dynamic */
} GroupSize;

GroupSize scene_group_size(const Scene *scene, const bool *bodies);
GroupSize scene_assembly_size(const Scene *scene, int32_t body);

/* Applies a spawn, a link, a removal, a pin or an unpin. A new body without a name gets one. A
 * command does nothing if its body is not there. */
void edit_apply(Editor *editor, const Command *command);
void edit_remove_link(Editor *editor, int32_t link);
/* Also removes every link that ends on one of them. */
void edit_remove_bodies(Editor *editor, const bool *bodies);
/* Counts the rules, `at` lines, checks and readouts that name one of the bodies. If those are
 * deleted, saving turns the lines into comments. */
size_t scene_lines_naming(const Scene *scene, const bool *bodies);
/* Copies the group, and returns the copies. A preview should leave out the links' controls (see
 * link_write_controls), because their memory is never freed. If there is no room for them, this
 * returns NULL, and the caller must revert the edit. */
bool *edit_duplicate(Editor *editor, const bool *bodies, bool with_controls);

/* A rotation by `turn` degrees about a point, and then a shift. Positions are rounded to a multiple
 * of `grain`. */
typedef struct {
    Vec2 about;
    double turn;
    Vec2 shift;
    double grain;
} Motion;

Vec2 motion_of_point(const Motion *motion, Vec2 point);
Vec2 motion_of_direction(const Motion *motion, Vec2 direction);
void edit_move(Editor *editor, const bool *bodies, const Motion *motion);
void edit_move_assembly(Editor *editor, int32_t body, const Motion *motion);
/* Moves only that body. It keeps its links. */
void edit_move_alone(Editor *editor, int32_t body, const Motion *motion);
/* A body with one hinge turns about that, with what is welded to it. Any other turns about its
 * centre, with its assembly. */
Vec2 scene_turning_point(const Scene *scene, int32_t body);
void edit_turn(Editor *editor, int32_t body, double turn, double grain);
/* Raises a body out of the floor and, if it is a circle, out of static bodies. Its assembly goes
 * along, unless that is anchored. */
void edit_lift_clear(Editor *editor, int32_t body, double grain);

/* outlines.c */

/* The new shape must be of the same kind. The ends of links on the body are scaled with it. */
void edit_reshape(Editor *editor, int32_t body, const Shape *shape, double grain);
/* Gives the body the shape and the place of the convex hull of `points`. Returns false if they make
 * no polygon, or if the editor has no memory left for shapes. */
bool edit_make_polygon(Editor *editor, const PointList *points, double grain, BodyDef *body);

/* world.c. Only EDITED_SETTINGS may differ. A camera that follows a body keeps its scale. */
void edit_set_world(Editor *editor, const WorldDef *world);

/* controls.c. A link's controls are the rules by which buttons drive its motor or release it. This
 * adds their text, one rule to a line. */
void link_write_controls(Text *out, const Scene *scene, int32_t link);

/* properties.c. A part is a body, a link or the world, and a property is a row of its panel. */

typedef enum { PART_BODY, PART_LINK, PART_WORLD } PartKind;

typedef struct {
    PartKind kind;
    int32_t index;
    double implied; /* the mass or length that it has if that key is left out */
} Part;

enum { MOST_PROPERTIES = 10 };

typedef struct {
    const char *name, *unit;
    NumberText value;
    bool is_implied, is_off;
} Property;

/* Returns how many. */
int part_properties(const Scene *scene, Part part, Property out[MOST_PROPERTIES]);
/* Its name, or its keyword and the names of its ends. */
void part_write_title(Text *out, const Scene *scene, Part part);
/* `text` is the value as in a scene file, or `off`. Reports and returns false if it is bad. It does
 * nothing to a part without that property. The `camera` property applies only to the first of the
 * parts. */
bool edit_set_property(Editor *editor, const Part *parts, size_t count, const char *name,
                       const char *text, Diagnostics *diagnostics);
/* The text of the row's next round value, up (1) or down (-1). It may be past the key's limits. */
NumberText property_stepped(const Scene *scene, Part part, int row, int direction);
/* The next number up or down in the series 0, 0.01, 0.02, 0.05, 0.1, 0.2 and so on. */
double next_round_number(double value, int direction);

#endif
