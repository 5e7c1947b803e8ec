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

static bool field_end(const Field *field, void *out) {
    TypedEnd *const typed = out;
    typed->has_offset = strchr(field->text, '@') != NULL;
    const bool initial = word_find(LINK_WORDS, field->reader->line->keyword->name) != NULL;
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

static void write_pair(Text *out, const double pair[2], NumberText (*format)(double)) {
    text_add(out, format(pair[0]).text);
    text_add(out, ",");
    text_add(out, format(pair[1]).text);
}

static void write_points(Text *out, const void *value) {
    const Shape *const shape = &((const BodyKeys *)value)->body.shape;
    for (int i = 0; i < shape->point_count; i++) {
        text_add(out, i > 0 ? ", " : "");
        write_pair(out, (const double[]){shape->points[i].x, shape->points[i].y}, number_exact);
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

#define ONLY(kind) (1U << (kind))
#define OF_BODY(name, reader, member) KEY(name, reader, BodyKeys, member)
#define OF_LINK(name, reader, member) KEY(name, reader, LinkKeys, member)
#define SPANS (ONLY(LINK_SPRING) | ONLY(LINK_ROD) | ONLY(LINK_ROPE))

/* In the order in which they are written. */
static const Key BODY[] = {
    [BODY_KEY_POS] = {OF_BODY("pos", field_vector, body.pose.pos), .range = RANGE_COORDINATE,
                      .part = {.form = FORM_VECTOR}},
    [BODY_KEY_FROM] = {OF_BODY("from", field_vector, from), .range = RANGE_COORDINATE,
                       .part = {.form = FORM_VECTOR,
                                .kinds = ONLY(SHAPE_SEGMENT),
                                .required = ONLY(SHAPE_SEGMENT)}},
    [BODY_KEY_TO] = {OF_BODY("to", field_vector, to), .range = RANGE_COORDINATE,
                     .part = {.form = FORM_VECTOR,
                              .kinds = ONLY(SHAPE_SEGMENT),
                              .required = ONLY(SHAPE_SEGMENT)}},
    [BODY_KEY_RADIUS] = {OF_BODY("radius", field_number, body.shape.radius), .range = RANGE_SIZE,
                         .unit = "m", .part = {.form = FORM_NUMBER, .kinds = ONLY(SHAPE_CIRCLE)}},
    [BODY_KEY_SEGMENT_RADIUS] = {OF_BODY("radius", field_number, body.shape.radius),
                                 .range = RANGE_DISTANCE, .unit = "m",
                                 .part = {.form = FORM_NUMBER, .kinds = ONLY(SHAPE_SEGMENT)}},
    [BODY_KEY_SIZE] = {OF_BODY("size", field_vector, size), .range = RANGE_SIZE,
                       .part = {.form = FORM_VECTOR, .kinds = ONLY(SHAPE_BOX)}},
    [BODY_KEY_POINTS] = {.info.name = "points",
                         .read = field_points,
                         .write = write_points,
                         .part = {.form = FORM_OTHER,
                                  .kinds = ONLY(SHAPE_POLYGON),
                                  .required = ONLY(SHAPE_POLYGON)}},
    [BODY_KEY_ANGLE] = {OF_BODY("angle", field_number, body.pose.angle), .range = RANGE_ANGLE,
                        .unit = "deg", .part = {.form = FORM_NUMBER}},
    [BODY_KEY_VEL] = {OF_BODY("vel", field_vector, body.vel), .range = RANGE_COORDINATE,
                      .part = {.form = FORM_VECTOR, .panel_row = 7, .step = 2}},
    [BODY_KEY_SPIN] = {OF_BODY("spin", field_number, body.spin), .range = RANGE_ANGLE,
                       .unit = "deg/s", .part = {.form = FORM_NUMBER, .panel_row = 8, .step = 90}},
    [BODY_KEY_FORCE] = {OF_BODY("force", field_vector, body.force), .range = RANGE_ANY,
                        .part = {.form = FORM_VECTOR}},
    [BODY_KEY_TYPE] = {OF_BODY("type", field_choice, body.type), .words = TYPE_WORDS,
                       .part = {.form = FORM_WORD, .panel_row = 5}},
    [BODY_KEY_MASS] = {OF_BODY("mass", field_number, body.mass), .range = RANGE_POSITIVE,
                       .unit = "kg", .part = {.form = FORM_NUMBER, .none = "auto", .panel_row = 1}},
    [BODY_KEY_DENSITY] = {OF_BODY("density", field_number, body.density), .range = RANGE_POSITIVE,
                          .part = {.form = FORM_NUMBER, .matters = has_no_mass}},
    {OF_BODY("bounce", field_number, body.bounce), .range = {0, 1},
     .part = {.form = FORM_NUMBER, .panel_row = 2, .step = 0.1}},
    {OF_BODY("friction", field_number, body.friction), .range = RANGE_AMOUNT,
     .part = {.form = FORM_NUMBER, .panel_row = 3, .step = 0.2}},
    {OF_BODY("group", field_group, body.group),
     .part = {.form = FORM_NAME, .none = "off", .panel_row = 6}},
    {OF_BODY("life", field_life, body.life), .part = {.form = FORM_SECONDS}},
    {OF_BODY("color", field_color, body.look.color), .words = COLOR_WORDS, .alias = "colour",
     .part = {.form = FORM_WORD, .panel_row = 4}},
    {OF_BODY("glyph", field_glyph, body.look.glyph), .write = write_glyph},
    {OF_BODY("trail", field_trail, body.look.trail), .write = write_trail},
};

/* The ends name bodies, so write_link writes those itself. */
static const Key LINK[] = {
    [LINK_KEY_A] = {OF_LINK("a", field_end, a),
                    .part.required = SPANS | ONLY(LINK_WELD) | ONLY(LINK_SLIDER)},
    [LINK_KEY_B] = {OF_LINK("b", field_end, b), .part.required = SPANS},
    [LINK_KEY_AT] = {OF_LINK("at", field_vector, link.pivot), .range = RANGE_COORDINATE,
                     .part = {.form = FORM_VECTOR,
                              .kinds = ONLY(LINK_HINGE),
                              .flag = offsetof(LinkDef, has_pivot)}},
    [LINK_KEY_AXIS] = {OF_LINK("axis", field_axis, link.axis), .range = RANGE_COORDINATE,
                       .part = {.form = FORM_VECTOR,
                                .kinds = ONLY(LINK_SLIDER),
                                .required = ONLY(LINK_SLIDER)}},
    [LINK_KEY_RANGE] = {OF_LINK("range", field_range, link.range), .range = RANGE_COORDINATE,
                        .part = {.form = FORM_RANGE,
                                 .kinds = ONLY(LINK_HINGE) | ONLY(LINK_SLIDER),
                                 .flag = offsetof(LinkDef, has_range),
                                 .none = "off",
                                 .panel_row = 6,
                                 .step = 1}},
    [LINK_KEY_TURNING] = {OF_LINK("motor", field_number, link.motor_speed),
                          .range = RANGE_COORDINATE, .unit = "deg/s",
                          .part = {.form = FORM_NUMBER,
                                   .kinds = ONLY(LINK_HINGE),
                                   .flag = offsetof(LinkDef, has_motor),
                                   .none = "off",
                                   .panel_row = 4,
                                   .step = 2}},
    [LINK_KEY_SLIDING] = {OF_LINK("motor", field_number, link.motor_speed),
                          .range = RANGE_COORDINATE, .unit = "m/s",
                          .part = {.form = FORM_NUMBER,
                                   .kinds = ONLY(LINK_SLIDER),
                                   .flag = offsetof(LinkDef, has_motor),
                                   .none = "off",
                                   .panel_row = 4,
                                   .step = 2}},
    [LINK_KEY_TORQUE] = {OF_LINK("torque", field_number, link.motor_effort),
                         .range = RANGE_POSITIVE, .unit = "Nm",
                         .part = {.form = FORM_NUMBER,
                                  .kinds = ONLY(LINK_HINGE),
                                  .matters = has_motor,
                                  .none = "off",
                                  .panel_row = 5}},
    [LINK_KEY_FORCE] = {OF_LINK("force", field_number, link.motor_effort), .range = RANGE_POSITIVE,
                        .unit = "N",
                        .part = {.form = FORM_NUMBER,
                                 .kinds = ONLY(LINK_SLIDER),
                                 .matters = has_motor,
                                 .none = "off",
                                 .panel_row = 5}},
    [LINK_KEY_LENGTH] = {OF_LINK("length", field_number, link.length), .range = RANGE_DISTANCE,
                         .unit = "m",
                         .part = {.form = FORM_NUMBER,
                                  .kinds = SPANS | ONLY(LINK_HINGE),
                                  .matters = has_length,
                                  .none = "auto",
                                  .unset = LENGTH_AS_PLACED,
                                  .panel_row = 3,
                                  .step = 0.5}},
    [LINK_KEY_STIFFNESS] = {OF_LINK("stiffness", field_number, link.stiffness),
                            .range = RANGE_AMOUNT, .unit = "N/m",
                            .part = {.form = FORM_NUMBER,
                                     .kinds = ONLY(LINK_SPRING),
                                     .required = ONLY(LINK_SPRING),
                                     .panel_row = 1}},
    [LINK_KEY_DAMPING] = {OF_LINK("damping", field_number, link.damping), .range = RANGE_AMOUNT,
                          .part = {.form = FORM_NUMBER,
                                   .kinds = ONLY(LINK_SPRING),
                                   .panel_row = 2}},
    [LINK_KEY_BREAK] = {OF_LINK("break", field_number, link.strength), .range = RANGE_POSITIVE,
                        .unit = "N", .part = {.form = FORM_NUMBER, .none = "off", .panel_row = 7}},
};

const KeyTable BODY_KEYS = {BODY, COUNT_OF(BODY)};
const KeyTable LINK_KEYS = {LINK, COUNT_OF(LINK)};

KeySet part_keys_of(const KeyTable *table, unsigned kind) {
    KeySet rows = 0;
    for (size_t row = 0; row < table->count; row++) {
        const unsigned kinds = table->keys[row].part.kinds;
        rows |= kinds == 0 || kinds & ONLY(kind) ? KEY_BIT(row) : 0;
    }
    return rows;
}

KeySet part_keys_required(const KeyTable *table, unsigned kind) {
    KeySet rows = 0;
    for (size_t row = 0; row < table->count; row++) {
        rows |= table->keys[row].part.required & ONLY(kind) ? KEY_BIT(row) : 0;
    }
    return rows;
}

static const void *value_in(const void *part, const Key *key) {
    return (const char *)part + key->offset;
}

bool part_key_is_unset(const Key *key, const void *part) {
    if (key->part.flag != 0) {
        return !((const char *)part)[key->part.flag];
    }
    return key->part.form == FORM_NAME
               ? !*(const char *const *)value_in(part, key)
               : key->part.none && *(const double *)value_in(part, key) == key->part.unset;
}

int part_key_choice(const Key *key, const void *part) {
    const void *const value = value_in(part, key);
    return key->size == sizeof(uint8_t) ? *(const uint8_t *)value : (int)*(const BodyType *)value;
}

void part_key_write(Text *out, const Key *key, const void *part, NumberText (*format)(double)) {
    const void *const value = value_in(part, key);
    switch (key->part.form) {
    case FORM_NUMBER:
    case FORM_SECONDS:
        text_add(out, format(*(const double *)value).text);
        text_add(out, key->part.form == FORM_SECONDS ? "s" : "");
        break;
    case FORM_VECTOR:
    case FORM_RANGE:
        write_pair(out, value, format);
        break;
    case FORM_WORD:
        text_add(out, word_for(key->words, part_key_choice(key, part)));
        break;
    case FORM_NAME:
        text_add(out, *(const char *const *)value);
        break;
    case FORM_OTHER:
        key->write(out, value);
        break;
    }
}

/* Numbers are compared as numbers, so that -0 is the usual 0. */
static bool is_usual(const Key *key, const void *part, const void *usual) {
    const void *const a = value_in(part, key);
    const void *const b = value_in(usual, key);
    return key->part.form == FORM_NUMBER   ? *(const double *)a == *(const double *)b
           : key->part.form == FORM_VECTOR ? vec_equal(*(const Vec2 *)a, *(const Vec2 *)b)
                                           : memcmp(a, b, key->size) == 0;
}

void part_keys_write(Text *out, const KeyTable *table, KeySet rows, KeySet always, const void *part,
                     const void *usual) {
    for (size_t row = 0; row < table->count; row++) {
        const Key *const key = &table->keys[row];
        if (rows & KEY_BIT(row) && !part_key_is_unset(key, part) &&
            (!key->part.matters || key->part.matters(part)) &&
            (always & KEY_BIT(row) || key->part.flag != 0 || !is_usual(key, part, usual))) {
            text_add(out, " ");
            text_add(out, key->info.name);
            text_add(out, "=");
            part_key_write(out, key, part, number_exact);
        }
    }
}
