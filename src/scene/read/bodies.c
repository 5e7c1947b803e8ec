/* Reads the statements that make bodies: the shapes, `emitter` and `chain`. */
#include <string.h>

#include "part_keys.h"
#include "scene/geometry.h"
#include "ticklab/base/trig.h"
#include "ticklab/text/spelling.h"

/* PHASE_PLACES runs in rounds. Scatters wait until the chains have had one round in each direction,
 * so that they keep clear of those. The limit on rounds keeps loading linear. */
enum { SCATTER_ROUND = 3, MAX_PLACING_ROUNDS = 18 };

/* The statements circle, box, polygon, segment and particle. */

/* The largest count that a key accepts. Its square does not overflow, and it is far above
 * MAX_BODIES so that too many bodies get that limit's clearer message. */
#define MOST_TYPED 2000000000
/* The height of a triangle of side 1, at which circles in staggered rows touch. */
#define NESTED_HEIGHT 0.86602540378443871

static const Word HOLD_WORDS[] = {{"top", HOLD_TOP},       {"corners", HOLD_CORNERS},
                                  {"bottom", HOLD_BOTTOM}, {"left", HOLD_LEFT},
                                  {"right", HOLD_RIGHT},   {0}};
static const Word CLOTH_WORDS[] = {
    {"rod", LINK_ROD}, {"rope", LINK_ROPE}, {"spring", LINK_SPRING}, {0}};

static bool scan_side(const char **text, int64_t *out) {
    Decimal number;
    *text = skip_spaces(*text);
    if (!decimal_scan(text, &number) || !number.is_plain_integer || number.value < 1) {
        return false;
    }
    *out = (int64_t)min_of(number.value, MOST_TYPED);
    *text = skip_spaces(*text);
    return true;
}

static bool field_grid(const Field *field, void *out) {
    Grid *const grid = out;
    const char *rest = field->text;
    if (scan_side(&rest, &grid->columns)) {
        rest += strncmp(rest, "\xc3\x97", 2) == 0 ? 2 : *rest && strchr("xX*,", *rest);
        if (scan_side(&rest, &grid->rows) && !*rest) {
            return true;
        }
    }
    return value_unreadable(&field->context, field->text, field->text,
                            "COLUMNSxROWS, such as 10x4, with 1 or more of each");
}

enum { GRID, PYRAMID, SCATTER, SPACING, STAGGER, LINK, HOLD, AREA };

static const Key FORMATION[] = {
    [GRID] = {KEY("grid", field_grid, Formation, grid)},
    [PYRAMID] = {KEY("pyramid", field_count, Formation, pyramid), .range = {1, MOST_TYPED}},
    [SCATTER] = {KEY("scatter", field_count, Formation, scatter), .range = {1, MOST_TYPED}},
    [SPACING] = {KEY("spacing", field_pair, Formation, spacing), .range = RANGE_COORDINATE},
    [STAGGER] = {KEY("stagger", field_switch, Formation, stagger)},
    [LINK] = {KEY("link", field_choice, Formation, link.kind), .words = CLOTH_WORDS,
              .flag = offsetof(Formation, is_linked)},
    [HOLD] = {KEY("hold", field_choices, Formation, held), .words = HOLD_WORDS},
    [AREA] = {KEY("area", field_vector, Formation, area), .range = RANGE_DISTANCE},
    {KEY("pos-spread", field_pair, Formation, pos_spread), .range = RANGE_DISTANCE},
    {KEY("vel-spread", field_pair, Formation, vel_spread), .range = RANGE_DISTANCE},
};

const KeyTable FORMATION_KEYS = {FORMATION, COUNT_OF(FORMATION)};

#define LAYOUTS (KEY_BIT(GRID) | KEY_BIT(PYRAMID) | KEY_BIT(SCATTER))

static bool keys_agree(const Reader *reader, KeySet given) {
    static const struct {
        KeySet keys, need;
        const char *reason;
    } rules[] = {
        {KEY_BIT(SPACING), KEY_BIT(GRID) | KEY_BIT(PYRAMID), "goes only with grid= or pyramid="},
        {KEY_BIT(STAGGER) | KEY_BIT(LINK) | KEY_BIT(HOLD), KEY_BIT(GRID), "goes only with grid="},
        {KEY_BIT(AREA), KEY_BIT(SCATTER), "goes only with scatter="},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (!(given & rules[i].need) &&
            !reader_forbid(reader, &FORMATION_KEYS, given, rules[i].keys, rules[i].reason)) {
            return false;
        }
    }
    const KeySet layouts = given & LAYOUTS;
    return reader_forbid(reader, &FORMATION_KEYS, given, layouts & (layouts - 1),
                         "give only one of grid, pyramid and scatter");
}

