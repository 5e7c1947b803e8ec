/* Makes one body or link from its keys, and checks that the keys fit together. */
#include <string.h>

#include "part_keys.h"
#include "ticklab/base/trig.h"

#define SEGMENT_ENDS (KEY_BIT(BODY_KEY_FROM) | KEY_BIT(BODY_KEY_TO))

void body_take_keys(Reader *reader, ShapeKind shape, KeySet except, BodyKeys *out) {
    *out = (BodyKeys){.body = body_def_default(shape),
                      .allowed = keys_allowed(&BODY_KEYS, shape) & ~except};
    out->given = reader_take_keys(reader, &BODY_KEYS, out->allowed, out);
    out->body.group = scene_group(reader->scene, out->body.group);
}

/* Moves the body to its centre of mass, which is at `offset` in the frame that was typed. */
static void move_to_centre(BodyDef *body, Vec2 offset, double angle) {
    body->pose.pos = vec_add(body->pose.pos, vec_rotate(offset, rotation_from_degrees(angle)));
}

static bool complete_segment(const Reader *reader, BodyKeys *keys) {
    BodyDef *const body = &keys->body;
    body->shape.half = vec_scale(vec_sub(keys->to, keys->from), 0.5);
    /* Without `pos`, the ends are places in the world, and the segment turns about its middle. */
    move_to_centre(body, vec_scale(vec_add(keys->from, keys->to), 0.5),
                   keys->given & KEY_BIT(BODY_KEY_POS) ? body->pose.angle : 0);
    return vec_length(body->shape.half) >= 1e-9 ||
           reader_error(reader, "to", "a segment needs two different ends");
}

bool body_complete(Reader *reader, BodyKeys *keys) {
    BodyDef *const body = &keys->body;
    const KeySet given = keys->given;
    if (!reader_require(reader, &BODY_KEYS, given,
                        keys->allowed & keys_required(&BODY_KEYS, body->shape.kind))) {
        return false;
    }
    if (given & KEY_BIT(BODY_KEY_DENSITY) && body->mass > 0) {
        return reader_error(reader, "density", "%s",
                            body->shape.kind == SHAPE_PARTICLE
                                ? "a particle has no size; give its mass"
                                : "give mass or density, not both");
    }
    if (given & KEY_BIT(BODY_KEY_SIZE)) {
        body->shape.half = vec_scale(keys->size, 0.5);
    }
    if (given & KEY_BIT(BODY_KEY_POINTS)) {
        move_to_centre(body, keys->centroid, body->pose.angle);
    }
    return (!(given & SEGMENT_ENDS) || complete_segment(reader, keys)) &&
           bodies_are_in_range(reader, body, 1);
}

static bool is_in_range(Vec2 v) {
    return fabs(v.x) <= BLOW_UP_SIZE && fabs(v.y) <= BLOW_UP_SIZE;
}

bool bodies_are_in_range(const Reader *reader, const BodyDef *bodies, size_t count) {
    for (const BodyDef *body = bodies; body < bodies + count; body++) {
        bool good = is_in_range(body->pose.pos) && is_in_range(body->vel);
        for (int i = 0; i < body->shape.point_count; i++) {
            good = good && is_in_range(body->shape.points[i]);
        }
        if (!good) {
            return reader_error(reader, NULL, "this gives a body a position or velocity past %g",
                                BLOW_UP_SIZE);
        }
    }
    return true;
}

void bodies_name(Reader *reader, const Item *name, bool is_group, BodyDef *bodies, size_t count,
                 NameEntry first) {
    const NameEntry group = {.kind = NAME_GROUP, .lanes = first.lanes};
    bool good = name && (!is_group || reader_define(reader, name, 0, group) != 0);
    for (size_t i = 0; i < count && good; i++) {
        bodies[i].name.stem = reader_define(reader, name, is_group ? (uint32_t)i + 1 : 0, first);
        good = bodies[i].name.stem != 0;
        first.index += first.index != NOT_INITIAL;
    }
}

