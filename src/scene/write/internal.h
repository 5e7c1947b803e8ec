/* A scene on its way out, line by line. */
#ifndef SCENE_WRITE_INTERNAL_H
#define SCENE_WRITE_INTERNAL_H

#include "ticklab/scene/write.h"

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

/* parts.c */

void write_quoted(Text *out, const char *text);
/* These write nothing for the `usual` number, for no time and for no body. */
void write_number_key(Text *out, const char *key, double value, double usual);
void write_when_key(Text *out, const char *key, When when);
void write_body_key(Text *out, const char *key, const Names *names, BodyRef body);

void write_settings(Text *out, const Settings *settings, SettingSet which);
void write_camera(Text *out, const Names *names, const CameraDef *camera);
void write_body(Text *out, const Names *names, const BodyDef *body);
void write_emitter(Text *out, const Names *names, const EmitterDef *emitter);
/* Without `lane=`. */
void write_cue(Text *out, const Names *names, const Cue *cue);
void write_link(Text *out, const Names *names, const LinkDef *link);

#endif