/* By default bodies touch, but linked ones have a body's width between them. Particles are 1 m
 * apart. */
static Vec2 default_spacing(const Formation *formation) {
    const Vec2 size = vec_scale(body_half_extent(&formation->body), formation->is_linked ? 4 : 2);
    Vec2 spacing = {size.x > 0 ? size.x : 1, size.y > 0 ? size.y : 1};
    if (formation->body.shape.kind == SHAPE_CIRCLE && (formation->pyramid || formation->stagger)) {
        spacing.y *= NESTED_HEIGHT;
    }
    return spacing;
}

static void complete_layout(const WorldDef *world, KeySet given, bool has_pos,
                            Formation *formation) {
    formation->is_group = given & LAYOUTS;
    formation->count = given & KEY_BIT(GRID) ? formation->grid.columns * formation->grid.rows : 1;
    if (formation->pyramid) {
        formation->grid = (Grid){formation->pyramid, formation->pyramid};
        formation->count = formation->pyramid * (formation->pyramid + 1) / 2;
    }
    if (formation->scatter) {
        formation->count = formation->scatter;
        formation->area = given & KEY_BIT(AREA) ? formation->area : world->size;
        if (!has_pos) {
            formation->body.pose.pos = vec_add_scaled(world->origin, world->size, 0.5);
        }
    }
    if (formation->grid.rows > 0 && !(given & KEY_BIT(SPACING))) {
        formation->spacing = default_spacing(formation);
    }
}

bool reader_take_shape(Reader *reader, const char *wanted, ShapeKind *out) {
    int shape = 0;
    const bool good = reader_take_choice(reader, wanted, SHAPE_WORDS, &shape);
    *out = (ShapeKind)shape;
    return good;
}

bool formation_read(Reader *reader, ShapeKind shape, Formation *out) {
    BodyKeys keys;
    body_take_keys(reader, shape, 0, &keys);
    *out = (Formation){.link.length = LENGTH_AS_PLACED};
    const KeySet given = reader_take_keys(reader, &FORMATION_KEYS, ALL_KEYS, out);
    const KeySet link_keys = link_take_shared_keys(reader, &out->link);
    if (!reader_finish(reader) || !body_complete(reader, &keys) || !keys_agree(reader, given) ||
        !link_check_shared_keys(reader, link_keys, out->is_linked ? &out->link : NULL)) {
        return false;
    }
    out->body = keys.body;
    complete_layout(&reader->scene->settings.world, given, keys.given & KEY_BIT(BODY_KEY_POS), out);
    return true;
}

static void lay_out_formation(Reader *reader, const Formation *formation, uint64_t salt,
                              Obstacles *obstacles, BodyDef *bodies) {
    const Scene *const scene = reader->scene;
    const bool overridden = scene->options.given & SETTING_BIT(SETTING_SEED);
    Random mixer = {overridden ? scene->options.values.world.seed : scene->settings.world.seed};
    mixer.state = random_next(&mixer) ^ salt;
    if (!formation_lay_out(formation, (Random){random_next(&mixer)}, obstacles, bodies)) {
        diagnostics_warning(reader->diagnostics, reader_key_context(reader, "scatter").place,
                            "scatter: the area has no room for so many bodies, and some overlap; "
                            "use fewer or smaller bodies, or a larger area=");
    }
    bodies_are_in_range(reader, bodies, (size_t)formation->count);
}

void reader_add_laid_out(Reader *reader, const Formation *formation, uint64_t salt,
                         BodyDefs *bodies) {
    const size_t first = bodies->count;
    for (int64_t i = 0; i < formation->count; i++) {
        ARRAY_PUSH(*bodies, formation->body);
    }
    lay_out_formation(reader, formation, salt, NULL, &bodies->items[first]);
}

/* A formation in the scene's list of bodies, from the index `first` on. */
typedef struct {
    Formation formation;
    size_t first;
} Group;

static void lay_out(Reader *reader, const Group *group) {
    Scene *const scene = reader->scene;
    lay_out_formation(reader, &group->formation, group->first, &reader->obstacles,
                      &scene->bodies.items[group->first]);
    obstacles_add(&reader->obstacles, group->first, (size_t)group->formation.count);
}

static void place_scatter(Reader *reader) {
    if (reader->round < SCATTER_ROUND) {
        reader_defer(reader, PHASE_PLACES, place_scatter, NULL, 0);
    } else {
        lay_out(reader, reader->line->data);
    }
}

