/* Writes the text and attributes of XML elements. */
#include "ticklab/text/xml.h"

void xml_add_character(Text *out, uint32_t code) {
    const bool is_forbidden = character_is_control(code) || code == 0xfffe || code == 0xffff;
    const char *const entity = code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;";
    if (code == '<' || code == '>' || code == '&') {
        text_add(out, entity);
    } else {
        text_add_character(out, is_forbidden ? '?' : code);
    }
}

void xml_add_text(Text *out, const char *text) {
    while (*text) {
        xml_add_character(out, utf8_next(&text));
    }
}

void xml_add_attribute(Text *out, const char *name, const char *value) {
    text_format(out, " %s=\"", name);
    for (uint32_t code = 0; (code = utf8_next(&value)) != 0;) {
        if (code == '"') {
            text_add(out, "&quot;");
        } else {
            xml_add_character(out, code);
        }
    }
    text_add(out, "\"");
}
