/* Escapes text for XML, so that it may come from a user. Control characters become '?'. */
#ifndef TICKLAB_TEXT_XML_H
#define TICKLAB_TEXT_XML_H

#include "ticklab/base/text.h"

void xml_add_character(Text *out, uint32_t code);
void xml_add_text(Text *out, const char *text);
/* Adds ` name="value"`. */
void xml_add_attribute(Text *out, const char *name, const char *value);

#endif
