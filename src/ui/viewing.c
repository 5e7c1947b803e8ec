/* Actions that change only what is seen: instruments, lanes, the selection and the camera. */
#include "state.h"

#define ZOOM_STEP 1.5
#define LEAST_ZOOM 1e-3
#define MOST_ZOOM 1e3
enum { PANS_ACROSS_A_PANE = 8 };

_Static_assert(ACTION_INSPECT - ACTION_TIMELINE == INSTRUMENT_INSPECT - INSTRUMENT_TIMELINE,
               "the instruments' actions are in the order of the instruments");

static const Quantity PLOTS[] = {
    QUANTITY_ENERGY, QUANTITY_DELTA, QUANTITY_STEPS,       QUANTITY_X,
    QUANTITY_Y,      QUANTITY_VX,    QUANTITY_VY,          QUANTITY_SPEED,
    QUANTITY_ANGLE,  QUANTITY_SPIN,  QUANTITY_DRAWN_SPEED,
};

Viewport viewing_viewport(const Ui *ui, int lane) {
    Viewport viewports[MAX_LANES];
    view_viewports(&ui->view, ui->sim, ui->cols, ui->rows, viewports);
    return viewports[lane];
}

static BodyRef selected_ref(const Ui *ui) {
    return sim_selected_ref(sim_focused_lane(ui->sim));
}

static void plot(Ui *ui, Quantity quantity) {
    const bool of_body = quantity_info(quantity)->of_body;
    sim_plot(ui->sim,
             (Probe){.quantity = quantity, .body = of_body ? selected_ref(ui) : NO_BODY_REF});
}

/* These take rows from the picture, and are left out where it has none to spare. */
static void toggle_instrument(Ui *ui, Instrument instrument) {
    const int rows_before = viewing_viewport(ui, 0).rect.rows;
    ui->view.shown ^= 1U << instrument;
    const bool takes_rows = instrument == INSTRUMENT_TIMELINE || instrument == INSTRUMENT_ALPHA ||
                            instrument == INSTRUMENT_LOG || instrument == INSTRUMENT_PLOT;
    if (takes_rows && view_shows(&ui->view, instrument) &&
        viewing_viewport(ui, 0).rect.rows == rows_before) {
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
        next = PLOTS[i] == ui->sim->plot.quantity ? i + 1 : next;
    }
    if (next == COUNT_OF(PLOTS) ||
        (quantity_info(PLOTS[next])->of_body && selected_ref(ui).name.stem == 0)) {
        ui->view.shown &= ~(1U << INSTRUMENT_PLOT);
        next = 0;
    }
    plot(ui, PLOTS[next]);
}

void viewing_select(Ui *ui, BodyRef body) {
    const bool is_new = !body_name_equal(body.name, ui->sim->selected.name);
    ui->sim->selected = body;
    if (is_new && quantity_info(ui->sim->plot.quantity)->of_body) {
        sim_plot(ui->sim, (Probe){.quantity = ui->sim->plot.quantity, .body = body});
    }
}

/* Static bodies are passed over: a board of pegs would be in the way. The mouse reaches them. */
static void select_neighbour(Ui *ui, int step) {
    const Lane *const lane = sim_focused_lane(ui->sim);
    const Body *const bodies = world_bodies(lane->state.world);
    const int32_t count = world_body_count(lane->state.world);
    BodyIndex index = selected_ref(ui).hint;
    for (int32_t tries = 0; tries < count; tries++) {
        index = (index + count + step) % count;
        if (bodies[index].type != BODY_STATIC) {
            viewing_select(ui, (BodyRef){bodies[index].name, index});
            ui->view.toolbox.cursor = lane_drawn_pose(lane, &bodies[index]).pos;
            break;
        }
    }
    ui->view.shown |= 1U << INSTRUMENT_INSPECT;
}

static void set_centre(Ui *ui, Vec2 centre) {
    ui->sim->camera =
        (CameraDef){.has_centre = true, .centre = centre, .zoom = ui->sim->camera.zoom};
}

void viewing_pan(Ui *ui, Vec2 cells) {
    const Lane *const lane = sim_focused_lane(ui->sim);
    const double scale = viewing_viewport(ui, lane->index).scale;
    set_centre(ui, vec_add_scaled(lane_camera(lane), (Vec2){cells.x, -2 * cells.y}, 1 / scale));
}

