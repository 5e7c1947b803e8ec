#include "internal.h"

#include "ticklab/scene/names.h"

bool *defined_stems(const Scene *scene) {
    bool *const defined = memory_alloc((size_t)names_count(scene->names) + 1, sizeof *defined);
    defined[0] = true;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        defined[scene->bodies.items[i].name.stem] = true;
    }
    for (size_t i = 0; i < scene->emitters.count; i++) {
        defined[scene->emitters.items[i].body.name.stem] = true;
    }
    for (size_t i = 0; i < scene->cues.count; i++) {
        const Command *const command = &scene->cues.items[i].command;
        defined[command->kind == COMMAND_SPAWN ? command->spawn.name.stem : 0] = true;
    }
    return defined;
}

bool *defined_motors(const Scene *scene) {
    bool *const defined =
        memory_alloc((size_t)names_count(scene->logic.motor_names) + 1, sizeof *defined);
    for (size_t i = 0; i < scene->links.count; i++) {
        defined[scene->links.items[i].motor_name.number] = true;
    }
    for (size_t i = 0; i < scene->cues.count; i++) {
        const Command *const command = &scene->cues.items[i].command;
        defined[command->kind == COMMAND_LINK ? command->link.motor_name.number : 0] = true;
    }
    return defined;
}

bool *empty_crowds(const Scene *scene, const bool *defined) {
    const Logic *const logic = &scene->logic;
    bool *const is_empty =
        memory_alloc((size_t)names_count(logic->crowd_names) + 1, sizeof *is_empty);
    for (uint32_t crowd = 1; crowd <= names_count(logic->crowd_names); crowd++) {
        const uint32_t namesake =
            names_find(scene->names, names_entry(logic->crowd_names, crowd)->text);
        is_empty[crowd] = namesake == 0 || !defined[namesake];
    }
    for (size_t stem = 0; stem < logic->crowds.count; stem++) {
        is_empty[logic->crowds.items[stem]] &= !defined[stem];
    }
    return is_empty;
}

void write_empty_crowd(Text *out, const Scene *scene, uint32_t crowd) {
    text_format(out, "emitter %s rate=off count=0",
                names_entry(scene->logic.crowd_names, crowd)->text);
}

bool is_defined(const Writer *writer, BodyRef body) {
    return writer->defined[body.name.stem];
}

bool can_run(const Writer *writer, const Code *code) {
    for (int32_t i = 0; i < code->subject_count; i++) {
        const Subject *const subject = &code->subjects[i];
        if (!is_defined(writer, subject->body) ||
            (subject->kind == SUBJECT_MOTOR && !writer->has_motor[subject->number])) {
            return false;
        }
    }
    return true;
}

bool can_measure(const Writer *writer, Probe probe) {
    return probe.formula ? can_run(writer, probe.formula) : is_defined(writer, probe.body);
}

void end_line(Writer *writer) {
    fputs(writer->wants_gap ? "\n" : "", writer->out);
    fputs(text_string(&writer->line), writer->out);
    fputc('\n', writer->out);
    text_clear(&writer->line);
    writer->wants_gap = false;
}

void end_line_if_longer(Writer *writer, size_t bare_length) {
    if (writer->line.length > bare_length) {
        end_line(writer);
    }
    text_clear(&writer->line);
}

size_t start_line(Writer *writer, const char *keyword) {
    text_add(&writer->line, keyword);
    return writer->line.length;
}

void add_label(Writer *writer, int lane) {
    const char *const label = writer->scene->lanes[lane].label;
    if (*label) {
        write_quoted(&writer->line, label);
    } else {
        text_format(&writer->line, "\"lane %d\"", lane + 1);
    }
}

void add_lane_key(Writer *writer, int lane) {
    if (lane != EVERY_LANE && writer->has_lanes) {
        text_add(&writer->line, " lane=");
        add_label(writer, lane);
    }
}

void end_line_for_lane(Writer *writer, int lane) {
    add_lane_key(writer, lane);
    end_line(writer);
}
