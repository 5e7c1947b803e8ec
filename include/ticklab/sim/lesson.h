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
} LaneJudgement;

LessonStage lesson_stage(const Sim *sim);
bool lesson_has_evidence(const Sim *sim);
/* The index among the scene's notes of the `reveal` that is shown, or with `ahead` 1 of the next.
 * If there is none, the number of notes. */
size_t lesson_reveal(const Sim *sim, int ahead);
/* The first of the `intro` lines of the present step, or with `back` 1 of the step before; or NULL.
 * Sets `*count` to how many lines that step has. */
const Intro *lesson_intro(const Sim *sim, int back, size_t *count);
/* The one lane that the present `intro` step shows, or else EVERY_LANE. */
int lesson_only_lane(const Sim *sim);

/* The index of the lane that represents `target`, unless an `intro` shows only another. */
static inline int lesson_lane_for(const Sim *sim, int target) {
    const int only = lesson_only_lane(sim);
    return first_target_lane(only != EVERY_LANE ? only : target);
}

static inline const Lane *lesson_timekeeper(const Sim *sim) {
    return &sim->lanes[sim->lesson_plan.timekeeper];
}

static inline int lesson_steps_left(const Sim *sim) {
    return sim->lesson_plan.last_step - sim->lesson.step;
}

static inline bool lesson_hides_verdict(const Sim *sim) {
    return sim->lesson.step <= 0 && sim->lesson_plan.has_verdict;
}

/* Whether it shows its last `reveal`, which is where the fix goes. */
static inline bool lesson_is_at_fix(const Sim *sim) {
    return lesson_stage(sim) == LESSON_REVEAL && lesson_steps_left(sim) == 0;
}

/* Whether it is at its last step, and has a `try` line. */
static inline bool lesson_offers_try(const Sim *sim) {
    return sim->scene->lesson.trial.text && lesson_steps_left(sim) == 0;
}

/* Whether a key has changed its settings. A step back undoes that. */
static inline bool lesson_has_changed_settings(const Sim *sim) {
    return scene_is_lesson(sim->scene) && !sim->lesson.is_trying && sim_has_changed_settings(sim);
}

LaneJudgement lesson_judgement(const Scene *scene, int lane);
/* The lanes that are judged so: bit n stands for lane n. */
unsigned lesson_lanes_judged(const Scene *scene, LaneJudgement judgement);
/* The lanes that answer its question, likewise; or 0 if the lesson does not state that. */
unsigned lesson_answer(const Scene *scene);
/* False once a key or an option has changed the settings that the judgements are about. */
bool lesson_judgements_apply(const Sim *sim);
/* The lane's label. In a lesson it is without the judgement. */
const char *lesson_lane_label(const Lane *lane);

#endif
