/* Each case is worked out in the frame of one body. Gaps and levers are the same in every frame, so
 * only the normal has to be turned back. Below, `a` is that body, and `b` is as seen_from it. */
#include "manifold.h"

typedef struct {
    double distance; /* of the other core, beyond this edge */
    int edge;
} Face;

static int after(int index, int count) {
    return index + 1 < count ? index + 1 : 0;
}

/* `core` is a point of b's core, and `gap` is between the surfaces there. */
static ContactPoint point_at(Vec2 core, double gap, Vec2 normal, const Hull *b) {
    return (ContactPoint){gap, vec_cross(core, normal), vec_cross(vec_sub(core, b->pos), normal)};
}

/* Friction acts on b's surface where it is nearest, which is `level` along the normal. */
static void set_slide_levers(Manifold *manifold, double level, const Hull *b) {
    manifold->slide_lever_a = level;
    manifold->slide_lever_b = manifold->slide_lever_a - vec_dot(b->pos, manifold->normal);
}

HOT void set_only_point(Manifold *manifold, const Hull *a, const Hull *b, Vec2 core, Vec2 normal,
                        double between_cores) {
    manifold->normal = normal;
    manifold->distance = between_cores - (a->radius + b->radius);
    manifold->count = 1;
    manifold->points[0] = point_at(core, manifold->distance, normal, b);
    set_slide_levers(manifold, vec_dot(core, normal) - b->radius, b);
}

static Face face_toward(const Hull *hull, Vec2 point) {
    Face face = {-HUGE_VAL, 0};
    for (int i = 0; i < hull->count; i++) {
        const double distance =
            vec_dot(vec_sub(point, hull->corners[i].point), hull->corners[i].normal);
        face.edge = distance > face.distance ? i : face.edge;
        face.distance = max_of(distance, face.distance);
    }
    return face;
}

static void outline_and_circle(Manifold *manifold, const Hull *a, const Hull *b) {
    const Face face = face_toward(a, b->pos);
    const Corner from = a->corners[face.edge];
    const Vec2 past_from = vec_sub(b->pos, from.point);
    const Vec2 past_to = vec_sub(b->pos, a->corners[after(face.edge, a->count)].point);
    const bool before = vec_cross(from.normal, past_from) < 0;
    const bool outside = face.distance >= 0 || a->count == 2;
    if (outside && (before || vec_cross(from.normal, past_to) > 0)) {
        const Vec2 offset = before ? past_from : past_to;
        const double length = vec_length(offset);
        set_only_point(manifold, a, b, b->pos,
                       length > 0 ? vec_scale(offset, 1 / length) : from.normal, length);
    } else {
        set_only_point(manifold, a, b, b->pos, from.normal, face.distance);
    }
}

/* How far b's core lies beyond an edge of a's. */
static inline double distance_beyond(Corner edge, const Hull *b) {
    const Vec2 normal = vec_unrotate(edge.normal, b->rotation);
    double least = b->count > 0 ? HUGE_VAL : 0;
    for (int j = 0; j < b->count; j++) {
        least = min_of(vec_dot(b->corners[j].point, normal), least);
    }
    return least + vec_dot(vec_sub(b->pos, edge.point), edge.normal);
}

/* The edge of `a` that `b` lies farthest beyond. */
HOT Face best_face(const Hull *a, const Hull *b) {
    Face best = {-HUGE_VAL, 0};
    for (int i = 0; i < a->count; i++) {
        const double distance = distance_beyond(a->corners[i], b);
        best.edge = distance > best.distance ? i : best.edge;
        best.distance = max_of(distance, best.distance);
    }
    return best;
}

/* The edge that most directly faces against `normal`, which is in the hull's own frame. */
static int edge_facing(const Hull *hull, Vec2 normal) {
    int best = 0;
    double least = HUGE_VAL;
    for (int i = 0; i < hull->count; i++) {
        const double facing = vec_dot(hull->corners[i].normal, normal);
        best = facing < least ? i : best;
        least = min_of(facing, least);
    }
    return best;
}

