/* Plays one scene after another, unattended, until a key takes over. */
#include "state.h"

#define SCENE_TIME (15 * SECOND)
#define QUESTION_TIME (5 * SECOND)
#define ANSWER_TIME (10 * SECOND)
#define LONGEST_LESSON (45 * SECOND)

bool ui_is_touring(const Ui *ui) {
    return ui->tour.running;
}

static void move_on(Ui *ui) {
    ui->request =
        (Request){.kind = REQUEST_OPEN, .listing = (ui->listing + 1) % ui->options.tour_count};
}

void ui_resume_tour(Ui *ui) {
    ui->tour.running = true;
    move_on(ui);
}

void tour_begin_scene(Ui *ui) {
    ui->tour.has_started_lesson = false;
    ui->tour.ends_at = ui->sim->scene->lesson > 0 ? LONGEST_LESSON : SCENE_TIME;
}

static bool has_told_all(const Sim *sim) {
    const size_t count = sim->scene->notes.count;
    return count == 0 || lane_has_reached(&sim->lanes[0], sim->scene->notes.items[count - 1].when);
}

void tour_update(Ui *ui) {
    Tour *const tour = &ui->tour;
    if (!tour->running) {
        return;
    }
    if (ui->view.held && !tour->has_started_lesson && ui->clock >= QUESTION_TIME) {
        tour->has_started_lesson = true;
        control_press(ui, ACTION_PAUSE);
    }
    if (tour->has_started_lesson && has_told_all(ui->sim) &&
        ui->clock + ANSWER_TIME < tour->ends_at) {
        tour->ends_at = ui->clock + ANSWER_TIME;
    }
    if (ui->clock >= tour->ends_at) {
        /* Should the next scene fail to open, the one after it gets its turn in time. */
        tour->ends_at = ui->clock + QUESTION_TIME;
        move_on(ui);
        ui->listing = ui->request.listing;
    }
}
