/* --update: renews the scenes' hashes and the golden log, all together or not at all. */
#ifndef APP_UPDATE_H
#define APP_UPDATE_H

#include "outputs.h"

typedef struct {
    Replacement file;
    uint64_t fingerprint; /* of the old file, as the run read it */
} Renewal;

/* All zeros has nothing to renew. */
typedef struct {
    Renewal log; /* the --compare file, written again as the run goes */
    bool is_log_wider;
    /* Of the last scene, as bytes that a worker can send: its file's fingerprint, what changes in
     * it as a terminated string, and then the file's new bytes. It is empty if nothing changes. */
    Text renewed;
    ARRAY_OF(Renewal) renewals;
    Text changes; /* in those, for people */
} Update;

/* Adds the golden log to `logs`. Without their comparison, it is a new trace. Reports and returns
 * false. */
bool update_begin_log(Update *update, Logs *logs, const Scene *scene, Report *report);
/* Sets `renewed`, which a worker hands back to its pool, and keeps the log if it differs. */
void update_after_run(Update *update, const Sim *sim, Comparison *comparison, Report *report);
/* Takes what a run has left in `renewed`. */
void update_take_scene(Update *update, const char *path, const Text *renewed, Report *report);
/* If all else held, hands the new files to the report and says what changed. It frees `update`. */
void update_finish(Update *update, Report *report);
void update_free(Update *update);

#endif
