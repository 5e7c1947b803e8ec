/* The files that the command line asks a run to write. One that has been written is held back until
 * the outcome is known, so that an unfinished run replaces nothing. */
#ifndef APP_OUTPUTS_H
#define APP_OUTPUTS_H

#include "report.h"
#include "ticklab/export/export.h"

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

/* The files of --svg and --clip, which last through all scenes that are watched. */

/* All zeros makes none. */
typedef struct {
    const Options *options;
    Text title;
    Replacement clip_file;
    Clip *clip;      /* NULL until its first screen */
    RealTime next;   /* when the clip wants its next screen, in its own time */
    int64_t screens; /* the number of that screen, at the clip's rate */
} Figures;

/* What a picture of the scene looks like under these options. */
Theme figures_theme(const Options *options, const Scene *scene);
/* Reports and returns false. Call figures_close either way. */
bool figures_open(Figures *figures, const Options *options, const Scene *scene,
                  Diagnostics *diagnostics);
/* END_OF_TIME without a clip. */
RealTime figures_next_due(const Figures *figures);
/* Returns false if the clip cannot be written, which figures_close will report. */
bool figures_add(Figures *figures, const Canvas *canvas, RealTime time);
/* Hands the files over to the report. Without a `last` screen it leaves them as they were. */
void figures_close(Figures *figures, const Canvas *last, RealTime time, Report *report);
/* When memory has run out: an old clip stays, and so does what there is of a new one. */
void figures_abandon(Figures *figures);

#endif
