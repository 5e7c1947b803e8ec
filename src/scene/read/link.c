#include "link.h"

#include "body.h"
#include "scene/value/words.h"

#define ENDS (KEY_BIT(LINK_KEY_A) | KEY_BIT(LINK_KEY_B))
#define SPRING_KEYS (KEY_BIT(LINK_KEY_STIFFNESS) | KEY_BIT(LINK_KEY_DAMPING))
#define MOTORS (KEY_BIT(LINK_KEY_TURNING) | KEY_BIT(LINK_KEY_SLIDING))
#define EFFORTS (KEY_BIT(LINK_KEY_TORQUE) | KEY_BIT(LINK_KEY_FORCE))

KeySet link_take_shared_keys(Reader *reader, LinkDef *link) {
    LinkKeys keys = {.link = *link};
    const KeySet given =
        reader_take_keys(reader, &LINK_KEYS, SPRING_KEYS | KEY_BIT(LINK_KEY_BREAK), &keys);
    *link = keys.link;
    return given;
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

/* Unless an end has an offset, a fixed end is the pivot. */
static bool find_pivot(const Reader *reader, KeySet given, LinkKeys *keys) {
    const bool has_offset = keys->a.has_offset || keys->b.has_offset;
    if (given & KEY_BIT(LINK_KEY_AT)) {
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

static bool check_whole_bodies(const Reader *reader, KeySet given, const LinkKeys *keys) {
    const bool is_a_bad = is_fixed(&keys->a) || keys->a.has_offset;
    if (is_a_bad || keys->b.has_offset || (is_fixed(&keys->b) && given & KEY_BIT(LINK_KEY_B))) {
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
    keys->link.has_range = given & KEY_BIT(LINK_KEY_RANGE);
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
    const KeySet given =
        reader_take_keys(reader, &LINK_KEYS, part_keys_of(&LINK_KEYS, kind), &keys);
    const KeySet required =
        part_keys_required(&LINK_KEYS, kind) | (given & ENDS ? 0 : KEY_BIT(LINK_KEY_A));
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
