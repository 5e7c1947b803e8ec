/* Edits to bodies and links: adding, removing, copying, moving, turning and reshaping them. */
#include <string.h>

#include "editor.h"
#include "scene/geometry.h"
#include "ticklab/base/sets.h"
#include "ticklab/base/trig.h"

static bool end_is_among(LinkEnd end, const bool *bodies) {
    return !end_is_fixed(end) && bodies[end.body.hint];
}

/* Adding, removing and copying bodies and links. */

int32_t scene_body_index(const Scene *scene, BodyRef body) {
    const int32_t count = (int32_t)scene->bodies.count;
    for (int32_t i = count - 1; i >= 0; i--) {
        if (body_name_equal(scene->bodies.items[i].name, body.name)) {
            return i;
        }
    }
    return -1;
}

/* By body: whether it is linked to that one, by welds alone or else by any links. Release it with
 * free(). */
static bool *linked_bodies(const Scene *scene, int32_t body, bool by_welds) {
    const int32_t count = (int32_t)scene->bodies.count;
    int32_t *const parents = sets_create(count);
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        if (!end_is_fixed(link->a) && !end_is_fixed(link->b) &&
            (!by_welds || link->kind == LINK_WELD)) {
            sets_join(parents, link->a.body.hint, link->b.body.hint);
        }
    }
    bool *const linked = memory_alloc(scene->bodies.count, sizeof *linked);
    for (int32_t i = 0; i < count; i++) {
        linked[i] = sets_find(parents, i) == sets_find(parents, body);
    }
    free(parents);
    return linked;
}

static bool find_end(const Scene *scene, LinkEnd *end) {
    end->body.hint = end_is_fixed(*end) ? 0 : scene_body_index(scene, end->body);
    return end->body.hint >= 0;
}

static void add_link(Editor *editor, LinkDef link) {
    if (find_end(editor->scene, &link.a) && find_end(editor->scene, &link.b)) {
        ARRAY_PUSH(editor->scene->links, link);
        editor_note_change(editor);
    }
}

/* Corrects the end's index now that `body` is removed. Returns false if it was on that body. */
static bool renumber_end(LinkEnd *end, int32_t body) {
    const bool stays = end_is_fixed(*end) || end->body.hint != body;
    end->body.hint -= end->body.hint > body;
    return stays;
}

static void remove_body(Scene *scene, int32_t body) {
    BodyDef *const gap = &scene->bodies.items[body];
    memmove(gap, gap + 1, (--scene->bodies.count - (size_t)body) * sizeof *gap);
    size_t kept = 0;
    for (size_t i = 0; i < scene->links.count; i++) {
        LinkDef link = scene->links.items[i];
        if (renumber_end(&link.a, body) && renumber_end(&link.b, body)) {
            scene->links.items[kept++] = link;
        }
    }
    scene->links.count = kept;
}

void edit_apply(Editor *editor, const Command *command) {
    Scene *const scene = editor->scene;
    const int32_t body =
        command_names_body(command->kind) ? scene_body_index(scene, command->body) : -1;
    if (command->kind == COMMAND_LINK) {
        add_link(editor, command->link);
    } else if (command->kind == COMMAND_SPAWN) {
        ARRAY_PUSH(scene->bodies, command->spawn);
        editor_name_bodies(editor);
        editor_note_change(editor);
    } else if (body >= 0 && command->kind == COMMAND_REMOVE) {
        remove_body(scene, body);
        editor_note_change(editor);
    } else if (body >= 0) {
        scene->bodies.items[body].type = command->kind == COMMAND_PIN ? BODY_STATIC : BODY_DYNAMIC;
        editor_note_change(editor);
    }
}

void edit_remove_link(Editor *editor, int32_t link) {
    LinkDef *const gap = &editor->scene->links.items[link];
    memmove(gap, gap + 1, (--editor->scene->links.count - (size_t)link) * sizeof *gap);
    editor_note_change(editor);
}

void edit_set_gravity(Editor *editor, Vec2 gravity) {
    editor->scene->settings.world.gravity = gravity;
    editor_note_change(editor);
}

size_t scene_lines_naming(const Scene *scene, BodyName body) {
    size_t count = 0;
    uint32_t last_line = 0;
    for (size_t i = 0; i < scene->mentions.count; i++) {
        const Mention *const mention = &scene->mentions.items[i];
        if (mention->kind == SUBJECT_BODY && mention->number == body.stem &&
            !mention->makes_parts && !mention->key && !mention->must_stay &&
            mention->line != last_line) {
            last_line = mention->line;
            count++;
        }
    }
    return count;
}

AssemblySize scene_assembly_size(const Scene *scene, int32_t body) {
    bool *const linked = linked_bodies(scene, body, false);
    AssemblySize size = {.low = HUGE_VAL, .high = -HUGE_VAL};
    for (int32_t i = (int32_t)scene->bodies.count - 1; i >= 0; i--) {
        if (linked[i]) {
            const BodyDef *const def = &scene->bodies.items[i];
            const double half = body_half_extent(def).x;
            size = (AssemblySize){size.bodies + 1, 0, i, min_of(size.low, def->pose.pos.x - half),
                                  max_of(size.high, def->pose.pos.x + half)};
        }
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        size.links += end_is_among(link->a, linked) || end_is_among(link->b, linked);
    }
    free(linked);
    return size;
}

