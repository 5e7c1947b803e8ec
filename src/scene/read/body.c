#include "body.h"

#include <string.h>

#include "ticklab/base/trig.h"

#define SEGMENT_ENDS (KEY_BIT(BODY_KEY_FROM) | KEY_BIT(BODY_KEY_TO))

void body_take_keys(Reader *reader, ShapeKind shape, KeySet except, BodyKeys *out) {
    *out = (BodyKeys){.body = body_def_default(shape),
                      .allowed = part_keys_of(&BODY_KEYS, shape) & ~except};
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
                        keys->allowed & part_keys_required(&BODY_KEYS, body->shape.kind))) {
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
            return reader_error(reader, NULL, "this reaches a position or velocity past %g",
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
    if (!reader_has_room(reader, TALLY_BODIES, first, count)) {
        return false;
    }
    ARRAY_RESERVE(scene->bodies, first + (size_t)count);
    for (int64_t i = 0; i < count; i++) {
        BodyDef *const added = &scene->bodies.items[scene->bodies.count++];
        *added = *body;
        added->line = reader->line->number;
        added->pose.pos.x = (double)NAN;
    }
    bodies_name(reader, name, is_group, &scene->bodies.items[first], (size_t)count,
                (NameEntry){.index = (int32_t)first});
    return true;
}

/* In "circle radius 2", radius is a key without its sign. */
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
    const char *const fault = name_fault(item->value, kind);
    if (fault) {
        const ValueContext context = reader_item_context(reader, item);
        value_error(&context, "'%.60s' is neither key=value nor a name: %s", item->value, fault);
        return NULL;
    }
    return item;
}
