/* The top line: the scene, what state the loop is in, and how it is set. */
#include <inttypes.h>

#include "parts.h"

/* Without a cap, frames that have grown three times running, to this long, are a spiral. */
#define SPIRAL_FRAME (150 * MILLISECOND)

static bool is_spiralling(const Screen *screen, const Lane *lane) {
    const FrameSample *const newest = telemetry_frame(telemetry_of(screen, lane), 0);
    const FrameSample *const older = telemetry_frame(telemetry_of(screen, lane), 2);
    return loop_cap(&lane->loop.def) == INT64_MAX && older && newest->length > SPIRAL_FRAME &&
           newest->steps > older->steps && older->steps > 1;
}

static void describe_state(Text *out, const Screen *screen) {
    const Lane *const lane = focused_lane(screen);
    const int64_t behind = lane_ticks_behind(lane);
    if (lane->phase == LANE_HALTED) {
        text_add(out, "HALTED");
    } else if (behind > 0) {
        text_format(out, "%s %" PRId64 " tick%s back", lane->loop.paused ? "PAUSED" : "REPLAY",
                    behind, behind == 1 ? "" : "s");
    } else if (screen->view->held || lane->loop.paused) {
        text_add(out, "PAUSED");
    } else if (is_spiralling(screen, lane)) {
        text_add(out, "SPIRAL OF DEATH");
    } else if (screen->sim->lane_count == 1 && span_is_positive(lane->loop.def.step_cost)) {
        text_format(out, "a tick costs %s ms",
                    number_rounded(span_seconds(lane->loop.def.step_cost) * 1000, 0).text);
    }
}

static void describe_loop(Text *out, const Lane *lane) {
    const Settings settings = lane_settings(lane);
    const LoopDef *const def = &settings.loop;
    text_add(out, " ");
    if (def->step != STEP_VARIABLE) {
        text_format(out, "%.5g Hz ", ratio_value(def->hz));
    }
    setting_write(out, &settings, SETTING_STEP);
    text_add(out, ", ");
    setting_write(out, &settings, SETTING_INTEGRATOR);
    if (def->faults != 0) {
        text_add(out, ", bug ");
        setting_write(out, &settings, SETTING_BUG);
    }
    text_add(out, " ");
}

/* Each rate once, in the order of the lanes. */
static void describe_rates(Text *out, const Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        const Ratio hz = sim->lanes[i].loop.def.hz;
        int first = 0;
        while (ratio_compare(sim->lanes[first].loop.def.hz, hz) != 0) {
            first++;
        }
        if (first == i) {
            text_format(out, "%s %.5g", i > 0 ? "," : "", ratio_value(hz));
        }
    }
    text_add(out, " Hz ");
}

void title_draw(const Screen *screen) {
    const Sim *const sim = screen->sim;
    const Scene *const scene = sim->scene;
    const Ink heading = {COLOR_PLAIN, STYLE_REVERSE | STYLE_BOLD};
    Pen pen = pen_at(screen->canvas, screen->layout->title, 0);
    Text text = {0};
    text_add(&text, " ");
    describe_state(&text, screen);
    text_add(&text, " ");
    if (text.length > 2) {
        pen_write_right(&pen, INK_NOTICE, text_string(&text));
    }
    if (screen->view->badge) {
        pen_write_right(&pen, INK_BAR, screen->view->badge);
    }
    pen_put(&pen, heading, ' ');
    if (scene->lesson > 0) {
        pen_format(&pen, heading, "Lesson %d: ", scene->lesson);
    }
    pen_write(&pen, heading, scene->title[0] ? scene->title : scene->file);
    text_clear(&text);
    if (sim->lane_count == 1 || screen->view->focus != EVERY_LANE) {
        describe_loop(&text, focused_lane(screen));
    } else {
        describe_rates(&text, sim);
    }
    pen_write_right(&pen, INK_BAR, text_string(&text));
    pen_fill_to(&pen, INK_BAR, ' ', pen.end);
    text_free(&text);
}
