/* Moves a lesson from step to step, and starts, hurries and restarts its run to match. */
#include "internal.h"
#include "ticklab/sim/lesson.h"

/* Runs the lanes again from the start: with the changes of the `try` line, or as they are written.
 */
static void rerun(Sim *sim, bool is_trying) {
    const TryDef *const trial = &sim->scene->lesson.trial;
    const LessonProgress progress = {sim->lesson.step, is_trying, .is_led = true};
    jump_to_end_of_frames(sim);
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
    sim->lesson = progress;
    playback_hold(sim, sim_has_lecturer(sim) && progress.step == 0);
}

bool lecture_go_on(Sim *sim) {
    const LessonStage stage = lesson_stage(sim);
    sim->lesson.is_led = true;
    if (stage == LESSON_QUESTION && sim_has_lecturer(sim)) {
        playback_hold(sim, false);
        return true;
    }
    if (lesson_steps_left(sim) == 0) {
        return false;
    }
    sim->lesson.step++;
    if (sim->lesson.step < 0) {
        playback_hold(sim, false);
    } else if (sim->lesson.step == 0) {
        rerun(sim, false);
    } else if (sim->lesson.step == 1) {
        playback_hurry(sim);
    }
    return true;
}

bool lecture_go_back(Sim *sim) {
    const LessonStage stage = lesson_stage(sim);
    sim->lesson.is_led = true;
    if (stage == LESSON_TRY) {
        lecture_toggle_try(sim);
    } else if (stage == LESSON_RUN && sim_has_lecturer(sim)) {
        rerun(sim, false);
    } else if (sim->lesson.step == lesson_first_step(sim)) {
        return false;
    } else if (--sim->lesson.step < 0) {
        playback_hold(sim, false);
    }
    return true;
}

void lecture_toggle_try(Sim *sim) {
    rerun(sim, !sim->lesson.is_trying);
    if (!sim->lesson.is_trying) {
        playback_hurry(sim);
    }
}
