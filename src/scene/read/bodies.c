/* The statements circle, box, polygon, segment and particle. */
#include <string.h>

#include "body.h"
#include "link.h"
#include "scene/placing/geometry.h"
#include "scene/value/words.h"
#include "ticklab/text/spelling.h"

/* Far past the limit on bodies, which has its own message, yet a square of it does not overflow. */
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

static const Key CROWD[] = {
    [GRID] = {KEY("grid", field_grid, Crowd, grid)},
    [PYRAMID] = {KEY("pyramid", field_count, Crowd, pyramid), .range = {1, MOST_TYPED}},
    [SCATTER] = {KEY("scatter", field_count, Crowd, scatter), .range = {1, MOST_TYPED}},
    [SPACING] = {KEY("spacing", field_pair, Crowd, spacing), .range = RANGE_COORDINATE},
    [STAGGER] = {KEY("stagger", field_switch, Crowd, stagger)},
    [LINK] = {KEY("link", field_choice, Crowd, link.kind), .words = CLOTH_WORDS},
    [HOLD] = {KEY("hold", field_choices, Crowd, held), .words = HOLD_WORDS},
    [AREA] = {KEY("area", field_vector, Crowd, area), .range = RANGE_DISTANCE},
    {KEY("pos-spread", field_pair, Crowd, pos_spread), .range = RANGE_DISTANCE},
    {KEY("vel-spread", field_pair, Crowd, vel_spread), .range = RANGE_DISTANCE},
};

const KeyTable CROWD_KEYS = {CROWD, COUNT_OF(CROWD)};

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
            !reader_forbid(reader, &CROWD_KEYS, given, rules[i].keys, rules[i].reason)) {
            return false;
        }
    }
    const KeySet layouts = given & LAYOUTS;
    return reader_forbid(reader, &CROWD_KEYS, given, layouts & (layouts - 1),
                         "give only one of grid, pyramid and scatter");
}

/* Bodies touch, unless they are linked or have no size. */
static Vec2 default_spacing(const Crowd *crowd) {
    const Vec2 size = vec_scale(body_half_extent(&crowd->body), crowd->is_linked ? 4 : 2);
    Vec2 spacing = {size.x > 0 ? size.x : 1, size.y > 0 ? size.y : 1};
    if (crowd->body.shape.kind == SHAPE_CIRCLE && (crowd->pyramid || crowd->stagger)) {
        spacing.y *= NESTED_HEIGHT;
    }
    return spacing;
}

static void complete_layout(const WorldDef *world, KeySet given, bool has_pos, Crowd *crowd) {
    crowd->is_group = given & LAYOUTS;
    crowd->count = given & KEY_BIT(GRID) ? crowd->grid.columns * crowd->grid.rows : 1;
    if (crowd->pyramid) {
        crowd->grid = (Grid){crowd->pyramid, crowd->pyramid};
        crowd->count = crowd->pyramid * (crowd->pyramid + 1) / 2;
    }
    if (crowd->scatter) {
        crowd->count = crowd->scatter;
        crowd->area = given & KEY_BIT(AREA) ? crowd->area : world->size;
        if (!has_pos) {
            crowd->body.pose.pos = vec_add_scaled(world->origin, world->size, 0.5);
        }
    }
    if (crowd->grid.rows > 0 && !(given & KEY_BIT(SPACING))) {
        crowd->spacing = default_spacing(crowd);
    }
}

bool reader_take_shape(Reader *reader, const char *wanted, ShapeKind *out) {
    int shape = 0;
    const bool good = reader_take_choice(reader, wanted, SHAPE_WORDS, &shape);
    *out = (ShapeKind)shape;
    return good;
}

bool crowd_read(Reader *reader, ShapeKind shape, Crowd *out) {
    BodyKeys keys;
    body_take_keys(reader, shape, 0, &keys);
    *out = (Crowd){.link.length = LENGTH_AS_PLACED};
    const KeySet given = reader_take_keys(reader, &CROWD_KEYS, ALL_KEYS, out);
    const KeySet link_keys = link_take_shared_keys(reader, &out->link);
    out->is_linked = given & KEY_BIT(LINK);
    if (!reader_finish(reader) || !body_complete(reader, &keys) || !keys_agree(reader, given) ||
        !link_check_shared_keys(reader, link_keys, out->is_linked ? &out->link : NULL)) {
        return false;
    }
    out->body = keys.body;
    complete_layout(&reader->scene->settings.world, given, keys.given & KEY_BIT(BODY_KEY_POS), out);
    return true;
}

static void warn_of_scatter(const Reader *reader, const char *message) {
    diagnostics_warning(reader->diagnostics, reader_key_context(reader, "scatter").place,
                        "scatter: %s", message);
}

void reader_lay_out(Reader *reader, const Crowd *crowd, uint64_t salt, const BodyDefs *obstacles,
                    BodyDef *bodies) {
    const Scene *const scene = reader->scene;
    const bool overridden = scene->options.given & SETTING_BIT(SETTING_SEED);
    Random mixer = {overridden ? scene->options.values.world.seed : scene->settings.world.seed};
    mixer.state = random_next(&mixer) ^ salt;
    const bool was_careful = reader->scatter_effort < MOST_SCATTER_EFFORT;
    if (!crowd_lay_out(crowd, (Random){random_next(&mixer)}, obstacles, &reader->scatter_effort,
                       bodies)) {
        warn_of_scatter(reader, "the area has no room for so many, and some overlap");
    }
    if (was_careful && reader->scatter_effort >= MOST_SCATTER_EFFORT) {
        warn_of_scatter(reader, "there are too many bodies to keep clear of, so this and later "
                                "scatters may overlap others; use fewer and larger ones");
    }
    bodies_are_in_range(reader, bodies, (size_t)crowd->count);
}

typedef struct {
    Crowd crowd;
    size_t first;
} Group;

static void lay_out(Reader *reader, const Group *group) {
    Scene *const scene = reader->scene;
    const BodyDefs others = {scene->bodies.items, scene->bodies.count, 0};
    reader_lay_out(reader, &group->crowd, group->first, &others,
                   &scene->bodies.items[group->first]);
}

static void resume_scatter(Reader *reader) {
    lay_out(reader, reader->line->data);
}

static void resume_links(Reader *reader) {
    Scene *const scene = reader->scene;
    const Group *const group = reader->line->data;
    LinkDefs links = {0};
    crowd_link(&group->crowd, &scene->bodies.items[group->first], (int32_t)group->first, &links);
    links_add(reader, links.items, links.count);
    free(links.items);
}

void read_bodies(Reader *reader) {
    Scene *const scene = reader->scene;
    const Item *const name = reader_take_name(reader, NAME_BODY);
    Group group = {.first = scene->bodies.count};
    Crowd *const crowd = &group.crowd;
    if (!crowd_read(reader, (ShapeKind)word_find(SHAPE_WORDS, reader->subject)->value, crowd) ||
        !bodies_add(reader, &crowd->body, crowd->count, name, crowd->is_group)) {
        return;
    }
    if (crowd->scatter) {
        reader_resume(reader, PHASE_PLACES, resume_scatter, &group, sizeof group);
        return;
    }
    lay_out(reader, &group);
    if (crowd->is_linked) {
        reader_resume(reader, PHASE_REST, resume_links, &group, sizeof group);
    }
}
