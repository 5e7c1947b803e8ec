/* Times view_draw for a scene at 200x50 cells: whole, and zoomed in on a small part.
 * Usage: draw < SCENE */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "ticklab/view/view.h"

enum { COLS = 200, ROWS = 50, RUNS = 101 };

static double processor_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_draw(const View *view, const Sim *sim, Canvas *canvas) {
    double times[RUNS];
    for (int i = 0; i < RUNS; i++) {
        const double start = processor_milliseconds();
        view_draw(view, sim, canvas);
        times[i] = processor_milliseconds() - start;
    }
    qsort(times, RUNS, sizeof times[0], compare_doubles);
    return times[RUNS / 2];
}

static void time_views(const Sim *sim) {
    View view = view_for(sim->scene);
    view.display.unicode = true;
    view.telemetry[0] = memory_alloc(1, sizeof(Telemetry));
    static const double zooms[] = {1, 8, 64};
    Canvas canvas = {0};
    canvas_resize(&canvas, COLS, ROWS);
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        view.zoom = zooms[i];
        view.braille = false;
        printf("drawing %d bodies at zoom %2.0f: ASCII %.2f ms",
               world_body_count(sim->lanes[0].state.world), zooms[i],
               median_draw(&view, sim, &canvas));
        view.braille = true;
        printf(", braille %.2f ms\n", median_draw(&view, sim, &canvas));
    }
    free(view.telemetry[0]);
    free(canvas.cells);
}

int main(void) {
    Text bytes = {0};
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        text_add(&bytes, line);
    }
    Diagnostics diagnostics = {0};
    Scene *const scene = scene_parse(&(Source){"<stdin>", text_string(&bytes), bytes.length, NULL},
                                     NULL, &diagnostics);
    if (!scene) {
        fputs(text_string(&diagnostics.text), stderr);
        return 2;
    }
    Sim *const sim = sim_create(
        scene, &(SimOptions){.observed = true, .stop_tick = NO_LIMIT, .stop_time = NO_LIMIT});
    while (sim_advance(sim, SECOND / 2).kind != LANE_WAITS) {
    }
    time_views(sim);
    sim_destroy(sim);
    scene_destroy(scene);
    text_free(&bytes);
    return 0;
}
