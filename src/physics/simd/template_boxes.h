/* The kernel for pairs of boxes: a part of template.h. It gives what
 * manifold.c gives for the same boxes as polygons, without a branch. */

typedef struct {
    Lanes x, y;
} LaneVec;

typedef struct {
    LaneVec pos, axis, half; /* `axis` is the box's own x */
} LaneBox;

KERNEL_PART Lanes lanes_abs(Lanes value) {
    return (Lanes)((LaneMask)value & ~(LaneMask)lanes_of(-0.0));
}

/* `value`, negated where `sign` is negative. */
KERNEL_PART Lanes times_sign(Lanes value, Lanes sign) {
    return (Lanes)((LaneMask)value ^ ((LaneMask)sign & (LaneMask)lanes_of(-0.0)));
}

KERNEL_PART LaneVec pick_vec(LaneMask first, LaneVec a, LaneVec b) {
    return (LaneVec){lanes_pick(first, a.x, b.x), lanes_pick(first, a.y, b.y)};
}

/* `v` in the frame whose x is `axis`. */
KERNEL_PART LaneVec seen_along(LaneVec axis, LaneVec v) {
    return (LaneVec){axis.x * v.x + axis.y * v.y, axis.x * v.y - axis.y * v.x};
}

KERNEL_PART LaneBox load_box(HullColumns *hull, int lane) {
    return (LaneBox){{COLUMN(hull->x), COLUMN(hull->y)},
                     {COLUMN(hull->cos), COLUMN(hull->sin)},
                     {COLUMN(hull->half_x), COLUMN(hull->half_y)}};
}

KERNEL_PART LaneBox pick_box(LaneMask first, const LaneBox *a, const LaneBox *b) {
    return (LaneBox){pick_vec(first, a->pos, b->pos), pick_vec(first, a->axis, b->axis),
                     pick_vec(first, a->half, b->half)};
}

/* The same box, described with its other axis as x except where `kept`. */
KERNEL_PART LaneBox turn_unless(LaneMask kept, const LaneBox *box) {
    const LaneBox turned = {box->pos, {-box->axis.y, box->axis.x}, {box->half.y, box->half.x}};
    return pick_box(kept, box, &turned);
}

/* How far `other` lies beyond the box's faces, along each of its axes. */
KERNEL_PART LaneVec beyond_faces(const LaneBox *box, const LaneBox *other) {
    const LaneVec centre =
        seen_along(box->axis, (LaneVec){other->pos.x - box->pos.x, other->pos.y - box->pos.y});
    const LaneVec turn = seen_along(box->axis, other->axis);
    const Lanes c = lanes_abs(turn.x);
    const Lanes s = lanes_abs(turn.y);
    return (LaneVec){lanes_abs(centre.x) - box->half.x - (c * other->half.x + s * other->half.y),
                     lanes_abs(centre.y) - box->half.y - (s * other->half.x + c * other->half.y)};
}

/* Writes the levers of the body that the normal leaves and of the one it meets. Where `swapped`,
 * those are b and a. */
KERNEL_PART void store_levers(double *of_a, double *of_b, int lane, LaneMask swapped, Lanes leaving,
                              Lanes meeting) {
    COLUMN(of_a) = lanes_pick(swapped, -meeting, leaving);
    COLUMN(of_b) = lanes_pick(swapped, -leaving, meeting);
}

/* Clips the near edge of `other` to the width of the face across the x of `box`. */
KERNEL_PART void clip_to_face(BoxBatch *out, int lane, const LaneBox *box, const LaneBox *other,
                              LaneMask swapped) {
    const LaneVec span = {other->pos.x - box->pos.x, other->pos.y - box->pos.y};
    const Lanes side = seen_along(box->axis, span).x;
    const LaneVec normal = {times_sign(box->axis.x, side), times_sign(box->axis.y, side)};
    const LaneVec facing = seen_along(normal, other->axis);
    const LaneBox near = turn_unless((LaneMask)(lanes_abs(facing.x) > lanes_abs(facing.y)), other);
    /* From here on x runs out of the face and y along it. */
    const LaneVec tilt = seen_along(normal, near.axis);
    const LaneVec centre = seen_along(normal, span);
    const Lanes slope = -tilt.y / tilt.x;
    const Lanes depth = near.half.x * lanes_abs(tilt.x);
    const Lanes width = near.half.y * lanes_abs(tilt.x);
    const LaneVec middle = {centre.x - depth - box->half.x, centre.y + depth * slope};
    const Lanes low = lanes_max(middle.y - width, -box->half.y);
    const Lanes high = lanes_min(middle.y + width, box->half.y);
    COLUMN(out->normal_x) = lanes_pick(swapped, -normal.x, normal.x);
    COLUMN(out->normal_y) = lanes_pick(swapped, -normal.y, normal.y);
    COLUMN(out->width) = high - low;
    COLUMN(out->gap[0]) = middle.x + (low - middle.y) * slope;
    COLUMN(out->gap[1]) = middle.x + (high - middle.y) * slope;
    store_levers(out->lever_a[0], out->lever_b[0], lane, swapped, -low, centre.y - low);
    store_levers(out->lever_a[1], out->lever_b[1], lane, swapped, -high, centre.y - high);
    const Lanes level = box->half.x + lanes_min(COLUMN(out->gap[0]), COLUMN(out->gap[1]));
    store_levers(out->slide_lever_a, out->slide_lever_b, lane, swapped, level, level - centre.x);
}

KERNEL void meet_boxes(BoxBatch *batches, size_t count) {
    for (BoxBatch *batch = batches; batch < batches + count; batch++) {
        for (int lane = 0; lane < BATCH_WIDTH; lane += LANES) {
            const LaneBox a = load_box(&batch->hulls[0], lane);
            const LaneBox b = load_box(&batch->hulls[1], lane);
            const LaneVec beyond_a = beyond_faces(&a, &b);
            const LaneVec beyond_b = beyond_faces(&b, &a);
            const LaneMask swapped =
                (LaneMask)(lanes_max(beyond_b.x, beyond_b.y) >
                           lanes_max(beyond_a.x, beyond_a.y) +
                               COLUMN(batch->slop) * lanes_of(FIRST_FACE_BONUS));
            const LaneVec beyond = pick_vec(swapped, beyond_b, beyond_a);
            const LaneBox first = pick_box(swapped, &b, &a);
            const LaneBox other = pick_box(swapped, &a, &b);
            const LaneBox box = turn_unless((LaneMask)(beyond.x > beyond.y), &first);
            COLUMN(batch->distance) = lanes_max(beyond.x, beyond.y);
            clip_to_face(batch, lane, &box, &other, swapped);
        }
    }
}
