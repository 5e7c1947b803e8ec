/* A lane's world: walls, links and bodies. */
#include "parts.h"
#include "shapes.h"
#include "ticklab/base/trig.h"

enum { GRID_SPACING_COLS = 10 };
#define SPRING_COIL_COLS 1.5
#define STEADY_COLS_A_SECOND 1.0

static const Viewport *viewport_of(const Screen *screen, const Lane *lane) {
    return &screen->layout->panes[lane->index].viewport;
}

Brush world_brush(const Screen *screen, const Lane *lane, Ink ink) {
    const View *const view = screen->view;
    return (Brush){.canvas = screen->canvas,
                   .clip = viewport_of(screen, lane)->rect,
                   .ink = ink,
                   .braille = view->braille && view->display.unicode};
}

Ink world_body_ink(const Screen *screen, const Lane *lane, const Body *body) {
    static const uint8_t palette[] = {COLOR_HUE_RED,   COLOR_HUE_CYAN,    COLOR_HUE_YELLOW,
                                      COLOR_HUE_GREEN, COLOR_HUE_MAGENTA, COLOR_HUE_BLUE};
    const bool automatic = body->look.color == LOOK_COLOR_AUTO;
    if (body->type == BODY_STATIC) {
        return automatic ? INK_FAINT : (Ink){body->look.color, 0};
    }
    if (screen->layout->overlaid || (automatic && screen->sim->lane_count > 1)) {
        return ink_for_lane(lane->index);
    }
    const uint32_t pick = body->name.stem - 1 + body->name.number;
    return (Ink){automatic ? palette[pick % COUNT_OF(palette)] : body->look.color, STYLE_BOLD};
}

static void draw_line_of(Brush brush, uint32_t glyph, Vec2 from, Vec2 to) {
    brush.glyph = glyph;
    brush_line(&brush, from, to);
}

/* The walls lie in the cells just outside the world. */
static void draw_walls(const Brush *brush, const Viewport *viewport, const WorldDef *world) {
    const Vec2 low = vec_add(viewport_to_cell(viewport, world->origin), (Vec2){-0.5, 0.5});
    const Vec2 high = vec_add(viewport_to_cell(viewport, vec_add(world->origin, world->size)),
                              (Vec2){0.49, -0.49});
    const Vec2 corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    if (world->walls == WALLS_FLOOR) {
        const Rect clip = brush->clip;
        draw_line_of(*brush, '=', (Vec2){clip.col, low.y}, (Vec2){clip.col + clip.cols, low.y});
    } else if (world->walls == WALLS_WRAP) {
        draw_line_of(*brush, ':', corners[1], corners[2]);
        draw_line_of(*brush, ':', corners[3], corners[0]);
    } else if (world->walls == WALLS_BOX) {
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            draw_line_of(*brush, (uint32_t) "=|-|"[i], corners[i],
                         corners[(i + 1) % COUNT_OF(corners)]);
        }
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            brush_put(brush, corners[i], '+');
        }
    }
}

/* Under a following camera, only something fixed in the world shows that the body moves. */
static void draw_grid(const Brush *brush, const Viewport *viewport) {
    const Rect rect = viewport->rect;
    const double spacing = exp2(ceil(log2(GRID_SPACING_COLS / viewport->scale)));
    const Vec2 corner = viewport_to_world(viewport, (Vec2){rect.col, rect.row + rect.rows});
    const Vec2 first = {floor(corner.x / spacing) * spacing, floor(corner.y / spacing) * spacing};
    for (int across = 0; across <= rect.cols / GRID_SPACING_COLS + 1; across++) {
        for (int up = 0; up <= 2 * rect.rows / GRID_SPACING_COLS + 1; up++) {
            brush_dot(brush, viewport_to_cell(viewport,
                                              vec_add_scaled(first, (Vec2){across, up}, spacing)));
        }
    }
}

void world_draw_backdrop(const Screen *screen, const Lane *lane) {
    if (screen->layout->overlaid && lane->index > 0) {
        return;
    }
    const Brush brush = world_brush(screen, lane, INK_FAINT);
    if (picture_of(screen, lane)->follows) {
        draw_grid(&brush, viewport_of(screen, lane));
    }
    draw_walls(&brush, viewport_of(screen, lane), world_def(lane->state.world));
}

static Vec2 drawn_end(const Picture *picture, BodyIndex body, Vec2 point) {
    if (body == NO_BODY) {
        return point;
    }
    const Pose pose = picture_pose(picture, &world_bodies(picture->world)[body]);
    return vec_is_zero(point) ? pose.pos : pose_place(pose, point);
}

