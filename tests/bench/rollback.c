/* Times a frame that goes back 8 ticks, against a plain tick of the same scene. It also counts the
 * allocations that a checkpoint makes. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "ticklab/sim/sim.h"

enum { RUNS = 7, BODY_TICKS = 120000, DEPTH = 8 };

static size_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    allocations++;
    return __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */

typedef struct {
    const char *name, *text;
    int bodies;
} Workload;

static const Workload WORKLOADS[] = {
    {"a pile of balls",
     "world size=13,8 sleep=off\n"
     "circle grid=20x10 pos=0.8,1 spacing=0.6 pos-spread=0.04,0 radius=0.25 friction=0.3\n",
     200},
    {"balls and boxes",
     "world size=13,9 sleep=off\n"
     "circle grid=10x10 pos=0.8,1 spacing=1.2,0.7 pos-spread=0.04,0 radius=0.25\n"
     "box grid=10x10 pos=1.4,1 spacing=1.2,0.7 size=0.4,0.3 angle=25\n",
     200},
    {"a gas",
     "world size=20,10 gravity=0,0 sleep=off\n"
     "circle grid=20x10 pos=0.5,0.5 spacing=1 vel-spread=5 radius=0.25 bounce=1 friction=0\n",
     200},
    {"a pile of balls",
     "world size=61,14 sleep=off\n"
     "circle grid=100x20 pos=0.8,1 spacing=0.6 pos-spread=0.04,0 radius=0.25 friction=0.3\n",
     2000},
};

/* Both players press a button in every tick, so every guess is wrong. A packet takes 7.5 frames. */
static const char BUTTONS[] = "var n=0\neach tick: n += presses(fire, 1) + presses(fire, 2)\n"
                              "at 0t fire repeat=600 every=1t\n"
                              "at 0t fire repeat=600 every=1t player=2\n";
static const char MATCH[] = "loop net=rollback latency=125ms max-prediction=12\n"
                            "lane player=1\nlane player=2\n";

static Scene *read_scene(const Workload *workload, const char *more) {
    Text text = {0};
    Diagnostics diagnostics = {0};
    text_format(&text, "%s%s%s", workload->text, BUTTONS, more);
    Scene *const scene =
        scene_parse(&(Source){"bench", text.bytes, text.length, NULL}, NULL, &diagnostics);
    if (!scene) {
        fputs(text_string(&diagnostics.text), stderr);
        exit(2);
    }
    text_free(&text);
    return scene;
}

/* The processor's microseconds for each tick of each lane. */
static double time_run(Scene *scene, int64_t ticks) {
    const clock_t start = clock();
    Sim *const sim =
        sim_create(scene, &(SimOptions){.request = {ticks, NO_LIMIT, .last_key = NO_LIMIT}});
    while (sim_advance(sim, DAY).kind != LANE_WAITS) {
    }
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    const LaneTotals totals = sim->lanes[0].totals;
    if (totals.rollbacks > 0 &&
        (totals.deepest_rollback != DEPTH || totals.rollbacks < ticks - DEPTH)) {
        fputs("the run did not go back 8 ticks in every frame\n", stderr);
        exit(1);
    }
    sim_destroy(sim);
    return seconds * 1e6 / (double)ticks / scene->lane_count;
}

/* How often saving a checkpoint allocates, in the second half of a run that keeps the last 8. */
static size_t count_allocations(const Scene *scene, int64_t ticks) {
    Lane lane;
    const Cue *cue = NULL;
    size_t count = 0;
    lane_init(&lane, scene, 0, &(LaneOptions){0});
    lane_become_peer(&lane);
    while (lane.state.tick < ticks) {
        const LaneNews news = lane_advance(&lane, &cue);
        const size_t before = allocations;
        if (news == LANE_WAITS) {
            lane_begin_frame(&lane, lane.machine.next_end);
        } else if (news == LANE_TICKED) {
            lane_save(&lane);
            if (lane.state.tick > DEPTH) {
                lane_finalise_tick(&lane);
            }
            count += lane.state.tick > ticks / 2 ? allocations - before : 0;
        }
    }
    lane_free(&lane);
    return count;
}

/* The three kinds of run take turns, and the fastest of each counts. */
static void report(const Workload *workload) {
    Scene *const scenes[] = {read_scene(workload, ""), read_scene(workload, MATCH),
                             read_scene(workload, "loop sync-test=8\n")};
    const int64_t ticks = int64_max(300, BODY_TICKS / workload->bodies);
    double times[] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (int run = 0; run < RUNS; run++) {
        for (size_t i = 0; i < COUNT_OF(scenes); i++) {
            times[i] = min_of(times[i], time_run(scenes[i], ticks));
        }
    }
    printf("| %s | %d | %.0f | %.1f | %.1f | %zu |\n", workload->name, workload->bodies, times[0],
           times[1] / times[0], times[2] / times[0], count_allocations(scenes[0], ticks));
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        scene_destroy(scenes[i]);
    }
}

int main(void) {
    puts("| scene | bodies | a tick, in us | a peer's frame, in ticks | a sync test's frame, in "
         "ticks | allocations by checkpoints |\n| --- | --- | --- | --- | --- | --- |");
    for (size_t i = 0; i < COUNT_OF(WORKLOADS); i++) {
        report(&WORKLOADS[i]);
    }
    return 0;
}
