/* The files that the command line asks a run to write. One that has been written is held back until
 * the outcome is known, so that an unfinished run replaces nothing. */
#ifndef APP_OUTPUTS_H
#define APP_OUTPUTS_H

#include "report.h"

/* Reports and returns false if an output would overwrite an input or another output, or if one that
 * is written at the end could not be. */
bool outputs_are_possible(const Options *options, Diagnostics *diagnostics);
/* Reports and returns false if writing `path` would overwrite an output or an input of the run.
 * Only a scene may take the place of a scene. */
bool outputs_allow_saving(const char *path, const Options *options, bool is_scene,
                          Diagnostics *diagnostics);

/* Closes a file that has been written, and takes it over. It may be none. A failure raises the
 * report's status, and is reported unless the stream's error `is_known`. It then returns false. */
bool outputs_hold(Report *report, Replacement *file, bool is_known);
/* The same for a file of these bytes, which it releases. */
void outputs_hold_bytes(Report *report, const char *path, Text *bytes);
/* Gives the files that are held their names. Unless the run `is_whole`, one that would replace a
 * file becomes NAME.partial. */
void outputs_place(Report *report, bool is_whole);
/* Whether it was neither interrupted nor failed with status 2. Ctrl-C is the usual end of a run
 * that is watched without --ticks or --seconds. */
bool outputs_are_whole(const Report *report);

#endif