static void add_grid_links(Reader *reader) {
    Scene *const scene = reader->scene;
    const Group *const group = reader->line->data;
    LinkDefs links = {0};
    formation_link(&group->formation, &scene->bodies.items[group->first], (int32_t)group->first,
                   &links);
    links_add(reader, links.items, links.count);
    free(links.items);
}

void read_bodies(Reader *reader) {
    Scene *const scene = reader->scene;
    const Item *const name = reader_take_name(reader, NAME_BODY);
    Group group = {.first = scene->bodies.count};
    Formation *const formation = &group.formation;
    if (!formation_read(reader, (ShapeKind)word_find(SHAPE_WORDS, reader->statement_name)->value,
                        formation) ||
        !bodies_add(reader, &formation->body, formation->count, name, formation->is_group)) {
        return;
    }
    if (formation->scatter) {
        reader_defer(reader, PHASE_PLACES, place_scatter, &group, sizeof group);
        return;
    }
    lay_out(reader, &group);
    if (formation->is_linked) {
        reader_defer(reader, PHASE_REST, add_grid_links, &group, sizeof group);
    }
}

/* The emitter statement. */

typedef struct {
    EmitterDef emitter;
    ShapeKind shape;
    int64_t first;
} EmitterKeys;

/* The delay is negative if the world was saved between ticks while a body was overdue. */
static bool field_delay(const Field *field, void *out) {
    double *const delay = out;
    const bool overdue = *field->text == '-';
    const bool good = value_real_seconds(&field->context, field->text + overdue, delay);
    *delay = overdue ? 0 - *delay : *delay;
    return good;
}

static bool field_rate(const Field *field, void *out) {
    return spelling_is(field->text, "off") || field_number(field, out);
}

enum { KEY_RATE };

static const Key EMITTER[] = {
    [KEY_RATE] = {KEY("rate", field_rate, EmitterKeys, emitter.rate), .range = {1e-6, 1e6},
                  .unit = "hz"},
    {KEY("shape", field_choice, EmitterKeys, shape), .words = SHAPE_WORDS},
    {KEY("count", field_count, EmitterKeys, emitter.count), .range = {0, INT32_MAX}},
    {KEY("delay", field_delay, EmitterKeys, emitter.delay)},
    {KEY("first", field_count, EmitterKeys, first), .range = {1, UINT32_MAX}},
    {KEY("pos-spread", field_pair, EmitterKeys, emitter.pos_spread), .range = RANGE_DISTANCE},
    {KEY("vel-spread", field_pair, EmitterKeys, emitter.vel_spread), .range = RANGE_DISTANCE},
};

const KeyTable EMITTER_KEYS = {EMITTER, COUNT_OF(EMITTER)};

/* An emitter called circle would claim all the names that unnamed circles get. */
static const Item *take_name(Reader *reader) {
    const Item *const name = reader_take_name(reader, NAME_EMITTER);
    if (name && word_find(SHAPE_WORDS, name->value)) {
        const ValueContext context = reader_item_context(reader, name);
        value_error(&context, "'%s' is a shape, and cannot be an emitter's name; write shape=%s",
                    name->value, name->value);
    }
    return name;
}

void read_emitter(Reader *reader) {
    Scene *const scene = reader->scene;
    const Item *const name = take_name(reader);
    EmitterKeys keys = {.emitter.count = EMITTER_ENDLESS, .shape = SHAPE_CIRCLE, .first = 1};
    const KeySet given = reader_take_keys(reader, &EMITTER_KEYS, ALL_KEYS, &keys);
    BodyKeys body;
    body_take_keys(reader, keys.shape, 0, &body);
    if (!reader_finish(reader) || !body_complete(reader, &body) ||
        !reader_require(reader, &EMITTER_KEYS, given, KEY_BIT(KEY_RATE))) {
        return;
    }
    const NameEntry entry = {.kind = NAME_EMITTER, .index = (int32_t)scene->emitters.count};
    keys.emitter.body = body.body;
    keys.emitter.body.name =
        (BodyName){name ? reader_define(reader, name, 0, entry) : 0, (uint32_t)keys.first};
    ARRAY_PUSH(scene->emitters, keys.emitter);
}

/* The chain statement makes a row of bodies between two ends. With hinges, the bodies are planks
 * that lie end to end. With other links they are beads, with a link from each to the next. */

/* Sizes that are not given, as shares of the distance from one body to the next. */
#define BEAD_RADIUS 0.35
#define PLANK_THICKNESS 0.25

