/* What points at a body: markers, the selection, the tool. */
#include "parts.h"
#include "ticklab/base/trig.h"

enum { MOST_MARKED_BODIES = 8 };

static void draw_markers_of(const Screen *screen, const Lane *lane, const Body *body) {
    const Brush brush = world_brush(screen, lane, INK_BAR);
    brush_put(&brush,
              world_cell(screen, lane, picture_blend_origin(picture_of(screen, lane), body)), 'P');
    brush_put(&brush, world_cell(screen, lane, body->pose.pos), 'C');
    brush_put(&brush, body_cell(screen, lane, body), 'D');
}

static void draw_markers(const Screen *screen, const Lane *lane) {
    const Body *const bodies = world_bodies(lane->state.world);
    const Body *const selected = lane_selected_body(lane);
    const int32_t count = world_body_count(lane->state.world);
    for (BodyIndex i = 0; i < count; i++) {
        if (&bodies[i] == selected ||
            (count <= MOST_MARKED_BODIES && bodies[i].type != BODY_STATIC)) {
            draw_markers_of(screen, lane, &bodies[i]);
        }
    }
    const Rect rect = viewport_of(screen, lane)->rect;
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    pen_write_right(&pen, INK_FAINT, " P prev  C curr  D drawn ");
}

static void draw_selection(const Screen *screen, const Lane *lane) {
    const Body *const body = lane_selected_body(lane);
    const bool is_for_tools =
        screen->view->toolbox.is_out && screen->view->building == BUILDING_OFF;
    if (!body || !(is_for_tools || view_shows(screen->view, INSTRUMENT_INSPECT))) {
        return;
    }
    const Brush brush = world_brush(screen, lane, INK_STRONG);
    const Vec2 centre = body_cell(screen, lane, body);
    const Vec2 aside = {body->reach * viewport_of(screen, lane)->scale + 1.2, 0};
    brush_put(&brush, vec_sub(centre, aside), '>');
    brush_put(&brush, vec_add(centre, aside), '<');
}

/* When the selected body has left the picture, an arrow at the edge points after it. */
static void draw_runaway(const Screen *screen, const Lane *lane) {
    const Body *const body = lane_selected_body(lane);
    if (!body) {
        return;
    }
    const Viewport *const viewport = viewport_of(screen, lane);
    const Rect rect = viewport->rect;
    const Vec2 at = body_cell(screen, lane, body);
    const Vec2 edge = {clamp(at.x, rect.col, rect.col + rect.cols - 0.5),
                       clamp(at.y, rect.row, rect.row + rect.rows - 0.5)};
    const Vec2 beyond = {at.x - edge.x, 2 * (edge.y - at.y)};
    if (vec_length(beyond) > body->reach * viewport->scale + 2) {
        const Brush brush = world_brush(
            screen, lane, (Ink){(Tint)world_body_color(screen, lane, body), STYLE_REVERSE});
        brush_put(&brush, edge, arrow_along(beyond));
    }
}

static void draw_tool(const Screen *screen, const Lane *lane) {
    const Toolbox *const toolbox = &screen->view->toolbox;
    const Grab grab = world_grabbed(lane->state.world);
    Brush brush = world_brush(screen, lane, INK_NOTICE);
    if (grab.body != NO_BODY) {
        const Pose pose =
            picture_pose(picture_of(screen, lane), &world_bodies(lane->state.world)[grab.body]);
        brush_line(&brush, world_cell(screen, lane, pose_place(pose, grab.point)),
                   world_cell(screen, lane, grab.target));
    }
    /* At the start, the part itself shows what the tool will do. */
    if (toolbox->is_out && toolbox->has_anchor && screen->view->building != BUILDING_AT_START) {
        brush_line(&brush, world_cell(screen, lane, toolbox->anchor),
                   world_cell(screen, lane, toolbox->cursor));
        brush_put(&brush, world_cell(screen, lane, toolbox->anchor), 'x');
    }
    for (int i = 0; i < toolbox->corner_count; i++) {
        brush_put(&brush, world_cell(screen, lane, toolbox->corners[i]), 'x');
    }
    if (toolbox->is_out &&
        (screen->view->focus == EVERY_LANE || screen->view->focus == lane->index)) {
        brush.ink = INK_BAR;
        brush_put(&brush, world_cell(screen, lane, toolbox->cursor), '+');
    }
}

void marks_draw(const Screen *screen, const Lane *lane) {
    if (view_shows(screen->view, INSTRUMENT_MARKERS)) {
        draw_markers(screen, lane);
    }
    draw_selection(screen, lane);
    draw_runaway(screen, lane);
    draw_tool(screen, lane);
}
