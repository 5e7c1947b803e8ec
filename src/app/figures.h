/* The files of --svg and --clip, which last through all scenes that are watched. */
#ifndef APP_FIGURES_H
#define APP_FIGURES_H

#include "outputs.h"
#include "ticklab/export/export.h"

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
