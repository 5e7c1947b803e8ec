/* The files that the command line asks a run to write. A finished file stays pending under a
 * temporary name until the outcome is known, so that an unfinished run replaces nothing. */
#ifndef APP_OUTPUTS_H
#define APP_OUTPUTS_H

#include "report.h"
#include "ticklab/export/export.h"

/* Called before a run. Reports and returns false if an output would overwrite an input or another
 * output, or if a file that is written only at the end cannot be written. */
bool outputs_can_be_written(const Options *options, Diagnostics *diagnostics);
/* Reports and returns false if writing `path` would overwrite a file on the command line. If `path`
 * will be a scene, it may overwrite a scene. */
bool outputs_allow_saving(const char *path, const Options *options, bool is_scene,
                          Diagnostics *diagnostics);

/* Closes a written file and moves it to the report's pending files. `file` may be all zeros. If
 * writing failed, this sets the exit status and returns false, and reports the error unless it
 * `is_reported` already. */
bool outputs_add_pending(Report *report, Replacement *file, bool is_reported);
/* Writes the bytes as a pending file, and frees them. */
void outputs_write_pending(Report *report, const char *path, Text *bytes);
/* Gives the pending files their final names. If the run is not complete, a file that would replace
 * an old one becomes NAME.partial instead. */
void outputs_commit(Report *report, bool is_complete);
/* Whether the run was not interrupted and had no error of status 2. Ctrl-C is no interruption for a
 * live run without --ticks or --seconds, since that is how such a run usually ends. */
bool outputs_are_complete(const Report *report);

/* Writes the report's test cases as the pending file of --junit, if that is given. */
void outputs_write_junit(Report *report);

/* The picture of --svg and the clip of --clip. In a live run they go on when another scene is
 * opened. All zeros writes neither. */
typedef struct {
    const Options *options;
    Text title;
    Replacement clip_file;
    Clip *clip;      /* NULL until its first screen */
    RealTime next;   /* when the next screen is due, counted from the clip's start */
    int64_t screens; /* the number of that screen, at the clip's rate */
} Figures;

/* What a picture looks like under these options. */
Theme figures_theme(const Options *options, const char *title);

/* The title of a picture of the scene. */
static inline const char *scene_caption(const Scene *scene) {
    return *scene->title ? scene->title : scene->file;
}

/* Reports and returns false. Call figures_close either way. */
bool figures_open(Figures *figures, const Options *options, const Scene *scene,
                  Diagnostics *diagnostics);
/* When the clip's next screen is due, or END_OF_TIME if there is no clip. */
RealTime figures_next_due(const Figures *figures);
/* Adds a screen to the clip. Returns false if writing failed, which figures_close will report. */
bool figures_add(Figures *figures, const Canvas *canvas, RealTime time);
/* Finishes the files with the `last` screen and makes them pending. If `last` is NULL, they are
 * discarded. */
void figures_close(Figures *figures, const Canvas *last, RealTime time, Report *report);
/* Called when memory has run out. If the clip would replace an old one, it is discarded. Otherwise
 * what has been written of it stays. */
void figures_abandon(Figures *figures);

#endif
