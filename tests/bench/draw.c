/* Measures drawing. Usage:
 *
 *   draw < SCENE            times the scene at 200x50 cells: whole, and zoomed in on a small part
 *   draw NAME < SCENE       counts the bytes of its frames at 80x24
 *   draw --contents [WORD]  times each kind of content, or those with that word in their names */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "term/renderer.h"
#include "ticklab/base/random.h"
#include "ticklab/ui/viewer.h"

enum { COLS = 200, ROWS = 50, LARGE_COLS = 250, LARGE_ROWS = 76, RUNS = 101, FRAMES = 600 };

static const char *const LOOKS[GLYPHS_COUNT] = {"ASCII", "blocks", "braille"};

static double processor_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct {
    Sim *sim;
    Controller *controller;
    Viewer *viewer;
    View *view; /* the viewer's */
    Canvas canvas;
} Stage;

static Stage open_stage(Scene *scene, int cols, int rows) {
    const SimOptions options = {.observed = true,
                                .request = {INT64_MAX, NO_LIMIT, .last_key = NO_LIMIT},
                                .max_built = MAX_BODIES};
    Stage stage = {.sim = sim_create(scene, &options),
                   .viewer = viewer_create(&(ViewerOptions){.sandbox = -1})};
    stage.controller = controller_create(stage.sim, 0);
    stage.view = viewer_view(stage.viewer);
    viewer_attach(stage.viewer, stage.controller, 0);
    viewer_resize(stage.viewer, cols, rows);
    return stage;
}

static void close_stage(Stage *stage) {
    viewer_destroy(stage->viewer);
    free(stage->controller);
    canvas_free(&stage->canvas);
    sim_destroy(stage->sim);
}

static void run_until(Stage *stage, RealTime time) {
    for (SimNews news; (news = sim_advance(stage->sim, time)).kind != LANE_WAITS;) {
        viewer_observe(stage->viewer, news);
    }
}

static void draw(Stage *stage) {
    viewer_draw(stage->viewer, &(Display){stage->sim->now, .unicode = true, .depth = DEPTH_SHADES},
                &stage->canvas);
}

static double median_draw(Stage *stage) {
    double times[RUNS];
    for (int i = 0; i < RUNS; i++) {
        const double start = processor_milliseconds();
        draw(stage);
        times[i] = processor_milliseconds() - start;
    }
    qsort(times, RUNS, sizeof times[0], compare_doubles);
    return times[RUNS / 2];
}

static void time_looks(Stage *stage) {
    for (Glyphs glyphs = 0; glyphs < GLYPHS_COUNT; glyphs++) {
        stage->view->glyphs = glyphs;
        printf(" %s %.2f ms", LOOKS[glyphs], median_draw(stage));
    }
    printf("\n");
}

