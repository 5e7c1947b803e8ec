/* Changes one statement as it was typed. Its spacing, spelling and comment stay. */
#ifndef SCENE_EDIT_LINE_H
#define SCENE_EDIT_LINE_H

#include "ticklab/scene/key.h"

/* The line must be a good statement. `keys`, which may be NULL, knows other spellings of a key. */

bool line_starts_with(const Text *line, const char *keyword);
bool line_has_key(const Text *line, const KeyTable *keys, const char *key);
/* Adds the key if it is not there. A NULL `value` removes it. */
void line_set_key(Text *line, const KeyTable *keys, const char *key, const char *value);
/* Makes the changes to the keys that turn the statement `before` into `after`. */
void line_change_keys(Text *line, const KeyTable *keys, const Text *before, const Text *after);
void line_insert_name(Text *line, const char *name);
/* Puts statements, with \n between them, in its place. The first keeps its comment. */
void line_replace_statement(Text *line, const char *statements);

#endif
