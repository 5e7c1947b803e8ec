/* Panning, zooming and following. This camera is the viewer's own: no lane knows of it. */
#include "state.h"

#define ZOOM_STEP 1.5
#define LEAST_ZOOM 1e-3
#define MOST_ZOOM 1e3
enum { PANS_ACROSS_A_PANE = 8 };

Viewport camera_viewport(const Ui *ui, const Lane *lane) {
    return view_viewport(&ui->view, ui->sim, lane->index, ui->cols, ui->rows);
}

static Vec2 centre_of(const Ui *ui) {
    return view_picture(&ui->view, focused_lane(ui)).camera;
}

CameraDef *camera_take_over(Ui *ui) {
    ui->view.camera = *view_camera(&ui->view, focused_lane(ui));
    ui->view.has_camera = true;
    return &ui->view.camera;
}

static void set_centre(Ui *ui, Vec2 centre) {
    CameraDef *const camera = camera_take_over(ui);
    *camera = (CameraDef){.has_centre = true, .centre = centre, .zoom = camera->zoom};
}

void camera_stand_still(Ui *ui) {
    set_centre(ui, centre_of(ui));
}

void camera_pan(Ui *ui, Vec2 cells) {
    const double scale = camera_viewport(ui, focused_lane(ui)).scale;
    set_centre(ui, vec_add_scaled(centre_of(ui), (Vec2){cells.x, -2 * cells.y}, 1 / scale));
}

void camera_pan_a_step(Ui *ui, Action action) {
    static const Vec2 directions[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const Vec2 direction = directions[action - ACTION_PAN_LEFT];
    const Rect rect = camera_viewport(ui, focused_lane(ui)).rect;
    const int cols = rect.cols / PANS_ACROSS_A_PANE + 1;
    const int rows = rect.rows / PANS_ACROSS_A_PANE + 1;
    camera_pan(ui, (Vec2){direction.x * cols, direction.y * rows});
}

void camera_zoom(Ui *ui, double factor, Vec2 about) {
    CameraDef *const camera = camera_take_over(ui);
    const double zoom = clamp(camera->zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    if (camera->follow.name.stem == 0) {
        set_centre(ui, vec_lerp(about, centre_of(ui), camera->zoom / zoom));
    }
    camera->zoom = zoom;
}

void camera_toggle_follow(Ui *ui, UNUSED Action action) {
    CameraDef *const camera = camera_take_over(ui);
    if (camera->follow.name.stem != 0) {
        camera_stand_still(ui);
    } else {
        camera->follow = lane_selected_ref(focused_lane(ui));
    }
}

void camera_zoom_a_step(Ui *ui, Action action) {
    const Toolbox *const toolbox = &ui->view.toolbox;
    camera_zoom(ui, action == ACTION_ZOOM_IN ? ZOOM_STEP : 1 / ZOOM_STEP,
                toolbox->is_out ? toolbox->cursor : centre_of(ui));
}

void camera_fit(Ui *ui, UNUSED Action action) {
    *camera_take_over(ui) = (CameraDef){.zoom = 1};
}
