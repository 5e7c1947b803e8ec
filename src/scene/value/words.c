#include "words.h"

#include "ticklab/base/cell.h"

const Word SHAPE_WORDS[] = {{"circle", SHAPE_CIRCLE},     {"box", SHAPE_BOX},
                            {"polygon", SHAPE_POLYGON},   {"segment", SHAPE_SEGMENT},
                            {"particle", SHAPE_PARTICLE}, {0}};

const Word LINK_WORDS[] = {{"spring", LINK_SPRING},
                           {"rod", LINK_ROD},
                           {"rope", LINK_ROPE},
                           {"hinge", LINK_HINGE},
                           {"weld", LINK_WELD},
                           {"slider", LINK_SLIDER},
                           {0}};

const Word TYPE_WORDS[] = {
    {"dynamic", BODY_DYNAMIC}, {"static", BODY_STATIC}, {"kinematic", BODY_KINEMATIC}, {0}};

const Word COLOR_WORDS[] = {
    {"red", COLOR_HUE_RED},         {"orange", COLOR_HUE_ORANGE}, {"yellow", COLOR_HUE_YELLOW},
    {"green", COLOR_HUE_GREEN},     {"cyan", COLOR_HUE_CYAN},     {"blue", COLOR_HUE_BLUE},
    {"magenta", COLOR_HUE_MAGENTA}, {"grey", COLOR_HUE_GREY},     {"default", COLOR_PLAIN},
    {"auto", LOOK_COLOR_AUTO},      {"white", COLOR_PLAIN},       {"black", COLOR_PLAIN},
    {"gray", COLOR_HUE_GREY},       {"silver", COLOR_HUE_GREY},   {"purple", COLOR_HUE_MAGENTA},
    {"violet", COLOR_HUE_MAGENTA},  {"pink", COLOR_HUE_MAGENTA},  {"brown", COLOR_HUE_ORANGE},
    {"gold", COLOR_HUE_YELLOW},     {"lime", COLOR_HUE_GREEN},    {"teal", COLOR_HUE_CYAN},
    {"aqua", COLOR_HUE_CYAN},       {"navy", COLOR_HUE_BLUE},     {0}};

const Word LAYOUT_WORDS[] = {{"auto", LAYOUT_AUTO},
                             {"columns", LAYOUT_COLUMNS},
                             {"rows", LAYOUT_ROWS},
                             {"overlaid", LAYOUT_OVERLAID},
                             {0}};

const Word INSTRUMENT_WORDS[] = {{"timeline", INSTRUMENT_TIMELINE}, {"alpha", INSTRUMENT_ALPHA},
                                 {"markers", INSTRUMENT_MARKERS},   {"trails", INSTRUMENT_TRAILS},
                                 {"strobe", INSTRUMENT_STROBE},     {"plot", INSTRUMENT_PLOT},
                                 {"log", INSTRUMENT_LOG},           {"inspect", INSTRUMENT_INSPECT},
                                 {"lag", INSTRUMENT_LAG},           {0}};

/* A link goes by its own keyword. */
const Word COMMAND_WORDS[] = {{"teleport", COMMAND_TELEPORT}, {"push", COMMAND_PUSH},
                              {"spawn", COMMAND_SPAWN},       {"remove", COMMAND_REMOVE},
                              {"pin", COMMAND_PIN},           {"unpin", COMMAND_UNPIN},
                              {"grab", COMMAND_GRAB},         {"drag", COMMAND_DRAG},
                              {"release", COMMAND_RELEASE},   {"blast", COMMAND_BLAST},
                              {"set", COMMAND_SET},           {"camera", COMMAND_CAMERA},
                              {"select", COMMAND_SELECT},     {"press", COMMAND_PRESS},
                              {"button", COMMAND_BUTTON},     {0}};

const Word ARROW_WORDS[] = {
    {"left", ACTION_LEFT}, {"right", ACTION_RIGHT}, {"up", ACTION_UP}, {"down", ACTION_DOWN}, {0}};

const Word CALLBACK_WORDS[] = {{"tick", EACH_TICK}, {"frame", EACH_FRAME}, {0}};

const Word SUMMARY_WORDS[] = {
    {"min", SUMMARY_MIN}, {"max", SUMMARY_MAX}, {"range", SUMMARY_RANGE}, {0}};

bool command_names_body(CommandKind kind) {
    return kind == COMMAND_TELEPORT || kind == COMMAND_PUSH || kind == COMMAND_REMOVE ||
           kind == COMMAND_PIN || kind == COMMAND_UNPIN || kind == COMMAND_GRAB ||
           kind == COMMAND_SELECT;
}

const char *shape_keyword(ShapeKind shape) {
    return word_for(SHAPE_WORDS, (int)shape);
}
