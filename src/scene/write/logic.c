#include "logic.h"

#include <stdlib.h>

#include "scene/value/words.h"
#include "ticklab/scene/names.h"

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

static void write_empty_crowds(Writer *writer) {
    bool *const is_empty = empty_crowds(writer->scene, writer->defined);
    for (uint32_t crowd = 1; crowd <= names_count(writer->scene->logic.crowd_names); crowd++) {
        if (is_empty[crowd]) {
            write_empty_crowd(&writer->line, writer->scene, crowd);
            end_line(writer);
        }
    }
    free(is_empty);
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
