/* Writes a scene as text. Reading what is written here gives the same values, bit for bit. */
#ifndef TICKLAB_SCENE_WRITE_H
#define TICKLAB_SCENE_WRITE_H

#include <stdio.h>

#include "ticklab/scene/scene.h"

/* Writes a tidy scene file: `format` first, defaults left out, long lists split over lines.
 * It leaves out `options`, and each line or key that names a body which the scene never makes,
 * except for rules. The caller checks the stream for errors. */
void scene_write(FILE *out, const Scene *scene);

/* Parts of statements, also for messages. None adds a line end. */
void scene_write_when(Text *out, When when);
void scene_write_probe(Text *out, const Names *names, Probe probe);
/* Such as "rope arm, stone". A name is all zeros for an end that is fixed in the world. */
void write_link_title(Text *out, const Names *names, LinkKind kind, BodyName a, BodyName b);
/* What follows `at TIME`. */
void scene_write_command(Text *out, const Names *names, const Command *command);
/* What follows `expect`, without `lane=`. */
void scene_write_check(Text *out, const Names *names, const Check *check);

/* Each returns an array that is indexed by stem, and must be released with free(). The first two
 * say whether the scene ever makes that body or link. The third says whether a crowd has no body
 * among the `defined`. */
bool *defined_stems(const Scene *scene);
bool *defined_links(const Scene *scene, bool with_motor);
bool *empty_crowds(const Scene *scene, const bool *defined);
/* A rule may still name an empty crowd, so this declares the name as an emitter of nothing. */
void write_empty_crowd(Text *out, const Scene *scene, uint32_t crowd);

/* Writes the `absent` statement for a body or link that a rule names and the scene never makes.
 * `number` is the stem of its name. */
void write_absent(Text *out, const Scene *scene, SubjectKind kind, uint32_t number);

/* `is_bracketed` says that the caller puts brackets around it. */
void write_formula(Text *out, const char *text, bool is_bracketed);
void write_quoted(Text *out, const char *text);
void write_point_key(Text *out, const char *key, Vec2 value);
/* These write nothing if the number equals `usual`, or if there is no time or no body. */
void write_number_key(Text *out, const char *key, double value, double usual);
void write_when_key(Text *out, const char *key, When when);
void write_body_key(Text *out, const char *key, const Names *names, BodyRef body);

void write_camera(Text *out, const Names *names, const CameraDef *camera);
void write_body(Text *out, const Names *names, const BodyDef *body);
void write_emitter(Text *out, const Names *names, const EmitterDef *emitter);
/* Without `lane=`. */
void write_cue(Text *out, const Names *names, const Cue *cue);
void write_link(Text *out, const Names *names, const LinkDef *link);

#endif
