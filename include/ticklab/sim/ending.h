/* When a lane's run ends: at a length that is stated, or else once it has covered everything that
 * was asked of it. */
#ifndef TICKLAB_SIM_ENDING_H
#define TICKLAB_SIM_ENDING_H

#include "ticklab/lane/lane.h"

enum { NO_LIMIT = -1 };

/* What the command line asks of a run. Each number may be NO_LIMIT. */
typedef struct {
    int64_t stop_tick;
    RealTime stop_time;
    RealTime last_key;        /* the time of the last of --keys */
    bool has_capture;         /* the frames are from a file of captured frame times */
    bool is_compared;         /* --agree looks at all of the run, as an `always` check does */
    RealTime longest_capture; /* of those in a sweep that is compared; else 0 */
} RunRequest;

typedef struct {
    bool is_stated;  /* by an option or a `run` line */
    bool is_endless; /* it is on a terminal, or only --seconds ends it */

    /* The lane must reach all of these. */
    When tick, game, real;
    int64_t frames;
    RealTime last_key;
    bool has_frames, has_real_time; /* after a frame, it had reached those above */

    /* Without a stated length it also runs for this many ticks, and perhaps for a second after the
     * last key or cue, unless the scene restarts itself. */
    int64_t least_ticks;
    bool lasts_past_actions;
    Instant last_action; /* the latest moment at which a key or an `at` line was still to act */
    int64_t acts_by;     /* the tick by which all input has come through its delay */
} Ending;

/* For a lane that has not run yet. */
Ending ending_plan(const Lane *lane, const RunRequest *request);
/* Call it after each lane_advance. */
void ending_follow(Ending *ending, const Lane *lane, LaneNews news);
/* Whether the lane has been through its timed checks, its keys and its capture. */
bool ending_is_covered(const Ending *ending, const Lane *lane);
bool ending_is_reached(const Ending *ending, const Lane *lane);
/* Whether more frames bring the end nearer, even if they run no tick. */
bool ending_awaits_frames(const Ending *ending, const Lane *lane);

/* An `always` or `end` check, whose verdict depends on how long the run is. */
static inline bool check_is_open_ended(const Check *check) {
    return check->when.kind == WHEN_ALWAYS || check->when.kind == WHEN_END;
}

#endif
