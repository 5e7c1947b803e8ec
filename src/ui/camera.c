/* Panning, zooming and following. This camera is the viewer's own: no lane knows of it. */
#include "state.h"

#define ZOOM_STEP 1.5
#define LEAST_ZOOM 1e-3
#define MOST_ZOOM 1e3
enum { PANS_ACROSS_A_PANE = 8 };

Viewport camera_viewport(const Viewer *viewer, const Lane *lane) {
    return view_viewport(&viewer->view, viewer->sim, lane->index, viewer->cols, viewer->rows);
}

/* A followed body is below the middle of the pane while it is near the floor. */
static Vec2 centre_of(const Viewer *viewer) {
    const Picture picture = view_picture(&viewer->view, focused_lane(viewer));
    const Viewport viewport = camera_viewport(viewer, focused_lane(viewer));
    const Rect rect = viewport.rect;
    const Vec2 middle = {rect.col + rect.cols / 2.0, rect.row + rect.rows / 2.0};
    return picture.follows ? viewport_to_world(&viewport, middle) : picture.camera;
}

CameraDef *camera_take_over(Viewer *viewer) {
    viewer->view.camera = *view_camera(&viewer->view, focused_lane(viewer));
    viewer->view.has_camera = viewer->view.has_own_camera = true;
    return &viewer->view.camera;
}

static void set_centre(Viewer *viewer, Vec2 centre) {
    CameraDef *const camera = camera_take_over(viewer);
    *camera = (CameraDef){.has_centre = true, .centre = centre, .zoom = camera->zoom};
}

void camera_stand_still(Viewer *viewer) {
    set_centre(viewer, centre_of(viewer));
}

void camera_show_point(Viewer *viewer, Vec2 point) {
    const Viewport viewport = camera_viewport(viewer, focused_lane(viewer));
    if (!rect_holds(viewport.rect, viewport_to_cell(&viewport, point))) {
        set_centre(viewer, point);
    }
}

void camera_begin_run(Viewer *viewer) {
    if (viewer->sim->scene->camera.follow.name.stem != 0 &&
        view_camera(&viewer->view, focused_lane(viewer))->follow.name.stem == 0) {
        viewer->view.has_camera = false;
    }
}

void camera_pan(Viewer *viewer, Vec2 cells) {
    const double scale = camera_viewport(viewer, focused_lane(viewer)).scale;
    set_centre(viewer, vec_add_scaled(centre_of(viewer), (Vec2){cells.x, -2 * cells.y}, 1 / scale));
}

void camera_pan_a_step(Viewer *viewer, Action action) {
    static const Vec2 directions[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const Vec2 direction = directions[action - ACTION_PAN_LEFT];
    const Rect rect = camera_viewport(viewer, focused_lane(viewer)).rect;
    const int cols = rect.cols / PANS_ACROSS_A_PANE + 1;
    const int rows = rect.rows / PANS_ACROSS_A_PANE + 1;
    camera_pan(viewer, (Vec2){direction.x * cols, direction.y * rows});
}

void camera_zoom(Viewer *viewer, double factor, Vec2 about) {
    CameraDef *const camera = camera_take_over(viewer);
    const double given = focused_lane(viewer)->camera.zoom; /* a scene may exceed the limits */
    const double zoom =
        clamp(camera->zoom * factor, min_of(LEAST_ZOOM, given), max_of(MOST_ZOOM, given));
    if (camera->follow.name.stem == 0) {
        set_centre(viewer, vec_lerp(about, centre_of(viewer), camera->zoom / zoom));
    }
    camera->zoom = zoom;
}

void camera_toggle_follow(Viewer *viewer, UNUSED Action action) {
    CameraDef *const camera = camera_take_over(viewer);
    if (camera->follow.name.stem != 0) {
        camera_stand_still(viewer);
    } else {
        camera->follow = lane_selected_ref(focused_lane(viewer));
    }
}

void camera_zoom_a_step(Viewer *viewer, Action action) {
    const Toolbox *const toolbox = &viewer->view.toolbox;
    camera_zoom(viewer, action == ACTION_ZOOM_IN ? ZOOM_STEP : 1 / ZOOM_STEP,
                toolbox->is_open ? toolbox->cursor : centre_of(viewer));
}

/* A follower goes back to the host's camera. */
void camera_fit(Viewer *viewer, UNUSED Action action) {
    *camera_take_over(viewer) = (CameraDef){.zoom = 1};
    viewer->view.has_own_camera = false;
}
