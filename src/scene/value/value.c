/* Reads numbers, vectors, lists of points and words, and has the format's lists of words. */
#include <string.h>

#include "ticklab/base/cell.h"
#include "ticklab/scene/value.h"
#include "ticklab/text/spelling.h"

const Word SWITCH_WORDS[] = {{"on", 1},    {"off", 0}, {"yes", 1}, {"no", 0}, {"true", 1},
                             {"false", 0}, {"1", 1},   {"0", 0},   {0}};

void value_verror(const ValueContext *context, const char *format, va_list arguments) {
    Text message = {0};
    text_vformat(&message, format, arguments);
    diagnostics_error(context->diagnostics, context->place, "%.60s: %s", context->what,
                      text_string(&message));
    text_free(&message);
}

bool value_error(const ValueContext *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    value_verror(context, format, arguments);
    va_end(arguments);
    return false;
}

bool value_unreadable(const ValueContext *context, const char *text, const char *rest,
                      const char *wanted) {
    const bool after_digit = rest > text && is_digit(first_byte(rest - 1));
    if (after_digit && *rest == ',' && is_digit(first_byte(rest + 1))) {
        return value_error(context,
                           "'%.60s' has a comma; write decimals with a point, as in 0.5, and "
                           "no thousands separators",
                           text);
    }
    return value_error(context, "'%.60s' is not %s", text, wanted);
}

static bool check_range(const ValueContext *context, double value, Range range) {
    if (!isfinite(value)) {
        return value_error(context, "the number is too large to be finite");
    }
    if (range.low > 0 && value <= 0) {
        return value_error(context, "must be above 0, not %s", number_exact(value).text);
    }
    if (value < range.low || value > range.high) {
        return value_error(context, "must be from %g to %g, not %s", range.low, range.high,
                           number_exact(value).text);
    }
    return true;
}

static bool is_unit(const char *text, const char *unit) {
    return unit && (text_same_word(text, unit) ||
                    (strcmp(unit, "deg") == 0 && strcmp(text, "\xc2\xb0") == 0));
}

bool value_real(const ValueContext *context, const char *text, Range range, const char *unit,
                double *out) {
    const char *rest = text;
    Decimal number;
    if (!decimal_scan(&rest, &number)) {
        return value_unreadable(context, text, rest, "a finite number");
    }
    const char *const after = skip_spaces(rest);
    if (*after && !is_unit(after, unit)) {
        return value_unreadable(context, text, rest,
                                is_letter(first_byte(after))
                                    ? "a plain number; the units are metres, kilograms, seconds "
                                      "and degrees, and are left out"
                                    : "a number");
    }
    *out = number.value;
    return check_range(context, number.value, range);
}

bool value_whole(const ValueContext *context, const char *text, Int128 low, Int128 high,
                 Int128 *out) {
    const char *rest = text;
    Decimal number;
    if (!decimal_scan(&rest, &number) || *rest) {
        return value_unreadable(context, text, rest, "a whole number");
    }
    if (decimal_integer(&number, out) && *out >= low && *out <= high) {
        return true;
    }
    Text range = {0};
    text_add(&range, low < 0 ? "-" : "");
    decimal_write_integer(&range, low < 0 ? -low : low);
    text_add(&range, high < 0 ? " to -" : " to ");
    decimal_write_integer(&range, high < 0 ? -high : high);
    value_error(context, "must be a whole number from %s, not %.60s", range.bytes, text);
    text_free(&range);
    return false;
}

/* What stands before, between or after the numbers of a list. */
typedef struct {
    int commas, others;
    int opened; /* brackets, less those closed */
} Separator;

static Separator scan_separator(const char **text) {
    Separator separator = {0};
    for (;; (*text)++) {
        const char c = **text;
        if (c == ',') {
            separator.commas++;
        } else if (c == '(' || c == '[' || c == '{') {
            separator.opened++;
        } else if (c == ')' || c == ']' || c == '}') {
            separator.opened--;
        } else if (c != ' ' && c != ';') {
            return separator;
        }
        separator.others += c != ',';
    }
}