enum { HOLDS_FROM = 1, HOLDS_TO = 2 };

static const Word CHAIN_HOLD_WORDS[] = {
    {"both", HOLDS_FROM | HOLDS_TO}, {"from", HOLDS_FROM}, {"to", HOLDS_TO}, {"none", 0}, {0}};

static const Word CHAIN_WORDS[] = {
    {"spring", LINK_SPRING}, {"rod", LINK_ROD}, {"rope", LINK_ROPE}, {"hinge", LINK_HINGE}, {0}};

typedef struct {
    const char *from_text, *to_text;
    int64_t count;
    ShapeKind shape;
    int held;
    double sag;
    LinkDef link;

    size_t first; /* the index of its first body */
    bool has_size;
    LinkEnd from, to;
    Vec2 start, finish; /* the ends in the world */
} Chain;

enum { KEY_FROM, KEY_TO, KEY_COUNT, KEY_SHAPE };

static const Key CHAIN[] = {
    [KEY_FROM] = {KEY("from", field_text, Chain, from_text)},
    [KEY_TO] = {KEY("to", field_text, Chain, to_text)},
    [KEY_COUNT] = {KEY("count", field_count, Chain, count), .range = {1, INT32_MAX}},
    [KEY_SHAPE] = {KEY("shape", field_choice, Chain, shape), .words = SHAPE_WORDS},
    {KEY("link", field_choice, Chain, link.kind), .words = CHAIN_WORDS},
    {KEY("hold", field_choice, Chain, held), .words = CHAIN_HOLD_WORDS},
    {KEY("sag", field_number, Chain, sag), .range = RANGE_COORDINATE, .unit = "m"},
};

const KeyTable CHAIN_KEYS = {CHAIN, COUNT_OF(CHAIN)};

static bool has_planks(const Chain *chain) {
    return chain->link.kind == LINK_HINGE;
}

/* How many equal intervals the chain has. A plank fills one. Beads lie between intervals: there is
 * one on a loose end, but none on an end that is held. */
static int64_t interval_count(const Chain *chain) {
    const int64_t between_beads =
        chain->count - 1 + (chain->held & HOLDS_FROM) + (chain->held & HOLDS_TO) / HOLDS_TO;
    return has_planks(chain) || between_beads == 0 ? chain->count : between_beads;
}

/* The point after so many intervals, on a parabola that hangs `sag` below the straight line. */
static Vec2 point_along(const Chain *chain, int64_t passed) {
    const double share = (double)passed / (double)interval_count(chain);
    Vec2 point = vec_lerp(chain->start, chain->finish, share);
    point.y -= 4 * chain->sag * share * (1 - share);
    return point;
}

static void fit_shape(Shape *shape, bool has_size, double length) {
    if (shape->kind == SHAPE_SEGMENT) {
        shape->half = (Vec2){length / 2, 0};
    } else if (shape->kind == SHAPE_BOX && !has_size) {
        shape->half = (Vec2){length / 2, length * PLANK_THICKNESS / 2};
    } else if (shape->kind == SHAPE_CIRCLE && !has_size) {
        shape->radius = length * BEAD_RADIUS;
    }
}

static void place_body(const Chain *chain, int64_t index, BodyDef *body) {
    const int64_t passed = has_planks(chain) ? index : index + (chain->held & HOLDS_FROM);
    const Vec2 here = point_along(chain, passed);
    const Vec2 onward = vec_sub(point_along(chain, passed + 1), here);
    const double even = vec_distance(chain->start, chain->finish) / (double)interval_count(chain);
    body->pose.pos = has_planks(chain) ? vec_add_scaled(here, onward, 0.5) : here;
    body->pose.angle = body->shape.kind == SHAPE_CIRCLE ? 0 : direction_angle(onward);
    fit_shape(&body->shape, chain->has_size, has_planks(chain) ? vec_length(onward) : even);
}

static LinkEnd end_at(const Scene *scene, const Chain *chain, int64_t index) {
    if (index < 0 || index >= chain->count) {
        return index < 0 ? chain->from : chain->to;
    }
    const size_t body = chain->first + (size_t)index;
    return (LinkEnd){.body = {scene->bodies.items[body].name, (int32_t)body}};
}

