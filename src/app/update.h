/* --update: rewrites the scenes' hashes and the --compare file to match the run. Either all files
 * are replaced or none is. */
#ifndef APP_UPDATE_H
#define APP_UPDATE_H

#include "outputs.h"

/* The new version of a file, which has not replaced the old one yet. */
typedef struct {
    Replacement file;
    uint64_t fingerprint; /* of the old file, as the run read it */
} Renewal;

/* All zeros has nothing to update. */
typedef struct {
    Renewal log;       /* the --compare file, written again as the run goes */
    bool is_log_wider; /* it gains columns for variables that it lacked */
    /* The last scene's update, packed as bytes so that a worker can send it to its parent: the old
     * file's fingerprint, a terminated description of the changes, and the new file's bytes. It is
     * empty if nothing changes. */
    Text renewed;
    ARRAY_OF(Renewal) renewals;
    Text changes; /* what changes in those files, in words */
} Update;

/* Adds the new --compare file to `logs`. It keeps the old file's layout, or is a trace if there is
 * no old file. Reports and returns false if it cannot be written. */
bool update_begin_log(Update *update, Logs *logs, const Scene *scene, Report *report);
/* Fills `renewed` for the scene. The new --compare file is kept only if it differs from the old. */
void update_after_run(Update *update, const Sim *sim, Comparison *comparison, Report *report);
/* In the parent process: writes the new scene file that `renewed` holds. */
void update_take_scene(Update *update, const char *path, const Text *renewed, Report *report);
/* If nothing failed, passes the new files to the report, which commits them, and says what changed.
 * Frees `update` either way. */
void update_finish(Update *update, Report *report);
void update_free(Update *update);

#endif
