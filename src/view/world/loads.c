/* Colours links by their load, and explains those colours. */
#include <stdio.h>

#include "layers.h"
#include "ticklab/sim/loads.h"

/* From no load to the greatest. */
static const Tint HEAT[] = {COLOR_HUE_BLUE, COLOR_HUE_GREEN, COLOR_HUE_YELLOW, COLOR_HUE_ORANGE,
                            COLOR_HUE_RED};

/* At the start of a construction, the loads are the peaks of the run before. */
static bool shows_last_run(const Screen *screen) {
    return sim_building(screen->sim) == BUILDING_AT_START;
}

/* NULL unless the link's last run is shown. */
static const LinkRecord *record_on_show(const Screen *screen, LinkGauge gauge) {
    const LinkDefs *const links = &screen->sim->scene->links;
    return shows_last_run(screen) && gauge.serial < (int32_t)links->count
               ? &links->items[gauge.serial].last_run
               : NULL;
}

static LinkGauge gauge_on_show(const Screen *screen, const Picture *picture, int32_t index) {
    LinkGauge gauge = world_link_gauge(picture->world, index);
    const LinkRecord *const record = record_on_show(screen, gauge);
    if (record) {
        gauge.latest = gauge.peak = record->peak;
    }
    return gauge;
}

LoadScale load_scale(const Screen *screen, const Picture *picture) {
    LoadScale scale = {0, false};
    const bool is_shown = view_shows(screen->view, INSTRUMENT_LOADS) && !screen->layout.overlaid;
    for (int32_t i = 0; is_shown && i < world_link_count(picture->world); i++) {
        const LinkGauge gauge = gauge_on_show(screen, picture, i);
        scale.greatest = max_of(scale.greatest, gauge.peak.force);
        scale.has_breakable |= strength_has_limit(gauge.strength);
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

/* The greatest forces among the links that the colours are about, including those that broke. */
typedef struct {
    bool only_breakable;
    double now, peak;
    bool is_smoothed; /* in any of them */
} Forces;

static void count_gauge(Forces *forces, LinkGauge gauge, bool is_there, bool is_smoothed) {
    if (!forces->only_breakable || strength_has_limit(gauge.strength)) {
        forces->now = max_of(forces->now, is_there ? gauge.latest.force : 0);
        forces->peak = max_of(forces->peak, gauge.peak.force);
        forces->is_smoothed |= is_smoothed;
    }
}

static Forces forces_in(const Screen *screen, const Picture *picture, LoadScale scale) {
    const WorldDef *const world = world_def(picture->world);
    Forces forces = {.only_breakable = scale.has_breakable};
    size_t count = 0;
    const FormerLink *const former = world_former_links(picture->world, &count);
    for (size_t i = 0; i < count; i++) {
        count_gauge(&forces, former[i].gauge, false,
                    load_is_smoothed(world, former[i].kind, former[i].gauge.strength));
    }
    for (int32_t i = 0; i < world_link_count(picture->world); i++) {
        const LinkGauge gauge = gauge_on_show(screen, picture, i);
        const LinkRecord *const record = record_on_show(screen, gauge);
        const LinkKind kind = world_link(picture->world, i).kind;
        count_gauge(&forces, gauge, true,
                    record ? record->is_smoothed : load_is_smoothed(world, kind, gauge.strength));
    }
    return forces;
}

/* A number that is cut would be misread. So a narrow pane gets only the peak, or no number. */
static void write_forces(Pen *pen, Forces forces, bool is_of_last_run) {
    char peak[2 * sizeof(NumberText)];
    char all[4 * sizeof(NumberText)];
    snprintf(peak, sizeof peak, "%speak %s ", forces.is_smoothed ? "smoothed " : "",
             load_text(forces.peak, false).text);
    if (is_of_last_run) {
        snprintf(all, sizeof all, "| last run's %s", peak);
    } else {
        snprintf(all, sizeof all, "| now %s, %s", load_text(forces.now, false).text, peak);
    }
    if (text_width(all) > pen_room(pen)) {
        snprintf(all, sizeof all, "| %s", peak);
    }
    pen_write_whole(pen, INK_PLAIN, all);
}

void load_legend_draw(const Screen *screen, const Picture *picture) {
    const LoadScale scale = load_scale(screen, picture);
    if (!(scale.greatest > 0)) {
        return;
    }
    const Forces forces = forces_in(screen, picture, scale);
    const Rect rect = viewport_of(screen, picture)->rect;
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    pen_write(&pen, INK_PLAIN, " link force: low ");
    for (size_t i = 0; i < COUNT_OF(HEAT); i++) {
        pen_put(&pen, (Ink){HEAT[i], STYLE_BOLD}, i + 1 < COUNT_OF(HEAT) ? '*' : '!');
    }
    pen_write(&pen, INK_PLAIN, scale.has_breakable ? " near breaking " : " highest ");
    write_forces(&pen, forces, shows_last_run(screen));
}
