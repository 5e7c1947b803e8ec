/* Keeps a scene's other lines good when parts that they name have been deleted. */
#ifndef SCENE_EDIT_ORPHANS_H
#define SCENE_EDIT_ORPHANS_H

#include "editor.h"
#include "ticklab/text/document.h"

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
