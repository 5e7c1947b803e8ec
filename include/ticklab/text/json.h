/* JSON, for lines that scripts read. */
#ifndef TICKLAB_TEXT_JSON_H
#define TICKLAB_TEXT_JSON_H

#include "ticklab/base/text.h"

void json_add_quoted(Text *out, const char *value);
/* Each adds a member and a comma. A NULL string, or a number that is not finite, is written as
 * null. */
void json_add_string(Text *out, const char *name, const char *value);
void json_add_number(Text *out, const char *name, double value);
void json_add_count(Text *out, const char *name, int64_t value);
/* Replaces the last member's comma with the closing brace. */
void json_end_object(Text *out);

#endif
