/* What instruments and tools draw into the world. */
#include "parts.h"
#include "shapes.h"
#include "ticklab/base/trig.h"
#include "ticklab/sim/telemetry.h"

#define DEFAULT_TRAIL_SECONDS 3.0
#define STROBE_SECONDS 2.0
enum { MOST_MARKED_BODIES = 8, MOST_PENDING_SHOWN = 256 };

static Vec2 cell_of(const Screen *screen, const Lane *lane, Vec2 world) {
    return viewport_to_cell(&screen->layout->panes[lane->index].viewport, world);
}

static Vec2 cell_of_point(const Screen *screen, const Lane *lane, const TrailPoint *point) {
    return cell_of(screen, lane, (Vec2){(double)point->x, (double)point->y});
}

static void draw_trails(const Screen *screen, const Lane *lane) {
    const double now = span_seconds(lane->state.time.elapsed);
    const double least = view_shows(screen->view, INSTRUMENT_TRAILS) ? DEFAULT_TRAIL_SECONDS : 0;
    const double longest = max_of(least, telemetry_longest_trail(lane));
    Brush brush = world_brush(screen, lane, INK_FAINT);
    const TrailPoint *point = NULL;
    for (size_t age = 0;
         (point = telemetry_trail_point(lane, age)) && now - point->game_time < longest; age++) {
        const Body *const body = lane_find_body(lane, point->body);
        if (body && now - point->game_time < max_of(least, (double)body->look.trail)) {
            brush.ink = (Ink){world_body_ink(screen, lane, body).color, 0};
            brush_dot(&brush, cell_of_point(screen, lane, point));
        }
    }
}

static uint32_t strobe_glyph(int frames) {
    return frames == 1 ? '|' : frames <= 9 ? (uint32_t)('0' + frames) : '#';
}

/* A bar for each frame of the selected body. Frames that drew it in one and the same place show as
 * their number, so a still picture tells stutter from slow, even motion. */
static void draw_strobe(const Screen *screen, const Lane *lane) {
    const Body *const body = sim_selected_body(lane);
    const double now = span_seconds(lane->state.time.elapsed);
    const Brush brush = world_brush(screen, lane, INK_NOTICE);
    const TrailPoint *newer = NULL;
    const TrailPoint *point = NULL;
    int frames = 0;
    for (size_t age = 0; body && (point = telemetry_trail_point(lane, age)) &&
                         now - point->game_time < STROBE_SECONDS;
         age++) {
        if (body_name_equal(point->body.name, body->name)) {
            frames = newer && newer->x == point->x && newer->y == point->y ? frames + 1 : 1;
            brush_put(&brush, cell_of_point(screen, lane, point), strobe_glyph(frames));
            newer = point;
        }
    }
}

void marks_draw_under(const Screen *screen, const Lane *lane) {
    draw_trails(screen, lane);
    if (view_shows(screen->view, INSTRUMENT_STROBE)) {
        draw_strobe(screen, lane);
    }
}

static void draw_markers_of(const Screen *screen, const Lane *lane, const Body *body) {
    const Brush brush = world_brush(screen, lane, INK_BAR);
    brush_put(&brush, cell_of(screen, lane, lane_blend_origin(lane, body)), 'P');
    brush_put(&brush, cell_of(screen, lane, body->pose.pos), 'C');
    brush_put(&brush, cell_of(screen, lane, lane_drawn_pose(lane, body).pos), 'D');
}

static void draw_markers(const Screen *screen, const Lane *lane) {
    const Body *const bodies = world_bodies(lane->state.world);
    const Body *const selected = sim_selected_body(lane);
    const int32_t count = world_body_count(lane->state.world);
    for (BodyIndex i = 0; i < count; i++) {
        if (&bodies[i] == selected ||
            (count <= MOST_MARKED_BODIES && bodies[i].type != BODY_STATIC)) {
            draw_markers_of(screen, lane, &bodies[i]);
        }
    }
    const Rect rect = screen->layout->panes[lane->index].viewport.rect;
    Pen pen = pen_at(screen->canvas, rect, rect.rows - 1);
    pen_write_right(&pen, INK_FAINT, " P prev  C curr  D drawn ");
}

static void draw_selection(const Screen *screen, const Lane *lane) {
    const Body *const body = sim_selected_body(lane);
    if (!body || !(screen->view->toolbox.names || view_shows(screen->view, INSTRUMENT_INSPECT))) {
        return;
    }
    const Brush brush = world_brush(screen, lane, INK_STRONG);
    const Vec2 centre = cell_of(screen, lane, lane_drawn_pose(lane, body).pos);
    const Vec2 aside = {body->reach * screen->layout->panes[lane->index].viewport.scale + 1.2, 0};
    brush_put(&brush, vec_sub(centre, aside), '>');
    brush_put(&brush, vec_add(centre, aside), '<');
}

