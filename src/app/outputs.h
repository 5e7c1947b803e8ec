/* The files that the command line asks a run to write. */
#ifndef APP_OUTPUTS_H
#define APP_OUTPUTS_H

#include "options.h"
#include "ticklab/measure/logs.h"

/* Opens the logs, and tries whether the recording could be written. If any cannot be, or would
 * overwrite an input or another output, it reports that, changes no file and returns false. */
bool outputs_open(Logs *logs, const Options *options, Diagnostics *diagnostics);
/* Returns false once a write has failed, and reports it. A closed pipe is not reported. */
bool outputs_check(const Logs *logs, const Options *options, Diagnostics *diagnostics);
/* With no `diagnostics`, it stays silent. */
bool outputs_close(Logs *logs, const Options *options, Diagnostics *diagnostics);
/* Reports and returns false if writing `path` would overwrite a log, or an input of the run other
 * than its scene. */
bool outputs_allow_saving(const char *path, const Options *options, Diagnostics *diagnostics);

#endif
