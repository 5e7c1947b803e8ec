/* JSON, for lines that scripts read. */
#ifndef TICKLAB_TEXT_JSON_H
#define TICKLAB_TEXT_JSON_H

#include "ticklab/base/text.h"

void json_add_quoted(Text *out, const char *value);
/* A member, and a comma after it. A NULL string, and a number that is not finite, is null. */
void json_add_string(Text *out, const char *name, const char *value);
void json_add_number(Text *out, const char *name, double value);
void json_add_count(Text *out, const char *name, int64_t value);
/* Closes an object that has such members. */
void json_end_object(Text *out);

#endif
