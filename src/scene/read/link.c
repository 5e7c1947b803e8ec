#include "link.h"

#include <string.h>

#include "body.h"
#include "scene/value/words.h"

bool link_end_read(Reader *reader, const ValueContext *context, const char *text, bool initial,
                   LinkEnd *out) {
    *out = (LinkEnd){0};
    if (strchr("0123456789+-.([{", *text) || text[strcspn(text, "@,")] == ',') {
        return value_vector(context, text, (Range)RANGE_COORDINATE, &out->point);
    }
    const char *const offset = strchr(text, '@');
    NameText name = name_numbered(text, 0);
    name.text[strcspn(name.text, offset ? "@ " : "")] = '\0';
    if (!reader_find_body(reader, context, name.text, &out->body)) {
        return false;
    }
    if (initial && out->body.hint == NOT_INITIAL) {
        return value_error(context, "'%s' is not there at the start; link it with: at TIME %s ...",
                           name.text,
                           word_find(LINK_WORDS, reader->subject) ? reader->subject : "rod");
    }
    return !offset || value_vector(context, offset + 1, (Range)RANGE_COORDINATE, &out->point);
}

typedef struct {
    LinkEnd end;
    bool has_offset;
} TypedEnd;

typedef struct {
    LinkDef link;
    TypedEnd a, b;
} LinkKeys;

static bool field_end(const Field *field, void *out) {
    TypedEnd *const typed = out;
    typed->has_offset = strchr(field->text, '@') != NULL;
    const bool initial = field->reader->line->keyword->read == read_link;
    return link_end_read(field->reader, &field->context, field->text, initial, &typed->end);
}

static bool field_range(const Field *field, void *out) {
    Vec2 ends;
    if (!field_vector(field, &ends)) {
        return false;
    }
    *(Range *)out = (Range){ends.x, ends.y};
    return ends.x <= ends.y ||
           value_error(&field->context, "the lower end comes first, as in -30,45");
}

static bool field_axis(const Field *field, void *out) {
    return field_vector(field, out) &&
           (vec_length(*(Vec2 *)out) >= 1e-9 ||
            value_error(&field->context, "needs a direction, such as 1,0"));
}

enum {
    KEY_A,
    KEY_B,
    KEY_LENGTH,
    KEY_STIFFNESS,
    KEY_DAMPING,
    KEY_AT,
    KEY_AXIS,
    KEY_TURNING,
    KEY_SLIDING,
    KEY_TORQUE,
    KEY_FORCE,
    KEY_RANGE,
    KEY_BREAK
};

#define RANGE_EFFORT \
    { 1e-40, 1e40 }

static const Key LINK[] = {
    [KEY_A] = {KEY("a", field_end, LinkKeys, a)},
    [KEY_B] = {KEY("b", field_end, LinkKeys, b)},
    [KEY_LENGTH] = {KEY("length", field_number, LinkKeys, link.length), .range = RANGE_DISTANCE,
                    .unit = "m"},
    [KEY_STIFFNESS] = {KEY("stiffness", field_number, LinkKeys, link.stiffness),
                       .range = RANGE_AMOUNT, .unit = "N/m"},
    [KEY_DAMPING] = {KEY("damping", field_number, LinkKeys, link.damping), .range = RANGE_AMOUNT},
    [KEY_AT] = {KEY("at", field_vector, LinkKeys, link.pivot), .range = RANGE_COORDINATE},
    [KEY_AXIS] = {KEY("axis", field_axis, LinkKeys, link.axis), .range = RANGE_COORDINATE},
    [KEY_TURNING] = {KEY("motor", field_number, LinkKeys, link.motor_speed),
                     .range = RANGE_COORDINATE, .unit = "deg/s"},
    [KEY_SLIDING] = {KEY("motor", field_number, LinkKeys, link.motor_speed),
                     .range = RANGE_COORDINATE, .unit = "m/s"},
    [KEY_TORQUE] = {KEY("torque", field_number, LinkKeys, link.motor_effort), .range = RANGE_EFFORT,
                    .unit = "Nm"},
    [KEY_FORCE] = {KEY("force", field_number, LinkKeys, link.motor_effort), .range = RANGE_EFFORT,
                   .unit = "N"},
    [KEY_RANGE] = {KEY("range", field_range, LinkKeys, link.range), .range = RANGE_COORDINATE},
    [KEY_BREAK] = {KEY("break", field_number, LinkKeys, link.strength), .range = RANGE_EFFORT,
                   .unit = "N"},
};

_Static_assert(offsetof(LinkKeys, link) == 0, "the editor reads these keys into a LinkDef");

const KeyTable LINK_KEYS = {LINK, COUNT_OF(LINK)};

#define ENDS (KEY_BIT(KEY_A) | KEY_BIT(KEY_B))
#define SPRING_KEYS (KEY_BIT(KEY_STIFFNESS) | KEY_BIT(KEY_DAMPING))
#define MOTORS (KEY_BIT(KEY_TURNING) | KEY_BIT(KEY_SLIDING))
#define EFFORTS (KEY_BIT(KEY_TORQUE) | KEY_BIT(KEY_FORCE))

