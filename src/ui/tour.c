/* The tour plays one scene after another, unattended, until a key is pressed. A tour of the
 * built-in scenes first demonstrates the loop, and then alternates between the gallery and the
 * lessons. */
#include "state.h"
#include "ticklab/sim/lesson.h"

#define SCENE_TIME (15 * SECOND)
#define READING_TIME (5 * SECOND)
#define LOOKING_TIME (3 * SECOND)
#define ANSWER_TIME (10 * SECOND)
#define LONGEST_LESSON (60 * SECOND)

/* Each caption fits two lines of 78 columns. The last row only ends the one before. */
static const struct {
    int seconds;
    Action keys[2];
    const char *caption;
} DEMONSTRATION[] = {
    {0,
     {ACTION_TIMELINE, ACTION_NONE},
     "This world takes only 15 steps per second, called ticks.\n"
     "It looks smooth because each frame is drawn between the last two ticks."},
    {7,
     {ACTION_INTERP, ACTION_NONE},
     "[i] switches that interpolation off.\nThis is STUTTER: the same ticks, but frames with "
     "nothing new to show."},
    {14,
     {ACTION_INTERP, ACTION_SLOWER},
     "[i] brings it back, and [-] halves the timescale.\n"
     "Slow motion has fewer ticks per second, not shorter ones, and stays smooth."},
    {20,
     {ACTION_NORMAL, ACTION_OVERLOAD},
     "[o] is OVERLOAD: a tick now takes longer to compute than it lasts.\n"
     "A frame runs at most 5 ticks, so the game slows down but still responds."},
    {30,
     {ACTION_CAP, ACTION_NONE},
     "[c] removes that limit. A long frame needs more ticks, so the next is longer.\nThis is the "
     "SPIRAL OF DEATH."},
    {42,
     {ACTION_CAP, ACTION_OVERLOAD},
     "[c] and [o] again, and it recovers. That is how a game loop works.\n"
     "Next come scenes to enjoy, and lessons on bugs that real games have shipped."},
    {49, {ACTION_NONE, ACTION_NONE}, NULL},
};

bool viewer_is_touring(const Viewer *viewer) {
    return viewer->tour.running;
}

static bool is_demonstrating(const Viewer *viewer) {
    return viewer->tour.running && viewer->listing == viewer->options.opening;
}

const char *tour_caption(const Viewer *viewer) {
    return is_demonstrating(viewer) && viewer->tour.step > 0
               ? DEMONSTRATION[viewer->tour.step - 1].caption
               : NULL;
}

/* The next lesson, or the next of the gallery, after `*last`. */
static int next_of_kind(const ViewerOptions *options, int *last, ListingKind kind) {
    do {
        *last = (*last + 1) % options->tour_count;
    } while (options->listings[*last].kind != kind || *last == options->opening ||
             *last == options->sandbox);
    return *last;
}

/* After the last lesson, it begins again with the loop. */
static int next_listing(Viewer *viewer) {
    const ViewerOptions *const options = &viewer->options;
    Tour *const tour = &viewer->tour;
    if (options->opening < 0) {
        return (viewer->listing + 1) % options->tour_count;
    }
    if (viewer->listing != options->opening &&
        options->listings[viewer->listing].kind != LISTED_LESSON) {
        return next_of_kind(options, &tour->last_lesson, LISTED_LESSON);
    }
    const bool is_over = options->listings[viewer->listing].kind == LISTED_LESSON &&
                         options->listings[viewer->listing + 1].kind != LISTED_LESSON;
    return is_over ? options->opening
                   : next_of_kind(options, &tour->last_in_gallery, LISTED_GALLERY);
}

void viewer_resume_tour(Viewer *viewer) {
    viewer->tour.running = true;
    viewer->request = (Request){.kind = REQUEST_OPEN,
                                .listing = viewer->options.opening >= 0 ? viewer->options.opening
                                                                        : next_listing(viewer)};
}

void tour_begin_scene(Viewer *viewer) {
    viewer->tour.step = 0;
    viewer->tour.last_turn = 0;
    viewer->tour.ends_at = is_demonstrating(viewer)
                               ? DEMONSTRATION[COUNT_OF(DEMONSTRATION) - 1].seconds * SECOND
                           : scene_is_lesson(viewer->sim->scene) ? LONGEST_LESSON
                                                                 : SCENE_TIME;
}

static void demonstrate(Viewer *viewer) {
    const size_t step = viewer->tour.step;
    if (step == COUNT_OF(DEMONSTRATION) || viewer->clock < DEMONSTRATION[step].seconds * SECOND) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(DEMONSTRATION[step].keys); i++) {
        const Action key = DEMONSTRATION[step].keys[i];
        if (key == ACTION_TIMELINE) {
            viewer->view.shown |= 1U << INSTRUMENT_TIMELINE;
        } else if (key != ACTION_NONE) {
            send_to_sim(viewer, key);
        }
    }
    viewer->tour.step++;
}

/* Turns to the next step when this one has had its time. The run lasts until its evidence. */
static void lead_lesson(Viewer *viewer) {
    Tour *const tour = &viewer->tour;
    const Sim *const sim = viewer->sim;
    const LessonStage stage = lesson_stage(sim);
    const bool is_for_reading = stage != LESSON_RUN && stage != LESSON_VERDICT;
    if (!scene_is_lesson(sim->scene) || (stage == LESSON_RUN && !lesson_has_evidence(sim))) {
        tour->last_turn = viewer->clock;
    } else if (stage != LESSON_QUESTION && lesson_steps_left(sim) == 0) {
        tour->ends_at = int64_min(tour->ends_at, viewer->clock + ANSWER_TIME);
    } else if (viewer->clock >= tour->last_turn + (is_for_reading ? READING_TIME : LOOKING_TIME)) {
        tour->last_turn = viewer->clock;
        control_turn_lesson(viewer, 1);
    }
}

void tour_update(Viewer *viewer) {
    if (!viewer->tour.running) {
        return;
    }
    if (is_demonstrating(viewer)) {
        demonstrate(viewer);
    } else {
        lead_lesson(viewer);
    }
    if (viewer->clock >= viewer->tour.ends_at) {
        /* If the next scene fails to open, the one after it is tried after this delay. */
        viewer->tour.ends_at = viewer->clock + READING_TIME;
        viewer->listing = next_listing(viewer);
        viewer->request = (Request){.kind = REQUEST_OPEN, .listing = viewer->listing};
    }
}