static void add_chain_links(Reader *reader) {
    const Chain *const chain = reader->line->data;
    const int64_t last = chain->held & HOLDS_TO ? chain->count : chain->count - 1;
    LinkDefs links = {0};
    for (int64_t i = chain->held & HOLDS_FROM ? 0 : 1; i <= last; i++) {
        LinkDef link = chain->link;
        link.a = end_at(reader->scene, chain, i - 1);
        link.b = end_at(reader->scene, chain, i);
        if (has_planks(chain)) {
            link.has_pivot = true;
            link.pivot = point_along(chain, i);
            link.a.point = link.b.point = (Vec2){0, 0};
        }
        ARRAY_PUSH(links, link);
    }
    links_add(reader, links.items, links.count);
    free(links.items);
}

/* Returns false if the end is bad, or is on a body that has no place yet. */
static bool find_end(Reader *reader, const char *key, const char *text, LinkEnd *end, Vec2 *point) {
    const ValueContext context = reader_key_context(reader, key);
    if (!link_end_read(reader, &context, text, true, end)) {
        return false;
    }
    if (end_is_fixed(*end)) {
        *point = end->point;
        return true;
    }
    const BodyDef *const body = &reader->scene->bodies.items[end->body.hint];
    *point = pose_place(body->pose, end->point);
    if (body_is_placed(body)) {
        return true;
    }
    return !reader_is_failed_word(reader, names_text(reader->scene->names, body->name).text) &&
           reader->round == MAX_PLACING_ROUNDS &&
           value_error(&context,
                       "the position of '%.60s' is not known yet; chains cannot hang from each "
                       "other in a ring, and a long series of chains that hang from each other "
                       "must be written in order",
                       text);
}

static void place_chain(Reader *reader) {
    Chain *const chain = reader->line->data;
    if (!find_end(reader, "from", chain->from_text, &chain->from, &chain->start) ||
        !find_end(reader, "to", chain->to_text, &chain->to, &chain->finish)) {
        if (!reader_failed(reader)) {
            reader_defer(reader, PHASE_PLACES, place_chain, NULL, 0);
        }
        return;
    }
    BodyDef *const bodies = &reader->scene->bodies.items[chain->first];
    for (int64_t i = 0; i < chain->count; i++) {
        place_body(chain, i, &bodies[i]);
    }
    const double interval =
        vec_distance(chain->start, chain->finish) / (double)interval_count(chain);
    const double farthest =
        max_of(vec_length(chain->start), vec_length(chain->finish)) + 4 * fabs(chain->sag);
    if (interval < max_of(1e-6, 1e-12 * farthest)) {
        reader_error(reader, "to", "the ends are too close together for that many bodies");
    } else if (2 * farthest > BLOW_UP_SIZE) {
        reader_error(reader, NULL, "it reaches too far: it must stay within %g of 0,0",
                     BLOW_UP_SIZE / 2);
    } else {
        obstacles_add(&reader->obstacles, chain->first, (size_t)chain->count);
        reader_defer(reader, PHASE_REST, add_chain_links, NULL, 0);
    }
}

void read_chain(Reader *reader) {
    const KeySet placing = KEY_BIT(BODY_KEY_POS) | KEY_BIT(BODY_KEY_ANGLE) |
                           KEY_BIT(BODY_KEY_FROM) | KEY_BIT(BODY_KEY_TO);
    const Item *const name = reader_take_name(reader, NAME_GROUP);
    Chain chain = {.held = HOLDS_FROM | HOLDS_TO,
                   .link = {.kind = LINK_ROD, .length = LENGTH_AS_PLACED},
                   .first = reader->scene->bodies.count};
    const KeySet given = reader_take_keys(reader, &CHAIN_KEYS, ALL_KEYS, &chain);
    if (!(given & KEY_BIT(KEY_SHAPE))) {
        chain.shape = has_planks(&chain) ? SHAPE_BOX : SHAPE_CIRCLE;
    }
    BodyKeys keys;
    body_take_keys(reader, chain.shape, placing, &keys);
    const KeySet link_keys = link_take_shared_keys(reader, &chain.link);
    if (!reader_finish(reader) ||
        !reader_require(reader, &CHAIN_KEYS, given, KEY_BIT(KEY_SHAPE) - 1) ||
        !link_check_shared_keys(reader, link_keys, &chain.link) || !body_complete(reader, &keys)) {
        return;
    }
    keys.body.type = keys.given & KEY_BIT(BODY_KEY_TYPE) ? keys.body.type : BODY_DYNAMIC;
    chain.has_size = keys.given & (KEY_BIT(BODY_KEY_RADIUS) | KEY_BIT(BODY_KEY_SIZE));
    if (bodies_add(reader, &keys.body, chain.count, name, true)) {
        reader_defer(reader, PHASE_PLACES, place_chain, &chain, sizeof chain);
    }
}
