/* Times view_draw for a scene at 200x50 cells: whole, and zoomed in on a small part. With a name
 * for the scene, it counts the bytes of its frames at 80x24 instead. Usage: draw [NAME] < SCENE */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "term/renderer.h"
#include "ticklab/view/view.h"

enum { COLS = 200, ROWS = 50, RUNS = 101, FRAMES = 600 };

static const char *const LOOKS[GLYPHS_COUNT] = {"ASCII", "blocks", "braille"};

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

typedef struct {
    Sim *sim;
    View view;
    Canvas canvas;
} Stage;

static Stage open_stage(Scene *scene, int cols, int rows) {
    const SimOptions options = {.observed = true,
                                .request = {INT64_MAX, NO_LIMIT, .last_key = NO_LIMIT}};
    Sim *const sim = sim_create(scene, &options);
    Stage stage = {sim, view_create(sim, ROLE_ALONE), {0}};
    stage.view.display = (Display){.unicode = true, .depth = DEPTH_SHADES};
    canvas_resize(&stage.canvas, cols, rows);
    return stage;
}

static void close_stage(Stage *stage) {
    view_free(&stage->view);
    canvas_free(&stage->canvas);
    sim_destroy(stage->sim);
}

static void run_until(Stage *stage, RealTime time) {
    for (SimNews news; (news = sim_advance(stage->sim, time)).kind != LANE_WAITS;) {
        if (news.kind == LANE_DREW) {
            tracks_add_frame(stage->view.tracks, stage->sim, news.lane, stage->view.shown);
        }
    }
    stage->view.display.clock = time;
}

static size_t bytes_a_frame(Renderer *renderer, Scene *scene, Glyphs glyphs, bool plain) {
    Stage stage = open_stage(scene, USUAL_COLS, USUAL_ROWS);
    Text out = {0};
    stage.view.glyphs = glyphs;
    renderer_resize(renderer, USUAL_COLS, USUAL_ROWS, false);
    for (int frame = 1; frame <= FRAMES; frame++) {
        run_until(&stage, frame * SECOND / 60 + 1);
        view_draw(&stage.view, stage.sim, &stage.canvas);
        renderer_render(renderer, &stage.canvas, BACKGROUND_DARK, plain, &out);
    }
    const size_t bytes = out.length / FRAMES;
    text_free(&out);
    close_stage(&stage);
    return bytes;
}

static void count_bytes(Scene *scene, const char *name, Diagnostics *diagnostics) {
    Renderer *const renderer = renderer_open(true, diagnostics);
    if (renderer) {
        printf("bytes a frame of %s:", name);
        for (Glyphs glyphs = 0; glyphs < GLYPHS_COUNT; glyphs++) {
            printf(" %s %zu,", LOOKS[glyphs], bytes_a_frame(renderer, scene, glyphs, false));
        }
        printf(" on a thin link %zu\n", bytes_a_frame(renderer, scene, GLYPHS_ASCII, true));
        renderer_close(renderer);
    }
}

static void time_views(Scene *scene) {
    static const double zooms[] = {1, 2, 8, 64};
    Stage stage = open_stage(scene, COLS, ROWS);
    run_until(&stage, SECOND / 2);
    View view = stage.view;
    const Sim *const sim = stage.sim;
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        view.has_camera = true;
        view.camera = (CameraDef){.zoom = zooms[i]};
        printf("drawing %d bodies at zoom %2.0f:", world_body_count(sim->lanes[0].state.world),
               zooms[i]);
        for (view.glyphs = 0; view.glyphs < GLYPHS_COUNT; view.glyphs++) {
            printf(" %s %.2f ms", LOOKS[view.glyphs], median_draw(&view, sim, &stage.canvas));
        }
        printf("\n");
    }
    close_stage(&stage);
}

int main(int argc, char **argv) {
    Text bytes = {0};
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        text_add(&bytes, line);
    }
    Diagnostics diagnostics = {0};
    Scene *const scene = scene_parse(&(Source){"<stdin>", text_string(&bytes), bytes.length, NULL},
                                     NULL, &diagnostics);
    if (scene && argc > 1) {
        count_bytes(scene, argv[1], &diagnostics);
    } else if (scene) {
        time_views(scene);
    }
    fputs(text_string(&diagnostics.text), stderr);
    scene_destroy(scene);
    text_free(&bytes);
    return diagnostics.errors > 0 ? 2 : 0;
}
