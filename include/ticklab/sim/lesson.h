/* A lesson is a row of steps, through which its lecturer moves one key press at a time: its `intro`
 * steps, the question, the verdict, and one step for each `reveal` line. The question stays open
 * while the lanes run up to the "evidence", which is the moment that shows the answer. */
#ifndef TICKLAB_SIM_LESSON_H
#define TICKLAB_SIM_LESSON_H

#include "ticklab/sim/sim.h"

typedef enum {
    LESSON_INTRO,
    LESSON_QUESTION, /* nothing has run yet */
    LESSON_RUN,      /* the question is still open; a scene that is no lesson is always here */
    LESSON_VERDICT,
    LESSON_REVEAL,
    LESSON_TRY, /* the lanes run with the changes of the `try` line */
} LessonStage;

/* What a lane's label starts with. */
typedef enum {
    JUDGED_NOT,
    JUDGED_RIGHT,
    JUDGED_WRONG,
    JUDGED_LUCKY,  /* it has the mistake, but gets the right result on its machine */
    JUDGED_ANSWER, /* it is the answer to a question that is not about right and wrong */
} Judgement;

LessonStage lesson_stage(const Sim *sim);
int lesson_steps_left(const Sim *sim);
bool lesson_has_evidence(const Sim *sim);
bool lesson_hides_verdict(const Sim *sim);
/* Whether the next step is the verdict. */
bool lesson_awaits_verdict(const Sim *sim);
/* Whether it is at its last step, and has a `try` line. */
bool lesson_offers_try(const Sim *sim);
/* The index among the scene's notes of the `reveal` that is shown, or with `ahead` 1 of the next.
 * If there is none, the number of notes. */
size_t lesson_reveal(const Sim *sim, int ahead);
/* The first of the `intro` lines of the present step, or with `back` 1 of the step before; or NULL.
 * Sets `*count` to how many lines that step has. */
const Intro *lesson_intro(const Sim *sim, int back, size_t *count);
/* The lane whose clock a scene's notes and its `stop` go by: the first right one, or else the
 * first.
 */
const Lane *lesson_timekeeper(const Sim *sim);

Judgement lesson_judgement(const Scene *scene, int lane);
/* The lanes that are judged so: bit n stands for lane n. */
unsigned lesson_lanes_judged(const Scene *scene, Judgement judgement);
/* Whether the lanes still have the settings that the judgements are about. */
bool lesson_is_as_written(const Sim *sim);
/* The lane's label. In a lesson it is without the judgement. */
const char *lesson_lane_label(const Lane *lane);

#endif