static Vec2 world_point(Pose pose, Vec2 local) {
    return vec_add(pose.pos, vec_rotate(local, rotation_from_degrees(pose.angle)));
}

/* Where a body is, or will be when it is spawned. */
static bool find_pose(const Lane *lane, const Command *pending, size_t count, BodyRef ref,
                      Pose *pose) {
    const Body *const body = lane_find_body(lane, ref);
    if (body) {
        *pose = lane_drawn_pose(lane, body);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (pending[i].kind == COMMAND_SPAWN && body_name_equal(pending[i].spawn.name, ref.name)) {
            *pose = pending[i].spawn.pose;
            return true;
        }
    }
    return false;
}

static void draw_pending_link(const Screen *screen, const Lane *lane, const Command *pending,
                              size_t index) {
    const LinkDef *const link = &pending[index].link;
    const Brush brush = world_brush(screen, lane, INK_NOTICE);
    Pose a = {0};
    Pose b = {0};
    find_pose(lane, pending, index, link->a.body, &a);
    find_pose(lane, pending, index, link->b.body, &b);
    if (link->has_pivot) {
        brush_put(&brush, cell_of(screen, lane, link->pivot), '@');
    } else {
        brush_line(&brush, cell_of(screen, lane, world_point(a, link->a.point)),
                   cell_of(screen, lane, world_point(b, link->b.point)));
    }
}

static uint32_t pending_glyph(const Command *command) {
    const Vec2 push = command->vector;
    switch (command->kind) {
    case COMMAND_PUSH:
        return fabs(push.x) > fabs(push.y) ? (push.x > 0 ? '>' : '<') : (push.y > 0 ? '^' : 'v');
    case COMMAND_REMOVE:
        return 'X';
    case COMMAND_PIN:
    case COMMAND_UNPIN:
        return '!';
    default:
        return '?';
    }
}

static void draw_pending_command(const Screen *screen, const Lane *lane, const Command *pending,
                                 size_t index) {
    const Command *const command = &pending[index];
    const Viewport *const viewport = &screen->layout->panes[lane->index].viewport;
    const Brush brush = world_brush(screen, lane, INK_NOTICE);
    const Body *const body = lane_find_body(lane, command->body);
    Pose pose = {0};
    if (command->kind == COMMAND_SPAWN) {
        shape_draw(&brush, viewport, &command->spawn.shape, command->spawn.pose, '?');
    } else if (command->kind == COMMAND_LINK) {
        draw_pending_link(screen, lane, pending, index);
    } else if (command->kind == COMMAND_BLAST) {
        brush_arc(&brush, cell_of(screen, lane, command->blast.centre),
                  command->blast.radius * viewport->scale, (Vec2){0, 0});
    } else if (command->kind == COMMAND_TELEPORT && body) {
        shape_draw(&brush, viewport, &body->shape, (Pose){command->vector, body->pose.angle}, '?');
    } else if (find_pose(lane, pending, index, command->body, &pose)) {
        brush_put(&brush, cell_of(screen, lane, pose.pos), pending_glyph(command));
    }
}

static void draw_pending(const Screen *screen, const Lane *lane) {
    Command pending[MOST_PENDING_SHOWN];
    const size_t count = lane_pending(lane, pending, COUNT_OF(pending));
    for (size_t i = 0; i < count; i++) {
        draw_pending_command(screen, lane, pending, i);
    }
}

static void draw_tool(const Screen *screen, const Lane *lane) {
    const Toolbox *const toolbox = &screen->view->toolbox;
    const Grab grab = world_grabbed(lane->state.world);
    Brush brush = world_brush(screen, lane, INK_NOTICE);
    if (grab.body != NO_BODY) {
        const Pose pose = lane_drawn_pose(lane, &world_bodies(lane->state.world)[grab.body]);
        brush_line(&brush, cell_of(screen, lane, world_point(pose, grab.point)),
                   cell_of(screen, lane, grab.target));
    }
    if (toolbox->names && toolbox->has_anchor) {
        brush_line(&brush, cell_of(screen, lane, toolbox->anchor),
                   cell_of(screen, lane, toolbox->cursor));
        brush_put(&brush, cell_of(screen, lane, toolbox->anchor), 'x');
    }
    if (toolbox->names && (screen->sim->focus == EVERY_LANE || screen->sim->focus == lane->index)) {
        brush.ink = INK_BAR;
        brush_put(&brush, cell_of(screen, lane, toolbox->cursor), '+');
    }
}

void marks_draw_over(const Screen *screen, const Lane *lane) {
    if (view_shows(screen->view, INSTRUMENT_MARKERS)) {
        draw_markers(screen, lane);
    }
    draw_selection(screen, lane);
    draw_pending(screen, lane);
    draw_tool(screen, lane);
}
