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
static void toggle_instrument(Ui *ui, Instrument instrument) {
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
static void show_next_plot(Ui *ui) {
    if (!view_shows(&ui->view, INSTRUMENT_PLOT)) {
        toggle_instrument(ui, INSTRUMENT_PLOT);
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

static void change_code_room(Ui *ui) {
    if (ui->sim->scene->logic.rules.count > 0) {
        ui->view.code = (ui->view.code + 1) % CODE_ROOM_COUNT;
    } else {
        ui_say(ui, "This scene has no rules. man ticklab-rules shows how to write some.");
    }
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

bool instruments_act(Ui *ui, Action action) {
    if (action == ACTION_PLOT) {
        show_next_plot(ui);
    } else if (action == ACTION_NOTES) {
        ui->view.notes = !ui->view.notes;
    } else if (action == ACTION_CODE) {
        change_code_room(ui);
    } else if (action_info(action)->group == ACTION_GROUP_INSTRUMENTS) {
        toggle_instrument(ui, (Instrument)(action - ACTION_TIMELINE));
    } else if (action_info(action)->flags & ACTION_SHOWS_SELECTION) {
        control_press(ui, action);
        instruments_show_selection(ui);
    } else {
        return false;
    }
    return true;
}
