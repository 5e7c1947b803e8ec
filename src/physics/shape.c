#include "shape.h"

#include <string.h>

#include "ticklab/base/trig.h"

int32_t shape_corners(const Shape *shape, Vec2 corners[MAX_POLYGON_POINTS]) {
    const Vec2 half = shape->half;
    switch (shape->kind) {
    case SHAPE_BOX:
        corners[0] = (Vec2){-half.x, -half.y};
        corners[1] = (Vec2){half.x, -half.y};
        corners[2] = half;
        corners[3] = (Vec2){-half.x, half.y};
        return 4;
    case SHAPE_POLYGON:
        memcpy(corners, shape->points, (size_t)shape->point_count * sizeof *corners);
        return shape->point_count;
    case SHAPE_SEGMENT:
        corners[0] = vec_scale(half, -1);
        corners[1] = half;
        return 2;
    default:
        corners[0] = (Vec2){0, 0};
        return 1;
    }
}

int32_t shape_outline(const Shape *shape, Corner outline[MAX_POLYGON_POINTS]) {
    Vec2 points[MAX_POLYGON_POINTS];
    const int32_t point_count = shape_corners(shape, points);
    int32_t count = 0;
    for (int32_t i = 0; i < point_count; i++) {
        const Vec2 edge = vec_sub(points[(i + 1) % point_count], points[i]);
        const double length = vec_length(edge);
        if (length > 0) {
            outline[count++] = (Corner){points[i], {edge.y / length, -edge.x / length}};
        }
    }
    return count;
}

static double radius_of(const Shape *shape) {
    return shape->kind == SHAPE_CIRCLE || shape->kind == SHAPE_SEGMENT ? shape->radius : 0;
}

/* A rectangle between two half discs, each with its own centre 4r / 3pi beyond the end. */
static ShapeMeasures measure_capsule(double half_length, double radius) {
    const double hh = half_length * half_length;
    const double rr = radius * radius;
    ShapeMeasures measures = {2 * half_length, hh / 3, radius, half_length, radius};
    if (radius > 0) {
        const double middle = 4 * half_length * radius;
        const double ends = PI * rr;
        measures.extent = middle + ends;
        measures.gyration =
            (middle / measures.extent) * (hh + rr) / 3 +
            (ends / measures.extent) * (rr / 2 + hh + 8 * half_length * radius / (3 * PI));
    }
    return measures;
}

/* A fan of triangles from the centre of mass. */
static ShapeMeasures measure_polygon(const Corner *outline, int32_t count) {
    ShapeMeasures measures = {.size = HUGE_VAL};
    double moment = 0;
    for (int32_t i = 0; i < count; i++) {
        const Vec2 p = outline[i].point;
        const Vec2 q = outline[(i + 1) % count].point;
        const double area = vec_cross(p, q) / 2;
        measures.extent += area;
        moment += area * (vec_dot(p, p) + vec_dot(p, q) + vec_dot(q, q)) / 6;
        measures.arm = max_of(measures.arm, vec_length(p));
        measures.size = min_of(measures.size, vec_dot(p, outline[i].normal));
    }
    measures.gyration = measures.extent > 0 ? moment / measures.extent : 0;
    return measures;
}

ShapeMeasures shape_measure(const Shape *shape) {
    Corner outline[MAX_POLYGON_POINTS];
    const int32_t count = shape_outline(shape, outline);
    ShapeMeasures measures =
        count > 2
            ? measure_polygon(outline, count)
            : measure_capsule(count == 2 ? vec_length(outline[0].point) : 0, radius_of(shape));
    measures.size = max_of(measures.size, LEAST_SIZE * (measures.arm + measures.radius));
    return measures;
}

double shape_distance(const Shape *shape, Vec2 point) {
    Corner outline[MAX_POLYGON_POINTS];
    const int32_t count = shape_outline(shape, outline);
    double distance = count > 0 ? HUGE_VAL : vec_length(point);
    bool inside = count > 2;
    for (int32_t i = 0; i < count; i++) {
        const Vec2 nearest =
            nearest_on_segment(point, outline[i].point, outline[(i + 1) % count].point);
        distance = min_of(distance, vec_distance(point, nearest));
        inside = inside && vec_dot(vec_sub(point, outline[i].point), outline[i].normal) < 0;
    }
    return (inside ? -distance : distance) - radius_of(shape);
}
