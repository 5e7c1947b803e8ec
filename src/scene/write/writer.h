/* A scene on its way out, line by line. */
#ifndef SCENE_WRITE_WRITER_H
#define SCENE_WRITE_WRITER_H

#include "ticklab/scene/write.h"

/* A list goes on to a new line at this column. */
enum { LIST_WIDTH = 88 };

typedef struct {
    FILE *out;
    const Scene *scene;
    bool has_lanes;  /* one lane without a label goes unmentioned */
    bool *defined;   /* by stem */
    bool *has_motor; /* by the number of its name */
    Text line;
    bool wants_gap; /* before the next line */
} Writer;

/* For `defined` and `has_motor`. Release them with free(). */
bool *defined_stems(const Scene *scene);
bool *defined_motors(const Scene *scene);
/* By a crowd's number: whether none of its bodies is `defined`. Release it with free(). */
bool *empty_crowds(const Scene *scene, const bool *defined);
/* A rule may ask about such a crowd. An idle emitter keeps the name known. */
void write_empty_crowd(Text *out, const Scene *scene, uint32_t crowd);
/* A recording that stops early lacks the later spawns, and must not mention their bodies. */
bool is_defined(const Writer *writer, BodyRef body);
/* Code that names a body or a motor which never comes would never run. */
bool can_run(const Writer *writer, const Code *code);
bool can_measure(const Writer *writer, Probe probe);

/* Returns the line's length. */
size_t start_line(Writer *writer, const char *keyword);
void add_label(Writer *writer, int lane);
void add_lane_key(Writer *writer, int lane);
void end_line(Writer *writer);
void end_line_for_lane(Writer *writer, int lane);
/* A statement that has no key says nothing. */
void end_line_if_longer(Writer *writer, size_t bare_length);

#endif