/* A comma separates x from y. Pairs may also be separated by spaces, semicolons or brackets.
 * Returns how many numbers there are, and stores up to `capacity`. Returns -1 if this is no such
 * list. */
static int scan_pairs(const char *text, double *numbers, int capacity) {
    Separator separator = scan_separator(&text);
    int depth = separator.opened;
    int count = 0;
    Decimal number;
    bool is_separated = separator.commas == 0;
    while (is_separated && decimal_scan(&text, &number)) {
        if (count < capacity) {
            numbers[count] = number.value;
        }
        count++;
        separator = scan_separator(&text);
        depth += separator.opened;
        is_separated = separator.commas == 1 ||
                       (separator.commas == 0 && separator.others > 0 && count % 2 == 0);
    }
    return *text || depth != 0 ? -1 : count;
}

static bool has_decimal_commas(const char *text) {
    return strchr(text, ',') && !strchr(text, '.');
}

bool value_hexadecimal(const ValueContext *context, const char *text, int count, uint64_t *out) {
    const char *const digits = text_after_prefix(text, "0x");
    if (strspn(digits, "0123456789abcdefABCDEF") != (size_t)count || digits[count]) {
        char wanted[40];
        snprintf(wanted, sizeof wanted, "%d hexadecimal digits", count);
        return value_unreadable(context, text, text, wanted);
    }
    *out = strtoull(digits, NULL, 16);
    return true;
}

bool value_vector(const ValueContext *context, const char *text, Range range, Vec2 *out) {
    double numbers[2];
    const int count = scan_pairs(text, numbers, 2);
    if (count != 2) {
        const bool commas = (count > 2 || strchr(text, ';')) && has_decimal_commas(text);
        return value_error(context, "'%.60s' is not two finite numbers x,y, such as 2.5,8%s", text,
                           commas ? "; a decimal comma must be a point" : "");
    }
    *out = (Vec2){numbers[0], numbers[1]};
    return check_range(context, out->x, range) && check_range(context, out->y, range);
}

bool value_points(const ValueContext *context, const char *text, PointList *out) {
    double numbers[2 * MAX_TYPED_POINTS];
    const int count = scan_pairs(text, numbers, 2 * MAX_TYPED_POINTS);
    if (count < 0) {
        return value_unreadable(context, text, text, "a list of finite numbers x,y,x,y,...");
    }
    if (count > 2 * MAX_TYPED_POINTS) {
        return value_error(context, "a polygon has at most %d corners, not %d", MAX_POLYGON_POINTS,
                           count / 2);
    }
    if (count % 2 != 0) {
        return value_error(context, "%d numbers do not make pairs x,y%s", count,
                           has_decimal_commas(text) ? "; a decimal comma must be a point" : "");
    }
    out->count = 0;
    for (int i = 0; i + 1 < count; i += 2) {
        if (!check_range(context, numbers[i], (Range)RANGE_COORDINATE) ||
            !check_range(context, numbers[i + 1], (Range)RANGE_COORDINATE)) {
            return false;
        }
        out->points[out->count++] = (Vec2){numbers[i], numbers[i + 1]};
    }
    return true;
}

const Word *word_find(const Word *words, const char *typed) {
    for (; words->word; words++) {
        if (spelling_is(typed, words->word)) {
            return words;
        }
    }
    return NULL;
}

const char *word_for(const Word *words, int value) {
    while (words->word && words->value != value) {
        words++;
    }
    return words->word;
}

bool value_choice(const ValueContext *context, const char *text, const Word *words, int *out) {
    const Word *const found = word_find(words, text);
    if (found) {
        *out = found->value;
        return true;
    }
    Advice advice = {.word = text};
    for (const Word *word = words; word->word; word++) {
        if (word_for(words, word->value) == word->word) {
            advice_list(&advice, word->word);
        }
    }
    return value_error(context, "unknown value '%.60s'; %s", text,
                       advice_text(&advice, "the choices are"));
}

