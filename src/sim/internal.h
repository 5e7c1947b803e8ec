/* What the sim's files call of one another. Each calls only those after it. */
#ifndef SIM_INTERNAL_H
#define SIM_INTERNAL_H

#include "ticklab/sim/sim.h"

/* playback.c: returns false unless the key holds a lesson, lets it go or steps it. */
bool playback_press(Sim *sim, int to, Action action);
void playback_hold(Sim *sim, bool held);

/* construction.c */
/* Takes note of a user's command in mid-run, for the next restart and for saving. */
void construction_note(Sim *sim, const Lane *lane, const Command *command, bool only_plays);
/* After an undo in mid-run: forgets the notes of what it took back. */
void construction_follow_undo(Sim *sim, const Lane *lane);
/* At the start. Returns false for a key that makes no edit. */
bool construction_press(Sim *sim, Action action);
void construction_go_to_start(Sim *sim, double grain);
void construction_show_edits(Sim *sim);

/* advance.c: works towards the time `until` of the run, and returns after at most one tick. */
SimNews advance_lanes(Sim *sim, RealTime until);

/* sim.c */
/* A restart, a rewind or an undo, at once. The other lanes follow the game time of `to`. */
void moves_make(Sim *sim, int to, Action action);
/* A restart that stays paused, with the bodies, links and gravity that the scene has now. */
void moves_stop_at_start(Sim *sim);

/* A lesson on the real clock has a lecturer, who starts it and tells its answer. */
static inline bool is_watched_lesson(const Sim *sim) {
    return sim->scene->lesson.number > 0 && sim->options.lanes.has_real_clock;
}

/* measuring.c */

/* At tick 0. */
void measure_start(Sim *sim, const Lane *lane);
/* Advances the lane, and measures the tick or the frame that comes of it. */
SimNews measure_advance(Sim *sim, Lane *lane);
/* Brings a frame that is running to its picture at once. */
void measure_end_frame(Sim *sim, Lane *lane);
/* After a rewind or an undo. */
void measure_move(Sim *sim, const Lane *lane);
void measure_finish(Sim *sim, Lane *lane);

/* events.c */

/* The scene's `at` lines that could not act. It empties the lane's list of them. */
void events_note_missed(Sim *sim, Lane *lane);
/* A guest that steps at another rate. */
void events_after_tick(Sim *sim, const Lane *lane);
/* A frame that hit the cap or dropped time, once a second at most; a guest's lines; a halt. */
void events_after_frame(Sim *sim, const Lane *lane);
void events_tell_failures(Sim *sim, const Lane *lane);
/* The overload's total, and the halt. */
void events_finish(Sim *sim, const Lane *lane);

#endif
