/* The tables of the keys of bodies and links, with the readers and writers of their special
 * values. */
#include "part_keys.h"

#include <stdio.h>

#include "scene/geometry.h"
#include "ticklab/text/spelling.h"

#define TRAIL_SECONDS 2.0F
#define RANGE_POSITIVE \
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
            value_error(&field->context,
                        "must be above 0; leave the key out for a body that stays for ever"));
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

bool field_group(const Field *field, void *out) {
    const char *const problem = name_problem(field->text, NAME_BODY);
    *(const char **)out = arena_string(field->arena, field->text, strlen(field->text));
    return !problem ||
           value_error(&field->context, "'%.60s' cannot be a name: %s", field->text, problem);
}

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
        return value_error(
            context, "'%s' is not there at the start; link it with: at TIME %s ...", name.text,
            word_find(LINK_WORDS, reader->statement_name) ? reader->statement_name : "rod");
    }
    return !offset || value_vector(context, offset + 1, (Range)RANGE_COORDINATE, &out->point);
}

static bool field_end(const Field *field, void *out) {
    TypedEnd *const typed = out;
    typed->has_offset = strchr(field->text, '@') != NULL;
    const bool initial = word_find(LINK_WORDS, field->reader->line->keyword->name) != NULL;
    return link_end_read(field->reader, &field->context, field->text, initial, &typed->end);
}

bool field_range(const Field *field, void *out) {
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

static void write_name(Text *out, const void *value) {
    text_add(out, *(const char *const *)value);
}

static void write_seconds(Text *out, const void *value) {
    text_format(out, "%ss", number_exact(*(const double *)value).text);
}

static void write_points(Text *out, const void *value) {
    const Shape *const shape = &((const BodyKeys *)value)->body.shape;
    for (int i = 0; i < shape->point_count; i++) {
        text_add(out, i > 0 ? ", " : "");
        key_write_pair(out, &shape->points[i]);
    }
}

static void write_glyph(Text *out, const void *value) {
    char glyph[UTF8_MAX + 1] = {0};
    utf8_encode(*(const uint32_t *)value, glyph);
    text_format(out, *glyph == '"' ? "\"\"%s\"" : "\"%s\"", glyph);
}

/* The double with the fewest digits that rounds to `value`. */
static double shortest_for(float value) {
    NumberText number;
    for (int digits = 1;; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, (double)value);
        const double read = strtod(number.text, NULL);
        if ((float)read == value || digits == DBL_DECIMAL_DIG) {
            return read;
        }
    }
}

static void write_trail(Text *out, const void *value) {
    text_format(out, "%ss", number_exact(shortest_for(*(const float *)value)).text);
}

static bool has_no_mass(const void *part) {
    const BodyDef *const body = part;
    return body->mass <= 0 && body->shape.kind != SHAPE_PARTICLE;
}

static bool has_motor(const void *part) {
    return ((const LinkDef *)part)->has_motor;
}

static bool has_length(const void *part) {
    return !link_is_fitting(((const LinkDef *)part)->kind);
}

#define OF_BODY(name, reader, member) KEY(name, reader, BodyKeys, member)
#define OF_LINK(name, reader, member) KEY(name, reader, LinkKeys, member)
#define LINKS_WITH_LENGTH (KIND_BIT(LINK_SPRING) | KIND_BIT(LINK_ROD) | KIND_BIT(LINK_ROPE))

/* Both tables are in the order in which the keys are written. */
static const Key BODY[] = {
    [BODY_KEY_POS] = {OF_BODY("pos", field_vector, body.pose.pos), .range = RANGE_COORDINATE},
    [BODY_KEY_FROM] = {OF_BODY("from", field_vector, from), .range = RANGE_COORDINATE,
                       REQUIRED_BY(SHAPE_SEGMENT)},
    [BODY_KEY_TO] = {OF_BODY("to", field_vector, to), .range = RANGE_COORDINATE,
                     REQUIRED_BY(SHAPE_SEGMENT)},
    [BODY_KEY_RADIUS] = {OF_BODY("radius", field_number, body.shape.radius), .range = RANGE_SIZE,
                         .unit = "m", ONLY(SHAPE_CIRCLE)},
    [BODY_KEY_SEGMENT_RADIUS] = {OF_BODY("radius", field_number, body.shape.radius),
                                 .range = RANGE_DISTANCE, .unit = "m", ONLY(SHAPE_SEGMENT)},
    [BODY_KEY_SIZE] = {OF_BODY("size", field_vector, size), .range = RANGE_SIZE, ONLY(SHAPE_BOX)},
    [BODY_KEY_POINTS] = {.info.name = "points",
                         .read = field_points,
                         .write = write_points,
                         REQUIRED_BY(SHAPE_POLYGON)},
    [BODY_KEY_ANGLE] = {OF_BODY("angle", field_number, body.pose.angle), .range = RANGE_ANGLE,
                        .unit = "deg"},
    [BODY_KEY_VEL] = {OF_BODY("vel", field_vector, body.vel), .range = RANGE_COORDINATE,
                      .panel_row = 7, .step = 2},
    [BODY_KEY_SPIN] = {OF_BODY("spin", field_number, body.spin), .range = RANGE_ANGLE,
                       .unit = "deg/s", .panel_row = 8, .step = 90},
    [BODY_KEY_FORCE] = {OF_BODY("force", field_vector, body.force), .range = RANGE_ANY},
    [BODY_KEY_TYPE] = {OF_BODY("type", field_choice, body.type), .words = TYPE_WORDS,
                       .panel_row = 5},
    [BODY_KEY_MASS] = {OF_BODY("mass", field_number, body.mass), .range = RANGE_POSITIVE,
                       .unit = "kg", .none = "auto", .panel_row = 1},
    [BODY_KEY_DENSITY] = {OF_BODY("density", field_number, body.density), .range = RANGE_POSITIVE,
                          .matters = has_no_mass},
    {OF_BODY("bounce", field_number, body.bounce), .range = {0, 1}, .panel_row = 2, .step = 0.1},
    {OF_BODY("friction", field_number, body.friction), .range = RANGE_AMOUNT, .panel_row = 3,
     .step = 0.2},
    {OF_BODY("group", field_group, body.group), .write = write_name, .none = "off", .panel_row = 6},
    {OF_BODY("life", field_life, body.life), .write = write_seconds},
    {OF_BODY("color", field_choice, body.look.color), .words = COLOR_WORDS, .alias = "colour",
     .panel_row = 4},
    {OF_BODY("glyph", field_glyph, body.look.glyph), .write = write_glyph},
    {OF_BODY("trail", field_trail, body.look.trail), .write = write_trail},
};

