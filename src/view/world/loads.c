/* Colours links by their load, and explains those colours. */
#include "ticklab/sim/loads.h"
#include "layers.h"

/* From no load to the greatest. */
static const Color HEAT[] = {COLOR_HUE_BLUE, COLOR_HUE_GREEN, COLOR_HUE_YELLOW, COLOR_HUE_ORANGE,
                             COLOR_HUE_RED};

/* At the start of a construction, the loads are the peaks of the run before. */
static bool shows_last_run(const Screen *screen) {
    return sim_building(screen->sim) == BUILDING_AT_START;
}

static LinkGauge gauge_on_show(const Screen *screen, const Picture *picture, int32_t index) {
    LinkGauge gauge = world_link_gauge(picture->world, index);
    const LinkDefs *const links = &screen->sim->scene->links;
    if (shows_last_run(screen) && gauge.serial < (int32_t)links->count) {
        gauge.latest = gauge.peak = links->items[gauge.serial].last_run.peak;
    }
    return gauge;
}

LoadScale load_scale(const Screen *screen, const Picture *picture) {
    LoadScale scale = {0, false};
    const bool is_shown = view_shows(screen->view, INSTRUMENT_LOADS) && !screen->layout.overlaid;
    for (int32_t i = 0; is_shown && i < world_link_count(picture->world); i++) {
        const LinkGauge gauge = gauge_on_show(screen, picture, i);
        scale.greatest = max_of(scale.greatest, gauge.peak.force);
        scale.has_breakable |= gauge.strength.force > 0 || gauge.strength.torque > 0;
    }
    return scale;
}

double load_heat(const Screen *screen, const Picture *picture, LoadScale scale, int32_t link) {
    const LinkGauge gauge = gauge_on_show(screen, picture, link);
    return load_share(gauge.latest,
                      scale.has_breakable ? gauge.strength : (LinkLoad){scale.greatest, 0});
}

Ink ink_for_heat(double heat) {
    const size_t count = COUNT_OF(HEAT);
    return (Ink){HEAT[(size_t)(clamp_below_one(heat) * (double)count)], STYLE_BOLD};
}

void load_legend_draw(const Screen *screen, const Picture *picture) {
    const LoadScale scale = load_scale(screen, picture);
    if (!(scale.greatest > 0)) {
        return;
    }
    const Rect rect = viewport_of(screen, picture)->rect;
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    const NumberText peak = load_text(scale.greatest, false);
    pen_put(&pen, INK_PLAIN, ' ');
    pen_write(&pen, INK_PLAIN, shows_last_run(screen) ? "last run's load: 0 " : "load: 0 ");
    for (size_t i = 0; i < COUNT_OF(HEAT); i++) {
        pen_put(&pen, (Ink){HEAT[i], STYLE_BOLD}, i + 1 < COUNT_OF(HEAT) ? '*' : '!');
    }
    pen_format(&pen, INK_PLAIN, " %s%s ", scale.has_breakable ? "breaking; peak " : "", peak.text);
}
