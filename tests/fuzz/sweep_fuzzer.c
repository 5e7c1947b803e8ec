/* Any text of --sweep is refused with a message, or gives points that can be charted. */
#include <string.h>

#include "fuzz.h"
#include "ticklab/sweep/sweep.h"

static void chart(const Sweep *sweep) {
    Diagnostics diagnostics = {0};
    Scene *const scene = scene_parse(&(Source){"one", "box", 3, NULL}, NULL, &diagnostics);
    const size_t count = sweep_point_count(sweep);
    PointResult *const points = memory_alloc(count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        points[i].state = POINT_PASSED;
        points[i].lanes[0].numbers[SUMMARY_ENERGY] = strtod(sweep_point(sweep, i).values[0], NULL);
    }
    Charts charts = sweep_charts(&(SweepResults){sweep, scene, points});
    Canvas canvas;
    chart_draw(charts.items, GLYPHS_ASCII, USUAL_COLS, USUAL_ROWS, &canvas);
    canvas_free(&canvas);
    arena_free(&charts.arena);
    free(points);
    scene_destroy(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *const text = strndup((const char *)data, size);
    Sweep sweep = {0};
    Diagnostics diagnostics = {0};
    const bool good = sweep_add_key(&sweep, text, &diagnostics);
    require_fair_messages(&diagnostics, good);
    if (good) {
        require(sweep_point_count(&sweep) <= MAX_SWEEP_POINTS, "the grid is within its limit");
        chart(&sweep);
    }
    diagnostics_free(&diagnostics);
    sweep_free(&sweep);
    free(text);
    return 0;
}
