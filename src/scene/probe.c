#include "ticklab/scene/probe.h"

#include <string.h>

#include "scene/read/reader.h"
#include "ticklab/scene/write.h"
#include "ticklab/text/spelling.h"

#define OF_BODY .of_body = true
#define PER_FRAME .per_frame = true

static const QuantityInfo QUANTITIES[QUANTITY_COUNT] = {
    [QUANTITY_X] = {"x", "m", OF_BODY},
    [QUANTITY_Y] = {"y", "m", OF_BODY},
    [QUANTITY_VX] = {"vx", "m/s", OF_BODY},
    [QUANTITY_VY] = {"vy", "m/s", OF_BODY},
    [QUANTITY_ANGLE] = {"angle", "deg", OF_BODY},
    [QUANTITY_SPIN] = {"spin", "deg/s", OF_BODY},
    [QUANTITY_SPEED] = {"speed", "m/s", OF_BODY},
    [QUANTITY_ASLEEP] = {"asleep", "", OF_BODY},
    [QUANTITY_DRAWN_X] = {"drawn-x", "m", OF_BODY, PER_FRAME},
    [QUANTITY_DRAWN_Y] = {"drawn-y", "m", OF_BODY, PER_FRAME},
    [QUANTITY_DRAWN_ANGLE] = {"drawn-angle", "deg", OF_BODY, PER_FRAME},
    [QUANTITY_DRAWN_SPEED] = {"drawn-speed", "m/s", OF_BODY, PER_FRAME},
    [QUANTITY_DRAWN_SPIN] = {"drawn-spin", "deg/s", OF_BODY, PER_FRAME},
    [QUANTITY_SCREEN_X] = {"screen-x", "m", OF_BODY, PER_FRAME},
    [QUANTITY_SCREEN_Y] = {"screen-y", "m", OF_BODY, PER_FRAME},
    [QUANTITY_ENERGY] = {"energy", .unit = "J"},
    [QUANTITY_ENERGY_RATIO] = {"energy-ratio", .unit = ""},
    [QUANTITY_KINETIC] = {"kinetic", .unit = "J"},
    [QUANTITY_MOMENTUM_X] = {"momentum-x", .unit = "kg m/s"},
    [QUANTITY_MOMENTUM_Y] = {"momentum-y", .unit = "kg m/s"},
    [QUANTITY_ANGULAR_MOMENTUM] = {"angular-momentum", .unit = "kg m2/s"},
    [QUANTITY_BODIES] = {"bodies", .unit = ""},
    [QUANTITY_HASH] = {"hash", .unit = ""},
    [QUANTITY_BLOWN_UP] = {"blown-up", .unit = ""},
    [QUANTITY_TICKS] = {"ticks", .unit = ""},
    [QUANTITY_GAME_TIME] = {"game-time", .unit = "s"},
    [QUANTITY_PUSHES] = {"pushes", .unit = ""},
    [QUANTITY_FRAMES] = {"frames", "", PER_FRAME},
    [QUANTITY_REAL_TIME] = {"real-time", "s", PER_FRAME},
    [QUANTITY_DELTA] = {"delta", "s", PER_FRAME},
    [QUANTITY_STEPS] = {"steps", "", PER_FRAME},
    [QUANTITY_ALPHA] = {"alpha", "", PER_FRAME},
    [QUANTITY_CAP_HITS] = {"cap-hits", "", PER_FRAME},
    [QUANTITY_DROPPED] = {"dropped", "s", PER_FRAME},
    [QUANTITY_PACE] = {"pace", "", PER_FRAME},
};

static const Word SUMMARY_WORDS[] = {
    {"min", SUMMARY_MIN}, {"max", SUMMARY_MAX}, {"range", SUMMARY_RANGE}, {0}};

const QuantityInfo *quantity_info(Quantity quantity) {
    return &QUANTITIES[quantity];
}

static bool report_unknown(const ValueContext *context, const char *text, bool of_body) {
    Advice advice = {.nearest.word = text};
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        if (QUANTITIES[quantity].of_body == of_body) {
            advice_offer(&advice, QUANTITIES[quantity].name);
        }
    }
    value_error(
        context, "unknown quantity '%.60s'; %s", text,
        advice_text(&advice, of_body ? "a body has" : "there are NAME.x and the like, and"));
    advice_free(&advice);
    return false;
}

static bool read_quantity(const ValueContext *context, const char *text, bool of_body,
                          Quantity *out) {
    for (*out = 0; *out < QUANTITY_COUNT; ++*out) {
        const char *const name = QUANTITIES[*out].name;
        if (spelling_is(text, name)) {
            return QUANTITIES[*out].of_body == of_body ||
                   value_error(context,
                               of_body ? "%s is the whole world's; write %s without a name"
                                       : "%s is a body's; write NAME.%s",
                               name, name);
        }
    }
    *out = QUANTITY_ENERGY;
    return report_unknown(context, text, of_body);
}

/* `text` has no spaces, and is cut up here. */
static bool read_parts(Reader *reader, const ValueContext *context, char *text, Probe *out) {
    char *const bracket = strchr(text, '(');
    if (bracket) {
        char *const last = bracket + strlen(bracket) - 1;
        if (*last != ')') {
            return value_error(context, "the bracket in '%.60s' is never closed", text);
        }
        *bracket = *last = '\0';
        int summary = 0;
        if (!value_choice(context, text, SUMMARY_WORDS, &summary)) {
            return false;
        }
        out->summary = (ProbeSummary)summary;
        text = bracket + 1;
    }
    char *const dot = strrchr(text, '.');
    if (!dot) {
        return read_quantity(context, text, false, &out->quantity);
    }
    *dot = '\0';
    const bool found = reader_find_body(reader, context, text, &out->body);
    return read_quantity(context, dot + 1, true, &out->quantity) && found;
}

bool probe_read(Reader *reader, const ValueContext *context, const char *text, Probe *out) {
    Text tight = {0};
    text_add(&tight, "");
    for (; *text; text++) {
        text_add_bytes(&tight, text, *text != ' ');
    }
    *out = (Probe){0};
    const bool good = read_parts(reader, context, tight.bytes, out);
    text_free(&tight);
    if (good && out->quantity == QUANTITY_HASH && out->summary != SUMMARY_NONE) {
        return value_error(context, "a hash has no min, max or range");
    }
    return good;
}

void scene_write_probe(Text *out, const Names *names, Probe probe) {
    const QuantityInfo *const info = &QUANTITIES[probe.quantity];
    if (probe.summary != SUMMARY_NONE) {
        text_format(out, "%s(", word_for(SUMMARY_WORDS, (int)probe.summary));
    }
    if (info->of_body) {
        text_format(out, "%s.", names_text(names, probe.body.name).text);
    }
    text_format(out, "%s%s", info->name, probe.summary != SUMMARY_NONE ? ")" : "");
}