static void draw_spring(const Brush *brush, Vec2 from, Vec2 to) {
    const Vec2 along = {to.x - from.x, 2 * (to.y - from.y)};
    const double length = vec_length(along);
    if (!brush->braille || length < 2 * SPRING_COIL_COLS || length > 2 * brush->clip.cols) {
        draw_line_of(*brush, fabs(along.y) > fabs(along.x) ? 's' : '~', from, to);
        return;
    }
    const int turns = (int)(length / SPRING_COIL_COLS);
    const Vec2 side = {-along.y / length * 0.7, along.x / length * 0.35};
    Vec2 before = from;
    for (int i = 1; i <= turns; i++) {
        const Vec2 next = vec_add_scaled(vec_lerp(from, to, (double)i / turns), side,
                                         i == turns ? 0
                                         : i % 2    ? 1
                                                    : -1);
        brush_line(brush, before, next);
        before = next;
    }
}

static void draw_link(const Brush *brush, const Viewport *viewport, const Picture *picture,
                      Link link) {
    const Vec2 from = viewport_to_cell(viewport, drawn_end(picture, link.a, link.point_a));
    const Vec2 to = viewport_to_cell(viewport, drawn_end(picture, link.b, link.point_b));
    if (link.kind == LINK_SPRING) {
        draw_spring(brush, from, to);
    } else if (link.kind == LINK_ROPE && !brush->braille) {
        draw_line_of(*brush, fabs(to.y - from.y) > fabs(to.x - from.x) / 2 ? ':' : '.', from, to);
    } else {
        brush_line(brush, from, to);
    }
    if (link.a == NO_BODY || link.b == NO_BODY) {
        brush_put(brush, link.a == NO_BODY ? from : to, '+');
    }
}

/* The part of the world that a pane shows, with a margin for marks that overhang. */
typedef struct {
    Vec2 centre, half;
    double ahead;
} Sight;

static Sight sight_of(const Viewport *viewport, const Picture *picture) {
    const Rect rect = viewport->rect;
    return (Sight){
        viewport_to_world(viewport, (Vec2){rect.col + rect.cols / 2.0, rect.row + rect.rows / 2.0}),
        vec_scale((Vec2){rect.cols / 2.0 + 2, rect.rows + 4}, 1 / viewport->scale), picture->ahead};
}

/* Cheaper than finding the drawn place, which is never farther from curr than this allows. */
static bool may_be_seen(const Sight *sight, const Body *body) {
    const Vec2 pos = body->pose.pos;
    const Vec2 leeway = {fabs(pos.x - body->prev.pos.x) + fabs(pos.x - body->unsnapped.x) +
                             fabs(body->vel.x) * sight->ahead,
                         fabs(pos.y - body->prev.pos.y) + fabs(pos.y - body->unsnapped.y) +
                             fabs(body->vel.y) * sight->ahead};
    return fabs(pos.x - sight->centre.x) < sight->half.x + body->reach + leeway.x &&
           fabs(pos.y - sight->centre.y) < sight->half.y + body->reach + leeway.y;
}

static void draw_body(const Screen *screen, const Lane *lane, const Body *body) {
    const Viewport *const viewport = viewport_of(screen, lane);
    const Pose pose = picture_pose(picture_of(screen, lane), body);
    Brush brush = world_brush(screen, lane, world_body_ink(screen, lane, body));
    const bool is_static = body->type == BODY_STATIC;
    const bool overlaid = screen->layout->overlaid;
    brush.glyph = body->look.glyph > '~' && !screen->view->display.unicode ? 0 : body->look.glyph;
    brush.steady = fabs(body->vel.y) * viewport->scale < STEADY_COLS_A_SECOND;
    shape_draw(&brush, viewport, &body->shape, pose,
               brush.braille ? 0
               : is_static   ? ':'
               : overlaid    ? 0
                             : ' ');
    if (overlaid && !is_static) {
        brush_put(&brush, viewport_to_cell(viewport, pose.pos), (uint32_t)('1' + lane->index));
    }
}

static void draw_bodies_that_are(const Screen *screen, const Lane *lane, bool fixed) {
    const Body *const bodies = world_bodies(lane->state.world);
    const int32_t count = world_body_count(lane->state.world);
    const Sight sight = sight_of(viewport_of(screen, lane), picture_of(screen, lane));
    for (BodyIndex i = 0; i < count; i++) {
        if ((bodies[i].type == BODY_STATIC) == fixed && may_be_seen(&sight, &bodies[i])) {
            draw_body(screen, lane, &bodies[i]);
        }
    }
}

void world_draw_scenery(const Screen *screen, const Lane *lane) {
    draw_bodies_that_are(screen, lane, true);
}

void world_draw_bodies(const Screen *screen, const Lane *lane) {
    const World *const world = lane->state.world;
    const Brush brush =
        world_brush(screen, lane, screen->layout->overlaid ? ink_for_lane(lane->index) : INK_PLAIN);
    for (int32_t i = 0; i < world_link_count(world); i++) {
        draw_link(&brush, viewport_of(screen, lane), picture_of(screen, lane),
                  world_link(world, i));
    }
    draw_bodies_that_are(screen, lane, false);
}
