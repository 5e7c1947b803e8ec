/* The emitter statement. */
#include "body.h"
#include "scene/value/words.h"
#include "ticklab/text/spelling.h"

typedef struct {
    EmitterDef emitter;
    ShapeKind shape;
    int64_t first;
} EmitterKeys;

/* A world that is saved between two ticks may have a body overdue. */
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
        value_error(&context, "'%s' cannot be its name; write shape=%s", name->value, name->value);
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
