/* Draws springs, rods, ropes and rails, and marks where hinges, welds and sliders are attached. */
#include "layers.h"
#include "ticklab/base/trig.h"

/* In columns. */
#define COIL_LENGTH 1.6 /* half a turn, at rest */
#define COIL_RADIUS 0.9
#define ENDLESS_RAIL 6.0 /* on each side of the body */
/* From this share of its scale, a load is also marked by a sign, for those who see no colours. */
#define MARKED_HEAT 0.8
enum { LEAST_COILS = 6, MOST_COILS = 40, ROPE_PIECES = 16 };

static inline Vec2 drawn_end(const Picture *picture, BodyIndex body, Vec2 point) {
    if (body == NO_BODY) {
        return point;
    }
    const Pose pose = picture_pose(picture, &world_bodies(picture->world)[body]);
    return vec_is_zero(point) ? pose.pos : pose_place(pose, point);
}

/* Draws a zigzag with one character in each cell that the spring crosses. */
static void draw_ascii_spring(const Brush *brush, Vec2 from, Vec2 to) {
    const Vec2 along = vec_sub(to, from);
    const bool is_upright = 2 * fabs(along.y) > fabs(along.x);
    const double steps = floor(max_of(fabs(along.x), fabs(along.y))) + 1;
    const Range visible = brush_visible_part(brush, from, to);
    const double first = floor(visible.low * steps);
    /* Even where rounding widens the visible part, a line crosses no more cells than this. */
    const int most = 2 * (brush->clip.cols + brush->clip.rows) + 2;
    const int count = (int)clamp(ceil(visible.high * steps) - first + 1, 0, most);
    for (int i = 0; i < count; i++) {
        const Vec2 at = vec_lerp(from, to, (first + i) / steps);
        if (rect_holds(brush->clip, at)) {
            const bool odd = (int)(is_upright ? at.y : at.x) % 2 == 1;
            brush_put(brush, at, is_upright ? (odd ? '>' : '<') : (odd ? '/' : '\\'));
        }
    }
}

/* The number of coils is constant, so they bunch up and spread out like those of a real spring. */
static void draw_spring(const Brush *brush, Vec2 from, Vec2 to, double rest_cols) {
    const Vec2 along = {to.x - from.x, 2 * (to.y - from.y)};
    const double length = vec_length(along);
    if (!brush->dots || length < 1) {
        draw_ascii_spring(brush, from, to);
        return;
    }
    const int coils = rest_cols > 0 ? (int)clamp(rest_cols / COIL_LENGTH, LEAST_COILS, MOST_COILS)
                                    : 2 * LEAST_COILS;
    const double radius = min_of(COIL_RADIUS, length / LEAST_COILS);
    const Vec2 side = {-along.y / length * radius, along.x / length * radius / 2};
    Vec2 before = from;
    for (int i = 0; i < coils; i++) {
        const Vec2 next =
            vec_add_scaled(vec_lerp(from, to, (i + 0.5) / coils), side, i % 2 ? 1 : -1);
        brush_line(brush, before, next);
        before = next;
    }
    brush_line(brush, before, to);
}

/* A slack rope hangs as a parabola. One of depth s over a span d is 8 s^2 / 3 d longer than d. */
static void draw_rope(const Brush *brush, const Viewport *viewport, Vec2 from, Vec2 to,
                      double length, Vec2 gravity) {
    const double span = vec_distance(from, to);
    const double slack = max_of(0, length - span);
    const double depth = max_of(sqrt(3 * span * slack / 8), slack / 2);
    const Vec2 down =
        vec_is_zero(gravity) ? (Vec2){0, -1} : vec_scale(gravity, 1 / vec_length(gravity));
    const int pieces = depth * viewport->scale < 0.25 ? 1 : ROPE_PIECES;
    Vec2 before = viewport_to_cell(viewport, from);
    for (int i = 1; i <= pieces; i++) {
        const double share = (double)i / pieces;
        const Vec2 next =
            viewport_to_cell(viewport, vec_add_scaled(vec_lerp(from, to, share), down,
                                                      4 * depth * share * (1 - share)));
        brush_line(brush, before, next);
        before = next;
    }
}