bool list_next(const char **list, Text *item) {
    const char *const start = *list + strspn(*list, ", ");
    size_t length = strcspn(start, ",");
    *list = start + length;
    while (length > 0 && start[length - 1] == ' ') {
        length--;
    }
    text_clear(item);
    text_add_bytes(item, start, length);
    return length > 0;
}

bool value_choices(const ValueContext *context, const char *text, const Word *words,
                   uint32_t *out) {
    *out = 0;
    if (spelling_is(text, "none") || spelling_is(text, "off")) {
        return true;
    }
    Text item = {0};
    bool good = true;
    for (const char *rest = text; good && list_next(&rest, &item);) {
        int value = 0;
        good = value_choice(context, item.bytes, words, &value);
        *out |= UINT32_C(1) << value;
    }
    text_free(&item);
    return good && (*out != 0 || value_unreadable(context, text, text, "a list of names, or none"));
}

void write_choices(Text *out, const Word *words, uint32_t set) {
    text_add(out, set == 0 ? "none" : "");
    for (int value = 0; set != 0; value++, set >>= 1) {
        if (set & 1) {
            text_format(out, "%s%s", word_for(words, value), set > 1 ? "," : "");
        }
    }
}

/* The words that the readers and the writer share. */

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

const Word INSTRUMENT_WORDS[] = {{"timeline", INSTRUMENT_TIMELINE},
                                 {"alpha", INSTRUMENT_ALPHA},
                                 {"markers", INSTRUMENT_MARKERS},
                                 {"trails", INSTRUMENT_TRAILS},
                                 {"strobe", INSTRUMENT_STROBE},
                                 {"plot", INSTRUMENT_PLOT},
                                 {"log", INSTRUMENT_LOG},
                                 {"inspect", INSTRUMENT_INSPECT},
                                 {"lag", INSTRUMENT_LAG},
                                 {"loads", INSTRUMENT_LOADS},
                                 {0}};

/* COMMAND_LINK is not here: it is written with one of the LINK_WORDS. The last three share their
 * words with others, and what follows the word tells them apart. */
const Word COMMAND_WORDS[] = {{"teleport", COMMAND_TELEPORT}, {"push", COMMAND_PUSH},
                              {"spawn", COMMAND_SPAWN},       {"remove", COMMAND_REMOVE},
                              {"pin", COMMAND_PIN},           {"unpin", COMMAND_UNPIN},
                              {"grab", COMMAND_GRAB},         {"drag", COMMAND_DRAG},
                              {"release", COMMAND_RELEASE},   {"blast", COMMAND_BLAST},
                              {"set", COMMAND_SET},           {"camera", COMMAND_CAMERA},
                              {"select", COMMAND_SELECT},     {"press", COMMAND_PRESS},
                              {"hold", COMMAND_HOLD},         {"button", COMMAND_BUTTON},
                              {"release", COMMAND_LET_GO},    {"set", COMMAND_ASSIGN},
                              {"remove", COMMAND_UNLINK},     {0}};

const Word BUTTON_WORDS[] = {{"left", ACTION_LEFT}, {"right", ACTION_RIGHT}, {"up", ACTION_UP},
                             {"down", ACTION_DOWN}, {"fire", ACTION_FIRE},   {0}};

const Word CALLBACK_WORDS[] = {{"tick", EACH_TICK}, {"frame", EACH_FRAME}, {0}};

const Word SUMMARY_WORDS[] = {
    {"min", SUMMARY_MIN}, {"max", SUMMARY_MAX}, {"range", SUMMARY_RANGE}, {0}};

const char *shape_keyword(ShapeKind shape) {
    return word_for(SHAPE_WORDS, (int)shape);
}
