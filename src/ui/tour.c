/* Plays one scene after another, unattended, until a key takes over. A tour of all the built-in
 * ones first shows the loop on the opening scene, and then takes the gallery and the lessons by
 * turns. */
#include "state.h"
#include "ticklab/sim/lesson.h"

#define SCENE_TIME (15 * SECOND)
#define QUESTION_TIME (5 * SECOND)
#define STEP_TIME (3 * SECOND)
#define ANSWER_TIME (10 * SECOND)
#define LONGEST_LESSON (45 * SECOND)

/* Each caption fits two lines of 78 columns. The last row only ends the one before. */
static const struct {
    int seconds;
    Action keys[2];
    const char *caption;
} DEMONSTRATION[] = {
    {0,
     {ACTION_TIMELINE, ACTION_NONE},
     "This world takes only 15 steps a second, called ticks.\n"
     "It looks smooth because each frame is drawn between the last two."},
    {7,
     {ACTION_INTERP, ACTION_NONE},
     "[i] switches that interpolation off.\nThis is STUTTER: the same ticks, but frames with "
     "nothing new to show."},
    {14,
     {ACTION_INTERP, ACTION_SLOWER},
     "[i] brings it back, and [-] halves the timescale.\nSlow motion has fewer ticks a second, not "
     "shorter ones, and stays smooth."},
    {20,
     {ACTION_NORMAL, ACTION_OVERLOAD},
     "[o] is OVERLOAD: a tick now takes longer to compute than it lasts.\n"
     "A cap of 5 ticks a frame gives time up, so the game slows down but goes on."},
    {30,
     {ACTION_CAP, ACTION_NONE},
     "[c] lifts the cap. Each frame now owes more ticks, and so takes longer still.\nThis is the "
     "SPIRAL OF DEATH."},
    {42,
     {ACTION_CAP, ACTION_OVERLOAD},
     "[c] and [o] again, and it recovers. That is all of a game loop.\n"
     "Next come scenes to enjoy, and lessons on bugs that real games have shipped."},
    {49, {ACTION_NONE, ACTION_NONE}, NULL},
};

bool ui_is_touring(const Ui *ui) {
    return ui->tour.running;
}

static bool is_demonstrating(const Ui *ui) {
    return ui->tour.running && ui->listing == ui->options.opening;
}

const char *tour_caption(const Ui *ui) {
    return is_demonstrating(ui) && ui->tour.step > 0 ? DEMONSTRATION[ui->tour.step - 1].caption
                                                     : NULL;
}

/* The next lesson, or the next of the gallery, after `*last`. */
static int next_of_kind(const UiOptions *options, int *last, bool is_lesson) {
    do {
        *last = (*last + 1) % options->tour_count;
    } while (options->listings[*last].is_lesson != is_lesson || *last == options->opening ||
             *last == options->sandbox);
    return *last;
}

/* After the last lesson, it begins again with the loop. */
static int next_listing(Ui *ui) {
    const UiOptions *const options = &ui->options;
    Tour *const tour = &ui->tour;
    if (options->opening < 0) {
        return (ui->listing + 1) % options->tour_count;
    }
    if (ui->listing != options->opening && !options->listings[ui->listing].is_lesson) {
        return next_of_kind(options, &tour->last_lesson, true);
    }
    const bool is_over =
        options->listings[ui->listing].is_lesson && !options->listings[ui->listing + 1].is_lesson;
    return is_over ? options->opening : next_of_kind(options, &tour->last_in_gallery, false);
}

void ui_resume_tour(Ui *ui) {
    ui->tour.running = true;
    ui->request =
        (Request){.kind = REQUEST_OPEN,
                  .listing = ui->options.opening >= 0 ? ui->options.opening : next_listing(ui)};
}

void tour_begin_scene(Ui *ui) {
    ui->tour.step = 0;
    ui->tour.ends_at = is_demonstrating(ui)
                           ? DEMONSTRATION[COUNT_OF(DEMONSTRATION) - 1].seconds * SECOND
                       : ui->sim->scene->lesson.number > 0 ? LONGEST_LESSON
                                                           : SCENE_TIME;
}

static void demonstrate(Ui *ui) {
    const size_t step = ui->tour.step;
    if (step == COUNT_OF(DEMONSTRATION) || ui->clock < DEMONSTRATION[step].seconds * SECOND) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(DEMONSTRATION[step].keys); i++) {
        const Action key = DEMONSTRATION[step].keys[i];
        if (key == ACTION_TIMELINE) {
            ui->view.shown |= 1U << INSTRUMENT_TIMELINE;
        } else if (key != ACTION_NONE) {
            control_press(ui, key);
        }
    }
    ui->tour.step++;
}

static bool has_told_all(const Ui *ui) {
    const Sim *const sim = ui->sim;
    const size_t count = sim->scene->notes.count;
    return lesson_steps_left(sim) == 0 &&
           (count == 0 ||
            lane_has_reached(&sim->lanes[0], sim->scene->notes.items[count - 1].when));
}

static void lead_lesson(Ui *ui) {
    Tour *const tour = &ui->tour;
    if (ui->sim->playback.held && tour->step == 0 && ui->clock >= QUESTION_TIME) {
        tour->step++;
        control_press(ui, ACTION_PAUSE);
    }
    if (!lesson_awaits_key(ui->sim, &ui->sim->lanes[0])) {
        tour->told_at = ui->clock;
    } else if (ui->clock >= tour->told_at + STEP_TIME) {
        tour->told_at = ui->clock;
        control_lead_lesson(ui);
    }
    if (tour->step > 0 && has_told_all(ui)) {
        tour->ends_at = int64_min(tour->ends_at, ui->clock + ANSWER_TIME);
    }
}

void tour_update(Ui *ui) {
    if (!ui->tour.running) {
        return;
    }
    if (is_demonstrating(ui)) {
        demonstrate(ui);
    } else {
        lead_lesson(ui);
    }
    if (ui->clock >= ui->tour.ends_at) {
        /* Should the next scene fail to open, the one after it gets its turn in time. */
        ui->tour.ends_at = ui->clock + QUESTION_TIME;
        ui->listing = next_listing(ui);
        ui->request = (Request){.kind = REQUEST_OPEN, .listing = ui->listing};
    }
}