bool bodies_add(Reader *reader, const BodyDef *body, int64_t count, const Item *name,
                bool is_group) {
    Scene *const scene = reader->scene;
    const size_t first = scene->bodies.count;
    if (!reader_has_room(reader, QUOTA_BODIES, first, count)) {
        return false;
    }
    ARRAY_RESERVE(scene->bodies, first + (size_t)count);
    for (int64_t i = 0; i < count; i++) {
        BodyDef *const added = &scene->bodies.items[scene->bodies.count++];
        *added = *body;
        added->line = reader->line->number;
        added->pose.pos.x = (double)NAN; /* See body_is_placed. */
    }
    bodies_name(reader, name, is_group, &scene->bodies.items[first], (size_t)count,
                (NameEntry){.index = (int32_t)first});
    return true;
}

/* In "circle radius 2", radius is a key that lacks its =, and not the body's name. */
static bool is_followed_by_number(const Reader *reader, const Item *item) {
    const Item *const end = reader->statement.items.items + reader->statement.items.count;
    const Item *const next = item + 1;
    return next < end && !next->key && strchr("0123456789-+.(", *next->value) &&
           key_find(&BODY_KEYS, ALL_KEYS, item->value) >= 0;
}

const Item *reader_take_name(Reader *reader, NameKind kind) {
    Item *const item = reader_peek_word(reader);
    const bool follows_key = item && item > reader->statement.items.items && item[-1].key;
    if (!item || follows_key || is_followed_by_number(reader, item)) {
        return NULL;
    }
    item->taken = true;
    const char *const problem = name_problem(item->value, kind);
    if (problem) {
        const ValueContext context = reader_item_context(reader, item);
        value_error(&context, "'%.60s' is neither key=value nor a name: %s", item->value, problem);
        return NULL;
    }
    return item;
}

#define ENDS (KEY_BIT(LINK_KEY_A) | KEY_BIT(LINK_KEY_B))
#define SPRING_KEYS (KEY_BIT(LINK_KEY_STIFFNESS) | KEY_BIT(LINK_KEY_DAMPING))
#define EFFORTS (KEY_BIT(LINK_KEY_TORQUE) | KEY_BIT(LINK_KEY_FORCE))

KeySet link_take_shared_keys(Reader *reader, LinkDef *link) {
    return reader_take_keys(reader, &LINK_KEYS, SPRING_KEYS | KEY_BIT(LINK_KEY_BREAK), link);
}

bool link_check_shared_keys(const Reader *reader, KeySet given, const LinkDef *link) {
    if (link && link->kind == LINK_SPRING) {
        return reader_require(reader, &LINK_KEYS, given, KEY_BIT(LINK_KEY_STIFFNESS));
    }
    return reader_forbid(reader, &LINK_KEYS, given, SPRING_KEYS, "goes only with link=spring") &&
           (link || reader_forbid(reader, &LINK_KEYS, given, ALL_KEYS, "goes only with link="));
}

static bool is_fixed(const TypedEnd *typed) {
    return end_is_fixed(typed->end);
}

/* A hinge's pivot is given by `at`, by offsets on its ends, or else by its fixed end. */
static bool find_pivot(const Reader *reader, KeySet given, LinkKeys *keys) {
    const bool has_offset = keys->a.has_offset || keys->b.has_offset;
    if (keys->link.has_pivot) {
        return !has_offset || reader_error(reader, "at", "give at, or ends with @, not both");
    }
    if ((given & ENDS) != ENDS || (!has_offset && !is_fixed(&keys->a) && !is_fixed(&keys->b))) {
        return reader_error(reader, NULL, "needs the key at=x,y, the point that it turns about");
    }
    if (!has_offset) {
        keys->link.has_pivot = true;
        keys->link.pivot = is_fixed(&keys->a) ? keys->a.end.point : keys->b.end.point;
    }
    return true;
}

static bool complete_hinge(const Reader *reader, KeySet given, LinkKeys *keys) {
    if (!find_pivot(reader, given, keys)) {
        return false;
    }
    if (!(given & KEY_BIT(LINK_KEY_B))) {
        /* A motor turns b against a, and it is the body that should turn. */
        keys->b = keys->a;
        keys->a = (TypedEnd){0};
    }
    if (keys->link.has_pivot) {
        keys->a.end.point = keys->b.end.point = (Vec2){0, 0};
    }
    return keys->link.length <= 0 ||
           reader_error(reader, "length", "a hinge joins its ends in one point; use a rod");
}