/* Rounded shapes may touch corner to corner, along no edge's normal. Returns whether these do. */
static bool round_corners(Manifold *manifold, const Hull *a, const Hull *b, const Vec2 ends_a[2],
                          const Vec2 ends_b[2], double beyond) {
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
static void clip_edges(Manifold *manifold, const Hull *a, const Hull *b, const Vec2 ends_a[2],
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
    const double surface = vec_dot(ends_a[0], manifold->normal) + a->radius;
    const double scale = end_on ? 0 : 1 / (last - first);
    const Vec2 cores[2] = {vec_lerp(ends_b[1], ends_b[0], (low - first) * scale),
                           vec_lerp(ends_b[0], ends_b[1], (last - high) * scale)};
    const double gaps[2] = {vec_dot(cores[0], manifold->normal) - b->radius - surface,
                            vec_dot(cores[1], manifold->normal) - b->radius - surface};
    manifold->count = 2;
    manifold->points[0] = point_at(cores[0], gaps[0], manifold->normal, b);
    manifold->points[1] = point_at(cores[1], gaps[1], manifold->normal, b);
    set_slide_levers(manifold, surface + min_of(gaps[0], gaps[1]), b);
}

/* The ends of the edge of `b` that faces against `normal`. */
static inline void find_facing_ends(Vec2 ends[2], const Hull *b, Vec2 normal) {
    const int edge = edge_facing(b, vec_unrotate(normal, b->rotation));
    ends[0] = vec_add(b->pos, vec_rotate(b->corners[edge].point, b->rotation));
    ends[1] = vec_add(b->pos, vec_rotate(b->corners[after(edge, b->count)].point, b->rotation));
}

static void face_and_outline(Manifold *manifold, const Hull *a, const Hull *b, Face face,
                             double slop) {
    const Corner from = a->corners[face.edge];
    const Vec2 ends_a[2] = {from.point, a->corners[after(face.edge, a->count)].point};
    Vec2 ends_b[2];
    find_facing_ends(ends_b, b, from.normal);
    const double radii = a->radius + b->radius;
    if (radii > 0 && face.distance > -radii * CORE_ROUNDING &&
        round_corners(manifold, a, b, ends_a, ends_b,
                      max_of(face.distance, 0) + slop * CORNER_BONUS)) {
        return;
    }
    manifold->normal = from.normal;
    manifold->distance = face.distance - radii;
    clip_edges(manifold, a, b, ends_a, ends_b, slop);
    /* Sharp corners can reach into each other although neither's edge lies over the other's. */
    if (manifold->count == 0 && manifold->distance < -slop) {
        const bool first_is_deeper =
            vec_dot(ends_b[0], from.normal) < vec_dot(ends_b[1], from.normal);
        set_only_point(manifold, a, b, ends_b[first_is_deeper ? 0 : 1], from.normal, face.distance);
    }
}

HOT Hull seen_from(const Hull *viewer, const Hull *hull) {
    Hull outline = *hull;
    const Vec2 turn =
        vec_unrotate((Vec2){hull->rotation.cos, hull->rotation.sin}, viewer->rotation);
    outline.pos = vec_unrotate(vec_sub(hull->pos, viewer->pos), viewer->rotation);
    outline.rotation = (Rotation){turn.x, turn.y};
    return outline;
}

/* The core of a capsule or a line, in the world. */
typedef struct {
    Vec2 along; /* a unit vector */
    double half, radius;
} Core;

HOT Core core_of(const Hull *hull) {
    const Vec2 along = vec_perp(hull->corners[0].normal);
    return (Core){vec_rotate(along, hull->rotation), vec_dot(hull->corners[1].point, along),
                  hull->radius};
}

/* The manifold of a's side with the part of b that lies over it. `span` leads from a's centre to
 * b's, and `apart` from a's nearest point to b's. */
HOT void side_and_core(Manifold *manifold, Core a, Core b, Vec2 span, Vec2 apart) {
    const Vec2 normal = vec_scale(vec_perp(a.along), vec_cross(a.along, apart) < 0 ? -1 : 1);
    const Vec2 tangent = vec_perp(normal);
    const Vec2 centre = {vec_dot(span, normal) - (a.radius + b.radius), vec_dot(span, tangent)};
    const double slope = vec_dot(b.along, normal) / vec_dot(b.along, tangent);
    const double width = b.half * fabs(vec_dot(b.along, tangent));
    const double ends[2] = {max_of(centre.y - width, -a.half), min_of(centre.y + width, a.half)};
    for (int i = 0; i < 2; i++) {
        manifold->points[i] =
            (ContactPoint){centre.x + (ends[i] - centre.y) * slope, -ends[i], centre.y - ends[i]};
    }
    manifold->normal = normal;
    manifold->count = 2;
    manifold->distance = min_of(manifold->points[0].gap, manifold->points[1].gap);
    manifold->slide_lever_a = a.radius + manifold->distance;
    manifold->slide_lever_b = manifold->slide_lever_a - vec_dot(span, normal);
}

/* A shortcut for two cores that do not cross. Returns false if they do. Only cores that are nearly
 * parallel can touch in two places. */
static bool two_capsules(Manifold *manifold, const Hull *hull_a, const Hull *hull_b, double slop) {
    const Core a = core_of(hull_a);
    const Core b = core_of(hull_b);
    const Vec2 span = vec_sub(hull_b->pos, hull_a->pos);
    const double cosine = vec_dot(a.along, b.along);
    const double sine = vec_cross(a.along, b.along);
    const double on_a = vec_dot(span, a.along);
    const double on_b = vec_dot(span, b.along);
    /* From the point of a's core that is nearest to b's line, to b's core and back again. */
    const double first = sine != 0 ? clamp(vec_cross(span, b.along) / sine, -a.half, a.half) : 0;
    const double t = clamp(first * cosine - on_b, -b.half, b.half);
    const double s = clamp(t * cosine + on_a, -a.half, a.half);
    const Vec2 nearest = vec_add_scaled(span, b.along, t);
    const Vec2 apart = vec_add_scaled(nearest, a.along, -s);
    const double length = vec_length(apart);
    if (!(length > slop)) {
        return false;
    }
    const bool parallel = fabs(sine) < PARALLEL_SINE;
    const double overlap = min_of(on_a + b.half * fabs(cosine), a.half) -
                           max_of(on_a - b.half * fabs(cosine), -a.half);
    if (parallel && overlap > slop && fabs(vec_dot(apart, a.along)) <= FLUSH_BEND * length) {
        side_and_core(manifold, a, b, span, apart);
    } else if (parallel && overlap > slop && fabs(vec_dot(apart, b.along)) <= FLUSH_BEND * length) {
        side_and_core(manifold, b, a, vec_scale(span, -1), vec_scale(apart, -1));
        manifold_swap(manifold);
    } else {
        set_only_point(manifold, hull_a, &(Hull){.pos = span, .radius = b.radius}, nearest,
                       vec_scale(apart, 1 / length), length);
    }
    return true;
}

/* Turns a manifold that was found in the frame of hulls[first] into that of the pair. */
HOT void leave_frame(Manifold *manifold, const Hull *const hulls[2], int first) {
    manifold->normal = vec_rotate(manifold->normal, hulls[first]->rotation);
    if (first == 1) {
        manifold_swap(manifold);
    }
}

FaceHint manifold_of_hulls(Manifold *manifold, const Hull *a, const Hull *b, double slop) {
    if (a->count == 2 && b->count == 2 && two_capsules(manifold, a, b, slop)) {
        return NO_HINT;
    }
    const Hull *const hulls[2] = {a, b};
    if (a->count == 0 || b->count == 0) {
        const int first = a->count == 0;
        const Hull circle = seen_from(hulls[first], hulls[1 - first]);
        outline_and_circle(manifold, hulls[first], &circle);
        leave_frame(manifold, hulls, first);
        return NO_HINT;
    }
    const Hull others[2] = {seen_from(a, b), seen_from(b, a)};
    const Face faces[2] = {best_face(a, &others[0]), best_face(b, &others[1])};
    const int first = faces[1].distance > faces[0].distance + slop * FIRST_FACE_BONUS;
    face_and_outline(manifold, hulls[first], &others[first], faces[first], slop);
    leave_frame(manifold, hulls, first);
    return (FaceHint)(1 + first + 2 * faces[first].edge);
}

/* If the other outline's deepest corner lies on the face, no other face can be much better. */
bool manifold_from_hint(Manifold *manifold, const Hull *a, const Hull *b, double slop,
                        FaceHint hint) {
    const Hull *const hulls[2] = {a, b};
    const int first = (hint - 1) % 2;
    const int edge = (hint - 1) / 2;
    const Hull other = seen_from(hulls[first], hulls[1 - first]);
    const Face face = {distance_beyond(hulls[first]->corners[edge], &other), edge};
    face_and_outline(manifold, hulls[first], &other, face, slop);
    leave_frame(manifold, hulls, first);
    return manifold->count == 2 && manifold->distance > -SHALLOW * slop &&
           min_of(manifold->points[0].gap, manifold->points[1].gap) - manifold->distance <=
               slop * FIRST_FACE_BONUS;
}

void manifold_with_face(Manifold *manifold, Hull a, int face, Hull b, double slop) {
    const Hull other = seen_from(&a, &b);
    const Corner from = a.corners[face];
    const Vec2 ends_a[2] = {from.point, a.corners[after(face, a.count)].point};
    set_only_point(manifold, &a, &other, other.pos, from.normal, distance_beyond(from, &other));
    if (b.count == 0) {
        manifold->count = vec_cross(from.normal, vec_sub(other.pos, ends_a[0])) >= -slop &&
                          vec_cross(from.normal, vec_sub(other.pos, ends_a[1])) <= slop;
    } else {
        Vec2 ends_b[2];
        find_facing_ends(ends_b, &other, from.normal);
        clip_edges(manifold, &a, &other, ends_a, ends_b, slop);
    }
    manifold->normal = vec_rotate(from.normal, a.rotation);
}

void manifold_with_wall(Manifold *manifold, Wall wall, Hull b) {
    const double height = vec_dot(b.pos, wall.normal) - wall.level - b.radius;
    *manifold = (Manifold){wall.normal, height, 0, -b.radius, 1, {{height, 0, 0}}};
    if (b.count == 0) {
        return;
    }
    const Vec2 normal = vec_unrotate(wall.normal, b.rotation);
    const int edge = edge_facing(&b, normal);
    const Vec2 ends[2] = {b.corners[edge].point, b.corners[after(edge, b.count)].point};
    const double lowest = min_of(vec_dot(ends[0], normal), vec_dot(ends[1], normal));
    for (int i = 0; i < 2; i++) {
        manifold->points[i] =
            (ContactPoint){height + vec_dot(ends[i], normal), 0, vec_cross(ends[i], normal)};
    }
    manifold->count = 2;
    manifold->distance = height + lowest;
    manifold->slide_lever_b = lowest - b.radius;
}