/* A link takes the colour that the scene gives both its bodies, so a net looks like one thing. */
static Ink ink_of(const Screen *screen, const Picture *picture, Link link) {
    const Body *const bodies = world_bodies(picture->world);
    const Body *const a = link.a == NO_BODY ? NULL : &bodies[link.a];
    const Body *const b = link.b == NO_BODY ? a : &bodies[link.b];
    if (screen->layout.overlaid) {
        return ink_for_lane(picture->lane);
    }
    const bool shares_color = b && b->look.color != LOOK_COLOR_AUTO &&
                              (a ? a->look.color == b->look.color : b->reach == 0);
    return shares_color ? (Ink){b->look.color, 0} : INK_PLAIN;
}

static double drawn_angle(const Picture *picture, BodyIndex body) {
    return body == NO_BODY ? 0 : picture_pose(picture, &world_bodies(picture->world)[body]).angle;
}

/* Draws a slider's rail as far as the body can travel, with a + at each end if it has a range. */
static void draw_rail(const Screen *screen, const Picture *picture, Link link) {
    const Brush brush = world_brush(screen, picture, INK_FAINT);
    const Vec2 axis = vec_rotate(link.axis, rotation_from_degrees(drawn_angle(picture, link.b)));
    const Vec2 origin = drawn_end(picture, link.b, link.point_b);
    const double travel = vec_dot(vec_sub(drawn_end(picture, link.a, link.point_a), origin), axis);
    const double spare = ENDLESS_RAIL / viewport_of(screen, picture)->scale +
                         world_bodies(picture->world)[link.a].reach;
    const Range range = link.has_range ? link.range : (Range){travel - spare, travel + spare};
    const Vec2 from = world_cell(screen, picture, vec_add_scaled(origin, axis, range.low));
    const Vec2 to = world_cell(screen, picture, vec_add_scaled(origin, axis, range.high));
    brush_line(&brush, from, to);
    if (link.has_range) {
        brush_put(&brush, from, '+');
        brush_put(&brush, to, '+');
    }
}

/* Draws a line between two welded bodies that are too far apart to touch. */
static void draw_strut(const Screen *screen, const Picture *picture, const Brush *brush,
                       Link link) {
    const Body *const bodies = world_bodies(picture->world);
    const Vec2 a = drawn_end(picture, link.a, (Vec2){0, 0});
    const Vec2 b = link.b == NO_BODY ? a : drawn_end(picture, link.b, (Vec2){0, 0});
    if (link.b != NO_BODY && vec_distance(a, b) > bodies[link.a].reach + bodies[link.b].reach) {
        brush_line(brush, world_cell(screen, picture, a), world_cell(screen, picture, b));
    }
}

/* Whether a link's line may cross the pane. A rope sags by less than its length. */
static bool may_be_seen(const Viewport *viewport, Link link, Vec2 from, Vec2 to) {
    const Rect rect = viewport->rect;
    const Vec2 a = viewport_to_cell(viewport, from);
    const Vec2 b = viewport_to_cell(viewport, to);
    const double margin = 2 + (link.kind == LINK_ROPE ? link.length * viewport->scale : 0);
    return link_is_fitting(link.kind) || (max_of(a.x, b.x) > rect.col - margin &&
                                          min_of(a.x, b.x) < rect.col + rect.cols + margin &&
                                          max_of(a.y, b.y) > rect.row - margin &&
                                          min_of(a.y, b.y) < rect.row + rect.rows + margin);
}

/* Coils would hide a soft body's shape. So the springs at the edge of its skin are plain lines, and
 * those inside are left out, unless their loads are shown or they may be edited. */
void links_draw(const Screen *screen, const Picture *picture) {
    const Viewport *const viewport = viewport_of(screen, picture);
    const LoadScale scale = load_scale(screen, picture);
    const bool shows_all = scale.greatest > 0 || sim_building(screen->sim) != BUILDING_OFF;
    uint8_t *const face_counts = skin_draw(screen, picture);
    for (int32_t i = 0; i < world_link_count(picture->world); i++) {
        const Link link = world_link(picture->world, i);
        const Vec2 from = drawn_end(picture, link.a, link.point_a);
        const Vec2 to = drawn_end(picture, link.b, link.point_b);
        if (!may_be_seen(viewport, link, from, to)) {
            continue;
        }
        const int faces =
            link.kind == LINK_SPRING && face_counts && !shows_all ? face_counts[i] : 0;
        const Brush brush =
            world_brush(screen, picture,
                        scale.greatest > 0 ? ink_for_heat(load_heat(screen, picture, scale, i))
                                           : ink_of(screen, picture, link));
        if (link.kind == LINK_SPRING && faces == 0) {
            draw_spring(&brush, viewport_to_cell(viewport, from), viewport_to_cell(viewport, to),
                        link.length * viewport->scale);
        } else if (link.kind == LINK_ROPE) {
            draw_rope(&brush, viewport, from, to, link.length, world_def(picture->world)->gravity);
        } else if (link.kind == LINK_ROD || (faces > 0 && faces < INSIDE_SKIN)) {
            brush_line(&brush, viewport_to_cell(viewport, from), viewport_to_cell(viewport, to));
        } else if (link.kind == LINK_SLIDER) {
            draw_rail(screen, picture, link);
        } else if (link.kind == LINK_WELD) {
            draw_strut(screen, picture, &brush, link);
        }
    }
    free(face_counts);
}

