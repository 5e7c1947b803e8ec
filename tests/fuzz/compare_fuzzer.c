/* Any file can be compared with a short run, and a difference always has a message. */
#include "fuzz.h"
#include "ticklab/measure/compare.h"

enum { LAST = 2 };

static void run(Comparison *comparison, int lane) {
    static const char *const bodies[] = {"b", "a"};
    const bool has_body = log_format(comparison_kind(comparison))->has_body;
    for (int64_t counter = 0; counter <= LAST; counter++) {
        for (size_t i = 0; i < (has_body ? COUNT_OF(bodies) : 1); i++) {
            comparison_add_row(comparison,
                               &(LogRow){lane, counter, has_body ? bodies[i] : NULL, {0}, NULL});
        }
    }
    comparison_end_lane(comparison, lane, LAST, LAST);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Source source = source_of(data, size);
    const Scene scene = {.lanes = {{.label = "one"}, {.label = "-two"}},
                         .lane_count = size % 4 ? 1 : 2};
    Diagnostics diagnostics = {0};
    Comparison *const comparison =
        comparison_open(&source, &scene, (CompareOptions){.every = 1}, &diagnostics);
    require_fair_messages(&diagnostics, comparison != NULL);
    if (comparison) {
        for (int lane = 0; lane < scene.lane_count; lane++) {
            run(comparison, lane);
        }
        require_fair_messages(&diagnostics, comparison_finish(comparison, &diagnostics).agrees);
    }
    comparison_destroy(comparison);
    return 0;
}
