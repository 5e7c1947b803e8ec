/* The kernel for pairs of boxes: a part of template.h. It gives what
 * manifold.c gives for the same boxes as polygons, without a branch. */

typedef struct {
    WideVec pos, axis, half; /* `axis` is the box's own x */
} WideBox;

/* `value`, negated where `sign` is negative. */
KERNEL_PART Wide times_sign(Wide value, Wide sign) {
    return (Wide)((WideMask)value ^ ((WideMask)sign & (WideMask)wide_of(-0.0)));
}

KERNEL_PART WideBox load_box(HullColumns *hull, int elem) {
    return (WideBox){{COLUMN(hull->x), COLUMN(hull->y)},
                     {COLUMN(hull->cos), COLUMN(hull->sin)},
                     {COLUMN(hull->half_x), COLUMN(hull->half_y)}};
}

KERNEL_PART WideBox pick_box(WideMask first, const WideBox *a, const WideBox *b) {
    return (WideBox){pick_vec(first, a->pos, b->pos), pick_vec(first, a->axis, b->axis),
                     pick_vec(first, a->half, b->half)};
}

/* The same box, described with its other axis as x except where `kept`. */
KERNEL_PART WideBox turn_unless(WideMask kept, const WideBox *box) {
    const WideBox turned = {box->pos, {-box->axis.y, box->axis.x}, {box->half.y, box->half.x}};
    return pick_box(kept, box, &turned);
}

/* How far `other` lies beyond the box's faces, along each of its axes. */
KERNEL_PART WideVec beyond_faces(const WideBox *box, const WideBox *other) {
    const WideVec centre =
        seen_along(box->axis, (WideVec){other->pos.x - box->pos.x, other->pos.y - box->pos.y});
    const WideVec turn = seen_along(box->axis, other->axis);
    const Wide c = wide_abs(turn.x);
    const Wide s = wide_abs(turn.y);
    return (WideVec){wide_abs(centre.x) - box->half.x - (c * other->half.x + s * other->half.y),
                     wide_abs(centre.y) - box->half.y - (s * other->half.x + c * other->half.y)};
}

/* Writes the levers of the body that the normal leaves and of the one it meets. Where `swapped`,
 * those are b and a. */
KERNEL_PART void store_levers(double *of_a, double *of_b, int elem, WideMask swapped, Wide leaving,
                              Wide meeting) {
    COLUMN(of_a) = wide_pick(swapped, -meeting, leaving);
    COLUMN(of_b) = wide_pick(swapped, -leaving, meeting);
}

/* Clips the near edge of `other` to the width of the face across the x of `box`. */
KERNEL_PART void clip_to_face(BoxBatch *out, int elem, const WideBox *box, const WideBox *other,
                              WideMask swapped) {
    const WideVec span = {other->pos.x - box->pos.x, other->pos.y - box->pos.y};
    const Wide side = seen_along(box->axis, span).x;
    const WideVec normal = {times_sign(box->axis.x, side), times_sign(box->axis.y, side)};
    const WideVec facing = seen_along(normal, other->axis);
    const WideBox near = turn_unless((WideMask)(wide_abs(facing.x) > wide_abs(facing.y)), other);
    /* From here on x runs out of the face and y along it. */
    const WideVec tilt = seen_along(normal, near.axis);
    const WideVec centre = seen_along(normal, span);
    const Wide slope = -tilt.y / tilt.x;
    const Wide depth = near.half.x * wide_abs(tilt.x);
    const Wide width = near.half.y * wide_abs(tilt.x);
    const WideVec middle = {centre.x - depth - box->half.x, centre.y + depth * slope};
    const Wide low = wide_max(middle.y - width, -box->half.y);
    const Wide high = wide_min(middle.y + width, box->half.y);
    COLUMN(out->normal_x) = wide_pick(swapped, -normal.x, normal.x);
    COLUMN(out->normal_y) = wide_pick(swapped, -normal.y, normal.y);
    COLUMN(out->width) = high - low;
    COLUMN(out->gap[0]) = middle.x + (low - middle.y) * slope;
    COLUMN(out->gap[1]) = middle.x + (high - middle.y) * slope;
    store_levers(out->lever_a[0], out->lever_b[0], elem, swapped, -low, centre.y - low);
    store_levers(out->lever_a[1], out->lever_b[1], elem, swapped, -high, centre.y - high);
    const Wide level = box->half.x + wide_min(COLUMN(out->gap[0]), COLUMN(out->gap[1]));
    store_levers(out->slide_lever_a, out->slide_lever_b, elem, swapped, level, level - centre.x);
}

KERNEL void collide_boxes(BoxBatch *batches, size_t count) {
    for (size_t i = 0; i < count; i += SIMD_WIDTH) {
        BoxBatch *const batch = &batches[i / BATCH_WIDTH];
        const int elem = (int)(i % BATCH_WIDTH);
        const WideBox a = load_box(&batch->hulls[0], elem);
        const WideBox b = load_box(&batch->hulls[1], elem);
        const WideVec beyond_a = beyond_faces(&a, &b);
        const WideVec beyond_b = beyond_faces(&b, &a);
        const WideMask swapped = (WideMask)(wide_max(beyond_b.x, beyond_b.y) >
                                            wide_max(beyond_a.x, beyond_a.y) +
                                                COLUMN(batch->slop) * wide_of(FIRST_FACE_BONUS));
        const WideVec beyond = pick_vec(swapped, beyond_b, beyond_a);
        const WideBox first = pick_box(swapped, &b, &a);
        const WideBox other = pick_box(swapped, &a, &b);
        const WideBox box = turn_unless((WideMask)(beyond.x > beyond.y), &first);
        COLUMN(batch->distance) = wide_max(beyond.x, beyond.y);
        clip_to_face(batch, elem, &box, &other, swapped);
    }
}
