/* Draws the skin of a cloth or a soft body. A "bead" is a particle or a circle to which the scene
 * gives a colour. Where links join beads of one colour in a triangle or a quadrilateral, that face
 * is filled. */
#include "layers.h"
#include "view/paint/painter.h"

/* A net with more links is too fine for its faces to show. */
enum { MOST_LINKS = 4000, MOST_NEIGHBOURS = 12 };

typedef struct {
    BodyIndex items[MOST_NEIGHBOURS];
    int32_t links[MOST_NEIGHBOURS]; /* the link to each of them */
    int count;
} Neighbours;

typedef struct {
    const Screen *screen;
    const Picture *picture;
    const Body *bodies;
    Neighbours *neighbours; /* of each body, up to the last that has any */
    BodyIndex count;
    uint8_t *face_counts; /* for each link */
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

static void add_neighbour(Neighbours *neighbours, BodyIndex body, int32_t link) {
    if (neighbours->count < MOST_NEIGHBOURS) {
        neighbours->links[neighbours->count] = link;
        neighbours->items[neighbours->count++] = body;
    }
}

static bool are_linked(const Net *net, BodyIndex a, BodyIndex b) {
    bool found = false;
    for (int i = 0; i < net->neighbours[a].count && !found; i++) {
        found = net->neighbours[a].items[i] == b;
    }
    return found;
}

/* Counts one more face for the link between these two beads. */
static void count_face(const Net *net, BodyIndex a, BodyIndex b) {
    for (int i = 0; i < net->neighbours[a].count; i++) {
        uint8_t *const count = &net->face_counts[net->neighbours[a].links[i]];
        if (net->neighbours[a].items[i] == b && *count < INSIDE_SKIN) {
            ++*count;
        }
    }
}

static void paint_face(const Net *net, const BodyIndex *ring, int count) {
    const Screen *const screen = net->screen;
    const Raster *const raster = &screen->rasters[net->picture->lane];
    Vec2 corners[4];
    for (int i = 0; i < count; i++) {
        corners[i] = body_cell(screen, net->picture, &net->bodies[ring[i]]);
        count_face(net, ring[i], ring[(i + 1) % count]);
    }
    scenery_fill(raster, (Outline){corners, count, 0}, (Color)net->bodies[*ring].look.color);
}

/* Paints the faces in which `b`, `a` and `c` are consecutive corners. So that each face is painted
 * once, `a` must be the corner with the lowest index. */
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
        /* A second link between two beads would count each of their faces again. */
        if (joins_beads(net, link) && !are_linked(net, link.a, link.b) &&
            !are_linked(net, link.b, link.a)) {
            add_neighbour(&net->neighbours[link.a], link.b, i);
            add_neighbour(&net->neighbours[link.b], link.a, i);
        }
    }
}

uint8_t *skin_draw(const Screen *screen, const Picture *picture) {
    const World *const world = picture->world;
    if (world_link_count(world) > MOST_LINKS || screen->layout.overlaid) {
        return NULL;
    }
    Net net = {screen, picture, world_bodies(world),
               NULL,   0,       memory_alloc((size_t)world_link_count(world), 1)};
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
    return net.face_counts;
}
