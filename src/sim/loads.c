/* Finds what a scene's links bear: in the last run, and in a trial run. */
#include "ticklab/sim/loads.h"

#include <stdio.h>

/* A structure that is let go swings for a few seconds, and the first swings are the hardest. */
#define TRIAL_SECONDS 5.0
/* A link that can break is solved in another way, so the trial needs a strength that is finite. */
#define UNREACHED_STRENGTH 1e30
/* A gauge stores a float. Its rounding error must not turn 1000 N into 1010 N, so this share of a
 * load is ignored. That is safe, since a link breaks only at 1e-6 above its strength. */
#define GAUGE_ROUNDING 5e-7
/* So that a key is answered at once, a large scene gets a shorter trial. */
enum { MOST_TRIAL_WORK = 1000000, MOST_TRIAL_FRAMES = 20000 };

typedef void GaugeReader(void *context, const LinkGauge *gauge, bool has_broken);

/* Links that `at` lines or tools add come after the scene's own, and are left out. */
static void read_gauges(const Lane *lane, GaugeReader *read, void *context) {
    const World *const world = lane->state.world;
    const int32_t own = (int32_t)lane->scene->links.count;
    size_t count = 0;
    const FormerLink *const former = world_former_links(world, &count);
    for (size_t i = 0; i < count; i++) {
        if (former[i].gauge.serial < own) {
            read(context, &former[i].gauge, former[i].has_broken);
        }
    }
    for (int32_t i = 0; i < world_link_count(world); i++) {
        const LinkGauge gauge = world_link_gauge(world, i);
        if (gauge.serial < own) {
            read(context, &gauge, false);
        }
    }
}

typedef struct {
    const WorldDef *world;
    LinkDef *links;
    int32_t breaks; /* so far; former links are read in the order in which they went */
} LastRun;

static void note_in_scene(void *context, const LinkGauge *gauge, bool has_broken) {
    LastRun *const run = context;
    LinkDef *const link = &run->links[gauge->serial];
    const bool is_smoothed = load_is_smoothed(run->world, link->kind, gauge->strength);
    link->last_run = has_broken ? (LinkRecord){true, ++run->breaks, gauge->latest, false}
                                : (LinkRecord){true, 0, gauge->peak, is_smoothed};
}

void loads_note_run(Scene *scene, const Lane *lane) {
    if (lane->state.tick > 0) {
        read_gauges(lane, note_in_scene,
                    &(LastRun){world_def(lane->state.world), scene->links.items, 0});
    }
}

typedef struct {
    const bool *chosen;
    LinkLoad most;
} Trial;

static void note_in_trial(void *context, const LinkGauge *gauge, UNUSED bool has_broken) {
    Trial *const trial = context;
    if (trial->chosen[gauge->serial]) {
        trial->most = load_greater(trial->most, gauge->peak);
    }
}

static void run_trial(Lane *lane) {
    const int64_t most_ticks =
        MOST_TRIAL_WORK / (int64_t)(1 + lane->scene->bodies.count + lane->scene->links.count) + 1;
    const Cue *cue = NULL;
    for (int frames = 0; frames < MOST_TRIAL_FRAMES && lane->phase == LANE_RUNNING &&
                         lane->state.tick < most_ticks &&
                         span_seconds(lane->state.time.elapsed) < TRIAL_SECONDS;) {
        if (lane_advance(lane, &cue) == LANE_WAITS) {
            lane_begin_frame(lane, lane->machine.next_end);
            frames++;
        }
    }
}

LinkLoad loads_of_trial(const Lane *lane, const bool *chosen) {
    Scene scene = *lane->scene;
    ARRAY_UNSHARE(scene.links);
    for (size_t i = 0; i < scene.links.count; i++) {
        if (chosen[i]) {
            scene.links.items[i].strength = (LinkLoad){UNREACHED_STRENGTH, 0};
        }
    }
    Lane copy;
    lane_init(&copy, &scene, lane->index,
              &(LaneOptions){.max_contacts = lane->options.max_contacts,
                             .max_rule_work = lane->options.max_rule_work,
                             .gauges_links = true});
    copy.chosen = lane->chosen;
    lane_start_machine(&copy, 0);
    lane_restart(&copy, 0);
    run_trial(&copy);
    Trial trial = {chosen, {0, 0}};
    read_gauges(&copy, note_in_trial, &trial);
    lane_free(&copy);
    free(scene.links.items);
    return trial.most;
}

/* It is rounded up, so that a link with this strength would have held. There are no separators,
 * so that it can be typed as it is shown. */
NumberText load_text(double load, bool is_torque) {
    const double last_digit = load > 0 ? pow(10, floor(log10(load)) - 2) : 1;
    NumberText text;
    snprintf(text.text, sizeof text.text, "%.9g %s",
             ceil(load * (1 - GAUGE_ROUNDING) / last_digit) * last_digit, is_torque ? "Nm" : "N");
    return text;
}

void load_write_critical(Text *out, LinkLoad load, LinkLoad strength) {
    const bool is_torque = load_share((LinkLoad){0, load.torque}, strength) >
                           load_share((LinkLoad){load.force, 0}, strength);
    text_add(out, load_text(is_torque ? load.torque : load.force, is_torque).text);
}
