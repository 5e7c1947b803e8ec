/* Draws a lane's bodies, and fills in the faces of cloths and soft bodies. */
#include "layers.h"
#include "view/paint/shapes.h"

#define STEADY_COLS_A_SECOND 1.0

/* A number that picks a body's colour and fill. It stays the same when other bodies come and go,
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
    double ahead;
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

static void paint_body(const Screen *screen, const Picture *picture, const Body *body) {
    const Appearance appearance = {
        .color = world_body_color(screen, picture, body),
        .number = number_of(body),
        .glyph = glyph_of(screen, body->look),
        .role = role_of(screen, picture, body),
        .is_steady = fabs(body->vel.y) * viewport_of(screen, picture)->scale < STEADY_COLS_A_SECOND,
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
            paint_body(screen, picture, &bodies[i]);
        }
    }
}

void static_bodies_draw(const Screen *screen, const Picture *picture) {
    paint_bodies(screen, picture, true);
}

void moving_bodies_draw(const Screen *screen, const Picture *picture) {
    paint_bodies(screen, picture, false);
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

/* The faces of a cloth or a soft body. A "bead" is a particle or a circle to which the scene gives
 * a colour. Where links join beads of one colour in a triangle or a quadrilateral, that is
 * filled. */

/* A net with more links is too fine for its faces to show. */
enum { MOST_LINKS = 4000, MOST_NEIGHBOURS = 12 };

typedef struct {
    BodyIndex items[MOST_NEIGHBOURS];
    int count;
} Neighbours;

typedef struct {
    const Screen *screen;
    const Picture *picture;
    const Body *bodies;
    Neighbours *neighbours; /* of each body, up to the last that has any */
    BodyIndex count;
} Net;

static bool is_bead(const Body *body) {
    return body->look.color != LOOK_COLOR_AUTO &&
           (body->shape.kind == SHAPE_PARTICLE || body->shape.kind == SHAPE_CIRCLE);
}

static bool joins_beads(const Net *net, Link link) {
    return link.a != NO_BODY && link.b != NO_BODY && is_bead(&net->bodies[link.a]) &&
           is_bead(&net->bodies[link.b]) &&
           net->bodies[link.a].look.color == net->bodies[link.b].look.color;
}

static void add_neighbour(Neighbours *neighbours, BodyIndex body) {
    if (neighbours->count < MOST_NEIGHBOURS) {
        neighbours->items[neighbours->count++] = body;
    }
}

static bool are_linked(const Net *net, BodyIndex a, BodyIndex b) {
    bool found = false;
    for (int i = 0; i < net->neighbours[a].count; i++) {
        found = found || net->neighbours[a].items[i] == b;
    }
    return found;
}

static void paint_face(const Net *net, const BodyIndex *ring, int count) {
    const Screen *const screen = net->screen;
    const Raster *const raster = &screen->rasters[net->picture->lane];
    Vec2 corners[4];
    for (int i = 0; i < count; i++) {
        corners[i] = body_cell(screen, net->picture, &net->bodies[ring[i]]);
    }
    scenery_fill(raster, (Outline){corners, count, 0}, (Color)net->bodies[*ring].look.color);
}

/* Paints the faces that have the corner `a` between `b` and `c`. So that each face is painted once,
 * `a` must be its body with the lowest index. */
static void paint_faces_at(const Net *net, BodyIndex b, BodyIndex a, BodyIndex c) {
    if (are_linked(net, b, c)) {
        paint_face(net, (const BodyIndex[]){a, b, c}, 3);
        return;
    }
    for (int i = 0; i < net->neighbours[b].count; i++) {
        const BodyIndex d = net->neighbours[b].items[i];
        if (d > a && are_linked(net, c, d) && !are_linked(net, a, d)) {
            paint_face(net, (const BodyIndex[]){a, b, d, c}, 4);
        }
    }
}

static void find_neighbours(Net *net, const World *world) {
    for (int32_t i = 0; i < world_link_count(world); i++) {
        const Link link = world_link(world, i);
        net->count =
            joins_beads(net, link) ? int_max(net->count, int_max(link.a, link.b) + 1) : net->count;
    }
    net->neighbours = memory_alloc((size_t)net->count, sizeof *net->neighbours);
    for (int32_t i = 0; i < world_link_count(world); i++) {
        const Link link = world_link(world, i);
        if (joins_beads(net, link)) {
            add_neighbour(&net->neighbours[link.a], link.b);
            add_neighbour(&net->neighbours[link.b], link.a);
        }
    }
}

void faces_draw(const Screen *screen, const Picture *picture) {
    const World *const world = picture->world;
    if (world_link_count(world) > MOST_LINKS || screen->layout.overlaid) {
        return;
    }
    Net net = {screen, picture, world_bodies(world), NULL, 0};
    find_neighbours(&net, world);
    for (BodyIndex a = 0; a < net.count; a++) {
        const Neighbours *const around = &net.neighbours[a];
        for (int i = 0; i < around->count; i++) {
            for (int j = 0; j < i && around->items[i] > a; j++) {
                if (around->items[j] > a) {
                    paint_faces_at(&net, around->items[i], a, around->items[j]);
                }
            }
        }
    }
    free(net.neighbours);
}
