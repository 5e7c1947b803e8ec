#include "logic.h"

#include <stdlib.h>

#include "scene/name_table.h"
#include "scene/value/words.h"

static void write_variables(Writer *writer) {
    const Logic *const logic = &writer->scene->logic;
    for (uint32_t i = 0; i < logic->variables.count; i++) {
        text_format(&writer->line, "%s %s=%s", writer->line.length == 0 ? "var" : "",
                    scene_variable_name(writer->scene, i),
                    number_exact(logic->variables.items[i]).text);
        if (writer->line.length >= LIST_WIDTH || i + 1 == logic->variables.count) {
            end_line(writer);
        }
    }
}

/* A rule may ask about a crowd of which no body is left. An idle emitter keeps the name known. */
static void write_empty_crowds(Writer *writer) {
    const Logic *const logic = &writer->scene->logic;
    bool *const is_known = memory_alloc((size_t)names_count(logic->crowd_names) + 1, sizeof(bool));
    for (size_t stem = 0; stem < logic->crowds.count; stem++) {
        is_known[logic->crowds.items[stem]] |= writer->defined[stem];
    }
    for (uint32_t crowd = 1; crowd <= names_count(logic->crowd_names); crowd++) {
        const char *const name = names_entry(logic->crowd_names, crowd)->text;
        const uint32_t namesake = names_find(writer->scene->names, name);
        if (!is_known[crowd] && (namesake == 0 || !writer->defined[namesake])) {
            text_format(&writer->line, "emitter %s rate=off count=0", name);
            end_line(writer);
        }
    }
    free(is_known);
}

void write_logic(Writer *writer) {
    const Logic *const logic = &writer->scene->logic;
    write_empty_crowds(writer);
    write_variables(writer);
    for (size_t i = 0; i < logic->rules.count; i++) {
        const Rule *const rule = &logic->rules.items[i];
        if (can_run(writer, &rule->code)) {
            text_format(&writer->line, "each %s", word_for(CALLBACK_WORDS, (int)rule->callback));
            add_lane_key(writer, rule->lane);
            text_format(&writer->line, ": %s", rule->code.text);
            end_line(writer);
        }
    }
}
