/* The top line: the scene, what state the loop is in, and how it is set. */
#include <inttypes.h>

#include "ticklab/sim/lesson.h"
#include "view/parts.h"

/* Returns whether it is trouble. */
static bool describe_state(Text *out, const Screen *screen) {
    const Lane *const lane = focused_lane(screen);
    const LoopDef *const def = &lane->loop.def;
    const int64_t behind = lane_ticks_behind(lane);
    const bool is_alone = screen->sim->lane_count == 1;
    if (lane->phase == LANE_HALTED) {
        text_add(out, "HALTED");
        return true;
    }
    if (sim_is_resuming(screen->sim)) {
        text_add(out, "OPENING");
    } else if (behind > 0) {
        text_format(out, "%s %" PRId64 " tick%s back", lane->loop.paused ? "PAUSED" : "REPLAY",
                    behind, behind == 1 ? "" : "s");
    } else if (sim_building(screen->sim) == BUILDING_AT_START) {
        text_add(out, "BUILDING");
    } else if (sim_is_paused(screen->sim, lane)) {
        text_add(out, "PAUSED");
    } else if (is_alone && telemetry_shows_spiral(telemetry_of(screen, lane), lane)) {
        text_add(out, "SPIRAL OF DEATH");
        return true;
    } else if (is_alone && span_is_positive(def->step_cost)) {
        text_format(out, "a tick costs %.4g ms", span_seconds(def->step_cost) * 1000);
    } else if (is_alone && def->interp == INTERP_OFF && def->engine == ENGINE_NONE) {
        text_add(out, "NO INTERPOLATION");
    } else if (is_alone && def->timescale.num != def->timescale.den) {
        text_format(out, "%s %.3gx", def->timescale.num > def->timescale.den ? "FAST" : "SLOW",
                    ratio_value(def->timescale));
    }
    return false;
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
    Pen pen = pen_at(screen->canvas, screen->layout->title, 0);
    Text text = {0};
    text_add(&text, " ");
    const bool is_trouble = describe_state(&text, screen);
    text_add(&text, " ");
    if (text.length > 2) {
        pen_write_right(&pen, ink_reversed(is_trouble ? INK_ALARM : INK_NOTICE),
                        text_string(&text));
    }
    if (screen->view->badge) {
        pen_write_right(&pen, INK_NOTICE, screen->view->badge);
    }
    pen_put(&pen, INK_HEADING, ' ');
    if (scene->lesson.number > 0) {
        pen_format(&pen, INK_HEADING, "Lesson %d: ", scene->lesson.number);
    }
    pen_write(&pen, INK_HEADING, scene->title[0] ? scene->title : scene->file);
    pen_put(&pen, INK_HEADING, ' ');
    text_clear(&text);
    const bool is_one_lane = sim->lane_count == 1 || screen->view->focus != EVERY_LANE;
    if (is_one_lane && !lesson_hides_verdict(screen->sim, focused_lane(screen))) {
        describe_loop(&text, pen_room(&pen), focused_lane(screen));
    } else {
        describe_rates(&text, sim);
    }
    pen_write_right(&pen, INK_FAINT, text_string(&text));
    text_free(&text);
}
