/* --update: renews the scenes' hashes and the golden log, all together or not at all. */
#ifndef APP_UPDATE_H
#define APP_UPDATE_H

#include "outputs.h"

/* All zeros has nothing to renew. */
typedef struct {
    Replacement log; /* the --compare file, written again as the run goes */
    bool is_log_wider;
    Text renewed; /* of the last scene: what changes, a zero, and then its file's new bytes */
    ARRAY_OF(Replacement) files;
    Text changes; /* in those, for people */
} Update;

/* Adds the golden log to `logs`. Without their comparison, it is a new trace. Reports and returns
 * false. */
bool update_begin_log(Update *update, Logs *logs, const Scene *scene, Report *report);
/* Sets `renewed`, which a worker hands back to its pool, and keeps the log if it differs. */
void update_after_run(Update *update, const Sim *sim, Comparison *comparison, Report *report);
/* Takes what a run has left in `renewed`. */
void update_take_scene(Update *update, const char *path, const Text *renewed, Report *report);
/* Puts the files in their places if all else held, and says what changed. It releases them. */
void update_finish(Update *update, Report *report);
void update_free(Update *update);

#endif
