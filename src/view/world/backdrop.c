/* Draws what lies behind the bodies: the walls, decor, the ground under terrain, and a grid. */
#include "layers.h"
#include "view/paint/shapes.h"

enum { GRID_SPACING_COLS = 10 };
/* Between walls, a line of segments is terrain only if it spans this much of the world. */
#define TERRAIN_SPAN 0.9

/* In order: the floor, right wall, ceiling and left wall, then the corners from the lower left. */
static const uint32_t ASCII_WALLS[] = {'=', '|', '-', '|', '+', '+', '+', '+'};
static const uint32_t BLOCK_WALLS[] = {0x2580, 0x258c, 0x2582, 0x2590, 0x259d, 0x2598, ' ', ' '};

static void draw_line_of(Brush brush, uint32_t glyph, Vec2 from, Vec2 to) {
    brush.glyph = glyph;
    brush_line(&brush, from, to);
}

/* The walls lie in the cells just outside the world. */
static void draw_walls(const Brush *brush, const Viewport *viewport, const WorldDef *world) {
    const uint32_t *const glyphs = brush->dots ? BLOCK_WALLS : ASCII_WALLS;
    const Vec2 low = vec_add(viewport_to_cell(viewport, world->origin), (Vec2){-0.5, 0.5});
    const Vec2 high = vec_add(viewport_to_cell(viewport, vec_add(world->origin, world->size)),
                              (Vec2){0.49, -0.49});
    const Vec2 corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    if (world->walls == WALLS_FLOOR) {
        const Rect clip = brush->clip;
        draw_line_of(*brush, glyphs[0], (Vec2){clip.col, low.y},
                     (Vec2){clip.col + clip.cols, low.y});
    } else if (world->walls == WALLS_WRAP) {
        draw_line_of(*brush, ':', corners[1], corners[2]);
        draw_line_of(*brush, ':', corners[3], corners[0]);
    } else if (world->walls == WALLS_BOX) {
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            draw_line_of(*brush, glyphs[i], corners[i], corners[(i + 1) % COUNT_OF(corners)]);
        }
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            brush_put(brush, corners[i], glyphs[COUNT_OF(corners) + i]);
        }
    }
}

/* When the camera follows a body, this grid of fixed dots shows that the body is moving. A
 * scene with decor does not need it. */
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

static bool is_fixed_line(const Body *body) {
    return body->type == BODY_STATIC && body->shape.kind == SHAPE_SEGMENT;
}

/* A segment's ends in the world, ordered by x. */
typedef struct {
    Vec2 left, right;
    double reach;
} Ends;

static inline Ends ends_of(const Body *line) {
    const Vec2 half = vec_rotate(line->shape.half, rotation_to_draw(line->pose.angle));
    const Vec2 rightwards = half.x < 0 ? vec_scale(half, -1) : half;
    return (Ends){vec_sub(line->pose.pos, rightwards), vec_add(line->pose.pos, rightwards),
                  line->reach};
}

/* Whether the second segment starts at the right end of the first. If either is vertical, only
 * their x must match. */
static inline bool meet(Ends first, Ends second) {
    const double near = 1e-3 * (first.reach + second.reach);
    return fabs(first.right.x - second.left.x) < near &&
           (fabs(first.right.y - second.left.y) < near || first.right.x - first.left.x < near ||
            second.right.x - second.left.x < near);
}

/* How many static segments, from the first of `bodies` on, form one line that never turns back.
 * `count` is the number of bodies. */
static int32_t line_length(const Body *bodies, int32_t count) {
    Ends last = ends_of(bodies);
    bool goes_left = false;
    int32_t length = 1;
    for (; length < count && is_fixed_line(&bodies[length]); length++) {
        const Ends next = ends_of(&bodies[length]);
        goes_left = length == 1 ? meet(next, last) : goes_left;
        if (!(goes_left ? meet(next, last) : meet(last, next))) {
            break;
        }
        last = next;
    }
    return length;
}

static bool is_terrain(const WorldDef *world, const Body *line, int32_t length) {
    if (length == 1 && 2 * line->reach < TERRAIN_SPAN * world->size.x) {
        return false; /* The usual case is settled without finding the ends. */
    }
    const Ends first = ends_of(line);
    const Ends last = ends_of(&line[length - 1]);
    const double span = max_of(last.right.x - first.left.x, first.right.x - last.left.x);
    return span >= TERRAIN_SPAN * world->size.x ||
           (length > 2 && world->walls == WALLS_NONE && span >= world->size.x / 2);
}

static void paint_ground_under(const Screen *screen, const Picture *picture, const Body *line,
                               int32_t length) {
    const Raster *const raster = &screen->rasters[picture->lane];
    const Rect clip = raster->clip;
    const WorldDef *const world = world_def(picture->world);
    const double bottom = walls_have_floor(world->walls)
                              ? world_cell(screen, picture, world->origin).y
                              : clip.row + clip.rows;
    for (const Body *segment = line; segment < line + length; segment++) {
        const Ends ends = ends_of(segment);
        const Vec2 left = world_cell(screen, picture, ends.left);
        const Vec2 right = world_cell(screen, picture, ends.right);
        if (raster_has_columns(raster, left.x, right.x)) {
            const Vec2 corners[] = {
                left, right, {right.x, max_of(bottom, right.y)}, {left.x, max_of(bottom, left.y)}};
            scenery_fill(raster, (Outline){corners, COUNT_OF(corners), 0},
                         world_body_color(screen, picture, segment));
        }
    }
}

static void paint_ground(const Screen *screen, const Picture *picture) {
    const WorldDef *const world = world_def(picture->world);
    const Body *const bodies = world_bodies(picture->world);
    const int32_t count = world_body_count(picture->world);
    for (BodyIndex first = 0, length = 1; first < count && world->gravity.y < 0; first += length) {
        const bool is_line = is_fixed_line(&bodies[first]);
        length = is_line ? line_length(&bodies[first], count - first) : 1;
        if (is_line && is_terrain(world, &bodies[first], length)) {
            paint_ground_under(screen, picture, &bodies[first], length);
        }
    }
}

static void paint_decor(const Screen *screen, const Picture *picture) {
    const Viewport *const viewport = viewport_of(screen, picture);
    for (size_t i = 0; i < screen->sim->scene->decor.count; i++) {
        const BodyDef *const piece = &screen->sim->scene->decor.items[i];
        if (shape_may_show(viewport, &piece->shape, piece->pose.pos)) {
            const Color color =
                piece->look.color == LOOK_COLOR_AUTO ? COLOR_HUE_GREY : piece->look.color;
            shape_paint(&screen->rasters[picture->lane], viewport, &piece->shape, piece->pose,
                        (Appearance){color, 0, glyph_of(screen, piece->look), ROLE_DECOR});
        }
    }
}

void backdrop_draw(const Screen *screen, const Picture *picture) {
    if (screen->layout.overlaid && picture->lane > 0) {
        return;
    }
    const Brush brush = world_brush(screen, picture, INK_FAINT);
    if (picture->follows && screen->sim->scene->decor.count == 0) {
        draw_grid(&brush, viewport_of(screen, picture));
    }
    paint_decor(screen, picture);
    paint_ground(screen, picture);
    draw_walls(&brush, viewport_of(screen, picture), world_def(picture->world));
}
