#include "body.h"

#include <string.h>

#include "scene/placing/geometry.h"
#include "scene/value/words.h"
#include "ticklab/base/trig.h"
#include "ticklab/text/spelling.h"

#define TRAIL_SECONDS 2.0F
#define RANGE_MASS \
    { 1e-40, 1e40 }

static bool field_points(const Field *field, void *out) {
    BodyKeys *const keys = out;
    PointList list;
    if (!value_points(&field->context, field->text, &list) ||
        !polygon_normalise(&field->context, &list, &keys->centroid)) {
        return false;
    }
    keys->body.shape.points =
        arena_copy(field->arena, list.points, (size_t)list.count, sizeof(Vec2));
    keys->body.shape.point_count = list.count;
    return true;
}

static bool field_life(const Field *field, void *out) {
    return field_seconds(field, out) &&
           (*(double *)out > 0 ||
            value_error(&field->context, "must be above 0; without it, a body stays for ever"));
}

static bool field_trail(const Field *field, void *out) {
    const bool is_word = is_letter(first_byte(field->text));
    bool on = false;
    double seconds = 0;
    const bool good = is_word ? field_switch(field, &on) : field_seconds(field, &seconds);
    *(float *)out = on ? TRAIL_SECONDS : (float)seconds;
    return good;
}

static bool field_glyph(const Field *field, void *out) {
    const char *rest = field->text;
    const uint32_t code = utf8_next(&rest);
    *(uint32_t *)out = code;
    const bool printable = !character_is_control(code) && code != REPLACEMENT_CHARACTER;
    return (!*rest && printable && character_width(code) == 1) ||
           value_unreadable(&field->context, field->text, field->text,
                            "one printable character that is one cell wide");
}

static bool field_color(const Field *field, void *out) {
    int color = 0;
    const bool good = field_choice(field, &color);
    *(uint8_t *)out = (uint8_t)color;
    return good;
}

static bool field_group(const Field *field, void *out) {
    const char *const fault = name_fault(field->text, NAME_BODY);
    *(const char **)out = arena_string(field->arena, field->text, strlen(field->text));
    return !fault ||
           value_error(&field->context, "'%.60s' cannot be a name: %s", field->text, fault);
}

static const Key BODY[] = {
    [BODY_KEY_POS] = {KEY("pos", field_vector, BodyKeys, body.pose.pos), .range = RANGE_COORDINATE},
    [BODY_KEY_RADIUS] = {KEY("radius", field_number, BodyKeys, body.shape.radius),
                         .range = RANGE_SIZE, .unit = "m"},
    [BODY_KEY_SEGMENT_RADIUS] = {KEY("radius", field_number, BodyKeys, body.shape.radius),
                                 .range = RANGE_DISTANCE, .unit = "m"},
    [BODY_KEY_SIZE] = {KEY("size", field_vector, BodyKeys, size), .range = RANGE_SIZE},
    [BODY_KEY_POINTS] = {.info.name = "points", .read = field_points},
    [BODY_KEY_FROM] = {KEY("from", field_vector, BodyKeys, from), .range = RANGE_COORDINATE},
    [BODY_KEY_TO] = {KEY("to", field_vector, BodyKeys, to), .range = RANGE_COORDINATE},
    [BODY_KEY_VEL] = {KEY("vel", field_vector, BodyKeys, body.vel), .range = RANGE_COORDINATE},
    [BODY_KEY_ANGLE] = {KEY("angle", field_number, BodyKeys, body.pose.angle), .range = RANGE_ANGLE,
                        .unit = "deg"},
    [BODY_KEY_SPIN] = {KEY("spin", field_number, BodyKeys, body.spin), .range = RANGE_ANGLE,
                       .unit = "deg/s"},
    [BODY_KEY_MASS] = {KEY("mass", field_number, BodyKeys, body.mass), .range = RANGE_MASS,
                       .unit = "kg"},
    [BODY_KEY_DENSITY] = {KEY("density", field_number, BodyKeys, body.density),
                          .range = RANGE_MASS},
    [BODY_KEY_TYPE] = {KEY("type", field_choice, BodyKeys, body.type), .words = TYPE_WORDS},
    {KEY("force", field_vector, BodyKeys, body.force), .range = RANGE_ANY},
    {KEY("bounce", field_number, BodyKeys, body.bounce), .range = {0, 1}},
    {KEY("friction", field_number, BodyKeys, body.friction), .range = RANGE_AMOUNT},
    {KEY("group", field_group, BodyKeys, body.group)},
    {KEY("life", field_life, BodyKeys, body.life)},
    {KEY("color", field_color, BodyKeys, body.look.color), .words = COLOR_WORDS, .alias = "colour"},
    {KEY("glyph", field_glyph, BodyKeys, body.look.glyph)},
    {KEY("trail", field_trail, BodyKeys, body.look.trail)},
};

_Static_assert(offsetof(BodyKeys, body) == 0, "the editor reads these keys into a BodyDef");

const KeyTable BODY_KEYS = {BODY, COUNT_OF(BODY)};

#define SEGMENT_ENDS (KEY_BIT(BODY_KEY_FROM) | KEY_BIT(BODY_KEY_TO))
#define REQUIRED_KEYS (SEGMENT_ENDS | KEY_BIT(BODY_KEY_POINTS))
#define SHAPE_KEYS (KEY_BIT(BODY_KEY_VEL) - KEY_BIT(BODY_KEY_RADIUS))

static const KeySet KEYS_OF_SHAPE[] = {
    [SHAPE_CIRCLE] = KEY_BIT(BODY_KEY_RADIUS),
    [SHAPE_BOX] = KEY_BIT(BODY_KEY_SIZE),
    [SHAPE_POLYGON] = KEY_BIT(BODY_KEY_POINTS),
    [SHAPE_SEGMENT] = KEY_BIT(BODY_KEY_SEGMENT_RADIUS) | SEGMENT_ENDS,
    [SHAPE_PARTICLE] = 0,
};

void body_take_keys(Reader *reader, ShapeKind shape, KeySet except, BodyKeys *out) {
    *out = (BodyKeys){.body = body_def_default(shape),
                      .allowed = (~SHAPE_KEYS | KEYS_OF_SHAPE[shape]) & ~except};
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
    if (!reader_require(reader, &BODY_KEYS, given, keys->allowed & REQUIRED_KEYS)) {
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
