/* The instruments' keys, and the selection that they show. */
#include "state.h"

_Static_assert(ACTION_LAG - ACTION_TIMELINE == INSTRUMENT_LAG - INSTRUMENT_TIMELINE,
               "the instruments' actions are in the order of the instruments");

static const Quantity PLOTS[] = {
    QUANTITY_ENERGY, QUANTITY_DELTA, QUANTITY_STEPS,       QUANTITY_X,
    QUANTITY_Y,      QUANTITY_VX,    QUANTITY_VY,          QUANTITY_SPEED,
    QUANTITY_ANGLE,  QUANTITY_SPIN,  QUANTITY_DRAWN_SPEED,
};

static void plot(Ui *ui, Quantity quantity) {
    const bool of_body = quantity_info(quantity)->of_body;
    ui->view.plot = (Probe){.quantity = quantity,
                            .body = of_body ? lane_selected_ref(focused_lane(ui)) : NO_BODY_REF};
    for (int i = 0; i < ui->sim->lane_count && ui->view.tracks; i++) {
        tracks_replot(&ui->view.tracks[i], ui->view.plot);
    }
}

/* These take rows from the picture, and are left out where it has none to spare. */
void instruments_toggle(Ui *ui, Action action) {
    const Instrument instrument = (Instrument)(action - ACTION_TIMELINE);
    const int rows_before = camera_viewport(ui, focused_lane(ui)).rect.rows;
    ui->view.shown ^= 1U << instrument;
    const bool takes_rows = instrument == INSTRUMENT_TIMELINE || instrument == INSTRUMENT_ALPHA ||
                            instrument == INSTRUMENT_LOG || instrument == INSTRUMENT_PLOT ||
                            instrument == INSTRUMENT_LAG;
    if (takes_rows && view_shows(&ui->view, instrument) &&
        camera_viewport(ui, focused_lane(ui)).rect.rows == rows_before) {
        ui_say(ui, "There may be no room for it: 9 hides the notes, and v overlays the lanes.");
    }
}

/* Each press shows the next plot, and after the last one, none. */
void instruments_next_plot(Ui *ui, Action action) {
    if (!view_shows(&ui->view, INSTRUMENT_PLOT)) {
        instruments_toggle(ui, action);
        return;
    }
    size_t next = 0;
    for (size_t i = 0; i < COUNT_OF(PLOTS); i++) {
        next = PLOTS[i] == ui->view.plot.quantity ? i + 1 : next;
    }
    if (next == COUNT_OF(PLOTS) ||
        (quantity_info(PLOTS[next])->of_body && !lane_selected_body(focused_lane(ui)))) {
        ui->view.shown &= ~(1U << INSTRUMENT_PLOT);
        next = 0;
    }
    plot(ui, PLOTS[next]);
}

static void plot_the_selected(Ui *ui) {
    const Probe plotted = ui->view.plot;
    if (quantity_info(plotted.quantity)->of_body &&
        !lane_has_selected(focused_lane(ui), plotted.body.name)) {
        plot(ui, plotted.quantity);
    }
}

void instruments_select(Ui *ui, BodyRef body) {
    controller_select(ui->controller, body);
    plot_the_selected(ui);
}

void instruments_show_selection(Ui *ui) {
    const Picture picture = lane_picture(focused_lane(ui));
    const Body *const body = lane_selected_body(focused_lane(ui));
    if (body) {
        ui->view.toolbox.cursor = picture_pose(&picture, body).pos;
        plot_the_selected(ui);
    }
    ui->view.shown |= 1U << INSTRUMENT_INSPECT;
}
