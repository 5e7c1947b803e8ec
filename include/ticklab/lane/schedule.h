/* A schedule holds things that fall due at a tick, a game time or a real time, such as a scene's
 * `at` lines, and hands them out in order. It knows each thing only by the caller's index. */
#ifndef TICKLAB_LANE_SCHEDULE_H
#define TICKLAB_LANE_SCHEDULE_H

#include "ticklab/scene/scene.h"

/* How far a lane has come, on each of its three clocks. */
typedef struct {
    int64_t tick;
    GameTime game;
    RealTime real;
} Instant;

/* Orders by the kind of time, and then by the time. */
int when_compare(const When *a, const When *b);
/* A When without a time has always come. */
bool when_has_come(When when, Instant now);

typedef struct {
    const When *when;
    size_t index;
    int64_t tick; /* see schedule_assign_tick */
} Scheduled;

typedef struct {
    ARRAY_OF(Scheduled) list;
    size_t next;     /* the first that has not been taken */
    size_t assigned; /* how many have been assigned a tick */
} ScheduleQueue;

enum { BY_TICK, BY_GAME_TIME, BY_REAL_TIME, QUEUE_COUNT };

/* All zeros is empty. The three kinds of time cannot be ordered in advance, so each has a queue. */
typedef struct {
    ScheduleQueue queues[QUEUE_COUNT];
} Schedule;

/* `when` must outlive the schedule. Any other kind of time, such as `end`, is ignored. */
void schedule_add(Schedule *schedule, const When *when, size_t index);
/* Call it once, after the last schedule_add. */
void schedule_sort(Schedule *schedule);
void schedule_free(Schedule *schedule);

/* These set `*index` to the next thing that is due, or return false. Ticks and game times fall due
 * after a tick, and real times after a frame. */
bool schedule_take_at_tick(Schedule *schedule, Instant now, size_t *index);
bool schedule_take_at_frame(Schedule *schedule, Instant now, size_t *index);
/* In place of schedule_take_at_frame, for a reader that lags behind the lane. The first call
 * assigns `tick` to the real times that have newly come, and the second takes one whose tick it has
 * read. */
void schedule_assign_tick(Schedule *schedule, Instant now, int64_t tick);
bool schedule_take_assigned(Schedule *schedule, int64_t last_read, size_t *index);

void schedule_restart(Schedule *schedule);
/* After a branch: the ticks and game times beyond `now` will fall due again. */
void schedule_reopen(Schedule *schedule, Instant now);
/* Sets `is_to_come[index]` for each thing that has not been taken, or lies beyond `now`. */
void schedule_mark_to_come(const Schedule *schedule, Instant now, bool *is_to_come);
/* Whether something still waits for a real time. */
bool schedule_awaits_real_time(const Schedule *schedule);
/* Whether everything has been taken. */
bool schedule_is_done(const Schedule *schedule);

#endif
