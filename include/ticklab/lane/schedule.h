/* Things that fall due at a tick, a game time or a real time, handed out in order. */
#ifndef TICKLAB_LANE_SCHEDULE_H
#define TICKLAB_LANE_SCHEDULE_H

#include "ticklab/scene/scene.h"

/* How far a lane has come, on each of its three clocks. */
typedef struct {
    int64_t tick;
    GameTime game;
    RealTime real;
} Instant;

/* By kind, and then by time. */
int when_compare(const When *a, const When *b);
/* True for a When without a time. */
bool when_has_come(When when, Instant now);

typedef struct {
    const When *when;
    size_t index;
} Scheduled;

typedef struct {
    ARRAY_OF(Scheduled) list;
    size_t next;
} ScheduleQueue;

/* All zeros is empty. The three kinds of time cannot be ordered in advance, so each has a queue. */
typedef struct {
    ScheduleQueue by_tick, by_game, by_real;
} Schedule;

/* `when` must outlive the schedule. Other kinds of time than those three are left out. */
void schedule_add(Schedule *schedule, const When *when, size_t index);
/* Call it once, after adding. */
void schedule_sort(Schedule *schedule);
void schedule_free(Schedule *schedule);

/* Each gives the index of the next thing that is due, or returns false. */
bool schedule_take_at_tick(Schedule *schedule, Instant now, size_t *index);
bool schedule_take_at_frame(Schedule *schedule, Instant now, size_t *index);

void schedule_restart(Schedule *schedule);
/* After a branch: the ticks and game times beyond `now` fall due again. */
void schedule_reopen(Schedule *schedule, Instant now);
/* Sets, by index, what has not been taken, and the ticks and game times beyond `now`. */
void schedule_mark_to_come(const Schedule *schedule, Instant now, bool *is_to_come);
/* Whether something still waits for a real time. */
bool schedule_awaits_real_time(const Schedule *schedule);
/* Whether everything has been taken. */
bool schedule_is_done(const Schedule *schedule);

#endif
