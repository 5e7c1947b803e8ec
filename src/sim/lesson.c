/* Which step a lesson is at, and what its labels say of its lanes. */
#include "ticklab/sim/lesson.h"

#include <string.h>

#include "internal.h"

/* The judgements. */

static const char *const JUDGEMENT_WORDS[] = {[JUDGED_RIGHT] = "right",
                                              [JUDGED_WRONG] = "wrong",
                                              [JUDGED_LUCKY] = "lucky",
                                              [JUDGED_ANSWER] = "answer"};

/* "wrong: fast" and "right" have one, but "right wheel" has none. */
Judgement lesson_judgement(const Scene *scene, int lane) {
    const char *const label = scene->lanes[lane].label;
    for (Judgement judgement = JUDGED_RIGHT; judgement <= JUDGED_ANSWER; judgement++) {
        const char *const rest = text_after_prefix(label, JUDGEMENT_WORDS[judgement]);
        if (scene_is_lesson(scene) && rest > label && (*rest == ':' || *rest == '\0')) {
            return judgement;
        }
    }
    return JUDGED_NOT;
}

unsigned lesson_lanes_judged(const Scene *scene, Judgement judgement) {
    unsigned lanes = 0;
    for (int i = 0; i < scene->lane_count; i++) {
        lanes |= (unsigned)(lesson_judgement(scene, i) == judgement) << i;
    }
    return lanes;
}

const char *lesson_lane_label(const Lane *lane) {
    const Judgement judgement = lesson_judgement(lane->scene, lane->index);
    if (judgement == JUDGED_NOT) {
        return lane->label;
    }
    const char *const rest = lane->label + strlen(JUDGEMENT_WORDS[judgement]);
    return text_after_prefix(rest + strspn(rest, ": "), "bug=");
}

bool lesson_is_as_written(const Sim *sim) {
    bool is_same = sim->construction.shown_version == 0;
    for (int i = 0; i < sim->lane_count; i++) {
        const Settings written = scene_lane_settings(sim->scene, i);
        is_same = is_same && settings_differing(&written, &sim->lanes[i].chosen) == 0;
    }
    return is_same;
}

const Lane *lesson_timekeeper(const Sim *sim) {
    const unsigned right = lesson_lanes_judged(sim->scene, JUDGED_RIGHT);
    return &sim->lanes[right ? __builtin_ctz(right) : 0];
}

/* The steps. */

/* The index of the `reveal` with that number, from 0, or the number of notes. */
static size_t find_reveal(const Scene *scene, int number) {
    for (size_t i = 0; i < scene->notes.count && scene_is_lesson(scene) && number >= 0; i++) {
        if (scene->notes.items[i].is_reveal && number-- == 0) {
            return i;
        }
    }
    return scene->notes.count;
}

static bool has_verdict(const Scene *scene) {
    bool found = lesson_lanes_judged(scene, JUDGED_NOT) != (1U << scene->lane_count) - 1;
    for (int i = 0; i < scene->readout_count; i++) {
        found = found || (scene->readouts[i].has_truth && !scene->readouts[i].is_reference);
    }
    return found && find_reveal(scene, 0) < scene->notes.count;
}

int lesson_steps_left(const Sim *sim) {
    const Scene *const scene = sim->scene;
    int count = has_verdict(scene);
    for (size_t i = 0; i < scene->notes.count && scene_is_lesson(scene); i++) {
        count += scene->notes.items[i].is_reveal;
    }
    return count - sim->lesson.step;
}

LessonStage lesson_stage(const Sim *sim) {
    const int step = sim->lesson.step;
    if (step != 0) {
        return step < 0                               ? LESSON_INTRO
               : sim->lesson.is_trying                ? LESSON_TRY
               : step == 1 && has_verdict(sim->scene) ? LESSON_VERDICT
                                                      : LESSON_REVEAL;
    }
    const bool waits = sim->playback.held || !sim_has_lecturer(sim);
    return scene_is_lesson(sim->scene) && waits && lesson_timekeeper(sim)->totals.frames == 0
               ? LESSON_QUESTION
               : LESSON_RUN;
}

bool lesson_has_evidence(const Sim *sim) {
    const Scene *const scene = sim->scene;
    const Lane *const lane = lesson_timekeeper(sim);
    const size_t first = find_reveal(scene, 0);
    const When when = scene->view.stop.kind == WHEN_UNTIMED && first < scene->notes.count
                          ? scene->notes.items[first].when
                          : scene->view.stop;
    return lane->totals.frames > 0 && lane_has_reached(lane, when);
}

bool lesson_hides_verdict(const Sim *sim) {
    return sim->lesson.step <= 0 && has_verdict(sim->scene);
}

bool lesson_awaits_verdict(const Sim *sim) {
    return lesson_stage(sim) == LESSON_RUN && has_verdict(sim->scene);
}

bool lesson_offers_try(const Sim *sim) {
    return sim->scene->lesson.trial.text && sim->lesson.step > 0 && lesson_steps_left(sim) == 0;
}

size_t lesson_reveal(const Sim *sim, int ahead) {
    const int number = sim->lesson.step - has_verdict(sim->scene) - 1 + ahead;
    return find_reveal(sim->scene, ahead > 0 ? int_max(0, number) : number);
}

/* `intro` lines that follow each other and have the same lane are one step. */
static bool starts_intro_step(const LessonDef *lesson, size_t index) {
    return index == 0 || lesson->intros.items[index].lane != lesson->intros.items[index - 1].lane;
}

int lesson_first_step(const Sim *sim) {
    const LessonDef *const lesson = &sim->scene->lesson;
    int step = 0;
    for (size_t i = 0; i < lesson->intros.count; i++) {
        step -= starts_intro_step(lesson, i);
    }
    return step;
}

const Intro *lesson_intro(const Sim *sim, int back, size_t *count) {
    const LessonDef *const lesson = &sim->scene->lesson;
    const Intro *first = NULL;
    int step = lesson_first_step(sim) - 1;
    *count = 0;
    for (size_t i = 0; i < lesson->intros.count && sim->lesson.step < 0; i++) {
        step += starts_intro_step(lesson, i);
        if (step == sim->lesson.step - back && (*count)++ == 0) {
            first = &lesson->intros.items[i];
        }
    }
    return first;
}

/* Without a lecturer, each step of the answer is shown for this long. */
#define UNATTENDED_STEP (4 * SECOND)

void lesson_follow_time(Sim *sim) {
    LessonProgress *const progress = &sim->lesson;
    if (!progress->is_led && sim->now >= progress->next_step_at && lesson_steps_left(sim) > 0 &&
        lesson_has_evidence(sim)) {
        progress->step++;
        progress->next_step_at = sim->now + UNATTENDED_STEP;
    }
}
