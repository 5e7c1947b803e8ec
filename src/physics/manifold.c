/* Each case is worked out in the frame of one body. Gaps and levers are the same in every frame, so
 * only the normal has to be turned back. */
#include "manifold.h"

#include "shape.h"

/* A hull's corners and centre in the working frame. */
typedef struct {
    const Corner *corners;
    int count;
    double radius;
    Vec2 centre;
} Outline;

typedef struct {
    double distance; /* of the other core, beyond this edge */
    int edge;
} Face;

static int after(int index, int count) {
    return index + 1 < count ? index + 1 : 0;
}

static void swap_roles(Manifold *manifold) {
    const double slide_lever_a = manifold->slide_lever_a;
    manifold->normal = vec_scale(manifold->normal, -1);
    manifold->slide_lever_a = -manifold->slide_lever_b;
    manifold->slide_lever_b = -slide_lever_a;
    for (int i = 0; i < manifold->count; i++) {
        const ContactPoint point = manifold->points[i];
        manifold->points[i] = (ContactPoint){point.gap, -point.lever_b, -point.lever_a};
    }
}

/* `core` is the point of b's core, and `gap` is between the surfaces there. */
static void set_point(Manifold *manifold, int index, const Outline *a, const Outline *b, Vec2 core,
                      double gap) {
    const Vec2 from_a = vec_sub(core, a->centre);
    const Vec2 from_b = vec_sub(core, b->centre);
    manifold->points[index] = (ContactPoint){gap, vec_cross(from_a, manifold->normal),
                                             vec_cross(from_b, manifold->normal)};
    if (index == 0 || gap < manifold->points[0].gap) {
        manifold->slide_lever_a = vec_dot(from_a, manifold->normal) - b->radius;
        manifold->slide_lever_b = vec_dot(from_b, manifold->normal) - b->radius;
    }
    manifold->count = index + 1;
}

static void set_only_point(Manifold *manifold, const Outline *a, const Outline *b, Vec2 core,
                           Vec2 normal, double between_cores) {
    manifold->normal = normal;
    manifold->distance = between_cores - (a->radius + b->radius);
    set_point(manifold, 0, a, b, core, manifold->distance);
}

static void outline_and_circle(Manifold *manifold, const Outline *a, const Outline *b) {
    Face face = {-HUGE_VAL, 0};
    for (int i = 0; i < a->count; i++) {
        const double distance =
            vec_dot(vec_sub(b->centre, a->corners[i].point), a->corners[i].normal);
        face.edge = distance > face.distance ? i : face.edge;
        face.distance = max_of(distance, face.distance);
    }
    const Corner from = a->corners[face.edge];
    const Vec2 past_from = vec_sub(b->centre, from.point);
    const Vec2 past_to = vec_sub(b->centre, a->corners[after(face.edge, a->count)].point);
    const bool before = vec_cross(from.normal, past_from) < 0;
    const bool outside = face.distance >= 0 || a->count == 2;
    if (outside && (before || vec_cross(from.normal, past_to) > 0)) {
        const Vec2 offset = before ? past_from : past_to;
        const double length = vec_length(offset);
        set_only_point(manifold, a, b, b->centre,
                       length > 0 ? vec_scale(offset, 1 / length) : from.normal, length);
    } else {
        set_only_point(manifold, a, b, b->centre, from.normal, face.distance);
    }
}

/* The edge of `a` that `b` lies farthest beyond. */
static inline Face best_face(const Corner *a, int count_a, const Corner *b, int count_b) {
    Face best = {-HUGE_VAL, 0};
    for (int i = 0; i < count_a; i++) {
        double least = vec_dot(b[0].point, a[i].normal);
        for (int j = 1; j < count_b; j++) {
            least = min_of(vec_dot(b[j].point, a[i].normal), least);
        }
        const double distance = least - vec_dot(a[i].point, a[i].normal);
        best.edge = distance > best.distance ? i : best.edge;
        best.distance = max_of(distance, best.distance);
    }
    return best;
}

static int edge_facing(const Corner *corners, int count, Vec2 normal) {
    int best = 0;
    double least = HUGE_VAL;
    for (int i = 0; i < count; i++) {
        const double facing = vec_dot(corners[i].normal, normal);
        best = facing < least ? i : best;
        least = min_of(facing, least);
    }
    return best;
}

/* Rounded shapes may touch corner to corner, along no edge's normal. Returns whether these do. */
static bool round_corners(Manifold *manifold, const Outline *a, const Outline *b,
                          const Vec2 ends_a[2], const Vec2 ends_b[2], double beyond) {
    Vec2 on_a = ends_a[0];
    Vec2 on_b = ends_b[0];
    double least = HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        const Vec2 p = i < 2 ? ends_a[i] : nearest_on_segment(ends_b[i - 2], ends_a[0], ends_a[1]);
        const Vec2 q = i < 2 ? nearest_on_segment(p, ends_b[0], ends_b[1]) : ends_b[i - 2];
        const double squared = vec_dot(vec_sub(q, p), vec_sub(q, p));
        if (squared < least) {
            least = squared;
            on_a = p;
            on_b = q;
        }
    }
    const double length = sqrt(least);
    if (!(length > beyond)) {
        return false;
    }
    set_only_point(manifold, a, b, on_b, vec_scale(vec_sub(on_b, on_a), 1 / length), length);
    return true;
}