/* Beside the ends and `break`, which all may have. */
static const struct {
    KeySet required, optional;
} FORMS[] = {
    [LINK_SPRING] = {ENDS | KEY_BIT(KEY_STIFFNESS), KEY_BIT(KEY_LENGTH) | KEY_BIT(KEY_DAMPING)},
    [LINK_ROD] = {ENDS, KEY_BIT(KEY_LENGTH)},
    [LINK_ROPE] = {ENDS, KEY_BIT(KEY_LENGTH)},
    [LINK_HINGE] = {0, KEY_BIT(KEY_LENGTH) | KEY_BIT(KEY_AT) | KEY_BIT(KEY_TURNING) |
                           KEY_BIT(KEY_TORQUE) | KEY_BIT(KEY_RANGE)},
    [LINK_WELD] = {KEY_BIT(KEY_A), 0},
    [LINK_SLIDER] = {KEY_BIT(KEY_A) | KEY_BIT(KEY_AXIS),
                     KEY_BIT(KEY_SLIDING) | KEY_BIT(KEY_FORCE) | KEY_BIT(KEY_RANGE)},
};

KeySet link_keys_of(LinkKind kind) {
    return ENDS | KEY_BIT(KEY_BREAK) | FORMS[kind].required | FORMS[kind].optional;
}

KeySet link_take_shared_keys(Reader *reader, LinkDef *link) {
    LinkKeys keys = {.link = *link};
    const KeySet given =
        reader_take_keys(reader, &LINK_KEYS, SPRING_KEYS | KEY_BIT(KEY_BREAK), &keys);
    *link = keys.link;
    return given;
}

bool link_check_shared_keys(const Reader *reader, KeySet given, const LinkDef *link) {
    if (link && link->kind == LINK_SPRING) {
        return reader_require(reader, &LINK_KEYS, given, KEY_BIT(KEY_STIFFNESS));
    }
    return reader_forbid(reader, &LINK_KEYS, given, SPRING_KEYS, "goes only with link=spring") &&
           (link || reader_forbid(reader, &LINK_KEYS, given, ALL_KEYS, "goes only with link="));
}

static bool is_fixed(const TypedEnd *typed) {
    return end_is_fixed(typed->end);
}

/* Unless an end has an offset, a fixed end is the pivot. */
static bool find_pivot(const Reader *reader, KeySet given, LinkKeys *keys) {
    const bool has_offset = keys->a.has_offset || keys->b.has_offset;
    if (given & KEY_BIT(KEY_AT)) {
        keys->link.has_pivot = true;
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
    if (!(given & KEY_BIT(KEY_B))) {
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

static bool check_whole_bodies(const Reader *reader, KeySet given, const LinkKeys *keys) {
    const bool is_a_bad = is_fixed(&keys->a) || keys->a.has_offset;
    if (is_a_bad || keys->b.has_offset || (is_fixed(&keys->b) && given & KEY_BIT(KEY_B))) {
        return reader_error(
            reader, is_a_bad ? "a" : "b",
            "a %s holds whole bodies, where they are: give just a name, and leave b "
            "out for the world",
            reader->subject);
    }
    return keys->link.kind != LINK_WELD || !is_particle(reader, &keys->a) ||
           !is_particle(reader, &keys->b) ||
           reader_error(reader, "b", "two particles have no angle to keep; use a rod");
}

static bool complete_fitting(const Reader *reader, KeySet given, LinkKeys *keys) {
    const bool is_hinge = keys->link.kind == LINK_HINGE;
    keys->link.has_motor = given & MOTORS;
    keys->link.has_range = given & KEY_BIT(KEY_RANGE);
    return (is_hinge ? complete_hinge(reader, given, keys)
                     : check_whole_bodies(reader, given, keys)) &&
           (keys->link.has_motor ||
            reader_forbid(reader, &LINK_KEYS, given, EFFORTS,
                          is_hinge ? "is a motor's; add motor=DEGREES_A_SECOND"
                                   : "is a motor's; add motor=METRES_A_SECOND"));
}

bool link_read(Reader *reader, LinkKind kind, LinkDef *out) {
    LinkKeys keys = {.link = {.kind = kind, .length = LENGTH_AS_PLACED}};
    const Item *const name = reader_take_name(reader, NAME_BODY);
    const KeySet given = reader_take_keys(reader, &LINK_KEYS, link_keys_of(kind), &keys);
    const KeySet required = FORMS[kind].required | (given & ENDS ? 0 : KEY_BIT(KEY_A));
    if (!reader_finish(reader) || !reader_require(reader, &LINK_KEYS, given, required) ||
        (link_is_fitting(kind) && !complete_fitting(reader, given, &keys))) {
        return false;
    }
    *out = keys.link;
    out->a = keys.a.end;
    out->b = keys.b.end;
    if (name && out->has_motor) {
        Names *const motors = reader->scene->logic.motor_names;
        const uint32_t number = names_intern(motors, name->value);
        out->motor_name = (MotorName){number, names_entry(motors, number)->text};
    }
    return !body_name_equal(out->a.body.name, out->b.body.name) ||
           reader_error(reader, "b", "%s",
                        is_fixed(&keys.a) ? "both ends are fixed; one at least must be a body"
                                          : "both ends are on the same body");
}

void links_add(Reader *reader, const LinkDef *links, size_t count) {
    Scene *const scene = reader->scene;
    if (reader_has_room(reader, TALLY_LINKS, scene->links.count, (int64_t)count)) {
        for (size_t i = 0; i < count; i++) {
            ARRAY_PUSH(scene->links, links[i]);
            scene->links.items[scene->links.count - 1].line = reader->line->number;
        }
    }
}

void read_link(Reader *reader) {
    LinkDef link;
    if (link_read(reader, (LinkKind)word_find(LINK_WORDS, reader->subject)->value, &link)) {
        links_add(reader, &link, 1);
    }
}