static size_t bytes_a_frame(Renderer *renderer, Scene *scene, Glyphs glyphs, bool plain) {
    Stage stage = open_stage(scene, USUAL_COLS, USUAL_ROWS);
    Text out = {0};
    stage.view->glyphs = glyphs;
    renderer_resize(renderer, USUAL_COLS, USUAL_ROWS, false);
    for (int frame = 1; frame <= FRAMES; frame++) {
        run_until(&stage, frame * SECOND / 60 + 1);
        draw(&stage);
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

static void time_zooms(Scene *scene) {
    static const double zooms[] = {1, 2, 8, 64};
    Stage stage = open_stage(scene, COLS, ROWS);
    run_until(&stage, SECOND / 2);
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        stage.view->has_camera = true;
        stage.view->camera = (CameraDef){.zoom = zooms[i]};
        printf("drawing %d bodies at zoom %2.0f:",
               world_body_count(stage.sim->lanes[0].state.world), zooms[i]);
        time_looks(&stage);
    }
    close_stage(&stage);
}

/* Kinds of content. Each of these functions writes a scene with about `count` parts. */

static double hill_height(int x, int length) {
    return length * (0.1 + 0.04 * sin(20.0 * x / length)) + sin(x * 0.3);
}

static void write_terrain(Text *out, int count) {
    text_format(out, "world size=%d,%d walls=none\ncircle ball pos=%d,%g\n", count, count / 2,
                count / 2, hill_height(count / 2, count) + 2);
    for (int x = 0; x < count; x++) {
        text_format(out, "segment from=%d,%g to=%d,%g color=green\n", x, hill_height(x, count),
                    x + 1, hill_height(x + 1, count));
    }
}

static void write_followed_terrain(Text *out, int count) {
    write_terrain(out, count);
    text_format(out, "camera follow=ball zoom=%d\n", count / 40);
}

static void write_scattered(Text *out, int count) {
    Random random = {1};
    text_add(out, "world size=200,100\ncircle pos=100,99\n");
    for (int i = 0; i < count; i++) {
        const Vec2 from = {random_between(&random, 5, 195), random_between(&random, 5, 90)};
        const Vec2 to = vec_add(from, (Vec2){i % 11 - 5, i % 7 - 3.5});
        text_format(out, "segment from=%g,%g to=%g,%g\n", from.x, from.y, to.x, to.y);
    }
}

static void write_grid(Text *out, int count, const char *body, double spacing, const char *keys) {
    const int rows = (int)sqrt(count / 2.5);
    const int cols = count / rows;
    text_format(out, "world size=%g,%g gravity=0,0\n%s grid=%dx%d pos=1,1 spacing=%g %s\n",
                cols * spacing + 2, rows * spacing + 2, body, cols, rows, spacing, keys);
}

static void write_rods(Text *out, int count) {
    write_grid(out, count / 2, "particle", 1, "link=rod");
}

static void write_springs(Text *out, int count) {
    write_grid(out, count / 2, "particle", 1, "link=spring stiffness=10");
}

static void write_near_springs(Text *out, int count) {
    write_springs(out, count);
    text_add(out, "camera zoom=30\n");
}

static void write_near_ropes(Text *out, int count) {
    write_grid(out, count / 2, "particle", 1, "link=rope");
    text_add(out, "camera zoom=30\n");
}

static void write_soft_body(Text *out, int count) {
    write_grid(out, count / 2, "particle", 1, "link=spring stiffness=10 color=green");
}

static void write_decor(Text *out, int count) {
    write_grid(out, count, "decor box", 1, "size=0.7,0.7 color=green");
}

static void write_near_decor(Text *out, int count) {
    write_decor(out, count);
    text_add(out, "camera zoom=10\n");
}

static void write_boxes(Text *out, int count) {
    write_grid(out, count, "box", 1, "size=0.7,0.7 angle=20");
}

static void write_trails(Text *out, int count) {
    write_grid(out, count, "circle", 1, "radius=0.1 trail=10s");
}

static void write_lanes(Text *out, int count) {
    write_grid(out, count, "circle", 1, "radius=0.3");
    text_add(out, "lane a\nlane b\nlane c\nlane d\n");
}

/* Each wheel's motor has a key, and so a rule. */
static void write_wheels(Text *out, int count) {
    text_add(out, "world size=60,30 gravity=0,0\nview hide-code\n");
    for (int i = 0; i < count; i++) {
        const int x = 2 + i % 50 * 4;
        const int y = 2 + i / 50 * 4;
        text_format(out,
                    "circle w%d pos=%d,%d radius=1.9\nhinge h%d a=%d,%d b=w%d motor=90 torque=9\n"
                    "each tick: h%d.motor = 90 * held(fire)\n",
                    i, x, y, i, x, y, i, i);
    }
}

static void press(const Stage *stage, const char *keys) {
    for (; *keys; keys++) {
        viewer_handle(stage->viewer, &(InputEvent){INPUT_KEY, .key = (uint32_t)*keys},
                      stage->sim->now);
    }
}

typedef struct {
    const char *name;
    void (*write)(Text *out, int count);
    int count;
    const char *keys; /* to press before it is drawn */
} Content;

static const Content CONTENTS[] = {
    {"segments of terrain, all in sight", write_terrain, 10000, ""},
    {"segments of terrain, followed", write_followed_terrain, 10000, ""},
    {"segments, scattered", write_scattered, 10000, ""},
    {"boxes", write_boxes, 10000, ""},
    {"rods", write_rods, 10000, ""},
    {"rods with their loads", write_rods, 10000, "O"},
    {"springs", write_springs, 10000, ""},
    {"springs, zoomed in", write_near_springs, 10000, ""},
    {"ropes, zoomed in", write_near_ropes, 10000, ""},
    {"links of a soft body", write_soft_body, 4000, ""},
    {"decor", write_decor, 10000, ""},
    {"decor, zoomed in", write_near_decor, 10000, ""},
    {"bodies with trails", write_trails, 100, ""},
    {"balls in each of four lanes", write_lanes, 10000, ""},
    {"wheels", write_wheels, 2000, ""},
    {"wheels and a hinge's panel", write_wheels, 2000, "Be5\n\t"},
};

static Scene *parse(const Text *bytes, Diagnostics *diagnostics) {
    return scene_parse(&(Source){"<scene>", text_string(bytes), bytes->length, NULL}, NULL,
                       diagnostics);
}

static void time_content(const Content *content, int count, int cols, int rows,
                         Diagnostics *diagnostics) {
    Text bytes = {0};
    content->write(&bytes, count);
    Scene *const scene = parse(&bytes, diagnostics);
    if (scene) {
        Stage stage = open_stage(scene, cols, rows);
        press(&stage, content->keys);
        run_until(&stage, content->write == write_trails ? 10 * SECOND : SECOND / 10);
        printf("%5d %-33s %3dx%-3d", count, content->name, cols, rows);
        time_looks(&stage);
        close_stage(&stage);
    }
    scene_destroy(scene);
    text_free(&bytes);
}

static void time_contents(const char *word, Diagnostics *diagnostics) {
    for (const Content *content = CONTENTS; content < CONTENTS + COUNT_OF(CONTENTS); content++) {
        if (strstr(content->name, word)) {
            time_content(content, content->count / 10, USUAL_COLS, USUAL_ROWS, diagnostics);
            time_content(content, content->count, USUAL_COLS, USUAL_ROWS, diagnostics);
            time_content(content, content->count, LARGE_COLS, LARGE_ROWS, diagnostics);
        }
    }
}

static Scene *read_scene(Diagnostics *diagnostics) {
    Text bytes = {0};
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        text_add(&bytes, line);
    }
    Scene *const scene = parse(&bytes, diagnostics);
    text_free(&bytes);
    return scene;
}

int main(int argc, char **argv) {
    const bool wants_contents = argc > 1 && strcmp(argv[1], "--contents") == 0;
    Diagnostics diagnostics = {0};
    Scene *const scene = wants_contents ? NULL : read_scene(&diagnostics);
    if (wants_contents) {
        time_contents(argc > 2 ? argv[2] : "", &diagnostics);
    } else if (scene && argc > 1) {
        count_bytes(scene, argv[1], &diagnostics);
    } else if (scene) {
        time_zooms(scene);
    }
    fputs(text_string(&diagnostics.text), stderr);
    scene_destroy(scene);
    return diagnostics.errors > 0 ? 2 : 0;
}