static bool is_particle(const Reader *reader, const TypedEnd *typed) {
    const int32_t index = typed->end.body.hint;
    return !is_fixed(typed) && index != NOT_INITIAL &&
           reader->scene->bodies.items[index].shape.kind == SHAPE_PARTICLE;
}

/* A weld or a slider takes only the names of bodies, and no points. */
static bool check_whole_bodies(const Reader *reader, KeySet given, const LinkKeys *keys) {
    const bool is_a_bad = is_fixed(&keys->a) || keys->a.has_offset;
    if (is_a_bad || keys->b.has_offset || (is_fixed(&keys->b) && given & KEY_BIT(LINK_KEY_B))) {
        return reader_error(reader, is_a_bad ? "a" : "b",
                            "a %s joins whole bodies where they are; give just a body's name, and "
                            "leave b out to join a to the world",
                            reader->statement_name);
    }
    return keys->link.kind != LINK_WELD || !is_particle(reader, &keys->a) ||
           !is_particle(reader, &keys->b) ||
           reader_error(reader, "b",
                        "two particles cannot be welded, since they have no angle; use a rod");
}

static bool complete_fitting(const Reader *reader, KeySet given, LinkKeys *keys) {
    const bool is_hinge = keys->link.kind == LINK_HINGE;
    return (is_hinge ? complete_hinge(reader, given, keys)
                     : check_whole_bodies(reader, given, keys)) &&
           (keys->link.has_motor ||
            reader_forbid(reader, &LINK_KEYS, given, EFFORTS,
                          is_hinge ? "needs a motor; add motor=DEGREES_PER_SECOND"
                                   : "needs a motor; add motor=METRES_PER_SECOND"));
}

bool link_read(Reader *reader, LinkKind kind, LinkDef *out) {
    LinkKeys keys = {.link = {.kind = kind, .length = LENGTH_AS_PLACED}};
    const Item *const name = reader_take_name(reader, NAME_BODY);
    const KeySet given =
        reader_take_keys(reader, &LINK_KEYS, keys_allowed(&LINK_KEYS, kind), &keys);
    const KeySet required =
        keys_required(&LINK_KEYS, kind) | (given & ENDS ? 0 : KEY_BIT(LINK_KEY_A));
    if (!reader_finish(reader) || !reader_require(reader, &LINK_KEYS, given, required) ||
        (link_is_fitting(kind) && !complete_fitting(reader, given, &keys))) {
        return false;
    }
    *out = keys.link;
    out->a = keys.a.end;
    out->b = keys.b.end;
    if (name) {
        Logic *const logic = &reader->scene->logic;
        const uint32_t number = names_intern(logic->link_names, name->value);
        NameEntry *const entry = names_entry(logic->link_names, number);
        entry->line = reader->line->number;
        out->name = (LinkName){number, entry->text};
        if (out->has_motor) {
            names_intern(logic->motor_names, name->value);
        }
    }
    return !body_name_equal(out->a.body.name, out->b.body.name) ||
           reader_error(reader, "b", "%s",
                        is_fixed(&keys.a) ? "both ends are fixed; at least one must be a body"
                                          : "both ends are on the same body");
}

void links_add(Reader *reader, const LinkDef *links, size_t count) {
    Scene *const scene = reader->scene;
    if (reader_has_room(reader, QUOTA_LINKS, scene->links.count, (int64_t)count)) {
        for (size_t i = 0; i < count; i++) {
            ARRAY_PUSH(scene->links, links[i]);
            scene->links.items[scene->links.count - 1].line = reader->line->number;
        }
    }
}

void read_link(Reader *reader) {
    LinkDef link;
    if (link_read(reader, (LinkKind)word_find(LINK_WORDS, reader->statement_name)->value, &link)) {
        links_add(reader, &link, 1);
    }
}