/* The ends name bodies, so write_link writes those itself. */
static const Key LINK[] = {
    [LINK_KEY_A] = {OF_LINK("a", field_end, a),
                    .required = LINKS_WITH_LENGTH | KIND_BIT(LINK_WELD) | KIND_BIT(LINK_SLIDER)},
    [LINK_KEY_B] = {OF_LINK("b", field_end, b), .required = LINKS_WITH_LENGTH},
    [LINK_KEY_AT] = {OF_LINK("at", field_vector, link.pivot), .range = RANGE_COORDINATE,
                     ONLY(LINK_HINGE), .flag = offsetof(LinkDef, has_pivot)},
    [LINK_KEY_AXIS] = {OF_LINK("axis", field_axis, link.axis), .write = key_write_pair,
                       .range = RANGE_COORDINATE, REQUIRED_BY(LINK_SLIDER)},
    [LINK_KEY_RANGE] = {OF_LINK("range", field_range, link.range), .write = key_write_pair,
                        .range = RANGE_COORDINATE,
                        .kinds = KIND_BIT(LINK_HINGE) | KIND_BIT(LINK_SLIDER),
                        .flag = offsetof(LinkDef, has_range), .none = "off", .panel_row = 7,
                        .step = 1},
    [LINK_KEY_TURNING] = {OF_LINK("motor", field_number, link.motor_speed),
                          .range = RANGE_COORDINATE, .unit = "deg/s", ONLY(LINK_HINGE),
                          .flag = offsetof(LinkDef, has_motor), .none = "off", .panel_row = 4,
                          .step = 2},
    [LINK_KEY_SLIDING] = {OF_LINK("motor", field_number, link.motor_speed),
                          .range = RANGE_COORDINATE, .unit = "m/s", ONLY(LINK_SLIDER),
                          .flag = offsetof(LinkDef, has_motor), .none = "off", .panel_row = 4,
                          .step = 2},
    [LINK_KEY_TORQUE] = {OF_LINK("torque", field_number, link.motor_effort),
                         .range = RANGE_POSITIVE, .unit = "Nm", ONLY(LINK_HINGE),
                         .matters = has_motor, .none = "off", .panel_row = 5},
    [LINK_KEY_FORCE] = {OF_LINK("force", field_number, link.motor_effort), .range = RANGE_POSITIVE,
                        .unit = "N", ONLY(LINK_SLIDER), .matters = has_motor, .none = "off",
                        .panel_row = 5},
    [LINK_KEY_LENGTH] = {OF_LINK("length", field_number, link.length), .range = RANGE_DISTANCE,
                         .unit = "m", .kinds = LINKS_WITH_LENGTH | KIND_BIT(LINK_HINGE),
                         .matters = has_length, .none = "auto", .unset = LENGTH_AS_PLACED,
                         .panel_row = 3, .step = 0.5},
    [LINK_KEY_STIFFNESS] = {OF_LINK("stiffness", field_number, link.stiffness),
                            .range = RANGE_AMOUNT, .unit = "N/m", REQUIRED_BY(LINK_SPRING),
                            .panel_row = 1},
    [LINK_KEY_DAMPING] = {OF_LINK("damping", field_number, link.damping), .range = RANGE_AMOUNT,
                          ONLY(LINK_SPRING), .panel_row = 2},
    [LINK_KEY_BREAK] = {OF_LINK("break", field_number, link.strength.force),
                        .range = RANGE_POSITIVE, .unit = "N", .none = "off", .panel_row = 8},
    {OF_LINK("break-torque", field_number, link.strength.torque), .range = RANGE_POSITIVE,
     .unit = "Nm", .kinds = KIND_BIT(LINK_HINGE) | KIND_BIT(LINK_WELD) | KIND_BIT(LINK_SLIDER),
     .none = "off", .panel_row = 9},
};

const KeyTable BODY_KEYS = {BODY, COUNT_OF(BODY)};
const KeyTable LINK_KEYS = {LINK, COUNT_OF(LINK)};
