/* What the sim's files call of one another. Each calls only those after it. */
#ifndef SIM_INTERNAL_H
#define SIM_INTERNAL_H

#include "ticklab/sim/sim.h"

/* lecture.c. The first two return false if the lesson has no such step. */
bool lecture_go_on(Sim *sim);
bool lecture_go_back(Sim *sim);
/* Goes to that step, and runs the lanes again from the start: as they are written, or with the
 * changes of the `try` line. It does nothing if that would lose the user's work. */
void lecture_rerun(Sim *sim, int step, bool is_trying);

/* playback.c: returns true if it used the key to pause, resume or single-step a lesson. */
bool playback_press(Sim *sim, int target, Action action);
/* Stops the sim's clock, or starts it again. */
void playback_hold(Sim *sim, bool held);
/* Runs a lesson up to its evidence as fast as it can. */
void playback_hurry(Sim *sim);

/* construction.c */
/* Takes note of a user's command in mid-run, for the next restart and for saving. */
void construction_note(Sim *sim, const Lane *lane, const Command *command, bool only_plays);
/* After an undo in mid-run: forgets the notes of what it took back. */
void construction_follow_undo(Sim *sim, const Lane *lane);
/* Carries out a key that edits the scene at BUILDING_AT_START. Returns false for any other. */
bool construction_press(Sim *sim, Action action);
void construction_go_to_start(Sim *sim, double grain);
void construction_show_edits(Sim *sim);

/* advance.c: works towards the time `until` of the run, and returns after at most one tick. */
SimNews advance_lanes(Sim *sim, RealTime until);

/* sim.c */
/* A jump is a restart, a rewind or an undo. It acts at once, and the other lanes go to the same
 * game time as lane `target`. */
void jump_lanes(Sim *sim, int target, Action action);
/* A restart that stays paused, with the scene as it has been edited. */
void jump_to_paused_start(Sim *sim);

/* The two halves of a restart. Settings that are chosen between them take effect in it. */
void end_running_frames(Sim *sim);
void jump_to_start(Sim *sim);

/* Takes the lanes back to that tick of one of them, and pauses there. */
void jump_to_tick(Sim *sim, Lane *leader, int64_t tick);

/* match.c */

/* At tick 0: finds the matches, and opens them. */
void matches_start(Sim *sim);
/* Call these after lane_begin_frame, and after each advance of a lane that is in a match. */
void match_begin_frame(Sim *sim, const Lane *lane);
void match_follow(Sim *sim, const Lane *lane, LaneNews news);
/* Ends the lane's match, if it has one, at the last tick that all of its peers have run. */
void match_close(Sim *sim, const Lane *lane);
/* Before a jump or a save: cuts every match back to that tick, so that all its ticks are final. */
void matches_settle(Sim *sim);
/* After a rewind or an undo: brings the peers of each match to the same tick. */
void matches_follow_jump(Sim *sim);

/* lesson.c */

LessonPlan lesson_plan(const Scene *scene);

/* debugger.c */

/* Runs one more line. Returns false if that needs a new frame, which the caller then asks for. */
bool debugger_take_press(Debugger *debugger, const Lane *lane);
/* `follows_frame` says that it has just been through the frame before. */
void debugger_await_frame(Debugger *debugger, Lane *lane, bool follows_frame);
/* Lets go of the lane. Returns whether that is in the middle of a frame. */
bool debugger_stop(Debugger *debugger);
void debugger_begin_frame(Sim *sim, const Lane *lane);
void debugger_follow(Debugger *debugger, const Lane *lane, LaneNews news);

/* measuring.c */

/* At tick 0. */
void measure_start(Sim *sim, const Lane *lane);
/* Measures the lane's newest final tick. */
void measure_tick(Sim *sim, const Lane *lane);
/* Whether the lane's own run has been long enough. */
bool measure_is_complete(const Sim *sim, const Lane *lane);
/* Keeps what has been measured, although the lane has just discarded its last ticks. */
void measure_keep_results(Sim *sim, const Lane *lane);
/* Advances the lane, and measures the frame or the final tick that comes of it. */
SimNews advance_and_measure(Sim *sim, Lane *lane);
/* Brings a frame that is running to its picture at once. */
void measure_end_frame(Sim *sim, Lane *lane);
/* After a rewind or an undo. */
void measure_jump(Sim *sim, const Lane *lane);
void measure_finish(Sim *sim, Lane *lane);

/* replay.c: finds where a replay parts from its recording. */

void replay_follow_tick(Sim *sim, const Lane *lane);
/* Returns false if the failed check is not one of a recording's hashes. */
bool replay_note_failure(Sim *sim, const Lane *lane, const Measurement *result);

/* events.c */

/* Notes the scene's cues that could not act, and empties the lane's list of them. */
void events_note_missed(Sim *sim, Lane *lane);
/* As a run ends: notes the `at` lines that a timescale of 0 still holds back. */
void events_note_frozen(Sim *sim, const Lane *lane);
/* After a restart or a rewind. */
void events_after_jump(Sim *sim, const Lane *lane);
/* Notes a link that has broken, and a guest whose step differs from the scene's. */
void events_after_tick(Sim *sim, const Lane *lane);
/* Notes a frame that hit the cap or dropped time (at most once a second), a guest's output, and a
 * halt. */
void events_after_frame(Sim *sim, const Lane *lane);
void events_note_failure(Sim *sim, const Lane *lane, const Measurement *result);
void events_note_halt(Sim *sim, const Lane *lane);
void events_note_divergence(Sim *sim, const Lane *lane);
/* Reports the total time that was dropped, a divergence, and why the lane halted. */
void events_finish(Sim *sim, const Lane *lane);

#endif
