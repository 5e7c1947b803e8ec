/* What a lesson's labels say of its lanes. */
#include <string.h>

#include "ticklab/sim/lesson.h"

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
