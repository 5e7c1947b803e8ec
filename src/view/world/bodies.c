/* Draws a lane's bodies. */
#include "layers.h"
#include "view/paint/shapes.h"

/* A circle is a wheel if a hinge is nearer to its centre than this share of its radius. */
#define AXLE_SHARE 0.05
#define WHEEL_FROM_RADIUS 2.0 /* in columns; a smaller one has no room for a hub */

/* A number that picks a body's colour. It stays the same when other bodies come and go,
 * and differs from that of the body made before it. */
static uint32_t number_of(const Body *body) {
    return body->name.stem - 1 + body->name.number;
}

Color world_body_color(const Screen *screen, const Picture *picture, const Body *body) {
    static const Color hues[] = {COLOR_HUE_RED,     COLOR_HUE_CYAN,  COLOR_HUE_YELLOW,
                                 COLOR_HUE_MAGENTA, COLOR_HUE_GREEN, COLOR_HUE_ORANGE,
                                 COLOR_HUE_BLUE};
    const bool automatic = body->look.color == LOOK_COLOR_AUTO;
    if (body->type == BODY_STATIC) {
        return automatic ? COLOR_HUE_GREY : (Color)body->look.color;
    }
    if (screen->layout.overlaid || (automatic && screen->sim->lane_count > 1)) {
        return (Color)ink_for_lane(picture->lane).color;
    }
    return automatic ? hues[number_of(body) % COUNT_OF(hues)] : (Color)body->look.color;
}

/* The part of the world that a pane shows, with a margin for marks that overhang. */
typedef struct {
    Vec2 centre, half;
    double ahead; /* the seconds by which bodies are extrapolated */
} VisibleArea;

static VisibleArea visible_area(const Viewport *viewport, const Picture *picture) {
    const Rect rect = viewport->rect;
    return (VisibleArea){
        viewport_to_world(viewport, (Vec2){rect.col + rect.cols / 2.0, rect.row + rect.rows / 2.0}),
        vec_scale((Vec2){rect.cols / 2.0 + 2, rect.rows + 4}, 1 / viewport->scale),
        fabs(picture->ahead)};
}

/* A cheap test that avoids picture_pose. `leeway` bounds how far from its current position the body
 * can be drawn. */
static bool may_be_seen(const VisibleArea *area, const Body *body) {
    const Vec2 pos = body->pose.pos;
    const Vec2 leeway = {fabs(pos.x - body->prev.pos.x) + fabs(pos.x - body->unsnapped.x) +
                             fabs(body->vel.x) * area->ahead,
                         fabs(pos.y - body->prev.pos.y) + fabs(pos.y - body->unsnapped.y) +
                             fabs(body->vel.y) * area->ahead};
    return fabs(pos.x - area->centre.x) < area->half.x + body->reach + leeway.x &&
           fabs(pos.y - area->centre.y) < area->half.y + body->reach + leeway.y;
}

static Role role_of(const Screen *screen, const Picture *picture, const Body *body) {
    if (body->type == BODY_STATIC) {
        return world_body_color(screen, picture, body) == COLOR_HUE_GREY ? ROLE_SCENERY
                                                                         : ROLE_FIXED;
    }
    return screen->layout.overlaid ? ROLE_UNMARKED : ROLE_MOVING;
}

static void paint_body(const Screen *screen, const Picture *picture, const Body *body, Role role) {
    const Appearance appearance = {
        .color = world_body_color(screen, picture, body),
        .number = number_of(body),
        .glyph = glyph_of(screen, body->look),
        .role = role,
    };
    shape_paint(&screen->rasters[picture->lane], viewport_of(screen, picture), &body->shape,
                picture_pose(picture, body), appearance);
}

static void paint_bodies(const Screen *screen, const Picture *picture, bool fixed) {
    const Body *const bodies = world_bodies(picture->world);
    const int32_t count = world_body_count(picture->world);
    const VisibleArea area = visible_area(viewport_of(screen, picture), picture);
    for (BodyIndex i = 0; i < count; i++) {
        if ((bodies[i].type == BODY_STATIC && bodies[i].reach > 0) == fixed &&
            may_be_seen(&area, &bodies[i])) {
            paint_body(screen, picture, &bodies[i], role_of(screen, picture, &bodies[i]));
        }
    }
}

void static_bodies_draw(const Screen *screen, const Picture *picture) {
    paint_bodies(screen, picture, true);
}

const Body *wheel_on(const Screen *screen, const Picture *picture, Link link) {
    const BodyIndex ends[] = {link.b, link.a};
    const Vec2 points[] = {link.point_b, link.point_a};
    for (size_t i = 0; i < COUNT_OF(ends) && link.kind == LINK_HINGE; i++) {
        const Body *const body = ends[i] == NO_BODY ? NULL : &world_bodies(picture->world)[ends[i]];
        if (body && body->shape.kind == SHAPE_CIRCLE && !body->look.glyph &&
            body->shape.radius * viewport_of(screen, picture)->scale >= WHEEL_FROM_RADIUS &&
            vec_length(points[i]) < AXLE_SHARE * body->shape.radius &&
            role_of(screen, picture, body) == ROLE_MOVING) {
            return body;
        }
    }
    return NULL;
}

/* Wheels are painted a second time, with their hubs, in front of what they carry. */
void moving_bodies_draw(const Screen *screen, const Picture *picture) {
    paint_bodies(screen, picture, false);
    const VisibleArea area = visible_area(viewport_of(screen, picture), picture);
    for (int32_t i = 0; i < world_link_count(picture->world); i++) {
        const Body *const wheel = wheel_on(screen, picture, world_link(picture->world, i));
        if (wheel && may_be_seen(&area, wheel)) {
            paint_body(screen, picture, wheel, ROLE_WHEEL);
        }
    }
}

/* A rollback that moved a body by less than this many columns leaves no ghost. */
#define LEAST_GHOST_COLS 0.5
#define GHOST_SHOWN_FOR (SECOND / 2)

void ghosts_draw(const Screen *screen, const Picture *picture) {
    const Telemetry *const telemetry = screen->sim->monitors[picture->lane].telemetry;
    const Viewport *const viewport = viewport_of(screen, picture);
    const Ghost *ghost = NULL;
    for (size_t age = 0; (ghost = RING_ITEM(telemetry->ghosts, telemetry->ghost_count, age)) &&
                         picture->real - ghost->time < GHOST_SHOWN_FOR;
         age++) {
        const Body *const body = world_find_body(picture->world, ghost->body);
        if (body && ghost->distance * viewport->scale >= LEAST_GHOST_COLS) {
            shape_paint(&screen->rasters[picture->lane], viewport, &body->shape, ghost->drawn,
                        (Appearance){COLOR_HUE_GREY, .glyph = '?', .role = ROLE_UNMARKED});
        }
    }
}

void body_labels_draw(const Screen *screen, const Picture *picture) {
    const Body *const bodies = world_bodies(picture->world);
    const int32_t count = world_body_count(picture->world);
    for (BodyIndex i = 0; i < count; i++) {
        const Body *const body = &bodies[i];
        if (body->pinned || (screen->layout.overlaid && body->type != BODY_STATIC)) {
            const Ink ink = {(Tint)world_body_color(screen, picture, body),
                             STYLE_BOLD | STYLE_REVERSE};
            const Brush brush = world_brush(screen, picture, ink);
            brush_put(&brush, body_cell(screen, picture, body),
                      body->pinned ? 'X' : (uint32_t)('1' + picture->lane));
        }
    }
}