static void pan_a_step(Ui *ui, int across, int down) {
    const Rect rect = viewing_viewport(ui, 0).rect;
    const int cols = rect.cols / PANS_ACROSS_A_PANE + 1;
    const int rows = rect.rows / PANS_ACROSS_A_PANE + 1;
    viewing_pan(ui, (Vec2){across * cols, down * rows});
}

void viewing_zoom(Ui *ui, double factor, Vec2 about) {
    CameraDef *const camera = &ui->sim->camera;
    const double zoom = clamp(camera->zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    if (camera->follow.name.stem == 0) {
        set_centre(ui,
                   vec_lerp(about, lane_camera(sim_focused_lane(ui->sim)), camera->zoom / zoom));
    }
    camera->zoom = zoom;
}

static void zoom_a_step(Ui *ui, double factor) {
    const Toolbox *const toolbox = &ui->view.toolbox;
    viewing_zoom(ui, factor,
                 toolbox->names ? toolbox->cursor : lane_camera(sim_focused_lane(ui->sim)));
}

static void toggle_follow(Ui *ui) {
    if (ui->sim->camera.follow.name.stem != 0) {
        set_centre(ui, lane_camera(sim_focused_lane(ui->sim)));
    } else {
        ui->sim->camera.follow = selected_ref(ui);
    }
}

static void focus_next(Ui *ui) {
    Sim *const sim = ui->sim;
    if (sim->lane_count == 1) {
        ui_say(ui, "There is one lane. The last line of the m menu adds the right loop beside it.");
        return;
    }
    tools_cancel(ui);
    sim->focus = sim->focus + 1 < sim->lane_count ? sim->focus + 1 : EVERY_LANE;
    if (sim->focus == EVERY_LANE) {
        sim_note_event(sim, EVERY_LANE, EVENT_NOTICE, "keys act on all lanes");
    } else {
        sim_note_event(sim, sim->focus, EVENT_NOTICE, "keys act on this lane only");
    }
}

static void change_layout(Ui *ui) {
    static const char *const names[LAYOUT_COUNT] = {"as they fit", "in columns", "in rows",
                                                    "overlaid"};
    LaneLayout *const layout = &ui->view.layout;
    *layout = *layout == LAYOUT_AUTO ? LAYOUT_OVERLAID : *layout - 1;
    sim_note_event(ui->sim, EVERY_LANE, EVENT_NOTICE, "lanes %s", names[*layout]);
}

static void toggle_glyphs(Ui *ui) {
    if (ui->unicode) {
        ui->view.braille = !ui->view.braille;
    } else {
        ui_say(ui, "Braille needs a UTF-8 locale, such as LANG=C.UTF-8.");
    }
}

static bool act_on_camera(Ui *ui, Action action) {
    switch (action) {
    case ACTION_ZOOM_IN:
        zoom_a_step(ui, ZOOM_STEP);
        return true;
    case ACTION_ZOOM_OUT:
        zoom_a_step(ui, 1 / ZOOM_STEP);
        return true;
    case ACTION_PAN_LEFT:
        pan_a_step(ui, -1, 0);
        return true;
    case ACTION_PAN_RIGHT:
        pan_a_step(ui, 1, 0);
        return true;
    case ACTION_PAN_UP:
        pan_a_step(ui, 0, -1);
        return true;
    case ACTION_PAN_DOWN:
        pan_a_step(ui, 0, 1);
        return true;
    case ACTION_FOLLOW:
        toggle_follow(ui);
        return true;
    case ACTION_FIT:
        ui->sim->camera = (CameraDef){.zoom = 1};
        return true;
    default:
        return false;
    }
}

bool viewing_act(Ui *ui, Action action) {
    View *const view = &ui->view;
    if (action >= ACTION_TIMELINE && action <= ACTION_INSPECT && action != ACTION_PLOT) {
        toggle_instrument(ui, (Instrument)(action - ACTION_TIMELINE));
        return true;
    }
    switch (action) {
    case ACTION_PLOT:
        show_next_plot(ui);
        return true;
    case ACTION_NOTES:
        view->notes = !view->notes;
        return true;
    case ACTION_FOCUS:
        focus_next(ui);
        return true;
    case ACTION_LAYOUT:
        change_layout(ui);
        return true;
    case ACTION_GLYPHS:
        toggle_glyphs(ui);
        return true;
    case ACTION_SELECT_NEXT:
        select_neighbour(ui, 1);
        return true;
    case ACTION_SELECT_PREVIOUS:
        select_neighbour(ui, -1);
        return true;
    default:
        return act_on_camera(ui, action);
    }
}