/* The points are the ends of the part of b's edge that lies over a's. */
static void clip_edges(Manifold *manifold, const Outline *a, const Outline *b, const Vec2 ends_a[2],
                       const Vec2 ends_b[2], double slop) {
    const Vec2 tangent = vec_perp(manifold->normal);
    const double first = vec_dot(ends_b[1], tangent);
    const double last = vec_dot(ends_b[0], tangent);
    const double low = max_of(first, vec_dot(ends_a[0], tangent));
    const double high = min_of(last, vec_dot(ends_a[1], tangent));
    const double radii = a->radius + b->radius;
    const bool end_on = last - first < 2 * slop;
    /* Edges that barely overlap, as when a box slides over a seam between two others, must not
     * catch on each other. */
    manifold->count = 0;
    if (high - low < (end_on || radii > 0 ? -slop : slop)) {
        return;
    }
    const double level = vec_dot(ends_a[0], manifold->normal) + radii;
    for (int i = 0; i < 2; i++) {
        const double share = end_on ? i : ((i == 0 ? low : high) - first) / (last - first);
        const Vec2 core = vec_lerp(ends_b[1], ends_b[0], share);
        set_point(manifold, i, a, b, core, vec_dot(core, manifold->normal) - level);
    }
}

static void face_and_outline(Manifold *manifold, const Outline *a, const Outline *b, Face face,
                             double slop) {
    const Corner from = a->corners[face.edge];
    const int edge = edge_facing(b->corners, b->count, from.normal);
    const Vec2 ends_a[2] = {from.point, a->corners[after(face.edge, a->count)].point};
    const Vec2 ends_b[2] = {b->corners[edge].point, b->corners[after(edge, b->count)].point};
    const double radii = a->radius + b->radius;
    if (radii > 0 && face.distance > -radii * 1e-9 &&
        round_corners(manifold, a, b, ends_a, ends_b, max_of(face.distance, 0) + slop / 4)) {
        return;
    }
    manifold->normal = from.normal;
    manifold->distance = face.distance - radii;
    clip_edges(manifold, a, b, ends_a, ends_b, slop);
}

static void two_outlines(Manifold *manifold, const Outline *a, const Outline *b, double slop) {
    /* With the counts known, the commonest case is unrolled. */
    const bool quads = a->count == 4 && b->count == 4;
    const Face of_a = quads ? best_face(a->corners, 4, b->corners, 4)
                            : best_face(a->corners, a->count, b->corners, b->count);
    const Face of_b = quads ? best_face(b->corners, 4, a->corners, 4)
                            : best_face(b->corners, b->count, a->corners, a->count);
    /* Where two faces serve equally, keeping to the first keeps the contact steady. */
    if (of_b.distance > of_a.distance + slop / 16) {
        face_and_outline(manifold, b, a, of_b, slop);
        swap_roles(manifold);
    } else {
        face_and_outline(manifold, a, b, of_a, slop);
    }
}

/* `a` has corners. */
static void in_frame_of_first(Manifold *manifold, const Hull *a, const Hull *b, double slop) {
    Corner corners[MAX_POLYGON_POINTS];
    const Outline first = {a->corners, a->count, a->radius, {0, 0}};
    const Outline second = {corners, b->count, b->radius,
                            vec_unrotate(vec_sub(b->pos, a->pos), a->rotation)};
    if (b->count == 0) {
        outline_and_circle(manifold, &first, &second);
    } else {
        const Vec2 turn = vec_unrotate((Vec2){b->rotation.cos, b->rotation.sin}, a->rotation);
        const Rotation rotation = {turn.x, turn.y};
        for (int i = 0; i < b->count; i++) {
            corners[i] = (Corner){vec_add(vec_rotate(b->corners[i].point, rotation), second.centre),
                                  vec_rotate(b->corners[i].normal, rotation)};
        }
        two_outlines(manifold, &first, &second, slop);
    }
    manifold->normal = vec_rotate(manifold->normal, a->rotation);
}

void manifold_of_hulls(Manifold *manifold, const Hull *a, const Hull *b, double slop) {
    if (a->count > 0) {
        in_frame_of_first(manifold, a, b, slop);
    } else {
        in_frame_of_first(manifold, b, a, slop);
        swap_roles(manifold);
    }
}

void manifold_with_wall(Manifold *manifold, Wall wall, const Hull *b) {
    const double height = vec_dot(b->pos, wall.normal) - wall.level - b->radius;
    *manifold = (Manifold){wall.normal, height, 0, -b->radius, 1, {{height, 0, 0}}};
    if (b->count == 0) {
        return;
    }
    const Vec2 normal = vec_unrotate(wall.normal, b->rotation);
    const int edge = edge_facing(b->corners, b->count, normal);
    const Vec2 ends[2] = {b->corners[edge].point, b->corners[after(edge, b->count)].point};
    const double lowest = min_of(vec_dot(ends[0], normal), vec_dot(ends[1], normal));
    for (int i = 0; i < 2; i++) {
        manifold->points[i] =
            (ContactPoint){height + vec_dot(ends[i], normal), 0, vec_cross(ends[i], normal)};
    }
    manifold->count = 2;
    manifold->distance = height + lowest;
    manifold->slide_lever_b = lowest - b->radius;
}