/* The character that marks where a link is attached, or 0 if it gets no mark. */
static uint32_t pivot_glyph(const Screen *screen, const Picture *picture, Link link) {
    /* While building, every link has a mark, so that it can be picked. */
    const bool is_building = sim_building(screen->sim) != BUILDING_OFF;
    if (!is_building && wheel_on(screen, picture, link)) {
        return 0;
    }
    if (link.kind == LINK_HINGE && link.has_motor) {
        /* A cross that turns with the motor. */
        const double angle = drawn_angle(picture, link.b == NO_BODY ? link.a : link.b);
        return fabs(remainder(angle, 90)) < 22.5 ? '+' : 'x';
    }
    switch (link.kind) {
    case LINK_HINGE:
        return screen->glyphs == GLYPHS_ASCII ? '*' : SMALL_BULLET;
    case LINK_SLIDER:
        return is_building ? 'H' : 0;
    case LINK_WELD:
        return is_building ? 'w' : 0;
    default:
        return link.a == NO_BODY || link.b == NO_BODY ? '+' : 0;
    }
}

/* A point on a body's edge may lie in a row that the body is not drawn in. Its mark then goes to
 * the next row towards the body's centre, or else the other way, if the body is drawn there. */
static Vec2 onto_body(const Brush *brush, Vec2 at, Vec2 centre) {
    const double towards = fabs(centre.y - at.y) > 0.1 ? centre.y - at.y : at.y - floor(at.y) - 0.5;
    const Vec2 step = {0, towards > 0 ? 1 : -1};
    return !brush_finds_blank(brush, at)                  ? at
           : !brush_finds_blank(brush, vec_add(at, step)) ? vec_add(at, step)
           : !brush_finds_blank(brush, vec_sub(at, step)) ? vec_sub(at, step)
                                                          : at;
}

/* A spring, rod or rope is marked at the end that is fixed to the world, other links at end a. */
static Vec2 place_of_mark(const Screen *screen, const Picture *picture, const Brush *brush,
                          Link link) {
    const bool is_at_a = link_is_fitting(link.kind) || link.a == NO_BODY;
    const Vec2 at = world_cell(screen, picture,
                               is_at_a ? drawn_end(picture, link.a, link.point_a) : link.point_b);
    const Body *const body = &world_bodies(picture->world)[link.b == NO_BODY ? link.a : link.b];
    return link_is_fitting(link.kind) ? onto_body(brush, at, body_cell(screen, picture, body)) : at;
}

void pivots_draw(const Screen *screen, const Picture *picture) {
    const LoadScale scale = load_scale(screen, picture);
    for (int32_t i = 0; i < world_link_count(picture->world); i++) {
        const Link link = world_link(picture->world, i);
        const double heat = scale.greatest > 0 ? load_heat(screen, picture, scale, i) : 0;
        const Brush brush =
            world_brush(screen, picture, scale.greatest > 0 ? ink_for_heat(heat) : INK_STRONG);
        const uint32_t glyph = pivot_glyph(screen, picture, link);
        const bool is_hot = heat >= MARKED_HEAT;
        if (is_hot && !link_is_fitting(link.kind)) {
            const Vec2 middle = vec_lerp(drawn_end(picture, link.a, link.point_a),
                                         drawn_end(picture, link.b, link.point_b), 0.5);
            brush_put(&brush, world_cell(screen, picture, middle), '!');
        }
        if (glyph != 0 || (is_hot && link_is_fitting(link.kind))) {
            brush_put(&brush, place_of_mark(screen, picture, &brush, link),
                      is_hot && link_is_fitting(link.kind) ? '!' : glyph);
        }
    }
}
