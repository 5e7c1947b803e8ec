/* What a lesson's labels say of its lanes, which steps it has, and which of them it is at. */
#include "ticklab/sim/lesson.h"

#include <string.h>

#include "internal.h"

static const char *const JUDGEMENT_WORDS[] = {[JUDGED_RIGHT] = "right",
                                              [JUDGED_WRONG] = "wrong",
                                              [JUDGED_LUCKY] = "lucky",
                                              [JUDGED_ANSWER] = "answer"};

/* "wrong: fast" and "right" have one, but "right wheel" has none. */
LaneJudgement lesson_judgement(const Scene *scene, int lane) {
    const char *const label = scene->lanes[lane].label;
    for (LaneJudgement judgement = JUDGED_RIGHT; judgement <= JUDGED_ANSWER; judgement++) {
        const char *const rest = text_after_prefix(label, JUDGEMENT_WORDS[judgement]);
        if (scene_is_lesson(scene) && rest > label && (*rest == ':' || *rest == '\0')) {
            return judgement;
        }
    }
    return JUDGED_NOT;
}

unsigned lesson_lanes_judged(const Scene *scene, LaneJudgement judgement) {
    unsigned lanes = 0;
    for (int i = 0; i < scene->lane_count; i++) {
        lanes |= (unsigned)(lesson_judgement(scene, i) == judgement) << i;
    }
    return lanes;
}

/* A lucky lane has the right result, which is what a question asks about. */
unsigned lesson_answer(const Scene *scene) {
    switch (scene->lesson.asks) {
    case ASKS_RIGHT:
        return lesson_lanes_judged(scene, JUDGED_RIGHT) | lesson_lanes_judged(scene, JUDGED_LUCKY);
    case ASKS_WRONG:
        return lesson_lanes_judged(scene, JUDGED_WRONG);
    case ASKS_UNSTATED:
        break;
    }
    return lesson_lanes_judged(scene, JUDGED_ANSWER);
}

const char *lesson_lane_label(const Lane *lane) {
    const LaneJudgement judgement = lesson_judgement(lane->scene, lane->index);
    if (judgement == JUDGED_NOT) {
        return lane->label;
    }
    const char *const rest = lane->label + strlen(JUDGEMENT_WORDS[judgement]);
    return text_after_prefix(rest + strspn(rest, ": "), "bug=");
}

bool lesson_judgements_apply(const Sim *sim) {
    return sim->scene->options.given == 0 && sim_is_as_written(sim);
}

/* The index of the `reveal` with that number, from 0, or the number of notes. */
static size_t find_reveal(const Scene *scene, int number) {
    for (size_t i = 0; i < scene->notes.count && number >= 0; i++) {
        if (note_starts_step(scene, &scene->notes.items[i]) && number-- == 0) {
            return i;
        }
    }
    return scene->notes.count;
}

static bool has_something_to_judge(const Scene *scene) {
    bool found = lesson_lanes_judged(scene, JUDGED_NOT) != (1U << scene->lane_count) - 1;
    for (int i = 0; i < scene->readout_count; i++) {
        found = found || (scene->readouts[i].has_truth && !scene->readouts[i].is_reference);
    }
    return found;
}

/* `intro` lines that follow each other and have the same lane are one step. */
static bool starts_intro_step(const LessonDef *lesson, size_t index) {
    return index == 0 || lesson->intros.items[index].lane != lesson->intros.items[index - 1].lane;
}

LessonPlan lesson_plan(const Scene *scene) {
    const unsigned right = lesson_lanes_judged(scene, JUDGED_RIGHT);
    LessonPlan plan = {.timekeeper = right ? __builtin_ctz(right) : 0,
                       .evidence = scene->view.stop};
    for (size_t i = 0; i < scene->lesson.intros.count; i++) {
        plan.first_step -= starts_intro_step(&scene->lesson, i);
    }
    for (size_t i = 0; i < scene->notes.count; i++) {
        plan.last_step += note_starts_step(scene, &scene->notes.items[i]);
    }
    if (plan.last_step > 0 && plan.evidence.kind == WHEN_UNTIMED) {
        plan.evidence = scene->notes.items[find_reveal(scene, 0)].when;
    }
    plan.has_verdict = plan.last_step > 0 && has_something_to_judge(scene);
    plan.last_step += plan.has_verdict;
    return plan;
}

LessonStage lesson_stage(const Sim *sim) {
    const int step = sim->lesson.step;
    if (step != 0) {
        return step < 0                                    ? LESSON_INTRO
               : sim->lesson.is_trying                     ? LESSON_TRY
               : step == 1 && sim->lesson_plan.has_verdict ? LESSON_VERDICT
                                                           : LESSON_REVEAL;
    }
    const bool waits = sim->playback.held || !sim_has_lecturer(sim);
    return scene_is_lesson(sim->scene) && waits && lesson_timekeeper(sim)->totals.frames == 0
               ? LESSON_QUESTION
               : LESSON_RUN;
}

bool lesson_has_evidence(const Sim *sim) {
    const Lane *const lane = lesson_timekeeper(sim);
    return lane->totals.frames > 0 && lane_has_reached(lane, sim->lesson_plan.evidence);
}

size_t lesson_reveal(const Sim *sim, int ahead) {
    const int number = sim->lesson.step - sim->lesson_plan.has_verdict - 1 + ahead;
    return find_reveal(sim->scene, ahead > 0 ? int_max(0, number) : number);
}

const Intro *lesson_intro(const Sim *sim, int back, size_t *count) {
    const LessonDef *const lesson = &sim->scene->lesson;
    const Intro *first = NULL;
    int step = sim->lesson_plan.first_step - 1;
    *count = 0;
    for (size_t i = 0; i < lesson->intros.count && sim->lesson.step < 0; i++) {
        step += starts_intro_step(lesson, i);
        if (step == sim->lesson.step - back && (*count)++ == 0) {
            first = &lesson->intros.items[i];
        }
    }
    return first;
}

int lesson_only_lane(const Sim *sim) {
    size_t count = 0;
    const Intro *const intro = lesson_intro(sim, 0, &count);
    return intro ? intro->lane : EVERY_LANE;
}
