/* Moving, turning and reshaping what is there. */
#include "parts.h"
#include "scene/placing/geometry.h"
#include "ticklab/base/trig.h"

#define ANGLE_GRAIN 0.001

/* A grain is a power of ten, and only dividing by a whole one gives the nearest double. */
static double rounded(double value, double grain) {
    const double near =
        grain < 1 ? round(value * round(1 / grain)) / round(1 / grain) : round(value);
    return clamp(near, -BLOW_UP_SIZE, BLOW_UP_SIZE);
}

static Vec2 rounded_point(Vec2 point, double grain) {
    return (Vec2){rounded(point.x, grain), rounded(point.y, grain)};
}

Vec2 motion_of_point(const Motion *motion, Vec2 point) {
    const Pose frame = {vec_add(motion->about, motion->shift), motion->turn};
    return rounded_point(pose_place(frame, vec_sub(point, motion->about)), motion->grain);
}

static void move_whole_link(LinkDef *link, const Motion *motion) {
    if (link->has_pivot) {
        link->pivot = motion_of_point(motion, link->pivot);
    } else if (link->kind == LINK_SLIDER) {
        link->axis = vec_rotate(link->axis, rotation_from_degrees(motion->turn));
    } else if (link->kind != LINK_WELD && (end_is_fixed(link->a) || end_is_fixed(link->b))) {
        Vec2 *const point = end_is_fixed(link->a) ? &link->a.point : &link->b.point;
        *point = motion_of_point(motion, *point);
    }
}

static bool is_axle_of(const Scene *scene, const LinkDef *link, LinkEnd end, const bool *moved) {
    return link->has_pivot && end_is_among(end, moved) &&
           vec_equal(scene->bodies.items[end.body.hint].pose.pos, link->pivot);
}

/* Only a whole assembly takes its fixed points along. A wheel always takes its axle. It releases
 * `moved`. */
static void move(Editor *editor, bool *moved, bool is_whole, const Motion *motion) {
    Scene *const scene = editor->scene;
    const bool is_idle = motion->turn == 0 && vec_is_zero(motion->shift);
    for (size_t i = 0; i < scene->links.count && !is_idle; i++) {
        LinkDef *const link = &scene->links.items[i];
        const int ends = end_is_among(link->a, moved) + end_is_among(link->b, moved);
        if (ends + is_whole >= 2 || is_axle_of(scene, link, link->a, moved) ||
            is_axle_of(scene, link, link->b, moved)) {
            move_whole_link(link, motion);
        }
    }
    for (size_t i = 0; i < scene->bodies.count && !is_idle; i++) {
        Pose *const pose = &scene->bodies.items[i].pose;
        if (moved[i]) {
            *pose = (Pose){motion_of_point(motion, pose->pos),
                           motion->turn == 0 ? pose->angle
                                             : rounded(pose->angle + motion->turn, ANGLE_GRAIN)};
            editor_note_change(editor);
        }
    }
    free(moved);
}

void edit_move_assembly(Editor *editor, int32_t body, const Motion *motion) {
    move(editor, linked_bodies(editor->scene, body, false), true, motion);
}

void edit_move_alone(Editor *editor, int32_t body, const Motion *motion) {
    bool *const moved = memory_alloc(editor->scene->bodies.count, sizeof *moved);
    moved[body] = true;
    move(editor, moved, false, motion);
}

/* Between those bodies and the rest; NULL unless there is just one. */
static const LinkDef *only_hinge(const Scene *scene, const bool *bodies) {
    const LinkDef *hinge = NULL;
    int count = 0;
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        if (link->kind == LINK_HINGE &&
            end_is_among(link->a, bodies) != end_is_among(link->b, bodies)) {
            hinge = link;
            count++;
        }
    }
    return count == 1 ? hinge : NULL;
}

static Vec2 pivot_of(const Scene *scene, const LinkDef *hinge) {
    if (hinge->has_pivot || end_is_fixed(hinge->a)) {
        return hinge->has_pivot ? hinge->pivot : hinge->a.point;
    }
    return pose_place(scene->bodies.items[hinge->a.body.hint].pose, hinge->a.point);
}

static Vec2 turning_point(const Scene *scene, int32_t body, const LinkDef *hinge) {
    return hinge ? pivot_of(scene, hinge) : scene->bodies.items[body].pose.pos;
}

Vec2 scene_turning_point(const Scene *scene, int32_t body) {
    bool *const welded = linked_bodies(scene, body, true);
    const LinkDef *const hinge = only_hinge(scene, welded);
    free(welded);
    return turning_point(scene, body, hinge);
}

void edit_turn(Editor *editor, int32_t body, double turn, double grain) {
    bool *const welded = linked_bodies(editor->scene, body, true);
    const LinkDef *const hinge = only_hinge(editor->scene, welded);
    const Motion motion = {turning_point(editor->scene, body, hinge), turn, {0, 0}, grain};
    if (hinge) {
        move(editor, welded, false, &motion);
    } else {
        free(welded);
        edit_move_assembly(editor, body, &motion);
    }
}

static Vec2 stretched(Vec2 point, const BodyDef *from, const BodyDef *to) {
    if (from->shape.kind == SHAPE_BOX) {
        return (Vec2){point.x / from->shape.half.x * to->shape.half.x,
                      point.y / from->shape.half.y * to->shape.half.y};
    }
    return body_reach(from) > 0 ? vec_scale(point, body_reach(to) / body_reach(from)) : point;
}

void edit_reshape(Editor *editor, int32_t body, const Shape *shape) {
    Scene *const scene = editor->scene;
    const BodyDef old = scene->bodies.items[body];
    scene->bodies.items[body].shape = *shape;
    for (size_t i = 0; i < 2 * scene->links.count; i++) {
        LinkEnd *const end = i % 2 ? &scene->links.items[i / 2].b : &scene->links.items[i / 2].a;
        if (!end_is_fixed(*end) && end->body.hint == body) {
            end->point = stretched(end->point, &old, &scene->bodies.items[body]);
        }
    }
    editor_note_change(editor);
}
