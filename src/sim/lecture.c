/* Moves a lesson from step to step, and starts, hurries and restarts its run to match. */
#include "internal.h"
#include "ticklab/sim/lesson.h"

void lecture_rerun(Sim *sim, int step, bool is_trying) {
    const TryDef *const trial = &sim->scene->lesson.trial;
    if (sim->construction.would_lose ||
        (sim->construction.has_added && sim_has_unsaved_edits(sim))) {
        sim_note_event(sim, EVERY_LANE, EVENT_NOTICE,
                       "what you built is not saved, and this step would lose it; k saves it");
        return;
    }
    end_running_frames(sim);
    for (int i = 0; i < sim->lane_count; i++) {
        Settings *const settings = &sim->lanes[i].chosen;
        *settings = scene_lane_settings(sim->scene, i);
        if (is_trying && is_for_lane(trial->lane, i)) {
            settings_apply(settings, &trial->changes);
        }
        lane_start_machine(&sim->lanes[i], sim->now);
    }
    sim->interference = RUN_CHANGED;
    jump_to_start(sim);
    sim->lesson = (LessonProgress){step, is_trying, .is_led = true};
    playback_hold(sim, sim_has_lecturer(sim) && step == 0);
    if (step > 0 && !is_trying) {
        playback_hurry(sim);
    }
}

/* The verdict needs a new run if the lanes have gone past the evidence, or if a pause of their own
 * or a rewind has used up real time. After such a run, even the right lane would not show the true
 * value of its readout. */
bool lecture_go_on(Sim *sim) {
    const int next = sim->lesson.step + 1;
    const bool is_spoilt =
        sim->lesson.was_interrupted && sim_has_lecturer(sim) && sim->interference != RUN_CHANGED;
    sim->lesson.is_led = true;
    if (lesson_stage(sim) == LESSON_QUESTION && sim_has_lecturer(sim)) {
        playback_hold(sim, false);
    } else if (lesson_steps_left(sim) == 0) {
        return false;
    } else if (next == 0 || (next == 1 && is_spoilt)) {
        lecture_rerun(sim, next, false);
    } else {
        sim->lesson.step = next;
        if (next < 0) {
            playback_hold(sim, false);
        } else if (next == 1) {
            playback_hurry(sim);
        }
    }
    return true;
}

bool lecture_go_back(Sim *sim) {
    const LessonStage stage = lesson_stage(sim);
    sim->lesson.is_led = true;
    if (stage == LESSON_TRY || lesson_has_changed_settings(sim) ||
        (stage == LESSON_RUN && sim_has_lecturer(sim))) {
        lecture_rerun(sim, sim->lesson.step, false);
    } else if (sim->lesson.step == sim->lesson_plan.first_step) {
        return false;
    } else if (--sim->lesson.step < 0) {
        playback_hold(sim, false);
    }
    return true;
}
