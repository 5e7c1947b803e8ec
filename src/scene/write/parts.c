/* Writes single statements and their keys: bodies, links, emitters, commands and checks. */
#include "ticklab/scene/write.h"

#include <inttypes.h>
#include <string.h>

#include "scene/geometry.h"
#include "scene/read/part_keys.h"
#include "ticklab/base/trig.h"

void write_quoted(Text *out, const char *text) {
    text_add(out, "\"");
    text_add_escaped(out, text, "\"", '"');
    text_add(out, "\"");
}

static void add_key(Text *out, const char *key) {
    text_add(out, " ");
    text_add(out, key);
    text_add(out, "=");
}

void write_point_key(Text *out, const char *key, Vec2 value) {
    add_key(out, key);
    key_write_pair(out, &value);
}

void write_number_key(Text *out, const char *key, double value, double usual) {
    if (value != usual) {
        add_key(out, key);
        text_add(out, number_exact(value).text);
    }
}

static void write_vector_key(Text *out, const char *key, Vec2 value) {
    if (!vec_is_zero(value)) {
        write_point_key(out, key, value);
    }
}

void write_when_key(Text *out, const char *key, When when) {
    if (when.kind != WHEN_UNTIMED) {
        add_key(out, key);
        scene_write_when(out, when);
    }
}

void write_body_key(Text *out, const char *key, const Names *names, BodyRef body) {
    if (body.name.stem != 0) {
        add_key(out, key);
        text_add(out, names_text(names, body.name).text);
    }
}

void write_camera(Text *out, const Names *names, const CameraDef *camera) {
    write_body_key(out, "follow", names, camera->follow);
    write_number_key(out, "zoom", camera->zoom, 1);
    if (camera->has_centre) {
        write_point_key(out, "centre", camera->centre);
    }
}

static bool ends_give_segment(const BodyKeys *keys) {
    return vec_equal(vec_scale(vec_add(keys->from, keys->to), 0.5), keys->body.pose.pos) &&
           vec_equal(vec_scale(vec_sub(keys->to, keys->from), 0.5), keys->body.shape.half) &&
           max_of(vec_length(keys->from), vec_length(keys->to)) <= BLOW_UP_SIZE;
}

/* Sets a segment's `from` and `to` to its ends in the world, rounded if possible, if reading those
 * gives the same bits back. Otherwise it sets them relative to the centre, and returns false: `pos`
 * is then needed. */
static bool place_ends_in_world(BodyKeys *keys) {
    const Vec2 half = keys->body.shape.half;
    const Vec2 from = vec_sub(keys->body.pose.pos, half);
    const Vec2 to = vec_add(keys->body.pose.pos, half);
    const Vec2 choices[][2] = {{point_rounded(from, FINEST_GRAIN), point_rounded(to, FINEST_GRAIN)},
                               {from, to}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        keys->from = choices[i][0];
        keys->to = choices[i][1];
        if (ends_give_segment(keys)) {
            return true;
        }
    }
    keys->from = vec_scale(half, -1);
    keys->to = half;
    return false;
}

/* Makes `pos` a polygon's first corner, if that gives shorter numbers and the same bits back. */
static void place_by_first_corner(BodyDef *body, PointList *corners) {
    const Vec2 first = point_rounded(pose_place(body->pose, body->shape.points[0]), FINEST_GRAIN);
    if (polygon_from_first_corner(&body->shape, corners) &&
        vec_equal(polygon_centre(body, first), body->pose.pos)) {
        body->pose.pos = first;
        body->shape.points = corners->points;
    }
}

static BodyKeys as_typed(BodyDef body) {
    return (BodyKeys){body, .size = vec_scale(body.shape.half, 2)};
}

static void add_body_keys(Text *out, const BodyDef *body) {
    const ShapeKind shape = body->shape.kind;
    const BodyKeys defaults = as_typed(body_def_default(shape));
    BodyKeys keys = as_typed(*body);
    PointList corners;
    if (shape == SHAPE_POLYGON) {
        place_by_first_corner(&keys.body, &corners);
    }
    const bool omits_pos = shape == SHAPE_SEGMENT && place_ends_in_world(&keys);
    const KeySet rows = keys_to_write(&BODY_KEYS, shape, &keys, &defaults);
    const KeySet pos = KEY_BIT(BODY_KEY_POS);
    keys_write(out, &BODY_KEYS, omits_pos ? rows & ~pos : rows | pos, &keys);
}

void write_body(Text *out, const Names *names, const BodyDef *body) {
    text_add(out, shape_keyword(body->shape.kind));
    text_add(out, body->name.stem ? " " : "");
    text_add(out, names_text(names, body->name).text);
    add_body_keys(out, body);
}

