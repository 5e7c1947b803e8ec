/* Edits to bodies and links: adding, removing, copying, moving and turning them. */
#include <string.h>

#include "controls.h"
#include "scene/geometry.h"
#include "ticklab/base/sets.h"
#include "ticklab/base/trig.h"

static bool end_is_among(LinkEnd end, const bool *bodies) {
    return !end_is_fixed(end) && bodies[end.body.hint];
}

/* Whether it has an end on one of those bodies, and none on any other. */
static bool link_is_within(const LinkDef *link, const bool *bodies) {
    const bool has_a = end_is_among(link->a, bodies);
    const bool has_b = end_is_among(link->b, bodies);
    return (has_a || has_b) && (has_a || end_is_fixed(link->a)) && (has_b || end_is_fixed(link->b));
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

/* Returns, for each body, whether it is connected to `body`: through welds if `by_welds`, and
 * otherwise through any links. Release it with free(). */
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

bool *scene_assembly(const Scene *scene, int32_t body) {
    return linked_bodies(scene, body, false);
}

bool *scene_one_body(const Scene *scene, int32_t body) {
    bool *const bodies = memory_alloc(scene->bodies.count, sizeof *bodies);
    bodies[body] = true;
    return bodies;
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

void edit_remove_bodies(Editor *editor, const bool *bodies) {
    Scene *const scene = editor->scene;
    int32_t *const new_indices = memory_alloc(scene->bodies.count, sizeof *new_indices);
    for (int32_t i = 0, kept = 0; i < (int32_t)scene->bodies.count; kept += !bodies[i++]) {
        new_indices[i] = kept;
        if (bodies[i] && body_name_equal(scene->bodies.items[i].name, scene->camera.follow.name)) {
            scene->camera.follow = NO_BODY_REF;
        }
    }
    ARRAY_KEEP_IF(scene->bodies, i, !bodies[i]);
    ARRAY_KEEP_IF(scene->links, i,
                  !end_is_among(scene->links.items[i].a, bodies) &&
                      !end_is_among(scene->links.items[i].b, bodies));
    for (LinkDef *link = scene->links.items; link && link < scene->links.items + scene->links.count;
         link++) {
        link->a.body.hint = end_is_fixed(link->a) ? 0 : new_indices[link->a.body.hint];
        link->b.body.hint = end_is_fixed(link->b) ? 0 : new_indices[link->b.body.hint];
    }
    free(new_indices);
    editor_note_change(editor);
}

void edit_apply(Editor *editor, const Command *command) {
    Scene *const scene = editor->scene;
    const int32_t body =
        command_names_body(command->kind) ? scene_body_index(scene, command->body) : -1;
    if (command->kind == COMMAND_LINK) {
        add_link(editor, command->link);
    } else if (command->kind == COMMAND_SPAWN) {
        ARRAY_PUSH(scene->bodies, command->spawn);
        body_round_place(ARRAY_LAST(scene->bodies), FINEST_GRAIN);
        editor_name_bodies(editor);
        editor_note_change(editor);
    } else if (body >= 0 && command->kind == COMMAND_REMOVE) {
        bool *const removed = scene_one_body(scene, body);
        edit_remove_bodies(editor, removed);
        free(removed);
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

size_t scene_lines_naming(const Scene *scene, const bool *bodies) {
    bool *const is_named = names_flags(scene->names);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        is_named[scene->bodies.items[i].name.stem] = bodies[i];
    }
    size_t count = 0;
    uint32_t last_line = 0;
    for (size_t i = 0; i < scene->mentions.count; i++) {
        const Mention *const mention = &scene->mentions.items[i];
        if (mention->kind == SUBJECT_BODY && is_named[mention->number] && !mention->makes_parts &&
            !mention->key && !mention->must_stay && mention->line != last_line) {
            last_line = mention->line;
            count++;
        }
    }
    free(is_named);
    return count;
}

GroupSize scene_group_size(const Scene *scene, const bool *bodies) {
    GroupSize size = {.across = EMPTY_RANGE};
    for (int32_t i = (int32_t)scene->bodies.count - 1; i >= 0; i--) {
        if (bodies[i]) {
            const BodyDef *const def = &scene->bodies.items[i];
            const double half = body_half_extent(def).x;
            size.bodies++;
            size.first = i;
            size.across = range_widened(range_widened(size.across, def->pose.pos.x - half),
                                        def->pose.pos.x + half);
            size.is_anchored |= def->type != BODY_DYNAMIC;
        }
    }
    for (const LinkDef *link = scene->links.items;
         link && link < scene->links.items + scene->links.count; link++) {
        if (link_is_within(link, bodies)) {
            size.links++;
            size.is_anchored |= end_is_fixed(link->a) || end_is_fixed(link->b);
        }
    }
    return size;
}

GroupSize scene_assembly_size(const Scene *scene, int32_t body) {
    bool *const assembly = scene_assembly(scene, body);
    const GroupSize size = scene_group_size(scene, assembly);
    free(assembly);
    return size;
}

static LinkEnd end_on_copy(const Scene *scene, LinkEnd end, const int32_t *copies) {
    if (!end_is_fixed(end)) {
        end.body =
            (BodyRef){scene->bodies.items[copies[end.body.hint]].name, copies[end.body.hint]};
    }
    return end;
}

/* A link with controls gets its own name and rules, so that the copy can be given other keys. */
static bool copy_link(Editor *editor, ControlIndex *index, LinkDef original, const int32_t *copies,
                      bool with_controls) {
    Scene *const scene = editor->scene;
    const Controls controls = controls_of(index, &original);
    const bool has_controls = controls.drive != DRIVE_OFF || controls.release != RELEASE_OFF;
    LinkDef copy = original;
    copy.line = 0;
    copy.last_run = (LinkRecord){0};
    copy.name = has_controls ? (LinkName){0} : copy.name;
    copy.a = end_on_copy(scene, copy.a, copies);
    copy.b = end_on_copy(scene, copy.b, copies);
    ARRAY_PUSH(scene->links, copy);
    return !with_controls || controls_copy(index, editor, &original, ARRAY_LAST(scene->links));
}

bool *edit_duplicate(Editor *editor, const bool *bodies, bool with_controls) {
    Scene *const scene = editor->scene;
    const size_t body_count = scene->bodies.count;
    const size_t link_count = scene->links.count;
    int32_t *const copies = memory_alloc(body_count, sizeof *copies);
    for (size_t i = 0; i < body_count; i++) {
        BodyDef copy = scene->bodies.items[i];
        copy.name = (BodyName){0, 0};
        copy.line = 0;
        copies[i] = (int32_t)scene->bodies.count;
        if (bodies[i]) {
            ARRAY_PUSH(scene->bodies, copy);
        }
    }
    editor_name_bodies(editor);
    ControlIndex *const index = controls_open(scene);
    bool good = true;
    for (size_t i = 0; i < link_count && good; i++) {
        if (link_is_within(&scene->links.items[i], bodies)) {
            good = copy_link(editor, index, scene->links.items[i], copies, with_controls);
        }
    }
    controls_close(index);
    free(copies);
    editor_note_change(editor);
    if (!good) {
        return NULL;
    }
    bool *const is_copy = memory_alloc(scene->bodies.count, sizeof *is_copy);
    memset(is_copy + body_count, true, scene->bodies.count - body_count);
    return is_copy;
}

/* Moving and turning bodies. */

#define ANGLE_GRAIN 0.001
enum { LIFTS_PER_RADIUS = 20 };

static Vec2 exact_motion_of(const Motion *motion, Vec2 point) {
    const Pose frame = {vec_add(motion->about, motion->shift), motion->turn};
    return pose_place(frame, vec_sub(point, motion->about));
}

Vec2 motion_of_point(const Motion *motion, Vec2 point) {
    return point_rounded(exact_motion_of(motion, point), motion->grain);
}

Vec2 motion_of_direction(const Motion *motion, Vec2 direction) {
    const Vec2 turned = vec_rotate(direction, rotation_from_degrees(motion->turn));
    const Vec2 rounded = point_rounded(turned, min_of(motion->grain, ANGLE_GRAIN));
    return motion->turn == 0 || vec_is_zero(rounded) ? turned : rounded;
}

static void move_whole_link(LinkDef *link, const Motion *motion) {
    if (link->has_pivot) {
        link->pivot = motion_of_point(motion, link->pivot);
    } else if (link->kind == LINK_SLIDER) {
        link->axis = motion_of_direction(motion, link->axis);
    } else if (link->kind != LINK_WELD && (end_is_fixed(link->a) || end_is_fixed(link->b))) {
        Vec2 *const point = end_is_fixed(link->a) ? &link->a.point : &link->b.point;
        *point = motion_of_point(motion, *point);
    }
}

static bool is_axle_of(const Scene *scene, const LinkDef *link, LinkEnd end, const bool *moved) {
    return link->has_pivot && end_is_among(end, moved) &&
           vec_equal(scene->bodies.items[end.body.hint].pose.pos, link->pivot);
}

/* Points where links are fixed to the world move only if `takes_anchors`. A hinge at the centre of
 * a moved body is its axle, and always moves. */
static void move(Editor *editor, const bool *moved, bool takes_anchors, const Motion *motion) {
    Scene *const scene = editor->scene;
    const bool is_idle = motion->turn == 0 && vec_is_zero(motion->shift);
    for (size_t i = 0; i < scene->links.count && !is_idle; i++) {
        LinkDef *const link = &scene->links.items[i];
        const bool is_anchor = end_is_fixed(link->a) || end_is_fixed(link->b);
        if ((link_is_within(link, moved) && (takes_anchors || !is_anchor)) ||
            is_axle_of(scene, link, link->a, moved) || is_axle_of(scene, link, link->b, moved)) {
            move_whole_link(link, motion);
        }
    }
    for (size_t i = 0; i < scene->bodies.count && !is_idle; i++) {
        BodyDef *const body = &scene->bodies.items[i];
        if (moved[i]) {
            const double angle = body->pose.angle + motion->turn;
            body->pose = (Pose){exact_motion_of(motion, body->pose.pos),
                                motion->turn == 0 ? angle : number_on_grain(angle, ANGLE_GRAIN)};
            body_round_place(body, motion->grain);
            editor_note_change(editor);
        }
    }
}

void edit_move(Editor *editor, const bool *bodies, const Motion *motion) {
    move(editor, bodies, true, motion);
}

void edit_move_assembly(Editor *editor, int32_t body, const Motion *motion) {
    bool *const assembly = scene_assembly(editor->scene, body);
    move(editor, assembly, true, motion);
    free(assembly);
}

void edit_move_alone(Editor *editor, int32_t body, const Motion *motion) {
    bool *const moved = scene_one_body(editor->scene, body);
    move(editor, moved, false, motion);
    free(moved);
}

/* How far a circle must rise to lie in no static body outside its assembly. If it is buried more
 * deeply than its diameter, that is taken to be on purpose. */
static double lift_out_of_ground(const Scene *scene, const BodyDef *circle, const bool *assembly,
                                 double lift, double grain) {
    const double radius = circle->shape.radius;
    for (double tried = lift; tried <= lift + 2 * radius;) {
        const Vec2 centre = {circle->pose.pos.x, circle->pose.pos.y + tried};
        double depth = 0;
        for (size_t i = 0; i < scene->bodies.count; i++) {
            const BodyDef *const other = &scene->bodies.items[i];
            if (other->type == BODY_STATIC && !assembly[i] && other->shape.kind != SHAPE_PARTICLE) {
                depth = max_of(depth, radius - body_clearance(other, centre));
            }
        }
        if (depth < grain) {
            return tried;
        }
        tried += max_of(depth, radius / LIFTS_PER_RADIUS);
    }
    return lift;
}

void edit_lift_clear(Editor *editor, int32_t body, double grain) {
    const Scene *const scene = editor->scene;
    const BodyDef *const def = &scene->bodies.items[body];
    const WorldDef *const world = &scene->settings.world;
    bool *const assembly = scene_assembly(scene, body);
    const double lowest = def->pose.pos.y - body_half_extent(def).y;
    Motion motion = {.grain = grain};
    motion.shift.y = walls_have_floor(world->walls) ? max_of(0, world->origin.y - lowest) : 0;
    if (def->shape.kind == SHAPE_CIRCLE) {
        motion.shift.y = lift_out_of_ground(scene, def, assembly, motion.shift.y, grain);
    }
    if (scene_group_size(scene, assembly).is_anchored) {
        edit_move_alone(editor, body, &motion);
    } else {
        edit_move(editor, assembly, &motion);
    }
    free(assembly);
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
        edit_move_assembly(editor, body, &motion);
    }
    free(welded);
}
