/* The chain statement: beads on links, or planks on hinges, in a row between two ends. */
#include "body.h"
#include "link.h"
#include "scene/placing/geometry.h"
#include "scene/value/words.h"
#include "ticklab/base/trig.h"

/* Sizes that are not given, as shares of the distance from one body to the next. */
#define BEAD_RADIUS 0.35
#define PLANK_THICKNESS 0.25

enum { HOLDS_FROM = 1, HOLDS_TO = 2 };

static const Word HOLD_WORDS[] = {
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
    {KEY("hold", field_choice, Chain, held), .words = HOLD_WORDS},
    {KEY("sag", field_number, Chain, sag), .range = RANGE_COORDINATE, .unit = "m"},
};

const KeyTable CHAIN_KEYS = {CHAIN, COUNT_OF(CHAIN)};

static bool has_planks(const Chain *chain) {
    return chain->link.kind == LINK_HINGE;
}

/* A bead sits on a loose end, and one link away from an end that is held. */
static int64_t stretches(const Chain *chain) {
    const int64_t between_beads =
        chain->count - 1 + (chain->held & HOLDS_FROM) + (chain->held & HOLDS_TO) / HOLDS_TO;
    return has_planks(chain) || between_beads == 0 ? chain->count : between_beads;
}

/* The point after so many stretches, on a parabola that hangs `sag` below the straight line. */
static Vec2 point_along(const Chain *chain, int64_t passed) {
    const double share = (double)passed / (double)stretches(chain);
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
    const double even = vec_distance(chain->start, chain->finish) / (double)stretches(chain);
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

static void resume_links(Reader *reader) {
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
    if (end->body.name.stem == 0) {
        *point = end->point;
        return true;
    }
    const BodyDef *const body = &reader->scene->bodies.items[end->body.hint];
    *point = pose_place(body->pose, end->point);
    if (body_is_placed(body)) {
        return true;
    }
    return !reader_doubts(reader, names_text(reader->scene->names, body->name).text) &&
           reader->round == MAX_PLACING_ROUNDS &&
           value_error(&context,
                       "'%.60s' has no place yet; chains cannot hang from each other in a ring, "
                       "and a long row of them must be written in order",
                       text);
}

static void resume_placing(Reader *reader) {
    Chain *const chain = reader->line->data;
    if (!find_end(reader, "from", chain->from_text, &chain->from, &chain->start) ||
        !find_end(reader, "to", chain->to_text, &chain->to, &chain->finish)) {
        if (!reader_failed(reader)) {
            reader_resume(reader, PHASE_PLACES, resume_placing, NULL, 0);
        }
        return;
    }
    BodyDef *const bodies = &reader->scene->bodies.items[chain->first];
    for (int64_t i = 0; i < chain->count; i++) {
        place_body(chain, i, &bodies[i]);
    }
    const double stretch = vec_distance(chain->start, chain->finish) / (double)stretches(chain);
    const double farthest =
        max_of(vec_length(chain->start), vec_length(chain->finish)) + 4 * fabs(chain->sag);
    if (stretch < max_of(1e-6, 1e-12 * farthest)) {
        reader_error(reader, "to", "the ends are too close for so many bodies");
    } else if (2 * farthest > BLOW_UP_SIZE) {
        reader_error(reader, NULL, "it reaches too far: past %g from 0,0", BLOW_UP_SIZE / 2);
    } else {
        reader_resume(reader, PHASE_REST, resume_links, NULL, 0);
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
        reader_resume(reader, PHASE_PLACES, resume_placing, &chain, sizeof chain);
    }
}