void write_emitter(Text *out, const Names *names, const EmitterDef *emitter) {
    const BodyDef *const body = &emitter->body;
    text_format(out, "emitter %s shape=%s", names_text(names, (BodyName){body->name.stem, 0}).text,
                shape_keyword(body->shape.kind));
    text_format(out, " rate=%s", emitter->rate > 0 ? number_exact(emitter->rate).text : "off");
    write_number_key(out, "count", (double)emitter->count, EMITTER_ENDLESS);
    if (emitter->delay != 0) {
        text_format(out, " delay=%ss", number_exact(emitter->delay).text);
    }
    write_number_key(out, "first", max_of(body->name.number, 1), 1);
    add_body_keys(out, body);
    write_vector_key(out, "pos-spread", emitter->pos_spread);
    write_vector_key(out, "vel-spread", emitter->vel_spread);
}

static void add_end(Text *out, const char *key, const Names *names, const LinkDef *link,
                    LinkEnd end) {
    const bool is_hinge = link->kind == LINK_HINGE;
    const bool has_pivot = is_hinge && link->has_pivot;
    if (end_is_fixed(end)) {
        write_point_key(out, key, has_pivot ? link->pivot : end.point);
        return;
    }
    write_body_key(out, key, names, end.body);
    if (!has_pivot && (is_hinge || !vec_is_zero(end.point))) {
        text_add(out, "@");
        key_write_pair(out, &end.point);
    }
}

static void add_ends(Text *out, const Names *names, const LinkDef *link) {
    if (link->kind == LINK_WELD || link->kind == LINK_SLIDER) {
        write_body_key(out, "a", names, link->a.body);
        write_body_key(out, "b", names, link->b.body);
    } else if (link->kind == LINK_HINGE && link->has_pivot && end_is_fixed(link->a)) {
        add_end(out, "a", names, link, link->b);
    } else {
        add_end(out, "a", names, link, link->a);
        add_end(out, "b", names, link, link->b);
    }
}

void write_link(Text *out, const Names *names, const LinkDef *link) {
    text_add(out, word_for(LINK_WORDS, (int)link->kind));
    if (link->name.text) {
        text_format(out, " %s", link->name.text);
    }
    add_ends(out, names, link);
    const LinkKeys keys = {.link = *link};
    const LinkKeys defaults = {.link.length = LENGTH_AS_PLACED};
    const KeySet rows = keys_to_write(&LINK_KEYS, link->kind, &keys, &defaults);
    keys_write(out, &LINK_KEYS, rows & ~(KEY_BIT(LINK_KEY_A) | KEY_BIT(LINK_KEY_B)), &keys);
}

void write_link_title(Text *out, const Names *names, LinkKind kind, BodyName a, BodyName b) {
    text_format(out, "%s %s%s%s", word_for(LINK_WORDS, (int)kind), names_text(names, a).text,
                a.stem == 0 || b.stem == 0 ? "" : ", ", names_text(names, b).text);
}

/* A tap, which is one press and its release, is written without keys. */
static void add_report(Text *out, ButtonReport report) {
    if (report.presses != 1 || !report.released || report.held) {
        write_number_key(out, "presses", (double)report.presses, 0);
        text_format(out, "%s held=%s", report.released ? " released=on" : "",
                    report.held ? "on" : "off");
    }
}

static void add_assignment(Text *out, Assignment assignment) {
    const bool is_a_key = key_find(&SETTING_KEYS, ALL_KEYS, assignment.name) >= 0 ||
                          key_find(&CUE_KEYS, ALL_KEYS, assignment.name) >= 0;
    text_format(out, " %s%s=%s", is_a_key ? VARIABLE_PREFIX : "", assignment.name,
                number_exact(assignment.value).text);
}

static void add_command_keys(Text *out, const Names *names, const Command *command) {
    const Command defaults = {.blast = DEFAULT_BLAST};
    switch (command->kind) {
    case COMMAND_SPAWN:
        text_add(out, " ");
        write_body(out, names, &command->spawn);
        break;
    case COMMAND_SET:
        keys_write(out, &SETTING_KEYS, command->set.given, &command->set.values);
        break;
    case COMMAND_CAMERA:
        write_camera(out, names, &command->camera);
        break;
    case COMMAND_PRESS:
    case COMMAND_HOLD:
    case COMMAND_LET_GO:
        text_format(out, " %s", action_info(command->action)->name);
        break;
    case COMMAND_BUTTON:
        text_format(out, " %s", action_info(command->action)->name);
        add_report(out, command->report);
        break;
    case COMMAND_ASSIGN:
        add_assignment(out, command->assignment);
        break;
    case COMMAND_UNLINK:
        text_format(out, " %s", command->link_name.text);
        break;
    default:
        keys_write(out, &COMMAND_KEYS,
                   keys_to_write(&COMMAND_KEYS, command->kind, command, &defaults), command);
        break;
    }
}

/* A formula that was typed in quotes may have a comment, which is dropped here. It may also have
 * spaces or relations, and then needs brackets so that the lexer reads it as one word. */
void write_formula(Text *out, const char *text, bool is_bracketed) {
    static const char separators[] = " <=>\xe2"; /* The last begins the signs U+2264 and U+2265. */
    const size_t length = strcspn(text, "#");
    int depth = is_bracketed;
    bool needs_brackets = false;
    for (size_t i = 0; i < length; i++) {
        depth += (text[i] == '(') - (text[i] == ')');
        needs_brackets = needs_brackets || (depth == 0 && strchr(separators, text[i]));
    }
    text_format(out, needs_brackets ? "(%.*s)" : "%.*s", (int)length, text);
}

