#include "link.h"

#include <stdlib.h>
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

enum { KEY_A, KEY_B, KEY_LENGTH, KEY_STIFFNESS, KEY_DAMPING, KEY_AT, KEY_MOTOR, KEY_TORQUE };

static const Key LINK[] = {
    [KEY_A] = {KEY("a", field_end, LinkKeys, a)},
    [KEY_B] = {KEY("b", field_end, LinkKeys, b)},
    [KEY_LENGTH] = {KEY("length", field_number, LinkKeys, link.length), .range = RANGE_DISTANCE,
                    .unit = "m"},
    [KEY_STIFFNESS] = {KEY("stiffness", field_number, LinkKeys, link.stiffness),
                       .range = RANGE_AMOUNT, .unit = "N/m"},
    [KEY_DAMPING] = {KEY("damping", field_number, LinkKeys, link.damping), .range = RANGE_AMOUNT},
    [KEY_AT] = {KEY("at", field_vector, LinkKeys, link.pivot), .range = RANGE_COORDINATE},
    [KEY_MOTOR] = {KEY("motor", field_number, LinkKeys, link.motor_speed),
                   .range = RANGE_COORDINATE, .unit = "deg/s"},
    [KEY_TORQUE] = {KEY("torque", field_number, LinkKeys, link.motor_torque),
                    .range = {1e-40, 1e40}},
};

const KeyTable LINK_KEYS = {LINK, COUNT_OF(LINK)};

#define ENDS (KEY_BIT(KEY_A) | KEY_BIT(KEY_B))
#define SPRING_KEYS (KEY_BIT(KEY_STIFFNESS) | KEY_BIT(KEY_DAMPING))
#define HINGE_KEYS (KEY_BIT(KEY_AT) | KEY_BIT(KEY_MOTOR) | KEY_BIT(KEY_TORQUE))

KeySet link_take_spring_keys(Reader *reader, LinkDef *link) {
    LinkKeys keys = {.link = *link};
    const KeySet given = reader_take_keys(reader, &LINK_KEYS, SPRING_KEYS, &keys);
    *link = keys.link;
    return given;
}

bool link_check_spring_keys(const Reader *reader, KeySet given, bool is_spring) {
    return is_spring ? reader_require(reader, &LINK_KEYS, given, KEY_BIT(KEY_STIFFNESS))
                     : reader_forbid(reader, &LINK_KEYS, given, SPRING_KEYS,
                                     "goes only with link=spring");
}

static bool is_fixed(const TypedEnd *typed) {
    return typed->end.body.name.stem == 0;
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
    keys->link.has_motor = given & KEY_BIT(KEY_MOTOR);
    if (keys->link.length > 0) {
        return reader_error(reader, "length", "a hinge joins its ends in one point; use a rod");
    }
    return keys->link.has_motor || reader_forbid(reader, &LINK_KEYS, given, KEY_BIT(KEY_TORQUE),
                                                 "is a motor's; add motor=DEGREES_A_SECOND");
}

bool link_read(Reader *reader, LinkKind kind, LinkDef *out) {
    const bool is_hinge = kind == LINK_HINGE;
    const KeySet allowed = ENDS | KEY_BIT(KEY_LENGTH) | (kind == LINK_SPRING ? SPRING_KEYS : 0) |
                           (is_hinge ? HINGE_KEYS : 0);
    LinkKeys keys = {.link = {.kind = kind, .length = LENGTH_AS_PLACED}};
    const Item *const name = reader_take_name(reader, NAME_BODY);
    const KeySet given = reader_take_keys(reader, &LINK_KEYS, allowed, &keys);
    const KeySet required =
        is_hinge ? (given & ENDS ? 0 : KEY_BIT(KEY_A)) : ENDS | (allowed & KEY_BIT(KEY_STIFFNESS));
    if (!reader_finish(reader) || !reader_require(reader, &LINK_KEYS, given, required) ||
        (is_hinge && !complete_hinge(reader, given, &keys))) {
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

void links_add(Reader *reader, LinkDefs *links) {
    Scene *const scene = reader->scene;
    if (reader_has_room(reader, TALLY_LINKS, scene->links.count, (int64_t)links->count)) {
        for (size_t i = 0; i < links->count; i++) {
            ARRAY_PUSH(scene->links, links->items[i]);
        }
    }
    free(links->items);
    *links = (LinkDefs){0};
}

void read_link(Reader *reader) {
    LinkDef link;
    if (link_read(reader, (LinkKind)word_find(LINK_WORDS, reader->subject)->value, &link) &&
        reader_has_room(reader, TALLY_LINKS, reader->scene->links.count, 1)) {
        ARRAY_PUSH(reader->scene->links, link);
    }
}
