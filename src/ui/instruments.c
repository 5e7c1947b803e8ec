/* The instruments' keys, and the selection that they show. */
#include "state.h"

_Static_assert(ACTION_LOADS - ACTION_TIMELINE == INSTRUMENT_LOADS - INSTRUMENT_TIMELINE,
               "the instruments' actions are in the order of the instruments");

static const Quantity PLOTS[] = {
    QUANTITY_ENERGY, QUANTITY_DELTA, QUANTITY_STEPS,       QUANTITY_X,
    QUANTITY_Y,      QUANTITY_VX,    QUANTITY_VY,          QUANTITY_SPEED,
    QUANTITY_ANGLE,  QUANTITY_SPIN,  QUANTITY_DRAWN_SPEED,
};

static void plot(Viewer *viewer, Quantity quantity) {
    const bool of_body = quantity_info(quantity)->of_body;
    viewer->view.plot =
        (Probe){.quantity = quantity,
                .body = of_body ? lane_selected_ref(focused_lane(viewer)) : NO_BODY_REF};
    for (int i = 0; i < viewer->sim->lane_count && viewer->view.tracks; i++) {
        tracks_replot(&viewer->view.tracks[i], viewer->view.plot);
    }
}

/* Some instruments take rows from the picture, and are not drawn if it has none to spare. */
void instruments_toggle(Viewer *viewer, Action action) {
    const Instrument instrument = (Instrument)(action - ACTION_TIMELINE);
    const int rows_before = camera_viewport(viewer, focused_lane(viewer)).rect.rows;
    viewer->view.shown ^= 1U << instrument;
    const bool takes_rows = instrument == INSTRUMENT_TIMELINE || instrument == INSTRUMENT_ALPHA ||
                            instrument == INSTRUMENT_LOG || instrument == INSTRUMENT_PLOT ||
                            instrument == INSTRUMENT_LAG;
    if (takes_rows && view_shows(&viewer->view, instrument) &&
        camera_viewport(viewer, focused_lane(viewer)).rect.rows == rows_before) {
        viewer_say(viewer,
                   "There may be no room for it: 9 hides the notes, and v overlays the lanes.");
    }
}

/* Each press shows the next plot, and after the last one, none. */
void instruments_next_plot(Viewer *viewer, Action action) {
    if (!view_shows(&viewer->view, INSTRUMENT_PLOT)) {
        instruments_toggle(viewer, action);
        return;
    }
    size_t next = 0;
    for (size_t i = 0; i < COUNT_OF(PLOTS); i++) {
        next = PLOTS[i] == viewer->view.plot.quantity ? i + 1 : next;
    }
    if (next == COUNT_OF(PLOTS) ||
        (quantity_info(PLOTS[next])->of_body && !lane_selected_body(focused_lane(viewer)))) {
        viewer->view.shown &= ~(1U << INSTRUMENT_PLOT);
        next = 0;
    }
    plot(viewer, PLOTS[next]);
}

void instruments_plot_selection(Viewer *viewer) {
    const Probe plotted = viewer->view.plot;
    if (quantity_info(plotted.quantity)->of_body &&
        !lane_has_selected(focused_lane(viewer), plotted.body.name)) {
        plot(viewer, plotted.quantity);
    }
}

void instruments_select(Viewer *viewer, BodyRef body) {
    controller_select(viewer->controller, body);
    instruments_plot_selection(viewer);
}

void instruments_show_selection(Viewer *viewer) {
    const Picture picture = lane_picture(focused_lane(viewer));
    const Body *const body = lane_selected_body(focused_lane(viewer));
    if (body) {
        viewer->view.toolbox.cursor = picture_pose(&picture, body).pos;
        instruments_plot_selection(viewer);
    }
    viewer->view.shown |= 1U << INSTRUMENT_INSPECT;
}