static LinkEnd end_on_copy(const Scene *scene, LinkEnd end, const int32_t *copies) {
    if (!end_is_fixed(end)) {
        end.body =
            (BodyRef){scene->bodies.items[copies[end.body.hint]].name, copies[end.body.hint]};
    }
    return end;
}

int32_t edit_duplicate(Editor *editor, int32_t body) {
    Scene *const scene = editor->scene;
    const size_t body_count = scene->bodies.count;
    const size_t link_count = scene->links.count;
    bool *const linked = linked_bodies(scene, body, false);
    int32_t *const copies = memory_alloc(body_count, sizeof *copies);
    for (size_t i = 0; i < body_count; i++) {
        BodyDef copy = scene->bodies.items[i];
        copy.name = (BodyName){0, 0};
        copy.line = 0;
        copies[i] = (int32_t)scene->bodies.count;
        if (linked[i]) {
            ARRAY_PUSH(scene->bodies, copy);
        }
    }
    editor_name_bodies(editor);
    for (size_t i = 0; i < link_count; i++) {
        LinkDef copy = scene->links.items[i];
        if (end_is_among(copy.a, linked) || end_is_among(copy.b, linked)) {
            copy.line = 0;
            copy.a = end_on_copy(scene, copy.a, copies);
            copy.b = end_on_copy(scene, copy.b, copies);
            ARRAY_PUSH(scene->links, copy);
        }
    }
    const int32_t copy = copies[body];
    FREE_ALL(linked, copies);
    editor_note_change(editor);
    return copy;
}

/* Moving, turning and reshaping what is there. */

#define ANGLE_GRAIN 0.001

/* Rounds to a multiple of `grain`, a power of ten. It divides by 100 and does not multiply by 0.01,
 * because only that gives the double nearest to the decimal. */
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

/* Moves the bodies that are marked in `moved`, and frees that array. Points where links are fixed
 * to the world move only if `is_whole`, which is for a whole assembly. A hinge at the centre of a
 * moved body is its axle, and always moves. */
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

/* The hinge that joins those bodies to the rest of the scene; NULL unless there is exactly one. */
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

/* The hinge's pivot, or the body's centre if `hinge` is NULL. */
static Vec2 turning_point(const Scene *scene, int32_t body, const LinkDef *hinge) {
    if (!hinge) {
        return scene->bodies.items[body].pose.pos;
    }
    if (hinge->has_pivot || end_is_fixed(hinge->a)) {
        return hinge->has_pivot ? hinge->pivot : hinge->a.point;
    }
    return pose_place(scene->bodies.items[hinge->a.body.hint].pose, hinge->a.point);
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

/* A polygon from points in any order. */

static int compare_points(const void *left, const void *right) {
    const Vec2 *const a = left;
    const Vec2 *const b = right;
    return a->x != b->x ? ORDER_OF(a->x, b->x) : ORDER_OF(a->y, b->y);
}

/* Andrew's monotone chain: the lower side from left to right, and then the upper one back. */
static PointList convex_hull(PointList sorted) {
    qsort(sorted.points, (size_t)sorted.count, sizeof(Vec2), compare_points);
    PointList hull = {.count = 0};
    for (int side = 0; side < 2 && sorted.count > 0; side++) {
        const int start = hull.count;
        for (int i = 0; i < sorted.count; i++) {
            const Vec2 next = sorted.points[side == 0 ? i : sorted.count - 1 - i];
            while (hull.count >= start + 2 &&
                   vec_cross(vec_sub(hull.points[hull.count - 1], hull.points[hull.count - 2]),
                             vec_sub(next, hull.points[hull.count - 1])) <= 0) {
                hull.count--;
            }
            hull.points[hull.count++] = next;
        }
        hull.count--;
    }
    return hull;
}

_Static_assert(2 * MAX_POLYGON_POINTS <= MAX_TYPED_POINTS, "both sides of a hull fit a list");

bool edit_make_polygon(Editor *editor, const PointList *points, BodyDef *body) {
    PointList hull = convex_hull(*points);
    Diagnostics unused = {0};
    Vec2 centroid;
    const bool good = polygon_normalise(&(ValueContext){"", NO_PLACE, &unused}, &hull, &centroid) &&
                      editor_may_keep(editor, (size_t)hull.count * sizeof(Vec2));
    diagnostics_free(&unused);
    if (good) {
        body->shape.points =
            arena_copy(&editor->scene->arena, hull.points, (size_t)hull.count, sizeof(Vec2));
        body->shape.point_count = hull.count;
        body->pose.pos = vec_add(body->pose.pos, centroid);
    }
    return good;
}
