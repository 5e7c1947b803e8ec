/* Pieces of statements. Each key is written with a space before it. */
#ifndef SCENE_WRITE_PARTS_H
#define SCENE_WRITE_PARTS_H

#include "ticklab/scene/write.h"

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
