/* What points at a body: markers, the selection, the tool. */
#include "ticklab/base/trig.h"
#include "view/parts.h"

enum { MOST_MARKED_BODIES = 8 };

static void draw_markers_of(const Screen *screen, const Picture *picture, const Body *body) {
    const Brush brush = world_brush(screen, picture, INK_BAR);
    brush_put(&brush, world_cell(screen, picture, picture_blend_origin(picture, body)), 'P');
    brush_put(&brush, world_cell(screen, picture, body->pose.pos), 'C');
    brush_put(&brush, body_cell(screen, picture, body), 'D');
}

static void draw_markers(const Screen *screen, const Picture *picture) {
    const Body *const bodies = world_bodies(picture->world);
    const Body *const selected = picture_selected_body(picture);
    const int32_t count = world_body_count(picture->world);
    for (BodyIndex i = 0; i < count; i++) {
        if (&bodies[i] == selected ||
            (count <= MOST_MARKED_BODIES && bodies[i].type != BODY_STATIC)) {
            draw_markers_of(screen, picture, &bodies[i]);
        }
    }
    const Rect rect = viewport_of(screen, picture)->rect;
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    pen_write_right(&pen, INK_FAINT, " P prev  C curr  D drawn ");
}

static void draw_selection(const Screen *screen, const Picture *picture) {
    const Body *const body = picture_selected_body(picture);
    const bool is_for_tools =
        screen->view->toolbox.is_out && sim_building(screen->sim) == BUILDING_OFF;
    if (!body || !(is_for_tools || view_shows(screen->view, INSTRUMENT_INSPECT))) {
        return;
    }
    const Brush brush = world_brush(screen, picture, INK_STRONG);
    const Vec2 centre = body_cell(screen, picture, body);
    const Vec2 aside = {body->reach * viewport_of(screen, picture)->scale + 1.2, 0};
    brush_put(&brush, vec_sub(centre, aside), '>');
    brush_put(&brush, vec_add(centre, aside), '<');
}

/* When the selected body has left the picture, an arrow at the edge points after it. */
static void draw_runaway(const Screen *screen, const Picture *picture) {
    const Body *const body = picture_selected_body(picture);
    if (!body) {
        return;
    }
    const Viewport *const viewport = viewport_of(screen, picture);
    const Rect rect = viewport->rect;
    const Vec2 at = body_cell(screen, picture, body);
    const Vec2 edge = {clamp(at.x, rect.col, rect.col + rect.cols - 0.5),
                       clamp(at.y, rect.row, rect.row + rect.rows - 0.5)};
    const Vec2 beyond = {at.x - edge.x, 2 * (edge.y - at.y)};
    if (vec_length(beyond) > body->reach * viewport->scale + 2) {
        const Brush brush = world_brush(
            screen, picture, (Ink){(Tint)world_body_color(screen, picture, body), STYLE_REVERSE});
        brush_put(&brush, edge, arrow_along(beyond));
    }
}

static void draw_tool(const Screen *screen, const Picture *picture) {
    const Toolbox *const toolbox = &screen->view->toolbox;
    const Grab grab = world_grabbed(picture->world);
    Brush brush = world_brush(screen, picture, INK_NOTICE);
    if (grab.body != NO_BODY) {
        const Pose pose = picture_pose(picture, &world_bodies(picture->world)[grab.body]);
        brush_line(&brush, world_cell(screen, picture, pose_place(pose, grab.point)),
                   world_cell(screen, picture, grab.target));
    }
    /* At the start, the part itself shows what the tool will do. */
    if (toolbox->is_out && toolbox->has_anchor && sim_building(screen->sim) != BUILDING_AT_START) {
        brush_line(&brush, world_cell(screen, picture, toolbox->anchor),
                   world_cell(screen, picture, toolbox->cursor));
        brush_put(&brush, world_cell(screen, picture, toolbox->anchor), 'x');
    }
    for (int i = 0; i < toolbox->corner_count; i++) {
        brush_put(&brush, world_cell(screen, picture, toolbox->corners[i]), 'x');
    }
    if (toolbox->is_out &&
        (screen->view->focus == EVERY_LANE || screen->view->focus == picture->lane)) {
        brush.ink = INK_BAR;
        brush_put(&brush, world_cell(screen, picture, toolbox->cursor), '+');
    }
}

void marks_draw(const Screen *screen, const Picture *picture) {
    if (view_shows(screen->view, INSTRUMENT_MARKERS)) {
        draw_markers(screen, picture);
    }
    draw_selection(screen, picture);
    draw_runaway(screen, picture);
    draw_tool(screen, picture);
}