void scene_write_probe(Text *out, const Names *names, Probe probe) {
    const QuantityInfo *const info = quantity_info(probe.quantity);
    if (probe.summary != SUMMARY_NONE) {
        text_format(out, "%s(", word_for(SUMMARY_WORDS, (int)probe.summary));
    }
    if (info->of_body) {
        text_format(out, "%s.", names_text(names, probe.body.name).text);
    }
    if (probe.formula) {
        write_formula(out, probe.formula->text, probe.summary != SUMMARY_NONE);
    } else {
        text_add(out, probe.quantity == QUANTITY_REPORTED ? probe.name : info->name);
    }
    text_add(out, probe.summary != SUMMARY_NONE ? ")" : "");
}

void scene_write_command(Text *out, const Names *names, const Command *command) {
    if (command->kind == COMMAND_LINK) {
        write_link(out, names, &command->link);
        return;
    }
    text_add(out, word_for(COMMAND_WORDS, (int)command->kind));
    if (command_names_body(command->kind) && command->body.name.stem != 0) {
        text_format(out, " %s", names_text(names, command->body.name).text);
    }
    add_command_keys(out, names, command);
}

void write_cue(Text *out, const Names *names, const Cue *cue) {
    text_add(out, "at ");
    scene_write_when(out, cue->when);
    text_add(out, " ");
    scene_write_command(out, names, &cue->command);
    write_number_key(out, "player", cue->player + 1, cue->command.is_players ? 0 : 1);
}

void scene_write_check(Text *out, const Names *names, const Check *check) {
    static const char signs[] = {
        [RELATION_EQUAL] = '=', [RELATION_LESS] = '<', [RELATION_GREATER] = '>'};
    scene_write_when(out, check->when);
    text_add(out, " ");
    scene_write_probe(out, names, check->probe);
    text_add_bytes(out, &signs[check->relation], 1);
    if (check->probe.quantity == QUANTITY_HASH) {
        text_format(out, "%016" PRIx64, check->hash);
    } else {
        text_add(out, number_exact(check->value).text);
        const double usual = check->relation == RELATION_EQUAL ? DEFAULT_WITHIN : 0;
        if (check->within.amount != usual || check->within.is_percentage) {
            text_format(out, " within=%s", tolerance_text(check->within).text);
        }
    }
    write_when_key(out, "from", check->from);
}

bool *defined_stems(const Scene *scene) {
    bool *const defined = names_flags(scene->names);
    defined[0] = true;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        defined[scene->bodies.items[i].name.stem] = true;
    }
    for (size_t i = 0; i < scene->emitters.count; i++) {
        defined[scene->emitters.items[i].body.name.stem] = true;
    }
    for (size_t i = 0; i < scene->cues.count; i++) {
        const Command *const command = &scene->cues.items[i].command;
        defined[command->kind == COMMAND_SPAWN ? command->spawn.name.stem : 0] = true;
    }
    return defined;
}

bool *defined_links(const Scene *scene, bool with_motor) {
    bool *const defined = names_flags(scene->logic.link_names);
    for (size_t i = 0; i < scene->links.count; i++) {
        const LinkDef *const link = &scene->links.items[i];
        defined[link->name.number] |= link->has_motor || !with_motor;
    }
    for (size_t i = 0; i < scene->cues.count; i++) {
        const Command *const command = &scene->cues.items[i].command;
        if (command->kind == COMMAND_LINK) {
            defined[command->link.name.number] |= command->link.has_motor || !with_motor;
        }
    }
    return defined;
}

bool *empty_crowds(const Scene *scene, const bool *defined) {
    const Logic *const logic = &scene->logic;
    bool *const is_empty = names_flags(logic->crowd_names);
    for (uint32_t crowd = 1; crowd <= names_count(logic->crowd_names); crowd++) {
        const uint32_t namesake =
            names_find(scene->names, names_entry(logic->crowd_names, crowd)->text);
        is_empty[crowd] = namesake == 0 || !defined[namesake];
    }
    for (size_t stem = 0; stem < logic->crowds.count; stem++) {
        is_empty[logic->crowds.items[stem]] &= !defined[stem];
    }
    return is_empty;
}

void write_absent(Text *out, const Scene *scene, SubjectKind kind, uint32_t number) {
    const Names *const names = kind == SUBJECT_BODY ? scene->names : scene->logic.link_names;
    text_format(out, "absent %s=%s",
                kind == SUBJECT_BODY   ? "body"
                : kind == SUBJECT_LINK ? "link"
                                       : "motor",
                names_entry(names, number)->text);
}

void write_empty_crowd(Text *out, const Scene *scene, uint32_t crowd) {
    text_format(out, "emitter %s rate=off count=0",
                names_entry(scene->logic.crowd_names, crowd)->text);
}
