/* The files that the command line asks a run to write. */
#ifndef APP_OUTPUTS_H
#define APP_OUTPUTS_H

#include "files.h"
#include "options.h"
#include "ticklab/measure/logs.h"

/* The logs' files. All zeros is none. */
typedef struct {
    Replacement files[LOG_KIND_COUNT];
} Outputs;

/* Reports and returns false if an output would overwrite an input or another output, or if one that
 * is written at the end could not be. */
bool outputs_are_possible(const Options *options, Diagnostics *diagnostics);
/* Checks that, and opens the logs. On failure it reports, and changes no file. */
bool outputs_open(Outputs *outputs, const Options *options, Diagnostics *diagnostics);
/* Returns false once a write has failed, and reports it. A closed pipe is not reported. */
bool outputs_check(const Outputs *outputs, Diagnostics *diagnostics);
/* Puts the logs in their places. With no `diagnostics`, it stays silent. */
bool outputs_commit(Outputs *outputs, Diagnostics *diagnostics);
/* Gives up the logs that would replace a file, and says so. */
void outputs_spare_old_files(Outputs *outputs, Diagnostics *diagnostics);
/* Leaves every file as it was before the run. */
void outputs_discard(Outputs *outputs);
/* Reports and returns false if writing `path` would overwrite an output or an input of the run.
 * Only a scene may take the place of a scene. */
bool outputs_allow_saving(const char *path, const Options *options, bool is_scene,
                          Diagnostics *diagnostics);

#endif
