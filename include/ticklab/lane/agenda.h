/* Things that fall due at a tick, a game time or a real time, handed out in order. */
#ifndef TICKLAB_LANE_AGENDA_H
#define TICKLAB_LANE_AGENDA_H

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
} Appointment;

typedef struct {
    ARRAY_OF(Appointment) list;
    size_t next;
} AgendaQueue;

/* All zeros is empty. The three kinds of time cannot be ordered in advance, so each has a queue. */
typedef struct {
    AgendaQueue by_tick, by_game, by_real;
} Agenda;

/* `when` must outlive the agenda. Other kinds of time than those three are left out. */
void agenda_add(Agenda *agenda, const When *when, size_t index);
/* Call it once, after adding. */
void agenda_sort(Agenda *agenda);
void agenda_free(Agenda *agenda);

/* Each gives the index of the next thing that is due, or returns false. */
bool agenda_take_at_tick(Agenda *agenda, Instant now, size_t *index);
bool agenda_take_at_frame(Agenda *agenda, Instant now, size_t *index);

void agenda_restart(Agenda *agenda);
/* After a branch: the ticks and game times beyond `now` fall due again. */
void agenda_reopen(Agenda *agenda, Instant now);
/* Sets, by index, what has not been taken, and the ticks and game times beyond `now`. */
void agenda_mark_to_come(const Agenda *agenda, Instant now, bool *is_to_come);
/* Whether something still waits for a real time. */
bool agenda_awaits_real_time(const Agenda *agenda);
/* Whether everything has been taken. */
bool agenda_is_done(const Agenda *agenda);

#endif
