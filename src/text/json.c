/* Writes the strings and members of JSON objects. */
#include "ticklab/text/json.h"

#include <inttypes.h>
#include <math.h>

void json_add_quoted(Text *out, const char *value) {
    text_add(out, "\"");
    while (*value) {
        const uint32_t code = utf8_next(&value);
        if (character_is_control(code)) {
            text_format(out, "\\u%04" PRIx32, code);
        } else {
            text_add(out, code == '"' || code == '\\' ? "\\" : "");
            text_add_character(out, code);
        }
    }
    text_add(out, "\"");
}

void json_add_string(Text *out, const char *name, const char *value) {
    text_format(out, "\"%s\":", name);
    if (value) {
        json_add_quoted(out, value);
    } else {
        text_add(out, "null");
    }
    text_add(out, ",");
}

void json_add_number(Text *out, const char *name, double value) {
    text_format(out, "\"%s\":%s,", name, isfinite(value) ? number_exact(value).text : "null");
}

void json_add_count(Text *out, const char *name, int64_t value) {
    text_format(out, "\"%s\":%" PRId64 ",", name, value);
}

void json_end_object(Text *out) {
    out->bytes[out->length - 1] = '}';
}
