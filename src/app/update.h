/* --update: rewrites the scenes' hashes and golden traces to match the run. A golden trace is given
 * to a run as its --compare file. Either all files are replaced or none is. */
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
    ARRAY_OF(Renewal) renewals;
    Text scene;   /* the new bytes of the scene that this process ran, if it changes */
    Arena paths;  /* of the scenes among those, until they are packed */
    Text changes; /* what changes in those files, in words */
} Update;

/* Adds the new --compare file to `logs`. It keeps the old file's layout, or is a trace if there is
 * no old file. Reports and returns false if it cannot be written. */
bool update_begin_log(Update *update, Logs *logs, const Scene *scene, Report *report);
/* Adds the new scene and the new --compare file to the renewals, if they have changed. */
void update_after_run(Update *update, const Sim *sim, Comparison *comparison, Report *report);
/* These two carry the renewals from a worker to its parent. Their new files are on the disk, under
 * temporary names. Packing empties `update`, and `arena` keeps the paths. */
void update_pack(Update *update, Text *out);
void update_unpack(Update *update, const char **packed, Arena *arena);
/* If nothing failed, passes the new files to the report, which commits them, and says what changed.
 * Frees `update` either way. */
void update_finish(Update *update, Report *report);
void update_free(Update *update);

#endif
