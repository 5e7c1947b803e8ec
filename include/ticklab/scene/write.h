/* A description back to text. Reading what is written here gives the same values, bit for bit. */
#ifndef TICKLAB_SCENE_WRITE_H
#define TICKLAB_SCENE_WRITE_H

#include <stdio.h>

#include "ticklab/scene/scene.h"

/* Writes a tidy scene file: `format` first, defaults left out, long lists split over lines.
 * `options` is not written, nor what acts on or shows a body that the scene never makes. The caller
 * checks the stream for errors. */
void scene_write(FILE *out, const Scene *scene);

/* Parts of statements, also for messages. None adds a line end. */
void scene_write_when(Text *out, When when);
void scene_write_probe(Text *out, const Names *names, Probe probe);
/* What follows `at TIME`. */
void scene_write_command(Text *out, const Names *names, const Command *command);
/* What follows `expect`, without `lane=`. */
void scene_write_check(Text *out, const Names *names, const Check *check);

#endif
